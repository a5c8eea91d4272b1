/* What the manager's private structures promise each other. */
#include "lib/reactive/changes.h"
#include "lib/storage/links.h"
#include "tests/lib/world.h"

static size_t count_live_rows(const reel_manager *manager, const reel_allocation *allocation)
{
    size_t live = 0;
    for (uint32_t row = 0; row < allocation->size; row++) {
        const reel_location *location = reel_locate(manager, allocation->entities[row]);
        EXPECT(location || allocation->has_dead_rows);
        EXPECT(!location || (location->allocation == allocation->id && location->row == row));
        EXPECT(!location || !location->is_selected);
        live += location != NULL;
    }
    return live;
}

static void check_open_ring(const reel_archetype_data *archetype, size_t expected)
{
    const reel_allocation *open = archetype->open;
    EXPECT((open == NULL) == (expected == 0));
    for (size_t count = 1; count <= expected; count++) {
        EXPECT(open->archetype == archetype && open->size < open->capacity);
        EXPECT(open->next_open->previous_open == open);
        open = open->next_open;
        EXPECT((open == archetype->open) == (count == expected));
    }
}

static void check_archetype(const reel_manager *manager, const reel_archetype_data *archetype)
{
    size_t live = 0;
    size_t room = 0;
    size_t open = 0;
    for (size_t at = 0; at < archetype->allocations.count; at++) {
        const reel_allocation *allocation = archetype->allocations.items[at];
        EXPECT(allocation->archetype == archetype && allocation->position == at);
        EXPECT(manager->allocations.items[allocation->id] == allocation);
        EXPECT(allocation->size <= allocation->capacity);
        EXPECT(!allocation->has_dead_rows || archetype->has_dead_rows);
        for (size_t column = 0; column < archetype->column_count; column++)
            EXPECT(archetype->columns[column].shared ||
                   (uintptr_t)allocation->columns[column].data % REEL_CACHE_LINE == 0);
        live += count_live_rows(manager, allocation);
        room += allocation->capacity - allocation->size;
        open += allocation->size < allocation->capacity;
    }
    EXPECT(archetype->entity_count == live && archetype->room == room);
    EXPECT(!archetype->growing || archetype->growing->archetype == archetype);
    check_open_ring(archetype, open);
}

static void check_children(const reel_manager *manager, uint32_t parent)
{
    const uint32_t first = reel_links_of(manager, parent).first_child;
    for (uint32_t child = first; child != 0; child = reel_links_of(manager, child).next) {
        EXPECT(reel_locate(manager, reel_entity_at(manager, child)));
        const reel_links links = reel_links_of(manager, child);
        EXPECT(links.parent == parent);
        EXPECT(reel_links_of(manager, links.next != 0 ? links.next : first).previous == child);
    }
}

void assert_invariants(const reel_manager *manager)
{
    size_t rows = 0;
    for (size_t id = 0; id < manager->archetypes.count; id++) {
        if (manager->archetypes.items[id]) {
            check_archetype(manager, manager->archetypes.items[id]);
            rows += manager->archetypes.items[id]->entity_count;
        }
    }
    size_t live = 0;
    for (uint32_t index = 1; index < manager->slot_count; index++) {
        if (reel_locate(manager, reel_entity_at(manager, index))) {
            check_children(manager, index);
            live++;
        }
    }
    EXPECT(live == rows);

    uint32_t index = manager->first_free_slot;
    for (size_t count = 0; count < manager->free_slot_count; count++) {
        EXPECT(index != 0 && reel_location_at(manager, index)->allocation == REEL_NOWHERE);
        index = reel_location_at(manager, index)->next_free;
    }
    EXPECT(!reel_is_locked(manager) && manager->changes->delivering == 0);
}
