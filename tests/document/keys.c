/* Keys: their order, their ids, and asking a channel about its curve. */
#include "tests/document/author.h"
#include "tests/support/random.h"

enum {
    EDITS = 400,
    MOST_MODEL_KEYS = 6000 /* several blocks of the order */
};

/* A channel as a plain sorted array. */
typedef struct model_key {
    reel_key key;
    reel_ticks time;
    float value;
} model_key;

typedef struct model {
    model_key keys[MOST_MODEL_KEYS];
    size_t count;
} model;

static void model_insert(model *model, model_key key)
{
    size_t at = model->count++;
    for (; at > 0 && model->keys[at - 1].time > key.time; at--)
        model->keys[at] = model->keys[at - 1];
    model->keys[at] = key;
}

static model_key model_remove(model *model, size_t index)
{
    const model_key key = model->keys[index];
    memmove(&model->keys[index], &model->keys[index + 1], (--model->count - index) * sizeof key);
    return key;
}

static bool matches(const model *model, const lamp_scene *scene)
{
    bool same = reel_key_count(scene->document, scene->values) == model->count;
    for (size_t i = 0; same && i < model->count; i++) {
        reel_key_desc desc = reel_key_defaults();
        same = reel_key_at(scene->document, scene->values, i).id == model->keys[i].key.id &&
               reel_key_get(scene->document, model->keys[i].key, &desc) == REEL_OK &&
               desc.time == model->keys[i].time && desc.value.as.floats[0] == model->keys[i].value;
    }
    return same;
}

TEST_LOOP(keys_keep_their_order_and_ids_through_random_edits, 4)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    test_random random = {(uint64_t)iteration};
    model model = {{{scene.first, 0, 0}, {scene.last, SECONDS(2), 20}}, 2};
    for (int step = 0; step < EDITS; step++) {
        const reel_ticks time = test_random_below(&random, 20);
        const size_t index = test_random_below(&random, (uint32_t)model.count);
        const uint32_t choice = model.count > 0 ? test_random_below(&random, 5) : 0;
        if (choice <= 1) {
            const reel_key key =
                add_key(document, scene.values, time, reel_value_float((float)step));
            model_insert(&model, (model_key){key, time, (float)step});
        } else if (choice == 2) {
            const reel_key key = model_remove(&model, index).key;
            ASSERT_OK(reel_key_remove(document, key));
            ASSERT_STATUS(reel_key_remove(document, key), REEL_ERROR_STALE);
        } else if (choice == 3) {
            model_key moved = model_remove(&model, index);
            moved.time = time;
            model_insert(&model, moved);
            ASSERT_OK(reel_key_move(document, moved.key, time));
        } else {
            /* A key of another channel, so that this one's ids do not count up. */
            add_key(document, reel_sequence_markers(document, scene.main), time,
                    reel_value_string("m"));
        }
        ck_assert_msg(matches(&model, &scene), "after step %d", step);
    }
    reel_document_destroy(document);
}

TEST(setting_a_key_keeps_its_place_among_equal_times)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    const reel_key later = add_key(scene.document, scene.values, 0, reel_value_float(5));
    reel_key_desc desc = reel_key_defaults();
    desc.value = reel_value_float(1);
    ASSERT_OK(reel_key_set(scene.document, scene.first, &desc));
    ck_assert_uint_eq(reel_key_at(scene.document, scene.values, 0).id, scene.first.id);
    ck_assert_uint_eq(reel_key_find(scene.document, scene.values, 0).id, later.id);
    ck_assert_uint_eq(reel_key_find(scene.document, scene.values, -1).id, 0);
    reel_document_destroy(scene.document);
}

TEST_LOOP(a_key_reads_back_as_it_was_given, 3)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    const reel_channel channel =
        reel_section_values(document, add_section(document, scene.track, 0, 9));
    const reel_key plain = add_key(document, channel, 0, reel_value_float(0));
    reel_key_desc given = reel_key_defaults();
    given.time = 5;
    given.value = reel_value_float(2);
    given.interp = (reel_interp)iteration;
    given.out = reel_value_float(-3);
    given.in_weight = 0.5F;
    reel_key key;
    ASSERT_OK(reel_key_add(document, channel, &given, &key));
    add_key(document, channel, 9, reel_value_float(7));
    ASSERT_OK(reel_document_commit(document));

    reel_key_desc read = reel_key_defaults();
    ASSERT_OK(reel_key_get(document, key, &read));
    ck_assert(read.time == 5 && read.interp == given.interp && read.in_weight == 0.5F);
    ck_assert(read.in.type == REEL_TYPE_NONE && read.out.as.floats[0] == -3);
    ASSERT_OK(reel_key_get(document, plain, &read));
    ck_assert(read.out.type == REEL_TYPE_NONE && read.in_weight == REEL_DEFAULT_HANDLE_WEIGHT);
    reel_document_destroy(document);
}

TEST(a_long_key_can_be_copied_into_its_own_channel)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const float floats[] = {1, 2, 3, 4, 5, 6};
    const reel_property property =
        add_property(document, scene.lamp, "six", reel_value_floats(floats, 6));
    const reel_channel channel =
        reel_section_values(document, animate(document, scene.main, property, 0, 9));
    reel_key_desc desc = reel_key_defaults();
    for (int i = 0; i < 9; i++) {
        ASSERT_OK(reel_key_get(document, reel_key_at(document, channel, 0), &desc));
        desc.time--;
        ASSERT_OK(reel_key_add(document, channel, &desc, NULL));
    }
    reel_value value;
    ASSERT_OK(reel_channel_sample(document, channel, -9, &value));
    ck_assert_mem_eq(value.as.array, floats, sizeof floats);
    reel_document_destroy(document);
}

TEST(appended_keys_get_ids_slopes_and_one_undo_step)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = 2;
    keys.components = 1;
    keys.interp = REEL_INTERP_CUBIC;
    keys.times = (const reel_ticks[]){SECONDS(2), SECONDS(3)};
    keys.values = (const float[]){30, 40};
    keys.out = (const float[]){8, 9};
    ASSERT_OK(reel_channel_append(scene.document, scene.values, &keys));

    reel_key_desc desc = reel_key_defaults();
    ASSERT_OK(reel_key_get(scene.document, reel_key_at(scene.document, scene.values, 3), &desc));
    ck_assert(desc.time == SECONDS(3) && desc.interp == REEL_INTERP_CUBIC);
    ck_assert(desc.value.as.floats[0] == 40 && desc.out.as.floats[0] == 9);
    ck_assert_int_eq(desc.in.type, REEL_TYPE_NONE);
    ASSERT_OK(reel_document_undo(scene.document));
    ck_assert_uint_eq(reel_key_count(scene.document, scene.values), 2);
    reel_document_destroy(scene.document);
}

static float sample(const lamp_scene *scene, reel_ticks time)
{
    reel_value value;
    ASSERT_OK(reel_channel_sample(scene->document, scene->values, time, &value));
    return value.as.floats[0];
}

TEST(sampling_sees_edits_before_they_commit)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    ck_assert_float_eq(sample(&scene, SECONDS(0.5)), 5);
    ASSERT_OK(reel_document_begin(scene.document, REEL_HISTORY_STEP));
    ASSERT_OK(reel_key_move(scene.document, scene.last, SECONDS(1)));
    ck_assert_float_eq(sample(&scene, SECONDS(0.5)), 10);
    ck_assert_float_eq(sample(&scene, SECONDS(1.5)), 20);

    reel_section_desc desc = reel_section_defaults();
    desc.after = REEL_EXTRAPOLATE_LINEAR;
    ASSERT_OK(reel_section_set(scene.document, scene.section, &desc));
    ck_assert_float_eq(sample(&scene, SECONDS(1.5)), 30);
    ASSERT_OK(reel_document_cancel(scene.document));
    ck_assert_float_eq(sample(&scene, SECONDS(2.5)), 20);
    reel_document_destroy(scene.document);
}

TEST(stepped_channels_and_markers_sample_their_last_key)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_property count = add_property(document, scene.lamp, "count", reel_value_int(-7));
    const reel_channel counts =
        reel_section_values(document, animate(document, scene.main, count, 0, 9));
    const reel_key key = add_key(document, counts, 4, reel_value_int(3));
    reel_value value;
    ASSERT_OK(reel_channel_sample(document, counts, 3, &value));
    ck_assert(value.type == REEL_TYPE_INT && value.as.integer == -7);
    ASSERT_STATUS(reel_key_slopes(document, key, &value, &value), REEL_ERROR_TYPE);

    const reel_channel markers = reel_sequence_markers(document, scene.main);
    ASSERT_STATUS(reel_channel_sample(document, markers, 0, &value), REEL_ERROR_NOT_FOUND);
    add_key(document, markers, 2, reel_value_string("intro"));
    add_key(document, markers, 6, reel_value_string("outro"));
    ASSERT_OK(reel_channel_sample(document, markers, 5, &value));
    ck_assert_str_eq(value.as.string, "intro");
    reel_document_destroy(document);
}

TEST(slopes_are_worked_out_from_the_neighbours_unless_given)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_key_desc desc = reel_key_defaults();
    desc.time = SECONDS(1);
    desc.value = reel_value_float(18);
    desc.out = reel_value_float(-1);
    reel_key middle;
    ASSERT_OK(reel_key_add(scene.document, scene.values, &desc, &middle));

    /* From neighbour to neighbour is 10 a second, which three times the smaller slope limits. */
    reel_value in;
    reel_value out;
    ASSERT_OK(reel_key_slopes(scene.document, middle, &in, &out));
    ck_assert_float_eq_tol(in.as.floats[0], 6, 1e-5F);
    ck_assert_float_eq(out.as.floats[0], -1);
    ASSERT_OK(reel_key_slopes(scene.document, scene.last, &in, &out));
    ck_assert(in.as.floats[0] == 0 && out.as.floats[0] == 0);
    reel_document_destroy(scene.document);
}

/* Forwards, backwards and at random, so that blocks are split and joined in every way. */
TEST_LOOP(thousands_of_keys_come_and_go_in_any_order, 3)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    test_random random = {(uint64_t)iteration};
    static model full;
    static model model;
    model = (struct model){{{scene.first, 0, 0}, {scene.last, SECONDS(2), 20}}, 2};
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    for (int i = 2; i < MOST_MODEL_KEYS; i++) {
        const reel_ticks times[] = {SECONDS(i), -i, test_random_below(&random, 2000)};
        const reel_key key =
            add_key(document, scene.values, times[iteration], reel_value_float((float)i));
        model_insert(&model, (model_key){key, times[iteration], (float)i});
    }
    ASSERT_OK(reel_document_commit(document));
    ck_assert(matches(&model, &scene));
    full = model;

    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    while (model.count > 0) {
        const size_t indexes[] = {0, model.count - 1,
                                  test_random_below(&random, (uint32_t)model.count)};
        ASSERT_OK(reel_key_remove(document, model_remove(&model, indexes[iteration]).key));
        ck_assert(model.count % 500 != 0 || matches(&model, &scene));
    }
    ASSERT_OK(reel_document_commit(document));
    ASSERT_OK(reel_document_undo(document));
    ck_assert(matches(&full, &scene));
    reel_document_destroy(document);
}

TEST(a_stepped_key_keeps_its_ease_and_weights_as_others_are_added)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_property mode = add_property(document, scene.lamp, "mode", reel_value_int(0));
    const reel_track track = add_property_track(document, scene.main, mode);
    const reel_channel channel =
        reel_section_values(document, add_section(document, track, 0, SECONDS(2)));
    reel_key_desc key = reel_key_defaults();
    key.ease = (reel_ease){0.25F, 0.5F, 0.75F, 1};
    key.out_weight = 0.5F;
    for (int32_t at = 0; at < 20; at++) {
        key.time = at;
        key.value = reel_value_int(at);
        ASSERT_OK(reel_key_add(document, channel, &key, NULL));
    }
    for (size_t at = 0; at < 20; at++) {
        reel_key_desc got = reel_key_defaults();
        ASSERT_OK(reel_key_get(document, reel_key_at(document, channel, at), &got));
        ck_assert_mem_eq(&got.ease, &key.ease, sizeof key.ease);
        ck_assert_float_eq(got.out_weight, 0.5F);
    }
    reel_document_destroy(document);
}
