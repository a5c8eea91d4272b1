/* The order of systems, what is switched on, and what the linker refuses. */
#include "tests/runner/world.h"

#include <stdio.h>

static world w;

static void note_name(reel_context *context, const reel_view *view)
{
    (void)view;
    world_note(&w, "%s", (const char *)context->user);
}

static reel_system_desc named(const char *name)
{
    reel_system_desc desc = world_system(&w, name, note_name);
    desc.user = (void *)name;
    return desc;
}

static reel_status add_ordered(const char *name, const char *const *before,
                               const char *const *after)
{
    reel_system_desc desc = named(name);
    desc.before = before;
    desc.after = after;
    return world_add(&w, desc, NO_TERMS);
}

static reel_status add_in(const char *name, const char *phase, const char *group)
{
    reel_system_desc desc = named(name);
    desc.phase = phase;
    desc.group = group;
    return world_add(&w, desc, NO_TERMS);
}

static reel_status add_group(const char *name, const char *group, const char *const *after)
{
    reel_system_group_desc desc = reel_system_group_defaults();
    desc.name = name;
    desc.group = group;
    desc.after = after;
    return reel_linker_add_group(w.linker, &desc);
}

TEST(constraints_come_before_registration)
{
    world_open(&w, 1);
    ASSERT_OK(add_ordered("last", NULL, NAMES("middle")));
    ASSERT_OK(add_ordered("free", NULL, NULL));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "last free");
    ASSERT_OK(add_ordered("middle", NULL, NULL));
    ASSERT_OK(add_ordered("first", NAMES("middle"), NULL));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "free first middle last");
    world_close(&w);
}

TEST(a_writer_goes_before_its_readers_unless_constrained)
{
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b, w.c), 1, NULL);
    ASSERT_OK(world_add(&w, named("b>c"), TERMS(READS(w.b), WRITES(w.c))));
    ASSERT_OK(world_add(&w, named("c"), TERMS(WRITES(w.c))));
    ASSERT_OK(world_add(&w, named("a>b"), TERMS(READS(w.a), WRITES(w.b))));
    ASSERT_OK(world_add(&w, named("a"), TERMS(WRITES(w.a))));
    reel_system_desc early = named("old-a");
    early.before = NAMES("a");
    ASSERT_OK(world_add(&w, early, TERMS(READS(w.a))));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "old-a a a>b b>c c");
    world_close(&w);
}

TEST(systems_that_feed_each_other_go_by_registration)
{
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b), 1, NULL);
    ASSERT_OK(world_add(&w, named("b>a"), TERMS(READS(w.b), WRITES(w.a))));
    ASSERT_OK(world_add(&w, named("a>b"), TERMS(READS(w.a), WRITES(w.b))));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "b>a a>b");
    world_close(&w);
}

TEST(a_resources_writer_goes_before_its_readers)
{
    world_open(&w, 1);
    ASSERT_OK(reel_linker_add_resource(w.linker, "map", &w));
    for (int writes = 0; writes < 2; writes++) {
        reel_system_desc desc = named(writes ? "writer" : "reader");
        desc.resources = &(reel_resource_use){"map", writes ? REEL_WRITE : REEL_READ};
        desc.resource_count = 1;
        ASSERT_OK(world_add(&w, desc, NO_TERMS));
    }
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "writer reader");
    world_close(&w);
}

TEST(a_long_chain_added_backwards_runs_forwards)
{
    static char names[151][16];
    static text expected;
    world_open(&w, 1);
    for (int at = 0; at <= 150; at++)
        snprintf(names[at], sizeof names[at], "%d", at);
    for (int at = 149; at >= 0; at--)
        ASSERT_OK(add_ordered(names[at], NAMES(names[at + 1]), NULL));
    for (int at = 0; at < 150; at++)
        world_note(&w, "%d", at);
    expected = w.log;
    w.log.size = 0;
    world_pass(&w, NULL);
    ASSERT_LOG(&w, expected.bytes);
    world_close(&w);
}

TEST(a_cycle_is_refused_with_its_members_and_changes_nothing)
{
    world_open(&w, 1);
    ASSERT_OK(add_ordered("x", NAMES("y", "aside"), NULL));
    ASSERT_OK(add_ordered("aside", NULL, NULL));
    ASSERT_OK(add_ordered("y", NAMES("z"), NULL));
    ASSERT_STATUS(add_ordered("z", NAMES("x"), NULL), REEL_ERROR_CYCLE);
    ASSERT_CONTAINS(reel_linker_message(w.linker), "\"z\" -> \"x\" -> \"y\" -> \"z\"");
    ASSERT_STATUS(add_ordered("self", NAMES("self"), NULL), REEL_ERROR_CYCLE);
    ASSERT_STATUS(add_in("z", REEL_PHASE_SPAWN, NULL), REEL_ERROR_CYCLE);
    ASSERT_CONTAINS(reel_linker_message(w.linker), "\"y\" cannot precede \"z\"");
    ASSERT_STATUS(add_group("own", "own", NULL), REEL_ERROR_CYCLE);
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "x aside y");
    world_close(&w);
}

TEST(the_hosts_phases_go_where_it_puts_them)
{
    world_open(&w, 1);
    ASSERT_OK(reel_linker_add_phase(w.linker, "end", REEL_PHASE_SERIAL, NULL));
    ASSERT_OK(reel_linker_add_phase(w.linker, "physics", REEL_PHASE_PARALLEL, "evaluate"));
    ASSERT_OK(reel_linker_add_phase(w.linker, "input", REEL_PHASE_SERIAL, "spawn"));
    ASSERT_OK(reel_linker_add_phase(w.linker, "render", REEL_PHASE_SERIAL, "end"));
    ASSERT_OK(reel_linker_add_phase(w.linker, "sleep", REEL_PHASE_SERIAL, NULL));
    const char *const *phases = NAMES("sleep", "end", "render", "finalize", "evaluate", "physics",
                                      "instantiate", "spawn", "input");
    const char *const *names = NAMES("9", "8", "7", "6", "5", "4", "3", "2", "1");
    for (size_t at = 0; phases[at]; at++)
        ASSERT_OK(add_in(names[at], phases[at], NULL));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "1 2 3 4 5 6 7 8 9");
    ASSERT_OK(reel_linker_set_enabled(w.linker, "render", false));
    world_pass(&w, NULL);
    world_pass(&w, "physics");
    ASSERT_LOG(&w, "1 2 3 4 5 6 8 9 4");
    world_close(&w);
}

TEST(nested_groups_are_ordered_and_switched_together)
{
    world_open(&w, 1);
    ASSERT_OK(add_group("late", NULL, NAMES("early")));
    ASSERT_OK(add_group("inner", "late", NULL));
    ASSERT_OK(add_group("early", NULL, NULL));
    ASSERT_OK(add_in("deep", NULL, "inner"));
    ASSERT_OK(add_in("shallow", NULL, "late"));
    ASSERT_OK(add_in("first", NULL, "early"));
    ASSERT_OK(add_in("final", REEL_PHASE_FINALIZE, "early"));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "first deep shallow final");
    world_pass(&w, "late");
    ASSERT_LOG(&w, "deep shallow");
    ASSERT_OK(reel_linker_set_enabled(w.linker, "late", false));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "first final");
    ASSERT_OK(reel_linker_set_enabled(w.linker, "late", true));
    ASSERT_OK(reel_linker_set_enabled(w.linker, "inner", false));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "first shallow final");
    world_close(&w);
}

TEST(on_demand_systems_run_by_name_or_through_a_pipeline)
{
    world_open(&w, 1);
    reel_system_desc rare = named("rare");
    rare.flags = REEL_SYSTEM_ON_DEMAND;
    ASSERT_OK(world_add(&w, rare, NO_TERMS));
    ASSERT_OK(add_in("usual", NULL, NULL));
    ASSERT_OK(add_in("spawner", REEL_PHASE_SPAWN, NULL));
    ASSERT_OK(reel_linker_add_pipeline(w.linker, "bake", NAMES("rare", "spawn")));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "spawner usual");
    world_pass(&w, "rare");
    world_pass(&w, "bake");
    ASSERT_LOG(&w, "rare spawner rare");
    ASSERT_OK(reel_linker_remove(w.linker, "rare"));
    world_pass(&w, "bake");
    ASSERT_LOG(&w, "spawner");

    ASSERT_OK(reel_runner_queue_pass(w.runner, "bake", 0));
    ASSERT_OK(reel_linker_remove(w.linker, "bake"));
    ASSERT_STATUS(reel_runner_flush(w.runner, REEL_NO_BUDGET), REEL_ERROR_NOT_FOUND);
    ck_assert_uint_eq(reel_runner_report(w.runner)->passes_waiting, 0);
    world_close(&w);
}

TEST(the_execution_mask_picks_systems)
{
    world_open(&w, 1);
    reel_system_desc client = named("client");
    reel_system_desc server = named("server");
    client.execution_mask = 1;
    server.execution_mask = 2;
    ASSERT_OK(world_add(&w, client, NO_TERMS));
    ASSERT_OK(world_add(&w, server, NO_TERMS));
    ASSERT_OK(add_in("any", NULL, NULL));
    world_pass(&w, NULL);
    ASSERT_OK(reel_linker_set_execution_mask(w.linker, 2));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "client server any server any");
    world_close(&w);
}

TEST(only_what_is_unused_can_be_removed)
{
    world_open(&w, 1);
    ASSERT_OK(reel_linker_add_phase(w.linker, "phase", REEL_PHASE_SERIAL, NULL));
    ASSERT_OK(reel_linker_add_resource(w.linker, "resource", &w));
    ASSERT_OK(add_group("outer", NULL, NULL));
    ASSERT_OK(add_group("group", "outer", NULL));
    reel_system_desc desc = named("system");
    desc.phase = "phase";
    desc.group = "group";
    desc.resources = &(reel_resource_use){"resource", REEL_READ};
    desc.resource_count = 1;
    ASSERT_OK(world_add(&w, desc, TERMS(READS(w.a))));
    ASSERT_OK(reel_linker_add_pipeline(w.linker, "pipeline", NAMES("phase")));
    for (const char *const *name = NAMES("phase", "resource", "group", "outer", "spawn"); *name;
         name++)
        ASSERT_STATUS(reel_linker_remove(w.linker, *name), REEL_ERROR_ARGUMENT);
    ASSERT_OK(reel_manager_lock(w.manager));
    ASSERT_STATUS(reel_linker_remove(w.linker, "system"), REEL_ERROR_LOCKED);
    ASSERT_OK(reel_manager_unlock(w.manager));
    ASSERT_OK(reel_linker_remove(w.linker, "system"));
    ASSERT_STATUS(reel_linker_remove(w.linker, "phase"), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(reel_linker_message(w.linker), "which \"pipeline\" uses");
    for (const char *const *name = NAMES("pipeline", "phase", "resource", "group", "outer"); *name;
         name++)
        ASSERT_OK(reel_linker_remove(w.linker, *name));
    ASSERT_STATUS(reel_linker_remove(w.linker, "system"), REEL_ERROR_NOT_FOUND);
    world_close(&w);
}

TEST(bad_descriptions_are_refused)
{
    world_open(&w, 1);
    ASSERT_STATUS(add_in("", NULL, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(add_in("spawn", NULL, NULL), REEL_ERROR_DUPLICATE);
    ASSERT_STATUS(add_in("x", "nowhere", NULL), REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(add_in("x", NULL, "spawn"), REEL_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(reel_linker_message(w.linker), "no group is named \"spawn\"");
    ck_assert_int_ne(world_add(&w, named("x"), TERMS(READS((reel_component){999}))), REEL_OK);
    ASSERT_CONTAINS(reel_linker_message(w.linker), "system \"x\"");

    reel_system_desc faults[8];
    for (size_t at = 0; at < COUNT_OF(faults); at++)
        faults[at] = named("x");
    faults[0].run = NULL;
    faults[1].flags = 1 << 20;
    faults[2].flags = REEL_SYSTEM_PUBLISHES;
    faults[3].scope = (reel_scope)7;
    faults[4].scope = faults[5].scope = REEL_SCOPE_UNIT;
    faults[4].phase = REEL_PHASE_SPAWN;
    faults[5].flags = REEL_SYSTEM_ON_DEMAND;
    faults[6].query_count = 1;
    faults[7].size = 0;
    for (size_t at = 0; at < COUNT_OF(faults); at++)
        ASSERT_STATUS(reel_linker_add_system(w.linker, &faults[at]), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_linker_add_phase(w.linker, "x", (reel_phase_kind)7, NULL),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_linker_add_pipeline(w.linker, "x", NAMES("nothing")), REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(reel_linker_set_enabled(w.linker, "x", true), REEL_ERROR_NOT_FOUND);
    ASSERT_OK(add_in("x", NULL, NULL));
    world_close(&w);
}

TEST(the_graph_prints_as_graphviz_with_names_as_text)
{
    static text graph;
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a), 1, NULL);
    ASSERT_OK(world_add(&w, named("reader"), TERMS(READS(w.a))));
    ASSERT_OK(world_add(&w, named("a\"];\\N\n\xff\xc3\xa9\xed\xa0\x80"), TERMS(WRITES(w.a))));
    ASSERT_OK(world_add(&w, named("unlinked"), TERMS(READS(w.b))));
    ASSERT_OK(add_in("last", REEL_PHASE_FINALIZE, NULL));
    ASSERT_OK(reel_linker_write_graph(w.linker, text_writer(&graph)));
    ASSERT_CONTAINS(graph.bytes, "s0 [label=\"reader\"];");
    ASSERT_CONTAINS(graph.bytes,
                    "s1 [label=\"a\\\"];\\\\N\uFFFD\uFFFD\u00E9\uFFFD\uFFFD\uFFFD\"];");
    ASSERT_CONTAINS(graph.bytes, "s1 -> s0;");
    ASSERT_CONTAINS(graph.bytes, "[label=\"unlinked\", color=gray");
    ASSERT_CONTAINS(graph.bytes, "label=\"finalize\";");
    ck_assert_ptr_null(strstr(graph.bytes, "-> s2;"));
    graph.size = sizeof graph.bytes - 20;
    ASSERT_STATUS(reel_linker_write_graph(w.linker, text_writer(&graph)), REEL_ERROR_IO);
    world_close(&w);
}
