/* A document is saved as the oldest version that holds all that it uses, so that older releases
 * still read all that they can play. */
#include "formats/sequence/write.h"

static bool has_version_2_ease(const reel_document *document, reel_channel channel)
{
    bool is_found = false;
    for (size_t i = 0, count = reel_key_count(document, channel); !is_found && i < count; i++) {
        reel_key_desc key = reel_key_defaults();
        (void)reel_key_get(document, reel_key_at(document, channel, i), &key);
        is_found = !reel_ease_is_bezier(key.ease);
    }
    return is_found;
}

static bool is_version_2_section(const reel_document *document, reel_section section,
                                 reel_track_kind kind)
{
    reel_section_desc desc = reel_section_defaults();
    (void)reel_section_get(document, section, &desc);
    return desc.announce || desc.layer != 0 || desc.head != 0 || desc.tail != 0 ||
           desc.mask.id != 0 || desc.root_motion.id != 0 ||
           !reel_ease_is_bezier(desc.ease_in.ease) || !reel_ease_is_bezier(desc.ease_out.ease) ||
           has_version_2_ease(document, reel_section_values(document, section)) ||
           has_version_2_ease(document, reel_section_weights(document, section)) ||
           (kind == REEL_TRACK_CUSTOM &&
            reel_key_count(document, reel_section_values(document, section)) > 0);
}

static int later_of(int a, int b)
{
    return a > b ? a : b;
}

static int track_version(const reel_document *document, reel_track track)
{
    reel_track_desc desc = reel_track_defaults();
    (void)reel_track_get(document, track, &desc);
    bool needs_2 = desc.has_component || desc.euler != REEL_EULER_NONE || desc.cross_fade ||
                   desc.value_count > 1;
    for (size_t i = 0; !needs_2 && i < reel_section_count(document, track); i++)
        needs_2 = is_version_2_section(document, reel_section_at(document, track, i), desc.kind);
    const reel_kind_field *field = reel_kind_fields;
    while (field->kind != desc.kind)
        field++;
    return later_of(field->since, needs_2 ? 2 : 1);
}

static bool is_version_2_property(const reel_document *document, reel_property property)
{
    reel_property_desc desc = reel_property_defaults();
    (void)reel_property_get(document, property, &desc);
    return desc.euler != REEL_EULER_NONE;
}

int reel_version_needed(const reel_document *document)
{
    bool needs_2 = reel_import_count(document) > 0;
    for (size_t i = 0; i < reel_mask_count(document); i++) {
        reel_mask_desc mask = reel_mask_defaults();
        (void)reel_mask_get(document, reel_mask_at(document, i), &mask);
        needs_2 |= mask.weight_count > 0;
    }
    for (size_t t = 0; t < reel_target_count(document); t++) {
        const reel_target target = reel_target_at(document, t);
        for (size_t i = 0; !needs_2 && i < reel_property_count(document, target); i++)
            needs_2 = is_version_2_property(document, reel_property_at(document, target, i));
    }
    int version = needs_2 ? 2 : 1;
    for (size_t s = 0; s < reel_sequence_count(document); s++) {
        const reel_sequence sequence = reel_sequence_at(document, s);
        reel_sequence_desc desc = reel_sequence_defaults();
        (void)reel_sequence_get(document, sequence, &desc);
        version = later_of(version, desc.dimensions > 0 ? 2 : 1);
        const size_t tracks = reel_track_count(document, sequence);
        for (size_t i = 0; version < REEL_FILE_VERSION && i < tracks; i++)
            version =
                later_of(version, track_version(document, reel_track_at(document, sequence, i)));
    }
    return version;
}
