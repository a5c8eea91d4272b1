/* Parents, children and walks. */
#include "lib/storage/checks.h"
#include "lib/storage/links.h"
#include "lib/storage/slots.h"

static bool is_within(const reel_manager *manager, uint32_t index, uint32_t root)
{
    /* A leaf has no descendants. Stopping here keeps the building of a deep chain linear. */
    if (reel_links_of(manager, root).first_child == 0)
        return index == root;
    while (index != 0 && index != root)
        index = reel_links_of(manager, index).parent;
    return index == root;
}

reel_status reel_entity_set_parent(reel_manager *manager, reel_entity entity, reel_entity parent)
{
    REEL_TRY(reel_check_changeable(manager, entity, "set the parent of", (reel_component){0}));
    REEL_TRY(reel_check_parent(manager, parent));
    if (parent.index != 0) {
        if (is_within(manager, parent.index, entity.index))
            return REEL_REFUSE(manager, REEL_ERROR_CYCLE,
                               "cannot put " REEL_ENTITY_FORMAT " under " REEL_ENTITY_FORMAT
                               ", which is in its own subtree",
                               REEL_ENTITY_ARGUMENTS(entity), REEL_ENTITY_ARGUMENTS(parent));
        REEL_TRY(reel_slots_reserve_links(manager));
    }
    if (reel_location_at(manager, entity.index)->is_linked)
        reel_unlink(manager, entity.index);
    if (parent.index != 0)
        reel_link(manager, entity.index, parent.index);
    return REEL_OK;
}

static const reel_links *find_links(const reel_manager *manager, reel_entity entity)
{
    const reel_location *location = manager ? reel_locate(manager, entity) : NULL;
    return location && location->is_linked ? reel_links_at(manager, entity.index) : NULL;
}

reel_entity reel_entity_parent(const reel_manager *manager, reel_entity entity)
{
    const reel_links *links = find_links(manager, entity);
    return links ? reel_entity_at(manager, links->parent) : REEL_NO_ENTITY;
}

reel_entity reel_entity_first_child(const reel_manager *manager, reel_entity entity)
{
    const reel_links *links = find_links(manager, entity);
    return links ? reel_entity_at(manager, links->first_child) : REEL_NO_ENTITY;
}

reel_entity reel_entity_next_sibling(const reel_manager *manager, reel_entity entity)
{
    const reel_links *links = find_links(manager, entity);
    return links ? reel_entity_at(manager, links->next) : REEL_NO_ENTITY;
}

reel_entity reel_entity_walk(const reel_manager *manager, reel_entity root, reel_entity previous,
                             reel_walk_order order)
{
    if (!manager || !reel_locate(manager, root))
        return REEL_NO_ENTITY;
    const bool begins = reel_entity_equal(previous, REEL_NO_ENTITY);
    if (!begins && !reel_locate(manager, previous))
        return REEL_NO_ENTITY;
    uint32_t next = 0;
    if (order == REEL_PARENT_FIRST)
        next = begins ? root.index : reel_next_parent_first(manager, root.index, previous.index);
    else if (previous.index != root.index)
        next = begins ? reel_first_leaf(manager, root.index)
                      : reel_next_child_first(manager, previous.index);
    return reel_entity_at(manager, next);
}
