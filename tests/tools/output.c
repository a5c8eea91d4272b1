/* Names stay text, failed writes are errors, and progress shows only on a terminal. */
#include "tests/tools/shell.h"

#include <jansson.h>

#define ESCAPE "\033"
#define RIGHT_TO_LEFT \
    "\xe2\x80"        \
    "\xae"

TEST(csv_is_quoted_and_holds_no_formula)
{
    ASSERT_PRINTS("reel sample names.json --at 0 | tail -n +2",
                  "0,0,\"'=SUM(1,2)/say \"\"hi\"\"\",0,\"'@home\"\n");
    ASSERT_PRINTS("reel play names.json --frames 2 --fps 4 --events -",
                  "frame,instance,name\n1,0,\"'-1+2\"\n2,0,\"two\nlines" ESCAPE "\"\n");
}

TEST(svg_holds_no_markup_from_a_name)
{
    const char *svg = output_of("reel plot names.json -o -");
    ASSERT_CONTAINS(svg, "&lt;/text&gt;&lt;b&gt;&amp;\\x1b[2J\\u202e");
    ASSERT_CONTAINS(svg, "&lt;i&gt;\\x07");
    ASSERT_LACKS(svg, "<b>");
    ASSERT_LACKS(svg, "<i>");
    ASSERT_LACKS(svg, ESCAPE);
}

TEST(json_gives_a_name_back_unchanged)
{
    json_t *file = json_loads(output_of("reel convert names.json -o -"), 0, NULL);
    const char *name;
    ck_assert_int_eq(json_unpack(file, "{s[{ss}]}", "sequences", "name", &name), 0);
    ck_assert_str_eq(name, "</text><b>&" ESCAPE "[2J" RIGHT_TO_LEFT);
    json_decref(file);
}

static const char *const on_terminals[] = {
    "reel info names.json --tracks",
    "reel sample names.json --at 1",
    "reel play names.json --frames 2 --fps 4 --events - --dump -",
    "reel explain names.json --at 1 '=SUM(1,2)/say \"hi\"'",
    "reel convert names.json -o -",
    "reel \"$(printf '\\033[2J\\377')\" || true",
};

TEST_LOOP(a_terminal_gets_no_control_from_a_name, COUNT_OF(on_terminals))
{
    const shell_result result = shell_on_terminal(on_terminals[iteration]);
    ck_assert_int_eq(result.status, 0);
    ASSERT_CONTAINS(result.out, "\\");
    for (const char *at = result.out; (at = strchr(at, *ESCAPE)); at++)
        ck_assert_msg(strncmp(at, ESCAPE "[K", 3) == 0, "only erasing a line is the command's own");
    ASSERT_LACKS(result.out, "\a");
    ASSERT_LACKS(result.out, "\377");
    ASSERT_LACKS(result.out, RIGHT_TO_LEFT);
}

static const char *const to_standard_output[] = {
    "reel --help",
    "reel info lamp.json",
    "reel sample lamp.json --fps 1000",
    "reel play lamp.json --frames 1",
    "reel play lamp.json --frames 1 --trace -",
    "reel explain lamp.json --at 0 lamp/on",
    "reel plot lamp.json -o -",
    "reel convert lamp.json -o -",
};

TEST_LOOP(a_full_disk_is_an_error, COUNT_OF(to_standard_output))
{
    const shell_result result = shell("%s >/dev/full", to_standard_output[iteration]);
    ASSERT_CONTAINS(result.err, "No space left");
    ck_assert_int_eq(result.status, 1);
}

TEST(a_closed_pipe_is_an_error_and_ends_the_job)
{
    const shell_result result = shell("(reel sample lamp.json --fps 24 --frames 0:1000000000000 || "
                                      "echo status $? >&2) | head -1");
    ASSERT_CONTAINS(result.err, "Broken pipe");
    ASSERT_CONTAINS(result.err, "status 1\n");
}

static const struct {
    const char *line, *file;
} to_files[] = {
    {"reel play arm.json --instances 99 --frames 1 --dump", "dump.csv"},
    {"reel play lamp.json --instances 99 --frames 99 --fps 1 --events", "events.csv"},
    {"reel play arm.json --frames 99 --trace", "trace.json"},
    {"reel plot lamp.json -o", "plot.svg"},
    {"reel convert arm.json -o", "copy.json"},
    {"reel convert arm.json -o", "baked.glb"},
};

/* A limit on file size stands in for a disk that fills part of the way through. */
TEST_LOOP(a_failed_write_leaves_the_earlier_file_whole, COUNT_OF(to_files))
{
    const char *file = to_files[iteration].file;
    const shell_result result = shell("mkdir out; echo earlier >out/%s; ulimit -f 1; %s out/%s",
                                      file, to_files[iteration].line, file);
    ASSERT_CONTAINS(result.err, file);
    ASSERT_CONTAINS(result.err, "too large");
    ck_assert_int_eq(result.status, 1);
    ASSERT_PRINTS("cat out/*; ls -A out | wc -l", "earlier\n1\n");
}

static const char *const unending_jobs[] = {
    "file=a.glb; reel convert arm.json --fps 500000 -o",
    "file=a.csv; reel play arm.json --instances 999 --frames 1000000 --events",
};

/* The signal comes once the unfinished file is there. A shell reports SIGTERM as 128 + 15. */
TEST_LOOP(an_interrupted_job_leaves_only_the_earlier_file, COUNT_OF(unending_jobs))
{
    const shell_result result =
        shell("mkdir out; echo earlier | tee out/a.csv >out/a.glb; %s out/$file &"
              "until [ $(ls -A out | wc -l) = 3 ]; do kill -0 $!; done;"
              "kill $!; wait $! || echo $?; ls -A out; cat out/$file",
              unending_jobs[iteration]);
    ck_assert_str_eq(result.out, "143\na.csv\na.glb\nearlier\n");
}

TEST(a_missing_folder_is_named)
{
    ASSERT_FAILS("reel plot lamp.json -o nowhere/plot.svg", 1, "nowhere/plot.svg");
}

static const struct {
    const char *line, *label;
} long_jobs[] = {
    {"reel sample arm.json --fps 100 >out.csv", "sampling ["},
    {"reel play arm.json --frames 100", "playing ["},
    {"reel plot arm.json -o out.svg", "plotting ["},
    {"reel convert arm.json -o out.glb", "baking ["},
};

TEST_LOOP(progress_shows_on_a_terminal_only, COUNT_OF(long_jobs))
{
    const shell_result seen = shell_on_terminal(long_jobs[iteration].line);
    ASSERT_CONTAINS(seen.out, long_jobs[iteration].label);
    ASSERT_CONTAINS(seen.out, "%\r" ESCAPE "[K");
    ck_assert_str_eq(shell("%s", long_jobs[iteration].line).err, "");
}

TEST(progress_stays_out_of_rows_on_the_same_terminal)
{
    ASSERT_LACKS(shell_on_terminal("reel sample arm.json --fps 10").out, "sampling");
}
