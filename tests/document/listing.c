/* Adding, reading, changing, moving and removing each kind of object. */
#include "tests/document/author.h"

#include <stdio.h>

TEST(objects_are_listed_in_order_and_found_by_name)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_target door = add_target(document, "door");
    const reel_property open = add_property(document, door, "intensity", reel_value_bool(true));

    ck_assert_uint_eq(reel_target_count(document), 2);
    ck_assert_uint_eq(reel_target_at(document, 1).id, door.id);
    ck_assert_uint_eq(reel_target_at(document, 2).id, 0);
    ck_assert_uint_eq(reel_target_find(document, "lamp").id, scene.lamp.id);
    ck_assert_uint_eq(reel_target_find(document, "main").id, 0);
    ck_assert_uint_eq(reel_property_find(document, door, "intensity").id, open.id);
    ck_assert_uint_eq(reel_property_find(document, scene.lamp, "intensity").id, scene.intensity.id);
    ck_assert_uint_eq(reel_property_target(document, open).id, door.id);
    ck_assert_uint_eq(reel_sequence_find(document, "main").id, scene.main.id);
    ck_assert_uint_eq(reel_track_sequence(document, scene.track).id, scene.main.id);
    ck_assert_uint_eq(reel_section_track(document, scene.section).id, scene.track.id);
    ck_assert_uint_eq(reel_key_channel(document, scene.last).id, scene.values.id);

    ASSERT_OK(reel_target_move(document, scene.lamp, SIZE_MAX));
    ck_assert_uint_eq(reel_target_at(document, 0).id, door.id);
    ck_assert_uint_eq(reel_target_at(document, 1).id, scene.lamp.id);
    reel_document_destroy(document);
}

TEST(strings_and_arrays_are_copied)
{
    reel_document *document = new_document(NULL);
    char name[] = "spectrum";
    float floats[6] = {1, 2, 3, 4, 5, 6};
    const reel_property property =
        add_property(document, add_target(document, "lamp"), name, reel_value_floats(floats, 6));
    name[0] = '?';
    floats[5] = 0;

    reel_property_desc desc = reel_property_defaults();
    ASSERT_OK(reel_property_get(document, property, &desc));
    ck_assert_str_eq(desc.name, "spectrum");
    ck_assert_float_eq(desc.value.as.array[5], 6);
    reel_document_destroy(document);
}

TEST(renaming_frees_the_old_name)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_target_desc desc = reel_target_defaults();
    ASSERT_OK(reel_target_get(scene.document, scene.lamp, &desc));
    desc.name = "torch";
    ASSERT_OK(reel_target_set(scene.document, scene.lamp, &desc));
    ck_assert_uint_eq(reel_target_find(scene.document, "torch").id, scene.lamp.id);
    ck_assert_uint_eq(reel_target_find(scene.document, "lamp").id, 0);
    ck_assert_uint_ne(add_target(scene.document, "lamp").id, scene.lamp.id);
    reel_document_destroy(scene.document);
}

TEST(tracks_and_sections_move_between_owners_with_their_keys)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_sequence other = add_sequence(document, "other", SECONDS(1));
    const reel_track spare = add_property_track(document, other, scene.intensity);
    ASSERT_OK(reel_section_move(document, scene.section, spare, 0));
    ck_assert_uint_eq(entries_at(document, scene.main, 0).count, 0);
    ck_assert_uint_eq(entries_at(document, other, 0).count, 1);

    ASSERT_OK(reel_track_move(document, spare, scene.main, 0));
    ck_assert_uint_eq(reel_track_at(document, scene.main, 0).id, spare.id);
    ck_assert_uint_eq(reel_track_count(document, other), 0);
    ck_assert_uint_eq(reel_key_at(document, scene.values, 1).id, scene.last.id);
    ck_assert_uint_eq(entries_at(document, scene.main, 0).count, 1);
    ck_assert_uint_eq(entries_at(document, other, 0).count, 0);
    reel_document_destroy(document);
}

TEST(a_track_is_found_by_its_first_label)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_track_desc desc = reel_track_defaults();
    desc.kind = REEL_TRACK_EVENT;
    desc.name = "sounds";
    reel_track first;
    ASSERT_OK(reel_track_add(scene.document, scene.main, &desc, &first));
    ASSERT_OK(reel_track_add(scene.document, scene.main, &desc, NULL));
    ck_assert_uint_eq(reel_track_find(scene.document, scene.main, "sounds").id, first.id);
    ck_assert_uint_eq(reel_track_find(scene.document, scene.main, "lights").id, 0);
    reel_document_destroy(scene.document);
}

TEST(skins_and_masks_are_listed_and_moved)
{
    reel_document *document = new_document(NULL);
    reel_skin skins[2];
    reel_mask masks[2];
    for (int i = 0; i < 2; i++) {
        reel_skin_desc skin = reel_skin_defaults();
        reel_mask_desc mask = reel_mask_defaults();
        skin.name = mask.name = i == 0 ? "head" : "body";
        ASSERT_OK(reel_skin_add(document, &skin, &skins[i]));
        ASSERT_OK(reel_mask_add(document, &mask, &masks[i]));
    }
    ASSERT_OK(reel_skin_move(document, skins[1], 0));
    ASSERT_OK(reel_mask_move(document, masks[1], 0));
    ck_assert_uint_eq(reel_skin_at(document, 0).id, reel_skin_find(document, "body").id);
    ck_assert_uint_eq(reel_mask_at(document, 0).id, masks[1].id);
    ck_assert_uint_eq(reel_mask_find(document, "head").id, masks[0].id);
    reel_document_destroy(document);
}

TEST(removing_makes_all_beneath_stale_and_no_handle_is_used_again)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    ASSERT_OK(reel_sequence_remove(document, scene.main));
    ASSERT_OK(reel_document_commit(document));
    animate(document, add_sequence(document, "main", 1), scene.intensity, 0, 1);

    reel_section_desc section = reel_section_defaults();
    reel_key_desc key = reel_key_defaults();
    ASSERT_STATUS(reel_section_get(document, scene.section, &section), REEL_ERROR_STALE);
    ASSERT_STATUS(reel_key_get(document, scene.first, &key), REEL_ERROR_STALE);
    ASSERT_STATUS(reel_track_remove(document, scene.track), REEL_ERROR_STALE);
    ck_assert_uint_eq(reel_key_count(document, scene.values), 0);
    ck_assert_uint_eq(reel_section_values(document, scene.section).id, 0);
    reel_document_destroy(document);
}

TEST(only_the_fitting_channels_exist)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_section shot = nest(document, add_sequence(document, "film", 1), scene.main);
    ck_assert_uint_eq(reel_section_time_warp(document, scene.section).id, 0);
    ck_assert_uint_eq(reel_section_values(document, shot).id, 0);
    ck_assert_uint_eq(reel_track_events(document, scene.track).id, 0);
    ck_assert_uint_ne(reel_section_time_warp(document, shot).id, 0);
    ck_assert_uint_ne(reel_section_weights(document, shot).id, 0);
    ck_assert_uint_ne(reel_sequence_markers(document, scene.main).id, 0);
    reel_document_destroy(document);
}

TEST(an_older_and_shorter_desc_gets_the_defaults_and_no_overrun)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_section_desc desc = reel_section_defaults();
    desc.size = offsetof(reel_section_desc, weight);
    desc.weight = 7;
    reel_section section;
    ASSERT_OK(reel_section_add(scene.document, scene.track, &desc, &section));
    ASSERT_OK(reel_section_get(scene.document, section, &desc));
    ck_assert_float_eq(desc.weight, 7);
    desc = reel_section_defaults();
    ASSERT_OK(reel_section_get(scene.document, section, &desc));
    ck_assert_float_eq(desc.weight, 1);
    reel_document_destroy(scene.document);
}

TEST(warnings_stay_out_of_the_history)
{
    reel_document *document = new_document(NULL);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    ASSERT_OK(reel_warning_add(document, "odd"));
    ASSERT_OK(reel_document_cancel(document));
    ck_assert_uint_eq(reel_warning_count(document), 1);
    ck_assert_str_eq(reel_warning_at(document, 0), "odd");
    ck_assert_ptr_null(reel_warning_at(document, 1));
    ASSERT_STATUS(reel_warning_add(document, NULL), REEL_ERROR_ARGUMENT);
    reel_document_destroy(document);
}

TEST(eases_are_found_by_name_and_named_back)
{
    static const char *const shapes[] = {"sine",  "quad", "cubic", "quart",
                                         "quint", "expo", "circ",  "back"};
    static const char *const ends[] = {"in", "out", "in_out"};
    reel_ease ease;
    for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(ends); i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "ease_%s_%s", ends[i % 3], shapes[i / 3]);
        ASSERT_OK(reel_ease_find(name, &ease));
        ck_assert_str_eq(reel_ease_name(ease), name);
    }
    ASSERT_OK(reel_ease_find("ease_in", &ease));
    ck_assert(ease.x1 == 0.42F && ease.y1 == 0 && ease.x2 == 1 && ease.y2 == 1);
    ASSERT_STATUS(reel_ease_find("bounce", &ease), REEL_ERROR_NOT_FOUND);
    ck_assert_ptr_null(reel_ease_name((reel_ease){0.1F, 0.2F, 0.3F, 0.4F}));
}

/* Each ease-in of a power should stay near that power, and its ease-out should mirror it. */
TEST_LOOP(named_eases_follow_their_equations, 4)
{
    static const char *const powers[] = {"quad", "cubic", "quart", "quint"};
    char name[32];
    reel_ease in;
    reel_ease out;
    (void)snprintf(name, sizeof name, "ease_in_%s", powers[iteration]);
    ASSERT_OK(reel_ease_find(name, &in));
    (void)snprintf(name, sizeof name, "ease_out_%s", powers[iteration]);
    ASSERT_OK(reel_ease_find(name, &out));
    for (int step = 1; step < 10; step++) {
        const float time = (float)step / 10;
        float power = time * time;
        for (int i = 0; i < iteration; i++)
            power *= time;
        ck_assert_float_eq_tol(reel_ease_apply(in, time), power, 0.02F);
        ck_assert_float_eq_tol(reel_ease_apply(out, 1 - time), 1 - power, 0.02F);
    }
}
