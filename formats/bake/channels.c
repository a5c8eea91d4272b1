/* Where each property lies in the scene: on a node, or behind a KHR_animation_pointer. */
#include "formats/bake/scene.h"

#include <stdio.h>
#include <stdlib.h>

static void add_channel(reel_scene *scene, reel_property property, reel_scene_channel channel)
{
    const reel_allocator *allocator = scene->baker->allocator;
    if (!reel_scene_channel_of(scene, property) &&
        REEL_RESERVE(scene->place, &scene->channels, scene->channels.count + 1) &&
        reel_allocated(scene->place,
                       reel_table_insert(allocator, &scene->channels_by_property, property.id,
                                         (uint32_t)scene->channels.count)))
        scene->channels.items[scene->channels.count++] = channel;
}

const reel_scene_channel *reel_scene_channel_of(const reel_scene *scene, reel_property property)
{
    uint32_t index;
    return reel_table_find(&scene->channels_by_property, property.id, &index)
               ? &scene->channels.items[index]
               : NULL;
}

static json_t *json_of(const reel_value *value, bool is_array)
{
    if (value->type == REEL_TYPE_BOOL)
        return json_boolean(value->as.boolean);
    json_t *array = reel_scene_floats(reel_value_components(value), value->count);
    if (value->count > 1 || is_array)
        return array;
    json_t *number = json_incref(json_array_get(array, 0));
    json_decref(array);
    return number;
}

/* Writes a value at a path below `object`. False if the object that should hold it is not there. */
static bool write_base(const reel_scene *scene, json_t *object, const char *path,
                       const reel_value *value)
{
    char *key = (char *)reel_scratch_join(scene->place, path, "");
    for (char *slash; object && (slash = strchr(key, '/')); key = slash + 1) {
        *slash = '\0';
        object = json_is_array(object) ? json_array_get(object, strtoul(key, NULL, 10))
                                       : json_object_get(object, key);
    }
    if (!json_is_object(object) || strchr(path, '~') || !reel_ok(scene->place))
        return false;
    const bool is_array =
        json_is_array(json_object_get(object, key)) || strcmp(key, "weights") == 0;
    reel_scene_set(scene, object, key, json_of(value, is_array));
    return true;
}

static void add_pointer(reel_scene *scene, reel_scene_object owner, reel_property property,
                        const reel_property_desc *desc)
{
    const reel_list_home home = reel_list_homes[owner.list];
    const reel_type type = desc->value.type;
    if (type == REEL_TYPE_INT || type == REEL_TYPE_STRING ||
        !write_base(scene, json_array_get(scene->lists[owner.list], owner.index), desc->name,
                    &desc->value))
        return;
    char start[2 * REEL_GLTF_POINTER_ROOM];
    (void)snprintf(start, sizeof start, "%s%s/%s/%zu/", home.extension ? "/extensions/" : "",
                   home.extension ? home.extension : "", home.name, owner.index);
    add_channel(
        scene, property,
        (reel_scene_channel){.pointer = reel_scratch_join(scene->place, start, desc->name)});
}

static size_t count_morph_targets(const reel_scene *scene, const json_t *node)
{
    const json_t *index = json_object_get(node, "mesh");
    const json_t *mesh =
        index ? json_array_get(scene->lists[REEL_LIST_MESHES], (size_t)json_number_value(index))
              : NULL;
    return json_array_size(
        json_object_get(json_array_get(json_object_get(mesh, "primitives"), 0), "targets"));
}

static void add_property(reel_scene *scene, reel_scene_object owner, reel_property property)
{
    reel_property_desc desc = reel_property_defaults();
    (void)reel_property_get(scene->baker->document, property, &desc);
    const size_t holder = owner.list == REEL_LIST_NODES ? scene->nodes[owner.index].mesh_holder : 0;
    json_t *object = json_array_get(scene->lists[REEL_LIST_NODES], holder);
    if (owner.list != REEL_LIST_NODES || strncmp(desc.name, "extensions/", 11) == 0 ||
        strncmp(desc.name, "extras/", 7) == 0)
        add_pointer(scene, owner, property, &desc);
    else if (strcmp(desc.name, "weights") == 0 && desc.value.type == REEL_TYPE_FLOAT &&
             desc.value.count == count_morph_targets(scene, object) &&
             write_base(scene, object, "weights", &desc.value))
        add_channel(scene, property, (reel_scene_channel){holder, "weights", NULL});
}

static void add_properties(reel_scene *scene, reel_scene_object owner)
{
    const reel_document *document = scene->baker->document;
    for (size_t i = 0; i < reel_property_count(document, owner.target); i++)
        add_property(scene, owner, reel_property_at(document, owner.target, i));
}

void reel_scene_find_channels(reel_scene *scene)
{
    const reel_baker *baker = scene->baker;
    for (size_t i = 0; i < baker->node_count && reel_ok(scene->place); i++) {
        const reel_baked_node *node = &baker->nodes[i];
        for (size_t part = 0; part < REEL_TRS_PARTS; part++)
            if (node->parts[part].id)
                add_channel(scene, node->parts[part],
                            (reel_scene_channel){i, reel_trs_names[part], NULL});
        add_properties(scene, (reel_scene_object){node->target, REEL_LIST_NODES, i});
    }
    for (size_t i = 0; i < scene->objects.count && reel_ok(scene->place); i++)
        add_properties(scene, scene->objects.items[i]);
}
