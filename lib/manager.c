/* Making, freeing and locking a manager. */
#include "lib/entity/pin.h"
#include "lib/query/query.h"
#include "lib/reactive/reactive.h"
#include "lib/storage/slots.h"

/* The manager knows its change log only by a pointer, but the two are allocated together. */
typedef struct whole_manager {
    reel_manager manager;
    reel_changes changes;
} whole_manager;

static void *allocate_counted(void *context, size_t size, size_t alignment)
{
    reel_manager *manager = context;
    void *memory = reel_allocate(&manager->desc.allocator, size, alignment);
    if (memory)
        manager->total_bytes += size;
    return memory;
}

static void release_counted(void *context, void *memory, size_t size)
{
    reel_manager *manager = context;
    manager->total_bytes -= size;
    reel_release(&manager->desc.allocator, memory, size);
}

static reel_status check_desc(const reel_manager_desc *desc, reel_error *error)
{
    if (!desc->name)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the manager's name is null");
    if (!reel_allocator_is_valid(&desc->allocator))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s: the allocator lacks a function",
                         desc->name);
    if (desc->max_rows == 0)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s: max_rows is zero", desc->name);
    return REEL_OK;
}

static reel_manager *make_manager(const reel_manager_desc *desc)
{
    whole_manager *whole = reel_allocate_zeroed(&desc->allocator, 1, sizeof *whole);
    if (!whole)
        return NULL;
    reel_manager *manager = &whole->manager;
    manager->changes = &whole->changes;
    manager->desc = *desc;
    manager->allocator = (reel_allocator){allocate_counted, release_counted, manager};
    manager->total_bytes = sizeof *whole;
    manager->serial = 1;
    manager->variant_id.desc = (reel_component_desc){.value_size = sizeof(uint32_t),
                                                     .alignment = _Alignof(uint32_t),
                                                     .storage = REEL_STORAGE_SPARSE};
    manager->reporter.name = manager->desc.name = reel_string_copy(&manager->allocator, desc->name);
    if (manager->desc.name && reel_slots_start(manager) && reel_archetypes_start(manager) &&
        reel_components_register_builtin(manager) == REEL_OK)
        return manager;
    reel_manager_destroy(manager);
    return NULL;
}

reel_status reel_manager_create(const reel_manager_desc *desc, reel_manager **manager,
                                reel_error *error)
{
    if (!manager)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the place for the manager is null");
    *manager = NULL;
    reel_manager_desc settings = reel_manager_defaults();
    REEL_TRY(reel_desc_read(&settings, desc, "reel_manager_desc", error));
    REEL_TRY(check_desc(&settings, error));
    *manager = make_manager(&settings);
    if (!*manager)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "%s: out of memory", settings.name);
    return REEL_OK;
}

static void release_storage(reel_manager *manager)
{
    const reel_allocator *allocator = &manager->allocator;
    /* Destroy hooks may ask about other entities, whose allocations may have gone already. */
    manager->slot_count = 0;
    for (size_t id = manager->archetypes.count; id-- > 0;)
        if (manager->archetypes.items[id])
            reel_archetype_free(manager, manager->archetypes.items[id]);
    reel_shared_collect(manager);
    reel_components_release(manager);
    reel_slots_release(manager);
    reel_pool_clear(allocator, &manager->pool);
    REEL_ARRAY_RELEASE(allocator, &manager->pool.by_lines);
    REEL_ARRAY_RELEASE(allocator, &manager->archetypes);
    REEL_ARRAY_RELEASE(allocator, &manager->allocations);
    REEL_ARRAY_RELEASE(allocator, &manager->free_allocations);
    REEL_ARRAY_RELEASE(allocator, &manager->written);
    REEL_ARRAY_RELEASE(allocator, &manager->shared);
    reel_table_release(allocator, &manager->archetypes_by_hash);
    reel_table_release(allocator, &manager->shared_by_hash);
}

void reel_manager_destroy(reel_manager *manager)
{
    if (!manager)
        return;
    const reel_allocator *allocator = &manager->allocator;
    reel_change_begin(manager);
    reel_retains_release(manager);
    reel_changes_release(manager);
    reel_waiting_release(manager);
    reel_templates_release(manager);
    reel_queries_release(manager);
    release_storage(manager);
    REEL_ARRAY_RELEASE(allocator, &manager->selection);
    REEL_ARRAY_RELEASE(allocator, &manager->members);
    reel_arena_release(allocator, &manager->staged);
    reel_string_release(allocator, (char *)manager->desc.name);

    const reel_allocator host = manager->desc.allocator;
    reel_release(&host, manager, sizeof(whole_manager));
}

const char *reel_manager_message(const reel_manager *manager)
{
    return manager ? manager->reporter.error.message : "the manager is null";
}

reel_status reel_manager_lock(reel_manager *manager)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    reel_lock_enter(manager);
    return REEL_OK;
}

reel_status reel_manager_unlock(reel_manager *manager)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    if (!reel_is_locked(manager))
        return REEL_REFUSE(manager, REEL_ERROR_PHASE, "cannot unlock: it is not locked");
    if (!reel_reference_drop(&manager->locks) || !manager->is_watched)
        return REEL_OK;
    return reel_changes_report(manager);
}

bool reel_manager_is_locked(const reel_manager *manager)
{
    return manager && reel_is_locked(manager);
}

uint64_t reel_manager_checkpoint(reel_manager *manager)
{
    return manager ? ck_pr_faa_64(&manager->serial, 1) : 0;
}
