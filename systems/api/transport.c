/* The calls that start, stop and move a player. */
#include "systems/api/calls.h"
#include "systems/playback/blend_point.h"
#include "systems/playback/change.h"
#include "systems/playback/targets.h"
#include "systems/playback/updates.h"

void reel_player_start(reel_animator *animator, const reel_player_ref *player,
                       reel_playback playback)
{
    player->data->started = ++animator->starts;
    player->data->playback = (uint8_t)playback;
    player->clock->live_until = 0;
    REEL_GET(&animator->scene, rig_data, player->rig)->needs_plan = true;
}

void reel_player_resume(reel_animator *animator, const reel_player_ref *player)
{
    const reel_playback playback = (reel_playback)player->data->playback;
    if (playback == REEL_FINISHED)
        reel_playhead_rewind(&player->clock->playhead);
    if (playback == REEL_FINISHED || playback == REEL_STOPPED)
        reel_player_start(animator, player, REEL_PLAYING);
    player->data->playback = REEL_PLAYING;
}

reel_status reel_player_play(reel_animator *animator, reel_player handle)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    if (player.data->playback != REEL_PLAYING) {
        reel_player_resume(animator, &player);
        reel_player_end_change(animator, &player);
    }
    return REEL_OK;
}

reel_status reel_player_pause(reel_animator *animator, reel_player handle)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    if (player.data->playback == REEL_PAUSED || player.data->playback == REEL_FINISHED)
        return REEL_OK;
    if (player.data->playback == REEL_STOPPED)
        reel_player_start(animator, &player, REEL_PAUSED);
    player.data->playback = REEL_PAUSED;
    reel_player_end_change(animator, &player);
    return REEL_OK;
}

static reel_status keep(reel_animator *animator, reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    const reel_layout *layout = NULL;
    const reel_aliases *found = REEL_PEEK(scene, aliases, player->entity);
    const reel_aliases aliases = found ? *found : (reel_aliases){0};
    for (size_t at = 0; at < aliases.list.count; at++)
        if (reel_rig_peek(scene, aliases.list.items[at].rig))
            REEL_TRY(reel_rig_open_latest(animator, reel_rig_handle(aliases.list.items[at].rig),
                                          &layout));
    REEL_TRY(reel_rig_open_latest(animator, reel_rig_handle(player->rig), &layout));
    reel_player_find(scene, player);
    return reel_player_keep(animator, player) ? REEL_OK : REEL_NO_MEMORY(scene);
}

reel_status reel_player_stop(reel_animator *animator, reel_player handle, reel_ending ending)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    if (ending != REEL_RESTORE && ending != REEL_KEEP)
        return REEL_DENY(&animator->scene, REEL_ERROR_ARGUMENT, "%d is no ending", (int)ending);
    if (ending == REEL_KEEP && player.data->playback != REEL_STOPPED)
        REEL_TRY(keep(animator, &player));
    reel_player_remove_from_pose(animator, &player);
    reel_player_end_change(animator, &player);
    return REEL_OK;
}

/* Gives a player a playhead, if that is a change. A finished one that has moved becomes `then`. */
static reel_status set_playhead(reel_animator *animator, const reel_player_ref *player,
                                const reel_playhead *playhead, reel_playback then)
{
    if (reel_playheads_are_equal(&player->clock->playhead, playhead))
        return REEL_OK;
    player->clock->playhead = *playhead;
    if (player->data->playback == REEL_FINISHED && !playhead->finished)
        player->data->playback = (uint8_t)then;
    reel_player_end_change(animator, player);
    return REEL_OK;
}

reel_status reel_player_seek(reel_animator *animator, reel_player handle, reel_ticks time)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    REEL_TRY(reel_check_time(time, "the time to seek", &animator->scene.error));
    reel_playhead playhead = player.clock->playhead;
    reel_playhead_seek(&playhead, time);
    return set_playhead(animator, &player, &playhead, REEL_PAUSED);
}

static reel_status open_to_move(reel_animator *animator, reel_player handle,
                                reel_player_ref *player)
{
    REEL_TRY(reel_player_open(animator, handle, player));
    if (player->data->playback == REEL_STOPPED)
        return REEL_DENY(&animator->scene, REEL_ERROR_PHASE,
                         "player " REEL_HANDLE_FORMAT " is stopped: play or pause it first",
                         REEL_HANDLE_ARGUMENTS(handle));
    if (player->data->timeline == REEL_NO_INDEX)
        return REEL_DENY(&animator->scene, REEL_ERROR_STALE,
                         "the sequence of player " REEL_HANDLE_FORMAT " was removed",
                         REEL_HANDLE_ARGUMENTS(handle));
    return REEL_OK;
}

reel_status reel_player_advance(reel_animator *animator, reel_player handle, reel_ticks step)
{
    reel_player_ref player;
    REEL_TRY(open_to_move(animator, handle, &player));
    REEL_TRY(reel_check_duration(step, "the step", &animator->scene.error));
    const reel_playhead from = player.clock->playhead;
    return reel_player_travel(animator, &player, from, reel_playhead_distance(&from, step))
               ? REEL_OK
               : REEL_NO_MEMORY(&animator->scene);
}

reel_status reel_player_play_to(reel_animator *animator, reel_player handle, reel_ticks time)
{
    reel_player_ref player;
    REEL_TRY(open_to_move(animator, handle, &player));
    REEL_TRY(reel_check_time(time, "the time to play to", &animator->scene.error));
    reel_playhead from = player.clock->playhead;
    const reel_wide distance = reel_playhead_distance_to(&from, time);
    from.finished &= distance == 0;
    return reel_player_travel(animator, &player, from, distance) ? REEL_OK
                                                                 : REEL_NO_MEMORY(&animator->scene);
}

reel_status reel_player_set_rate(reel_animator *animator, reel_player handle, reel_ratio rate)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    REEL_TRY(reel_check_rate(&animator->scene, rate));
    reel_playhead playhead = player.clock->playhead;
    player.data->is_turned = false;
    if (player.data->is_blend_space)
        reel_blend_point_set_rate(REEL_GET(&animator->scene, blend_point, player.entity),
                                  player.data, &playhead, rate);
    else if ((int64_t)rate.numerator * playhead.rate.denominator !=
             (int64_t)playhead.rate.numerator * rate.denominator)
        reel_playhead_set_rate(&playhead, rate);
    return set_playhead(animator, &player, &playhead, REEL_FINISHED);
}

reel_status reel_player_reverse(reel_animator *animator, reel_player handle)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_playhead playhead = player.clock->playhead;
    reel_playhead_reverse(&playhead);
    player.data->is_turned = false;
    return set_playhead(animator, &player, &playhead, REEL_PLAYING);
}

reel_status reel_player_play_toward(reel_animator *animator, reel_player handle,
                                    reel_direction direction)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    if (direction != REEL_FORWARD && direction != REEL_BACKWARD)
        return REEL_DENY(&animator->scene, REEL_ERROR_ARGUMENT, "%d is no direction",
                         (int)direction);
    reel_player_data *data = player.data;
    reel_playhead *playhead = &player.clock->playhead;
    /* A rate of zero has no sign to change. */
    const bool turns =
        playhead->rate.numerator != 0 && (playhead->direction < 0) != (direction == REEL_BACKWARD);
    if (!turns && (data->playback == REEL_PLAYING || data->playback == REEL_FINISHED))
        return REEL_OK;
    if (data->playback == REEL_STOPPED && playhead->loop == REEL_LOOP_NONE &&
        reel_playhead_time(playhead) == (direction == REEL_FORWARD ? playhead->to : playhead->from))
        return REEL_OK;
    if (turns) {
        reel_playhead_reverse(playhead);
        data->is_turned = !data->is_turned;
        data->playback = data->playback == REEL_FINISHED ? REEL_PLAYING : data->playback;
    }
    reel_player_resume(animator, &player);
    reel_player_end_change(animator, &player);
    return REEL_OK;
}

reel_status reel_player_set_range(reel_animator *animator, reel_player handle, reel_ticks from,
                                  reel_ticks to)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    REEL_TRY(reel_check_time(from, "the range's start", &animator->scene.error));
    if (to != REEL_SEQUENCE_END)
        REEL_TRY(reel_check_time(to, "the range's end", &animator->scene.error));
    if (from > to)
        return REEL_DENY(&animator->scene, REEL_ERROR_ARGUMENT, "the range ends before it starts");
    const uint32_t timeline = player.data->timeline;
    reel_playhead playhead = player.clock->playhead;
    reel_playhead_set_range(&playhead, from, to,
                            timeline != REEL_NO_INDEX
                                ? reel_player_revision(player.data)->timelines[timeline]->duration
                                : REEL_TICKS_MAX);
    return set_playhead(animator, &player, &playhead, REEL_PAUSED);
}

reel_status reel_player_set_loop(reel_animator *animator, reel_player handle, reel_loop loop,
                                 uint32_t passes)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    REEL_TRY(reel_check_choice(loop, REEL_LOOP_PING_PONG, "the loop", &animator->scene.error));
    reel_playhead playhead = player.clock->playhead;
    reel_playhead_set_loop(&playhead, loop, passes);
    return set_playhead(animator, &player, &playhead, REEL_FINISHED);
}
