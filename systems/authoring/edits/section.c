#include "systems/authoring/edits/constraint.h"
#include "systems/authoring/model/value.h"

static reel_status check_times(const reel_section_desc *section, reel_error *error)
{
    REEL_TRY(reel_check_time(section->start, "its start", error));
    if (section->end != REEL_SEQUENCE_END)
        REEL_TRY(reel_check_time(section->end, "its end", error));
    if (section->end < section->start)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "it ends before it starts, so its duration is negative");
    REEL_TRY(reel_check_duration(section->ease_in.duration, "its ease_in", error));
    REEL_TRY(reel_check_duration(section->ease_out.duration, "its ease_out", error));
    REEL_TRY(reel_check_duration(section->pre_roll, "its pre_roll", error));
    REEL_TRY(reel_check_duration(section->post_roll, "its post_roll", error));
    REEL_TRY(reel_check_duration(section->head, "its head", error));
    REEL_TRY(reel_check_duration(section->tail, "its tail", error));
    REEL_TRY(reel_check_time(section->start - section->head, "its start less its head", error));
    if (section->tail > 0 && section->end == REEL_SEQUENCE_END)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "it has a tail, and so needs an end");
    if (section->tail > 0)
        REEL_TRY(reel_check_time(section->end + section->tail, "its end and its tail", error));
    return reel_check_time(section->offset, "its offset", error);
}

static reel_status check_settings(const reel_section_desc *section, reel_error *error)
{
    REEL_TRY(reel_check_floats(&section->weight, 1, "its weight", error));
    REEL_TRY(reel_check_floats(section->position, 2, "its position", error));
    REEL_TRY(reel_check_ease(section->ease_in.ease, "its ease_in", error));
    REEL_TRY(reel_check_ease(section->ease_out.ease, "its ease_out", error));
    REEL_TRY(reel_check_choice(section->blend, REEL_BLEND_OVERRIDE, "its blend", error));
    REEL_TRY(reel_check_choice(section->before, REEL_EXTRAPOLATE_OSCILLATE, "`before`", error));
    REEL_TRY(reel_check_choice(section->after, REEL_EXTRAPOLATE_OSCILLATE, "`after`", error));
    REEL_TRY(reel_check_choice(section->loop, REEL_LOOP_PING_PONG, "its loop", error));
    if (section->speed.denominator <= 0 || section->speed.numerator == INT32_MIN)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "its speed is %d/%d, which is NaN or out of range",
                         section->speed.numerator, section->speed.denominator);
    if (section->bias < -REEL_BIAS_MAX || section->bias > REEL_BIAS_MAX)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "its bias is %d, more than %d from zero",
                         section->bias, REEL_BIAS_MAX);
    if (section->layer < -REEL_BIAS_MAX || section->layer > REEL_BIAS_MAX)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "its layer is %d, more than %d from zero",
                         section->layer, REEL_BIAS_MAX);
    return REEL_OK;
}

static reel_status check_pair(const reel_object_edit *edit, reel_target_pair pair,
                              reel_table *bound)
{
    reel_object *inner = NULL;
    REEL_TRY(reel_object_require(edit->document, NULL, REEL_OBJECT_TARGET, pair.inner.id, &inner));
    REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_TARGET, pair.outer.id));
    uint32_t earlier;
    if (reel_table_find(bound, pair.inner.id, &earlier))
        return REEL_REJECT(edit, REEL_ERROR_DUPLICATE, "it binds target \"%.60s\" twice",
                           REEL_DESC(target, inner)->name);
    if (!reel_table_insert(reel_heap(edit->document), bound, pair.inner.id, pair.outer.id))
        return REEL_REJECT(edit, REEL_ERROR_MEMORY, "out of memory");
    return REEL_OK;
}

static reel_status check_nesting(const reel_object_edit *edit)
{
    const reel_section_desc *section = &edit->desc->section;
    REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_SEQUENCE, section->sequence.id));
    if (section->mask.id != 0)
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_MASK, section->mask.id));
    if (section->bind_count > 0 && !section->binds)
        return REEL_REJECT_ARGUMENT(edit, "its binds are null");
    reel_table bound = {0};
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < section->bind_count; i++)
        status = check_pair(edit, section->binds[i], &bound);
    reel_table_release(reel_heap(edit->document), &bound);
    return status;
}

static reel_status check(const reel_object_edit *edit)
{
    const reel_section_desc *section = &edit->desc->section;
    const reel_track_rules *kind = reel_rules_of(edit->owner);
    if (kind->contents != REEL_HOLDS_SECTIONS)
        return REEL_REJECT_ARGUMENT(edit, "%s tracks have keys, and no sections", kind->name);
    REEL_TRY(check_times(section, &edit->document->error));
    REEL_TRY(check_settings(section, &edit->document->error));
    REEL_TRY(reel_check_constraint(edit));
    REEL_TRY(reel_check_root_motion(edit));
    if (kind->plays_sequence)
        return check_nesting(edit);
    if (section->sequence.id != 0 || section->bind_count > 0 || section->mask.id != 0)
        return REEL_REJECT_ARGUMENT(
            edit,
            "only a section on a sequence track plays a sequence or binds targets, or has a mask");
    return REEL_OK;
}

static reel_any_desc defaults(void)
{
    return (reel_any_desc){.section = reel_section_defaults()};
}

static const reel_edit_rules rules = {.kind = REEL_OBJECT_SECTION,
                                      .owner_kind = REEL_OBJECT_TRACK,
                                      .desc_name = "reel_section_desc",
                                      .defaults = defaults,
                                      .check = check};

reel_status reel_section_add(reel_document *document, reel_track track,
                             const reel_section_desc *desc, reel_section *out)
{
    return reel_edit_add(document, &rules, track.id, desc, out ? &out->id : NULL);
}

reel_status reel_section_get(const reel_document *document, reel_section section,
                             reel_section_desc *out)
{
    return reel_edit_get(document, &rules, section.id, out);
}

reel_status reel_section_set(reel_document *document, reel_section section,
                             const reel_section_desc *desc)
{
    return reel_edit_set(document, &rules, section.id, desc);
}

reel_status reel_section_move(reel_document *document, reel_section section, reel_track track,
                              size_t index)
{
    reel_object *object = NULL;
    reel_object_place to = {.index = index};
    REEL_TRY(reel_object_require(document, NULL, rules.kind, section.id, &object));
    REEL_TRY(reel_object_require(document, object, rules.owner_kind, track.id, &to.owner));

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
    return reel_edit_remove(document, &rules, section.id);
}

size_t reel_section_count(const reel_document *document, reel_track track)
{
    return reel_edit_count(document, &rules, track.id);
}

reel_section reel_section_at(const reel_document *document, reel_track track, size_t index)
{
    return (reel_section){reel_edit_at(document, &rules, track.id, index)};
}

reel_track reel_section_track(const reel_document *document, reel_section section)
{
    return (reel_track){reel_edit_owner(document, &rules, section.id)};
}

reel_channel reel_section_values(const reel_document *document, reel_section section)
{
    return reel_channel_of(document, reel_object_find(document, rules.kind, section.id),
                           REEL_CHANNEL_MAIN);
}

reel_channel reel_section_weights(const reel_document *document, reel_section section)
{
    return reel_channel_of(document, reel_object_find(document, rules.kind, section.id),
                           REEL_CHANNEL_WEIGHTS);
}

reel_channel reel_section_time_warp(const reel_document *document, reel_section section)
{
    return reel_channel_of(document, reel_object_find(document, rules.kind, section.id),
                           REEL_CHANNEL_TIME_WARP);
}
