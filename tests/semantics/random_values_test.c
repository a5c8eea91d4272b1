/* What must hold of the values of any nested sequence. Each iteration is a seed. */
#include "tests/semantics/fixture.h"
#include "tests/semantics/reference.h"
#include "tests/support/test.h"

#include <reel/inspect.h>

#include <math.h>

#ifndef SEEDS
#define SEEDS 60
#endif

enum {
    PLAYERS = 3,
    FRAMES = 24
};

typedef float picture[MODEL_TARGETS][MODEL_PROPERTIES][4];

static void take_picture(const fixture *s, picture values)
{
    for (int target = 0; target < MODEL_TARGETS; target++)
        for (int property = 0; property < MODEL_PROPERTIES; property++)
            fixture_read(s, (model_target)target, (model_property)property,
                         values[target][property]);
}

static model *draw_model(test_random *random, int seed)
{
    return seed % 3 == 0 ? model_draw(random, true) : model_draw_layered(random, true);
}

/* Half of the steps keep to the grid, and so land on edges, keys and seams. */
static reel_ticks draw_step(test_random *random, bool on_grid)
{
    return on_grid ? ticks(0.125) * test_random_below(random, 4)
                   : test_random_below(random, (uint32_t)ticks(0.4));
}

static reel_player_desc draw_player(test_random *random, int rank)
{
    static const reel_ratio rates[] = {{1, 1}, {1, 1}, {-1, 1}, {1, 2}, {7, 3}};
    static const float weights[] = {1, 1, 0.5F, 0.25F, 2};
    reel_player_desc desc = reel_player_defaults();
    desc.time = ticks(0.125) * test_random_below(random, 16);
    desc.rate = rates[test_random_below(random, COUNT_OF(rates))];
    desc.loop = (reel_loop)test_random_below(random, 3);
    desc.weight = rank == 0 ? 1 : weights[test_random_below(random, COUNT_OF(weights))];
    desc.layer = rank == 0 ? 0 : (int32_t)test_random_below(random, 3) - 1;
    desc.mask = test_random_chance(random, 20) ? "soft" : NULL;
    return desc;
}

/* Starts one to three players, the first of them on the root, and returns how many. */
static int start_players(fixture *s, test_random *random, reel_player *players,
                         reference_player *twins)
{
    const int count = 1 + (int)test_random_below(random, PLAYERS);
    for (int i = 0; i < count; i++) {
        const reel_player_desc desc = draw_player(random, i);
        twins[i] = (reference_player){i == 0 ? 0 : (int)test_random_below(random, 3), 0,
                                      desc.weight, desc.layer, desc.mask != NULL};
        players[i] = fixture_start(s, twins[i].sequence, &desc);
    }
    return count;
}

static double error_of(const float got[4], quad wanted, model_property property)
{
    const double sign = property == ROTATION && quad_dot(quad_of(got), wanted) < 0 ? -1 : 1;
    double scale = property == ROTATION ? 1 : 10;
    double error = 0;
    for (uint32_t c = 0; c < model_widths[property]; c++) {
        scale = fmax(scale, fabs(wanted.at[c]));
        error += fabs(sign * got[c] - wanted.at[c]);
    }
    return error / scale;
}

TEST_LOOP(values_match_the_reference_evaluator, SEEDS)
{
    test_random random = {(uint64_t)iteration};
    fixture s;
    fixture_open(&s, draw_model(&random, iteration), 0);
    reel_player players[PLAYERS];
    reference_player twins[PLAYERS];
    const int count = start_players(&s, &random, players, twins);
    for (int frame = 0; frame < FRAMES; frame++) {
        fixture_step(&s, draw_step(&random, frame < FRAMES / 2));
        for (int i = 0; i < count; i++)
            twins[i].time = test_player_state(s.animator, players[i]).time;
        picture got;
        take_picture(&s, got);
        for (int i = 0; i < MODEL_TARGETS * MODEL_PROPERTIES; i++) {
            const model_target target = (model_target)(i / MODEL_PROPERTIES);
            const model_property property = (model_property)(i % MODEL_PROPERTIES);
            const quad wanted = reference_value(s.m, twins, count, target, property);
            if (!(error_of(got[target][property], wanted, property) < 1e-4))
                ck_abort_msg("frame %d, %d players, %.9g s, %s/%s: %g, expected %g", frame, count,
                             reel_ticks_to_seconds(twins[0].time), model_target_names[target],
                             model_property_names[property], (double)got[target][property][0],
                             wanted.at[0]);
        }
    }
    fixture_close_with_model(&s);
}

TEST_LOOP(seeking_gives_the_bits_that_playing_gives, SEEDS)
{
    test_random random = {1000 + (uint64_t)iteration};
    fixture played;
    fixture_open(&played, draw_model(&random, iteration), 0);
    reel_player players[PLAYERS];
    reference_player twins[PLAYERS];
    const int count = start_players(&played, &random, players, twins);
    picture pictures[FRAMES];
    reel_ticks times[FRAMES][PLAYERS];
    for (int frame = 0; frame < FRAMES; frame++) {
        fixture_step(&played, draw_step(&random, frame < FRAMES / 2));
        take_picture(&played, pictures[frame]);
        for (int i = 0; i < count; i++)
            times[frame][i] = test_player_state(played.animator, players[i]).time;
    }

    fixture sought;
    fixture_open(&sought, played.m, 0);
    for (int i = 0; i < count; i++) {
        reel_player_desc desc = reel_player_defaults();
        desc.playback = REEL_PAUSED;
        desc.weight = (float)twins[i].weight;
        desc.layer = twins[i].layer;
        desc.mask = twins[i].is_masked ? "soft" : NULL;
        players[i] = fixture_start(&sought, twins[i].sequence, &desc);
    }
    for (int n = 0; n < FRAMES; n++) {
        const int frame = (n * 7 + 5) % FRAMES;
        for (int i = 0; i < count; i++)
            ASSERT_OK(reel_player_seek(sought.animator, players[i], times[frame][i]));
        fixture_flush(&sought);
        picture got;
        take_picture(&sought, got);
        ck_assert_msg(memcmp(got, pictures[frame], sizeof got) == 0, "frame %d differs", frame);
    }
    ck_assert_uint_eq(sought.event_count, 0);
    fixture_close(&sought);
    fixture_close_with_model(&played);
}

TEST_LOOP(stopping_restores_every_base, SEEDS)
{
    test_random random = {2000 + (uint64_t)iteration};
    fixture s;
    fixture_open(&s, draw_model(&random, iteration), 0);
    picture bases;
    take_picture(&s, bases);
    float bound[4] = {1, 2, 3, 4};
    memcpy(bases[HERO][COLOR], bound, sizeof bound);
    ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "hero", "color", bound, sizeof bound));
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "hero", "color", bound, sizeof bound));

    reel_player players[PLAYERS];
    reference_player twins[PLAYERS];
    const int count = start_players(&s, &random, players, twins);
    for (int i = 0; i < count; i++) {
        for (int frame = 0; frame < 5; frame++)
            fixture_step(&s, draw_step(&random, false));
        ASSERT_OK(i == 1 ? reel_player_destroy(s.animator, players[i])
                         : reel_player_stop(s.animator, players[i], REEL_RESTORE));
    }
    fixture_flush(&s);
    picture got;
    take_picture(&s, got);
    ck_assert_mem_eq(got, bases, sizeof got);
    ck_assert_mem_eq(bound, bases[HERO][COLOR], sizeof bound);
    fixture_close_with_model(&s);
}

TEST_LOOP(explaining_gives_the_bits_that_playing_gives, SEEDS)
{
    test_random random = {3000 + (uint64_t)iteration};
    fixture s;
    fixture_open(&s, draw_model(&random, iteration), 0);
    const reel_player player = fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE);
    for (int frame = 0; frame < FRAMES; frame++) {
        fixture_step(&s, draw_step(&random, frame < FRAMES / 2));
        const reel_ticks time = test_player_state(s.animator, player).time;
        picture played;
        picture explained = {0};
        take_picture(&s, played);
        for (int i = 0; i < MODEL_TARGETS * MODEL_PROPERTIES; i++) {
            const int target = i / MODEL_PROPERTIES;
            const int property = i % MODEL_PROPERTIES;
            reel_explanation *why = NULL;
            if (reel_explain(s.m->document, s.m->sequences[0].handle,
                             s.m->properties[target][property], time, NULL, &why, NULL) != REEL_OK)
                ck_abort_msg("explaining failed");
            if (property == MODE)
                explained[target][property][0] = (float)why->result.as.integer;
            else
                memcpy(explained[target][property], why->result.as.floats,
                       why->result.count * sizeof(float));
            reel_explanation_destroy(why);
        }
        ck_assert_msg(memcmp(played, explained, sizeof played) == 0, "frame %d differs", frame);
    }
    fixture_close_with_model(&s);
}

TEST_LOOP(keeping_leaves_the_bits_that_a_lone_player_showed, SEEDS)
{
    test_random random = {3000 + (uint64_t)iteration};
    fixture s;
    fixture_open(&s, draw_model(&random, iteration), 0);
    for (int round = 0; round < 8; round++) {
        static const reel_blend blends[] = {REEL_BLEND_ABSOLUTE, REEL_BLEND_ADDITIVE,
                                            REEL_BLEND_OVERRIDE};
        reel_player_desc desc = reel_player_defaults();
        desc.playback = REEL_PAUSED;
        desc.time = ticks(test_random_below(&random, 33) / 8.0);
        desc.weight = test_random_chance(&random, 50) ? 1 : 0.75F;
        desc.mask = test_random_chance(&random, 50) ? "soft" : NULL;
        desc.blend = blends[test_random_below(&random, 3)];
        const reel_player player = fixture_start(&s, 0, &desc);
        fixture_flush(&s);
        picture shown;
        take_picture(&s, shown);
        ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
        fixture_flush(&s);
        picture kept;
        take_picture(&s, kept);
        ck_assert_msg(memcmp(kept, shown, sizeof kept) == 0, "round %d differs", round);
    }
    fixture_close_with_model(&s);
}
