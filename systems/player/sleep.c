/* Players that need no stepping lose their `awake` tag, and so cost an advance nothing. A hidden
 * one whose clock runs keeps its anchor, and a timer for the next thing that it must tell. */
#include "systems/player/player.h"

static bool has_events(const reel_animator *animator, const reel_player_data *player)
{
    return animator->on_notice &&
           reel_player_latest(player)->revision->has_events[player->timeline];
}

/* One whose sequence was removed stays awake, since an undo cannot wake it. */
static bool needs_steps(const reel_player_data *player)
{
    const bool has_root_motion = player->extras && player->extras->root_motion;
    const bool is_watched = player->visibility == REEL_VISIBLE ||
                            (player->visibility == REEL_HIDDEN_RUNNING && has_root_motion);
    return reel_player_is_fading(player) || (player->playback == REEL_PLAYING && is_watched);
}

static bool is_simple(const reel_animator *animator, const reel_player_data *player)
{
    const reel_player_extras *extras = player->extras;
    return reel_player_is_running(player) && player->visibility == REEL_VISIBLE &&
           !has_events(animator, player) &&
           !(extras && (extras->fade.is_running || extras->interval > 0 || extras->root_motion));
}

reel_status reel_player_wake(reel_animator *animator, reel_entity entity, reel_player_data **player)
{
    /* It asks for the tag even if it has it, since a removal may be waiting for a pass to end. */
    animator->scatter.strays +=
        !reel_entity_has(animator->manager, entity, animator->components.awake);
    animator->is_sealed = true;
    const reel_status status =
        reel_entity_add(animator->manager, entity, animator->components.awake, REEL_THIS);
    animator->is_sealed = false;
    *player = reel_player_at(animator, entity);
    return reel_from_manager(animator, status);
}

bool reel_player_reserve_timer(reel_animator *animator, const reel_player_data *player, size_t more)
{
    return player->visibility != REEL_HIDDEN_RUNNING ||
           REEL_ARRAY_RESERVE(&animator->allocator, &animator->timers,
                              animator->timers.count + more);
}

static reel_ticks wait_for_news(reel_animator *animator, const reel_player_data *player)
{
    const reel_ticks finish = reel_playhead_wait_for_finish(&player->playhead);
    const reel_ticks event = has_events(animator, player)
                                 ? reel_events_wait(&animator->allocator, &animator->events,
                                                    reel_player_latest(player)->revision,
                                                    player->timeline, &player->playhead)
                                 : REEL_NEVER;
    const reel_ticks wait = event < finish ? event : finish;
    return wait == 0 && animator->is_advancing ? 1 : wait; /* or the advance might never end */
}

/* False if it needs a timer and cannot have one. */
static bool set_timer(reel_animator *animator, reel_entity entity, const reel_player_data *player)
{
    if (!player->extras)
        return true;
    size_t *place = &player->extras->timer;
    const bool is_waiting = reel_player_is_running(player) && !needs_steps(player);
    const reel_ticks wait = is_waiting ? wait_for_news(animator, player) : REEL_NEVER;
    if (wait == REEL_NEVER) {
        reel_timers_clear(&animator->timers, place);
        return true;
    }
    if (*place == 0 && !reel_player_reserve_timer(animator, player, 1))
        return false;
    reel_timers_set(&animator->timers, (reel_timer){player->anchor + wait, entity, place});
    return true;
}

bool reel_player_review(reel_animator *animator, reel_entity entity, reel_player_data *player)
{
    player->is_simple = is_simple(animator, player);
    return set_timer(animator, entity, player) && !needs_steps(player);
}

/* A player that fails to fall asleep is stepped all the same, and tries again. */
void reel_player_settle(reel_animator *animator, reel_entity entity)
{
    reel_manager *manager = animator->manager;
    if (!reel_player_review(animator, entity, reel_player_at(animator, entity)) ||
        !reel_entity_has(manager, entity, animator->components.awake))
        return;
    if (reel_manager_is_locked(manager)) {
        (void)REEL_ARRAY_PUSH(&animator->allocator, &animator->drowsy, entity);
        return;
    }
    animator->scatter.strays++;
    animator->is_sealed = true;
    reel_entity_remove(manager, entity, animator->components.awake, REEL_THIS);
    animator->is_sealed = false;
}
