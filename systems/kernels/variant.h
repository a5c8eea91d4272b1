/* The kernels' sources are compiled once for each instruction set, with REEL_VARIANT as its name.
 * That name ends each of their symbols. */
#ifndef REEL_KERNELS_VARIANT_H
#define REEL_KERNELS_VARIANT_H

#include "systems/kernels/kernels.h"

#ifndef REEL_VARIANT
#define REEL_VARIANT baseline
#endif

#define REEL_JOIN(name, variant) reel_##name##_##variant
#define REEL_KERNEL_OF(name, variant) REEL_JOIN(name, variant)
#define REEL_KERNEL(name) REEL_KERNEL_OF(name, REEL_VARIANT)

/* reel_kernels says what each does. */
#define REEL_DECLARE_KERNELS(variant)                                                          \
    void REEL_KERNEL_OF(sample, variant)(const reel_group *, reel_ticks, float *);             \
    void REEL_KERNEL_OF(blend, variant)(const reel_canvas *, const reel_term *, size_t);       \
    void REEL_KERNEL_OF(blend_pass, variant)(const reel_canvas *, const reel_term *,           \
                                             reel_blend_pass);                                 \
    void REEL_KERNEL_OF(world, variant)(const reel_skeleton *, const reel_placing *, uint32_t, \
                                        uint32_t);                                             \
    void REEL_KERNEL_OF(world_pair, variant)(const reel_skeleton *, const reel_placing[2]);    \
    void REEL_KERNEL_OF(multiply, variant)(const float *, const float *, float *)

REEL_DECLARE_KERNELS(baseline);
REEL_DECLARE_KERNELS(avx2);
REEL_DECLARE_KERNELS(avx512);

#endif
