/* Every edit of a channel is a splice: some keys leave, and some arrive. */
#include "systems/authoring/document.h"

typedef struct stretch {
    uint32_t at;
    reel_columns keys;
} stretch;

struct reel_splice {
    reel_channel_role role;
    stretch leaving, arriving;
};

static void exchange(reel_keys *keys, const stretch *leaving, const stretch *arriving)
{
    reel_columns *columns = &keys->columns;
    const uint32_t left = leaving->keys.count;
    const uint32_t arrived = arriving->keys.count;
    for (uint32_t i = 0; i < left; i++)
        keys->places.items[columns->serials[leaving->at + i]].index = REEL_NO_INDEX;

    uint32_t first = arriving->at;
    uint32_t past = columns->count - left + arrived;
    if (left != arrived) {
        reel_columns_copy(columns, first + arrived, columns, first + left,
                          columns->count - first - left);
        columns->count = past;
    } else if (leaving->at < arriving->at) {
        /* A key moves: only those that it passes make way. */
        first = leaving->at;
        past = arriving->at + arrived;
        reel_columns_copy(columns, first, columns, first + left, arriving->at - first);
    } else {
        past = leaving->at + left;
        reel_columns_copy(columns, first + arrived, columns, first, leaving->at - first);
    }
    if (arrived > 0)
        reel_columns_copy(columns, arriving->at, &arriving->keys, 0, arrived);
    for (uint32_t index = first; index < past; index++)
        keys->places.items[columns->serials[index]].index = index;
}

void reel_splice_apply(reel_document *document, reel_object *owner, reel_splice *splice)
{
    reel_keys *keys = owner->channels[splice->role];
    const uint32_t before = keys->columns.count;
    exchange(keys, &splice->leaving, &splice->arriving);
    const stretch gone = splice->leaving;
    splice->leaving = splice->arriving;
    splice->arriving = gone;

    document->key_count = document->key_count - before + keys->columns.count;
    reel_curve_release(keys->curve);
    keys->curve = NULL;
    reel_compiler_note_keys(document, owner, splice->role, before == 0 || keys->columns.count == 0);
}

static void release_stretches(const reel_document *document, reel_splice *splice)
{
    reel_columns_release(reel_heap(document), &splice->leaving.keys);
    reel_columns_release(reel_heap(document), &splice->arriving.keys);
}

void reel_splice_release(reel_document *document, reel_object *owner, reel_splice *splice)
{
    owner->channels[splice->role]->splices--;
    release_stretches(document, splice);
    reel_release(reel_heap(document), splice, sizeof *splice);
}

/* Gives the keys storage of their own, with room for `count` and every array that `added` has.
 * Storage only ever grows while there is history, so undoing and redoing need none. */
static bool make_room(const reel_allocator *heap, reel_keys *keys, const reel_columns *added,
                      uint32_t count, uint32_t new_ids)
{
    reel_columns *columns = &keys->columns;
    const size_t serials = keys->lender ? columns->count : keys->places.count;
    if (!REEL_ARRAY_RESERVE(heap, &keys->places, serials + new_ids))
        return false;
    if (!keys->lender && count <= columns->capacity && columns->shaped >= added->shaped &&
        columns->noted >= added->noted)
        return true;

    reel_columns grown = {.width = columns->width,
                          .capacity = keys->lender ? columns->count : columns->capacity,
                          .shaped = columns->shaped || added->shaped,
                          .noted = columns->noted || added->noted,
                          .count = columns->count};
    if (grown.capacity < count)
        grown.capacity = grown.capacity < UINT32_MAX / 2 ? grown.capacity * 2 : count;
    if (grown.capacity < count)
        grown.capacity = count;
    if (!reel_columns_allocate(heap, &grown))
        return false;
    reel_columns_copy(&grown, 0, columns, 0, columns->count);
    reel_columns_release(heap, columns);
    *columns = grown;

    for (uint32_t serial = (uint32_t)keys->places.count; serial < serials; serial++)
        keys->places.items[keys->places.count++] =
            (reel_key_place){keys->first_id + serial, serial};
    reel_curve_release(keys->lender);
    keys->lender = NULL;
    return true;
}

static bool give_ids(reel_document *document, const reel_channel_view *view, reel_columns *added)
{
    reel_keys *keys = view->owner->channels[view->role];
    const reel_key_run run = {.first_id = document->last_key_id + 1,
                              .first_serial = (uint32_t)keys->places.count,
                              .channel = reel_channel_of(document, view->owner, view->role)};
    const size_t runs = document->key_runs.count;
    const bool goes_on =
        runs > 0 && document->key_runs.items[runs - 1].channel.id == run.channel.id;
    if (!goes_on && !REEL_ARRAY_PUSH(reel_heap(document), &document->key_runs, run))
        return false;
    for (uint32_t i = 0; i < added->count; i++) {
        added->serials[i] = (uint32_t)keys->places.count;
        keys->places.items[keys->places.count++] =
            (reel_key_place){++document->last_key_id, REEL_NO_INDEX};
    }
    return true;
}

/* Does all the allocating, none of which a host can see. */
static bool prepare(reel_document *document, const reel_channel_view *view, uint32_t removed,
                    reel_splice *splice)
{
    const reel_allocator *heap = reel_heap(document);
    reel_columns *added = &splice->arriving.keys;
    reel_keys *keys = view->owner->channels[view->role];
    if (!keys) {
        keys = view->owner->channels[view->role] = reel_allocate_zeroed(heap, 1, sizeof *keys);
        if (!keys)
            return false;
        keys->columns.width = added->width;
    }
    const reel_columns *columns = &keys->columns;
    if (!make_room(heap, keys, added, columns->count - removed + added->count,
                   removed > 0 ? 0 : added->count))
        return false;
    if (removed == 0)
        return give_ids(document, view, added);

    reel_columns *copy = &splice->leaving.keys;
    *copy = (reel_columns){.width = columns->width,
                           .capacity = removed,
                           .shaped = columns->shaped,
                           .noted = columns->noted,
                           .count = removed};
    if (!reel_columns_allocate(heap, copy))
        return false;
    reel_columns_copy(copy, 0, columns, splice->leaving.at, removed);
    if (added->count > 0)
        added->serials[0] = copy->serials[0];
    return true;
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

static reel_status submit(reel_document *document, reel_object *owner, reel_splice *splice)
{
    /* Undoing this transaction takes a new owner away whole, so its keys need no history. */
    if (owner->id >= document->journal.first_new_id) {
        reel_splice_apply(document, owner, splice);
        return REEL_OK;
    }
    reel_splice *kept = reel_allocate(reel_heap(document), sizeof *kept, _Alignof(reel_splice));
    if (!kept)
        return REEL_REFUSE_MEMORY(document, owner);
    *kept = *splice;
    *splice = (reel_splice){0};
    owner->channels[kept->role]->splices++;
    return reel_journal_submit(
        document,
        (reel_journal_change){.kind = REEL_CHANGE_KEYS, .object = owner, .as.splice = kept});
}

reel_status reel_keys_edit(reel_document *document, const reel_channel_view *view,
                           uint32_t removed_at, uint32_t removed, uint32_t added_at,
                           reel_columns added)
{
    reel_splice splice = {
        .role = view->role, .leaving.at = removed_at, .arriving = {added_at, added}};
    const reel_status status = prepare(document, view, removed, &splice)
                                   ? submit(document, view->owner, &splice)
                                   : REEL_REFUSE_MEMORY(document, view->owner);
    release_stretches(document, &splice);
    return status;
}
