/* The calls that start, stop and move a player. */
#include "systems/player/player.h"

void reel_player_start(reel_animator *animator, reel_player_data *player, reel_playback playback)
{
    player->started = ++animator->starts;
    player->playback = (uint8_t)playback;
    player->is_reordered = true;
    reel_player_forget_plan(player);
}

void reel_player_resume(reel_animator *animator, reel_player_data *player)
{
    if (player->playback == REEL_FINISHED)
        reel_playhead_rewind(&player->playhead);
    if (player->playback == REEL_FINISHED || player->playback == REEL_STOPPED)
        reel_player_start(animator, player, REEL_PLAYING);
    player->playback = REEL_PLAYING;
}

void reel_player_halt(reel_animator *animator, reel_entity entity, reel_player_data *player)
{
    if (player->extras) {
        reel_fade *fade = &player->extras->fade;
        if (fade->is_crossing) /* so that it can be seen when it is next played */
            player->weight = 1;
        *fade = (reel_fade){0};
    }
    if (player->has_frame)
        reel_player_replan(animator, entity, player);
    player->playback = REEL_STOPPED;
    player->has_frame = false;
    if (player->is_turned)
        reel_playhead_reverse(&player->playhead);
    player->is_turned = false;
    reel_playhead_rewind(&player->playhead);
}

static reel_status finish_call(reel_animator *animator, reel_player player, reel_player_data *data)
{
    reel_player_show(animator, reel_player_entity(player), data);
    reel_player_settle(animator, reel_player_entity(player));
    return REEL_OK;
}

reel_status reel_player_play(reel_animator *animator, reel_player player)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    if (data->playback == REEL_PLAYING)
        return REEL_OK;
    REEL_TRY(reel_player_wake(animator, reel_player_entity(player), &data));
    reel_player_resume(animator, data);
    return finish_call(animator, player, data);
}

reel_status reel_player_pause(reel_animator *animator, reel_player player)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    if (data->playback == REEL_PAUSED || data->playback == REEL_FINISHED)
        return REEL_OK;
    if (data->playback == REEL_STOPPED)
        reel_player_start(animator, data, REEL_PAUSED);
    data->playback = REEL_PAUSED;
    return finish_call(animator, player, data);
}

reel_status reel_player_stop(reel_animator *animator, reel_player player, reel_ending ending)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    if (ending != REEL_RESTORE && ending != REEL_KEEP)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "%d is no ending", (int)ending);
    if (ending == REEL_KEEP && data->playback != REEL_STOPPED)
        REEL_TRY(reel_player_keep(animator, reel_player_entity(player)));
    reel_player_halt(animator, reel_player_entity(player), data);
    return finish_call(animator, player, data);
}

/* A finished playhead that was moved is finished no more. */
static void follow_playhead(reel_player_data *player, reel_playback otherwise)
{
    if (player->playback == REEL_FINISHED && !player->playhead.finished)
        player->playback = (uint8_t)otherwise;
}

reel_status reel_player_seek(reel_animator *animator, reel_player player, reel_ticks time)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(reel_animator_check_time(animator, time, "the time to seek"));
    reel_playhead_seek(&data->playhead, time);
    follow_playhead(data, REEL_PAUSED);
    return finish_call(animator, player, data);
}

static reel_status open_to_move(reel_animator *animator, reel_player player,
                                reel_player_data **data)
{
    REEL_TRY(reel_player_open(animator, player, data));
    if ((*data)->playback == REEL_STOPPED)
        return REEL_DENY(animator, REEL_ERROR_PHASE,
                         "player " REEL_HANDLE_FORMAT " is stopped: play or pause it first",
                         REEL_HANDLE_ARGUMENTS(player));
    if ((*data)->timeline == REEL_NO_INDEX)
        return REEL_DENY(animator, REEL_ERROR_STALE,
                         "the sequence of player " REEL_HANDLE_FORMAT " was removed",
                         REEL_HANDLE_ARGUMENTS(player));
    return REEL_OK;
}

reel_status reel_player_advance(reel_animator *animator, reel_player player, reel_ticks step)
{
    reel_player_data *data = NULL;
    REEL_TRY(open_to_move(animator, player, &data));
    REEL_TRY(reel_animator_check_duration(animator, step, "the step"));
    reel_playhead moved = data->playhead;
    const reel_travel travel = reel_playhead_advance(&moved, step);
    REEL_TRY(reel_player_travel(animator, reel_player_entity(player), data, &moved, &travel));
    return finish_call(animator, player, data);
}

reel_status reel_player_play_to(reel_animator *animator, reel_player player, reel_ticks time)
{
    reel_player_data *data = NULL;
    REEL_TRY(open_to_move(animator, player, &data));
    REEL_TRY(reel_animator_check_time(animator, time, "the time to play to"));
    reel_playhead moved = data->playhead;
    const reel_travel travel = reel_playhead_play_to(&moved, time);
    REEL_TRY(reel_player_travel(animator, reel_player_entity(player), data, &moved, &travel));
    follow_playhead(data, REEL_PAUSED);
    return finish_call(animator, player, data);
}

reel_status reel_player_set_rate(reel_animator *animator, reel_player player, reel_ratio rate)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(reel_player_check_rate(animator, rate));
    reel_playhead_set_rate(&data->playhead, rate);
    data->is_turned = false;
    return finish_call(animator, player, data);
}

reel_status reel_player_reverse(reel_animator *animator, reel_player player)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    if (data->playback == REEL_FINISHED)
        REEL_TRY(reel_player_wake(animator, reel_player_entity(player), &data));
    reel_playhead_reverse(&data->playhead);
    data->is_turned = false;
    follow_playhead(data, REEL_PLAYING);
    return finish_call(animator, player, data);
}

reel_status reel_player_play_toward(reel_animator *animator, reel_player player,
                                    reel_direction direction)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    if (direction != REEL_FORWARD && direction != REEL_BACKWARD)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "%d is no direction", (int)direction);
    /* A rate of zero has no sign to change. */
    const bool turns = data->playhead.rate.numerator != 0 &&
                       (data->playhead.direction < 0) != (direction == REEL_BACKWARD);
    if (!turns && (data->playback == REEL_PLAYING || data->playback == REEL_FINISHED))
        return REEL_OK;
    const reel_playhead *playhead = &data->playhead;
    if (data->playback == REEL_STOPPED && playhead->loop == REEL_LOOP_NONE &&
        reel_playhead_time(playhead) == (direction == REEL_FORWARD ? playhead->to : playhead->from))
        return REEL_OK;

    REEL_TRY(reel_player_wake(animator, reel_player_entity(player), &data));
    if (turns) {
        reel_playhead_reverse(&data->playhead);
        data->is_turned = !data->is_turned;
    }
    follow_playhead(data, REEL_PLAYING);
    reel_player_resume(animator, data);
    return finish_call(animator, player, data);
}

reel_status reel_player_set_range(reel_animator *animator, reel_player player, reel_ticks from,
                                  reel_ticks to)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(reel_animator_check_time(animator, from, "the range's start"));
    if (to != REEL_SEQUENCE_END)
        REEL_TRY(reel_animator_check_time(animator, to, "the range's end"));
    if (from > to)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "the range ends before it starts");

    const reel_revision *revision = reel_player_latest(data)->revision;
    const reel_ticks duration = data->timeline != REEL_NO_INDEX
                                    ? revision->timelines[data->timeline]->duration
                                    : REEL_TICKS_MAX;
    reel_playhead_set_range(&data->playhead, from, to, duration);
    follow_playhead(data, REEL_PAUSED);
    return finish_call(animator, player, data);
}

reel_status reel_player_set_loop(reel_animator *animator, reel_player player, reel_loop loop,
                                 uint32_t passes)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(reel_player_check_loop(animator, loop));
    reel_playhead_set_loop(&data->playhead, loop, passes);
    return finish_call(animator, player, data);
}

reel_status reel_player_set_visibility(reel_animator *animator, reel_player player,
                                       reel_visibility visibility)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(reel_player_check_visibility(animator, visibility));
    if (visibility == data->visibility)
        return REEL_OK;
    if (!reel_player_need_extras(animator, data))
        return REEL_NO_MEMORY(animator);
    if (data->playback == REEL_PLAYING)
        REEL_TRY(reel_player_wake(animator, reel_player_entity(player), &data));
    data->extras->held = reel_player_frame(data);
    data->visibility = (uint8_t)visibility;
    return finish_call(animator, player, data);
}

reel_status reel_player_set_update_interval(reel_animator *animator, reel_player player,
                                            reel_ticks interval)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(reel_animator_check_duration(animator, interval, "the interval"));
    if (interval == (data->extras ? data->extras->interval : 0))
        return REEL_OK;
    if (!reel_player_need_extras(animator, data))
        return REEL_NO_MEMORY(animator);
    data->extras->interval = interval;
    data->extras->shown_at = animator->now;
    return finish_call(animator, player, data);
}
