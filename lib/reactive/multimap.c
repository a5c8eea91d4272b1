#include "lib/reactive/multimap.h"

#include "lib/storage/manager.h"

enum {
    FIRST_CAPACITY = 2,
    MEMBER_SIZE = sizeof(reel_entity) + sizeof(uint32_t)
};

static uint32_t *postings_of(const reel_bucket *bucket)
{
    return (uint32_t *)(bucket->entities + bucket->capacity);
}

static char *key_of(const reel_bucket *bucket)
{
    return (char *)(postings_of(bucket) + bucket->capacity);
}

static size_t block_size(const reel_bucket *bucket)
{
    return (size_t)bucket->capacity * MEMBER_SIZE + bucket->key_size;
}

static bool has_key(const reel_bucket *bucket, reel_index_key key)
{
    return bucket->key_size == key.size &&
           (key.size == 0 || memcmp(key_of(bucket), key.bytes, key.size) == 0);
}

reel_bucket *reel_multimap_find(const reel_multimap *map, reel_index_key key)
{
    const uint64_t hash = reel_hash_bytes(0, key.bytes, key.size);
    size_t cursor = 0;
    uint32_t number;
    while (reel_table_next(&map->by_hash, hash, &cursor, &number))
        if (has_key(&map->buckets.items[number], key))
            return &map->buckets.items[number];
    return NULL;
}

static bool grow(reel_manager *manager, reel_bucket *bucket, reel_index_key key)
{
    reel_bucket grown = *bucket;
    grown.capacity = bucket->entities ? bucket->capacity * 2 : FIRST_CAPACITY;
    grown.key_size = key.size;
    grown.entities =
        reel_pool_take(&manager->allocator, &manager->pool, block_size(&grown), REEL_CACHE_LINE);
    if (!grown.entities)
        return false;
    if (key.size > 0)
        memcpy(key_of(&grown), key.bytes, key.size);
    if (bucket->entities) {
        memcpy(grown.entities, bucket->entities, bucket->count * sizeof(reel_entity));
        memcpy(postings_of(&grown), postings_of(bucket), bucket->count * sizeof(uint32_t));
        reel_pool_give(&manager->allocator, &manager->pool, bucket->entities, block_size(bucket));
    }
    *bucket = grown;
    return true;
}

static reel_bucket *open_bucket(reel_manager *manager, reel_multimap *map, reel_index_key key)
{
    const reel_allocator *allocator = &manager->allocator;
    if (map->free_bucket == 0) {
        if (!REEL_ARRAY_PUSH(allocator, &map->buckets, (reel_bucket){0}))
            return NULL;
        map->free_bucket = (uint32_t)map->buckets.count;
    }
    reel_bucket *bucket = &map->buckets.items[map->free_bucket - 1];
    if (!reel_table_reserve(allocator, &map->by_hash, map->by_hash.count + 1) ||
        !grow(manager, bucket, key))
        return NULL;
    bucket->hash = reel_hash_bytes(0, key.bytes, key.size);
    (void)reel_table_insert(allocator, &map->by_hash, bucket->hash, map->free_bucket - 1);
    map->free_bucket = bucket->next_free;
    return bucket;
}

static void close_bucket(reel_manager *manager, reel_multimap *map, uint32_t number)
{
    reel_bucket *bucket = &map->buckets.items[number];
    reel_table_remove(&map->by_hash, bucket->hash, number);
    reel_pool_give(&manager->allocator, &manager->pool, bucket->entities, block_size(bucket));
    *bucket = (reel_bucket){.next_free = map->free_bucket};
    map->free_bucket = number + 1;
}

static bool reserve_posting(reel_manager *manager, reel_multimap *map, uint32_t index)
{
    while (map->newest.count <= index)
        if (!REEL_ARRAY_PUSH(&manager->allocator, &map->newest, 0))
            return false;
    if (map->free_posting == 0 &&
        REEL_ARRAY_PUSH(&manager->allocator, &map->postings, (reel_posting){0}))
        map->free_posting = (uint32_t)map->postings.count;
    return map->free_posting != 0;
}

bool reel_multimap_add(reel_manager *manager, reel_multimap *map, reel_entity entity,
                       reel_index_key key)
{
    /* An entity's keys are added together, so a repeat finds it last in the bucket. */
    reel_bucket *bucket = reel_multimap_find(map, key);
    if (bucket && reel_entity_equal(bucket->entities[bucket->count - 1], entity))
        return true;
    if (!reserve_posting(manager, map, entity.index))
        return false;
    if (!bucket)
        bucket = open_bucket(manager, map, key);
    if (!bucket || (bucket->count == bucket->capacity && !grow(manager, bucket, key)))
        return false;

    const uint32_t link = map->free_posting;
    reel_posting *posting = &map->postings.items[link - 1];
    map->free_posting = posting->next;
    *posting = (reel_posting){(uint32_t)(bucket - map->buckets.items), bucket->count,
                              map->newest.items[entity.index]};
    map->newest.items[entity.index] = link;
    postings_of(bucket)[bucket->count] = link - 1;
    bucket->entities[bucket->count++] = entity;
    return true;
}

bool reel_multimap_has_only(const reel_multimap *map, reel_entity entity, reel_index_key key)
{
    if (entity.index >= map->newest.count || map->newest.items[entity.index] == 0)
        return false;
    const reel_posting *posting = &map->postings.items[map->newest.items[entity.index] - 1];
    const reel_bucket *bucket = &map->buckets.items[posting->bucket];
    return posting->next == 0 && reel_entity_equal(bucket->entities[posting->position], entity) &&
           has_key(bucket, key);
}

void reel_multimap_remove(reel_manager *manager, reel_multimap *map, uint32_t index)
{
    while (index < map->newest.count && map->newest.items[index] != 0) {
        const uint32_t link = map->newest.items[index];
        reel_posting *posting = &map->postings.items[link - 1];
        reel_bucket *bucket = &map->buckets.items[posting->bucket];
        const uint32_t last = --bucket->count;
        const uint32_t moved = postings_of(bucket)[last];
        bucket->entities[posting->position] = bucket->entities[last];
        postings_of(bucket)[posting->position] = moved;
        map->postings.items[moved].position = posting->position;
        if (last == 0)
            close_bucket(manager, map, posting->bucket);

        map->newest.items[index] = posting->next;
        posting->next = map->free_posting;
        map->free_posting = link;
    }
}

void reel_multimap_release(reel_manager *manager, reel_multimap *map)
{
    for (uint32_t number = 0; number < map->buckets.count; number++)
        if (map->buckets.items[number].entities)
            close_bucket(manager, map, number);
    REEL_ARRAY_RELEASE(&manager->allocator, &map->buckets);
    REEL_ARRAY_RELEASE(&manager->allocator, &map->postings);
    REEL_ARRAY_RELEASE(&manager->allocator, &map->newest);
    reel_table_release(&manager->allocator, &map->by_hash);
}
