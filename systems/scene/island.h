/* Rigs that are evaluated and published as one. A rig that is alone is its own island, and has no
 * record. One member leads: its unit does the work of all, and the others' units pass updates on.
 *
 * Islands merge at once, since a link must never cross two, but an update that is under way goes on
 * with the members that it was planned for. They split when next planned. */
#ifndef REEL_SCENE_ISLAND_H
#define REEL_SCENE_ISLAND_H

#include "systems/scene/rig.h"

typedef struct reel_planned_member {
    reel_entity rig;
    reel_entity parent; /* that it hangs from, or zero */
    uint32_t node;
    uint32_t parent_index, first_child, next_sibling; /* in the list, or REEL_NO_INDEX */
} reel_planned_member;

typedef struct reel_island {
    reel_entity leader;
    reel_unit unit; /* the leader's */
    reel_entity_list members;
    REEL_ARRAY(reel_planned_member) planned; /* each after its parent; empty for the leader alone */
    size_t history_member;                   /* where the history system goes on from */
    uint64_t world_slice; /* the evaluation that the world system's cursor belongs to */
    uint32_t world_member;
    int priority;
    bool is_critical;
    bool may_split; /* a link was cut, so it may have fallen apart */
} reel_island;

typedef struct reel_island_member {
    reel_island *island; /* NULL while it is alone */
    uint32_t index;
    uint32_t planned; /* its place in that list, if it is there */
    bool leads;
} reel_island_member;

static inline reel_island *reel_island_of(const reel_scene *scene, reel_entity rig)
{
    const reel_island_member *member = REEL_PEEK(scene, island_member, rig);
    return member ? member->island : NULL;
}

static inline reel_entity reel_island_leader(const reel_scene *scene, reel_entity rig)
{
    const reel_island *island = reel_island_of(scene, rig);
    return island ? island->leader : rig;
}

static inline reel_unit reel_island_unit(const reel_scene *scene, reel_entity rig)
{
    const reel_island *island = reel_island_of(scene, rig);
    return island ? island->unit : reel_rig_peek(scene, rig)->unit;
}

/* The members of a rig's island. For a rig that is alone the list is `rig` itself. */
static inline const reel_entity *reel_island_members(const reel_scene *scene,
                                                     const reel_entity *rig, size_t *count)
{
    const reel_island *island = reel_island_of(scene, *rig);
    *count = island ? island->members.count : 1;
    return island ? island->members.items : rig;
}

bool reel_island_is_under_way(const reel_scene *scene, reel_entity rig);

/* Queues an update, which is prepared first if `prepare` is set or the island needs that. One that
 * is under way finishes as it began. */
void reel_island_queue(reel_scene *scene, reel_entity rig, bool prepare);

/* The same, and that update works out anew what each rig blends. */
void reel_island_replan(reel_scene *scene, reel_entity rig);

/* The same, and an update that is under way is given up. */
void reel_island_restart(reel_scene *scene, reel_entity rig);

/* Gives the island the highest priority among its members. */
void reel_island_rank(reel_scene *scene, reel_entity rig);

/* Makes one island of two rigs'. Structural. False if memory ran out. */
bool reel_island_join(reel_scene *scene, reel_entity a, reel_entity b);

/* The same for a rig whose players write to another, which may be gone. */
bool reel_rigs_link(reel_scene *scene, reel_entity writer, reel_entity rig);

/* Whether a rig is another, or hangs from it through any number of attachments. */
bool reel_rig_descends_from(const reel_scene *scene, reel_entity rig, reel_entity ancestor);

/* Takes a rig out of its island. */
void reel_island_leave(reel_scene *scene, reel_entity rig);

static inline void reel_island_allow_split(const reel_scene *scene, reel_entity rig)
{
    if (reel_island_of(scene, rig))
        reel_island_of(scene, rig)->may_split = true;
}

/* Splits an island that may have fallen apart and is not under way, and queues the parts that leave
 * its leader. If memory runs out some stay together, which is only slower. */
void reel_island_split(reel_scene *scene, reel_island *island);

#endif
