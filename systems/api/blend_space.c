/* The calls that move a player through its blend space. */
#include "systems/api/calls.h"
#include "systems/playback/blend_point.h"
#include "systems/playback/change.h"

#include <math.h>

bool reel_player_add_blend_point(reel_scene *scene, reel_player_ref *player)
{
    if (!reel_player_revision(player->data)->timelines[player->data->timeline]->blend_space)
        return true;
    if (!REEL_PLAYER_NEED(scene, blend_point, player) ||
        !REEL_PLAYER_NEED(scene, clip_roots, player))
        return false;
    const reel_ratio rate = reel_playhead_rate(&player->clock->playhead);
    REEL_GET(scene, blend_point, player->entity)->rate =
        (reel_ratio){rate.numerator < 0 ? -rate.numerator : rate.numerator, rate.denominator};
    player->data->is_blend_space = true;
    reel_blend_point_renew(scene, player);
    return true;
}

static reel_status check_count(reel_scene *scene, const reel_player_ref *player,
                               const float *parameters, size_t count)
{
    const reel_blend_space *space = reel_player_blend_space(player->data);
    REEL_EXPECT(scene, parameters, "the parameters");
    if (!space)
        return REEL_DENY(scene, REEL_ERROR_TYPE,
                         "player " REEL_HANDLE_FORMAT " does not play a blend space",
                         REEL_HANDLE_ARGUMENTS(player->entity));
    if (count != space->dimensions)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the blend space has %u parameters, not %zu",
                         (unsigned)space->dimensions, count);
    return REEL_OK;
}

reel_status reel_player_set_parameters(reel_animator *animator, reel_player handle,
                                       const float *parameters, size_t count)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    REEL_TRY(check_count(scene, &player, parameters, count));
    const float wanted[2] = {parameters[0], count > 1 ? parameters[1] : 0};
    if (!isfinite(wanted[0]) || !isfinite(wanted[1]))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "a parameter is not finite");
    reel_blend_point *point = REEL_GET(scene, blend_point, player.entity);
    point->has_parameters = true;
    if (wanted[0] == point->parameters[0] && wanted[1] == point->parameters[1])
        return REEL_OK;
    memcpy(point->parameters, wanted, sizeof wanted);
    const reel_ratio before = player.clock->playhead.rate;
    reel_blend_point_move(point, &player);
    if (scene->clock.now < player.clock->live_until)
        reel_blend_point_show(scene, &player);
    reel_player_end_change_of_pace(animator, &player, before);
    return REEL_OK;
}

reel_status reel_player_get_parameters(reel_animator *animator, reel_player handle,
                                       float *parameters, size_t count)
{
    reel_player_ref player;
    REEL_TRY(reel_animator_check_readable(animator));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_player_check(scene, handle, &player));
    REEL_TRY(check_count(scene, &player, parameters, count));
    memcpy(parameters, REEL_PEEK(scene, blend_point, player.entity)->parameters,
           count * sizeof *parameters);
    return REEL_OK;
}
