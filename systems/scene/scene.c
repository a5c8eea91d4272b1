#include "systems/scene/scene.h"

reel_status reel_from_manager(reel_scene *scene, reel_status status)
{
    if (status != REEL_OK)
        reel_error_set(&scene->error, status, "%s", reel_manager_message(scene->manager));
    return status;
}

reel_status reel_from_runner(reel_scene *scene, reel_status status)
{
    if (status != REEL_OK)
        reel_error_set(&scene->error, status, "%s", reel_runner_message(scene->runner));
    return status;
}

static bool make_read_only(reel_scene *scene)
{
    const bool was_read_only = scene->is_read_only;
    scene->is_read_only = true;
    return was_read_only;
}

void *reel_scene_need(reel_scene *scene, reel_entity entity, reel_component_id id)
{
    static const reel_any_component zeroes;
    void *value = reel_scene_get(scene, entity, id);
    if (value || !REEL_ARRAY_RESERVE(&scene->allocator, &scene->waiting, scene->waiting.count + 1))
        return value;
    const reel_component component = scene->components[id];
    scene->is_used[id] = true;
    const bool was_read_only = make_read_only(scene);
    const reel_status status = reel_entity_set(scene->manager, entity, component, &zeroes);
    scene->is_read_only = was_read_only;
    if (status == REEL_OK && !reel_entity_has(scene->manager, entity, component))
        scene->waiting.items[scene->waiting.count++] = (reel_waiting_component){entity, component};
    return reel_scene_get(scene, entity, id);
}

reel_status reel_scene_create(reel_scene *scene, reel_archetype archetype, reel_entity parent,
                              reel_entity *entity)
{
    const bool was_read_only = make_read_only(scene);
    const reel_status status = reel_entity_create(scene->manager, archetype, parent, entity);
    scene->is_read_only = was_read_only;
    return reel_from_manager(scene, status);
}

reel_status reel_scene_destroy(reel_scene *scene, reel_entity entity)
{
    const bool was_read_only = make_read_only(scene);
    const reel_status status = reel_entity_destroy(scene->manager, entity, REEL_BOTH);
    scene->is_read_only = was_read_only;
    return reel_from_manager(scene, status);
}

reel_status reel_scene_set_parent(reel_scene *scene, reel_entity entity, reel_entity parent)
{
    const bool was_read_only = make_read_only(scene);
    const reel_status status = reel_entity_set_parent(scene->manager, entity, parent);
    scene->is_read_only = was_read_only;
    return reel_from_manager(scene, status);
}

static void list_rows(void *context, const reel_view *view)
{
    reel_entity_list *list = context;
    memcpy(list->items + list->count, view->entities, view->count * sizeof *view->entities);
    list->count += view->count;
}

bool reel_scene_list(reel_scene *scene, reel_query *query, reel_entity_list *list)
{
    list->count = 0;
    if (!REEL_ARRAY_RESERVE(&scene->allocator, list, reel_query_count(query)))
        return false;
    reel_query_each(query, list_rows, list);
    return true;
}

const reel_track_type *reel_track_type_find(const reel_scene *scene, const char *name)
{
    for (size_t at = 0; at < scene->track_types.count; at++)
        if (strcmp(scene->track_types.items[at].name, name) == 0)
            return &scene->track_types.items[at];
    return NULL;
}
