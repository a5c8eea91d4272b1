/** @file
 * The instruction sets that the kernels are built for. All give the same bits. Any thread.
 */
#ifndef REEL_ISA_H
#define REEL_ISA_H

#include <reel/base.h>

REEL_BEGIN_DECLS

typedef enum reel_isa {
    REEL_ISA_BEST = 0, /**< The fastest one that the processor has. */
    REEL_ISA_BASELINE, /**< SSE2 on x86-64, NEON on Arm. */
    REEL_ISA_AVX2,
    REEL_ISA_AVX512
} reel_isa;

/** Whether both this build and this processor have it. */
REEL_API bool reel_isa_is_available(reel_isa isa);

/** "best", "baseline", "avx2" or "avx512"; NULL for any other value. */
REEL_API const char *reel_isa_name(reel_isa isa);

REEL_END_DECLS

#endif
