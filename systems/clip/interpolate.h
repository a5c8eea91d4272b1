/* What the ways of sampling share. */
#ifndef REEL_CLIP_INTERPOLATE_H
#define REEL_CLIP_INTERPOLATE_H

#include "systems/clip/group_data.h"
#include "systems/clip/kernels.h"
#include "systems/pose/block.h"

/* One batch of a job's steps. Finding keys, dividing and normalising are long chains, and a
 * processor overlaps short ones better. So the kernels take a list of tasks of one method and kind,
 * and do each step for all of them before the next. */
typedef struct task {
    const reel_group_step *step;
    const reel_pack *pack; /* that step's */
    reel_ticks time;
    float *samples;
} task;

enum {
    MOST_TASKS = REEL_SAMPLE_JOBS
};

/* Where each lane is in its segment. */
typedef struct position {
    vector progress;
    vector length; /* in ticks */
} position;

REEL_INLINE position position_of(vector elapsed, vector length)
{
    return (position){minimum(maximum(elapsed, splat(0)), length) / maximum(length, splat(1)),
                      length};
}

/* For lanes that share their key times: gives the key, and fills the position. */
REEL_INLINE size_t locate_shared(const reel_time_index *index, reel_ticks time, position *at)
{
    const size_t key = reel_time_index_find(index, reel_time_index_clamp(index, time));
    const reel_ticks *pair = index->times + key;
    *at = position_of(splat((float)(time - pair[0])), splat((float)(pair[1] - pair[0])));
    return key;
}

/* Rotations are left on the chord, for normalise_tasks() to finish. */
REEL_INLINE void interpolate(size_t rows, const vector from[4], const vector to[4], vector progress,
                             vector value[4])
{
    if (rows == REEL_BLOCK_ROTATION) {
        const vector dot = reel_dot(from, to);
        const vector along = reel_chord_progress(progress, absolute(dot));
        FOR_EACH (c, 4)
            value[c] = reel_lerp(from[c], negate_where(dot < 0, to[c]), along);
    } else {
        FOR_EACH (c, rows)
            value[c] = reel_lerp(from[c], to[c], progress);
    }
}

/* The first block of a pack's `rows` has the values that do not move. */
REEL_INLINE void hold_still_lanes(size_t rows, const reel_pack *pack, size_t first, vector value[4])
{
    if (!pack->still)
        return;
    FOR_EACH (c, rows)
        value[c] = choose(mask_of_bits((unsigned)pack->still >> first),
                          load(pack->rows + c * REEL_LANES + first), value[c]);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is being declared */
#define FOR_EACH_STEP(each, of)                                                                \
    for (const reel_group_step *each = (of)->step, *const end = (each) + (each)->batch_length; \
         (each) < end; (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

REEL_INLINE void normalise_tasks(const task *tasks, size_t count)
{
    for (const task *at = tasks; at < tasks + count; at++) {
        FOR_EACH_STEP (step, at) {
            FOR_EACH (part, ROW_PARTS) {
                float *block = at->samples + step->offset + part * VECTOR_LANES;
                vector rotation[4];
                load_rows(block, 4, rotation);
                normalise_quickly(rotation);
                store_rows(block, 4, rotation);
            }
        }
    }
}

/* Calls a function with the rows of the tasks' kind as a constant, so that its loops unroll. */
#define WITH_ROWS(function, tasks, count)                                                     \
    ((tasks)->pack->kind == REEL_BLOCK_ROTATION ? function(REEL_BLOCK_ROTATION, tasks, count) \
     : (tasks)->pack->kind == REEL_BLOCK_VECTOR ? function(REEL_BLOCK_VECTOR, tasks, count)   \
                                                : function(REEL_BLOCK_SCALAR, tasks, count))

/* For packs that load their keys from the curves, and for those of segments. */
void REEL_KERNEL(sample_curves)(const task *tasks, size_t count);
void REEL_KERNEL(sample_segments)(const task *tasks, size_t count);

#endif
