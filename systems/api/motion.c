/* The calls that choose and take a rig's root motion. */
#include "lib/support/float_mode.h"
#include "systems/api/calls.h"
#include "systems/playback/rig_motion.h"
#include "systems/playback/root_motion.h"
#include "systems/scene/island.h"

#include <math.h>
#include <reel/motion.h>

static reel_status check_choice(reel_scene *scene, const reel_layout *layout, const char **node,
                                uint32_t axes)
{
    if (!reel_motion_axes_are_valid(axes) || (axes != 0) != (*node != NULL))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT,
                         "root motion takes a node and some axes, with no turn, one, or all three");
    if (!*node)
        return REEL_OK;
    const uint32_t target = reel_layout_find_node_target(layout, *node);
    if (target == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "there is no node \"%s\" for root motion",
                         *node);
    if (axes & REEL_MOTION_TURNS && reel_has_euler_rotation(layout, target))
        return REEL_DENY(scene, REEL_ERROR_TYPE,
                         "the rotation of \"%s\" is Euler angles: only a quaternion gives turns",
                         *node);
    *node = layout->targets[target].name;
    return REEL_OK;
}

reel_status reel_rig_set_root_motion(reel_animator *animator, reel_rig rig, const char *node,
                                     uint32_t axes)
{
    const reel_layout *layout = NULL;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    REEL_TRY(check_choice(scene, layout, &node, axes));
    const reel_rig_motion *old = REEL_PEEK(scene, rig_motion, entity);
    if (old ? old->node == node && old->axes == axes : !node)
        return REEL_OK;
    if (!reel_rig_motion_gather(animator, entity) || !REEL_NEED(scene, rig_motion, entity))
        return REEL_NO_MEMORY(scene);
    for (reel_player_ref player = reel_players_of(entity); reel_player_next(scene, &player);)
        if (!REEL_PLAYER_NEED(scene, motion_source, &player))
            return REEL_NO_MEMORY(scene);

    reel_rig_motion *motion = REEL_GET(scene, rig_motion, entity);
    *motion = (reel_rig_motion){.node = node,
                                .axes = axes,
                                .advances = scene->clock.advances,
                                .time = scene->clock.now,
                                .gathered = motion->node == node ? motion->gathered : REEL_NO_MOVE};
    for (reel_player_ref player = reel_players_of(entity); reel_player_next(scene, &player);) {
        player.data->moves_rig = node != NULL;
        reel_player_move_on(scene, &player, scene->clock.now);
        reel_root_motion_forget(scene, player.entity);
        reel_rig_motion_copy_clock(scene, &player);
    }
    reel_island_replan(scene, entity);
    return REEL_OK;
}

static bool find_parent_space(reel_scene *scene, const reel_layout_version *version,
                              reel_rig_motion *motion)
{
    const reel_layout *layout = version->layout;
    const uint32_t target = reel_layout_find_node_target(layout, motion->node);
    const uint32_t parent = target != REEL_NO_INDEX ? layout->targets[target].parent : target;
    reel_matrix space = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    if (parent != REEL_NO_INDEX && layout->targets[parent].node != REEL_NO_INDEX) {
        float *storage = reel_storage_create(scene, layout);
        if (!storage)
            return false;
        const reel_pose pose = reel_storage_pose(layout, storage);
        const reel_world_buffers buffers = {pose.values, NULL, storage, storage};
        scene->kernels->world(&layout->skeleton, &buffers, 0, layout->skeleton.step_count);
        space = pose.matrices[layout->targets[parent].node];
        reel_slabs_give(&scene->slabs, storage, reel_storage_bytes(layout));
    }
    const float *m = space.m;
    for (size_t c = 0; c < 3; c++)
        memcpy(motion->axes_of_parent[c], &m[4 * c], sizeof motion->axes_of_parent[c]);
    memcpy(motion->origin_of_parent, &m[12], sizeof motion->origin_of_parent);
    const float volume = m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) +
                         m[2] * (m[4] * m[9] - m[5] * m[8]);
    const float length = sqrtf(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]);
    motion->scale_of_parent = !(length > 0) ? 1 : volume < 0 ? -length : length;
    motion->layout = version->serial;
    return true;
}

/* The same move, as it looks from the rig's space. */
static reel_placement in_rig_space(const reel_rig_motion *motion)
{
    const reel_placement *own = &motion->gathered;
    reel_placement move = {.rotation[3] = own->rotation[3] * motion->scale_of_parent};
    reel_placement back = REEL_NO_MOVE;
    for (size_t c = 0; c < 3; c++) {
        move.translation[c] = motion->origin_of_parent[c];
        back.translation[c] = -motion->origin_of_parent[c];
        for (size_t axis = 0; axis < 3; axis++) {
            move.translation[c] += motion->axes_of_parent[axis][c] * own->translation[axis];
            move.rotation[c] += motion->axes_of_parent[axis][c] * own->rotation[axis];
        }
    }
    reel_placement_normalise(&move);
    reel_placement_compose(&move, &back, &move);
    return move;
}

reel_status reel_rig_take_motion(reel_animator *animator, reel_rig rig, reel_motion *motion)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    REEL_TRY(reel_rig_check(scene, rig));
    REEL_EXPECT(scene, motion, "the place for the motion");
    reel_rig_motion *own = REEL_GET(scene, rig_motion, entity);
    if (!own || !own->node)
        return REEL_DENY(scene, REEL_ERROR_PHASE,
                         "rig " REEL_HANDLE_FORMAT " has no root motion: call "
                         "reel_rig_set_root_motion() first",
                         REEL_HANDLE_ARGUMENTS(rig));
    const reel_layout_version *latest = reel_rig_peek(scene, entity)->version->asset->latest_layout;
    const reel_float_mode mode = reel_float_mode_enter();
    const bool is_whole = reel_rig_motion_gather(animator, entity) &&
                          (own->layout == latest->serial || find_parent_space(scene, latest, own));
    if (is_whole) {
        const reel_placement move = in_rig_space(own);
        reel_motion_export(&move, motion->translation, motion->rotation);
        own->gathered = REEL_NO_MOVE;
    }
    reel_float_mode_leave(mode);
    return is_whole ? REEL_OK : REEL_NO_MEMORY(scene);
}

/* In doubles, so that a transform that is moved in every frame stays square. */
void reel_motion_apply(const reel_motion *motion, reel_matrix *transform)
{
    if (!motion || !transform)
        return;
    const reel_float_mode mode = reel_float_mode_enter();
    const float *t = motion->translation;
    const double x = motion->rotation[0];
    const double y = motion->rotation[1];
    const double z = motion->rotation[2];
    const double w = motion->rotation[3];
    const double squared = (x * x + y * y) + (z * z + w * w);
    const double s = squared > 0 ? 2 / squared : 0;
    const double columns[4][3] = {
        {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
        {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
        {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)},
        {t[0], t[1], t[2]}};
    const reel_matrix old = *transform;
    for (size_t column = 0; column < 4; column++) {
        const double *by = columns[column];
        for (size_t row = 0; row < 4; row++)
            transform->m[4 * column + row] =
                (float)(old.m[row] * by[0] + old.m[4 + row] * by[1] + old.m[8 + row] * by[2] +
                        (column == 3 ? old.m[12 + row] : 0));
    }
    reel_float_mode_leave(mode);
}
