/* Null pointers, stale handles, bad descriptions and calls under the lock. */
#include "tests/lib/world.h"

#define ASSERT_BAD(call) ASSERT_STATUS(call, REEL_ERROR_ARGUMENT)
#define ASSERT_STALE(call) ASSERT_STATUS(call, REEL_ERROR_STALE)

static const reel_component unknown = {999};

/* Every call that changes one entity, each of which must give the same refusal. */
static void change_entity(reel_manager *manager, reel_entity entity, reel_component component,
                          reel_status expected)
{
    const reel_component_mask mask = {&component, 1};
    const reel_component_value value = {component, NULL};
    ASSERT_STATUS(reel_entity_add(manager, entity, component, REEL_THIS), expected);
    ASSERT_STATUS(reel_entity_remove(manager, entity, component, REEL_THIS), expected);
    ASSERT_STATUS(reel_entity_change(manager, entity, mask, mask, REEL_THIS), expected);
    ASSERT_STATUS(reel_entities_change(manager, &entity, 1, mask, mask), expected);
    ASSERT_STATUS(reel_entity_set(manager, entity, component, NULL), expected);
    ASSERT_STATUS(reel_entity_insert(manager, entity, component, NULL), expected);
    ASSERT_STATUS(reel_entity_set_values(manager, entity, &value, 1, REEL_THIS), expected);
    ASSERT_STATUS(reel_entity_copy(manager, entity, entity, mask, REEL_THIS), expected);
}

static void change_life(reel_manager *manager, reel_entity entity, reel_status expected)
{
    const reel_archetype empty = {1};
    ASSERT_STATUS(reel_entity_create(manager, empty, entity, NULL), expected);
    ASSERT_STATUS(reel_entities_create(manager, empty, entity, 2, NULL), expected);
    ASSERT_STATUS(reel_entity_duplicate(manager, entity, REEL_THIS, NULL), expected);
    ASSERT_STATUS(reel_entity_destroy(manager, entity, REEL_THIS), expected);
    ASSERT_STATUS(reel_entities_destroy(manager, &entity, 1, REEL_THIS), expected);
    ASSERT_STATUS(reel_entity_remove_all(manager, entity, REEL_THIS), expected);
    ASSERT_STATUS(reel_entity_set_parent(manager, entity, REEL_NO_ENTITY), expected);
    ASSERT_STATUS(reel_entity_retain(manager, entity, NULL), expected);
}

/* Every call that changes a manager, with nothing to work on. */
static void change_manager(reel_manager *manager, reel_status expected)
{
    ASSERT_STATUS(reel_component_register(manager, NULL, NULL), expected);
    ASSERT_STATUS(reel_archetype_register(manager, NULL, NULL), expected);
    ASSERT_STATUS(reel_query_create(manager, NULL, NULL), expected);
    ASSERT_STATUS(reel_trait_register(manager, NULL, NULL), expected);
    ASSERT_STATUS(reel_template_register(manager, NULL, 0, NULL), expected);
    ASSERT_STATUS(reel_observer_add(manager, NULL, NULL), expected);
    ASSERT_STATUS(reel_collector_create(manager, NULL, 0, NULL), expected);
    ASSERT_STATUS(reel_index_create(manager, NULL, NULL), expected);
}

static void tend_manager(reel_manager *manager, reel_status expected)
{
    ASSERT_STATUS(reel_archetype_reserve(manager, (reel_archetype){1}, 1), expected);
    ASSERT_STATUS(reel_template_spawn(manager, (reel_template){1}, REEL_NO_ENTITY, 1, NULL),
                  expected);
    ASSERT_STATUS(reel_manager_compact(manager), expected);
    ASSERT_STATUS(reel_manager_clear_pools(manager), expected);
    ASSERT_STATUS(reel_manager_reset(manager), expected);
    ASSERT_STATUS(reel_observer_remove(manager, (reel_observer){0}), expected);
    ASSERT_STATUS(reel_observer_remove_all(manager), expected);
    ASSERT_STATUS(reel_entity_release(manager, REEL_NO_ENTITY, NULL), expected);
}

static void ask_about(reel_manager *manager, reel_entity entity)
{
    const reel_component component = {1};
    ck_assert(!reel_entity_is_alive(manager, entity) &&
              !reel_entity_has(manager, entity, component));
    ck_assert(!reel_entity_get(manager, entity, component));
    ck_assert(!reel_entity_get_mut(manager, entity, component));
    ck_assert(!reel_entity_has_any(manager, entity, REEL_COMPONENTS(component)));
    ck_assert_uint_eq(reel_entity_components(manager, entity).count, 0);
    ck_assert_uint_eq(reel_entity_parent(manager, entity).index, 0);
    ck_assert_uint_eq(reel_entity_first_child(manager, entity).index, 0);
    ck_assert_uint_eq(reel_entity_next_sibling(manager, entity).index, 0);
    ck_assert_uint_eq(reel_entity_walk(manager, entity, REEL_NO_ENTITY, REEL_CHILD_FIRST).index, 0);
}

TEST(a_null_object_is_refused_or_ignored)
{
    const reel_entity entity = {1, 1};
    change_entity(NULL, entity, unknown, REEL_ERROR_ARGUMENT);
    change_life(NULL, entity, REEL_ERROR_ARGUMENT);
    change_manager(NULL, REEL_ERROR_ARGUMENT);
    tend_manager(NULL, REEL_ERROR_ARGUMENT);
    ask_about(NULL, entity);
    ASSERT_BAD(reel_manager_create(NULL, NULL, NULL));
    ASSERT_BAD(reel_manager_lock(NULL));
    ASSERT_BAD(reel_manager_unlock(NULL));
    ASSERT_BAD(reel_manager_measure(NULL, NULL));
    ASSERT_BAD(reel_manager_print_retained(NULL, (reel_writer){0}));
    ASSERT_BAD(reel_entity_print(NULL, entity, (reel_writer){0}));
    ASSERT_BAD(reel_unique_set(NULL, unknown, NULL));
    ASSERT_BAD(reel_query_each(NULL, NULL, NULL));
    ASSERT_BAD(reel_query_each_of(NULL, NULL, 0, NULL, NULL));
    ASSERT_BAD(reel_query_change(NULL, REEL_NO_COMPONENTS, REEL_NO_COMPONENTS));
    ASSERT_BAD(reel_query_destroy_entities(NULL, REEL_THIS));
    ASSERT_BAD(reel_commands_create(NULL, NULL));
    ASSERT_BAD(reel_commands_set(NULL, entity, unknown, NULL));
    ASSERT_BAD(reel_commands_apply(NULL));
    ASSERT_BAD(reel_entity_group_get(NULL, NULL, NULL));
    ASSERT_BAD(reel_entity_group_single(NULL, NULL));
    ASSERT_BAD(reel_collector_set_active(NULL, true));
    ASSERT_BAD(reel_collector_entities(NULL, NULL, NULL));
    ASSERT_BAD(reel_index_entities(NULL, (reel_index_key){0}, NULL, NULL));
    ASSERT_BAD(reel_index_single(NULL, (reel_index_key){0}, NULL));

    reel_manager_destroy(NULL);
    reel_commands_clear(NULL);
    reel_commands_destroy(NULL);
    ASSERT_OK(reel_query_destroy(NULL));
    ASSERT_OK(reel_collector_destroy(NULL));
    ASSERT_OK(reel_index_destroy(NULL));
    ck_assert(reel_manager_message(NULL) && reel_commands_message(NULL));
    ck_assert(!reel_manager_is_locked(NULL) && !reel_manager_checkpoint(NULL));
    ck_assert(!reel_component_find(NULL, "").id && !reel_component_describe(NULL, unknown));
    ck_assert(!reel_trait_find(NULL, "").id && !reel_index_find(NULL, ""));
    ck_assert(!reel_query_count(NULL) && !reel_unique_entity(NULL, unknown).index);
    ck_assert(!reel_entity_group_query(NULL) && !reel_entity_group_contains(NULL, entity));
    ck_assert(!reel_entity_group_entities(NULL, NULL, 0));
    ck_assert(!reel_view_write(NULL, 0) && !reel_view_slice(NULL, 0, 1).count);
}

TEST(stale_handles_are_refused_by_name)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    const reel_entity dead = spawn(&world, 0, REEL_NO_ENTITY);
    const reel_entity alive = spawn(&world, 0, dead);
    ASSERT_OK(reel_entity_destroy(manager, dead, REEL_THIS));
    const reel_entity stale[] = {dead, {0, 1}, {1, 0}, {5000, 1}, {UINT32_MAX, UINT32_MAX}};
    for (size_t at = 0; at < COUNT_OF(stale); at++) {
        change_entity(manager, stale[at], world.components[SMALL], REEL_ERROR_STALE);
        change_life(manager, stale[at], REEL_ERROR_STALE);
        ask_about(manager, stale[at]);
        ASSERT_STALE(reel_entity_set_parent(manager, alive, stale[at]));
    }
    ask_about(manager, REEL_NO_ENTITY);
    ASSERT_STALE(set_number(&world, dead, SMALL, 1));
    ASSERT_MESSAGE(&world, "world: cannot set \"small\" on entity 1.1: it is not alive");
    ASSERT_STALE(reel_entities_destroy(manager, (reel_entity[]){alive, dead}, 2, REEL_THIS));
    ck_assert(reel_entity_is_alive(manager, alive));

    change_entity(manager, alive, unknown, REEL_ERROR_STALE);
    ASSERT_OK(
        reel_entity_change(manager, alive, REEL_NO_COMPONENTS, REEL_NO_COMPONENTS, REEL_THIS));
    change_entity(manager, alive, (reel_component){0}, REEL_ERROR_STALE);
    ASSERT_STALE(reel_entity_create(manager, (reel_archetype){0}, REEL_NO_ENTITY, NULL));
    ASSERT_STALE(reel_archetype_reserve(manager, (reel_archetype){99}, 1));
    ASSERT_STALE(reel_template_register(manager, &(reel_trait){0}, 1, &(reel_template){0}));
    ASSERT_STALE(reel_template_spawn(manager, (reel_template){0}, REEL_NO_ENTITY, 1, NULL));
    ASSERT_STALE(reel_observer_remove(manager, (reel_observer){0}));
    world_close(&world);
}

TEST(the_lock_refuses_every_structural_call)
{
    world world;
    world_open(&world, NULL);
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    reel_query *query = query_of(&world, SMALL, REEL_READ);
    ASSERT_OK(reel_manager_lock(world.manager));
    change_entity(world.manager, entity, world.components[SMALL], REEL_ERROR_LOCKED);
    change_life(world.manager, entity, REEL_ERROR_LOCKED);
    change_manager(world.manager, REEL_ERROR_LOCKED);
    tend_manager(world.manager, REEL_ERROR_LOCKED);
    ASSERT_STATUS(reel_query_destroy(query), REEL_ERROR_LOCKED);
    ASSERT_STATUS(reel_query_destroy_entities(query, REEL_THIS), REEL_ERROR_LOCKED);
    ASSERT_STATUS(
        reel_entity_group_get(world.manager, &(reel_matcher){0}, &(reel_entity_group *){0}),
        REEL_ERROR_LOCKED);
    ASSERT_OK(reel_manager_unlock(world.manager));
    ASSERT_STATUS(reel_manager_unlock(world.manager), REEL_ERROR_PHASE);
    world_close(&world);
}

TEST(bad_arguments_are_refused)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    const reel_component small = world.components[SMALL];
    const reel_entity entity = spawn(&world, 0, REEL_NO_ENTITY);
    change_manager(manager, REEL_ERROR_ARGUMENT);
    ASSERT_BAD(reel_entity_destroy(manager, entity, 0));
    ASSERT_BAD(reel_entity_add(manager, entity, small, 4));
    ASSERT_BAD(reel_entity_duplicate(manager, entity, REEL_CHILDREN, NULL));
    ASSERT_BAD(reel_entities_destroy(manager, NULL, 1, REEL_THIS));
    ASSERT_BAD(reel_entity_change(manager, entity, (reel_component_mask){NULL, 1},
                                  REEL_NO_COMPONENTS, REEL_THIS));
    ASSERT_BAD(reel_manager_measure(manager, &(reel_manager_stats){0}));
    ASSERT_STATUS(reel_entities_create(manager, archetype_of(&world, 0), entity, SIZE_MAX, NULL),
                  REEL_ERROR_LIMIT);
    ASSERT_STATUS(reel_entity_copy(manager, entity, entity, REEL_COMPONENTS(small), REEL_THIS),
                  REEL_ERROR_NOT_FOUND);
    const reel_component_value twice[] = {{small, NULL}, {small, NULL}};
    ASSERT_STATUS(reel_entity_set_values(manager, entity, twice, 2, REEL_THIS),
                  REEL_ERROR_DUPLICATE);

    reel_commands *commands;
    ASSERT_OK(reel_commands_create(manager, &commands));
    ASSERT_BAD(reel_commands_add(commands, entity, small, 0));
    ASSERT_STALE(reel_commands_swap(commands, entity, unknown, small));
    ASSERT_STALE(reel_commands_remove(commands, REEL_NO_ENTITY, small, REEL_THIS));
    ASSERT_STALE(reel_commands_create_entity(commands, (reel_archetype){99}, entity, NULL));
    reel_commands_destroy(commands);
    world_close(&world);
}

TEST(a_bad_component_description_is_explained)
{
    static const struct {
        reel_component_desc desc;
        const char *cause;
    } cases[] = {
        {{.name = ""}, "has no name"},
        {{.name = "a", .value_size = 12, .alignment = 3}, "not a power of two"},
        {{.name = "a", .value_size = 8192, .alignment = 8192}, "up to 4096"},
        {{.name = "a", .value_size = 12, .alignment = 8}, "not a multiple"},
        {{.name = "a", .value_size = SIZE_MAX}, "larger than 16 MiB"},
        {{.name = "a", .storage = REEL_STORAGE_SHARED}, "needs a size"},
        {{.name = "a", .storage = 9}, "not a reel_storage"},
        {{.name = "small"}, "named \"small\" already"},
    };
    world world;
    world_open(&world, NULL);
    reel_component component;
    ASSERT_BAD(reel_component_register(world.manager, &cases[1].desc, &component));
    ASSERT_MESSAGE(&world, "did not come from its defaults function");
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        reel_component_desc desc = cases[at].desc;
        desc.size = sizeof desc;
        ck_assert_int_ne(reel_component_register(world.manager, &desc, &component), REEL_OK);
        ASSERT_MESSAGE(&world, cases[at].cause);
    }
    world_close(&world);
}

TEST(a_bad_manager_description_is_explained)
{
    reel_manager_desc descs[] = {reel_manager_defaults(), reel_manager_defaults(),
                                 reel_manager_defaults()};
    const char *const causes[] = {"name is null", "max_rows is zero", "lacks a function"};
    descs[0].name = NULL;
    descs[1].max_rows = 0;
    descs[2].allocator.release = test_heap_allocator(NULL).release;
    for (size_t at = 0; at < COUNT_OF(descs); at++) {
        reel_manager *manager;
        reel_error error;
        ASSERT_BAD(reel_manager_create(&descs[at], &manager, &error));
        ASSERT_CONTAINS(error.message, causes[at]);
        ck_assert_ptr_null(manager);
    }
}

TEST(descriptions_that_do_not_fit_their_components_are_refused)
{
    world world;
    world_open(&world, NULL);
    reel_manager *manager = world.manager;
    reel_query_term term = {world.components[CONSTANT], REEL_WRITE, REEL_ALL};
    const reel_query_desc query = {.size = sizeof query, .terms = &term, .term_count = 1};
    ASSERT_STATUS(reel_query_create(manager, &query, &(reel_query *){0}), REEL_ERROR_ACCESS);
    term.match = 7;
    ASSERT_BAD(reel_query_create(manager, &query, &(reel_query *){0}));

    reel_archetype_desc archetype = reel_archetype_defaults();
    archetype.shared = &(reel_component_value){world.components[SMALL], NULL};
    archetype.shared_count = 1;
    ASSERT_STATUS(reel_archetype_register(manager, &archetype, &(reel_archetype){0}),
                  REEL_ERROR_TYPE);

    reel_index *index;
    reel_index_desc desc = {
        .size = sizeof desc, .name = "a", .component = world.components[MUTABLE]};
    ASSERT_STATUS(reel_index_create(manager, &desc, &index), REEL_ERROR_TYPE);
    desc.component = world.components[TRIPLE];
    desc.key_offset = desc.key_size = 8;
    ASSERT_BAD(reel_index_create(manager, &desc, &index));
    desc.key_size = 0;
    ASSERT_OK(reel_index_create(manager, &desc, &index));
    ASSERT_STATUS(reel_index_create(manager, &desc, &index), REEL_ERROR_DUPLICATE);

    struct world other;
    world_open(&other, NULL);
    reel_trigger trigger = {group_of(&other, 0, 0, 0), REEL_GROUP_ADDED};
    ASSERT_BAD(reel_collector_create(manager, &trigger, 1, &(reel_collector *){0}));
    ASSERT_MESSAGE(&world, "the group belongs to");
    trigger.kinds = REEL_ENTITY_CREATED;
    ASSERT_BAD(reel_collector_create(other.manager, &trigger, 1, &(reel_collector *){0}));
    world_close(&other);
    world_close(&world);
}
