/* Sparse components. The model's tests run with them too. */
#include "tests/lib/world.h"

#include <stdio.h>

enum {
    COUNT = 10
};

static void open_with_rows(world *world, reel_entity entities[COUNT])
{
    world_open_sparse(world, NULL, BIT(TRIPLE) | BIT(RED));
    ASSERT_OK(reel_entities_create(world->manager, archetype_of(world, BIT(SMALL)), REEL_NO_ENTITY,
                                   COUNT, entities));
}

TEST(adding_and_removing_move_no_value_and_start_from_the_default)
{
    world world;
    reel_entity entities[COUNT];
    open_with_rows(&world, entities);
    const reel_component triple = world.components[TRIPLE];
    const void *before = reel_entity_get(world.manager, entities[3], world.components[SMALL]);
    for (int round = 0; round < 3; round++) {
        ASSERT_OK(reel_entity_add(world.manager, entities[3], triple, REEL_THIS));
        ck_assert_int_eq(get_number(&world, entities[3], TRIPLE), 0);
        ck_assert_ptr_eq(reel_entity_get(world.manager, entities[3], world.components[SMALL]),
                         before);
        ck_assert_ptr_null(reel_entity_get(world.manager, entities[4], triple));
        ASSERT_OK(set_number(&world, entities[3], TRIPLE, 7));
        ASSERT_OK(reel_entity_remove(world.manager, entities[3], triple, REEL_THIS));
        ck_assert_uint_eq(bits_of(&world, entities[3]), BIT(SMALL));
    }
    world_close(&world);
}

static void note_view(void *context, const reel_view *view)
{
    text *seen = context;
    seen->size +=
        (size_t)snprintf(seen->bytes + seen->size, sizeof seen->bytes - seen->size, "%u+%u%s ",
                         view->first, view->count, reel_view_read(view, 0) ? "" : "-");
}

TEST(a_view_ends_only_where_a_sparse_term_changes)
{
    world world;
    reel_entity entities[COUNT];
    open_with_rows(&world, entities);
    for (int at = 2; at < COUNT; at += at == 4 ? 4 : 1)
        ASSERT_OK(set_number(&world, entities[at], TRIPLE, at));
    const struct {
        kind kind;
        reel_match match;
        const char *views;
        size_t count;
    } cases[] = {{SMALL, REEL_ALL, "0+10 ", 10},
                 {TRIPLE, REEL_ALL, "2+3 8+2 ", 5},
                 {TRIPLE, REEL_NONE, "0+2- 5+3- ", 5},
                 {TRIPLE, REEL_OPTIONAL, "0+2- 2+3 5+3- 8+2 ", 10}};
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        reel_query_desc desc = reel_query_defaults();
        desc.terms =
            &(reel_query_term){world.components[cases[at].kind], REEL_READ, cases[at].match};
        desc.term_count = 1;
        reel_query *query;
        text seen = {0};
        ASSERT_OK(reel_query_create(world.manager, &desc, &query));
        ASSERT_OK(reel_query_each(query, note_view, &seen));
        ck_assert_str_eq(seen.bytes, cases[at].views);
        ck_assert_uint_eq(reel_query_count(query), cases[at].count);
    }
    world_close(&world);
}

TEST(hooks_and_a_thirty_third_type_are_refused)
{
    world world;
    world_open(&world, NULL);
    reel_component_desc desc = *reel_component_describe(world.manager, world.components[OWNED]);
    char name[] = "sparse A";
    reel_component component;
    desc.name = name;
    desc.storage = REEL_STORAGE_SPARSE;
    ASSERT_STATUS(reel_component_register(world.manager, &desc, &component), REEL_ERROR_ARGUMENT);
    ASSERT_MESSAGE(&world, "no hook but format");

    desc =
        (reel_component_desc){sizeof desc, name, sizeof(int32_t), .storage = REEL_STORAGE_SPARSE};
    const reel_entity entity = spawn(&world, BIT(OWNED), REEL_NO_ENTITY);
    for (int32_t count = 0; count < 32; count++, name[7]++) {
        ASSERT_OK(reel_component_register(world.manager, &desc, &component));
        ASSERT_OK(reel_entity_set(world.manager, entity, component, &count));
    }
    ck_assert_int_eq(*(const int32_t *)reel_entity_get(world.manager, entity, component), 31);
    ASSERT_STATUS(reel_component_register(world.manager, &desc, &component), REEL_ERROR_LIMIT);
    world_close(&world);
}

TEST(a_list_of_values_has_null_for_what_is_missing)
{
    world world;
    reel_entity entities[3 * COUNT] = {[COUNT] = {UINT32_MAX, 1}};
    const void *values[3 * COUNT];
    open_with_rows(&world, entities + 2 * COUNT);
    entities[0] = entities[2 * COUNT + 1];
    ASSERT_OK(set_number(&world, entities[0], TRIPLE, 5));
    ASSERT_OK(set_number(&world, entities[3 * COUNT - 1], TRIPLE, 6));
    reel_entities_get(world.manager, entities, COUNT_OF(entities), world.components[TRIPLE],
                      values);
    for (size_t at = 0; at < COUNT_OF(entities); at++) {
        const int32_t expected = at == 0 || at == 2 * COUNT + 1 ? 5 : at == 3 * COUNT - 1 ? 6 : -1;
        ck_assert_int_eq(values[at] ? number_in(TRIPLE, values[at]) : -1, expected);
    }
    world_close(&world);
}
