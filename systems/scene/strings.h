/* Keeps the strings that a rig has shown alive for as long as the rig, whoever made them. */
#ifndef REEL_SCENE_STRINGS_H
#define REEL_SCENE_STRINGS_H

#include "systems/scene/rig.h"

typedef struct reel_strings {
    reel_string_set copies;
    REEL_ARRAY(reel_asset *) assets;
} reel_strings;

/* The rig's copy of a host's string; equal strings share one. Structural. NULL if memory ran out.
 */
const char *reel_strings_copy(reel_scene *scene, reel_entity rig, const char *text);

/* Keeps all the strings of a version's document. Structural. False if memory ran out. */
bool reel_strings_keep(reel_scene *scene, reel_entity rig, const reel_asset_version *version);

void reel_strings_release(reel_scene *scene, reel_entity rig);

#endif
