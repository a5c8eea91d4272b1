#include "systems/authoring/edits/edit.h"
#include "systems/authoring/model/value.h"
#include "systems/compiled/revision.h"

static reel_status check(const reel_object_edit *edit)
{
    const reel_target_desc *target = &edit->desc->target;
    if (!target->name)
        return REEL_REJECT_ARGUMENT(edit, "it has no name");
    if (target->parent.id != 0)
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_TARGET, target->parent.id));
    if (target->matrix)
        REEL_TRY(reel_check_floats(target->matrix, 16, "its matrix", &edit->document->error));
    return REEL_OK;
}

static reel_any_desc defaults(void)
{
    return (reel_any_desc){.target = reel_target_defaults()};
}

static const reel_edit_rules rules = {.kind = REEL_OBJECT_TARGET,
                                      .owner_kind = REEL_OBJECT_TOP_LIST,
                                      .desc_name = "reel_target_desc",
                                      .defaults = defaults,
                                      .check = check};

reel_status reel_target_add(reel_document *document, const reel_target_desc *desc, reel_target *out)
{
    return reel_edit_add(document, &rules, 0, desc, out ? &out->id : NULL);
}

reel_status reel_target_get(const reel_document *document, reel_target target,
                            reel_target_desc *out)
{
    return reel_edit_get(document, &rules, target.id, out);
}

reel_status reel_target_set(reel_document *document, reel_target target,
                            const reel_target_desc *desc)
{
    return reel_edit_set(document, &rules, target.id, desc);
}

reel_status reel_target_move(reel_document *document, reel_target target, size_t index)
{
    return reel_edit_reorder(document, &rules, target.id, index);
}

reel_status reel_target_remove(reel_document *document, reel_target target)
{
    return reel_edit_remove(document, &rules, target.id);
}

size_t reel_target_count(const reel_document *document)
{
    return reel_edit_count(document, &rules, 0);
}

reel_target reel_target_at(const reel_document *document, size_t index)
{
    return (reel_target){reel_edit_at(document, &rules, 0, index)};
}

reel_target reel_target_find(const reel_document *document, const char *name)
{
    return (reel_target){reel_edit_find(document, &rules, 0, name)};
}

size_t reel_node_count(const reel_document *document)
{
    return document ? document->compiler.latest->layout->skeleton.node_count : 0;
}

reel_target reel_node_at(const reel_document *document, size_t index)
{
    if (index >= reel_node_count(document))
        return (reel_target){0};
    const reel_layout *layout = document->compiler.latest->layout;
    return layout->targets[layout->nodes[index]].id;
}

size_t reel_node_index(const reel_document *document, reel_target target)
{
    if (!document)
        return SIZE_MAX;
    const reel_layout *layout = document->compiler.latest->layout;
    const uint32_t index = reel_layout_target_index(layout, target);
    const uint32_t node = index != REEL_NO_INDEX ? layout->targets[index].node : REEL_NO_INDEX;
    return node != REEL_NO_INDEX ? node : SIZE_MAX;
}
