/* Posing a rig, and its values as CSV. */
#include "tools/scene/pose.h"

#include <stdlib.h>

outcome animator_outcome(const reel_animator *animator, reel_status status)
{
    return status == REEL_OK ? SUCCESS : FAIL(BAD_FILE, "%s", reel_animator_message(animator));
}

outcome preview_open(const scene *scene, reel_sequence sequence, preview *out)
{
    *out = (preview){0};
    reel_error error;
    const reel_animator_desc desc = reel_animator_defaults();
    if (reel_animator_create(&desc, &out->animator, &error) != REEL_OK)
        return FAIL(BAD_FILE, "%s", error.message);

    reel_animator *animator = out->animator;
    reel_player_desc player = reel_player_defaults();
    player.playback = REEL_PAUSED;
    TRY(animator_outcome(animator, reel_rig_create(animator, scene->document, &out->rig)));
    return animator_outcome(
        animator, reel_player_create(animator, out->rig, sequence, &player, &out->player));
}

outcome preview_seek(const preview *preview, reel_ticks time)
{
    reel_animator *animator = preview->animator;
    TRY(animator_outcome(animator, reel_player_seek(animator, preview->player, time)));
    return animator_outcome(animator, reel_animator_flush(animator, REEL_NO_BUDGET));
}

void preview_close(preview *preview)
{
    reel_animator_destroy(preview->animator);
}

static size_t size_in_memory(const reel_value *value)
{
    switch (value->type) {
    case REEL_TYPE_INT:
        return sizeof value->as.integer;
    case REEL_TYPE_BOOL:
        return sizeof value->as.boolean;
    case REEL_TYPE_STRING:
        return sizeof value->as.string;
    default:
        return value->count * sizeof(float);
    }
}

outcome read_property(reel_animator *animator, reel_rig rig, const scene_property *property,
                      float *room, reel_value *out)
{
    *out = property->base;
    void *memory = &out->as;
    if (out->count > REEL_VALUE_FLOATS) {
        out->as.array = room;
        memory = room;
    }
    return animator_outcome(animator, reel_rig_get(animator, rig, property->target, property->name,
                                                   memory, size_in_memory(out)));
}

void write_matrix_rows(text *out, const char *prefix, const reel_animator *animator, reel_rig rig,
                       const scene *named)
{
    size_t count = 0;
    const reel_matrix *matrices = reel_rig_matrices(animator, rig, &count);
    for (size_t node = 0; node < count && !out->error; node++) {
        text_put(out, prefix);
        if (named)
            text_csv(out, target_of(named, reel_node_at(named->document, node)).name);
        else
            text_format(out, "%zu", node);
        for (size_t i = 0; i < 16; i++) {
            text_put(out, ",");
            text_float(out, matrices[node].m[i]);
        }
        text_put(out, "\n");
    }
}

static void write_component(text *out, const reel_value *value, uint32_t index)
{
    if (value->type == REEL_TYPE_STRING)
        text_csv(out, value->as.string);
    else if (value->type == REEL_TYPE_BOOL)
        text_put(out, value->as.boolean ? "1" : "0");
    else if (value->type == REEL_TYPE_INT)
        text_value(out, value);
    else
        text_float(out, reel_value_components(value)[index]);
}

outcome write_property_rows(text *out, const char *prefix, reel_animator *animator, reel_rig rig,
                            const scene_property *property)
{
    float *room = allocate(property->base.count, sizeof *room);
    reel_value value;
    const outcome result = read_property(animator, rig, property, room, &value);
    for (uint32_t i = 0; result == SUCCESS && i < value.count; i++) {
        text_put(out, prefix);
        text_csv(out, property->label);
        text_format(out, ",%u,", (unsigned)i);
        write_component(out, &value, i);
        text_put(out, "\n");
    }
    free(room);
    return result;
}
