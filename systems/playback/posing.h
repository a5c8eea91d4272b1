/* Sets a poser up for a player: with its rig, the rigs that its names are bound to, and those that
 * any of them hangs from. */
#ifndef REEL_PLAYBACK_POSING_H
#define REEL_PLAYBACK_POSING_H

#include "systems/scene/scene.h"
#include "systems/timeline/poser.h"

/* Empty when zeroed, and it keeps its memory. */
typedef struct reel_player_poser {
    reel_poser poser;
    reel_table destinations; /* by rig */
    reel_entity_list chain;
} reel_player_poser;

/* Only the router's part, with the poser's `rules`. Both give false if memory ran out. */
bool reel_player_poser_route(const reel_scene *scene, reel_player_poser *made, reel_entity player,
                             const reel_asset_version *version);

/* That, and the rigs' bases. With `is_placed` also their transforms. It has no reference. */
bool reel_player_poser_begin(const reel_scene *scene, reel_player_poser *made, reel_entity player,
                             const reel_asset_version *version, bool is_placed);

void reel_player_poser_release(const reel_allocator *allocator, reel_player_poser *made);

#endif
