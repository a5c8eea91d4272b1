#include "systems/authoring/document.h"
#include "systems/authoring/record.h"

static void apply(reel_document *document, reel_journal_change *change)
{
    switch (change->kind) {
    case REEL_CHANGE_RECORD:
        reel_object_swap_record(document, change->object, &change->as.record);
        break;
    case REEL_CHANGE_PLACE: {
        const reel_object_place from = change->as.move.from;
        reel_object_relocate(document, change->object, from, change->as.move.to);
        change->as.move.from = change->as.move.to;
        change->as.move.to = from;
        break;
    }
    case REEL_CHANGE_KEYS:
        reel_splice_apply(document, change->object, change->as.splice);
        break;
    case REEL_CHANGE_EXTRA: {
        const char *old = document->extra;
        document->extra = change->as.extra;
        change->as.extra = old;
        break;
    }
    }
}

static void apply_step(reel_document *document, reel_step *step, bool forward)
{
    for (size_t i = 0; i < step->count; i++)
        apply(document, &step->items[forward ? i : step->count - 1 - i]);
}

static void release_change(reel_document *document, const reel_journal_change *change)
{
    if (change->kind == REEL_CHANGE_RECORD) {
        reel_record_release(document, change->as.record);
    } else if (change->kind == REEL_CHANGE_KEYS) {
        reel_splice_release(document, change->object, change->as.splice);
    } else if (change->kind == REEL_CHANGE_PLACE) {
        reel_object_release(document, change->as.move.from.owner);
        reel_object_release(document, change->as.move.to.owner);
    }
    reel_object_release(document, change->object);
}

static void release_step(reel_document *document, reel_step *step)
{
    for (size_t i = 0; i < step->count; i++)
        release_change(document, &step->items[i]);
    REEL_ARRAY_RELEASE(reel_heap(document), step);
}

static void forget_undone(reel_document *document)
{
    reel_journal *journal = &document->journal;
    while (journal->steps.count > journal->done)
        release_step(document, &journal->steps.items[--journal->steps.count]);
}

static void keep_at_most(reel_document *document, size_t steps)
{
    reel_journal *journal = &document->journal;
    while (journal->done - journal->oldest > steps)
        release_step(document, &journal->steps.items[journal->oldest++]);

    /* Closing the gap only once it is half of the array keeps a commit's cost constant. */
    if (journal->oldest > journal->steps.count / 2) {
        journal->steps.count -= journal->oldest;
        journal->done -= journal->oldest;
        memmove(journal->steps.items, &journal->steps.items[journal->oldest],
                journal->steps.count * sizeof *journal->steps.items);
        journal->oldest = 0;
    }
}

static void close_transaction(reel_document *document)
{
    reel_journal *journal = &document->journal;
    release_step(document, &journal->pending);
    journal->open = false;
    journal->history = REEL_HISTORY_STEP;
    journal->first_new_id = (uint32_t)document->objects.count;
}

static void cancel(reel_document *document)
{
    apply_step(document, &document->journal.pending, false);
    close_transaction(document);
}

/* The step that the pending changes will join, if they join one. */
static reel_step *step_to_join(reel_journal *journal)
{
    const bool joins = journal->history == REEL_HISTORY_MERGE && journal->is_joinable &&
                       journal->done > journal->oldest;
    return joins ? &journal->steps.items[journal->done - 1] : NULL;
}

static reel_status reserve_step(reel_document *document)
{
    reel_journal *journal = &document->journal;
    reel_step *last = step_to_join(journal);
    const bool room =
        last ? REEL_ARRAY_RESERVE(reel_heap(document), last, last->count + journal->pending.count)
             : REEL_ARRAY_RESERVE(reel_heap(document), &journal->steps, journal->done + 1);
    return room ? REEL_OK : REEL_REFUSE_MEMORY(document, NULL);
}

static void file_step(reel_document *document)
{
    reel_journal *journal = &document->journal;
    forget_undone(document);
    reel_step *last = step_to_join(journal);
    if (last) {
        for (size_t i = 0; i < journal->pending.count; i++)
            last->items[last->count++] = journal->pending.items[i];
        journal->pending.count = 0;
    } else {
        journal->steps.items[journal->steps.count++] = journal->pending;
        journal->done++;
        journal->pending = (reel_step){0};
        journal->is_joinable = true;
    }
    keep_at_most(document, document->desc.undo_steps);
}

static reel_status commit(reel_document *document)
{
    reel_journal *journal = &document->journal;
    if (journal->pending.count > 0) {
        reel_status status = reserve_step(document);
        if (status == REEL_OK)
            status = reel_compile(document);
        if (status != REEL_OK) {
            cancel(document);
            return status;
        }
        file_step(document);
    }
    if (journal->history == REEL_HISTORY_CLEAR) {
        forget_undone(document);
        keep_at_most(document, 0);
    }
    close_transaction(document);
    reel_compiler_settle(document);
    return REEL_OK;
}

reel_status reel_journal_submit(reel_document *document, reel_journal_change change)
{
    reel_journal *journal = &document->journal;
    reel_object_hold(change.object);
    if (change.kind == REEL_CHANGE_PLACE) {
        reel_object_hold(change.as.move.from.owner);
        reel_object_hold(change.as.move.to.owner);
    }
    if (!REEL_ARRAY_PUSH(reel_heap(document), &journal->pending, change)) {
        const reel_status status = REEL_REFUSE_MEMORY(document, change.object);
        release_change(document, &change);
        return status;
    }
    apply(document, &journal->pending.items[journal->pending.count - 1]);
    return journal->open ? REEL_OK : commit(document);
}

void reel_journal_release(reel_document *document)
{
    reel_journal *journal = &document->journal;
    release_step(document, &journal->pending);
    journal->done = journal->oldest;
    forget_undone(document);
    REEL_ARRAY_RELEASE(reel_heap(document), &journal->steps);
}

static reel_status require_transaction(reel_document *document, bool open, const char *verb)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (document->journal.open != open)
        return REEL_REFUSE(document, NULL, REEL_ERROR_PHASE, "cannot %s: %s transaction is open",
                           verb, open ? "no" : "a");
    return REEL_OK;
}

reel_status reel_document_begin(reel_document *document, reel_history history)
{
    REEL_TRY(require_transaction(document, false, "begin"));
    if ((unsigned)history > REEL_HISTORY_CLEAR)
        return REEL_REFUSE_ARGUMENT(document, NULL, "%d is not a reel_history", (int)history);
    document->journal.open = true;
    document->journal.history = history;
    if (history != REEL_HISTORY_MERGE)
        document->journal.is_joinable = false;
    return REEL_OK;
}

reel_status reel_document_commit(reel_document *document)
{
    REEL_TRY(require_transaction(document, true, "commit"));
    return commit(document);
}

reel_status reel_document_cancel(reel_document *document)
{
    REEL_TRY(require_transaction(document, true, "cancel"));
    cancel(document);
    return REEL_OK;
}

static reel_status travel(reel_document *document, bool forward)
{
    const char *verb = forward ? "redo" : "undo";
    REEL_TRY(require_transaction(document, false, verb));
    if ((forward ? reel_document_redo_count(document) : reel_document_undo_count(document)) == 0)
        return REEL_REFUSE(document, NULL, REEL_ERROR_NOT_FOUND, "there is nothing to %s", verb);

    reel_journal *journal = &document->journal;
    reel_step *step = &journal->steps.items[forward ? journal->done : journal->done - 1];
    apply_step(document, step, forward);
    const reel_status status = reel_compile(document);
    if (status != REEL_OK) {
        apply_step(document, step, !forward);
        return status;
    }
    journal->done = forward ? journal->done + 1 : journal->done - 1;
    journal->is_joinable = false;
    reel_compiler_settle(document);
    return REEL_OK;
}

reel_status reel_document_undo(reel_document *document)
{
    return travel(document, false);
}

reel_status reel_document_redo(reel_document *document)
{
    return travel(document, true);
}

size_t reel_document_undo_count(const reel_document *document)
{
    return document ? document->journal.done - document->journal.oldest : 0;
}

size_t reel_document_redo_count(const reel_document *document)
{
    return document ? document->journal.steps.count - document->journal.done : 0;
}
