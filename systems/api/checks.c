#include "systems/api/checks.h"

#include "systems/compiled/property.h"
#include "systems/playback/edits.h"
#include "systems/playback/history.h"
#include "systems/scene/island.h"

#include <math.h>

reel_status reel_animator_check_readable(reel_animator *animator)
{
    if (!animator)
        return REEL_ERROR_ARGUMENT;
    if (reel_manager_is_locked(animator->scene.manager))
        return REEL_DENY(&animator->scene, REEL_ERROR_PHASE,
                         "the animator cannot be used inside a system or a query, or between the "
                         "halves of a flush");
    return REEL_OK;
}

reel_status reel_animator_check_changeable(reel_animator *animator)
{
    REEL_TRY(reel_animator_check_readable(animator));
    if (animator->scene.is_sealed)
        return REEL_DENY(
            &animator->scene, REEL_ERROR_PHASE,
            "the animator cannot be changed from a write handler, a log or an observer");
    return REEL_OK;
}

reel_status reel_check_ticks(reel_scene *scene, reel_ticks time, const char *name)
{
    if (time < -REEL_TICKS_MAX || time > REEL_TICKS_MAX)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "%s is invalid or out of range", name);
    return REEL_OK;
}

reel_status reel_check_step(reel_scene *scene, reel_ticks duration, const char *name)
{
    if (duration < 0 || duration > REEL_TICKS_MAX)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "%s is negative, invalid or too long", name);
    return REEL_OK;
}

reel_status reel_check_weight(reel_scene *scene, float weight, bool may_be_negative)
{
    if (!isfinite(weight) || (weight < 0 && !may_be_negative))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the weight is negative or not finite");
    return REEL_OK;
}

reel_status reel_check_rate(reel_scene *scene, reel_ratio rate)
{
    if (rate.denominator <= 0 || rate.numerator == INT32_MIN)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "%ld/%ld is no rate", (long)rate.numerator,
                         (long)rate.denominator);
    return REEL_OK;
}

reel_status reel_check_loop(reel_scene *scene, reel_loop loop)
{
    if ((unsigned)loop > REEL_LOOP_PING_PONG)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "%d is no way to loop", (int)loop);
    return REEL_OK;
}

reel_status reel_check_visibility(reel_scene *scene, reel_visibility visibility)
{
    if ((unsigned)visibility > REEL_HIDDEN_FROZEN)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "%d is no visibility", (int)visibility);
    return REEL_OK;
}

reel_status reel_find_property(reel_scene *scene, const reel_layout *layout, const char *target,
                               const char *property, uint32_t *index)
{
    REEL_EXPECT(scene, target, "the target's name");
    REEL_EXPECT(scene, property, "the property's name");
    const uint32_t owner = reel_layout_find_target(layout, target);
    if (owner == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "the rig has no target \"%s\"", target);
    *index = reel_layout_find_property(layout, owner, property);
    if (*index == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "target \"%s\" has no property \"%s\"",
                         target, property);
    return REEL_OK;
}

static reel_status check_form(reel_scene *scene, const reel_layout *layout, uint32_t index,
                              const void *value, size_t size)
{
    REEL_EXPECT(scene, value, "the value");
    const reel_layout_property *property = &layout->properties[index];
    if (size != reel_property_size(property))
        return REEL_DENY(scene, REEL_ERROR_TYPE, "\"%s/%s\" takes %zu bytes, not %zu",
                         layout->targets[property->target].name, property->name,
                         reel_property_size(property), size);
    return REEL_OK;
}

reel_status reel_find_value(reel_scene *scene, const reel_layout *layout, const char *target,
                            const char *property, const void *value, size_t size, uint32_t *index)
{
    REEL_TRY(reel_find_property(scene, layout, target, property, index));
    return check_form(scene, layout, *index, value, size);
}

reel_status reel_find_value_by_handle(reel_scene *scene, const reel_layout *layout,
                                      reel_property property, const void *value, size_t size,
                                      uint32_t *index)
{
    *index = reel_layout_property_index(layout, property);
    if (*index == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_STALE, "the property is gone or not yet committed");
    return check_form(scene, layout, *index, value, size);
}

static reel_status refuse_handle(reel_scene *scene, const char *what, reel_entity entity)
{
    if (entity.index == 0 && entity.serial == 0)
        return REEL_DENY(scene, REEL_ERROR_STALE, "the %s's handle is zero: it was never set",
                         what);
    return REEL_DENY(scene, REEL_ERROR_STALE, "%s " REEL_HANDLE_FORMAT " does not exist", what,
                     REEL_HANDLE_ARGUMENTS(entity));
}

reel_status reel_rig_check(reel_scene *scene, reel_rig rig)
{
    const reel_entity entity = reel_rig_entity(rig);
    return reel_rig_peek(scene, entity) ? REEL_OK : refuse_handle(scene, "rig", entity);
}

reel_status reel_rig_open(reel_animator *animator, reel_rig rig)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_TRY(reel_rig_check(&animator->scene, rig));
    return reel_history_catch_up_writers(animator, reel_rig_entity(rig))
               ? REEL_OK
               : REEL_NO_MEMORY(&animator->scene);
}

reel_status reel_rig_open_latest(reel_animator *animator, reel_rig rig, const reel_layout **layout)
{
    REEL_TRY(reel_rig_open(animator, rig));
    return reel_rig_open_to_read(animator, rig, layout);
}

reel_status reel_rig_open_to_read(reel_animator *animator, reel_rig rig, const reel_layout **layout)
{
    REEL_TRY(reel_animator_check_readable(animator));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    REEL_TRY(reel_rig_check(scene, rig));
    if (!scene->is_sealed &&
        !reel_edits_follow(animator, reel_rig_peek(scene, entity)->version->asset))
        return REEL_NO_MEMORY(scene);
    const reel_layout_version *version = reel_rig_peek(scene, entity)->version;
    if (!scene->is_sealed && version->next) {
        reel_island_restart(scene, entity);
        if (!reel_rig_migrate(scene, entity))
            return REEL_NO_MEMORY(scene);
        version = reel_rig_peek(scene, entity)->version;
    }
    *layout = version->layout;
    return REEL_OK;
}

reel_status reel_player_check(reel_scene *scene, reel_player handle, reel_player_ref *player)
{
    *player = (reel_player_ref){.entity = reel_player_entity(handle)};
    if (!reel_player_find(scene, player) || player->data->is_destroyed || player->data->is_stand_in)
        return refuse_handle(scene, "player", player->entity);
    return REEL_OK;
}

reel_status reel_player_open(reel_animator *animator, reel_player handle, reel_player_ref *player)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_TRY(reel_player_check(&animator->scene, handle, player));
    player->rig = reel_entity_parent(animator->scene.manager, player->entity);
    if (!reel_edits_follow(animator, player->data->version->asset) ||
        !reel_player_begin_change(animator, player))
        return REEL_NO_MEMORY(&animator->scene);
    return REEL_OK;
}

void *reel_player_need(reel_scene *scene, reel_player_ref *player, reel_component_id id)
{
    void *value = reel_scene_get(scene, player->entity, id);
    if (!value) {
        value = reel_scene_need(scene, player->entity, id);
        reel_player_find(scene, player);
    }
    return value;
}
