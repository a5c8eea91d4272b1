#include "tests/kernels/reference.h"
#include "tests/kernels/scenes.h"
#include "tests/support/test.h"

#include <math.h>

typedef struct blend_room {
    alignas(64) float pose[SCENE_POSE_FLOATS];
    alignas(64) float workspace[REEL_WORKSPACE_POSES * SCENE_POSE_FLOATS];
} blend_room;

/* It starts full of NaNs, which would show if anything relied on what was there. */
static reel_blend_buffers buffers_in(blend_room *room, const float *base, uint32_t pose_floats)
{
    memset(room, 0xff, sizeof *room);
    return (reel_blend_buffers){room->pose, base, room->workspace, pose_floats};
}

typedef struct example_term {
    float value, weight;
    reel_blend blend;
    bool opens_layer;
} example_term;

static float blend_over_ten(const example_term *given, size_t count)
{
    static const reel_move move = {0, 0, REEL_SAME_LANES, 1, REEL_BLOCK_SCALAR, 0};
    alignas(64) const float base[REEL_LANES] = {10};
    alignas(64) float samples[3][REEL_LANES] = {{0}};
    reel_blend_input terms[3];
    for (size_t t = 0; t < count; t++) {
        samples[t][0] = given[t].value;
        terms[t] = (reel_blend_input){
            samples[t], &move, 1, given[t].weight, given[t].blend, given[t].opens_layer, false};
    }
    blend_room room;
    const reel_blend_buffers buffers = buffers_in(&room, base, REEL_LANES);
    reel_pose_kernels_for(REEL_ISA_BEST)->blend(&buffers, terms, count);
    return room.pose[0];
}

TEST(the_manuals_examples_come_out_exactly)
{
    const example_term twenty = {20, 1, REEL_BLEND_ABSOLUTE, true};
    const example_term override = {40, 0.5F, REEL_BLEND_OVERRIDE, false};
    const example_term add = {4, 1, REEL_BLEND_ADDITIVE, false};
    const struct {
        float expected;
        size_t count;
        example_term terms[3];
    } examples[] = {{10, 0, {twenty}},
                    {12.5F, 1, {{20, 0.25F, REEL_BLEND_ABSOLUTE, true}}},
                    {30, 1, {{20, 1, REEL_BLEND_RELATIVE, true}}},
                    {35, 2, {twenty, {40, 3, REEL_BLEND_ABSOLUTE, false}}},
                    {22, 2, {twenty, {4, 0.5F, REEL_BLEND_ADDITIVE, false}}},
                    {34, 3, {twenty, override, add}},
                    {32, 3, {twenty, add, override}},
                    {40, 2, {twenty, {40, 1, REEL_BLEND_ABSOLUTE, true}}},
                    {25, 2, {twenty, {40, 0.25F, REEL_BLEND_ABSOLUTE, true}}}};
    for (size_t e = 0; e < COUNT_OF(examples); e++)
        ck_assert_float_eq(blend_over_ten(examples[e].terms, examples[e].count),
                           examples[e].expected);
}

/* One input has the whole of a vector, and another only its y, with a float before them. */
TEST(a_row_of_a_vector_mixes_with_the_whole)
{
    static const reel_move whole[] = {
        {0, 0, REEL_SAME_LANES, 1, REEL_BLOCK_SCALAR, 0},
        {REEL_LANES, REEL_LANES, REEL_SAME_LANES, 1, REEL_BLOCK_VECTOR, 0}};
    static const reel_move row = {0, 2 * REEL_LANES, REEL_SAME_LANES, 1, REEL_BLOCK_SCALAR, 0};
    alignas(64) const float base[5 * REEL_LANES] = {[4 * REEL_LANES] = 9};
    alignas(64) const float samples[4 * REEL_LANES] = {8, [REEL_LANES] = 1, [2 * REEL_LANES] = 2,
                                                       [3 * REEL_LANES] = 3};
    const reel_blend_input terms[] = {
        {.samples = samples, .moves = whole, .move_count = 2, .weight = 1},
        {.samples = samples, .moves = &row, .move_count = 1, .weight = 1}};
    blend_room room;
    const reel_blend_buffers buffers = buffers_in(&room, base, 5 * REEL_LANES);
    reel_pose_kernels_for(REEL_ISA_BEST)->blend(&buffers, terms, 2);
    for (size_t at = 0; at < 5; at++)
        ck_assert_float_eq(room.pose[at * REEL_LANES], ((float[]){8, 1, 5, 3, 9})[at]);
}

/* Turns of 170 degrees each way about Y meet at 180, wherever a faint identity comes among them. */
TEST_LOOP(a_rotation_of_almost_no_weight_decides_nothing, 6)
{
    static const reel_move move = {0, 0, REEL_SAME_LANES, 1, REEL_BLOCK_ROTATION, 0};
    alignas(64) const float identity[4 * REEL_LANES] = {[3 * REEL_LANES] = 1};
    alignas(64) const float turns[2][4 * REEL_LANES] = {
        {[REEL_LANES] = 0.9961947F, [3 * REEL_LANES] = 0.0871557F},
        {[REEL_LANES] = -0.9961947F, [3 * REEL_LANES] = 0.0871557F}};
    reel_blend_input terms[3];
    for (int t = 0, turn = 0; t < 3; t++) {
        const bool faint = t == iteration % 3;
        terms[t] = (reel_blend_input){.samples = faint ? identity : turns[turn++],
                                      .moves = &move,
                                      .move_count = 1,
                                      .weight = faint ? 1e-5F : 0.5F,
                                      .routed = iteration >= 3};
    }
    blend_room room;
    const reel_blend_buffers buffers = buffers_in(&room, identity, 4 * REEL_LANES);
    reel_pose_kernels_for(REEL_ISA_BEST)->blend(&buffers, terms, 3);
    ck_assert_float_eq_tol(fabsf(room.pose[REEL_LANES]), 1, 1e-6F);
}

/* One lane's share of a term. */
typedef struct contribution {
    const reel_blend_input *term;
    const float *lane;
    double value[4];
} contribution;

/* x = the weighted values, made up to a weight of one with x itself. */
static void reference_mix(size_t rows, const contribution *parts, const double *weights,
                          size_t count, double x[4])
{
    double sum[4] = {0};
    double total = 0;
    for (size_t p = 0; p <= count; p++) {
        const double *value = p < count ? parts[p].value : x;
        const double weight = p < count ? weights[p] : fmax(0, 1 - total);
        const bool flipped = rows == 4 && reference_dot(sum, value) < 0;
        for (size_t c = 0; c < rows; c++)
            sum[c] += (flipped ? -weight : weight) * value[c];
        total += weight;
    }
    for (size_t c = 0; c < rows; c++)
        x[c] = sum[c] / total;
    if (rows == 4)
        reference_normalise(x);
}

static void reference_layer(size_t rows, const contribution *parts, size_t count,
                            const double base[4], double x[4])
{
    contribution mixing[2 * SCENE_MOST_TERMS];
    double weights[2 * SCENE_MOST_TERMS];
    size_t mixed = 0;
    for (const contribution *part = parts; part < parts + count; part++) {
        if (part->term->blend > REEL_BLEND_RELATIVE)
            continue;
        mixing[mixed] = *part;
        if (part->term->blend == REEL_BLEND_RELATIVE && rows == 4)
            reference_multiply(base, part->value, mixing[mixed].value);
        for (size_t c = 0; part->term->blend == REEL_BLEND_RELATIVE && rows < 4 && c < rows; c++)
            mixing[mixed].value[c] += base[c];
        weights[mixed++] = part->term->weight;
    }
    if (mixed > 0)
        reference_mix(rows, mixing, weights, mixed, x);

    for (const contribution *part = parts; part < parts + count; part++) {
        const double share = fminf(part->term->weight, 1);
        if (part->term->blend == REEL_BLEND_OVERRIDE) {
            reference_mix(rows, part, &share, 1, x);
        } else if (part->term->blend > REEL_BLEND_RELATIVE && rows == 4) {
            double turn[4] = {0, 0, 0, 1};
            reference_mix(rows, part, &share, 1, turn);
            reference_multiply(x, turn, x);
        } else if (part->term->blend > REEL_BLEND_RELATIVE) {
            for (size_t c = 0; c < rows; c++)
                x[c] += part->term->weight * part->value[c];
        }
    }
}

static size_t layer_end(const blend_scene *scene, size_t first)
{
    size_t end = first + 1;
    while (end < scene->term_count && !scene->terms[end].opens_layer)
        end++;
    return end;
}

static size_t find_contributions(const reel_blend_input *term, uint32_t block, uint32_t lane,
                                 contribution *parts)
{
    size_t count = 0;
    for (const reel_move *move = term->moves; move < term->moves + term->move_count; move++) {
        if (move->destination != block || !(move->mask >> lane & 1))
            continue;
        contribution *part = &parts[count++];
        *part = (contribution){
            term, term->samples + move->source + (move->source_lanes >> 4 * lane & 7), {0}};
        for (size_t c = 0; c < move->kind; c++)
            part->value[c] = part->lane[c * REEL_LANES];
    }
    return count;
}

static bool lane_is_right(const blend_scene *scene, const float *pose, reel_block_kind kind,
                          uint32_t block, uint32_t lane)
{
    double base[4] = {0};
    double x[4] = {0};
    for (size_t c = 0; c < kind; c++)
        x[c] = base[c] = scene->base[block + lane + c * REEL_LANES];
    const float *winner = scene->base + block + lane;
    bool touched = false;

    for (size_t first = 0; first < scene->term_count; first = layer_end(scene, first)) {
        contribution parts[2 * SCENE_MOST_TERMS];
        size_t count = 0;
        for (size_t t = first; t < layer_end(scene, first); t++)
            count += find_contributions(&scene->terms[t], block, lane, parts + count);
        reference_layer(kind, parts, count, base, x);
        float greatest = 0;
        for (size_t p = 0; p < count; p++) {
            winner = parts[p].term->weight >= greatest ? parts[p].lane : winner;
            greatest = fmaxf(greatest, parts[p].term->weight);
            touched = true;
        }
    }
    bool right = true;
    for (size_t c = 0; c < kind; c++) {
        const float *got = &pose[block + lane + c * REEL_LANES];
        if (kind == REEL_BLOCK_STEPPED || !touched)
            right &= memcmp(got, winner + c * REEL_LANES, sizeof(float)) == 0;
        else
            right &= fabs(*got - x[c]) <= (kind == REEL_BLOCK_ROTATION ? 2e-6 : 2e-5);
    }
    return right;
}

TEST(random_layers_agree_with_the_reference)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        test_random random = {seed};
        blend_scene scene;
        scene_blend(&random, &scene);
        blend_room room;
        const reel_blend_buffers buffers = buffers_in(&room, scene.base, scene.pose_floats);
        reel_pose_kernels_for(REEL_ISA_BEST)->blend(&buffers, scene.terms, scene.term_count);

        uint32_t block = 0;
        for (size_t b = 0; block < scene.pose_floats; block += scene_blocks[b++] * REEL_LANES) {
            for (uint32_t lane = 0; lane < REEL_LANES; lane++) {
                if (!lane_is_right(&scene, room.pose, scene_blocks[b], block, lane))
                    ck_abort_msg("seed %d: block %zu, lane %u", (int)seed, b, lane);
            }
        }
    }
}

static void blend_by_ops(const reel_pose_kernels *kernels, const reel_blend_buffers *buffers,
                         const blend_scene *scene)
{
    memcpy(buffers->pose, scene->base, scene->pose_floats * sizeof(float));
    for (size_t first = 0; first < scene->term_count; first = layer_end(scene, first)) {
        for (reel_blend_op op = 0; op < REEL_BLEND_OP_COUNT; op++) {
            for (size_t t = first; t < layer_end(scene, first); t++)
                kernels->blend_op(buffers, &scene->terms[t], op);
        }
    }
}

TEST(every_instruction_set_gives_the_same_bits_whole_or_by_ops)
{
    for (uint64_t seed = 0; seed < 3000; seed++) {
        test_random random = {seed};
        blend_scene scene;
        scene_blend(&random, &scene);
        blend_room expected;
        const reel_blend_buffers first = buffers_in(&expected, scene.base, scene.pose_floats);
        blend_by_ops(reel_pose_kernels_for(REEL_ISA_BASELINE), &first, &scene);

        for (int run = 0; run < 6; run++) {
            const reel_pose_kernels *kernels =
                reel_pose_kernels_for((reel_isa)(REEL_ISA_BASELINE + run / 2));
            if (!kernels)
                continue;
            blend_room room;
            const reel_blend_buffers buffers = buffers_in(&room, scene.base, scene.pose_floats);
            if (run % 2)
                blend_by_ops(kernels, &buffers, &scene);
            else
                kernels->blend(&buffers, scene.terms, scene.term_count);
            if (memcmp(room.pose, expected.pose, sizeof room.pose) != 0)
                ck_abort_msg("seed %d, run %d", (int)seed, run);
        }
    }
}
