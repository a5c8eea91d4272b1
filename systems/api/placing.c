/* Where a rig stands: its transform, and the node of another rig that it hangs from. */
#include "lib/support/float_mode.h"
#include "systems/api/checks.h"
#include "systems/playback/updates.h"
#include "systems/scene/constraints.h"

#include <math.h>

static bool is_finite(const reel_matrix *matrix)
{
    bool all = true;
    for (size_t at = 0; at < 16; at++)
        all &= isfinite(matrix->m[at]) != 0;
    return all;
}

reel_status reel_rig_set_transform(reel_animator *animator, reel_rig rig,
                                   const reel_matrix *transform)
{
    REEL_TRY(reel_rig_open(animator, rig));
    reel_scene *scene = &animator->scene;
    if (transform && !is_finite(transform))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the transform is not finite");
    reel_transform *own = REEL_NEED(scene, transform, reel_rig_entity(rig));
    if (!own)
        return REEL_NO_MEMORY(scene);
    if (transform ? own->is_set && memcmp(own->matrix.m, transform->m, sizeof transform->m) == 0
                  : !own->is_set)
        return REEL_OK;
    own->is_set = transform != NULL;
    own->matrix = transform ? *transform : REEL_IDENTITY;
    if (reel_constraints_outdate(scene, reel_rig_entity(rig), true) || !own->is_model_space)
        reel_rig_update(animator, reel_rig_entity(rig), scene->clock.now, false);
    return REEL_OK;
}

reel_status reel_rig_set_space(reel_animator *animator, reel_rig rig, reel_space space)
{
    REEL_TRY(reel_rig_open(animator, rig));
    reel_scene *scene = &animator->scene;
    if (space != REEL_SPACE_WORLD && space != REEL_SPACE_MODEL)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "%d is no space", (int)space);
    reel_transform *own = REEL_NEED(scene, transform, reel_rig_entity(rig));
    if (!own)
        return REEL_NO_MEMORY(scene);
    if (own->is_model_space != (space == REEL_SPACE_MODEL)) {
        own->is_model_space = !own->is_model_space;
        reel_island_queue(scene, reel_rig_entity(rig), false);
    }
    return REEL_OK;
}

reel_status reel_rig_world_offset(reel_animator *animator, reel_rig rig, reel_matrix *place)
{
    REEL_TRY(reel_animator_check_readable(animator));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_rig_check(scene, rig));
    REEL_EXPECT(scene, place, "the place for the matrix");
    *place = REEL_IDENTITY;
    const reel_float_mode mode = reel_float_mode_enter();
    for (reel_entity at = reel_rig_entity(rig); at.serial != 0;) {
        const reel_transform *transform = REEL_PEEK(scene, transform, at);
        const reel_attachment *attachment = REEL_PEEK(scene, attachment, at);
        reel_matrix product;
        const reel_matrix *joint = reel_attachment_matrix(scene, attachment, &product);
        if (transform && transform->is_model_space) {
            if (transform->is_set)
                *place = reel_matrix_times(&transform->matrix, place);
            if (joint)
                *place = reel_matrix_times(joint, place);
        }
        at = joint ? attachment->parent : REEL_NO_ENTITY;
    }
    reel_float_mode_leave(mode);
    return REEL_OK;
}

reel_status reel_rig_attach(reel_animator *animator, reel_rig rig, reel_rig parent,
                            const char *node)
{
    const reel_layout *layout = NULL;
    REEL_TRY(reel_rig_open_latest(animator, parent, &layout));
    REEL_TRY(reel_rig_open(animator, rig));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    REEL_EXPECT(scene, node, "the node's name");
    const uint32_t target = reel_layout_find_node_target(layout, node);
    if (target == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "the parent rig has no node \"%s\"", node);
    const reel_attachment wanted = {reel_rig_entity(parent), layout->targets[target].id};
    const reel_attachment *old = REEL_PEEK(scene, attachment, entity);
    if (old && reel_entity_equal(old->parent, wanted.parent) && old->node.id == wanted.node.id)
        return REEL_OK;
    if (reel_rig_descends_from(scene, wanted.parent, entity))
        return REEL_DENY(scene, REEL_ERROR_CYCLE,
                         "rig " REEL_HANDLE_FORMAT " would hang from itself",
                         REEL_HANDLE_ARGUMENTS(rig));
    if (!REEL_NEED(scene, attachment, entity) || !reel_island_join(scene, wanted.parent, entity))
        return REEL_NO_MEMORY(scene);
    reel_attachment *attachment = REEL_GET(scene, attachment, entity);
    if (attachment->parent.serial != 0)
        reel_island_allow_split(scene, entity);
    *attachment = wanted;
    reel_island_replan(scene, entity);
    return REEL_OK;
}

reel_status reel_rig_detach(reel_animator *animator, reel_rig rig)
{
    REEL_TRY(reel_rig_open(animator, rig));
    reel_scene *scene = &animator->scene;
    reel_attachment *attachment = REEL_GET(scene, attachment, reel_rig_entity(rig));
    if (attachment && attachment->parent.serial != 0) {
        *attachment = (reel_attachment){0};
        reel_island_allow_split(scene, reel_rig_entity(rig));
        reel_island_replan(scene, reel_rig_entity(rig));
    }
    return REEL_OK;
}

reel_rig reel_rig_attached_to(const reel_animator *animator, reel_rig rig, reel_target *node)
{
    const reel_attachment *attachment =
        reel_rig_find(animator, rig) ? REEL_PEEK(&animator->scene, attachment, reel_rig_entity(rig))
                                     : NULL;
    const bool hangs =
        attachment && reel_attachment_node(&animator->scene, attachment) != REEL_NO_INDEX;
    if (node)
        *node = hangs ? attachment->node : (reel_target){0};
    return reel_rig_handle(hangs ? attachment->parent : REEL_NO_ENTITY);
}
