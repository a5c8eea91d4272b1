/* Reading the sequence file: what is refused, what is warned of, and clips from glTF files. */
#include "tests/formats/support.h"

#include "formats/sequence/fields.h"

#define LEVEL(section) "{'target': 'lamp', 'property': 'level', 'sections': [{" section "}]}"
#define KEYS(property, keys) \
    "{'target': 'lamp', 'property': '" property "', 'sections': [{'keys': [" keys "]}]}"
#define INNER(fields) "{'sections': [{'sequence': 'inner', " fields "}]}"

typedef struct refusal {
    const char *text;
    reel_status status;
    const char *message;
} refusal;

static const refusal bad_tracks[] = {
    {"{'target': 'lamb', 'property': 'level'}", REEL_ERROR_NOT_FOUND,
     "(memory): /sequences/0/tracks/0/target: there is no target \"lamb\""},
    {"{'target': 'lamp', 'property': 'x'}", REEL_ERROR_NOT_FOUND, "has no property \"x\""},
    {"{'target': 'lamp', 'proprety': 'level'}", REEL_ERROR_FORMAT, "0/property: is missing"},
    {"{'spawn': 'ghost'}", REEL_ERROR_NOT_FOUND, "/spawn: there is no target"},
    {"7", REEL_ERROR_FORMAT, "/tracks/0: must be an object, not a number"},
    {"{'sections': [{}]}", REEL_ERROR_FORMAT, "/sections/0: needs a \"sequence\""},
    {"{'sections': [{'sequence': 'x'}]}", REEL_ERROR_NOT_FOUND, "there is no sequence \"x\""},
    {"{'sections': [{'sequence': 'main'}]}", REEL_ERROR_CYCLE, "main"},
    {"{'events': [{'time': 2, 'name': 'a'}, {'time': 1, 'name': 'b'}]}", REEL_ERROR_FORMAT,
     "/events/1/time: is out of order"},
    {INNER("'bind': {'lamp': 'box'}"), REEL_ERROR_TYPE, "level"},
    {INNER("'bind': {'x': 'box'}"), REEL_ERROR_NOT_FOUND, "/bind/x: there is no target"},
    {INNER("'loop': 'pingpong'"), REEL_ERROR_FORMAT, "not one of: none, loop, ping_pong"},
    {INNER("'speed': '1/0'"), REEL_ERROR_FORMAT, "/speed: must be a number, or a fraction"},
    {INNER("'speed': '1.5/2'"), REEL_ERROR_FORMAT, "/speed: must be a number, or a fraction"},
    {INNER("'speed': 1e30"), REEL_ERROR_FORMAT, "/speed: 1e+30 is out of range"},
    {INNER("'bias': 0.5"), REEL_ERROR_FORMAT, "/bias: must be a whole number"},
    {LEVEL("'start': 3, 'end': 1"), REEL_ERROR_FORMAT, "/sections/0: "},
    {LEVEL("'ease_in': -1"), REEL_ERROR_FORMAT, "/ease_in: must not be negative"},
    {LEVEL("'ease_in_curve': 'swoosh'"), REEL_ERROR_FORMAT, "\"swoosh\" is not an ease"},
    {LEVEL("'blend': 'Additive'"), REEL_ERROR_FORMAT, "/blend: \"Additive\" is not one of"},
    {LEVEL("'start': '1,5'"), REEL_ERROR_FORMAT, "/start: must be a time"},
    {LEVEL("'start': '0x10f'"), REEL_ERROR_FORMAT, "/start: must be a time"},
    {LEVEL("'start': 1e9"), REEL_ERROR_FORMAT, "/start: is out of range"},
    {LEVEL("'weight': NaN"), REEL_ERROR_FORMAT, "line 1, column"},
    {LEVEL("'weight': 1e39"), REEL_ERROR_FORMAT, "too large for a 32-bit float"},
    {LEVEL("'keys': {}"), REEL_ERROR_FORMAT, "/keys: must be an array, not an object"},
    {KEYS("level", "{'time': 1, 'value': 0}, {'time': 0.5, 'value': 0}"), REEL_ERROR_FORMAT,
     "/keys/1/time: is out of order: 0.5 s comes after 1 s"},
    {KEYS("level", "{'value': 0}"), REEL_ERROR_FORMAT, "/keys/0/time: is missing"},
    {KEYS("level", "{'time': 0, 'value': '1'}"), REEL_ERROR_FORMAT, "not the string \"1\""},
    {KEYS("level", "{'time': 0, 'value': 1, 'in_weight': 2}"), REEL_ERROR_FORMAT, "/keys/0: "},
    {KEYS("color", "{'time': 0, 'value': [1, 2]}"), REEL_ERROR_FORMAT, "3 numbers, not 2"},
    {KEYS("on", "{'time': 0, 'value': 1}"), REEL_ERROR_FORMAT, "must be true or false"},
    {KEYS("mode", "{'time': 0, 'value': 3e9}"), REEL_ERROR_FORMAT, "must be a whole number"},
    {KEYS("mode", "{'time': 0, 'value': 1, 'in': 1}"), REEL_ERROR_FORMAT, "has no slope"},
};

TEST_LOOP(a_bad_track_is_refused_with_its_place, COUNT_OF(bad_tracks))
{
    const refusal *bad = &bad_tracks[iteration];
    assert_refused(try_load(with_tracks(bad->text), NULL), bad->status, bad->message);
}

static const refusal bad_members[] = {
    {"'targets': [{'name': 'a'}, {'name': 'a'}]", REEL_ERROR_DUPLICATE, "/targets/1: "},
    {"'targets': [{'name': 'a', 'parent': 'b'}, {'name': 'b', 'parent': 'a'}]", REEL_ERROR_CYCLE,
     "(memory): "},
    {"'targets': [{'name': 'a', 'properties': {'p': []}}]", REEL_ERROR_FORMAT, "at least one"},
    {"'targets': [{'name': 'a', 'properties': {'p': null}}]", REEL_ERROR_FORMAT, "not null"},
    {"'sequences': [{'name': 'a', 'duration': -1}]", REEL_ERROR_FORMAT,
     "/sequences/0/duration: must not be negative"},
    {"'sequences': [{'name': 'a', 'duration': '1f', 'rate': 0}]", REEL_ERROR_FORMAT,
     "/rate: must be above zero"},
    {"'targets': [{'name': 'a'}], 'skins': [{'joints': ['a'], 'inverse_binds': []}]",
     REEL_ERROR_FORMAT, "has 0 matrices for 1 joints"},
    {"'masks': [{'name': 'm', 'properties': ['a/b']}]", REEL_ERROR_FORMAT,
     "must be a target and a property"},
    {"'imports': [{'file': 'data:,%7B%7D'}]", REEL_ERROR_FORMAT, "not a sequence file, glTF"},
};

TEST_LOOP(a_bad_declaration_is_refused_with_its_place, COUNT_OF(bad_members))
{
    const refusal *bad = &bad_members[iteration];
    assert_refused(try_load(json("{'reel': 1, %s}", bad->text), NULL), bad->status, bad->message);
}

TEST(a_newer_version_is_refused)
{
    assert_refused(try_load(json("{'reel': %d}", REEL_FILE_VERSION + 1), NULL),
                   REEL_ERROR_UNSUPPORTED, "newer libreel");
}

TEST(a_misspelt_field_warns_with_its_place_and_stays_in_the_document)
{
    const char *expected = "/sections/0: unknown field \"wieght\"; did you mean \"weight\"?";
    reel_document *document = load_with_warning(with_tracks(LEVEL("'wieght': 0.5")), expected);
    ck_assert_uint_eq(reel_warning_count(document), 1);
    ASSERT_CONTAINS(reel_warning_at(document, 0), expected);
    ck_assert_uint_eq(reel_document_undo_count(document), 0);
}

TEST(a_field_of_another_kind_of_section_warns)
{
    load_with_warning(with_tracks(LEVEL("'speed': 2")), "unknown field \"speed\"");
}

TEST(a_rotation_without_its_type_warns)
{
    load_with_warning(
        json("{'reel': 1, 'targets': [{'name': 'a', 'properties': {'rotation': [0, 0, 0, 1]}}]}"),
        "/rotation: is four plain numbers");
}

TEST(automatic_slopes_between_rotations_of_opposite_sign_warn)
{
    const char *const file =
        "{'reel': 1, 'targets': [{'name': 'a', 'properties': {'q': {'type': 'quat', 'value': [0, "
        "0, 0, 1]}}}], 'sequences': [{'name': 's', 'duration': 1, 'tracks': [{'target': 'a', "
        "'property': 'q', 'sections': [{'keys': [{'time': 0, 'value': [0, 0, 0, 1], 'interp': "
        "'%s'}, {'time': 1, 'value': [0, 0.6, 0, %s]}]}]}]}]}";
    load_with_warning(json(file, "cubic", "-0.8"), "/keys/1: has the opposite sign");
    ck_assert_uint_eq(reel_warning_count(load(json(file, "cubic", "0.8"))), 0);
    ck_assert_uint_eq(reel_warning_count(load(json(file, "linear", "-0.8"))), 0);
}

TEST(times_are_seconds_frames_or_ticks)
{
    const blob all = inventory(
        load(with_tracks("{'events': [{'time': '-1f', 'name': 'a'}, {'time': '3t', 'name': 'b'},"
                         "{'time': '1.5f', 'name': 'c'}, {'time': 1e-1, 'name': 'd'}, {'time': "
                         "'48f', 'name': 'e'}]}")));
    const char *const ticks[] = {"-29400000", "3", "44100000", "70560000", "1411200000"};
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        ASSERT_CONTAINS(all.data, json("event %s ", ticks[i]).data);
}

TEST(null_and_bad_arguments_are_refused)
{
    reel_document *document = load(json("{'reel': 1}"));
    blob out = {0};
    ASSERT_STATUS(reel_document_save(document, NULL, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_document_save(NULL, "x", NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_document_write(document, (reel_writer){0}, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_document_write(NULL, blob_writer(&out), NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_document_load("x", NULL, NULL, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_document_load(NULL, NULL, &document, NULL), REEL_ERROR_ARGUMENT);
    ck_assert_ptr_null(document);
    ASSERT_STATUS(reel_document_load_memory(NULL, 1, NULL, NULL, &document, NULL),
                  REEL_ERROR_ARGUMENT);
    assert_refused(try_load((blob){0}, NULL), REEL_ERROR_FORMAT, "empty");
    assert_refused(try_load(json("{}"), &(reel_load_desc){0}), REEL_ERROR_ARGUMENT,
                   "reel_load_desc");
    reel_load_desc desc = reel_load_defaults();
    desc.max_json_depth = 5000;
    assert_refused(try_load(json("{}"), &desc), REEL_ERROR_ARGUMENT, "max_json_depth");
    desc = reel_load_defaults();
    desc.access = (reel_file_access)3;
    assert_refused(try_load(json("{}"), &desc), REEL_ERROR_ARGUMENT, "access");
}

static loaded try_imports(const char *members)
{
    write_scratch("arm.gltf", read_file(test_source_path("tests/formats/data/arm.gltf")));
    return try_load_path(write_scratch("scene.json", json("{'reel': 1, %s}", members)), NULL);
}

TEST(one_file_imported_twice_makes_two_characters)
{
    reel_document *document = try_imports("'imports': [{'file': 'arm.gltf', 'prefix': 'a.'},"
                                          "{'file': 'arm.gltf', 'prefix': 'b.'}]")
                                  .document;
    ck_assert_uint_eq(reel_target_count(document), 4);
    ck_assert_uint_eq(reel_sequence_find(document, "b.Reach").id, reel_sequence_at(document, 2).id);
    assert_plays(document, 2, 1, "b.hand", "translation", FLOATS(3, 4, 5));
    assert_plays(document, 2, 1, "a.hand", "translation", FLOATS(0, 2, 0));
}

TEST(files_of_clips_share_one_skeleton_by_name)
{
    reel_document *document =
        try_imports("'targets': [{'name': 'hand', 'properties': {'scale': [3, 3, 3]}},"
                    "{'name': 'sword', 'parent': 'shoulder'}],"
                    "'imports': [{'file': 'arm.gltf', 'clips': {'one': 0}},"
                    "{'file': 'arm.gltf', 'clips': {'two': 'Grow'}}]")
            .document;
    ck_assert_uint_eq(reel_target_count(document), 3);
    ck_assert_uint_eq(reel_skin_count(document), 1);
    ck_assert_uint_eq(reel_sequence_count(document), 2);
    assert_world(document, 1, 0, (const float[]){3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 3, 4, 5, 1});
    assert_plays(document, 1, 1, "shoulder", "scale", FLOATS(1, 2, 3));
}

TEST(a_declared_target_gains_its_parent_and_the_rest_of_its_transform)
{
    write_scratch("m.gltf", json("{'asset': {'version': '2.0'}, 'animations': [{}], 'nodes': ["
                                 "{'children': [1], 'translation': [10, 0, 0]}, {'name': 'n',"
                                 "'matrix': [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 7, 7, 7, 1]}]}"));
    const loaded result = try_imports("'imports': [{'file': 'm.gltf'}], 'targets': [{'name': 'n',"
                                      "'node': true, 'properties': {'translation': [1, 2, 3]}}]");
    assert_world(result.document, 0, 0,
                 (const float[]){2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 11, 2, 3, 1});
}

TEST(a_bad_import_is_refused_with_its_place)
{
    assert_refused(try_imports("'imports': [{'file': 'arm.gltf', 'clips': {'a': 'Run'}}]"),
                   REEL_ERROR_NOT_FOUND,
                   "scene.json: /imports/0/clips/a: the file has no animation");
    assert_refused(try_imports("'imports': [{'file': 'arm.gltf', 'clips': {'a': 2}}]"),
                   REEL_ERROR_FORMAT, "no item 2 in animations");
    assert_refused(try_imports("'imports': [{'file': 'arm.gltf'}, {'file': 'arm.gltf'}]"),
                   REEL_ERROR_DUPLICATE, "arm.gltf: /animations/0: ");
    assert_refused(try_imports("'imports': [{'file': 'scene.json'}]"), REEL_ERROR_FORMAT,
                   "a sequence file cannot be imported");
    assert_refused(try_imports("'imports': [{'file': 'leg.gltf'}]"), REEL_ERROR_IO, "leg.gltf");
}

TEST(unknown_fields_of_an_import_are_saved_with_its_clips)
{
    const loaded result = try_imports("'imports': [{'file': 'arm.gltf', 'name': 'take 3'}]");
    ASSERT_CONTAINS(result.warnings.data, "/imports/0: unknown field \"name\"");
    ASSERT_CONTAINS(saved(result.document).data, "\"import\": {\"name\": \"take 3\"}");
}
