/* A query's terms and its cache of matching archetypes. */
#ifndef REEL_LIB_QUERY_H
#define REEL_LIB_QUERY_H

#include "lib/storage/archetype.h"

enum {
    REEL_QUERY_MATCHES = 1,
    REEL_QUERY_LISTS = 2 /* It is among the query's `matches`. */
};

struct reel_query {
    reel_manager *manager;
    uint64_t bit; /* Its own in each archetype's `query_bits`; every 64th query shares it. */
    reel_query_term *terms;
    uint32_t term_count;
    uint32_t denied; /* Atomic: one more than a term that was refused a write, or zero. */
    bool (*filter)(void *context, const reel_view *view);
    void *filter_context;
    /* For each archetype id: its REEL_QUERY_ flags, then each term's slot in it. */
    REEL_ARRAY(int16_t) slots;
    REEL_ARRAY(reel_archetype_data *) matches; /* The bases of those that match, oldest first. */
    bool has_sparse;                           /* Whether a term is of a sparse component. */
    uint32_t users;                            /* The groups and pins that depend on it. */
};

/* Each term's slot in an archetype, or NULL if that does not match. */
static inline const int16_t *reel_query_slots(const reel_query *query,
                                              const reel_archetype_data *archetype)
{
    const int16_t *entry = &query->slots.items[(size_t)archetype->id * (query->term_count + 1)];
    return entry[0] & REEL_QUERY_MATCHES ? entry + 1 : NULL;
}

/* How many entities may match: neither the filter nor sparse terms are asked. */
static inline size_t reel_query_most(const reel_query *query)
{
    size_t count = 0;
    for (size_t at = 0; at < query->matches.count; at++)
        count += query->matches.items[at]->entity_count;
    return count;
}

/* Tells every query of a new archetype, or none of them if memory runs out. */
bool reel_queries_admit(reel_manager *manager, reel_archetype_data *archetype);
void reel_queries_forget_unused(reel_manager *manager);
void reel_queries_release(reel_manager *manager);

/* Copies up to `capacity` of the entities that match, and returns how many there are in all. */
size_t reel_query_list(reel_query *query, reel_entity *entities, size_t capacity);

#endif
