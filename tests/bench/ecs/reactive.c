/* A reactive system costs what changed, not what exists. Each frame replaces a value on 100
 * entities, drawn afresh, and then flushes a pass with one system that reacts to them. */
#include "tests/bench/bench.h"
#include "tests/support/random.h"

#include <reel/reactive.h>
#include <reel/runner.h>

#include <stdlib.h>

enum {
    CHANGED = 100,
    FRAMES = 4001
};

typedef struct scene {
    reel_linker *linker;
    reel_runner *runner;
    reel_manager *manager;
    reel_component number;
    reel_entity *entities;
    uint32_t count;
    test_random random;
    int64_t sum;
    double times[FRAMES];
} scene;

static void add_up(reel_context *context, const reel_view *view)
{
    const int32_t *numbers = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        ((scene *)context->user)->sum += numbers[row];
}

static void add_reactive_system(scene *self)
{
    reel_trigger trigger = {.kinds = REEL_GROUP_UPDATED};
    const reel_matcher matcher = {.all = {&self->number, 1}};
    BENCH_OK(reel_entity_group_get(self->manager, &matcher, &trigger.group));
    reel_query_desc query = reel_query_defaults();
    query.terms = &(reel_query_term){self->number, REEL_READ, REEL_ALL};
    query.term_count = 1;

    reel_system_desc system = reel_system_defaults();
    system.name = "add up";
    system.queries = &query;
    system.query_count = 1;
    system.run = add_up;
    system.user = self;
    BENCH_OK(reel_collector_create(self->manager, &trigger, 1, &system.collector));
    BENCH_OK(reel_linker_add_system(self->linker, &system));
}

static scene *open_scene(uint32_t count)
{
    scene *self = bench_allocate(1, sizeof *self);
    self->entities = bench_allocate(count, sizeof *self->entities);
    self->count = count;
    BENCH_OK(reel_linker_create(NULL, &self->linker, NULL));
    BENCH_OK(reel_runner_create(self->linker, NULL, &self->runner, NULL));
    self->manager = reel_linker_manager(self->linker);
    self->number = reel_component_find(self->manager, "reel.int");

    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = REEL_COMPONENTS(self->number);
    reel_archetype archetype;
    BENCH_OK(reel_archetype_register(self->manager, &desc, &archetype));
    BENCH_OK(reel_entities_create(self->manager, archetype, REEL_NO_ENTITY, count, self->entities));
    add_reactive_system(self);
    return self;
}

/* Gives the time of the flush. */
static double run_frame(scene *self)
{
    const uint32_t stretch = self->count / CHANGED;
    for (int32_t at = 0; at < CHANGED; at++) {
        const uint32_t chosen = (uint32_t)at * stretch + test_random_below(&self->random, stretch);
        BENCH_OK(reel_entity_set(self->manager, self->entities[chosen], self->number, &at));
    }
    self->sum = 0;
    const int64_t start = bench_now();
    BENCH_OK(reel_runner_queue_pass(self->runner, NULL, 0));
    BENCH_OK(reel_runner_flush(self->runner, REEL_NO_BUDGET));
    const int64_t end = bench_now();
    BENCH_CHECK(self->sum == CHANGED * (CHANGED - 1) / 2, "the system saw the wrong entities");
    return (double)(end - start);
}

static double close_scene(scene *self)
{
    const double median = bench_quantile(self->times, FRAMES, 0.5);
    reel_runner_destroy(self->runner);
    reel_linker_destroy(self->linker);
    free(self->entities);
    free(self);
    return median;
}

BENCH_ROWS(reactive)
{
    if (!bench_wanted("reactive"))
        return;
    scene *large = open_scene(1000000);
    scene *small = open_scene(10000);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        large->times[frame] = run_frame(large);
        small->times[frame] = run_frame(small);
    }
    const double among_many = close_scene(large);
    bench_record("reactive", "reel", "ratio", among_many / close_scene(small));
    bench_goal_at_most("reactive", 1.5);
}
