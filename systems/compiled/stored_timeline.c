#include "systems/compiled/stored_timeline.h"

static reel_counted *counted_nesting(const reel_nesting *nesting)
{
    return (reel_counted *)((char *)nesting - offsetof(reel_stored_nesting, view));
}

static reel_counted *counted_constraint(const reel_constraint *constraint)
{
    return (reel_counted *)((char *)constraint - offsetof(reel_stored_constraint, view));
}

static reel_counted *counted_fades(const reel_cross_fades *fades)
{
    return (reel_counted *)((char *)fades - offsetof(reel_stored_fades, view));
}

static reel_counted *counted_rebased(const reel_entry *rebased)
{
    return (reel_counted *)((char *)(rebased - rebased->kept) -
                            offsetof(reel_stored_rebased, views));
}

void reel_entry_retain_parts(const reel_entry *entry)
{
    reel_curve_retain(entry->weight_curve);
    if (entry->group)
        reel_group_retain(entry->group);
    reel_curve_retain(entry->curve);
    if (entry->constraint)
        reel_counted_retain(counted_constraint(entry->constraint));
    if (entry->fades)
        reel_counted_retain(counted_fades(entry->fades));
    if (entry->rebased)
        reel_counted_retain(counted_rebased(entry->rebased));
    if (entry->nesting)
        reel_counted_retain(counted_nesting(entry->nesting));
}

void reel_entry_release_parts(const reel_entry *entry)
{
    reel_curve_release(entry->weight_curve);
    if (entry->group)
        reel_group_release(entry->group);
    reel_curve_release(entry->curve);
    if (entry->constraint && reel_counted_drop(counted_constraint(entry->constraint)))
        reel_counted_destroy(counted_constraint(entry->constraint));
    if (entry->fades && reel_counted_drop(counted_fades(entry->fades)))
        reel_counted_destroy(counted_fades(entry->fades));
    if (entry->rebased && reel_counted_drop(counted_rebased(entry->rebased))) {
        reel_group_release(entry->rebased->group);
        reel_counted_destroy(counted_rebased(entry->rebased));
    }
    if (entry->nesting && reel_counted_drop(counted_nesting(entry->nesting))) {
        reel_curve_release(entry->nesting->time_warp);
        reel_counted_destroy(counted_nesting(entry->nesting));
    }
}

static void release_page(reel_entry_page *page)
{
    if (!reel_counted_drop(&page->counted))
        return;
    for (uint32_t i = 0; i < page->count; i++)
        reel_entry_release_parts(&page->entries[i].view);
    reel_counted_destroy(&page->counted);
}

static void release_index(reel_entry_index *lookup)
{
    if (!lookup || !reel_counted_drop(&lookup->counted))
        return;
    reel_span_index_release(&lookup->counted.allocator, &lookup->applying);
    reel_span_index_release(&lookup->counted.allocator, &lookup->nested);
    reel_counted_destroy(&lookup->counted);
}

void reel_stored_events_release(reel_stored_events *events)
{
    if (events && reel_counted_drop(&events->counted))
        reel_counted_destroy(&events->counted);
}

void reel_stored_blend_space_release(reel_stored_blend_space *space)
{
    if (space && reel_counted_drop(&space->counted))
        reel_counted_destroy(&space->counted);
}

void reel_timeline_release(reel_stored_timeline *timeline)
{
    if (!timeline || !reel_counted_drop(&timeline->counted))
        return;
    for (uint32_t i = 0; i < timeline->page_count; i++)
        release_page(timeline->pages[i]);
    release_index(timeline->index);
    reel_stored_events_release(timeline->events);
    reel_stored_blend_space_release(timeline->space);
    reel_counted_destroy(&timeline->counted);
}

/* A counted allocation whose bytes past the head are those of `model`, or zeroes. */
static void *create_like(const reel_allocator *allocator, size_t size, const reel_counted *model)
{
    reel_counted *head = reel_counted_create(allocator, size, REEL_DEFAULT_ALIGNMENT);
    if (head && model)
        memcpy(head + 1, model + 1, size - sizeof *head);
    else if (head)
        memset(head + 1, 0, size - sizeof *head);
    return head;
}

reel_stored_timeline *reel_timeline_create(const reel_allocator *allocator, uint32_t count)
{
    const size_t pages = (count + REEL_PAGE_ENTRIES - 1) / REEL_PAGE_ENTRIES;
    reel_stored_timeline *timeline =
        create_like(allocator, sizeof *timeline + pages * sizeof(reel_entry_page *), NULL);
    while (timeline && timeline->entry_count < count) {
        const uint32_t left = count - timeline->entry_count;
        const uint32_t entries = left < REEL_PAGE_ENTRIES ? left : REEL_PAGE_ENTRIES;
        reel_entry_page *page =
            create_like(allocator, sizeof *page + entries * sizeof(reel_stored_entry), NULL);
        if (!page) {
            reel_timeline_release(timeline);
            return NULL;
        }
        page->count = entries;
        timeline->pages[timeline->page_count++] = page;
        timeline->entry_count += entries;
    }
    return timeline;
}

/* Only the compiler makes references to these parts, so a count of one cannot grow meanwhile. */
static bool is_shared(reel_counted *counted)
{
    return reel_load_acquire(&counted->references) > 1;
}

bool reel_timeline_unshare(reel_stored_timeline **timeline)
{
    reel_counted *head = &(*timeline)->counted;
    if (!is_shared(head))
        return true;
    reel_stored_timeline *copy = create_like(&head->allocator, head->size, head);
    if (!copy)
        return false;
    for (uint32_t i = 0; i < copy->page_count; i++)
        reel_counted_retain(&copy->pages[i]->counted);
    reel_counted_retain(&copy->index->counted);
    if (copy->events)
        reel_counted_retain(&copy->events->counted);
    if (copy->space)
        reel_counted_retain(&copy->space->counted);
    reel_timeline_release(*timeline);
    *timeline = copy;
    return true;
}

reel_stored_entry *reel_timeline_unshare_entry(reel_stored_timeline **timeline, uint32_t number)
{
    if (!reel_timeline_unshare(timeline))
        return NULL;
    reel_entry_page **page = &(*timeline)->pages[number / REEL_PAGE_ENTRIES];
    reel_counted *head = &(*page)->counted;
    if (is_shared(head)) {
        reel_entry_page *copy = create_like(&head->allocator, head->size, head);
        if (!copy)
            return NULL;
        for (uint32_t i = 0; i < copy->count; i++)
            reel_entry_retain_parts(&copy->entries[i].view);
        release_page(*page);
        *page = copy;
    }
    return reel_timeline_entry(*timeline, number);
}
