/* A document is saved as version 2 only if it uses something of it, so that older releases still
 * read all that they can play. */
#include "formats/sequence/write.h"

static bool has_new_ease(const reel_document *document, reel_channel channel)
{
    bool is_new = false;
    for (size_t i = 0, count = reel_key_count(document, channel); !is_new && i < count; i++) {
        reel_key_desc key = reel_key_defaults();
        (void)reel_key_get(document, reel_key_at(document, channel, i), &key);
        is_new = !reel_ease_is_bezier(key.ease);
    }
    return is_new;
}

static bool is_new_section(const reel_document *document, reel_section section,
                           reel_track_kind kind)
{
    reel_section_desc desc = reel_section_defaults();
    (void)reel_section_get(document, section, &desc);
    return desc.announce || desc.layer != 0 || desc.head != 0 || desc.tail != 0 ||
           desc.mask.id != 0 || desc.root_motion.id != 0 ||
           !reel_ease_is_bezier(desc.ease_in.ease) || !reel_ease_is_bezier(desc.ease_out.ease) ||
           has_new_ease(document, reel_section_values(document, section)) ||
           has_new_ease(document, reel_section_weights(document, section)) ||
           (kind == REEL_TRACK_CUSTOM &&
            reel_key_count(document, reel_section_values(document, section)) > 0);
}

static bool is_new_track(const reel_document *document, reel_track track)
{
    reel_track_desc desc = reel_track_defaults();
    (void)reel_track_get(document, track, &desc);
    bool is_new = desc.has_component || desc.euler != REEL_EULER_NONE || desc.cross_fade ||
                  desc.kind > REEL_TRACK_CUSTOM || desc.value_count > 1;
    for (size_t i = 0; !is_new && i < reel_section_count(document, track); i++)
        is_new = is_new_section(document, reel_section_at(document, track, i), desc.kind);
    return is_new;
}

static bool is_new_property(const reel_document *document, reel_property property)
{
    reel_property_desc desc = reel_property_defaults();
    (void)reel_property_get(document, property, &desc);
    return desc.euler != REEL_EULER_NONE;
}

int reel_version_needed(const reel_document *document)
{
    bool is_new = reel_import_count(document) > 0;
    for (size_t i = 0; i < reel_mask_count(document); i++) {
        reel_mask_desc mask = reel_mask_defaults();
        (void)reel_mask_get(document, reel_mask_at(document, i), &mask);
        is_new |= mask.weight_count > 0;
    }
    for (size_t t = 0; t < reel_target_count(document); t++) {
        const reel_target target = reel_target_at(document, t);
        for (size_t i = 0; !is_new && i < reel_property_count(document, target); i++)
            is_new = is_new_property(document, reel_property_at(document, target, i));
    }
    for (size_t s = 0; s < reel_sequence_count(document); s++) {
        const reel_sequence sequence = reel_sequence_at(document, s);
        reel_sequence_desc desc = reel_sequence_defaults();
        (void)reel_sequence_get(document, sequence, &desc);
        is_new |= desc.dimensions > 0;
        for (size_t i = 0; !is_new && i < reel_track_count(document, sequence); i++)
            is_new = is_new_track(document, reel_track_at(document, sequence, i));
    }
    return is_new ? 2 : 1;
}
