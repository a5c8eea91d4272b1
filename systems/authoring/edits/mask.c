#include "systems/authoring/edits/edit.h"

static reel_status check_weight(const reel_object_edit *edit, reel_target_weight given,
                                reel_table *seen)
{
    REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_TARGET, given.target.id));
    const char *name = REEL_DESC(target, reel_object_of(edit->document, given.target.id))->name;
    if (!(given.weight >= 0 && given.weight <= 1))
        return REEL_REJECT_ARGUMENT(edit, "its weight for \"%.60s\" is NaN or outside [0, 1]",
                                    name);
    if (reel_table_find(seen, given.target.id, &(uint32_t){0}))
        return REEL_REJECT(edit, REEL_ERROR_DUPLICATE, "it has two weights for \"%.60s\"", name);
    if (!reel_table_insert(reel_heap(edit->document), seen, given.target.id, 0))
        return REEL_REJECT(edit, REEL_ERROR_MEMORY, "out of memory");
    return REEL_OK;
}

static reel_status check(const reel_object_edit *edit)
{
    const reel_mask_desc *mask = &edit->desc->mask;
    if (!mask->name)
        return REEL_REJECT_ARGUMENT(edit, "it has no name");
    if (mask->target_count > 0 && !mask->targets)
        return REEL_REJECT_ARGUMENT(edit, "its targets are null");
    if (mask->property_count > 0 && !mask->properties)
        return REEL_REJECT_ARGUMENT(edit, "its properties are null");
    for (size_t i = 0; i < mask->target_count; i++)
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_TARGET, mask->targets[i].id));
    for (size_t i = 0; i < mask->property_count; i++)
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_PROPERTY, mask->properties[i].id));
    if (mask->weight_count > 0 && !mask->weights)
        return REEL_REJECT_ARGUMENT(edit, "its weights are null");
    reel_table seen = {0};
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < mask->weight_count; i++)
        status = check_weight(edit, mask->weights[i], &seen);
    reel_table_release(reel_heap(edit->document), &seen);
    return status;
}

static reel_any_desc defaults(void)
{
    return (reel_any_desc){.mask = reel_mask_defaults()};
}

static const reel_edit_rules rules = {.kind = REEL_OBJECT_MASK,
                                      .owner_kind = REEL_OBJECT_TOP_LIST,
                                      .desc_name = "reel_mask_desc",
                                      .defaults = defaults,
                                      .check = check};

reel_status reel_mask_add(reel_document *document, const reel_mask_desc *desc, reel_mask *out)
{
    return reel_edit_add(document, &rules, 0, desc, out ? &out->id : NULL);
}

reel_status reel_mask_get(const reel_document *document, reel_mask mask, reel_mask_desc *out)
{
    return reel_edit_get(document, &rules, mask.id, out);
}

reel_status reel_mask_set(reel_document *document, reel_mask mask, const reel_mask_desc *desc)
{
    return reel_edit_set(document, &rules, mask.id, desc);
}

reel_status reel_mask_move(reel_document *document, reel_mask mask, size_t index)
{
    return reel_edit_reorder(document, &rules, mask.id, index);
}

reel_status reel_mask_remove(reel_document *document, reel_mask mask)
{
    return reel_edit_remove(document, &rules, mask.id);
}

size_t reel_mask_count(const reel_document *document)
{
    return reel_edit_count(document, &rules, 0);
}

reel_mask reel_mask_at(const reel_document *document, size_t index)
{
    return (reel_mask){reel_edit_at(document, &rules, 0, index)};
}

reel_mask reel_mask_find(const reel_document *document, const char *name)
{
    return (reel_mask){reel_edit_find(document, &rules, 0, name)};
}
