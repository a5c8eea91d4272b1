/* What can be done with a view. */
#include "lib/query/run.h"

bool reel_view_has(const reel_view *view, size_t term)
{
    return view && term < view->term_count && view->slots[term] != REEL_SLOT_ABSENT;
}

bool reel_view_changed(const reel_view *view, size_t term, uint64_t since)
{
    if (!view || term >= view->term_count)
        return false;
    const reel_allocation *allocation = reel_view_allocation(view);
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
