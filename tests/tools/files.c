/* No command loses a file, and the user can say what a load may take and read. */
#include "tests/tools/shell.h"

static const char *const onto_the_input[] = {
    "reel convert model.glb -o model.glb",    "reel convert model.glb -o ./link.json",
    "reel plot model.glb -o model.glb",       "reel play link.json --dump model.glb",
    "reel play model.glb --events model.glb", "reel play model.glb --trace model.glb",
};

TEST_LOOP(the_input_is_not_written_over, COUNT_OF(onto_the_input))
{
    output_of("cp slide.gltf model.glb; ln -s model.glb link.json");
    ASSERT_FAILS(onto_the_input[iteration], 2, "is also the input");
    output_of("cmp slide.gltf model.glb");
}

TEST(a_sequence_file_can_be_converted_in_place)
{
    output_of("reel convert lamp.json -o copy.json; chmod u+w lamp.json;"
              "reel convert lamp.json -o lamp.json; cmp lamp.json copy.json");
}

TEST(two_outputs_do_not_share_a_file)
{
    ASSERT_FAILS("reel play lamp.json --events out --dump out", 2, "--events");
    ASSERT_FAILS("reel play lamp.json --events out --trace out", 2, "--events");
    ASSERT_FAILS("reel play lamp.json --trace out --dump out", 2, "--trace");
    output_of("reel play lamp.json --frames 1 --events /dev/null --dump /dev/null");
}

TEST(standard_output_by_name_is_appended_to)
{
    ASSERT_PRINTS("echo earlier >log; reel play lamp.json --frames 1 --events /dev/stdout >>log;"
                  "head -2 log",
                  "earlier\nframe,instance,name\n");
}

/* hero.json imports hero.gltf, which names a buffer and an image that no animation needs. */
#define MAKE_HERO                                                                         \
    "echo data >hero.bin; echo picture >skin; "                                           \
    "echo '{\"asset\": {\"version\": \"2.0\"}, \"buffers\": [{\"uri\": \"hero.bin\"}],"   \
    "\"images\": [{\"uri\": \"skin\"}], \"nodes\": [{}]}' >hero.glb; "                    \
    "echo '{\"reel\": 1, \"imports\": [{\"file\": \"hero.glb\"}],"                        \
    "\"sequences\": [{\"name\": \"s\", \"duration\": 1}]}' >hero.json; ln -s skin link; " \
    "cksum hero.* skin >sums"

static const char *const onto_what_it_needs[] = {
    "reel convert hero.json -o hero.glb",   "reel convert hero.glb -o ./hero.bin",
    "reel convert hero.json -o hero.bin",   "reel plot hero.json -o link",
    "reel play hero.json --dump skin",      "reel play hero.json --events \"$PWD/hero.glb\"",
    "reel play hero.json --trace hero.bin", "reel sample hero.json --at 0 >>hero.glb",
};

TEST_LOOP(a_file_that_the_input_names_is_not_written_over, COUNT_OF(onto_what_it_needs))
{
    output_of(MAKE_HERO);
    ASSERT_FAILS(onto_what_it_needs[iteration], 2, "a file that the input needs");
    output_of("cksum hero.* skin | cmp - sums");
}

TEST(converting_in_place_is_refused_only_if_it_would_lose_imports)
{
    output_of(MAKE_HERO);
    ASSERT_FAILS("reel convert hero.json -o hero.json", 2, "imports would be replaced");
    output_of("cksum hero.* skin | cmp - sums");
    output_of("reel convert slide.gltf -o a.json; cp a.json b.json; reel convert a.json -o a.json;"
              "cmp a.json b.json");
}

static const char *const spellings[] = {"./out", "sub/../out", "\"$PWD\"/out", "sub/link",
                                        "here/out"};

TEST_LOOP(two_new_outputs_do_not_share_a_file_by_any_spelling, COUNT_OF(spellings))
{
    const shell_result result = shell("mkdir sub; ln -s ../out sub/link; ln -s . here;"
                                      "reel play lamp.json --events out --dump %s",
                                      spellings[iteration]);
    ASSERT_CONTAINS(result.err, "is also the file of --events");
    ck_assert_int_eq(result.status, 2);
}

TEST(a_file_that_a_stream_goes_to_is_not_replaced)
{
    ASSERT_PRINTS("reel play lamp.json --frames 1 --events - --dump log >log; grep -c instance log",
                  "2\n");
    ASSERT_PRINTS("echo earlier >log; reel play lamp.json --dump log 2>>log || head -1 log",
                  "earlier\n");
}

static const char *const other_formats[] = {
    "reel convert lamp.json -o out.usda",  "reel convert lamp.json -o out.FBX",
    "reel convert lamp.json -o out.svg",   "reel plot lamp.json -o out.png",
    "reel play lamp.json --dump out.glb",  "reel play lamp.json --events out.xlsx",
    "reel play lamp.json --trace out.csv",
};

TEST_LOOP(the_name_of_another_format_is_refused, COUNT_OF(other_formats))
{
    ASSERT_FAILS(other_formats[iteration], 2, "names a format that is not written here");
    ASSERT_LACKS(output_of("ls"), "out.");
    output_of("reel plot lamp.json -o out.SVG; reel convert lamp.json -o out.v2");
}

TEST(a_folder_can_be_allowed)
{
    output_of("mkdir shots other; echo '{\"reel\": 1, \"imports\": [{\"file\": "
              "\"../slide.gltf\"}]}' >shots/a.json");
    ASSERT_FAILS("reel info shots/a.json", 1, "--allow FOLDER");
    ASSERT_FAILS("reel info shots/a.json --allow other", 1, "is outside");
    ASSERT_FAILS("reel info shots/a.json --allow nowhere", 2, "needs a folder");
    ASSERT_CONTAINS(output_of("reel info shots/a.json --allow other --allow ."), "Animations: 1");
}

TEST(a_limit_can_be_set)
{
    ASSERT_FAILS("reel info lamp.json --limit max_keys=1", 1, "--limit max_keys=N raises");
    ASSERT_FAILS("reel info lamp.json --limit max_json_depth=2", 1, "--limit max_json_depth=N");
    output_of("reel info lamp.json --limit max_keys=1k --limit max_file_bytes=8G");
    ASSERT_FAILS("reel info lamp.json --limit max=1", 2, "the names are max_file_bytes");
    ASSERT_FAILS("reel info lamp.json --limit max_keys=-1", 2, "needs a whole number");
    ASSERT_FAILS("reel info lamp.json --limit max_depth=257", 2, "up to 256");
}
