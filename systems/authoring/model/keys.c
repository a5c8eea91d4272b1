#include "systems/authoring/model/keys.h"

uint32_t reel_keys_index(const reel_keys *keys, uint32_t slot)
{
    const reel_columns *columns = &keys->columns;
    if (keys->shared)
        return slot;
    return reel_key_order_search(&keys->order, columns, columns->times[slot], columns->ranks[slot]);
}

uint32_t reel_keys_count_until(const reel_keys *keys, reel_ticks time)
{
    if (keys->count == 0 || time < reel_keys_time(keys, 0))
        return 0;
    if (keys->shared)
        return reel_curve_find_key(keys->shared, time) + 1;
    return reel_key_order_search(&keys->order, &keys->columns, time, UINT64_MAX);
}

static void unshare(reel_keys *keys)
{
    for (uint32_t slot = 0; slot < keys->count; slot++) {
        keys->columns.ranks[slot] = keys->columns.serials[slot] = slot;
        keys->places.items[slot] = (reel_key_place){keys->first_id + slot, slot};
        reel_key_order_insert(&keys->order, &keys->columns, slot);
    }
    keys->next_rank = keys->places.count = keys->count;
    keys->shared = NULL;
}

bool reel_keys_reserve(const reel_allocator *allocator, reel_keys *keys, const reel_columns *given,
                       uint32_t slots, reel_keys *old)
{
    const reel_columns *columns = &keys->columns;
    const uint64_t serials = keys->shared ? keys->count : keys->places.count;
    const uint64_t wanted = (uint64_t)columns->count - keys->free_count + slots;
    if (wanted >= REEL_NO_SLOT || !REEL_ARRAY_RESERVE(allocator, &keys->places, serials + slots))
        return false;
    if (!keys->shared && wanted <= columns->capacity && columns->shaped >= given->shaped &&
        columns->has_texts >= given->has_texts)
        return true;

    reel_columns grown = {.width = given->width,
                          .capacity = columns->capacity,
                          .shaped = columns->shaped || given->shaped,
                          .has_texts = columns->has_texts || given->has_texts,
                          .count = columns->count};
    if (grown.capacity < wanted && grown.capacity < UINT32_MAX / 2)
        grown.capacity *= 2;
    if (grown.capacity < wanted)
        grown.capacity = (uint32_t)wanted;
    if (!reel_columns_allocate(allocator, &grown))
        return false;
    if (!reel_key_order_reserve(allocator, &keys->order, grown.capacity)) {
        reel_columns_release(allocator, &grown);
        return false;
    }
    reel_columns_copy(&grown, 0, columns, 0, columns->count);
    *old = (reel_keys){.columns = *columns, .shared = keys->shared};
    keys->columns = grown;
    if (keys->shared)
        unshare(keys);
    return true;
}

uint32_t reel_keys_store(reel_keys *keys, const reel_columns *given, uint32_t first,
                         uint32_t *count)
{
    reel_columns *columns = &keys->columns;
    const uint32_t slot = keys->free_count > 0 ? keys->first_free : columns->count;
    if (keys->free_count > 0) {
        *count = 1;
        keys->first_free = columns->serials[slot];
        keys->free_count--;
    } else {
        *count = given->count - first;
        columns->count += *count;
    }
    reel_columns_copy(columns, slot, given, first, *count);
    for (uint32_t i = 0; i < *count; i++)
        columns->ranks[slot + i] = keys->next_rank++;
    return slot;
}

void reel_keys_free_slot(reel_keys *keys, uint32_t slot)
{
    if (slot == REEL_NO_SLOT)
        return;
    keys->columns.serials[slot] = keys->first_free;
    keys->first_free = slot;
    keys->free_count++;
}

void reel_keys_exchange(reel_keys *keys, uint32_t serial, uint32_t *slot)
{
    const uint32_t former = keys->places.items[serial].slot;
    if (former != REEL_NO_SLOT) {
        reel_key_order_remove(&keys->order, &keys->columns, former);
        keys->count--;
    }
    if (*slot != REEL_NO_SLOT) {
        keys->columns.serials[*slot] = serial;
        reel_key_order_insert(&keys->order, &keys->columns, *slot);
        keys->count++;
    }
    keys->places.items[serial].slot = *slot;
    *slot = former;
}

/* How many keys from `index` on, up to `most`, lie in slots that follow `*slot`, its own. */
static uint32_t run_length(const reel_keys *keys, uint32_t index, uint32_t most, uint32_t *slot)
{
    *slot = index;
    if (keys->shared)
        return most;
    uint32_t in_block;
    const uint32_t *slots = reel_key_order_from(&keys->order, index, &in_block);
    most = in_block < most ? in_block : most;
    uint32_t length = 1;
    while (length < most && slots[length] == slots[0] + length)
        length++;
    *slot = slots[0];
    return length;
}

const reel_curve *reel_keys_to_curve(const reel_allocator *allocator, const reel_keys *keys,
                                     uint32_t first, uint32_t count, reel_curve_draft draft)
{
    draft.width = keys->columns.width;
    draft.key_count = count;
    if (!reel_curve_begin(allocator, &draft))
        return NULL;
    reel_columns arrays = reel_columns_of_draft(&draft);
    for (uint32_t done = 0, length, slot; done < count; done += length) {
        length = run_length(keys, first + done, count - done, &slot);
        reel_columns_copy(&arrays, done, &keys->columns, slot, length);
    }
    return reel_curve_finish(&draft);
}

bool reel_keys_need_shapes(const reel_keys *keys)
{
    const reel_columns *columns = &keys->columns;
    for (uint32_t done = 0, length, slot; columns->width > 0 && done < keys->count;
         done += length) {
        length = run_length(keys, done, keys->count - done, &slot);
        if (memchr(&columns->interps[slot], REEL_INTERP_CUBIC, length))
            return true;
        for (uint32_t i = 0; columns->shaped && i < length; i++)
            if (columns->shapes[slot + i].eased)
                return true;
    }
    return false;
}

static bool ids_count_up(const reel_keys *keys)
{
    if (keys->places.count != keys->count)
        return false;
    for (uint32_t done = 0, length; done < keys->count; done += length) {
        const uint32_t *slots = reel_key_order_from(&keys->order, done, &length);
        for (uint32_t i = 0; i < length; i++) {
            const reel_key_place place = keys->places.items[done + i];
            if (place.slot != slots[i] || place.id != keys->places.items[0].id + done + i)
                return false;
        }
    }
    return true;
}

void reel_keys_compact(const reel_allocator *allocator, reel_keys *keys)
{
    if (!keys || !keys->curve || keys->shared || keys->changes > 0 || keys->columns.has_texts ||
        (keys->columns.shaped && !keys->curve->shapes) || !ids_count_up(keys))
        return;
    const reel_keys compact = {.count = keys->count,
                               .columns = reel_columns_borrow(keys->curve),
                               .shared = keys->curve,
                               .first_id = keys->places.items[0].id,
                               .curve = keys->curve,
                               .warned_of_ease = keys->warned_of_ease};
    keys->curve = NULL;
    reel_curve_retain(compact.shared);
    reel_keys_release(allocator, keys);
    *keys = compact;
}

void reel_keys_release(const reel_allocator *allocator, reel_keys *keys)
{
    reel_curve_release(keys->curve);
    reel_curve_release(keys->shared);
    reel_columns_release(allocator, &keys->columns);
    reel_key_order_release(allocator, &keys->order);
    REEL_ARRAY_RELEASE(allocator, &keys->places);
}
