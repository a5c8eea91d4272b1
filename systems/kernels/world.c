/* The matrix kernel: a pose's nodes into world matrices.
 *
 * Local matrices are worked out a run at a time, with a node in each lane, when the first of them
 * is needed. Each is then multiplied by its parent's world matrix, with the columns in the lanes.
 */
#include "systems/kernels/block.h"
#include "systems/kernels/skeleton.h"
#include "systems/kernels/variant.h"

#include <stdalign.h>

/* Keeps one row of each lane's matrix as four floats, for nodes 0, 4, 1, 5 and so on. */
REEL_INLINE void keep_row(vector elements[4], float *row)
{
    transpose(elements);
    FOR_EACH (i, 4)
        store(row + i * REEL_LANES, elements[i]);
}

static const float identity[REEL_MATRIX_FLOATS] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* Keeps the top three rows of the nodes' local matrices. */
REEL_INLINE void make_locals(const float *nodes, float *kept)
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
    keep_row(top, kept);
    vector middle[4] = {(xy + wz) * s[0], (1.0F - (xx + zz)) * s[1], (yz - wx) * s[2], t[1]};
    keep_row(middle, kept + REEL_KEPT_ROW_FLOATS);
    vector bottom[4] = {(xz - wy) * s[0], (yz + wx) * s[1], (1.0F - (xx + yy)) * s[2], t[2]};
    keep_row(bottom, kept + 2 * REEL_KEPT_ROW_FLOATS);
}

REEL_INLINE void compose(const float *parent, const float *local, float *matrix)
{
    columns axes[3];
    columns rows[3];
    columns world[4 / COLUMNS_AT_ONCE];
    FOR_EACH (i, 3) {
        axes[i] = repeat_column(parent + 4 * i);
        rows[i] = repeat_column(local + i * REEL_KEPT_ROW_FLOATS);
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

REEL_INLINE void multiply(const float *left, const float *right, float *product)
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

void REEL_KERNEL(multiply)(const float *left, const float *right, float *product)
{
    multiply(left, right, product);
}

void REEL_KERNEL(world)(const reel_skeleton *skeleton, const float *pose, const float *root,
                        float *matrices, uint32_t first, uint32_t last)
{
    if (first >= last)
        return;
    const reel_skeleton_plan *plan = skeleton->plan;
    const size_t end =
        last < skeleton->step_count ? last * (size_t)REEL_LANES : skeleton->node_count;
    root = root ? root : identity;

    alignas(REEL_ROW_BYTES) float kept[REEL_KEPT_RUNS * REEL_KEPT_RUN_FLOATS];
    uint32_t kept_runs[REEL_KEPT_RUNS];
    FOR_EACH (i, REEL_KEPT_RUNS / VECTOR_LANES)
        memset(kept_runs + i * VECTOR_LANES, 0xff, sizeof(vector));
    const bool resumed = first > 0; /* then what the plan expects to be at hand is not */

    /* A crowd's matrices are seldom in the cache, and links jump about too much to be foreseen. */
    for (size_t node = 0; !resumed && node < end; node++)
        __builtin_prefetch(matrices + node * REEL_MATRIX_FLOATS, 1);

    for (const reel_link *link = plan->links + first * (size_t)REEL_LANES; link < plan->links + end;
         link++) {
        float *matrix = matrices + link->matrix;
        if (__builtin_expect(!(link->special | resumed), true)) {
            compose(matrices + link->parent, kept + link->local, matrix);
            continue;
        }
        const float *parent = link->parent == REEL_NO_NODE ? root : matrices + link->parent;
        if (link->fixed != REEL_NO_NODE) {
            multiply(parent, plan->fixed_locals + link->fixed, matrix);
            continue;
        }
        const size_t run = link->matrix / (REEL_LANES * REEL_MATRIX_FLOATS);
        const size_t slot = run % REEL_KEPT_RUNS;
        if (kept_runs[slot] != run) {
            kept_runs[slot] = (uint32_t)run;
            FOR_EACH (part, ROW_PARTS)
                make_locals(pose + run * REEL_NODE_RUN_FLOATS + part * VECTOR_LANES,
                            kept + slot * REEL_KEPT_RUN_FLOATS + part * VECTOR_LANES);
        }
        compose(parent, kept + link->local, matrix);
    }
}
