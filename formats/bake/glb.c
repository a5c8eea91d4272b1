/* Bakes to a glTF scene: the sources' content, the document's nodes, and an animation a sequence.
 */
#include "formats/bake/scene.h"

#include "formats/gltf/glb.h"

#include <stdio.h>

static void open_scene(reel_scene *scene)
{
    scene->root = json_pack("{s{ssss}}", "asset", "version", "2.0", "generator", "libreel");
    scene->extensions = json_object();
    reel_allocated(scene->place, scene->root && scene->extensions);
    for (reel_list list = 0; list < REEL_LISTS; list++)
        reel_allocated(scene->place, (scene->lists[list] = json_array()) != NULL);
    reel_scene_append(scene, scene->lists[REEL_LIST_BUFFERS], json_object());
    reel_scene_append(scene, scene->lists[REEL_LIST_SCENES], json_object());
    for (size_t i = 0; i < scene->baker->node_count; i++)
        reel_scene_append(scene, scene->lists[REEL_LIST_NODES], json_object());
    scene->nodes = reel_scratch(scene->place, scene->baker->node_count, sizeof *scene->nodes);
    for (size_t i = 0; scene->nodes && i < scene->baker->node_count; i++)
        scene->nodes[i].mesh_holder = i;
}

static void close_scene(reel_scene *scene)
{
    const reel_allocator *allocator = scene->baker->allocator;
    json_decref(scene->root);
    json_decref(scene->extensions);
    for (reel_list list = 0; list < REEL_LISTS; list++)
        json_decref(scene->lists[list]);
    REEL_ARRAY_RELEASE(allocator, &scene->binary);
    REEL_ARRAY_RELEASE(allocator, &scene->objects);
    REEL_ARRAY_RELEASE(allocator, &scene->channels);
    reel_table_release(allocator, &scene->carried_skins);
    reel_table_release(allocator, &scene->channels_by_property);
    reel_table_release(allocator, &scene->inputs_by_hash);
}

/* Loading makes "wheel#2" of a second "wheel". Other programs match a baked animation to its model
 * by name, so the file's own name goes back, even when that file is no longer a source. */
static json_t *name_without_source(const reel_baker *baker, size_t index)
{
    const reel_target_desc *desc = &baker->nodes[index].desc;
    const char *mark = strrchr(desc->name, '#');
    char origin[REEL_GLTF_POINTER_ROOM];
    (void)snprintf(origin, sizeof origin, "/nodes/%.30s", mark ? mark + 1 : "");
    if (!mark || !desc->origin || strcmp(desc->origin, origin) != 0)
        return json_string_nocheck(desc->name);
    json_t *stem = json_stringn_nocheck(desc->name, (size_t)(mark - desc->name));
    if (!stem || reel_target_find(baker->document, json_string_value(stem)).id)
        return stem;
    json_decref(stem);
    return json_string_nocheck(desc->name);
}

static void describe_node(const reel_scene *scene, size_t index)
{
    const reel_baker *baker = scene->baker;
    const reel_baked_node *node = &baker->nodes[index];
    const char *name = scene->nodes[index].name;
    json_t *object = json_array_get(scene->lists[REEL_LIST_NODES], index);
    if (!name || name[0])
        reel_scene_set(scene, object, "name",
                       name ? json_string_nocheck(name) : name_without_source(baker, index));
    const reel_trs identity = reel_trs_identity();
    for (size_t part = 0; part < REEL_TRS_PARTS; part++) {
        const reel_value *value = &node->rest.parts[part];
        if (memcmp(value->as.floats, identity.parts[part].as.floats,
                   value->count * sizeof(float)) != 0)
            reel_scene_set(scene, object, reel_trs_names[part],
                           reel_scene_floats(value->as.floats, value->count));
    }
    for (size_t link = node->first_child; link; link = baker->nodes[link - 1].next_sibling)
        reel_scene_append(scene, reel_scene_member(scene, object, "children", json_array),
                          reel_scene_index(link - 1));
    json_t *shown = json_array_get(scene->lists[REEL_LIST_SCENES], scene->default_scene);
    if (!node->parent && !scene->nodes[index].has_its_scenes)
        reel_scene_append(scene, reel_scene_member(scene, shown, "nodes", json_array),
                          reel_scene_index(index));
}

static bool has_channel(const void *scene, reel_property property)
{
    return reel_scene_channel_of(scene, property) != NULL;
}

static void warn_of_skins(const reel_scene *scene)
{
    const reel_document *document = scene->baker->document;
    reel_loss skins = {0};
    uint32_t unused;
    for (size_t i = 0; i < reel_skin_count(document); i++)
        skins.count +=
            !reel_table_find(&scene->carried_skins, reel_skin_at(document, i).id, &unused);
    reel_loss_report(scene->baker, skins, "skins", NULL);
}

static void note_compression(const reel_scene *scene)
{
    const json_t *buffers = scene->lists[REEL_LIST_BUFFERS];
    for (size_t i = 1; i < json_array_size(buffers); i++) {
        void *codec = json_object_iter(json_object_get(json_array_get(buffers, i), "extensions"));
        if (codec)
            reel_scene_use_extension(scene, json_object_iter_key(codec), true);
    }
}

/* glTF forbids empty lists, so each is left out if it has no item. */
static void complete_root(const reel_scene *scene)
{
    note_compression(scene);
    for (void *at = json_object_iter(scene->extensions); at;
         at = json_object_iter_next(scene->extensions, at)) {
        reel_scene_append(scene,
                          reel_scene_member(scene, scene->root, "extensionsUsed", json_array),
                          json_string(json_object_iter_key(at)));
        if (json_is_true(json_object_iter_value(at)))
            reel_scene_append(
                scene, reel_scene_member(scene, scene->root, "extensionsRequired", json_array),
                json_string(json_object_iter_key(at)));
    }
    reel_scene_set(scene, json_array_get(scene->lists[REEL_LIST_BUFFERS], 0), "byteLength",
                   reel_scene_index(scene->binary.count));
    if (scene->binary.count == 0)
        (void)json_array_clear(scene->lists[REEL_LIST_BUFFERS]);
    if (scene->baker->node_count == 0)
        (void)json_array_clear(scene->lists[REEL_LIST_SCENES]);
    else
        reel_scene_set(scene, scene->root, "scene", reel_scene_index(scene->default_scene));
    for (reel_list list = 0; list < REEL_LISTS; list++) {
        const reel_list_home home = reel_list_homes[list];
        if (json_array_size(scene->lists[list]) == 0)
            continue;
        json_t *holder = scene->root;
        if (home.extension)
            holder = reel_scene_member(scene,
                                       reel_scene_member(scene, holder, "extensions", json_object),
                                       home.extension, json_object);
        reel_scene_set(scene, holder, home.name, json_incref(scene->lists[list]));
    }
}

static void write_scene(const reel_scene *scene, reel_writer writer)
{
    reel_gatherer json = {.allocator = scene->baker->allocator};
    reel_emitter out = {.writer = {reel_gather, &json}};
    reel_error error;
    reel_emit_tree(&out, NULL, scene->root);
    reel_status status = reel_emit_finish(&out, &error);
    if (reel_allocated(scene->place, status != REEL_ERROR_IO) && status == REEL_OK)
        status =
            reel_glb_write((reel_bytes){json.bytes.items, json.bytes.count},
                           (reel_bytes){scene->binary.items, scene->binary.count}, writer, &error);
    if (status != REEL_OK)
        reel_refuse(scene->place, status, "%s", error.message);
    REEL_ARRAY_RELEASE(json.allocator, &json.bytes);
}

void reel_bake_glb(reel_baker *baker, reel_writer writer)
{
    reel_scene scene = {.baker = baker, .place = baker->place};
    open_scene(&scene);
    reel_scene_add_sources(&scene);
    /* What is made from here on follows from the document, whose own limits bound it. */
    baker->place->loader->desc.decoded_allowance = SIZE_MAX;
    for (size_t i = 0; i < baker->node_count && reel_ok(scene.place); i++)
        describe_node(&scene, i);
    reel_scene_find_channels(&scene);
    reel_bake_warn_of_losses(baker, has_channel, &scene);
    warn_of_skins(&scene);
    reel_bake_record(baker, has_channel, &scene);
    for (size_t i = 0; i < baker->clip_count && reel_ok(scene.place); i++) {
        reel_scene_add_animation(&scene, &baker->clips[i]);
        reel_bake_release_curves(baker, &baker->clips[i]);
    }
    if (reel_ok(scene.place))
        complete_root(&scene);
    if (reel_ok(scene.place))
        write_scene(&scene, writer);
    close_scene(&scene);
}
