/* What a player's names mean, and what its sections do to the bases and bindings of those rigs. */
#ifndef REEL_PLAYBACK_TARGETS_H
#define REEL_PLAYBACK_TARGETS_H

#include "systems/playback/animator.h"

/* Each of these that gives a bool gives false if memory ran out. */

/* Adds a rig to a router's destinations. Its table does not list the first. */
bool reel_destination_add(const reel_scene *scene, reel_router *router, reel_entity rig);

/* REEL_NO_INDEX if it has not been added. */
uint32_t reel_destination_find(const reel_router *router, reel_entity rig);

/* Sends nowhere the targets of a player whose spawns the host has not heard of yet. */
bool reel_player_withhold(const reel_scene *scene, reel_entity player, const reel_layout *layout,
                          reel_router *router);

/* Gives the router the rules for a player in one version, and adds its redirects. A name that means
 * no destination is sent nowhere. The caller sets `rank`. */
bool reel_player_rules(const reel_scene *scene, reel_entity player,
                       const reel_asset_version *version, reel_router *router);

bool reel_marks_clear(const reel_allocator *allocator, reel_lane_marks *marks,
                      const reel_layout *layout);
void reel_marks_add(reel_lane_marks *marks, const reel_move *moves, size_t count);
void reel_marks_add_property(reel_lane_marks *marks, const reel_layout_property *property);
void reel_marks_add_node(reel_lane_marks *marks, const reel_layout *layout, uint32_t node,
                         const reel_constraint *constraint);
bool reel_marks_touch(const reel_lane_marks *marks, const reel_layout_property *property);

/* keep.c */

/* Takes the base from the untouched bound memory that a player animates at a time, and narrows
 * `steady` to how long it animates no other. */
bool reel_player_take_bases(reel_animator *animator, const reel_player_ref *player,
                            const reel_walk_start *start, reel_span *steady);

/* Makes what a player alone shows the base. Its rigs have their latest layouts. Structural. */
bool reel_player_keep(reel_animator *animator, const reel_player_ref *player);

#endif
