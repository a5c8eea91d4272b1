#include "systems/api/checks.h"

#include "systems/compiled/property.h"
#include "systems/playback/change.h"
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
    if (animator->scene.is_read_only)
        return REEL_DENY(
            &animator->scene, REEL_ERROR_PHASE,
            "the animator cannot be changed from a write handler, a log or an observer");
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

static reel_status follow_edits(reel_animator *animator, reel_entity rig,
                                const reel_layout **layout)
{
    reel_scene *scene = &animator->scene;
    const reel_layout_version *version = reel_rig_peek(scene, rig)->version;
    reel_asset *asset = version->asset;
    if (!scene->is_read_only && (version->next || reel_asset_was_edited(asset))) {
        if (!reel_edits_follow(animator, asset))
            return REEL_NO_MEMORY(scene);
        if (reel_rig_peek(scene, rig)->version->next)
            reel_island_restart(scene, rig);
        if (!reel_rig_migrate(scene, rig))
            return REEL_NO_MEMORY(scene);
        version = asset->latest_layout;
    }
    *layout = version->layout;
    return REEL_OK;
}

reel_status reel_rig_open_latest(reel_animator *animator, reel_rig rig, const reel_layout **layout)
{
    REEL_TRY(reel_rig_open(animator, rig));
    return follow_edits(animator, reel_rig_entity(rig), layout);
}

reel_status reel_rig_open_to_read(reel_animator *animator, reel_rig rig, const reel_layout **layout)
{
    REEL_TRY(reel_animator_check_readable(animator));
    REEL_TRY(reel_rig_check(&animator->scene, rig));
    return follow_edits(animator, reel_rig_entity(rig), layout);
}

reel_status reel_player_check(reel_scene *scene, reel_player handle, reel_player_ref *player)
{
    *player = (reel_player_ref){.entity = reel_player_entity(handle)};
    reel_player_find(scene, player);
    return reel_player_has_handle(player->data) ? REEL_OK
                                                : refuse_handle(scene, "player", player->entity);
}

reel_status reel_player_open(reel_animator *animator, reel_player handle, reel_player_ref *player)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_player_entity(handle);
    const reel_player_data *data = REEL_PEEK(scene, player_data, entity);
    if (!reel_player_has_handle(data))
        return refuse_handle(scene, "player", entity);
    *player =
        (reel_player_ref){.entity = entity, .rig = reel_entity_parent(scene->manager, entity)};
    if (!reel_edits_follow(animator, data->version->asset) ||
        !reel_player_begin_change(animator, player))
        return REEL_NO_MEMORY(scene);
    return REEL_OK;
}
