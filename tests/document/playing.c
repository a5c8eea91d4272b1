/* Editing a document while it plays. */
#include "tests/document/author.h"

#include <pthread.h>
#include <reel/player.h>

typedef struct stage {
    lamp_scene scene;
    reel_animator *animator;
    reel_rig rig;
    reel_player player;
    float intensity; /* the host's, bound to the rig */
} stage;

static void flush(stage *stage)
{
    ASSERT_OK(reel_animator_flush(stage->animator, REEL_NO_BUDGET));
}

/* The host's base is 7, and the player stands at one second, where the lamp shows 10. */
static void open_stage(stage *stage, reel_playback playback)
{
    *stage = (struct stage){.scene = make_lamp_scene(NULL), .intensity = 7};
    reel_player_desc desc = reel_player_defaults();
    desc.playback = playback;
    desc.time = SECONDS(1);
    ASSERT_OK(reel_animator_create(NULL, &stage->animator, NULL));
    ASSERT_OK(reel_rig_create(stage->animator, stage->scene.document, &stage->rig));
    ASSERT_OK(reel_rig_bind(stage->animator, stage->rig, "lamp", "intensity", &stage->intensity,
                            sizeof(float)));
    ASSERT_OK(
        reel_player_create(stage->animator, stage->rig, stage->scene.main, &desc, &stage->player));
    flush(stage);
    ck_assert_float_eq(stage->intensity, 10);
}

static void close_stage(stage *stage)
{
    reel_animator_destroy(stage->animator);
    reel_document_destroy(stage->scene.document);
}

#define ASSERT_SHOWS(stage, expected)                                                             \
    do {                                                                                          \
        flush(stage);                                                                             \
        ck_assert_float_eq_tol((stage)->intensity, expected, 1e-5F);                              \
        ck_assert_int_eq(test_player_state((stage)->animator, (stage)->player).time, SECONDS(1)); \
    } while (0)

TEST_LOOP(the_next_flush_shows_an_edit_and_the_playhead_stays, 2)
{
    stage stage;
    open_stage(&stage, iteration == 0 ? REEL_PAUSED : REEL_PLAYING);
    reel_document *document = stage.scene.document;
    ASSERT_OK(reel_key_move(document, stage.scene.last, SECONDS(4)));
    ck_assert_float_eq(stage.intensity, 10);
    ASSERT_SHOWS(&stage, 5);
    ASSERT_OK(reel_document_undo(document));
    ASSERT_SHOWS(&stage, 10);
    ASSERT_OK(reel_document_redo(document));
    ASSERT_SHOWS(&stage, 5);
    close_stage(&stage);
}

TEST(an_open_transaction_does_not_show)
{
    stage stage;
    open_stage(&stage, REEL_PAUSED);
    ASSERT_OK(reel_document_begin(stage.scene.document, REEL_HISTORY_STEP));
    ASSERT_OK(reel_key_remove(stage.scene.document, stage.scene.first));
    ASSERT_OK(reel_player_seek(stage.animator, stage.player, SECONDS(1)));
    ASSERT_SHOWS(&stage, 10);
    ASSERT_OK(reel_document_commit(stage.scene.document));
    ASSERT_SHOWS(&stage, 20);
    close_stage(&stage);
}

TEST(an_animated_value_never_becomes_the_base)
{
    stage stage;
    open_stage(&stage, REEL_PAUSED);
    reel_document *document = stage.scene.document;
    reel_section_desc half = reel_section_defaults();
    half.weight = 0.5F;
    ASSERT_OK(reel_section_set(document, stage.scene.section, &half));
    ASSERT_SHOWS(&stage, 8.5F);

    /* This moves the lamp's place in the pose. */
    const reel_target door = add_target(document, "door");
    add_property(document, door, "open", reel_value_float(1));
    ASSERT_OK(reel_target_move(document, door, 0));
    ASSERT_SHOWS(&stage, 8.5F);

    ASSERT_OK(reel_track_remove(document, stage.scene.track));
    ASSERT_SHOWS(&stage, 7);
    ASSERT_OK(reel_document_undo(document));
    ASSERT_SHOWS(&stage, 8.5F);
    ASSERT_OK(reel_player_stop(stage.animator, stage.player, REEL_RESTORE));
    flush(&stage);
    ck_assert_float_eq(stage.intensity, 7);
    close_stage(&stage);
}

TEST(muting_restores_and_solo_silences_the_rest)
{
    stage stage;
    open_stage(&stage, REEL_PAUSED);
    reel_document *document = stage.scene.document;
    reel_track_desc desc = reel_track_defaults();
    desc.property = stage.scene.intensity;
    desc.muted = true;
    ASSERT_OK(reel_track_set(document, stage.scene.track, &desc));
    ASSERT_SHOWS(&stage, 7);
    ASSERT_OK(reel_document_undo(document));

    const reel_track other = add_property_track(document, stage.scene.main, desc.property);
    add_key(document, reel_section_values(document, add_section(document, other, 0, SECONDS(2))), 0,
            reel_value_float(30));
    ASSERT_SHOWS(&stage, 20);
    desc.muted = false;
    desc.solo = true;
    ASSERT_OK(reel_track_set(document, other, &desc));
    ASSERT_SHOWS(&stage, 30);
    close_stage(&stage);
}

TEST(an_edit_inside_a_shot_shows_through_its_parent)
{
    stage stage;
    open_stage(&stage, REEL_PAUSED);
    reel_document *document = stage.scene.document;
    const reel_sequence shot = add_sequence(document, "shot", SECONDS(2));
    const reel_section inner = animate(document, shot, stage.scene.intensity, 0, REEL_SEQUENCE_END);
    nest(document, stage.scene.main, shot);
    add_key(document, reel_section_values(document, inner), 0, reel_value_float(40));
    ASSERT_SHOWS(&stage, 40);
    ASSERT_OK(reel_sequence_move(document, shot, 0));
    add_key(document, reel_section_values(document, inner), 0, reel_value_float(50));
    ASSERT_SHOWS(&stage, 50);
    close_stage(&stage);
}

TEST(a_player_outlasts_the_removal_of_its_sequence)
{
    stage stage;
    open_stage(&stage, REEL_PAUSED);
    ASSERT_OK(reel_sequence_remove(stage.scene.document, stage.scene.main));
    flush(&stage);
    ck_assert_float_eq(stage.intensity, 7);
    ASSERT_OK(reel_document_undo(stage.scene.document));
    ASSERT_SHOWS(&stage, 10);
    close_stage(&stage);
}

TEST(a_shorter_sequence_moves_only_a_playhead_past_its_end)
{
    stage stage;
    open_stage(&stage, REEL_PAUSED);
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = "main";
    desc.duration = SECONDS(1.5);
    ASSERT_OK(reel_sequence_set(stage.scene.document, stage.scene.main, &desc));
    ASSERT_SHOWS(&stage, 10);
    desc.duration = SECONDS(0.5);
    ASSERT_OK(reel_sequence_set(stage.scene.document, stage.scene.main, &desc));
    flush(&stage);
    ck_assert_int_eq(test_player_state(stage.animator, stage.player).time, SECONDS(0.5));
    ck_assert_float_eq(stage.intensity, 5);
    close_stage(&stage);
}

TEST(a_binding_follows_a_rename)
{
    stage stage;
    open_stage(&stage, REEL_PAUSED);
    reel_target_desc desc = reel_target_defaults();
    desc.name = "torch";
    ASSERT_OK(reel_target_set(stage.scene.document, stage.scene.lamp, &desc));
    ASSERT_OK(reel_key_remove(stage.scene.document, stage.scene.first));
    ASSERT_SHOWS(&stage, 20);
    close_stage(&stage);
}

TEST(an_edited_base_shows_where_the_host_has_set_none)
{
    stage stage;
    open_stage(&stage, REEL_PAUSED);
    reel_document *document = stage.scene.document;
    const reel_property size =
        add_property(document, stage.scene.lamp, "size", reel_value_float(1));
    flush(&stage);
    reel_property_desc desc = reel_property_defaults();
    desc.name = "size";
    desc.value = reel_value_float(2);
    ASSERT_OK(reel_property_set(document, size, &desc));
    ASSERT_SHOWS(&stage, 10);
    float shown;
    ASSERT_OK(reel_rig_get(stage.animator, stage.rig, "lamp", "size", &shown, sizeof shown));
    ck_assert_float_eq(shown, 2);
    close_stage(&stage);
}

TEST(players_go_on_after_the_host_destroys_the_document)
{
    stage stage;
    open_stage(&stage, REEL_PLAYING);
    reel_document_destroy(stage.scene.document);
    ASSERT_OK(reel_animator_advance(stage.animator, SECONDS(0.5)));
    flush(&stage);
    ck_assert_float_eq(stage.intensity, 15);
    reel_animator_destroy(stage.animator);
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
