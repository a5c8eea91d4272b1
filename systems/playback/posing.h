/* Sets the scene's evaluator up for a player: with its rig, the rigs that its names are bound to,
 * and those that any of them hangs from. */
#ifndef REEL_PLAYBACK_POSING_H
#define REEL_PLAYBACK_POSING_H

#include "systems/scene/scene.h"

/* Only the router's part. Both give false if memory ran out. */
bool reel_posing_route(reel_scene *scene, reel_entity player, const reel_asset_version *version);

/* That, and the rigs with their bases. With `is_placed` also their transforms. */
bool reel_posing_begin(reel_scene *scene, reel_entity player, const reel_asset_version *version,
                       bool is_placed);

#endif
