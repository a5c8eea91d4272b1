#include "tests/bench/workloads.h"

#include "tests/bench/bench.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DURATION (2 * REEL_TICKS_PER_SECOND)
#define TURN 6.283185307179586

enum {
    FRAMES = 60,
    MOST_KEYS = FRAMES + 1,
    CHAIN_LENGTH = 8
};

typedef struct key_list {
    reel_ticks times[MOST_KEYS];
    float values[MOST_KEYS * 4];
    uint32_t count;
    bool cubic;
    test_random *shapes; /* if not NULL, gives each key an ease, or handles if it is cubic */
} key_list;

static reel_document *begin_document(reel_allocator allocator)
{
    reel_document_desc desc = reel_document_defaults();
    desc.allocator = allocator;
    reel_document *document = NULL;
    BENCH_OK(reel_document_create(&desc, &document, NULL));
    BENCH_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    return document;
}

static reel_target add_target(reel_document *document, const char *name, reel_target parent)
{
    reel_target_desc desc = reel_target_defaults();
    desc.name = name;
    desc.parent = parent;
    reel_target target;
    BENCH_OK(reel_target_add(document, &desc, &target));
    return target;
}

static void add_property(reel_document *document, reel_target target, const char *name,
                         reel_value value)
{
    reel_property_desc desc = reel_property_defaults();
    desc.name = name;
    desc.value = value;
    BENCH_OK(reel_property_add(document, target, &desc, NULL));
}

static reel_sequence add_sequence(reel_document *document, uint32_t number, reel_ticks duration)
{
    char name[32];
    snprintf(name, sizeof name, "motion%u", number);
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.duration = duration;
    reel_sequence sequence;
    BENCH_OK(reel_sequence_add(document, &desc, &sequence));
    return sequence;
}

static void shape_keys(reel_document *document, reel_channel channel, const key_list *keys)
{
    for (size_t k = 0; k < keys->count; k++) {
        const reel_key key = reel_key_at(document, channel, k);
        reel_key_desc desc = reel_key_defaults();
        BENCH_OK(reel_key_get(document, key, &desc));
        float *const ease[] = {&desc.ease.x1, &desc.ease.y1, &desc.ease.x2, &desc.ease.y2};
        if (keys->cubic) {
            desc.in_weight = test_random_float(keys->shapes, 0.1F, 0.6F);
            desc.out_weight = test_random_float(keys->shapes, 0.1F, 0.6F);
        }
        for (size_t i = 0; !keys->cubic && k + 1 < keys->count && i < BENCH_COUNT_OF(ease); i++)
            *ease[i] = (float)test_random_below(keys->shapes, 101) / 100;
        BENCH_OK(reel_key_set(document, key, &desc));
    }
}

static void add_channel(reel_document *document, reel_sequence sequence, reel_property property,
                        uint32_t components, const key_list *keys)
{
    reel_track_desc track_desc = reel_track_defaults();
    track_desc.property = property;
    reel_track track;
    BENCH_OK(reel_track_add(document, sequence, &track_desc, &track));

    const reel_section_desc section_desc = reel_section_defaults();
    reel_section section;
    BENCH_OK(reel_section_add(document, track, &section_desc, &section));

    reel_keys_desc desc = reel_keys_defaults();
    desc.count = keys->count;
    desc.times = keys->times;
    desc.components = components;
    desc.values = keys->values;
    desc.interp = keys->cubic ? REEL_INTERP_CUBIC : REEL_INTERP_LINEAR;
    BENCH_OK(reel_channel_append(document, reel_section_values(document, section), &desc));
    if (keys->shapes)
        shape_keys(document, reel_section_values(document, section), keys);
}

/* Cuts the duration into `steps`, and takes both ends and `inner` of the cuts, any equally likely.
 */
static void pick_times(test_random *random, uint32_t steps, uint32_t inner, key_list *keys)
{
    keys->count = 0;
    keys->times[keys->count++] = 0;
    for (uint32_t cut = 1; cut < steps; cut++) {
        if (test_random_below(random, steps - cut) < inner + 1 - keys->count)
            keys->times[keys->count++] = DURATION * cut / steps;
    }
    keys->times[keys->count++] = DURATION;
}

/* A smooth loop: each axis swings once about a point of its own. */
static void wobble(test_random *random, bool rotation, key_list *keys)
{
    double centre[3];
    double phase[3];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = test_random_float(random, -0.3F, 0.3F);
        phase[axis] = test_random_float(random, 0, (float)TURN);
    }
    float *value = keys->values;
    for (uint32_t key = 0; key < keys->count; key++) {
        const double cycle = TURN * (double)keys->times[key] / (double)DURATION;
        double v[3];
        for (int axis = 0; axis < 3; axis++)
            v[axis] = centre[axis] + (rotation ? 0.6 : 0.05) * sin(cycle + phase[axis]);
        const double angle = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        for (int axis = 0; axis < 3; axis++)
            *value++ = (float)(rotation ? v[axis] / angle * sin(angle / 2) : v[axis]);
        if (rotation)
            *value++ = (float)cos(angle / 2);
    }
}

/* Chains of eight joints, each of which branches off an earlier one. */
static void add_skeleton(reel_document *document, uint32_t joints)
{
    static const float rest[4] = {0, 0, 0, 1};
    for (uint32_t joint = 0; joint < joints; joint++) {
        char name[32];
        snprintf(name, sizeof name, "joint%u", joint);
        reel_target parent = {0};
        if (joint > 0)
            parent = reel_target_at(document, (joint - 1) / (joint % CHAIN_LENGTH == 1 ? 2 : 1));
        const reel_target target = add_target(document, name, parent);
        add_property(document, target, "translation", reel_value_floats(rest, 3));
        add_property(document, target, "rotation", reel_value_quat(rest));
    }
}

reel_document *bench_crowd_document(bench_crowd crowd)
{
    test_random random = {crowd.seed};
    reel_document *document = begin_document(crowd.allocator);
    add_skeleton(document, crowd.joints);
    for (uint32_t clip = 0; clip < 2 + crowd.more_clips; clip++) {
        const reel_sequence sequence = add_sequence(document, clip, DURATION);
        for (uint32_t channel = 0; channel < 2 * crowd.joints; channel++) {
            const uint32_t joint = channel / 2;
            const bool rotation = channel % 2;
            if (crowd.overlapping && 3 * joint / crowd.joints == 2 - 2 * clip)
                continue;
            key_list keys = {0};
            if (crowd.reduced)
                pick_times(&random, 50 * FRAMES, 4 + test_random_below(&random, 25), &keys);
            else
                pick_times(&random, FRAMES, FRAMES - 1, &keys);
            wobble(&random, rotation, &keys);
            add_channel(document, sequence,
                        reel_property_at(document, reel_target_at(document, joint), rotation),
                        rotation ? 4 : 3, &keys);
        }
    }
    BENCH_OK(reel_document_commit(document));
    return document;
}

const char *const bench_widget_properties[BENCH_WIDGET_CHANNELS] = {
    "x", "y", "width", "height", "angle", "opacity", "radius", "blur"};

static reel_document *widget_document(uint64_t seed, bool eased)
{
    test_random shapes = {~seed};
    test_random random = {seed};
    reel_document *document = begin_document((reel_allocator){0});
    const reel_target target = add_target(document, "widget", (reel_target){0});
    for (size_t p = 0; p < BENCH_WIDGET_CHANNELS; p++)
        add_property(document, target, bench_widget_properties[p], reel_value_float(0));
    for (uint32_t s = 0; s < BENCH_WIDGET_SEQUENCES; s++) {
        const reel_sequence sequence = add_sequence(document, s, DURATION);
        for (size_t p = 0; p < BENCH_WIDGET_CHANNELS; p++) {
            key_list keys = {.shapes = eased ? &shapes : NULL};
            pick_times(&random, 200, 2 + test_random_below(&random, 5), &keys);
            for (uint32_t key = 0; key < keys.count; key++)
                keys.values[key] = test_random_float(&random, 0, 100);
            add_channel(document, sequence, reel_property_at(document, target, p), 1, &keys);
        }
    }
    BENCH_OK(reel_document_commit(document));
    return document;
}

reel_document *bench_widget_document(uint64_t seed)
{
    return widget_document(seed, false);
}

reel_document *bench_eased_widget_document(uint64_t seed)
{
    return widget_document(seed, true);
}

reel_document *bench_cinematic_document(uint64_t seed, bool weighted)
{
    enum {
        STRETCH = 5
    };
    static const char *const names[] = {"translation", "intensity", "focus", "tint"};
    test_random random = {seed};
    test_random shapes = {~seed};
    reel_document *document = begin_document((reel_allocator){0});
    const reel_sequence sequence = add_sequence(document, 0, STRETCH * DURATION);
    for (uint32_t node = 0; node < BENCH_CINEMATIC_NODES; node++) {
        char name[32];
        snprintf(name, sizeof name, "node%u", node);
        const reel_target target = add_target(document, name, (reel_target){0});
        for (size_t p = 0; p < BENCH_COUNT_OF(names); p++) {
            const uint32_t width = p == 0 ? 3 : 1;
            add_property(document, target, names[p], reel_value_floats((float[3]){0}, width));
            key_list keys = {.cubic = true, .shapes = weighted ? &shapes : NULL};
            pick_times(&random, 240, 2 + test_random_below(&random, 9), &keys);
            for (uint32_t key = 0; key < keys.count; key++)
                keys.times[key] *= STRETCH;
            for (uint32_t i = 0; i < keys.count * width; i++)
                keys.values[i] = test_random_float(&random, p == 0 ? -5 : 0, p == 0 ? 5 : 1);
            add_channel(document, sequence, reel_property_at(document, target, p), width, &keys);
        }
    }
    BENCH_OK(reel_document_commit(document));
    return document;
}

reel_track bench_add_property_track(reel_document *document, reel_sequence sequence,
                                    reel_target target, const char *name, reel_value base)
{
    reel_property_desc property = reel_property_defaults();
    property.name = name;
    property.value = base;
    reel_track_desc desc = reel_track_defaults();
    BENCH_OK(reel_property_add(document, target, &property, &desc.property));
    reel_track track;
    BENCH_OK(reel_track_add(document, sequence, &desc, &track));
    return track;
}
