/* The ECS rows on Flecs 4.1. */
#include "tests/bench/bench.h"
#include "tests/bench/ecs/driver.h"

/* clang-tidy reads every file, also where Flecs is not installed. */
#if __has_include(<flecs.h>)
#include <flecs.h>

#include <stdlib.h>

typedef struct world {
    ecs_world_t *flecs;
    ecs_entity_t position, velocity, third;
    ecs_query_t *query;
    ecs_entity_t *entities;
} world;

static ecs_entity_t register_vector(ecs_world_t *flecs)
{
    return ecs_component(flecs, {.type = {sizeof(swarm_vector), _Alignof(swarm_vector)}});
}

static void *open_world(void)
{
    world *self = bench_allocate(1, sizeof *self);
    self->entities = bench_allocate(SWARM_ENTITIES, sizeof *self->entities);
    self->flecs = ecs_mini();
    self->position = register_vector(self->flecs);
    self->velocity = register_vector(self->flecs);
    self->third = register_vector(self->flecs);
    self->query = ecs_query(self->flecs, {.terms = {{self->position}, {self->velocity}},
                                          .cache_kind = EcsQueryCacheAuto});
    return self;
}

static void close_world(void *context)
{
    world *self = context;
    ecs_query_fini(self->query);
    ecs_fini(self->flecs);
    free(self->entities);
    free(self);
}

static swarm_census count(void *context)
{
    const world *self = context;
    swarm_census census = {0};
    for (ecs_iter_t it = ecs_query_iter(self->flecs, self->query); ecs_query_next(&it);) {
        const swarm_vector *positions = ecs_field_w_size(&it, sizeof *positions, 0);
        for (int32_t row = 0; row < it.count; row++) {
            census.entities++;
            census.with_third += ecs_has_id(self->flecs, it.entities[row], self->third);
            census.with_parent += ecs_get_parent(self->flecs, it.entities[row]) != 0;
            census.position_sum += positions[row].x + positions[row].y + positions[row].z;
        }
    }
    return census;
}

static void create(void *context, const swarm_input *input)
{
    const world *self = context;
    void *data[] = {(void *)input->positions, (void *)input->velocities};
    const ecs_bulk_desc_t desc = {
        .count = SWARM_ENTITIES, .ids = {self->position, self->velocity}, .data = data};
    memcpy(self->entities, ecs_bulk_init(self->flecs, &desc),
           SWARM_ENTITIES * sizeof(ecs_entity_t));
}

static void iterate(void *context)
{
    const world *self = context;
    for (ecs_iter_t it = ecs_query_iter(self->flecs, self->query); ecs_query_next(&it);)
        swarm_move(ecs_field_w_size(&it, sizeof(swarm_vector), 0),
                   ecs_field_w_size(&it, sizeof(swarm_vector), 1), (size_t)it.count);
}

/* The mutable form is the faster, since it does not look for inherited values. */
static double get(void *context, const swarm_input *input)
{
    const world *self = context;
    double sum = 0;
    for (size_t at = 0; at < SWARM_ENTITIES; at++) {
        const swarm_vector *position =
            ecs_get_mut_id(self->flecs, self->entities[input->order[at]], self->position);
        sum += position->x;
    }
    return sum;
}

static void add_third(void *context)
{
    const world *self = context;
    for (size_t at = 0; at < SWARM_ENTITIES; at++)
        ecs_add_id(self->flecs, self->entities[at], self->third);
}

static void remove_third(void *context)
{
    const world *self = context;
    for (size_t at = 0; at < SWARM_ENTITIES; at++)
        ecs_remove_id(self->flecs, self->entities[at], self->third);
}

static void destroy(void *context, const swarm_input *input)
{
    const world *self = context;
    for (size_t at = 0; at < SWARM_ENTITIES; at++)
        ecs_delete(self->flecs, self->entities[input->order[at]]);
}

/* The Parent storage is the one for many small trees, and a prefab the fastest way to fill it. */
static void build_trees(void *context)
{
    static const swarm_vector zero;
    const world *self = context;
    ecs_entity_t nodes[SWARM_TREE_SIZE] = {ecs_new_w_id(self->flecs, EcsPrefab)};
    for (size_t node = 0; node < SWARM_TREE_SIZE; node++) {
        if (node > 0)
            nodes[node] = ecs_new_w_parent(self->flecs, nodes[swarm_tree_parent(node)], NULL);
        ecs_set_id(self->flecs, nodes[node], self->position, sizeof zero, &zero);
        ecs_set_id(self->flecs, nodes[node], self->velocity, sizeof zero, &zero);
    }
    for (size_t tree = 0; tree < SWARM_TREES; tree++)
        self->entities[tree] = ecs_new_w_pair(self->flecs, EcsIsA, nodes[0]);
}

static void destroy_trees(void *context)
{
    const world *self = context;
    for (size_t tree = 0; tree < SWARM_TREES; tree++)
        ecs_delete(self->flecs, self->entities[tree]);
}

const swarm_driver swarm_flecs_driver = {"flecs",      open_world, close_world, count,
                                         create,       iterate,    get,         add_third,
                                         remove_third, destroy,    build_trees, destroy_trees};
#endif
