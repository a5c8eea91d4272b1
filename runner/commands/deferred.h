/* Commands that systems record on several threads, applied in an order that ignores the threads.
 *
 * Each thread has one buffer. What a piece of work records is a segment of it, labelled with that
 * work's place in the order, and applying merges the threads' segments by label. */
#ifndef REEL_RUNNER_DEFERRED_H
#define REEL_RUNNER_DEFERRED_H

#include "lib/support/memory.h"

#include <reel/commands.h>

typedef struct reel_segment {
    uint64_t order;
    size_t next, end; /* Its commands that are still to be applied. */
} reel_segment;

/* One thread's share. */
typedef struct reel_recorder {
    reel_commands *commands;
    REEL_ARRAY(reel_segment) segments; /* Sorted. */
    size_t applied;                    /* How many segments are done with. */
    reel_segment *open;                /* The one that is being recorded, or NULL. */
} reel_recorder;

typedef struct reel_deferred {
    reel_manager *manager;
    reel_recorder *recorders;
    uint32_t threads;
} reel_deferred;

bool reel_deferred_init(reel_deferred *deferred, reel_manager *manager, uint32_t threads);
void reel_deferred_release(reel_deferred *deferred);

/* The thread's buffer, for the work with this place in the order. NULL if memory runs out. */
reel_commands *reel_deferred_record(reel_deferred *deferred, uint32_t thread, uint64_t order);

/* Applies up to `*count` commands, and leaves how many it did there. A refused command is dropped;
 * after REEL_ERROR_MEMORY the next call goes on from the one that failed. */
reel_status reel_deferred_apply(reel_deferred *deferred, size_t *count, reel_error *error);
void reel_deferred_clear(reel_deferred *deferred);

static inline bool reel_deferred_is_empty(const reel_deferred *deferred)
{
    for (uint32_t thread = 0; thread < deferred->threads; thread++)
        if (deferred->recorders[thread].segments.count > 0)
            return false;
    return true;
}

#endif
