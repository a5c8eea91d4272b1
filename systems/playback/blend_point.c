#include "systems/playback/blend_point.h"

#include "lib/support/float_mode.h"
#include "systems/scene/constraints.h"
#include "systems/timeline/phase.h"

#include <stdlib.h>

/* One pass of the space is to take one cycle of the mix. Terms that are too long lose their low
 * bits. */
static void keep_pace(const reel_blend_point *point, const reel_blend_space *space,
                      reel_playhead *playhead)
{
    reel_wide numerator = point->rate.numerator;
    reel_wide denominator = point->rate.denominator;
    if (space) {
        numerator *= space->knots[space->segment_count].time;
        denominator *= reel_blend_space_cycle(space, &point->shares);
    }
    while ((numerator | denominator) > INT32_MAX) {
        numerator = (numerator + 1) / 2;
        denominator = (denominator + 1) / 2;
    }
    const int32_t sign = playhead->rate.numerator < 0 ? -1 : 1;
    reel_playhead_set_pace(playhead, (reel_ratio){sign * (int32_t)numerator, (int32_t)denominator});
}

void reel_blend_point_move(reel_blend_point *point, const reel_player_ref *player)
{
    const reel_blend_space *space = reel_player_blend_space(player->data);
    if (!space)
        return;
    if (!point->has_parameters)
        memcpy(point->parameters, space->parameters, sizeof point->parameters);
    const reel_float_mode mode = reel_float_mode_enter();
    point->shares = reel_blend_space_shares(space, point->parameters);
    keep_pace(point, space, &player->clock->playhead);
    reel_float_mode_leave(mode);
    if (player->clock->playhead.includes_start)
        point->leader = point->shares.clips[0];
}

void reel_blend_point_renew(const reel_scene *scene, const reel_player_ref *player)
{
    reel_blend_point *point = REEL_GET(scene, blend_point, player->entity);
    reel_blend_point_move(point, player);
    point->held = point->shares;
    point->leader = point->shares.clips[0];
}

static bool are_equal(const reel_shares *a, const reel_shares *b)
{
    bool all = true;
    for (size_t at = 0; at < REEL_MIXED_CLIPS; at++)
        all &= a->weights[at] == b->weights[at] && a->clips[at] == b->clips[at];
    return all;
}

void reel_blend_point_show(const reel_scene *scene, const reel_player_ref *player)
{
    reel_blend_point *point = REEL_GET(scene, blend_point, player->entity);
    if (!player->data->has_frame || !reel_player_is_held(player->data))
        point->held = point->shares;
    if (player->data->has_constraints && !are_equal(&point->shown, &point->held))
        reel_constraints_outdate(scene, player->rig, false);
    point->shown = point->held;
}

void reel_blend_point_set_rate(reel_blend_point *point, const reel_player_data *player,
                               reel_playhead *playhead, reel_ratio rate)
{
    rate = reel_playhead_rate(&(reel_playhead){.rate = rate});
    const reel_ratio old = reel_blend_point_rate(point, playhead);
    if (rate.numerator == old.numerator && rate.denominator == old.denominator)
        return;
    point->rate = (reel_ratio){abs(rate.numerator), rate.denominator};
    reel_playhead_set_rate(playhead, rate);
    const reel_float_mode mode = reel_float_mode_enter();
    keep_pace(point, reel_player_blend_space(player), playhead);
    reel_float_mode_leave(mode);
}

reel_ratio reel_blend_point_rate(const reel_blend_point *point, const reel_playhead *playhead)
{
    return (reel_ratio){playhead->rate.numerator < 0 ? -point->rate.numerator
                                                     : point->rate.numerator,
                        point->rate.denominator};
}

bool reel_blend_point_fires(const reel_blend_point *point, const reel_player_data *player,
                            const reel_hit *hit, int direction, uint8_t *leader)
{
    const uint8_t heaviest = point->shares.clips[0];
    if (hit->clip == REEL_NO_INDEX)
        return true;
    if (*leader != heaviest &&
        !reel_is_between_events(reel_player_revision(player), reel_player_blend_space(player),
                                *leader, heaviest, (reel_ticks)reel_exact_nearest(hit->time),
                                direction))
        *leader = heaviest;
    return hit->clip == *leader;
}
