/* Evaluates one player on the spot, into a scratch pose, with the walk, the router and the kernels
 * that the systems use. */
#ifndef REEL_TIMELINE_EVALUATE_H
#define REEL_TIMELINE_EVALUATE_H

#include "systems/timeline/routes.h"

/* Empty when zeroed, and it keeps its memory. Walk, fill the router's destinations, then route. */
typedef struct reel_evaluator {
    reel_walk walk;
    reel_router router;
    reel_root_edit_list root_edits;
    REEL_ARRAY(uint32_t) selection;
    reel_blend_buffers buffers;
    float *base;            /* the same as `buffers.base`, for the caller to fill */
    const float *reference; /* of an additive player: a pose in its own layout, or NULL */
    bool is_negative;       /* its weight */
    float *memory;
    size_t bytes;
} reel_evaluator;

/* What an additive player does to the samples of one of its sections, whose visit has that blend.
 * False if the section takes no part, since only what adds can have a negative weight. */
static inline bool reel_samples_subtract(const reel_pose_kernels *kernels, const reel_group *group,
                                         reel_blend blend, const float *reference, bool is_negative,
                                         float *samples)
{
    reference = blend == REEL_BLEND_ABSOLUTE ? reference : NULL;
    if (blend != REEL_BLEND_ABSOLUTE && !reel_blend_adds(blend))
        return !is_negative;
    if (reference || is_negative)
        kernels->subtract(group->moves, group->move_count, reference, is_negative, samples);
    return true;
}

/* The scratch that blending a pose takes: a workspace, then its inputs. */
static inline size_t reel_blend_scratch(size_t pose_floats, size_t inputs)
{
    return REEL_WORKSPACE_POSES * pose_floats * sizeof(float) +
           reel_align_up(inputs * sizeof(reel_blend_input), REEL_ROW_BYTES);
}

static inline reel_blend_input *reel_blend_inputs(float *scratch, size_t pose_floats)
{
    return (reel_blend_input *)(scratch + REEL_WORKSPACE_POSES * pose_floats);
}

/* Each of these returns false if memory ran out. This one makes some properties of a layout the
 * only destination. It moves each to where it lies in that small pose, and gives the pose's size.
 */
bool reel_evaluator_select(const reel_allocator *allocator, reel_evaluator *evaluator,
                           const reel_layout *layout, const uint32_t *indexes,
                           reel_layout_property *properties, size_t count, uint32_t *pose_floats);

/* Routes and sorts all of the walk, with no reference and no negative weight. */
bool reel_evaluator_route(const reel_allocator *allocator, reel_evaluator *evaluator,
                          const reel_route_rules *rules);

/* Makes `buffers` fit a pose and the routes. It does not fail for a pose no larger than before. */
bool reel_evaluator_reserve(const reel_allocator *allocator, reel_evaluator *evaluator,
                            uint32_t pose_floats);

/* Samples the routes from `first` up to `end`, and blends them over the base into the pose. */
void reel_evaluator_blend(const reel_evaluator *evaluator, const reel_pose_kernels *kernels,
                          size_t first, size_t end);

/* All of the above for a sequence on its own document's base. `buffers.pose` gets the result. */
bool reel_evaluator_run(const reel_allocator *allocator, reel_evaluator *evaluator,
                        const reel_pose_kernels *kernels, const reel_walk_start *start);

void reel_evaluator_release(const reel_allocator *allocator, reel_evaluator *evaluator);

#endif
