/* Checks what a section says of moving nodes. Whether its targets are nodes is checked at the
 * commit, since that depends on the whole document. */
#include "systems/authoring/edits/constraint.h"

#include "systems/authoring/model/value.h"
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
            return REEL_REJECT_ARGUMENT(edit, "%s", fields[i].complaint);
    return REEL_OK;
}

reel_status reel_check_constraint(const reel_object_edit *edit)
{
    const reel_section_desc *section = &edit->desc->section;
    const reel_constraint_kind kind = REEL_DESC(track, edit->owner)->constraint;
    reel_error *error = &edit->document->error;
    REEL_TRY(check_fields_fit(edit, kind));
    if (kind == REEL_CONSTRAINT_NONE)
        return REEL_OK;
    if (kind != REEL_CONSTRAINT_PATH && section->to.id == 0)
        return REEL_REJECT_ARGUMENT(edit, "it needs a node in `to`");
    if (section->to.id != 0)
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_TARGET, section->to.id));
    if (section->pole.id != 0)
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_TARGET, section->pole.id));
    REEL_TRY(reel_check_choice(section->inherit, REEL_INHERIT_ALL, "what it inherits", error));
    REEL_TRY(reel_check_floats(section->axis, 3, "its axis", error));
    REEL_TRY(reel_check_floats(section->up, 3, "its up", error));
    if (is_zero(section->axis))
        return REEL_REJECT_ARGUMENT(edit, "its axis has no length");
    if (kind != REEL_CONSTRAINT_PATH)
        return REEL_OK;
    if (section->point_count < 2 || section->point_count > MOST_POINTS || !section->points)
        return REEL_REJECT_ARGUMENT(edit, "a path needs from 2 to %d points", MOST_POINTS);
    return reel_check_floats(section->points, 3 * (size_t)section->point_count, "a point", error);
}

reel_status reel_check_root_motion(const reel_object_edit *edit)
{
    const reel_section_desc *section = &edit->desc->section;
    if (section->root_motion.id == 0 && section->root_motion_axes % REEL_MOTION_ALL != 0)
        return REEL_REJECT_ARGUMENT(edit, "it has root_motion_axes, but no root_motion");
    if (section->root_motion.id == 0)
        return REEL_OK;
    if (section->sequence.id == 0 || section->loop != REEL_LOOP_REPEAT)
        return REEL_REJECT_ARGUMENT(edit, "only a sub-sequence that loops has root_motion");
    if (!reel_motion_axes_are_valid(section->root_motion_axes))
        return REEL_REJECT_ARGUMENT(edit, "its root motion must take no turn, one, or all three");
    return reel_edit_refers(edit, REEL_OBJECT_TARGET, section->root_motion.id);
}
