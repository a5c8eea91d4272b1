#include "systems/scene/reduction.h"

typedef struct reel_reduced_entry_data {
    reel_entry entry;
    uint64_t reduction; /* its serial */
} reel_reduced_entry_data;

static size_t bytes_of(const reel_layout *layout)
{
    return sizeof(reel_reduction) +
           layout->skeleton.node_count * (sizeof(reel_matrix) + sizeof(uint32_t) + sizeof(bool));
}

static uint32_t parent_node(const reel_layout *layout, uint32_t node)
{
    const uint32_t target = layout->targets[layout->nodes[node]].parent;
    return target != REEL_NO_INDEX ? layout->targets[target].node : REEL_NO_INDEX;
}

static void choose_nodes(reel_reduction *made, bool *is_kept)
{
    const reel_layout *layout = made->layout;
    const uint32_t count = layout->skeleton.node_count;
    for (uint32_t node = 0; node < count; node++)
        is_kept[node] = parent_node(layout, node) == REEL_NO_INDEX;
    for (uint32_t at = 0; at < layout->property_count; at++)
        for (uint32_t node = layout->targets[layout->properties[at].target].node;
             made->mask->includes[at] && node != REEL_NO_INDEX && !is_kept[node];
             node = parent_node(layout, node))
            is_kept[node] = true;
    for (uint32_t node = 0; node < count; node++) {
        uint32_t carrier = node;
        while (!is_kept[carrier]) /* one that comes earlier has its answer already */
            carrier = carrier < node ? made->carriers[carrier] : parent_node(layout, carrier);
        made->carriers[node] = carrier;
    }
}

static bool fill(const reel_allocator *allocator, reel_reduction *made,
                 const reel_pose_kernels *kernels)
{
    const reel_skeleton *whole = &made->layout->skeleton;
    made->carriers = (uint32_t *)(made->offsets + whole->node_count);
    bool *is_kept = (bool *)(made->carriers + whole->node_count);
    choose_nodes(made, is_kept);
    reel_skeleton dropped;
    if (!reel_skeleton_select(allocator, whole, is_kept, false, &dropped))
        return false;
    const reel_world_buffers rest = {made->layout->base, NULL, made->offsets->m, made->offsets->m};
    kernels->world(&dropped, &rest, 0, dropped.step_count);
    reel_skeleton_release(allocator, &dropped);
    return reel_skeleton_select(allocator, whole, is_kept, true, &made->skeleton);
}

const reel_reduction *reel_reduction_for(reel_assets *assets, reel_layout_version *version,
                                         const reel_layout_mask *mask,
                                         const reel_pose_kernels *kernels)
{
    for (const reel_reduction *known = version->reductions; known; known = known->next)
        if (known->mask == mask)
            return known;
    const reel_allocator *allocator = &assets->slabs->allocator;
    reel_reduction *made = reel_allocate(allocator, bytes_of(version->layout), REEL_CACHE_LINE);
    if (!made)
        return NULL;
    *made = (reel_reduction){.next = version->reductions,
                             .layout = version->layout,
                             .mask = mask,
                             .serial = ++assets->last_serial};
    if (!fill(allocator, made, kernels)) {
        reel_release(allocator, made, bytes_of(version->layout));
        return NULL;
    }
    return version->reductions = made;
}

static bool is_dropped(const reel_reduction *reduction, const char *name)
{
    const uint32_t target = reel_layout_find_node_target(reduction->layout, name);
    const uint32_t node = target != REEL_NO_INDEX ? reduction->layout->targets[target].node : 0;
    return target != REEL_NO_INDEX && reduction->carriers[node] != node;
}

/* A group cannot be empty, so one that has only dropped nodes keeps a channel. */
static const reel_group *reduce(const reel_allocator *allocator, const reel_layout *source,
                                const reel_reduction *reduction, const reel_entry *entry)
{
    reel_group_channel channels[REEL_GROUP_LANES];
    uint32_t count = 0;
    channels[0] = entry->group->channels[0];
    for (uint32_t at = 0; at < entry->group->channel_count; at++) {
        const reel_group_channel *channel = &entry->group->channels[at];
        if (!is_dropped(reduction,
                        source->targets[source->properties[channel->property].target].name))
            channels[count++] = *channel;
    }
    return reel_group_create(allocator, entry->group, channels, count > 0 ? count : 1,
                             entry->blend == REEL_BLEND_ADDITIVE_FROM_BASE);
}

const reel_entry *reel_reduced_entry(reel_assets *assets, reel_asset_version *version,
                                     const reel_reduction *reduction, const reel_entry *entry)
{
    const reel_allocator *allocator = &assets->slabs->allocator;
    const size_t count = version->reduced.count;
    uint32_t index = 0;
    for (size_t cursor = 0;
         reel_table_next(&version->reduced_by_entry, (uintptr_t)entry, &cursor, &index);)
        if (version->reduced.items[index]->reduction == reduction->serial)
            return &version->reduced.items[index]->entry;
    if (!REEL_ARRAY_RESERVE(allocator, &version->reduced, count + 1) ||
        !reel_table_reserve(allocator, &version->reduced_by_entry, count + 1))
        return NULL;
    reel_reduced_entry_data *made = reel_allocate_zeroed(allocator, 1, sizeof *made);
    const reel_group *group =
        made ? reduce(allocator, version->revision->layout, reduction, entry) : NULL;
    if (!group) {
        reel_release(allocator, made, sizeof *made);
        return NULL;
    }
    *made = (reel_reduced_entry_data){*entry, reduction->serial};
    made->entry.group = group;
    version->reduced.items[version->reduced.count++] = made;
    reel_table_insert(allocator, &version->reduced_by_entry, (uintptr_t)entry, (uint32_t)count);
    return &made->entry;
}

void reel_reductions_release(const reel_allocator *allocator, reel_reduction *first)
{
    while (first) {
        reel_reduction *next = first->next;
        reel_skeleton_release(allocator, &first->skeleton);
        reel_release(allocator, first, bytes_of(first->layout));
        first = next;
    }
}

void reel_reduced_entries_release(const reel_allocator *allocator, reel_asset_version *version)
{
    for (size_t at = 0; at < version->reduced.count; at++) {
        reel_group_release(version->reduced.items[at]->entry.group);
        reel_release(allocator, version->reduced.items[at], sizeof(reel_reduced_entry_data));
    }
    REEL_ARRAY_RELEASE(allocator, &version->reduced);
    reel_table_release(allocator, &version->reduced_by_entry);
}
