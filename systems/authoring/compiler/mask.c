/* A mask's weight for each property. */
#include "systems/authoring/compiler/hierarchy.h"

typedef struct coverage {
    float weight;
    bool has_weight; /* one is given for it */
    bool has_single; /* a single property of it is listed */
    bool is_whole;
} coverage;

static void cover_targets(const reel_document *document, const reel_hierarchy *hierarchy,
                          const reel_mask_desc *mask, coverage *targets)
{
    for (size_t i = 0; i < mask->target_count; i++)
        targets[reel_placed_index(document, mask->targets[i].id)].is_whole = true;
    for (size_t i = 0; i < mask->property_count; i++)
        targets[reel_object_of(document, mask->properties[i].id)->owner->compiled.placement.index]
            .has_single = true;
    for (size_t i = 0; i < mask->weight_count; i++) {
        coverage *target = &targets[reel_placed_index(document, mask->weights[i].target.id)];
        target->weight = mask->weights[i].weight;
        target->has_weight = true;
        target->is_whole |= !target->has_single;
    }
    for (uint32_t i = 0; i < hierarchy->target_count; i++) {
        coverage *target = &targets[hierarchy->order[i]];
        const uint32_t parent = hierarchy->parents[hierarchy->order[i]];
        const bool inherits =
            mask->descendants && parent != REEL_NO_INDEX && targets[parent].is_whole;
        target->is_whole |= inherits;
        if (!target->has_weight)
            target->weight = inherits ? targets[parent].weight : 1;
    }
}

bool reel_mask_compile(const reel_document *document, const reel_hierarchy *hierarchy,
                       const reel_layout *layout, const reel_mask_desc *mask, bool *includes,
                       float *weights)
{
    coverage *targets =
        reel_allocate_zeroed(reel_heap(document), hierarchy->target_count, sizeof *targets);
    if (!targets)
        return false;
    cover_targets(document, hierarchy, mask, targets);
    for (uint32_t i = 0; i < layout->property_count; i++)
        includes[i] = targets[layout->properties[i].target].is_whole;
    for (size_t i = 0; i < mask->property_count; i++)
        includes[reel_placed_index(document, mask->properties[i].id)] = true;
    for (uint32_t i = 0; weights && i < layout->property_count; i++) {
        weights[i] = includes[i] ? targets[layout->properties[i].target].weight : 0;
        includes[i] = weights[i] > 0;
    }
    reel_release(reel_heap(document), targets, hierarchy->target_count * sizeof *targets);
    return true;
}
