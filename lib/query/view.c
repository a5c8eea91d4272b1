/* What can be done with a view. */
#include "lib/query/query.h"

void *reel_column_write(reel_manager *manager, reel_allocation *allocation, size_t column,
                        uint32_t first, uint32_t count)
{
    reel_shared_value *shared = allocation->columns[column].stride == 0
                                    ? allocation->archetype->columns[column].shared
                                    : NULL;
    if (shared) {
        if (shared->type->desc.storage == REEL_STORAGE_SHARED_CONST)
            return NULL;
        reel_stamp(manager, &shared->serial);
        ck_pr_store_32(&manager->has_stale_hashes, true);
    }
    reel_stamp(manager, &allocation->columns[column].serial);
    if (manager->is_watched && count > 0)
        reel_writes_note(manager, allocation, column, first, count);
    return reel_cell(allocation, column, first);
}

static reel_allocation *allocation_of(const reel_view *view)
{
    return (reel_allocation *)((char *)view->columns - offsetof(reel_allocation, columns));
}

void *reel_view_write(const reel_view *view, size_t term)
{
    if (!view || !view->query)
        return NULL;
    reel_query *query = view->query;
    if (term >= view->term_count || query->terms[term].access != REEL_WRITE) {
        const uint32_t denied = term < view->term_count ? (uint32_t)term : view->term_count;
        ck_pr_store_32(&query->denied, denied + 1);
        return NULL;
    }
    if (view->slots[term] < 0)
        return NULL;
    return reel_column_write(query->manager, allocation_of(view), (size_t)view->slots[term],
                             view->first, view->count);
}

bool reel_view_has(const reel_view *view, size_t term)
{
    return view && term < view->term_count && view->slots[term] != REEL_SLOT_ABSENT;
}

bool reel_view_changed(const reel_view *view, size_t term, uint64_t since)
{
    if (!view || term >= view->term_count)
        return false;
    const reel_allocation *allocation = allocation_of(view);
    const int slot = view->slots[term];
    if (allocation->serial > since || slot < 0)
        return allocation->serial > since;
    const reel_shared_value *shared = allocation->archetype->columns[slot].shared;
    const uint64_t *serial = shared ? &shared->serial : &allocation->columns[slot].serial;
    return ck_pr_load_64(serial) > since;
}

reel_view reel_view_slice(const reel_view *view, uint32_t first, uint32_t count)
{
    if (!view || !view->entities)
        return (reel_view){0};
    const uint32_t skipped = first < view->count ? first : view->count;
    reel_view slice = *view;
    slice.entities += skipped;
    slice.first += skipped;
    slice.count = count < view->count - skipped ? count : view->count - skipped;
    return slice;
}
