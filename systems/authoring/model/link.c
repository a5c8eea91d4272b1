/* Which things came from an import, and so are read-only. */
#include "systems/authoring/model/document.h"
#include "systems/authoring/model/record.h"

reel_any_desc reel_desc_of(const reel_object *object)
{
    reel_any_desc desc = {0};
    memcpy(&desc, object->record->desc, *(const size_t *)(const void *)object->record->desc);
    return desc;
}

reel_provenance *reel_link_in(reel_object_kind kind, reel_any_desc *desc)
{
    switch (kind) {
    case REEL_OBJECT_TARGET:
        return &desc->target.link;
    case REEL_OBJECT_PROPERTY:
        return &desc->property.link;
    case REEL_OBJECT_SKIN:
        return &desc->skin.link;
    case REEL_OBJECT_SEQUENCE:
        return &desc->sequence.link;
    default:
        return NULL;
    }
}

reel_provenance reel_link_of(const reel_object *object)
{
    switch (object->kind) {
    case REEL_OBJECT_TARGET:
        return REEL_DESC(target, object)->link;
    case REEL_OBJECT_PROPERTY:
        return REEL_DESC(property, object)->link;
    case REEL_OBJECT_SKIN:
        return REEL_DESC(skin, object)->link;
    case REEL_OBJECT_SEQUENCE:
        return REEL_DESC(sequence, object)->link;
    case REEL_OBJECT_TRACK:
    case REEL_OBJECT_SECTION:
        return object->owner ? reel_link_of(object->owner) : (reel_provenance){0};
    default:
        return (reel_provenance){0};
    }
}

reel_status reel_require_own(reel_document *document, const reel_object *object)
{
    const reel_import import = reel_link_of(object).import;
    if (import.id == 0 || document->is_linking)
        return REEL_OK;
    return REEL_REFUSE_ARGUMENT(document, object, "it is linked from \"%.100s\", and read-only",
                                REEL_DESC(import, reel_object_of(document, import.id))->file);
}
