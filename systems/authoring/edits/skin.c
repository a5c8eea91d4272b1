#include "systems/authoring/edits/edit.h"
#include "systems/authoring/model/value.h"

static reel_status check(const reel_object_edit *edit)
{
    const reel_skin_desc *skin = &edit->desc->skin;
    if (skin->joint_count > 0 && !skin->joints)
        return REEL_REJECT_ARGUMENT(edit, "its joints are null");
    for (size_t i = 0; i < skin->joint_count; i++)
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_TARGET, skin->joints[i].id));
    if (skin->inverse_binds)
        REEL_TRY(reel_check_floats(skin->inverse_binds, 16 * skin->joint_count,
                                   "an inverse bind matrix", &edit->document->error));
    return REEL_OK;
}

static reel_any_desc defaults(void)
{
    return (reel_any_desc){.skin = reel_skin_defaults()};
}

static const reel_edit_rules rules = {.kind = REEL_OBJECT_SKIN,
                                      .owner_kind = REEL_OBJECT_TOP_LIST,
                                      .desc_name = "reel_skin_desc",
                                      .defaults = defaults,
                                      .check = check};

reel_status reel_skin_add(reel_document *document, const reel_skin_desc *desc, reel_skin *out)
{
    return reel_edit_add(document, &rules, 0, desc, out ? &out->id : NULL);
}

reel_status reel_skin_get(const reel_document *document, reel_skin skin, reel_skin_desc *out)
{
    return reel_edit_get(document, &rules, skin.id, out);
}

reel_status reel_skin_set(reel_document *document, reel_skin skin, const reel_skin_desc *desc)
{
    return reel_edit_set(document, &rules, skin.id, desc);
}

reel_status reel_skin_move(reel_document *document, reel_skin skin, size_t index)
{
    return reel_edit_reorder(document, &rules, skin.id, index);
}

reel_status reel_skin_remove(reel_document *document, reel_skin skin)
{
    return reel_edit_remove(document, &rules, skin.id);
}

size_t reel_skin_count(const reel_document *document)
{
    return reel_edit_count(document, &rules, 0);
}

reel_skin reel_skin_at(const reel_document *document, size_t index)
{
    return (reel_skin){reel_edit_at(document, &rules, 0, index)};
}

reel_skin reel_skin_find(const reel_document *document, const char *name)
{
    return (reel_skin){reel_edit_find(document, &rules, 0, name)};
}
