#include "formats/import/scale.h"

static void scale_value(reel_value *value, float scale)
{
    for (uint32_t c = 0; c < value->count; c++)
        value->as.floats[c] *= scale;
}

static const float *scale_matrices(const reel_place *place, const float *matrices, size_t count,
                                   float scale)
{
    float *scaled = matrices ? reel_scratch(place, count, sizeof(float[16])) : NULL;
    for (size_t i = 0; scaled && i < 16 * count; i++)
        scaled[i] = i % 16 >= 12 && i % 16 < 15 ? matrices[i] * scale : matrices[i];
    return scaled;
}

static bool is_translation(const reel_document *document, reel_property property,
                           reel_property_desc *desc)
{
    *desc = reel_property_defaults();
    return reel_property_get(document, property, desc) == REEL_OK && desc->value.count == 3 &&
           strcmp(desc->name, "translation") == 0;
}

static void scale_target(const reel_place *place, reel_target target, float scale)
{
    reel_document *document = place->loader->document;
    reel_target_desc desc = reel_target_defaults();
    if (REEL_EDIT(place, reel_target_get(document, target, &desc)) && desc.matrix) {
        desc.matrix = scale_matrices(place, desc.matrix, 1, scale);
        (void)REEL_EDIT(place, reel_target_set(document, target, &desc));
    }
    const reel_property property = reel_property_find(document, target, "translation");
    reel_property_desc translation;
    if (is_translation(document, property, &translation)) {
        scale_value(&translation.value, scale);
        (void)REEL_EDIT(place, reel_property_set(document, property, &translation));
    }
}

static void scale_keys(const reel_place *place, reel_channel channel, float scale)
{
    reel_document *document = place->loader->document;
    for (size_t i = 0; i < reel_key_count(document, channel) && reel_ok(place); i++) {
        const reel_key key = reel_key_at(document, channel, i);
        reel_key_desc desc = reel_key_defaults();
        reel_edited(place, reel_key_get(document, key, &desc));
        scale_value(&desc.value, scale);
        scale_value(&desc.in, scale);
        scale_value(&desc.out, scale);
        (void)REEL_EDIT(place, reel_key_set(document, key, &desc));
    }
}

static void scale_track(const reel_place *place, reel_track track, float scale)
{
    const reel_document *document = place->loader->document;
    reel_track_desc desc = reel_track_defaults();
    reel_property_desc property;
    if (!REEL_EDIT(place, reel_track_get(document, track, &desc)) ||
        !is_translation(document, desc.property, &property))
        return;
    for (size_t i = 0; i < reel_section_count(document, track); i++)
        scale_keys(place, reel_section_values(document, reel_section_at(document, track, i)),
                   scale);
}

void reel_scale_lengths(const reel_place *place, float scale)
{
    reel_document *document = place->loader->document;
    for (size_t i = 0; i < reel_target_count(document); i++)
        scale_target(place, reel_target_at(document, i), scale);
    for (size_t s = 0; s < reel_sequence_count(document); s++) {
        const reel_sequence sequence = reel_sequence_at(document, s);
        for (size_t i = 0; i < reel_track_count(document, sequence); i++)
            scale_track(place, reel_track_at(document, sequence, i), scale);
    }
    for (size_t i = 0; i < reel_skin_count(document) && reel_ok(place); i++) {
        reel_skin_desc skin = reel_skin_defaults();
        reel_edited(place, reel_skin_get(document, reel_skin_at(document, i), &skin));
        skin.inverse_binds = scale_matrices(place, skin.inverse_binds, skin.joint_count, scale);
        (void)REEL_EDIT(place, reel_skin_set(document, reel_skin_at(document, i), &skin));
    }
}
