/* The worker pool: threads claim the numbered items of a loop, in order, from one shared word.
 *
 * A worker reads nothing of a loop until it has claimed an item, and a claimed item always runs.
 * So the items that ran are a prefix, and the flushing thread waits only for those: a worker that
 * wakes late, or a host's job that starts late, finds nothing and leaves. */
#ifndef REEL_RUNNER_WORKERS_H
#define REEL_RUNNER_WORKERS_H

#include <reel/runner.h>

enum {
    REEL_MAX_ITEMS = 0xffff
};

typedef struct reel_workers reel_workers;

/* Runs one item. Returning false cuts the loop: no more are handed out. */
typedef bool reel_item_function(void *context, uint32_t thread, uint32_t item);

/* `desc->threads` is at least two. */
reel_status reel_workers_create(const reel_allocator *allocator, const reel_runner_desc *desc,
                                reel_item_function *run, void *context, reel_workers **out,
                                reel_error *error);
void reel_workers_destroy(const reel_allocator *allocator, reel_workers *pool);

/* Offers `count` items, and wakes the workers. */
void reel_workers_open(reel_workers *pool, uint32_t count);

/* Hands out no more items of the open loop. */
void reel_workers_cut(reel_workers *pool);

/* Works on the open loop, waits for the items that others claimed, and returns how many ran. */
uint32_t reel_workers_finish(reel_workers *pool);

#endif
