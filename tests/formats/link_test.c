/* Linked imports. At the end of data/linked.json the arm has risen by 2 and turned to +y, so with
 * its hand's scale of 2 the cup is at (0, 3, 2). */
#include "tests/formats/support.h"
#include "tests/support/allocator.h"

#include <reel/edit.h>
#include <unistd.h>

static const float lifted[16] = {0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 0, 3, 2, 1};

static blob arm(void)
{
    return read_file(test_source_path("tests/formats/data/lift.bvh"));
}

/* Writes the sequence file, and beside it the model unless that is empty. */
static const char *write_project(blob model)
{
    if (model.size > 0)
        write_scratch("lift.bvh", model);
    return write_scratch("film.json",
                         read_file(test_source_path("tests/formats/data/linked.json")));
}

static bool is_offline(const reel_document *document, const char *name)
{
    reel_target_desc desc = reel_target_defaults();
    ASSERT_OK(reel_target_get(document, reel_target_find(document, name), &desc));
    return desc.link.offline;
}

TEST(a_linked_import_is_saved_as_the_import)
{
    reel_document *document = load_path(write_project(arm()));
    assert_world(document, 1, 0, lifted);
    const blob text = saved(document);
    ck_assert(strstr(text.data, "\"linked\": true") && !strstr(text.data, "rotation"));
    reel_document *again = load_path(write_scratch("again.json", text));
    assert_world(again, 1, 0, lifted);
    assert_equal_text(saved(again), text);
}

TEST(an_import_that_is_not_linked_is_scaled_too_and_saved_as_a_copy)
{
    const blob file = replaced(read_file(write_project(arm())), "true", "false");
    reel_document *copy = load(saved(load_path(write_scratch("copy.json", file))));
    ck_assert_uint_eq(reel_import_count(copy), 0);
    assert_world(copy, 1, 0, lifted);
}

TEST(what_came_from_an_import_is_read_only)
{
    reel_document *document = load_path(write_project(arm()));
    const reel_sequence lift = reel_sequence_find(document, "lift");
    const reel_section section = reel_section_at(document, reel_track_at(document, lift, 0), 0);
    const reel_channel values = reel_section_values(document, section);
    const reel_track_desc track = {.size = sizeof track, .kind = REEL_TRACK_EVENT};
    ASSERT_STATUS(reel_key_remove(document, reel_key_at(document, values, 0)), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(reel_document_message(document), "linked from \"lift.bvh\", and read-only");
    ASSERT_STATUS(reel_section_split(document, section, 1, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_section_remove(document, section), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_track_add(document, lift, &track, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_import_remove(document, reel_import_at(document, 0)), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(reel_document_message(document), "refers to it");

    reel_sequence copy;
    ASSERT_OK(reel_sequence_copy(document, "own", document, lift, &copy));
    ASSERT_OK(reel_track_add(document, copy, &track, NULL));
    ASSERT_OK(reel_import_embed(document, reel_import_at(document, 0)));
    ASSERT_OK(reel_section_remove(document, section));
}

TEST(a_missing_file_leaves_things_offline_and_saving_keeps_them)
{
    const char *path = write_project(arm());
    const blob whole = saved(load_path(path));
    ck_assert_int_eq(unlink(scratch_path("lift.bvh")), 0);
    const loaded result = try_load_path(path, NULL);
    ASSERT_OK(result.status);
    ASSERT_CONTAINS(result.warnings.data, "the import is offline");
    reel_import import = reel_import_at(result.document, 0);
    const blob offline = saved(result.document);
    assert_plays(result.document, 0, 1, "a.hand", "scale", FLOATS(1, 1, 1));
    ck_assert(reel_document_link(result.document, &import, NULL, path, NULL, NULL) != REEL_OK);

    write_scratch("lift.bvh", arm());
    ASSERT_OK(reel_document_link(result.document, &import, NULL, path, NULL, NULL));
    assert_world(result.document, 1, 0, lifted);
    assert_equal_text(saved(load_path(write_scratch("again.json", offline))), whole);
}

TEST(a_shot_opens_and_is_saved_whole_without_its_model)
{
    const blob file = json(
        "{'reel': 2, 'imports': [{'file': 'gone.glb', 'linked': true}],"
        " 'targets': [{'name': 'cup', 'properties': {'translation': [1, 2, 3]}}],"
        " 'masks': [{'name': 'soft', 'weights': {'hand': 0.5}}], 'sequences': ["
        " {'name': 'film', 'duration': 2, 'tracks': [{'cuts': [{'time': 0, 'camera': 'lens'}]},"
        "  {'constraint': 'attach', 'target': 'cup', 'sections': [{'start': 1, 'to': 'hand'}]},"
        "  {'constraint': 'reach', 'target': 'hand', 'sections': [{'to': 'cup', 'pole': 'elbow'}]},"
        "  {'sections': [{'sequence': 'walk', 'loop': 'loop', 'root_motion': 'hips', 'mask': "
        "'soft'}]}]},"
        " {'name': 'walk', 'duration': 0.5, 'tracks': [{'target': 'cup', 'property': 'translation',"
        "  'sections': [{'keys': [{'time': 0, 'value': [0, 0, 0]}]}]}]}]}");
    const loaded result = try_load_path(write_scratch("shot.json", file), NULL);
    ASSERT_OK(result.status);
    assert_plays(result.document, 0, 1.5, "cup", "translation", FLOATS(1, 2, 3));
    const blob text = saved(result.document);
    static const char *const kept[] = {"lens", "elbow", "hips", "reach", "0.5"};
    for (size_t at = 0; at < COUNT_OF(kept); at++)
        ASSERT_CONTAINS(text.data, kept[at]);
}

TEST(a_reload_shows_in_a_player_and_a_renamed_bone_is_mended)
{
    const char *path = write_project(arm());
    reel_document *document = load_path(path);
    const reel_target hand = reel_target_find(document, "a.hand");
    reel_import import = reel_import_at(document, 0);
    reel_rig rig;
    reel_animator *animator = play_to(document, 0, 1, &rig);
    write_scratch("lift.bvh", replaced(replaced(arm(), "hand", "wrist"), "0 200", "0 500"));
    ASSERT_OK(reel_document_link(document, &import, NULL, path, NULL, NULL));
    ck_assert(is_offline(document, "a.hand"));
    ASSERT_CONTAINS(reel_warning_at(document, 0), "\"a.hand\" is not in the import's file");
    float place[3];
    ASSERT_OK(reel_animator_flush(animator, REEL_NO_BUDGET));
    ASSERT_OK(reel_rig_get(animator, rig, "root", "translation", place, sizeof place));
    assert_near(place, FLOATS(0, 5, 0));
    reel_animator_destroy(animator);

    reel_import_desc desc = reel_import_defaults();
    ASSERT_OK(reel_import_get(document, import, &desc));
    desc.file = "other.bvh";
    desc.renames = (reel_name_pair[]){{"shoulder", "root"}, {"wrist", "a.hand"}};
    desc.rename_count = 2;
    write_scratch("other.bvh", replaced(arm(), "hand", "wrist"));
    ASSERT_OK(reel_document_link(document, &import, &desc, path, NULL, NULL));
    ck_assert(reel_target_find(document, "a.hand").id == hand.id &&
              !is_offline(document, "a.hand"));
    ck_assert_uint_eq(reel_target_find(document, "a.wrist").id, 0);
    assert_world(document, 1, 0, lifted);

    ck_assert_uint_eq(reel_document_undo_count(document), 2);
    ASSERT_OK(reel_document_undo(document));
    ck_assert(is_offline(document, "a.hand"));
    ASSERT_OK(reel_document_undo(document));
    assert_world(document, 1, 0, lifted);
}

TEST(linking_survives_each_failed_allocation)
{
    const char *path = write_project(arm());
    reel_import_desc desc = reel_import_defaults();
    desc.file = "lift.bvh";
    desc.scale = 2;
    for (size_t granted = 0;; granted++) {
        test_heap heap = {0};
        reel_document_desc limits = reel_document_defaults();
        limits.allocator = test_heap_allocator(&heap);
        reel_document *document;
        reel_import import = {0};
        ASSERT_OK(reel_document_create(&limits, &document, NULL));
        test_heap_fail_at(&heap, granted);
        const reel_status status = reel_document_link(document, &import, &desc, path, NULL, NULL);
        test_heap_stop_failing(&heap);
        ck_assert_uint_eq(reel_target_count(document), status == REEL_OK ? 2 : 0);
        if (status == REEL_OK)
            ASSERT_OK(reel_import_remove(document, import));
        ck_assert_uint_eq(reel_target_count(document) + reel_sequence_count(document), 0);
        reel_document_destroy(document);
        ASSERT_NO_LEAKS(&heap);
        if (heap.failures == 0)
            break;
    }
}
