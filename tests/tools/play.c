/* reel play. In arm.json, "slide" puts the shoulder at x = 4t; in lamp.json, "flicker" is 20 + 20t.
 */
#include "tests/tools/shell.h"

#include <reel/isa.h>

#include <jansson.h>
#include <stdlib.h>

#define SHOULDER_X " --dump - | grep '^[0-9]*,0,' | cut -d, -f15"
#define INTENSITY " --dump - | grep lamp/intensity | cut -d, -f4"

static void assert_numbers(const char *line, const double *expected, size_t count)
{
    const char *next = output_of(line);
    for (size_t i = 0; i < count; i++) {
        char *end;
        ck_assert_double_eq_tol(strtod(next, &end), expected[i], 1e-5);
        ck_assert_ptr_ne(end, next);
        next = end;
    }
    ck_assert_str_eq(next, "\n");
}

#define ASSERT_NUMBERS(line, ...) \
    assert_numbers(line, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

TEST(instances_start_apart_and_loop)
{
    ASSERT_NUMBERS("reel play arm.json --instances 3 --frames 25 --fps 10" SHOULDER_X, 4 * 0.5,
                   4 * 0.513, 4 * 0.526);
}

TEST(the_default_is_600_frames_at_60_a_second)
{
    ASSERT_NUMBERS("reel play lamp.json" INTENSITY, 2 * 2.0 + 2);
}

TEST(layers_start_apart_and_blend_by_weight)
{
    ASSERT_NUMBERS("reel play arm.json --animation slide:0.75 --animation 0:0.25 --frames 1 --fps "
                   "2" SHOULDER_X,
                   0.75 * 4 * 0.5 + 0.25 * 4 * 1.2);
}

TEST(a_name_may_hold_a_colon)
{
    ASSERT_CONTAINS(output_of("reel play lamp.json --animation take:2 --frames 1 --dump -"),
                    "0,lamp/color,1,16777215\n");
}

TEST(scrubbing_jumps_and_fires_nothing)
{
    ASSERT_NUMBERS("reel play arm.json --scrub --frames 3" SHOULDER_X, 4 * (3 * 0.737 - 2));
    ASSERT_PRINTS("reel play lamp.json --scrub --frames 9 --events -", "frame,instance,name\n");
}

TEST(round_robin_deals_out_the_animations)
{
    ASSERT_NUMBERS("reel play lamp.json --round-robin --instances 4 --frames 1 --fps 2" INTENSITY,
                   2 * 0.5, 20 + 20 * 0.513, 10, 2 * 0.539);
}

TEST(events_have_their_frame_and_instance)
{
    ASSERT_PRINTS("reel play lamp.json --instances 2 --frames 460 --fps 100 --events -",
                  "frame,instance,name\n49,1,click\n50,0,click\n199,1,hum\n200,0,hum\n"
                  "449,1,click\n450,0,click\n");
}

TEST(a_budget_loses_no_event)
{
    ASSERT_PRINTS("reel play lamp.json --instances 30 --frames 16 --fps 2 --budget 0 --events - |"
                  "grep -c hum",
                  "60\n");
}

TEST_LOOP(the_dump_does_not_depend_on_how_it_was_evaluated, 2)
{
    static const char *const ways[] = {"--threads 2", "--threads 8", "--budget 0.2",
                                       "--threads 8 --budget 0"};
    const char *load = iteration ? "reel play lamp.json --round-robin"
                                 : "reel play arm.json --animation 1:0.7 --animation 1:0.6";
    const char *size = "--instances 300 --frames 7";
    ck_assert_int_eq(shell("%s %s --threads 1 --isa baseline --dump first", load, size).status, 0);
    ASSERT_PRINTS("wc -l <first", iteration ? "2401\n" : "901\n");

    for (size_t i = 0; i < COUNT_OF(ways); i++)
        ck_assert_msg(shell("%s %s %s --dump next; cmp first next", load, size, ways[i]).status ==
                          0,
                      "%s differs", ways[i]);
    for (reel_isa isa = REEL_ISA_AVX2; reel_isa_name(isa); isa++) {
        const shell_result result =
            shell("%s %s --isa %s --dump next; cmp first next", load, size, reel_isa_name(isa));
        ck_assert_int_eq(result.status, reel_isa_is_available(isa) ? 0 : 2);
        if (result.status == 0)
            ASSERT_CONTAINS(result.out, reel_isa_name(isa));
    }
}

TEST(the_summary_is_json)
{
    const char *out =
        output_of("reel play arm.json --instances 5 --frames 7 --threads 2 --isa baseline --json");
    json_t *summary = json_loads(out, 0, NULL);
    const char *isa;
    int threads, updates, wait;
    double frame[3], flush[3];
    ck_assert_int_eq(json_unpack(summary, "{ss si si si s{sFsFsF} s{sFsFsF}}", "isa", &isa,
                                 "threads", &threads, "updates", &updates, "longest_wait_frames",
                                 &wait, "frame_ms", "p50", &frame[0], "p99", &frame[1], "max",
                                 &frame[2], "flush_ms", "p50", &flush[0], "p99", &flush[1], "max",
                                 &flush[2]),
                     0);
    ck_assert_str_eq(isa, "baseline");
    ck_assert_int_eq(threads, 2);
    ck_assert_int_eq(updates, 5 * 7);
    ck_assert_int_eq(wait, 0);
    ck_assert(frame[0] <= frame[1] && frame[1] <= frame[2]);
    ck_assert(flush[0] <= frame[0] && flush[2] <= frame[2] && flush[2] > 0);
    json_decref(summary);
}

TEST(a_budget_that_is_too_small_shows_as_waiting)
{
    const char *out = output_of("reel play arm.json --instances 3000 --frames 2 --budget 0");
    ASSERT_CONTAINS(out, "longest wait");
    ASSERT_LACKS(out, "longest wait  0");
    ASSERT_LACKS(out, "updates       6000");
}

TEST(the_trace_is_json_with_events)
{
    json_t *trace = json_loads(output_of("reel play arm.json --frames 3 --trace -"), 0, NULL);
    ck_assert_uint_ge(json_array_size(json_object_get(trace, "traceEvents")), 3);
    json_decref(trace);
}
