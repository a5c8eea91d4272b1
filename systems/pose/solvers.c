/* The aim and reach kernels, with a job in each lane.
 *
 * Each finds rotations in the space of the matrices, and turns the matrices beneath a joint with
 * one product each. So a goal is met exactly under any scale, and no matrix is inverted. */
#include "systems/pose/geometry.h"
#include "systems/pose/kernels.h"
#include "systems/pose/skeleton_data.h"

#include <stddef.h>

/* The jobs of one vector. The last fills the spare lanes. */
typedef struct batch {
    const reel_solver_job *jobs[VECTOR_LANES];
    size_t count;
    vec3 goal, hint;
    vector weight;
} batch;

/* One node of each job. */
typedef struct joints {
    uint32_t nodes[VECTOR_LANES];
    const void *matrices[VECTOR_LANES];
} joints;

REEL_INLINE vec3 gather3(const void *const *starts, size_t bytes)
{
    const void *lanes[VECTOR_LANES];
    vector rows[4];
    FOR_EACH (lane, VECTOR_LANES)
        lanes[lane] = (const char *)starts[lane] + bytes;
    gather(lanes, rows);
    return (vec3){rows[0], rows[1], rows[2]};
}

#define GATHER_FIELD(of, field) \
    gather3((const void *const *)(of)->jobs, offsetof(reel_solver_job, field))

REEL_INLINE vec3 column(const joints *of, size_t index)
{
    return gather3(of->matrices, index * sizeof(quad));
}

static void begin_batch(batch *made, const reel_solver_job *jobs, size_t count)
{
    made->count = count < VECTOR_LANES ? count : VECTOR_LANES;
    FOR_EACH (lane, VECTOR_LANES) {
        made->jobs[lane] = &jobs[lane < count ? lane : count - 1];
        made->weight[lane] = made->jobs[lane]->weight;
    }
    made->goal = GATHER_FIELD(made, goal);
    made->hint = GATHER_FIELD(made, hint);
}

/* The parents of `below`, or without that the jobs' own nodes. */
REEL_INLINE void find_joints(const batch *all, const joints *below, joints *found)
{
    FOR_EACH (lane, VECTOR_LANES) {
        const reel_posed *pose = &all->jobs[lane]->pose;
        found->nodes[lane] =
            below ? pose->skeleton->links[below->nodes[lane]].parent : all->jobs[lane]->node;
        found->matrices[lane] = &pose->matrices[found->nodes[lane]];
    }
}

static void copy_angles_to_lanes(const reel_posed *pose, uint32_t node)
{
    float rotation[4];
    reel_skeleton_rotation(pose->skeleton, pose->values, node, rotation);
    for (size_t row = 0; row < 4; row++)
        pose->values[reel_node_lane(node) + REEL_NODE_ROTATION + row * REEL_LANES] = rotation[row];
}

/* Gives the joints' values a turn that is in the space of the matrices, before those have moved. */
static void turn_values(const batch *all, const joints *turned, quat turn)
{
    const vec3 x = unit(column(turned, 0)), y = unit(column(turned, 1));
    const vec3 z = unit(column(turned, 2));
    const vec3 axis = {dot(x, turn.axis), dot(y, turn.axis), dot(z, turn.axis)};

    /* The rotation and the scale, which are neighbours in a pose. */
    float rows[7][VECTOR_LANES];
    float *lanes[VECTOR_LANES];
    FOR_EACH (lane, VECTOR_LANES) {
        const reel_posed *pose = &all->jobs[lane]->pose;
        lanes[lane] = pose->values + reel_node_lane(turned->nodes[lane]) + REEL_NODE_ROTATION;
        if (__builtin_expect(pose->skeleton->data->euler_runs != NULL, false))
            copy_angles_to_lanes(pose, turned->nodes[lane]);
        FOR_EACH (row, 7)
            rows[row][lane] = lanes[lane][row * REEL_LANES];
    }
    const int_vector flips[3] = {load(rows[4]) < 0, load(rows[5]) < 0, load(rows[6]) < 0};
    const int_vector is_mirrored = dot(cross(x, y), z) < 0;
    const quat own = {{negate_where(flips[1] ^ flips[2] ^ is_mirrored, axis.x),
                       negate_where(flips[2] ^ flips[0] ^ is_mirrored, axis.y),
                       negate_where(flips[0] ^ flips[1] ^ is_mirrored, axis.z)},
                      turn.w + 1e-15F}; /* so that it has a length */
    const quat result = after((quat){{load(rows[0]), load(rows[1]), load(rows[2])}, load(rows[3])},
                              normalised(own));
    vector turned_rows[4] = {result.axis.x, result.axis.y, result.axis.z, result.w};
    transpose(turned_rows);
    for (size_t lane = 0; lane < all->count; lane++) {
        const reel_posed *pose = &all->jobs[lane]->pose;
        const float *rotation = (const float *)&turned_rows[lane % 4] + lane / 4 * 4;
        FOR_EACH (row, 4)
            lanes[lane][row * REEL_LANES] = rotation[row];
        if (__builtin_expect(pose->skeleton->data->euler_runs != NULL, false))
            reel_skeleton_set_rotation(pose->skeleton, pose->values, turned->nodes[lane], rotation);
    }
}

/* The four columns of each lane's rigid motion. */
typedef struct motions {
    vector columns[4][4]; /* by column, and then transposed */
} motions;

/* A turn about `from`, and a move from there to `to`. */
static void make_motions(motions *made, quat turn, vec3 from, vec3 to)
{
    const vec3 a = turn.axis;
    const vec3 twice = plus(a, a);
    const vec3 w = scaled(twice, turn.w);
    const vec3 squares = {a.x * twice.x, a.y * twice.y, a.z * twice.z};
    const vector xy = a.x * twice.y, yz = a.y * twice.z, zx = a.z * twice.x;
    vec3 c[4] = {{1.0F - (squares.y + squares.z), xy + w.z, zx - w.y},
                 {xy - w.z, 1.0F - (squares.z + squares.x), yz + w.x},
                 {zx + w.y, yz - w.x, 1.0F - (squares.x + squares.y)}};
    c[3] = minus(to, plus(plus(scaled(c[0], from.x), scaled(c[1], from.y)), scaled(c[2], from.z)));
    FOR_EACH (i, 4) {
        vector rows[4] = {c[i].x, c[i].y, c[i].z, splat(i == 3)};
        transpose(rows);
        memcpy(made->columns[i], rows, sizeof rows);
    }
}

/* Moves the matrices of a stretch of one job's nodes, in depth-first order. */
REEL_INLINE void move_matrices(const reel_posed *pose, const motions *all, size_t lane,
                               uint32_t first, uint32_t end)
{
    vector by[4];
    FOR_EACH (i, 4) {
        const float *own = (const float *)&all->columns[i][lane % 4] + lane / 4 * 4;
        by[i] = load_quads((const void *const[]){own, own});
    }
    const uint32_t *nodes = pose->skeleton->depth_first;
    for (reel_matrix *matrices = pose->matrices; first < end; first++) {
        float *matrix = matrices[nodes[first]].m;
        FOR_EACH (part, 4 / QUADS) {
            const vector c = load(matrix + part * VECTOR_LANES);
            store(matrix + part * VECTOR_LANES, (by[0] * SHUFFLE_QUADS(c, c, 0, 0, 0, 0) +
                                                 by[1] * SHUFFLE_QUADS(c, c, 1, 1, 1, 1)) +
                                                    (by[2] * SHUFFLE_QUADS(c, c, 2, 2, 2, 2) +
                                                     by[3] * SHUFFLE_QUADS(c, c, 3, 3, 3, 3)));
        }
    }
}

static void aim(const batch *all)
{
    joints aimed;
    find_joints(all, NULL, &aimed);
    const vec3 own = GATHER_FIELD(all, axis);
    const vec3 y = column(&aimed, 1);
    const vec3 front = unit(plus(plus(scaled(column(&aimed, 0), own.x), scaled(y, own.y)),
                                 scaled(column(&aimed, 2), own.z)));
    const vec3 goal = either(unit(all->goal), front);
    const quat swing = arc(front, goal, across(y, front));
    const quat roll = arc(across(rotated(swing, y), goal), across(all->hint, goal), goal);
    const quat turn = share_of(after(roll, swing), all->weight);

    motions moved;
    const vec3 pivot = column(&aimed, 3);
    make_motions(&moved, turn, pivot, pivot);
    turn_values(all, &aimed, turn);
    for (size_t lane = 0; lane < all->count; lane++) {
        const reel_posed *pose = &all->jobs[lane]->pose;
        const reel_node_links *links = &pose->skeleton->links[aimed.nodes[lane]];
        move_matrices(pose, &moved, lane, links->first, links->first + links->count);
    }
}

/* The turns of a limb's two joints. The second is made first, while the limb is where it was. */
static void solve_limb(const batch *all, vec3 upper, vec3 lower, quat turns[2])
{
    const vector a = square_root(dot(upper, upper)), b = square_root(dot(lower, lower));
    const vector distance =
        minimum(maximum(square_root(dot(all->goal, all->goal)), absolute(a - b)), a + b);
    upper = unit(upper);
    lower = unit(lower);
    const vec3 present = either(unit(plus(scaled(upper, a), scaled(lower, b))), upper);
    const vec3 along = either(unit(all->goal), present);
    vec3 bend = across(all->hint, along);
    if (!all_of(~is_zero(bend))) {
        const vec3 present_bend = across(upper, present);
        bend = either(bend, rotated(arc(present, along, present_bend), present_bend));
        bend = either(bend, any_across(along));
    }

    /* Where the middle joint goes, by the law of cosines. Out of reach it is exactly in line. */
    const vector twice = maximum(distance + distance, splat(0x1p-60F));
    const vector x = (distance * distance + (a - b) * (a + b)) / twice;
    const vector y =
        square_root(maximum(((a + b) - distance) * ((a + b) + distance), splat(0))) *
        (square_root(maximum((distance - (a - b)) * (distance + (a - b)), splat(0))) / twice);
    const vec3 middle =
        choose3(distance > 0, plus(scaled(along, x), scaled(bend, y)), scaled(bend, a));
    const vec3 new_upper = unit(middle);
    const vec3 new_lower = unit(minus(scaled(along, distance), middle));

    /* The upper bone twists to keep the joint a hinge, unless the limb is too straight for one. */
    const vec3 hinge = cross(upper, lower);
    const vec3 new_hinge = cross(bend, along);
    const quat swing = arc(upper, new_upper, new_hinge);
    const quat twist = arc(across(rotated(swing, hinge), new_upper), new_hinge, new_upper);
    const vector trust =
        keep(dot(hinge, hinge) > 1e-8F, minimum(dot(hinge, hinge) * 400.0F, splat(1)));
    turns[0] = after(share_of(twist, trust), swing);
    turns[1] =
        arc(lower, rotated(inverse(turns[0]), new_lower), rotated(inverse(turns[0]), new_hinge));
}

static void reach(const batch *all)
{
    joints tip, middle, top;
    find_joints(all, NULL, &tip);
    find_joints(all, &tip, &middle);
    find_joints(all, &middle, &top);
    const vec3 pivot = column(&top, 3), joint = column(&middle, 3);
    quat turns[2];
    solve_limb(all, minus(joint, pivot), minus(column(&tip, 3), joint), turns);
    FOR_EACH (i, 2)
        turns[i] = share_of(turns[i], all->weight);

    motions moved[2];
    make_motions(&moved[0], turns[0], pivot, pivot);
    make_motions(&moved[1], after(turns[0], turns[1]), joint,
                 plus(pivot, rotated(turns[0], minus(joint, pivot))));
    turn_values(all, &top, turns[0]);
    turn_values(all, &middle, turns[1]);
    for (size_t lane = 0; lane < all->count; lane++) {
        const reel_posed *pose = &all->jobs[lane]->pose;
        const reel_node_links limb = pose->skeleton->links[top.nodes[lane]];
        const reel_node_links lower = pose->skeleton->links[middle.nodes[lane]];
        move_matrices(pose, &moved[0], lane, limb.first, lower.first);
        move_matrices(pose, &moved[0], lane, lower.first + lower.count, limb.first + limb.count);
        move_matrices(pose, &moved[1], lane, lower.first, lower.first + lower.count);
    }
}

static void solve_all(void (*solve)(const batch *), const reel_solver_job *jobs, size_t count)
{
    for (size_t first = 0; first < count; first += VECTOR_LANES) {
        batch all;
        begin_batch(&all, jobs + first, count - first);
        solve(&all);
    }
}

void REEL_KERNEL(aim)(const reel_solver_job *jobs, size_t count)
{
    solve_all(aim, jobs, count);
}

void REEL_KERNEL(reach)(const reel_solver_job *jobs, size_t count)
{
    solve_all(reach, jobs, count);
}
