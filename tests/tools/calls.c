/* Help, the version, bad calls and bad files. */
#include "tests/tools/shell.h"

#include <stdio.h>

static const char *const commands[] = {"info", "sample",  "play", "explain",
                                       "plot", "convert", "shots"};

TEST(version_is_the_packages)
{
    ASSERT_PRINTS("reel --version", "reel " PACKAGE_VERSION "\n");
}

TEST_LOOP(help_has_an_example_of_each_command, COUNT_OF(commands))
{
    char example[32];
    snprintf(example, sizeof example, "\n  reel %s ", commands[iteration]);
    ASSERT_CONTAINS(output_of("reel --help"), example);
    const shell_result result = shell("reel %s --help", commands[iteration]);
    ck_assert_int_eq(result.status, 0);
    ASSERT_CONTAINS(result.out, example);
}

TEST_LOOP(the_manual_and_the_man_page_have_every_option, COUNT_OF(commands))
{
    const shell_result result = shell(
        "cd '%s'; options=$(reel %s --help | grep -oe '--[a-z-]*'); for option in $options; do"
        "  grep -qe $option docs/command.md || echo docs lack $option;"
        "  tr -d '\\\\' <tools/reel.1 | grep -qe $option || echo man lacks $option; done",
        test_source_path("."), commands[iteration]);
    ck_assert_str_eq(result.out, "");
    ck_assert_int_eq(result.status, 0);
}

static const struct {
    const char *line, *message;
} bad_calls[] = {
    {"reel", "Usage:"},
    {"reel smaple lamp.json", "no command \"smaple\""},
    {"reel info", "usage: reel info FILE"},
    {"reel info lamp.json arm.json", "usage: reel info FILE"},
    {"reel info lamp.json --world", "no option --world"},
    {"reel info lamp.json -o x", "no option -o"},
    {"reel info lamp.json --tracks=1", "--tracks takes no value"},
    {"reel sample lamp.json", "either --at"},
    {"reel sample lamp.json --at", "--at needs a value"},
    {"reel sample lamp.json --at 1 --fps 2", "either --at"},
    {"reel sample lamp.json --at 1 --frames 0:2", "either --at"},
    {"reel sample lamp.json --at 1,,2", "--at needs a number"},
    {"reel sample lamp.json --at 1,2,", "--at needs a number"},
    {"reel sample lamp.json --at nan", "--at needs a number"},
    {"reel sample lamp.json --fps 0", "--fps needs a rate"},
    {"reel sample lamp.json --fps 1/0", "--fps needs a rate"},
    {"reel sample lamp.json --fps 24 --frames 5:2", "--frames needs A:B"},
    {"reel sample lamp.json --fps 24 --frames 5", "--frames needs A:B"},
    {"reel sample lamp.json --at 0 --animation 3", "no animation \"3\""},
    {"reel play lamp.json --animation mian", "no animation \"mian\""},
    {"reel play lamp.json --animation main:-1", "no weight"},
    {"reel play lamp.json --animation 0 --round-robin", "--round-robin"},
    {"reel play lamp.json --instances 0", "--instances needs"},
    {"reel play lamp.json --threads 1000", "--threads needs"},
    {"reel play lamp.json --budget -1", "--budget needs"},
    {"reel play lamp.json --isa mmx", "--isa needs"},
    {"reel play lamp.json --fps 1/1000000", "limit"},
    {"reel explain lamp.json lamp/on", "needs a time"},
    {"reel explain lamp.json --at 0 lamp/of", "no property \"lamp/of\""},
    {"reel plot lamp.json", "-o OUT.svg"},
    {"reel plot lamp.json --from 4 -o x.svg", "leave nothing"},
    {"reel convert lamp.json", "-o OUT"},
    {"reel convert lamp.json -o out.gltf", ".glb"},
    {"reel convert lamp.json -o out.json --fps 24", "are for baking"},
};

TEST_LOOP(a_bad_call_exits_with_2_and_prints_no_result, COUNT_OF(bad_calls))
{
    const shell_result result = shell("%s", bad_calls[iteration].line);
    ASSERT_CONTAINS(result.err, bad_calls[iteration].message);
    ck_assert_int_eq(result.status, 2);
    ck_assert_str_eq(result.out, "");
}

TEST(a_bad_file_exits_with_1_and_is_named)
{
    ASSERT_FAILS("reel info missing.glb", 1, "missing.glb");
    ASSERT_FAILS("reel info missing.glb", 1, "No such file");
    ASSERT_FAILS("head -c 200 lamp.json >cut.json; reel play cut.json", 1, "cut.json");
    ASSERT_FAILS("sed s/additive/aditive/ lamp.json >typo.json; reel info typo.json", 1, "aditive");
    ASSERT_FAILS("echo '{\"reel\": 1}' >bare.json; reel sample bare.json --at 0", 1,
                 "bare.json has no animation");
}

TEST(files_are_told_apart_by_content)
{
    ASSERT_CONTAINS(output_of("mv slide.gltf slide.json; reel info slide.json"), "to 2 4 6");
}

TEST(info_counts_tracks_sections_and_keys)
{
    const char *out = output_of("reel info lamp.json --tracks | tr -s ' '");
    ASSERT_CONTAINS(out, "Animations: 3\n");
    ASSERT_CONTAINS(out, "\n 0 main 4 5 5 7\n lamp/intensity 2 3\n");
    ASSERT_CONTAINS(out, "\n events 0 2\n 1 flicker 1 1 1 2\n");
    ASSERT_CONTAINS(out, "intensity (float), color (float3), on (bool), mode (string)");
    ASSERT_CONTAINS(out, "Warnings: 0\n");
    ASSERT_CONTAINS(output_of("reel info arm.json | tr -s ' '"), " hand elbow translation");
}

TEST(warnings_are_results_of_info_and_messages_of_the_rest)
{
    output_of("sed s/weight/wieght/ lamp.json >typo.json");
    shell_result result = shell("reel info typo.json");
    ASSERT_CONTAINS(result.out, "Warnings: 1\n");
    ASSERT_CONTAINS(result.out, "wieght");
    ck_assert_str_eq(result.err, "");
    result = shell("reel sample typo.json --at 0");
    ASSERT_CONTAINS(result.err, "wieght");
    ASSERT_LACKS(result.out, "wieght");
}
