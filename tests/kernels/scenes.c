#include "tests/kernels/scenes.h"

#include "systems/pose/rotation.h"

#include <stdlib.h>

#define PICK(random, array) ((array)[test_random_below(random, sizeof(array) / sizeof((array)[0]))])

static const reel_allocator standard = {0};

const reel_block_kind scene_blocks[] = {REEL_BLOCK_SCALAR, REEL_BLOCK_SCALAR,   REEL_BLOCK_SCALAR,
                                        REEL_BLOCK_SCALAR, REEL_BLOCK_VECTOR,   REEL_BLOCK_ROTATION,
                                        REEL_BLOCK_VECTOR, REEL_BLOCK_ROTATION, REEL_BLOCK_STEPPED};

enum {
    POSE_BLOCKS = sizeof scene_blocks / sizeof scene_blocks[0],
    SCALAR_FLOATS = 4 * REEL_LANES
};

static void fill(test_random *random, float *floats, size_t count, float magnitude)
{
    for (size_t i = 0; i < count; i++) {
        floats[i] = test_random_float(random, -magnitude, magnitude);
        if (test_random_chance(random, 4))
            floats[i] *= 0.0F; /* of either sign */
    }
}

curve_recipe scene_recipe(test_random *random)
{
    static const reel_curve_style styles[] = {
        REEL_CURVE_STILL,  REEL_CURVE_STEP,    REEL_CURVE_LINEAR,  REEL_CURVE_LINEAR,
        REEL_CURVE_LINEAR, REEL_CURVE_HERMITE, REEL_CURVE_HERMITE, REEL_CURVE_MIXED};
    static const uint32_t key_counts[] = {2, 5, 5, 12, 40, 400};
    static const reel_ticks gaps[] = {3, REEL_TICKS_PER_SECOND / 10, REEL_TICKS_PER_SECOND,
                                      20 * REEL_TICKS_PER_SECOND};
    curve_recipe recipe = {.style = PICK(random, styles)};
    recipe.most_keys = PICK(random, key_counts);
    recipe.longest_gap = PICK(random, gaps);
    recipe.time_seed = test_random_chance(random, 50) ? test_random_next(random) : 0;
    recipe.unit_rotations = test_random_chance(random, 70);
    recipe.extrapolates = test_random_chance(random, 25);
    return recipe;
}

static reel_ticks ticks_below(test_random *random, reel_ticks bound)
{
    return (reel_ticks)(test_random_next(random) % (uint64_t)bound);
}

static float handle_weight(test_random *random, bool mixed)
{
    static const float weights[] = {0, 0.1F, 0.6F, 1};
    return mixed && test_random_chance(random, 40) ? PICK(random, weights)
                                                   : REEL_DEFAULT_HANDLE_WEIGHT;
}

static void fill_shapes(test_random *random, const reel_curve_draft *draft, bool mixed)
{
    fill(random, draft->in_slopes, (size_t)draft->key_count * draft->width, 1);
    fill(random, draft->out_slopes, (size_t)draft->key_count * draft->width, 1);
    for (reel_key_shape *shape = draft->shapes; shape < draft->shapes + draft->key_count; shape++) {
        shape->in_weight = handle_weight(random, mixed);
        shape->out_weight = handle_weight(random, mixed);
        shape->automatic_in = test_random_chance(random, 50);
        shape->automatic_out = test_random_chance(random, 50);
        shape->eased = mixed && test_random_chance(random, 60);
        shape->ease.x1 = test_random_float(random, 0, 1);
        shape->ease.y1 = test_random_float(random, -2, 3);
        shape->ease.x2 = test_random_float(random, 0, 1);
        shape->ease.y2 = test_random_float(random, -2, 3);
    }
}

static void fill_key(test_random *random, const curve_recipe *recipe, const reel_curve_draft *draft,
                     size_t key)
{
    const bool repeats =
        key > 0 && (recipe->style == REEL_CURVE_STILL || test_random_chance(random, 8));
    if (draft->bits) {
        draft->bits[key] = repeats ? draft->bits[key - 1] : test_random_next(random);
        return;
    }
    float *value = draft->values + key * draft->width;
    if (repeats) {
        memcpy(value, value - draft->width, draft->width * sizeof(float));
    } else if (draft->type == REEL_TYPE_QUAT) {
        static const float sizes[] = {1, 1, 1, 1, 1, 1, 2, 0, 1e-30F, 1e25F};
        const bool wild = !recipe->unit_rotations && recipe->style <= REEL_CURVE_LINEAR;
        fill(random, value, 4, wild ? PICK(random, sizes) : 1);
        if (recipe->unit_rotations)
            reel_rotation_normalise(value);
    } else {
        fill(random, value, draft->width, 10);
    }
}

const reel_curve *scene_curve(test_random *random, curve_recipe recipe, reel_type type,
                              uint32_t width)
{
    static const uint8_t interps[] = {[REEL_CURVE_STILL] = REEL_INTERP_LINEAR,
                                      [REEL_CURVE_STEP] = REEL_INTERP_STEP,
                                      [REEL_CURVE_LINEAR] = REEL_INTERP_LINEAR,
                                      [REEL_CURVE_HERMITE] = REEL_INTERP_CUBIC};
    const bool mixed = recipe.style == REEL_CURVE_MIXED;
    test_random timing = {recipe.time_seed ? recipe.time_seed : test_random_next(random)};
    reel_curve_draft draft = {.type = type,
                              .width = width,
                              .key_count = 1 + test_random_below(&timing, recipe.most_keys),
                              .shaped = width > 0 && recipe.style >= REEL_CURVE_HERMITE};
    if (recipe.extrapolates) {
        draft.before = test_random_below(random, REEL_EXTRAPOLATE_OSCILLATE + 1);
        draft.after = test_random_below(random, REEL_EXTRAPOLATE_OSCILLATE + 1);
    }
    if (!reel_curve_begin(&standard, &draft))
        abort();

    reel_ticks time = ticks_below(&timing, 2 * recipe.longest_gap) - recipe.longest_gap;
    for (size_t key = 0; key < draft.key_count; key++) {
        draft.times[key] = time;
        time += test_random_chance(&timing, 10) ? 0 : 1 + ticks_below(&timing, recipe.longest_gap);
        draft.interps[key] = mixed ? (uint8_t)test_random_below(random, 3) : interps[recipe.style];
        fill_key(random, &recipe, &draft, key);
    }
    if (draft.shaped)
        fill_shapes(random, &draft, mixed);
    return reel_curve_finish(&draft);
}

reel_ticks scene_time(test_random *random, const reel_curve *curve)
{
    const reel_ticks span = curve->times[curve->key_count - 1] - curve->times[0] + 1;
    const uint32_t choice = test_random_below(random, 20);
    if (choice == 0)
        return test_random_chance(random, 50) ? REEL_TICKS_MAX : -REEL_TICKS_MAX;
    if (choice < 5)
        return curve->times[0] - 3 * span + ticks_below(random, 7 * span);
    if (choice < 10) {
        const reel_ticks key_time = curve->times[test_random_below(random, curve->key_count)];
        return key_time - 1 + ticks_below(random, 3);
    }
    return curve->times[0] + ticks_below(random, span);
}

/* Returns the number of lanes that it takes. */
static uint32_t add_channel(test_random *random, channel_scene *scene, curve_recipe recipe,
                            reel_block_kind kind, uint32_t destination)
{
    reel_group_channel channel = {
        .kind = kind, .destination = destination, .component_count = kind};
    reel_type type = kind == REEL_BLOCK_ROTATION ? REEL_TYPE_QUAT : REEL_TYPE_FLOAT;
    uint32_t width = kind;
    if (kind == REEL_BLOCK_STEPPED) {
        type = REEL_TYPE_STRING;
        width = 0;
        channel.component_count = 1;
    } else if (kind == REEL_BLOCK_ROTATION && test_random_chance(random, scene->euler_percent)) {
        type = REEL_TYPE_FLOAT;
        width = 3;
        channel.euler = REEL_EULER_XYZ + test_random_below(random, 6);
    } else if (kind == REEL_BLOCK_SCALAR && test_random_chance(random, 15)) {
        width = 1 + test_random_below(random, SCENE_MOST_WIDTH);
        channel.first_component = test_random_below(random, width);
        channel.component_count = width - channel.first_component;
        if (channel.component_count > SCALAR_FLOATS - destination)
            channel.component_count = SCALAR_FLOATS - destination;
    }
    channel.curve = scene_curve(random, recipe, type, width);

    const uint32_t place = test_random_below(random, scene->count + 1);
    scene->channels[scene->count++] = scene->channels[place];
    scene->channels[place] = channel;
    return kind == REEL_BLOCK_SCALAR ? channel.component_count : 1;
}

void scene_channels(test_random *random, channel_scene *scene)
{
    static const uint32_t fullness[] = {2, 40, 90, 100};
    const curve_recipe usual = scene_recipe(random);
    const uint32_t percent = PICK(random, fullness);
    const uint32_t odd_percent = test_random_chance(random, 50) ? 0 : 15;
    const size_t block_count = test_random_chance(random, 20) ? 1 : POSE_BLOCKS;
    *scene = (channel_scene){.euler_percent = test_random_chance(random, 25) ? 50 : 0};

    uint32_t block = 0;
    uint32_t next = 0;
    for (size_t b = 0; b < block_count; block += scene_blocks[b++] * REEL_LANES) {
        next = next > block ? next : block;
        while (next < block + REEL_LANES && scene->count < SCENE_MOST_CHANNELS) {
            const curve_recipe recipe =
                test_random_chance(random, odd_percent) ? scene_recipe(random) : usual;
            const bool taken = test_random_chance(random, percent);
            next += taken ? add_channel(random, scene, recipe, scene_blocks[b], next) : 1;
        }
    }
    if (scene->count == 0)
        add_channel(random, scene, usual, REEL_BLOCK_SCALAR, 3);
}

void scene_channels_release(channel_scene *scene)
{
    for (uint32_t c = 0; c < scene->count; c++)
        reel_curve_release(scene->channels[c].curve);
}

static void fill_block(test_random *random, reel_block_kind kind, float *block)
{
    for (size_t lane = 0; lane < REEL_LANES; lane++) {
        float value[4];
        fill(random, value, 4, 10);
        if (kind == REEL_BLOCK_ROTATION) {
            value[3] += 0.5F; /* at an exact half turn, neither arc is the shorter */
            reel_rotation_normalise(value);
        }
        if (kind == REEL_BLOCK_STEPPED) {
            const uint64_t bits = test_random_next(random);
            memcpy(value, &bits, sizeof bits);
        }
        for (size_t row = 0; row < kind; row++)
            memcpy(&block[row * REEL_LANES + lane], &value[row], sizeof(float));
    }
}

static uint32_t fill_moves(test_random *random, size_t block_count, bool routed, reel_move *moves)
{
    uint32_t count = 0;
    uint32_t source = 0;
    uint32_t block = 0;
    for (size_t b = 0; b < block_count; block += scene_blocks[b++] * REEL_LANES) {
        if (test_random_chance(random, 25))
            continue;
        const int repeats = routed && b > 3 && test_random_chance(random, 30) ? 2 : 1;
        for (int repeat = 0; repeat < repeats; repeat++) {
            reel_move *move = &moves[count++];
            *move =
                (reel_move){source, block, REEL_SAME_LANES, UINT8_MAX, (uint8_t)scene_blocks[b], 0};
            if (routed)
                move->source_lanes = (uint32_t)test_random_next(random) & 0x77777777U;
            if (test_random_chance(random, 50))
                move->mask = (uint8_t)(1 + test_random_below(random, UINT8_MAX));
        }
        source += scene_blocks[b] * REEL_LANES;
    }
    return count;
}

void scene_blend(test_random *random, blend_scene *scene)
{
    static const float weights[] = {1, 1, 1, 0.7F, 0.3F, 0.25F, 0.25F, 0.01F, 3};
    const size_t block_count = test_random_chance(random, 15) ? 1 : POSE_BLOCKS;
    const bool plain = test_random_chance(random, 50);
    memset(scene, 0, sizeof *scene);
    for (size_t b = 0; b < block_count; scene->pose_floats += scene_blocks[b++] * REEL_LANES)
        fill_block(random, scene_blocks[b], scene->base + scene->pose_floats);

    scene->term_count = test_random_below(random, (plain ? 3 : SCENE_MOST_TERMS) + 1);
    for (size_t t = 0; t < scene->term_count; t++) {
        reel_blend_input *term = &scene->terms[t];
        *term = (reel_blend_input){.samples = scene->samples[t], .moves = scene->moves[t]};
        term->weight = PICK(random, weights);
        term->opens_layer = t == 0 || test_random_chance(random, 25);
        term->routed = !plain && test_random_chance(random, 30);
        if (!plain && test_random_chance(random, 60))
            term->blend = test_random_below(random, REEL_BLEND_OVERRIDE + 1);
        if (plain && t > 0 && test_random_chance(random, 60)) {
            memcpy(scene->moves[t], scene->moves[t - 1], sizeof scene->moves[t]);
            term->move_count = scene->terms[t - 1].move_count;
        } else {
            term->move_count = fill_moves(random, block_count, term->routed, scene->moves[t]);
        }
        for (const reel_move *move = term->moves; move < term->moves + term->move_count; move++)
            fill_block(random, move->kind, scene->samples[t] + move->source);
    }
}

void scene_world(test_random *random, world_scene *scene)
{
    memset(scene, 0, sizeof *scene);
    scene->node_count =
        1 + test_random_below(random, test_random_chance(random, 10) ? SCENE_MOST_NODES : 75);
    fill(random, scene->pose, SCENE_NODE_FLOATS, 1.3F);

    /* Parents are chosen among those earlier in a shuffled order, so any index may come first. */
    uint32_t order[SCENE_MOST_NODES] = {0};
    for (uint32_t node = 0; node < scene->node_count; node++) {
        const uint32_t place = test_random_below(random, node + 1);
        order[node] = order[place];
        order[place] = node;
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const uint32_t back = 1 + test_random_below(random, 9);
        scene->parents[order[i]] = back > i % 75 ? UINT32_MAX : order[i - back];
        fill(random, scene->matrices[i], 16, 0.7F);
        scene->fixed_locals[i] = test_random_chance(random, 8) ? scene->matrices[i] : NULL;
    }
    fill(random, scene->matrices[SCENE_MOST_NODES], 16, 1);
    scene->root = test_random_chance(random, 50) ? scene->matrices[SCENE_MOST_NODES] : NULL;

    fill(random, scene->pose + SCENE_NODE_FLOATS, 3 * SCENE_MOST_NODES, 1000);
    for (uint32_t node = 0; node < scene->node_count; node++) {
        if (test_random_chance(random, 20))
            scene->euler_nodes[node] = (reel_euler_node){
                SCENE_NODE_FLOATS + 3 * node, REEL_EULER_XYZ + test_random_below(random, 6)};
    }
    scene->eulers = test_random_chance(random, 30) ? scene->euler_nodes : NULL;
}
