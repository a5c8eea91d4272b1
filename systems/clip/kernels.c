#include "systems/clip/kernels.h"

reel_sample_kernel *reel_sample_kernel_for(reel_isa isa)
{
    static reel_sample_kernel *const built[] = {
        [REEL_ISA_BASELINE] = reel_sample_baseline,
#ifdef REEL_HAVE_X86
        [REEL_ISA_AVX2] = reel_sample_avx2,
        [REEL_ISA_AVX512] = reel_sample_avx512,
#endif
    };
    return built[isa];
}
