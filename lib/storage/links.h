/* The links between parents and children, by index. Zero is no entity. */
#ifndef REEL_LIB_LINKS_H
#define REEL_LIB_LINKS_H

#include "lib/storage/manager.h"

/* Only for an entity that `is_linked`, as is any that a link leads to. */
static inline reel_links *reel_links_at(const reel_manager *manager, uint32_t index)
{
    return &manager->link_pages.items[index / REEL_PAGE_SIZE][index % REEL_PAGE_SIZE];
}

/* For any live entity. */
static inline reel_links reel_links_of(const reel_manager *manager, uint32_t index)
{
    return reel_location_at(manager, index)->is_linked ? *reel_links_at(manager, index)
                                                       : (reel_links){0};
}

static inline reel_entity reel_entity_at(const reel_manager *manager, uint32_t index)
{
    return (reel_entity){index, reel_location_at(manager, index)->serial};
}

static inline reel_links *reel_links_begin(reel_manager *manager, uint32_t index)
{
    reel_location *location = reel_location_at(manager, index);
    reel_links *links = reel_links_at(manager, index);
    if (!location->is_linked)
        *links = (reel_links){0};
    location->is_linked = true;
    return links;
}

/* Makes a root the last child of `parent`. Links must have been reserved. */
static inline void reel_link(reel_manager *manager, uint32_t child, uint32_t parent)
{
    reel_links *above = reel_links_begin(manager, parent);
    reel_links *links = reel_links_begin(manager, child);
    links->parent = parent;
    if (above->first_child == 0) {
        above->first_child = links->previous = child;
        return;
    }
    reel_links *first = reel_links_at(manager, above->first_child);
    links->previous = first->previous;
    reel_links_at(manager, first->previous)->next = child;
    first->previous = child;
}

/* Makes a linked entity a root. */
static inline void reel_unlink(reel_manager *manager, uint32_t child)
{
    reel_links *links = reel_links_at(manager, child);
    if (links->parent == 0)
        return;
    reel_links *above = reel_links_at(manager, links->parent);
    reel_links_at(manager, links->next ? links->next : above->first_child)->previous =
        links->previous;
    if (above->first_child == child)
        above->first_child = links->next;
    else
        reel_links_at(manager, links->previous)->next = links->next;
    *links = (reel_links){.first_child = links->first_child};
}

/* The entity after `index` in the subtree of `root`, parents first. */
static inline uint32_t reel_next_parent_first(const reel_manager *manager, uint32_t root,
                                              uint32_t index)
{
    const uint32_t child = reel_links_of(manager, index).first_child;
    if (child != 0)
        return child;
    while (index != root && index != 0) {
        const reel_links links = reel_links_of(manager, index);
        if (links.next != 0)
            return links.next;
        index = links.parent;
    }
    return 0;
}

/* Where a walk of a subtree begins, children first. While a selection is being made it does not go
 * below a selected entity, since all that is under one is selected too. */
static inline uint32_t reel_first_leaf(const reel_manager *manager, uint32_t index)
{
    while (!reel_location_at(manager, index)->is_selected &&
           reel_links_of(manager, index).first_child != 0)
        index = reel_links_at(manager, index)->first_child;
    return index;
}

/* The entity after `index` in such a walk, which ends at its root. */
static inline uint32_t reel_next_child_first(const reel_manager *manager, uint32_t index)
{
    const reel_links links = reel_links_of(manager, index);
    return links.next != 0 ? reel_first_leaf(manager, links.next) : links.parent;
}

#endif
