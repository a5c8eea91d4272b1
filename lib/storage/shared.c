/* Shared values, each kept once and found by its bytes. */
#include "lib/storage/manager.h"

static uint64_t hash_of(const reel_component_type *type, const void *value)
{
    return reel_hash_bytes(type->handle.id, value, type->desc.value_size);
}

/* The table has held all of them before, so this needs no memory. */
static void rebuild_table(reel_manager *manager)
{
    reel_table_clear(&manager->shared_by_hash);
    for (uint32_t at = 0; at < manager->shared.count; at++) {
        reel_shared_value *shared = manager->shared.items[at];
        const uint64_t hash = hash_of(shared->type, shared->data);
        if (hash != shared->hash && shared->type->shared_default == shared)
            shared->type->shared_default = NULL;
        shared->hash = hash;
        (void)reel_table_insert(&manager->allocator, &manager->shared_by_hash, hash, at);
    }
    manager->has_stale_hashes = false;
}

/* Writes in place can make two values equal. A copy from one of them then means that one. */
static reel_shared_value *find(const reel_manager *manager, const reel_component_type *type,
                               const void *value)
{
    const uint64_t hash = hash_of(type, value);
    reel_shared_value *equal = NULL;
    size_t cursor = 0;
    uint32_t at;
    while (reel_table_next(&manager->shared_by_hash, hash, &cursor, &at)) {
        reel_shared_value *shared = manager->shared.items[at];
        if (shared->type != type || memcmp(shared->data, value, type->desc.value_size) != 0)
            continue;
        if (!equal || shared->data == value)
            equal = shared;
    }
    return equal;
}

static void free_value(reel_manager *manager, reel_shared_value *shared)
{
    if (shared->type->shared_default == shared)
        shared->type->shared_default = NULL;
    reel_type_destroy(shared->type, shared->data);
    reel_release(&manager->allocator, shared->data, shared->type->desc.value_size);
    reel_release(&manager->allocator, shared, sizeof *shared);
}

static reel_shared_value *make(reel_manager *manager, reel_component_type *type, const void *value)
{
    const reel_allocator *allocator = &manager->allocator;
    const size_t count = manager->shared.count;
    if (!REEL_ARRAY_RESERVE(allocator, &manager->shared, count + 1) ||
        !reel_table_reserve(allocator, &manager->shared_by_hash, count + 1))
        return NULL;
    reel_shared_value *shared = reel_allocate_zeroed(allocator, 1, sizeof *shared);
    void *data =
        shared ? reel_allocate(allocator, type->desc.value_size, type->desc.alignment) : NULL;
    if (!data) {
        reel_release(allocator, shared, sizeof *shared);
        return NULL;
    }
    reel_type_construct(type, data, value);
    *shared = (reel_shared_value){.type = type, .data = data, .hash = hash_of(type, data)};

    /* What a hook makes can be compared only now. */
    reel_shared_value *equal = find(manager, type, data);
    if (equal) {
        free_value(manager, shared);
        return equal;
    }
    (void)reel_table_insert(allocator, &manager->shared_by_hash, shared->hash, (uint32_t)count);
    manager->shared.items[manager->shared.count++] = shared;
    return shared;
}

reel_shared_value *reel_shared_intern(reel_manager *manager, reel_component_type *type,
                                      const void *value)
{
    if (manager->has_stale_hashes)
        rebuild_table(manager);
    if (!value) {
        if (!type->shared_default)
            type->shared_default = make(manager, type, NULL);
        return type->shared_default;
    }
    reel_shared_value *shared = find(manager, type, value);
    return shared ? shared : make(manager, type, value);
}

void reel_shared_collect(reel_manager *manager)
{
    size_t kept = 0;
    for (size_t at = 0; at < manager->shared.count; at++) {
        reel_shared_value *shared = manager->shared.items[at];
        if (shared->archetypes > 0)
            manager->shared.items[kept++] = shared;
        else
            free_value(manager, shared);
    }
    manager->shared.count = kept;
    rebuild_table(manager);
}
