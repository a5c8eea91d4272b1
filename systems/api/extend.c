/* The calls for hosts that add systems. */
#include "systems/api/checks.h"
#include "systems/scene/island.h"
#include "systems/scene/section.h"

reel_component reel_animator_pose_component(const reel_animator *animator)
{
    return animator ? animator->scene.components[REEL_ID_pose] : (reel_component){0};
}

reel_component reel_animator_samples_component(const reel_animator *animator)
{
    return animator ? animator->scene.components[REEL_ID_samples] : (reel_component){0};
}

static void write_move(const reel_move *move, const float *samples, float *values)
{
    for (uint32_t lane = 0; lane < REEL_LANES; lane++) {
        const float *from = samples + move->source + (move->source_lanes >> 4 * lane) % REEL_LANES;
        for (size_t row = 0; move->mask >> lane & 1 && row < move->kind; row++)
            memcpy(values + move->destination + lane + row * REEL_LANES, from + row * REEL_LANES,
                   sizeof(float));
    }
}

bool reel_pose_input(const reel_animator *animator, const reel_context *context, reel_entity rig,
                     size_t index, reel_input *input, float *values)
{
    if (!animator || !context || !input || !reel_rig_peek(&animator->scene, rig))
        return false;
    const reel_contributions *all = REEL_PEEK(&animator->scene, contributions, rig);
    if (index >= all->count)
        return false;
    const reel_contribution *one = &all->items[index];
    const reel_samples *samples = REEL_PEEK(&animator->scene, samples, one->section);
    const bool is_fresh = reel_samples_are_fresh(samples, context->slice);
    *input = (reel_input){one->section, is_fresh ? samples->weight * one->share : 0,
                          (reel_blend)one->blend, one->opens_layer};
    for (uint32_t at = 0; values && is_fresh && at < one->move_count; at++)
        write_move(&one->moves[at], samples->values, values);
    return true;
}

const float *reel_pose_base(const reel_animator *animator, reel_entity rig, size_t *floats)
{
    const reel_rig_data *data = animator ? reel_rig_peek(&animator->scene, rig) : NULL;
    if (floats)
        *floats = data ? reel_rig_layout(data)->pose_floats : 0;
    return data ? reel_base_values(data, REEL_PEEK(&animator->scene, base, rig)) : NULL;
}

static void replan_rows(void *context, const reel_view *view)
{
    reel_scene *scene = context;
    const reel_player_data *players = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        if (players[row].version && players[row].has_frame)
            reel_island_replan(scene, reel_entity_parent(scene->manager, view->entities[row]));
}

reel_status reel_animator_add_track_type(reel_animator *animator, const char *type,
                                         reel_component *component)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, type, "the track type");
    REEL_EXPECT(scene, component, "the place for the component");
    if (reel_track_type_find(scene, type))
        return REEL_DENY(scene, REEL_ERROR_DUPLICATE, "track type \"%s\" was added already", type);
    REEL_TRY(reel_scene_add_track_type(scene, type, component));
    reel_query_each(scene->players, replan_rows, scene);
    return REEL_OK;
}

size_t reel_cue_value(const reel_animator *animator, reel_entity cue,
                      float value[REEL_VALUE_FLOATS])
{
    const reel_cue_data *data = animator ? REEL_PEEK(&animator->scene, cue_data, cue) : NULL;
    const reel_curve *keys = data ? REEL_PEEK(&animator->scene, part, cue)->entry->curve : NULL;
    if (!keys || !value)
        return 0;
    const reel_cue *own = reel_entity_get(animator->scene.manager, cue, data->cue);
    reel_curve_sample(keys, own->time, value);
    return keys->width;
}

reel_rig reel_cue_target(const reel_animator *animator, reel_entity cue, const char **target,
                         uint32_t *node)
{
    const reel_cue_data *data = animator ? REEL_PEEK(&animator->scene, cue_data, cue) : NULL;
    const bool is_found = data && reel_rig_peek(&animator->scene, data->rig);
    if (target)
        *target = is_found ? data->target : NULL;
    if (node)
        *node = is_found ? data->node : REEL_NO_INDEX;
    return reel_rig_handle(is_found ? data->rig : REEL_NO_ENTITY);
}

reel_status reel_rig_slot(reel_animator *animator, reel_rig rig, const char *target,
                          const char *property, reel_slot *slot)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, slot, "the place for the slot");
    REEL_TRY(reel_find_property(scene, layout, target, property, &index));
    const reel_layout_property *found = &layout->properties[index];
    if (found->kind == REEL_BLOCK_STEPPED)
        return REEL_DENY(scene, REEL_ERROR_TYPE, "\"%s/%s\" is stepped, and has no floats", target,
                         property);
    *slot = (reel_slot){found->offset, found->stride, found->count,
                        layout->targets[found->target].node};
    return REEL_OK;
}

reel_status reel_rig_unit(reel_animator *animator, reel_rig rig, reel_unit *unit)
{
    REEL_TRY(reel_rig_open(animator, rig));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, unit, "the place for the unit");
    const reel_rig_data *data = reel_rig_peek(scene, reel_rig_entity(rig));
    if (data->needs_plan) /* an update from another thread is not planned */
        reel_island_queue(scene, reel_rig_entity(rig), true);
    *unit = data->unit;
    return REEL_OK;
}
