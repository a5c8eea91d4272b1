/* Writes targets and their properties, skins and masks. */
#include "formats/sequence/write.h"

enum {
    MATRIX_FLOATS = 16
};

const char *reel_saver_target_name(const reel_saver *saver, reel_target target)
{
    reel_target_desc desc = reel_target_defaults();
    return reel_saver_got(saver, reel_target_get(saver->document, target, &desc)) ? desc.name : "";
}

void reel_write_target_name(const reel_saver *saver, const char *key, reel_target target)
{
    if (target.id)
        reel_emit_string(saver->out, key, reel_saver_target_name(saver, target));
}

void reel_write_property_name(const reel_saver *saver, const char *target_key,
                              const char *property_key, reel_property property)
{
    reel_property_desc desc = reel_property_defaults();
    if (!reel_saver_got(saver, reel_property_get(saver->document, property, &desc)))
        return;
    reel_write_target_name(saver, target_key, reel_property_target(saver->document, property));
    reel_emit_string(saver->out, property_key, desc.name);
}

static void write_property(const reel_saver *saver, reel_property property)
{
    reel_emitter *out = saver->out;
    reel_property_desc desc = reel_property_defaults();
    if (!reel_saver_got(saver, reel_property_get(saver->document, property, &desc)) ||
        desc.link.import.id)
        return;
    const reel_type type = desc.value.type;
    const bool needs_type = type == REEL_TYPE_QUAT || type == REEL_TYPE_INT || desc.euler ||
                            reel_looks_like_rotation(desc.name, desc.value);
    if (!needs_type && !desc.origin && !desc.extra) {
        reel_write_value(out, desc.name, desc.value);
        return;
    }
    reel_emit_object(out, desc.name, REEL_ONE_LINE);
    if (needs_type)
        reel_emit_string(out, "type",
                         desc.euler ? "euler" : reel_type_words[type - REEL_TYPE_FLOAT]);
    if (desc.euler)
        reel_emit_string(out, "order", reel_euler_words[desc.euler - REEL_EULER_XYZ]);
    reel_write_value(out, "value", desc.value);
    reel_emit_string_if_set(out, "origin", desc.origin);
    reel_write_extra(saver, desc.extra, reel_property_fields);
    reel_emit_object_end(out);
}

static bool has_own_properties(const reel_document *document, reel_target target)
{
    reel_property_desc desc = reel_property_defaults();
    for (size_t i = 0;
         reel_property_get(document, reel_property_at(document, target, i), &desc) == REEL_OK; i++)
        if (!desc.link.import.id)
            return true;
    return false;
}

void reel_write_target(reel_saver *saver, size_t index)
{
    const reel_document *document = saver->document;
    reel_emitter *out = saver->out;
    const reel_target target = reel_target_at(document, index);
    reel_target_desc desc = reel_target_defaults();
    if (!reel_saver_got(saver, reel_target_get(document, target, &desc)))
        return;

    /* Of a linked target, only what the document has added to it is saved. */
    const bool has_properties = has_own_properties(document, target);
    if (desc.link.import.id && !has_properties && !desc.extra)
        return;
    if (desc.link.import.id)
        desc = (reel_target_desc){.name = desc.name, .extra = desc.extra};
    reel_emit_object(out, NULL, REEL_LINES);
    reel_emit_string(out, "name", desc.name);
    reel_emit_string_if_set(out, "origin", desc.origin);
    reel_write_target_name(saver, "parent", desc.parent);
    reel_emit_if_true(out, "node", desc.node);
    if (desc.matrix)
        reel_emit_floats(out, "matrix", desc.matrix, MATRIX_FLOATS);
    reel_write_extra(saver, desc.extra, reel_target_fields);
    const size_t count = reel_property_count(document, target);
    if (has_properties) {
        reel_emit_object(out, "properties", REEL_LINES);
        for (size_t i = 0; i < count; i++)
            write_property(saver, reel_property_at(document, target, i));
        reel_emit_object_end(out);
    }
    reel_emit_object_end(out);
}

static void write_target_names(const reel_saver *saver, const char *key, const reel_target *targets,
                               size_t count)
{
    reel_emit_array(saver->out, key, REEL_LINES);
    for (size_t i = 0; i < count; i++)
        reel_write_target_name(saver, NULL, targets[i]);
    reel_emit_array_end(saver->out);
}

void reel_write_skin(reel_saver *saver, size_t index)
{
    const reel_document *document = saver->document;
    reel_emitter *out = saver->out;
    reel_skin_desc desc = reel_skin_defaults();
    if (!reel_saver_got(saver, reel_skin_get(document, reel_skin_at(document, index), &desc)) ||
        desc.link.import.id)
        return;
    reel_emit_object(out, NULL, REEL_LINES);
    reel_emit_string_if_set(out, "name", desc.name);
    reel_write_extra(saver, desc.extra, reel_skin_fields);
    write_target_names(saver, "joints", desc.joints, desc.joint_count);
    if (desc.inverse_binds) {
        reel_emit_array(out, "inverse_binds", REEL_LINES);
        for (size_t i = 0; i < desc.joint_count; i++)
            reel_emit_floats(out, NULL, desc.inverse_binds + i * MATRIX_FLOATS, MATRIX_FLOATS);
        reel_emit_array_end(out);
    }
    reel_emit_object_end(out);
}

void reel_write_mask(reel_saver *saver, size_t index)
{
    const reel_document *document = saver->document;
    reel_emitter *out = saver->out;
    reel_mask_desc desc = reel_mask_defaults();
    if (!reel_saver_got(saver, reel_mask_get(document, reel_mask_at(document, index), &desc)))
        return;
    reel_emit_object(out, NULL, REEL_LINES);
    reel_emit_string(out, "name", desc.name);
    reel_write_extra(saver, desc.extra, reel_mask_fields);
    if (desc.target_count > 0)
        write_target_names(saver, "targets", desc.targets, desc.target_count);
    reel_emit_if_true(out, "descendants", desc.descendants);
    if (desc.weight_count > 0) {
        reel_emit_object(out, "weights", REEL_LINES);
        for (size_t i = 0; i < desc.weight_count; i++)
            reel_emit_float(out, reel_saver_target_name(saver, desc.weights[i].target),
                            desc.weights[i].weight);
        reel_emit_object_end(out);
    }
    if (desc.property_count > 0) {
        reel_emit_array(out, "properties", REEL_LINES);
        for (size_t i = 0; i < desc.property_count; i++) {
            reel_emit_array(out, NULL, REEL_ONE_LINE);
            reel_write_property_name(saver, NULL, NULL, desc.properties[i]);
            reel_emit_array_end(out);
        }
        reel_emit_array_end(out);
    }
    reel_emit_object_end(out);
}
