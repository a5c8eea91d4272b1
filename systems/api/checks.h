/* What the public calls check, and how they come by a rig or a player. Each leaves a message. */
#ifndef REEL_API_CHECKS_H
#define REEL_API_CHECKS_H

#include "systems/authoring/model/value.h"
#include "systems/playback/animator.h"
#include "systems/scene/rig.h"

/* Whether a call may be made now. Both take NULL. */
reel_status reel_animator_check_readable(reel_animator *animator);
reel_status reel_animator_check_changeable(reel_animator *animator);

reel_status reel_check_weight(reel_scene *scene, float weight, bool may_be_negative);
reel_status reel_check_rate(reel_scene *scene, reel_ratio rate);

/* Finds a property by its names. */
reel_status reel_find_property(reel_scene *scene, const reel_layout *layout, const char *target,
                               const char *property, uint32_t *index);

/* The same, and checks that the host's value has its form. */
reel_status reel_find_value(reel_scene *scene, const reel_layout *layout, const char *target,
                            const char *property, const void *value, size_t size, uint32_t *index);

/* The same by its handle. */
reel_status reel_find_value_by_handle(reel_scene *scene, const reel_layout *layout,
                                      reel_property property, const void *value, size_t size,
                                      uint32_t *index);

/* NULL for a null animator or a stale rig, with no message. */
static inline const reel_rig_data *reel_rig_find(const reel_animator *animator, reel_rig rig)
{
    return animator ? reel_rig_peek(&animator->scene, reel_rig_entity(rig)) : NULL;
}

/* Checks only that it exists. */
reel_status reel_rig_check(reel_scene *scene, reel_rig rig);

/* For a change: the rig's history is brought up to the host's time. */
reel_status reel_rig_open(reel_animator *animator, reel_rig rig);

/* The same, and it has its document's latest layout. */
reel_status reel_rig_open_latest(reel_animator *animator, reel_rig rig, const reel_layout **layout);

/* It has that layout unless the host is being called from where nothing may change. */
reel_status reel_rig_open_to_read(reel_animator *animator, reel_rig rig,
                                  const reel_layout **layout);

/* Checks only that it exists, and does not look for its rig. */
reel_status reel_player_check(reel_scene *scene, reel_player handle, reel_player_ref *player);

/* For a change, which reel_player_end_change() ends. */
reel_status reel_player_open(reel_animator *animator, reel_player handle, reel_player_ref *player);

#endif
