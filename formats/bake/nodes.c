/* The document's nodes as glTF wants them: at rest, and listed under their parents. */
#include "formats/bake/bake.h"
#include "lib/support/error.h"

#include <stdio.h>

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

/* Loading makes "wheel#2" of a second "wheel". Other programs match a baked animation to its model
 * by name, so the file's own name goes back. Loading the result adds the same index again. */
static reel_status find_shared_name(reel_baker *baker, size_t index)
{
    reel_baked_node *node = &baker->nodes.items[index];
    char origin[32], suffix[32];
    (void)snprintf(origin, sizeof origin, "/nodes/%zu", index);
    (void)snprintf(suffix, sizeof suffix, "#%zu", index);
    const char *mark = strrchr(node->desc.name, '#');
    if (!mark || strcmp(mark, suffix) != 0 || !node->desc.origin ||
        strcmp(node->desc.origin, origin) != 0)
        return REEL_OK;

    const size_t length = (size_t)(mark - node->desc.name);
    REEL_ARRAY(char) stem = {0};
    if (!REEL_ARRAY_RESERVE(&baker->allocator, &stem, length + 1))
        return REEL_FAIL(baker->error, REEL_ERROR_MEMORY, "out of memory");
    memcpy(stem.items, node->desc.name, length);
    stem.items[length] = '\0';
    const size_t holder =
        reel_node_index(baker->document, reel_target_find(baker->document, stem.items));
    REEL_ARRAY_RELEASE(&baker->allocator, &stem);
    if (holder < index && !baker->nodes.items[holder].shared_name)
        node->shared_name = holder + 1;
    return REEL_OK;
}

reel_status reel_bake_find_nodes(reel_baker *baker)
{
    const size_t count = reel_node_count(baker->document);
    for (size_t i = 0; i < count; i++) {
        const reel_target target = reel_node_at(baker->document, i);
        if (!REEL_ARRAY_PUSH(&baker->allocator, &baker->nodes,
                             describe_node(baker->document, target)))
            return REEL_FAIL(baker->error, REEL_ERROR_MEMORY, "out of memory");
        REEL_TRY(find_shared_name(baker, i));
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
