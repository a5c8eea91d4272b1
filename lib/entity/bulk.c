/* Changing or destroying all of a query's matches. */
#include "lib/entity/edit.h"
#include "lib/entity/selection.h"
#include "lib/query/query.h"
#include "lib/storage/checks.h"
#include "lib/storage/manager.h"
#include "lib/support/error.h"

static void select_rows(void *context, const reel_view *view)
{
    reel_manager *manager = context;
    memcpy(manager->selection.items + manager->selection.count, view->entities,
           view->count * sizeof *view->entities);
    manager->selection.count += view->count;
}

static reel_status select_matches(reel_query *query)
{
    reel_manager *manager = query->manager;
    size_t most = 0;
    for (size_t at = 0; at < query->matches.count; at++)
        most += query->matches.items[at]->entity_count;
    if (!REEL_ARRAY_RESERVE(&manager->allocator, &manager->selection, most))
        return REEL_OUT_OF_MEMORY(manager);
    manager->selection.count = 0;
    reel_lock_enter(manager);
    reel_query_visit(query, select_rows, manager);
    reel_lock_leave(manager);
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
    return reel_destroy_selection(query->manager, recursion);
}
