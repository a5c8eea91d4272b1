/* Steps that hold far more events than can be delivered. Each would take hours if they were listed.
 */
#include "tests/semantics/fixture.h"
#include "tests/support/test.h"

#include <stdio.h>

enum {
    LIMIT = 100
};

static void play_once(fixture *s, model *m, reel_loop loop, reel_ticks step)
{
    fixture_open(s, m, LIMIT);
    fixture_play(s, 0, FORWARD, loop);
    fixture_step(s, step);
}

TEST_LOOP(a_billion_passes_of_a_player_are_counted, 2)
{
    model *m = model_create(0.001);
    model_add_event(m, 0, 0.0005, "tick");
    fixture s;
    play_once(&s, m, iteration ? REEL_LOOP_PING_PONG : REEL_LOOP_REPEAT, ticks(1e6));
    ck_assert_uint_eq(s.event_count, LIMIT);
    ck_assert_uint_eq(s.dropped, 1000000000 - LIMIT);
    fixture_close_with_model(&s);
}

TEST(a_billion_passes_of_a_section_leave_room_for_an_early_neighbour)
{
    model *m = model_create(1e6);
    const int shot = model_add_sequence(m, 0.001);
    model_add_event(m, shot, 0.0005, "tick");
    model_nest(m, 0, shot, 0, 1e6)->desc.loop = REEL_LOOP_REPEAT;
    model_nest(m, 0, shot, 0, 1e6)->desc.loop = REEL_LOOP_PING_PONG;
    model_nest(m, 0, shot, 5, 1e6)->desc.loop = REEL_LOOP_REPEAT;
    model_add_event(m, 0, 0.002, "early");
    fixture s;
    play_once(&s, m, REEL_LOOP_NONE, ticks(1e6));
    ck_assert_str_eq(s.events[4].name, "early");
    ck_assert_uint_eq(s.event_count + s.dropped, UINT64_C(3000000000) - 5000 + 1);
    fixture_close_with_model(&s);
}

TEST(a_billion_passes_whose_events_are_trimmed_away_report_nothing)
{
    model *m = model_create(0.001);
    const int shot = model_add_sequence(m, 1);
    model_add_event(m, shot, 0.5, "unheard");
    model_nest(m, 0, shot, 0, 0.001);
    fixture s;
    play_once(&s, m, REEL_LOOP_REPEAT, ticks(1e6));
    ck_assert_uint_eq(s.event_count + s.dropped, 0);
    fixture_close_with_model(&s);
}

/* Puts sequences above the root, each of which loops the one before, and makes the last the root.
 */
static void wrap_in_loops(model *m, int levels, int32_t speed)
{
    model_build(m, NULL);
    for (int level = 0; level < levels; level++) {
        char name[32];
        snprintf(name, sizeof name, "level %d", level);
        reel_sequence_desc sequence = reel_sequence_defaults();
        sequence.name = name;
        sequence.duration = ticks(1);
        reel_track_desc track = reel_track_defaults();
        track.kind = REEL_TRACK_SEQUENCE;
        reel_section_desc section = reel_section_defaults();
        section.sequence = m->sequences[0].handle;
        section.speed.numerator = speed;
        section.loop = REEL_LOOP_REPEAT;
        reel_track handle;
        ASSERT_OK(reel_sequence_add(m->document, &sequence, &m->sequences[0].handle));
        ASSERT_OK(reel_track_add(m->document, m->sequences[0].handle, &track, &handle));
        ASSERT_OK(reel_section_add(m->document, handle, &section, NULL));
    }
}

TEST_LOOP(loops_within_loops_are_counted_exactly_until_the_count_is_full, 2)
{
    model *m = model_create(1);
    model_add_event(m, 0, 0.5, "tick");
    wrap_in_loops(m, 40, iteration ? 1000 : 2);
    fixture s;
    play_once(&s, m, REEL_LOOP_NONE, ticks(1));
    ck_assert_uint_eq(s.event_count, LIMIT);
    ck_assert_uint_eq(s.dropped, iteration ? UINT64_MAX : (UINT64_C(1) << 40) - LIMIT);
    fixture_close_with_model(&s);
}

/* Found by fuzzing: with no event ahead, the limit on events never ends the search. */
TEST(a_billion_cycles_of_a_curved_warp_that_has_left_its_events_behind_end)
{
    model *m = model_create(1e6);
    const int shot = model_add_sequence(m, 1e6);
    model_add_event(m, shot, 0.0005, "tick");
    model_section *section = model_nest(m, 0, shot, 0, 1e6);
    section->desc.after = REEL_EXTRAPOLATE_CYCLE_OFFSET;
    model_add_key(&section->warp, 0, 0)->interp = REEL_INTERP_CUBIC;
    model_add_key(&section->warp, 0.001, 0.001F);
    fixture s;
    play_once(&s, m, REEL_LOOP_NONE, ticks(1e6));
    ck_assert_uint_eq(s.event_count, 1);
    ck_assert_str_eq(s.events[0].name, "tick");
    fixture_close_with_model(&s);
}

TEST(a_billion_cycles_of_a_warp_report_an_overflow)
{
    model *m = model_create(1e6);
    const int shot = model_add_sequence(m, 1);
    model_add_event(m, shot, 0.5, "tick");
    model_section *section = model_nest(m, 0, shot, 0, 1e6);
    section->desc.after = REEL_EXTRAPOLATE_OSCILLATE;
    model_add_key(&section->warp, 0, 0);
    model_add_key(&section->warp, 0.001, 1);
    fixture s;
    play_once(&s, m, REEL_LOOP_NONE, ticks(1e6));
    ck_assert_uint_eq(s.event_count, LIMIT);
    ck_assert_int_eq(s.events[LIMIT - 1].time, ticks(0.0995));
    ck_assert_uint_gt(s.dropped, 0);
    ck_assert_uint_le(s.dropped, 1000000000 - LIMIT);
    fixture_close_with_model(&s);
}
