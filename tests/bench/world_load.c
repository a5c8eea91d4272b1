/* A plain world of a million entities. Each moves, and each has a timer that swaps a tag by command
 * once in a thousand passes. */
#include "tests/bench/bench.h"
#include "tests/bench/loads.h"

#include <stdlib.h>

enum {
    ENTITIES = 1000000,
    PERIOD = 1000
};

typedef struct vector {
    float x, y, z;
} vector;

typedef struct world {
    reel_linker *linker;
    reel_runner *runner;
    reel_component position, velocity, timer, ripe;
    reel_entity *entities;
    size_t passes_at_once, passes;
} world;

static void move(reel_context *context, const reel_view *view)
{
    vector *restrict positions = reel_view_write(view, 0);
    const vector *restrict velocities = reel_view_read(view, 1);
    const float step = (float)context->step;
    for (uint32_t row = 0; row < view->count; row++) {
        positions[row].x += velocities[row].x * step;
        positions[row].y += velocities[row].y * step;
        positions[row].z += velocities[row].z * step;
    }
}

static void ripen(reel_context *context, const reel_view *view)
{
    const world *own = context->user;
    uint32_t *timers = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        if (++timers[row] < PERIOD)
            continue;
        timers[row] = 0;
        BENCH_OK((reel_view_has(view, 1) ? reel_commands_remove : reel_commands_add)(
            reel_context_commands(context), view->entities[row], own->ripe, REEL_THIS));
    }
}

static reel_component add_component(const world *own, const char *name, size_t size)
{
    reel_component_desc desc = reel_component_defaults();
    desc.name = name;
    desc.value_size = size;
    reel_component component;
    BENCH_OK(reel_component_register(reel_linker_manager(own->linker), &desc, &component));
    return component;
}

static void add_system(world *own, const char *name, void (*run)(reel_context *, const reel_view *),
                       reel_component written, reel_query_term other)
{
    const reel_query_term terms[] = {{written, REEL_WRITE, REEL_ALL}, other};
    reel_query_desc query = reel_query_defaults();
    query.terms = terms;
    query.term_count = 2;
    reel_system_desc desc = reel_system_defaults();
    desc.name = name;
    desc.queries = &query;
    desc.query_count = 1;
    desc.run = run;
    desc.user = own;
    BENCH_OK(reel_linker_add_system(own->linker, &desc));
}

static void populate(world *own)
{
    reel_manager *manager = reel_linker_manager(own->linker);
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = REEL_COMPONENTS(own->position, own->velocity, own->timer);
    reel_archetype archetype;
    BENCH_OK(reel_archetype_register(manager, &desc, &archetype));
    own->entities = bench_allocate(ENTITIES, sizeof *own->entities);
    BENCH_OK(reel_entities_create(manager, archetype, REEL_NO_ENTITY, ENTITIES, own->entities));
    for (uint32_t at = 0; at < ENTITIES; at++) {
        BENCH_OK(reel_entity_set(manager, own->entities[at], own->velocity, &(vector){1, 2, 3}));
        BENCH_OK(reel_entity_set(manager, own->entities[at], own->timer, &(uint32_t){at % PERIOD}));
    }
}

static void *create(size_t count, uint32_t threads, reel_runner **runner)
{
    world *own = bench_allocate(1, sizeof *own);
    reel_runner_desc desc = reel_runner_defaults();
    desc.threads = threads;
    desc.pass_capacity = (uint32_t)count;
    BENCH_OK(reel_linker_create(NULL, &own->linker, NULL));
    BENCH_OK(reel_runner_create(own->linker, &desc, &own->runner, NULL));
    own->passes_at_once = count;
    own->position = add_component(own, "position", sizeof(vector));
    own->velocity = add_component(own, "velocity", sizeof(vector));
    own->timer = add_component(own, "timer", sizeof(uint32_t));
    own->ripe = add_component(own, "ripe", 0);
    add_system(own, "move", move, own->position,
               (reel_query_term){own->velocity, REEL_READ, REEL_ALL});
    add_system(own, "ripen", ripen, own->timer,
               (reel_query_term){own->ripe, REEL_READ, REEL_OPTIONAL});
    populate(own);
    *runner = own->runner;
    return own;
}

static void queue_passes(void *load)
{
    world *own = load;
    for (size_t pass = 0; pass < own->passes_at_once; pass++, own->passes++)
        BENCH_OK(reel_runner_queue_pass(own->runner, NULL, 1));
}

static void check(void *load)
{
    const world *own = load;
    const reel_manager *manager = reel_linker_manager(own->linker);
    for (size_t at = 0; at < ENTITIES; at += 997) {
        const vector *position = reel_entity_get(manager, own->entities[at], own->position);
        const bool is_ripe = (at % PERIOD + own->passes) / PERIOD % 2 == 1;
        BENCH_CHECK(position->z == 3 * (float)own->passes &&
                        reel_entity_has(manager, own->entities[at], own->ripe) == is_ripe,
                    "entity %zu did not have each pass once", at);
    }
}

static void destroy(void *load)
{
    world *own = load;
    reel_runner_destroy(own->runner);
    reel_linker_destroy(own->linker);
    free(own->entities);
    free(own);
}

const bench_load bench_world_load = {"world", 1, create, queue_passes, check, destroy, false};
