#include "systems/authoring/model/record.h"

#include "systems/authoring/model/document.h"
#include "systems/compiled/bump.h"

enum {
    MATRIX_BYTES = 16 * sizeof(float)
};

static bool intern_strings(reel_document *document, reel_object_kind kind, reel_any_desc *desc)
{
    switch (kind) {
    case REEL_OBJECT_TARGET:
        return reel_intern(document, &desc->target.name) &&
               reel_intern(document, &desc->target.origin) &&
               reel_intern(document, &desc->target.extra);
    case REEL_OBJECT_SKIN:
        return reel_intern(document, &desc->skin.name) && reel_intern(document, &desc->skin.extra);
    case REEL_OBJECT_MASK:
        return reel_intern(document, &desc->mask.name) && reel_intern(document, &desc->mask.extra);
    case REEL_OBJECT_SEQUENCE:
        return reel_intern(document, &desc->sequence.name) &&
               reel_intern(document, &desc->sequence.origin) &&
               reel_intern(document, &desc->sequence.extra);
    case REEL_OBJECT_PROPERTY:
        return reel_intern(document, &desc->property.name) &&
               reel_intern(document, &desc->property.origin) &&
               reel_intern(document, &desc->property.extra) &&
               (desc->property.value.type != REEL_TYPE_STRING ||
                reel_intern(document, &desc->property.value.as.string));
    case REEL_OBJECT_IMPORT:
        return reel_intern(document, &desc->import.file) &&
               reel_intern(document, &desc->import.prefix) &&
               reel_intern(document, &desc->import.extra);
    case REEL_OBJECT_TRACK:
        return reel_intern(document, &desc->track.name) &&
               reel_intern(document, &desc->track.type) &&
               reel_intern(document, &desc->track.extra);
    default:
        return reel_intern(document, &desc->section.data) &&
               reel_intern(document, &desc->section.extra);
    }
}

static const void *copy_array(reel_bump *bump, const void *items, size_t bytes)
{
    if (!items || bytes == 0)
        return NULL;
    void *copy = reel_bump_take(bump, bytes, _Alignof(size_t));
    return copy ? memcpy(copy, items, bytes) : NULL;
}

/* Copies a desc and its arrays into `record`. With NULL it only measures. */
static size_t fill(reel_record *record, reel_object_kind kind, reel_any_desc desc)
{
    reel_bump bump = {.memory = (char *)record, .used = sizeof *record + desc.size};
    if (kind == REEL_OBJECT_TARGET) {
        desc.target.matrix = copy_array(&bump, desc.target.matrix, MATRIX_BYTES);
    } else if (kind == REEL_OBJECT_IMPORT) {
        reel_import_desc *import = &desc.import;
        import->clips =
            copy_array(&bump, import->clips, import->clip_count * sizeof *import->clips);
        import->renames =
            copy_array(&bump, import->renames, import->rename_count * sizeof *import->renames);
        import->bones =
            copy_array(&bump, import->bones, import->bone_count * sizeof *import->bones);
    } else if (kind == REEL_OBJECT_SKIN) {
        reel_skin_desc *skin = &desc.skin;
        skin->joints = copy_array(&bump, skin->joints, skin->joint_count * sizeof *skin->joints);
        skin->inverse_binds =
            copy_array(&bump, skin->inverse_binds, skin->joint_count * MATRIX_BYTES);
    } else if (kind == REEL_OBJECT_MASK) {
        reel_mask_desc *mask = &desc.mask;
        mask->targets =
            copy_array(&bump, mask->targets, mask->target_count * sizeof *mask->targets);
        mask->properties =
            copy_array(&bump, mask->properties, mask->property_count * sizeof *mask->properties);
        mask->weights =
            copy_array(&bump, mask->weights, mask->weight_count * sizeof *mask->weights);
    } else if (kind == REEL_OBJECT_PROPERTY && desc.property.value.count > REEL_VALUE_FLOATS) {
        reel_value *value = &desc.property.value;
        value->as.array = copy_array(&bump, value->as.array, value->count * sizeof(float));
    } else if (kind == REEL_OBJECT_SECTION) {
        reel_section_desc *section = &desc.section;
        section->binds =
            copy_array(&bump, section->binds, section->bind_count * sizeof *section->binds);
        section->points =
            copy_array(&bump, section->points, section->point_count * sizeof(float[3]));
    }
    if (record) {
        record->bytes = bump.used;
        memcpy(record->desc, &desc, desc.size);
    }
    return bump.used;
}

static bool intern_pairs(reel_document *document, reel_name_pair *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!reel_intern(document, &pairs[i].in_file) ||
            !reel_intern(document, &pairs[i].in_document))
            return false;
    return true;
}

/* The arrays are the new record's own. */
static bool intern_names(reel_document *document, const reel_import_desc *import)
{
    reel_clip_choice *clips = (reel_clip_choice *)import->clips;
    for (size_t i = 0; i < import->clip_count; i++)
        if (!reel_intern(document, &clips[i].name) || !reel_intern(document, &clips[i].animation))
            return false;
    return intern_pairs(document, (reel_name_pair *)import->renames, import->rename_count) &&
           intern_pairs(document, (reel_name_pair *)import->bones, import->bone_count);
}

reel_record *reel_record_create(reel_document *document, reel_object_kind kind,
                                const reel_any_desc *desc)
{
    reel_any_desc own = *desc;
    if (!intern_strings(document, kind, &own))
        return NULL;
    reel_record *record =
        reel_allocate(reel_heap(document), fill(NULL, kind, own), _Alignof(reel_record));
    if (!record)
        return NULL;
    fill(record, kind, own);
    if (kind != REEL_OBJECT_IMPORT || intern_names(document, (const void *)record->desc))
        return record;
    reel_record_release(document, record);
    return NULL;
}

void reel_record_release(const reel_document *document, reel_record *record)
{
    reel_release(reel_heap(document), record, record->bytes);
}

const char *reel_unique_name(reel_object_kind kind, const void *desc)
{
    switch (kind) {
    case REEL_OBJECT_TARGET:
        return ((const reel_target_desc *)desc)->name;
    case REEL_OBJECT_SKIN:
        return ((const reel_skin_desc *)desc)->name;
    case REEL_OBJECT_MASK:
        return ((const reel_mask_desc *)desc)->name;
    case REEL_OBJECT_SEQUENCE:
        return ((const reel_sequence_desc *)desc)->name;
    case REEL_OBJECT_PROPERTY:
        return ((const reel_property_desc *)desc)->name;
    default:
        return NULL;
    }
}

typedef struct reference_walk {
    reel_reference_visitor *visit;
    void *context;
} reference_walk;

static void mention(const reference_walk *walk, const uint32_t *id)
{
    if (*id != 0)
        walk->visit((uint32_t *)id, walk->context);
}

void reel_each_reference(const reel_object *object, reel_reference_visitor *visit, void *context)
{
    const reference_walk walk = {visit, context};
    if (object->kind == REEL_OBJECT_TARGET) {
        mention(&walk, &REEL_DESC(target, object)->parent.id);
    } else if (object->kind == REEL_OBJECT_IMPORT) {
        mention(&walk, &REEL_DESC(import, object)->parent.id);
        mention(&walk, &REEL_DESC(import, object)->onto.id);
    } else if (object->kind == REEL_OBJECT_SKIN) {
        const reel_skin_desc *skin = REEL_DESC(skin, object);
        for (size_t i = 0; i < skin->joint_count; i++)
            mention(&walk, &skin->joints[i].id);
    } else if (object->kind == REEL_OBJECT_MASK) {
        const reel_mask_desc *mask = REEL_DESC(mask, object);
        for (size_t i = 0; i < mask->target_count; i++)
            mention(&walk, &mask->targets[i].id);
        for (size_t i = 0; i < mask->property_count; i++)
            mention(&walk, &mask->properties[i].id);
        for (size_t i = 0; i < mask->weight_count; i++)
            mention(&walk, &mask->weights[i].target.id);
    } else if (object->kind == REEL_OBJECT_TRACK) {
        mention(&walk, &REEL_DESC(track, object)->property.id);
        mention(&walk, &REEL_DESC(track, object)->target.id);
    } else if (object->kind == REEL_OBJECT_SECTION) {
        const reel_section_desc *section = REEL_DESC(section, object);
        mention(&walk, &section->sequence.id);
        mention(&walk, &section->mask.id);
        mention(&walk, &section->root_motion.id);
        mention(&walk, &section->to.id);
        mention(&walk, &section->pole.id);
        for (size_t i = 0; i < section->bind_count; i++) {
            mention(&walk, &section->binds[i].inner.id);
            mention(&walk, &section->binds[i].outer.id);
        }
    }
}
