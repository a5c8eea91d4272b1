/* What soft masks, paths and cuts compile to. */
#include "systems/authoring/publish.h"
#include "systems/compiled/path.h"
#include "tests/document/author.h"

#include <math.h>
#include <reel/import.h>

TEST(a_masks_weight_holds_down_the_tree_until_another_is_given)
{
    static const char *const names[] = {"hips", "spine", "chest", "neck", "head"};
    static const float expected[] = {0, 0.25F, 0.25F, 1, 1};
    reel_document *document = new_document(NULL);
    reel_target chain[COUNT_OF(names)];
    reel_target_desc target = reel_target_defaults();
    for (size_t i = 0; i < COUNT_OF(names); target.parent = chain[i++]) {
        target.name = names[i];
        ASSERT_OK(reel_target_add(document, &target, &chain[i]));
    }
    reel_mask_desc mask = reel_mask_defaults();
    mask.name = "upper";
    mask.descendants = true;
    mask.weights = (reel_target_weight[]){{chain[1], 0.25F}, {chain[3], 1}};
    mask.weight_count = 2;
    ASSERT_OK(reel_mask_add(document, &mask, NULL));
    const reel_revision *revision = reel_document_acquire_revision(document);
    const reel_layout *layout = revision->layout;
    ck_assert_uint_eq(layout->property_count, 15);
    for (uint32_t i = 0; i < layout->property_count; i++) {
        ck_assert_float_eq(layout->masks->weights[i], expected[layout->properties[i].target]);
        ck_assert(layout->masks->includes[i] == (layout->properties[i].target > 0));
    }
    reel_revision_release(revision);
    reel_document_destroy(document);
}

TEST(a_straight_path_is_followed_by_length_however_its_points_are_spaced)
{
    static const float points[] = {0, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0, 10, 0, 0};
    reel_path_segment segments[5];
    const reel_path path = reel_path_make(points, 5, false, segments);
    for (int step = -2; step <= 42; step++) {
        float position[3];
        float direction[3];
        reel_path_at(&path, (float)step / 40, position, direction);
        ck_assert_float_eq_tol(position[0], fminf(fmaxf((float)step / 4, 0), 10), 1e-5F);
        ck_assert_float_eq(direction[0], 1);
    }
}

TEST(a_closed_path_through_a_circles_points_goes_round_it)
{
    enum {
        POINTS = 32
    };
    float points[POINTS][3];
    reel_path_segment segments[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points[i][0] = (float)cos(2 * M_PI * i / POINTS);
        points[i][1] = 0;
        points[i][2] = (float)sin(2 * M_PI * i / POINTS);
    }
    const reel_path path = reel_path_make(&points[0][0], POINTS, true, segments);
    for (int step = -20; step < 120; step++) {
        float position[3];
        float direction[3];
        reel_path_at(&path, (float)step / 100, position, direction);
        ck_assert_double_eq_tol(position[0], cos(2 * M_PI * step / 100), 1e-4);
        ck_assert_double_eq_tol(direction[2], cos(2 * M_PI * step / 100), 2e-3);
    }
}

TEST(a_path_of_no_length_stays_at_its_point)
{
    reel_path_segment segments[2];
    const reel_path path = reel_path_make((float[]){1, 2, 3, 1, 2, 3}, 2, true, segments);
    float position[3];
    float direction[3];
    reel_path_at(&path, 0.5F, position, direction);
    ck_assert_mem_eq(position, ((float[]){1, 2, 3}), sizeof position);
    ck_assert_mem_eq(direction, ((float[]){0, 0, 0}), sizeof direction);
}

TEST(a_cut_follows_its_camera_through_a_rename_and_keeps_it_from_being_removed)
{
    reel_document *document = new_document(NULL);
    const reel_sequence film = add_sequence(document, "film", SECONDS(4));
    const reel_channel cuts = reel_track_cuts(document, add_track(document, film, REEL_TRACK_CUT));
    reel_key_desc cut = reel_key_defaults();
    cut.time = SECONDS(1);
    cut.camera = add_target(document, "wide");
    ASSERT_OK(reel_key_add(document, cuts, &cut, NULL));
    reel_target_desc renamed = reel_target_defaults();
    renamed.name = "close";
    ASSERT_OK(reel_target_set(document, cut.camera, &renamed));
    ASSERT_STATUS(reel_target_remove(document, cut.camera), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(reel_document_message(document), "cut 0");

    const reel_revision *revision = reel_document_acquire_revision(document);
    ck_assert_ptr_null(reel_timeline_cut_at(revision->timelines[0], SECONDS(1) - 1));
    ck_assert_str_eq(reel_timeline_cut_at(revision->timelines[0], SECONDS(1))->name, "close");
    reel_revision_release(revision);
    reel_document_destroy(document);
}

TEST(a_cuts_camera_goes_offline_when_its_import_loses_it)
{
    reel_document *document = new_document(NULL);
    reel_document *model = new_document(NULL);
    add_target(model, "lens");
    add_target(model, "tripod");
    reel_import import = {0};
    reel_import_desc desc = reel_import_defaults();
    desc.file = "set.glb";
    ASSERT_OK(reel_import_update(document, &import, &desc, model));
    const reel_track cuts = add_track(document, add_sequence(document, "film", 9), REEL_TRACK_CUT);
    reel_key_desc cut = reel_key_defaults();
    cut.camera = reel_target_find(document, "lens");
    ASSERT_OK(reel_key_add(document, reel_track_cuts(document, cuts), &cut, NULL));

    reel_target_desc lens = reel_target_defaults();
    ASSERT_OK(reel_import_update(document, &import, &desc, NULL));
    ASSERT_OK(reel_target_get(document, cut.camera, &lens));
    ck_assert(lens.link.offline && reel_target_count(document) == 1);
    ASSERT_OK(reel_import_update(document, &import, &desc, model));
    ASSERT_OK(reel_target_get(document, cut.camera, &lens));
    ck_assert(!lens.link.offline);

    ASSERT_STATUS(reel_import_remove(document, import), REEL_ERROR_ARGUMENT);
    ASSERT_OK(reel_track_remove(document, cuts));
    ASSERT_OK(reel_import_remove(document, import));
    reel_document_destroy(model);
    reel_document_destroy(document);
}
