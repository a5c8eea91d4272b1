/* Interpolating between the updates of a level of detail. The rig shows one interval late. */
#ifndef REEL_STAGES_INTERPOLATE_H
#define REEL_STAGES_INTERPOLATE_H

#include "systems/scene/rig.h"

/* Makes a rig's reel_interpolation agree with its level of detail, for an update that is being
 * planned. Structural. False if memory ran out. */
bool reel_interpolation_plan(reel_scene *scene, reel_entity rig);

/* One that has no update yet. False if memory ran out. */
bool reel_interpolation_create(reel_scene *scene, const reel_layout *layout,
                               reel_interpolation *interpolation);

#endif
