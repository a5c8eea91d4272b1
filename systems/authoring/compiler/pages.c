/* Only the compiler makes references to timelines and pages, so one that is not shared cannot
 * become so while it is being written. */
#include "systems/authoring/compiler/pages.h"

typedef void reference_action(const void *memory);

static inline void each_reference_of_entry(const reel_entry *entry, reference_action *act)
{
    act(entry->fades);
    act(entry->rebased);
    act(entry->nesting);
    act(entry->constraint);
}

static inline void each_reference_of_timeline(const reel_timeline *timeline, reference_action *act)
{
    act(timeline->events);
    act(timeline->blend_space);
    act(timeline->applying);
    act(timeline->nested);
    act(timeline->kept);
    for (uint32_t i = 0; i < timeline->page_count; i++)
        act(timeline->pages[i]);
}

void reel_entry_retain_parts(const reel_entry *entry)
{
    reel_curve_retain(entry->weight_curve);
    reel_curve_retain(entry->curve);
    if (entry->group)
        reel_group_retain(entry->group);
    each_reference_of_entry(entry, reel_refcounted_retain);
}

void reel_entry_release_parts(const reel_entry *entry)
{
    reel_curve_release(entry->weight_curve);
    reel_curve_release(entry->curve);
    if (entry->group)
        reel_group_release(entry->group);
    each_reference_of_entry(entry, reel_refcounted_release);
}

static void finalize_page(const reel_allocator *allocator, void *memory)
{
    (void)allocator;
    const reel_entry_page *page = memory;
    for (uint32_t i = 0; i < page->count; i++)
        reel_entry_release_parts(&page->entries[i]);
}

static void finalize_timeline(const reel_allocator *allocator, void *memory)
{
    (void)allocator;
    each_reference_of_timeline(memory, reel_refcounted_release);
}

reel_timeline *reel_timeline_create(const reel_allocator *allocator, uint32_t count)
{
    const size_t pages = (count + REEL_PAGE_ENTRIES - 1) / REEL_PAGE_ENTRIES;
    reel_timeline *timeline = reel_refcounted_create(
        allocator, sizeof *timeline + pages * sizeof(reel_entry_page *), finalize_timeline);
    while (timeline && timeline->entry_count < count) {
        const uint32_t left = count - timeline->entry_count;
        const uint32_t entries = left < REEL_PAGE_ENTRIES ? left : REEL_PAGE_ENTRIES;
        reel_entry_page *page = reel_refcounted_create(
            allocator, sizeof *page + entries * sizeof(reel_entry), finalize_page);
        if (!page) {
            reel_refcounted_release(timeline);
            return NULL;
        }
        page->count = entries;
        timeline->pages[timeline->page_count++] = page;
        timeline->entry_count += entries;
    }
    return timeline;
}

bool reel_timeline_unshare(reel_timeline **timeline)
{
    if (!reel_refcounted_is_shared(*timeline))
        return true;
    reel_timeline *copy = reel_refcounted_copy(*timeline);
    if (!copy)
        return false;
    each_reference_of_timeline(copy, reel_refcounted_retain);
    reel_refcounted_release(*timeline);
    *timeline = copy;
    return true;
}

reel_entry *reel_timeline_unshare_entry(reel_timeline **timeline, uint32_t number)
{
    if (!reel_timeline_unshare(timeline))
        return NULL;
    reel_entry_page **page = &(*timeline)->pages[number / REEL_PAGE_ENTRIES];
    if (reel_refcounted_is_shared(*page)) {
        reel_entry_page *copy = reel_refcounted_copy(*page);
        if (!copy)
            return NULL;
        for (uint32_t i = 0; i < copy->count; i++)
            reel_entry_retain_parts(&copy->entries[i]);
        reel_refcounted_release(*page);
        *page = copy;
    }
    return reel_timeline_entry(*timeline, number);
}
