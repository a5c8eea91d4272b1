#include "formats/retarget/key_times.h"

#include <stdlib.h>

enum {
    MOST_FRAMES = 1000000
};

static reel_key_desc key_at(const reel_document *document, reel_channel channel, size_t index)
{
    reel_key_desc key = reel_key_defaults();
    (void)reel_key_get(document, reel_key_at(document, channel, index), &key);
    return key;
}

/* Whether a section is its keys and no more, as those of an imported clip are. */
static bool is_plain(const reel_clip_survey *clip, reel_section section)
{
    const reel_document *document = clip->joints->document;
    reel_section_desc desc = reel_section_defaults();
    (void)reel_section_get(document, section, &desc);
    return desc.start == 0 && desc.end >= clip->desc.duration && desc.weight == 1 &&
           desc.blend == REEL_BLEND_ABSOLUTE && desc.ease_in.duration == 0 &&
           desc.ease_out.duration == 0 && desc.before == REEL_EXTRAPOLATE_HOLD &&
           desc.after == REEL_EXTRAPOLATE_HOLD && desc.head == 0 && desc.tail == 0 &&
           reel_key_count(document, reel_section_weights(document, section)) == 0;
}

static void note_keys(const reel_document *document, reel_channel channel, reel_trs_part part,
                      reel_joint_motion *motion)
{
    const reel_key_desc first = key_at(document, channel, 0);
    for (size_t at = 0, count = reel_key_count(document, channel); at < count; at++) {
        const reel_key_desc key = key_at(document, channel, at);
        motion->is_curved |= key.interp == REEL_INTERP_CUBIC || !reel_ease_is_linear(key.ease);
        for (size_t c = 0; c < key.value.count; c++)
            if (key.value.as.floats[c] != first.value.as.floats[c])
                motion->channels[part] = channel;
    }
}

/* False unless it is of a node's transform. */
static bool note_property_track(reel_clip_survey *clip, reel_track track,
                                const reel_track_desc *desc)
{
    const reel_document *document = clip->joints->document;
    reel_property_desc property = reel_property_defaults();
    (void)reel_property_get(document, desc->property, &property);
    const uint32_t joint =
        reel_joint_of(clip->joints, reel_property_target(document, desc->property));
    const int part = reel_words_find(reel_trs_names, property.name);
    if (!joint || part < 0 || property.value.count < 3 || property.value.count > 4)
        return false;
    reel_joint_motion *motion = &clip->motions[joint];
    const reel_section section = reel_section_at(document, track, 0);
    motion->is_curved |= reel_section_count(document, track) > 1 || motion->is_keyed[part] ||
                         desc->euler != REEL_EULER_NONE || property.euler != REEL_EULER_NONE ||
                         (section.id && !is_plain(clip, section));
    motion->is_keyed[part] = true;
    note_keys(document, reel_section_values(document, section), (reel_trs_part)part, motion);
    return true;
}

reel_clip_survey reel_clip_survey_make(const reel_place *place, const reel_joints *joints,
                                       reel_sequence sequence)
{
    const reel_document *document = joints->document;
    reel_clip_survey clip = {.joints = joints, .desc = reel_sequence_defaults()};
    clip.motions = reel_scratch(place, joints->count, sizeof *clip.motions);
    (void)reel_sequence_get(document, sequence, &clip.desc);
    for (size_t at = 0; at < reel_track_count(document, sequence) && reel_ok(place); at++) {
        const reel_track track = reel_track_at(document, sequence, at);
        reel_track_desc desc = reel_track_defaults();
        (void)reel_track_get(document, track, &desc);
        if (desc.kind == REEL_TRACK_SEQUENCE || desc.kind == REEL_TRACK_CONSTRAINT)
            clip.is_composed = true;
        else if (desc.kind != REEL_TRACK_EVENT &&
                 (desc.kind != REEL_TRACK_PROPERTY || !note_property_track(&clip, track, &desc))) {
            clip.other_tracks++;
            clip.other_property = desc.property.id ? desc.property : clip.other_property;
        }
    }
    return clip;
}

bool reel_clip_may_slide(const reel_clip_survey *clip, uint32_t joint)
{
    return clip->is_composed || clip->motions[joint].is_keyed[REEL_TRS_TRANSLATION];
}

static void add_time(const reel_place *place, const reel_clip_survey *clip, reel_ticks time,
                     reel_time_list *times)
{
    if (REEL_RESERVE(place, times, times->count + 1))
        times->items[times->count++] = time < 0                     ? 0
                                       : time > clip->desc.duration ? clip->desc.duration
                                                                    : time;
}

/* A jump becomes a ramp of one tick. Says whether the joint moves. */
static bool add_keys(const reel_place *place, const reel_clip_survey *clip, uint32_t joint,
                     reel_time_list *times)
{
    const reel_document *document = clip->joints->document;
    const size_t before = times->count;
    for (size_t part = 0; part < REEL_TRS_PARTS; part++) {
        const reel_channel channel = clip->motions[joint].channels[part];
        reel_key_desc last = reel_key_defaults();
        for (size_t at = 0, count = reel_key_count(document, channel); at < count; at++) {
            const reel_key_desc key = key_at(document, channel, at);
            if (at > 0 && (last.interp == REEL_INTERP_STEP || last.time == key.time))
                add_time(place, clip, key.time - 1, times);
            add_time(place, clip, key.time, times);
            last = key;
        }
    }
    return times->count > before;
}

static void add_frames(const reel_place *place, const reel_clip_survey *clip, reel_time_list *times)
{
    const reel_sequence_desc *desc = &clip->desc;
    const reel_ticks longest = reel_ticks_from_frames(MOST_FRAMES, desc->rate);
    if (longest != REEL_TICKS_INVALID && desc->duration > longest)
        reel_refuse(place, REEL_ERROR_LIMIT, "clip \"%.100s\" has more than %d frames to retarget",
                    desc->name, MOST_FRAMES);
    reel_ticks time = 0;
    for (int64_t frame = 1; time >= 0 && time < desc->duration && reel_ok(place); frame++) {
        add_time(place, clip, time, times);
        time = reel_ticks_from_frames(frame, desc->rate);
    }
    add_time(place, clip, desc->duration, times);
}

static int compare_times(const void *a, const void *b)
{
    const reel_ticks *left = a;
    const reel_ticks *right = b;
    return (*left > *right) - (*left < *right);
}

void reel_clip_key_times(const reel_place *place, const reel_clip_survey *clip, uint32_t joint,
                         uint32_t against, bool on_frames, reel_time_list *times)
{
    const uint32_t common = reel_joints_meet(clip->joints, joint, against);
    size_t moving = 0;
    times->count = 0;
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t at = side ? against : joint; at != common;
             at = clip->joints->items[at].parent) {
            moving += add_keys(place, clip, at, times);
            on_frames |= clip->motions[at].is_curved;
        }
    }
    if (on_frames || moving > 1 || clip->is_composed)
        add_frames(place, clip, times);
    if (times->count == 0)
        add_time(place, clip, 0, times);
    if (!reel_ok(place))
        return;
    qsort(times->items, times->count, sizeof *times->items, compare_times);
    size_t kept = 1;
    for (size_t at = 1; at < times->count; at++)
        if (times->items[at] != times->items[kept - 1])
            times->items[kept++] = times->items[at];
    times->count = kept;
}
