/* The kernels' sources are compiled once for each instruction set, with REEL_VARIANT as its name.
 * That name ends each of their symbols. */
#ifndef REEL_POSE_VARIANT_H
#define REEL_POSE_VARIANT_H

#ifndef REEL_VARIANT
#define REEL_VARIANT baseline
#endif

#define REEL_JOIN(name, variant) reel_##name##_##variant
#define REEL_KERNEL_OF(name, variant) REEL_JOIN(name, variant)
#define REEL_KERNEL(name) REEL_KERNEL_OF(name, REEL_VARIANT)

/* Declares a kernel of a function type, as each instruction set has it. */
#define REEL_DECLARE_KERNEL(type, name) \
    type REEL_KERNEL_OF(name, baseline), REEL_KERNEL_OF(name, avx2), REEL_KERNEL_OF(name, avx512)

#endif
