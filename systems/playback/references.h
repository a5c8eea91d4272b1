/* An additive player's reference pose. */
#ifndef REEL_PLAYBACK_REFERENCES_H
#define REEL_PLAYBACK_REFERENCES_H

#include "systems/playback/animator.h"

/* Replaces `*pose`, which may be NULL, with the reference of a layer that has one, in a version of
 * its player's document. False if memory ran out. */
bool reel_reference_find(reel_scene *scene, const reel_asset_version *version,
                         const reel_player_layer *layer, reel_reference **pose);

#endif
