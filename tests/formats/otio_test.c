/* OpenTimelineIO. film.otio is at 24 fps. Its first track has a (24 frames), a dissolve of 6 and 6,
 * b at double speed (24), a gap (12) and a nested stack (12). Then come audio and a shifted track.
 */
#include "tests/formats/support.h"

#include <jansson.h>

static blob edit(void)
{
    return read_file(test_source_path("tests/formats/data/film.otio"));
}

static double frames(reel_ticks time)
{
    return reel_ticks_to_seconds(time) * 24;
}

/* "name start-end@offset*speed <ease-in >ease-out" for each section, and "|" after each track. */
static const char *cut_of(const reel_document *document, const char *name)
{
    const reel_sequence film = reel_sequence_find(document, name);
    blob text = json("%s", "");
    for (size_t t = 0; t < reel_track_count(document, film); t++) {
        const reel_track track = reel_track_at(document, film, t);
        for (size_t i = 0; i < reel_section_count(document, track); i++) {
            reel_section_desc shot = reel_section_defaults();
            reel_sequence_desc played = reel_sequence_defaults();
            ASSERT_OK(reel_section_get(document, reel_section_at(document, track, i), &shot));
            ASSERT_OK(reel_sequence_get(document, shot.sequence, &played));
            blob_print(&text, "%s %g-%g@%g*%g <%g >%g; ", played.name, frames(shot.start),
                       frames(shot.end), frames(shot.offset),
                       (double)shot.speed.numerator / shot.speed.denominator,
                       frames(shot.ease_in.duration), frames(shot.ease_out.duration));
        }
        blob_print(&text, "|");
    }
    return text.data;
}

#define FIRST_TRACK "a 0-30@12*1 <0 >12; b 18-48@12*2 <12 >0; a#1 60-72@6*1 <0 >0; |"
#define SECOND_TRACK "b 72-78@0*1 <0 >0; b 78-96@0*1 <0 >0; |"

static blob written(reel_document *document, blob *warnings)
{
    blob file = {0};
    reel_error error = {0};
    const reel_status status = reel_document_write_otio(
        document, reel_sequence_at(document, 0), warnings ? blob_log(warnings) : (reel_log){0},
        blob_writer(&file), &error);
    ck_assert_msg(status == REEL_OK, "%s", error.message);
    return file;
}

TEST(clips_become_shots)
{
    const reel_document *document = load(edit());
    ck_assert_str_eq(cut_of(document, "film"), FIRST_TRACK SECOND_TRACK);
    ck_assert_str_eq(cut_of(document, "a#1"), "b 0-48@0*1 <0 >0; |");
    ck_assert_int_eq(sequence_desc(document, 0).duration, SECONDS(4));
    ck_assert(!reel_sequence_find(document, "music").id);
    const char *text = saved(document).data;
    ASSERT_CONTAINS(text, "{\"time\": 2, \"name\": \"act two\"");
    ASSERT_CONTAINS(text, "{\"time\": 1, \"name\": \"blink\"");
}

TEST(what_its_own_library_writes_beyond_json_loads_with_a_warning)
{
    const blob file = replaced(edit(), "'take': 3", "'take': [NaN, Inf, -Infinity]");
    ck_assert_str_eq(cut_of(load_with_warning(file, "is replaced"), "film"),
                     FIRST_TRACK SECOND_TRACK);
    assert_refused(try_load(replaced(edit(), "86412", "NaN"), NULL), REEL_ERROR_FORMAT,
                   "must be a number");
}

TEST(a_track_that_starts_at_an_edls_timecode_shows_its_items)
{
    ASSERT_CONTAINS(cut_of(load(replaced(edit(), "'value': -72", "'value': -86400")), "film"),
                    "|b 0-6@0*1 <0 >0; b 6-30@0*1");
}

TEST(everything_survives_a_round_trip_through_a_sequence_file)
{
    blob warnings = {0};
    json_t *first = json_loads(edit().data, 0, NULL);
    json_t *second = json_loads(written(load(saved(load(edit()))), &warnings).data, 0, NULL);
    ck_assert(json_equal(first, second));
    ck_assert_str_eq(warnings.data, "");
    json_decref(first);
    json_decref(second);
}

TEST(a_changed_track_is_laid_out_anew_and_keeps_its_items_fields)
{
    reel_document *document = load(edit());
    const reel_section nested =
        reel_section_at(document, reel_track_at(document, reel_sequence_at(document, 0), 0), 2);
    reel_section_desc desc = reel_section_defaults();
    ASSERT_OK(reel_section_get(document, nested, &desc));
    desc.start -= SECONDS(0.25);
    desc.speed = (reel_ratio){1, 2};
    desc.ease_out.duration = SECONDS(0.125);
    ASSERT_OK(reel_section_set(document, nested, &desc));
    const blob file = written(document, NULL);
    ck_assert_str_eq(
        cut_of(load(file), "film"),
        "a 0-30@12*1 <0 >12; b 18-48@12*2 <12 >0; a#1 54-72@6*0.5 <0 >3; |" SECOND_TRACK);
    static const char *const kept[] = {"a.mov", "86412", "\"gain\": 1.0", "soft",
                                       "blur",  "hole",  "music",         "blink"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        ASSERT_CONTAINS(file.data, kept[i]);
}

/* In a, x is its time in seconds. In b it is 100, a level deeper. */
static blob shots(const char *first, const char *more)
{
    return json(
        "{'reel': 1, 'targets': [{'name': 't', 'properties': {'x': -50}}, {'name': 'u', "
        "'properties': {'x': 0}}],"
        "'sequences': [%s {'name': 'a', 'duration': 4, 'tracks': [{'target': 't', 'property': 'x',"
        "'sections': [{'keys': [{'time': 0, 'value': 0}, {'time': 4, 'value': 4}]}]}]},"
        "{'name': 'b', 'duration': 4, 'tracks': [{'sections': [{'sequence': 'c'}]}]},"
        "{'name': 'c', 'duration': 4, 'tracks': [{'target': 't', 'property': 'x', 'sections':"
        "[{'keys': [{'time': 0, 'value': 100}]}]}]}] %s}",
        first, more);
}

static void assert_plays_the_edit(reel_document *document, size_t film)
{
    assert_plays(document, film, 0.5, "t", "x", FLOATS(1));
    assert_plays(document, film, 1, "t", "x", FLOATS((1.5F + 100) / 2));
    assert_plays(document, film, 2.25, "t", "x", FLOATS(-50));
    assert_plays(document, film, 2.75, "t", "x", FLOATS(100));
}

TEST(an_import_plays_the_files_own_shots)
{
    write_scratch("film.otio", edit());
    assert_plays_the_edit(
        load_path(write_scratch("a.json", shots("", ", 'imports': [{'file': 'film.otio'}]"))), 3);
}

static blob film_of(const char *sections)
{
    return shots(
        json("{'name': 'film', 'duration': 5, 'markers': [{'time': 1, 'name': 'm'}], 'tracks': ["
             "{'sections': [%s]}, {'events': [{'time': 1, 'name': 'e'}]}]},",
             sections)
            .data,
        "");
}

static void conform(reel_document *document, blob file, blob *warnings)
{
    reel_load_desc desc = reel_load_defaults();
    desc.warnings = blob_log(warnings);
    reel_error error = {0};
    const reel_status status = reel_document_conform(
        document, (reel_sequence){0}, write_scratch("cut.otio", file), &desc, &error);
    ck_assert_msg(status == REEL_OK, "%s", error.message);
}

TEST(conforming_retimes_the_film_in_one_undo_step)
{
    reel_document *document =
        load(film_of("{'sequence': 'b', 'end': 1}, {'sequence': 'c', 'start': 1}"));
    const blob before = saved(document);
    blob warnings = {0};
    conform(document, edit(), &warnings);
    ck_assert_str_eq(warnings.data, "");
    ck_assert_str_eq(cut_of(document, "film"), FIRST_TRACK SECOND_TRACK "|");
    assert_plays_the_edit(document, 0);
    const blob after = saved(document);
    conform(document, edit(), &warnings);
    assert_equal_text(saved(document), after);
    ASSERT_OK(reel_document_undo(document));
    ASSERT_OK(reel_document_undo(document));
    assert_equal_text(saved(document), before);
}

static const char *const cuts[] = {
    "{'sequence': 'a', 'start': 1, 'end': 2, 'offset': 0.5, 'speed': -0.25, 'bind': {'t': 'u'}}",
    "{'sequence': 'a', 'end': 2, 'ease_in': 0.5, 'ease_out': 1}, {'sequence': 'b', 'start': 1, "
    "'end': 3,"
    "'ease_in': 1, 'ease_out': 0.5}, {'sequence': 'a', 'start': 3, 'end': 5, 'speed': 0, 'weight': "
    "0.5}",
    "{'sequence': 'a', 'end': 0.01}, {'sequence': 'a', 'start': 0.01, 'end': 5, 'loop': 'loop'}",
};

TEST_LOOP(a_cut_that_comes_back_unchanged_plays_as_it_did, COUNT_OF(cuts))
{
    reel_document *first = load(film_of(cuts[iteration]));
    reel_document *second = load(film_of(cuts[iteration]));
    blob warnings = {0};
    const blob file = written(first, &warnings);
    ASSERT_CONTAINS(warnings.data, "tracks that play no sequences (1)");
    conform(second, file, &warnings);
    ck_assert_str_eq(cut_of(second, "film"), cut_of(first, "film"));
    ck_assert_int_eq(sequence_desc(second, 0).duration, SECONDS(5));
    for (int step = 0; step <= 20; step++) {
        for (const char *const *target = (const char *[]){"t", "u", NULL}; *target; target++) {
            reel_rig rig;
            float x;
            reel_animator *animator = play_to(first, 0, step / 4.0, &rig);
            ASSERT_OK(reel_rig_get(animator, rig, *target, "x", &x, sizeof x));
            reel_animator_destroy(animator);
            assert_plays(second, 0, step / 4.0, *target, "x", &x, 1);
        }
    }
}

TEST(sections_that_no_dissolve_can_join_go_on_a_further_track)
{
    blob warnings = {0};
    const blob file = written(
        load(film_of("{'sequence': 'a', 'end': 4}, {'sequence': 'b', 'start': 1, 'end': 2}")),
        &warnings);
    ck_assert_str_eq(cut_of(load(file), "film"), "a 0-96@0*1 <0 >0; |b 24-48@0*1 <0 >0; |");
    ASSERT_CONTAINS(warnings.data, "not plain dissolves");
}

TEST(conforming_warns_of_missing_shots_and_of_ranges_beyond_them)
{
    blob warnings = {0};
    conform(load(film_of("")),
            replaced(replaced(edit(), "'name': 'b'", "'name': 'lost'"), "86412", "86490"),
            &warnings);
    ASSERT_CONTAINS(warnings.data, "there is no sequence \"lost\"");
    ASSERT_CONTAINS(warnings.data, "3.75 s to 5 s of \"a\", which lasts 4 s");
}

static const char *const faults[][3] = {
    {"'rate': 24, 'value': 86412", "'rate': 0, 'value': 86412",
     "/children/0/source_range/start_time: its rate"},
    {"'value': 86412", "'value': 1e300", "out of range"},
    {"'value': 6}", "'value': -6}", "offsets cannot be negative"},
    {"'time_scalar': 2", "'time_scalar': 1e30", "a speed of 1e+30"},
    {"Timeline.1", "Adapter.1", "not a Timeline"},
};

TEST_LOOP(a_fault_is_refused_with_its_place_and_conforms_nothing, COUNT_OF(faults))
{
    const blob file = replaced(edit(), faults[iteration][0], faults[iteration][1]);
    assert_refused(try_load(file, NULL), REEL_ERROR_FORMAT, faults[iteration][2]);
    reel_document *document = load(film_of("{'sequence': 'a'}"));
    const blob before = saved(document);
    ASSERT_STATUS(reel_document_conform(document, (reel_sequence){0},
                                        write_scratch("cut.otio", file), NULL, NULL),
                  REEL_ERROR_FORMAT);
    assert_equal_text(saved(document), before);
}
