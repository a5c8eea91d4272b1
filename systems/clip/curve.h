/* One channel's keys, immutable and counted, and the plain way to evaluate them. */
#ifndef REEL_CLIP_CURVE_H
#define REEL_CLIP_CURVE_H

#include "systems/clip/ease.h"

#include <reel/document.h>

/* What only cubic or eased keys need. */
typedef struct reel_key_shape {
    float in_weight, out_weight;
    reel_ease ease;
    bool eased;
    bool automatic_in; /* the slope was left out, and is worked out from neighbours */
    bool automatic_out;
} reel_key_shape;

/* How a segment is interpolated. A curve's style is what all of its segments have in common, and
 * decides the kernel that samples it. */
typedef enum reel_curve_style {
    REEL_CURVE_STILL, /* only a curve: one value at all times */
    REEL_CURVE_STEP,
    REEL_CURVE_LINEAR,
    REEL_CURVE_HERMITE,
    REEL_CURVE_EASED,    /* only a segment: linear, with an ease */
    REEL_CURVE_WEIGHTED, /* only a segment: cubic, and a handle has its own weight */
    REEL_CURVE_MIXED,    /* only a curve: some segment is one of those two, or they differ */
    REEL_CURVE_UNPACKED  /* only a curve: of a stepped type, with an ease that is no Bézier, or so
                            large that floats could overflow */
} reel_curve_style;

static inline bool reel_style_is_cubic(reel_curve_style style)
{
    return style == REEL_CURVE_HERMITE || style == REEL_CURVE_WEIGHTED;
}

/* Arrays that no key needs are NULL, so a baked linear clip pays for times and values only.
 *
 * Past the last key, times, values and slopes have a spare key that holds it, and four floats can
 * be read from any component. So a kernel always loads a pair of keys, with no special case. */
typedef struct reel_curve {
    reel_type type;
    uint32_t width; /* floats a value; 0 for stepped types */
    uint32_t key_count;
    reel_extrapolation before, after;
    uint8_t style;           /* a reel_curve_style */
    bool needs_normalising;  /* some rotation key is not of unit length */
    const reel_ticks *times; /* from the section's start, never decreasing */
    const uint8_t *interps;  /* a reel_interp a key */
    const float *values;     /* `width` a key, as authored */
    const uint64_t *bits;    /* stepped types: a sign-extended int, 0 or 1, or a string's address */
    const float *in_slopes;  /* `width` a key, in units a second, automatic ones resolved */
    const float *out_slopes;
    const reel_key_shape *shapes;
} reel_curve;

/* A curve being made. Set the first six fields, call reel_curve_begin, fill every array that it
 * gives, and call reel_curve_finish. To edit a curve, copy its arrays into a new draft. */
typedef struct reel_curve_draft {
    reel_type type;
    uint32_t width;
    uint32_t key_count; /* at least one */
    reel_extrapolation before, after;
    bool shaped; /* whether it gets slopes and shapes; needed if any key is cubic or eased */

    reel_ticks *times;
    uint8_t *interps;
    float *values; /* finite, like the slopes */
    uint64_t *bits;
    float *in_slopes, *out_slopes; /* automatic ones may be left unset */
    reel_key_shape *shapes;
    reel_curve *curve;
} reel_curve_draft;

/* Makes the one allocation that a curve needs. False if memory ran out. */
bool reel_curve_begin(const reel_allocator *allocator, reel_curve_draft *draft);

/* Works out automatic slopes, and gives the first reference. To give a draft up, release its
 * `curve` instead. */
const reel_curve *reel_curve_finish(reel_curve_draft *draft);

/* Any thread. Both ignore NULL. */
void reel_curve_retain(const reel_curve *curve);
void reel_curve_release(const reel_curve *curve);

/* Writes `width` floats, with the same bits as the vector kernels give. */
void reel_curve_sample(const reel_curve *curve, reel_ticks time, float *value);
uint64_t reel_curve_sample_bits(const reel_curve *curve, reel_ticks time);

/* The same for `count` components from `first` on. A rotation is only sampled whole. */
void reel_curve_sample_stretch(const reel_curve *curve, reel_ticks time, uint32_t first,
                               uint32_t count, float *values);

/* The last key at or before `time`, or the first if there is none. */
uint32_t reel_curve_find_key(const reel_curve *curve, reel_ticks time);

/* The style of the formula that gives the curve's values from a key on, the last included. */
reel_curve_style reel_curve_style_from(const reel_curve *curve, uint32_t key);

/* One component of a segment. The slopes are scaled for their handles' weights. */
typedef struct reel_segment_values {
    float from, to, out, in;
} reel_segment_values;

reel_segment_values reel_curve_spline(const reel_curve *curve, uint32_t key, uint32_t component);

#endif
