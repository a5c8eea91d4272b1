#include "systems/stages/interpolate.h"

#include "systems/scene/section.h"
#include "systems/stages/systems.h"

/* A move for each block of the pose that is not stepped. `moves` has room for one a row. */
static uint32_t list_blocks(const reel_layout *layout, reel_move *moves)
{
    const uint32_t rows = layout->pose_floats / REEL_LANES;
    memset(moves, 0, rows * sizeof *moves);
    for (uint32_t at = 0; at < layout->property_count; at++) {
        const reel_layout_property *property = &layout->properties[at];
        const uint32_t lanes = property->kind == REEL_BLOCK_SCALAR ? property->count : 1;
        for (uint32_t lane = 0; property->kind != REEL_BLOCK_STEPPED && lane < lanes; lane++) {
            const uint32_t row = (property->offset + lane) / REEL_LANES;
            moves[row] = (reel_move){.source = row * REEL_LANES,
                                     .destination = row * REEL_LANES,
                                     .source_lanes = REEL_SAME_LANES,
                                     .mask = UINT8_MAX,
                                     .kind = (uint8_t)property->kind};
        }
    }
    uint32_t count = 0;
    for (uint32_t row = 0; row < rows; row++)
        if (moves[row].mask != 0)
            moves[count++] = moves[row];
    return count;
}

bool reel_interpolation_create(reel_scene *scene, const reel_layout *layout,
                               reel_interpolation *interpolation)
{
    const size_t bytes = reel_align_up(2 * reel_pose_bytes(layout) +
                                           layout->pose_floats / REEL_LANES * sizeof(reel_move) + 1,
                                       REEL_ROW_BYTES);
    float *poses = reel_slabs_take(&scene->slabs, bytes);
    if (!poses)
        return false;
    reel_move *moves = (reel_move *)(poses + (size_t)2 * layout->pose_floats);
    *interpolation = (reel_interpolation){
        .poses = poses, .bytes = bytes, .moves = moves, .move_count = list_blocks(layout, moves)};
    return true;
}

bool reel_interpolation_plan(reel_scene *scene, reel_entity rig)
{
    const reel_detail *found = REEL_PEEK(scene, detail, rig);
    if (!found)
        return true;
    const reel_detail detail = *found;
    if (!detail.interpolates) {
        reel_interpolation_release(scene, rig);
        return true;
    }
    reel_interpolation *interpolation = REEL_NEED(scene, interpolation, rig);
    reel_rig_data *data = REEL_GET(scene, rig_data, rig);
    if (!interpolation)
        return false;
    data->needs_plan |= !interpolation->poses; /* it takes more scratch */
    if (!interpolation->poses &&
        !reel_interpolation_create(scene, reel_rig_layout(data), interpolation))
        return false;
    interpolation->takes_pose = true;
    if (interpolation->update != detail.updates) {
        interpolation->is_new = true;
        interpolation->update = detail.updates;
        interpolation->began = detail.shown;
        interpolation->length = detail.interval;
    }
    return true;
}

/* Until the next plan nothing need be sampled, except for other rigs, constraints and cues. */
static void skip_sampling(const reel_scene *scene, reel_entity rig)
{
    for (reel_entity player = reel_entity_first_child(scene->manager, rig); player.serial != 0;
         player = reel_entity_next_sibling(scene->manager, player)) {
        const reel_player_data *data = REEL_PEEK(scene, player_data, player);
        if (data && !data->has_cues && !data->has_constraints && !REEL_PEEK(scene, aliases, player))
            REEL_GET(scene, instance, player)->weight = 0;
    }
}

static void take_pose(reel_interpolation *interpolation, const float *pose, size_t floats)
{
    float *later = interpolation->poses + floats;
    if (!interpolation->has_update)
        interpolation->length = 0;
    if (!interpolation->has_update || interpolation->is_new)
        memcpy(interpolation->poses, interpolation->has_update ? later : pose,
               floats * sizeof(float));
    memcpy(later, pose, floats * sizeof(float));
    interpolation->has_update = true;
    interpolation->takes_pose = interpolation->is_new = false;
}

static void run_interpolate(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_rig_data *rigs = reel_view_read(view, 0);
    reel_interpolation *all = reel_view_write(view, 1);
    const reel_pose *poses = reel_view_write(view, 2);
    reel_blend_buffers buffers = {0};
    for (uint32_t row = 0; row < view->count; row++) {
        reel_interpolation *own = &all[row];
        const uint32_t floats = reel_rig_layout(&rigs[row])->pose_floats;
        if (own->poses && floats > buffers.pose_floats)
            buffers.workspace = reel_context_scratch(context, reel_blend_scratch(floats, 0));
        if (!own->poses || !buffers.workspace)
            continue;
        if (own->takes_pose) {
            take_pose(own, poses[row].values, floats);
            skip_sampling(scene, view->entities[row]);
        }
        /* The later pose is the base, so that stepped values are its own. */
        const reel_ticks left = own->began + own->length - scene->clock.now;
        const reel_blend_input earlier = {
            .samples = own->poses,
            .moves = own->moves,
            .move_count = own->move_count,
            .weight = left > 0 ? (float)((double)left / (double)own->length) : 0,
            .opens_layer = true};
        buffers =
            (reel_blend_buffers){poses[row].values, own->poses + floats, buffers.workspace, floats};
        scene->kernels->blend(&buffers, &earlier, left > 0);
    }
}

const reel_builtin_system reel_interpolate_system = {
    .name = REEL_SYSTEM_INTERPOLATE,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_interpolate,
    .queries = {{READS(rig_data), WRITES(interpolation), WRITES(pose), MAY_WRITE(instance),
                 MAY_READ(player_data), MAY_READ(aliases)}},
};
