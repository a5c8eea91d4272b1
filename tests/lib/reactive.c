/* Groups, collectors and indexes, beyond what the model test covers. */
#include "lib/reactive/changes.h"
#include "tests/lib/world.h"

static reel_index *index_of(world *world, kind kind, bool primary)
{
    reel_index_desc desc = reel_index_defaults();
    desc.name = "by number";
    desc.component = world->components[kind];
    desc.primary = primary;
    reel_index *index;
    ASSERT_OK(reel_index_create(world->manager, &desc, &index));
    ck_assert_ptr_eq(reel_index_find(world->manager, "by number"), index);
    return index;
}

static reel_status find_one(reel_index *index, int32_t key, reel_entity *entity)
{
    return reel_index_single(index, (reel_index_key){&key, sizeof key}, entity);
}

static reel_collector *collect(world *world, kind kind, uint32_t kinds)
{
    const reel_trigger trigger = {group_of(world, BIT(kind), 0, 0), kinds};
    reel_collector *collector;
    ASSERT_OK(reel_collector_create(world->manager, &trigger, 1, &collector));
    return collector;
}

static size_t count_gathered(reel_collector *collector)
{
    const reel_entity *entities;
    size_t count;
    ASSERT_OK(reel_collector_entities(collector, &entities, &count));
    return count;
}

TEST(matchers_with_equal_sets_give_the_same_group)
{
    world world;
    world_open(&world, NULL);
    const reel_component *is = world.components;
    const reel_matcher shuffled = {.all = REEL_COMPONENTS(is[SMALL], is[RED], is[SMALL])};
    reel_entity_group *group;
    ASSERT_OK(reel_entity_group_get(world.manager, &shuffled, &group));
    ASSERT_OK(reel_manager_lock(world.manager));
    ck_assert_ptr_eq(group_of(&world, BIT(SMALL) | BIT(RED), 0, 0), group);
    ASSERT_OK(reel_manager_unlock(world.manager));
    ck_assert_ptr_ne(group_of(&world, BIT(SMALL), BIT(RED), 0), group);
    ASSERT_STATUS(reel_query_destroy(reel_entity_group_query(group)), REEL_ERROR_PHASE);

    reel_entity single;
    ASSERT_STATUS(reel_entity_group_single(group, &single), REEL_ERROR_NOT_FOUND);
    const reel_entity first = spawn(&world, BIT(SMALL) | BIT(RED), REEL_NO_ENTITY);
    ASSERT_OK(reel_entity_group_single(group, &single));
    ASSERT_SAME_ENTITY(single, first);
    spawn(&world, BIT(SMALL) | BIT(RED) | BIT(BLUE), REEL_NO_ENTITY);
    ASSERT_STATUS(reel_entity_group_single(group, &single), REEL_ERROR_DUPLICATE);
    ASSERT_MESSAGE(&world, "2 members, such as entity 1.1 and entity 2.1");
    world_close(&world);
}

TEST(a_collector_gathers_only_while_it_is_active)
{
    world world;
    world_open(&world, NULL);
    reel_collector *collector = collect(&world, SMALL, REEL_GROUP_ADDED | REEL_GROUP_UPDATED);
    const reel_entity entity = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    ASSERT_OK(set_number(&world, entity, SMALL, 1));
    ck_assert_uint_eq(count_gathered(collector), 1);

    ASSERT_OK(reel_collector_set_active(collector, false));
    ck_assert(!world.manager->is_watched);
    spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    ck_assert(reel_entity_get_mut(world.manager, entity, world.components[SMALL]));
    ASSERT_OK(reel_collector_set_active(collector, true));
    ck_assert_uint_eq(count_gathered(collector), 0);
    ck_assert(reel_entity_get_mut(world.manager, entity, world.components[SMALL]));
    ck_assert_uint_eq(count_gathered(collector), 1);

    ck_assert(reel_entity_get_mut(world.manager, entity, world.components[SMALL]));
    ASSERT_OK(reel_collector_destroy(collector));
    ck_assert(!world.manager->is_watched && world.manager->written_count == 0);
    world_close(&world);
}

TEST(a_primary_index_refuses_a_repeated_key)
{
    world world;
    world_open(&world, NULL);
    const reel_entity first = spawn(&world, BIT(KEY), REEL_NO_ENTITY);
    const reel_entity second = spawn(&world, BIT(KEY), REEL_NO_ENTITY);
    reel_index_desc desc = reel_index_defaults();
    desc.name = "by number";
    desc.component = world.components[KEY];
    desc.primary = true;
    reel_index *index;
    ASSERT_STATUS(reel_index_create(world.manager, &desc, &index), REEL_ERROR_DUPLICATE);

    ASSERT_OK(set_number(&world, first, KEY, 1));
    index = index_of(&world, KEY, true);
    ASSERT_OK(set_number(&world, first, KEY, 1));
    ASSERT_STATUS(set_number(&world, second, KEY, 1), REEL_ERROR_DUPLICATE);
    ASSERT_MESSAGE(&world, "world: index \"by number\" is primary, and the \"key\" of entity 1.1");

    reel_entity found;
    *(int32_t *)reel_entity_get_mut(world.manager, second, world.components[KEY]) = 1;
    ASSERT_STATUS(find_one(index, 1, &found), REEL_ERROR_DUPLICATE);
    ASSERT_STATUS(find_one(index, 0, &found), REEL_ERROR_NOT_FOUND);
    ASSERT_OK(reel_index_destroy(index));
    ck_assert_ptr_null(reel_index_find(world.manager, "by number"));
    ck_assert(!world.manager->is_watched);
    world_close(&world);
}

static void write_and_look_up(void *context, const reel_view *view)
{
    reel_entity found;
    int32_t *keys = reel_view_write(view, 0);
    keys[0] = 5;
    ASSERT_OK(find_one(context, 5, &found));
    ASSERT_SAME_ENTITY(found, view->entities[0]);
    keys[0] = 6;
}

TEST(an_index_is_current_under_the_lock_and_after_it)
{
    world world;
    world_open(&world, NULL);
    const reel_entity entity = spawn(&world, BIT(KEY), REEL_NO_ENTITY);
    reel_index *index = index_of(&world, KEY, false);
    ASSERT_OK(reel_query_each(query_of(&world, KEY, REEL_WRITE), write_and_look_up, index));
    reel_entity found;
    ASSERT_STATUS(find_one(index, 5, &found), REEL_ERROR_NOT_FOUND);
    ASSERT_OK(find_one(index, 6, &found));
    ASSERT_SAME_ENTITY(found, entity);
    world_close(&world);
}

static void ignore(void *context, reel_manager *manager, const reel_change *change)
{
    (void)context, (void)manager, (void)change;
}

TEST(a_steady_reactive_frame_allocates_nothing)
{
    world world;
    world_open(&world, NULL);
    reel_index *index = index_of(&world, KEY, true);
    reel_collector *collector = collect(&world, KEY, REEL_GROUP_UPDATED);
    reel_observer_desc desc = reel_observer_defaults();
    desc.kinds = REEL_COMPONENT_REPLACED;
    desc.notify = ignore;
    ASSERT_OK(reel_observer_add(world.manager, &desc, NULL));
    reel_entity entities[100];
    ASSERT_OK(reel_entities_create(world.manager, archetype_of(&world, BIT(KEY)), REEL_NO_ENTITY,
                                   COUNT_OF(entities), entities));
    int32_t key = 0;
    for (int frame = 0; frame < 10; frame++) {
        if (frame == 2)
            test_heap_fail_from(&world.heap, 0);
        for (size_t at = 0; at < COUNT_OF(entities); at++)
            ASSERT_OK(set_number(&world, entities[at], KEY, ++key));
        reel_entity found;
        ASSERT_OK(find_one(index, key, &found));
        ck_assert_uint_eq(count_gathered(collector), COUNT_OF(entities));
        ASSERT_OK(reel_collector_clear(collector));
    }
    world_close(&world);
}

TEST(writes_that_could_not_be_reported_are_reported_later)
{
    world world;
    world_open(&world, NULL);
    const reel_entity entity = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    reel_collector *collector = collect(&world, SMALL, REEL_GROUP_UPDATED);
    ASSERT_OK(reel_manager_lock(world.manager));
    ASSERT_OK(set_number(&world, entity, SMALL, 1));
    test_heap_fail_at(&world.heap, 0);
    ASSERT_STATUS(reel_manager_unlock(world.manager), REEL_ERROR_MEMORY);
    ck_assert_uint_eq(count_gathered(collector), 1);
    world_close(&world);
}

TEST(a_reset_starts_over_but_keeps_what_was_registered)
{
    world world;
    world_open(&world, NULL);
    reel_index *index = index_of(&world, KEY, false);
    reel_collector *collector = collect(&world, KEY, REEL_GROUP_ADDED | REEL_GROUP_REMOVED);
    const reel_entity old = spawn(&world, BIT(KEY) | BIT(UNIQUE), REEL_NO_ENTITY);
    spawn(&world, BIT(KEY), spawn(&world, BIT(OWNED), old));
    ASSERT_OK(reel_entity_set_parent(world.manager, old, spawn(&world, 0, REEL_NO_ENTITY)));
    ASSERT_OK(reel_manager_reset(world.manager));
    ck_assert_uint_eq(stats_of(&world).entities, 0);
    ck_assert_uint_eq(count_gathered(collector), 0);

    const reel_entity fresh = spawn(&world, BIT(KEY) | BIT(UNIQUE), REEL_NO_ENTITY);
    ck_assert_uint_eq(fresh.index, 1);
    ck_assert(!reel_entity_is_alive(world.manager, old));
    reel_entity found;
    ASSERT_OK(find_one(index, 0, &found));
    ASSERT_SAME_ENTITY(found, fresh);
    world_close(&world);
}

TEST(an_index_forgets_the_entities_that_a_reset_destroys)
{
    world world;
    world_open(&world, NULL);
    const reel_entity entity = spawn(&world, BIT(KEY), REEL_NO_ENTITY);
    reel_index *index = index_of(&world, KEY, false);
    reel_entity found;
    ASSERT_OK(find_one(index, 0, &found));
    ASSERT_SAME_ENTITY(found, entity);
    ASSERT_OK(reel_manager_reset(world.manager));
    ASSERT_STATUS(find_one(index, 0, &found), REEL_ERROR_NOT_FOUND);
    world_close(&world);
}

TEST(an_index_that_nobody_asks_does_not_grow_as_entities_come_and_go)
{
    world world;
    world_open(&world, NULL);
    index_of(&world, KEY, false);
    for (int round = 0; round < 2000; round++) {
        if (round == 10)
            test_heap_fail_from(&world.heap, 0);
        ASSERT_OK(
            reel_entity_destroy(world.manager, spawn(&world, BIT(KEY), REEL_NO_ENTITY), REEL_THIS));
    }
    world_close(&world);
}
