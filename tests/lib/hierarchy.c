/* What the model test's small trees cannot show. */
#include "tests/lib/world.h"

enum {
    DEPTH = LONG_RUN(1000000)
};

static size_t length_of_walk(const reel_manager *manager, reel_entity root, reel_walk_order order)
{
    size_t length = 0;
    for (reel_entity at = reel_entity_walk(manager, root, REEL_NO_ENTITY, order); at.index != 0;
         at = reel_entity_walk(manager, root, at, order))
        length++;
    return length;
}

TEST(a_chain_a_million_deep_needs_no_stack)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    const reel_archetype empty = archetype_of(&world, 0);
    const reel_entity root = spawn(&world, 0, REEL_NO_ENTITY);
    reel_entity leaf = root;
    for (int depth = 1; depth < DEPTH; depth++)
        ASSERT_OK(reel_entity_create(manager, empty, leaf, &leaf));
    ck_assert_uint_eq(length_of_walk(manager, root, REEL_PARENT_FIRST), DEPTH);
    ASSERT_STATUS(reel_entity_set_parent(manager, root, leaf), REEL_ERROR_CYCLE);
    ASSERT_MESSAGE(&world, "cannot put entity 1.1 under entity 100000");

    ASSERT_OK(reel_entity_add(manager, root, world.components[RED], REEL_CHILDREN));
    ck_assert_uint_eq(reel_query_count(query_of(&world, RED, REEL_READ)), DEPTH - 1);
    reel_entity twin;
    ASSERT_OK(reel_entity_duplicate(manager, root, REEL_BOTH, &twin));
    ck_assert_uint_eq(length_of_walk(manager, twin, REEL_CHILD_FIRST), DEPTH);

    test_heap_fail_from(&world.heap, 0);
    ASSERT_OK(reel_entity_destroy(manager, root, REEL_BOTH));
    ck_assert_uint_eq(stats_of(&world).entities, DEPTH);
    reel_manager_destroy(manager);
    ASSERT_NO_LEAKS(&world.heap);
}

TEST(a_hierarchy_moves_no_row_and_splits_no_allocation)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[64];
    for (size_t at = 0; at < COUNT_OF(entities); at++)
        entities[at] = spawn(&world, BIT(SMALL), at > 0 ? entities[at / 2] : REEL_NO_ENTITY);
    const void *cell = reel_entity_get(world.manager, entities[9], world.components[SMALL]);
    ASSERT_OK(reel_entity_set_parent(world.manager, entities[9], entities[63]));
    ck_assert_ptr_eq(reel_entity_get(world.manager, entities[9], world.components[SMALL]), cell);
    ck_assert_uint_eq(stats_of(&world).allocations, 1);
    world_close(&world);
}
