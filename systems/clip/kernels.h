/* The kernel that samples a group: one source, built for each instruction set, with the same bits
 * from all, and the same as reel_curve_sample() gives. */
#ifndef REEL_CLIP_KERNELS_H
#define REEL_CLIP_KERNELS_H

#include "systems/clip/group.h"
#include "systems/pose/variant.h"

#include <reel/isa.h>

/* Writes the group's `sample_floats`, which are row-aligned, for a time that counts from its
 * sections' start. */
typedef void reel_sample_kernel(const reel_group *group, reel_ticks time, float *samples);

REEL_DECLARE_KERNEL(reel_sample_kernel, sample);

/* NULL if this processor or this build lacks the instruction set. */
reel_sample_kernel *reel_sample_kernel_for(reel_isa isa);

#endif
