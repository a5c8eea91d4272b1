/* Asking the manager and the model the same questions. */
#include "tests/lib/model/model.h"

static reel_entity handle_of(const model *model, int entity)
{
    return entity == NOBODY ? REEL_NO_ENTITY : model->entities[entity].handle;
}

static size_t occurrences(const reel_entity *entities, size_t count, reel_entity entity)
{
    size_t found = 0;
    for (size_t at = 0; at < count; at++)
        found += reel_entity_equal(entities[at], entity);
    return found;
}

/* The walks are followed with the recursion that the manager itself does without. */
static void follow_walks(const model *model, const reel_manager *manager, reel_entity root,
                         int entity, reel_entity at[2])
{
    const reel_entity handle = model->entities[entity].handle;
    at[0] = reel_entity_walk(manager, root, at[0], REEL_PARENT_FIRST);
    EXPECT(reel_entity_equal(at[0], handle));
    reel_entity seen = reel_entity_first_child(manager, handle);
    for (int child = model_next_child(model, entity, NOBODY); child != NOBODY;
         child = model_next_child(model, entity, child)) {
        EXPECT(reel_entity_equal(seen, handle_of(model, child)));
        seen = reel_entity_next_sibling(manager, seen);
        follow_walks(model, manager, root, child, at);
    }
    EXPECT(reel_entity_equal(seen, REEL_NO_ENTITY));
    at[1] = reel_entity_walk(manager, root, at[1], REEL_CHILD_FIRST);
    EXPECT(reel_entity_equal(at[1], handle));
}

static void compare_entity(const model *model, const world *world, int number)
{
    const model_entity *entity = &model->entities[number];
    const reel_manager *manager = world->manager;
    EXPECT(reel_entity_is_alive(manager, entity->handle) == entity->is_alive);
    EXPECT(bits_of(world, entity->handle) == (entity->is_alive ? entity->bits : 0));
    if (!entity->is_alive)
        return;
    for (kind kind = 0; kind < (int)MODEL_KINDS; kind++)
        if (HAS_NUMBER(kind) && (entity->bits & BIT(kind)))
            EXPECT(get_number(world, entity->handle, kind) == entity->numbers[kind]);
    if (entity->bits & BIT(UNIQUE))
        EXPECT(reel_entity_equal(reel_unique_entity(manager, world->components[UNIQUE]),
                                 entity->handle));

    EXPECT(reel_entity_equal(reel_entity_parent(manager, entity->handle),
                             handle_of(model, entity->parent)));
    if (entity->parent == NOBODY) {
        reel_entity at[2] = {{0}};
        follow_walks(model, manager, entity->handle, number, at);
        EXPECT(reel_entity_walk(manager, entity->handle, at[0], REEL_PARENT_FIRST).index == 0);
        EXPECT(reel_entity_walk(manager, entity->handle, at[1], REEL_CHILD_FIRST).index == 0);
    }
}

void assert_entities_modelled(const model *model, world *world)
{
    assert_invariants(world->manager);
    for (int at = 0; at < MODEL_SIZE; at++)
        compare_entity(model, world, at);
    EXPECT(stats_of(world).entities == model_count(model, 0));
    EXPECT((size_t)world->owned_count == model_count(model, BIT(OWNED)));
}

void assert_group_modelled(const model *model, size_t number, reel_entity_group *group)
{
    reel_entity members[MODEL_SIZE];
    const size_t count = reel_entity_group_entities(group, members, MODEL_SIZE);
    size_t expected = 0;
    for (int at = 0; at < MODEL_SIZE; at++) {
        const model_entity *entity = &model->entities[at];
        const bool is_member = entity->is_alive && model_matches(number, entity->bits);
        EXPECT(reel_entity_group_contains(group, entity->handle) == is_member);
        EXPECT(!is_member || occurrences(members, count, entity->handle) == 1);
        expected += is_member;
    }
    EXPECT(count == expected);
}

void assert_collector_modelled(const model *model, size_t number, reel_collector *collector)
{
    const reel_entity *entities;
    size_t count;
    ASSERT_OK(reel_collector_entities(collector, &entities, &count));
    EXPECT(count == model->gathered_count[number]);
    for (size_t at = 0; at < count; at++)
        EXPECT(occurrences(entities, count, model->gathered[number][at]) == 1);
}

void assert_index_modelled(const model *model, reel_index *index, kind kind, int32_t key)
{
    const reel_entity *entities;
    size_t count;
    ASSERT_OK(reel_index_entities(index, (reel_index_key){&key, sizeof key}, &entities, &count));
    size_t expected = 0;
    for (int at = 0; at < MODEL_SIZE; at++) {
        const model_entity *entity = &model->entities[at];
        const int32_t number = entity->numbers[kind];
        if (entity->is_alive && (entity->bits & BIT(kind)) &&
            (number == key || (kind == TRIPLE && (number * 2 == key || number * 3 == key)))) {
            EXPECT(occurrences(entities, count, entity->handle) == 1);
            expected++;
        }
    }
    EXPECT(count == expected);
}
