#include "systems/scene/working.h"

bool reel_working_find(const reel_scene *scene, reel_entity entity, reel_working_rig *rig)
{
    const reel_rig_data *data = reel_rig_peek(scene, entity);
    if (!data)
        return false;
    const reel_pose *pose = REEL_PEEK(scene, pose, entity);
    const reel_detail *detail = REEL_PEEK(scene, detail, entity);
    *rig = (reel_working_rig){
        entity, {reel_rig_skeleton(data, detail), pose->values, pose->matrices}, detail};
    return true;
}

/* NULL unless the update was planned with the rig in an island. */
static const reel_planned_member *planned_of(const reel_scene *scene, reel_entity rig)
{
    const reel_island_member *member = REEL_PEEK(scene, island_member, rig);
    if (!member || !member->island || member->planned >= member->island->planned.count)
        return NULL;
    const reel_planned_member *planned = &member->island->planned.items[member->planned];
    return reel_entity_equal(planned->rig, rig) ? planned : NULL;
}

static const reel_transform *transform_of(const reel_scene *scene, reel_entity rig)
{
    const reel_staging *staging = REEL_PEEK(scene, staging, rig);
    return staging && staging->is_used ? &staging->transform : REEL_PEEK(scene, transform, rig);
}

/* The joint that a rig hangs from times its transform, whichever space it is in. */
static reel_matrix placement_of(const reel_scene *scene, reel_entity rig)
{
    const reel_planned_member *planned = planned_of(scene, rig);
    const reel_transform *transform = transform_of(scene, rig);
    const reel_matrix own = transform && transform->is_set ? transform->matrix : REEL_IDENTITY;
    reel_working_rig parent;
    if (!planned || !reel_working_find(scene, planned->parent, &parent))
        return own;
    reel_matrix dropped;
    const reel_matrix *joint =
        reel_node_matrix(parent.detail, parent.pose.matrices, planned->node, &dropped);
    return transform && transform->is_set ? reel_matrix_times(joint, &own) : *joint;
}

static bool is_model_space(const reel_scene *scene, reel_entity rig)
{
    const reel_transform *transform = transform_of(scene, rig);
    return transform && transform->is_model_space;
}

reel_matrix reel_working_root(const reel_scene *scene, reel_entity rig)
{
    return is_model_space(scene, rig) ? REEL_IDENTITY : placement_of(scene, rig);
}

bool reel_working_place(const reel_scene *scene, reel_entity rig, reel_matrix *place)
{
    bool has_place = false;
    *place = REEL_IDENTITY;
    while (rig.serial != 0) {
        if (is_model_space(scene, rig)) {
            const reel_matrix above = placement_of(scene, rig);
            *place = reel_matrix_times(&above, place);
            has_place = true;
        }
        const reel_planned_member *planned = planned_of(scene, rig);
        rig = planned ? planned->parent : REEL_NO_ENTITY;
    }
    return has_place;
}

static void place_again(const reel_scene *scene, reel_entity entity)
{
    reel_working_rig rig;
    if (!reel_working_find(scene, entity, &rig) || is_model_space(scene, entity))
        return;
    const reel_matrix root = placement_of(scene, entity);
    float *matrices = (float *)rig.pose.matrices;
    const reel_world_buffers buffers = {rig.pose.values, root.m, matrices, matrices};
    scene->kernels->world(rig.pose.skeleton, &buffers, 0, rig.pose.skeleton->step_count);
}

/* A member and all that hang from it, parents first. */
static void place_tree(const reel_scene *scene, const reel_planned_member *all, uint32_t top)
{
    for (uint32_t at = top;;) {
        place_again(scene, all[at].rig);
        if (all[at].first_child != REEL_NO_INDEX) {
            at = all[at].first_child;
            continue;
        }
        while (at != top && all[at].next_sibling == REEL_NO_INDEX)
            at = all[at].parent_index;
        if (at == top)
            return;
        at = all[at].next_sibling;
    }
}

void reel_working_move_attached(const reel_scene *scene, const reel_working_rig *rig, uint32_t top)
{
    const reel_planned_member *own = planned_of(scene, rig->entity);
    if (!own)
        return;
    const reel_planned_member *all = reel_island_of(scene, rig->entity)->planned.items;
    const reel_reduction *reduction = rig->detail ? rig->detail->reduction : NULL;
    for (uint32_t at = own->first_child; at != REEL_NO_INDEX; at = all[at].next_sibling)
        if (reel_node_is_within(rig->pose.skeleton,
                                reduction ? reduction->carriers[all[at].node] : all[at].node, top))
            place_tree(scene, all, at);
}
