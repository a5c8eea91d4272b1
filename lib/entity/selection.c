/* Selecting the entities that a call reaches. */
#include "lib/entity/entity.h"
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

static bool select_descendants(reel_manager *manager, uint32_t root)
{
    for (uint32_t index = reel_first_leaf(manager, root); index != root;
         index = reel_next_child_first(manager, index))
        if (!select_one(manager, index))
            return false;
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
