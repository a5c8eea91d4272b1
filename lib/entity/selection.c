#include "lib/entity/selection.h"

#include "lib/storage/checks.h"
#include "lib/storage/links.h"

static bool select_one(reel_manager *manager, uint32_t index)
{
    reel_location *location = reel_location_at(manager, index);
    if (location->is_selected)
        return true;
    if (!REEL_ARRAY_PUSH(&manager->allocator, &manager->selection, reel_entity_at(manager, index)))
        return false;
    location->is_selected = true;
    return true;
}

/* All that is under a selected entity is selected too, so the walk never goes below one. */
static uint32_t descend(const reel_manager *manager, uint32_t index)
{
    while (!reel_location_at(manager, index)->is_selected) {
        const uint32_t child = reel_links_of(manager, index).first_child;
        if (child == 0)
            break;
        index = child;
    }
    return index;
}

static bool select_descendants(reel_manager *manager, uint32_t root)
{
    uint32_t index = descend(manager, root);
    while (index != root) {
        if (!select_one(manager, index))
            return false;
        const reel_links *links = reel_links_at(manager, index);
        index = links->next != 0 ? descend(manager, links->next) : links->parent;
    }
    return true;
}

reel_status reel_select(reel_manager *manager, const reel_entity *roots, size_t count,
                        reel_recursion recursion)
{
    manager->selection.count = 0;
    bool has_room = true;
    for (size_t at = 0; has_room && at < count; at++) {
        if (!reel_locate(manager, roots[at]))
            continue;
        has_room = (recursion == REEL_THIS || select_descendants(manager, roots[at].index)) &&
                   (recursion == REEL_CHILDREN || select_one(manager, roots[at].index));
    }
    for (size_t at = 0; at < manager->selection.count; at++)
        reel_location_at(manager, manager->selection.items[at].index)->is_selected = false;
    return has_room ? REEL_OK : REEL_OUT_OF_MEMORY(manager);
}

reel_status reel_check_entities(reel_manager *manager, const reel_entity *entities, size_t count,
                                const char *action)
{
    REEL_REQUIRE(manager, entities || count == 0, "the list of entities");
    for (size_t at = 0; at < count; at++)
        if (!reel_locate(manager, entities[at]))
            return reel_check_entity(manager, entities[at], action);
    return REEL_OK;
}
