/* Nodes become targets, in the file's order, each with a transform and its morph weights. */
#include "formats/gltf/gltf.h"
#include "formats/gltf/transform.h"

#include <stdio.h>

static reel_words node_fields = {
    "name",    "children", "matrix", "translation",          "rotation", "scale", "mesh",
    "weights", "skin",     "camera", REEL_GLTF_COMMON_FIELDS};

reel_property reel_gltf_ensure_property(const reel_place *place, reel_target target,
                                        const char *name, const char *origin, reel_value value)
{
    reel_document *document = place->loader->document;
    reel_property property = reel_property_find(document, target, name);
    reel_property_desc desc = reel_property_defaults();
    desc.name = name;
    desc.origin = origin;
    desc.value = value;
    if (!property.id && reel_ok(place))
        reel_edited(place, reel_property_add(document, target, &desc, &property));
    return property;
}

static void ensure_node_property(const reel_gltf *gltf, const reel_place *node, const char *name,
                                 reel_value value)
{
    char origin[REEL_GLTF_POINTER_ROOM];
    (void)snprintf(origin, sizeof origin, "/nodes/%zu/%s", node->index, name);
    reel_gltf_ensure_property(node, gltf->node_states[node->index].target, name,
                              reel_gltf_origin(gltf, origin), value);
}

static void ensure_transform(const reel_gltf *gltf, const reel_place *node, const reel_trs *trs)
{
    for (size_t part = 0; part < REEL_TRS_PARTS; part++)
        ensure_node_property(gltf, node, reel_trs_names[part], trs->parts[part]);
}

/* Says whether it is the matrix that counts. */
static bool read_transform(const reel_place *node, reel_trs *trs, float matrix[16])
{
    const reel_trs identity = reel_trs_identity();
    bool has_parts = false;
    bool is_moved = false;
    *trs = identity;
    for (size_t part = 0; part < REEL_TRS_PARTS; part++) {
        const reel_place place = reel_json_member(node, reel_trs_names[part]);
        reel_value *value = &trs->parts[part];
        if (place.value)
            reel_json_floats(&place, value->count, value->as.floats);
        has_parts |= place.value != NULL;
        for (size_t i = 0; i < value->count; i++)
            is_moved |= value->as.floats[i] != identity.parts[part].as.floats[i];
    }
    const reel_place place = reel_json_member(node, "matrix");
    if (!place.value)
        return false;
    reel_json_floats(&place, 16, matrix);
    const bool matrix_is_idle = reel_trs_matches(&identity, matrix);
    if (is_moved && !matrix_is_idle && !reel_trs_matches(trs, matrix))
        REEL_MALFORMED(node, "its matrix contradicts its translation, rotation and scale");
    if (has_parts)
        reel_warn(node, "has both a matrix and a translation, rotation or scale");
    return !is_moved;
}

/* Default weights come from the node, then from its mesh, and are otherwise zero. */
static void import_weights(reel_gltf *gltf, const reel_place *node)
{
    const reel_place mesh = reel_gltf_follow(REEL_AT(node, "mesh"), &gltf->meshes);
    const reel_place primitives = reel_json_member(&mesh, "primitives");
    const reel_place primitive = reel_json_item(&primitives, 0);
    const bool is_heir = !reel_json_has(node, "weights");
    const reel_place weights = reel_json_member(is_heir ? &mesh : node, "weights");
    size_t count = reel_json_count(REEL_AT(&primitive, "targets"));
    if (count == 0)
        count = reel_json_count(&weights);
    if (count == 0 || !reel_claim_decoded(node, count, sizeof(float)) ||
        !REEL_RESERVE(node, &gltf->rearranged, count))
        return;

    float *values = gltf->rearranged.items;
    memset(values, 0, count * sizeof *values);
    if (weights.value && reel_json_count(&weights) != count)
        reel_warn(&weights, "has %zu weights for %zu morph targets", reel_json_count(&weights),
                  count);
    for (size_t i = 0; i < count && i < json_array_size(weights.value); i++) {
        const reel_place item = reel_json_item(&weights, i);
        values[i] = reel_json_float(&item);
    }
    ensure_node_property(gltf, node, "weights", reel_value_floats(values, (uint32_t)count));
    if (is_heir) {
        gltf->node_states[node->index].next_heir = gltf->first_heirs[mesh.index];
        gltf->first_heirs[mesh.index] = node->index + 1;
    }
}

static bool has_transform(const reel_document *document, reel_target target)
{
    for (size_t part = 0; part < REEL_TRS_PARTS; part++)
        if (reel_property_find(document, target, reel_trs_names[part]).id)
            return true;
    return false;
}

static void import_node(reel_gltf *gltf, const reel_place *node, const char *name)
{
    reel_gltf_node *state = &gltf->node_states[node->index];
    reel_trs trs;
    float matrix[16] = {0};
    reel_json_warn_of_unknown(node, node_fields);
    const bool is_fixed = read_transform(node, &trs, matrix);
    if (!reel_claim_decoded(node, 1, REEL_GLTF_OBJECT_BYTES))
        return;

    char origin[REEL_GLTF_POINTER_ROOM];
    (void)snprintf(origin, sizeof origin, "/nodes/%zu", node->index);
    reel_target_desc desc = reel_target_defaults();
    state->target = reel_target_find(gltf->document, name);
    const bool is_new = !state->target.id;
    if (is_new) {
        desc.name = name;
        desc.origin = reel_gltf_origin(gltf, origin);
    } else {
        reel_edited(node, reel_target_get(gltf->document, state->target, &desc));
    }
    state->was_imported = desc.node; /* A sequence file sets its own flags after its imports. */
    desc.node = true;
    if (is_fixed && !desc.matrix && !has_transform(gltf->document, state->target))
        desc.matrix = matrix;
    if (!REEL_EDIT(node, is_new ? reel_target_add(gltf->document, &desc, &state->target)
                                : reel_target_set(gltf->document, state->target, &desc)))
        return;
    if (!desc.matrix) {
        if (is_fixed)
            trs = reel_trs_from_matrix(matrix);
        ensure_transform(gltf, node, &trs);
    }
    if (reel_json_has(node, "mesh"))
        import_weights(gltf, node);
}

static void hang(const reel_gltf *gltf, const reel_place *place, const reel_gltf_node *child,
                 reel_target parent)
{
    reel_target_desc desc = reel_target_defaults();
    if (child->was_imported ||
        !REEL_EDIT(place, reel_target_get(gltf->document, child->target, &desc)) || desc.parent.id)
        return;
    desc.parent = parent;
    reel_edited(place, reel_target_set(gltf->document, child->target, &desc));
}

static void link_children(const reel_gltf *gltf, const reel_place *node)
{
    const reel_place children = reel_json_member(node, "children");
    REEL_EACH_ITEM (item, &children) {
        const size_t index = reel_json_index(&item, reel_json_count(&gltf->nodes), "nodes");
        reel_gltf_node *child = &gltf->node_states[index];
        if (child->has_parent)
            REEL_MALFORMED(&item, "node %zu has a parent already", index);
        child->has_parent = true;
        hang(gltf, &item, child, gltf->node_states[node->index].target);
    }
}

void reel_gltf_import_nodes(reel_gltf *gltf)
{
    reel_gltf_names names = reel_gltf_names_make(&gltf->nodes, "node");
    REEL_EACH_ITEM (node, &gltf->nodes)
        import_node(gltf, &node, reel_gltf_prefixed(gltf, &node, names.items[node.index]));
    reel_gltf_names_release(&gltf->nodes, &names);
    REEL_EACH_ITEM (node, &gltf->nodes)
        link_children(gltf, &node);
    REEL_EACH_ITEM (node, &gltf->nodes)
        if (gltf->choices->parent.id && !gltf->node_states[node.index].has_parent)
            hang(gltf, &node, &gltf->node_states[node.index], gltf->choices->parent);
}

reel_property reel_gltf_transform_property(reel_gltf *gltf, const reel_place *channel, size_t node,
                                           const char *name)
{
    const reel_target target = gltf->node_states[node].target;
    reel_target_desc desc = reel_target_defaults();
    if (REEL_EDIT(channel, reel_target_get(gltf->document, target, &desc)) && desc.matrix) {
        const reel_trs trs = reel_trs_from_matrix(desc.matrix);
        const reel_place place = reel_json_item(&gltf->nodes, node);
        if (!reel_trs_matches(&trs, desc.matrix))
            REEL_MALFORMED(channel,
                           "animates node %zu, whose matrix is not a translation, a rotation and "
                           "a scale",
                           node);
        reel_warn(channel, "animates node %zu, whose matrix is therefore decomposed", node);
        desc.matrix = NULL;
        if (REEL_EDIT(channel, reel_target_set(gltf->document, target, &desc)))
            ensure_transform(gltf, &place, &trs);
    }
    return reel_property_find(gltf->document, target, name);
}
