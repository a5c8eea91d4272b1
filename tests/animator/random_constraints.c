/* What must hold of any constraints. Each iteration is a seed. */
#include "tests/animator/fixture.h"
#include "tests/animator/reference_constraints.h"
#include "tests/support/random.h"

#include <reel/formats.h>
#include <reel/inspect.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#ifndef SEEDS
#define SEEDS 30
#endif

enum {
    FRAMES = 12,
    CROWD = 11
};

typedef struct text {
    char bytes[1 << 14];
    size_t length;
} text;

/* ' stands for ". */
__attribute__((format(printf, 2, 3))) static void put(text *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t end =
        to->length +
        (size_t)vsnprintf(to->bytes + to->length, sizeof to->bytes - to->length, format, arguments);
    va_end(arguments);
    for (; to->length < end; to->length++)
        if (to->bytes[to->length] == '\'')
            to->bytes[to->length] = '"';
}

#define TRIPLE "[%g, %g, %g]"
#define PARTS(of) (of).x, (of).y, (of).z

static triple draw_triple(test_random *random, double step)
{
    double parts[3];
    for (size_t at = 0; at < 3; at++)
        parts[at] = step * (test_random_below(random, 32) - 15.5);
    return (triple){parts[0], parts[1], parts[2]};
}

static puppet_constraint draw_constraint(test_random *random, const puppet *model)
{
    puppet_constraint made = {.kind = (reel_constraint_kind)(1 + test_random_below(random, 4))};
    made.node = (int)test_random_below(random, PUPPET_NODES);
    const int parent = model->nodes[made.node].parent;
    if (made.kind == REEL_CONSTRAINT_REACH && (parent < 0 || model->nodes[parent].parent < 0))
        made.kind = REEL_CONSTRAINT_ATTACH;
    made.to = (int)test_random_below(random, PUPPET_NODES);
    made.pole = made.kind == REEL_CONSTRAINT_REACH && test_random_chance(random, 50)
                    ? (int)test_random_below(random, PUPPET_NODES)
                    : -1;
    made.start = test_random_below(random, 16) / 8.0;
    made.end = fmin(made.start + (1 + test_random_below(random, 24)) / 8.0, PUPPET_SECONDS);
    made.weight = test_random_chance(random, 30) ? 0.375 : 1;
    made.keeps = test_random_chance(random, 40);
    made.keeps_world = test_random_chance(random, 60);
    made.has_up = test_random_chance(random, 50);
    made.axis = draw_triple(random, 0.125);
    made.points[0] = draw_triple(random, 0.25);
    made.points[1] = draw_triple(random, 0.25);
    return made;
}

static void write_constraint(text *to, const puppet_constraint *own)
{
    static const char *const kinds[] = {"", "attach", "aim", "reach", "path"};
    put(to, ", {'constraint': '%s', 'target': 'n%d', 'sections': [{'to': 'n%d',", kinds[own->kind],
        own->node, own->to);
    if (own->pole >= 0)
        put(to, "'pole': 'n%d',", own->pole);
    if (own->kind == REEL_CONSTRAINT_ATTACH && own->keeps_world)
        put(to, "'keep_world': true,");
    if (own->kind == REEL_CONSTRAINT_PATH)
        put(to, "'face': true, 'points': [" TRIPLE "," TRIPLE "],", PARTS(own->points[0]),
            PARTS(own->points[1]));
    if (own->kind == REEL_CONSTRAINT_AIM || own->kind == REEL_CONSTRAINT_PATH)
        put(to, "'axis': " TRIPLE ", %s", PARTS(own->axis), own->has_up ? "'up': [0, 1, 0]," : "");
    put(to, "'start': %g, 'end': %g, 'weight': %g, 'when_finished': '%s'}]}", own->start, own->end,
        own->weight, own->keeps ? "keep" : "restore");
}

/* Odd nodes hold Euler angles. "twice" plays "shot" twice over, from the middle of a pass. */
static void write_puppet(text *to, const puppet *model)
{
    put(to, "{'reel': 2, 'targets': [");
    for (int at = 0; at < PUPPET_NODES; at++) {
        const puppet_node *node = &model->nodes[at];
        put(to, "%s{'name': 'n%d',", at > 0 ? "," : "", at);
        if (node->parent >= 0)
            put(to, "'parent': 'n%d',", node->parent);
        put(to, "'properties': {'translation': [0, 0, 0], 'scale': " TRIPLE ", 'rotation': %s}}",
            node->scale, node->scale, node->scale,
            at % 2 ? "{'type': 'euler', 'order': 'xyz', 'value': [0, 0, 0]}"
                   : "{'type': 'quat', 'value': [0, 0, 0, 1]}");
    }
    put(to, "], 'sequences': [{'name': 'twice', 'duration': 4, 'tracks': [{'sections': [{"
            "'sequence': 'shot', 'offset': 2, 'speed': 2, 'loop': 'loop'}]}]},"
            "{'name': 'shot', 'duration': 4, 'tracks': [");
    for (int at = 0; at < 2 * PUPPET_NODES; at++) {
        const triple *keys = at % 2 ? model->nodes[at / 2].angles : model->nodes[at / 2].positions;
        put(to, "%s{'target': 'n%d', 'property': '%s', %s 'sections': [{'keys': [",
            at > 0 ? "," : "", at / 2, at % 2 ? "rotation" : "translation",
            at % 4 == 1 ? "'euler': 'xyz'," : "");
        put(to, "{'time': 0, 'value': " TRIPLE "}, {'time': 4, 'value': " TRIPLE "}]}]}",
            PARTS(keys[0]), PARTS(keys[1]));
    }
    for (int at = 0; at < PUPPET_CONSTRAINTS; at++)
        write_constraint(to, &model->constraints[at]);
    put(to, "]}]}");
}

/* Draws again for as long as the constraints are refused as a circle. */
static void draw_puppet(test_random *random, puppet *model, text *file)
{
    reel_status status = REEL_OK;
    reel_error error = {0};
    do {
        for (int at = 0; at < PUPPET_NODES; at++) {
            puppet_node *node = &model->nodes[at];
            node->parent = at == 0 || test_random_chance(random, 30) ? -1
                           : test_random_chance(random, 70)
                               ? at - 1
                               : (int)test_random_below(random, (uint32_t)at);
            node->scale = test_random_chance(random, 20) ? 1.5 : 1;
            for (int key = 0; key < 2; key++) {
                node->positions[key] = draw_triple(random, 0.125);
                node->angles[key] = draw_triple(random, 8);
            }
        }
        for (int at = 0; at < PUPPET_CONSTRAINTS; at++)
            model->constraints[at] = draw_constraint(random, model);
        file->length = 0;
        write_puppet(file, model);
        reel_document *document = NULL;
        status =
            reel_document_load_memory(file->bytes, file->length, NULL, NULL, &document, &error);
        reel_document_destroy(document);
    } while (status != REEL_OK &&
             (strstr(error.message, "circle") || strstr(error.message, "itself")));
    ck_assert_msg(status == REEL_OK, "%s", error.message);
}

static const reel_matrix *matrices_of(const fixture *s, reel_rig rig)
{
    return reel_rig_matrices(s->animator, rig, NULL);
}

/* Returns how many nodes the rules left in no doubt. */
static int compare(const fixture *s, const puppet *model, double time)
{
    const triple point = {0.5, -1, 0.75};
    int compared = 0;
    for (int node = 0; node < PUPPET_NODES; node++) {
        const float *m = matrices_of(s, s->rig)[node].m;
        triple wanted;
        const bool is_sure = puppet_locate(model, time, node, point, &wanted);
        const double parts[3] = {PARTS(wanted)};
        for (size_t c = 0; c < 3; c++) {
            const double got = m[c] * point.x + m[4 + c] * point.y + m[8 + c] * point.z + m[12 + c];
            if (!isfinite(got) || (is_sure && !(fabs(got - parts[c]) < 2e-3)))
                ck_abort_msg("%g s, n%d: %g, expected %g", time, node, got, parts[c]);
        }
        compared += is_sure;
    }
    return compared;
}

TEST(constraints_match_the_reference_evaluator)
{
    int compared = 0;
    for (int seed = 0; seed < 2 * SEEDS; seed++) {
        test_random random = {(uint64_t)seed};
        puppet model;
        text file;
        draw_puppet(&random, &model, &file);
        fixture s;
        fixture_open(&s, file.bytes, NULL);
        const bool is_nested = seed % 2 != 0;
        const reel_player player = fixture_play(&s, is_nested ? "twice" : "shot");
        for (int frame = 0; frame < FRAMES; frame++) {
            fixture_step(&s, (1 + test_random_below(&random, 5)) / 16.0);
            const double time = reel_ticks_to_seconds(test_player_state(s.animator, player).time);
            compared += compare(&s, &model, is_nested ? fmod(2 + 2 * time, 4) : time);
        }
        fixture_close(&s);
    }
    ck_assert_int_gt(compared, 2 * SEEDS * FRAMES * PUPPET_NODES * 3 / 4);
}

static void assert_inspected(const fixture *s, reel_sequence sequence, reel_ticks time, size_t node)
{
    const reel_target target = reel_target_at(s->document, node);
    const reel_property property = reel_property_find(s->document, target, "rotation");
    const size_t size = (node % 2 ? 3 : 4) * sizeof(float);
    reel_matrix matrix;
    float played[4];
    float sampled[4];
    reel_explanation *why = NULL;
    ASSERT_OK(reel_sample_node(s->document, sequence, target, &time, 1, &matrix, NULL));
    ASSERT_OK(reel_sample_property(s->document, sequence, property, &time, 1, sampled, size, NULL));
    ASSERT_OK(reel_explain(s->document, sequence, property, time, NULL, &why, NULL));
    ASSERT_OK(reel_rig_get_property(s->animator, s->rig, property, played, size));
    ck_assert_mem_eq(&matrix, &matrices_of(s, s->rig)[node], sizeof matrix);
    ck_assert_mem_eq(sampled, played, size);
    ck_assert_mem_eq(why->result.as.floats, played, size);
    reel_explanation_destroy(why);
}

/* One rig seeks on the baseline. A crowd plays on the best kernels, two threads and a tight budget.
 */
TEST_LOOP(seeking_sampling_and_explaining_give_the_bits_that_a_crowd_plays, SEEDS)
{
    test_random random = {1000 + (uint64_t)iteration};
    puppet model;
    text file;
    draw_puppet(&random, &model, &file);
    reel_animator_desc desc = reel_animator_defaults();
    desc.isa = REEL_ISA_BASELINE;
    fixture alone;
    fixture_open(&alone, file.bytes, &desc);
    desc.isa = REEL_ISA_BEST;
    desc.threads = 2;
    fixture crowd;
    fixture_open(&crowd, file.bytes, &desc);

    const char *name = iteration % 2 ? "twice" : "shot";
    const reel_player sought = fixture_play(&alone, name);
    reel_rig rigs[CROWD];
    reel_player players[CROWD];
    for (int at = 0; at < CROWD; at++) {
        reel_player_desc start = reel_player_defaults();
        start.time = SECONDS(0.3 * at);
        start.loop = REEL_LOOP_REPEAT;
        rigs[at] = fixture_add_rig(&crowd);
        players[at] = fixture_play_on(&crowd, rigs[at], name, &start);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        ASSERT_OK(reel_animator_advance(crowd.animator, SECONDS(0.125)));
        ASSERT_OK(reel_animator_flush(crowd.animator, 0));
        fixture_step(&crowd, 0.07);
        const int one = frame % CROWD;
        const reel_ticks time = test_player_state(crowd.animator, players[one]).time;
        ASSERT_OK(reel_player_seek(alone.animator, sought, time));
        fixture_flush(&alone);
        ck_assert_mem_eq(matrices_of(&alone, alone.rig), matrices_of(&crowd, rigs[one]),
                         PUPPET_NODES * sizeof(reel_matrix));
        assert_inspected(&alone, reel_sequence_find(alone.document, name), time,
                         (size_t)model.constraints[frame % PUPPET_CONSTRAINTS].node);
    }
    fixture_close(&alone);
    fixture_close(&crowd);
}

/* Sampling looks back once for each run of times at which the same sections apply. */
TEST_LOOP(many_samples_give_the_bits_that_seeking_gives, SEEDS)
{
    enum {
        TIMES = 50
    };
    test_random random = {2000 + (uint64_t)iteration};
    puppet model;
    text file;
    draw_puppet(&random, &model, &file);
    fixture s;
    fixture_open(&s, file.bytes, NULL);
    const char *name = iteration % 2 ? "twice" : "shot";
    const reel_player player = fixture_play(&s, name);
    reel_ticks times[TIMES];
    for (int at = 0; at < TIMES; at++)
        times[at] = SECONDS(at / 12.5);
    reel_matrix sampled[TIMES][PUPPET_NODES];
    ASSERT_OK(reel_sample_nodes(s.document, reel_sequence_find(s.document, name), times, TIMES,
                                *sampled, PUPPET_NODES, NULL));
    for (int at = 0; at < TIMES; at++) {
        ASSERT_OK(reel_player_seek(s.animator, player, times[at]));
        fixture_flush(&s);
        ck_assert_mem_eq(sampled[at], matrices_of(&s, s.rig), sizeof sampled[at]);
    }
    fixture_close(&s);
}
