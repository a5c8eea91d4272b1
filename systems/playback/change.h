/* A call's change of a player. It takes effect at the host's time, whichever flushes have reached
 * the rig. Each function that gives a bool is structural, and gives false if memory ran out. */
#ifndef REEL_PLAYBACK_CHANGE_H
#define REEL_PLAYBACK_CHANGE_H

#include "systems/playback/animator.h"

/* A call that changes a player goes between these two. The first brings it to the host's time. */
bool reel_player_begin_change(reel_animator *animator, reel_player_ref *player);
void reel_player_end_change(reel_animator *animator, const reel_player_ref *player);

/* The end for a change of nothing but its blend space's shares and its playhead's pace. A game
 * makes one in every frame, and this does not search for the next event again. */
void reel_player_end_change_of_pace(reel_animator *animator, const reel_player_ref *player,
                                    reel_ratio before);

/* Moves a player by hand, as one such change. */
bool reel_player_travel(reel_animator *animator, reel_player_ref *player, reel_playhead from,
                        reel_wide distance);

/* Goes on from a rig's components as a restore has left them, at the host's time. */
void reel_rig_resume(reel_animator *animator, reel_entity rig);

#endif
