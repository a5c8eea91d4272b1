/* The calls that set and fade a player's weight. */
#include "systems/player/player.h"

/* The player must have extras and be awake, unless the duration is zero. */
static void begin_fade(reel_animator *animator, reel_entity entity, reel_player_data *player,
                       reel_fade fade)
{
    fade.start = animator->now;
    fade.from = player->weight;
    fade.is_running = fade.duration > 0;
    if (player->extras)
        player->extras->fade = fade;
    if (!fade.is_running)
        player->weight = fade.to;
    if (!fade.is_running && fade.is_crossing && fade.to == 0)
        reel_player_halt(animator, entity, player);
    reel_player_show(animator, entity, player);
    reel_player_settle(animator, entity);
}

static reel_status make_ready_to_fade(reel_animator *animator, reel_entity entity,
                                      reel_player_data **player)
{
    if (!reel_player_need_extras(animator, *player))
        return REEL_NO_MEMORY(animator);
    REEL_TRY(reel_player_catch_up(animator, entity, *player));
    return reel_player_wake(animator, entity, player);
}

reel_status reel_player_fade(reel_animator *animator, reel_player player, float weight,
                             reel_ticks duration)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(reel_player_check_weight(animator, weight));
    REEL_TRY(reel_animator_check_duration(animator, duration, "the fade's duration"));
    if (duration > 0)
        REEL_TRY(make_ready_to_fade(animator, reel_player_entity(player), &data));
    begin_fade(animator, reel_player_entity(player), data,
               (reel_fade){.duration = duration, .to = weight});
    return REEL_OK;
}

reel_status reel_player_set_weight(reel_animator *animator, reel_player player, float weight)
{
    return reel_player_fade(animator, player, weight, 0);
}

static uint32_t fade_group(const reel_player_data *player)
{
    return player->extras ? player->extras->fade_group : 0;
}

/* The next player that a cross-fade to `chosen` fades out. */
static bool next_rival(reel_animator *animator, reel_entity chosen, reel_player_cursor *cursor)
{
    const uint32_t group = fade_group(reel_player_peek(animator, chosen));
    while (reel_player_next(animator, cursor))
        if (!reel_entity_equal(cursor->entity, chosen) && cursor->data->playback != REEL_STOPPED &&
            fade_group(cursor->data) == group)
            return true;
    return false;
}

/* A host may ask on every frame, as with a hover, so a fade that has run its course counts too. */
static bool is_chosen_already(reel_animator *animator, reel_entity entity, reel_ticks duration)
{
    const reel_player_data *player = reel_player_peek(animator, entity);
    const reel_fade *fade = player->extras ? &player->extras->fade : NULL;
    if (!fade || !fade->is_crossing || fade->to != 1 || player->playback == REEL_PAUSED)
        return false;
    if (fade->is_running)
        return fade->duration == duration;
    reel_player_cursor cursor =
        reel_players_of(animator, reel_entity_parent(animator->manager, entity));
    return !next_rival(animator, entity, &cursor);
}

reel_status reel_player_cross_fade(reel_animator *animator, reel_player player, reel_ticks duration)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(reel_animator_check_duration(animator, duration, "the fade's duration"));
    const reel_entity entity = reel_player_entity(player);
    const reel_entity rig = reel_entity_parent(animator->manager, entity);
    if (is_chosen_already(animator, entity, duration))
        return REEL_OK;

    for (reel_player_cursor at = reel_players_of(animator, rig); next_rival(animator, entity, &at);)
        REEL_TRY(make_ready_to_fade(animator, at.entity, &at.data));
    data = reel_player_at(animator, entity);
    REEL_TRY(make_ready_to_fade(animator, entity, &data));

    if (data->playback == REEL_STOPPED)
        data->weight = 0;
    reel_player_resume(animator, data);
    reel_fade fade = {.duration = duration, .to = 1, .is_crossing = true};
    begin_fade(animator, entity, data, fade);
    fade.to = 0;
    for (reel_player_cursor at = reel_players_of(animator, rig); next_rival(animator, entity, &at);)
        begin_fade(animator, at.entity, at.data, fade);
    return REEL_OK;
}
