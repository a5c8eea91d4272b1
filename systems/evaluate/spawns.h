/* The notices that follow from what applies at a time, whatever the way there: spawns and rolls.
 *
 * A target is spawned on a rig while any of the rig's players that mean it has it within a
 * lifetime. The rig
 * holds the despawn's letter from the start, so a despawn can never fail for want of memory. */
#ifndef REEL_EVALUATE_SPAWNS_H
#define REEL_EVALUATE_SPAWNS_H

#include "systems/rig/rig.h"
#include "systems/timeline/walk.h"

/* The despawns of an island's rigs, by rig and name. Empty when zeroed. */
typedef struct reel_spawns {
    REEL_ARRAY(reel_letter *) letters;
    reel_table by_name;
} reel_spawns;

void reel_spawns_begin(const reel_allocator *allocator, reel_spawns *spawns);

/* Takes every target of the rig to be leaving, until a visit says otherwise. */
bool reel_spawns_doubt(reel_animator *animator, reel_spawns *spawns, const reel_rig_data *rig);

/* Notes a SPAWNED visit. If the target is new, the host must hear before anything is evaluated. */
bool reel_spawns_confirm(reel_animator *animator, reel_spawns *spawns, reel_entity player,
                         const reel_walk *walk, uint32_t visit);

/* Once an update is published: makes the despawns of those that were still leaving due. */
void reel_spawns_dismiss(const reel_animator *animator, reel_rig_extras *extras);

void reel_spawns_release(const reel_allocator *allocator, reel_spawns *spawns);

/* If a visit that has just come to apply is a roll, makes its notice due. */
bool reel_roll_announce(reel_animator *animator, reel_entity player, const reel_walk *walk,
                        uint32_t visit);

#endif
