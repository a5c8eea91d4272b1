/* The document's nodes as files want them: at rest, and listed under their parents. */
#include "formats/bake/bake.h"

static void describe_node(const reel_document *document, reel_baked_node *node)
{
    node->desc = reel_target_defaults();
    (void)reel_target_get(document, node->target, &node->desc);
    node->rest = node->desc.matrix ? reel_trs_from_matrix(node->desc.matrix) : reel_trs_identity();
    for (size_t part = 0; part < REEL_TRS_PARTS && !node->desc.matrix; part++) {
        const reel_property property =
            reel_property_find(document, node->target, reel_trs_names[part]);
        reel_value *rest = &node->rest.parts[part];
        reel_property_desc desc = reel_property_defaults();
        if (reel_property_get(document, property, &desc) != REEL_OK)
            continue;
        if (part == REEL_TRS_ROTATION && desc.euler != REEL_EULER_NONE)
            reel_rotation_from_euler(desc.value.as.floats, desc.euler, rest->as.floats);
        else if (desc.value.type == rest->type && desc.value.count == rest->count)
            *rest = desc.value;
        else
            continue;
        node->parts[part] = property;
    }
    reel_rotation_normalize(node->rest.parts[REEL_TRS_ROTATION].as.floats);
}

static void add_stand_ins(reel_baker *baker, size_t index, reel_property *last)
{
    reel_baked_node *node = &baker->nodes[index];
    for (size_t part = 0; part < REEL_TRS_PARTS && !node->desc.matrix; part++) {
        if (reel_property_find(baker->document, node->target, reel_trs_names[part]).id)
            continue;
        do
            last->id++;
        while (reel_property_target(baker->document, *last).id);
        node->parts[part] = *last;
        reel_allocated(baker->place,
                       reel_table_insert(baker->allocator, &baker->parts_by_stand_in, last->id,
                                         (uint32_t)(index * REEL_TRS_PARTS + part)));
    }
}

reel_target reel_bake_describe(const reel_baker *baker, reel_property property,
                               reel_property_desc *desc)
{
    uint32_t found;
    *desc = reel_property_defaults();
    if (!reel_table_find(&baker->parts_by_stand_in, property.id, &found)) {
        (void)reel_property_get(baker->document, property, desc);
        return reel_property_target(baker->document, property);
    }
    const reel_baked_node *node = &baker->nodes[found / REEL_TRS_PARTS];
    desc->name = reel_trs_names[found % REEL_TRS_PARTS];
    desc->value = node->rest.parts[found % REEL_TRS_PARTS];
    return node->target;
}

reel_property reel_bake_find(const reel_baker *baker, reel_target target, const char *name)
{
    const size_t node = reel_node_index(baker->document, target);
    for (size_t part = 0; node < baker->node_count && part < REEL_TRS_PARTS; part++)
        if (baker->nodes[node].parts[part].id && strcmp(name, reel_trs_names[part]) == 0)
            return baker->nodes[node].parts[part];
    return reel_property_find(baker->document, target, name);
}

void reel_bake_list_nodes(reel_baker *baker)
{
    const size_t count = reel_node_count(baker->document);
    reel_baked_node *nodes = baker->nodes = reel_scratch(baker->place, count, sizeof *nodes);
    baker->node_count = nodes ? count : 0;
    reel_property stand_in = {0};
    for (size_t link = baker->node_count; link > 0; link--) {
        reel_baked_node *node = &nodes[link - 1];
        node->target = reel_node_at(baker->document, link - 1);
        describe_node(baker->document, node);
        add_stand_ins(baker, link - 1, &stand_in);
        node->parent = reel_node_index(baker->document, node->desc.parent) + 1;
        if (node->parent) {
            node->next_sibling = nodes[node->parent - 1].first_child;
            nodes[node->parent - 1].first_child = link;
        }
    }
}
