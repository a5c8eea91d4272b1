/* Copies a source's meshes, materials and the like into the scene, and renumbers what they refer
 * to. Accessors and views are copied as they are reached, so the source's own animation stays
 * behind. */
#include "formats/bake/scene.h"

#include "formats/io/text.h"
#include "formats/io/uri.h"

#define PRIMITIVE "primitives/*/"
#define MAPPING PRIMITIVE "extensions/KHR_materials_variants/mappings/*/"

/* Every place where one object names another. "*" stands for any key or index, or any start of one.
 */
static const struct reference {
    reel_list from, to;
    const char *path;
} references[] = {
    {REEL_LIST_IMAGES, REEL_LIST_VIEWS, "bufferView"},
    {REEL_LIST_TEXTURES, REEL_LIST_SAMPLERS, "sampler"},
    {REEL_LIST_TEXTURES, REEL_LIST_IMAGES, "source"},
    {REEL_LIST_TEXTURES, REEL_LIST_IMAGES, "extensions/*/source"},
    {REEL_LIST_MATERIALS, REEL_LIST_TEXTURES, "*Texture/index"},
    {REEL_LIST_MATERIALS, REEL_LIST_TEXTURES, "pbrMetallicRoughness/*Texture/index"},
    {REEL_LIST_MATERIALS, REEL_LIST_TEXTURES, "extensions/*/*Texture/index"},
    {REEL_LIST_MESHES, REEL_LIST_ACCESSORS, PRIMITIVE "attributes/*"},
    {REEL_LIST_MESHES, REEL_LIST_ACCESSORS, PRIMITIVE "indices"},
    {REEL_LIST_MESHES, REEL_LIST_ACCESSORS, PRIMITIVE "targets/*/*"},
    {REEL_LIST_MESHES, REEL_LIST_MATERIALS, PRIMITIVE "material"},
    {REEL_LIST_MESHES, REEL_LIST_VIEWS,
     PRIMITIVE "extensions/KHR_draco_mesh_compression/bufferView"},
    {REEL_LIST_MESHES, REEL_LIST_MATERIALS, MAPPING "material"},
    {REEL_LIST_MESHES, REEL_LIST_VARIANTS, MAPPING "variants/*"},
    {REEL_LIST_SKINS, REEL_LIST_ACCESSORS, "inverseBindMatrices"},
    {REEL_LIST_SKINS, REEL_LIST_NODES, "joints/*"},
    {REEL_LIST_SKINS, REEL_LIST_NODES, "skeleton"},
    {REEL_LIST_ACCESSORS, REEL_LIST_VIEWS, "bufferView"},
    {REEL_LIST_ACCESSORS, REEL_LIST_VIEWS, "sparse/indices/bufferView"},
    {REEL_LIST_ACCESSORS, REEL_LIST_VIEWS, "sparse/values/bufferView"},
    {REEL_LIST_NODES, REEL_LIST_MESHES, "mesh"},
    {REEL_LIST_NODES, REEL_LIST_SKINS, "skin"},
    {REEL_LIST_NODES, REEL_LIST_CAMERAS, "camera"},
    {REEL_LIST_NODES, REEL_LIST_LIGHTS, "extensions/KHR_lights_punctual/light"},
    {REEL_LIST_NODES, REEL_LIST_ACCESSORS, "extensions/EXT_mesh_gpu_instancing/attributes/*"},
};

bool reel_scene_can_copy_extension(const char *name)
{
    static reel_words starts = {"KHR_materials_",
                                "ADOBE_materials_",
                                "KHR_texture_",
                                "EXT_texture_",
                                "MSFT_texture_dds",
                                "KHR_node_",
                                "KHR_lights_punctual",
                                "KHR_mesh_quantization",
                                "EXT_mesh_gpu_instancing",
                                "KHR_draco_mesh_compression",
                                NULL};
    for (size_t i = 0; starts[i]; i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

reel_place reel_scene_source_list(const reel_scene_source *source, reel_list list)
{
    const reel_list_home home = reel_list_homes[list];
    reel_place place = reel_json_member(source->gltf.file, home.name);
    if (home.extension) {
        const json_t *extensions = json_object_get(source->gltf.file->value, "extensions");
        place.value = json_object_get(json_object_get(extensions, home.extension), home.name);
    }
    return place;
}

/* NOLINTBEGIN(misc-no-recursion): the parser bounds a tree's depth, and no reference leads back. */

static void drop_unknown_extensions(json_t *value)
{
    json_t *extensions = json_object_get(value, "extensions");
    for (void *at = json_object_iter(extensions), *next; at; at = next) {
        next = json_object_iter_next(extensions, at);
        if (!reel_scene_can_copy_extension(json_object_iter_key(at)))
            json_object_del(extensions, json_object_iter_key(at));
    }
    if (extensions && json_object_size(extensions) == 0)
        json_object_del(value, "extensions");
    for (size_t i = 0; i < json_array_size(value); i++)
        drop_unknown_extensions(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (strcmp(json_object_iter_key(at), "extras") != 0)
            drop_unknown_extensions(json_object_iter_value(at));
}

static size_t new_index(reel_scene_source *source, const reel_place *index, reel_list list);

static bool step_matches(const char *step, size_t length, const char *key)
{
    const size_t key_length = key ? strlen(key) : 0;
    if (step[0] != '*')
        return key_length == length && strncmp(key, step, length) == 0;
    return length == 1 || (key_length >= length - 1 &&
                           strncmp(key + key_length - (length - 1), step + 1, length - 1) == 0);
}

static void renumber_at(reel_scene_source *source, const reel_place *place, const char *path,
                        reel_list to)
{
    if (!*path) {
        const size_t index = new_index(source, place, to);
        if (json_integer_set(place->value, (json_int_t)index) != 0)
            (void)json_real_set(place->value, (double)index);
        return;
    }
    const size_t length = strcspn(path, "/");
    const char *rest = path + length + (path[length] == '/');
    if (json_is_array(place->value) && step_matches(path, length, NULL))
        REEL_EACH_ITEM (item, place)
            renumber_at(source, &item, rest, to);
    if (json_is_object(place->value))
        REEL_EACH_MEMBER (member, place)
            if (step_matches(path, length, member.key))
                renumber_at(source, &member, rest, to);
}

static void renumber(reel_scene_source *source, const reel_place *object, reel_list list)
{
    drop_unknown_extensions(object->value);
    for (size_t i = 0; i < sizeof references / sizeof *references; i++)
        if (references[i].from == list)
            renumber_at(source, object, references[i].path, references[i].to);
}

static void copy_range(reel_scene_source *source, const reel_place *range, json_t *copy)
{
    const reel_bytes bytes = reel_gltf_range_bytes(&source->gltf, range);
    const size_t remainder = reel_json_size_or_zero(REEL_AT(range, "byteOffset")) % 4;
    unsigned char *room = reel_claim_decoded(range, bytes.size, 1)
                              ? reel_scene_add_bytes(source->scene, copy, bytes.size, remainder)
                              : NULL;
    if (room && bytes.size > 0)
        memcpy(room, bytes.data, bytes.size);
}

static bool is_required(const reel_scene_source *source, const char *extension)
{
    const reel_place required = reel_json_member(source->gltf.file, "extensionsRequired");
    REEL_EACH_ITEM (item, &required)
        if (strcmp(reel_json_string(&item), extension) == 0)
            return true;
    return false;
}

/* Compressed data stays compressed. Its view then lies in a buffer that has a length and no data.
 */
static json_t *copy_view(reel_scene_source *source, const reel_place *view)
{
    reel_scene *scene = source->scene;
    const reel_place extensions = reel_json_member(view, "extensions");
    const reel_place codec = reel_gltf_view_codec(&extensions);
    json_t *copy = json_object();
    reel_allocated(view, json_object_update(copy, view->value) == 0);
    json_object_del(copy, "extensions");
    if (!codec.value ||
        (reel_gltf_has_plain_copy(&source->gltf, view) && !is_required(source, codec.key))) {
        copy_range(source, view, copy);
        return copy;
    }
    const size_t buffer = new_index(source, REEL_AT(view, "buffer"), REEL_LIST_BUFFERS);
    json_t *fallback = json_array_get(scene->lists[REEL_LIST_BUFFERS], buffer);
    if (!reel_ok(view) || !reel_json_is_object(&codec))
        return copy;
    copy_range(source, &codec, codec.value);
    reel_scene_set(scene, copy, "buffer", reel_scene_index(buffer));
    reel_scene_set(scene, copy, "extensions", json_pack("{sO}", codec.key, codec.value));
    reel_scene_set(scene, fallback, "extensions",
                   json_pack("{s{sb}}", codec.key, "fallback", true));
    return copy;
}

static size_t copy_when_reached(reel_scene_source *source, const reel_place *item, reel_list list)
{
    size_t *known = &source->copies[list][item->index];
    if (*known || !reel_json_is_object(item))
        return *known - 1;
    if (list == REEL_LIST_ACCESSORS)
        renumber(source, item, list);
    json_t *copy = list == REEL_LIST_ACCESSORS ? json_incref(item->value)
                   : list == REEL_LIST_VIEWS
                       ? copy_view(source, item)
                       : json_pack("{sI}", "byteLength",
                                   (json_int_t)reel_json_size(REEL_AT(item, "byteLength")));
    *known = reel_scene_append(source->scene, source->scene->lists[list], copy) + 1;
    return *known - 1;
}

static size_t new_index(reel_scene_source *source, const reel_place *index, reel_list list)
{
    const reel_place items = reel_scene_source_list(source, list);
    const reel_place item =
        reel_json_item(&items, reel_json_index(index, reel_json_count(&items), items.key));
    if (!reel_ok(index))
        return 0;
    if (list < REEL_LIST_ACCESSORS)
        return source->first[list] + item.index;
    if (list != REEL_LIST_NODES)
        return copy_when_reached(source, &item, list);
    if (source->nodes[item.index] == SIZE_MAX)
        REEL_MALFORMED(index, "the document has no node for node %zu", item.index);
    return source->nodes[item.index];
}

/* NOLINTEND(misc-no-recursion) */

static const char *media_type_of(reel_bytes image)
{
    static const struct {
        size_t offset;
        const char *mark, *type;
    } types[] = {{1, "PNG", "image/png"},      {0, "\xFF\xD8", "image/jpeg"},
                 {8, "WEBP", "image/webp"},    {1, "KTX 20", "image/ktx2"},
                 {4, "ftypavi", "image/avif"}, {0, "DDS ", "image/vnd-ms.dds"}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (image.size > types[i].offset &&
            reel_text_starts_with(
                (reel_bytes){image.data + types[i].offset, image.size - types[i].offset},
                types[i].mark))
            return types[i].type;
    return NULL;
}

/* An image that cannot be embedded keeps its URI, and the rest of its file is still carried. */
static void embed_image(reel_scene_source *source, const reel_place *image)
{
    reel_scene *scene = source->scene;
    const reel_place uri = reel_json_member(image, "uri");
    if (!uri.value || !reel_ok(image))
        return;
    const reel_bytes bytes = reel_uri_read(&uri, reel_json_string(&uri)).bytes;
    const char *type = reel_ok(image) ? media_type_of(bytes) : NULL;
    if (!type)
        REEL_MALFORMED(&uri, "is no kind of image that glTF knows");
    reel_error cause;
    if (reel_forgive(image, &cause)) {
        reel_bake_warn(scene->baker, "an image is not embedded, and keeps its URI: %s",
                       cause.message);
        return;
    }
    json_t *view = json_object();
    const size_t index = reel_scene_append(scene, scene->lists[REEL_LIST_VIEWS], view);
    unsigned char *room = reel_claim_decoded(image, bytes.size, 1)
                              ? reel_scene_add_bytes(scene, view, bytes.size, 0)
                              : NULL;
    if (!room)
        return;
    memcpy(room, bytes.data, bytes.size);
    reel_scene_set(scene, image->value, "bufferView", reel_scene_index(index));
    reel_scene_set(scene, image->value, "mimeType", json_string(type));
    json_object_del(image->value, "uri");
}

/* The joints are where the import's scale has put them, so the bind matrices scale the vertices. */
static void copy_scaled_skin(reel_scene_source *source, const reel_place *skin)
{
    const reel_place index = reel_json_member(skin, "inverseBindMatrices");
    const size_t count = 16 * reel_json_count(REEL_AT(skin, "joints"));
    const float *binds = NULL;
    if (index.value) {
        const reel_gltf_accessor accessor = reel_gltf_accessor_at(&source->gltf, &index);
        if (accessor.columns != 4 || 16 * accessor.count < count)
            REEL_MALFORMED(&index, "must hold a MAT4 for each joint");
        binds = reel_gltf_accessor_floats(&source->gltf, &accessor);
    }
    float *scaled = reel_scratch(skin, count, sizeof *scaled);
    for (size_t i = 0; scaled && i < count; i++)
        scaled[i] = (binds ? binds[i] : (float)(i % 16 % 5 == 0)) * (i % 4 < 3 ? source->scale : 1);
    json_object_del(skin->value, index.key);
    renumber(source, skin, REEL_LIST_SKINS);
    if (reel_ok(skin))
        reel_scene_set(source->scene, skin->value, index.key,
                       reel_scene_index(reel_scene_add_accessor(source->scene, scaled, count, 16,
                                                                REEL_GLTF_FLOAT)));
}

void reel_scene_copy(reel_scene_source *source)
{
    for (reel_list list = REEL_LIST_ACCESSORS; list <= REEL_LIST_BUFFERS; list++) {
        const reel_place items = reel_scene_source_list(source, list);
        source->copies[list] = reel_scratch(&items, reel_json_count(&items), sizeof(size_t));
    }
    for (reel_list list = 0; list < REEL_LIST_ACCESSORS; list++) {
        const reel_place items = reel_scene_source_list(source, list);
        REEL_EACH_ITEM (item, &items) {
            reel_json_is_object(&item);
            if (list == REEL_LIST_SKINS && source->scale != 1)
                copy_scaled_skin(source, &item);
            else
                renumber(source, &item, list);
            if (list == REEL_LIST_IMAGES)
                embed_image(source, &item);
            reel_scene_append(source->scene, source->scene->lists[list], json_incref(item.value));
        }
    }
    REEL_EACH_ITEM (node, &source->gltf.nodes)
        renumber(source, &node, REEL_LIST_NODES);
}
