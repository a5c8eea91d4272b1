#include "systems/compiled/layout.h"

void reel_layout_finalize(const reel_allocator *allocator, void *memory)
{
    reel_layout *layout = memory;
    reel_skeleton_release(allocator, &layout->skeleton);
    reel_table_release(allocator, &layout->targets_by_id);
    reel_table_release(allocator, &layout->targets_by_name);
    reel_table_release(allocator, &layout->properties_by_id);
    reel_table_release(allocator, &layout->properties_by_name);
}

bool reel_layout_index(const reel_allocator *allocator, reel_layout *layout)
{
    if (!reel_table_reserve(allocator, &layout->targets_by_id, layout->target_count) ||
        !reel_table_reserve(allocator, &layout->targets_by_name, layout->target_count) ||
        !reel_table_reserve(allocator, &layout->properties_by_id, layout->property_count) ||
        !reel_table_reserve(allocator, &layout->properties_by_name, layout->property_count))
        return false;
    for (uint32_t i = 0; i < layout->target_count; i++) {
        const reel_layout_target *target = &layout->targets[i];
        (void)reel_table_insert(allocator, &layout->targets_by_id, target->id.id, i);
        (void)reel_table_insert(allocator, &layout->targets_by_name,
                                reel_hash_string(0, target->name), i);
    }
    for (uint32_t i = 0; i < layout->property_count; i++) {
        const reel_layout_property *property = &layout->properties[i];
        if (property->id.id != 0)
            (void)reel_table_insert(allocator, &layout->properties_by_id, property->id.id, i);
        (void)reel_table_insert(allocator, &layout->properties_by_name,
                                reel_hash_string(property->target, property->name), i);
    }
    return true;
}

uint32_t reel_layout_find_target(const reel_layout *layout, const char *name)
{
    const uint64_t hash = reel_hash_string(0, name);
    uint32_t index;
    for (size_t cursor = 0; reel_table_next(&layout->targets_by_name, hash, &cursor, &index);)
        if (strcmp(layout->targets[index].name, name) == 0)
            return index;
    return REEL_NO_INDEX;
}

uint32_t reel_layout_find_property(const reel_layout *layout, uint32_t target, const char *name)
{
    const uint64_t hash = reel_hash_string(target, name);
    uint32_t index;
    for (size_t cursor = 0; reel_table_next(&layout->properties_by_name, hash, &cursor, &index);) {
        const reel_layout_property *property = &layout->properties[index];
        if (property->target == target && strcmp(property->name, name) == 0)
            return index;
    }
    return REEL_NO_INDEX;
}

uint32_t reel_layout_target_index(const reel_layout *layout, reel_target target)
{
    uint32_t index;
    return reel_table_find(&layout->targets_by_id, target.id, &index) ? index : REEL_NO_INDEX;
}

uint32_t reel_layout_property_index(const reel_layout *layout, reel_property property)
{
    uint32_t index;
    return reel_table_find(&layout->properties_by_id, property.id, &index) ? index : REEL_NO_INDEX;
}
