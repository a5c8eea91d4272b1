/* Handles, allocations, pools and statistics. */
#include "lib/storage/manager.h"
#include "tests/lib/world.h"

#include <stdio.h>
#include <stdlib.h>

static reel_component register_sized(reel_manager *manager, const char *name, size_t size)
{
    reel_component_desc desc = reel_component_defaults();
    desc.name = name;
    desc.value_size = size;
    reel_component component;
    ASSERT_OK(reel_component_register(manager, &desc, &component));
    return component;
}

static void create_many(world *world, uint32_t bits, size_t count, reel_entity *entities)
{
    ASSERT_OK(reel_entities_create(world->manager, archetype_of(world, bits), REEL_NO_ENTITY, count,
                                   entities));
}

TEST(columns_of_12_12_and_16_bytes_sit_at_0_64_and_128)
{
    world world;
    world_open(&world, NULL);
    const reel_component position = register_sized(world.manager, "position", 12);
    const reel_component scale = register_sized(world.manager, "scale", 12);
    const reel_component rotation = register_sized(world.manager, "rotation", 16);
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = REEL_COMPONENTS(rotation, position, scale);
    reel_archetype archetype;
    ASSERT_OK(reel_archetype_register(world.manager, &desc, &archetype));
    reel_entity entity;
    ASSERT_OK(reel_entity_create(world.manager, archetype, REEL_NO_ENTITY, &entity));

    const reel_allocation *allocation =
        reel_allocation_at(world.manager, reel_locate(world.manager, entity));
    ck_assert_uint_eq(allocation->capacity, 4);
    ck_assert_ptr_eq(reel_entity_get(world.manager, entity, position), allocation->block);
    ck_assert_ptr_eq(reel_entity_get(world.manager, entity, scale), allocation->block + 64);
    ck_assert_ptr_eq(reel_entity_get(world.manager, entity, rotation), allocation->block + 128);
    world_close(&world);
}

TEST(an_allocation_grows_from_4_rows_to_64_and_then_another_opens)
{
    world world;
    world_open(&world, NULL);
    size_t expected = 4;
    for (size_t count = 1; count <= 65; count++) {
        spawn(&world, BIT(OWNED), REEL_NO_ENTITY);
        expected *= count > expected ? 2 : 1;
        ck_assert_uint_eq(stats_of(&world).rows, expected);
        ck_assert_uint_eq(stats_of(&world).allocations, count <= 64 ? 1 : 2);
    }
    world_close(&world);
}

TEST(an_archetype_can_ask_for_larger_allocations)
{
    world world;
    world_open(&world, NULL);
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = mask_of(&world, BIT(WIDE));
    desc.max_rows = REEL_LARGEST_ALLOCATIONS;
    reel_archetype archetype;
    ASSERT_OK(reel_archetype_register(world.manager, &desc, &archetype));
    ck_assert_uint_eq(archetype.id, archetype_of(&world, BIT(WIDE)).id);

    const size_t fitting = (size_t)1024 * 1024 / (128 + sizeof(reel_entity));
    create_many(&world, BIT(WIDE), fitting, NULL);
    ck_assert_uint_eq(stats_of(&world).allocations, 1);
    create_many(&world, BIT(WIDE), 1, NULL);
    ck_assert_uint_eq(stats_of(&world).allocations, 2);
    world_close(&world);
}

TEST(a_value_larger_than_the_largest_block_gets_one_row)
{
    world world;
    world_open(&world, NULL);
    const size_t size = (size_t)2 * 1024 * 1024;
    const reel_component huge = register_sized(world.manager, "huge", size);
    reel_entity entities[2];
    create_many(&world, 0, 2, entities);
    ASSERT_OK(reel_entities_change(world.manager, entities, 2, REEL_COMPONENTS(huge),
                                   REEL_NO_COMPONENTS));
    ck_assert_int_eq(((const char *)reel_entity_get(world.manager, entities[1], huge))[size - 1],
                     0);
    ck_assert_uint_eq(stats_of(&world).component_bytes, 2 * size);
    world_close(&world);
}

TEST_LOOP(a_tag_only_change_keeps_the_column_pointers, 2)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[150];
    const void *cells[COUNT_OF(entities)];
    create_many(&world, BIT(OWNED) | BIT(RED), COUNT_OF(entities), entities);
    for (size_t at = 0; at < COUNT_OF(entities); at++)
        cells[at] = reel_entity_get(world.manager, entities[at], world.components[OWNED]);

    const reel_component_mask blue = mask_of(&world, BIT(BLUE));
    const reel_component_mask red = mask_of(&world, BIT(RED));
    ASSERT_OK(iteration == 0
                  ? reel_query_change(query_of(&world, RED, REEL_READ), blue, red)
                  : reel_entities_change(world.manager, entities, COUNT_OF(entities), blue, red));
    for (size_t at = 0; at < COUNT_OF(entities); at++) {
        EXPECT(bits_of(&world, entities[at]) == (BIT(OWNED) | BIT(BLUE)));
        EXPECT(reel_entity_get(world.manager, entities[at], world.components[OWNED]) == cells[at]);
    }
    world_close(&world);
}

TEST(tagging_entities_one_by_one_does_not_scatter_them)
{
    world world;
    world_open(&world, NULL);
    for (int count = 0; count < 64; count++)
        ASSERT_OK(reel_entity_add(world.manager, spawn(&world, BIT(SMALL), REEL_NO_ENTITY),
                                  world.components[RED], REEL_THIS));
    ck_assert_uint_eq(stats_of(&world).rows, 64 + 4);
    world_close(&world);
}

TEST(an_index_is_used_again_under_a_new_serial)
{
    world world;
    world_open(&world, NULL);
    const reel_entity first = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    ASSERT_OK(reel_entity_destroy(world.manager, first, REEL_THIS));
    const reel_entity unborn = {first.index, first.serial + 1};
    ck_assert(!reel_entity_is_alive(world.manager, unborn));
    ck_assert_ptr_null(reel_entity_get(world.manager, unborn, world.components[SMALL]));

    ASSERT_SAME_ENTITY(spawn(&world, BIT(SMALL), REEL_NO_ENTITY), unborn);
    ck_assert(!reel_entity_is_alive(world.manager, first));
    ck_assert_ptr_null(reel_entity_get_mut(world.manager, first, world.components[SMALL]));
    world_close(&world);
}

TEST(a_slot_whose_serials_run_out_is_retired)
{
    world world;
    world_open(&world, NULL);
    const reel_entity first = spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_OK(reel_entity_destroy(world.manager, first, REEL_THIS));
    reel_location_at(world.manager, first.index)->serial = UINT32_MAX;
    const reel_entity last = spawn(&world, 0, REEL_NO_ENTITY);
    ck_assert_uint_eq(last.serial, UINT32_MAX);
    ASSERT_OK(reel_entity_destroy(world.manager, last, REEL_THIS));
    ASSERT_OK(reel_manager_reset(world.manager));
    ck_assert_uint_ne(spawn(&world, 0, REEL_NO_ENTITY).index, first.index);
    world_close(&world);
}

TEST(ten_million_entities_work_within_40_bytes_each)
{
    const size_t count = LONG_RUN(10000000);
    reel_manager *manager;
    ASSERT_OK(reel_manager_create(NULL, &manager, NULL));
    const reel_component flag = reel_component_find(manager, "reel.bool");
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = REEL_COMPONENTS(flag);
    reel_archetype archetype;
    reel_entity last;
    ASSERT_OK(reel_archetype_register(manager, &desc, &archetype));
    ASSERT_OK(reel_entities_create(manager, archetype, REEL_NO_ENTITY, count - 1, NULL));
    ASSERT_OK(reel_entity_create(manager, archetype, (reel_entity){1, 1}, &last));
    ASSERT_OK(reel_entity_set(manager, last, flag, &(bool){true}));

    reel_manager_stats stats = reel_manager_stats_defaults();
    ASSERT_OK(reel_manager_measure(manager, &stats));
    ck_assert_uint_eq(stats.entities, count);
    ck_assert_uint_eq(stats.allocations, count / 64);
    ck_assert_uint_le(stats.total_bytes - stats.component_bytes, 40 * count);
    ck_assert(*(const bool *)reel_entity_get(manager, last, flag));
    ASSERT_SAME_ENTITY(reel_entity_first_child(manager, (reel_entity){1, 1}), last);
    reel_manager_destroy(manager);
}

TEST(one_entity_can_have_1500_components)
{
    world world;
    world_open(&world, NULL);
    static int32_t numbers[1500];
    static reel_component_value values[COUNT_OF(numbers)];
    for (size_t at = 0; at < COUNT_OF(values); at++) {
        char name[16];
        snprintf(name, sizeof name, "c%zu", at);
        numbers[at] = (int32_t)at;
        values[at] = (reel_component_value){register_sized(world.manager, name, 4), &numbers[at]};
    }
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_OK(reel_entity_set_values(world.manager, entity, values, COUNT_OF(values), REEL_THIS));
    ASSERT_OK(reel_entity_remove(world.manager, entity, reel_component_find(world.manager, "c0"),
                                 REEL_THIS));
    ck_assert_uint_eq(reel_entity_components(world.manager, entity).count, COUNT_OF(values) - 1);
    for (size_t at = 1; at < COUNT_OF(values); at++)
        EXPECT(number_in(SMALL, reel_entity_get(world.manager, entity, values[at].component)) ==
               (int32_t)at);
    world_close(&world);
}

TEST(reserved_rows_need_no_allocator_however_often_they_are_used)
{
    world world;
    world_open(&world, NULL);
    const reel_archetype archetype = archetype_of(&world, BIT(TRIPLE));
    ASSERT_OK(reel_archetype_reserve(world.manager, archetype, 3000));
    test_heap_fail_from(&world.heap, 0);
    for (int round = 0; round < 3; round++) {
        reel_entity root;
        ASSERT_OK(reel_entity_create(world.manager, archetype, REEL_NO_ENTITY, &root));
        for (int count = 1; count < 3000; count++)
            ASSERT_OK(reel_entity_create(world.manager, archetype, root, NULL));
        ASSERT_OK(reel_entity_destroy(world.manager, root, REEL_BOTH));
    }
    ck_assert_uint_eq(world.heap.failures, 0);
    world_close(&world);
}

TEST(freed_blocks_are_pooled_until_the_pools_are_cleared)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[640];
    for (int round = 0; round < 3; round++) {
        if (round == 1)
            test_heap_fail_from(&world.heap, 0);
        create_many(&world, BIT(WIDE), COUNT_OF(entities), entities);
        ASSERT_OK(reel_entities_destroy(world.manager, entities, COUNT_OF(entities), REEL_THIS));
    }
    const reel_manager_stats before = stats_of(&world);
    ck_assert_uint_ge(before.pooled_bytes, (size_t)9 * 64 * 128);
    ASSERT_OK(reel_manager_clear_pools(world.manager));
    ck_assert_uint_eq(stats_of(&world).pooled_bytes, 0);
    ck_assert_uint_eq(stats_of(&world).total_bytes, before.total_bytes - before.pooled_bytes);
    world_close(&world);
}

TEST(compaction_packs_half_empty_allocations)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[640];
    create_many(&world, BIT(OWNED), COUNT_OF(entities), entities);
    for (size_t at = 0; at < COUNT_OF(entities); at += 2) {
        ASSERT_OK(set_number(&world, entities[at], OWNED, (int32_t)at));
        ASSERT_OK(reel_entity_destroy(world.manager, entities[at + 1], REEL_THIS));
    }
    ck_assert_uint_eq(stats_of(&world).allocations, 10);
    ASSERT_OK(reel_manager_compact(world.manager));
    ck_assert_uint_eq(stats_of(&world).allocations, 5);
    for (size_t at = 0; at < COUNT_OF(entities); at += 2)
        EXPECT(get_number(&world, entities[at], OWNED) == (int32_t)at);
    world_close(&world);
}

TEST(an_entitys_neighbours_are_those_whose_values_follow)
{
    reel_manager *manager = NULL;
    ASSERT_OK(reel_manager_create(NULL, &manager, NULL));
    const reel_component number = reel_component_find(manager, "reel.float");
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = REEL_COMPONENTS(number);
    reel_archetype archetype;
    reel_entity made[4];
    ASSERT_OK(reel_archetype_register(manager, &desc, &archetype));
    ASSERT_OK(reel_entities_create(manager, archetype, REEL_NO_ENTITY, 4, made));

    reel_neighbours after;
    const float *value = reel_entity_get_with_neighbours(manager, made[1], number, &after);
    ck_assert_uint_eq(after.count, 2);
    for (size_t at = 0; at < after.count; at++)
        ck_assert_ptr_eq(reel_entity_get(manager, after.entities[at], number), value + 1 + at);
    ASSERT_OK(reel_entity_destroy(manager, made[1], REEL_THIS));
    ck_assert_ptr_null(reel_entity_get_with_neighbours(manager, made[1], number, &after));
    ck_assert_uint_eq(after.count, 0);
    reel_manager_destroy(manager);
}
