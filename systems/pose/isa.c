/* Choosing kernels at run time. This file is built for the baseline, so it runs anywhere. */
#include "systems/pose/kernels.h"

#define KERNELS(which, variant)                                                                  \
    {                                                                                            \
        .isa = (which), .blend = REEL_KERNEL_OF(blend, variant),                                 \
        .blend_op = REEL_KERNEL_OF(blend_op, variant), .world = REEL_KERNEL_OF(world, variant),  \
        .subtract = REEL_KERNEL_OF(subtract, variant), .aim = REEL_KERNEL_OF(aim, variant),      \
        .reach = REEL_KERNEL_OF(reach, variant),                                                 \
        .world_pair = REEL_KERNEL_OF(world_pair, variant), .skin = REEL_KERNEL_OF(skin, variant) \
    }

/* The fastest first. */
static const reel_pose_kernels built[] = {
#ifdef REEL_HAVE_X86
    KERNELS(REEL_ISA_AVX512, avx512), KERNELS(REEL_ISA_AVX2, avx2),
#endif
    KERNELS(REEL_ISA_BASELINE, baseline)};

static bool processor_has(reel_isa isa)
{
#ifdef REEL_HAVE_X86
    __builtin_cpu_init(); /* in case a host's constructor calls before the runtime's has run */
    if (isa == REEL_ISA_AVX2)
        return __builtin_cpu_supports("avx2");
    if (isa == REEL_ISA_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq");
#endif
    return isa == REEL_ISA_BASELINE;
}

const reel_pose_kernels *reel_pose_kernels_for(reel_isa isa)
{
    for (size_t i = 0; i < sizeof built / sizeof built[0]; i++) {
        if ((isa == built[i].isa || isa == REEL_ISA_BEST) && processor_has(built[i].isa))
            return &built[i];
    }
    return NULL;
}

bool reel_isa_is_available(reel_isa isa)
{
    return reel_pose_kernels_for(isa) != NULL;
}

const char *reel_isa_name(reel_isa isa)
{
    static const char *const names[] = {[REEL_ISA_BEST] = "best",
                                        [REEL_ISA_BASELINE] = "baseline",
                                        [REEL_ISA_AVX2] = "avx2",
                                        [REEL_ISA_AVX512] = "avx512"};
    return (unsigned)isa < sizeof names / sizeof *names ? names[isa] : NULL;
}
