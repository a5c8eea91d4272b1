/* A rig's history: all that its players do besides moving. It is worked out when a flush or a call
 * comes to the rig, advance by advance, so that it is the same however late that is. */
#ifndef REEL_PLAYBACK_HISTORY_H
#define REEL_PLAYBACK_HISTORY_H

#include "systems/playback/animator.h"

/* Each of these that gives a bool is structural, and gives false if memory ran out. */

/* Works out a rig's history up to the host's time. */
bool reel_history_catch_up(reel_animator *animator, reel_entity rig);

/* The same, and for the other rigs whose players may write to it. */
bool reel_history_catch_up_writers(reel_animator *animator, reel_entity rig);

/* Has the spans of a rig's players looked at again, once the calls of this epoch have been made. */
void reel_history_review(reel_animator *animator, reel_entity rig);

/* The same for every player of the rig, changed or not, as it is now. The history has caught up. */
void reel_history_renew_spans(reel_animator *animator, reel_entity rig);

/* The same now, as before the rig is destroyed. */
bool reel_history_update_spans(reel_animator *animator, reel_entity rig);

/* Goes on from a rig's components as a restore has left them, at the host's time. */
void reel_history_resume(reel_animator *animator, reel_entity rig);

/* Moves a player that has no history due to a time of the host's. */
void reel_player_move_on(const reel_scene *scene, const reel_player_ref *player, reel_ticks time);

/* A call that changes a player goes between these two. The first brings it to the host's time. */
bool reel_player_begin_change(reel_animator *animator, reel_player_ref *player);
void reel_player_end_change(reel_animator *animator, const reel_player_ref *player);

/* A cheaper end, for a change of nothing but its blend space's shares and its playhead's pace. */
void reel_player_end_change_of_pace(reel_animator *animator, const reel_player_ref *player,
                                    reel_ratio before);

/* Moves a player by hand, as one such change. */
bool reel_player_travel(reel_animator *animator, reel_player_ref *player, reel_playhead from,
                        reel_wide distance);

#endif
