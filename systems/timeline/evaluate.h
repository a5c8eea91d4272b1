/* Evaluates one player on the spot, into scratch poses, with the walk, the router, the kernels and
 * the solvers that the systems use. All that cannot wait for a flush comes here: keeping a value,
 * explaining one, sampling for an editor, root motion, and an attachment that looks back. */
#ifndef REEL_TIMELINE_EVALUATE_H
#define REEL_TIMELINE_EVALUATE_H

#include "lib/support/arena.h"
#include "systems/timeline/solve.h"

/* Goes with the router's destination of the same index. */
typedef struct reel_scratch_rig {
    uint32_t floats;
    float *base;           /* the caller may change it, */
    reel_matrix transform; /* and this, which begins as the identity */
    reel_posed pose;
    reel_matrix root;
} reel_scratch_rig;

/* A pose to work out: the caller's, or one from which only a node's matrix is wanted. */
typedef struct reel_pose_request {
    reel_walk_start start;
    size_t first_override; /* in the evaluator's, which may move */
    reel_node_ref node;
    uint64_t key;
} reel_pose_request;

typedef struct reel_past_matrix {
    reel_matrix matrix;
    bool is_done; /* until then, a constraint that needs it is in a circle and is left out */
} reel_past_matrix;

/* Set the first two fields and zero the rest. It keeps its memory. */
typedef struct reel_evaluator {
    const reel_allocator *allocator;
    const reel_pose_kernels *kernels;

    /* The player. Each destination comes after the one that it hangs from. */
    reel_router router;
    REEL_ARRAY(reel_scratch_rig) rigs;
    const float *reference; /* of an additive player: a pose in its own layout, or NULL */
    reel_arena poses;       /* lasts until the next player */

    /* What it last routed. */
    reel_walk walk;
    reel_root_edit_list root_edits;
    reel_constraint_list constraints;
    REEL_ARRAY(reel_entry) packed; /* copies of entries, whose smaller groups it owns */
    bool is_negative;              /* the weight */
    reel_arena scratch;
    float *workspace; /* in that; NULL until it first blends */
    int64_t work;     /* that it has done, in steps of about ten nanoseconds */

    /* See look_back.c. */
    REEL_ARRAY(reel_pose_request) requests; /* a stack */
    REEL_ARRAY(reel_past_matrix) known;
    reel_table known_by_key;
    REEL_ARRAY(reel_time_override) overrides;
    reel_entry_list nested;
} reel_evaluator;

/* Forgets the last player. The caller then fills the router, and adds each destination's rig. */
void reel_evaluator_clear(reel_evaluator *evaluator);

/* The functions below return false if memory ran out. The caller sets the floating-point mode. */

/* A NULL `base` is all zeros. */
bool reel_evaluator_add_rig(reel_evaluator *evaluator, const reel_skeleton *skeleton,
                            const float *base, uint32_t floats);

/* Clears the evaluator and adds one rig, for a sequence that plays on its own document. */
bool reel_evaluator_begin(reel_evaluator *evaluator, const reel_layout *layout);

/* Walks and routes, which needs no rigs. The router and `constraints` then say what is written. */
bool reel_evaluator_route(reel_evaluator *evaluator, reel_walk_start start);

/* For a player at full weight: goes to another time at which the same sections apply. */
void reel_evaluator_move(reel_evaluator *evaluator, reel_ticks time);

#define REEL_ALL_ROUTES SIZE_MAX

/* Samples the first `routes`, and blends them over each rig's base into its values. */
bool reel_evaluator_blend(reel_evaluator *evaluator, size_t routes);

/* Makes the rigs' matrices from their values, and runs the constraints that reel_evaluator_run()
 * has put in order. */
void reel_evaluator_place(const reel_evaluator *evaluator);

void reel_evaluator_release(reel_evaluator *evaluator);

/* look_back.c */

/* All that the player shows at a time: routes, looks back, blends and places. */
bool reel_evaluator_run(reel_evaluator *evaluator, reel_walk_start start);

/* Fills `past` for a constraint that looks back, from another's walk of the same player. */
bool reel_evaluator_look_back(reel_evaluator *evaluator, const reel_walk *walk,
                              reel_routed_constraint *constraint);

/* selection.c: as reel_evaluator_begin(), but with a small pose of only a part of the layout. Each
 * channel then has a route of its own. It is not for reel_evaluator_run(). */

/* `properties` gets each one as it lies in that pose. */
bool reel_evaluator_select(reel_evaluator *evaluator, const reel_layout *layout,
                           const uint32_t *indexes, reel_layout_property *properties, size_t count);

/* A node's target and its ancestors, root first. The caller releases `chain`, their skeleton. */
bool reel_evaluator_select_chain(reel_evaluator *evaluator, const reel_layout *layout,
                                 uint32_t target, reel_skeleton *chain);

/* repack.c: straight after routing, spares the blends that follow from sampling channels that the
 * small pose does not take, if that pays for so many `times`. */
bool reel_evaluator_pack(reel_evaluator *evaluator, size_t times);

/* What the systems share with it. */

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

#endif
