/* The matrix kernel: a pose's nodes into world matrices.
 *
 * Local matrices are worked out with a node in each lane, and parked in the nodes' own places in
 * the output. Then each is multiplied by its parent's there, with the columns in the lanes. */
#include "systems/kernels/block.h"
#include "systems/kernels/skeleton.h"
#include "systems/kernels/variant.h"

enum {
    MATRIX_FLOATS = 16
};

static const float identity[MATRIX_FLOATS] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* Writes the top three rows of each node's matrix, row by row. */
REEL_INLINE void park_locals(const float *nodes, float *matrices)
{
    vector t[4];
    vector q[4];
    vector s[4];
    load_rows(nodes + REEL_NODE_TRANSLATION, 3, t);
    load_rows(nodes + REEL_NODE_ROTATION, 4, q);
    load_rows(nodes + REEL_NODE_SCALE, 3, s);

    /* A base, or what a host's system wrote, need not be of unit length. */
    const vector twice = 2.0F / maximum(reel_dot(q, q), splat(REEL_LEAST_SQUARED_LENGTH));
    const vector x2 = q[0] * twice;
    const vector y2 = q[1] * twice;
    const vector z2 = q[2] * twice;
    const vector xx = q[0] * x2, xy = q[0] * y2, xz = q[0] * z2;
    const vector yy = q[1] * y2, yz = q[1] * z2, zz = q[2] * z2;
    const vector wx = q[3] * x2, wy = q[3] * y2, wz = q[3] * z2;

    vector top[4] = {(1.0F - (yy + zz)) * s[0], (xy - wz) * s[1], (xz + wy) * s[2], t[0]};
    scatter(top, matrices, MATRIX_FLOATS);
    vector middle[4] = {(xy + wz) * s[0], (1.0F - (xx + zz)) * s[1], (yz - wx) * s[2], t[1]};
    scatter(middle, matrices + 4, MATRIX_FLOATS);
    vector bottom[4] = {(xz - wy) * s[0], (yz + wx) * s[1], (1.0F - (xx + yy)) * s[2], t[2]};
    scatter(bottom, matrices + 8, MATRIX_FLOATS);
}

/* `count` is how many nodes there are from this run on. */
REEL_INLINE void park_run(const float *run, size_t count, float *matrices)
{
    float spare[REEL_LANES * MATRIX_FLOATS];
    float *output = count < REEL_LANES ? spare : matrices;
    FOR_EACH (part, ROW_PARTS)
        park_locals(run + part * VECTOR_LANES, output + part * VECTOR_LANES * MATRIX_FLOATS);
    if (count < REEL_LANES)
        memcpy(matrices, spare, count * MATRIX_FLOATS * sizeof(float));
}

/* Turns a parked local matrix into the parent's times it. */
REEL_INLINE void compose(const float *parent, float *matrix)
{
    columns axes[3];
    columns rows[3];
    columns world[4 / COLUMNS_AT_ONCE];
    FOR_EACH (i, 3) {
        axes[i] = repeat_column(parent + 4 * i);
        rows[i] = repeat_column(matrix + 4 * i);
    }
    FOR_EACH (part, 4 / COLUMNS_AT_ONCE) {
        const size_t first = part * COLUMNS_AT_ONCE;
        world[part] =
            (axes[0] * spread_row(rows[0], first) + axes[1] * spread_row(rows[1], first)) +
            (axes[2] * spread_row(rows[2], first) + as_last_column(parent + 12, first));
    }
    FOR_EACH (part, 4 / COLUMNS_AT_ONCE)
        store_columns(matrix + part * COLUMNS_AT_ONCE * 4, world[part]);
}

void REEL_KERNEL(multiply)(const float *left, const float *right, float *product)
{
    quad axes[4];
    quad result[4];
    FOR_EACH (i, 4)
        axes[i] = load_quad(left + 4 * i);
    FOR_EACH (i, 4) {
        const float *column = right + 4 * i;
        result[i] = (axes[0] * column[0] + axes[1] * column[1]) +
                    (axes[2] * column[2] + axes[3] * column[3]);
    }
    memcpy(product, result, sizeof result);
}

void REEL_KERNEL(world)(const reel_skeleton *skeleton, const float *pose, const float *root,
                        float *matrices, uint32_t first, uint32_t last)
{
    const size_t nodes = skeleton->node_count;
    const size_t runs = skeleton->step_count / 2;
    for (size_t run = first; run < last && run < runs; run++)
        park_run(pose + run * REEL_NODE_RUN_FLOATS, nodes - run * REEL_LANES,
                 matrices + run * REEL_LANES * MATRIX_FLOATS);
    if (last <= runs)
        return;

    const reel_skeleton_plan *plan = skeleton->plan;
    const size_t end = (last - runs) * REEL_LANES < nodes ? (last - runs) * REEL_LANES : nodes;
    root = root ? root : identity;
    for (size_t i = first > runs ? (first - runs) * REEL_LANES : 0; i < end; i++) {
        const reel_link link = plan->links[i];
        float *matrix = matrices + (size_t)link.node * MATRIX_FLOATS;
        const float *parent =
            link.parent == REEL_NO_NODE ? root : matrices + (size_t)link.parent * MATRIX_FLOATS;
        if (__builtin_expect(link.fixed == REEL_NO_NODE, true))
            compose(parent, matrix);
        else
            REEL_KERNEL(multiply)
        (parent, plan->fixed_locals + (size_t)link.fixed * MATRIX_FLOATS, matrix);
    }
}
