#include "tests/semantics/model.h"

#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char *const model_target_names[MODEL_TARGETS] = {"hero", "double", "extra"};
const char *const model_property_names[MODEL_PROPERTIES] = {"level", "color", "translation",
                                                            "rotation", "mode"};
const uint32_t model_widths[MODEL_PROPERTIES] = {1, 4, 3, 4, 1};

model *model_create(double duration)
{
    model *m = calloc(1, sizeof *m);
    ck_assert_ptr_nonnull(m);
    for (int target = 0; target < MODEL_TARGETS; target++) {
        m->bases[target][LEVEL][0] = m->bases[target][MODE][0] = 10;
        m->bases[target][ROTATION][3] = 1;
    }
    model_add_sequence(m, duration);
    return m;
}

void model_destroy(model *m)
{
    reel_document_destroy(m->document);
    free(m);
}

int model_add_sequence(model *m, double duration)
{
    ck_assert(m->count < MODEL_SEQUENCES);
    m->sequences[m->count].duration = duration;
    return m->count++;
}

model_track *model_add_track(model *m, int sequence, reel_track_kind kind)
{
    model_sequence *holder = &m->sequences[sequence];
    ck_assert(holder->count < MODEL_TRACKS);
    holder->tracks[holder->count].kind = kind;
    return &holder->tracks[holder->count++];
}

model_section *model_add_section(model_track *track, double start, double end)
{
    ck_assert(track->count < MODEL_SECTIONS);
    model_section *section = &track->sections[track->count++];
    section->start = start;
    section->end = end;
    section->desc = reel_section_defaults();
    for (int target = 0; target < MODEL_TARGETS; target++)
        section->outer[target] = (model_target)target;
    return section;
}

model_key *model_add_key(model_curve *curve, double time, float value)
{
    ck_assert(curve->count < MODEL_KEYS);
    curve->keys[curve->count] = (model_key){.time = time,
                                            .value = {value},
                                            .interp = REEL_INTERP_LINEAR,
                                            .in_weight = REEL_DEFAULT_HANDLE_WEIGHT,
                                            .out_weight = REEL_DEFAULT_HANDLE_WEIGHT};
    return &curve->keys[curve->count++];
}

model_section *model_animate(model *m, int sequence, model_property property, double start,
                             double end)
{
    model_track *track = model_add_track(m, sequence, REEL_TRACK_PROPERTY);
    track->property = property;
    return model_add_section(track, start, end);
}

model_section *model_nest(model *m, int sequence, int inner, double start, double end)
{
    model_section *section =
        model_add_section(model_add_track(m, sequence, REEL_TRACK_SEQUENCE), start, end);
    section->sequence = inner;
    return section;
}

model_section *model_spawn(model *m, int sequence, double start, double end)
{
    return model_add_section(model_add_track(m, sequence, REEL_TRACK_SPAWN), start, end);
}

void model_add_event(model *m, int sequence, double time, const char *name)
{
    model_key *key =
        model_add_key(&model_add_track(m, sequence, REEL_TRACK_EVENT)->events, time, 0);
    snprintf(key->name, sizeof key->name, "%s", name);
}

model_section *model_hold(model *m, int sequence, float value, float weight, reel_blend blend)
{
    model_section *section = model_animate(m, sequence, LEVEL, 0, m->sequences[sequence].duration);
    section->desc.weight = weight;
    section->desc.blend = blend;
    model_add_key(&section->values, 0, value);
    return section;
}

void model_set_angle(float rotation[4], double degrees)
{
    rotation[0] = rotation[1] = 0;
    rotation[2] = (float)sin(degrees * M_PI / 360);
    rotation[3] = (float)cos(degrees * M_PI / 360);
}

static void must(const model *m, reel_status status)
{
    if (status != REEL_OK)
        ck_abort_msg("building the model failed: %s", reel_document_message(m->document));
}

static reel_value value_of(model_property property, const float *floats)
{
    if (property == MODE)
        return reel_value_int((int32_t)floats[0]);
    return property == ROTATION ? reel_value_quat(floats)
                                : reel_value_floats(floats, model_widths[property]);
}

static void build_curve(const model *m, reel_channel channel, const model_curve *curve,
                        model_property property)
{
    for (int i = 0; i < curve->count; i++) {
        const model_key *key = &curve->keys[i];
        reel_key_desc desc = reel_key_defaults();
        desc.time = ticks(key->time);
        desc.value = key->name[0] ? reel_value_string(key->name) : value_of(property, key->value);
        desc.interp = key->interp;
        desc.ease = key->ease;
        desc.in = reel_value_floats(key->has_in ? key->in : NULL, model_widths[property]);
        desc.out = reel_value_floats(key->has_out ? key->out : NULL, model_widths[property]);
        desc.in_weight = key->in_weight;
        desc.out_weight = key->out_weight;
        must(m, reel_key_add(m->document, channel, &desc, NULL));
    }
}

static void build_section(const model *m, const model_track *track, model_section *section)
{
    reel_document *document = m->document;
    reel_target_pair binds[MODEL_TARGETS];
    reel_section_desc desc = section->desc;
    desc.start = ticks(section->start);
    desc.end = ticks(section->end);
    desc.ease_in.duration = ticks(section->ease_in);
    desc.ease_out.duration = ticks(section->ease_out);
    if (track->kind == REEL_TRACK_SEQUENCE) {
        desc.sequence = m->sequences[section->sequence].handle;
        desc.offset = ticks(section->offset);
        desc.binds = binds;
        desc.mask = section->is_masked ? reel_mask_find(document, "soft") : desc.mask;
        for (size_t inner = 0; inner < MODEL_TARGETS; inner++)
            if (section->outer[inner] != inner)
                binds[desc.bind_count++] =
                    (reel_target_pair){reel_target_at(document, inner),
                                       reel_target_at(document, section->outer[inner])};
    }
    must(m, reel_section_add(document, track->handle, &desc, &section->handle));
    build_curve(m, reel_section_values(document, section->handle), &section->values,
                model_key_type(track));
    build_curve(m, reel_section_weights(document, section->handle), &section->weights, LEVEL);
    build_curve(m, reel_section_time_warp(document, section->handle), &section->warp, LEVEL);
}

static void build_track(const model *m, reel_sequence sequence, model_track *track)
{
    reel_track_desc desc = reel_track_defaults();
    desc.kind = track->kind;
    desc.has_component = track->has_component;
    desc.component = track->has_component ? (uint32_t)track->component : 0;
    desc.euler = track->euler;
    desc.cross_fade = track->cross_fade;
    if (track->kind == REEL_TRACK_PROPERTY)
        desc.property = m->properties[track->target][track->property];
    if (track->kind == REEL_TRACK_SPAWN)
        desc.target = reel_target_at(m->document, track->target);
    must(m, reel_track_add(m->document, sequence, &desc, &track->handle));
    build_curve(m, reel_track_events(m->document, track->handle), &track->events, LEVEL);
    for (int i = 0; i < track->count; i++)
        build_section(m, track, &track->sections[i]);
}

static void build_target(model *m, model_target index)
{
    reel_target_desc desc = reel_target_defaults();
    desc.name = model_target_names[index];
    reel_target target;
    must(m, reel_target_add(m->document, &desc, &target));
    for (int i = 0; i < MODEL_PROPERTIES; i++) {
        reel_property_desc property = reel_property_defaults();
        property.name = model_property_names[i];
        property.value = value_of((model_property)i, m->bases[index][i]);
        must(m, reel_property_add(m->document, target, &property, &m->properties[index][i]));
    }
}

static void build_mask(const model *m)
{
    reel_target_weight weights[MODEL_TARGETS];
    for (size_t i = 0; i < MODEL_TARGETS; i++)
        weights[i] = (reel_target_weight){reel_target_at(m->document, i), m->mask[i]};
    reel_mask_desc desc = reel_mask_defaults();
    desc.name = "soft";
    desc.weights = weights;
    desc.weight_count = MODEL_TARGETS;
    must(m, reel_mask_add(m->document, &desc, NULL));
}

void model_build(model *m, const reel_allocator *allocator)
{
    static const char *const names[MODEL_SEQUENCES] = {"root", "scene", "shot", "take"};
    reel_document_desc document = reel_document_defaults();
    if (allocator)
        document.allocator = *allocator;
    ASSERT_OK(reel_document_create(&document, &m->document, NULL));
    must(m, reel_document_begin(m->document, REEL_HISTORY_CLEAR));
    for (int i = 0; i < MODEL_TARGETS; i++)
        build_target(m, (model_target)i);
    build_mask(m);
    for (int i = m->count - 1; i >= 0; i--) {
        reel_sequence_desc desc = reel_sequence_defaults();
        desc.name = names[i];
        desc.duration = ticks(m->sequences[i].duration);
        must(m, reel_sequence_add(m->document, &desc, &m->sequences[i].handle));
    }
    for (int i = 0; i < m->count; i++)
        for (int track = 0; track < m->sequences[i].count; track++)
            build_track(m, m->sequences[i].handle, &m->sequences[i].tracks[track]);
    must(m, reel_document_commit(m->document));
}
