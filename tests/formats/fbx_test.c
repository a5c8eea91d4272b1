/* FBX. In arm.fbx, a hand is 2 along x from an arm that one take slides and another turns. */
#include "tests/formats/support.h"

static blob arm(void)
{
    return read_file(test_source_path("tests/formats/data/arm.fbx"));
}

#ifdef REEL_ASSIMP_LIBRARY

TEST(each_take_is_a_sequence_in_the_files_own_units_and_axes)
{
    reel_document *document = load(arm());
    ck_assert_uint_eq(reel_node_count(document), 2);
    ck_assert_str_eq(sequence_desc(document, 1).name, "turn");
    ck_assert_int_eq(sequence_desc(document, 1).duration, SECONDS(2));
    ck_assert_int_eq(sequence_desc(document, 1).rate.numerator, 30);
    assert_position(document, 0, 0.5, "hand", FLOATS(2, 3, 0));
    assert_position(document, 1, 2, "hand", FLOATS(0, 2, 0));
}

TEST(it_can_be_imported)
{
    write_scratch("arm.fbx", arm());
    reel_document *document =
        load_path(write_scratch("a.json", json("{'reel': 1, 'imports': [{'file': 'arm.fbx', "
                                               "'prefix': 'x.', 'clips': {'t': 'turn'}}]}")));
    assert_position(document, 0, 2, "x.hand", FLOATS(0, 2, 0));
}

TEST(a_broken_file_is_refused)
{
    assert_refused(try_load(replaced(arm(), "Objects", "Things"), NULL), REEL_ERROR_FORMAT,
                   "assimp cannot read");
    assert_refused(try_load(json("Kaydara FBX Binary  "), NULL), REEL_ERROR_FORMAT,
                   "assimp cannot read");
}

#else

TEST(a_build_without_assimp_says_so)
{
    assert_refused(try_load(arm(), NULL), REEL_ERROR_UNSUPPORTED, "built without assimp");
}

#endif
