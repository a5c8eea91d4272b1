/* Camera cuts, and what a cue knows. */
#include "tests/animator/fixture.h"

#include <reel/inspect.h>

/* clang-format off */
static const char film[] =
    "{'reel': 2, 'targets': [{'name': 'wide'}, {'name': 'close'}, {'name': 'crane'},"
    " {'name': 'door', 'properties': {'translation': [0, 0, 0]}}], 'sequences': ["
    SEQUENCE("film", 10, "{'cuts': [{'time': 1, 'camera': 'wide'}, {'time': 10, 'camera': 'crane'}]},"
        "{'sections': [{'sequence': 'shot', 'start': 2, 'end': 4, 'offset': 1},"
        "              {'sequence': 'shot', 'start': 6, 'end': 7, 'bind': {'close': 'crane'}}]}") ","
    SEQUENCE("shot", 4, "{'cuts': [{'time': 0, 'camera': 'close'}, {'time': 2, 'camera': 'crane'}]},"
        "{'type': 'sound', 'target': 'wide', 'sections': [{'keys':"
        " [{'time': 0, 'value': [0, 8]}, {'time': 4, 'value': [4, 0]}]}]}") "]}";
/* clang-format on */

static reel_player start_film(fixture *s, uint32_t notify)
{
    reel_animator_desc desc = reel_animator_defaults();
    desc.notify = notify;
    fixture_open(s, film, &desc);
    return fixture_play(s, "film");
}

TEST(the_camera_of_a_shot_shows_through)
{
    static const char *const cameras[] = {NULL,    "wide", "close", "crane", "wide", "wide",
                                          "crane", "wide", "wide",  "wide",  "crane"};
    reel_document *document = load_document(film, NULL);
    for (size_t second = 0; second < COUNT_OF(cameras); second++) {
        reel_target camera;
        ASSERT_OK(reel_camera_at(document, reel_sequence_find(document, "film"),
                                 SECONDS((double)second), &camera, NULL));
        ck_assert_uint_eq(camera.id, reel_target_find(document, cameras[second]).id);
    }
    ASSERT_STATUS(reel_camera_at(document, (reel_sequence){0}, 0, &(reel_target){0}, NULL),
                  REEL_ERROR_STALE);
    reel_document_destroy(document);
}

TEST_LOOP(each_cut_is_heard_once_whatever_the_step, 3)
{
    static const int steps[] = {1, 10, 64};
    fixture s;
    start_film(&s, REEL_NOTIFY_CUTS);
    for (int at = 0; at < steps[iteration]; at++)
        fixture_step(&s, 10.0 / steps[iteration]);
    ASSERT_HEARD(&s, "cut:wide cut:close cut:crane cut:wide cut:crane cut:wide cut:crane finished");
    fixture_close(&s);
}

TEST(a_seek_and_playing_backwards_tell_of_the_camera_that_becomes_live)
{
    fixture s;
    const reel_player player = start_film(&s, REEL_NOTIFY_CUTS);
    ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(3.5)));
    fixture_flush(&s);
    ASSERT_HEARD(&s, "cut:crane");
    ASSERT_OK(reel_player_reverse(s.animator, player));
    fixture_step(&s, 2);
    ASSERT_HEARD(&s, "cut:close cut:wide");
    fixture_close(&s);
}

TEST(cuts_are_sent_only_to_a_host_that_asks)
{
    fixture s;
    start_film(&s, 0);
    fixture_step(&s, 10);
    ASSERT_HEARD(&s, "finished");
    fixture_close(&s);
}

typedef struct sound {
    float value[REEL_VALUE_FLOATS];
    size_t count;
    reel_rig rig;
    const char *target;
    uint32_t node;
} sound;

static void note_sound(reel_context *context, const reel_view *view)
{
    const fixture *s = context->user;
    sound *heard = s->user;
    heard->count = reel_cue_value(s->animator, view->entities[0], heard->value);
    heard->rig = reel_cue_target(s->animator, view->entities[0], &heard->target, &heard->node);
}

TEST(a_cue_knows_its_value_and_its_target_through_binds)
{
    fixture s;
    const reel_player player = start_film(&s, 0);
    sound heard = {0};
    s.user = &heard;
    reel_component cue;
    ASSERT_OK(reel_animator_add_track_type(s.animator, "sound", &cue));
    fixture_add_system(&s, cue, REEL_SYSTEM_CUE, REEL_SYSTEM_PUBLISH, note_sound);
    fixture_step(&s, 2.5);
    ck_assert_uint_eq(heard.count, 2);
    ASSERT_NEAR(heard.value[0], 1.5F);
    ASSERT_NEAR(heard.value[1], 5);
    ck_assert_uint_eq(heard.rig.index, s.rig.index);
    ck_assert_str_eq(heard.target, "wide");
    ck_assert_uint_eq(heard.node, UINT32_MAX);

    const reel_rig other = fixture_add_rig(&s);
    ASSERT_OK(reel_player_bind(s.animator, player, "wide", other, "door"));
    fixture_flush(&s);
    ck_assert_uint_eq(heard.rig.index, other.index);
    ck_assert_str_eq(heard.target, "door");
    ck_assert_uint_eq(heard.node, 0);

    ASSERT_OK(reel_rig_destroy(s.animator, other));
    fixture_flush(&s);
    ck_assert_uint_eq(heard.rig.serial, 0);
    ck_assert_ptr_null(heard.target);
    fixture_close(&s);
}
