/* Blends the root motion of a rig's players, and adds it up. That is done when the host takes it or
 * changes a player, advance by advance, so the result is the same whenever that is. */
#ifndef REEL_PLAYBACK_RIG_MOTION_H
#define REEL_PLAYBACK_RIG_MOTION_H

#include "systems/playback/animator.h"

/* Adds what has happened up to the host's time, as is needed before any of its players changes.
 * False if memory ran out. */
bool reel_rig_motion_gather(reel_animator *animator, reel_entity rig);

static inline bool reel_player_gather_motion(reel_animator *animator, const reel_player_ref *player)
{
    return !player->data->moves_rig || reel_rig_motion_gather(animator, player->rig);
}

/* What the rig's motion would be after one player's move by hand. False if memory ran out. */
bool reel_rig_motion_after(reel_animator *animator, const reel_player_ref *player,
                           const reel_travel *travel, reel_placement *gathered);

/* Copies a player's clock and weight again, after a call has changed it. */
void reel_rig_motion_copy_clock(const reel_scene *scene, const reel_player_ref *player);

/* What a player of that rig holds in place, in the terms of its own document. */
reel_root_choice reel_rig_motion_held(const reel_scene *scene, reel_entity rig,
                                      const reel_layout *layout);

#endif
