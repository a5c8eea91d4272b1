/* What observers hear, and in which order. */
#include "tests/lib/world.h"

#include <stdio.h>

enum {
    EVERYTHING = REEL_GROUP_ADDED - 1,
    LIVES = REEL_COMPONENT_ADDED - 1
};

typedef struct listener {
    world *world;
    text heard;
    reel_observer handle;
    void (*react)(struct listener *listener, const reel_change *change);
} listener;

/* Writes a change as `replaced 1 small 3>4; `. */
static void listen(void *context, reel_manager *manager, const reel_change *change)
{
    static const char *const names[] = {"created", "destroying", "destroyed", "released",
                                        "added",   "replaced",   "removed",   "written",
                                        "group",   "entered",    "left",      "updated"};
    listener *listener = context;
    char line[100];
    int size = sprintf(line, "%s %u", names[__builtin_ctz(change->kind)],
                       change->entities ? change->count : change->entity.index);
    const kind kind = kind_of(listener->world, change->component);
    if (change->component.id != 0)
        size +=
            sprintf(line + size, " %s", reel_component_describe(manager, change->component)->name);
    if (change->old_value)
        size += sprintf(line + size, " %d", number_in(kind, change->old_value));
    if (change->new_value)
        size += sprintf(line + size, ">%d", number_in(kind, change->new_value));
    size += sprintf(line + size, "; ");
    const reel_writer writer = text_writer(&listener->heard);
    ck_assert(writer.write(writer.context, line, (size_t)size));
    if (listener->react)
        listener->react(listener, change);
}

static void subscribe(listener *listener, world *world, reel_observer_desc desc)
{
    *listener = (struct listener){.world = world};
    desc.size = sizeof desc;
    desc.notify = listen;
    desc.context = listener;
    ASSERT_OK(reel_observer_add(world->manager, &desc, &listener->handle));
}

#define ASSERT_HEARD(listener, expected)                     \
    do {                                                     \
        ck_assert_str_eq((listener)->heard.bytes, expected); \
        (listener)->heard = (text){0};                       \
    } while (0)

TEST(an_entity_tells_its_life)
{
    world world;
    world_open(&world, NULL);
    listener all;
    subscribe(&all, &world, (reel_observer_desc){.kinds = EVERYTHING});
    const reel_entity entity = spawn(&world, BIT(RED), REEL_NO_ENTITY);
    ASSERT_HEARD(&all, "created 1; added 1 red; ");
    ASSERT_OK(set_number(&world, entity, OWNED, 3));
    ASSERT_OK(set_number(&world, entity, OWNED, 4));
    ASSERT_HEARD(&all, "added 1 owned>3; replaced 1 owned 3>4; ");
    ASSERT_OK(set_number(&world, entity, CONSTANT, 5));
    ASSERT_OK(set_number(&world, entity, CONSTANT, 5));
    ASSERT_OK(set_number(&world, entity, CONSTANT, 6));
    ASSERT_HEARD(&all, "added 1 constant>5; replaced 1 constant 5>6; ");
    ASSERT_OK(reel_entity_destroy(world.manager, entity, REEL_THIS));
    ASSERT_HEARD(&all, "destroying 1; removed 1 owned 4; removed 1 red; removed 1 constant 6; "
                       "destroyed 1; released 1; ");
    world_close(&world);
}

TEST(a_subtree_is_announced_whole_and_dies_children_first)
{
    world world;
    world_open(&world, NULL);
    const reel_entity root = spawn(&world, 0, REEL_NO_ENTITY);
    spawn(&world, 0, spawn(&world, 0, root));
    listener all;
    subscribe(&all, &world,
              (reel_observer_desc){.kinds = REEL_ENTITY_DESTROYING | REEL_ENTITY_DESTROYED});
    ASSERT_OK(reel_entity_destroy(world.manager, root, REEL_BOTH));
    ASSERT_HEARD(&all, "destroying 3; destroying 2; destroying 1; "
                       "destroyed 3; destroyed 2; destroyed 1; ");
    world_close(&world);
}

static void note_destruction(void *context, void *value)
{
    int *digits = context;
    *digits = *(int *)value != 0 ? *digits * 10 + *(int *)value : *digits;
}

static void sum_old_values(void *context, reel_manager *manager, const reel_change *change)
{
    (void)manager;
    *(int *)context += *(const int *)change->old_value;
}

TEST(old_values_that_an_observer_saw_are_destroyed_children_first)
{
    world world;
    world_open(&world, NULL);
    int digits = 0;
    reel_component_desc desc = reel_component_defaults();
    desc.name = "noted";
    desc.value_size = sizeof(int);
    desc.destroy = note_destruction;
    desc.context = &digits;
    reel_component noted;
    ASSERT_OK(reel_component_register(world.manager, &desc, &noted));
    reel_entity line[3];
    for (int at = 0; at < 3; at++) {
        line[at] = spawn(&world, 0, at > 0 ? line[at - 1] : REEL_NO_ENTITY);
        ASSERT_OK(reel_entity_add(world.manager, line[at], noted, REEL_THIS));
        *(int *)reel_entity_get_mut(world.manager, line[at], noted) = at + 1;
    }
    int seen = 0;
    const reel_observer_desc observer = {.size = sizeof observer,
                                         .kinds = REEL_COMPONENT_REMOVED,
                                         .notify = sum_old_values,
                                         .context = &seen};
    ASSERT_OK(reel_observer_add(world.manager, &observer, NULL));
    ASSERT_OK(reel_entity_destroy(world.manager, line[0], REEL_BOTH));
    ck_assert_int_eq(seen, 1 + 2 + 3);
    ck_assert_int_eq(digits, 321);
    world_close(&world);
}

TEST(a_subscription_can_be_narrowed_and_ends_with_its_entity)
{
    world world;
    world_open(&world, NULL);
    const reel_entity first = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    const reel_entity second = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    listener inspector;
    subscribe(&inspector, &world,
              (reel_observer_desc){
                  .kinds = EVERYTHING, .component = world.components[SMALL], .entity = second});
    ASSERT_OK(set_number(&world, first, SMALL, 1));
    ASSERT_OK(set_number(&world, second, KEY, 2));
    ASSERT_OK(set_number(&world, second, SMALL, 3));
    ASSERT_HEARD(&inspector, "replaced 2 small 0>3; ");
    ck_assert(reel_entity_get_mut(world.manager, first, world.components[SMALL]));
    ck_assert(reel_entity_get_mut(world.manager, second, world.components[SMALL]));
    ASSERT_OK(reel_entity_destroy(world.manager, first, REEL_THIS));
    ASSERT_HEARD(&inspector, "written 1 small; ");
    ASSERT_OK(reel_entity_destroy(world.manager, second, REEL_THIS));
    ASSERT_HEARD(&inspector, "destroying 2; removed 2 small 3; destroyed 2; released 2; ");
    ASSERT_STATUS(reel_observer_remove(world.manager, inspector.handle), REEL_ERROR_STALE);
    world_close(&world);
}

static void open_column(void *context, const reel_view *view)
{
    ck_assert_ptr_nonnull(reel_view_write(view, 0));
    ck_assert_uint_eq(((listener *)context)->heard.size, 0);
}

TEST(a_column_write_is_reported_by_allocation_when_the_lock_ends)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[70];
    ASSERT_OK(reel_entities_create(world.manager, archetype_of(&world, BIT(SMALL) | BIT(MUTABLE)),
                                   REEL_NO_ENTITY, COUNT_OF(entities), entities));
    listener all;
    subscribe(&all, &world, (reel_observer_desc){.kinds = EVERYTHING});
    reel_query *query = query_of(&world, SMALL, REEL_WRITE);
    ASSERT_OK(reel_query_each(query, open_column, &all));
    ASSERT_HEARD(&all, "written 64 small; written 6 small; ");
    ASSERT_OK(reel_query_each_of(query, entities + 3, 2, open_column, &all));
    ASSERT_HEARD(&all, "written 2 small; ");
    ASSERT_OK(
        reel_query_each_of(query_of(&world, MUTABLE, REEL_WRITE), entities, 1, open_column, &all));
    ASSERT_HEARD(&all, "written 64 mutable; written 6 mutable; ");
    world_close(&world);
}

TEST(a_group_tells_of_its_making_and_its_members)
{
    world world;
    world_open(&world, NULL);
    listener maker;
    subscribe(&maker, &world, (reel_observer_desc){.kinds = REEL_GROUP_CREATED});
    reel_entity_group *group = group_of(&world, BIT(SMALL), BIT(CONSTANT), BIT(RED));
    ck_assert_ptr_eq(group_of(&world, BIT(SMALL), BIT(CONSTANT), BIT(RED)), group);
    ASSERT_HEARD(&maker, "group 0; ");

    listener members;
    subscribe(
        &members, &world,
        (reel_observer_desc){.kinds = REEL_GROUP_ADDED | REEL_GROUP_REMOVED | REEL_GROUP_UPDATED,
                             .group = group});
    const reel_entity entity = spawn(&world, BIT(SMALL) | BIT(KEY) | BIT(CONSTANT), REEL_NO_ENTITY);
    ASSERT_OK(set_number(&world, entity, KEY, 1));
    ASSERT_OK(set_number(&world, entity, SMALL, 2));
    ASSERT_OK(set_number(&world, entity, CONSTANT, 4));
    ASSERT_OK(reel_entity_add(world.manager, entity, world.components[RED], REEL_THIS));
    ASSERT_OK(set_number(&world, entity, SMALL, 3));
    ASSERT_HEARD(&members, "entered 1; updated 1 small 0>2; updated 1 constant 0>4; left 1; ");
    world_close(&world);
}

static void unsubscribe_self(listener *listener, const reel_change *change)
{
    (void)change;
    ASSERT_OK(reel_observer_remove(listener->world->manager, listener->handle));
}

static void replace_everyone(listener *listener, const reel_change *change)
{
    (void)change;
    ASSERT_OK(reel_observer_remove_all(listener->world->manager));
    subscribe(listener + 2, listener->world, (reel_observer_desc){.kinds = LIVES});
}

TEST(observers_may_come_and_go_while_they_are_called)
{
    world world;
    world_open(&world, NULL);
    listener listeners[4];
    for (size_t at = 0; at < 3; at++)
        subscribe(&listeners[at], &world, (reel_observer_desc){.kinds = LIVES});
    listeners[0].react = unsubscribe_self;
    listeners[1].react = replace_everyone;
    ASSERT_OK(
        reel_entities_create(world.manager, archetype_of(&world, 0), REEL_NO_ENTITY, 2, NULL));
    spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_HEARD(&listeners[0], "created 1; ");
    ASSERT_HEARD(&listeners[1], "created 1; ");
    ASSERT_HEARD(&listeners[2], "");
    ASSERT_HEARD(&listeners[3], "created 3; ");
    world_close(&world);
}

static void adopt_then_destroy(listener *listener, const reel_change *change)
{
    if (change->kind != REEL_ENTITY_DESTROYING || change->entity.index != 1)
        return;
    spawn(listener->world, 0, change->entity);
    ASSERT_STATUS(reel_manager_reset(listener->world->manager), REEL_ERROR_PHASE);
    ASSERT_OK(reel_entity_destroy(listener->world->manager, change->entity, REEL_BOTH));
}

TEST(an_observer_may_add_to_and_destroy_what_is_being_destroyed)
{
    world world;
    world_open(&world, NULL);
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    listener all;
    subscribe(&all, &world, (reel_observer_desc){.kinds = LIVES & ~REEL_ENTITY_RELEASED});
    all.react = adopt_then_destroy;
    ASSERT_OK(reel_entity_destroy(world.manager, entity, REEL_BOTH));
    ASSERT_HEARD(&all, "destroying 1; destroying 2; created 2; destroyed 2; destroyed 1; ");
    world_close(&world);
}

static void take_lock(listener *listener, const reel_change *change)
{
    (void)change;
    ASSERT_OK(reel_manager_lock(listener->world->manager));
}

TEST(an_old_value_is_destroyed_once_and_a_lock_that_an_observer_takes_stays)
{
    world world;
    world_open(&world, NULL);
    const reel_entity entity = spawn(&world, BIT(OWNED), REEL_NO_ENTITY);
    listener all;
    subscribe(&all, &world, (reel_observer_desc){.kinds = REEL_COMPONENT_REPLACED});
    all.react = take_lock;
    ASSERT_OK(set_number(&world, entity, OWNED, 3));
    ck_assert_int_eq(world.owned_count, 1);
    ASSERT_OK(reel_manager_unlock(world.manager));
    world_close(&world);
}

TEST(a_retained_slot_is_not_used_again_until_it_is_released)
{
    world world;
    world_open(&world, NULL);
    const reel_entity held = spawn(&world, 0, REEL_NO_ENTITY);
    listener own;
    subscribe(&own, &world, (reel_observer_desc){.kinds = LIVES, .entity = held});
    ASSERT_OK(reel_entity_retain(world.manager, held, NULL));
    ASSERT_OK(reel_entity_retain(world.manager, held, NULL));
    ASSERT_OK(reel_entity_destroy(world.manager, held, REEL_THIS));
    ASSERT_OK(reel_entity_release(world.manager, held, NULL));
    ck_assert_uint_ne(spawn(&world, 0, REEL_NO_ENTITY).index, held.index);
    ASSERT_HEARD(&own, "destroying 1; destroyed 1; ");

    ASSERT_OK(reel_entity_release(world.manager, held, NULL));
    ASSERT_HEARD(&own, "released 1; ");
    ASSERT_STATUS(reel_entity_release(world.manager, held, NULL), REEL_ERROR_NOT_FOUND);
    ck_assert_uint_eq(spawn(&world, 0, REEL_NO_ENTITY).index, held.index);
    world_close(&world);
}

static void log_line(void *context, const char *message)
{
    ck_assert(text_writer(context).write(context, message, strlen(message)));
}

TEST(checked_retains_name_their_owners)
{
    text logged = {0};
    reel_manager_desc desc = reel_manager_defaults();
    desc.check_retains = true;
    desc.log = (reel_log){log_line, &logged};
    world world;
    world_open(&world, &desc);
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_OK(reel_entity_retain(world.manager, entity, "undo"));
    ASSERT_OK(reel_entity_retain(world.manager, entity, "outliner"));
    ASSERT_STATUS(reel_entity_retain(world.manager, entity, "undo"), REEL_ERROR_DUPLICATE);
    ASSERT_STATUS(reel_entity_retain(world.manager, entity, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_entity_release(world.manager, entity, "redo"), REEL_ERROR_NOT_FOUND);
    ASSERT_OK(reel_entity_release(world.manager, entity, "undo"));
    ASSERT_STATUS(reel_manager_reset(world.manager), REEL_ERROR_PHASE);
    ASSERT_MESSAGE(&world, "retained by outliner");

    text printed = {0};
    ASSERT_OK(reel_manager_print_retained(world.manager, text_writer(&printed)));
    ck_assert_str_eq(printed.bytes, "world: entity 1.1 (alive) is retained by outliner\n");
    ASSERT_OK(reel_entity_destroy(world.manager, entity, REEL_THIS));
    world_close(&world);
    ck_assert_str_eq(logged.bytes, "world: entity 1.1 (destroyed) is retained by outliner");
}
