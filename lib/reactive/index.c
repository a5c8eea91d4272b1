/* Indexes. A change only marks its entity's slot as stale, and the next look-up files the stale
 * slots again. So changes stay cheap, and never fail halfway for want of room for a key. */
#include "lib/reactive/multimap.h"
#include "lib/reactive/reactive.h"
#include "lib/storage/checks.h"
#include "lib/storage/links.h"

struct reel_index {
    reel_manager *manager;
    reel_index_desc desc;
    reel_multimap map;
    reel_entity_group holders; /* Of the component. The host does not hear of this group. */
    reel_collector *stale;
    uint64_t peeked; /* The checkpoint up to which writes under the lock have been seen. */
};

static bool key_of(const reel_index *index, const void *value, size_t number, reel_index_key *key)
{
    const reel_index_desc *desc = &index->desc;
    if (!value)
        return false;
    if (!desc->key) {
        *key = (reel_index_key){(const char *)value + desc->key_offset, desc->key_size};
        return number == 0;
    }
    *key = (reel_index_key){0};
    return desc->key(desc->context, value, number, key) && (key->bytes || key->size == 0);
}

static bool refile(reel_index *index, uint32_t slot)
{
    reel_manager *manager = index->manager;
    const reel_entity entity = reel_entity_at(manager, slot);
    const void *value = reel_entity_get(manager, entity, index->desc.component);
    reel_index_key key;
    if (key_of(index, value, 0, &key) && reel_multimap_has_only(&index->map, entity, key) &&
        !key_of(index, value, 1, &key))
        return true;
    reel_multimap_remove(manager, &index->map, slot);
    for (size_t number = 0; key_of(index, value, number, &key); number++)
        if (!reel_multimap_add(manager, &index->map, entity, key))
            return false;
    return true;
}

/* After a failure the slots all stay stale, and filing one twice does no harm. */
static reel_status refile_stale(reel_index *index)
{
    reel_entity_list *stale = &index->stale->gathered.entities;
    if (stale->count == 0)
        return REEL_OK;
    bool has_room = true;
    reel_lock_enter(index->manager);
    for (size_t at = 0; has_room && at < stale->count; at++)
        has_room = refile(index, stale->items[at].index);
    reel_lock_leave(index->manager);
    if (!has_room)
        return REEL_OUT_OF_MEMORY(index->manager);
    stale->count = 0;
    return REEL_OK;
}

static reel_status check_keys(reel_index *index, const reel_entity *entities, size_t count,
                              const void *value)
{
    reel_manager *manager = index->manager;
    const char *component = reel_type_of(manager, index->desc.component)->desc.name;
    REEL_TRY(refile_stale(index));
    reel_index_key key;
    for (size_t number = 0; key_of(index, value, number, &key); number++) {
        if (count > 1)
            return REEL_REFUSE(
                manager, REEL_ERROR_DUPLICATE,
                "index \"%s\" is primary, so %zu entities cannot have the same \"%s\"",
                index->desc.name, count, component);
        const reel_bucket *bucket = reel_multimap_find(&index->map, key);
        for (size_t at = 0; bucket && at < bucket->count; at++)
            if (!entities || !reel_entity_equal(bucket->entities[at], entities[0]))
                return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE,
                                   "index \"%s\" is primary, and the \"%s\" of " REEL_ENTITY_FORMAT
                                   " has that key",
                                   index->desc.name, component,
                                   REEL_ENTITY_ARGUMENTS(bucket->entities[at]));
    }
    return REEL_OK;
}

reel_status reel_indexes_check(reel_manager *manager, const reel_entity *entities, size_t count,
                               const reel_component_value *values, size_t value_count)
{
    for (size_t at = 0; count > 0 && at < manager->changes->indexes.count; at++) {
        reel_index *index = manager->changes->indexes.items[at];
        const void *value = reel_value_for(values, value_count, index->desc.component);
        if (value && index->desc.primary)
            REEL_TRY(check_keys(index, entities, count, value));
    }
    return REEL_OK;
}

static reel_status check_desc(reel_manager *manager, reel_index_desc *desc)
{
    REEL_TRY(reel_check_name(manager, desc->name, "index"));
    REEL_TRY(reel_check_component(manager, desc->component));
    const reel_component_type *type = reel_type_of(manager, desc->component);
    const size_t size = type->desc.value_size;
    if (reel_index_find(manager, desc->name))
        return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE, "an index is named \"%s\" already",
                           desc->name);
    if (size == 0 ||
        (!reel_type_is_per_entity(type) && type->desc.storage != REEL_STORAGE_SHARED_CONST))
        return REEL_REFUSE(manager, REEL_ERROR_TYPE,
                           "index \"%s\" needs a value for each entity, or a constant shared one, "
                           "which \"%s\" is not",
                           desc->name, type->desc.name);
    if (desc->key_offset >= size || desc->key_size > size - desc->key_offset)
        return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT,
                           "the key of index \"%s\" lies outside the %zu bytes of \"%s\"",
                           desc->name, size, type->desc.name);
    if (desc->key_size == 0)
        desc->key_size = size - desc->key_offset;
    return REEL_OK;
}

static reel_status refuse_repeat(const reel_index *index, const reel_bucket *bucket)
{
    return REEL_REFUSE(index->manager, REEL_ERROR_DUPLICATE,
                       "in index \"%s\", " REEL_ENTITY_FORMAT " and " REEL_ENTITY_FORMAT
                       " have the same key of \"%s\"",
                       index->desc.name, REEL_ENTITY_ARGUMENTS(bucket->entities[0]),
                       REEL_ENTITY_ARGUMENTS(bucket->entities[1]),
                       reel_type_of(index->manager, index->desc.component)->desc.name);
}

static reel_status fill(reel_index *index)
{
    reel_manager *manager = index->manager;
    reel_query_desc query = reel_query_defaults();
    query.terms = &(reel_query_term){index->desc.component, REEL_READ, REEL_ALL};
    query.term_count = 1;
    REEL_TRY(reel_query_create(manager, &query, &index->holders.query));
    REEL_TRY(reel_collector_create(manager, &(reel_trigger){&index->holders, REEL_MEMBERSHIP_KINDS},
                                   1, &index->stale));
    index->stale->is_of_index = true;
    if (!index->desc.name || !reel_collector_reserve(index->stale, manager->slot_count))
        return REEL_OUT_OF_MEMORY(manager);
    for (uint32_t slot = 1; slot < manager->slot_count; slot++)
        reel_collector_add(index->stale, &(reel_entity){slot, 0}, 1);
    REEL_TRY(refile_stale(index));
    for (size_t at = 0; index->desc.primary && at < index->map.buckets.count; at++)
        if (index->map.buckets.items[at].count > 1)
            return refuse_repeat(index, &index->map.buckets.items[at]);
    if (!REEL_ARRAY_PUSH(&manager->allocator, &manager->changes->indexes, index))
        return REEL_OUT_OF_MEMORY(manager);
    return REEL_OK;
}

void reel_index_free(reel_index *index)
{
    const reel_allocator *allocator = &index->manager->allocator;
    reel_multimap_release(index->manager, &index->map);
    reel_string_release(allocator, (char *)index->desc.name);
    reel_release(allocator, index, sizeof *index);
}

reel_status reel_index_create(reel_manager *manager, const reel_index_desc *desc,
                              reel_index **index)
{
    REEL_TRY(reel_check_unlocked(manager, "create an index"));
    REEL_REQUIRE(manager, index, "the place for the index");
    *index = NULL;
    reel_index_desc settings = reel_index_defaults();
    REEL_TRY(reel_manager_read_desc(manager, &settings, desc, "reel_index_desc"));
    REEL_TRY(check_desc(manager, &settings));

    reel_index *made = reel_allocate_zeroed(&manager->allocator, 1, sizeof *made);
    if (!made)
        return REEL_OUT_OF_MEMORY(manager);
    made->manager = manager;
    made->desc = settings;
    made->desc.name = reel_string_copy(&manager->allocator, settings.name);
    const reel_status status = fill(made);
    if (status == REEL_OK)
        *index = made;
    else
        (void)reel_index_destroy(made);
    return status;
}

reel_status reel_index_destroy(reel_index *index)
{
    if (!index)
        return REEL_OK;
    REEL_TRY(reel_check_unlocked(index->manager, "destroy an index"));
    REEL_ARRAY_REMOVE(&index->manager->changes->indexes, index);
    (void)reel_collector_destroy(index->stale);
    (void)reel_query_destroy(index->holders.query);
    reel_index_free(index);
    return REEL_OK;
}

reel_index *reel_index_find(const reel_manager *manager, const char *name)
{
    for (size_t at = 0; manager && name && at < manager->changes->indexes.count; at++)
        if (strcmp(manager->changes->indexes.items[at]->desc.name, name) == 0)
            return manager->changes->indexes.items[at];
    return NULL;
}

/* Takes in the writes that are only noted: those under a lock, or of an observer just now. */
static reel_status peek_at_writes(reel_index *index)
{
    reel_manager *manager = index->manager;
    const reel_component_type *type = reel_type_of(manager, index->desc.component);
    if (type->serial <= index->peeked || manager->written_count == 0)
        return REEL_OK;
    if (!reel_collector_reserve(index->stale, SIZE_MAX))
        return REEL_OUT_OF_MEMORY(manager);
    reel_writes_peek(index->stale, type, index->peeked);
    index->peeked = reel_manager_checkpoint(manager);
    return REEL_OK;
}

static reel_status look_up(reel_index *index, reel_index_key key, const reel_bucket **bucket)
{
    reel_manager *manager = index->manager;
    REEL_REQUIRE(manager, key.bytes || key.size == 0, "the key");
    REEL_TRY(reel_changes_report(manager));
    if (!REEL_ARRAY_HAS(&manager->changes->indexes, index))
        return REEL_REFUSE(manager, REEL_ERROR_STALE, "an observer destroyed the index");
    REEL_TRY(peek_at_writes(index));
    REEL_TRY(refile_stale(index));
    *bucket = reel_multimap_find(&index->map, key);
    return REEL_OK;
}

reel_status reel_index_entities(reel_index *index, reel_index_key key, const reel_entity **entities,
                                size_t *count)
{
    if (!index)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(index->manager, entities && count, "the place for the list");
    const reel_bucket *bucket;
    REEL_TRY(look_up(index, key, &bucket));
    *entities = bucket ? bucket->entities : NULL;
    *count = bucket ? bucket->count : 0;
    return REEL_OK;
}

reel_status reel_index_single(reel_index *index, reel_index_key key, reel_entity *entity)
{
    if (!index)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(index->manager, entity, "the place for the entity");
    *entity = REEL_NO_ENTITY;
    const reel_bucket *bucket;
    REEL_TRY(look_up(index, key, &bucket));
    if (!bucket)
        return REEL_REFUSE(index->manager, REEL_ERROR_NOT_FOUND,
                           "no entity has that key in index \"%s\"", index->desc.name);
    if (bucket->count > 1)
        return refuse_repeat(index, bucket);
    *entity = bucket->entities[0];
    return REEL_OK;
}
