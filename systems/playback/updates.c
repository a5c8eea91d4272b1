#include "systems/playback/updates.h"

#include "systems/scene/blend_space.h"
#include "systems/scene/island.h"

void reel_rig_update_now(reel_animator *animator, reel_entity rig, bool prepare)
{
    reel_scene *scene = &animator->scene;
    if (animator->is_preparing)
        reel_runner_queue_units(scene->runner, (reel_unit[]){reel_island_unit(scene, rig)}, 1,
                                false);
    else
        reel_island_queue(scene, rig, prepare);
}

void reel_rig_wake_at(reel_animator *animator, reel_entity rig, reel_ticks time)
{
    const reel_scene *scene = &animator->scene;
    if (time != REEL_NEVER && !animator->is_preparing)
        reel_unit_set_timer(scene->runner, reel_island_unit(scene, rig),
                            time > scene->clock.now ? time - scene->clock.now : 1);
}

void reel_rig_due_at(reel_animator *animator, reel_entity rig, reel_ticks time)
{
    reel_rig_history *history =
        time != REEL_NEVER ? REEL_GET(&animator->scene, rig_history, rig) : NULL;
    if (history && time < history->due) {
        history->due = time;
        reel_rig_wake_at(animator, rig, time);
    }
}

void reel_rig_update(reel_animator *animator, reel_entity rig, reel_ticks time, bool prepare)
{
    reel_scene *scene = &animator->scene;
    reel_detail *detail = REEL_GET(scene, detail, rig);
    if (detail && detail->interval > 0 && !detail->has_changes) {
        detail->has_changes = true;
        reel_detail_pass(detail, time);
        reel_rig_due_at(animator, rig, detail->next);
    }
    if (!detail || !reel_rig_waits(scene, rig))
        reel_rig_update_now(animator, rig, prepare || (detail && detail->interpolates));
}

static void hold_shares(const reel_scene *scene, const reel_player_ref *player)
{
    reel_blend_point *point =
        player->data->is_blend_space ? REEL_GET(scene, blend_point, player->entity) : NULL;
    if (point)
        point->held = point->shares;
}

void reel_player_hold_frame(const reel_scene *scene, const reel_player_ref *player)
{
    if (player->data->is_slowed && player->data->visibility == REEL_VISIBLE) {
        *REEL_GET(scene, held_frame, player->entity) = reel_clock_frame(player->clock);
        hold_shares(scene, player);
    }
}

reel_ticks reel_player_live_until(const reel_player_ref *player)
{
    if (!player->clock->is_running)
        return player->data->due;
    const reel_wide distance = reel_player_distance_out(player, player->data->steady);
    return reel_earlier(player->data->due, reel_player_time_to_go(player, distance));
}

void reel_player_show(reel_animator *animator, const reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    reel_player_data *data = player->data;
    reel_player_clock *clock = player->clock;
    const bool stays_live = clock->live_until > scene->clock.now && !reel_player_is_held(data) &&
                            data->was_moving == reel_player_is_changing(data) &&
                            reel_player_is_steady(data, reel_clock_frame(clock)) &&
                            scene->waiting.count == 0;
    clock->live_until = stays_live ? reel_player_live_until(player) : 0;
    if (!data->has_frame || !reel_player_is_held(data))
        hold_shares(scene, player);
    if (data->visibility != REEL_VISIBLE || data->playback == REEL_STOPPED)
        return;
    if (!data->has_frame) {
        data->framed_in = scene->clock.flushes;
        REEL_GET(scene, rig_data, player->rig)->needs_plan = true;
    }
    if (data->is_slowed && (!data->has_frame || !reel_rig_waits(scene, player->rig)))
        reel_player_hold_frame(scene, player);
    data->has_frame = true;
    reel_rig_update(animator, player->rig, clock->anchor, clock->live_until <= scene->clock.now);
    if (stays_live)
        reel_rig_wake_at(animator, player->rig, clock->live_until);
}

void reel_player_remove_from_pose(reel_animator *animator, const reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    const bool was_planned = player->data->has_frame || player->data->is_destroyed;
    reel_player_halt(player->data, player->clock, REEL_GET(scene, fade, player->entity));
    if (was_planned) {
        REEL_GET(scene, rig_data, player->rig)->needs_plan = true;
        reel_rig_update(animator, player->rig, player->clock->anchor, true);
    }
}
