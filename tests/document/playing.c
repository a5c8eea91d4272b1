/* Editing a document while it plays. */
#include "tests/document/author.h"

#include <pthread.h>
#include <reel/player.h>

typedef struct fixture {
    lamp_scene scene;
    reel_animator *animator;
    reel_rig rig;
    reel_player player;
    float intensity; /* the host's, bound to the rig */
} fixture;

static void flush(fixture *fixture)
{
    ASSERT_OK(reel_animator_flush(fixture->animator, REEL_NO_BUDGET));
}

/* The host's base is 7, and the player stands at one second, where the lamp shows 10. */
static void open_stage(fixture *fixture, reel_playback playback)
{
    *fixture = (struct fixture){.scene = make_lamp_scene(NULL), .intensity = 7};
    reel_player_desc desc = reel_player_defaults();
    desc.playback = playback;
    desc.time = SECONDS(1);
    ASSERT_OK(reel_animator_create(NULL, &fixture->animator, NULL));
    ASSERT_OK(reel_rig_create(fixture->animator, fixture->scene.document, &fixture->rig));
    ASSERT_OK(reel_rig_bind(fixture->animator, fixture->rig, "lamp", "intensity",
                            &fixture->intensity, sizeof(float)));
    ASSERT_OK(reel_player_create(fixture->animator, fixture->rig, fixture->scene.main, &desc,
                                 &fixture->player));
    flush(fixture);
    ck_assert_float_eq(fixture->intensity, 10);
}

static void close_stage(fixture *fixture)
{
    reel_animator_destroy(fixture->animator);
    reel_document_destroy(fixture->scene.document);
}

#define ASSERT_SHOWS(fixture, expected)                                                  \
    do {                                                                                 \
        flush(fixture);                                                                  \
        ck_assert_float_eq_tol((fixture)->intensity, expected, 1e-5F);                   \
        ck_assert_int_eq(test_player_state((fixture)->animator, (fixture)->player).time, \
                         SECONDS(1));                                                    \
    } while (0)

TEST_LOOP(the_next_flush_shows_an_edit_and_the_playhead_stays, 2)
{
    fixture fixture;
    open_stage(&fixture, iteration == 0 ? REEL_PAUSED : REEL_PLAYING);
    reel_document *document = fixture.scene.document;
    ASSERT_OK(reel_key_move(document, fixture.scene.last, SECONDS(4)));
    ck_assert_float_eq(fixture.intensity, 10);
    ASSERT_SHOWS(&fixture, 5);
    ASSERT_OK(reel_document_undo(document));
    ASSERT_SHOWS(&fixture, 10);
    ASSERT_OK(reel_document_redo(document));
    ASSERT_SHOWS(&fixture, 5);
    close_stage(&fixture);
}

TEST(an_open_transaction_does_not_show)
{
    fixture fixture;
    open_stage(&fixture, REEL_PAUSED);
    ASSERT_OK(reel_document_begin(fixture.scene.document, REEL_HISTORY_STEP));
    ASSERT_OK(reel_key_remove(fixture.scene.document, fixture.scene.first));
    ASSERT_OK(reel_player_seek(fixture.animator, fixture.player, SECONDS(1)));
    ASSERT_SHOWS(&fixture, 10);
    ASSERT_OK(reel_document_commit(fixture.scene.document));
    ASSERT_SHOWS(&fixture, 20);
    close_stage(&fixture);
}

TEST(an_animated_value_never_becomes_the_base)
{
    fixture fixture;
    open_stage(&fixture, REEL_PAUSED);
    reel_document *document = fixture.scene.document;
    reel_section_desc half = reel_section_defaults();
    half.weight = 0.5F;
    ASSERT_OK(reel_section_set(document, fixture.scene.section, &half));
    ASSERT_SHOWS(&fixture, 8.5F);

    /* This moves the lamp's place in the pose. */
    const reel_target door = add_target(document, "door");
    add_property(document, door, "open", reel_value_float(1));
    ASSERT_OK(reel_target_move(document, door, 0));
    ASSERT_SHOWS(&fixture, 8.5F);

    ASSERT_OK(reel_track_remove(document, fixture.scene.track));
    ASSERT_SHOWS(&fixture, 7);
    ASSERT_OK(reel_document_undo(document));
    ASSERT_SHOWS(&fixture, 8.5F);
    ASSERT_OK(reel_player_stop(fixture.animator, fixture.player, REEL_RESTORE));
    flush(&fixture);
    ck_assert_float_eq(fixture.intensity, 7);
    close_stage(&fixture);
}

TEST(muting_restores_and_solo_silences_the_rest)
{
    fixture fixture;
    open_stage(&fixture, REEL_PAUSED);
    reel_document *document = fixture.scene.document;
    reel_track_desc desc = reel_track_defaults();
    desc.property = fixture.scene.intensity;
    desc.muted = true;
    ASSERT_OK(reel_track_set(document, fixture.scene.track, &desc));
    ASSERT_SHOWS(&fixture, 7);
    ASSERT_OK(reel_document_undo(document));

    const reel_track other = add_property_track(document, fixture.scene.main, desc.property);
    add_key(document, reel_section_values(document, add_section(document, other, 0, SECONDS(2))), 0,
            reel_value_float(30));
    ASSERT_SHOWS(&fixture, 20);
    desc.muted = false;
    desc.solo = true;
    ASSERT_OK(reel_track_set(document, other, &desc));
    ASSERT_SHOWS(&fixture, 30);
    close_stage(&fixture);
}

TEST(an_edit_inside_a_shot_shows_through_its_parent)
{
    fixture fixture;
    open_stage(&fixture, REEL_PAUSED);
    reel_document *document = fixture.scene.document;
    const reel_sequence shot = add_sequence(document, "shot", SECONDS(2));
    const reel_section inner =
        animate(document, shot, fixture.scene.intensity, 0, REEL_SEQUENCE_END);
    nest(document, fixture.scene.main, shot);
    add_key(document, reel_section_values(document, inner), 0, reel_value_float(40));
    ASSERT_SHOWS(&fixture, 40);
    ASSERT_OK(reel_sequence_move(document, shot, 0));
    add_key(document, reel_section_values(document, inner), 0, reel_value_float(50));
    ASSERT_SHOWS(&fixture, 50);
    close_stage(&fixture);
}

TEST(a_player_outlasts_the_removal_of_its_sequence)
{
    fixture fixture;
    open_stage(&fixture, REEL_PAUSED);
    ASSERT_OK(reel_sequence_remove(fixture.scene.document, fixture.scene.main));
    flush(&fixture);
    ck_assert_float_eq(fixture.intensity, 7);
    ASSERT_OK(reel_document_undo(fixture.scene.document));
    ASSERT_SHOWS(&fixture, 10);
    close_stage(&fixture);
}

TEST(a_shorter_sequence_moves_only_a_playhead_past_its_end)
{
    fixture fixture;
    open_stage(&fixture, REEL_PAUSED);
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = "main";
    desc.duration = SECONDS(1.5);
    ASSERT_OK(reel_sequence_set(fixture.scene.document, fixture.scene.main, &desc));
    ASSERT_SHOWS(&fixture, 10);
    desc.duration = SECONDS(0.5);
    ASSERT_OK(reel_sequence_set(fixture.scene.document, fixture.scene.main, &desc));
    flush(&fixture);
    ck_assert_int_eq(test_player_state(fixture.animator, fixture.player).time, SECONDS(0.5));
    ck_assert_float_eq(fixture.intensity, 5);
    close_stage(&fixture);
}

TEST(a_binding_follows_a_rename)
{
    fixture fixture;
    open_stage(&fixture, REEL_PAUSED);
    reel_target_desc desc = reel_target_defaults();
    desc.name = "torch";
    ASSERT_OK(reel_target_set(fixture.scene.document, fixture.scene.lamp, &desc));
    ASSERT_OK(reel_key_remove(fixture.scene.document, fixture.scene.first));
    ASSERT_SHOWS(&fixture, 20);
    close_stage(&fixture);
}

TEST(an_edited_base_shows_where_the_host_has_set_none)
{
    fixture fixture;
    open_stage(&fixture, REEL_PAUSED);
    reel_document *document = fixture.scene.document;
    const reel_property size =
        add_property(document, fixture.scene.lamp, "size", reel_value_float(1));
    flush(&fixture);
    reel_property_desc desc = reel_property_defaults();
    desc.name = "size";
    desc.value = reel_value_float(2);
    ASSERT_OK(reel_property_set(document, size, &desc));
    ASSERT_SHOWS(&fixture, 10);
    float shown;
    ASSERT_OK(reel_rig_get(fixture.animator, fixture.rig, "lamp", "size", &shown, sizeof shown));
    ck_assert_float_eq(shown, 2);
    close_stage(&fixture);
}

TEST(players_go_on_after_the_host_destroys_the_document)
{
    fixture fixture;
    open_stage(&fixture, REEL_PLAYING);
    reel_document_destroy(fixture.scene.document);
    ASSERT_OK(reel_animator_advance(fixture.animator, SECONDS(0.5)));
    flush(&fixture);
    ck_assert_float_eq(fixture.intensity, 15);
    reel_animator_destroy(fixture.animator);
}

enum {
    LAST_LEVEL = 300
};

typedef struct viewer {
    pthread_t thread;
    const lamp_scene *scene;
    bool saw_only_commits;
} viewer;

/* Each commit raises both keys to the next whole number, so half of one would show a fraction. */
static void *watch(void *context)
{
    viewer *viewer = context;
    reel_animator *animator = NULL;
    reel_rig rig;
    reel_player_desc desc = reel_player_defaults();
    desc.playback = REEL_PAUSED;
    desc.time = SECONDS(1);
    bool good = !reel_animator_create(NULL, &animator, NULL) &&
                !reel_rig_create(animator, viewer->scene->document, &rig) &&
                !reel_player_create(animator, rig, viewer->scene->main, &desc, NULL);
    float shown = 0;
    while (good && shown < LAST_LEVEL) {
        const float before = shown;
        good = !reel_animator_flush(animator, REEL_NO_BUDGET) &&
               !reel_rig_get(animator, rig, "lamp", "intensity", &shown, sizeof shown) &&
               shown >= before && shown == (float)(int)shown;
    }
    viewer->saw_only_commits = good;
    reel_animator_destroy(animator);
    return NULL;
}

TEST(animators_on_other_threads_see_whole_commits_in_order)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    viewer viewers[] = {{.scene = &scene}, {.scene = &scene}};
    for (size_t i = 0; i < COUNT_OF(viewers); i++)
        ck_assert_int_eq(pthread_create(&viewers[i].thread, NULL, watch, &viewers[i]), 0);
    for (int level = 11; level <= LAST_LEVEL; level++) {
        reel_key_desc key = reel_key_defaults();
        key.value = reel_value_float((float)level);
        ASSERT_OK(reel_document_begin(scene.document, REEL_HISTORY_STEP));
        ASSERT_OK(reel_key_set(scene.document, scene.first, &key));
        key.time = SECONDS(2);
        ASSERT_OK(reel_key_set(scene.document, scene.last, &key));
        ASSERT_OK(reel_document_commit(scene.document));
    }
    for (size_t i = 0; i < COUNT_OF(viewers); i++) {
        pthread_join(viewers[i].thread, NULL);
        ck_assert(viewers[i].saw_only_commits);
    }
    reel_document_destroy(scene.document);
}
