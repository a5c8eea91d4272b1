/* Registers the scene's components, archetypes and queries, and those of the host's track types. */
#include "systems/scene/bindings.h"
#include "systems/scene/blend_space.h"
#include "systems/scene/constraints.h"
#include "systems/scene/motion.h"
#include "systems/scene/notices.h"
#include "systems/scene/player.h"
#include "systems/scene/saved.h"
#include "systems/scene/section.h"
#include "systems/scene/skins.h"
#include "systems/scene/strings.h"
#include "systems/scene/tweens.h"

#include <stdio.h>

enum {
    ALLOCATION_ROWS = 1024, /* long runs of rows make long views, and so few calls of each system */
    MOST_COMPONENTS = 8     /* of an archetype */
};

/* An earlier animator on the same manager may have registered it. */
static reel_status add_component(reel_scene *scene, const char *name, size_t size,
                                 reel_component *component)
{
    *component = reel_component_find(scene->manager, name);
    if (component->id == 0) {
        reel_component_desc desc = reel_component_defaults();
        desc.name = name;
        desc.value_size = size;
        return reel_from_manager(scene, reel_component_register(scene->manager, &desc, component));
    }
    if (reel_component_describe(scene->manager, *component)->value_size != size)
        return REEL_DENY(scene, REEL_ERROR_DUPLICATE, "the manager has another component \"%s\"",
                         name);
    return REEL_OK;
}

/* `more` is a component of the host's, or zero. The ids end with a zero. */
static reel_status add_archetype(reel_scene *scene, const reel_component_id *ids,
                                 reel_component more, reel_archetype *archetype)
{
    reel_component components[MOST_COMPONENTS] = {more};
    size_t count = more.id != 0;
    for (; *ids != REEL_NO_COMPONENT_ID; ids++) {
        scene->is_used[*ids] = true;
        components[count++] = scene->components[*ids];
    }
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = (reel_component_mask){components, count};
    desc.max_rows = ALLOCATION_ROWS;
    return reel_from_manager(scene, reel_archetype_register(scene->manager, &desc, archetype));
}

static reel_status add_query(reel_scene *scene, reel_component component, reel_query **query)
{
    reel_query_desc desc = reel_query_defaults();
    desc.terms = &(reel_query_term){component, REEL_READ, REEL_ALL};
    desc.term_count = 1;
    return reel_from_manager(scene, reel_query_create(scene->manager, &desc, query));
}

#define CHECK_SIZE(name) _Static_assert(sizeof(reel_##name) <= sizeof(reel_any_component), #name);
REEL_SCENE_COMPONENTS(CHECK_SIZE)

static reel_status add_components(reel_scene *scene)
{
#define DESCRIBE(name) [REEL_ID_##name] = {"reel." #name, sizeof(reel_##name)},
    static const struct {
        const char *name;
        size_t size;
    } all[] = {REEL_SCENE_COMPONENTS(DESCRIBE)};
    for (size_t id = 1; id < REEL_COMPONENT_IDS; id++)
        REEL_TRY(add_component(scene, all[id].name, all[id].size, &scene->components[id]));
    return add_component(scene, "reel.compacted", 0, &scene->compacted_tag);
}

reel_status reel_scene_register(reel_scene *scene)
{
    REEL_TRY(add_components(scene));
    reel_scene_archetypes *is = &scene->archetypes;
    /* Adding the components for notices at the first one would shuffle a crowd's rows. */
    const struct {
        reel_archetype *archetype;
        reel_component_id ids[MOST_COMPONENTS];
    } all[] = {
        {&is->rig,
         {REEL_ID_pose, REEL_ID_rig_data, REEL_ID_contributions, REEL_ID_publication,
          REEL_ID_rig_history, scene->has_notices ? REEL_ID_rig_notices : REEL_NO_COMPONENT_ID}},
        {&is->player,
         {REEL_ID_player_data, REEL_ID_player_clock, REEL_ID_instance,
          scene->has_notices ? REEL_ID_listener : REEL_NO_COMPONENT_ID}},
        {&is->sub_sequence, {REEL_ID_part, REEL_ID_sub_sequence, REEL_ID_instance}},
        {&is->clip, {REEL_ID_part, REEL_ID_clip, REEL_ID_instance}},
        {&is->section, {REEL_ID_part, REEL_ID_samples}},
        {&is->additive_section, {REEL_ID_part, REEL_ID_samples, REEL_ID_difference}},
    };
    for (size_t at = 0; at < sizeof all / sizeof *all; at++)
        REEL_TRY(add_archetype(scene, all[at].ids, (reel_component){0}, all[at].archetype));

    /* Growing up to full size would leave a block of each smaller size unused in the pools. */
    const reel_archetype usual[] = {is->rig, is->player, is->section};
    for (size_t at = 0; at < sizeof usual / sizeof *usual; at++)
        REEL_TRY(reel_from_manager(
            scene, reel_archetype_reserve(scene->manager, usual[at], ALLOCATION_ROWS)));
    REEL_TRY(add_query(scene, scene->components[REEL_ID_rig_data], &scene->rigs));
    REEL_TRY(add_query(scene, scene->components[REEL_ID_tweens], &scene->tweened));
    REEL_TRY(add_query(scene, scene->compacted_tag, &scene->compacted));
    return add_query(scene, scene->components[REEL_ID_player_data], &scene->players);
}

reel_status reel_scene_add_track_type(reel_scene *scene, const char *name, reel_component *cue)
{
    static const char prefix[] = "reel.cue.";
    const size_t size = sizeof prefix + strlen(name);
    if (!REEL_ARRAY_RESERVE(&scene->allocator, &scene->track_types, scene->track_types.count + 1))
        return REEL_NO_MEMORY(scene);
    char *component_name = reel_allocate(&scene->allocator, size, 1);
    if (!component_name)
        return REEL_NO_MEMORY(scene);
    snprintf(component_name, size, "%s%s", prefix, name);
    reel_track_type type;
    const reel_status status = add_component(scene, component_name, sizeof(reel_cue), &type.cue);
    reel_release(&scene->allocator, component_name, size);
    REEL_TRY(status);

    const reel_component_id ids[] = {REEL_ID_part, REEL_ID_cue_data, REEL_NO_COMPONENT_ID};
    REEL_TRY(add_archetype(scene, ids, type.cue, &type.archetype));
    type.name = reel_string_copy(&scene->allocator, name);
    if (!type.name)
        return REEL_NO_MEMORY(scene);
    scene->track_types.items[scene->track_types.count++] = type;
    *cue = type.cue;
    return REEL_OK;
}
