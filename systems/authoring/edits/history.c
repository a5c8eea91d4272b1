/* Transactions, undo and redo. */
#include "systems/authoring/edits/history.h"

#include "systems/authoring/compiler/compile.h"
#include "systems/authoring/edits/notices.h"
#include "systems/authoring/edits/steps.h"

static void apply_step(reel_document *document, reel_step *step, bool forward)
{
    const size_t count = step->changes.count;
    for (size_t i = 0; i < count; i++)
        reel_change_apply(document, &step->changes.items[forward ? i : count - 1 - i]);
}

/* Hands a step that has been applied to players. */
static reel_status publish(reel_document *document, const reel_step *step,
                           reel_edit_notices *notices)
{
    if (!reel_notices_gather(document, step, notices))
        return REEL_REFUSE_MEMORY(document, NULL);
    REEL_TRY(reel_compile(document));
    reel_notices_commit(step);
    return REEL_OK;
}

static void begin(reel_document *document, reel_history history)
{
    reel_journal *journal = &document->journal;
    if (journal->depth == 0)
        journal->history = history;
    journal->open[journal->depth++] =
        (reel_savepoint){.change_count = journal->pending.changes.count,
                         .first_new_id = document->id_base + (uint32_t)document->objects.count,
                         .label = journal->pending.label,
                         .had_data = journal->pending.data != NULL};
}

static void cancel(reel_document *document)
{
    reel_step *pending = &document->journal.pending;
    const reel_savepoint *savepoint = &document->journal.open[--document->journal.depth];
    while (pending->changes.count > savepoint->change_count) {
        reel_journal_change *change = &pending->changes.items[--pending->changes.count];
        reel_change_apply(document, change);
        reel_change_release(document, change);
    }
    pending->label = savepoint->label;
    if (!savepoint->had_data) {
        reel_release(reel_heap(document), pending->data, pending->data_size);
        pending->data = NULL;
        pending->data_size = 0;
    }
    if (document->journal.depth == 0)
        reel_step_release(document, pending);
}

static reel_status commit_outermost(reel_document *document, reel_edit_notices *notices)
{
    reel_journal *journal = &document->journal;
    const bool has_changes = journal->pending.changes.count > 0;
    if (has_changes) {
        const reel_status status = reel_steps_reserve(document)
                                       ? publish(document, &journal->pending, notices)
                                       : REEL_REFUSE_MEMORY(document, NULL);
        if (status != REEL_OK) {
            cancel(document);
            return status;
        }
        reel_steps_file(document);
    }
    if (journal->history == REEL_HISTORY_CLEAR)
        reel_steps_clear(document);
    reel_step_release(document, &journal->pending);
    journal->depth = 0;
    if (has_changes) /* or else nothing was compiled, and what is dirty must stay so */
        reel_compiler_finish(document);
    return REEL_OK;
}

static reel_status commit(reel_document *document)
{
    if (document->journal.depth > 1) {
        document->journal.depth--;
        return REEL_OK;
    }
    reel_edit_notices notices = {0};
    return reel_notices_deliver(document, &notices, commit_outermost(document, &notices));
}

void reel_journal_begin(reel_document *document)
{
    begin(document, REEL_HISTORY_STEP);
}

reel_status reel_journal_end(reel_document *document, reel_status status)
{
    if (status == REEL_OK)
        return commit(document);
    cancel(document);
    return status;
}

reel_status reel_journal_submit(reel_document *document, reel_journal_change change)
{
    reel_journal *journal = &document->journal;
    reel_step *pending = &journal->pending;
    reel_change_retain(&change);
    if (!REEL_ARRAY_RESERVE(reel_heap(document), &pending->changes, pending->changes.count + 1)) {
        const reel_status status = REEL_REFUSE_MEMORY(document, change.object);
        reel_change_release(document, &change);
        return status;
    }
    const bool is_alone = journal->depth == 0;
    if (is_alone)
        reel_journal_begin(document);
    reel_change_apply(document, &change);
    pending->changes.items[pending->changes.count++] = change;
    return is_alone ? commit(document) : REEL_OK;
}

void reel_journal_release(reel_document *document)
{
    reel_step_release(document, &document->journal.pending);
    reel_steps_clear(document);
    REEL_ARRAY_RELEASE(reel_heap(document), &document->journal.steps);
}

static reel_status require_transaction(reel_document *document, bool open, const char *verb)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if ((document->journal.depth > 0) != open)
        return REEL_REFUSE(document, NULL, REEL_ERROR_PHASE, "cannot %s: %s transaction is open",
                           verb, open ? "no" : "a");
    return REEL_OK;
}

static reel_status read_desc(reel_document *document, const reel_transaction_desc *given,
                             reel_transaction_desc *desc)
{
    REEL_TRY(reel_desc_read(desc, given, "reel_transaction_desc", &document->error));
    if ((unsigned)desc->history > REEL_HISTORY_CLEAR)
        return REEL_REFUSE_ARGUMENT(document, NULL, "%d is not a reel_history", (int)desc->history);
    if (desc->data_size > 0 && !desc->data)
        return REEL_REFUSE_ARGUMENT(document, NULL, "the transaction's data is null");
    if (document->journal.depth > 0 && desc->history == REEL_HISTORY_CLEAR)
        return REEL_REFUSE(document, NULL, REEL_ERROR_PHASE,
                           "a transaction inside another cannot clear the history");
    if (document->journal.depth >= REEL_TRANSACTION_DEPTH_MAX)
        return REEL_REFUSE(document, NULL, REEL_ERROR_LIMIT, "%d transactions are open already",
                           REEL_TRANSACTION_DEPTH_MAX);
    return reel_intern(document, &desc->label) ? REEL_OK : REEL_REFUSE_MEMORY(document, NULL);
}

reel_status reel_transaction_begin(reel_document *document, const reel_transaction_desc *desc)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    reel_journal *journal = &document->journal;
    reel_step *pending = &journal->pending;
    reel_transaction_desc whole = reel_transaction_defaults();
    REEL_TRY(read_desc(document, desc, &whole));
    void *data = NULL;
    if (whole.data_size > 0 && !pending->data) {
        data = reel_allocate(reel_heap(document), whole.data_size, REEL_DEFAULT_ALIGNMENT);
        if (!data)
            return REEL_REFUSE_MEMORY(document, NULL);
    }
    if (journal->depth == 0 && whole.history != REEL_HISTORY_MERGE)
        journal->is_joinable = false;
    begin(document, whole.history);
    if (data)
        pending->data = memcpy(data, whole.data, pending->data_size = whole.data_size);
    if (!pending->label)
        pending->label = whole.label;
    return REEL_OK;
}

size_t reel_transaction_depth(const reel_document *document)
{
    return document ? document->journal.depth : 0;
}

reel_status reel_document_begin(reel_document *document, reel_history history)
{
    REEL_TRY(require_transaction(document, false, "begin"));
    reel_transaction_desc desc = reel_transaction_defaults();
    desc.history = history;
    return reel_transaction_begin(document, &desc);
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

static reel_status undo_or_redo(reel_document *document, bool forward)
{
    const char *verb = forward ? "redo" : "undo";
    REEL_TRY(require_transaction(document, false, verb));
    if ((forward ? reel_document_redo_count(document) : reel_document_undo_count(document)) == 0)
        return REEL_REFUSE(document, NULL, REEL_ERROR_NOT_FOUND, "there is nothing to %s", verb);

    reel_journal *journal = &document->journal;
    reel_step *step = &journal->steps.items[forward ? journal->done : journal->done - 1];
    reel_edit_notices notices = {0};
    apply_step(document, step, forward);
    const reel_status status = publish(document, step, &notices);
    if (status == REEL_OK) {
        journal->done = forward ? journal->done + 1 : journal->done - 1;
        journal->is_joinable = false;
        reel_compiler_finish(document);
    } else {
        apply_step(document, step, !forward);
    }
    return reel_notices_deliver(document, &notices, status);
}

reel_status reel_document_undo(reel_document *document)
{
    return undo_or_redo(document, false);
}

reel_status reel_document_redo(reel_document *document)
{
    return undo_or_redo(document, true);
}
