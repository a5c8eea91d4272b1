/* From baked curves to a glTF animation. */
#include "formats/bake/scene.h"

#include "formats/gltf/glb.h"

static size_t number_at(const json_t *object, const char *key)
{
    return (size_t)json_integer_value(json_object_get(object, key));
}

static bool holds_times(const reel_scene *scene, size_t index, const reel_float_array *times)
{
    const json_t *accessor = json_array_get(scene->lists[REEL_LIST_ACCESSORS], index);
    const json_t *view =
        json_array_get(scene->lists[REEL_LIST_VIEWS], number_at(accessor, "bufferView"));
    const unsigned char *bytes = scene->binary.items + number_at(view, "byteOffset");
    bool is_same = number_at(accessor, "count") == times->count;
    for (size_t i = 0; i < times->count && is_same; i++)
        is_same = reel_little_endian_float(bytes + i * sizeof(float)) == times->items[i];
    return is_same;
}

static size_t add_input(reel_scene *scene, const reel_float_array *times)
{
    const uint64_t hash = reel_hash_bytes(0, times->items, times->count * sizeof(float));
    uint32_t known;
    for (size_t cursor = 0; reel_table_next(&scene->inputs_by_hash, hash, &cursor, &known);)
        if (holds_times(scene, known, times))
            return known;
    const size_t index =
        reel_scene_add_accessor(scene, times->items, times->count, 1, REEL_GLTF_FLOAT);
    json_t *accessor = json_array_get(scene->lists[REEL_LIST_ACCESSORS], index);
    reel_scene_set(scene, accessor, "min", reel_scene_floats(times->items, 1));
    reel_scene_set(scene, accessor, "max", reel_scene_floats(times->items + times->count - 1, 1));
    reel_allocated(scene->place, reel_table_insert(scene->baker->allocator, &scene->inputs_by_hash,
                                                   hash, (uint32_t)index));
    return index;
}

/* A stepped curve needs only the keys that change it, and its last for the length. */
static void keep_only_steps(reel_baked_curve *curve)
{
    const size_t size = curve->components * sizeof(float);
    size_t kept = 1;
    for (size_t i = 1; i < curve->times.count; i++) {
        const float *value = curve->values.items + i * curve->components;
        float *next = curve->values.items + kept * curve->components;
        if (i + 1 < curve->times.count && memcmp(next - curve->components, value, size) == 0)
            continue;
        memmove(next, value, size);
        curve->times.items[kept++] = curve->times.items[i];
    }
    curve->times.count = kept;
    curve->values.count = kept * curve->components;
}

static bool stays_at_rest(const reel_scene *scene, const reel_baked_curve *curve,
                          const reel_scene_channel *channel)
{
    if (curve->jumps || curve->moves_smoothly || channel->pointer)
        return false;
    const int part = reel_words_find(reel_trs_names, channel->path);
    const reel_value *rest =
        part >= 0 ? &scene->baker->nodes[channel->node].rest.parts[part] : &curve->desc.value;
    return memcmp(reel_value_components(rest), curve->values.items,
                  curve->components * sizeof(float)) == 0;
}

static json_t *describe_target(const reel_scene *scene, const reel_scene_channel *channel)
{
    if (channel->path)
        return json_pack("{sIss}", "node", (json_int_t)channel->node, "path", channel->path);
    reel_scene_use_extension(scene, "KHR_animation_pointer", false);
    return json_pack("{sss{s{so}}}", "path", "pointer", "extensions", "KHR_animation_pointer",
                     "pointer", json_string_nocheck(channel->pointer));
}

static void add_curve(reel_scene *scene, json_t *animation, reel_baked_curve *curve,
                      const reel_scene_channel *channel)
{
    const bool is_bool = curve->desc.value.type == REEL_TYPE_BOOL;
    const bool steps = is_bool || (curve->jumps && !curve->moves_smoothly);
    if (steps)
        keep_only_steps(curve);
    const bool is_array = curve->components > 4 || strcmp(curve->desc.name, "weights") == 0;
    const size_t input = add_input(scene, &curve->times);
    const size_t output = reel_scene_add_accessor(
        scene, curve->values.items, curve->values.count, is_array ? 1 : curve->components,
        is_bool ? REEL_GLTF_UNSIGNED_BYTE : REEL_GLTF_FLOAT);
    const size_t sampler = reel_scene_append(
        scene, reel_scene_member(scene, animation, "samplers", json_array),
        json_pack("{sIsIss}", "input", (json_int_t)input, "output", (json_int_t)output,
                  "interpolation", steps ? "STEP" : "LINEAR"));
    reel_scene_append(scene, reel_scene_member(scene, animation, "channels", json_array),
                      json_pack("{sIso}", "sampler", (json_int_t)sampler, "target",
                                describe_target(scene, channel)));
}

void reel_scene_add_animation(reel_scene *scene, reel_baked_clip *clip)
{
    json_t *animation = json_object();
    reel_scene_set(scene, animation, "name", json_string_nocheck(clip->name));
    for (size_t i = 0; i < clip->curves.count && reel_ok(scene->place); i++) {
        reel_baked_curve *curve = &clip->curves.items[i];
        const reel_scene_channel *channel = reel_scene_channel_of(scene, curve->property);
        if (!stays_at_rest(scene, curve, channel))
            add_curve(scene, animation, curve, channel);
    }
    if (json_object_get(animation, "channels"))
        reel_scene_append(scene, scene->lists[REEL_LIST_ANIMATIONS], json_incref(animation));
    else
        reel_bake_warn(scene->baker, "sequence \"%.100s\" moves no node, and is left out",
                       clip->name);
    json_decref(animation);
}
