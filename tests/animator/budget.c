/* Late, never wrong: flushes that an injected clock cuts anywhere. */
#include "tests/animator/clocked.h"
#include "tests/animator/fixture.h"
#include "tests/animator/random_host.h"

#include <stdio.h>

static void play_twins(uint64_t seed, bool is_huge, reel_tick_mode mode)
{
    clocked c;
    clocked_open(&c, seed % 3 == 0 ? 3 : 1);
    c.desc.mode = mode;
    reel_document *document = random_host_document(is_huge);
    static random_host cut, whole;
    ASSERT_OK(random_host_open(&cut, document, c.desc, seed));
    ASSERT_OK(random_host_open(&whole, document, reel_animator_defaults(), seed));
    reel_component tag;
    if (seed % 2 == 1)
        move_rows_at_each_change(cut.animator, &tag);
    test_random random = {~seed};

    for (int frame = 0; frame < (is_huge ? 80 : 300); frame++) {
        for (uint32_t calls = test_random_below(&random, 4); calls > 0; calls--)
            ASSERT_STATUS(random_host_act(&cut), random_host_act(&whole));
        if (test_random_chance(&random, 6))
            random_host_edit(document, &random);
        const reel_ticks step = SECONDS(test_random_below(&random, 5) / 16.0);
        ASSERT_OK(reel_animator_advance(cut.animator, step));
        ASSERT_OK(reel_animator_advance(whole.animator, step));
        ASSERT_OK(reel_animator_flush(whole.animator, REEL_NO_BUDGET));
        const uint32_t readings = test_random_below(&random, is_huge && frame % 2 ? 60 : 5);
        ASSERT_OK(reel_animator_flush(cut.animator, (reel_nanoseconds)readings * READING));
        if (test_random_chance(&random, 5))
            random_host_compare(&cut, &whole);
    }
    random_host_compare(&cut, &whole);
    ck_assert_uint_eq(reel_runner_report(c.desc.runner)->waiting, 0);
    reel_animator_destroy(cut.animator);
    reel_animator_destroy(whole.animator);
    reel_document_destroy(document);
    clocked_close(&c);
}

TEST_LOOP(cut_flushes_end_with_the_values_and_events_of_whole_ones, 130)
{
    play_twins((uint64_t)iteration, false, REEL_TICK_PARALLEL);
}

TEST_LOOP(so_do_those_of_staged_islands, 12)
{
    play_twins((uint64_t)iteration, true, REEL_TICK_PARALLEL);
}

TEST_LOOP(so_does_synchronous_mode, 10)
{
    play_twins((uint64_t)iteration, iteration == 0, REEL_TICK_SYNCHRONOUS);
}

enum {
    NODES = 3000
};

/* A chain of nodes, each of which rises by a unit a second, in a section of its own. */
static void add_chain(reel_document *document)
{
    reel_sequence_desc sequence_desc = reel_sequence_defaults();
    sequence_desc.name = "grow";
    sequence_desc.duration = SECONDS(4096);
    reel_sequence sequence;
    reel_target_desc target = reel_target_defaults();
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    ASSERT_OK(reel_sequence_add(document, &sequence_desc, &sequence));
    for (int at = 0; at < NODES; at++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", at);
        target.name = name;
        ASSERT_OK(reel_target_add(document, &target, &target.parent));
        reel_property_desc property = reel_property_defaults();
        property.name = "translation";
        property.value = reel_value_floats((const float[3]){0}, 3);
        reel_track_desc track_desc = reel_track_defaults();
        ASSERT_OK(reel_property_add(document, target.parent, &property, &track_desc.property));
        reel_track track;
        ASSERT_OK(reel_track_add(document, sequence, &track_desc, &track));
        reel_section_desc section_desc = reel_section_defaults();
        section_desc.end = sequence_desc.duration - at;
        reel_section section;
        ASSERT_OK(reel_section_add(document, track, &section_desc, &section));
        reel_keys_desc keys = reel_keys_defaults();
        keys.count = 2;
        keys.components = 3;
        keys.times = (const reel_ticks[]){0, sequence_desc.duration};
        keys.values = (const float[]){0, 0, 0, 0, 4096, 0};
        ASSERT_OK(reel_channel_append(document, reel_section_values(document, section), &keys));
    }
    ASSERT_OK(reel_document_commit(document));
}

TEST_LOOP(a_huge_island_is_never_torn_and_never_starved, 2)
{
    clocked c;
    clocked_open(&c, iteration == 0 ? 1 : 3);
    fixture s;
    fixture_open(&s, "{'reel': 1, 'targets': [], 'sequences': []}", &c.desc);
    add_chain(s.document);
    fixture_play(&s, "grow");
    ASSERT_OK(reel_rig_set_priority(s.animator, s.rig, 1000));

    int published = 0;
    uint32_t stalest = 0;
    float shown = 0;
    for (int frame = 1; published < 3; frame++) {
        ck_assert_int_lt(frame, 4000);
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
        ASSERT_OK(reel_animator_flush(s.animator, 10 * READING));
        uint32_t staleness = 0;
        ASSERT_OK(reel_rig_staleness(s.animator, s.rig, &staleness));
        stalest = staleness > stalest ? staleness : stalest;

        const reel_matrix *matrices = reel_rig_matrices(s.animator, s.rig, NULL);
        published += matrices[0].m[13] != shown;
        ck_assert_uint_eq(fixture_changed(&s), matrices[0].m[13] != shown);
        shown = matrices[0].m[13];
        for (int at = 0; at < NODES; at += 333)
            ck_assert_float_eq_tol(matrices[at].m[13], shown * (float)(at + 1),
                                   0.001F * (float)(at + 1));
    }
    ck_assert_uint_gt(stalest, 1);

    ASSERT_OK(reel_rig_set_critical(s.animator, s.rig, true));
    const reel_player player = fixture_play(&s, "grow");
    ASSERT_OK(reel_player_set_weight(s.animator, player, 1e9F));
    ASSERT_OK(reel_animator_flush(s.animator, 0));
    ck_assert_float_lt(reel_rig_matrices(s.animator, s.rig, NULL)->m[13], 0.01F);
    fixture_close(&s);
    clocked_close(&c);
}

static void open_chain(fixture *s, clocked *c)
{
    clocked_open(c, 1);
    fixture_open(s, "{'reel': 1, 'targets': [], 'sequences': []}", &c->desc);
    add_chain(s->document);
}

static float first_height(const fixture *s)
{
    return reel_rig_matrices(s->animator, s->rig, NULL)->m[13];
}

TEST(huge_islands_of_equal_priority_wait_at_most_two_rounds)
{
    clocked c;
    fixture s;
    open_chain(&s, &c);
    fixture_play(&s, "grow");
    for (int more = 0; more < 3; more++)
        fixture_play_on(&s, fixture_add_rig(&s), "grow", NULL);
    fixture_step(&s, 1);
    const reel_flush_report *report = reel_runner_report(c.desc.runner);
    const reel_nanoseconds budget = (reel_nanoseconds)400 * READING;
    uint32_t round = 0;
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
    for (; round == 0 || report->waiting > 0; round++)
        ASSERT_OK(reel_animator_flush(s.animator, budget));
    ck_assert_uint_ge(round, 8);

    size_t finished = 0;
    for (uint32_t frame = 0; frame < 4 * round; frame++) {
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
        ASSERT_OK(reel_animator_flush(s.animator, budget));
        ck_assert_uint_lt(report->longest_wait, 2 * (uintmax_t)round);
        finished += report->finished;
    }
    ck_assert_uint_ge(finished, 15);
    fixture_close(&s);
    clocked_close(&c);
}

TEST(an_update_under_way_does_not_lay_a_kept_player_over_itself)
{
    clocked c;
    fixture s;
    open_chain(&s, &c);
    reel_player_desc desc = reel_player_defaults();
    desc.time = SECONDS(100);
    desc.weight = 0.5F;
    const reel_player player = fixture_play_on(&s, s.rig, "grow", &desc);
    ASSERT_OK(reel_animator_flush(s.animator, 10 * READING));
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    while (first_height(&s) == 0)
        ASSERT_OK(reel_animator_flush(s.animator, 10 * READING));
    ASSERT_NEAR(first_height(&s), 50);
    fixture_close(&s);
    clocked_close(&c);
}

TEST_LOOP(saying_again_what_is_so_does_not_starve_an_island, 3)
{
    clocked c;
    fixture s;
    open_chain(&s, &c);
    const reel_rig other = fixture_add_rig(&s);
    const reel_player player = fixture_play(&s, "grow");
    for (int frame = 0; first_height(&s) == 0; frame++) {
        ck_assert_int_lt(frame, 1000);
        ASSERT_OK(iteration == 0   ? reel_player_set_mask(s.animator, player, NULL)
                  : iteration == 1 ? reel_player_bind(s.animator, player, "n1", other, "n2")
                                   : reel_rig_attach(s.animator, other, s.rig, "n1"));
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
        ASSERT_OK(reel_animator_flush(s.animator, 10 * READING));
    }
    fixture_close(&s);
    clocked_close(&c);
}

TEST_LOOP(a_huge_island_that_is_changed_on_every_frame_is_still_published, 5)
{
    clocked c;
    fixture s;
    open_chain(&s, &c);
    const reel_player player = fixture_play(&s, "grow");
    int published = 0;
    for (int frame = 1; published < 2; frame++) {
        ck_assert_int_lt(frame, 2000);
        const float number = (float)frame;
        const reel_matrix moved = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, number, 0, 0, 1}};
        const float base[3] = {number, 0, 0};
        if (iteration == 0)
            ASSERT_OK(reel_player_set_weight(s.animator, player, 1 / number));
        else if (iteration == 1)
            ASSERT_OK(reel_player_set_rate(s.animator, player, (reel_ratio){1, 1 + frame % 3}));
        else if (iteration == 2)
            ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(frame % 7)));
        else if (iteration == 3)
            ASSERT_OK(reel_rig_set_transform(s.animator, s.rig, &moved));
        else
            ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "n1", "translation", base, sizeof base));
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
        ASSERT_OK(reel_animator_flush(s.animator, (reel_nanoseconds)10 * READING));
        published += fixture_changed(&s) > 0;
    }
    ck_assert_float_gt(first_height(&s), 0);
    fixture_close(&s);
    clocked_close(&c);
}

static void do_nothing(reel_context *context, const reel_view *view)
{
    (void)context;
    (void)view;
}

TEST(a_player_that_resumes_during_a_hosts_pass_over_it_plays_on)
{
    clocked c;
    clocked_open(&c, 1);
    fixture s;
    fixture_open(&s, lamp, &c.desc);
    reel_manager *manager = reel_linker_manager(c.linker);
    reel_component_desc component = reel_component_defaults();
    component.name = "ours";
    reel_query_term term = {{0}, REEL_READ, REEL_ALL};
    ASSERT_OK(reel_component_register(manager, &component, &term.component));
    reel_query_desc query = reel_query_defaults();
    query.terms = &term;
    query.term_count = 1;
    reel_system_desc system = reel_system_defaults();
    system.queries = &query;
    system.query_count = 1;
    system.run = do_nothing;
    const char *const names[] = {"first", "second", "third"};
    for (size_t at = 0; at < COUNT_OF(names); at++) {
        system.name = names[at];
        ASSERT_OK(reel_linker_add_system(c.linker, &system));
    }
    const reel_player player = fixture_play(&s, "rise");
    ASSERT_OK(reel_entity_add(manager, reel_player_entity(player), term.component, REEL_THIS));
    ASSERT_OK(reel_runner_queue_pass(c.desc.runner, NULL, 1));
    ASSERT_OK(reel_animator_flush(s.animator, 0));
    ck_assert_uint_eq(reel_runner_report(c.desc.runner)->passes_waiting, 1);

    ASSERT_OK(reel_player_pause(s.animator, player));
    ASSERT_OK(reel_player_play(s.animator, player));
    fixture_flush(&s);
    fixture_step(&s, 2);
    ASSERT_NEAR(fixture_x(&s), 50);
    fixture_close(&s);
    clocked_close(&c);
}

TEST(a_flood_of_notices_is_cut_too)
{
    clocked c;
    clocked_open(&c, 1);
    fixture s;
    fixture_open(&s, lamp, &c.desc);
    fixture_loop(&s, "rise", REEL_LOOP_REPEAT, 10);
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(40)));
    int flushes = 0;
    do {
        ASSERT_OK(reel_animator_flush(s.animator, 0));
        flushes++;
    } while (reel_runner_report(c.desc.runner)->waiting > 0);
    ASSERT_HEARD(&s, "a b a b a b a b a b a b a b a b a b a b looped9 finished");
    ck_assert_int_ge(flushes, 22);
    fixture_close(&s);
    clocked_close(&c);
}
