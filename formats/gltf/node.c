/* Nodes become targets, in the file's order, each with a transform and its morph weights. */
#include "formats/gltf/gltf.h"

#include <stdio.h>

static reel_words node_fields = {
    "name",    "children", "matrix", "translation",          "rotation", "scale", "mesh",
    "weights", "skin",     "camera", REEL_GLTF_COMMON_FIELDS};

static const char *origin_of(const reel_gltf *gltf, size_t node, const char *rest,
                             char room[REEL_GLTF_POINTER_ROOM])
{
    (void)snprintf(room, REEL_GLTF_POINTER_ROOM, "/nodes/%zu%s", node, rest);
    return reel_gltf_origin(gltf, room);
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
    const bool uses_mesh_weights = !reel_json_has(node, "weights");
    const reel_place weights = reel_json_member(uses_mesh_weights ? &mesh : node, "weights");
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
    char room[REEL_GLTF_POINTER_ROOM];
    reel_import_property(node, gltf->node_states[node->index].imported.target, "weights",
                         origin_of(gltf, node->index, "/weights", room),
                         reel_value_floats(values, (uint32_t)count));
    if (uses_mesh_weights) {
        gltf->node_states[node->index].next_mesh_user = gltf->first_mesh_users[mesh.index];
        gltf->first_mesh_users[mesh.index] = node->index + 1;
    }
}

static void import_node(reel_gltf *gltf, const reel_place *node, const char *name)
{
    reel_trs trs;
    float matrix[16] = {0};
    char room[REEL_GLTF_POINTER_ROOM];
    reel_json_warn_of_unknown(node, node_fields);
    const bool is_fixed = read_transform(node, &trs, matrix);
    gltf->node_states[node->index].imported = reel_import_node(
        node, name, origin_of(gltf, node->index, "", room), &trs, is_fixed ? matrix : NULL);
    if (reel_ok(node) && reel_json_has(node, "mesh"))
        import_weights(gltf, node);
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
        reel_import_parent(&item, child->imported, gltf->node_states[node->index].imported.target);
    }
}

void reel_gltf_import_nodes(reel_gltf *gltf)
{
    const char **names = reel_names_of_items(&gltf->nodes, "node");
    REEL_EACH_ITEM (node, &gltf->nodes)
        import_node(gltf, &node, reel_import_name(&node, gltf->options, names[node.index]));
    REEL_EACH_ITEM (node, &gltf->nodes)
        link_children(gltf, &node);
    REEL_EACH_ITEM (node, &gltf->nodes)
        if (!gltf->node_states[node.index].has_parent)
            reel_import_parent(&node, gltf->node_states[node.index].imported,
                               gltf->options->parent);
}

reel_property reel_gltf_transform_property(reel_gltf *gltf, const reel_place *channel, size_t node,
                                           const char *name)
{
    const reel_target target = gltf->node_states[node].imported.target;
    reel_target_desc desc = reel_target_defaults();
    if (REEL_EDIT(channel, reel_target_get(gltf->document, target, &desc)) && desc.matrix) {
        const reel_trs trs = reel_trs_from_matrix(desc.matrix);
        char room[REEL_GLTF_POINTER_ROOM];
        if (!reel_trs_matches(&trs, desc.matrix))
            REEL_MALFORMED(channel,
                           "animates node %zu, whose matrix is not a translation, a rotation and "
                           "a scale",
                           node);
        reel_warn(channel, "animates node %zu, whose matrix is therefore decomposed", node);
        desc.matrix = NULL;
        if (REEL_EDIT(channel, reel_target_set(gltf->document, target, &desc)))
            reel_import_transform(channel, target, origin_of(gltf, node, "", room), &trs);
    }
    return reel_property_find(gltf->document, target, name);
}
