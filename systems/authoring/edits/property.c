#include "systems/authoring/edits/edit.h"
#include "systems/authoring/model/value.h"

static reel_status check(const reel_object_edit *edit)
{
    const reel_property_desc *property = &edit->desc->property;
    const size_t most = edit->document->desc.max_components;
    if (!property->name)
        return REEL_REJECT_ARGUMENT(edit, "it has no name");
    if (property->value.type == REEL_TYPE_FLOAT && property->value.count > most)
        return REEL_REJECT(edit, REEL_ERROR_LIMIT,
                           "its value has more than %zu floats (max_components)", most);
    REEL_TRY(reel_check_value(&property->value, "its value", &edit->document->error));
    REEL_TRY(reel_check_choice(property->euler, REEL_EULER_ZYX, "its Euler order",
                               &edit->document->error));
    if (property->euler != REEL_EULER_NONE)
        REEL_TRY(reel_check_type(&property->value, REEL_TYPE_FLOAT, 3, "its Euler value",
                                 &edit->document->error));
    if (!edit->object)
        return REEL_OK;
    const reel_value *old = &REEL_DESC(property, edit->object)->value;
    return reel_check_type(&property->value, old->type, old->count, "its value",
                           &edit->document->error);
}

static reel_any_desc defaults(void)
{
    return (reel_any_desc){.property = reel_property_defaults()};
}

static const reel_edit_rules rules = {.kind = REEL_OBJECT_PROPERTY,
                                      .owner_kind = REEL_OBJECT_TARGET,
                                      .desc_name = "reel_property_desc",
                                      .defaults = defaults,
                                      .check = check};

reel_status reel_property_add(reel_document *document, reel_target target,
                              const reel_property_desc *desc, reel_property *out)
{
    return reel_edit_add(document, &rules, target.id, desc, out ? &out->id : NULL);
}

reel_status reel_property_get(const reel_document *document, reel_property property,
                              reel_property_desc *out)
{
    return reel_edit_get(document, &rules, property.id, out);
}

reel_status reel_property_set(reel_document *document, reel_property property,
                              const reel_property_desc *desc)
{
    return reel_edit_set(document, &rules, property.id, desc);
}

reel_status reel_property_move(reel_document *document, reel_property property, size_t index)
{
    return reel_edit_reorder(document, &rules, property.id, index);
}

reel_status reel_property_remove(reel_document *document, reel_property property)
{
    return reel_edit_remove(document, &rules, property.id);
}

size_t reel_property_count(const reel_document *document, reel_target target)
{
    return reel_edit_count(document, &rules, target.id);
}

reel_property reel_property_at(const reel_document *document, reel_target target, size_t index)
{
    return (reel_property){reel_edit_at(document, &rules, target.id, index)};
}

reel_property reel_property_find(const reel_document *document, reel_target target,
                                 const char *name)
{
    return (reel_property){reel_edit_find(document, &rules, target.id, name)};
}

reel_target reel_property_target(const reel_document *document, reel_property property)
{
    return (reel_target){reel_edit_owner(document, &rules, property.id)};
}
