/* Adding a file's nodes to the document, or joining them to the targets of the same names. */
#include "formats/model/model.h"

#include <stdio.h>

reel_property reel_import_property(const reel_place *place, reel_target target, const char *name,
                                   const char *origin, reel_value value)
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

void reel_import_transform(const reel_place *place, reel_target target, const char *origin,
                           const reel_trs *rest)
{
    for (size_t part = 0; part < REEL_TRS_PARTS; part++) {
        char part_origin[64];
        (void)snprintf(part_origin, sizeof part_origin, "%s/%s", origin ? origin : "",
                       reel_trs_names[part]);
        reel_import_property(place, target, reel_trs_names[part], origin ? part_origin : NULL,
                             rest->parts[part]);
    }
}

static bool has_transform(const reel_document *document, reel_target target)
{
    for (size_t part = 0; part < REEL_TRS_PARTS; part++)
        if (reel_property_find(document, target, reel_trs_names[part]).id)
            return true;
    return false;
}

reel_imported_node reel_import_node(const reel_place *place, const char *name, const char *origin,
                                    const reel_trs *rest, const float *matrix)
{
    reel_document *document = place->loader->document;
    reel_imported_node node = {reel_target_find(document, name), false};
    if (!reel_claim_decoded(place, 1, REEL_OBJECT_BYTES))
        return node;
    reel_target_desc desc = reel_target_defaults();
    const bool is_new = !node.target.id;
    if (is_new) {
        desc.name = name;
        desc.origin = origin;
    } else {
        reel_edited(place, reel_target_get(document, node.target, &desc));
    }
    node.was_imported = desc.node; /* A sequence file sets its own flags after its imports. */
    desc.node = true;
    if (matrix && !desc.matrix && !has_transform(document, node.target))
        desc.matrix = matrix;
    if (REEL_EDIT(place, is_new ? reel_target_add(document, &desc, &node.target)
                                : reel_target_set(document, node.target, &desc)) &&
        !desc.matrix) {
        const reel_trs parts = matrix ? reel_trs_from_matrix(matrix) : *rest;
        reel_import_transform(place, node.target, origin, &parts);
    }
    return node;
}

void reel_import_parent(const reel_place *place, reel_imported_node child, reel_target parent)
{
    reel_document *document = place->loader->document;
    reel_target_desc desc = reel_target_defaults();
    if (child.was_imported || !parent.id ||
        !REEL_EDIT(place, reel_target_get(document, child.target, &desc)) || desc.parent.id)
        return;
    desc.parent = parent;
    reel_edited(place, reel_target_set(document, child.target, &desc));
}
