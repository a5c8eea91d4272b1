/* The public calls on each kind of object. Most only give edit.h their kind. */
#include "systems/authoring/edits/edit.h"
#include "systems/authoring/model/value.h"

reel_status reel_target_add(reel_document *document, const reel_target_desc *desc, reel_target *out)
{
    return reel_edit_add(document, REEL_OBJECT_TARGET, 0, desc, out ? &out->id : NULL);
}

reel_status reel_target_get(const reel_document *document, reel_target target,
                            reel_target_desc *out)
{
    return reel_edit_get(document, REEL_OBJECT_TARGET, target.id, out);
}

reel_status reel_target_set(reel_document *document, reel_target target,
                            const reel_target_desc *desc)
{
    return reel_edit_set(document, REEL_OBJECT_TARGET, target.id, desc);
}

reel_status reel_target_move(reel_document *document, reel_target target, size_t index)
{
    return reel_edit_reorder(document, REEL_OBJECT_TARGET, target.id, index);
}

reel_status reel_target_remove(reel_document *document, reel_target target)
{
    return reel_edit_remove(document, REEL_OBJECT_TARGET, target.id);
}

size_t reel_target_count(const reel_document *document)
{
    return reel_edit_count(document, REEL_OBJECT_TARGET, 0);
}

reel_target reel_target_at(const reel_document *document, size_t index)
{
    return (reel_target){reel_edit_at(document, REEL_OBJECT_TARGET, 0, index)};
}

reel_target reel_target_find(const reel_document *document, const char *name)
{
    return (reel_target){reel_edit_find(document, REEL_OBJECT_TARGET, 0, name)};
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

reel_status reel_property_add(reel_document *document, reel_target target,
                              const reel_property_desc *desc, reel_property *out)
{
    return reel_edit_add(document, REEL_OBJECT_PROPERTY, target.id, desc, out ? &out->id : NULL);
}

reel_status reel_property_get(const reel_document *document, reel_property property,
                              reel_property_desc *out)
{
    return reel_edit_get(document, REEL_OBJECT_PROPERTY, property.id, out);
}

reel_status reel_property_set(reel_document *document, reel_property property,
                              const reel_property_desc *desc)
{
    return reel_edit_set(document, REEL_OBJECT_PROPERTY, property.id, desc);
}

reel_status reel_property_move(reel_document *document, reel_property property, size_t index)
{
    return reel_edit_reorder(document, REEL_OBJECT_PROPERTY, property.id, index);
}

reel_status reel_property_remove(reel_document *document, reel_property property)
{
    return reel_edit_remove(document, REEL_OBJECT_PROPERTY, property.id);
}

size_t reel_property_count(const reel_document *document, reel_target target)
{
    return reel_edit_count(document, REEL_OBJECT_PROPERTY, target.id);
}

reel_property reel_property_at(const reel_document *document, reel_target target, size_t index)
{
    return (reel_property){reel_edit_at(document, REEL_OBJECT_PROPERTY, target.id, index)};
}

reel_property reel_property_find(const reel_document *document, reel_target target,
                                 const char *name)
{
    return (reel_property){reel_edit_find(document, REEL_OBJECT_PROPERTY, target.id, name)};
}

reel_target reel_property_target(const reel_document *document, reel_property property)
{
    return (reel_target){reel_edit_owner(document, REEL_OBJECT_PROPERTY, property.id)};
}

reel_status reel_skin_add(reel_document *document, const reel_skin_desc *desc, reel_skin *out)
{
    return reel_edit_add(document, REEL_OBJECT_SKIN, 0, desc, out ? &out->id : NULL);
}

reel_status reel_skin_get(const reel_document *document, reel_skin skin, reel_skin_desc *out)
{
    return reel_edit_get(document, REEL_OBJECT_SKIN, skin.id, out);
}

reel_status reel_skin_set(reel_document *document, reel_skin skin, const reel_skin_desc *desc)
{
    return reel_edit_set(document, REEL_OBJECT_SKIN, skin.id, desc);
}

reel_status reel_skin_move(reel_document *document, reel_skin skin, size_t index)
{
    return reel_edit_reorder(document, REEL_OBJECT_SKIN, skin.id, index);
}

reel_status reel_skin_remove(reel_document *document, reel_skin skin)
{
    return reel_edit_remove(document, REEL_OBJECT_SKIN, skin.id);
}

size_t reel_skin_count(const reel_document *document)
{
    return reel_edit_count(document, REEL_OBJECT_SKIN, 0);
}

reel_skin reel_skin_at(const reel_document *document, size_t index)
{
    return (reel_skin){reel_edit_at(document, REEL_OBJECT_SKIN, 0, index)};
}

reel_skin reel_skin_find(const reel_document *document, const char *name)
{
    return (reel_skin){reel_edit_find(document, REEL_OBJECT_SKIN, 0, name)};
}

reel_status reel_mask_add(reel_document *document, const reel_mask_desc *desc, reel_mask *out)
{
    return reel_edit_add(document, REEL_OBJECT_MASK, 0, desc, out ? &out->id : NULL);
}

reel_status reel_mask_get(const reel_document *document, reel_mask mask, reel_mask_desc *out)
{
    return reel_edit_get(document, REEL_OBJECT_MASK, mask.id, out);
}

reel_status reel_mask_set(reel_document *document, reel_mask mask, const reel_mask_desc *desc)
{
    return reel_edit_set(document, REEL_OBJECT_MASK, mask.id, desc);
}

reel_status reel_mask_move(reel_document *document, reel_mask mask, size_t index)
{
    return reel_edit_reorder(document, REEL_OBJECT_MASK, mask.id, index);
}

reel_status reel_mask_remove(reel_document *document, reel_mask mask)
{
    return reel_edit_remove(document, REEL_OBJECT_MASK, mask.id);
}

size_t reel_mask_count(const reel_document *document)
{
    return reel_edit_count(document, REEL_OBJECT_MASK, 0);
}

reel_mask reel_mask_at(const reel_document *document, size_t index)
{
    return (reel_mask){reel_edit_at(document, REEL_OBJECT_MASK, 0, index)};
}

reel_mask reel_mask_find(const reel_document *document, const char *name)
{
    return (reel_mask){reel_edit_find(document, REEL_OBJECT_MASK, 0, name)};
}

reel_status reel_sequence_add(reel_document *document, const reel_sequence_desc *desc,
                              reel_sequence *out)
{
    return reel_edit_add(document, REEL_OBJECT_SEQUENCE, 0, desc, out ? &out->id : NULL);
}

reel_status reel_sequence_get(const reel_document *document, reel_sequence sequence,
                              reel_sequence_desc *out)
{
    return reel_edit_get(document, REEL_OBJECT_SEQUENCE, sequence.id, out);
}

reel_status reel_sequence_set(reel_document *document, reel_sequence sequence,
                              const reel_sequence_desc *desc)
{
    return reel_edit_set(document, REEL_OBJECT_SEQUENCE, sequence.id, desc);
}

reel_status reel_sequence_move(reel_document *document, reel_sequence sequence, size_t index)
{
    return reel_edit_reorder(document, REEL_OBJECT_SEQUENCE, sequence.id, index);
}

reel_status reel_sequence_remove(reel_document *document, reel_sequence sequence)
{
    return reel_edit_remove(document, REEL_OBJECT_SEQUENCE, sequence.id);
}

size_t reel_sequence_count(const reel_document *document)
{
    return reel_edit_count(document, REEL_OBJECT_SEQUENCE, 0);
}

reel_sequence reel_sequence_at(const reel_document *document, size_t index)
{
    return (reel_sequence){reel_edit_at(document, REEL_OBJECT_SEQUENCE, 0, index)};
}

reel_sequence reel_sequence_find(const reel_document *document, const char *name)
{
    return (reel_sequence){reel_edit_find(document, REEL_OBJECT_SEQUENCE, 0, name)};
}

reel_channel reel_sequence_markers(const reel_document *document, reel_sequence sequence)
{
    return reel_channel_of(document, reel_object_find(document, REEL_OBJECT_SEQUENCE, sequence.id),
                           REEL_CHANNEL_MAIN);
}

reel_status reel_track_add(reel_document *document, reel_sequence sequence,
                           const reel_track_desc *desc, reel_track *out)
{
    return reel_edit_add(document, REEL_OBJECT_TRACK, sequence.id, desc, out ? &out->id : NULL);
}

reel_status reel_track_get(const reel_document *document, reel_track track, reel_track_desc *out)
{
    return reel_edit_get(document, REEL_OBJECT_TRACK, track.id, out);
}

reel_status reel_track_set(reel_document *document, reel_track track, const reel_track_desc *desc)
{
    return reel_edit_set(document, REEL_OBJECT_TRACK, track.id, desc);
}

reel_status reel_track_move(reel_document *document, reel_track track, reel_sequence sequence,
                            size_t index)
{
    reel_object *object = NULL;
    reel_object_place to = {.index = index};
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_TRACK, track.id, &object));
    REEL_TRY(reel_object_require(document, object, REEL_OBJECT_SEQUENCE, sequence.id, &to.owner));
    return reel_edit_move(document, object, to);
}

reel_status reel_track_remove(reel_document *document, reel_track track)
{
    return reel_edit_remove(document, REEL_OBJECT_TRACK, track.id);
}

size_t reel_track_count(const reel_document *document, reel_sequence sequence)
{
    return reel_edit_count(document, REEL_OBJECT_TRACK, sequence.id);
}

reel_track reel_track_at(const reel_document *document, reel_sequence sequence, size_t index)
{
    return (reel_track){reel_edit_at(document, REEL_OBJECT_TRACK, sequence.id, index)};
}

reel_track reel_track_find(const reel_document *document, reel_sequence sequence, const char *name)
{
    const reel_object *owner = reel_object_find(document, REEL_OBJECT_SEQUENCE, sequence.id);
    for (size_t i = 0; owner && name && i < owner->children.count; i++) {
        const char *label = REEL_DESC(track, owner->children.items[i])->name;
        if (label && strcmp(label, name) == 0)
            return (reel_track){owner->children.items[i]->id};
    }
    return (reel_track){0};
}

reel_sequence reel_track_sequence(const reel_document *document, reel_track track)
{
    return (reel_sequence){reel_edit_owner(document, REEL_OBJECT_TRACK, track.id)};
}

static reel_channel channel_of(const reel_document *document, reel_track track,
                               reel_track_contents contents)
{
    reel_object *object = reel_object_find(document, REEL_OBJECT_TRACK, track.id);
    if (!object || reel_track_rules_of(object)->contents != contents)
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

reel_status reel_section_add(reel_document *document, reel_track track,
                             const reel_section_desc *desc, reel_section *out)
{
    return reel_edit_add(document, REEL_OBJECT_SECTION, track.id, desc, out ? &out->id : NULL);
}

reel_status reel_section_get(const reel_document *document, reel_section section,
                             reel_section_desc *out)
{
    return reel_edit_get(document, REEL_OBJECT_SECTION, section.id, out);
}

reel_status reel_section_set(reel_document *document, reel_section section,
                             const reel_section_desc *desc)
{
    return reel_edit_set(document, REEL_OBJECT_SECTION, section.id, desc);
}

reel_status reel_section_move(reel_document *document, reel_section section, reel_track track,
                              size_t index)
{
    reel_object *object = NULL;
    reel_object_place to = {.index = index};
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_SECTION, section.id, &object));
    REEL_TRY(reel_object_require(document, object, REEL_OBJECT_TRACK, track.id, &to.owner));

    const reel_track_desc *own = REEL_DESC(track, object->owner);
    const reel_track_desc *other = REEL_DESC(track, to.owner);
    if (own->kind != other->kind || own->type != other->type ||
        own->constraint != other->constraint)
        return REEL_REFUSE(document, object, REEL_ERROR_TYPE,
                           "it cannot move to a track of another kind");
    const reel_value own_keys = reel_track_key_type(document, own);
    const reel_value other_keys = reel_track_key_type(document, other);
    if (reel_check_type(&other_keys, own_keys.type, own_keys.count, "the other track's property",
                        &document->error) != REEL_OK)
        return REEL_REFUSE(document, object, REEL_ERROR_TYPE, "%s", document->error.message);
    return reel_edit_move(document, object, to);
}

reel_status reel_section_remove(reel_document *document, reel_section section)
{
    return reel_edit_remove(document, REEL_OBJECT_SECTION, section.id);
}

size_t reel_section_count(const reel_document *document, reel_track track)
{
    return reel_edit_count(document, REEL_OBJECT_SECTION, track.id);
}

reel_section reel_section_at(const reel_document *document, reel_track track, size_t index)
{
    return (reel_section){reel_edit_at(document, REEL_OBJECT_SECTION, track.id, index)};
}

reel_track reel_section_track(const reel_document *document, reel_section section)
{
    return (reel_track){reel_edit_owner(document, REEL_OBJECT_SECTION, section.id)};
}

reel_channel reel_section_values(const reel_document *document, reel_section section)
{
    return reel_channel_of(document, reel_object_find(document, REEL_OBJECT_SECTION, section.id),
                           REEL_CHANNEL_MAIN);
}

reel_channel reel_section_weights(const reel_document *document, reel_section section)
{
    return reel_channel_of(document, reel_object_find(document, REEL_OBJECT_SECTION, section.id),
                           REEL_CHANNEL_WEIGHTS);
}

reel_channel reel_section_time_warp(const reel_document *document, reel_section section)
{
    return reel_channel_of(document, reel_object_find(document, REEL_OBJECT_SECTION, section.id),
                           REEL_CHANNEL_TIME_WARP);
}

reel_status reel_import_get(const reel_document *document, reel_import import,
                            reel_import_desc *out)
{
    return reel_edit_get(document, REEL_OBJECT_IMPORT, import.id, out);
}

size_t reel_import_count(const reel_document *document)
{
    return reel_edit_count(document, REEL_OBJECT_IMPORT, 0);
}

reel_import reel_import_at(const reel_document *document, size_t index)
{
    return (reel_import){reel_edit_at(document, REEL_OBJECT_IMPORT, 0, index)};
}
