#include "tests/kernels/reference.h"
#include "tests/kernels/scenes.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

static const reel_allocator standard = {0};

/* Takes a point or a direction from a node's space to its parent's. */
static void to_parent(const world_scene *scene, uint32_t node, const float *matrix, double v[4])
{
    const double given[4] = {v[0], v[1], v[2], v[3]};
    if (matrix) {
        for (int r = 0; r < 4; r++) {
            const double row[4] = {matrix[r], matrix[4 + r], matrix[8 + r], matrix[12 + r]};
            v[r] = reference_dot(row, given);
        }
        return;
    }
    const float *lane = scene->pose + node / REEL_LANES * REEL_NODE_RUN_FLOATS + node % REEL_LANES;
    double q[4];
    double turned[4] = {0};
    for (int c = 0; c < 4; c++)
        q[c] = lane[REEL_NODE_ROTATION + c * REEL_LANES];
    for (int c = 0; c < 3; c++)
        turned[c] = given[c] * lane[REEL_NODE_SCALE + c * REEL_LANES];
    if (scene->eulers && scene->eulers[node].order != REEL_EULER_NONE) {
        const float *angles = scene->pose + scene->eulers[node].offset;
        reference_euler((double[]){angles[0], angles[1], angles[2]}, scene->eulers[node].order, q);
    }
    reference_normalise(q);
    reference_multiply(q, turned, turned);
    reference_multiply(turned, (double[]){-q[0], -q[1], -q[2], q[3]}, turned);
    for (int c = 0; c < 3; c++)
        v[c] = turned[c] + given[3] * lane[REEL_NODE_TRANSLATION + c * REEL_LANES];
}

static double error_of(const world_scene *scene, uint32_t node, const float *matrix)
{
    double worst = 0;
    for (int column = 0; column < 4; column++) {
        double v[4] = {0};
        v[column] = 1;
        for (uint32_t at = node; at != UINT32_MAX; at = scene->parents[at])
            to_parent(scene, at, scene->fixed_locals[at], v);
        if (scene->root)
            to_parent(scene, 0, scene->root, v);
        for (int row = 0; row < 4; row++) {
            const double error = fabs(matrix[4 * column + row] - v[row]);
            worst = error <= worst ? worst : error;
        }
    }
    return worst;
}

TEST(random_hierarchies_agree_with_the_reference_and_across_instruction_sets)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        test_random random = {seed};
        world_scene scene;
        scene_world(&random, &scene);
        reel_skeleton skeleton;
        ck_assert(reel_skeleton_build(&standard, &skeleton, scene.node_count, scene.parents,
                                      scene.fixed_locals, scene.eulers));
        alignas(64) float expected[SCENE_MOST_NODES + REEL_LANES][16] = {{0}};
        reel_pose_kernels_for(REEL_ISA_BASELINE)
            ->world(&skeleton,
                    &(reel_world_buffers){scene.pose, scene.root, expected[0], expected[0]}, 0,
                    skeleton.step_count);
        for (uint32_t node = 0; node < scene.node_count; node++) {
            if (!(error_of(&scene, node, expected[node]) < 1e-5))
                ck_abort_msg("seed %d, node %u", (int)seed, node);
        }
        ck_assert_mem_eq(expected[scene.node_count], (float[16]){0}, sizeof expected[0]);

        for (reel_isa isa = REEL_ISA_BASELINE; isa <= REEL_ISA_AVX512; isa++) {
            const reel_pose_kernels *kernels = reel_pose_kernels_for(isa);
            alignas(64) float matrices[SCENE_MOST_NODES + REEL_LANES][16] = {{0}};
            for (uint32_t first = 0, last = 0; kernels && first < skeleton.step_count;
                 first = last) {
                last = first + 1 + test_random_below(&random, skeleton.step_count - first);
                kernels->world(
                    &skeleton,
                    &(reel_world_buffers){scene.pose, scene.root, matrices[0], matrices[0]}, first,
                    last);
            }
            if (kernels && memcmp(matrices, expected, sizeof matrices) != 0)
                ck_abort_msg("seed %d, %s", (int)seed, reel_isa_name(isa));
        }
        reel_skeleton_release(&standard, &skeleton);
    }
}

/* Rotations of unit length take a shorter way, unless one that is not shares their vector. */
static void normalise_most_rotations(test_random *random, world_scene *scene)
{
    for (uint32_t node = 0; node < scene->node_count + REEL_LANES - 1; node++) {
        float *lane = scene->pose + node / REEL_LANES * REEL_NODE_RUN_FLOATS + REEL_NODE_ROTATION +
                      node % REEL_LANES;
        double squared = 0;
        for (size_t c = 0; c < 4; c++)
            squared += (double)lane[c * REEL_LANES] * lane[c * REEL_LANES];
        const double length = test_random_chance(random, 5) ? 1 : sqrt(squared);
        for (size_t c = 0; c < 4; c++)
            lane[c * REEL_LANES] = (float)(lane[c * REEL_LANES] / length);
    }
}

TEST(a_pair_of_rigs_gets_what_each_would_alone)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        test_random random = {seed};
        world_scene scene;
        world_scene other;
        scene_world(&random, &scene);
        scene_world(&random, &other);
        normalise_most_rotations(&random, &scene);
        reel_skeleton skeleton;
        ck_assert(reel_skeleton_build(&standard, &skeleton, scene.node_count, scene.parents,
                                      scene.fixed_locals, scene.eulers));
        const reel_pose_kernels *baseline = reel_pose_kernels_for(REEL_ISA_BASELINE);
        alignas(64) float alone[2][SCENE_MOST_NODES][16] = {{{0}}};
        baseline->world(&skeleton,
                        &(reel_world_buffers){scene.pose, scene.root, alone[0][0], alone[0][0]}, 0,
                        skeleton.step_count);
        baseline->world(&skeleton,
                        &(reel_world_buffers){other.pose, other.root, alone[1][0], alone[1][0]}, 0,
                        skeleton.step_count);
        for (uint32_t node = 0; node < scene.node_count; node++)
            ck_assert_double_lt(error_of(&scene, node, alone[0][node]), 1e-5);

        for (reel_isa isa = REEL_ISA_BASELINE; isa <= REEL_ISA_AVX512; isa++) {
            if (!reel_pose_kernels_for(isa) || !reel_skeleton_is_small(&skeleton))
                continue;
            alignas(64) float paired[2][SCENE_MOST_NODES][16] = {{{0}}};
            const reel_world_buffers pair[2] = {
                {scene.pose, scene.root, paired[0][0], alone[0][0]},
                {other.pose, other.root, paired[1][0], alone[0][0]}};
            reel_pose_kernels_for(isa)->world_pair(&skeleton, pair);
            if (memcmp(paired, alone, sizeof alone) != 0)
                ck_abort_msg("seed %d, %s", (int)seed, reel_isa_name(isa));
        }
        reel_skeleton_release(&standard, &skeleton);
    }
}

TEST(a_nodes_rotation_is_read_from_its_angles_or_its_lanes)
{
    const reel_euler_node eulers[2] = {[1] = {REEL_NODE_RUN_FLOATS, REEL_EULER_ZYX}};
    const float pose[REEL_NODE_RUN_FLOATS + 3] = {[REEL_NODE_ROTATION] = 1,
                                                  [REEL_NODE_RUN_FLOATS + 1] = 180};
    reel_skeleton skeleton;
    ck_assert(
        reel_skeleton_build(&standard, &skeleton, 2, (uint32_t[]){REEL_NO_NODE, 0}, NULL, eulers));
    for (uint32_t node = 0; node < 2; node++) {
        float rotation[4];
        reel_skeleton_rotation(&skeleton, pose, node, rotation);
        for (uint32_t c = 0; c < 4; c++)
            ck_assert_float_eq(rotation[c], c == node ? 1 : 0);
    }
    reel_skeleton_release(&standard, &skeleton);
}

TEST(a_long_chain_listed_from_its_tip_adds_up_its_translations)
{
    enum {
        NODES = 50000
    };
    uint32_t *parents = malloc(NODES * sizeof *parents);
    float *pose = aligned_alloc(64, NODES * 10 * sizeof(float));
    float *matrices = aligned_alloc(64, NODES * 16 * sizeof(float));
    for (uint32_t node = 0; node < NODES; node++)
        parents[node] = node + 1 < NODES ? node + 1 : UINT32_MAX;
    for (size_t at = 0; at < NODES * 10; at++) {
        const size_t row = at % REEL_NODE_RUN_FLOATS / REEL_LANES;
        pose[at] = row == 0 || row >= 6 ? 1.0F : 0.0F;
    }
    reel_skeleton skeleton;
    ck_assert(reel_skeleton_build(&standard, &skeleton, NODES, parents, NULL, NULL));
    reel_pose_kernels_for(REEL_ISA_BEST)
        ->world(&skeleton, &(reel_world_buffers){pose, NULL, matrices, matrices}, 0,
                skeleton.step_count);
    ck_assert_float_eq(matrices[12], NODES);
    reel_skeleton_release(&standard, &skeleton);
    free(matrices);
    free(pose);
    free(parents);
}

TEST_LOOP(a_skeleton_that_runs_out_of_memory_leaks_nothing, 2)
{
    test_heap heap = {0};
    const reel_allocator allocator = test_heap_allocator(&heap);
    test_heap_fail_at(&heap, (size_t)iteration);
    reel_skeleton skeleton;
    ck_assert(
        !reel_skeleton_build(&allocator, &skeleton, 2, (uint32_t[]){1, UINT32_MAX}, NULL, NULL));
    reel_skeleton_release(&allocator, &skeleton);
    ASSERT_NO_LEAKS(&heap);
}
