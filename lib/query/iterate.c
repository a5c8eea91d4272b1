/* Going through a query's matches. */
#include "lib/query/run.h"
#include "lib/storage/checks.h"

reel_status reel_query_check_access(reel_query *query)
{
    if (ck_pr_load_32(&query->denied) == 0)
        return REEL_OK;
    const uint32_t denied = ck_pr_fas_32(&query->denied, 0);
    if (denied == 0)
        return REEL_OK;
    if (denied > query->term_count)
        return REEL_REFUSE(query->manager, REEL_ERROR_ACCESS,
                           "cannot write a term that the query does not have");
    return REEL_REFUSE(query->manager, REEL_ERROR_ACCESS,
                       "cannot write \"%s\": the query declares it read-only",
                       reel_type_of(query->manager, query->terms[denied - 1].component)->desc.name);
}

static void visit_run(reel_query *query, reel_run run, reel_view_function *function, void *context)
{
    reel_view view;
    if (run.count > 0 && reel_run_view(run, query, &view))
        function(context, &view);
}

static void visit_all(reel_query *query, reel_view_function *function, void *context)
{
    for (size_t match = 0; match < query->matches.count; match++) {
        const reel_archetype_data *archetype = query->matches.items[match];
        for (size_t at = 0; at < archetype->allocations.count; at++) {
            reel_allocation *allocation = archetype->allocations.items[at];
            reel_prefetch_after(query, archetype, at);
            for (reel_run rest = {allocation, 0, allocation->size}; rest.count > 0;)
                visit_run(query, reel_run_split(&rest, query), function, context);
        }
    }
}

typedef struct listing {
    reel_entity *entities;
    size_t capacity, count;
} listing;

static void list_rows(void *context, const reel_view *view)
{
    listing *list = context;
    if (list->count < list->capacity) {
        const size_t room = list->capacity - list->count;
        memcpy(list->entities + list->count, view->entities,
               (view->count < room ? view->count : room) * sizeof(reel_entity));
    }
    list->count += view->count;
}

size_t reel_query_list(reel_query *query, reel_entity *entities, size_t capacity)
{
    listing list = {entities, capacity, 0};
    reel_lock_enter(query->manager);
    visit_all(query, list_rows, &list);
    reel_lock_leave(query->manager);
    return list.count;
}

size_t reel_query_count(reel_query *query)
{
    if (!query)
        return 0;
    return query->filter || query->has_sparse ? reel_query_list(query, NULL, 0)
                                              : reel_query_most(query);
}

/* Access is checked first, since an observer that hears of the writes may destroy the query. */
static reel_status end_iteration(reel_query *query)
{
    const reel_status access = reel_query_check_access(query);
    const reel_status unlocked = reel_manager_unlock(query->manager);
    return access != REEL_OK ? access : unlocked;
}

reel_status reel_query_each(reel_query *query, reel_view_function *function, void *context)
{
    if (!query)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(query->manager, function, "the function to show the views to");
    reel_lock_enter(query->manager);
    visit_all(query, function, context);
    return end_iteration(query);
}

reel_status reel_query_each_of(reel_query *query, const reel_entity *entities, size_t count,
                               reel_view_function *function, void *context)
{
    if (!query)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(query->manager, function, "the function to show the views to");
    REEL_REQUIRE(query->manager, entities || count == 0, "the list of entities");
    reel_lock_enter(query->manager);
    for (size_t at = 0; at < count;) {
        reel_run run;
        at += reel_run_take(query->manager, entities + at, count - at, &run);
        visit_run(query, run, function, context);
    }
    return end_iteration(query);
}
