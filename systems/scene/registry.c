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

/* Long runs of rows make long views, and so few calls of each system. */
enum {
    ALLOCATION_ROWS = 1024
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

static reel_status add_archetype(reel_scene *scene, reel_component_mask components,
                                 reel_archetype *archetype)
{
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = components;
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

static reel_status add_components(reel_scene *scene)
{
#define DESCRIBE(name) {"reel." #name, sizeof(reel_##name), &scene->components.name},
    const struct {
        const char *name;
        size_t size;
        reel_component *component;
    } all[] = {REEL_SCENE_COMPONENTS(DESCRIBE){"reel.compacted", 0, &scene->components.compacted}};
    for (size_t at = 0; at < sizeof all / sizeof *all; at++)
        REEL_TRY(add_component(scene, all[at].name, all[at].size, all[at].component));
    return REEL_OK;
}

reel_status reel_scene_register(reel_scene *scene)
{
    REEL_TRY(add_components(scene));
    const reel_scene_components *has = &scene->components;
    reel_scene_archetypes *is = &scene->archetypes;

    /* The last of each is for notices. Adding it at the first one would shuffle a crowd's rows. */
    reel_component_mask rig = REEL_COMPONENTS(has->pose, has->rig_data, has->contributions,
                                              has->publication, has->rig_history, has->rig_notices);
    reel_component_mask player =
        REEL_COMPONENTS(has->player_data, has->player_clock, has->instance, has->listener);
    rig.count -= !scene->has_notices;
    player.count -= !scene->has_notices;
    REEL_TRY(add_archetype(scene, rig, &is->rig));
    REEL_TRY(add_archetype(scene, player, &is->player));
    REEL_TRY(add_archetype(scene, REEL_COMPONENTS(has->part, has->sub_sequence, has->instance),
                           &is->sub_sequence));
    REEL_TRY(add_archetype(scene, REEL_COMPONENTS(has->part, has->clip, has->instance), &is->clip));
    REEL_TRY(add_archetype(scene, REEL_COMPONENTS(has->part, has->samples), &is->section));
    REEL_TRY(add_archetype(scene, REEL_COMPONENTS(has->part, has->samples, has->difference),
                           &is->additive_section));

    /* Growing up to full size would leave a block of each smaller size unused in the pools. */
    const reel_archetype usual[] = {is->rig, is->player, is->section};
    for (size_t at = 0; at < sizeof usual / sizeof *usual; at++)
        REEL_TRY(reel_from_manager(
            scene, reel_archetype_reserve(scene->manager, usual[at], ALLOCATION_ROWS)));
    REEL_TRY(add_query(scene, has->rig_data, &scene->rigs));
    REEL_TRY(add_query(scene, has->tweens, &scene->tweened));
    REEL_TRY(add_query(scene, has->compacted, &scene->compacted));
    return add_query(scene, has->player_data, &scene->players);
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

    const reel_scene_components *has = &scene->components;
    REEL_TRY(
        add_archetype(scene, REEL_COMPONENTS(has->part, has->cue_data, type.cue), &type.archetype));
    type.name = reel_string_copy(&scene->allocator, name);
    if (!type.name)
        return REEL_NO_MEMORY(scene);
    scene->track_types.items[scene->track_types.count++] = type;
    *cue = type.cue;
    return REEL_OK;
}
