#include "systems/clip/kernels.h"

#include "systems/pose/kernels.h"

typedef struct clip_kernels {
    reel_sample_kernel *sample;
    reel_sample_many_kernel *sample_many;
} clip_kernels;

/* The row for REEL_ISA_BEST is empty, and stands for one that is not available. */
static const clip_kernels built[] = {
    [REEL_ISA_BASELINE] = {reel_sample_baseline, reel_sample_many_baseline},
#ifdef REEL_HAVE_X86
    [REEL_ISA_AVX2] = {reel_sample_avx2, reel_sample_many_avx2},
    [REEL_ISA_AVX512] = {reel_sample_avx512, reel_sample_many_avx512},
#endif
};

static const clip_kernels *kernels_for(reel_isa isa)
{
    const reel_pose_kernels *chosen = reel_pose_kernels_for(isa);
    return &built[chosen ? chosen->isa : REEL_ISA_BEST];
}

reel_sample_kernel *reel_sample_kernel_for(reel_isa isa)
{
    return kernels_for(isa)->sample;
}

reel_sample_many_kernel *reel_sample_many_kernel_for(reel_isa isa)
{
    return kernels_for(isa)->sample_many;
}
