/* The verbs on keys, on random curves. Each iteration is a seed. */
#include "tests/document/author.h"
#include "tests/document/digest.h"
#include "tests/document/random_edits.h"

#include <math.h>
#include <reel/edit.h>

enum {
    SAMPLES = 400,
    WIDE = 6
};

typedef struct curve_scene {
    reel_document *document;
    reel_channel channel;
    reel_value like;
    test_random random;
} curve_scene;

typedef float samples[SAMPLES][WIDE];

static curve_scene make_channel(reel_value like, reel_euler_order euler, uint64_t seed)
{
    curve_scene scene = {new_document(NULL), {0}, like, {seed}};
    reel_track_desc desc = reel_track_defaults();
    reel_track track;
    desc.property = add_property(scene.document, add_target(scene.document, "t"), "p", like);
    desc.euler = euler;
    ASSERT_OK(reel_track_add(scene.document, add_sequence(scene.document, "s", SECONDS(10)), &desc,
                             &track));
    scene.channel =
        reel_section_values(scene.document, add_section(scene.document, track, 0, SECONDS(10)));
    return scene;
}

/* One float, a long array or a rotation, with keys of every shape between 1 s and 9 s. */
static curve_scene draw_curve(int seed)
{
    static const float zeroes[WIDE] = {0, 0, 0, 1};
    static const char *const eases[] = {"linear", "ease", "ease_in", "ease_out_back"};
    const reel_value likes[] = {reel_value_float(0), reel_value_floats(zeroes, WIDE),
                                reel_value_quat(zeroes)};
    curve_scene scene = make_channel(likes[seed % 3], REEL_EULER_NONE, (uint64_t)seed);
    test_random *random = &scene.random;
    for (int i = 0; i < 12; i++) {
        float floats[2][WIDE];
        for (int c = 0; c < 2 * WIDE; c++)
            floats[c / WIDE][c % WIDE] = test_random_float(random, -0.4F, 0.4F) + (c == 3);
        reel_key_desc key = reel_key_defaults();
        key.time = SECONDS(1 + test_random_below(random, 17) / 2.0);
        key.value = reel_value_floats(floats[0], scene.like.count);
        key.value.type = scene.like.type;
        key.interp = (reel_interp)test_random_below(random, 3);
        ASSERT_OK(reel_ease_find(eases[test_random_below(random, 4)], &key.ease));
        if (test_random_chance(random, 30))
            key.in = key.out = reel_value_floats(floats[1], scene.like.count);
        if (test_random_chance(random, 30))
            key.out_weight = key.in_weight = test_random_float(random, 0.1F, 0.6F);
        ASSERT_OK(reel_key_add(scene.document, scene.channel, &key, NULL));
    }
    return scene;
}

static void sample(const curve_scene *scene, reel_ticks first, reel_ticks step, samples out)
{
    memset(out, 0, sizeof(samples));
    for (int i = 0; i < SAMPLES; i++) {
        reel_value value;
        if (reel_channel_sample(scene->document, scene->channel, first + i * step, &value))
            ck_abort_msg("%s", reel_document_message(scene->document));
        memcpy(out[i], reel_value_components(&value), value.count * sizeof(float));
    }
}

static float largest_difference(samples a, samples b)
{
    float largest = 0;
    for (int i = 0; i < SAMPLES * WIDE; i++)
        largest = fmaxf(largest, fabsf(a[i / WIDE][i % WIDE] - b[i / WIDE][i % WIDE]));
    return largest;
}

#define STEP (REEL_TICKS_PER_SECOND / 40)

TEST_LOOP(inserting_keys_leaves_the_curve, 30)
{
    curve_scene scene = draw_curve(iteration);
    static samples before, after;
    sample(&scene, 0, STEP, before);
    int refused = 0;
    for (int i = 0; i < 30; i++) {
        const reel_ticks time = test_random_below(&scene.random, 1000) * SECONDS(0.01);
        reel_key key = {0};
        const reel_status status =
            reel_channel_insert_key(scene.document, scene.channel, time, &key);
        refused += status != REEL_OK;
        ck_assert(status != REEL_OK ||
                  reel_key_find(scene.document, scene.channel, time).id == key.id);
    }
    ck_assert_int_le(refused, 2);
    sample(&scene, 0, STEP, after);
    ck_assert_float_le(largest_difference(before, after), 2e-5F);
    reel_document_destroy(scene.document);
}

TEST_LOOP(moved_scaled_and_copied_keys_give_the_same_curve_elsewhere, 9)
{
    const curve_scene scene = draw_curve(iteration);
    const curve_scene other = make_channel(scene.like, REEL_EULER_NONE, 0);
    static samples before, after;
    sample(&scene, 0, STEP, before);
    const size_t steps = reel_document_undo_count(scene.document);
    ASSERT_OK(reel_channel_move_keys(scene.document, scene.channel, reel_all_keys(), SECONDS(0.5)));
    ASSERT_OK(reel_channel_scale_keys(scene.document, scene.channel, reel_all_keys(), SECONDS(0.5),
                                      (reel_ratio){3, 1}));
    ASSERT_OK(reel_channel_copy_keys(scene.document, scene.channel, 0, scene.document,
                                     scene.channel, reel_all_keys()));
    ck_assert_uint_eq(reel_document_undo_count(scene.document), steps + 3);
    ASSERT_OK(reel_channel_copy_keys(other.document, other.channel, -SECONDS(2), scene.document,
                                     scene.channel, reel_all_keys()));
    ck_assert_uint_eq(reel_key_count(other.document, other.channel), 12);
    sample(&other, -SECONDS(1.5), 3 * STEP, after);
    ck_assert_float_le(largest_difference(before, after), 2e-6F);
    reel_document_destroy(scene.document);
    reel_document_destroy(other.document);
}

TEST(a_range_includes_both_ends_and_setting_replaces)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_key_desc desc = reel_key_defaults();
    reel_key key;
    desc.value = reel_value_float(7);
    ASSERT_OK(reel_channel_set_key(scene.document, scene.values, &desc, &key));
    ck_assert(key.id == scene.first.id);
    desc.time = SECONDS(1);
    ASSERT_OK(reel_channel_set_key(scene.document, scene.values, &desc, &key));
    ck_assert_uint_eq(reel_key_count(scene.document, scene.values), 3);
    ASSERT_STATUS(reel_channel_remove_keys(scene.document, scene.values, (reel_key_range){1, 0}),
                  REEL_ERROR_ARGUMENT);
    ASSERT_OK(
        reel_channel_remove_keys(scene.document, scene.values, (reel_key_range){0, SECONDS(1)}));
    ck_assert(reel_key_at(scene.document, scene.values, 0).id == scene.last.id);
    reel_document_destroy(scene.document);
}

/* Dense keys on a random curve, as a bake has them. Half of the runs reduce the curve itself too.
 */
TEST_LOOP(reducing_stays_within_the_tolerance, 18)
{
    const curve_scene drawn = draw_curve(iteration);
    curve_scene scene = iteration % 2 ? drawn : make_channel(drawn.like, REEL_EULER_NONE, 0);
    static samples before, after;
    sample(&drawn, 0, STEP, before);
    ASSERT_OK(reel_document_begin(scene.document, REEL_HISTORY_STEP));
    for (int i = 0; i < SAMPLES; i++) {
        reel_value value = reel_value_floats(before[i], scene.like.count);
        value.type = scene.like.type;
        if (iteration % 2)
            (void)reel_channel_insert_key(scene.document, scene.channel, i * STEP, NULL);
        else
            add_key(scene.document, scene.channel, i * STEP, value);
    }
    ASSERT_OK(reel_document_commit(scene.document));

    /* A turn of 1 degree moves a unit quaternion by 2 sin(1/4 degree). */
    const bool turns = scene.like.type == REEL_TYPE_QUAT;
    ASSERT_OK(reel_channel_reduce(scene.document, scene.channel, turns ? 1 : 0.00873));
    sample(&scene, 0, STEP, after);
    ck_assert_float_le(largest_difference(before, after), 0.00873F + 1e-4F);
    ck_assert_uint_le(reel_key_count(scene.document, scene.channel), SAMPLES / 3);
    reel_document_destroy(scene.document);
    if (iteration % 2 == 0)
        reel_document_destroy(drawn.document);
}

static void assert_key(const curve_scene *scene, size_t index, const float *expected)
{
    reel_key_desc key = reel_key_defaults();
    ASSERT_OK(
        reel_key_get(scene->document, reel_key_at(scene->document, scene->channel, index), &key));
    for (uint32_t c = 0; c < key.value.count; c++)
        ck_assert_float_eq(key.value.as.floats[c], expected[c]);
}

TEST(rotations_are_made_continuous)
{
    const reel_value identity = reel_value_quat((float[]){0, 0, 0, 1});
    const curve_scene turns = make_channel(identity, REEL_EULER_NONE, 0);
    add_key(turns.document, turns.channel, 0, identity);
    add_key(turns.document, turns.channel, 1, reel_value_quat((float[]){0.6F, 0, 0, -0.8F}));
    ASSERT_OK(reel_channel_make_continuous(turns.document, turns.channel));
    assert_key(&turns, 1, (float[]){-0.6F, 0, 0, 0.8F});
    reel_document_destroy(turns.document);

    const curve_scene angles = make_channel(identity, REEL_EULER_XYZ, 0);
    static const float keys[][3] = {{170, 80, 0}, {-175, 88, 0}, {10, 85, 180}};
    for (int i = 0; i < 3; i++)
        add_key(angles.document, angles.channel, i, reel_value_floats(keys[i], 3));
    ASSERT_OK(reel_channel_make_continuous(angles.document, angles.channel));
    assert_key(&angles, 1, (float[]){185, 88, 0});
    assert_key(&angles, 2, (float[]){190, 95, 0});
    reel_document_destroy(angles.document);
}

static reel_status use_any_verb(reel_document *document, const reel_document *other,
                                test_random random)
{
    const reel_sequence sequence = reel_sequence_at(document, test_random_below(&random, 3));
    const reel_track track = reel_track_at(document, sequence, test_random_below(&random, 5));
    const reel_section section = reel_section_at(document, track, 0);
    const reel_channel channel = reel_section_values(document, section);
    const reel_ticks time = RANDOM_BEAT / 2 * test_random_below(&random, 2 * RANDOM_BEATS);
    const reel_key_range range = {time - SECONDS(1), time};
    const reel_ratio ratio = {(int32_t)test_random_below(&random, 9), 3};
    switch (test_random_below(&random, 15)) {
    case 0:
        return reel_section_trim(document, section, time, SECONDS(1));
    case 1:
        return reel_section_split(document, section, time, NULL);
    case 2:
        return reel_section_copy(document, track, time, document, section, NULL);
    case 3:
        return reel_section_scale(document, section, ratio);
    case 4:
        return reel_sequence_ripple(document, sequence, time, SECONDS(0.75) - time);
    case 5:
        return reel_sequence_copy(document, "copy", other, reel_sequence_at(other, 0), NULL);
    case 6:
        return reel_sequence_set_rate(document, sequence, ratio, REEL_RATE_KEEP_FRAMES);
    case 7:
        return reel_sequence_snap(document, sequence);
    case 8:
        return reel_channel_insert_key(document, channel, time, NULL);
    case 9:
        return reel_channel_move_keys(document, channel, range, time);
    case 10:
        return reel_channel_scale_keys(document, channel, range, time, ratio);
    case 11:
        return reel_channel_copy_keys(document, channel, RANDOM_BEAT, document, channel, range);
    case 12:
        return reel_channel_remove_keys(document, channel, range);
    case 13:
        return reel_channel_reduce(document, channel, 2);
    default:
        return reel_channel_make_continuous(document, channel);
    }
}

/* Memory runs out ever later, until the verb gets through or is refused for its input. */
TEST_LOOP(a_verb_is_one_step_or_nothing, 4)
{
    test_heap heap = {0};
    test_random random = {(uint64_t)iteration};
    reel_document *document = new_document(&heap);
    reel_document *other = new_document(NULL);
    author_at_random(document, &random);
    author_at_random(other, &random);
    const uint64_t before = authored_digest(document);
    for (uint64_t verb = 0; verb < 120; verb++) {
        reel_status status = REEL_ERROR_MEMORY;
        for (size_t granted = 0; status == REEL_ERROR_MEMORY; granted += 1 + granted / 3) {
            test_heap_fail_at(&heap, granted);
            status = use_any_verb(document, other, (test_random){verb * 4 + (uint64_t)iteration});
            test_heap_stop_failing(&heap);
            if (status == REEL_OK && reel_document_undo_count(document) > 0)
                ASSERT_OK(reel_document_undo(document));
            if (authored_digest(document) != before || reel_transaction_depth(document) > 0)
                ck_abort_msg("verb %d left a trace after %s", (int)verb, reel_status_name(status));
        }
    }
    reel_document_destroy(other);
    reel_document_destroy(document);
    ASSERT_NO_LEAKS(&heap);
}
