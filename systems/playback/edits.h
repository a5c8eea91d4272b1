/* How players and rigs follow the edits of their documents. Each call is structural, and gives
 * false if memory ran out. */
#ifndef REEL_PLAYBACK_EDITS_H
#define REEL_PLAYBACK_EDITS_H

#include "systems/playback/animator.h"

/* Moves an asset's players on to its document's latest commit, and queues their rigs. */
bool reel_edits_take_up(reel_animator *animator, reel_asset *asset);

/* The same, for one asset or for all, if there has been a commit. */
static inline bool reel_edits_follow(reel_animator *animator, reel_asset *asset)
{
    return !reel_asset_was_edited(asset) || reel_edits_take_up(animator, asset);
}

bool reel_edits_follow_all(reel_animator *animator);

/* migrate.c */

/* Gives a rig its asset's latest layout. No update of it may be under way. */
bool reel_rig_migrate(reel_scene *scene, reel_entity rig);

#endif
