/* The work of the ECS rows, on a swarm of moving entities, as each library does it. */
#ifndef TESTS_BENCH_ECS_DRIVER_H
#define TESTS_BENCH_ECS_DRIVER_H

#include <reel/base.h>

REEL_BEGIN_DECLS

enum {
    SWARM_ENTITIES = 1000000,
    SWARM_TREES = 10000,
    SWARM_TREE_SIZE = 64
};

typedef struct swarm_vector {
    float x, y, z;
} swarm_vector;

typedef struct swarm_input {
    const swarm_vector *positions, *velocities;
    const uint32_t *order; /* A shuffle of the entities' numbers. */
} swarm_input;

/* The loop of `ecs-iterate`, for the libraries that hand out columns. */
static inline void swarm_move(swarm_vector *__restrict positions,
                              const swarm_vector *__restrict velocities, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        positions[at].x += velocities[at].x;
        positions[at].y += velocities[at].y;
        positions[at].z += velocities[at].z;
    }
}

/* Each node has up to three children, and comes after its parent. */
static inline size_t swarm_tree_parent(size_t node)
{
    return (node - 1) / 3;
}

/* What is in a world, for checking. */
typedef struct swarm_census {
    size_t entities; /* With a position and a velocity. */
    size_t with_third;
    size_t with_parent;
    double position_sum;
} swarm_census;

/* `world` is the driver's own. Only `create` and `iterate` work in bulk. */
typedef struct swarm_driver {
    const char *name;
    void *(*open)(void);
    void (*close)(void *world);
    swarm_census (*count)(void *world);
    void (*create)(void *world, const swarm_input *input);
    void (*iterate)(void *world);
    double (*get)(void *world, const swarm_input *input); /* The sum of the positions' x. */
    void (*add)(void *world);
    void (*remove)(void *world);
    void (*destroy)(void *world, const swarm_input *input);
    /* NULL for a library with no hierarchy. Every node has a position and a velocity of zero. */
    void (*build_trees)(void *world);
    void (*destroy_trees)(void *world);
} swarm_driver;

extern const swarm_driver swarm_reel_driver, swarm_reel_simple_driver, swarm_flecs_driver,
    swarm_entt_driver;

/* The bytes that libreel takes for each entity of a tree, beyond its components. */
double swarm_reel_overhead(void);

REEL_END_DECLS

#endif
