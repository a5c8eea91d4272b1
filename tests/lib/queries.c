/* Queries, views, write serials and the lock. */
#include "tests/lib/world.h"

typedef struct tally {
    world *world;
    size_t views, rows, with_second;
    uint64_t since;
} tally;

static void count(void *context, const reel_view *view)
{
    tally *tally = context;
    tally->views++;
    tally->rows += view->count;
    tally->with_second += reel_view_has(view, 1) ? view->count : 0;
}

static reel_query *make_query(reel_manager *manager, const reel_query_term *terms, size_t count)
{
    reel_query_desc desc = reel_query_defaults();
    desc.terms = terms;
    desc.term_count = count;
    reel_query *query;
    ASSERT_OK(reel_query_create(manager, &desc, &query));
    return query;
}

static void create(reel_manager *manager, reel_component_mask mask, size_t count,
                   reel_entity *entities)
{
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = mask;
    reel_archetype archetype;
    ASSERT_OK(reel_archetype_register(manager, &desc, &archetype));
    ASSERT_OK(reel_entities_create(manager, archetype, REEL_NO_ENTITY, count, entities));
}

static void add_one(void *context, const reel_view *view)
{
    (void)context;
    float *values = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        values[row] += 1;
}

TEST(of_100_floats_200_ints_and_150_of_both_a_query_on_floats_touches_250)
{
    reel_manager *manager;
    ASSERT_OK(reel_manager_create(NULL, &manager, NULL));
    const reel_component real = reel_component_find(manager, "reel.float");
    const reel_component whole = reel_component_find(manager, "reel.int");
    reel_entity entities[450];
    create(manager, REEL_COMPONENTS(real), 100, entities);
    reel_query *query = make_query(manager, &(reel_query_term){real, REEL_WRITE, REEL_ALL}, 1);
    create(manager, REEL_COMPONENTS(whole), 200, entities + 100);
    create(manager, REEL_COMPONENTS(real, whole), 150, entities + 300);

    ASSERT_OK(reel_query_each(query, add_one, NULL));
    size_t touched_once = 0;
    for (size_t at = 0; at < COUNT_OF(entities); at++) {
        const float *value = reel_entity_get(manager, entities[at], real);
        touched_once += value && *value == 1;
    }
    ck_assert_uint_eq(touched_once, 250);
    ck_assert_uint_eq(reel_query_count(query), 250);
    reel_manager_destroy(manager);
}

TEST(terms_ask_for_all_any_none_or_nothing)
{
    world world;
    world_open(&world, NULL);
    const reel_component *is = world.components;
    const reel_query_term terms[] = {{is[SMALL], REEL_READ, REEL_ALL},
                                     {is[TRIPLE], REEL_READ, REEL_OPTIONAL},
                                     {is[WIDE], REEL_READ, REEL_ANY},
                                     {is[OWNED], REEL_READ, REEL_ANY},
                                     {is[RED], REEL_READ, REEL_NONE}};
    reel_query *query = make_query(world.manager, terms, COUNT_OF(terms));
    for (uint32_t bits = 0; bits < BIT(BLUE); bits++)
        spawn(&world, bits, REEL_NO_ENTITY);
    tally tally = {0};
    ASSERT_OK(reel_query_each(query, count, &tally));
    ck_assert_uint_eq(tally.rows, 6); /* Three ways to have WIDE or OWNED, with TRIPLE or not. */
    ck_assert_uint_eq(tally.with_second, 3);
    ASSERT_OK(reel_query_destroy(query));
    world_close(&world);
}

static bool has_changed(void *context, const reel_view *view)
{
    return reel_view_changed(view, 0, ((tally *)context)->since);
}

static reel_query *query_changed(tally *tally, kind kind)
{
    reel_query_desc desc = reel_query_defaults();
    desc.terms = &(reel_query_term){tally->world->components[kind], REEL_READ, REEL_ALL};
    desc.term_count = 1;
    desc.filter = has_changed;
    desc.filter_context = tally;
    reel_query *query;
    ASSERT_OK(reel_query_create(tally->world->manager, &desc, &query));
    return query;
}

TEST(a_filter_on_write_serials_skips_what_has_not_changed)
{
    world world;
    world_open(&world, NULL);
    tally tally = {.world = &world};
    reel_query *changed = query_changed(&tally, SMALL);
    reel_entity entities[192];
    create(world.manager, mask_of(&world, BIT(SMALL) | BIT(KEY)), COUNT_OF(entities), entities);
    ck_assert_uint_eq(reel_query_count(changed), 192);

    tally.since = reel_manager_checkpoint(world.manager);
    ASSERT_OK(set_number(&world, entities[0], KEY, 1));
    ck_assert_uint_eq(reel_query_count(changed), 0);
    ASSERT_OK(set_number(&world, entities[0], SMALL, 1));
    ck_assert_uint_eq(reel_query_count(changed), 64);
    ck_assert(reel_entity_get_mut(world.manager, entities[64], world.components[SMALL]));
    ck_assert_uint_eq(reel_query_count(changed), 128);

    tally.since = reel_manager_checkpoint(world.manager);
    ASSERT_OK(reel_entity_destroy(world.manager, entities[128], REEL_THIS));
    ASSERT_OK(reel_query_destroy_entities(changed, REEL_BOTH));
    ck_assert_uint_eq(stats_of(&world).entities, 128);
    world_close(&world);
}

TEST(a_write_to_a_shared_value_changes_every_allocation_that_has_it)
{
    world world;
    world_open(&world, NULL);
    tally tally = {.world = &world};
    reel_query *changed = query_changed(&tally, MUTABLE);
    const reel_entity entity = spawn(&world, BIT(MUTABLE), REEL_NO_ENTITY);
    spawn(&world, BIT(MUTABLE) | BIT(RED), REEL_NO_ENTITY);
    ASSERT_OK(set_number(&world, spawn(&world, 0, REEL_NO_ENTITY), MUTABLE, 8));
    tally.since = reel_manager_checkpoint(world.manager);
    ck_assert(reel_entity_get_mut(world.manager, entity, world.components[MUTABLE]));
    ck_assert_uint_eq(reel_query_count(changed), 2);
    world_close(&world);
}

static void check_slices(void *context, const reel_view *view)
{
    const world *world = context;
    const reel_view tail = reel_view_slice(view, 1, UINT32_MAX);
    EXPECT(tail.count == view->count - 1 && reel_view_slice(view, view->count + 5, 1).count == 0);
    const int32_t *triples = reel_view_read(&tail, 0);
    for (size_t row = 0; row < tail.count; row++)
        EXPECT(triples + 3 * row ==
               reel_entity_get(world->manager, tail.entities[row], world->components[TRIPLE]));
    EXPECT(!reel_view_read(view, 1) && !reel_view_has(view, 1) && !reel_view_changed(view, 1, 0));
}

TEST(a_list_is_shown_in_runs_of_neighbours)
{
    world world;
    world_open(&world, NULL);
    reel_entity e[10];
    create(world.manager, mask_of(&world, BIT(TRIPLE)), COUNT_OF(e), e);
    const reel_entity other = spawn(&world, BIT(SMALL), REEL_NO_ENTITY);
    ASSERT_OK(reel_entity_destroy(world.manager, e[9], REEL_THIS));
    const reel_entity list[] = {e[2], e[3], e[4], other, e[1], e[9], e[7], e[8]};
    reel_query *query = query_of(&world, TRIPLE, REEL_READ);
    tally tally = {0};
    ASSERT_OK(reel_query_each_of(query, list, COUNT_OF(list), count, &tally));
    ck_assert_uint_eq(tally.rows, 6);
    ck_assert_uint_eq(tally.views, 3);
    ASSERT_OK(reel_query_each_of(query, list, COUNT_OF(list), check_slices, &world));
    world_close(&world);
}

static void write_term(void *context, const reel_view *view)
{
    ck_assert_ptr_null(reel_view_write(view, *(const size_t *)context));
}

TEST(writing_what_was_declared_read_only_is_an_error)
{
    world world;
    world_open(&world, NULL);
    spawn(&world, BIT(SMALL) | BIT(RED), REEL_NO_ENTITY);
    reel_query *query = query_of(&world, SMALL, REEL_READ);
    ASSERT_STATUS(reel_query_each(query, write_term, &(size_t){0}), REEL_ERROR_ACCESS);
    ASSERT_MESSAGE(&world, "world: cannot write \"small\": the query declares it read-only");
    ASSERT_STATUS(reel_query_each(query, write_term, &(size_t){1}), REEL_ERROR_ACCESS);
    ASSERT_OK(reel_query_each(query, count, &(tally){0}));
    ASSERT_OK(reel_query_each(query_of(&world, RED, REEL_WRITE), write_term, &(size_t){0}));
    world_close(&world);
}

static void try_changes(void *context, const reel_view *view)
{
    world *world = context;
    const reel_entity entity = view->entities[0];
    ASSERT_STATUS(reel_entity_add(world->manager, entity, world->components[RED], REEL_THIS),
                  REEL_ERROR_LOCKED);
    ASSERT_MESSAGE(world, "world: cannot add \"red\" on entity 1.1: the structure is locked");
    ASSERT_STATUS(reel_entity_destroy(world->manager, entity, REEL_THIS), REEL_ERROR_LOCKED);
    ASSERT_STATUS(set_number(world, entity, CONSTANT, 1), REEL_ERROR_LOCKED);
    ASSERT_STATUS(set_number(world, entity, KEY, 1), REEL_ERROR_LOCKED);
    ASSERT_OK(set_number(world, entity, OWNED, 5));
}

TEST(iteration_refuses_structural_changes_but_not_writes)
{
    world world;
    world_open(&world, NULL);
    const reel_entity entity = spawn(&world, BIT(OWNED) | BIT(CONSTANT), REEL_NO_ENTITY);
    ASSERT_OK(reel_query_each(query_of(&world, OWNED, REEL_READ), try_changes, &world));
    ck_assert_uint_eq(bits_of(&world, entity), BIT(OWNED) | BIT(CONSTANT));
    ck_assert_int_eq(get_number(&world, entity, OWNED), 5);
    world_close(&world);
}
