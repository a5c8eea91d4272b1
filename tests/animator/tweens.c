/* Tweens. Springs are compared with a numerical integration of their equation. */
#include "tests/animator/fixture.h"
#include "tests/support/random.h"

#include <math.h>

/* clang-format off */
static const char panel[] =
    "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10, 'y': 1, 'on': true,"
    " 'morphs': [0, 1, 2, 3, 4, 5], 'translation': [0, 0, 0],"
    " 'rotation': {'type': 'quat', 'value': [0, 0, 0, 1]}}}],"
    " 'sequences': [" SEQUENCE("twenty", 100, TRACK("lamp", "x", "{" KEYS(20, 20, 1) "}")) "]}";
/* clang-format on */

static reel_tween_desc eased(const char *name, double seconds)
{
    reel_tween_desc desc = reel_tween_defaults();
    ASSERT_OK(reel_ease_find(name, &desc.ease));
    desc.duration = SECONDS(seconds);
    return desc;
}

static reel_tween_desc spring(float frequency, float damping)
{
    reel_tween_desc desc = reel_tween_defaults();
    desc.frequency = frequency;
    desc.damping = damping;
    return desc;
}

static void send(fixture *s, float x, reel_tween_desc desc)
{
    ASSERT_OK(reel_rig_tween(s->animator, s->rig, "lamp", "x", &x, sizeof x, &desc));
}

static reel_ticks time_left(fixture *s)
{
    reel_ticks left = -1;
    ASSERT_OK(reel_rig_tween_left(s->animator, s->rig, "lamp", "x", &left));
    return left;
}

static float base_x(fixture *s)
{
    float x = 0;
    ASSERT_OK(reel_rig_get_base(s->animator, s->rig, "lamp", "x", &x, sizeof x));
    return x;
}

TEST(a_tween_arrives_stays_and_then_costs_nothing)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    send(&s, 50, eased("linear", 2));
    fixture_step(&s, 0.5);
    ASSERT_NEAR(fixture_x(&s), 20);
    ck_assert_int_eq(time_left(&s), SECONDS(1.5));
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(0.5)));
    ASSERT_NEAR(base_x(&s), 30);
    ASSERT_NEAR(fixture_x(&s), 20);
    fixture_step(&s, 3);
    ck_assert_float_eq(fixture_x(&s), 50);
    ck_assert_int_eq(time_left(&s), 0);
    send(&s, 50, eased("linear", 2));
    fixture_step(&s, 1);
    ck_assert_uint_eq(fixture_changed(&s), 0);
    ck_assert_float_eq(base_x(&s), 50);

    ASSERT_OK(reel_rig_tween(s.animator, s.rig, "lamp", "x", &(float){7}, sizeof(float), NULL));
    fixture_flush(&s);
    ck_assert_float_eq(fixture_x(&s), 7);
    ck_assert_float_eq(fixture_value(&s, fixture_add_rig(&s), "lamp", "x"), 10);
    fixture_close(&s);
}

/* With handles at x = 1/3 and 2/3 a Bézier's parameter is the progress, so y is a polynomial. */
TEST(each_of_many_tweens_follows_its_own_ease)
{
    enum {
        RIGS = 75
    };
    fixture s;
    fixture_open(&s, panel, NULL);
    reel_rig rigs[RIGS];
    for (size_t at = 0; at < RIGS; at++) {
        reel_tween_desc desc = eased("linear", 1 + (double)at / 8);
        desc.ease = (reel_ease){1 / 3.0F, (float)at / 16, 2 / 3.0F, 0};
        s.rig = rigs[at] = fixture_add_rig(&s);
        send(&s, 11, desc);
    }
    fixture_step(&s, 0.25);
    fixture_step(&s, 0.5);
    for (size_t at = 0; at < RIGS; at++) {
        const double u = 0.75 / (1 + (double)at / 8);
        s.rig = rigs[at];
        ASSERT_NEAR(fixture_x(&s),
                    (float)(10 + 3 * u * (1 - u) * (1 - u) * (double)at / 16 + u * u * u));
        ck_assert_float_eq(fixture_x(&s), base_x(&s));
    }
    fixture_close(&s);
}

typedef struct mass {
    double x, v;
} mass;

/* By the midpoint rule, in steps of 20 µs. */
static void integrate(mass *m, double goal, reel_tween_desc desc, double seconds)
{
    const double w = 2 * M_PI * desc.frequency;
    const double h = 2e-5;
    for (long step = lround(seconds / h); step > 0; step--) {
        const double a = w * w * (goal - m->x) - 2 * desc.damping * w * m->v;
        const mass half = {m->x + m->v * h / 2, m->v + a * h / 2};
        m->x += h * half.v;
        m->v += h * (w * w * (goal - half.x) - 2 * desc.damping * w * half.v);
    }
}

static const float dampings[] = {0.1F, 0.7F, 0.9999999F, 1, 1.0000001F, 1.5F, 6};

TEST_LOOP(a_spring_obeys_its_equation_through_changes_of_goal, COUNT_OF(dampings))
{
    fixture s;
    fixture_open(&s, panel, NULL);
    mass expected = {10, 0};
    for (int leg = 0; leg < 4; leg++) {
        const float goal = (float[]){14, 3, 3.5F, -8}[leg];
        const reel_tween_desc desc = spring(1.5F + (float)leg, dampings[iteration]);
        send(&s, goal, desc);
        for (int step = 0; step < 4; step++) {
            fixture_step(&s, 0.04);
            integrate(&expected, goal, desc, 0.04);
            ASSERT_NEAR(fixture_x(&s), (float)expected.x);
        }
    }
    ASSERT_OK(reel_animator_advance(s.animator, time_left(&s) - 1));
    fixture_flush(&s);
    ck_assert_float_eq_tol(fixture_x(&s), -8, 3e-4F);
    fixture_step(&s, 0.001);
    ck_assert_float_eq(fixture_x(&s), -8);
    fixture_close(&s);
}

TEST(a_new_goal_causes_no_jump_and_a_spring_keeps_an_eases_speed)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    send(&s, 18, eased("linear", 2));
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
    send(&s, 6, eased("linear", 4));
    fixture_flush(&s);
    ck_assert_float_eq(fixture_x(&s), 14);
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 12);

    mass expected = {12, -2};
    send(&s, 12, spring(1, 0.5F));
    fixture_step(&s, 0.2);
    integrate(&expected, 12, spring(1, 0.5F), 0.2);
    ASSERT_NEAR(fixture_x(&s), (float)expected.x);
    fixture_close(&s);
}

TEST(asking_again_changes_nothing)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    for (int frame = 0; frame < 3; frame++) {
        send(&s, 50, eased("linear", 4));
        fixture_step(&s, 1);
    }
    ASSERT_NEAR(fixture_x(&s), 40);
    send(&s, 50, eased("linear", 0.5));
    fixture_step(&s, 0.25);
    ASSERT_NEAR(fixture_x(&s), 45);
    fixture_step(&s, 0.25);
    fixture_step(&s, 0.25);
    ck_assert_uint_eq(fixture_changed(&s), 0);
    fixture_close(&s);
}

TEST(arrays_vectors_and_rotations_move_together)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    const reel_tween_desc desc = eased("linear", 4);
    float morphs[6] = {4, 5, 6, 7, 8, 1};
    float place[3] = {4, 8, -12};
    const float quarter_turn[4] = {0, 0, -2, -2}; /* long, and on the far side */
    ASSERT_OK(reel_rig_tween(s.animator, s.rig, "lamp", "rotation", quarter_turn, 16, &desc));
    ASSERT_OK(reel_rig_tween(s.animator, s.rig, "lamp", "morphs", morphs, sizeof morphs, &desc));
    ASSERT_OK(reel_rig_tween(s.animator, s.rig, "lamp", "translation", place, 12, &desc));
    fixture_step(&s, 0.5);
    fixture_step(&s, 0.5);
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "lamp", "morphs", morphs, sizeof morphs));
    for (size_t c = 0; c < 6; c++)
        ASSERT_NEAR(morphs[c], ((float[]){1, 2, 3, 4, 5, 4})[c]);
    const float *matrix = reel_rig_matrix(s.animator, s.rig, "lamp")->m;
    ASSERT_NEAR(matrix[1], (float)sin(M_PI / 8));
    ASSERT_NEAR(matrix[14], -3);

    /* A spring to where it is goes on turning at first, at 22.5 degrees a second. */
    float turn[4];
    const reel_tween_desc soft = spring(0.05F, 1);
    ASSERT_OK(reel_rig_get_base(s.animator, s.rig, "lamp", "rotation", turn, sizeof turn));
    ASSERT_OK(reel_rig_tween(s.animator, s.rig, "lamp", "rotation", turn, sizeof turn, &soft));
    fixture_step(&s, 0.02);
    ASSERT_NEAR(matrix[1], (float)sin(M_PI / 8 * 1.02));
    fixture_step(&s, 3);
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "lamp", "rotation", turn, sizeof turn));
    ASSERT_NEAR(turn[2] * turn[2] + turn[3] * turn[3], 1);
    fixture_close(&s);
}

TEST(players_blend_over_a_tween_and_a_new_base_ends_it)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    reel_player_desc half = reel_player_defaults();
    half.weight = 0.5F;
    const reel_player player = fixture_play_on(&s, s.rig, "twenty", &half);
    send(&s, 50, eased("linear", 4));
    fixture_step(&s, 2);
    ASSERT_NEAR(fixture_x(&s), 25);
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    fixture_step(&s, 0.5);
    ASSERT_NEAR(fixture_x(&s), 30);

    send(&s, 50, eased("linear", 4));
    fixture_step(&s, 1);
    ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "lamp", "x", &(float){35}, sizeof(float)));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 35);
    fixture_step(&s, 1);
    ck_assert_uint_eq(fixture_changed(&s), 0);
    fixture_close(&s);
}

TEST(bound_memory_is_the_start_and_is_the_hosts_again_at_the_end)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    float x = 100;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "x", &x, sizeof x));
    for (int round = 0; round < 2; round++) {
        send(&s, 0, eased("linear", 4));
        fixture_step(&s, 1);
        ASSERT_NEAR(x, 75);
        fixture_step(&s, 1);
        ASSERT_NEAR(x, 50);
        fixture_step(&s, 9);
        ck_assert_float_eq(x, 0);
        x = 100;
        ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "lamp", "y", &(float){2}, sizeof(float)));
        fixture_step(&s, 1);
        ck_assert_float_eq(x, 100);
    }
    fixture_close(&s);
}

TEST(a_tween_follows_its_property_through_edits)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    const reel_tween_desc desc = eased("linear", 4);
    const reel_property y = reel_property_find(s.document, reel_target_at(s.document, 0), "y");
    send(&s, 50, desc);
    ASSERT_OK(reel_rig_tween(s.animator, s.rig, "lamp", "y", &(float){5}, sizeof(float), &desc));
    fixture_step(&s, 1);
    ASSERT_OK(reel_property_move(s.document, y, 0));
    fixture_step(&s, 1);
    ASSERT_NEAR(base_x(&s), 30);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), 3);
    ASSERT_OK(reel_property_remove(s.document, y));
    fixture_step(&s, 1);
    ASSERT_OK(reel_document_undo(s.document));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 40);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), 5);
    fixture_close(&s);
}

TEST(a_level_of_detail_shows_a_tween_at_its_own_times)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = SECONDS(1);
    ASSERT_OK(reel_rig_set_detail(s.animator, s.rig, &detail));
    fixture_step(&s, 1);
    send(&s, 14, eased("linear", 4));
    size_t updates = 0;
    for (int frame = 0; frame < 32; frame++) {
        fixture_step(&s, 0.25);
        reel_ticks shown = 0;
        ASSERT_OK(reel_rig_shown_time(s.animator, s.rig, &shown));
        ASSERT_NEAR(fixture_x(&s), (float)fmin(9 + reel_ticks_to_seconds(shown), 14));
        updates += fixture_changed(&s);
    }
    ck_assert(updates == 4 || updates == 5);
    ck_assert_float_eq(fixture_x(&s), 14);
    fixture_close(&s);
}

TEST(synchronous_mode_moves_tweens_in_the_advance)
{
    reel_animator_desc desc = reel_animator_defaults();
    desc.mode = REEL_TICK_SYNCHRONOUS;
    fixture s;
    fixture_open(&s, panel, &desc);
    send(&s, 50, eased("linear", 4));
    for (int second = 1; second < 6; second++) {
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
        ASSERT_NEAR(fixture_x(&s), fminf(10 + 10 * (float)second, 50));
    }
    fixture_close(&s);
}

TEST(a_staged_island_shows_a_tween_at_the_time_of_its_snapshot)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    fixture_make_huge(&s);
    send(&s, 1010, eased("linear", 1000));
    size_t late = 0;
    for (int frame = 0; frame < 60; frame++) {
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
        ASSERT_OK(reel_animator_flush(s.animator, (reel_nanoseconds)(frame % 8) * 4 * READING));
        reel_ticks shown = 0;
        ASSERT_OK(reel_rig_shown_time(s.animator, s.rig, &shown));
        ASSERT_NEAR(fixture_x(&s), (float)(10 + fmax(reel_ticks_to_seconds(shown), 0)));
        late += shown > 0 && fixture_is_under_way(&s, s.rig);
    }
    ck_assert_uint_gt(late, 0);
    fixture_close(&s);
}

TEST_LOOP(the_bits_depend_on_neither_the_steps_nor_the_budget, 6)
{
    enum {
        RIGS = 40
    };
    static const char *const eases[] = {"ease_out_back", "ease_in_bounce", "ease_out_elastic"};
    clocked c;
    clocked_open(&c, 1 + (uint32_t)iteration % 3);
    c.desc.isa = REEL_ISA_BASELINE;
    fixture twins[2];
    fixture_open(&twins[0], panel, NULL);
    fixture_open(&twins[1], panel, &c.desc);
    reel_rig rigs[2][RIGS];
    for (size_t at = 0; at < 2 * (size_t)RIGS; at++)
        rigs[at % 2][at / 2] = fixture_add_rig(&twins[at % 2]);
    test_random random = {(uint64_t)iteration};
    for (int round = 0; round < 40; round++) {
        for (size_t at = 0; at < RIGS; at++) {
            const uint32_t kind = test_random_below(&random, 24);
            const float goal = (float)test_random_below(&random, 4);
            for (size_t twin = 0; twin < 2 && kind < 6; twin++) {
                twins[twin].rig = rigs[twin][at];
                send(&twins[twin], goal,
                     kind < 3 ? eased(eases[kind], 0.3) : spring(9, (float)(kind - 2) / 2));
            }
        }
        fixture_step(&twins[0], 0.125);
        for (int step = 0; step < 5; step++) {
            ASSERT_OK(reel_animator_advance(twins[1].animator, SECONDS(0.025)));
            ASSERT_OK(reel_animator_flush(twins[1].animator, 0));
        }
        if (round % 4 != 3)
            continue;
        fixture_flush(&twins[1]);
        for (size_t at = 0; at < RIGS; at++)
            ck_assert_float_eq(fixture_value(&twins[0], rigs[0][at], "lamp", "x"),
                               fixture_value(&twins[1], rigs[1][at], "lamp", "x"));
    }
    fixture_close(&twins[0]);
    fixture_close(&twins[1]);
    clocked_close(&c);
}

TEST(extreme_tweens_stay_finite)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    reel_tween_desc wild = eased("linear", 1);
    wild.ease = (reel_ease){0, 3e38F, 1, -3e38F};
    const reel_tween_desc descs[] = {wild, spring(1e3F, 1e-5F), spring(1e30F, 1e30F),
                                     eased("ease_in_elastic", 1), spring(3e38F, 1e-38F)};
    for (size_t at = 0; at < 2 * COUNT_OF(descs); at++) {
        send(&s, at % 2 ? 3e38F : -3e38F, descs[at % COUNT_OF(descs)]);
        fixture_step(&s, 0.1);
        fixture_step(&s, 0.3);
        ck_assert(isfinite(fixture_x(&s)));
    }
    fixture_close(&s);
}

TEST(a_bad_request_is_refused_and_changes_nothing)
{
    fixture s;
    fixture_open(&s, panel, NULL);
    send(&s, 50, eased("linear", 4));
    struct {
        reel_tween_desc desc;
        const char *cause;
    } bad[] = {{spring(1, 1), "no duration"},   {eased("ease", 1), "outside [0, 1]"},
               {eased("ease", -1), "duration"}, {spring(NAN, 1), "frequency"},
               {spring(1, 0), "damping"},       {spring(0, 0.5F), "needs a frequency"},
               {spring(1e-20F, 1), "too long"}};
    bad[0].desc.duration = 1;
    bad[1].desc.ease.x1 = -1;
    for (size_t at = 0; at < COUNT_OF(bad); at++) {
        ASSERT_STATUS(reel_rig_tween(s.animator, s.rig, "lamp", "x", &(float){0}, 4, &bad[at].desc),
                      REEL_ERROR_ARGUMENT);
        ASSERT_CONTAINS(reel_animator_message(s.animator), bad[at].cause);
    }
    ASSERT_STATUS(reel_rig_tween(s.animator, s.rig, "lamp", "x", &(float){NAN}, 4, NULL),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_rig_tween(s.animator, s.rig, "lamp", "on", &(bool){false}, 1, NULL),
                  REEL_ERROR_TYPE);
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 20);
    fixture_close(&s);
}

TEST(a_failed_allocation_starts_no_tween)
{
    for (size_t skipped = 0, failures = 1; failures > 0; skipped++) {
        fixture s;
        fixture_open(&s, panel, NULL);
        const reel_tween_desc desc = eased("linear", 4);
        test_heap_fail_at(&s.heap, skipped);
        const reel_status status =
            reel_rig_tween(s.animator, s.rig, "lamp", "x", &(float){50}, sizeof(float), &desc);
        test_heap_stop_failing(&s.heap);
        failures = s.heap.failures;
        ck_assert(status == REEL_OK || (status == REEL_ERROR_MEMORY && failures > 0));
        fixture_step(&s, 1);
        ASSERT_NEAR(fixture_x(&s), status == REEL_OK ? 20 : 10);
        fixture_close(&s);
    }
}
