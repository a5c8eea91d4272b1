/* What a rig keeps once it has been saved, so that a restore can give old handles back. */
#ifndef REEL_SCENE_SAVED_H
#define REEL_SCENE_SAVED_H

#include "systems/scene/player.h"

enum {
    REEL_RETIRED_PLAYERS = 64
};

/* A destroyed player's entity, which has no parent and counts as no player. */
typedef struct reel_retired_player {
    reel_entity entity;
    reel_asset *asset;
} reel_retired_player;

typedef struct reel_saved {
    REEL_ARRAY(reel_retired_player) retired; /* oldest first */
    uint32_t stagger; /* its place among the rigs with an interval, which a restore must repeat */
} reel_saved;

/* Does away with a destroyed player that has no parts left. Structural. */
reel_status reel_player_retire(reel_scene *scene, reel_entity player);

/* Takes a player off the list, if it is there. */
void reel_retired_forget(reel_scene *scene, reel_entity rig, reel_entity player);

/* Destroys the retired players. Structural. */
void reel_saved_release(reel_scene *scene, reel_entity rig);

#endif
