/* Prints a hash of what each kernel makes of the random scenes. The lines are the same on every
 * processor, which is checked by running a cross build of this under an emulator. */
#include "tests/kernels/scenes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SCENES = 600
};

static const reel_allocator standard = {0};

static uint64_t absorb(uint64_t hash, const float *floats, size_t count)
{
    const unsigned char *bytes = (const unsigned char *)floats;
    for (size_t i = 0; i < count * sizeof(float); i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static uint64_t digest_sample(const reel_pose_kernels *kernels, test_random *random, uint64_t hash)
{
    channel_scene scene;
    scene_channels(random, &scene);
    const reel_group *group = reel_group_create(&standard, NULL, scene.channels, scene.count,
                                                test_random_chance(random, 20));
    if (!group)
        abort();
    for (uint32_t i = 0; i < 20; i++) {
        alignas(64) float samples[SCENE_SAMPLE_FLOATS];
        const reel_ticks time = scene_time(random, scene.channels[i % scene.count].curve);
        reel_sample_kernel_for(kernels->isa)(&(reel_sample_job){group, time, samples}, 1);
        hash = absorb(hash, samples, group->sample_floats);
    }
    reel_group_release(group);
    scene_channels_release(&scene);
    return hash;
}

static uint64_t digest_blend(const reel_pose_kernels *kernels, test_random *random, uint64_t hash)
{
    blend_scene scene;
    scene_blend(random, &scene);
    alignas(64) float pose[SCENE_POSE_FLOATS];
    alignas(64) float workspace[REEL_WORKSPACE_POSES * SCENE_POSE_FLOATS];
    const reel_blend_buffers buffers = {pose, scene.base, workspace, scene.pose_floats};
    kernels->blend(&buffers, scene.terms, scene.term_count);
    return absorb(hash, pose, scene.pose_floats);
}

static uint64_t digest_world(const reel_pose_kernels *kernels, test_random *random, uint64_t hash)
{
    world_scene scene;
    scene_world(random, &scene);
    reel_skeleton skeleton;
    if (!reel_skeleton_build(&standard, &skeleton, scene.node_count, scene.parents,
                             scene.fixed_locals, scene.eulers))
        abort();
    alignas(64) float matrices[SCENE_MOST_NODES * 16];
    kernels->world(&skeleton, &(reel_world_buffers){scene.pose, scene.root, matrices, matrices}, 0,
                   skeleton.step_count);
    reel_skeleton_release(&standard, &skeleton);
    return absorb(hash, matrices, scene.node_count * (size_t)16);
}

int main(void)
{
    const reel_pose_kernels *kernels = reel_pose_kernels_for(REEL_ISA_BEST);
    test_random random = {1};
    uint64_t sample = 0;
    uint64_t blend = 0;
    uint64_t world = 0;
    for (int scene = 0; scene < SCENES; scene++) {
        sample = digest_sample(kernels, &random, sample);
        blend = digest_blend(kernels, &random, blend);
        world = digest_world(kernels, &random, world);
    }
    printf("sample %016" PRIx64 "\nblend %016" PRIx64 "\nworld %016" PRIx64 "\n", sample, blend,
           world);
    return 0;
}
