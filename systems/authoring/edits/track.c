#include "systems/authoring/edits/edit.h"
#include "systems/authoring/model/value.h"

static reel_status check_property(const reel_object_edit *edit)
{
    const reel_track_desc *track = &edit->desc->track;
    reel_document *document = edit->document;
    reel_object *property = NULL;
    REEL_TRY(
        reel_object_require(document, NULL, REEL_OBJECT_PROPERTY, track->property.id, &property));
    const reel_value *base = &REEL_DESC(property, property)->value;
    const reel_type_words type = reel_describe_type(base->type, base->count);
    REEL_TRY(reel_check_choice(track->euler, REEL_EULER_ZYX, "its Euler order", &document->error));
    if (track->euler != REEL_EULER_NONE && base->type != REEL_TYPE_QUAT)
        return REEL_REJECT(edit, REEL_ERROR_TYPE,
                           "only a quaternion takes Euler keys, and its property is %s", type.text);
    if (track->has_component && (base->type != REEL_TYPE_FLOAT || track->component >= base->count))
        return REEL_REJECT(edit, REEL_ERROR_TYPE, "its property is %s, and has no component %u",
                           type.text, track->component);
    if (!edit->object)
        return REEL_OK;
    const reel_value old = reel_track_key_type(document, REEL_DESC(track, edit->object));
    const reel_value wanted = reel_track_key_type(document, track);
    return reel_check_type(&wanted, old.type, old.count, "its new property", &document->error);
}

static reel_status check(const reel_object_edit *edit)
{
    const reel_track_desc *track = &edit->desc->track;
    REEL_TRY(reel_check_choice(track->kind, reel_track_kind_count - 1, "its kind",
                               &edit->document->error));
    REEL_TRY(reel_check_choice(track->constraint, REEL_CONSTRAINT_PATH, "its constraint",
                               &edit->document->error));
    const reel_track_desc *old = edit->object ? REEL_DESC(track, edit->object) : track;
    if (track->kind != old->kind || track->constraint != old->constraint ||
        track->value_count != old->value_count)
        return REEL_REJECT_ARGUMENT(edit, "a track's kind cannot change");

    const reel_track_rules *kind = &reel_track_kinds[track->kind];
    if (kind->has_constraint != (track->constraint != REEL_CONSTRAINT_NONE))
        return REEL_REJECT_ARGUMENT(edit, "a constraint track, and no other, has a constraint");
    if (kind->has_type && !track->type)
        return REEL_REJECT_ARGUMENT(edit, "a custom track needs a type");
    if (!kind->has_type && track->type)
        return REEL_REJECT_ARGUMENT(edit, "only a custom track has a type");
    if (track->value_count > (kind->has_type ? REEL_VALUE_FLOATS : 0))
        return REEL_REJECT_ARGUMENT(edit, "only a custom track has a value_count, of 1 to %d",
                                    REEL_VALUE_FLOATS);
    if (kind->target == REEL_TARGET_NONE && track->target.id != 0)
        return REEL_REJECT_ARGUMENT(edit, "no %s track has a target", kind->name);
    if (kind->target == REEL_TARGET_REQUIRED || track->target.id != 0)
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_TARGET, track->target.id));
    if (track->component != 0 && !track->has_component)
        return REEL_REJECT_ARGUMENT(edit, "its component is given, but has_component is not set");
    if (track->cross_fade && !kind->can_cross_fade)
        return REEL_REJECT_ARGUMENT(edit, "%s tracks have no weight to cross-fade", kind->name);
    if (kind->has_property)
        return check_property(edit);
    if (track->property.id != 0 || track->has_component || track->euler)
        return REEL_REJECT_ARGUMENT(
            edit, "only a property track has a property, a component or Euler keys");
    return REEL_OK;
}

static reel_any_desc defaults(void)
{
    return (reel_any_desc){.track = reel_track_defaults()};
}

static const reel_edit_rules rules = {.kind = REEL_OBJECT_TRACK,
                                      .owner_kind = REEL_OBJECT_SEQUENCE,
                                      .desc_name = "reel_track_desc",
                                      .defaults = defaults,
                                      .check = check};

reel_status reel_track_add(reel_document *document, reel_sequence sequence,
                           const reel_track_desc *desc, reel_track *out)
{
    return reel_edit_add(document, &rules, sequence.id, desc, out ? &out->id : NULL);
}

reel_status reel_track_get(const reel_document *document, reel_track track, reel_track_desc *out)
{
    return reel_edit_get(document, &rules, track.id, out);
}

reel_status reel_track_set(reel_document *document, reel_track track, const reel_track_desc *desc)
{
    return reel_edit_set(document, &rules, track.id, desc);
}

reel_status reel_track_move(reel_document *document, reel_track track, reel_sequence sequence,
                            size_t index)
{
    reel_object *object = NULL;
    reel_object_place to = {.index = index};
    REEL_TRY(reel_object_require(document, NULL, rules.kind, track.id, &object));
    REEL_TRY(reel_object_require(document, object, rules.owner_kind, sequence.id, &to.owner));
    return reel_edit_move(document, object, to);
}

reel_status reel_track_remove(reel_document *document, reel_track track)
{
    return reel_edit_remove(document, &rules, track.id);
}

size_t reel_track_count(const reel_document *document, reel_sequence sequence)
{
    return reel_edit_count(document, &rules, sequence.id);
}

reel_track reel_track_at(const reel_document *document, reel_sequence sequence, size_t index)
{
    return (reel_track){reel_edit_at(document, &rules, sequence.id, index)};
}

reel_track reel_track_find(const reel_document *document, reel_sequence sequence, const char *name)
{
    const reel_object *owner = reel_object_find(document, rules.owner_kind, sequence.id);
    for (size_t i = 0; owner && name && i < owner->children.count; i++) {
        const char *label = REEL_DESC(track, owner->children.items[i])->name;
        if (label && strcmp(label, name) == 0)
            return (reel_track){owner->children.items[i]->id};
    }
    return (reel_track){0};
}

reel_sequence reel_track_sequence(const reel_document *document, reel_track track)
{
    return (reel_sequence){reel_edit_owner(document, &rules, track.id)};
}

static reel_channel channel_of(const reel_document *document, reel_track track,
                               reel_track_contents contents)
{
    reel_object *object = reel_object_find(document, rules.kind, track.id);
    if (!object || reel_rules_of(object)->contents != contents)
        return (reel_channel){0};
    return reel_channel_of(document, object, REEL_CHANNEL_MAIN);
}

reel_channel reel_track_events(const reel_document *document, reel_track track)
{
    return channel_of(document, track, REEL_HOLDS_EVENTS);
}

reel_channel reel_track_cuts(const reel_document *document, reel_track track)
{
    return channel_of(document, track, REEL_HOLDS_CUTS);
}
