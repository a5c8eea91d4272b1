/* One channel's keys, immutable and counted, and the plain way to evaluate them. */
#ifndef REEL_CURVES_CURVE_H
#define REEL_CURVES_CURVE_H

#include <reel/document.h>

/* What only cubic or eased keys need. */
typedef struct reel_key_shape {
    float in_weight, out_weight;
    reel_ease ease;
    bool eased;
    bool automatic_in,
        automatic_out; /* the slope was left out, and is worked out from neighbours */
} reel_key_shape;

/* Arrays that no key needs are NULL, so a baked linear clip pays for times and values only. */
typedef struct reel_curve {
    reel_type type;
    uint32_t width; /* floats a value; 0 for stepped types */
    uint32_t key_count;
    reel_extrapolation before, after;
    const reel_ticks *times; /* from the section's start, never decreasing */
    const uint8_t *interps;  /* a reel_interp a key */
    const float *values;     /* `width` a key, as authored */
    const uint64_t *bits;    /* stepped types: a sign-extended int, 0 or 1, or a string's address */
    const float *in_slopes;  /* `width` a key, in units a second, automatic ones resolved */
    const float *out_slopes;
    const reel_key_shape *shapes;
} reel_curve;

/* Writes `width` floats, with the same bits as the vector kernels give. */
void reel_curve_sample(const reel_curve *curve, reel_ticks time, float *value);
uint64_t reel_curve_sample_bits(const reel_curve *curve, reel_ticks time);

/* Reshapes a progress in [0, 1]. */
float reel_ease_apply(reel_ease ease, float progress);

#endif
