/* Random inputs for the kernels, the same on every machine. They lean on the awkward cases. */
#ifndef TESTS_KERNELS_SCENES_H
#define TESTS_KERNELS_SCENES_H

#include "systems/clip/kernels.h"
#include "systems/pose/kernels.h"
#include "tests/support/random.h"

#include <stdalign.h>

enum {
    SCENE_POSE_FLOATS = 20 * REEL_LANES,
    SCENE_SAMPLE_FLOATS = SCENE_POSE_FLOATS + 6 * REEL_LANES, /* with room for angles */
    SCENE_MOST_CHANNELS = 8 * REEL_LANES,
    SCENE_MOST_WIDTH = 20,
    SCENE_MOST_TERMS = 6,
    SCENE_MOST_NODES = 600,
    SCENE_NODE_FLOATS = (SCENE_MOST_NODES / REEL_LANES + 1) * REEL_NODE_RUN_FLOATS
};

/* The blocks of the scenes' poses, in order. */
extern const reel_block_kind scene_blocks[];

/* What the curves of one scene have in common. */
typedef struct curve_recipe {
    reel_curve_style style;
    uint32_t most_keys;
    uint64_t time_seed; /* curves with the same one, other than zero, share their key times */
    reel_ticks longest_gap;
    bool unit_rotations;
    bool extrapolates;
} curve_recipe;

curve_recipe scene_recipe(test_random *random);
const reel_curve *scene_curve(test_random *random, curve_recipe recipe, reel_type type,
                              uint32_t width);

/* On a key, a tick from one, between two, or outside them all. */
reel_ticks scene_time(test_random *random, const reel_curve *curve);

/* Channels of every kind, in no order, with at least one. */
typedef struct channel_scene {
    reel_group_channel channels[SCENE_MOST_CHANNELS];
    uint32_t count;
    uint32_t euler_percent; /* of the rotations */
} channel_scene;

void scene_channels(test_random *random, channel_scene *scene);
void scene_channels_release(channel_scene *scene);

typedef struct blend_scene {
    alignas(64) float base[SCENE_POSE_FLOATS];
    alignas(64) float samples[SCENE_MOST_TERMS][SCENE_POSE_FLOATS];
    reel_move moves[SCENE_MOST_TERMS][16];
    reel_blend_input terms[SCENE_MOST_TERMS];
    size_t term_count;
    uint32_t pose_floats;
} blend_scene;

void scene_blend(test_random *random, blend_scene *scene);

typedef struct world_scene {
    alignas(64) float pose[SCENE_NODE_FLOATS + 3 * SCENE_MOST_NODES];
    float matrices[SCENE_MOST_NODES + 1][16];
    const float *fixed_locals[SCENE_MOST_NODES];
    reel_euler_node euler_nodes[SCENE_MOST_NODES];
    const reel_euler_node *eulers; /* those, or NULL */
    const float *root;
    uint32_t parents[SCENE_MOST_NODES];
    uint32_t node_count;
} world_scene;

void scene_world(test_random *random, world_scene *scene);

#endif
