/* What must hold of the events of any nested sequence. Each iteration is a seed. */
#include "tests/semantics/fixture.h"
#include "tests/semantics/reference.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

#ifndef SEEDS
#define SEEDS 40
#endif

static reel_player_desc draw_player(test_random *random)
{
    static const reel_ratio rates[] = {{1, 1}, {1, 1}, {-1, 1}, {2, 1}, {-1, 2}, {11, 13}};
    reel_player_desc desc = reel_player_defaults();
    desc.time = test_random_chance(random, 30) ? 0 : ticks(0.125) * test_random_below(random, 33);
    desc.rate = rates[test_random_below(random, COUNT_OF(rates))];
    desc.loop = (reel_loop)test_random_below(random, 3);
    return desc;
}

/* Steps that end on the grid, a tick to either side of it, and anywhere; some have no length. */
static void play_in_steps(fixture *s, test_random *random, reel_ticks length)
{
    const reel_ticks grid = ticks(0.125);
    do {
        reel_ticks end = (s->host_time / grid + test_random_below(random, 4)) * grid;
        if (test_random_chance(random, 30))
            end += (reel_ticks)test_random_below(random, 3) - 1;
        else if (test_random_chance(random, 30))
            end += test_random_below(random, (uint32_t)grid);
        end = end < length ? end : length;
        fixture_step(s, end > s->host_time ? end - s->host_time : 0);
    } while (s->host_time < length);
}

static void assert_same_events(const fixture *got, const fixture *wanted, size_t count)
{
    for (size_t i = 0; i < count && i < got->event_count; i++) {
        const fixture_event *a = &got->events[i];
        const fixture_event *b = &wanted->events[i];
        if (strcmp(a->name, b->name) != 0 || a->time != b->time)
            ck_abort_msg("event %zu is %s at %.10g s, expected %s at %.10g s", i, a->name,
                         reel_ticks_to_seconds(a->time), b->name, reel_ticks_to_seconds(b->time));
    }
    ck_assert_uint_eq(got->event_count, count);
}

TEST_LOOP(events_match_the_reference_evaluator, SEEDS)
{
    test_random random = {4000 + (uint64_t)iteration};
    fixture s;
    fixture_open(&s, model_draw(&random, false), 0);
    const reel_player_desc desc = draw_player(&random);
    const reel_ticks length = ticks(9);
    fixture_start(&s, 0, &desc);
    play_in_steps(&s, &random, length);

    const reference_events wanted = reference_play(s.m, desc.time, desc.rate, desc.loop, length);
    double earlier_step = -1;
    for (size_t i = 0; i < wanted.count && i < s.event_count; i++) {
        const reference_event *event = &wanted.items[i];
        if (i > 0 && s.events[i].host_time > s.events[i - 1].host_time)
            earlier_step = (double)s.events[i - 1].host_time;
        if (strcmp(s.events[i].name, event->name) != 0 || event->enter < earlier_step + 1e-3 ||
            event->enter > (double)s.events[i].host_time + 1e-3)
            ck_abort_msg("event %zu is %s by %.10g s, expected %s at %.10g s", i, s.events[i].name,
                         reel_ticks_to_seconds(s.events[i].host_time), event->name,
                         event->enter / (double)ticks(1));
    }
    ck_assert_uint_eq(s.event_count, wanted.count);
    free(wanted.items);
    fixture_close_with_model(&s);
}

/* A player with a range, a number of passes and time warps beneath it. */
static void start_any_player(fixture *s, test_random random, reel_visibility visibility)
{
    reel_player_desc desc = draw_player(&random);
    desc.passes = test_random_below(&random, 4);
    desc.visibility = visibility;
    const reel_player player = fixture_start(s, 0, &desc);
    if (test_random_chance(&random, 30))
        ASSERT_OK(reel_player_set_range(s->animator, player, ticks(0.75), ticks(2.5)));
}

TEST_LOOP(any_cutting_gives_the_same_events, SEEDS)
{
    test_random random = {5000 + (uint64_t)iteration};
    model *m = model_draw(&random, true);
    const test_random setup = random;
    fixture whole;
    fixture_open(&whole, m, 0);
    start_any_player(&whole, setup, REEL_VISIBLE);
    fixture_step(&whole, ticks(10));
    ck_assert_uint_eq(whole.dropped, 0);

    for (int cutting = 0; cutting < 2; cutting++) {
        fixture cut;
        fixture_open(&cut, m, 0);
        start_any_player(&cut, setup, REEL_VISIBLE);
        play_in_steps(&cut, &random, ticks(10));
        assert_same_events(&cut, &whole, whole.event_count);
        ck_assert_uint_eq(cut.seams, whole.seams);
        ck_assert_uint_eq(cut.finishes, whole.finishes);
        fixture_close(&cut);
    }
    fixture_close_with_model(&whole);
}

TEST_LOOP(a_hidden_player_fires_in_the_same_steps, SEEDS)
{
    test_random random = {6000 + (uint64_t)iteration};
    model *m = model_draw(&random, true);
    fixture stages[2];
    for (int hidden = 0; hidden < 2; hidden++) {
        test_random steps = random;
        fixture_open(&stages[hidden], m, 0);
        start_any_player(&stages[hidden], random, hidden ? REEL_HIDDEN_RUNNING : REEL_VISIBLE);
        play_in_steps(&stages[hidden], &steps, ticks(10));
    }
    assert_same_events(&stages[1], &stages[0], stages[0].event_count);
    for (size_t i = 0; i < stages[0].event_count; i++)
        if (stages[1].events[i].host_time != stages[0].events[i].host_time)
            ck_abort_msg("event %zu came in another step", i);
    ck_assert_uint_eq(stages[1].finishes, stages[0].finishes);
    fixture_close(&stages[1]);
    fixture_close_with_model(&stages[0]);
}

TEST_LOOP(a_limit_keeps_the_earliest_events_and_counts_the_rest, SEEDS)
{
    test_random random = {7000 + (uint64_t)iteration};
    model *m = model_draw(&random, true);
    fixture all;
    fixture_open(&all, m, 1000000);
    start_any_player(&all, random, REEL_VISIBLE);
    fixture_step(&all, ticks(30));

    const size_t limit = iteration % 2 ? 3 : 1 + all.event_count / 3;
    const size_t kept = limit < all.event_count ? limit : all.event_count;
    fixture limited;
    fixture_open(&limited, m, limit);
    start_any_player(&limited, random, REEL_VISIBLE);
    fixture_step(&limited, ticks(30));
    assert_same_events(&limited, &all, kept);
    ck_assert_uint_eq(limited.dropped, all.event_count - kept);
    fixture_close(&limited);
    fixture_close_with_model(&all);
}
