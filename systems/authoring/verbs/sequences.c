/* The verbs that go over a whole track or sequence: ripple, a new rate, and snapping. */
#include "systems/authoring/verbs/retime.h"

static reel_status refuse_passing(reel_document *document, const reel_object *place,
                                  const char *what, reel_ticks time)
{
    return REEL_REFUSE_ARGUMENT(document, place, "the ripple would pass its %s at %.9g s", what,
                                reel_ticks_to_seconds(time));
}

static reel_status ripple_section(reel_document *document, const reel_object *section,
                                  reel_ticks time, const reel_time_map *map)
{
    reel_section_desc desc = *REEL_DESC(section, section);
    if (desc.start < time && desc.start >= time + map->shift)
        return refuse_passing(document, section, "start", desc.start);
    if (desc.start < time)
        return REEL_OK;
    desc.start = reel_map_time(map, desc.start);
    if (desc.end != REEL_SEQUENCE_END)
        desc.end = reel_map_time(map, desc.end);
    return reel_section_set(document, (reel_section){section->id}, &desc);
}

/* `object` is a sequence or a track. */
static reel_status ripple(reel_document *document, reel_object *object, reel_ticks time,
                          const reel_time_map *map)
{
    const reel_keys *keys = object->channels[REEL_CHANNEL_MAIN];
    const uint32_t staying = keys ? reel_keys_count_until(keys, time - 1) : 0;
    if (staying > 0 && reel_keys_time(keys, staying - 1) > time + map->shift)
        return refuse_passing(document, object, reel_key_noun(object, REEL_CHANNEL_MAIN),
                              reel_keys_time(keys, staying - 1));
    REEL_TRY(reel_retime_keys(document, object, REEL_CHANNEL_MAIN,
                              (reel_key_range){time, INT64_MAX}, map));
    for (size_t i = 0; i < object->children.count; i++) {
        reel_object *child = object->children.items[i];
        REEL_TRY(object->kind == REEL_OBJECT_TRACK ? ripple_section(document, child, time, map)
                                                   : ripple(document, child, time, map));
    }
    if (object->kind == REEL_OBJECT_TRACK)
        return REEL_OK;
    reel_sequence_desc desc = *REEL_DESC(sequence, object);
    desc.duration = reel_map_time(map, desc.duration);
    return reel_sequence_set(document, (reel_sequence){object->id}, &desc);
}

static reel_status ripple_as_step(reel_document *document, reel_object_kind kind, uint32_t id,
                                  reel_ticks time, reel_ticks shift)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, kind, id, &object));
    REEL_TRY(reel_require_time(document, object, time, "the ripple's time"));
    REEL_TRY(reel_require_time(document, object, shift, "the ripple's shift"));
    const reel_time_map map = reel_shift_by(shift);
    reel_journal_begin(document);
    return reel_journal_end(document, ripple(document, object, time, &map));
}

reel_status reel_track_ripple(reel_document *document, reel_track track, reel_ticks time,
                              reel_ticks shift)
{
    return ripple_as_step(document, REEL_OBJECT_TRACK, track.id, time, shift);
}

reel_status reel_sequence_ripple(reel_document *document, reel_sequence sequence, reel_ticks time,
                                 reel_ticks shift)
{
    return ripple_as_step(document, REEL_OBJECT_SEQUENCE, sequence.id, time, shift);
}

typedef reel_status section_mapper(reel_document *document, reel_object *section,
                                   const reel_time_map *map);

/* Rolls are the host's notice before a section, and so change only with the whole sequence. */
static reel_status map_rolls(reel_document *document, const reel_object *section,
                             const reel_time_map *map)
{
    reel_section_desc desc = *REEL_DESC(section, section);
    if (desc.pre_roll == 0 && desc.post_roll == 0)
        return REEL_OK;
    desc.pre_roll = reel_map_time(map, desc.pre_roll);
    desc.post_roll = reel_map_time(map, desc.post_roll);
    return reel_section_set(document, (reel_section){section->id}, &desc);
}

static reel_status map_sequence(reel_document *document, reel_object *sequence, reel_ratio rate,
                                const reel_time_map *map, section_mapper *map_section)
{
    reel_sequence_desc desc = *REEL_DESC(sequence, sequence);
    desc.rate = rate;
    desc.duration = reel_map_time(map, desc.duration);
    REEL_TRY(reel_sequence_set(document, (reel_sequence){sequence->id}, &desc));
    REEL_TRY(reel_retime_channels(document, sequence, map));
    for (size_t t = 0; t < sequence->children.count; t++) {
        reel_object *track = sequence->children.items[t];
        REEL_TRY(reel_retime_channels(document, track, map));
        for (size_t s = 0; s < track->children.count; s++) {
            REEL_TRY(map_section(document, track->children.items[s], map));
            REEL_TRY(map_rolls(document, track->children.items[s], map));
        }
    }
    return REEL_OK;
}

reel_status reel_sequence_set_rate(reel_document *document, reel_sequence sequence, reel_ratio rate,
                                   reel_rate_change change)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_SEQUENCE, sequence.id, &object));
    REEL_TRY(reel_require_ratio(document, object, rate, "the new rate"));
    if ((unsigned)change > REEL_RATE_KEEP_FRAMES)
        return REEL_REFUSE_ARGUMENT(document, object, "%d is not a reel_rate_change", (int)change);
    reel_sequence_desc desc = *REEL_DESC(sequence, object);
    const reel_time_map map = {.numerator = (int64_t)desc.rate.numerator * rate.denominator,
                               .denominator = (int64_t)desc.rate.denominator * rate.numerator};
    desc.rate = rate;
    reel_journal_begin(document);
    return reel_journal_end(document,
                            change == REEL_RATE_KEEP_SECONDS
                                ? reel_sequence_set(document, sequence, &desc)
                                : map_sequence(document, object, rate, &map, reel_scale_section));
}

/* Keys and inner time stay where they were in the sequence, until the keys are snapped. */
static reel_status snap_section(reel_document *document, reel_object *section,
                                const reel_time_map *grid)
{
    reel_section_desc desc = *REEL_DESC(section, section);
    const reel_ticks origin = reel_map_time(grid, desc.start - desc.head);
    REEL_TRY(reel_require_time(document, section, origin, "its snapped start"));
    REEL_TRY(reel_move_section_origin(document, section, &desc, origin - desc.start + desc.head));
    desc.start = reel_map_time(grid, desc.start);
    REEL_TRY(reel_require_time(document, section, desc.start, "its snapped start"));
    desc.head = desc.start - origin;
    if (desc.end != REEL_SEQUENCE_END) {
        const reel_ticks whole_end = reel_map_time(grid, desc.end + desc.tail);
        REEL_TRY(reel_require_time(document, section, whole_end, "its snapped end"));
        desc.end = reel_map_time(grid, desc.end);
        desc.tail = whole_end - desc.end;
    }
    desc.ease_in.duration = reel_map_time(grid, desc.ease_in.duration);
    desc.ease_out.duration = reel_map_time(grid, desc.ease_out.duration);
    REEL_TRY(reel_section_set(document, (reel_section){section->id}, &desc));
    reel_time_map from_origin = *grid;
    from_origin.grid_origin = origin;
    return reel_retime_channels(document, section, &from_origin);
}

reel_status reel_sequence_snap(reel_document *document, reel_sequence sequence)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_SEQUENCE, sequence.id, &object));
    reel_time_map grid = reel_shift_by(0);
    grid.grid = REEL_DESC(sequence, object)->rate;
    reel_journal_begin(document);
    return reel_journal_end(document,
                            map_sequence(document, object, grid.grid, &grid, snap_section));
}
