/* What an index keeps: for each key an array of entities, and for each entity its keys. */
#ifndef REEL_LIB_MULTIMAP_H
#define REEL_LIB_MULTIMAP_H

#include "lib/support/memory.h"
#include "lib/support/table.h"

#include <reel/reactive.h>

/* One key. Its block holds the entities, then the number of each one's posting, then the key. */
typedef struct reel_bucket {
    reel_entity *entities; /* NULL while the bucket is free. */
    size_t key_size;
    uint64_t hash;
    uint32_t count, capacity;
    uint32_t next_free;
} reel_bucket;

/* One entity's place in one bucket. Links are one more than a posting's number, or zero. */
typedef struct reel_posting {
    uint32_t bucket, position, next;
} reel_posting;

/* Empty when zeroed. */
typedef struct reel_multimap {
    REEL_ARRAY(reel_bucket) buckets;
    reel_table by_hash;
    REEL_ARRAY(reel_posting) postings;
    REEL_ARRAY(uint32_t) newest; /* By entity index: a link to its last posting. */
    uint32_t free_bucket, free_posting;
} reel_multimap;

reel_bucket *reel_multimap_find(const reel_multimap *map, reel_index_key key);

/* Adds a key to those of an entity, unless it is among them. False if memory runs out. */
bool reel_multimap_add(reel_manager *manager, reel_multimap *map, reel_entity entity,
                       reel_index_key key);

/* Whether this entity is filed under this key and no other. */
bool reel_multimap_has_only(const reel_multimap *map, reel_entity entity, reel_index_key key);

/* Removes all that is filed for an entity index. */
void reel_multimap_remove(reel_manager *manager, reel_multimap *map, uint32_t index);
void reel_multimap_release(reel_manager *manager, reel_multimap *map);

#endif
