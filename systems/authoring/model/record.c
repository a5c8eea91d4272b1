#include "systems/authoring/model/document.h"
#include "systems/compiled/bump.h"

enum {
    MATRIX_BYTES = 16 * sizeof(float)
};

/* A desc is gone over twice: with no `record` to measure it, and then in its record. */
typedef struct copying {
    reel_document *document;
    reel_record *record;
    reel_bump arrays;
    size_t reference_count;
    bool out_of_memory;
} copying;

static void string(copying *copy, const char *const *text)
{
    if (copy->record && !reel_intern(copy->document, (const char **)text))
        copy->out_of_memory = true;
}

static void reference(copying *copy, const uint32_t *id)
{
    if (*id != 0 && copy->record)
        reel_record_offsets(copy->record)[copy->reference_count] =
            (uint32_t)((const char *)id - (const char *)copy->record);
    copy->reference_count += *id != 0;
}

static const void *array(copying *copy, const void *items, size_t count, size_t item_size)
{
    if (!items || count == 0)
        return NULL;
    void *own = reel_bump_take(&copy->arrays, count * item_size, _Alignof(size_t));
    return own ? memcpy(own, items, count * item_size) : items;
}

static const reel_target *targets(copying *copy, const reel_target *given, size_t count)
{
    const reel_target *own = array(copy, given, count, sizeof *own);
    for (size_t i = 0; i < count; i++)
        reference(copy, &own[i].id);
    return own;
}

static const reel_name_pair *name_pairs(copying *copy, const reel_name_pair *given, size_t count)
{
    const reel_name_pair *own = array(copy, given, count, sizeof *own);
    for (size_t i = 0; i < count; i++) {
        string(copy, &own[i].in_file);
        string(copy, &own[i].in_document);
    }
    return own;
}

/* Goes over every string, handle and array of a desc. */
static void copy_fields(copying *copy, reel_object_kind kind, void *desc)
{
    if (kind == REEL_OBJECT_TARGET) {
        reel_target_desc *target = desc;
        string(copy, &target->name);
        string(copy, &target->origin);
        string(copy, &target->extra);
        reference(copy, &target->parent.id);
        target->matrix = array(copy, target->matrix, 1, MATRIX_BYTES);
    } else if (kind == REEL_OBJECT_SKIN) {
        reel_skin_desc *skin = desc;
        string(copy, &skin->name);
        string(copy, &skin->extra);
        skin->joints = targets(copy, skin->joints, skin->joint_count);
        skin->inverse_binds = array(copy, skin->inverse_binds, skin->joint_count, MATRIX_BYTES);
    } else if (kind == REEL_OBJECT_MASK) {
        reel_mask_desc *mask = desc;
        string(copy, &mask->name);
        string(copy, &mask->extra);
        mask->targets = targets(copy, mask->targets, mask->target_count);
        mask->properties =
            array(copy, mask->properties, mask->property_count, sizeof *mask->properties);
        for (size_t i = 0; i < mask->property_count; i++)
            reference(copy, &mask->properties[i].id);
        mask->weights = array(copy, mask->weights, mask->weight_count, sizeof *mask->weights);
        for (size_t i = 0; i < mask->weight_count; i++)
            reference(copy, &mask->weights[i].target.id);
    } else if (kind == REEL_OBJECT_IMPORT) {
        reel_import_desc *import = desc;
        string(copy, &import->file);
        string(copy, &import->prefix);
        string(copy, &import->extra);
        reference(copy, &import->parent.id);
        reference(copy, &import->onto.id);
        import->renames = name_pairs(copy, import->renames, import->rename_count);
        import->bones = name_pairs(copy, import->bones, import->bone_count);
        import->clips = array(copy, import->clips, import->clip_count, sizeof *import->clips);
        for (size_t i = 0; i < import->clip_count; i++) {
            string(copy, &import->clips[i].name);
            string(copy, &import->clips[i].animation);
        }
    } else if (kind == REEL_OBJECT_SEQUENCE) {
        reel_sequence_desc *sequence = desc;
        string(copy, &sequence->name);
        string(copy, &sequence->origin);
        string(copy, &sequence->extra);
    } else if (kind == REEL_OBJECT_PROPERTY) {
        reel_property_desc *property = desc;
        reel_value *value = &property->value;
        string(copy, &property->name);
        string(copy, &property->origin);
        string(copy, &property->extra);
        if (value->type == REEL_TYPE_STRING)
            string(copy, &value->as.string);
        if (value->count > REEL_VALUE_FLOATS)
            value->as.array = array(copy, value->as.array, value->count, sizeof(float));
    } else if (kind == REEL_OBJECT_TRACK) {
        reel_track_desc *track = desc;
        string(copy, &track->name);
        string(copy, &track->type);
        string(copy, &track->extra);
        reference(copy, &track->property.id);
        reference(copy, &track->target.id);
    } else {
        reel_section_desc *section = desc;
        string(copy, &section->data);
        string(copy, &section->extra);
        reference(copy, &section->sequence.id);
        reference(copy, &section->mask.id);
        reference(copy, &section->root_motion.id);
        reference(copy, &section->to.id);
        reference(copy, &section->pole.id);
        section->points = array(copy, section->points, section->point_count, sizeof(float[3]));
        section->binds = array(copy, section->binds, section->bind_count, sizeof *section->binds);
        for (size_t i = 0; i < section->bind_count; i++) {
            reference(copy, &section->binds[i].inner.id);
            reference(copy, &section->binds[i].outer.id);
        }
    }
}

reel_record *reel_record_create(reel_document *document, reel_object_kind kind, reel_any_desc *desc)
{
    copying measured = {.arrays.used = sizeof(reel_record) + desc->size};
    copy_fields(&measured, kind, desc);
    const size_t bytes = measured.arrays.used + measured.reference_count * sizeof(uint32_t);
    reel_record *record = bytes <= UINT32_MAX
                              ? reel_allocate(reel_heap(document), bytes, _Alignof(reel_record))
                              : NULL;
    if (!record)
        return NULL;
    *record = (reel_record){.bytes = (uint32_t)bytes,
                            .reference_count = (uint32_t)measured.reference_count};

    copying copy = {.document = document,
                    .record = record,
                    .arrays = {(char *)record, sizeof *record + desc->size}};
    copy_fields(&copy, kind, memcpy(record->desc, desc, desc->size));
    if (!copy.out_of_memory)
        return record;
    reel_record_release(document, record);
    return NULL;
}

void reel_record_release(const reel_document *document, reel_record *record)
{
    reel_release(reel_heap(document), record, record->bytes);
}

reel_any_desc reel_desc_of(const reel_object *object)
{
    reel_any_desc desc = {0};
    memcpy(&desc, object->record->desc, *(const size_t *)(const void *)object->record->desc);
    return desc;
}

const char *reel_unique_name(reel_object_kind kind, const void *desc)
{
    const size_t offset = reel_object_kinds[kind].unique_name;
    return offset > 0 ? *(const char *const *)((const char *)desc + offset) : NULL;
}

reel_provenance *reel_link_in(reel_object_kind kind, const void *desc)
{
    const size_t offset = reel_object_kinds[kind].link;
    return offset > 0 ? (reel_provenance *)((char *)desc + offset) : NULL;
}

reel_provenance reel_link_of(const reel_object *object)
{
    for (; object && object->kind != REEL_OBJECT_TOP_LIST; object = object->owner)
        if (reel_object_kinds[object->kind].link > 0)
            return *reel_link_in(object->kind, object->record->desc);
    return (reel_provenance){0};
}

reel_status reel_require_own(reel_document *document, const reel_object *object)
{
    if (document->is_linking || document->top_lists[REEL_OBJECT_IMPORT].children.count == 0)
        return REEL_OK;
    const reel_import import = reel_link_of(object).import;
    if (import.id == 0)
        return REEL_OK;
    return REEL_REFUSE_ARGUMENT(document, object, "it is linked from \"%.100s\", and read-only",
                                REEL_DESC(import, reel_object_of(document, import.id))->file);
}
