/* The skin kernel: each joint's matrix times its inverse bind matrix, with the columns in the
 * lanes, and the box around the joints. */
#include "systems/pose/block.h"
#include "systems/pose/kernels.h"

#include <math.h>

REEL_INLINE void skin_joints(const reel_skin_job *job, reel_matrix_form form, bool is_reduced)
{
    quad least = {INFINITY, INFINITY, INFINITY, INFINITY};
    quad most = -least;
    for (size_t joint = 0; joint < job->joint_count; joint++) {
        const size_t node = job->joints[joint];
        const float *world = job->matrices + node * REEL_MATRIX_FLOATS;
        columns product[MATRIX_PARTS];
        float carried[REEL_MATRIX_FLOATS];
        if (is_reduced && job->carriers[node] != node) {
            multiply(job->matrices + job->carriers[node] * (size_t)REEL_MATRIX_FLOATS,
                     job->offsets + node * REEL_MATRIX_FLOATS, carried);
            world = carried;
        }
        least = least_of_quads(load_quad(world + 12), least);
        most = most_of_quads(load_quad(world + 12), most);
        multiply_columns(world, job->inverse_binds + joint * REEL_MATRIX_FLOATS, product);
        __builtin_prefetch(job->upcoming + joint * job->stride, 1);
        if (form == REEL_MATRIX_3X4)
            store_top_rows(job->output + joint * job->stride, product);
        else
            store_matrix(job->output + joint * job->stride, product);
    }
    if (job->bounds)
        *job->bounds = (reel_bounds){{least[0], least[1], least[2]}, {most[0], most[1], most[2]}};
}

void REEL_KERNEL(skin)(const reel_skin_job *given)
{
    const reel_skin_job job = *given; /* a copy can stay in registers */
    if (job.carriers)
        skin_joints(&job, job.form, true);
    else if (job.form == REEL_MATRIX_3X4)
        skin_joints(&job, REEL_MATRIX_3X4, false);
    else
        skin_joints(&job, REEL_MATRIX_4X4, false);
}
