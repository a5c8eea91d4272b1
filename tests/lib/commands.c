/* Command buffers, holds, and work on several threads. */
#include "lib/entity/entity.h"
#include "lib/entity/pin.h"
#include "lib/query/run.h"
#include "tests/lib/world.h"

#include <pthread.h>

static reel_commands *make_commands(const world *world)
{
    reel_commands *commands;
    ASSERT_OK(reel_commands_create(world->manager, &commands));
    return commands;
}

TEST(a_stand_in_names_an_entity_that_is_yet_to_be_made)
{
    world world;
    world_open(&world, NULL);
    const reel_entity root = spawn(&world, 0, REEL_NO_ENTITY);
    const reel_archetype red = archetype_of(&world, BIT(RED));
    reel_commands *commands = make_commands(&world);
    reel_entity child;
    reel_entity grandchild;
    any_value room;
    ASSERT_OK(reel_manager_lock(world.manager));
    ASSERT_OK(reel_commands_create_entity(commands, red, root, &child));
    ASSERT_OK(reel_commands_create_entity(commands, red, child, &grandchild));
    ASSERT_OK(reel_commands_set(commands, grandchild, world.components[OWNED],
                                make_value(OWNED, 4, &room)));
    ck_assert(!reel_entity_is_alive(world.manager, child));
    ASSERT_STATUS(reel_commands_apply(commands), REEL_ERROR_LOCKED);
    ASSERT_OK(reel_manager_unlock(world.manager));

    ASSERT_OK(reel_commands_apply(commands));
    const reel_entity made =
        reel_entity_first_child(world.manager, reel_entity_first_child(world.manager, root));
    ck_assert_int_eq(get_number(&world, made, OWNED), 4);
    ASSERT_STATUS(reel_commands_destroy_entity(commands, child, REEL_THIS), REEL_ERROR_STALE);
    ASSERT_CONTAINS(reel_commands_message(commands), "nor a stand-in of this buffer");
    reel_commands_destroy(commands);
    world_close(&world);
}

TEST(commands_for_the_dead_are_dropped_and_a_refusal_stops_no_other)
{
    world world;
    world_open(&world, NULL);
    const reel_entity doomed = spawn(&world, 0, REEL_NO_ENTITY);
    const reel_entity kept = spawn(&world, 0, REEL_NO_ENTITY);
    const reel_archetype empty = archetype_of(&world, 0);
    reel_commands *commands = make_commands(&world);
    reel_entity orphan;
    ASSERT_OK(reel_commands_destroy_entity(commands, doomed, REEL_THIS));
    ASSERT_OK(reel_commands_add(commands, doomed, world.components[RED], REEL_THIS));
    ASSERT_OK(reel_commands_create_entity(commands, empty, doomed, &orphan));
    ASSERT_OK(reel_commands_create_entity(commands, empty, orphan, NULL));
    ASSERT_OK(reel_commands_set_parent(commands, kept, kept));
    ASSERT_OK(reel_commands_add(commands, kept, world.components[BLUE], REEL_THIS));
    ASSERT_STATUS(reel_commands_apply(commands), REEL_ERROR_CYCLE);
    ASSERT_CONTAINS(reel_commands_message(commands), "its own subtree");
    ck_assert_uint_eq(stats_of(&world).entities, 1);
    ck_assert_uint_eq(bits_of(&world, kept), BIT(BLUE));
    ck_assert_uint_eq(reel_commands_count(commands), 0);
    reel_commands_destroy(commands);
    world_close(&world);
}

TEST(swapping_tags_by_command_stops_allocating)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[300];
    ASSERT_OK(reel_entities_create(world.manager, archetype_of(&world, BIT(RED) | BIT(SMALL)),
                                   REEL_NO_ENTITY, COUNT_OF(entities), entities));
    reel_commands *commands = make_commands(&world);
    for (int round = 0; round < 8; round++) {
        if (round == 4)
            test_heap_fail_from(&world.heap, 0);
        for (size_t at = 0; at < COUNT_OF(entities); at++) {
            ASSERT_OK(reel_commands_swap(commands, entities[at], world.components[RED + round % 2],
                                         world.components[BLUE - round % 2]));
            ASSERT_OK(reel_commands_set(commands, entities[at], world.components[SMALL], &round));
        }
        ASSERT_OK(reel_commands_apply(commands));
    }
    ck_assert_uint_eq(bits_of(&world, entities[299]), BIT(RED) | BIT(SMALL));
    reel_commands_destroy(commands);
    world_close(&world);
}

static void misuse_buffer(void *context, reel_manager *manager, const reel_change *change)
{
    (void)manager;
    ASSERT_STATUS(reel_commands_apply(context), REEL_ERROR_PHASE);
    if (change->entity.index == 2)
        reel_commands_destroy(context);
}

TEST(an_observer_may_destroy_the_buffer_that_is_being_applied)
{
    world world;
    world_open(&world, NULL);
    reel_commands *commands = make_commands(&world);
    reel_observer_desc desc = reel_observer_defaults();
    desc.kinds = REEL_ENTITY_CREATED;
    desc.notify = misuse_buffer;
    desc.context = commands;
    ASSERT_OK(reel_observer_add(world.manager, &desc, NULL));
    for (int count = 0; count < 5; count++)
        ASSERT_OK(
            reel_commands_create_entity(commands, archetype_of(&world, 0), REEL_NO_ENTITY, NULL));
    ASSERT_OK(reel_commands_apply(commands));
    ck_assert_uint_eq(stats_of(&world).entities, 2);
    world_close(&world);
}

TEST(under_a_pin_a_handle_dies_at_once_and_moves_wait_in_order)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    const reel_entity doomed = spawn(&world, BIT(OWNED), REEL_NO_ENTITY);
    const reel_entity moved = spawn(&world, BIT(OWNED), REEL_NO_ENTITY);
    reel_entity_group *group = group_of(&world, BIT(OWNED), 0, 0);
    reel_query *query = query_of(&world, OWNED, REEL_READ);
    const reel_pin first = reel_pin_begin(query);
    const reel_pin second = reel_pin_begin(query);

    ASSERT_OK(reel_entity_destroy(manager, doomed, REEL_THIS));
    ck_assert(!reel_entity_is_alive(manager, doomed));
    reel_entity member;
    ASSERT_OK(reel_entity_group_single(group, &member));
    ASSERT_SAME_ENTITY(member, moved);
    ASSERT_OK(reel_entity_remove(manager, moved, world.components[OWNED], REEL_THIS));
    ASSERT_OK(reel_entity_insert(manager, moved, world.components[OWNED], NULL));
    ASSERT_STATUS(reel_entity_insert(manager, moved, world.components[OWNED], NULL),
                  REEL_ERROR_DUPLICATE);
    ASSERT_OK(set_number(&world, moved, OWNED, 9));
    ASSERT_STATUS(reel_query_destroy(query), REEL_ERROR_PHASE);

    ASSERT_OK(reel_pin_end(first));
    ck_assert_int_eq(get_number(&world, moved, OWNED), 0);
    ASSERT_OK(reel_pin_end(second));
    ck_assert_int_eq(get_number(&world, moved, OWNED), 9);
    ck_assert_int_eq(world.owned_count, 1);
    world_close(&world);
}

TEST(under_a_pin_an_edit_that_finds_no_memory_keeps_no_value)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[2];
    for (size_t at = 0; at < COUNT_OF(entities); at++)
        entities[at] = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    const reel_pin pin = reel_pin_begin(query_of(&world, SMALL, REEL_READ));
    ASSERT_OK(set_number(&world, entities[0], OWNED, 1));
    test_heap_fail_at(&world.heap, 0);
    ASSERT_STATUS(set_number(&world, entities[1], OWNED, 2), REEL_ERROR_MEMORY);
    ck_assert_int_eq(world.owned_count, 1);
    ASSERT_OK(reel_pin_end(pin));
    ck_assert_int_eq(get_number(&world, entities[0], OWNED), 1);
    world_close(&world);
}

TEST(under_a_pin_a_value_waits_only_behind_a_change_to_its_own_component)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    const reel_entity entity = spawn(&world, BIT(SMALL) | BIT(OWNED) | BIT(TRIPLE), REEL_NO_ENTITY);
    const reel_pin pin = reel_pin_begin(query_of(&world, SMALL, REEL_READ));

    ASSERT_OK(reel_entity_remove(manager, entity, world.components[TRIPLE], REEL_THIS));
    ASSERT_OK(reel_entity_add(manager, entity, world.components[RED], REEL_THIS));
    for (int32_t round = 1; round <= 3; round++) {
        ASSERT_OK(set_number(&world, entity, SMALL, get_number(&world, entity, SMALL) + 1));
        ASSERT_OK(set_number(&world, entity, OWNED, get_number(&world, entity, OWNED) + 2));
    }
    ASSERT_OK(set_number(&world, entity, TRIPLE, 7));
    ck_assert_int_eq(get_number(&world, entity, TRIPLE), 0);
    /* What the rest of the pass does to a value is not undone when it ends. */
    *(int32_t *)reel_entity_get_mut(manager, entity, world.components[SMALL]) *= 10;

    ASSERT_OK(reel_pin_end(pin));
    ck_assert_uint_eq(bits_of(&world, entity), BIT(SMALL) | BIT(OWNED) | BIT(TRIPLE) | BIT(RED));
    ck_assert_int_eq(get_number(&world, entity, SMALL), 30);
    ck_assert_int_eq(get_number(&world, entity, OWNED), 6);
    ck_assert_int_eq(get_number(&world, entity, TRIPLE), 7);
    world_close(&world);
}

/* The taker is free, held by the hold that ends first, or held by the one that ends last. */
TEST_LOOP(under_a_pin_a_unique_component_can_be_handed_over, 3)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    const reel_component unique = world.components[UNIQUE];
    const uint32_t shapes[] = {0, BIT(TRIPLE), BIT(SMALL)};
    const reel_entity giver = spawn(&world, BIT(SMALL) | BIT(UNIQUE), REEL_NO_ENTITY);
    const reel_entity taker = spawn(&world, shapes[iteration], REEL_NO_ENTITY);
    const reel_entity third = spawn(&world, 0, REEL_NO_ENTITY);
    const reel_pin first = reel_pin_begin(query_of(&world, TRIPLE, REEL_READ));
    const reel_pin last = reel_pin_begin(query_of(&world, SMALL, REEL_READ));

    any_value room;
    ASSERT_STATUS(reel_entity_add(manager, taker, unique, REEL_THIS), REEL_ERROR_DUPLICATE);
    ASSERT_OK(reel_entity_remove(manager, giver, unique, REEL_THIS));
    ASSERT_OK(reel_entity_add(manager, taker, unique, REEL_THIS));
    ASSERT_STATUS(reel_entity_add(manager, third, unique, REEL_THIS), REEL_ERROR_DUPLICATE);
    ASSERT_STATUS(set_number(&world, giver, UNIQUE, 1), REEL_ERROR_DUPLICATE);
    ASSERT_OK(reel_unique_set(manager, unique, make_value(UNIQUE, 5, &room)));

    ASSERT_OK(reel_pin_end(first));
    ASSERT_SAME_ENTITY(reel_unique_entity(manager, unique), giver);
    ASSERT_OK(reel_pin_end(last));
    ASSERT_SAME_ENTITY(reel_unique_entity(manager, unique), taker);
    ck_assert_int_eq(get_number(&world, taker, UNIQUE), 5);
    ck_assert_uint_eq(bits_of(&world, giver), BIT(SMALL));
    world_close(&world);
}

TEST(under_a_pin_a_unique_component_is_promised_only_once)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    const reel_component unique = world.components[UNIQUE];
    const reel_entity taker = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    const reel_entity other = spawn(&world, 0, REEL_NO_ENTITY);
    const reel_pin pin = reel_pin_begin(query_of(&world, SMALL, REEL_READ));

    any_value room;
    ASSERT_OK(reel_entity_add(manager, taker, unique, REEL_THIS));
    ASSERT_STATUS(reel_entity_add(manager, other, unique, REEL_THIS), REEL_ERROR_DUPLICATE);
    ASSERT_STATUS(
        reel_entity_create(manager, archetype_of(&world, BIT(UNIQUE)), REEL_NO_ENTITY, NULL),
        REEL_ERROR_DUPLICATE);
    ASSERT_OK(reel_unique_set(manager, unique, make_value(UNIQUE, 5, &room)));

    ASSERT_OK(reel_pin_end(pin));
    ck_assert_int_eq(get_number(&world, taker, UNIQUE), 5);
    ck_assert_uint_eq(stats_of(&world).entities, 2);
    world_close(&world);
}

enum {
    TASKS = 4,
    ROWS = 1000
};

typedef struct task {
    world *world;
    reel_query *query;
    const reel_entity *entities;
    reel_archetype archetype;
    reel_commands *commands;
} task;

static void work_on_view(void *context, const reel_view *view)
{
    const task *task = context;
    int32_t *numbers = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_entity entity = view->entities[row];
        numbers[row] = (int32_t)entity.index;
        ASSERT_OK(set_number(task->world, entity, OWNED, numbers[row]));
        ASSERT_OK(reel_commands_create_entity(task->commands, task->archetype, entity, NULL));
        ASSERT_STATUS(reel_entity_destroy(task->world->manager, entity, REEL_THIS),
                      REEL_ERROR_LOCKED);
    }
    (void)reel_manager_checkpoint(task->world->manager);
}

static void *run_task(void *context)
{
    task *task = context;
    task->commands = make_commands(task->world);
    ASSERT_OK(reel_query_each_of(task->query, task->entities, ROWS / TASKS, work_on_view, task));
    return NULL;
}

/* A quarter of the rows is no multiple of 64, so threads share allocations. */
TEST(threads_write_and_record_side_by_side_with_one_result)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[ROWS];
    ASSERT_OK(reel_entities_create(world.manager, archetype_of(&world, BIT(SMALL) | BIT(OWNED)),
                                   REEL_NO_ENTITY, ROWS, entities));
    reel_collector *collector;
    const reel_trigger trigger = {group_of(&world, BIT(SMALL), 0, 0), REEL_GROUP_UPDATED};
    ASSERT_OK(reel_collector_create(world.manager, &trigger, 1, &collector));
    const task common = {&world, query_of(&world, SMALL, REEL_WRITE),
                         .archetype = archetype_of(&world, 0)};

    task tasks[TASKS];
    pthread_t threads[TASKS];
    ASSERT_OK(reel_manager_lock(world.manager));
    for (size_t at = TASKS; at-- > 0;) {
        tasks[at] = common;
        tasks[at].entities = entities + at * (ROWS / TASKS);
        ck_assert_int_eq(pthread_create(&threads[at], NULL, run_task, &tasks[at]), 0);
    }
    for (size_t at = 0; at < TASKS; at++)
        ck_assert_int_eq(pthread_join(threads[at], NULL), 0);
    ASSERT_OK(reel_manager_unlock(world.manager));
    for (size_t at = 0; at < TASKS; at++) {
        ASSERT_OK(reel_commands_apply(tasks[at].commands));
        reel_commands_destroy(tasks[at].commands);
    }

    const reel_entity *gathered;
    size_t count;
    ASSERT_OK(reel_collector_entities(collector, &gathered, &count));
    ck_assert_uint_eq(count, ROWS);
    for (size_t at = 0; at < ROWS; at++) {
        EXPECT(reel_entity_equal(gathered[at], entities[at]));
        EXPECT(get_number(&world, entities[at], OWNED) == (int32_t)at + 1);
        EXPECT(reel_entity_first_child(world.manager, entities[at]).index == ROWS + at + 1);
    }
    world_close(&world);
}
