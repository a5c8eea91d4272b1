/* Reads what a section says of moving nodes. */
#include "formats/sequence/read.h"

static uint16_t read_flags(const reel_place *list, reel_words words, uint16_t fallback)
{
    uint32_t flags = 0;
    REEL_EACH_ITEM (item, list)
        flags |= 1U << reel_json_choice_or(&item, words, 0);
    return list->value ? (uint16_t)flags : fallback;
}

static reel_target read_optional_target(const reel_place *place)
{
    return place->value ? reel_read_target_name(place) : (reel_target){0};
}

static void read_vector(const reel_place *place, float vector[3])
{
    if (place->value)
        reel_json_floats(place, 3, vector);
}

static void read_path(const reel_place *place, reel_section_desc *desc)
{
    const reel_place list = reel_json_member(place, "points");
    desc->point_count = (uint32_t)reel_json_count(&list);
    float *points = reel_scratch(&list, desc->point_count, sizeof(float[3]));
    REEL_EACH_ITEM (point, &list)
        read_vector(&point, &points[3 * point.index]);
    desc->points = points;
    desc->closed = reel_json_bool_or(REEL_AT(place, "closed"), false);
    desc->face = reel_json_bool_or(REEL_AT(place, "face"), false);
}

void reel_read_constraint(const reel_place *place, reel_constraint_kind kind,
                          reel_section_desc *desc)
{
    desc->to = read_optional_target(REEL_AT(place, "to"));
    if (kind == REEL_CONSTRAINT_ATTACH) {
        desc->keep_world = reel_json_bool_or(REEL_AT(place, "keep_world"), false);
        desc->inherit = read_flags(REEL_AT(place, "inherit"), reel_inherit_words, desc->inherit);
    } else if (kind == REEL_CONSTRAINT_REACH) {
        desc->pole = read_optional_target(REEL_AT(place, "pole"));
    } else {
        read_vector(REEL_AT(place, "axis"), desc->axis);
        read_vector(REEL_AT(place, "up"), desc->up);
    }
    if (kind == REEL_CONSTRAINT_PATH)
        read_path(place, desc);
}

void reel_read_root_motion(const reel_reader *reader, const reel_place *place,
                           reel_section_desc *desc)
{
    desc->root_motion = read_optional_target(REEL_SINCE(reader, 2, place, "root_motion"));
    desc->root_motion_axes = read_flags(REEL_SINCE(reader, 2, place, "root_motion_axes"),
                                        reel_motion_axis_words, desc->root_motion_axes);
}
