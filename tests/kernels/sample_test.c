#include "systems/clip/group_data.h"
#include "systems/pose/kernels.h"
#include "systems/pose/rotation.h"
#include "tests/kernels/reference.h"
#include "tests/kernels/scenes.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

#include <math.h>

static const reel_allocator standard = {0};

static bool channel_has_its_curves_bits(const reel_group *group, uint32_t index, reel_ticks time,
                                        const float *samples)
{
    const reel_group_channel *channel = &group->channels[index];
    float expected[SCENE_MOST_WIDTH];
    if (channel->kind == REEL_BLOCK_STEPPED) {
        const uint64_t bits = reel_curve_sample_bits(channel->curve, time);
        memcpy(expected, (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)}, sizeof bits);
    } else {
        reel_curve_sample(channel->curve, time, expected);
    }
    if (channel->euler != REEL_EULER_NONE)
        reel_euler_to_rotation((float[]){expected[0], expected[1], expected[2]}, channel->euler,
                               expected);
    const bool scalar = channel->kind == REEL_BLOCK_SCALAR;
    for (uint32_t c = 0; c < (scalar ? channel->component_count : channel->kind); c++) {
        const uint32_t source = scalar ? reel_group_source(group, index, c)
                                       : reel_group_source(group, index, 0) + c * REEL_LANES;
        if (memcmp(&samples[source], &expected[channel->first_component + c], sizeof(float)) != 0)
            return false;
    }
    return true;
}

static void check_bits(const reel_group *group, reel_ticks time, uint64_t seed)
{
    for (reel_isa isa = REEL_ISA_BASELINE; isa <= REEL_ISA_AVX512; isa++) {
        if (!reel_isa_is_available(isa))
            continue;
        alignas(64) float samples[SCENE_SAMPLE_FLOATS + 1];
        memset(samples, 0xff, sizeof samples);
        reel_sample_kernel_for(isa)(&(reel_sample_job){group, time, samples}, 1);
        if (!isnan(samples[group->sample_floats]))
            ck_abort_msg("seed %d: wrote past the samples", (int)seed);
        for (uint32_t c = 0; c < group->channel_count; c++) {
            if (!channel_has_its_curves_bits(group, c, time, samples))
                ck_abort_msg("seed %d, %s: channel %u differs", (int)seed, reel_isa_name(isa), c);
        }
    }
}

static reel_ticks any_time(test_random *random, const channel_scene *scene)
{
    return scene_time(random, scene->channels[test_random_below(random, scene->count)].curve);
}

TEST(every_instruction_set_gives_the_bits_of_one_curve_at_a_time)
{
    unsigned methods_met = 0;
    for (uint64_t seed = 0; seed < 800; seed++) {
        test_random random = {seed};
        channel_scene scene;
        scene_channels(&random, &scene);
        const reel_group *group =
            reel_group_create(&standard, NULL, scene.channels, scene.count, false);
        for (int i = 0; i < 25; i++)
            check_bits(group, any_time(&random, &scene), seed);
        for (uint32_t s = 0; s < reel_group_data_of(group)->step_count; s++)
            methods_met |= 1U << reel_group_data_of(group)->steps[s].method;
        reel_group_release(group);
        scene_channels_release(&scene);
    }
    ck_assert_uint_eq(methods_met, (2U << REEL_PACK_SEGMENTS) - 1);
}

TEST_LOOP(many_jobs_at_once_give_what_each_does_alone, 2)
{
    enum {
        GROUPS = 3,
        JOBS = REEL_SAMPLE_JOBS + 5
    };
    const reel_isa isa = iteration ? reel_pose_kernels_for(REEL_ISA_BEST)->isa : REEL_ISA_BASELINE;
    for (uint64_t seed = 0; seed < 150; seed++) {
        test_random random = {seed};
        channel_scene scenes[GROUPS];
        const reel_group *groups[GROUPS];
        for (size_t g = 0; g < GROUPS; g++) {
            scene_channels(&random, &scenes[g]);
            groups[g] =
                reel_group_create(&standard, NULL, scenes[g].channels, scenes[g].count, g == 0);
        }
        alignas(64) float samples[JOBS + 1][SCENE_SAMPLE_FLOATS];
        reel_sample_job jobs[JOBS];
        for (size_t j = 0; j < JOBS; j++) {
            const uint32_t g = test_random_below(&random, 1 + (uint32_t)seed % GROUPS);
            jobs[j] = (reel_sample_job){groups[g], any_time(&random, &scenes[g]), samples[j]};
        }
        reel_sample_kernel_for(isa)(jobs, JOBS);
        for (size_t j = 0; j < JOBS; j++) {
            reel_sample_kernel_for(isa)(
                &(reel_sample_job){jobs[j].group, jobs[j].time, samples[JOBS]}, 1);
            if (memcmp(samples[j], samples[JOBS], jobs[j].group->sample_floats * sizeof(float)) !=
                0)
                ck_abort_msg("seed %d: job %zu differs", (int)seed, j);
        }
        for (size_t g = 0; g < GROUPS; g++) {
            reel_group_release(groups[g]);
            scene_channels_release(&scenes[g]);
        }
    }
}

TEST(moves_put_each_channel_in_its_place_and_touch_nothing_else)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        test_random random = {seed};
        channel_scene scene;
        scene_channels(&random, &scene);
        const reel_group *group =
            reel_group_create(&standard, NULL, scene.channels, scene.count, false);
        uint32_t expected[SCENE_POSE_FLOATS] = {0};
        uint32_t moved[SCENE_POSE_FLOATS] = {0};
        for (uint32_t c = 0; c < scene.count; c++) {
            const reel_group_channel *channel = &scene.channels[c];
            const bool scalar = channel->kind == REEL_BLOCK_SCALAR;
            for (uint32_t lane = 0; lane < (scalar ? channel->component_count : 1); lane++)
                expected[channel->destination + lane] = 1 + reel_group_source(group, c, lane);
        }
        for (const reel_move *move = group->moves; move < group->moves + group->move_count;
             move++) {
            for (uint32_t lane = 0; lane < REEL_LANES; lane++)
                moved[move->destination + lane] +=
                    move->mask >> lane & 1 ? 1 + move->source + lane : 0;
        }
        ck_assert(memcmp(moved, expected, sizeof moved) == 0);
        reel_group_release(group);
        scene_channels_release(&scene);
    }
}

static bool first_key_is_taken_off(const reel_group_channel *channel, reel_ticks time,
                                   const float *lane)
{
    double value[SCENE_MOST_WIDTH];
    const float *first = channel->curve->values;
    const double tolerance = 2e-6 * reference_sample(channel->curve, time, value);
    if (channel->kind == REEL_BLOCK_ROTATION) {
        double inverse[4];
        reference_slerp(first, first, 0, inverse);
        if (channel->euler != REEL_EULER_NONE) {
            reference_euler((double[]){first[0], first[1], first[2]}, channel->euler, inverse);
            reference_euler(value, channel->euler, value);
        }
        for (int c = 0; c < 3; c++)
            inverse[c] = -inverse[c];
        reference_multiply(inverse, value, value);
    } else {
        for (uint32_t c = 0; c < channel->curve->width; c++)
            value[c] -= first[c];
    }
    const size_t stride = channel->kind == REEL_BLOCK_SCALAR ? 1 : REEL_LANES;
    for (uint32_t c = 0; c < channel->component_count; c++) {
        if (!(fabs(lane[c * stride] - value[channel->first_component + c]) <= tolerance))
            return false;
    }
    return true;
}

TEST_LOOP(samples_can_count_from_the_first_key, 2)
{
    reel_sample_kernel *sample = reel_sample_kernel_for(
        iteration ? reel_pose_kernels_for(REEL_ISA_BEST)->isa : REEL_ISA_BASELINE);
    for (uint64_t seed = 0; seed < 150; seed++) {
        test_random random = {seed};
        channel_scene scene;
        scene_channels(&random, &scene);
        const reel_group *group =
            reel_group_create(&standard, NULL, scene.channels, scene.count, true);
        const reel_ticks time = any_time(&random, &scene);
        alignas(64) float samples[SCENE_SAMPLE_FLOATS];
        sample(&(reel_sample_job){group, time, samples}, 1);
        for (uint32_t c = 0; c < scene.count; c++) {
            const float *lane = samples + reel_group_source(group, c, 0);
            if (!(scene.channels[c].kind == REEL_BLOCK_STEPPED
                      ? channel_has_its_curves_bits(group, c, time, samples)
                      : first_key_is_taken_off(&scene.channels[c], time, lane)))
                ck_abort_msg("seed %d: channel %u differs", (int)seed, c);
        }
        reel_group_release(group);
        scene_channels_release(&scene);
    }
}

TEST(an_update_packs_only_the_block_that_changed)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        test_heap heap = {0};
        const reel_allocator allocator = test_heap_allocator(&heap);
        test_random random = {seed};
        channel_scene scene;
        scene_channels(&random, &scene);
        const reel_group *old =
            reel_group_create(&allocator, NULL, scene.channels, scene.count, false);

        reel_group_channel *edited = &scene.channels[0];
        const reel_curve *replaced = edited->curve;
        edited->curve =
            scene_curve(&random, scene_recipe(&random), replaced->type, replaced->width);
        reel_curve_release(replaced);
        const reel_group *group =
            reel_group_create(&allocator, old, scene.channels, scene.count, false);

        uint32_t unshared = 0;
        for (uint32_t s = 0; s < reel_group_data_of(group)->step_count; s++)
            unshared += reel_group_data_of(group)->steps[s].pack->counted.references == 1;
        const uint32_t lanes = edited->kind == REEL_BLOCK_SCALAR ? edited->component_count : 1;
        ck_assert_uint_eq(unshared,
                          (edited->destination % REEL_LANES + lanes - 1) / REEL_LANES + 1);

        reel_group_release(old);
        check_bits(group, any_time(&random, &scene), seed);
        reel_group_release(group);
        scene_channels_release(&scene);
        ASSERT_NO_LEAKS(&heap);
    }
}

TEST_LOOP(a_group_that_runs_out_of_memory_leaks_nothing, 6)
{
    test_random random = {(uint64_t)iteration};
    channel_scene scene;
    scene_channels(&random, &scene);
    for (size_t granted = 0;; granted++) {
        test_heap heap = {0};
        const reel_allocator allocator = test_heap_allocator(&heap);
        test_heap_fail_at(&heap, granted);
        const reel_group *group =
            reel_group_create(&allocator, NULL, scene.channels, scene.count, true);
        ck_assert((group == NULL) == (heap.failures > 0));
        reel_group_release(group);
        ASSERT_NO_LEAKS(&heap);
        if (heap.failures == 0)
            break;
    }
    scene_channels_release(&scene);
}

static const reel_curve *baked_curve(const reel_allocator *allocator, test_random *random,
                                     uint32_t width, uint32_t keys, bool own_times)
{
    reel_curve_draft draft = {
        .type = width == 4 ? REEL_TYPE_QUAT : REEL_TYPE_FLOAT, .width = width, .key_count = keys};
    ck_assert(reel_curve_begin(allocator, &draft));
    for (uint32_t key = 0; key < keys; key++) {
        const bool inner = key > 0 && key + 1 < keys;
        draft.times[key] = 2 * REEL_TICKS_PER_SECOND * key / (keys > 1 ? keys - 1 : 1) +
                           (own_times && inner ? test_random_below(random, 10000) : 0);
        draft.interps[key] = REEL_INTERP_LINEAR;
        for (uint32_t c = 0; c < width; c++)
            draft.values[key * width + c] = test_random_float(random, -1, 1);
        if (width == 4)
            reel_rotation_normalise(&draft.values[(size_t)key * width]);
    }
    return reel_curve_finish(&draft);
}

/* Baked keys, which share one list of times in the file; and reduced ones, which have their own. */
TEST_LOOP(a_clip_takes_at_most_three_times_its_keys_bytes, 2)
{
    enum {
        CHANNELS = 128
    };
    const bool reduced = iteration;
    test_heap heap = {0};
    const reel_allocator allocator = test_heap_allocator(&heap);
    test_random random = {5};
    reel_group_channel channels[CHANNELS];
    size_t file_bytes = 0;
    for (uint32_t c = 0; c < CHANNELS; c++) {
        const uint32_t node = c / 2;
        const uint32_t width = 3 + c % 2;
        const uint32_t keys = reduced ? 6 + c % 25 : 61;
        channels[c] =
            (reel_group_channel){.curve = baked_curve(&allocator, &random, width, keys, reduced),
                                 .kind = width,
                                 .component_count = width,
                                 .destination = node / REEL_LANES * REEL_NODE_RUN_FLOATS +
                                                node % REEL_LANES + c % 2 * REEL_NODE_ROTATION};
        file_bytes += keys * (width + reduced) * sizeof(float);
    }
    const reel_group *group = reel_group_create(&allocator, NULL, channels, CHANNELS, false);
    ck_assert_uint_le(heap.live_bytes, 3 * file_bytes);
    reel_group_release(group);
    for (uint32_t c = 0; c < CHANNELS; c++)
        reel_curve_release(channels[c].curve);
}

TEST_LOOP(a_table_of_any_number_of_lanes_is_exact, 2 * REEL_LANES)
{
    test_random random = {(uint64_t)iteration};
    const uint32_t width = 3 + (uint32_t)iteration / REEL_LANES;
    channel_scene scene = {.count = 1 + (uint32_t)iteration % REEL_LANES};
    for (uint32_t c = 0; c < scene.count; c++)
        scene.channels[c] =
            (reel_group_channel){.curve = baked_curve(&standard, &random, width, 40, false),
                                 .kind = width,
                                 .component_count = width,
                                 .destination = (2 + 3 * c) % REEL_LANES};
    if (scene.count < REEL_LANES) { /* and one that does not move */
        const uint32_t place = (2 + 3 * scene.count) % REEL_LANES;
        scene.channels[scene.count] = scene.channels[0];
        scene.channels[scene.count].destination = place;
        scene.channels[scene.count++].curve = baked_curve(&standard, &random, width, 1, false);
    }
    const reel_group *group =
        reel_group_create(&standard, NULL, scene.channels, scene.count, false);
    for (int i = 0; i < 200; i++)
        check_bits(group, any_time(&random, &scene), (uint64_t)iteration);
    reel_group_release(group);
    scene_channels_release(&scene);
}

TEST_LOOP(curves_too_long_for_a_table_or_an_index_are_still_exact, 2)
{
    test_random random = {9};
    channel_scene scene = {.count = REEL_LANES};
    for (uint32_t c = 0; c < scene.count; c++)
        scene.channels[c] = (reel_group_channel){
            .curve = baked_curve(&standard, &random, 1, iteration ? 65536 : 65535, false),
            .kind = REEL_BLOCK_SCALAR,
            .component_count = 1,
            .destination = c};
    const reel_group *group =
        reel_group_create(&standard, NULL, scene.channels, scene.count, false);
    for (int i = 0; i < 200; i++)
        check_bits(group, any_time(&random, &scene), 9);
    reel_group_release(group);
    scene_channels_release(&scene);
}

TEST(instruction_sets_have_names_and_the_best_is_the_last_available)
{
    ck_assert_str_eq(reel_isa_name(REEL_ISA_BEST), "best");
    ck_assert_str_eq(reel_isa_name(REEL_ISA_BASELINE), "baseline");
    ck_assert_str_eq(reel_isa_name(REEL_ISA_AVX2), "avx2");
    ck_assert_str_eq(reel_isa_name(REEL_ISA_AVX512), "avx512");
    ck_assert_ptr_null(reel_isa_name((reel_isa)99));
    ck_assert(!reel_isa_is_available((reel_isa)99));

    reel_isa last = REEL_ISA_AVX512;
    while (!reel_isa_is_available(last))
        last--;
    ck_assert_int_ge(last, REEL_ISA_BASELINE);
    ck_assert_int_eq(reel_pose_kernels_for(REEL_ISA_BEST)->isa, last);
}
