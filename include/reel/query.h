/** @file
 * Queries, and the views through which they show an allocation's columns.
 */
#ifndef REEL_QUERY_H
#define REEL_QUERY_H

#include <reel/entity.h>

REEL_BEGIN_DECLS

/** A cached list of the archetypes that match some terms. Its manager owns it. */
typedef struct reel_query reel_query;

/** What a term asks of an entity. */
typedef enum reel_match {
    REEL_ALL,     /**< It has the component. */
    REEL_ANY,     /**< It has the component of at least one such term. */
    REEL_NONE,    /**< It lacks the component. */
    REEL_OPTIONAL /**< Nothing; the column is there if it has one. */
} reel_match;

/** What may be done with a column or a resource. */
typedef enum reel_access {
    REEL_READ,
    REEL_WRITE /**< Reading too. */
} reel_access;

/** One condition of a query. Its place in the list of terms names its column in a view. */
typedef struct reel_query_term {
    reel_component component;
    reel_access access;
    reel_match match;
} reel_query_term;

/** Private: laid out here only so that reel_view_read() can be inlined. */
typedef struct reel_column {
    char *data;
    uint64_t serial;
    uint32_t stride;
    uint32_t written;
} reel_column;

/** A run of rows of one allocation, as a query sees it. Valid while the structure stays locked.
 * Threads may use views at the same time if none writes the rows of a column that another uses.
 * It never grows. */
typedef struct reel_view {
    const reel_entity *entities; /**< One for each row. */
    uint32_t count;              /**< The number of rows. */
    uint32_t first;              /**< The first row's place in the allocation. */
    uint32_t allocation;         /**< An id that no other allocation has at the same time. */
    uint32_t term_count;
    const int16_t *slots; /**< Private, as are the fields after it. */
    reel_column *columns;
    reel_query *query;
} reel_view;

/** A term's values, one for each row; for a shared or chunk component, one for all. NULL for a
 * tag, for an absent component, and for a term that the query does not have. */
REEL_INLINE_API const void *reel_view_read(const reel_view *view, size_t term)
{
    if (!view || term >= view->term_count || view->slots[term] < 0)
        return NULL;
    const reel_column *column = &view->columns[view->slots[term]];
    return column->data + (size_t)view->first * column->stride;
}

/** The same for writing, which marks the view's rows as written. For a term that was not declared
 * with REEL_WRITE it gives NULL, and the iteration fails with REEL_ERROR_ACCESS. */
REEL_API void *reel_view_write(const reel_view *view, size_t term);

/** Whether these rows have a term's component, which may be a tag. */
REEL_API bool reel_view_has(const reel_view *view, size_t term);

/** Whether, since a reel_manager_checkpoint(), the term's column of this allocation was written or
 * its rows changed. Always true since zero. */
REEL_API bool reel_view_changed(const reel_view *view, size_t term, uint64_t since);

/** Up to `count` of the view's rows, from its row `first`. */
REEL_API reel_view reel_view_slice(const reel_view *view, uint32_t first, uint32_t count);

/** How to make a query. */
typedef struct reel_query_desc {
    size_t size;
    const reel_query_term *terms;
    size_t term_count;
    /** Skips an allocation by returning false, as for a shared value or a write serial. It runs
     * under the lock, on the threads that iterate. */
    bool (*filter)(void *context, const reel_view *view);
    void *filter_context;
} reel_query_desc;

/** A query that matches every entity. */
static inline reel_query_desc reel_query_defaults(void)
{
    reel_query_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_query_desc_init(reel_query_desc *desc, size_t size);

/** Makes a query. Writing a constant shared component is REEL_ERROR_ACCESS. Structural. */
REEL_API reel_status reel_query_create(reel_manager *manager, const reel_query_desc *desc,
                                       reel_query **query);

/** Frees a query before its manager does. Structural. Ignores NULL. */
REEL_API reel_status reel_query_destroy(reel_query *query);

/** How many entities match, filter included. Any thread, under the lock. */
REEL_API size_t reel_query_count(reel_query *query);

/** Is shown each view of an iteration. */
typedef void reel_view_function(void *context, const reel_view *view);

/** Shows each matching allocation to `function`, with the structure locked. The order depends only
 * on the calls made so far. Any thread, under the lock. */
REEL_API reel_status reel_query_each(reel_query *query, reel_view_function *function,
                                     void *context);

/** The same for those of `entities` that are alive and match, in the list's order. Neighbours in
 * both the list and an allocation share a view. */
REEL_API reel_status reel_query_each_of(reel_query *query, const reel_entity *entities,
                                        size_t count, reel_view_function *function, void *context);

/** Adds and removes components on every match. If only tags change, no column is copied. */
REEL_API reel_status reel_query_change(reel_query *query, reel_component_mask add,
                                       reel_component_mask remove);

/** Destroys every match, as reel_entities_destroy() does. */
REEL_API reel_status reel_query_destroy_entities(reel_query *query, reel_recursion recursion);

REEL_END_DECLS

#endif
