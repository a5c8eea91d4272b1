/* The units' side of a runner: their kinds, the batch in hand, and the staged units under way. */
#ifndef REEL_RUNNER_UNITS_H
#define REEL_RUNNER_UNITS_H

#include "runner/dispatch/dispatch.h"
#include "runner/threads/inbox.h"
#include "runner/units/timers.h"

enum {
    REEL_MAX_KINDS = REEL_UNIT_KIND_BITS + 1,
    /* A slice keeps within these, unless it is a single unit, so that it stays in the cache. */
    REEL_SLICE_UNITS = 256,
    REEL_SLICE_ROWS = 768,
    REEL_SLICE_SCRATCH = 160 * 1024
};

typedef struct reel_kind {
    reel_unit_kind_desc desc;
    uint32_t id;                /* Zero where the slot is free. */
    uint32_t trusted;           /* How many units a batch may risk on what has been measured. */
    reel_estimate scale;        /* For each nanosecond of declared cost. */
    reel_estimate prepare_cost; /* For each call. */
    reel_estimate commit_cost;  /* For each unit. */
    reel_estimate publish_scale;
} reel_kind;

/* Neighbours in the batch, all of one kind. */
typedef struct reel_slice {
    uint32_t first, count;
    uint32_t kind;
    uint32_t rows;
    float cost;   /* As declared. */
    float time;   /* Predicted, for the first level of systems. */
    float finish; /* Predicted, for the rest and the commit, of this and all earlier slices. */
    size_t scratch, scratch_offset;
    uint64_t scratch_used;
    reel_nanoseconds spent;
} reel_slice;

typedef struct reel_batch {
    REEL_ARRAY(uint32_t) units;
    REEL_ARRAY(reel_slice) slices;
    float time; /* The sum of the slices'. */
    bool is_picking;
    bool is_critical;
    reel_nanoseconds began, first_level_ended;
    size_t level, level_end; /* The steps that are being run. */
    uint64_t first_id;       /* The first slice's reel_context::slice. */
    uint64_t first_order;
    reel_estimate later_levels_cost; /* For each unit. */
    reel_deferred commands;
    /* One share for each thread. */
    reel_scratch scratch;
    REEL_ARRAY(reel_run) runs;
} reel_batch;

/* The progress of a staged unit. It outlives the round, so that the next finds its memory. */
typedef struct reel_staged_round {
    uint32_t unit; /* REEL_NO_UNIT while it is spare. */
    bool is_publishing;
    reel_nanoseconds publish_began;
    reel_dispatch dispatch;
} reel_staged_round;

typedef struct reel_units {
    reel_executor *executor;
    reel_unit_queue queue;
    reel_timers timers;
    reel_batch batch;
    reel_unit alone;              /* The one that reel_runner_flush_unit() is for, or zero. */
    reel_staged_round *publisher; /* It has only its publish left, and goes before everything. */
    REEL_ARRAY(reel_staged_round *) rounds;
    uint32_t preparing;  /* The unit that an instantiate system is running on. */
    bool has_paused;     /* Some preparation has, since the systems last changed. */
    uint32_t kind_count; /* No later slot is used. */
    uint32_t kinds_added;
    reel_kind kinds[REEL_MAX_KINDS];
    reel_inbox inbox;
} reel_units;

static inline bool reel_unit_timer_is_due(const reel_units *units, uint32_t index)
{
    return units->queue.records[index].flags & REEL_UNIT_TIMED &&
           units->timers.times.items[index] <= units->queue.time;
}

/* update.c */

/* Queues what was asked for since the last flush, and calls the kinds' begin hooks. */
void reel_units_begin(reel_units *units);
void reel_units_end(reel_units *units);

/* Queues sleeping units whose time has come: under a budget, a few at a time. */
void reel_units_wake(reel_units *units);

/* Sleeping units that are still to be woken count as one. */
size_t reel_units_waiting(const reel_units *units);

/* Queues an update of each. Returns the last handle that was stale, or NULL. */
const reel_unit *reel_units_queue(reel_units *units, const reel_unit *handles, size_t count,
                                  bool marks);

/* Sets a unit's timer, unless it has an earlier one. */
void reel_unit_set_time(reel_units *units, uint32_t index, int64_t time);

/* Notes that a unit's round may outlast this flush. */
void reel_unit_begin_round(reel_units *units, uint32_t index);

/* Takes a unit out of whatever list or heap it is in. */
void reel_unit_leave_place(reel_units *units, uint32_t index);

/* Puts a unit that has nothing to do where its flags and its timer say. */
void reel_unit_reschedule(reel_units *units, uint32_t index);

/* Ends the rounds of evaluated units, which are in no list, and calls their hooks. Those that a
 * hook destroys meanwhile are skipped. */
void reel_units_commit(reel_units *units, const uint32_t *indexes, size_t count);

/* Leaves a queued unit for the next flush. */
void reel_unit_postpone(reel_units *units, uint32_t index);

/* prepare.c */

/* Prepares a queued unit, or goes on doing so. */
void reel_unit_prepare(reel_units *units, uint32_t index);

/* For when the systems have changed: a unit that is part of the way through them goes through them
 * all again. */
void reel_units_restart(reel_units *units);

/* pick.c */

/* Does the next part of the units' work, which may leave a batch open. False if there is none, or
 * no time for it. */
bool reel_units_step(reel_units *units);

/* Returns the batch's units to the queue, from this slice on. */
void reel_batch_put_back(reel_units *units, size_t first_slice);

/* batch.c */

/* Makes room for a slice with this unit in it. */
bool reel_batch_reserve(reel_units *units, size_t rows, size_t scratch);
void reel_batch_open(reel_units *units);

/* Applies the commands that batches have recorded. */
void reel_batch_apply_commands(reel_units *units);

/* slice.c */

/* Takes a slice of the units in `context` through the batch's present level. False if the next one
 * would end too late. */
bool reel_slice_run(void *context, uint32_t thread, uint32_t number);

/* staged.c */

/* Does the next part of a staged unit's work. False if there is no time for it. */
bool reel_staged_step(reel_units *units, uint32_t index);

/* Forgets how far a unit's systems have got. */
void reel_staged_abandon(reel_units *units, uint32_t index);
bool reel_staged_has_begun(const reel_units *units, uint32_t index);
void reel_staged_release(reel_units *units);

#endif
