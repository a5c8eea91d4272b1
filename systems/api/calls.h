/* What one file of public calls does for another. */
#ifndef REEL_API_CALLS_H
#define REEL_API_CALLS_H

#include "systems/api/checks.h"

/* animator.c */

void reel_changed_rigs_forget(reel_animator *animator);

/* Makes room in the list of changed rigs for more. False if memory ran out. */
bool reel_changed_rigs_reserve(reel_animator *animator, size_t rigs);

/* rig.c */

/* Frees what a rig's and its players' components hold, and posts the notices that waited. */
void reel_rig_release(reel_animator *animator, reel_entity rig);

/* schedule.c */

/* Evaluates a rig's island now, if it needs that. */
reel_status reel_island_flush(reel_animator *animator, reel_entity rig);

/* player.c */

/* Makes a stopped player, open for a change. Its rig is open. */
reel_status reel_player_add(reel_animator *animator, reel_entity rig, reel_sequence sequence,
                            const reel_player_desc *desc, reel_player_ref *player);

/* Removes one that has never started. */
void reel_player_discard(reel_scene *scene, reel_entity player);

/* layers.c */

/* Gives a new player the layer, the blend and the mask of its description. */
reel_status reel_player_add_layer(reel_scene *scene, reel_player_ref *player,
                                  const reel_player_desc *desc);

/* Gives a new player another's. False if memory ran out. */
bool reel_player_copy_layer(reel_scene *scene, reel_entity from, reel_player_ref *to);

/* blend_space.c */

/* Gives a new player what a blend space needs, if it plays one. False if memory ran out. */
bool reel_player_add_blend_point(reel_scene *scene, reel_player_ref *player);

/* transport.c */

/* Makes it the last to blend. */
void reel_player_start(reel_animator *animator, const reel_player_ref *player,
                       reel_playback playback);

/* As reel_player_play(), within a change. */
void reel_player_resume(reel_animator *animator, const reel_player_ref *player);

/* targets.c */

/* Has the next update work out anew where a player writes. It gives REEL_OK. */
reel_status reel_player_reroute(reel_animator *animator, const reel_player_ref *player);

/* Adds or replaces an alias. False if memory ran out. */
bool reel_player_set_alias(reel_scene *scene, reel_player_ref *player, reel_alias alias);

#endif
