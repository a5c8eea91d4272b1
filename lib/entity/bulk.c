/* Changing or destroying all of a query's matches. */
#include "lib/entity/entity.h"
#include "lib/query/query.h"

static reel_status select_matches(reel_query *query)
{
    reel_manager *manager = query->manager;
    const size_t most = reel_query_most(query);
    if (!REEL_ARRAY_RESERVE(&manager->allocator, &manager->selection, most))
        return REEL_OUT_OF_MEMORY(manager);
    manager->selection.count = reel_query_list(query, manager->selection.items, most);
    return REEL_OK;
}

reel_status reel_query_change(reel_query *query, reel_component_mask add,
                              reel_component_mask remove)
{
    if (!query)
        return REEL_ERROR_ARGUMENT;
    reel_manager *manager = query->manager;
    REEL_TRY(reel_check_unlocked(manager, "change a query's entities"));
    REEL_TRY(reel_check_mask(manager, add));
    REEL_TRY(reel_check_mask(manager, remove));
    REEL_TRY(select_matches(query));
    return reel_edit_selection(manager, &(reel_edit){.add = add, .remove = remove},
                               REEL_EDIT_ALLOCATIONS);
}

reel_status reel_query_destroy_entities(reel_query *query, reel_recursion recursion)
{
    if (!query)
        return REEL_ERROR_ARGUMENT;
    REEL_TRY(reel_check_unlocked(query->manager, "destroy a query's entities"));
    REEL_TRY(select_matches(query));
    return reel_entities_destroy(query->manager, query->manager->selection.items,
                                 query->manager->selection.count, recursion);
}
