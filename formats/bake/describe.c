/* The JSON chunk of a baked file. glTF forbids empty lists, so each is left out if it has no item.
 */
#include "formats/bake/bake.h"

enum {
    FLOAT_COMPONENT = 5126
};

static void describe_node(const reel_baker *baker, const reel_baked_node *node, reel_emitter *out)
{
    reel_emit_object(out, NULL, REEL_ONE_LINE);
    const reel_baked_node *named =
        node->shared_name ? &baker->nodes.items[node->shared_name - 1] : node;
    reel_emit_string(out, "name", named->desc.name);
    const reel_trs identity = reel_trs_identity();
    for (size_t part = 0; part < REEL_TRS_PARTS; part++) {
        const reel_value *value = &node->rest.parts[part];
        if (memcmp(value->as.floats, identity.parts[part].as.floats,
                   value->count * sizeof(float)) != 0)
            reel_emit_floats(out, reel_trs_names[part], value->as.floats, value->count);
    }
    if (node->first_child) {
        reel_emit_array(out, "children", REEL_ONE_LINE);
        for (size_t link = node->first_child; link;
             link = baker->nodes.items[link - 1].next_sibling)
            reel_emit_integer(out, NULL, (int64_t)link - 1);
        reel_emit_array_end(out);
    }
    reel_emit_object_end(out);
}

static void describe_scene(const reel_baker *baker, reel_emitter *out)
{
    reel_emit_integer(out, "scene", 0);
    reel_emit_array(out, "scenes", REEL_ONE_LINE);
    reel_emit_object(out, NULL, REEL_ONE_LINE);
    reel_emit_array(out, "nodes", REEL_ONE_LINE);
    for (size_t i = 0; i < baker->nodes.count; i++)
        if (!baker->nodes.items[i].desc.parent.id)
            reel_emit_integer(out, NULL, (int64_t)i);
    reel_emit_array_end(out);
    reel_emit_object_end(out);
    reel_emit_array_end(out);

    reel_emit_array(out, "nodes", REEL_ONE_LINE);
    for (size_t i = 0; i < baker->nodes.count; i++)
        describe_node(baker, &baker->nodes.items[i], out);
    reel_emit_array_end(out);
}

static void describe_animation(const reel_baker *baker, const reel_baked_clip *clip,
                               reel_emitter *out)
{
    reel_emit_object(out, NULL, REEL_ONE_LINE);
    reel_emit_string(out, "name", clip->name);
    reel_emit_array(out, "samplers", REEL_ONE_LINE);
    for (size_t i = 1; i < clip->run_count; i++) {
        reel_emit_object(out, NULL, REEL_ONE_LINE);
        reel_emit_integer(out, "input", (int64_t)clip->first_run);
        reel_emit_integer(out, "output", (int64_t)(clip->first_run + i));
        reel_emit_object_end(out);
    }
    reel_emit_array_end(out);
    reel_emit_array(out, "channels", REEL_ONE_LINE);
    for (size_t i = 1; i < clip->run_count; i++) {
        const reel_baked_run *run = &baker->runs.items[clip->first_run + i];
        reel_emit_object(out, NULL, REEL_ONE_LINE);
        reel_emit_integer(out, "sampler", (int64_t)i - 1);
        reel_emit_object(out, "target", REEL_ONE_LINE);
        reel_emit_integer(out, "node", (int64_t)run->node);
        reel_emit_string(out, "path", reel_trs_names[run->part]);
        reel_emit_object_end(out);
        reel_emit_object_end(out);
    }
    reel_emit_array_end(out);
    reel_emit_object_end(out);
}

static void describe_accessors(const reel_baker *baker, const reel_baked_clip *clip,
                               reel_emitter *out)
{
    static const char *const shapes[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};
    for (size_t i = 0; i < clip->run_count; i++) {
        const reel_baked_run *run = &baker->runs.items[clip->first_run + i];
        reel_emit_object(out, NULL, REEL_ONE_LINE);
        reel_emit_integer(out, "bufferView", (int64_t)(clip->first_run + i));
        reel_emit_integer(out, "componentType", FLOAT_COMPONENT);
        reel_emit_integer(out, "count", (int64_t)run->frame_count);
        reel_emit_string(out, "type", shapes[run->components]);
        if (i == 0) {
            reel_emit_floats(out, "min", (const float[]){0}, 1);
            reel_emit_floats(out, "max", &clip->last_time, 1);
        }
        reel_emit_object_end(out);
    }
}

static void describe_buffer(const reel_baker *baker, reel_emitter *out)
{
    reel_emit_array(out, "bufferViews", REEL_ONE_LINE);
    for (size_t i = 0; i < baker->runs.count; i++) {
        const reel_baked_run *run = &baker->runs.items[i];
        reel_emit_object(out, NULL, REEL_ONE_LINE);
        reel_emit_integer(out, "buffer", 0);
        reel_emit_integer(out, "byteOffset", (int64_t)run->offset);
        reel_emit_integer(out, "byteLength",
                          (int64_t)(run->frame_count * run->components * sizeof(float)));
        reel_emit_object_end(out);
    }
    reel_emit_array_end(out);
    reel_emit_array(out, "buffers", REEL_ONE_LINE);
    reel_emit_object(out, NULL, REEL_ONE_LINE);
    reel_emit_integer(out, "byteLength", (int64_t)baker->binary.count);
    reel_emit_object_end(out);
    reel_emit_array_end(out);
}

static void describe_clips(const reel_baker *baker, reel_emitter *out)
{
    reel_emit_array(out, "animations", REEL_ONE_LINE);
    for (size_t i = 0; i < baker->clips.count; i++)
        describe_animation(baker, &baker->clips.items[i], out);
    reel_emit_array_end(out);
    reel_emit_array(out, "accessors", REEL_ONE_LINE);
    for (size_t i = 0; i < baker->clips.count; i++)
        describe_accessors(baker, &baker->clips.items[i], out);
    reel_emit_array_end(out);
    describe_buffer(baker, out);
}

void reel_bake_describe(const reel_baker *baker, reel_emitter *out)
{
    reel_emit_object(out, NULL, REEL_ONE_LINE);
    reel_emit_object(out, "asset", REEL_ONE_LINE);
    reel_emit_string(out, "version", "2.0");
    reel_emit_string(out, "generator", "libreel");
    reel_emit_object_end(out);
    if (baker->nodes.count > 0)
        describe_scene(baker, out);
    if (baker->clips.count > 0)
        describe_clips(baker, out);
    reel_emit_object_end(out);
}
