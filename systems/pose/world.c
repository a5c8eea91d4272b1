/* The matrix kernel: a pose's nodes into world matrices.
 *
 * Local matrices are worked out a run at a time, with a node in each lane: as many as can be kept
 * at the start, and the rest when they are needed. Each is then multiplied by its parent's world
 * matrix, with the columns in the lanes. */
#include "systems/pose/block.h"
#include "systems/pose/kernels.h"
#include "systems/pose/skeleton_data.h"

#include <stdalign.h>

/* Keeps one row of each lane's matrix as four floats, for nodes 0, 4, 1, 5 and so on. */
REEL_INLINE void keep_row(vector elements[4], float *row)
{
    transpose(elements);
    FOR_EACH (i, 4)
        store(row + i * REEL_LANES, elements[i]);
}

static const float identity[REEL_MATRIX_FLOATS] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* A base, or what a host's system wrote, need not be of unit length. Nearly all rotations are, and
 * behind a branch nothing waits for their lengths. */
REEL_INLINE vector twice_the_inverse(vector squared_length)
{
    const int_vector unit = is_unit(squared_length);
    if (__builtin_expect(all_of(unit), true))
        return splat(2);
    return choose(unit, splat(2), 2.0F / maximum(squared_length, splat(REEL_LEAST_SQUARED_LENGTH)));
}

/* Exporters leave components such as 1e-23 in rotations. They turn nothing, but their products are
 * subnormal, which costs some processors a hundred cycles each. */
REEL_INLINE vector zero_if_tiny(vector component)
{
    return keep(~(absolute(component) < 0x1p-60F), component);
}

/* Keeps the top three rows of the nodes' local matrices. */
REEL_INLINE void make_locals(const float *nodes, const vector q[4], float *kept)
{
    vector t[4];
    vector s[4];
    load_rows(nodes + REEL_NODE_TRANSLATION, 3, t);
    load_rows(nodes + REEL_NODE_SCALE, 3, s);

    const vector twice = twice_the_inverse(reel_dot(q, q));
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

REEL_INLINE void take_angles(const reel_euler_run *run, const float *pose, size_t first,
                             vector q[4])
{
    float angles[3 * REEL_LANES];
    vector degrees[4];
    FOR_EACH (c, 3) {
        FOR_EACH (lane, VECTOR_LANES)
            angles[c * REEL_LANES + lane] = pose[run->nodes[first + lane].offset + c];
    }
    load_rows(angles, 3, degrees);
    take_euler_lanes(&run->lanes, first, degrees, q);
}

REEL_INLINE void make_runs(const reel_euler_run *eulers, const float *pose, size_t first,
                           size_t end, float *kept)
{
    for (size_t run = first; run < end; run++) {
        for (size_t part = 0; part < ROW_PARTS; part++) {
            const float *nodes = pose + run * REEL_NODE_RUN_FLOATS + part * VECTOR_LANES;
            vector q[4];
            load_rows(nodes + REEL_NODE_ROTATION, 4, q);
            if (eulers && eulers[run].lanes.mask)
                take_angles(&eulers[run], pose, part * VECTOR_LANES, q);
            FOR_EACH (c, 4)
                q[c] = zero_if_tiny(q[c]);
            make_locals(nodes, q,
                        kept + run % REEL_KEPT_RUNS * REEL_KEPT_RUN_FLOATS + part * VECTOR_LANES);
        }
    }
}

static __attribute__((noinline)) void keep_runs(const reel_skeleton_data *data, const float *pose,
                                                size_t first, size_t end, float *kept)
{
    if (data->euler_runs)
        make_runs(data->euler_runs, pose, first, end, kept);
    else
        make_runs(NULL, pose, first, end, kept);
}

REEL_INLINE void compose(const float *parent, const float *local, float *matrix)
{
    columns axes[3];
    columns rows[3];
    columns world[MATRIX_PARTS];
    FOR_EACH (i, 3) {
        axes[i] = repeat_column(parent + 4 * i);
        rows[i] = repeat_column(local + i * REEL_KEPT_ROW_FLOATS);
    }
    FOR_EACH (part, MATRIX_PARTS) {
        const size_t first = part * COLUMNS_AT_ONCE;
        world[part] =
            (axes[0] * spread_row(rows[0], first) + axes[1] * spread_row(rows[1], first)) +
            (axes[2] * spread_row(rows[2], first) + as_last_column(parent + 12, first));
    }
    store_matrix(matrix, world);
}

/* For a node that has a fixed matrix, or whose local one is kept. */
REEL_INLINE void compose_special(const reel_skeleton_data *data, const reel_skeleton_node *node,
                                 const float *kept, const float *root, float *matrices)
{
    const float *parent = node->parent != REEL_NO_NODE ? matrices + node->parent
                          : root                       ? root
                                                       : identity;
    if (node->fixed != REEL_NO_NODE)
        multiply(parent, data->fixed_locals + node->fixed, matrices + node->matrix);
    else
        compose(parent, kept + node->local, matrices + node->matrix);
}

REEL_INLINE void fetch_upcoming(const reel_world_buffers *rig, size_t node)
{
    enum {
        NODE_FLOATS = REEL_MATRIX_FLOATS + REEL_NODE_RUN_FLOATS / REEL_LANES
    };
    __builtin_prefetch(rig->upcoming + node * NODE_FLOATS, 1);
    __builtin_prefetch(rig->upcoming + node * NODE_FLOATS + NODE_FLOATS / 2, 1);
}

void REEL_KERNEL(world)(const reel_skeleton *skeleton, const reel_world_buffers *buffers,
                        uint32_t first, uint32_t last)
{
    if (first >= last)
        return;
    const reel_skeleton_data *data = skeleton->data;
    const size_t end =
        last < skeleton->step_count ? last * (size_t)REEL_LANES : skeleton->node_count;
    const bool resumed = first > 0; /* then what the data expects to be at hand is not */

    const reel_world_buffers rig = *buffers;
    alignas(REEL_ROW_BYTES) float kept[REEL_KEPT_RUNS * REEL_KEPT_RUN_FLOATS];
    uint32_t kept_runs[REEL_KEPT_RUNS];
    for (uint32_t slot = 0; slot < REEL_KEPT_RUNS; slot++)
        kept_runs[slot] = resumed ? REEL_NO_NODE : slot;
    if (!resumed)
        keep_runs(data, rig.pose, 0,
                  reel_skeleton_is_small(skeleton) ? skeleton->step_count : REEL_KEPT_RUNS, kept);

    for (size_t at = first * (size_t)REEL_LANES; at < end; at++) {
        const reel_skeleton_node *node = &data->nodes[at];
        fetch_upcoming(&rig, at);
        if (__builtin_expect(!(node->special | resumed), true)) {
            compose(rig.matrices + node->parent, kept + node->local, rig.matrices + node->matrix);
            continue;
        }
        const uint32_t run = node->matrix / (REEL_LANES * REEL_MATRIX_FLOATS);
        if (node->fixed == REEL_NO_NODE && kept_runs[run % REEL_KEPT_RUNS] != run) {
            kept_runs[run % REEL_KEPT_RUNS] = run;
            keep_runs(data, rig.pose, run, run + 1, kept);
        }
        compose_special(data, node, kept, rig.root, rig.matrices);
    }
}

/* Down a chain each product waits for the last, and the other rig's fill those gaps. */
void REEL_KERNEL(world_pair)(const reel_skeleton *skeleton, const reel_world_buffers pair[2])
{
    enum {
        /* Not a whole number of pages, which would put both rigs' rows in the same cache sets. */
        KEPT_FLOATS = REEL_KEPT_RUNS * REEL_KEPT_RUN_FLOATS + 13 * REEL_MATRIX_FLOATS
    };
    const reel_skeleton_data *data = skeleton->data;
    const reel_world_buffers rigs[2] = {pair[0], pair[1]}; /* a copy can stay in registers */
    alignas(REEL_ROW_BYTES) float kept[2][KEPT_FLOATS];
    FOR_EACH (i, 2)
        keep_runs(data, rigs[i].pose, 0, skeleton->step_count, kept[i]);

    for (size_t at = 0, count = skeleton->node_count; at < count; at++) {
        const reel_skeleton_node *node = &data->nodes[at];
        FOR_EACH (i, 2)
            fetch_upcoming(&rigs[i], at);
        if (__builtin_expect(node->special, false)) {
            FOR_EACH (i, 2)
                compose_special(data, node, kept[i], rigs[i].root, rigs[i].matrices);
            continue;
        }
        const size_t parent = node->parent, local = node->local, matrix = node->matrix;
        FOR_EACH (i, 2)
            compose(rigs[i].matrices + parent, kept[i] + local, rigs[i].matrices + matrix);
    }
}
