/* The worker pool: threads claim the numbered pieces of a batch, in order, from one shared word.
 *
 * A worker reads nothing of a batch until it has claimed a piece, and a claimed piece always runs.
 * So the pieces that ran are a prefix, and the flushing thread waits only for those: a worker that
 * wakes late, or a host's job that starts late, finds nothing and leaves. */
#ifndef REEL_RUNNER_WORKERS_H
#define REEL_RUNNER_WORKERS_H

#include <reel/runner.h>

enum {
    REEL_MAX_PIECES = 0xffff
};

typedef struct reel_workers reel_workers;

/* Runs one piece. Returning false cuts the batch: no more are handed out. */
typedef bool reel_piece_function(reel_runner *runner, uint32_t thread, uint32_t piece);

/* `desc->threads` is at least two. */
reel_status reel_workers_create(const reel_allocator *allocator, const reel_runner_desc *desc,
                                reel_piece_function *run, reel_runner *runner, reel_workers **out,
                                reel_error *error);
void reel_workers_destroy(const reel_allocator *allocator, reel_workers *pool);

/* Offers `count` pieces, and wakes the workers. */
void reel_workers_open(reel_workers *pool, uint32_t count);

/* Hands out no more pieces of the open batch. */
void reel_workers_cut(reel_workers *pool);

/* Works on the open batch, waits for the pieces that others claimed, and returns how many ran. */
uint32_t reel_workers_finish(reel_workers *pool);

#endif
