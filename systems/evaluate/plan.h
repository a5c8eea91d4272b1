/* Preparing an island for an update. A plan takes a snapshot of the players, makes their parts
 * agree with it, and, only if those changed, works out anew what each rig blends.
 *
 * It goes in stages, any of which can pause, so that a huge island keeps the budget too. The host
 * may do anything meanwhile: what would leave the plan pointing at nothing abandons it, and
 * everything else waits for the next. */
#ifndef REEL_EVALUATE_PLAN_H
#define REEL_EVALUATE_PLAN_H

#include "systems/evaluate/parts.h"
#include "systems/evaluate/routes.h"
#include "systems/evaluate/spawns.h"

typedef enum reel_plan_stage {
    REEL_PLAN_SNAPSHOT,
    /* For each player. */
    REEL_PLAN_PICK,
    REEL_PLAN_WALK,
    REEL_PLAN_MATCH,
    REEL_PLAN_NOTE,
    REEL_PLAN_ROUTE,
    /* For the island, if it is being rebuilt. */
    REEL_PLAN_SORT,
    REEL_PLAN_COUNT,
    REEL_PLAN_ALLOCATE,
    REEL_PLAN_DEAL,
    REEL_PLAN_ANNOUNCE,
    /* For each rig that has bindings. */
    REEL_PLAN_PICK_BOUND,
    REEL_PLAN_FIND_ANIMATED,
    REEL_PLAN_HOLD,

    REEL_PLAN_HAND_OVER,
    REEL_PLAN_DONE
} reel_plan_stage;

typedef struct reel_planned_rig {
    reel_entity entity;
    size_t contributions, moves; /* how many it gets; the moves are the routed ones */
    size_t dealt_moves;
} reel_planned_rig;

/* With its reel_instance, this is the snapshot of a player. */
typedef struct reel_planned_player {
    reel_entity entity;
    uint64_t started;
    uint32_t timeline; /* REEL_NO_INDEX if it takes no part */
    int8_t direction;
    bool is_steady; /* its parts are known to be right */
    bool is_retired;
} reel_planned_player;

typedef struct reel_plan {
    reel_plan_stage stage;
    long work;     /* what is left before it pauses */
    size_t item;   /* the player or the rig that it is at */
    size_t cursor; /* its place in the stage */
    bool is_rebuilding;
    bool has_paused;
    reel_entity leader;

    REEL_ARRAY(reel_planned_rig) rigs;       /* as the island lists them */
    REEL_ARRAY(reel_planned_player) players; /* in the order of blending */
    reel_walk walk;
    reel_matching matching;
    reel_router router;
    reel_pieces pieces;
    reel_spawns spawns;
    REEL_ARRAY(uint8_t) animated; /* a bit for each float of a pose */

    /* For the runner. */
    reel_entity_list rows;
    reel_nanoseconds cost;
    size_t scratch;

    struct reel_plan *next_spare;
} reel_plan;

/* The runner's hook. */
reel_status reel_prepare_island(void *user, reel_unit unit, reel_entity owner, bool *again);

/* Gives up the plan that a leader is in the middle of, if any. */
void reel_plan_abandon(reel_animator *animator, reel_rig_data *leader);

/* Frees the spare plans. */
void reel_plans_release(reel_animator *animator);

static inline reel_status reel_plan_go_to(reel_plan *plan, reel_plan_stage stage)
{
    plan->stage = stage;
    plan->cursor = 0;
    return REEL_OK;
}

/* The stages. Each goes on until it moves the plan to another or its work is used up. */

/* snapshot.c */
reel_status reel_plan_snapshot(reel_animator *animator, reel_plan *plan);

/* Starts the pass over the players again, this time to route them too. */
reel_status reel_plan_rebuild(reel_animator *animator, reel_plan *plan);

/* plan_players.c */
reel_status reel_plan_pick(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_walk(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_match(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_note(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_route(reel_animator *animator, reel_plan *plan);

/* plan_rigs.c */
reel_status reel_plan_sort(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_count(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_allocate(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_deal(reel_animator *animator, reel_plan *plan);

/* plan_bindings.c */
reel_status reel_plan_announce(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_pick_bound(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_find_animated(reel_animator *animator, reel_plan *plan);
reel_status reel_plan_hold(reel_animator *animator, reel_plan *plan);

#endif
