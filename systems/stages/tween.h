/* Tweens in an update. A plan writes their values, as it takes its players' times, and until the
 * next the tween system keeps them up. */
#ifndef REEL_STAGES_TWEEN_H
#define REEL_STAGES_TWEEN_H

#include "systems/playback/animator.h"
#include "systems/scene/tweens.h"

/* Writes a rig's tweens into its base as an update should show them, and drops those that have
 * ended. */
void reel_tweens_plan(const reel_scene *scene, reel_entity rig);

/* Gives the time at which they need a plan, and sets `stands` if each advance changes them. */
reel_ticks reel_tweens_schedule(const reel_scene *scene, reel_entity rig, bool is_live,
                                bool *stands);

#endif
