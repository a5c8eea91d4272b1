/* Writes what a section says of moving nodes. */
#include "formats/sequence/write.h"

static void write_flags(reel_emitter *out, const char *key, reel_words words, uint32_t flags,
                        uint32_t fallback)
{
    if (flags == fallback)
        return;
    reel_emit_array(out, key, REEL_ONE_LINE);
    for (int bit = 0; words[bit]; bit++)
        if (flags >> bit & 1)
            reel_emit_string(out, NULL, words[bit]);
    reel_emit_array_end(out);
}

static void write_vector(reel_emitter *out, const char *key, const float vector[3],
                         const float fallback[3])
{
    if (vector[0] != fallback[0] || vector[1] != fallback[1] || vector[2] != fallback[2])
        reel_emit_floats(out, key, vector, 3);
}

void reel_write_node_fields(const reel_saver *saver, reel_constraint_kind kind,
                            const reel_section_desc *desc)
{
    const reel_section_desc plain = reel_section_defaults();
    reel_emitter *out = saver->out;
    reel_write_target_name(saver, "root_motion", desc->root_motion);
    if (desc->root_motion.id != 0)
        write_flags(out, "root_motion_axes", reel_motion_axis_words, desc->root_motion_axes,
                    plain.root_motion_axes);
    if (kind == REEL_CONSTRAINT_NONE)
        return;
    reel_write_target_name(saver, "to", desc->to);
    reel_write_target_name(saver, "pole", desc->pole);
    reel_emit_if_true(out, "keep_world", desc->keep_world);
    if (kind == REEL_CONSTRAINT_ATTACH)
        write_flags(out, "inherit", reel_inherit_words, desc->inherit, plain.inherit);
    reel_emit_if_true(out, "closed", desc->closed);
    reel_emit_if_true(out, "face", desc->face);
    write_vector(out, "axis", desc->axis, plain.axis);
    write_vector(out, "up", desc->up, plain.up);
    if (desc->point_count == 0)
        return;
    reel_emit_array(out, "points", REEL_LINES);
    for (size_t i = 0; i < desc->point_count; i++)
        reel_emit_floats(out, NULL, &desc->points[3 * i], 3);
    reel_emit_array_end(out);
}
