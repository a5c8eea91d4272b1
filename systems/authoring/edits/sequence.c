#include "systems/authoring/edits/edit.h"
#include "systems/authoring/model/value.h"

static reel_status check_blend_space(const reel_object_edit *edit)
{
    const reel_sequence_desc *sequence = &edit->desc->sequence;
    reel_error *error = &edit->document->error;
    REEL_TRY(reel_check_choice(sequence->sync, REEL_SYNC_MARKERS, "its sync", error));
    REEL_TRY(reel_check_floats(sequence->parameters, 2, "its parameters", error));
    if (sequence->dimensions > 2)
        return REEL_REJECT_ARGUMENT(edit, "a blend space has one dimension or two");
    if (edit->object &&
        (sequence->dimensions > 0) != (REEL_DESC(sequence, edit->object)->dimensions > 0))
        return REEL_REJECT_ARGUMENT(edit, "whether a sequence is a blend space cannot change");
    for (uint32_t at = sequence->dimensions; at < 2; at++)
        if (sequence->parameters[at] != 0)
            return REEL_REJECT_ARGUMENT(edit, "it has more parameters than dimensions");
    if (sequence->dimensions == 0 && sequence->sync == REEL_SYNC_MARKERS)
        return REEL_REJECT_ARGUMENT(edit, "only a blend space has a sync");
    if (sequence->dimensions > 0 && (sequence->duration <= 0 || sequence->sync == REEL_SYNC_NONE))
        return REEL_REJECT_ARGUMENT(edit, "a blend space needs a duration above zero, and a sync");
    return REEL_OK;
}

static reel_status check(const reel_object_edit *edit)
{
    const reel_sequence_desc *sequence = &edit->desc->sequence;
    if (!sequence->name)
        return REEL_REJECT_ARGUMENT(edit, "it has no name");
    if (sequence->rate.numerator <= 0 || sequence->rate.denominator <= 0)
        return REEL_REJECT_ARGUMENT(edit, "its rate is %d/%d, and both must be above zero",
                                    sequence->rate.numerator, sequence->rate.denominator);
    REEL_TRY(check_blend_space(edit));
    return reel_check_duration(sequence->duration, "its duration", &edit->document->error);
}

static reel_any_desc defaults(void)
{
    return (reel_any_desc){.sequence = reel_sequence_defaults()};
}

static const reel_edit_rules rules = {.kind = REEL_OBJECT_SEQUENCE,
                                      .owner_kind = REEL_OBJECT_TOP_LIST,
                                      .desc_name = "reel_sequence_desc",
                                      .defaults = defaults,
                                      .check = check};

reel_status reel_sequence_add(reel_document *document, const reel_sequence_desc *desc,
                              reel_sequence *out)
{
    return reel_edit_add(document, &rules, 0, desc, out ? &out->id : NULL);
}

reel_status reel_sequence_get(const reel_document *document, reel_sequence sequence,
                              reel_sequence_desc *out)
{
    return reel_edit_get(document, &rules, sequence.id, out);
}

reel_status reel_sequence_set(reel_document *document, reel_sequence sequence,
                              const reel_sequence_desc *desc)
{
    return reel_edit_set(document, &rules, sequence.id, desc);
}

reel_status reel_sequence_move(reel_document *document, reel_sequence sequence, size_t index)
{
    return reel_edit_reorder(document, &rules, sequence.id, index);
}

reel_status reel_sequence_remove(reel_document *document, reel_sequence sequence)
{
    return reel_edit_remove(document, &rules, sequence.id);
}

size_t reel_sequence_count(const reel_document *document)
{
    return reel_edit_count(document, &rules, 0);
}

reel_sequence reel_sequence_at(const reel_document *document, size_t index)
{
    return (reel_sequence){reel_edit_at(document, &rules, 0, index)};
}

reel_sequence reel_sequence_find(const reel_document *document, const char *name)
{
    return (reel_sequence){reel_edit_find(document, &rules, 0, name)};
}

reel_channel reel_sequence_markers(const reel_document *document, reel_sequence sequence)
{
    return reel_channel_of(document, reel_object_find(document, rules.kind, sequence.id),
                           REEL_CHANNEL_MAIN);
}
