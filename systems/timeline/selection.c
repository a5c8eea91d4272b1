/* Small poses for the evaluator, so that what a question costs does not depend on the rest. */
#include "systems/timeline/evaluate.h"

#include "systems/compiled/property.h"

enum {
    EULER_FLOATS = 3
};

static void *take(reel_evaluator *evaluator, size_t count, size_t size)
{
    return reel_arena_allocate(evaluator->allocator, &evaluator->poses, count * size,
                               REEL_DEFAULT_ALIGNMENT);
}

/* Gives the destination's selection, in which no property has a place yet, or NULL. */
static uint32_t *begin(reel_evaluator *evaluator, const reel_layout *layout)
{
    reel_evaluator_clear(evaluator);
    uint32_t *selection = take(evaluator, layout->property_count, sizeof *selection);
    const reel_destination only = {.layout = layout, .selection = selection};
    if (!selection || !REEL_ARRAY_PUSH(evaluator->allocator, &evaluator->router.destinations, only))
        return NULL;
    return memset(selection, UINT8_MAX, layout->property_count * sizeof *selection);
}

bool reel_evaluator_select(reel_evaluator *evaluator, const reel_layout *layout,
                           const uint32_t *indexes, reel_layout_property *properties, size_t count)
{
    static const reel_skeleton no_nodes = {0};
    uint32_t *selection = begin(evaluator, layout);
    if (!selection)
        return false;
    uint32_t floats = 0;
    for (size_t at = 0; at < count; at++) {
        properties[at] = layout->properties[indexes[at]];
        properties[at].offset = selection[indexes[at]] = floats;
        floats += (uint32_t)reel_align_up(
            (size_t)reel_property_rows(&properties[at]) * properties[at].stride, REEL_LANES);
    }
    if (!reel_evaluator_add_rig(evaluator, &no_nodes, NULL, floats))
        return false;
    for (size_t at = 0; at < count; at++)
        reel_property_copy(&properties[at], evaluator->rigs.items->base,
                           &layout->properties[indexes[at]], layout->base);
    return true;
}

static uint32_t floats_of_runs(uint32_t nodes)
{
    return (nodes + REEL_LANES - 1) / REEL_LANES * REEL_NODE_RUN_FLOATS;
}

/* The pose of a chain, while it is being laid out. */
typedef struct chain_pose {
    uint32_t *selection;
    float *base;
    uint32_t floats;
} chain_pose;

/* Puts a target in the lanes of the chain's `node`, and its Euler angles at the pose's end. */
static reel_euler_node place_node(chain_pose *pose, const reel_layout *layout, uint32_t target,
                                  uint32_t node)
{
    static const char *const names[] = {"translation", "rotation", "scale"};
    const uint32_t from = reel_node_lane(layout->targets[target].node);
    for (uint32_t row = 0; row < REEL_NODE_RUN_FLOATS; row += REEL_LANES)
        pose->base[reel_node_lane(node) + row] = layout->base[from + row];
    reel_euler_node euler = {0, REEL_EULER_NONE};
    for (size_t at = 0; at < sizeof names / sizeof *names; at++) {
        const uint32_t index = reel_layout_find_property(layout, target, names[at]);
        if (index == REEL_NO_INDEX)
            continue;
        const reel_layout_property *property = &layout->properties[index];
        if (property->offset < floats_of_runs(layout->skeleton.node_count)) {
            pose->selection[index] = reel_node_lane(node) + property->offset - from;
        } else if (property->euler != REEL_EULER_NONE && strcmp(names[at], "rotation") == 0) {
            euler = (reel_euler_node){pose->floats, property->euler};
            pose->selection[index] = pose->floats;
            reel_property_export(property, layout->base, pose->base + pose->floats);
            pose->floats += EULER_FLOATS;
        }
    }
    return euler;
}

bool reel_evaluator_select_chain(reel_evaluator *evaluator, const reel_layout *layout,
                                 uint32_t target, reel_skeleton *chain)
{
    const reel_node_links *links = layout->skeleton.links;
    uint32_t node = layout->targets[target].node;
    uint32_t length = 0;
    for (uint32_t at = node; at != REEL_NO_NODE; at = links[at].parent)
        length++;
    const uint32_t runs = floats_of_runs(length);
    const size_t room = runs + reel_align_up((size_t)length * EULER_FLOATS, REEL_LANES);
    chain_pose pose = {.selection = begin(evaluator, layout), .floats = runs};
    pose.base = take(evaluator, room, sizeof(float));
    uint32_t *parents = take(evaluator, length, sizeof *parents);
    const float **fixed = (const float **)take(evaluator, length, sizeof *fixed);
    reel_euler_node *eulers = take(evaluator, length, sizeof *eulers);
    if (!pose.selection || !pose.base || !parents || !fixed || !eulers)
        return false;

    /* Spare lanes need unit rotations to stay on the kernel's quick path. Any node's will do. */
    memset(pose.base, 0, room * sizeof(float));
    for (size_t run = 0; run < runs; run += REEL_NODE_RUN_FLOATS)
        memcpy(pose.base + run, layout->base, REEL_NODE_RUN_FLOATS * sizeof(float));
    for (uint32_t at = length; at-- > 0; node = links[node].parent) {
        parents[at] = at > 0 ? at - 1 : REEL_NO_NODE;
        fixed[at] = links[node].fixed;
        eulers[at] = place_node(&pose, layout, layout->nodes[node], at);
    }
    return reel_skeleton_build(evaluator->allocator, chain, length, parents, fixed,
                               pose.floats > runs ? eulers : NULL) &&
           reel_evaluator_add_rig(evaluator, chain, pose.base,
                                  (uint32_t)reel_align_up(pose.floats, REEL_LANES));
}
