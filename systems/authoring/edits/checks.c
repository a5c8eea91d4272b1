#include "systems/authoring/edits/checks.h"

#include <math.h>

reel_status reel_check_listed_once(const reel_object_edit *edit, reel_target target,
                                   const char *list)
{
    REEL_TRY(reel_check_refers(edit, REEL_OBJECT_TARGET, target.id));
    if (reel_table_find(edit->listed, target.id, &(uint32_t){0}))
        return REEL_FAIL(edit->error, REEL_ERROR_DUPLICATE, "its %s list target \"%.60s\" twice",
                         list, REEL_DESC(target, reel_object_of(edit->document, target.id))->name);
    if (!reel_table_insert(reel_heap(edit->document), edit->listed, target.id, 0))
        return REEL_FAIL(edit->error, REEL_ERROR_MEMORY, "out of memory");
    return REEL_OK;
}

static reel_status check_target(const reel_object_edit *edit)
{
    const reel_target_desc *target = &edit->desc->target;
    REEL_TRY(reel_check_optional(edit, REEL_OBJECT_TARGET, target->parent.id));
    if (target->matrix)
        REEL_TRY(reel_check_floats(target->matrix, 16, "its matrix", edit->error));
    return REEL_OK;
}

static reel_status check_property(const reel_object_edit *edit)
{
    const reel_property_desc *property = &edit->desc->property;
    const size_t most = edit->document->desc.max_components;
    if (property->value.type == REEL_TYPE_FLOAT && property->value.count > most)
        return REEL_FAIL(edit->error, REEL_ERROR_LIMIT,
                         "its value has more than %zu floats (max_components)", most);
    REEL_TRY(reel_check_value(&property->value, "its value", edit->error));
    REEL_TRY(reel_check_choice(property->euler, REEL_EULER_ZYX, "its Euler order", edit->error));
    if (property->euler != REEL_EULER_NONE)
        REEL_TRY(
            reel_check_type(&property->value, REEL_TYPE_FLOAT, 3, "its Euler value", edit->error));
    if (!edit->object)
        return REEL_OK;
    const reel_value *old = &REEL_DESC(property, edit->object)->value;
    return reel_check_type(&property->value, old->type, old->count, "its value", edit->error);
}

static reel_status check_skin(const reel_object_edit *edit)
{
    const reel_skin_desc *skin = &edit->desc->skin;
    if (skin->joint_count > 0 && !skin->joints)
        return REEL_REJECT(edit, "its joints are null");
    for (size_t i = 0; i < skin->joint_count; i++)
        REEL_TRY(reel_check_refers(edit, REEL_OBJECT_TARGET, skin->joints[i].id));
    if (skin->inverse_binds)
        REEL_TRY(reel_check_floats(skin->inverse_binds, 16 * skin->joint_count,
                                   "an inverse bind matrix", edit->error));
    return REEL_OK;
}

static reel_status check_mask(const reel_object_edit *edit)
{
    const reel_mask_desc *mask = &edit->desc->mask;
    if (mask->target_count > 0 && !mask->targets)
        return REEL_REJECT(edit, "its targets are null");
    if (mask->property_count > 0 && !mask->properties)
        return REEL_REJECT(edit, "its properties are null");
    for (size_t i = 0; i < mask->target_count; i++)
        REEL_TRY(reel_check_refers(edit, REEL_OBJECT_TARGET, mask->targets[i].id));
    for (size_t i = 0; i < mask->property_count; i++)
        REEL_TRY(reel_check_refers(edit, REEL_OBJECT_PROPERTY, mask->properties[i].id));
    if (mask->weight_count > 0 && !mask->weights)
        return REEL_REJECT(edit, "its weights are null");
    for (size_t i = 0; i < mask->weight_count; i++) {
        const reel_target_weight given = mask->weights[i];
        REEL_TRY(reel_check_listed_once(edit, given.target, "weights"));
        if (!(given.weight >= 0 && given.weight <= 1))
            return REEL_REJECT(
                edit, "its weight for \"%.60s\" is NaN or outside [0, 1]",
                REEL_DESC(target, reel_object_of(edit->document, given.target.id))->name);
    }
    return REEL_OK;
}

static reel_status check_retargeting(const reel_object_edit *edit)
{
    const reel_import_desc *import = &edit->desc->import;
    if (!import->retarget && (import->bone_count > 0 || import->onto.id))
        return REEL_REJECT(edit, "it has bones or `onto`, but does not retarget");
    if (import->retarget && (import->parent.id || import->scale != 1 || import->rename_count > 0))
        return REEL_REJECT(
            edit, "it retargets, so it takes no nodes, and has no parent, scale or renames");
    for (size_t i = 0; i < import->bone_count; i++)
        if (!import->bones || !import->bones[i].in_file || !import->bones[i].in_document)
            return REEL_REJECT(edit, "its bone %zu lacks a name", i);
    return reel_check_optional(edit, REEL_OBJECT_TARGET, import->onto.id);
}

static reel_status check_import(const reel_object_edit *edit)
{
    const reel_import_desc *import = &edit->desc->import;
    if (!import->file)
        return REEL_REJECT(edit, "it has no file");
    if (!(import->scale > 0) || isinf(import->scale))
        return REEL_REJECT(edit, "its scale must be above zero, and finite");
    if (import->clip_count > 0 && import->all_clips)
        return REEL_REJECT(edit, "it lists clips, but all_clips is set");
    for (size_t i = 0; i < import->clip_count; i++)
        if (!import->clips || !import->clips[i].name)
            return REEL_REJECT(edit, "its clip %zu has no name", i);
    for (size_t i = 0; i < import->rename_count; i++)
        if (!import->renames || !import->renames[i].in_file || !import->renames[i].in_document)
            return REEL_REJECT(edit, "its rename %zu lacks a name", i);
    REEL_TRY(check_retargeting(edit));
    return reel_check_optional(edit, REEL_OBJECT_TARGET, import->parent.id);
}

static reel_status check_blend_space(const reel_object_edit *edit)
{
    const reel_sequence_desc *sequence = &edit->desc->sequence;
    REEL_TRY(reel_check_choice(sequence->sync, REEL_SYNC_MARKERS, "its sync", edit->error));
    REEL_TRY(reel_check_floats(sequence->parameters, 2, "its parameters", edit->error));
    if (sequence->dimensions > 2)
        return REEL_REJECT(edit, "a blend space has one dimension or two");
    if (edit->object &&
        (sequence->dimensions > 0) != (REEL_DESC(sequence, edit->object)->dimensions > 0))
        return REEL_REJECT(edit, "whether a sequence is a blend space cannot change");
    for (uint32_t at = sequence->dimensions; at < 2; at++)
        if (sequence->parameters[at] != 0)
            return REEL_REJECT(edit, "it has more parameters than dimensions");
    if (sequence->dimensions == 0 && sequence->sync == REEL_SYNC_MARKERS)
        return REEL_REJECT(edit, "only a blend space has a sync");
    if (sequence->dimensions > 0 && (sequence->duration <= 0 || sequence->sync == REEL_SYNC_NONE))
        return REEL_REJECT(edit, "a blend space needs a duration above zero, and a sync");
    return REEL_OK;
}

static reel_status check_sequence(const reel_object_edit *edit)
{
    const reel_sequence_desc *sequence = &edit->desc->sequence;
    if (sequence->rate.numerator <= 0 || sequence->rate.denominator <= 0)
        return REEL_REJECT(edit, "its rate is %d/%d, and both must be above zero",
                           sequence->rate.numerator, sequence->rate.denominator);
    REEL_TRY(check_blend_space(edit));
    return reel_check_duration(sequence->duration, "its duration", edit->error);
}

static reel_status check_track_property(const reel_object_edit *edit)
{
    const reel_track_desc *track = &edit->desc->track;
    reel_document *document = edit->document;
    reel_object *property = NULL;
    REEL_TRY(
        reel_object_require(document, NULL, REEL_OBJECT_PROPERTY, track->property.id, &property));
    const reel_value *base = &REEL_DESC(property, property)->value;
    REEL_TRY(reel_check_choice(track->euler, REEL_EULER_ZYX, "its Euler order", edit->error));
    if (track->euler != REEL_EULER_NONE && base->type != REEL_TYPE_QUAT)
        return REEL_FAIL(edit->error, REEL_ERROR_TYPE,
                         "only a quaternion takes Euler keys, and its property is %s",
                         reel_describe_type(base->type, base->count).text);
    if (track->has_component && (base->type != REEL_TYPE_FLOAT || track->component >= base->count))
        return REEL_FAIL(edit->error, REEL_ERROR_TYPE,
                         "its property is %s, and has no component %u",
                         reel_describe_type(base->type, base->count).text, track->component);
    if (!edit->object)
        return REEL_OK;
    const reel_value old = reel_track_key_type(document, REEL_DESC(track, edit->object));
    const reel_value wanted = reel_track_key_type(document, track);
    return reel_check_type(&wanted, old.type, old.count, "its new property", edit->error);
}

static reel_status check_track(const reel_object_edit *edit)
{
    const reel_track_desc *track = &edit->desc->track;
    REEL_TRY(reel_check_choice(track->kind, reel_track_kind_count - 1, "its kind", edit->error));
    REEL_TRY(
        reel_check_choice(track->constraint, REEL_CONSTRAINT_PATH, "its constraint", edit->error));
    const reel_track_desc *old = edit->object ? REEL_DESC(track, edit->object) : track;
    if (track->kind != old->kind || track->constraint != old->constraint ||
        track->value_count != old->value_count)
        return REEL_REJECT(edit, "a track's kind cannot change");

    const reel_track_rules *kind = &reel_track_kinds[track->kind];
    if (kind->has_constraint != (track->constraint != REEL_CONSTRAINT_NONE))
        return REEL_REJECT(edit, "a constraint track, and no other, has a constraint");
    if (kind->has_type && !track->type)
        return REEL_REJECT(edit, "a custom track needs a type");
    if (!kind->has_type && track->type)
        return REEL_REJECT(edit, "only a custom track has a type");
    if (track->value_count > (kind->has_type ? REEL_VALUE_FLOATS : 0))
        return REEL_REJECT(edit, "only a custom track has a value_count, of 1 to %d",
                           REEL_VALUE_FLOATS);
    if (kind->target == REEL_TARGET_NONE && track->target.id != 0)
        return REEL_REJECT(edit, "no %s track has a target", kind->name);
    if (kind->target == REEL_TARGET_REQUIRED || track->target.id != 0)
        REEL_TRY(reel_check_refers(edit, REEL_OBJECT_TARGET, track->target.id));
    if (track->component != 0 && !track->has_component)
        return REEL_REJECT(edit, "its component is given, but has_component is not set");
    if (track->cross_fade && !kind->can_cross_fade)
        return REEL_REJECT(edit, "%s tracks have no weight to cross-fade", kind->name);
    if (kind->has_property)
        return check_track_property(edit);
    if (track->property.id != 0 || track->has_component || track->euler)
        return REEL_REJECT(edit, "only a property track has a property, a component or Euler keys");
    return REEL_OK;
}

reel_status reel_check_desc(const reel_object_edit *edit)
{
    static reel_status (*const checks[])(const reel_object_edit *) = {
        [REEL_OBJECT_TARGET] = check_target,     [REEL_OBJECT_SKIN] = check_skin,
        [REEL_OBJECT_MASK] = check_mask,         [REEL_OBJECT_IMPORT] = check_import,
        [REEL_OBJECT_SEQUENCE] = check_sequence, [REEL_OBJECT_PROPERTY] = check_property,
        [REEL_OBJECT_TRACK] = check_track,       [REEL_OBJECT_SECTION] = reel_check_section};
    const bool needs_name =
        reel_object_kinds[edit->kind].unique_name > 0 && edit->kind != REEL_OBJECT_SKIN;
    if (needs_name && !reel_unique_name(edit->kind, edit->desc))
        return REEL_REJECT(edit, "it has no name");
    return checks[edit->kind](edit);
}
