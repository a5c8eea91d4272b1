#include "lib/storage/slots.h"

#include "lib/storage/checks.h"

#define LOCATIONS_SIZE (REEL_PAGE_SIZE * sizeof(reel_location))
#define LINKS_SIZE (REEL_PAGE_SIZE * sizeof(reel_links))
#define MOST_SLOTS ((size_t)UINT32_MAX / REEL_PAGE_SIZE * REEL_PAGE_SIZE)

static bool add_link_pages(reel_manager *manager, size_t wanted)
{
    if (!REEL_ARRAY_RESERVE(&manager->allocator, &manager->link_pages, wanted))
        return false;
    while (manager->link_pages.count < wanted) {
        reel_links *page = reel_allocate(&manager->allocator, LINKS_SIZE, REEL_DEFAULT_ALIGNMENT);
        if (!page)
            return false;
        manager->link_pages.items[manager->link_pages.count++] = page;
    }
    return true;
}

static bool add_page(reel_manager *manager)
{
    const size_t wanted = manager->pages.count + 1;
    if (!REEL_ARRAY_RESERVE(&manager->allocator, &manager->pages, wanted) ||
        (manager->has_links && !add_link_pages(manager, wanted)))
        return false;
    reel_location *page =
        reel_allocate(&manager->allocator, LOCATIONS_SIZE, REEL_DEFAULT_ALIGNMENT);
    if (page)
        manager->pages.items[manager->pages.count++] = page;
    return page;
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
        reel_release(&manager->allocator, manager->pages.items[at], LOCATIONS_SIZE);
    for (size_t at = 0; at < manager->link_pages.count; at++)
        reel_release(&manager->allocator, manager->link_pages.items[at], LINKS_SIZE);
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->pages);
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->link_pages);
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
    if (!add_link_pages(manager, manager->pages.count))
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
