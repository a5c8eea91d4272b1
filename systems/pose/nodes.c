#include "systems/pose/nodes.h"

#include "systems/pose/formulas.h"
#include "systems/pose/rotation.h"

static reel_trs get_trs(const reel_posed *pose, uint32_t node)
{
    const float *lane = pose->values + reel_node_lane(node);
    reel_trs trs;
    for (size_t c = 0; c < 3; c++) {
        trs.translation[c] = lane[REEL_NODE_TRANSLATION + c * REEL_LANES];
        trs.scale[c] = lane[REEL_NODE_SCALE + c * REEL_LANES];
    }
    reel_skeleton_rotation(pose->skeleton, pose->values, node, trs.rotation);
    reel_rotation_normalise(trs.rotation);
    return trs;
}

static void set_trs(const reel_posed *pose, uint32_t node, const reel_trs *trs)
{
    float *lane = pose->values + reel_node_lane(node);
    for (size_t c = 0; c < 3; c++) {
        lane[REEL_NODE_TRANSLATION + c * REEL_LANES] = trs->translation[c];
        lane[REEL_NODE_SCALE + c * REEL_LANES] = trs->scale[c];
    }
    reel_skeleton_set_rotation(pose->skeleton, pose->values, node, trs->rotation);
}

reel_matrix reel_node_local(const reel_posed *pose, uint32_t node)
{
    const float *fixed = pose->skeleton->links[node].fixed;
    reel_matrix local;
    if (fixed)
        return *(reel_matrix *)memcpy(&local, fixed, sizeof local);
    const reel_trs trs = get_trs(pose, node);
    return reel_matrix_of(&trs);
}

static void update_from(const reel_posed *pose, const reel_matrix *root, uint32_t top,
                        uint32_t skipped)
{
    const reel_node_links *links = &pose->skeleton->links[top];
    for (uint32_t at = skipped; at < links->count; at++) {
        const uint32_t node = pose->skeleton->depth_first[links->first + at];
        const reel_matrix local = reel_node_local(pose, node);
        pose->matrices[node] = reel_matrix_times(reel_node_above(pose, root, node), &local);
    }
}

void reel_node_update(const reel_posed *pose, const reel_matrix *root, uint32_t node)
{
    update_from(pose, root, node, 0);
}

/* The rotation stays on the side of the one that it came from. */
static reel_trs mix(const reel_trs *from, const reel_trs *to, float weight)
{
    const float side = reel_dot(from->rotation, to->rotation) < 0 ? -weight : weight;
    reel_trs mixed;
    for (size_t c = 0; c < 3; c++) {
        mixed.translation[c] = from->translation[c] * (1 - weight) + to->translation[c] * weight;
        mixed.scale[c] = from->scale[c] * (1 - weight) + to->scale[c] * weight;
    }
    for (size_t c = 0; c < 4; c++)
        mixed.rotation[c] = from->rotation[c] * (1 - weight) + to->rotation[c] * side;
    reel_rotation_normalise(mixed.rotation);
    return mixed;
}

void reel_node_place(const reel_posed *pose, const reel_matrix *root, uint32_t node,
                     const reel_matrix *matrix, float weight)
{
    reel_matrix inverse;
    if (reel_matrix_invert(reel_node_above(pose, root, node), &inverse)) {
        const reel_matrix local = reel_matrix_times(&inverse, matrix);
        const reel_trs before = get_trs(pose, node);
        reel_trs after = before;
        reel_matrix_decompose(&local, &after);
        after = mix(&before, &after, weight);
        set_trs(pose, node, &after);
    }
    /* Values cannot hold a shear, nor any place under a parent that has collapsed. */
    if (weight == 1)
        pose->matrices[node] = *matrix;
    update_from(pose, root, node, weight == 1);
}
