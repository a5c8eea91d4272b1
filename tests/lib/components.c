/* Hooks; shared, chunk and unique components; templates; typed access; printing. */
#include "tests/lib/world.h"

static const void *cell_of(const world *world, reel_entity entity, kind kind)
{
    return reel_entity_get(world->manager, entity, world->components[kind]);
}

TEST(equal_shared_values_are_kept_once_and_partition_allocations)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[9];
    for (size_t at = 0; at < COUNT_OF(entities); at++) {
        entities[at] = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
        ASSERT_OK(set_number(&world, entities[at], CONSTANT, (int32_t)at % 3));
    }
    ASSERT_OK(reel_entity_add(world.manager, entities[3], world.components[RED], REEL_THIS));
    ck_assert_ptr_eq(cell_of(&world, entities[0], CONSTANT),
                     cell_of(&world, entities[3], CONSTANT));
    ck_assert_ptr_ne(cell_of(&world, entities[0], CONSTANT),
                     cell_of(&world, entities[1], CONSTANT));
    ck_assert_ptr_null(reel_entity_get_mut(world.manager, entities[0], world.components[CONSTANT]));

    ASSERT_OK(reel_entity_destroy(world.manager, entities[3], REEL_THIS));
    ASSERT_OK(reel_manager_compact(world.manager));
    ck_assert_uint_eq(stats_of(&world).allocations, 3);
    world_close(&world);
}

TEST(a_mutable_shared_value_changes_for_all_and_is_found_by_its_new_bytes)
{
    world world;
    world_open(&world, NULL);
    const reel_entity first = spawn(&world, BIT(MUTABLE), REEL_NO_ENTITY);
    const reel_entity second = spawn(&world, BIT(MUTABLE) | BIT(RED), REEL_NO_ENTITY);
    *(int32_t *)reel_entity_get_mut(world.manager, first, world.components[MUTABLE]) = 7;
    ck_assert_int_eq(get_number(&world, second, MUTABLE), 7);

    const reel_entity third = spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_OK(reel_entity_add(world.manager, third, world.components[MUTABLE], REEL_THIS));
    ck_assert_int_eq(get_number(&world, third, MUTABLE), 0);
    ASSERT_OK(set_number(&world, third, MUTABLE, 7));
    ck_assert_ptr_eq(cell_of(&world, third, MUTABLE), cell_of(&world, first, MUTABLE));
    world_close(&world);
}

TEST(compaction_forgets_shared_values_that_nothing_uses)
{
    world world;
    world_open(&world, NULL);
    reel_query *query = query_of(&world, CONSTANT, REEL_READ);
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    size_t settled = 0;
    for (int32_t number = 0; number < 400; number++) {
        ASSERT_OK(set_number(&world, entity, CONSTANT, number));
        ASSERT_OK(reel_manager_compact(world.manager));
        settled = number == 10 ? stats_of(&world).total_bytes : settled;
    }
    ck_assert_uint_eq(stats_of(&world).total_bytes, settled);
    ck_assert_uint_eq(reel_query_count(query), 1);
    world_close(&world);
}

TEST(an_archetype_handle_carries_its_shared_values)
{
    world world;
    world_open(&world, NULL);
    any_value room;
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.shared =
        &(reel_component_value){world.components[CONSTANT], make_value(CONSTANT, 5, &room)};
    desc.shared_count = 1;
    reel_archetype archetype;
    ASSERT_OK(reel_archetype_register(world.manager, &desc, &archetype));
    ck_assert_uint_ne(archetype.id, archetype_of(&world, BIT(CONSTANT)).id);
    ASSERT_OK(reel_manager_compact(world.manager));
    reel_entity entity;
    ASSERT_OK(reel_entity_create(world.manager, archetype, REEL_NO_ENTITY, &entity));
    ck_assert_int_eq(get_number(&world, entity, CONSTANT), 5);
    world_close(&world);
}

TEST(a_chunk_value_belongs_to_its_allocation)
{
    world world;
    world_open(&world, NULL);
    reel_entity entities[65];
    entities[0] = spawn(&world, BIT(CHUNK), REEL_NO_ENTITY);
    ASSERT_OK(set_number(&world, entities[0], CHUNK, 9));
    for (size_t at = 1; at < COUNT_OF(entities); at++)
        entities[at] = spawn(&world, BIT(CHUNK), REEL_NO_ENTITY);
    ck_assert_int_eq(get_number(&world, entities[63], CHUNK), 9);
    ck_assert_int_eq(get_number(&world, entities[64], CHUNK), 0);

    ASSERT_OK(reel_entity_add(world.manager, entities[0], world.components[SMALL], REEL_THIS));
    ck_assert_int_eq(get_number(&world, entities[0], CHUNK), 0);
    ASSERT_OK(set_number(&world, entities[0], CHUNK, 4));
    ASSERT_OK(reel_entity_destroy(world.manager, entities[0], REEL_THIS));
    ck_assert_int_eq(
        get_number(&world, spawn(&world, BIT(CHUNK) | BIT(SMALL), REEL_NO_ENTITY), CHUNK), 0);
    world_close(&world);
}

TEST_LOOP(hooks_balance_in_every_kind_of_storage, REEL_STORAGE_SHARED_CONST + 1)
{
    world world;
    world_open(&world, NULL);
    reel_component_desc desc = *reel_component_describe(world.manager, world.components[OWNED]);
    desc.name = "hooked";
    desc.storage = (reel_storage)iteration;
    reel_component hooked;
    ASSERT_OK(reel_component_register(world.manager, &desc, &hooked));

    any_value room;
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_OK(reel_entity_add(world.manager, entity, hooked, REEL_THIS));
    ASSERT_OK(reel_entity_set(world.manager, entity, hooked, make_value(OWNED, 3, &room)));
    ck_assert_int_eq(number_in(OWNED, reel_entity_get(world.manager, entity, hooked)), 3);
    for (int count = 0; desc.storage != REEL_STORAGE_UNIQUE && count < 100; count++)
        ASSERT_OK(reel_entity_duplicate(world.manager, entity, REEL_THIS, NULL));
    ASSERT_OK(reel_manager_compact(world.manager));
    ck_assert_int_eq(number_in(OWNED, reel_entity_get(world.manager, entity, hooked)), 3);
    world_close(&world);
}

TEST(a_value_may_come_from_the_storage_that_it_goes_to)
{
    world world;
    world_open(&world, NULL);
    const reel_component owned = world.components[OWNED];
    const reel_entity source = spawn(&world, BIT(OWNED), REEL_NO_ENTITY);
    ASSERT_OK(set_number(&world, source, OWNED, 6));
    const owned_value shallow = *(const owned_value *)cell_of(&world, source, OWNED);
    ASSERT_OK(reel_entity_set(world.manager, source, owned, &shallow));
    for (int count = 0; count < 20; count++) {
        const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
        ASSERT_OK(reel_entity_set(world.manager, entity, owned, cell_of(&world, source, OWNED)));
        ck_assert_int_eq(get_number(&world, entity, OWNED), 6);
    }
    world_close(&world);
}

TEST(a_type_that_cannot_be_copied_is_filled_in_place)
{
    world world;
    world_open(&world, NULL);
    reel_component_desc desc = *reel_component_describe(world.manager, world.components[OWNED]);
    desc.name = "handle";
    desc.copy = NULL;
    reel_component handle;
    ASSERT_OK(reel_component_register(world.manager, &desc, &handle));
    any_value room;
    const void *value = make_value(OWNED, 1, &room);
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_STATUS(reel_entity_set(world.manager, entity, handle, value), REEL_ERROR_TYPE);
    ASSERT_OK(reel_entity_set(world.manager, entity, handle, NULL));
    ASSERT_STATUS(reel_entity_set(world.manager, entity, handle, value), REEL_ERROR_TYPE);
    ASSERT_STATUS(reel_entity_duplicate(world.manager, entity, REEL_THIS, NULL), REEL_ERROR_TYPE);
    ASSERT_MESSAGE(&world, "cannot copy \"handle\"");

    reel_commands *commands;
    ASSERT_OK(reel_commands_create(world.manager, &commands));
    ASSERT_STATUS(reel_commands_set(commands, entity, handle, value), REEL_ERROR_TYPE);
    reel_commands_destroy(commands);
    ck_assert_int_eq(world.owned_count, 1);
    world_close(&world);
}

static void try_a_change(void *context, void *value)
{
    (void)value;
    const world *world = context;
    ASSERT_STATUS(reel_entity_create(world->manager, (reel_archetype){1}, REEL_NO_ENTITY, NULL),
                  REEL_ERROR_LOCKED);
}

TEST(a_hook_cannot_change_the_manager)
{
    world world;
    world_open(&world, NULL);
    reel_component_desc desc = reel_component_defaults();
    desc.name = "meddler";
    desc.value_size = 4;
    desc.construct = desc.destroy = try_a_change;
    desc.context = &world;
    reel_component meddler;
    ASSERT_OK(reel_component_register(world.manager, &desc, &meddler));
    for (int round = 0; round < 3; round++) {
        const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
        ASSERT_OK(reel_entity_add(world.manager, entity, meddler, REEL_THIS));
        ASSERT_OK(reel_entity_set(world.manager, entity, meddler, NULL));
        ASSERT_OK(reel_entity_destroy(world.manager, entity, REEL_THIS));
    }
    ASSERT_MESSAGE(&world, "the structure is locked");
    world_close(&world);
}

TEST(a_unique_component_has_one_holder)
{
    world world;
    world_open(&world, NULL);
    const reel_component unique = world.components[UNIQUE];
    any_value room;
    ASSERT_SAME_ENTITY(reel_unique_entity(world.manager, unique), REEL_NO_ENTITY);
    ASSERT_OK(reel_unique_set(world.manager, unique, make_value(UNIQUE, 1, &room)));
    const reel_entity holder = reel_unique_entity(world.manager, unique);
    ck_assert_int_eq(get_number(&world, holder, UNIQUE), 1);
    ASSERT_OK(reel_unique_set(world.manager, unique, make_value(UNIQUE, 2, &room)));
    ck_assert_int_eq(get_number(&world, holder, UNIQUE), 2);

    const reel_entity other = spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_STATUS(set_number(&world, other, UNIQUE, 3), REEL_ERROR_DUPLICATE);
    ASSERT_MESSAGE(&world, "world: \"unique\" is unique, and entity 1.1 has it");
    ASSERT_OK(reel_entity_destroy(world.manager, holder, REEL_THIS));
    ASSERT_OK(set_number(&world, other, UNIQUE, 3));
    ASSERT_SAME_ENTITY(reel_unique_entity(world.manager, unique), other);
    ASSERT_STATUS(reel_unique_set(world.manager, world.components[SMALL], NULL), REEL_ERROR_TYPE);
    world_close(&world);
}

TEST(masks_are_tested_for_all_or_any)
{
    world world;
    world_open(&world, NULL);
    const reel_entity entity = spawn(&world, BIT(SMALL) | BIT(RED), REEL_NO_ENTITY);
    const reel_manager *manager = world.manager;
    ck_assert(reel_entity_has_all(manager, entity, mask_of(&world, BIT(SMALL) | BIT(RED))));
    ck_assert(!reel_entity_has_all(manager, entity, mask_of(&world, BIT(SMALL) | BIT(BLUE))));
    ck_assert(reel_entity_has_any(manager, entity, mask_of(&world, BIT(RED) | BIT(BLUE))));
    ck_assert(!reel_entity_has_any(manager, entity, mask_of(&world, BIT(KEY) | BIT(BLUE))));
    ck_assert(!reel_entity_has_all(manager, REEL_NO_ENTITY, REEL_NO_COMPONENTS));
    ck_assert_ptr_null(cell_of(&world, entity, RED));
    world_close(&world);
}

TEST(an_entity_prints_with_its_components)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    const reel_entity entity = spawn(&world, BIT(RED) | BIT(SMALL), REEL_NO_ENTITY);
    const reel_component_value values[] = {
        {reel_component_find(manager, "reel.quat"), (float[]){0, 0, 0, 1}},
        {reel_component_find(manager, "reel.vec3"), (float[]){1, 2, 3}},
        {reel_component_find(manager, "reel.double"), &(double){0.25}},
        {reel_component_find(manager, "reel.float"), &(float){1.5F}},
        {reel_component_find(manager, "reel.int"), &(int32_t){-4}},
        {reel_component_find(manager, "reel.bool"), &(bool){true}}};
    ASSERT_OK(reel_entity_set_values(manager, entity, values, COUNT_OF(values), REEL_THIS));
    text printed = {0};
    ASSERT_OK(reel_entity_print(manager, entity, text_writer(&printed)));
    ck_assert_str_eq(printed.bytes,
                     "entity 1.1 {reel.bool: true, reel.int: -4, reel.float: 1.5, reel.double: "
                     "0.25, reel.vec3: 1 2 3, reel.quat: 0 0 0 1, small, red}");
    printed.size = sizeof printed.bytes - 20;
    ASSERT_STATUS(reel_entity_print(manager, entity, text_writer(&printed)), REEL_ERROR_IO);
    world_close(&world);
}

typedef struct health {
    int points;
} health;

REEL_TYPED_COMPONENT(health, health);

TEST(typed_access_adds_gets_replaces_and_removes)
{
    world world;
    world_open(&world, NULL);
    health_component component;
    ASSERT_OK(health_register(world.manager, &component));
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    ASSERT_OK(health_add(world.manager, entity, component, (health){3}));
    ASSERT_STATUS(health_add(world.manager, entity, component, (health){4}), REEL_ERROR_DUPLICATE);
    ASSERT_MESSAGE(&world, "world: entity 1.1 has \"health\" already");
    ck_assert_int_eq(health_get(world.manager, entity, component)->points, 3);
    ASSERT_OK(health_replace(world.manager, entity, component, (health){5}));
    ck_assert_int_eq(health_get(world.manager, entity, component)->points, 5);
    ASSERT_OK(health_remove(world.manager, entity, component));
    ck_assert(!health_has(world.manager, entity, component));
    world_close(&world);
}

/* A trait that gives each of `bits` a number, or its default for zero. */
static reel_trait trait_of(world *world, const char *name, uint32_t bits, int32_t number,
                           uint32_t required)
{
    any_value room;
    reel_component_value values[KIND_COUNT];
    reel_trait_desc desc = reel_trait_defaults();
    for (kind kind = 0; kind < KIND_COUNT; kind++)
        if (bits & BIT(kind))
            values[desc.value_count++] = (reel_component_value){
                world->components[kind], number != 0 ? make_value(kind, number, &room) : NULL};
    desc.name = name;
    desc.values = values;
    desc.required = mask_of(world, required);
    reel_trait trait;
    ASSERT_OK(reel_trait_register(world->manager, &desc, &trait));
    ck_assert_uint_eq(reel_trait_find(world->manager, name).id, trait.id);
    return trait;
}

TEST(a_template_spawns_with_the_last_value_that_its_traits_give)
{
    world world;
    world_open(&world, NULL);
    const uint32_t body = BIT(SMALL) | BIT(OWNED) | BIT(CONSTANT) | BIT(CHUNK);
    const reel_trait traits[] = {trait_of(&world, "body", body, 1, 0),
                                 trait_of(&world, "strong", BIT(SMALL) | BIT(RED), 2, BIT(OWNED)),
                                 trait_of(&world, "plain", BIT(OWNED) | BIT(WIDE), 0, BIT(RED))};
    reel_template giant;
    ASSERT_STATUS(reel_template_register(world.manager, &traits[1], 1, &giant),
                  REEL_ERROR_NOT_FOUND);
    ASSERT_MESSAGE(&world, "trait \"strong\" requires \"owned\"");
    ASSERT_OK(reel_template_register(world.manager, traits, COUNT_OF(traits), &giant));

    const reel_entity parent = spawn(&world, 0, REEL_NO_ENTITY);
    reel_entity giants[100];
    ASSERT_OK(reel_template_spawn(world.manager, giant, parent, COUNT_OF(giants), giants));
    for (size_t at = 0; at < COUNT_OF(giants); at++) {
        EXPECT(bits_of(&world, giants[at]) == (body | BIT(RED) | BIT(WIDE)));
        EXPECT(get_number(&world, giants[at], SMALL) == 2);
        EXPECT(get_number(&world, giants[at], OWNED) == 1);
        EXPECT(get_number(&world, giants[at], CONSTANT) == 1);
        EXPECT(get_number(&world, giants[at], CHUNK) == 1);
        EXPECT(get_number(&world, giants[at], WIDE) == 0);
        EXPECT(reel_entity_equal(reel_entity_parent(world.manager, giants[at]), parent));
    }
    world_close(&world);
}
