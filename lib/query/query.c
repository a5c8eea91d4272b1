/* Making queries, and keeping their matches current as archetypes come and go. */
#include "lib/query/query.h"

#include "lib/storage/checks.h"

enum {
    MOST_TERMS = INT16_MAX
};

static bool matches(const reel_query *query, const reel_archetype_data *archetype)
{
    bool wants_any = false;
    bool has_any = false;
    for (size_t at = 0; at < query->term_count; at++) {
        const reel_match match = query->terms[at].match;
        const bool has = reel_archetype_has(archetype, query->terms[at].component);
        if ((match == REEL_ALL && !has) || (match == REEL_NONE && has))
            return false;
        wants_any |= match == REEL_ANY;
        has_any |= match == REEL_ANY && has;
    }
    return archetype->id != REEL_NOWHERE && wants_any == has_any;
}

static bool make_room(reel_query *query, const reel_archetype_data *archetype)
{
    const reel_manager *manager = query->manager;
    return REEL_ARRAY_RESERVE(&manager->allocator, &query->slots,
                              manager->archetypes.count * (query->term_count + 1)) &&
           (!matches(query, archetype) ||
            REEL_ARRAY_RESERVE(&manager->allocator, &query->matches, query->matches.count + 1));
}

static void admit(reel_query *query, reel_archetype_data *archetype)
{
    int16_t *entry = &query->slots.items[(size_t)archetype->id * (query->term_count + 1)];
    entry[0] = matches(query, archetype) ? REEL_QUERY_MATCHES : 0;
    for (size_t at = 0; at < query->term_count; at++)
        entry[1 + at] = (int16_t)reel_archetype_slot(archetype, query->terms[at].component);
    int16_t *base = &query->slots.items[(size_t)archetype->base->id * (query->term_count + 1)];
    archetype->base->query_bits |= entry[0] ? query->bit : 0;
    if (entry[0] && !(*base & REEL_QUERY_LISTS)) {
        *base |= REEL_QUERY_LISTS;
        query->matches.items[query->matches.count++] = archetype->base;
    }
}

bool reel_queries_admit(reel_manager *manager, reel_archetype_data *archetype)
{
    for (size_t at = 0; at < manager->queries.count; at++)
        if (!make_room(manager->queries.items[at], archetype))
            return false;
    for (size_t at = 0; at < manager->queries.count; at++)
        admit(manager->queries.items[at], archetype);
    return true;
}

void reel_queries_forget_unused(reel_manager *manager)
{
    for (size_t number = 0; number < manager->queries.count; number++) {
        reel_query *query = manager->queries.items[number];
        size_t kept = 0;
        for (size_t at = 0; at < query->matches.count; at++)
            if (!reel_archetype_is_unused(query->matches.items[at]))
                query->matches.items[kept++] = query->matches.items[at];
        query->matches.count = kept;
    }
}

static void free_query(reel_query *query)
{
    const reel_allocator *allocator = &query->manager->allocator;
    REEL_ARRAY_RELEASE(allocator, &query->slots);
    REEL_ARRAY_RELEASE(allocator, &query->matches);
    reel_release(allocator, query, sizeof *query + query->term_count * sizeof *query->terms);
}

void reel_queries_release(reel_manager *manager)
{
    for (size_t at = 0; at < manager->queries.count; at++)
        free_query(manager->queries.items[at]);
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->queries);
}

static reel_status check_term(reel_manager *manager, reel_query_term term)
{
    REEL_TRY(reel_check_component(manager, term.component));
    const reel_component_desc *desc = &reel_type_of(manager, term.component)->desc;
    if ((unsigned)term.access > REEL_WRITE || (unsigned)term.match > REEL_OPTIONAL)
        return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT,
                           "the term for \"%s\" has an unknown access or match", desc->name);
    if (term.access == REEL_WRITE && desc->storage == REEL_STORAGE_SHARED_CONST)
        return REEL_REFUSE(manager, REEL_ERROR_ACCESS,
                           "a query cannot write \"%s\": it is constant", desc->name);
    return REEL_OK;
}

static bool admit_all(reel_query *query, bool variants)
{
    const reel_manager *manager = query->manager;
    for (size_t id = 0; id < manager->archetypes.count; id++) {
        reel_archetype_data *archetype = manager->archetypes.items[id];
        if (!archetype || (archetype->base != archetype) != variants)
            continue;
        if (!make_room(query, archetype))
            return false;
        admit(query, archetype);
    }
    return true;
}

reel_status reel_query_create(reel_manager *manager, const reel_query_desc *desc,
                              reel_query **query)
{
    REEL_TRY(reel_check_unlocked(manager, "create a query"));
    REEL_REQUIRE(manager, query, "the place for the query");
    *query = NULL;
    reel_query_desc settings = reel_query_defaults();
    REEL_TRY(reel_manager_read_desc(manager, &settings, desc, "reel_query_desc"));
    REEL_REQUIRE(manager, settings.terms || settings.term_count == 0, "the query's array of terms");
    if (settings.term_count > MOST_TERMS)
        return REEL_REFUSE(manager, REEL_ERROR_LIMIT, "a query takes up to %d terms", MOST_TERMS);
    for (size_t at = 0; at < settings.term_count; at++)
        REEL_TRY(check_term(manager, settings.terms[at]));

    reel_query *made = reel_allocate_zeroed(
        &manager->allocator, 1, sizeof *made + settings.term_count * sizeof *made->terms);
    if (!made)
        return REEL_OUT_OF_MEMORY(manager);
    *made = (reel_query){.manager = manager,
                         .terms = (reel_query_term *)(made + 1),
                         .term_count = (uint32_t)settings.term_count,
                         .filter = settings.filter,
                         .filter_context = settings.filter_context};
    for (size_t at = 0; at < settings.term_count; at++) {
        made->terms[at] = settings.terms[at];
        made->has_sparse |= reel_type_is_sparse(reel_type_of(manager, made->terms[at].component));
    }
    made->bit = UINT64_C(1) << manager->queries.count % 64;
    if (!admit_all(made, false) || !admit_all(made, true) ||
        !REEL_ARRAY_PUSH(&manager->allocator, &manager->queries, made)) {
        free_query(made);
        return REEL_OUT_OF_MEMORY(manager);
    }
    *query = made;
    return REEL_OK;
}

reel_status reel_query_destroy(reel_query *query)
{
    if (!query)
        return REEL_OK;
    reel_manager *manager = query->manager;
    REEL_TRY(reel_check_unlocked(manager, "destroy a query"));
    if (query->users > 0)
        return REEL_REFUSE(manager, REEL_ERROR_PHASE,
                           "cannot destroy a query that a group or an unfinished pass uses");
    REEL_ARRAY_REMOVE(&manager->queries, query);
    free_query(query);
    return REEL_OK;
}
