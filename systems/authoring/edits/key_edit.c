#include "systems/authoring/edits/key_edit.h"

#include "systems/authoring/edits/history.h"

/* Undoing the open transaction takes a new owner away whole, so its keys need no history. */
static bool needs_history(const reel_document *document, const reel_object *owner)
{
    const reel_journal *journal = &document->journal;
    return journal->depth == 0 || owner->id < journal->open[journal->depth - 1].first_new_id;
}

static reel_journal_change key_change(const reel_channel_view *view, uint32_t serial, uint32_t slot)
{
    return (reel_journal_change){
        .kind = REEL_CHANGE_KEY, .object = view->owner, .as.key = {view->role, serial, slot}};
}

reel_status reel_keys_check_limit(reel_document *document, const reel_object *owner, size_t count)
{
    if (count > document->desc.max_keys - document->key_count)
        return REEL_REFUSE(document, owner, REEL_ERROR_LIMIT,
                           "the document would have more than %zu keys (max_keys)",
                           document->desc.max_keys);
    if (count >= UINT32_MAX - document->last_key_id)
        return REEL_REFUSE(document, owner, REEL_ERROR_LIMIT,
                           "the document has used up its ids for keys");
    return REEL_OK;
}

static bool reserve_for_adding(reel_document *document, const reel_channel_view *view,
                               const reel_columns *given, reel_keys *old)
{
    const reel_allocator *heap = reel_heap(document);
    reel_keys **keys = &view->owner->channels[view->role];
    reel_step *pending = &document->journal.pending;
    if (!*keys)
        *keys = reel_allocate_zeroed(heap, 1, sizeof **keys);
    return *keys && reel_keys_reserve(heap, *keys, given, given->count, old) &&
           REEL_ARRAY_RESERVE(heap, &document->key_runs, document->key_runs.count + 1) &&
           (!needs_history(document, view->owner) ||
            REEL_ARRAY_RESERVE(heap, &pending->changes, pending->changes.count + given->count));
}

static void add_reserved(reel_document *document, const reel_channel_view *view,
                         const reel_columns *given)
{
    reel_keys *keys = view->owner->channels[view->role];
    const reel_key_run run = {.first_id = document->last_key_id + 1,
                              .first_serial = (uint32_t)keys->places.count,
                              .channel = reel_channel_of(document, view->owner, view->role)};
    const size_t runs = document->key_runs.count;
    if (runs == 0 || document->key_runs.items[runs - 1].channel.id != run.channel.id)
        document->key_runs.items[document->key_runs.count++] = run;

    reel_step *pending = &document->journal.pending;
    const bool is_recorded = needs_history(document, view->owner);
    const uint32_t before = keys->count;
    for (uint32_t done = 0, stored; done < given->count; done += stored) {
        const uint32_t first = reel_keys_store(keys, given, done, &stored);
        for (uint32_t i = 0; i < stored; i++) {
            const uint32_t serial = (uint32_t)keys->places.count++;
            keys->places.items[serial] = (reel_key_place){++document->last_key_id, REEL_NO_SLOT};
            reel_keys_exchange(keys, serial, &(uint32_t){first + i});
            if (!is_recorded)
                continue;
            pending->changes.items[pending->changes.count] = key_change(view, serial, REEL_NO_SLOT);
            reel_change_retain(&pending->changes.items[pending->changes.count++]);
        }
    }
    reel_dirty_keys(document, view->owner, view->role, before);
}

reel_status reel_keys_add(reel_document *document, const reel_channel_view *view,
                          const reel_columns *given, reel_key *last)
{
    REEL_TRY(reel_require_own(document, view->owner));
    const bool is_alone = document->journal.depth == 0;
    const reel_key added = {document->last_key_id + given->count};
    reel_keys old = {0};
    reel_status status = REEL_OK;
    if (is_alone)
        reel_journal_begin(document);
    if (reserve_for_adding(document, view, given, &old))
        add_reserved(document, view, given);
    else
        status = REEL_REFUSE_MEMORY(document, view->owner);
    reel_keys_release(reel_heap(document), &old);
    if (is_alone)
        status = reel_journal_end(document, status);
    if (status == REEL_OK && last)
        *last = added;
    return status;
}

reel_status reel_keys_replace(reel_document *document, const reel_channel_view *view, uint32_t slot,
                              const reel_columns *given, bool goes_last)
{
    REEL_TRY(reel_require_own(document, view->owner));
    reel_keys *keys = view->owner->channels[view->role];
    reel_keys old = {0};
    if (!reel_keys_reserve(reel_heap(document), keys, given, given->count, &old))
        return REEL_REFUSE_MEMORY(document, view->owner);
    reel_journal_change change = key_change(view, keys->columns.serials[slot], REEL_NO_SLOT);
    if (given->count > 0) {
        change.as.key.slot = reel_keys_store(keys, given, 0, &(uint32_t){0});
        if (!goes_last)
            keys->columns.ranks[change.as.key.slot] = keys->columns.ranks[slot];
    }
    reel_keys_release(reel_heap(document), &old);
    if (needs_history(document, view->owner))
        return reel_journal_submit(document, change);
    reel_change_apply(document, &change);
    reel_keys_free_slot(keys, change.as.key.slot);
    return REEL_OK;
}
