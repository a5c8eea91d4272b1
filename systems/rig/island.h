/* Rigs that are evaluated and published as one. A rig that is alone is its own island, and has no
 * record. One member leads: its unit does the work of all, and the others' units pass updates on.
 *
 * Islands merge at once, since a link must never cross two. They split when next planned. */
#ifndef REEL_RIG_ISLAND_H
#define REEL_RIG_ISLAND_H

#include "systems/rig/rig.h"

typedef struct reel_island {
    reel_entity leader;
    reel_unit unit;           /* the leader's */
    reel_entity_list members; /* once planned, each comes after the rig that it hangs from */
    size_t holders;           /* rigs that point to it */
    int priority;
    bool is_critical;
    bool is_loose; /* a link was cut, so it may have fallen apart */
} reel_island;

static inline reel_island *reel_island_of(const reel_rig_data *rig)
{
    return rig->is_joined ? rig->extras->island : NULL;
}

static inline reel_unit reel_island_unit(const reel_rig_data *rig)
{
    return reel_island_of(rig) ? reel_island_of(rig)->unit : rig->unit;
}

static inline bool reel_island_is_led_by(const reel_rig_data *rig)
{
    return reel_island_unit(rig).index == rig->unit.index;
}

/* Makes one island of two rigs', and gives both rigs their extras. False if memory ran out. */
bool reel_island_join(reel_animator *animator, reel_entity a, reel_entity b);

/* Takes a rig out of its island. Its entity may be gone already. */
void reel_island_leave(reel_animator *animator, const reel_rig_data *rig);

static inline void reel_island_loosen(const reel_rig_data *rig)
{
    if (reel_island_of(rig))
        reel_island_of(rig)->is_loose = true;
}

/* Splits a loose island that is not under way, and queues the parts that leave its leader. If
 * memory runs out some stay together, which is only slower. */
void reel_island_split(reel_animator *animator, reel_entity leader);

/* Puts parents first, and finds the node that each member hangs from. */
void reel_island_order(reel_animator *animator, reel_entity leader);

void reel_island_free(reel_animator *animator, reel_island *island);

/* Queues an update that is prepared first. One that is under way finishes as it began. */
void reel_island_touch(reel_animator *animator, const reel_rig_data *rig);

/* The same, and that update's plan is made from nothing. So is one that is being made. */
void reel_island_replan(reel_animator *animator, reel_rig_data *rig);

/* The same, and an evaluation that is under way is given up too. */
void reel_island_restart(reel_animator *animator, reel_rig_data *rig);

/* Gives the island the highest priority among its members. */
void reel_island_rank(reel_animator *animator, const reel_rig_data *rig);

/* Evaluates the rig's island now, if it is queued. */
reel_status reel_island_flush(reel_animator *animator, reel_entity rig);

#endif
