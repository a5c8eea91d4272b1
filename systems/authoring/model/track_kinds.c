#include "systems/authoring/model/track_kinds.h"

#include "systems/authoring/model/document.h"

const reel_track_rules reel_track_kinds[] = {
    [REEL_TRACK_PROPERTY] = {.name = "property",
                             .has_property = true,
                             .can_cross_fade = true,
                             .entry = REEL_ENTRY_VALUES,
                             .can_keep = true,
                             .splits_plainly = true},
    [REEL_TRACK_SEQUENCE] = {.name = "sequence",
                             .can_cross_fade = true,
                             .entry = REEL_ENTRY_SEQUENCE,
                             .plays_sequence = true,
                             .can_keep = true,
                             .splits_plainly = true},
    [REEL_TRACK_EVENT] = {.name = "event",
                          .contents = REEL_HOLDS_EVENTS,
                          .key_type = REEL_TYPE_STRING},
    [REEL_TRACK_SPAWN] = {.name = "spawn",
                          .target = REEL_TARGET_REQUIRED,
                          .entry = REEL_ENTRY_SPAWNED,
                          .splits_plainly = true,
                          .has_spans = true},
    [REEL_TRACK_CUSTOM] = {.name = "custom",
                           .key_type = REEL_TYPE_FLOAT,
                           .target = REEL_TARGET_OPTIONAL,
                           .has_type = true,
                           .can_cross_fade = true,
                           .entry = REEL_ENTRY_CUSTOM},
    [REEL_TRACK_CONSTRAINT] = {.name = "constraint",
                               .key_type = REEL_TYPE_FLOAT,
                               .target = REEL_TARGET_REQUIRED,
                               .has_constraint = true,
                               .can_cross_fade = true,
                               .entry = REEL_ENTRY_CONSTRAINT,
                               .can_keep = true,
                               .names_targets = true},
    [REEL_TRACK_CUT] = {.name = "cut",
                        .contents = REEL_HOLDS_CUTS,
                        .key_type = REEL_TYPE_INT,
                        .has_spans = true,
                        .names_targets = true},
};

const unsigned reel_track_kind_count = sizeof reel_track_kinds / sizeof *reel_track_kinds;

reel_value reel_track_key_type(const reel_document *document, const reel_track_desc *track)
{
    const reel_track_rules *rules = &reel_track_kinds[track->kind];
    if (track->has_component || track->euler != REEL_EULER_NONE)
        return (reel_value){.type = REEL_TYPE_FLOAT, .count = track->euler ? 3 : 1};
    if (rules->has_property)
        return REEL_DESC(property, reel_object_of(document, track->property.id))->value;
    if (rules->has_constraint && track->constraint != REEL_CONSTRAINT_PATH)
        return reel_value_none();
    return (reel_value){.type = rules->key_type,
                        .count = track->value_count ? track->value_count : 1};
}
