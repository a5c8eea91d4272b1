#include "tests/animator/fixture.h"

#include <math.h>

/* clang-format off */
static const char kinds[] =
    "{'reel': 1, 'targets': [{'name': 'it', 'properties': {'on': false, 'label': 'old',"
    "  'count': {'type': 'int', 'value': 3}, 'turn': {'type': 'quat', 'value': [0, 0, 0, 1]},"
    "  'row': [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}],"
    " 'sequences': [" SEQUENCE("set", 1,
    TRACK("it", "on", "{'keys': [{'time': 0, 'value': true}]}") ","
    TRACK("it", "label", "{'keys': [{'time': 0, 'value': 'new'}]}") ","
    TRACK("it", "count", "{'keys': [{'time': 0, 'value': -7}]}") ","
    TRACK("it", "turn", "{'keys': [{'time': 0, 'value': [0, 1, 0, 0]}]}") ","
    TRACK("it", "row", "{'keys': [{'time': 0, 'value': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}]}")) "]}";
/* clang-format on */

typedef struct host_object {
    bool on;
    const char *label;
    int32_t count;
    float turn[4];
    float row[10];
} host_object;

#define FIELD(name)                                                       \
    {                                                                     \
#name, offsetof(host_object, name), sizeof((host_object){0}.name) \
    }

static const struct field {
    const char *name;
    size_t offset, size;
} fields[] = {FIELD(on), FIELD(label), FIELD(count), FIELD(turn), FIELD(row)};

static void assert_was_set(const host_object *object)
{
    ck_assert(object->on);
    ck_assert_str_eq(object->label, "new");
    ck_assert_int_eq(object->count, -7);
    ASSERT_NEAR(fabsf(object->turn[1]), 1);
    for (int at = 0; at < 10; at++)
        ASSERT_NEAR(object->row[at], (float)at);
}

TEST(every_type_reaches_memory_and_gets_the_hosts_value_back)
{
    fixture s;
    fixture_open(&s, kinds, NULL);
    host_object object = {false, "mine", 12, {1, 0, 0, 0}, {9, 8, 7}};
    for (size_t at = 0; at < COUNT_OF(fields); at++)
        ASSERT_OK(reel_rig_bind(s.animator, s.rig, "it", fields[at].name,
                                (char *)&object + fields[at].offset, fields[at].size));
    const reel_player player = fixture_play(&s, "set");
    fixture_flush(&s);
    assert_was_set(&object);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    fixture_flush(&s);
    ck_assert(!object.on && object.count == 12 && object.turn[0] == 1 && object.row[2] == 7);
    ck_assert_str_eq(object.label, "mine");

    const char *label = NULL;
    ASSERT_OK(reel_rig_unbind(s.animator, s.rig, "it", "label"));
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "it", "label", &label, sizeof label));
    ck_assert_str_eq(label, "old");
    fixture_close(&s);
}

static void copy_writes(fixture *s, const reel_write *writes, size_t count)
{
    ASSERT_STATUS(reel_rig_destroy(s->animator, s->rig), REEL_ERROR_PHASE);
    for (size_t at = 0; at < count; at++) {
        const struct field *field = writes[at].user;
        memcpy((char *)s->user + field->offset, writes[at].value, field->size);
    }
}

TEST(every_type_reaches_a_handler)
{
    fixture s;
    fixture_open(&s, kinds, NULL);
    host_object object = {0};
    s.user = &object;
    s.on_write = copy_writes;
    for (size_t at = 0; at < COUNT_OF(fields); at++)
        ASSERT_OK(
            reel_rig_bind_handler(s.animator, s.rig, "it", fields[at].name, (void *)&fields[at]));
    fixture_play(&s, "set");
    fixture_flush(&s);
    assert_was_set(&object);
    fixture_close(&s);
}

static void count_writes(fixture *s, const reel_write *writes, size_t count)
{
    size_t *counts = s->user;
    counts[0]++;
    counts[1] += count;
    ASSERT_NEAR(*(const float *)writes[0].value, fixture_value(s, writes[0].rig, "lamp", "x"));
}

TEST(writes_come_in_batches)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    size_t counts[2] = {0};
    s.user = counts;
    s.on_write = count_writes;
    for (int at = 0; at < 1000; at++) {
        const reel_rig rig = fixture_add_rig(&s);
        ASSERT_OK(reel_rig_bind_handler(s.animator, rig, "lamp", "x", NULL));
        ASSERT_OK(reel_rig_bind_handler(s.animator, rig, "lamp", "y", NULL));
        fixture_play_on(&s, rig, "twenty", NULL);
    }
    fixture_flush(&s);
    ck_assert_uint_eq(counts[1], 1000);
    ck_assert_uint_lt(counts[0], 100);
    fixture_close(&s);
}

TEST(the_base_is_what_the_host_had_when_animation_first_touched_it)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    float x = 1;
    float y = 2;
    float base = 0;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &x, sizeof x));
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "y", &y, sizeof y));
    fixture_flush(&s);
    x = 4;
    const reel_player player = fixture_loop(&s, "twenty", REEL_LOOP_REPEAT, 0);
    ASSERT_OK(reel_player_set_weight(s.animator, player, 0.5F));
    fixture_step(&s, 0.25);
    y = 3;
    fixture_step(&s, 0.25);
    ASSERT_NEAR(x, 12);
    ASSERT_NEAR(y, 3);
    ASSERT_OK(reel_rig_get_base(s.animator, s.rig, "lamp", "y", &base, sizeof base));
    ASSERT_NEAR(base, 3);

    ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "lamp", "x", &(float){0}, sizeof x));
    ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "lamp", "y", &(float){5}, sizeof y));
    fixture_step(&s, 0.25);
    ASSERT_NEAR(x, 10);
    ASSERT_NEAR(y, 5);
    y = 6;
    fixture_step(&s, 0.25);
    ASSERT_NEAR(y, 6);
    fixture_close(&s);
}

TEST(rebinding_while_playing_restores_the_old_memory)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    float first = 1;
    float second = NAN;
    fixture_play(&s, "rise");
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &first, sizeof first));
    fixture_step(&s, 1);
    ASSERT_NEAR(first, 25);
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &second, sizeof second));
    fixture_step(&s, 1);
    ASSERT_NEAR(first, 1);
    ASSERT_NEAR(second, 50);
    ASSERT_OK(reel_rig_unbind(s.animator, s.rig, "lamp", "x"));
    fixture_step(&s, 1);
    ASSERT_NEAR(second, 1); /* a NaN is no base, so it kept the one before */
    fixture_close(&s);
}

TEST(keeping_reaches_memory_that_no_flush_has_touched)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    float x = 2;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &x, sizeof x));
    const reel_player player = fixture_play(&s, "twenty");
    ASSERT_OK(reel_player_set_weight(s.animator, player, 0.5F));
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    fixture_flush(&s);
    ASSERT_NEAR(x, 11);
    fixture_close(&s);
}

TEST_LOOP(keeping_replaces_a_hosts_string_only_if_the_player_shows_one, 2)
{
    /* clang-format off */
    static const char sign[] =
        "{'reel': 1, 'targets': [{'name': 'it', 'properties': {'label': 'old'}}], 'sequences': ["
        SEQUENCE("reset", 2, TRACK("it", "label",
                 "{'start': 1, 'keys': [{'time': 0, 'value': 'old'}]}")) "]}";
    /* clang-format on */
    fixture s;
    fixture_open(&s, sign, NULL);
    const char *label = "host's";
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "it", "label", &label, sizeof label));
    const reel_player player = fixture_play(&s, "reset");
    ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(iteration)));
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    fixture_flush(&s);
    ck_assert_str_eq(label, iteration == 0 ? "host's" : "old");
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "it", "label", &label, sizeof label));
    ck_assert_str_eq(label, "old");
    fixture_close(&s);
}

TEST(strings_outlive_whoever_gave_them)
{
    fixture s;
    fixture_open(&s, kinds, NULL);
    char given[] = "given";
    const char *label = given;
    for (int twice = 0; twice < 2; twice++)
        ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "it", "label", &label, sizeof label));
    given[0] = 'x';
    fixture_flush(&s);
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "it", "label", &label, sizeof label));
    ck_assert_str_eq(label, "given");

    reel_player_desc desc = reel_player_defaults();
    desc.document = load_document(kinds, &s.heap);
    const reel_player player = fixture_play_on(&s, s.rig, "set", &desc);
    reel_document_destroy(desc.document);
    fixture_flush(&s);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    ASSERT_OK(reel_player_destroy(s.animator, player));
    fixture_flush(&s);
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "it", "label", &label, sizeof label));
    ck_assert_str_eq(label, "new");
    fixture_close(&s);
}

TEST(bindings_and_bases_survive_an_edit_of_the_targets)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    float x = 4;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &x, sizeof x));
    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 1);

    const reel_target target = reel_target_find(s.document, "lamp");
    reel_property added;
    reel_property_desc desc = reel_property_defaults();
    desc.name = "z";
    desc.value = reel_value_float(7);
    ASSERT_OK(reel_property_add(s.document, target, &desc, &added));
    ASSERT_OK(reel_property_move(s.document, added, 0));
    desc.name = "y";
    ASSERT_OK(reel_property_set(s.document, reel_property_find(s.document, target, "y"), &desc));
    fixture_step(&s, 1);
    ASSERT_NEAR(x, 50);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), 7);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "z"), 7);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    fixture_flush(&s);
    ASSERT_NEAR(x, 4);
    fixture_close(&s);
}

TEST(memory_gets_its_own_value_back_though_it_equalled_a_base_that_was_edited)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    float x = 10;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &x, sizeof x));
    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 1);
    reel_property_desc desc = reel_property_defaults();
    desc.name = "x";
    desc.value = reel_value_float(7);
    const reel_target target = reel_target_find(s.document, "lamp");
    ASSERT_OK(reel_property_set(s.document, reel_property_find(s.document, target, "x"), &desc));
    fixture_step(&s, 1);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    fixture_flush(&s);
    ASSERT_NEAR(x, 10);
    fixture_close(&s);
}

TEST(memory_gets_its_base_back_when_an_edit_removes_its_property)
{
    fixture s;
    fixture_open(&s, kinds, NULL);
    int32_t count = 4;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "it", "count", &count, sizeof count));
    fixture_play(&s, "set");
    fixture_flush(&s);
    ck_assert_int_eq(count, -7);
    const reel_sequence set = reel_sequence_find(s.document, "set");
    const reel_target it = reel_target_find(s.document, "it");
    ASSERT_OK(reel_track_remove(s.document, reel_track_at(s.document, set, 2)));
    ASSERT_OK(reel_property_remove(s.document, reel_property_find(s.document, it, "count")));
    fixture_flush(&s);
    ck_assert_int_eq(count, 4);
    fixture_close(&s);
}

static void copy_floats(fixture *s, const reel_write *writes, size_t count)
{
    (void)s;
    for (size_t at = 0; at < count; at++)
        memcpy(writes[at].user, writes[at].value, sizeof(float));
}

TEST(a_handler_hears_of_an_edited_base)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    s.on_write = copy_floats;
    float x = -1;
    float y = -1;
    ASSERT_OK(reel_rig_bind_handler(s.animator, s.rig, "lamp", "x", &x));
    ASSERT_OK(reel_rig_bind_handler(s.animator, s.rig, "lamp", "y", &y));
    fixture_flush(&s);
    reel_property_desc desc = reel_property_defaults();
    desc.name = "y";
    desc.value = reel_value_float(7);
    const reel_target target = reel_target_find(s.document, "lamp");
    ASSERT_OK(reel_property_set(s.document, reel_property_find(s.document, target, "y"), &desc));
    fixture_flush(&s);
    ASSERT_NEAR(x, -1);
    ASSERT_NEAR(y, 7);
    fixture_close(&s);
}

TEST_LOOP(unbinding_a_string_keeps_a_base_that_was_set, 2)
{
    fixture s;
    fixture_open(&s, kinds, NULL);
    const char *bound = "host's";
    const char *label = "given";
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "it", "label", &bound, sizeof bound));
    if (iteration == 1) {
        const reel_player player = fixture_play(&s, "set");
        fixture_flush(&s);
        ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    }
    ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "it", "label", &label, sizeof label));
    ASSERT_OK(reel_rig_unbind(s.animator, s.rig, "it", "label"));
    fixture_flush(&s);
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "it", "label", &label, sizeof label));
    ck_assert_str_eq(label, "given");
    fixture_close(&s);
}

TEST(a_string_that_the_rig_showed_outlives_the_hosts_own)
{
    fixture s;
    fixture_open(&s, kinds, NULL);
    char text[] = "host's";
    const char *bound = text;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "it", "label", &bound, sizeof bound));
    const reel_player player = fixture_play(&s, "set");
    fixture_flush(&s);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    fixture_flush(&s);
    ck_assert_ptr_eq(bound, text);
    text[0] = 'g'; /* nothing animates it, so it is the host's to change or free */
    const char *shown = NULL;
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "it", "label", &shown, sizeof shown));
    ck_assert_ptr_ne(shown, text);
    fixture_close(&s);
}

/* A property or its target is removed, with and without a flush before the undo. */
TEST_LOOP(undo_gives_back_bindings_and_bases, 4)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    float x = 7;
    const float y = 3;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &x, sizeof x));
    ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "lamp", "y", &y, sizeof y));
    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 1);
    ASSERT_NEAR(x, 25);

    const reel_target target = reel_target_find(s.document, "lamp");
    ASSERT_OK(reel_document_begin(s.document, REEL_HISTORY_STEP));
    ASSERT_OK(reel_mask_remove(s.document, reel_mask_find(s.document, "only_y")));
    remove_tracks_of(s.document, reel_property_find(s.document, target, "x"));
    remove_tracks_of(s.document, reel_property_find(s.document, target, "y"));
    if (iteration < 2)
        ASSERT_OK(reel_target_remove(s.document, target));
    while (iteration >= 2 && reel_property_count(s.document, target) > 0)
        ASSERT_OK(reel_property_remove(s.document, reel_property_at(s.document, target, 0)));
    ASSERT_OK(reel_document_commit(s.document));
    if (iteration % 2 == 0) {
        fixture_flush(&s);
        ASSERT_NEAR(x, 7);
    }
    ASSERT_OK(reel_document_undo(s.document));
    fixture_step(&s, 1);
    ASSERT_NEAR(x, 50);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), 3);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    fixture_flush(&s);
    ASSERT_NEAR(x, 7);
    fixture_close(&s);
}

/* clang-format off */
static const char blink[] =
    "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10, 'y': 1}}], 'sequences': ["
    SEQUENCE("blink", 9, TRACK("lamp", "x", "{'end': 2, " KEYS(20, 20, 1) "}")) "]}";
/* clang-format on */

/* No flush comes while the section lasts. Memory is bound during it or after it, as the rig's first
 * binding or its second. */
TEST_LOOP(whether_memory_becomes_the_base_depends_on_the_clock_alone, 4)
{
    fixture s;
    fixture_open(&s, blink, NULL);
    const bool is_during = iteration % 2 == 0;
    float x = 7;
    float y = 1;
    if (iteration >= 2)
        ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "y", &y, sizeof y));
    fixture_play(&s, "blink");
    fixture_flush(&s);
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(is_during ? 1 : 3)));
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &x, sizeof x));
    fixture_step(&s, 3);
    ASSERT_NEAR(fixture_x(&s), is_during ? 7 : 10);
    ASSERT_NEAR(x, 7);
    fixture_close(&s);
}

TEST_LOOP(so_it_does_when_an_interval_holds_a_frame_of_the_section, 2)
{
    fixture s;
    fixture_open(&s, blink, NULL);
    float x = 7;
    ASSERT_OK(reel_player_set_update_interval(s.animator, fixture_play(&s, "blink"), SECONDS(4)));
    fixture_flush(&s);
    fixture_step(&s, 3);
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &x, sizeof x));
    if (iteration == 0)
        fixture_flush(&s);
    fixture_step(&s, 3);
    ASSERT_NEAR(fixture_x(&s), 7);
    fixture_close(&s);
}
