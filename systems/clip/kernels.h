/* The kernel that samples a group: one source, built for each instruction set, with the same bits
 * from all, and the same as reel_curve_sample() gives. */
#ifndef REEL_CLIP_KERNELS_H
#define REEL_CLIP_KERNELS_H

#include "systems/clip/group.h"
#include "systems/pose/variant.h"

#include <reel/isa.h>

typedef struct reel_sample_job {
    const reel_group *group;
    reel_ticks time; /* from its sections' start */
    float *samples;  /* room for the group's `sample_floats`, row-aligned */
} reel_sample_job;

/* Several jobs are much faster together if their groups are small or the same. It takes
 * REEL_SAMPLE_JOBS at a time, so a longer list gains nothing more. */
typedef void reel_sample_kernel(const reel_sample_job *jobs, size_t count);

enum {
    REEL_SAMPLE_JOBS = 16
};

REEL_DECLARE_KERNEL(reel_sample_kernel, sample);

/* For the `isa` of some reel_pose_kernels. */
reel_sample_kernel *reel_sample_kernel_for(reel_isa isa);

#endif
