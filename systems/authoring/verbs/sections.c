/* Trimming, splitting and scaling a section. */
#include "systems/authoring/verbs/copy.h"
#include "systems/time/exact.h"

enum {
    MOST_SEARCHED = 256 /* sub-sequences that are searched for events */
};

static reel_status trim(reel_document *document, reel_object *section, reel_ticks start,
                        reel_ticks end)
{
    reel_section_desc desc = *REEL_DESC(section, section);
    if (start != desc.start) {
        REEL_TRY(
            reel_move_section_origin(document, section, &desc, start - desc.start + desc.head));
        desc.start = start;
        desc.head = 0;
    }
    if (end != desc.end) {
        desc.end = end;
        desc.tail = 0;
    }
    return reel_section_set(document, (reel_section){section->id}, &desc);
}

reel_status reel_section_trim(reel_document *document, reel_section section, reel_ticks start,
                              reel_ticks end)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_SECTION, section.id, &object));
    REEL_TRY(reel_require_time(document, object, start, "its new start"));
    reel_journal_begin(document);
    return reel_journal_end(document, trim(document, object, start, end));
}

/* Also true once `*budget` is used up, which a cycle in an open transaction would do. */
static bool may_have_events(const reel_document *document, reel_sequence sequence, int *budget)
{
    const reel_object_list *tracks = &reel_object_of(document, sequence.id)->children;
    if (--*budget < 0)
        return true;
    for (size_t t = 0; t < tracks->count; t++) {
        const reel_object *track = tracks->items[t];
        if (reel_keys_count(track->channels[REEL_CHANNEL_MAIN]) > 0)
            return true;
        for (size_t s = 0; s < track->children.count; s++) {
            const reel_sequence inner = REEL_DESC(section, track->children.items[s])->sequence;
            if (inner.id != 0 && may_have_events(document, inner, budget))
                return true;
        }
    }
    return false;
}

/* Whether two ordinary sections can play what this one does, with no head or tail. Those need
 * version 2 of the file. */
static bool splits_without_trim(const reel_document *document, const reel_object *section,
                                reel_ticks time)
{
    const reel_section_desc *desc = REEL_DESC(section, section);
    const reel_track_rules *kind = reel_track_rules_of(section->owner);
    const reel_ticks elapsed = time - desc->start + desc->head;
    if (!kind->splits_without_trim || desc->pre_roll > 0 || desc->post_roll > 0 ||
        elapsed < desc->ease_in.duration ||
        reel_section_end(section) + desc->tail - time < desc->ease_out.duration)
        return false;

    /* The right part's later start could change its place in the order, or in a cross-fade. */
    const reel_object_list *siblings = &section->owner->children;
    for (size_t i = 0; i < siblings->count; i++) {
        const reel_section_desc *other = REEL_DESC(section, siblings->items[i]);
        if (other != desc && other->start - other->head <= time && other->end > time)
            return false;
    }

    /* An event at the cut would fire at the end of one part and at the start of the other. */
    return !kind->plays_sequence ||
           ((reel_wide)elapsed * desc->speed.numerator % desc->speed.denominator == 0 &&
            !may_have_events(document, desc->sequence, &(int){MOST_SEARCHED}));
}

static reel_status split(reel_document *document, reel_object *section, reel_ticks time,
                         reel_section *right_handle)
{
    const bool is_plain = splits_without_trim(document, section, time);
    reel_section_desc left = *REEL_DESC(section, section);
    reel_section_desc right = left;
    right.head += time - right.start;
    right.start = time;
    if (right.ease_in.duration <= right.head)
        right.ease_in.duration = 0;
    left.tail += reel_section_end(section) - time;
    left.end = time;
    left.keep = false;
    if (left.ease_out.duration <= left.tail)
        left.ease_out.duration = 0;

    const reel_track track = {section->owner->id};
    REEL_TRY(reel_copy_object(&(reel_copier){.to = document, .from = document}, section,
                              &(reel_any_desc){.section = right}, track.id, &right_handle->id));
    REEL_TRY(reel_section_move(document, *right_handle, track, reel_object_index(section) + 1));
    if (is_plain) {
        REEL_TRY(reel_move_section_origin(document, reel_object_of(document, right_handle->id),
                                          &right, right.head));
        left.tail = right.head = 0;
        REEL_TRY(reel_section_set(document, *right_handle, &right));
    }
    return reel_section_set(document, (reel_section){section->id}, &left);
}

reel_status reel_section_split(reel_document *document, reel_section section, reel_ticks time,
                               reel_section *right)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_SECTION, section.id, &object));
    const reel_ticks start = REEL_DESC(section, object)->start;
    if (time <= start || time >= reel_section_end(object))
        return REEL_REFUSE_ARGUMENT(
            document, object,
            "it cannot be split at %.9g s, which is not between %.9g s and %.9g s",
            reel_ticks_to_seconds(time), reel_ticks_to_seconds(start),
            reel_ticks_to_seconds(reel_section_end(object)));
    if (time == REEL_DESC(sequence, object->owner->owner)->duration)
        return REEL_REFUSE_ARGUMENT(
            document, object,
            "it cannot be split at its sequence's end, where both parts would apply");
    reel_section made = {0};
    reel_journal_begin(document);
    REEL_TRY(reel_journal_end(document, split(document, object, time, &made)));
    if (right)
        *right = made;
    return REEL_OK;
}

static reel_status scale(reel_document *document, reel_object *section, reel_ratio factor)
{
    reel_section_desc desc = *REEL_DESC(section, section);
    const reel_time_map map = {
        .pivot = desc.start, .numerator = factor.numerator, .denominator = factor.denominator};
    if (desc.end == REEL_SEQUENCE_END && reel_section_end(section) >= desc.start) {
        desc.end = reel_section_end(section);
        REEL_TRY(reel_section_set(document, (reel_section){section->id}, &desc));
    }
    return reel_scale_section(document, section, &map);
}

reel_status reel_section_scale(reel_document *document, reel_section section, reel_ratio factor)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_SECTION, section.id, &object));
    REEL_TRY(reel_require_ratio(document, object, factor, "the factor"));
    reel_journal_begin(document);
    return reel_journal_end(document, scale(document, object, factor));
}
