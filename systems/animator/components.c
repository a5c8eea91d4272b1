/* The animator's components, archetypes and queries, and those of the host's track types. */
#include "systems/animator/state.h"
#include "systems/evaluate/parts.h"
#include "systems/player/player.h"
#include "systems/rig/rig.h"

#include <stdio.h>

/* Long runs of rows make long views, and so few calls of each system. */
enum {
    ALLOCATION_ROWS = 1024
};

/* An earlier animator on the same manager may have registered it. */
static reel_status add_component(reel_animator *animator, const char *name, size_t size,
                                 reel_component *component)
{
    *component = reel_component_find(animator->manager, name);
    if (component->id == 0) {
        reel_component_desc desc = reel_component_defaults();
        desc.name = name;
        desc.value_size = size;
        return reel_from_manager(animator,
                                 reel_component_register(animator->manager, &desc, component));
    }
    if (reel_component_describe(animator->manager, *component)->value_size != size)
        return REEL_DENY(animator, REEL_ERROR_DUPLICATE, "the manager has another component \"%s\"",
                         name);
    return REEL_OK;
}

static reel_status add_archetype(reel_animator *animator, reel_component_mask components,
                                 reel_archetype *archetype)
{
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = components;
    desc.max_rows = ALLOCATION_ROWS;
    return reel_from_manager(animator,
                             reel_archetype_register(animator->manager, &desc, archetype));
}

static reel_status add_query(reel_animator *animator, const reel_query_term *terms, size_t count,
                             reel_query **query)
{
    reel_query_desc desc = reel_query_defaults();
    desc.terms = terms;
    desc.term_count = count;
    return reel_from_manager(animator, reel_query_create(animator->manager, &desc, query));
}

reel_status reel_animator_register(reel_animator *animator)
{
    reel_animator_components *has = &animator->components;
    REEL_TRY(add_component(animator, "reel.pose", sizeof(reel_pose), &has->pose));
    REEL_TRY(add_component(animator, "reel.rig", sizeof(reel_rig_data), &has->rig));
    REEL_TRY(add_component(animator, "reel.player", sizeof(reel_player_data), &has->player));
    REEL_TRY(add_component(animator, "reel.awake", 0, &has->awake));
    REEL_TRY(add_component(animator, "reel.gathered", 0, &has->gathered));
    REEL_TRY(add_component(animator, "reel.instance", sizeof(reel_instance), &has->instance));
    REEL_TRY(add_component(animator, "reel.part", sizeof(reel_part), &has->part));
    REEL_TRY(add_component(animator, "reel.section", 0, &has->section));

    reel_animator_archetypes *is = &animator->archetypes;
    REEL_TRY(add_archetype(animator, REEL_COMPONENTS(has->pose, has->rig), &is->rig));
    REEL_TRY(add_archetype(animator, REEL_COMPONENTS(has->player, has->instance, has->awake),
                           &is->awake_player));
    REEL_TRY(
        add_archetype(animator, REEL_COMPONENTS(has->player, has->instance), &is->sleeping_player));
    REEL_TRY(add_archetype(animator, REEL_COMPONENTS(has->part, has->instance), &is->sub_sequence));
    REEL_TRY(add_archetype(animator, REEL_COMPONENTS(has->part, has->section), &is->section));
    REEL_TRY(add_archetype(animator, REEL_COMPONENTS(has->part), &is->marker));

    /* Growing up to full size would leave a block of each smaller size unused in the pools. */
    const reel_archetype usual[] = {is->rig, is->awake_player, is->section};
    for (size_t at = 0; at < sizeof usual / sizeof *usual; at++)
        REEL_TRY(reel_from_manager(
            animator, reel_archetype_reserve(animator->manager, usual[at], ALLOCATION_ROWS)));

    const reel_query_term rig = {has->rig, REEL_WRITE, REEL_ALL};
    const reel_query_term player[] = {{has->player, REEL_WRITE, REEL_ALL},
                                      {has->instance, REEL_WRITE, REEL_ALL},
                                      {has->awake, REEL_READ, REEL_ALL}};
    const reel_query_term gathered = {has->gathered, REEL_READ, REEL_ALL};
    REEL_TRY(add_query(animator, &gathered, 1, &animator->gathered));
    REEL_TRY(add_query(animator, &rig, 1, &animator->rigs));
    REEL_TRY(add_query(animator, player, 1, &animator->players));
    return add_query(animator, player, 3, &animator->awake_players);
}

reel_component reel_animator_pose_component(const reel_animator *animator)
{
    return animator ? animator->components.pose : (reel_component){0};
}

static reel_status register_track_type(reel_animator *animator, const char *name,
                                       reel_track_type *type)
{
    static const char prefix[] = "reel.cue.";
    const size_t size = sizeof prefix + strlen(name);
    char *component_name = reel_allocate(&animator->allocator, size, 1);
    if (!component_name)
        return REEL_NO_MEMORY(animator);
    snprintf(component_name, size, "%s%s", prefix, name);
    const reel_status status =
        add_component(animator, component_name, sizeof(reel_cue), &type->cue);
    reel_release(&animator->allocator, component_name, size);
    REEL_TRY(status);

    REEL_TRY(add_archetype(animator, REEL_COMPONENTS(animator->components.part, type->cue),
                           &type->archetype));
    type->name = reel_string_copy(&animator->allocator, name);
    return type->name ? REEL_OK : REEL_NO_MEMORY(animator);
}

reel_status reel_animator_add_track_type(reel_animator *animator, const char *type,
                                         reel_component *component)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_EXPECT(animator, type, "the track type");
    REEL_EXPECT(animator, component, "the place for the component");
    if (reel_track_type_find(animator, type))
        return REEL_DENY(animator, REEL_ERROR_DUPLICATE, "track type \"%s\" was added already",
                         type);
    if (!REEL_ARRAY_RESERVE(&animator->allocator, &animator->track_types,
                            animator->track_types.count + 1))
        return REEL_NO_MEMORY(animator);

    reel_track_type added;
    REEL_TRY(register_track_type(animator, type, &added));
    animator->track_types.items[animator->track_types.count++] = added;
    reel_players_replan(animator);
    *component = added.cue;
    return REEL_OK;
}

const reel_track_type *reel_track_type_find(const reel_animator *animator, const char *name)
{
    for (size_t at = 0; at < animator->track_types.count; at++)
        if (strcmp(animator->track_types.items[at].name, name) == 0)
            return &animator->track_types.items[at];
    return NULL;
}
