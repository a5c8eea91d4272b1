#include "tests/semantics/fixture.h"
#include "tests/support/test.h"

#include <math.h>

/* In a second the hero goes from x = 5 to x = 7, turning from one angle about z to another. */
static reel_player walk(fixture *s, double from, double to, reel_ratio rate, reel_loop loop)
{
    model *m = model_create(1);
    model_curve *places = &model_animate(m, 0, TRANSLATION, 0, 1)->values;
    model_curve *turns = &model_animate(m, 0, ROTATION, 0, 1)->values;
    model_add_key(places, 0, 5);
    model_add_key(places, 1, 7);
    model_set_angle(model_add_key(turns, 0, 0)->value, from);
    model_set_angle(model_add_key(turns, 1, 0)->value, to);
    fixture_open(s, m, 0);
    reel_player_desc desc = reel_player_defaults();
    desc.rate = rate;
    desc.loop = loop;
    desc.root_motion = "hero";
    return fixture_start(s, 0, &desc);
}

static void assert_step(fixture *s, reel_player player, double seconds, double x, double y,
                        double degrees)
{
    fixture_step(s, ticks(seconds));
    const reel_player_state state = test_player_state(s->animator, player);
    const double angle = atan2((double)state.root_rotation[2], (double)state.root_rotation[3]);
    ck_assert_double_eq_tol(state.root_translation[0], x, 1e-5 * fmax(1, fabs(x)));
    ck_assert_double_eq_tol(state.root_translation[1], y, 1e-5);
    ck_assert_double_eq_tol(remainder(angle * 360 / M_PI - degrees, 360), 0, 1e-3);
}

TEST(the_node_stays_put_and_the_motion_is_in_its_own_frame)
{
    fixture s;
    const reel_player player = walk(&s, 90, 90, FORWARD, REEL_LOOP_NONE);
    assert_step(&s, player, 0.25, 0, -0.5, 0);
    float place[4];
    fixture_read(&s, HERO, TRANSLATION, place);
    ck_assert_float_eq(place[0], 0);
    assert_step(&s, player, 5, 0, -1.5, 0);
    assert_step(&s, player, 1, 0, 0, 0);
    fixture_close_with_model(&s);
}

TEST_LOOP(each_pass_goes_on_from_the_last, 2)
{
    const double sign = iteration ? -1 : 1;
    fixture s;
    const reel_player player = walk(&s, 0, 0, iteration ? BACKWARD : FORWARD, REEL_LOOP_REPEAT);
    assert_step(&s, player, 0.75, sign * 1.5, 0, 0);
    assert_step(&s, player, 0.25, sign * 0.5, 0, 0);
    assert_step(&s, player, 1.25, sign * 2.5, 0, 0);
    assert_step(&s, player, 1e7, sign * 2e7, 0, 0);
    fixture_close_with_model(&s);
}

TEST(passes_that_turn_walk_round_a_square)
{
    fixture s;
    const reel_player player = walk(&s, 0, 90, FORWARD, REEL_LOOP_REPEAT);
    assert_step(&s, player, 2, 2, 2, 180);
    assert_step(&s, player, 4, 0, 0, 0);
    assert_step(&s, player, 3.5, 0, 1, 315);
    fixture_close_with_model(&s);
}

TEST(a_ping_pong_comes_back)
{
    fixture s;
    const reel_player player = walk(&s, 0, 90, FORWARD, REEL_LOOP_PING_PONG);
    assert_step(&s, player, 1.5, 1, 0, 45);
    fixture_close_with_model(&s);
}
