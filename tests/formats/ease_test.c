/* The bounce and elastic eases: their values, and their way through files and edits. */
#include "tests/formats/support.h"

#include <math.h>
#include <reel/edit.h>

/* Penner's equations in their usual form. */
static double bounce(double u)
{
    const double centre = u < 1 / 2.75 ? 0 : u < 2 / 2.75 ? 1.5 : u < 2.5 / 2.75 ? 2.25 : 2.625;
    const double floor = centre == 0      ? 0
                         : centre == 1.5  ? 0.75
                         : centre == 2.25 ? 0.9375
                                          : 0.984375;
    return 7.5625 * pow(u - centre / 2.75, 2) + floor;
}

static double expected(int ease, double u)
{
    const double wave = sin((20 * u - 11.125) * 2 * M_PI / 4.5);
    const double values[] = {1 - bounce(1 - u),
                             bounce(u),
                             u < 0.5 ? (1 - bounce(1 - 2 * u)) / 2 : (1 + bounce(2 * u - 1)) / 2,
                             -exp2(10 * u - 10) * sin((10 * u - 10.75) * 2 * M_PI / 3),
                             exp2(-10 * u) * sin((10 * u - 0.75) * 2 * M_PI / 3) + 1,
                             u < 0.5 ? -exp2(20 * u - 10) * wave / 2
                                     : exp2(10 - 20 * u) * wave / 2 + 1};
    return u == 0 || u == 1 ? u : values[ease];
}

static const char *const names[] = {"ease_in_bounce",  "ease_out_bounce",  "ease_in_out_bounce",
                                    "ease_in_elastic", "ease_out_elastic", "ease_in_out_elastic"};

/* A box goes from x = 0 to 4 in two seconds, with an ease in the field of the section's or the
 * key's that is named. */
static blob sliding(int version, const char *section, const char *key)
{
    return json(
        "{'reel': %d, 'targets': [{'name': 'box', 'properties': {'translation': [0, 0, 0]}}],"
        " 'sequences': [{'name': 's', 'duration': 2, 'tracks': [{'target': 'box',"
        " 'property': 'translation', 'sections': [{%s 'keys': ["
        " {'time': 0, %s 'value': [0, 0, 0]}, {'time': 2, 'value': [4, 0, 0]}]}]}]}]}",
        version, section, key);
}

TEST_LOOP(an_ease_follows_its_equation, COUNT_OF(names))
{
    reel_ease ease;
    ASSERT_OK(reel_ease_find(names[iteration], &ease));
    ck_assert_str_eq(reel_ease_name(ease), names[iteration]);
    ck_assert(!reel_ease_is_bezier(ease) && !reel_ease_is_linear(ease));
    for (int step = 0; step <= 256; step++)
        ck_assert_double_eq_tol(reel_ease_sample(ease, (float)step / 256),
                                expected(iteration, step / 256.0), 5e-7);
    ck_assert_float_eq(reel_ease_sample(ease, -1), 0);
    ck_assert_float_eq(reel_ease_sample(ease, 2), 1);
}

TEST_LOOP(a_key_plays_saves_and_bakes_it, COUNT_OF(names))
{
    const blob field = json("'ease': '%s'", names[iteration]);
    const blob text = saved(load(sliding(2, "", json("%s,", field.data).data)));
    ASSERT_CONTAINS(text.data, field.data);
    ASSERT_CONTAINS(text.data, json("'reel': 2").data);
    reel_document *document = load(text);
    reel_bake_desc bake = reel_bake_defaults();
    bake.rate = (reel_ratio){20, 1};
    reel_document *baked = load(baked_with(document, &bake, NULL));
    for (int frame = 0; frame <= 40; frame += 5) {
        const float x = (float)(4 * expected(iteration, frame / 40.0));
        assert_position(document, 0, frame / 20.0, "box", FLOATS(x, 0, 0));
        assert_position(baked, 0, frame / 20.0, "box", FLOATS(x, 0, 0));
    }
}

TEST(a_ramp_has_it_too)
{
    const blob text =
        saved(load(sliding(2, "'ease_in': 2, 'ease_in_curve': 'ease_out_bounce',", "")));
    ASSERT_CONTAINS(text.data, json("'reel': 2").data);
    assert_position(load(text), 0, 1, "box", FLOATS((float)(2 * bounce(0.5)), 0, 0));
}

TEST(where_it_cannot_be_it_is_refused)
{
    assert_refused(try_load(sliding(1, "", "'ease': 'ease_in_bounce',"), NULL), REEL_ERROR_FORMAT,
                   "needs \"reel\": 2");
    assert_refused(try_load(sliding(2, "", "'ease': [-1, 1, 0, 0],"), NULL), REEL_ERROR_FORMAT,
                   "outside [0, 1]");
    const blob warped = with_tracks("{'sections': [{'sequence': 'inner', 'time_warp': ["
                                    "{'time': 0, 'value': 0, 'ease': 'ease_in_elastic'},"
                                    "{'time': 1, 'value': 1}]}]}");
    const loaded result = try_load(replaced(warped, "\"reel\": 1", "\"reel\": 2"), NULL);
    ck_assert_int_ne(result.status, REEL_OK);
    ASSERT_CONTAINS(result.error.message, "a time warp cannot have the ease ease_in_elastic");

    reel_document *document = load(sliding(2, "", "'ease': 'ease_in_bounce',"));
    const reel_track track = reel_track_at(document, reel_sequence_at(document, 0), 0);
    const reel_channel keys = reel_section_values(document, reel_section_at(document, track, 0));
    ASSERT_STATUS(reel_channel_insert_key(document, keys, REEL_TICKS_PER_SECOND, NULL),
                  REEL_ERROR_ARGUMENT);
}
