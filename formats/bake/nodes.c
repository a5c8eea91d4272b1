/* The document's nodes as glTF wants them: at rest, and listed under their parents. */
#include "formats/bake/bake.h"
#include "lib/support/error.h"

static reel_baked_node describe_node(const reel_document *document, reel_target target)
{
    reel_baked_node node = {.desc = reel_target_defaults(), .rest = reel_trs_identity()};
    (void)reel_target_get(document, target, &node.desc);
    for (size_t part = 0; part < REEL_TRS_PARTS && !node.desc.matrix; part++) {
        const reel_property property = reel_property_find(document, target, reel_trs_names[part]);
        reel_property_desc desc = reel_property_defaults();
        node.has[part] = reel_property_get(document, property, &desc) == REEL_OK &&
                         desc.value.type == node.rest.parts[part].type &&
                         desc.value.count == node.rest.parts[part].count;
        if (node.has[part])
            node.rest.parts[part] = desc.value;
    }
    if (node.desc.matrix)
        node.rest = reel_trs_from_matrix(node.desc.matrix);
    reel_rotation_normalize(node.rest.parts[REEL_TRS_ROTATION].as.floats);
    return node;
}

reel_status reel_bake_find_nodes(reel_baker *baker)
{
    const size_t count = reel_node_count(baker->document);
    for (size_t i = 0; i < count; i++) {
        const reel_target target = reel_node_at(baker->document, i);
        if (!REEL_ARRAY_PUSH(&baker->allocator, &baker->nodes,
                             describe_node(baker->document, target)))
            return REEL_FAIL(baker->error, REEL_ERROR_MEMORY, "out of memory");
    }
    reel_baked_node *nodes = baker->nodes.items;
    for (size_t link = count; link > 0; link--) {
        const size_t parent = reel_node_index(baker->document, nodes[link - 1].desc.parent);
        if (parent == SIZE_MAX)
            continue;
        nodes[link - 1].next_sibling = nodes[parent].first_child;
        nodes[parent].first_child = link;
    }
    return REEL_OK;
}
