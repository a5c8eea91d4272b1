#include "lib/entity/slots.h"

#define LOCATIONS_SIZE (REEL_PAGE_SIZE * sizeof(reel_location))
#define LINKS_SIZE (REEL_PAGE_SIZE * sizeof(reel_links))
#define MOST_SLOTS ((size_t)UINT32_MAX / REEL_PAGE_SIZE * REEL_PAGE_SIZE)

static bool add_links(reel_manager *manager, reel_page *page)
{
    if (!page->links)
        page->links = reel_allocate(&manager->allocator, LINKS_SIZE, REEL_DEFAULT_ALIGNMENT);
    return page->links;
}

static void release_page(reel_manager *manager, const reel_page *page)
{
    reel_release(&manager->allocator, page->locations, LOCATIONS_SIZE);
    reel_release(&manager->allocator, page->links, LINKS_SIZE);
}

static bool add_page(reel_manager *manager)
{
    const reel_allocator *allocator = &manager->allocator;
    reel_page page = {.locations =
                          reel_allocate(allocator, LOCATIONS_SIZE, REEL_DEFAULT_ALIGNMENT)};
    if (page.locations && (!manager->has_links || add_links(manager, &page)) &&
        REEL_ARRAY_PUSH(allocator, &manager->pages, page))
        return true;
    release_page(manager, &page);
    return false;
}

bool reel_slots_start(reel_manager *manager)
{
    if (!add_page(manager))
        return false;
    *reel_location_at(manager, 0) = (reel_location){.allocation = REEL_NOWHERE};
    manager->slot_count = 1;
    return true;
}

void reel_slots_release(reel_manager *manager)
{
    for (size_t at = 0; at < manager->pages.count; at++)
        release_page(manager, &manager->pages.items[at]);
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->pages);
}

reel_status reel_slots_reserve(reel_manager *manager, size_t count)
{
    if (count > MOST_SLOTS - manager->slot_count + manager->free_slot_count)
        return REEL_REFUSE(manager, REEL_ERROR_LIMIT, "%zu more entities would pass %zu", count,
                           MOST_SLOTS - 1);
    while (reel_slots_room(manager) < count)
        if (!add_page(manager))
            return REEL_OUT_OF_MEMORY(manager);
    return REEL_OK;
}

reel_status reel_slots_reserve_links(reel_manager *manager)
{
    for (size_t at = 0; !manager->has_links && at < manager->pages.count; at++)
        if (!add_links(manager, &manager->pages.items[at]))
            return REEL_OUT_OF_MEMORY(manager);
    manager->has_links = true;
    return REEL_OK;
}

void reel_slots_restart(reel_manager *manager)
{
    manager->free_slot_count = 0;
    for (uint32_t index = manager->slot_count - 1; index > 0; index--)
        reel_slot_free(manager, index, reel_location_at(manager, index));
}
