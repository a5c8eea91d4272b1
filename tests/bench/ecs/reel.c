/* The ECS rows on libreel. A call that failed would show in the census. */
#include "tests/bench/bench.h"
#include "tests/bench/ecs/driver.h"

#include <reel/ecs.h>

#include <stdlib.h>

typedef struct world {
    reel_manager *manager;
    reel_component position, velocity, third;
    reel_archetype moving;
    reel_query *query;
    reel_entity *entities;
} world;

static reel_component register_vector(reel_manager *manager, const char *name, reel_storage storage)
{
    reel_component_desc desc = reel_component_defaults();
    desc.name = name;
    desc.storage = storage;
    desc.value_size = sizeof(swarm_vector);
    reel_component component;
    BENCH_OK(reel_component_register(manager, &desc, &component));
    return component;
}

static world *open_with(uint32_t max_rows, reel_storage storage)
{
    world *self = bench_allocate(1, sizeof *self);
    self->entities = bench_allocate(SWARM_ENTITIES, sizeof *self->entities);
    reel_manager_desc desc = reel_manager_defaults();
    desc.max_rows = max_rows;
    BENCH_OK(reel_manager_create(&desc, &self->manager, NULL));
    self->position = register_vector(self->manager, "position", REEL_STORAGE_COLUMN);
    self->velocity = register_vector(self->manager, "velocity", REEL_STORAGE_COLUMN);
    self->third = register_vector(self->manager, "third", storage);

    reel_archetype_desc moving = reel_archetype_defaults();
    moving.components = REEL_COMPONENTS(self->position, self->velocity);
    BENCH_OK(reel_archetype_register(self->manager, &moving, &self->moving));
    const reel_query_term terms[] = {{self->position, REEL_WRITE, REEL_ALL},
                                     {self->velocity, REEL_WRITE, REEL_ALL}};
    reel_query_desc query = reel_query_defaults();
    query.terms = terms;
    query.term_count = BENCH_COUNT_OF(terms);
    BENCH_OK(reel_query_create(self->manager, &query, &self->query));
    return self;
}

static void *open_world(void)
{
    return open_with(REEL_LARGEST_ALLOCATIONS, REEL_STORAGE_SPARSE);
}

static void *open_dense_world(void)
{
    return open_with(REEL_LARGEST_ALLOCATIONS, REEL_STORAGE_COLUMN);
}

static void close_world(void *context)
{
    world *self = context;
    reel_manager_destroy(self->manager);
    free(self->entities);
    free(self);
}

typedef struct counting {
    const world *world;
    swarm_census census;
} counting;

static void count_view(void *context, const reel_view *view)
{
    const world *self = ((counting *)context)->world;
    swarm_census *census = &((counting *)context)->census;
    const swarm_vector *positions = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        census->entities++;
        census->with_third += reel_entity_has(self->manager, view->entities[row], self->third);
        census->with_parent += reel_entity_parent(self->manager, view->entities[row]).index != 0;
        census->position_sum += positions[row].x + positions[row].y + positions[row].z;
    }
}

static swarm_census count(void *context)
{
    counting job = {.world = context};
    BENCH_OK(reel_query_each(job.world->query, count_view, &job));
    return job.census;
}

static void fill_view(void *context, const reel_view *view)
{
    swarm_input *rest = context;
    memcpy(reel_view_write(view, 0), rest->positions, view->count * sizeof(swarm_vector));
    memcpy(reel_view_write(view, 1), rest->velocities, view->count * sizeof(swarm_vector));
    rest->positions += view->count;
    rest->velocities += view->count;
}

static void create(void *context, const swarm_input *input)
{
    const world *self = context;
    swarm_input rest = *input;
    BENCH_OK(reel_entities_create(self->manager, self->moving, REEL_NO_ENTITY, SWARM_ENTITIES,
                                  self->entities));
    BENCH_OK(reel_query_each(self->query, fill_view, &rest));
}

static void move_view(void *context, const reel_view *view)
{
    (void)context;
    swarm_move(reel_view_write(view, 0), reel_view_read(view, 1), view->count);
}

static void iterate(void *context)
{
    BENCH_OK(reel_query_each(((world *)context)->query, move_view, NULL));
}

static double get(void *context, const swarm_input *input)
{
    enum {
        BATCH = 500
    };
    _Static_assert(SWARM_ENTITIES % BATCH == 0, "the batches are whole");
    const world *self = context;
    double sum = 0;
    for (size_t first = 0; first < SWARM_ENTITIES; first += BATCH) {
        reel_entity entities[BATCH];
        const void *positions[BATCH];
        for (size_t at = 0; at < BATCH; at++)
            entities[at] = self->entities[input->order[first + at]];
        reel_entities_get(self->manager, entities, BATCH, self->position, positions);
        for (size_t at = 0; at < BATCH; at++)
            sum += ((const swarm_vector *)positions[at])->x;
    }
    return sum;
}

static double get_singly(void *context, const swarm_input *input)
{
    const world *self = context;
    double sum = 0;
    for (size_t at = 0; at < SWARM_ENTITIES; at++) {
        const swarm_vector *position =
            reel_entity_get(self->manager, self->entities[input->order[at]], self->position);
        sum += position->x;
    }
    return sum;
}

static void add_third(void *context)
{
    const world *self = context;
    for (size_t at = 0; at < SWARM_ENTITIES; at++)
        (void)reel_entity_add(self->manager, self->entities[at], self->third, REEL_THIS);
}

static void remove_third(void *context)
{
    const world *self = context;
    for (size_t at = 0; at < SWARM_ENTITIES; at++)
        (void)reel_entity_remove(self->manager, self->entities[at], self->third, REEL_THIS);
}

static void destroy(void *context, const swarm_input *input)
{
    const world *self = context;
    for (size_t at = 0; at < SWARM_ENTITIES; at++)
        (void)reel_entity_destroy(self->manager, self->entities[input->order[at]], REEL_THIS);
}

static void build_trees(void *context)
{
    const world *self = context;
    for (size_t tree = 0; tree < SWARM_TREES; tree++) {
        reel_entity nodes[SWARM_TREE_SIZE];
        for (size_t node = 0; node < SWARM_TREE_SIZE; node++)
            (void)reel_entity_create(self->manager, self->moving,
                                     node > 0 ? nodes[swarm_tree_parent(node)] : REEL_NO_ENTITY,
                                     &nodes[node]);
        self->entities[tree] = nodes[0];
    }
}

static void destroy_trees(void *context)
{
    const world *self = context;
    for (size_t tree = 0; tree < SWARM_TREES; tree++)
        (void)reel_entity_destroy(self->manager, self->entities[tree], REEL_BOTH);
}

const swarm_driver swarm_reel_driver = {"reel",       open_world, close_world, count,
                                        create,       iterate,    get,         add_third,
                                        remove_third, destroy,    build_trees, destroy_trees};

/* With one call for each value that is read, and a third component that moves its entity. */
const swarm_driver swarm_reel_simple_driver = {
    "reel-simple", open_dense_world, close_world,  count,   create, iterate,
    get_singly,    add_third,        remove_third, destroy, NULL,   NULL};

/* With the default allocations of 64 rows, which cost more than large ones. */
double swarm_reel_overhead(void)
{
    world *self = open_with(reel_manager_defaults().max_rows, REEL_STORAGE_COLUMN);
    build_trees(self);
    reel_manager_stats stats = reel_manager_stats_defaults();
    BENCH_OK(reel_manager_measure(self->manager, &stats));
    close_world(self);
    return (double)(stats.total_bytes - stats.component_bytes) / (double)stats.entities;
}
