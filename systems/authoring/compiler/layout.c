/* Making a layout. A pose has the nodes' runs, then other rotations, stepped values and floats. */
#include "lib/support/arena.h"
#include "systems/authoring/compiler/hierarchy.h"
#include "systems/authoring/model/value.h"
#include "systems/compiled/bump.h"
#include "systems/compiled/property.h"

enum {
    MATRIX_FLOATS = 16,
    MOST_POSE_FLOATS = 1 << 28,
    MOST_MASK_FLAGS = 1 << 26 /* masks times properties, which a small file could make huge */
};

/* Blocks of one kind, and the next lane that is free among them. */
typedef struct region {
    size_t start, lanes;
} region;

typedef struct layout_draft {
    reel_document *document;
    const reel_hierarchy *hierarchy;
    reel_layout view;
    region regions[REEL_BLOCK_ROTATION + 1]; /* by kind */
    size_t pose_floats, joint_count;

    reel_layout_target *targets;
    reel_layout_property *properties;
    reel_layout_skin *skins;
    reel_layout_mask *masks;
    uint32_t *nodes, *joints;
    float *base, *inverse_binds;
    bool *flags;
    float *weights; /* of the soft masks */
    size_t soft_mask_count;
} layout_draft;

static void set_placement(reel_document *document, reel_object *object, uint32_t index,
                          uint32_t offset)
{
    const uint32_t old_index = object->compiled.placement.index;
    if (old_index != REEL_NO_INDEX &&
        (old_index != index || object->compiled.placement.offset != offset))
        document->compiler.stale_placements = true;
    object->compiled.placement.index = index;
    object->compiled.placement.offset = offset;
}

static reel_block_kind kind_of(reel_type type)
{
    if (reel_type_is_stepped(type))
        return REEL_BLOCK_STEPPED;
    return type == REEL_TYPE_QUAT ? REEL_BLOCK_ROTATION : REEL_BLOCK_SCALAR;
}

static uint32_t lane_offset(size_t start, size_t lane, size_t block_floats)
{
    return (uint32_t)(start + lane / REEL_LANES * block_floats + lane % REEL_LANES);
}

static reel_layout_property part_property(const reel_node_part *part, uint32_t target,
                                          uint32_t node)
{
    return (reel_layout_property){.name = part->name,
                                  .target = target,
                                  .type = part->type,
                                  .count = part->kind,
                                  .kind = part->kind,
                                  .offset = lane_offset(part->offset, node, REEL_NODE_RUN_FLOATS),
                                  .stride = REEL_LANES};
}

static reel_layout_property next_property(layout_draft *draft, const reel_property_desc *desc,
                                          uint32_t target)
{
    const reel_node_part *part = reel_node_part_of(desc);
    if (part)
        return part_property(part, target, draft->hierarchy->nodes[target]);

    const reel_block_kind kind = kind_of(desc->value.type);
    region *blocks = &draft->regions[kind];
    const uint32_t offset = lane_offset(blocks->start, blocks->lanes, (size_t)kind * REEL_LANES);
    blocks->lanes += kind == REEL_BLOCK_SCALAR ? desc->value.count : 1;
    return (reel_layout_property){.name = desc->name,
                                  .target = target,
                                  .type = desc->value.type,
                                  .count = desc->value.count,
                                  .kind = kind,
                                  .offset = offset,
                                  .stride = kind == REEL_BLOCK_SCALAR ? 1 : REEL_LANES,
                                  .euler = desc->euler};
}

/* Runs twice: with no arrays it only counts the properties, and the lanes of each region. */
static void place_properties(layout_draft *draft)
{
    const reel_object_list *targets = reel_top_list(draft->document, REEL_OBJECT_TARGET);
    uint32_t count = 0;
    for (uint32_t t = 0; t < targets->count; t++) {
        const reel_object *target = targets->items[t];
        for (size_t i = 0; i < target->children.count; i++, count++) {
            reel_object *object = target->children.items[i];
            const reel_property_desc *desc = REEL_DESC(property, object);
            reel_layout_property property = next_property(draft, desc, t);
            if (!draft->properties)
                continue;
            property.id.id = object->id;
            draft->properties[count] = property;
            draft->view.has_strings |= property.type == REEL_TYPE_STRING;
            reel_property_import(&property, draft->base, reel_value_components(&desc->value));
            set_placement(draft->document, object, count, property.offset);
        }
        const uint32_t node = draft->hierarchy->nodes[t];
        for (int i = 0; node != REEL_NO_INDEX && i < REEL_NODE_PARTS; i++) {
            if (reel_object_named(draft->document, target, reel_node_parts[i].name))
                continue;
            if (draft->properties)
                draft->properties[count] = part_property(&reel_node_parts[i], t, node);
            count++;
        }
    }
    draft->view.property_count = count;
}

static size_t blocks_for(size_t lanes)
{
    return (lanes + REEL_LANES - 1) / REEL_LANES;
}

static reel_status measure(layout_draft *draft)
{
    reel_document *document = draft->document;
    place_properties(draft);
    draft->pose_floats = blocks_for(draft->hierarchy->node_count) * REEL_NODE_RUN_FLOATS;
    for (size_t kind = REEL_BLOCK_ROTATION; kind >= REEL_BLOCK_SCALAR; kind--) {
        const size_t floats = blocks_for(draft->regions[kind].lanes) * kind * REEL_LANES;
        draft->regions[kind] = (region){.start = draft->pose_floats};
        draft->pose_floats += floats;
    }
    if (draft->pose_floats > MOST_POSE_FLOATS)
        return REEL_REFUSE(document, NULL, REEL_ERROR_LIMIT,
                           "the targets' values would take more than %d floats", MOST_POSE_FLOATS);

    const reel_object_list *skins = reel_top_list(document, REEL_OBJECT_SKIN);
    for (size_t i = 0; i < skins->count; i++)
        draft->joint_count += REEL_DESC(skin, skins->items[i])->joint_count;
    const reel_object_list *masks = reel_top_list(document, REEL_OBJECT_MASK);
    for (size_t i = 0; i < masks->count; i++) {
        draft->soft_mask_count += REEL_DESC(mask, masks->items[i])->weight_count > 0;
        masks->items[i]->compiled.placement.index = (uint32_t)i;
    }
    reel_layout *view = &draft->view;
    view->target_count = draft->hierarchy->target_count;
    view->skin_count = (uint32_t)skins->count;
    view->mask_count = (uint32_t)masks->count;
    view->pose_floats = (uint32_t)draft->pose_floats;
    if (view->mask_count * ((size_t)view->property_count + view->target_count) > MOST_MASK_FLAGS)
        return REEL_REFUSE(document, NULL, REEL_ERROR_LIMIT,
                           "%u masks over %u targets and %u properties are too many",
                           view->mask_count, view->target_count, view->property_count);
    return REEL_OK;
}

/* With no `layout` it only measures. */
static size_t place_arrays(layout_draft *draft, reel_layout *layout)
{
    reel_layout *view = &draft->view;
    reel_bump bump = {(char *)layout, sizeof *layout};
    const size_t floats = view->pose_floats + draft->joint_count * MATRIX_FLOATS;
    char *lines = reel_bump_take(&bump, floats * sizeof(float) + REEL_CACHE_LINE, 1);
    if (lines) {
        draft->inverse_binds = (float *)reel_align_address(lines, REEL_CACHE_LINE);
        view->base = draft->base = draft->inverse_binds + draft->joint_count * MATRIX_FLOATS;
    }
    view->targets = draft->targets = REEL_BUMP_ARRAY(&bump, reel_layout_target, view->target_count);
    view->properties = draft->properties =
        REEL_BUMP_ARRAY(&bump, reel_layout_property, view->property_count);
    view->skins = draft->skins = REEL_BUMP_ARRAY(&bump, reel_layout_skin, view->skin_count);
    view->masks = draft->masks = REEL_BUMP_ARRAY(&bump, reel_layout_mask, view->mask_count);
    view->nodes = draft->nodes = REEL_BUMP_ARRAY(&bump, uint32_t, draft->hierarchy->node_count);
    draft->joints = REEL_BUMP_ARRAY(&bump, uint32_t, draft->joint_count);
    draft->weights = REEL_BUMP_ARRAY(&bump, float, draft->soft_mask_count * view->property_count);
    draft->flags = REEL_BUMP_ARRAY(&bump, bool, (size_t)view->mask_count * view->property_count);
    return bump.used;
}

static void fill_with_ones(float *floats, size_t count)
{
    for (size_t i = 0; i < count; i++)
        floats[i] = 1;
}

static void write_identities(const layout_draft *draft)
{
    const size_t w_row = 3 * (size_t)REEL_LANES;
    const size_t rotations = draft->regions[REEL_BLOCK_ROTATION].start;
    const size_t past_rotations = draft->regions[REEL_BLOCK_STEPPED].start;
    for (size_t run = 0; run < rotations; run += REEL_NODE_RUN_FLOATS) {
        fill_with_ones(&draft->base[run + REEL_NODE_ROTATION + w_row], REEL_LANES);
        fill_with_ones(&draft->base[run + REEL_NODE_SCALE], 3 * (size_t)REEL_LANES);
    }
    for (size_t block = rotations; block < past_rotations; block += w_row + REEL_LANES)
        fill_with_ones(&draft->base[block + w_row], REEL_LANES);
}

static void write_targets(const layout_draft *draft)
{
    const reel_hierarchy *hierarchy = draft->hierarchy;
    for (uint32_t i = 0; i < hierarchy->target_count; i++) {
        const reel_object *target = reel_top_list(draft->document, REEL_OBJECT_TARGET)->items[i];
        draft->targets[i] = (reel_layout_target){.id = {target->id},
                                                 .name = REEL_DESC(target, target)->name,
                                                 .parent = hierarchy->parents[i],
                                                 .node = hierarchy->nodes[i]};
        if (hierarchy->nodes[i] != REEL_NO_INDEX)
            draft->nodes[hierarchy->nodes[i]] = i;
    }
}

static void write_skins(const layout_draft *draft)
{
    static const float identity[MATRIX_FLOATS] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    uint32_t *joints = draft->joints;
    float *binds = draft->inverse_binds;
    for (uint32_t i = 0; i < draft->view.skin_count; i++) {
        const reel_object *object = reel_top_list(draft->document, REEL_OBJECT_SKIN)->items[i];
        const reel_skin_desc *skin = REEL_DESC(skin, object);
        draft->skins[i] =
            (reel_layout_skin){{object->id}, (uint32_t)skin->joint_count, joints, binds};
        for (size_t joint = 0; joint < skin->joint_count; joint++, binds += MATRIX_FLOATS) {
            *joints++ =
                draft->hierarchy->nodes[reel_placed_index(draft->document, skin->joints[joint].id)];
            memcpy(binds,
                   skin->inverse_binds ? &skin->inverse_binds[joint * MATRIX_FLOATS] : identity,
                   sizeof identity);
        }
    }
}

static bool write_masks(const layout_draft *draft)
{
    float *weights = draft->weights;
    for (uint32_t i = 0; i < draft->view.mask_count; i++) {
        const reel_mask_desc *desc =
            REEL_DESC(mask, reel_top_list(draft->document, REEL_OBJECT_MASK)->items[i]);
        float *own = desc->weight_count > 0 ? weights : NULL;
        bool *includes = &draft->flags[(size_t)i * draft->view.property_count];
        if (!reel_mask_compile(draft->document, draft->hierarchy, &draft->view, desc, includes,
                               own))
            return false;
        draft->masks[i] = (reel_layout_mask){desc->name, includes, own};
        weights += own ? draft->view.property_count : 0;
    }
    return true;
}

reel_status reel_layout_compile(reel_document *document, const reel_layout **out)
{
    const reel_object_list *targets = reel_top_list(document, REEL_OBJECT_TARGET);
    for (uint32_t i = 0; i < targets->count; i++)
        set_placement(document, targets->items[i], i, 0);
    reel_hierarchy hierarchy;
    layout_draft draft = {.document = document, .hierarchy = &hierarchy};
    REEL_TRY(reel_hierarchy_find(document, &hierarchy));
    REEL_TRY(measure(&draft));

    reel_layout *layout = reel_refcounted_create(reel_heap(document), place_arrays(&draft, NULL),
                                                 reel_layout_finalize);
    if (!layout)
        return REEL_REFUSE_MEMORY(document, NULL);
    place_arrays(&draft, layout);
    write_identities(&draft);
    write_targets(&draft);
    place_properties(&draft);
    write_skins(&draft);
    *layout = draft.view;
    if (!write_masks(&draft) || !reel_layout_index(reel_heap(document), layout) ||
        !reel_hierarchy_build_skeleton(document, &hierarchy, &layout->skeleton)) {
        reel_refcounted_release(layout);
        return REEL_REFUSE_MEMORY(document, NULL);
    }
    *out = layout;
    return REEL_OK;
}
