/* Setting everything up while each allocation in turn fails. The model test does the same to the
 * calls that change entities. */
#include "tests/lib/world.h"

/* At most one allocation fails, so a call that it stops must work when it is made again. */
#define RETRY(call)                                             \
    do {                                                        \
        const reel_status first = (call);                       \
        ASSERT_OK(first == REEL_ERROR_MEMORY ? (call) : first); \
    } while (0)

static void count_change(void *context, reel_manager *manager, const reel_change *change)
{
    (void)manager, (void)change;
    ++*(size_t *)context;
}

static void copy_large(void *context, void *to, const void *from)
{
    memcpy(to, from, *(const size_t *)context);
}

static reel_entity spawn_from_template(reel_manager *manager, reel_component number)
{
    static size_t size = 4096;
    static const char bytes[4096];
    reel_component_desc desc = reel_component_defaults();
    desc.name = "large";
    desc.value_size = size;
    desc.copy = copy_large;
    desc.context = &size;
    reel_component large;
    RETRY(reel_component_register(manager, &desc, &large));
    desc.name = "shared";
    desc.storage = REEL_STORAGE_SHARED;
    reel_component shared;
    RETRY(reel_component_register(manager, &desc, &shared));

    reel_trait_desc trait_desc = reel_trait_defaults();
    trait_desc.name = "numbered";
    trait_desc.values =
        (reel_component_value[]){{number, &(int32_t){7}}, {large, NULL}, {shared, bytes}};
    trait_desc.value_count = 3;
    trait_desc.required = REEL_COMPONENTS(number);
    reel_trait trait;
    reel_template made;
    reel_entity entity;
    RETRY(reel_trait_register(manager, &trait_desc, &trait));
    RETRY(reel_template_register(manager, &trait, 1, &made));
    RETRY(reel_template_spawn(manager, made, REEL_NO_ENTITY, 1, &entity));
    RETRY(reel_entity_set(manager, entity, large, bytes));
    return entity;
}

static void follow(reel_manager *manager, reel_component number, reel_entity entity)
{
    size_t heard = 0;
    reel_observer_desc observer = reel_observer_defaults();
    observer.kinds = REEL_GROUP_CREATED | REEL_COMPONENT_REPLACED | REEL_ENTITY_RELEASED;
    observer.notify = count_change;
    observer.context = &heard;
    RETRY(reel_observer_add(manager, &observer, NULL));
    observer.entity = entity;
    RETRY(reel_observer_add(manager, &observer, NULL));

    reel_trigger trigger = {.kinds = REEL_GROUP_UPDATED};
    reel_collector *collector;
    RETRY(reel_entity_group_get(manager, &(reel_matcher){.all = {&number, 1}}, &trigger.group));
    RETRY(reel_collector_create(manager, &trigger, 1, &collector));
    reel_index_desc desc = reel_index_defaults();
    desc.name = "by number";
    desc.component = number;
    reel_index *index;
    RETRY(reel_index_create(manager, &desc, &index));

    const int32_t key = 8;
    reel_commands *commands;
    reel_entity found;
    RETRY(reel_commands_create(manager, &commands));
    RETRY(reel_commands_set(commands, entity, number, &key));
    RETRY(reel_commands_apply(commands));
    reel_commands_destroy(commands);
    RETRY(reel_index_single(index, (reel_index_key){&key, sizeof key}, &found));
    ASSERT_SAME_ENTITY(found, entity);

    RETRY(reel_entity_retain(manager, entity, "test"));
    RETRY(reel_entity_destroy(manager, entity, REEL_THIS));
    RETRY(reel_entity_release(manager, entity, "test"));
    ck_assert_uint_eq(heard, 1 + 2 + 2);
    ASSERT_OK(reel_observer_remove_all(manager));
}

static void use_everything(test_heap *heap)
{
    reel_manager_desc desc = reel_manager_defaults();
    desc.allocator = test_heap_allocator(heap);
    desc.check_retains = true;
    reel_manager *manager;
    RETRY(reel_manager_create(&desc, &manager, NULL));
    const reel_component number = reel_component_find(manager, "reel.int");
    reel_query *everything;
    RETRY(reel_query_create(manager, NULL, &everything));
    follow(manager, number, spawn_from_template(manager, number));

    reel_archetype empty;
    RETRY(reel_archetype_register(manager, NULL, &empty));
    RETRY(reel_archetype_reserve(manager, empty, 1100));
    RETRY(reel_entities_create(manager, empty, REEL_NO_ENTITY, 2100, NULL));
    ck_assert_uint_eq(reel_query_count(everything), 2100);
    RETRY(reel_manager_reset(manager));
    assert_invariants(manager);
    reel_manager_destroy(manager);
}

TEST(each_allocation_can_fail_without_harm)
{
    size_t skipped = 0;
    for (;; skipped++) {
        test_heap heap = {0};
        test_heap_fail_at(&heap, skipped);
        use_everything(&heap);
        ASSERT_NO_LEAKS(&heap);
        if (heap.failures == 0)
            break;
    }
    ck_assert_uint_gt(skipped, 100);
}
