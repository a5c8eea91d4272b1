#include "systems/authoring/verbs/retime.h"

#include "systems/authoring/edits/key_edit.h"
#include "systems/authoring/model/value.h"
#include "systems/time/exact.h"

reel_status reel_require_time(reel_document *document, const reel_object *place, reel_ticks time,
                              const char *what)
{
    if (reel_check_time(time, what, &document->error) != REEL_OK)
        return REEL_REFUSE_ARGUMENT(document, place, "%s", document->error.message);
    return REEL_OK;
}

reel_status reel_require_ratio(reel_document *document, const reel_object *place, reel_ratio ratio,
                               const char *what)
{
    if (ratio.numerator <= 0 || ratio.denominator <= 0)
        return REEL_REFUSE_ARGUMENT(document, place, "%s is %d/%d, and both must be above zero",
                                    what, ratio.numerator, ratio.denominator);
    return REEL_OK;
}

static bool is_in_range(reel_wide time)
{
    return time >= -REEL_TICKS_MAX && time <= REEL_TICKS_MAX;
}

reel_ticks reel_map_time(const reel_time_map *map, reel_ticks time)
{
    reel_wide mapped =
        reel_divide_nearest((reel_wide)(time - map->pivot) * map->numerator, map->denominator) +
        map->pivot + map->shift;
    if (map->grid.numerator > 0 && is_in_range(mapped)) {
        const reel_wide second = (reel_wide)REEL_TICKS_PER_SECOND * map->grid.denominator;
        const reel_wide frame =
            reel_divide_nearest((mapped + map->grid_origin) * map->grid.numerator, second);
        mapped = reel_divide_nearest(frame * second, map->grid.numerator) - map->grid_origin;
    }
    return is_in_range(mapped) ? (reel_ticks)mapped : REEL_TICKS_INVALID;
}

uint32_t reel_keys_in_range(const reel_keys *keys, reel_key_range range, uint32_t *first)
{
    *first = range.from > INT64_MIN ? reel_keys_count_until(keys, range.from - 1) : 0;
    return reel_keys_count_until(keys, range.to);
}

/* `room` holds a value's floats. */
static reel_value scale_slope(reel_value slope, const reel_time_map *map, float *room)
{
    if (slope.type == REEL_TYPE_NONE)
        return slope;
    for (uint32_t c = 0; c < slope.count; c++)
        room[c] = (float)(reel_value_components(&slope)[c] * (double)map->denominator /
                          (double)map->numerator);
    return reel_value_floats(room, slope.count);
}

static reel_status retime_key(reel_document *document, reel_key key, const reel_time_map *map,
                              float *room)
{
    reel_key_desc desc = reel_key_defaults();
    REEL_TRY(reel_key_get(document, key, &desc));
    desc.time = reel_map_time(map, desc.time);
    if (map->numerator != map->denominator) {
        desc.in = scale_slope(desc.in, map, room);
        desc.out = scale_slope(desc.out, map, &room[desc.value.count]);
    }
    return reel_key_replace(document, key, &desc, true);
}

reel_status reel_retime_keys(reel_document *document, reel_object *owner, reel_channel_role role,
                             reel_key_range range, const reel_time_map *map)
{
    reel_channel_view view;
    if (!reel_channel_open(document, reel_channel_of(document, owner, role), &view))
        return REEL_OK;
    uint32_t first;
    const uint32_t count = reel_keys_in_range(view.keys, range, &first) - first;
    bool any_moves = map->numerator != map->denominator && count > 0;
    for (uint32_t i = first; !any_moves && i < first + count; i++)
        any_moves =
            reel_map_time(map, reel_keys_time(view.keys, i)) != reel_keys_time(view.keys, i);
    if (!any_moves)
        return REEL_OK;

    const reel_allocator *heap = reel_heap(document);
    float *room = reel_spare_floats(document, &view);
    reel_key *keys = room ? reel_allocate_zeroed(heap, count, sizeof *keys) : NULL;
    if (!keys)
        return REEL_REFUSE_MEMORY(document, owner);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = reel_key_handle(&view, first + i);
    reel_status status = REEL_OK;
    for (uint32_t i = 0; status == REEL_OK && i < count; i++)
        status = retime_key(document, keys[i], map, room);
    reel_release(heap, keys, count * sizeof *keys);
    return status;
}

reel_status reel_retime_channels(reel_document *document, reel_object *owner,
                                 const reel_time_map *map)
{
    for (int role = 0; role < REEL_CHANNEL_ROLES; role++)
        REEL_TRY(reel_retime_keys(document, owner, (reel_channel_role)role, reel_all_keys(), map));
    return REEL_OK;
}

static bool scale_speed(reel_ratio *speed, const reel_time_map *map)
{
    const reel_wide numerator = (reel_wide)speed->numerator * map->denominator;
    const reel_wide denominator = (reel_wide)speed->denominator * map->numerator;
    const reel_wide divisor =
        reel_common_divisor(numerator < 0 ? -numerator : numerator, denominator);
    if (numerator / divisor > INT32_MAX || numerator / divisor < -INT32_MAX ||
        denominator / divisor > INT32_MAX)
        return false;
    *speed = (reel_ratio){(int32_t)(numerator / divisor), (int32_t)(denominator / divisor)};
    return true;
}

reel_status reel_scale_section(reel_document *document, reel_object *section,
                               const reel_time_map *map)
{
    const reel_time_map within = {.numerator = map->numerator, .denominator = map->denominator};
    reel_section_desc desc = *REEL_DESC(section, section);
    desc.start = reel_map_time(map, desc.start);
    if (desc.end != REEL_SEQUENCE_END)
        desc.end = reel_map_time(map, desc.end);
    reel_ticks *const lengths[] = {&desc.head, &desc.tail, &desc.ease_in.duration,
                                   &desc.ease_out.duration};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        *lengths[i] = reel_map_time(&within, *lengths[i]);
    if (desc.sequence.id != 0 && !scale_speed(&desc.speed, map))
        return REEL_REFUSE_ARGUMENT(document, section, "its speed would not fit in a ratio");
    REEL_TRY(reel_section_set(document, (reel_section){section->id}, &desc));
    return reel_retime_channels(document, section, &within);
}

reel_status reel_move_section_origin(reel_document *document, reel_object *section,
                                     reel_section_desc *desc, reel_ticks shift)
{
    if (desc->sequence.id != 0) {
        const reel_wide offset =
            desc->offset +
            reel_divide_nearest((reel_wide)shift * desc->speed.numerator, desc->speed.denominator);
        desc->offset = is_in_range(offset) ? (reel_ticks)offset : REEL_TICKS_INVALID;
    }
    const reel_time_map back = reel_shift_by(-shift);
    return reel_retime_channels(document, section, &back);
}
