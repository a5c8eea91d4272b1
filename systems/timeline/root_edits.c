#include "systems/timeline/root_edits.h"

#include "systems/pose/rotation.h"
#include "systems/timeline/nesting.h"

void reel_root_rest(const float *lane, reel_placement *rest)
{
    for (size_t c = 0; c < 3; c++)
        rest->translation[c] = lane[REEL_NODE_TRANSLATION + c * REEL_LANES];
    float rotation[4];
    for (size_t c = 0; c < 4; c++)
        rotation[c] = lane[REEL_NODE_ROTATION + c * REEL_LANES];
    reel_rotation_normalise(rotation); /* a base is as it was authored */
    for (size_t c = 0; c < 4; c++)
        rest->rotation[c] = rotation[c];
}

/* Whether the visit animates the node that is called `target` inside the edit's loop. */
static bool find_lanes(const reel_walk *walk, uint32_t target, reel_root_edit *edit)
{
    const reel_layout *layout = walk->revision->layout;
    const reel_group *group = walk->visits.items[edit->visit].entry->group;
    bool is_found = false;
    edit->lane = reel_node_lane(layout->targets[target].node);
    edit->translation[0] = edit->translation[1] = edit->translation[2] = REEL_NO_INDEX;
    edit->rotation = REEL_NO_INDEX;
    for (uint32_t at = 0; at < group->channel_count; at++) {
        const reel_group_channel *channel = &group->channels[at];
        const reel_layout_property *property = &layout->properties[channel->property];
        if (reel_walk_rename_within(walk, edit->visit, edit->loop_visit, property->target) !=
            target)
            continue;
        const uint32_t source = reel_group_source(group, at, 0);
        if (property->kind == REEL_BLOCK_ROTATION && strcmp(property->name, "rotation") == 0)
            edit->rotation = source;
        else if (property->kind != REEL_BLOCK_VECTOR || strcmp(property->name, "translation") != 0)
            continue;
        else if (channel->kind == REEL_BLOCK_SCALAR)
            edit->translation[reel_channel_component(layout, channel)] = source;
        else
            for (uint32_t c = 0; c < 3; c++)
                edit->translation[c] = source + c * REEL_LANES;
        is_found = true;
    }
    return is_found;
}

static bool replaces(reel_blend blend)
{
    return blend == REEL_BLEND_ABSOLUTE || blend == REEL_BLEND_OVERRIDE;
}

/* A section that only inherits its blend from the loop still gives the node's whole pose. */
static reel_root_origin origin_within(const reel_visit *visit, const reel_visit *loop)
{
    if (visit->blend == loop->blend)
        return visit->blend == REEL_BLEND_ADDITIVE_FROM_BASE ? REEL_ROOT_FROM_START
                                                             : REEL_ROOT_FROM_ZERO;
    if (visit->blend == REEL_BLEND_RELATIVE)
        return REEL_ROOT_FROM_BASE;
    return replaces(visit->blend) ? REEL_ROOT_FROM_ZERO : REEL_ROOT_FROM_OTHERS;
}

bool reel_root_edits_find(const reel_allocator *allocator, const reel_walk *walk, uint32_t visit,
                          reel_root_choice held, reel_root_edit_list *edits)
{
    const reel_visit *visits = walk->visits.items;
    for (uint32_t at = visits[visit].parent; at != REEL_NO_INDEX; at = visits[at].parent) {
        const reel_nesting *nesting = visits[at].entry->nesting;
        reel_root_edit carry = {.stride = reel_revision_stride(walk->revision, nesting),
                                .loop = visits[at].entry,
                                .visit = visit,
                                .loop_visit = at,
                                .origin = (uint8_t)origin_within(&visits[visit], &visits[at])};
        if (carry.stride && find_lanes(walk, nesting->root_motion, &carry) &&
            !REEL_ARRAY_PUSH(allocator, edits, carry))
            return false;
    }
    const reel_blend blend = visits[visit].blend;
    const bool is_offset = blend == REEL_BLEND_ABSOLUTE ? held.is_offset : !replaces(blend);
    reel_root_edit hold = {.visit = visit,
                           .loop_visit = REEL_NO_INDEX,
                           .axes = (uint8_t)held.axes,
                           .origin = is_offset ? REEL_ROOT_FROM_BASE : REEL_ROOT_FROM_ZERO};
    return held.axes == 0 || !find_lanes(walk, held.target, &hold) ||
           REEL_ARRAY_PUSH(allocator, edits, hold);
}

static void read_lanes(const reel_root_edit *edit, const float *samples, reel_placement *pose)
{
    for (size_t c = 0; c < 3; c++)
        if (edit->translation[c] != REEL_NO_INDEX)
            pose->translation[c] = samples[edit->translation[c]];
    for (size_t c = 0; edit->rotation != REEL_NO_INDEX && c < 4; c++)
        pose->rotation[c] = samples[edit->rotation + c * REEL_LANES];
}

static void write_lanes(const reel_root_edit *edit, const reel_placement *pose, float *samples)
{
    float translation[3];
    float rotation[4];
    reel_placement_to_floats(pose, translation, rotation);
    for (size_t c = 0; c < 3; c++)
        if (edit->translation[c] != REEL_NO_INDEX)
            samples[edit->translation[c]] = translation[c];
    for (size_t c = 0; edit->rotation != REEL_NO_INDEX && c < 4; c++)
        samples[edit->rotation + c * REEL_LANES] = rotation[c];
}

/* Adds a value to an origin, or takes that off again, as the additive blends do. */
static void count_from(const reel_placement *origin, int sign, reel_placement *value)
{
    const reel_placement before = *value;
    (sign > 0 ? reel_placement_compose : reel_placement_between)(origin, &before, value);
    for (size_t c = 0; c < 3; c++)
        value->translation[c] = before.translation[c] + sign * origin->translation[c];
}

static void carry_on(const reel_root_edit *edit, reel_ticks time, reel_placement *pose)
{
    const reel_wide pass = reel_nesting_pass(edit->loop, time, edit->stride->duration);
    reel_placement carry;
    reel_placement_repeat(&edit->stride->move, reel_clamp_ticks(pass, -INT64_MAX, INT64_MAX),
                          &carry);
    const reel_placement own = *pose;
    if (edit->origin == REEL_ROOT_FROM_OTHERS)
        memset(carry.translation, 0, sizeof carry.translation);
    reel_placement_compose(&carry, &own, pose);
    if (edit->origin == REEL_ROOT_FROM_OTHERS)
        memcpy(pose->rotation, own.rotation, sizeof own.rotation);
}

void reel_root_edit_apply(const reel_root_edit *edit, const float *rest_pose, reel_ticks time,
                          float *samples)
{
    reel_placement rest;
    reel_root_rest(rest_pose + edit->lane, &rest);
    const reel_placement *origin = edit->origin == REEL_ROOT_FROM_BASE    ? &rest
                                   : edit->origin == REEL_ROOT_FROM_START ? &edit->stride->start
                                                                          : NULL;
    reel_placement pose = edit->origin == REEL_ROOT_FROM_ZERO ? rest : REEL_NO_MOVE;
    read_lanes(edit, samples, &pose);
    if (origin)
        count_from(origin, 1, &pose);
    if (edit->stride)
        carry_on(edit, time, &pose);
    else
        reel_placement_split(&pose, &rest, edit->axes, NULL, &pose);
    if (origin)
        count_from(origin, -1, &pose);
    write_lanes(edit, &pose, samples);
}
