/* All that one player alone shows at a time, constraints included, in scratch poses.
 *
 * An attachment may look back at where a node was at another time, and that pose may look back in
 * turn. Each such matrix is worked out once, and remembered. */
#ifndef REEL_TIMELINE_POSER_H
#define REEL_TIMELINE_POSER_H

#include "systems/timeline/evaluate.h"
#include "systems/timeline/solve.h"

/* Goes with the router's destination of the same index. */
typedef struct reel_scratch_rig {
    float *base;           /* the layout's, until the caller changes it */
    reel_matrix transform; /* likewise the identity */
    reel_posed pose;
    reel_matrix root;
} reel_scratch_rig;

/* Empty when zeroed, and it keeps its memory. The caller fills the router's destinations, each
 * after the one that it hangs from, its redirects, and the next three fields. */
typedef struct reel_poser {
    reel_evaluator evaluator;
    reel_route_rules rules;
    const float *reference; /* as in reel_evaluator */
    const reel_pose_kernels *kernels;

    REEL_ARRAY(reel_scratch_rig) rigs;
    reel_constraint_list constraints; /* of the last pose */
    long work;                        /* that it has done, in steps of about ten nanoseconds */

    REEL_ARRAY(struct reel_pose_request) requests; /* a stack */
    REEL_ARRAY(struct reel_past_matrix) known;
    reel_table known_by_key;
    REEL_ARRAY(reel_pin) pins;
    reel_nested_list nested;
    float *memory;
    size_t bytes;
} reel_poser;

/* Each gives false if memory ran out, and the caller sets the floating-point mode. This one makes
 * `rigs`, and forgets what was remembered. */
bool reel_poser_begin(const reel_allocator *allocator, reel_poser *poser);

/* The same for a sequence on its own document. */
bool reel_poser_begin_alone(const reel_allocator *allocator, reel_poser *poser,
                            const reel_layout *layout);

/* Only walks and routes, which needs no `rigs`. The router and `constraints` then say what the
 * player writes. */
bool reel_poser_route(const reel_allocator *allocator, reel_poser *poser,
                      const reel_walk_start *start);

/* Leaves the result in `rigs`. */
bool reel_poser_run(const reel_allocator *allocator, reel_poser *poser,
                    const reel_walk_start *start);

/* Fills `past` for a constraint that looks back, from another's walk of the same player. */
bool reel_poser_look_back(const reel_allocator *allocator, reel_poser *poser,
                          const reel_walk_start *start, const reel_walk *walk,
                          reel_routed_constraint *constraint);

void reel_poser_release(const reel_allocator *allocator, reel_poser *poser);

#endif
