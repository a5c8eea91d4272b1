/* The units' side of a runner: their kinds, the wave in hand, and the staged units under way. */
#ifndef REEL_RUNNER_UNITS_H
#define REEL_RUNNER_UNITS_H

#include "runner/threads/inbox.h"
#include "runner/tour/tour.h"
#include "runner/units/queue.h"

enum {
    REEL_MAX_KINDS = REEL_UNIT_KIND_BITS + 1,
    /* A slice keeps within these, unless it is a single unit, so that it stays in the cache. */
    REEL_SLICE_UNITS = 256,
    REEL_SLICE_ROWS = 768,
    REEL_SLICE_SCRATCH = 48 * 1024
};

typedef struct reel_kind {
    reel_unit_kind_desc desc;
    uint32_t id;                /* Zero where the slot is free. */
    uint32_t trusted;           /* How many units a wave may risk on what has been measured. */
    reel_estimate scale;        /* For each nanosecond of declared cost. */
    reel_estimate prepare_cost; /* For each call. */
    reel_estimate commit_cost;  /* For each unit. */
    reel_estimate publish_scale;
} reel_kind;

/* Neighbours in the wave, all of one kind. */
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

typedef struct reel_wave {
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
} reel_wave;

/* The progress of a staged unit. It outlives the round, so that the next finds its memory. */
typedef struct reel_stage {
    uint32_t unit; /* REEL_NO_UNIT while it is spare. */
    uint32_t plan;
    bool is_publishing;
    reel_nanoseconds publish_began;
    reel_tour tour;
} reel_stage;

typedef struct reel_units {
    reel_unit_queue queue;
    reel_wave wave;
    reel_unit alone;       /* The one that reel_runner_flush_unit() is for, or zero. */
    reel_stage *publisher; /* It has only its publish left, and goes before everything. */
    REEL_ARRAY(reel_stage *) stages;
    uint32_t kind_count; /* No later slot is used. */
    uint32_t kinds_added;
    reel_kind kinds[REEL_MAX_KINDS];
    reel_inbox inbox;
} reel_units;

/* unit.c */

bool reel_units_init(reel_runner *runner, uint32_t capacity);
void reel_units_release(reel_runner *runner);

/* The record of a live unit, or NULL. */
static inline reel_unit_record *reel_unit_find(const reel_unit_queue *queue, reel_unit unit)
{
    reel_unit_record *record = unit.index < queue->count ? &queue->records[unit.index] : NULL;
    return record && record->serial == unit.serial && record->place != REEL_PLACE_FREE ? record
                                                                                       : NULL;
}

/* update.c */

/* Queues what other threads have posted, and calls the kinds' begin hooks. */
void reel_units_begin(reel_runner *runner);

/* Ends the rounds of evaluated units, which are in no list, and calls their hooks. Those that a
 * hook destroys meanwhile are skipped. */
void reel_units_commit(reel_runner *runner, const uint32_t *units, size_t count);

/* Leaves a queued unit for the next flush. */
void reel_unit_postpone(reel_runner *runner, uint32_t index);

/* pick.c */

/* Does the next piece of the units' work, which may leave a batch open. False if there is none, or
 * no time for it. */
bool reel_units_step(reel_runner *runner);

/* Returns the wave's units to the queue, from this slice on. */
void reel_wave_put_back(reel_runner *runner, size_t first_slice);

/* wave.c */

/* Makes room for a slice with this unit in it. */
bool reel_wave_reserve(reel_runner *runner, size_t rows, size_t scratch);
void reel_wave_open(reel_runner *runner);

/* Applies the commands that waves have recorded. */
void reel_wave_apply_commands(reel_runner *runner);

/* slice.c */

/* Takes a slice through the wave's present level. False if the next one would end too late. */
bool reel_slice_run(reel_runner *runner, uint32_t thread, uint32_t number);

/* staged.c */

/* Does the next piece of a staged unit's work. False if there is no time for it. */
bool reel_staged_step(reel_runner *runner, uint32_t index);

/* Forgets how far a unit's systems have got. */
void reel_staged_abandon(reel_runner *runner, uint32_t index);
bool reel_staged_has_begun(const reel_runner *runner, uint32_t index);
void reel_staged_release(reel_runner *runner);

#endif
