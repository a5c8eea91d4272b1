/* One channel's keys.
 *
 * A key's serial numbers it among all that its channel has had. Each state of a key lies in a slot
 * of the columns and never changes: an edit fills another slot and points the serial there, and
 * the history keeps the old one. Keys are ordered by time and then by rank, so the place of a state
 * follows from the state alone, and the changes of different keys can be undone in any order. */
#ifndef REEL_AUTHORING_MODEL_KEYS_H
#define REEL_AUTHORING_MODEL_KEYS_H

#include "lib/support/memory.h"
#include "systems/authoring/model/key_order.h"

#define REEL_NO_SLOT UINT32_MAX

typedef struct reel_key_place {
    uint32_t id;
    uint32_t slot; /* REEL_NO_SLOT while the key is removed */
} reel_key_place;

/* Keys that nobody has edited are not stored twice: `columns` then points into `shared`, a key's
 * index is its slot and its serial, and ids count up from `first_id`. */
typedef struct reel_keys {
    uint32_t count;
    unsigned changes : 31; /* how many the history has for this channel */
    bool warned_of_ease : 1;
    reel_columns columns; /* its `count` includes the free slots */
    reel_key_order order;
    REEL_ARRAY(reel_key_place) places; /* by serial */
    uint32_t free_count;
    union {
        uint32_t first_free; /* of a list that is linked through the slots' serials */
        uint32_t first_id;   /* while `shared` */
    };
    uint64_t next_rank;

    const reel_curve *curve; /* NULL when it is out of date */
    const reel_curve *shared;
} reel_keys;

static inline uint32_t reel_keys_count(const reel_keys *keys)
{
    return keys ? keys->count : 0;
}

static inline uint32_t reel_keys_slot(const reel_keys *keys, uint32_t index)
{
    return keys->shared ? index : *reel_key_order_from(&keys->order, index, &(uint32_t){0});
}

static inline reel_ticks reel_keys_time(const reel_keys *keys, uint32_t index)
{
    return keys->columns.times[reel_keys_slot(keys, index)];
}

uint32_t reel_keys_index(const reel_keys *keys, uint32_t slot);

/* How many keys are at or before `time`. */
uint32_t reel_keys_count_until(const reel_keys *keys, reel_ticks time);

/* Gives the keys storage of their own, with `slots` to spare and every array that `given` has.
 * Since `given` may point into the old storage, that is left in `*old` for the caller to release.
 * False if memory ran out. */
bool reel_keys_reserve(const reel_allocator *allocator, reel_keys *keys, const reel_columns *given,
                       uint32_t slots, reel_keys *old);

/* Copies keys of `given`, from `first` on, into reserved slots that follow one another, with ranks
 * above all others. Returns the first slot, and in `*count` how many keys it took. */
uint32_t reel_keys_store(reel_keys *keys, const reel_columns *given, uint32_t first,
                         uint32_t *count);

/* Ignores REEL_NO_SLOT. */
void reel_keys_free_slot(reel_keys *keys, uint32_t slot);

/* Gives a key the state in `*slot`, and leaves its former one there. It cannot fail. */
void reel_keys_exchange(reel_keys *keys, uint32_t serial, uint32_t *slot);

/* Makes a curve of `count` keys from `first`. The draft comes with its type, extrapolations and
 * `shaped` set. NULL if memory ran out. */
const reel_curve *reel_keys_to_curve(const reel_allocator *allocator, const reel_keys *keys,
                                     uint32_t first, uint32_t count, reel_curve_draft draft);

/* Whether any key is cubic or eased. */
bool reel_keys_need_shapes(const reel_keys *keys);

/* Gives up the keys' own storage if their curve says all that it does. Ignores NULL. */
void reel_keys_compact(const reel_allocator *allocator, reel_keys *keys);

/* Releases all but the struct itself. */
void reel_keys_release(const reel_allocator *allocator, reel_keys *keys);

#endif
