/* Reads the document's glTF sources again, and joins their content to its nodes by name. As in
 * loading, the first file to give a node something keeps it. */
#include "formats/bake/scene.h"

#include "formats/io/input.h"
#include "formats/io/text.h"

#include <stdio.h>
#include <stdlib.h>

static reel_words content_fields = {"mesh", "skin", "camera", "extensions", "extras", NULL};

static reel_target find_target(const reel_scene_source *source, const char *name)
{
    return reel_target_find(source->gltf.document,
                            reel_import_name(source->gltf.file, source->gltf.options, name));
}

static bool has_content(const reel_place *node)
{
    return reel_json_has(node, "mesh") || reel_json_has(node, "camera") ||
           reel_json_has(node, "extensions");
}

/* A host may have renamed the nodes of the file that the document was loaded from. */
static void match_by_origin(const reel_scene_source *source, size_t count)
{
    const reel_baker *baker = source->scene->baker;
    for (size_t i = 0; i < baker->node_count; i++) {
        const char *origin = baker->nodes[i].desc.origin;
        char *end = NULL;
        const size_t index =
            origin && strncmp(origin, "/nodes/", 7) == 0 ? strtoul(origin + 7, &end, 10) : SIZE_MAX;
        if (index < count && !*end && source->nodes[index] == SIZE_MAX &&
            !source->scene->nodes[i].name)
            source->nodes[index] = i;
    }
}

/* The import that a linked source stands for. Its `file` is NULL if that has since been removed,
 * embedded or pointed at another file. */
static reel_import_desc import_of(const reel_document *document, const reel_source_desc *source)
{
    reel_import_desc link = reel_import_defaults();
    for (size_t i = 0; reel_import_get(document, reel_import_at(document, i), &link) == REEL_OK;
         i++)
        if (source->uri && strcmp(link.file, source->uri) == 0 && link.scale == source->scale &&
            strcmp(link.prefix ? link.prefix : "", source->prefix ? source->prefix : "") == 0)
            return link;
    return reel_import_defaults();
}

static const char *new_name_of(const reel_import_desc *link, const char *name)
{
    for (size_t i = 0; i < link->rename_count; i++)
        if (strcmp(link->renames[i].in_file, name) == 0)
            return link->renames[i].in_document;
    return NULL;
}

/* Says whether the document still has anything of the source. */
static bool match_nodes(reel_scene_source *source, const reel_source_desc *desc)
{
    const reel_baker *baker = source->scene->baker;
    const reel_place *nodes = &source->gltf.nodes;
    const reel_import_desc link = import_of(baker->document, desc);
    const bool was_linked = desc->role == REEL_SOURCE_LINK && !link.file;
    const char **names = reel_names_of_items(nodes, "node");
    bool is_used = !was_linked;
    source->nodes = reel_scratch(nodes, reel_json_count(nodes), sizeof *source->nodes);
    REEL_EACH_ITEM (node, nodes) {
        const char *renamed = new_name_of(&link, names[node.index]);
        const reel_target target = renamed ? reel_target_find(baker->document, renamed)
                                           : find_target(source, names[node.index]);
        size_t index = reel_node_index(baker->document, target);
        if (index != SIZE_MAX && was_linked && baker->nodes[index].desc.link.import.id)
            index = SIZE_MAX;
        const char *own = reel_json_string_or(REEL_AT(&node, "name"), "");
        source->nodes[node.index] = index;
        is_used |= index != SIZE_MAX;
        if (index != SIZE_MAX && !renamed && !source->scene->nodes[index].name)
            source->scene->nodes[index].name =
                own[0] ? reel_scratch_join(&node, source->prefix, own) : "";
    }
    if (reel_ok(nodes) && desc->role == REEL_SOURCE_DOCUMENT)
        match_by_origin(source, reel_json_count(nodes));
    REEL_EACH_ITEM (node, nodes)
        if (is_used && has_content(&node) && source->nodes[node.index] == SIZE_MAX)
            reel_bake_warn(baker,
                           "not carried over: what node \"%.100s\" of %.200s holds, as the "
                           "document has no node of that name",
                           names[node.index], desc->path);
    return is_used;
}

/* Files of clips for one character each bring its meshes along, and those are wanted once. A file
 * with nothing on its nodes may still have materials or a skin, unless it is such a file too. */
static bool adds_content(const reel_scene_source *source)
{
    bool is_bare = true;
    REEL_EACH_ITEM (node, &source->gltf.nodes) {
        const size_t index = source->nodes[node.index];
        if (has_content(&node) && index != SIZE_MAX && !source->scene->nodes[index].has_content)
            return true;
        is_bare &= !has_content(&node);
    }
    return is_bare && json_array_size(source->scene->lists[REEL_LIST_SKINS]) == 0;
}

/* An import's scale has moved the nodes and not scaled them, so a mesh goes to a child that does.
 */
static void scale_mesh(const reel_scene_source *source, size_t index)
{
    reel_scene *scene = source->scene;
    json_t *node = json_array_get(scene->lists[REEL_LIST_NODES], index);
    if (source->scale == 1 || !json_object_get(node, "mesh") || json_object_get(node, "skin"))
        return;
    const float scale[] = {source->scale, source->scale, source->scale};
    json_t *child = json_pack("{sOso}", "mesh", json_object_get(node, "mesh"), "scale",
                              reel_scene_floats(scale, 3));
    json_t *extensions = json_object_get(node, "extensions");
    json_t *instancing = json_object_get(extensions, "EXT_mesh_gpu_instancing");
    if (instancing)
        reel_scene_set(scene, child, "extensions",
                       json_pack("{sO}", "EXT_mesh_gpu_instancing", instancing));
    json_object_del(extensions, "EXT_mesh_gpu_instancing");
    json_object_del(node, "mesh");
    scene->nodes[index].mesh_holder =
        reel_scene_append(scene, scene->lists[REEL_LIST_NODES], child);
    reel_scene_append(scene, reel_scene_member(scene, node, "children", json_array),
                      reel_scene_index(scene->nodes[index].mesh_holder));
}

static void give_nodes_their_content(const reel_scene_source *source)
{
    reel_scene *scene = source->scene;
    REEL_EACH_ITEM (node, &source->gltf.nodes) {
        const size_t index = source->nodes[node.index];
        if (index == SIZE_MAX || scene->nodes[index].has_content)
            continue;
        scene->nodes[index].has_content = has_content(&node);
        for (const char *const *field = content_fields; *field; field++)
            if (reel_json_has(&node, *field))
                reel_scene_set(scene, json_array_get(scene->lists[REEL_LIST_NODES], index), *field,
                               json_incref(json_object_get(node.value, *field)));
        scale_mesh(source, index);
    }
}

/* The targets that KHR_animation_pointer made are named for their places in the source. */
static void note_pointed_objects(const reel_scene_source *source, reel_list list)
{
    reel_scene *scene = source->scene;
    const reel_list_home home = reel_list_homes[list];
    const reel_place items = reel_scene_source_list(source, list);
    REEL_EACH_ITEM (item, &items) {
        char name[2 * REEL_GLTF_POINTER_ROOM];
        (void)snprintf(name, sizeof name, "%s%s/%s/%zu", home.extension ? "/extensions/" : "",
                       home.extension ? home.extension : "", home.name, item.index);
        const reel_scene_object object = {find_target(source, name), list,
                                          source->first[list] + item.index};
        if (object.target.id)
            reel_allocated(&item,
                           REEL_ARRAY_PUSH(scene->baker->allocator, &scene->objects, object));
    }
}

static void note_skins(const reel_scene_source *source)
{
    const reel_place skins = reel_scene_source_list(source, REEL_LIST_SKINS);
    const char **names = reel_names_of_items(&skins, "skin");
    REEL_EACH_ITEM (item, &skins) {
        const reel_skin skin =
            reel_skin_find(source->gltf.document,
                           reel_import_name(&item, source->gltf.options, names[item.index]));
        reel_allocated(&item, reel_table_insert(source->scene->baker->allocator,
                                                &source->scene->carried_skins, skin.id, 0));
    }
}

static void note_extensions(const reel_scene_source *source, const char *field)
{
    const reel_place names = reel_json_member(source->gltf.file, field);
    const bool are_required = strcmp(field, "extensionsRequired") == 0;
    for (size_t i = 0; i < json_array_size(names.value); i++) {
        const char *name = json_string_value(json_array_get(names.value, i));
        if (!name || strstr(name, "_meshopt_compression") ||
            strcmp(name, "KHR_animation_pointer") == 0)
            continue;
        if (reel_scene_can_copy_extension(name))
            reel_scene_use_extension(source->scene, name, are_required);
        else if (!are_required)
            reel_bake_warn(source->scene->baker, "not carried over: the extension %.100s of %.200s",
                           name, source->gltf.file->file);
    }
}

/* A model's licence often asks for its notice to go with it. */
static void note_copyright(const reel_scene_source *source)
{
    json_t *asset = json_object_get(source->scene->root, "asset");
    const char *earlier = json_string_value(json_object_get(asset, "copyright"));
    const char *notice = json_string_value(
        json_object_get(json_object_get(source->gltf.file->value, "asset"), "copyright"));
    if (notice && !(earlier && strstr(earlier, notice)))
        reel_scene_set(source->scene, asset, "copyright",
                       json_sprintf("%s%s%s", earlier ? earlier : "", earlier ? "\n" : "", notice));
}

/* The scene's node for an index in one of the source's scenes, if it is still a root. */
static size_t root_at(const reel_scene_source *source, const json_t *index)
{
    const double own = json_is_number(index) ? json_number_value(index) : -1;
    const bool exists = own >= 0 && own < (double)json_array_size(source->gltf.nodes.value);
    const size_t node = exists ? source->nodes[(size_t)own] : SIZE_MAX;
    return node != SIZE_MAX && !source->scene->baker->nodes[node].parent ? node : SIZE_MAX;
}

static void set_has_its_scenes(const reel_scene_source *source, const json_t *original, bool has)
{
    const json_t *roots = json_object_get(original, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++)
        if (root_at(source, json_array_get(roots, i)) != SIZE_MAX)
            source->scene->nodes[root_at(source, json_array_get(roots, i))].has_its_scenes = has;
}

static void copy_scene(const reel_scene_source *source, json_t *original)
{
    reel_scene *scene = source->scene;
    json_t *copy = json_object();
    reel_scene_append(scene, scene->lists[REEL_LIST_SCENES], copy);
    for (const char *const *field = (reel_words){"name", "extras", NULL}; *field; field++)
        if (json_object_get(original, *field) && reel_ok(scene->place))
            reel_scene_set(scene, copy, *field, json_incref(json_object_get(original, *field)));
    const json_t *roots = json_object_get(original, "nodes");
    for (size_t i = 0; i < json_array_size(roots) && reel_ok(scene->place); i++) {
        const size_t node = root_at(source, json_array_get(roots, i));
        if (node != SIZE_MAX)
            reel_scene_append(scene, reel_scene_member(scene, copy, "nodes", json_array),
                              reel_scene_index(node));
    }
    set_has_its_scenes(source, original, true);
}

/* A document that is one glTF file keeps its scenes, and a node that was in none stays in none. An
 * import's default scene joins the document's, and its others stay apart. */
static void copy_scenes(const reel_scene_source *source, bool adds_any)
{
    reel_scene *scene = source->scene;
    const json_t *scenes = json_object_get(source->gltf.file->value, "scenes");
    const double stated = json_number_value(json_object_get(source->gltf.file->value, "scene"));
    const size_t chosen =
        stated > 0 && stated < (double)json_array_size(scenes) ? (size_t)stated : 0;
    const bool is_whole = source->gltf.options->role == REEL_SOURCE_DOCUMENT;
    if (json_array_size(scenes) == 0 || !adds_any)
        return;
    if (is_whole) {
        (void)json_array_clear(scene->lists[REEL_LIST_SCENES]);
        scene->default_scene = chosen;
    }
    REEL_EACH_ITEM (node, &source->gltf.nodes)
        if (source->nodes[node.index] != SIZE_MAX && is_whole)
            scene->nodes[source->nodes[node.index]].has_its_scenes = true;
    for (size_t i = 0; i < json_array_size(scenes); i++)
        if (is_whole || i != chosen)
            copy_scene(source, json_array_get(scenes, i));
    if (!is_whole)
        set_has_its_scenes(source, json_array_get(scenes, chosen), false);
}

static void take_back(const reel_scene_source *source, size_t binary_size)
{
    for (reel_list list = 0; list < REEL_LISTS; list++)
        while (json_array_size(source->scene->lists[list]) > source->first[list])
            (void)json_array_remove(source->scene->lists[list],
                                    json_array_size(source->scene->lists[list]) - 1);
    source->scene->binary.count = binary_size;
}

static void add_content(reel_scene_source *source)
{
    const size_t binary_size = source->scene->binary.count;
    for (reel_list list = 0; list < REEL_LISTS; list++)
        source->first[list] = json_array_size(source->scene->lists[list]);
    reel_scene_copy(source);
    if (!reel_ok(source->gltf.file)) {
        take_back(source, binary_size);
        return;
    }
    give_nodes_their_content(source);
    for (reel_list list = 0; list < REEL_LIST_ACCESSORS; list++)
        note_pointed_objects(source, list);
    note_skins(source);
    note_extensions(source, "extensionsUsed");
    note_extensions(source, "extensionsRequired");
}

static void add_source(reel_scene *scene, const reel_source_desc *desc)
{
    reel_place file = {.loader = scene->place->loader, .file = desc->path};
    const reel_gltf_parts parts = reel_gltf_split(&file, reel_input_read(&file, desc->path));
    reel_json_parse(&file, reel_text_decode(&file, parts.json));

    const reel_import_options options = {.role = desc->role,
                                         .prefix = desc->prefix ? desc->prefix : ""};
    reel_scene_source source = {.scene = scene,
                                .gltf = reel_gltf_open(&file, parts.binary, &options),
                                .prefix = options.prefix};
    source.scale = desc->scale;
    const bool is_used = match_nodes(&source, desc);
    const bool adds_any = is_used && adds_content(&source);
    if (reel_ok(&file) && is_used) {
        note_copyright(&source);
        copy_scenes(&source, adds_any);
    }
    if (reel_ok(&file) && adds_any)
        add_content(&source);
    reel_gltf_close(&source.gltf);
    json_decref(file.value);
}

void reel_scene_add_sources(reel_scene *scene)
{
    const reel_baker *baker = scene->baker;
    const char *document_path = NULL;
    for (size_t i = 0; i < reel_source_count(baker->document) && reel_ok(scene->place); i++) {
        reel_source_desc desc = reel_source_defaults();
        (void)reel_source_get(baker->document, i, &desc);
        if (desc.role == REEL_SOURCE_DOCUMENT)
            document_path = desc.path;
        if (desc.format && strcmp(desc.format, "FBX") == 0)
            reel_bake_warn(baker,
                           "not carried over: any meshes, materials, cameras and lights of "
                           "the FBX file %.200s",
                           desc.path ? desc.path : "in memory");
        if (!desc.format || strcmp(desc.format, "glTF") != 0)
            continue;
        scene->place->loader->path = document_path ? document_path : desc.path;
        if (desc.path)
            add_source(scene, &desc);
        else
            REEL_MALFORMED(scene->place, "it was loaded from memory, with no path");
        reel_error cause;
        if (reel_forgive(scene->place, &cause))
            reel_bake_warn(baker,
                           "not carried over: the meshes, materials, cameras and lights of a "
                           "glTF file: %s",
                           cause.message);
    }
}
