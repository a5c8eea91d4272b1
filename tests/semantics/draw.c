/* Random models. */
#include "tests/semantics/model.h"
#include "tests/support/test.h"

#include <stdio.h>

#define PICK(random, choices) ((choices)[test_random_below(random, (uint32_t)COUNT_OF(choices))])

/* Eighths of a second from `low` to `high`, both included. */
static double draw_time(test_random *random, double low, double high)
{
    return low + test_random_below(random, (uint32_t)((high - low) * 8) + 1) / 8.0;
}

static reel_ease draw_ease(test_random *random)
{
    static const reel_ease eases[] = {
        {0, 0, 0, 0}, {0, 0, 0, 0}, {0.42F, 0, 0.7F, 1}, {0.3F, -0.4F, 0.6F, 1.3F}};
    return PICK(random, eases);
}

/* Rotations stay near the identity, on either side, where the short way round is never in doubt. */
static void draw_value(test_random *random, model_property property, float value[4])
{
    for (int c = 0; c < 4; c++)
        value[c] = test_random_float(random, -10, 10);
    if (property == MODE)
        value[0] = (float)test_random_below(random, 1000);
    if (property == ROTATION) {
        for (int c = 0; c < 3; c++)
            value[c] /= 60;
        value[3] = test_random_chance(random, 30) ? -1.0F : 0.9F;
    }
}

static void draw_shape(test_random *random, model_key *key, float steepest)
{
    static const float weights[] = {REEL_DEFAULT_HANDLE_WEIGHT, REEL_DEFAULT_HANDLE_WEIGHT,
                                    REEL_DEFAULT_HANDLE_WEIGHT, 0.1F, 0.6F};
    key->interp = (reel_interp)test_random_below(random, 3);
    key->ease = draw_ease(random);
    key->has_in = test_random_chance(random, 30);
    key->has_out = test_random_chance(random, 30);
    key->in_weight = PICK(random, weights);
    key->out_weight = PICK(random, weights);
    for (int c = 0; c < 4; c++) {
        key->in[c] = test_random_float(random, -steepest, steepest);
        key->out[c] = test_random_float(random, -steepest, steepest);
    }
}

static void draw_curve(test_random *random, model_curve *curve, model_property property)
{
    double time = draw_time(random, 0, 0.5);
    for (uint32_t left = 1 + test_random_below(random, 4); left > 0; left--) {
        model_key *key = model_add_key(curve, time, 0);
        draw_value(random, property, key->value);
        if (property != MODE)
            draw_shape(random, key, property == ROTATION ? 0.3F : 8);
        /* A cubic between opposite signs passes close by zero, where floats say little. */
        if (property == ROTATION && curve->count > 1 && key[-1].interp == REEL_INTERP_CUBIC)
            key->value[3] = key[-1].value[3];
        time += draw_time(random, 0, 1);
    }
}

static model_section *draw_section(test_random *random, model_track *track, double duration)
{
    static const float weights[] = {1, 1, 1, 1, 0.25F, 0.5F, 2, 0, -1};
    const double start = test_random_chance(random, 25) ? 0 : draw_time(random, -0.25, duration);
    double end = start + draw_time(random, 0.125, duration);
    if (start < duration && test_random_chance(random, 25))
        end = duration;
    model_section *section = model_add_section(track, start, end);
    if (track->kind == REEL_TRACK_SPAWN)
        return section;

    section->desc.weight = PICK(random, weights);
    section->desc.keep = test_random_chance(random, 30);
    section->desc.before = (reel_extrapolation)test_random_below(random, 5);
    section->desc.after = (reel_extrapolation)test_random_below(random, 5);
    section->desc.ease_in.ease = draw_ease(random);
    section->desc.ease_out.ease = draw_ease(random);
    section->ease_in = test_random_chance(random, 25) ? draw_time(random, 0.125, 1) : 0;
    section->ease_out = test_random_chance(random, 25) ? draw_time(random, 0.125, 1) : 0;
    if (test_random_chance(random, 15)) {
        model_add_key(&section->weights, 0, test_random_float(random, -0.5F, 1.5F));
        model_add_key(&section->weights, 2, test_random_float(random, 0, 1.5F));
    }
    return section;
}

static void draw_warp(test_random *random, model_curve *warp, double inner_duration)
{
    double time = draw_time(random, 0, 0.25);
    for (uint32_t left = 1 + test_random_below(random, 4); left > 0; left--) {
        const float inner = (float)draw_time(random, -0.25, inner_duration + 0.5);
        draw_shape(random, model_add_key(warp, time, inner), 3);
        time += test_random_chance(random, 15) ? 0 : draw_time(random, 0.25, 1);
    }
}

static void draw_nesting(test_random *random, const model *m, int sequence, model_section *section,
                         bool with_warps)
{
    static const reel_ratio speeds[] = {{1, 1}, {1, 1},  {1, 1},  {2, 1}, {1, 2},
                                        {3, 2}, {-1, 1}, {-3, 2}, {0, 1}};
    static const int32_t biases[] = {100, 100, 0, 0, -1, -100};
    section->sequence =
        sequence + 1 + (int)test_random_below(random, (uint32_t)(m->count - sequence - 1));
    const double duration = m->sequences[section->sequence].duration;
    section->offset = test_random_chance(random, 40) ? 0 : draw_time(random, -0.5, duration + 0.5);
    section->desc.speed = PICK(random, speeds);
    section->desc.loop = (reel_loop)test_random_below(random, 3);
    section->desc.bias = PICK(random, biases);
    for (int target = 0; target < MODEL_TARGETS; target++)
        if (test_random_chance(random, 25))
            section->outer[target] = (model_target)test_random_below(random, MODEL_TARGETS);
    if (with_warps && test_random_chance(random, 40))
        draw_warp(random, &section->warp, duration);
}

static void draw_events(test_random *random, model *m, int sequence)
{
    const double duration = m->sequences[sequence].duration;
    model_curve *events = &model_add_track(m, sequence, REEL_TRACK_EVENT)->events;
    for (double time = test_random_chance(random, 50) ? 0 : draw_time(random, 0, duration);
         events->count < 3;) {
        model_key *key = model_add_key(events, time, 0);
        snprintf(key->name, sizeof key->name, "%c%c%c", 'A' + sequence,
                 'a' + m->sequences[sequence].count, '0' + events->count);
        time = test_random_chance(random, 30) ? duration : draw_time(random, time, duration);
    }
}

static void draw_track(test_random *random, model *m, int sequence, bool with_warps)
{
    const uint32_t kind = test_random_below(random, 100);
    if (kind < 15) {
        draw_events(random, m, sequence);
        return;
    }
    const bool nests = kind < 45 && sequence + 1 < m->count;
    const reel_track_kind other = kind < 98 ? REEL_TRACK_PROPERTY : REEL_TRACK_SPAWN;
    model_track *track = model_add_track(m, sequence, nests ? REEL_TRACK_SEQUENCE : other);
    track->target = (model_target)test_random_below(random, 2);
    track->property = (model_property)test_random_below(random, MODEL_PROPERTIES);
    for (uint32_t left = 1 + test_random_below(random, MODEL_SECTIONS); left > 0; left--) {
        model_section *section = draw_section(random, track, m->sequences[sequence].duration);
        if (track->kind == REEL_TRACK_SEQUENCE)
            draw_nesting(random, m, sequence, section, with_warps);
        if (track->kind != REEL_TRACK_PROPERTY)
            continue;
        draw_curve(random, &section->values, track->property);
        if (test_random_chance(random, 50))
            section->desc.blend = (reel_blend)test_random_below(random, 5);
    }
}

static model *draft(test_random *random, bool with_warps)
{
    model *m = model_create(4);
    model_add_sequence(m, 2);
    model_add_sequence(m, draw_time(random, 0.5, 1.5));
    model_add_sequence(m, 0.5);
    for (int target = 0; target < MODEL_TARGETS; target++) {
        for (int property = 0; property < MODEL_PROPERTIES; property++)
            draw_value(random, (model_property)property, m->bases[target][property]);
        model_set_angle(m->bases[target][ROTATION], test_random_float(random, -20, 20));
    }
    for (int sequence = 0; sequence < m->count; sequence++)
        for (uint32_t left = 5 + test_random_below(random, MODEL_TRACKS - 4); left > 0; left--)
            draw_track(random, m, sequence, with_warps);
    return m;
}

model *model_draw(test_random *random, bool with_warps)
{
    model *m = draft(random, with_warps);
    model_build(m, NULL);
    return m;
}

static void draw_layers(test_random *random, model_track *track)
{
    static const int32_t layers[] = {0, 0, 0, 1, -1, 100};
    const bool is_vector = track->property == COLOR || track->property == TRANSLATION;
    if (track->kind == REEL_TRACK_PROPERTY) {
        track->has_component = is_vector && test_random_chance(random, 50);
        track->component = (int)test_random_below(random, 3);
        track->cross_fade = track->property != MODE && test_random_chance(random, 40);
        if (track->property == ROTATION && test_random_chance(random, 50))
            track->euler = (reel_euler_order)(1 + test_random_below(random, 6));
    }
    for (int i = 0; i < track->count; i++) {
        model_section *section = &track->sections[i];
        section->desc.layer = PICK(random, layers);
        section->is_masked = track->kind == REEL_TRACK_SEQUENCE && test_random_chance(random, 30);
        if (track->kind == REEL_TRACK_SEQUENCE && test_random_chance(random, 50))
            section->desc.blend = (reel_blend)test_random_below(random, 5);
        for (int k = 0; track->euler != REEL_EULER_NONE && k < section->values.count; k++)
            for (int c = 0; c < 3; c++)
                section->values.keys[k].value[c] = test_random_float(random, -4, 4);
    }
}

model *model_draw_layered(test_random *random, bool with_warps)
{
    static const float shares[] = {0, 0.25F, 0.5F, 1};
    model *m = draft(random, with_warps);
    for (int target = 0; target < MODEL_TARGETS; target++)
        m->mask[target] = PICK(random, shares);
    for (int sequence = 0; sequence < m->count; sequence++)
        for (int track = 0; track < m->sequences[sequence].count; track++)
            draw_layers(random, &m->sequences[sequence].tracks[track]);
    model_build(m, NULL);
    return m;
}
