/* Root motion: how far a player's last step carried its root. It is measured when the host asks. */
#ifndef REEL_STAGES_ROOT_MOTION_H
#define REEL_STAGES_ROOT_MOTION_H

#include "systems/stages/state.h"

/* Brings the copy of the player's clock to the host's time, and notes its last step. */
void reel_root_motion_follow(const reel_scene *scene, reel_root_motion *root);

/* Makes a move by hand the last step. */
void reel_root_motion_step(const reel_scene *scene, reel_root_motion *root, reel_travel travel);

/* Copies the player's clock again, after a call has changed it. */
void reel_root_motion_rejoin(const reel_scene *scene, const reel_player_ref *player);

/* Forgets what is known of the root, after an edit or a change of mask. Ignores NULL. */
void reel_root_motion_forget(reel_root_motion *root);

/* The motion of the last step. False if memory ran out. */
bool reel_root_motion_measure(reel_animator *animator, const reel_player_ref *player,
                              reel_root_pose *motion);

#endif
