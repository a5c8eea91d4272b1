#include "systems/authoring/compiler/hierarchy.h"

const reel_node_part reel_node_parts[REEL_NODE_PARTS] = {
    {"translation", REEL_TYPE_FLOAT, REEL_BLOCK_VECTOR, REEL_NODE_TRANSLATION},
    {"rotation", REEL_TYPE_QUAT, REEL_BLOCK_ROTATION, REEL_NODE_ROTATION},
    {"scale", REEL_TYPE_FLOAT, REEL_BLOCK_VECTOR, REEL_NODE_SCALE},
};

const reel_node_part *reel_node_part_of(const reel_property_desc *property)
{
    for (int i = 0; i < REEL_NODE_PARTS; i++) {
        const reel_node_part *part = &reel_node_parts[i];
        if (property->value.type == part->type && property->value.count == (uint32_t)part->kind &&
            strcmp(property->name, part->name) == 0)
            return part;
    }
    return NULL;
}

static reel_status refuse_cycle(reel_document *document, const reel_hierarchy *hierarchy,
                                uint32_t first)
{
    reel_object *const *targets = reel_top_list(document, REEL_OBJECT_TARGET)->items;
    reel_message message = {0};
    uint32_t target = first;
    do {
        reel_message_add(&message, "\"%.40s\" -> ", REEL_DESC(target, targets[target])->name);
        target = hierarchy->parents[target];
    } while (target != first);
    return REEL_REFUSE(document, targets[first], REEL_ERROR_CYCLE,
                       "it would be its own ancestor, in the cycle of parents %s\"%.40s\"",
                       message.text, REEL_DESC(target, targets[first])->name);
}

/* Climbs from each target to one that has been ordered, and orders those on the way from the top.
 * `nodes` is not in use yet, and holds the climb that first reached each target. */
static reel_status order_parents_first(reel_document *document, reel_hierarchy *hierarchy)
{
    uint32_t *reached_from = hierarchy->nodes;
    uint32_t ordered = 0;
    for (uint32_t start = 0; start < hierarchy->target_count; start++) {
        const uint32_t before = ordered;
        uint32_t top = start;
        for (; top != REEL_NO_INDEX && reached_from[top] == REEL_NO_INDEX; ordered++) {
            reached_from[top] = start;
            top = hierarchy->parents[top];
        }
        if (top != REEL_NO_INDEX && reached_from[top] == start)
            return refuse_cycle(document, hierarchy, top);
        for (uint32_t at = ordered, target = start; at > before;
             target = hierarchy->parents[target])
            hierarchy->order[--at] = target;
    }
    return REEL_OK;
}

static bool is_euler_rotation(const reel_property_desc *property)
{
    return property->euler != REEL_EULER_NONE && strcmp(property->name, "rotation") == 0;
}

static bool is_node_by_itself(const reel_object *target)
{
    const reel_target_desc *desc = REEL_DESC(target, target);
    bool node = desc->node || desc->matrix || desc->parent.id != 0;
    for (size_t i = 0; !node && i < target->children.count; i++) {
        const reel_property_desc *property = REEL_DESC(property, target->children.items[i]);
        node = reel_node_part_of(property) || is_euler_rotation(property);
    }
    return node;
}

static void number_nodes(const reel_document *document, reel_hierarchy *hierarchy)
{
    uint32_t *is_node = hierarchy->nodes;
    for (uint32_t i = 0; i < hierarchy->target_count; i++)
        is_node[i] = is_node_by_itself(reel_top_list(document, REEL_OBJECT_TARGET)->items[i]);
    for (uint32_t i = 0; i < hierarchy->target_count; i++)
        if (hierarchy->parents[i] != REEL_NO_INDEX)
            is_node[hierarchy->parents[i]] = true;
    const reel_object_list *skins = reel_top_list(document, REEL_OBJECT_SKIN);
    for (size_t i = 0; i < skins->count; i++) {
        const reel_skin_desc *skin = REEL_DESC(skin, skins->items[i]);
        for (size_t joint = 0; joint < skin->joint_count; joint++)
            is_node[reel_placed_index(document, skin->joints[joint].id)] = true;
    }
    for (uint32_t i = 0; i < hierarchy->target_count; i++)
        hierarchy->nodes[i] = is_node[i] ? hierarchy->node_count++ : REEL_NO_INDEX;
}

reel_status reel_hierarchy_find(reel_document *document, reel_hierarchy *hierarchy)
{
    const reel_object_list *targets = reel_top_list(document, REEL_OBJECT_TARGET);
    const size_t count = targets->count;
    uint32_t *arrays = reel_allocate_zeroed(reel_scratch_of(document), 3 * count, sizeof *arrays);
    if (!arrays)
        return REEL_REFUSE_MEMORY(document, NULL);
    *hierarchy = (reel_hierarchy){.target_count = (uint32_t)count,
                                  .parents = arrays,
                                  .nodes = arrays + count,
                                  .order = arrays + 2 * count};
    for (size_t i = 0; i < count; i++) {
        hierarchy->parents[i] =
            reel_placed_index(document, REEL_DESC(target, targets->items[i])->parent.id);
        hierarchy->nodes[i] = REEL_NO_INDEX;
    }
    REEL_TRY(order_parents_first(document, hierarchy));
    number_nodes(document, hierarchy);
    return REEL_OK;
}

bool reel_hierarchy_build_skeleton(const reel_document *document, const reel_hierarchy *hierarchy,
                                   reel_skeleton *skeleton)
{
    const reel_allocator *scratch = reel_scratch_of(document);
    const uint32_t count = hierarchy->node_count;
    uint32_t *parents = reel_allocate_zeroed(scratch, count, sizeof *parents);
    const float **matrices = reel_allocate_zeroed(scratch, count, sizeof *matrices);
    reel_euler_node *eulers = reel_allocate_zeroed(scratch, count, sizeof *eulers);
    if (!parents || !matrices || !eulers)
        return false;
    bool any_matrix = false;
    bool any_euler = false;
    for (uint32_t i = 0; i < hierarchy->target_count; i++) {
        const uint32_t node = hierarchy->nodes[i];
        if (node == REEL_NO_INDEX)
            continue;
        const reel_object *target = reel_top_list(document, REEL_OBJECT_TARGET)->items[i];
        const uint32_t parent = hierarchy->parents[i];
        parents[node] = parent != REEL_NO_INDEX ? hierarchy->nodes[parent] : REEL_NO_INDEX;
        matrices[node] = REEL_DESC(target, target)->matrix;
        any_matrix |= matrices[node] != NULL;
        const reel_object *rotation = reel_object_named(document, target, "rotation");
        if (rotation && is_euler_rotation(REEL_DESC(property, rotation))) {
            eulers[node] = (reel_euler_node){rotation->compiled.placement.offset,
                                             REEL_DESC(property, rotation)->euler};
            any_euler = true;
        }
    }
    return reel_skeleton_build(reel_heap(document), skeleton, count, parents,
                               any_matrix ? matrices : NULL, any_euler ? eulers : NULL);
}
