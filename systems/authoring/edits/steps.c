#include "systems/authoring/edits/steps.h"

void reel_step_release(reel_document *document, reel_step *step)
{
    for (size_t i = 0; i < step->changes.count; i++)
        reel_change_release(document, &step->changes.items[i]);
    REEL_ARRAY_RELEASE(reel_heap(document), &step->changes);
    reel_release(reel_heap(document), step->data, step->data_size);
    *step = (reel_step){0};
}

static void forget_undone(reel_document *document)
{
    reel_journal *journal = &document->journal;
    while (journal->steps.count > journal->done)
        reel_step_release(document, &journal->steps.items[--journal->steps.count]);
}

static void keep_at_most(reel_document *document, size_t steps)
{
    reel_journal *journal = &document->journal;
    while (journal->done - journal->oldest > steps) {
        journal->oldest_state = journal->steps.items[journal->oldest].state;
        reel_step_release(document, &journal->steps.items[journal->oldest++]);
    }

    /* Closing the gap only once it is half of the array keeps a commit's cost constant. */
    if (journal->oldest > journal->steps.count / 2) {
        journal->steps.count -= journal->oldest;
        journal->done -= journal->oldest;
        memmove(journal->steps.items, &journal->steps.items[journal->oldest],
                journal->steps.count * sizeof *journal->steps.items);
        journal->oldest = 0;
    }
}

void reel_steps_clear(reel_document *document)
{
    forget_undone(document);
    keep_at_most(document, 0);
    reel_table_release(reel_heap(document), &document->journal.joined);
}

static reel_step *step_to_join(reel_journal *journal)
{
    const bool joins = journal->history == REEL_HISTORY_MERGE && journal->is_joinable &&
                       journal->done > journal->oldest;
    return joins ? &journal->steps.items[journal->done - 1] : NULL;
}

bool reel_steps_reserve(reel_document *document)
{
    const reel_allocator *heap = reel_heap(document);
    reel_journal *journal = &document->journal;
    reel_step *last = step_to_join(journal);
    if (!last)
        return REEL_ARRAY_RESERVE(heap, &journal->steps, journal->done + 1);
    const size_t most = last->changes.count + journal->pending.changes.count;
    return REEL_ARRAY_RESERVE(heap, &last->changes, most) &&
           reel_table_reserve(heap, &journal->joined, most);
}

/* Whether the joined step changes this record, key or `extra` already. From now on it does. */
static bool is_repeated(reel_document *document, const reel_journal_change *change)
{
    uint64_t subject = change->object ? (uint64_t)change->object->id << 2 : 0;
    if (change->kind == REEL_CHANGE_KEY)
        subject = (subject | (change->as.key.role + 1)) << 32 | change->as.key.serial;
    reel_table *joined = &document->journal.joined;
    if (reel_table_find(joined, subject, &(uint32_t){0}))
        return true;
    (void)reel_table_insert(reel_heap(document), joined, subject, 0);
    return false;
}

/* Moves depend on their order, so one is dropped only if it went nowhere, or if the step's last
 * move, which is `previous`, can stand for both. */
static bool absorbs_move(reel_journal_change *previous, reel_journal_change *move)
{
    const reel_object_place now = move->as.move.from;
    const reel_object_place before = move->as.move.to;
    if (now.owner == before.owner && now.index == before.index)
        return true;
    if (!previous || previous->object != move->object || !now.owner || !before.owner)
        return false;
    move->as.move.from = previous->as.move.from;
    previous->as.move.from = now;
    return true;
}

/* Only the first change of a thing is kept: it holds the state from before the step, and applying
 * it picks up whatever the latest one is. So a drag takes no more memory than its first frames. */
static void join(reel_document *document, reel_step *step, reel_step *pending)
{
    const bool is_first_merge = document->journal.joined.count == 0;
    for (size_t i = 0; is_first_merge && i < step->changes.count; i++)
        if (step->changes.items[i].kind != REEL_CHANGE_PLACE)
            (void)is_repeated(document, &step->changes.items[i]);

    for (size_t i = 0; i < pending->changes.count; i++) {
        reel_journal_change *change = &pending->changes.items[i];
        reel_journal_change *last_move = NULL;
        for (size_t at = step->changes.count;
             change->kind == REEL_CHANGE_PLACE && !last_move && at-- > 0;)
            if (step->changes.items[at].kind == REEL_CHANGE_PLACE)
                last_move = &step->changes.items[at];
        if (change->kind == REEL_CHANGE_PLACE ? absorbs_move(last_move, change)
                                              : is_repeated(document, change))
            reel_change_release(document, change);
        else
            step->changes.items[step->changes.count++] = *change;
    }
    pending->changes.count = 0;

    step->label = step->label ? step->label : pending->label;
    if (!step->data) {
        step->data = pending->data;
        step->data_size = pending->data_size;
        pending->data = NULL;
    }
}

void reel_steps_file(reel_document *document)
{
    reel_journal *journal = &document->journal;
    forget_undone(document);
    reel_step *last = step_to_join(journal);
    if (last) {
        join(document, last, &journal->pending);
    } else {
        journal->steps.items[journal->steps.count++] = journal->pending;
        journal->done++;
        journal->pending = (reel_step){0};
        journal->is_joinable = true;
        reel_table_release(reel_heap(document), &journal->joined);
    }
    journal->steps.items[journal->done - 1].state = ++journal->last_state;
    keep_at_most(document, document->desc.undo_steps);
}

size_t reel_document_undo_count(const reel_document *document)
{
    return document ? document->journal.done - document->journal.oldest : 0;
}

size_t reel_document_redo_count(const reel_document *document)
{
    return document ? document->journal.steps.count - document->journal.done : 0;
}

uint64_t reel_document_state(const reel_document *document)
{
    if (reel_document_undo_count(document) > 0)
        return document->journal.steps.items[document->journal.done - 1].state;
    return document ? document->journal.oldest_state : 0;
}

reel_status reel_document_undo_step(const reel_document *document, ptrdiff_t index,
                                    reel_transaction_desc *out)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (index == 0 || index < -(ptrdiff_t)reel_document_undo_count(document) ||
        index > (ptrdiff_t)reel_document_redo_count(document))
        return REEL_ERROR_NOT_FOUND;
    const reel_journal *journal = &document->journal;
    const reel_step *step = &journal->steps.items[(ptrdiff_t)journal->done + index - (index > 0)];
    reel_transaction_desc desc = reel_transaction_defaults();
    desc.label = step->label;
    desc.data = step->data;
    desc.data_size = step->data_size;
    return reel_desc_write(out, &desc, "reel_transaction_desc", NULL);
}
