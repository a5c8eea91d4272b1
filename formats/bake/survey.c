/* Reads off a sequence's tracks what it can move, and when its values can jump or turn a corner.
 * Each sequence is surveyed once, however many paths lead to it. */
#include "formats/bake/bake.h"

#include <reel/inspect.h>

#include <stdlib.h>

enum {
    MOST_TIMES = 1 << 20
};

/* The survey of one sequence, at one of its sections. */
typedef struct surveyor {
    reel_baker *baker;
    reel_survey found;
    reel_ticks duration;
    reel_section section;
    reel_section_desc desc;
    reel_ticks start, end; /* Of the section, within the sequence. */
} surveyor;

static int compare_times(const void *left, const void *right)
{
    const reel_ticks a = *(const reel_ticks *)left, b = *(const reel_ticks *)right;
    return (a > b) - (a < b);
}

static int compare_properties(const void *left, const void *right)
{
    const uint32_t a = ((const reel_property *)left)->id, b = ((const reel_property *)right)->id;
    return (a > b) - (a < b);
}

/* Sorts, and yields how many different items there are, which are left at the front. */
static size_t sort_unique(void *items, size_t count, size_t size,
                          int (*compare)(const void *, const void *))
{
    char *bytes = items;
    size_t kept = count > 0;
    if (count > 1)
        qsort(items, count, size, compare);
    for (size_t i = 1; i < count; i++)
        if (compare(bytes + (kept - 1) * size, bytes + i * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

#define SORT_UNIQUE(array, compare) \
    ((array)->count = sort_unique((array)->items, (array)->count, sizeof *(array)->items, compare))

/* Sorting only when the room is full, and then doubling it, keeps adding near linear. */
#define MAKE_ROOM(place, array, compare)   \
    ((array)->count < (array)->capacity || \
     (SORT_UNIQUE(array, compare), REEL_RESERVE(place, array, 2 * (array)->count + 16)))

static void add_property(surveyor *self, reel_property property)
{
    if (property.id && MAKE_ROOM(self->baker->place, &self->found.properties, compare_properties))
        self->found.properties.items[self->found.properties.count++] = property;
}

static void add_time(surveyor *self, reel_time_set *set, reel_ticks time)
{
    if (time < self->start || time > self->end || self->found.is_incomplete ||
        !MAKE_ROOM(self->baker->place, set, compare_times))
        return;
    set->items[set->count++] = time;
    self->found.is_incomplete = set->capacity > 4 * MOST_TIMES;
}

static bool repeats(reel_extrapolation rule)
{
    return rule != REEL_EXTRAPOLATE_HOLD && rule != REEL_EXTRAPOLATE_LINEAR;
}

/* A key's time, in each pass that the section shows of a curve from `first` to `last`. */
static void add_key_time(surveyor *self, reel_time_set *set, reel_ticks time, reel_ticks first,
                         reel_ticks last)
{
    const reel_ticks origin = self->desc.start - self->desc.head + first, period = last - first;
    const int64_t lowest =
        period > 0 && repeats(self->desc.before) ? (self->start - origin) / period - 1 : 0;
    const int64_t highest =
        period > 0 && repeats(self->desc.after) ? (self->end - origin) / period + 1 : 0;
    self->found.is_incomplete |= highest - lowest > MOST_TIMES;
    for (int64_t pass = lowest; pass <= highest && !self->found.is_incomplete; pass++) {
        const reel_extrapolation rule = pass < 0 ? self->desc.before : self->desc.after;
        const bool is_mirrored = rule == REEL_EXTRAPOLATE_OSCILLATE && pass % 2 != 0;
        add_time(self, set, origin + pass * period + (is_mirrored ? last - time : time - first));
    }
}

static reel_key_desc key_at(const reel_document *document, reel_channel channel, size_t index)
{
    reel_key_desc key = reel_key_defaults();
    (void)reel_key_get(document, reel_key_at(document, channel, index), &key);
    return key;
}

static void survey_channel(surveyor *self, reel_channel channel)
{
    const reel_document *document = self->baker->document;
    const size_t count = reel_key_count(document, channel);
    if (count < 2)
        return;
    reel_key_desc previous = key_at(document, channel, 0);
    const reel_ticks first = previous.time, last = key_at(document, channel, count - 1).time;
    const bool mixes =
        previous.value.type == REEL_TYPE_FLOAT || previous.value.type == REEL_TYPE_QUAT;
    if (repeats(self->desc.before) || repeats(self->desc.after))
        add_key_time(self, &self->found.jumps, first, first, last);
    for (size_t i = 1; i < count; i++) {
        const reel_key_desc key = key_at(document, channel, i);
        const bool jumps =
            !mixes || previous.interp == REEL_INTERP_STEP || key.time == previous.time;
        if (!jumps && i == 1)
            add_key_time(self, &self->found.keys, first, first, last);
        add_key_time(self, jumps ? &self->found.jumps : &self->found.keys, key.time, first, last);
        previous = key;
    }
}

/* Each time at which the section's sub-sequence reaches `inner`. */
static void add_inner_time(surveyor *self, reel_time_set *set, reel_ticks inner,
                           reel_time_set *room)
{
    const reel_place *place = self->baker->place;
    size_t count = 0;
    for (bool fits = false; !fits && !self->found.is_incomplete;) {
        if (!REEL_RESERVE(place, room, count + 1))
            return;
        const reel_status status =
            reel_time_to_outer(self->baker->document, &self->section, 1, inner, room->items,
                               room->capacity, &count, NULL);
        /* Otherwise the track is muted. */
        if (!reel_allocated(place, status != REEL_ERROR_MEMORY) || status == REEL_ERROR_NOT_FOUND)
            return;
        self->found.is_incomplete = status != REEL_OK || count > MOST_TIMES;
        fits = count <= room->capacity;
    }
    for (size_t i = 0; i < count && !self->found.is_incomplete; i++)
        add_time(self, set, room->items[i]);
}

static reel_property through_binds(const surveyor *self, reel_property inner)
{
    reel_property_desc desc;
    const reel_target target = reel_bake_describe(self->baker, inner, &desc);
    for (size_t i = 0; i < self->desc.bind_count; i++)
        if (self->desc.binds[i].inner.id == target.id)
            return reel_bake_find(self->baker, self->desc.binds[i].outer, desc.name);
    return inner;
}

/* A bind may put a reach on another limb, so each level finds the joints for itself. */
static void add_limb(surveyor *self, reel_property tip)
{
    const reel_baker *baker = self->baker;
    reel_property_desc desc;
    size_t link = reel_node_index(baker->document, reel_bake_describe(baker, tip, &desc)) + 1;
    if (link && MAKE_ROOM(baker->place, &self->found.limbs, compare_properties))
        self->found.limbs.items[self->found.limbs.count++] = tip;
    for (int joint = 0; joint < 2 && link && (link = baker->nodes[link - 1].parent); joint++)
        add_property(self, baker->nodes[link - 1].parts[REEL_TRS_ROTATION]);
}

static void survey_constraint(surveyor *self, const reel_track_desc *track)
{
    for (size_t part = 0; part < REEL_TRS_PARTS; part++) {
        const reel_property own = reel_bake_find(self->baker, track->target, reel_trs_names[part]);
        if (track->constraint == REEL_CONSTRAINT_REACH && part == REEL_TRS_TRANSLATION)
            add_limb(self, own);
        else if (track->constraint == REEL_CONSTRAINT_AIM
                     ? part == REEL_TRS_ROTATION
                     : track->constraint != REEL_CONSTRAINT_REACH)
            add_property(self, own);
    }
}

/* NOLINTBEGIN(misc-no-recursion): a document bounds how deeply its sequences nest. */

static void survey_sub_sequence(surveyor *self)
{
    const reel_survey *inner = reel_bake_survey(self->baker, self->desc.sequence);
    if (!inner)
        return;
    for (size_t i = 0; i < inner->properties.count; i++)
        add_property(self, through_binds(self, inner->properties.items[i]));
    for (size_t i = 0; i < inner->limbs.count; i++)
        add_limb(self, through_binds(self, inner->limbs.items[i]));
    reel_time_set room = {0};
    if (self->desc.loop == REEL_LOOP_REPEAT)
        add_inner_time(self, &self->found.jumps, 0, &room);
    for (size_t i = 0; i < inner->jumps.count; i++)
        add_inner_time(self, &self->found.jumps, inner->jumps.items[i], &room);
    for (size_t i = 0; i < inner->keys.count; i++)
        add_inner_time(self, &self->found.keys, inner->keys.items[i], &room);
    REEL_ARRAY_RELEASE(self->baker->allocator, &room);
    self->found.is_incomplete |= inner->is_incomplete;
    self->found.needs_own_rig |= inner->needs_own_rig;
}

static void survey_section(surveyor *self, reel_section section)
{
    const reel_document *document = self->baker->document;
    self->section = section;
    self->desc = reel_section_defaults();
    (void)reel_section_get(document, section, &self->desc);
    self->start = self->desc.start > 0 ? self->desc.start : 0;
    self->end = self->desc.end < self->duration ? self->desc.end : self->duration;
    add_time(self, &self->found.jumps, self->start);
    add_time(self, &self->found.jumps, self->end);
    survey_channel(self, reel_section_values(document, section));
    survey_channel(self, reel_section_weights(document, section));
    survey_channel(self, reel_section_time_warp(document, section));
    if (self->desc.sequence.id)
        survey_sub_sequence(self);
}

static void survey_track(surveyor *self, reel_track track)
{
    const reel_document *document = self->baker->document;
    reel_track_desc desc = reel_track_defaults();
    (void)reel_track_get(document, track, &desc);
    if (desc.muted || desc.kind == REEL_TRACK_CUSTOM)
        return;
    self->found.needs_own_rig |= desc.target.id != 0;
    if (desc.kind == REEL_TRACK_PROPERTY)
        add_property(self, desc.property);
    if (desc.kind == REEL_TRACK_CONSTRAINT)
        survey_constraint(self, &desc);
    for (size_t i = 0; i < reel_section_count(document, track) && reel_ok(self->baker->place); i++)
        survey_section(self, reel_section_at(document, track, i));
}

static void release_survey(const reel_allocator *allocator, reel_survey *survey)
{
    REEL_ARRAY_RELEASE(allocator, &survey->properties);
    REEL_ARRAY_RELEASE(allocator, &survey->limbs);
    REEL_ARRAY_RELEASE(allocator, &survey->jumps);
    REEL_ARRAY_RELEASE(allocator, &survey->keys);
}

const reel_survey *reel_bake_survey(reel_baker *baker, reel_sequence sequence)
{
    uint32_t index;
    if (reel_table_find(&baker->surveys_by_sequence, sequence.id, &index))
        return reel_ok(baker->place) ? &baker->surveys.items[index] : NULL;
    reel_sequence_desc desc = reel_sequence_defaults();
    (void)reel_sequence_get(baker->document, sequence, &desc);
    surveyor self = {.baker = baker, .duration = desc.duration};
    for (size_t i = 0; i < reel_track_count(baker->document, sequence); i++)
        survey_track(&self, reel_track_at(baker->document, sequence, i));
    SORT_UNIQUE(&self.found.properties, compare_properties);
    SORT_UNIQUE(&self.found.limbs, compare_properties);
    SORT_UNIQUE(&self.found.jumps, compare_times);
    SORT_UNIQUE(&self.found.keys, compare_times);

    index = (uint32_t)baker->surveys.count;
    if (!REEL_RESERVE(baker->place, &baker->surveys, index + 1U) ||
        !reel_allocated(
            baker->place,
            reel_table_insert(baker->allocator, &baker->surveys_by_sequence, sequence.id, index))) {
        release_survey(baker->allocator, &self.found);
        return NULL;
    }
    baker->surveys.items[baker->surveys.count++] = self.found;
    return &baker->surveys.items[index];
}

/* NOLINTEND(misc-no-recursion) */

void reel_bake_release_surveys(reel_baker *baker)
{
    for (size_t i = 0; i < baker->surveys.count; i++)
        release_survey(baker->allocator, &baker->surveys.items[i]);
    REEL_ARRAY_RELEASE(baker->allocator, &baker->surveys);
    reel_table_release(baker->allocator, &baker->surveys_by_sequence);
    reel_table_release(baker->allocator, &baker->parts_by_stand_in);
}
