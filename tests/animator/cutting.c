/* Nothing that is played through is lost, however time and the budget are cut. What is expected
 * comes from walking a time warp's keys past a table of marks. Each iteration is a seed. */
#include "tests/animator/clocked.h"
#include "tests/animator/fixture.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdio.h>

enum {
    WARP_KEYS = 7, /* one a second */
    SCENE_SECONDS = WARP_KEYS - 1,
    SCENES = 4, /* two in each of the film's two passes */
    WALKERS = 12,
    STORY_SIZE = 512
};

/* The film loops a scene at twice its speed, and the scene warps a shot to and fro. */
/* clang-format off */
#define FILM \
    "{'reel': 2, 'targets': [{'name': 'hero', 'properties': {'translation': [0, 0, 0], 'x': 0, 'y': 0}}," \
    " {'name': 'ghost', 'properties': {'x': 0}}], 'sequences': [" \
    SEQUENCE("shot", 4, \
        TRACK("hero", "translation", "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': 4, 'value': [8, 0, 0]}]}") "," \
        TRACK("hero", "x", "{'start': 1.25, 'end': 3.5, 'announce': true, " KEYS(0, 1, 1) "}") "," \
        TRACK("hero", "y", "{'start': 2.375, 'end': 2.625, 'pre_roll': 0.25, 'post_roll': 0.125, " KEYS(0, 1, 1) "}") "," \
        "{'spawn': 'ghost', 'sections': [{'start': 0.5, 'end': 1.5}, {'start': 3.25, 'end': 3.375}]}," \
        "{'events': [{'time': 0.25, 'name': 'a'}, {'time': 1.75, 'name': 'b'}, {'time': 3.75, 'name': 'c'}]}") "," \
    SEQUENCE("scene", 6, "{'sections': [{'sequence': 'shot', 'time_warp': [%s]}]}") "," \
    SEQUENCE("film", 6, "{'sections': [{'sequence': 'scene', 'speed': 2, 'loop': 'loop'}]}") "]}"
/* clang-format on */

/* An event is told as its name, and these as their sign. */
static const char signs[] = {[REEL_NOTICE_OVERFLOW] = '!',      [REEL_NOTICE_FINISHED] = '.',
                             [REEL_NOTICE_SPAWN] = '+',         [REEL_NOTICE_DESPAWN] = '-',
                             [REEL_NOTICE_PRE_ROLL] = '<',      [REEL_NOTICE_POST_ROLL] = '>',
                             [REEL_NOTICE_SECTION_BEGIN] = '[', [REEL_NOTICE_SECTION_END] = ']'};

/* What passing a time of the shot tells, each way. */
static const struct mark {
    double time;
    char forward, backward;
} marks[] = {{0.25, 'a', 'a'}, {0.5, '+', '-'},  {1.25, '[', ']'},  {1.5, '-', '+'},
             {1.75, 'b', 'b'}, {2.125, '<', 0},  {2.375, 0, '>'},   {2.625, '>', 0},
             {2.875, 0, '<'},  {3.25, '+', '-'}, {3.375, '-', '+'}, {3.5, ']', '['},
             {3.75, 'c', 'c'}};

typedef struct walker {
    reel_rig rig;
    reel_player player;
    reel_ratio rate;
    double travelled;
    char story[STORY_SIZE];
} walker;

static void tell(char story[STORY_SIZE], char sign)
{
    const size_t length = strlen(story);
    if (length + 1 == STORY_SIZE)
        ck_abort_msg("too many notices: %s", story);
    story[length] = sign;
}

static void expect_story(const int warp[WARP_KEYS], bool is_backward, char story[STORY_SIZE])
{
    for (int second = 0; second < SCENES * SCENE_SECONDS; second++) {
        const int key = second % SCENE_SECONDS;
        const int from = warp[is_backward ? SCENE_SECONDS - key : key];
        const int to = warp[is_backward ? SCENE_SECONDS - key - 1 : key + 1];
        for (size_t at = 0; at < COUNT_OF(marks); at++) {
            const struct mark *mark = &marks[from < to ? at : COUNT_OF(marks) - 1 - at];
            if (from < mark->time && mark->time < to)
                tell(story, mark->forward);
            if (to < mark->time && mark->time < from)
                tell(story, mark->backward);
        }
    }
    tell(story, '.');
}

/* The hero's x, when the host has played for that long. */
static double expect_place(const int warp[WARP_KEYS], reel_ratio rate, double seconds)
{
    const double speed = fabs(2.0 * rate.numerator / rate.denominator);
    const double played = fmod(fmin(seconds * speed, SCENES * SCENE_SECONDS), SCENE_SECONDS);
    const double time = rate.numerator < 0 && played > 0 ? SCENE_SECONDS - played : played;
    const int key = (int)fmin(time, SCENE_SECONDS - 1);
    return 2 * (warp[key] + (time - key) * (warp[key + 1] - warp[key]));
}

static void hear(fixture *s, const reel_notice *notice)
{
    (void)s;
    walker *w = notice->user;
    if (notice->kind == REEL_NOTICE_EVENT)
        tell(w->story, notice->name[0]);
    else
        tell(w->story, signs[notice->kind]);
}

static void open_film(fixture *s, clocked *c, const int warp[WARP_KEYS])
{
    char keys[256] = "";
    for (int at = 0; at < WARP_KEYS; at++)
        snprintf(keys + strlen(keys), sizeof keys - strlen(keys), "%s{'time': %d, 'value': %d}",
                 at > 0 ? "," : "", at, warp[at]);
    char text[sizeof FILM + sizeof keys];
    snprintf(text, sizeof text, FILM, keys);
    c->desc.notify = REEL_NOTIFY_SECTIONS;
    fixture_open(s, text, &c->desc);
    s->on_notice = hear;
}

static void start_walker(fixture *s, walker *w, bool has_root_motion, test_random *random)
{
    static const reel_ratio rates[] = {{1, 1}, {-1, 1}, {2, 1}, {-3, 2}, {13, 11}};
    reel_player_desc desc = reel_player_defaults();
    desc.rate = rates[test_random_below(random, COUNT_OF(rates))];
    desc.time = desc.rate.numerator < 0 ? SECONDS(6) : 0;
    desc.loop = REEL_LOOP_REPEAT;
    desc.passes = 2;
    desc.root_motion = has_root_motion ? "hero" : NULL;
    desc.user = w;
    *w = (walker){.rig = fixture_add_rig(s), .rate = desc.rate};
    w->player = fixture_play_on(s, w->rig, "film", &desc);
}

static void change_pace(fixture *s, const walker *w, test_random *random)
{
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = SECONDS(0.3) * test_random_below(random, 4);
    detail.interpolate = detail.interval > 0 && test_random_chance(random, 50);
    if (test_random_chance(random, 50))
        ASSERT_OK(reel_rig_set_detail(s->animator, w->rig, &detail));
    else
        ASSERT_OK(reel_player_set_update_interval(s->animator, w->player, detail.interval));
}

/* Steps that end on a mark, a tick beside one and anywhere; some are empty, and some long. */
static reel_ticks draw_step(test_random *random, reel_ticks now)
{
    const reel_ticks grid = SECONDS(1.0 / 16);
    reel_ticks end =
        (now / grid + test_random_below(random, test_random_chance(random, 4) ? 80 : 4)) * grid;
    if (test_random_chance(random, 30))
        end += (reel_ticks)test_random_below(random, 3) - 1;
    else if (test_random_chance(random, 30))
        end += test_random_below(random, (uint32_t)grid);
    return end > now ? end - now : 0;
}

TEST_LOOP(every_notice_and_all_root_motion_arrive_however_time_and_budget_are_cut, 30)
{
    test_random random = {9000 + (uint64_t)iteration};
    int warp[WARP_KEYS] = {0};
    for (int at = 1; at < SCENE_SECONDS; at++)
        warp[at] = (int)test_random_below(&random, 5);
    clocked c;
    clocked_open(&c, iteration % 5 == 0 ? 3 : 1);
    fixture s;
    open_film(&s, &c, warp);
    static walker walkers[WALKERS];
    for (size_t at = 0; at < WALKERS; at++)
        start_walker(&s, &walkers[at], at < 2, &random);

    bool was_cut = false;
    for (reel_ticks now = 0; now < SECONDS(13);) {
        if (test_random_chance(&random, 30))
            change_pace(&s, &walkers[test_random_below(&random, WALKERS)], &random);
        ASSERT_OK(reel_animator_advance(s.animator, draw_step(&random, now)));
        now = reel_animator_time(s.animator);
        for (walker *w = walkers; w < walkers + 2; w++) {
            w->travelled += test_player_state(s.animator, w->player).root_translation[0];
            ck_assert_double_eq_tol(w->travelled,
                                    expect_place(warp, w->rate, reel_ticks_to_seconds(now)), 1e-3);
        }
        const reel_nanoseconds readings = test_random_below(&random, iteration % 2 ? 4 : 60);
        ASSERT_OK(reel_animator_flush(s.animator, readings * READING));
        was_cut |= reel_runner_report(c.desc.runner)->waiting > 0;
    }
    ck_assert(was_cut);
    fixture_flush(&s);
    for (size_t at = 0; at < WALKERS; at++) {
        char story[STORY_SIZE] = "";
        expect_story(warp, walkers[at].rate.numerator < 0, story);
        ck_assert_str_eq(walkers[at].story, story);
    }
    fixture_close(&s);
    clocked_close(&c);
}
