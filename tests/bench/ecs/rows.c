/* The ECS rows: a million entities with a position and a velocity, and 10,000 trees of 64. */
#include "tests/bench/bench.h"
#include "tests/bench/ecs/driver.h"
#include "tests/support/random.h"

#include <stdlib.h>

static const swarm_driver *const drivers[] = {
    &swarm_reel_driver,
    &swarm_reel_simple_driver,
#ifdef BENCH_HAVE_FLECS
    &swarm_flecs_driver,
#endif
#ifdef BENCH_HAVE_ENTT
    &swarm_entt_driver,
#endif
};

enum {
    TREE_NODES = SWARM_TREES * SWARM_TREE_SIZE
};

/* All numbers are small integers, so every sum is exact in any order. */
typedef struct workload {
    swarm_input input;
    double position_sum, velocity_sum, x_sum;
} workload;

typedef struct contestant {
    const swarm_driver *driver;
    const workload *workload;
    void *world;
    double steps;
} contestant;

static void expect(const contestant *self, swarm_census expected)
{
    const swarm_census found = self->driver->count(self->world);
    BENCH_CHECK(found.entities == expected.entities && found.with_third == expected.with_third &&
                    found.with_parent == expected.with_parent &&
                    found.position_sum == expected.position_sum,
                "%s has %zu entities, %zu with a third component, %zu with a parent, sum %.0f",
                self->driver->name, found.entities, found.with_third, found.with_parent,
                found.position_sum);
}

static void open_empty(void *context)
{
    contestant *self = context;
    self->world = self->driver->open();
}

static void create(void *context)
{
    const contestant *self = context;
    self->driver->create(self->world, &self->workload->input);
}

static void open_full(void *context)
{
    open_empty(context);
    create(context);
}

static void close_full(void *context)
{
    const contestant *self = context;
    expect(self, (swarm_census){SWARM_ENTITIES,
                                .position_sum = self->workload->position_sum +
                                                self->steps * self->workload->velocity_sum});
    self->driver->close(self->world);
}

static void close_empty(void *context)
{
    const contestant *self = context;
    expect(self, (swarm_census){0});
    self->driver->close(self->world);
}

static void iterate(void *context)
{
    contestant *self = context;
    self->driver->iterate(self->world);
    self->steps++;
}

static void get(void *context)
{
    const contestant *self = context;
    BENCH_CHECK(self->driver->get(self->world, &self->workload->input) == self->workload->x_sum,
                "%s read the wrong values", self->driver->name);
}

static void open_and_try_adding(void *context)
{
    const contestant *self = context;
    open_full(context);
    self->driver->add(self->world);
    expect(self, (swarm_census){SWARM_ENTITIES, SWARM_ENTITIES, 0, self->workload->position_sum});
    self->driver->remove(self->world);
}

static void add_and_remove(void *context)
{
    const contestant *self = context;
    self->driver->add(self->world);
    self->driver->remove(self->world);
}

static void destroy(void *context)
{
    const contestant *self = context;
    self->driver->destroy(self->world, &self->workload->input);
}

static void build_trees(void *context)
{
    const contestant *self = context;
    self->driver->build_trees(self->world);
}

static void open_forest(void *context)
{
    open_empty(context);
    build_trees(context);
}

static void close_forest(void *context)
{
    const contestant *self = context;
    expect(self, (swarm_census){TREE_NODES, .with_parent = TREE_NODES - SWARM_TREES});
    self->driver->close(self->world);
}

static void destroy_trees(void *context)
{
    const contestant *self = context;
    self->driver->destroy_trees(self->world);
}

typedef struct row {
    const char *name;
    void (*open)(void *context);
    void (*run)(void *context);
    void (*close)(void *context);
    bool is_repeatable; /* Otherwise each run gets a new world. */
    bool has_trees;
    double times_flecs;
    bool has_two_ways; /* Our simple driver differs in it, and EnTT is the one to match. */
} row;

static const row rows[] = {
    {"ecs-create", open_empty, create, close_full, false, false, 1, false},
    {"ecs-iterate", open_full, iterate, close_full, true, false, 0.91,
     false}, /* Bound by memory. */
    {"ecs-get", open_full, get, close_full, true, false, 1, true},
    {"ecs-add-remove", open_and_try_adding, add_and_remove, close_full, true, false, 1, true},
    {"ecs-destroy", open_full, destroy, close_empty, false, false, 1, false},
    {"ecs-tree-build", open_empty, build_trees, close_forest, false, true, 5, false},
    {"ecs-tree-destroy", open_forest, destroy_trees, close_empty, false, true, 5, false},
};

static void run_row(const row *row, const workload *workload)
{
    contestant contestants[BENCH_COUNT_OF(drivers)];
    bench_system systems[BENCH_COUNT_OF(drivers)];
    size_t count = 0;
    for (size_t at = 0; at < BENCH_COUNT_OF(drivers); at++) {
        if ((row->has_trees && !drivers[at]->build_trees) ||
            (drivers[at] == &swarm_reel_simple_driver && !row->has_two_ways))
            continue;
        contestants[count] = (contestant){.driver = drivers[at], .workload = workload};
        systems[count] = (bench_system){drivers[at]->name, &contestants[count], row->run,
                                        row->is_repeatable ? NULL : row->open,
                                        row->is_repeatable ? NULL : row->close};
        count++;
    }
    for (size_t at = 0; row->is_repeatable && at < count; at++)
        row->open(&contestants[at]);
    bench_compare(row->name, "ns an entity", row->has_trees ? TREE_NODES : SWARM_ENTITIES, systems,
                  count);
    for (size_t at = 0; row->is_repeatable && at < count; at++)
        row->close(&contestants[at]);
    bench_goal_faster(row->name, "flecs", row->times_flecs);
    if (row->has_two_ways)
        bench_goal_faster(row->name, "entt", 1);
}

static swarm_vector *make_vectors(test_random *random, double *sum, double *x_sum)
{
    swarm_vector *vectors = bench_allocate(SWARM_ENTITIES, sizeof *vectors);
    for (size_t at = 0; at < SWARM_ENTITIES; at++) {
        const uint64_t bits = test_random_next(random);
        vectors[at] = (swarm_vector){(float)(bits % 100), (float)(bits % 7), (float)(bits % 3)};
        *sum += vectors[at].x + vectors[at].y + vectors[at].z;
        *x_sum += vectors[at].x;
    }
    return vectors;
}

static workload make_workload(void)
{
    test_random random = {1};
    workload made = {0};
    double unused = 0;
    made.input.positions = make_vectors(&random, &made.position_sum, &made.x_sum);
    made.input.velocities = make_vectors(&random, &made.velocity_sum, &unused);
    uint32_t *order = bench_allocate(SWARM_ENTITIES, sizeof *order);
    for (uint32_t at = 0; at < SWARM_ENTITIES; at++) {
        const uint32_t other = test_random_below(&random, at + 1);
        order[at] = order[other];
        order[other] = at;
    }
    made.input.order = order;
    return made;
}

BENCH_ROWS(ecs)
{
    workload workload = {0};
    for (size_t at = 0; at < BENCH_COUNT_OF(rows); at++) {
        if (!bench_wanted(rows[at].name))
            continue;
        if (!workload.input.order)
            workload = make_workload();
        run_row(&rows[at], &workload);
    }
    free((void *)workload.input.positions);
    free((void *)workload.input.velocities);
    free((void *)workload.input.order);

    if (bench_wanted("ecs-overhead")) {
        bench_record("ecs-overhead", "reel", "B an entity", swarm_reel_overhead());
        bench_goal_at_most("ecs-overhead", 40);
    }
}
