#include "systems/clip/kernels.h"

#include "systems/pose/kernels.h"

reel_sample_kernel *reel_sample_kernel_for(reel_isa isa)
{
    const reel_pose_kernels *chosen = reel_pose_kernels_for(isa);
    if (!chosen)
        return NULL;
#ifdef REEL_HAVE_X86
    if (chosen->isa != REEL_ISA_BASELINE)
        return chosen->isa == REEL_ISA_AVX2 ? reel_sample_avx2 : reel_sample_avx512;
#endif
    return reel_sample_baseline;
}
