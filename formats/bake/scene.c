/* Adding to a scene's JSON and to its binary chunk. */
#include "formats/bake/scene.h"

#include "formats/gltf/glb.h"
#include "formats/io/text.h"

#include <stdlib.h>

const reel_list_home reel_list_homes[REEL_LISTS] = {
    [REEL_LIST_SAMPLERS] = {"samplers", NULL},
    [REEL_LIST_IMAGES] = {"images", NULL},
    [REEL_LIST_TEXTURES] = {"textures", NULL},
    [REEL_LIST_MATERIALS] = {"materials", NULL},
    [REEL_LIST_VARIANTS] = {"variants", "KHR_materials_variants"},
    [REEL_LIST_MESHES] = {"meshes", NULL},
    [REEL_LIST_SKINS] = {"skins", NULL},
    [REEL_LIST_CAMERAS] = {"cameras", NULL},
    [REEL_LIST_LIGHTS] = {"lights", "KHR_lights_punctual"},
    [REEL_LIST_ACCESSORS] = {"accessors", NULL},
    [REEL_LIST_VIEWS] = {"bufferViews", NULL},
    [REEL_LIST_BUFFERS] = {"buffers", NULL},
    [REEL_LIST_NODES] = {"nodes", NULL},
    [REEL_LIST_SCENES] = {"scenes", NULL},
    [REEL_LIST_ANIMATIONS] = {"animations", NULL}};

void reel_scene_set(const reel_scene *scene, json_t *object, const char *key, json_t *value)
{
    reel_allocated(scene->place, json_object_set_new(object, key, value) == 0);
}

size_t reel_scene_append(const reel_scene *scene, json_t *array, json_t *value)
{
    const size_t index = json_array_size(array);
    reel_allocated(scene->place, json_array_append_new(array, value) == 0);
    return index;
}

json_t *reel_scene_member(const reel_scene *scene, json_t *object, const char *key,
                          json_t *(*create)(void))
{
    if (!json_object_get(object, key))
        reel_scene_set(scene, object, key, create());
    return json_object_get(object, key);
}

json_t *reel_scene_index(size_t index)
{
    return json_integer((json_int_t)index);
}

json_t *reel_scene_floats(const float *floats, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        /* The double that prints as briefly as the float does. */
        const double brief = strtod(reel_shortest_numeral(floats[i], true).digits, NULL);
        if (json_array_append_new(array, json_real(brief)) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

void reel_scene_use_extension(const reel_scene *scene, const char *name, bool is_required)
{
    if (!json_is_true(json_object_get(scene->extensions, name)))
        reel_scene_set(scene, scene->extensions, name, json_boolean(is_required));
}

unsigned char *reel_scene_add_bytes(reel_scene *scene, json_t *range, size_t size, size_t remainder)
{
    reel_byte_array *binary = &scene->binary;
    const size_t offset = binary->count + remainder;
    const size_t end = reel_align_up(offset + size, 4);
    if (end > UINT32_MAX)
        reel_refuse(scene->place, REEL_ERROR_LIMIT, "a .glb file cannot hold more than 4 GiB");
    reel_scene_set(scene, range, "buffer", reel_scene_index(0));
    reel_scene_set(scene, range, "byteOffset", reel_scene_index(offset));
    reel_scene_set(scene, range, "byteLength", reel_scene_index(size));
    if (!REEL_RESERVE(scene->place, binary, end + 1))
        return NULL;
    memset(binary->items + binary->count, 0, end - binary->count);
    binary->count = end;
    return binary->items + offset;
}

size_t reel_scene_add_accessor(reel_scene *scene, const float *floats, size_t count, size_t width,
                               int component_type)
{
    static const char *const shapes[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    const size_t size = component_type == REEL_GLTF_FLOAT ? sizeof(float) : 1;
    json_t *view = json_object();
    const size_t index = reel_scene_append(scene, scene->lists[REEL_LIST_VIEWS], view);
    unsigned char *bytes =
        reel_ok(scene->place) ? reel_scene_add_bytes(scene, view, count * size, 0) : NULL;
    for (size_t i = 0; bytes && i < count; i++) {
        if (component_type == REEL_GLTF_FLOAT)
            reel_put_little_endian_float(bytes + i * size, floats[i]);
        else
            bytes[i] = floats[i] != 0;
    }
    return reel_scene_append(scene, scene->lists[REEL_LIST_ACCESSORS],
                             json_pack("{sIsisIss}", "bufferView", (json_int_t)index,
                                       "componentType", component_type, "count",
                                       (json_int_t)(count / width), "type", shapes[width]));
}
