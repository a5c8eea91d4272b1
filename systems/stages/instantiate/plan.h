/* Planning an island's update. A plan notes the times of the players. Only if other sections now
 * apply does it go on to change their parts, and to work out anew what each rig blends.
 *
 * It goes in steps, any of which can pause, so that a huge island keeps the budget too. The host
 * may do anything meanwhile: what it destroys is passed over, and the rest waits for the next. */
#ifndef REEL_STAGES_PLAN_H
#define REEL_STAGES_PLAN_H

#include "systems/playback/targets.h"
#include "systems/stages/instantiate/parts.h"

/* An island that is predicted to take longer is staged. */
#define REEL_SLICE_COST ((reel_nanoseconds)50000)

typedef enum reel_plan_step {
    /* For each player. */
    REEL_PLAN_PICK,
    REEL_PLAN_WALK,
    REEL_PLAN_MATCH,
    REEL_PLAN_ROUTE,
    /* For the island. */
    REEL_PLAN_SORT,
    REEL_PLAN_COUNT,
    REEL_PLAN_ALLOCATE,
    REEL_PLAN_FILL,
    REEL_PLAN_CONSTRAIN,
    /* For each rig that has bindings. A plan that keeps the parts begins here. */
    REEL_PLAN_PICK_BOUND,
    REEL_PLAN_FIND_ANIMATED,
    REEL_PLAN_ACTIVATE,

    REEL_PLAN_DONE
} reel_plan_step;

/* Goes with the router's destination of the same index. */
typedef struct reel_planned_rig {
    reel_layout_version *version; /* a reference, since the rig may be destroyed */
    size_t contributions, moves;  /* how many it gets; the moves are the routed ones */
    size_t filled_moves;
    bool is_ordered; /* it is on the island's list */
} reel_planned_rig;

/* With its reel_instance, this is what a plan notes of a player. */
typedef struct reel_planned_player {
    reel_entity entity;
    uint64_t started;
    uint32_t timeline; /* REEL_NO_INDEX if it takes no part */
    bool has_full_weight, takes_cues, is_destroyed;
} reel_planned_player;

typedef struct reel_plan {
    reel_plan_step step;
    long work;     /* what is left before it pauses */
    size_t item;   /* the index of the player or the rig being planned */
    size_t cursor; /* its place in the step */
    bool is_rebuilding, is_staged;
    reel_entity leader;

    REEL_ARRAY(reel_planned_rig) rigs;
    REEL_ARRAY(reel_planned_player) players, spare_players; /* in the order of blending */
    /* The player being planned. Any structural change may move its row, since the host's observers
     * may add components to it, so a step that follows one finds it again. */
    reel_player_ref player;
    const reel_asset_version *version; /* that player's */
    reel_walk walk;
    reel_matching matching;
    reel_router router;
    reel_root_edit_list root_edits; /* of one visit */
    reel_constraint_list constraints;
    bool has_evaluator; /* the scene's evaluator is set up for this player; a pause undoes that */
    reel_lane_marks animated;

    /* For the runner. */
    reel_entity_list rows;
    reel_nanoseconds cost;
    size_t scratch;

    struct reel_plan *next_spare;
} reel_plan;

/* Gives up the plan that a rig is in the middle of, if any. */
void reel_plan_abandon(reel_animator *animator, reel_entity rig);

/* Frees the spare plans. */
void reel_plans_release(reel_animator *animator);

static inline reel_status reel_plan_go_to(reel_plan *plan, reel_plan_step step)
{
    plan->step = step;
    plan->cursor = 0;
    return REEL_OK;
}

static inline reel_entity reel_plan_rig(const reel_plan *plan, size_t index)
{
    return plan->router.destinations.items[index].rig;
}

/* begin.c */

/* Begins a plan. It cannot pause, or an update could mix the players of two frames. */
reel_status reel_plan_begin(reel_animator *animator, reel_plan *plan);

/* Tells the runner when the island needs its next update, and its next plan. Until then, if it
 * `is_live`, the clock system moves its players. */
void reel_plan_schedule(reel_animator *animator, reel_entity leader, bool is_live);

/* The steps. Each goes on until it moves the plan to another or its work is used up. */

/* players.c */

/* After a pause, finds the present player again, or passes over it if its rig was destroyed. */
void reel_plan_resume(reel_scene *scene, reel_plan *plan);

reel_status reel_plan_pick(reel_scene *scene, reel_plan *plan);
reel_status reel_plan_walk(reel_scene *scene, reel_plan *plan);
reel_status reel_plan_match(reel_scene *scene, reel_plan *plan);
reel_status reel_plan_route(reel_scene *scene, reel_plan *plan);

/* rigs.c */
reel_status reel_plan_sort(reel_scene *scene, reel_plan *plan);
reel_status reel_plan_count(reel_scene *scene, reel_plan *plan);
reel_status reel_plan_allocate(reel_scene *scene, reel_plan *plan);
reel_status reel_plan_fill(reel_scene *scene, reel_plan *plan);

/* constraints.c */
reel_status reel_plan_constrain(reel_scene *scene, reel_plan *plan);

/* For a CONSTRAINT visit of a player that is being routed. False if memory ran out. */
bool reel_plan_add_constraint(reel_scene *scene, reel_plan *plan, uint32_t visit);

/* root_edits.c */

/* For a VALUES visit of a player that is being routed. Structural. False if memory ran out. */
bool reel_plan_add_root_edits(reel_scene *scene, reel_plan *plan, uint32_t visit);

/* bindings.c */
reel_status reel_plan_pick_bound(reel_scene *scene, reel_plan *plan);
reel_status reel_plan_find_animated(reel_scene *scene, reel_plan *plan);
reel_status reel_plan_activate(reel_scene *scene, reel_plan *plan);

#endif
