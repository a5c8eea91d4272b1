/* A small document as plain data. Tests write one, or draw one at random; the library gets it
 * through the public interface, and the reference evaluator reads it as it is. Times are seconds.
 */
#ifndef TESTS_SEMANTICS_MODEL_H
#define TESTS_SEMANTICS_MODEL_H

#include "tests/support/random.h"

#include <reel/document.h>

typedef enum model_target {
    HERO,
    DOUBLE,
    EXTRA,
    MODEL_TARGETS
} model_target;

/* Every target has them all. */
typedef enum model_property {
    LEVEL,       /* one float, 10 */
    COLOR,       /* four floats */
    TRANSLATION, /* zero */
    ROTATION,    /* the identity */
    MODE,        /* an int, 10 */
    MODEL_PROPERTIES
} model_property;

extern const char *const model_target_names[MODEL_TARGETS];
extern const char *const model_property_names[MODEL_PROPERTIES];
extern const uint32_t model_widths[MODEL_PROPERTIES];

enum {
    MODEL_KEYS = 6,
    MODEL_SECTIONS = 3,
    MODEL_TRACKS = 10,
    MODEL_SEQUENCES = 4
};

typedef struct model_key {
    double time;
    float value[4];
    reel_interp interp;
    reel_ease ease;
    bool has_in, has_out;
    float in[4], out[4];
    float in_weight, out_weight;
    char name[12]; /* of an event */
} model_key;

typedef struct model_curve {
    int count;
    model_key keys[MODEL_KEYS];
} model_curve;

typedef struct model_section {
    double start, end;
    reel_section_desc desc; /* all but its times, its sequence and its binds */
    double ease_in, ease_out, offset;
    model_curve values, weights, warp;
    int sequence;
    bool is_masked;
    model_target outer[MODEL_TARGETS]; /* what each inner target is bound to */
    reel_section handle;
} model_section;

typedef struct model_track {
    reel_track_kind kind;
    model_target target;
    model_property property;
    bool has_component, cross_fade;
    int component;
    reel_euler_order euler;
    model_curve events;
    int count;
    model_section sections[MODEL_SECTIONS];
    reel_track handle;
} model_track;

typedef struct model_sequence {
    double duration;
    int count;
    model_track tracks[MODEL_TRACKS];
    reel_sequence handle;
} model_sequence;

typedef struct model {
    float bases[MODEL_TARGETS][MODEL_PROPERTIES][4];
    float mask[MODEL_TARGETS]; /* the weights of the one mask, "soft" */
    int count;
    model_sequence sequences[MODEL_SEQUENCES];
    reel_document *document; /* once it is built */
    reel_property properties[MODEL_TARGETS][MODEL_PROPERTIES];
} model;

/* It has one sequence, the root, whose index is zero. */
model *model_create(double duration);
void model_destroy(model *m);

/* Each of these adds a track of its own, with one section or one event. */
int model_add_sequence(model *m, double duration);
model_section *model_animate(model *m, int sequence, model_property property, double start,
                             double end);
model_section *model_nest(model *m, int sequence, int inner, double start, double end);
model_section *model_spawn(model *m, int sequence, double start, double end);
void model_add_event(model *m, int sequence, double time, const char *name);

model_track *model_add_track(model *m, int sequence, reel_track_kind kind);
model_section *model_add_section(model_track *track, double start, double end);
model_key *model_add_key(model_curve *curve, double time, float value);

/* HERO's LEVEL at one value throughout the sequence. */
model_section *model_hold(model *m, int sequence, float value, float weight, reel_blend blend);

/* A turn about z. */
void model_set_angle(float rotation[4], double degrees);

/* Makes `document`. `allocator` may be NULL. */
void model_build(model *m, const reel_allocator *allocator);

/* Nested sequences with everything in them, on a grid of eighths of a second so that edges, keys
 * and seams often coincide. It is built. */
model *model_draw(test_random *random, bool with_warps);

/* The same with layers, masks and blends on sub-sequences, components, Euler keys and cross-fades.
 */
model *model_draw_layered(test_random *random, bool with_warps);

/* The property whose type a track's keys have. */
static inline model_property model_key_type(const model_track *track)
{
    if (track->euler != REEL_EULER_NONE)
        return TRANSLATION;
    return track->has_component ? LEVEL : track->property;
}

static inline reel_ticks ticks(double seconds)
{
    return reel_ticks_from_seconds(seconds);
}

#endif
