/* What a section's desc may say. Whether its targets are nodes is checked at the commit, since that
 * depends on the whole document. */
#include "systems/authoring/edits/checks.h"
#include "systems/pose/placement.h"

enum {
    MOST_POINTS = 1 << 16
};

static bool is_zero(const float vector[3])
{
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

/* A field counts as set unless it has its default, or is zero as in a desc that was only zeroed. */
static reel_status check_fields_fit(const reel_object_edit *edit, reel_constraint_kind kind)
{
    const reel_section_desc *section = &edit->desc->section;
    const bool attaches = kind == REEL_CONSTRAINT_ATTACH;
    const bool follows = kind == REEL_CONSTRAINT_PATH;
    const bool turns = kind == REEL_CONSTRAINT_AIM || (follows && section->face);
    const float *axis = section->axis;
    const struct {
        bool is_set, fits;
        const char *complaint;
    } fields[] = {
        {section->to.id != 0, kind != REEL_CONSTRAINT_NONE, "only a constraint has a `to`"},
        {section->pole.id != 0, kind == REEL_CONSTRAINT_REACH, "only a reach has a pole"},
        {section->keep_world || section->inherit % REEL_INHERIT_ALL != 0, attaches,
         "only an attachment has keep_world or inherit"},
        {!is_zero(section->up) || axis[0] != 0 || axis[1] != 0 || (axis[2] != -1 && axis[2] != 0),
         turns, "only an aim, or a path with `face`, has an axis or an up"},
        {section->point_count > 0 || section->closed || section->face, follows,
         "only a path has points, `closed` or `face`"},
        {section->blend != REEL_BLEND_ABSOLUTE || section->layer != 0, kind == REEL_CONSTRAINT_NONE,
         "a constraint is mixed by its weight alone, and has no blend or layer"}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (fields[i].is_set && !fields[i].fits)
            return REEL_REJECT(edit, "%s", fields[i].complaint);
    return REEL_OK;
}

static reel_status check_constraint(const reel_object_edit *edit)
{
    const reel_section_desc *section = &edit->desc->section;
    const reel_constraint_kind kind = REEL_DESC(track, edit->owner)->constraint;
    REEL_TRY(check_fields_fit(edit, kind));
    if (kind == REEL_CONSTRAINT_NONE)
        return REEL_OK;
    if (kind != REEL_CONSTRAINT_PATH && section->to.id == 0)
        return REEL_REJECT(edit, "it needs a node in `to`");
    REEL_TRY(reel_check_optional(edit, REEL_OBJECT_TARGET, section->to.id));
    REEL_TRY(reel_check_optional(edit, REEL_OBJECT_TARGET, section->pole.id));
    REEL_TRY(
        reel_check_choice(section->inherit, REEL_INHERIT_ALL, "what it inherits", edit->error));
    REEL_TRY(reel_check_floats(section->axis, 3, "its axis", edit->error));
    REEL_TRY(reel_check_floats(section->up, 3, "its up", edit->error));
    if (is_zero(section->axis))
        return REEL_REJECT(edit, "its axis has no length");
    if (kind != REEL_CONSTRAINT_PATH)
        return REEL_OK;
    if (section->point_count < 2 || section->point_count > MOST_POINTS || !section->points)
        return REEL_REJECT(edit, "a path needs from 2 to %d points", MOST_POINTS);
    return reel_check_floats(section->points, 3 * (size_t)section->point_count, "a point",
                             edit->error);
}

static reel_status check_root_motion(const reel_object_edit *edit)
{
    const reel_section_desc *section = &edit->desc->section;
    if (section->root_motion.id == 0 && section->root_motion_axes % REEL_MOTION_ALL != 0)
        return REEL_REJECT(edit, "it has root_motion_axes, but no root_motion");
    if (section->root_motion.id == 0)
        return REEL_OK;
    if (section->sequence.id == 0 || section->loop != REEL_LOOP_REPEAT)
        return REEL_REJECT(edit, "only a sub-sequence that loops has root_motion");
    if (!reel_motion_axes_are_valid(section->root_motion_axes))
        return REEL_REJECT(edit, "its root motion must take no turn, one, or all three");
    return reel_check_refers(edit, REEL_OBJECT_TARGET, section->root_motion.id);
}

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

static reel_status check_nesting(const reel_object_edit *edit)
{
    const reel_section_desc *section = &edit->desc->section;
    REEL_TRY(reel_check_refers(edit, REEL_OBJECT_SEQUENCE, section->sequence.id));
    REEL_TRY(reel_check_optional(edit, REEL_OBJECT_MASK, section->mask.id));
    if (section->bind_count > 0 && !section->binds)
        return REEL_REJECT(edit, "its binds are null");
    for (size_t i = 0; i < section->bind_count; i++) {
        REEL_TRY(reel_check_listed_once(edit, section->binds[i].inner, "binds"));
        REEL_TRY(reel_check_refers(edit, REEL_OBJECT_TARGET, section->binds[i].outer.id));
    }
    return REEL_OK;
}

reel_status reel_check_section(const reel_object_edit *edit)
{
    const reel_section_desc *section = &edit->desc->section;
    const reel_track_rules *kind = reel_track_rules_of(edit->owner);
    if (kind->contents != REEL_HOLDS_SECTIONS)
        return REEL_REJECT(edit, "%s tracks have keys, and no sections", kind->name);
    REEL_TRY(check_times(section, edit->error));
    REEL_TRY(check_settings(section, edit->error));
    REEL_TRY(check_constraint(edit));
    REEL_TRY(check_root_motion(edit));
    if (kind->plays_sequence)
        return check_nesting(edit);
    if (section->sequence.id != 0 || section->bind_count > 0 || section->mask.id != 0)
        return REEL_REJECT(
            edit,
            "only a section on a sequence track plays a sequence or binds targets, or has a mask");
    return REEL_OK;
}
