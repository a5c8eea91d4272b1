#include "systems/playback/change.h"

#include "lib/support/float_mode.h"
#include "systems/playback/history.h"
#include "systems/playback/report.h"
#include "systems/playback/rig_motion.h"
#include "systems/playback/root_motion.h"
#include "systems/playback/updates.h"

#include <stdlib.h>

bool reel_player_begin_change(reel_animator *animator, reel_player_ref *player)
{
    const reel_scene *scene = &animator->scene;
    if (!reel_history_catch_up_writers(animator, player->rig))
        return false;
    reel_player_find(scene, player);
    reel_player_move_on(scene, player, scene->clock.now);
    if (player->data->has_root_motion)
        reel_root_motion_follow(scene, REEL_GET(scene, root_motion, player->entity));
    return reel_player_gather_motion(animator, player);
}

static void copy_clock(const reel_scene *scene, const reel_player_ref *player)
{
    if (player->data->has_root_motion)
        reel_root_motion_copy_clock(scene, player);
    if (player->data->moves_rig)
        reel_rig_motion_copy_clock(scene, player);
}

void reel_player_end_change(reel_animator *animator, const reel_player_ref *player)
{
    const reel_scene *scene = &animator->scene;
    reel_player_data *data = player->data;
    player->clock->is_running = reel_player_is_running(data);
    copy_clock(scene, player);

    const reel_open_spans *spans = REEL_PEEK(scene, open_spans, player->entity);
    const bool is_current = reel_spans_are_current(spans, data, &player->clock->playhead);
    data->due = reel_player_next_due(animator, player, is_current ? spans->steady : REEL_ALL_TIME);
    reel_rig_due_at(animator, player->rig, data->due);
    reel_player_show(animator, player);
    if (!is_current && reel_spans_matter(scene, player))
        reel_history_mark_spans_stale(animator, player->rig);
}

void reel_rig_resume(reel_animator *animator, reel_entity rig)
{
    const reel_scene *scene = &animator->scene;
    const reel_detail *detail = REEL_PEEK(scene, detail, rig);
    reel_ticks due = detail && detail->has_changes ? detail->next : REEL_NEVER;
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
        player.clock->is_running = reel_player_is_running(player.data);
        player.clock->live_until = 0;
        copy_clock(scene, &player);
        player.data->due = reel_player_next_due(animator, &player, REEL_ALL_TIME);
        due = reel_earlier(due, player.data->due);
    }
    *REEL_GET(scene, rig_history, rig) =
        (reel_rig_history){.due = due, .advances = (uint32_t)scene->clock.advances};
    reel_history_mark_spans_stale(animator, rig);
}

/* A little before the time that is `factor` times as far from now as another. */
static reel_ticks rescaled(reel_ticks time, reel_ticks now, double factor)
{
    const double wait = (double)(time - now - 1) * factor * (1 - 0x1p-40);
    return time == REEL_NEVER
               ? time
               : now + (wait < (double)REEL_TICKS_MAX ? (reel_ticks)wait : REEL_TICKS_MAX);
}

/* What is due lies as far on in the sequence as it did, and it does no harm to look for it early.
 */
void reel_player_end_change_of_pace(reel_animator *animator, const reel_player_ref *player,
                                    reel_ratio before)
{
    reel_scene *scene = &animator->scene;
    reel_player_clock *clock = player->clock;
    const reel_ticks now = scene->clock.now;
    const int64_t old = llabs((int64_t)before.numerator * clock->playhead.rate.denominator);
    const int64_t pace = llabs((int64_t)clock->playhead.rate.numerator * before.denominator);
    if (now >= clock->live_until || old == 0 || pace == 0) {
        reel_player_end_change(animator, player);
        return;
    }
    copy_clock(scene, player);
    if (pace != old && clock->is_running) {
        reel_player_data *data = player->data;
        const reel_fade *fade = reel_running_fade(scene, player);
        const double factor = (double)old / (double)pace;
        data->due = reel_earlier(rescaled(data->due, now, factor),
                                 fade ? fade->start + fade->duration : REEL_NEVER);
        clock->live_until = reel_earlier(rescaled(clock->live_until, now, factor), data->due);
    }
    if (pace > old && clock->is_running) {
        reel_rig_due_at(animator, player->rig, player->data->due);
        reel_rig_wake_at(animator, player->rig, clock->live_until);
    }
    reel_rig_update(animator, player->rig, now, clock->live_until <= now);
}

bool reel_player_travel(reel_animator *animator, reel_player_ref *player, reel_playhead from,
                        reel_wide distance)
{
    const reel_scene *scene = &animator->scene;
    reel_report report;
    if (!reel_report_begin(&report, animator, player))
        return false;
    const uint8_t playback = player->data->playback;
    if (playback == REEL_FINISHED && (!from.finished || distance < 0))
        player->data->playback = REEL_PAUSED;
    report.playhead = from;
    const reel_travel travel = reel_playhead_move(&from, distance);
    reel_placement gathered = REEL_NO_MOVE;
    const reel_float_mode mode = reel_float_mode_enter();
    const bool is_whole =
        (!player->data->moves_rig || reel_rig_motion_after(animator, player, &travel, &gathered)) &&
        reel_report_travel(&report, distance, NULL) && reel_report_passes(&report);
    reel_float_mode_leave(mode);
    if (!reel_report_end(&report, is_whole)) {
        player->data->playback = playback;
        return false;
    }
    if (player->data->moves_rig)
        REEL_GET(scene, rig_motion, player->rig)->gathered = gathered;
    if (player->data->has_root_motion)
        reel_root_motion_step(scene, REEL_GET(scene, root_motion, player->entity), &travel);
    reel_player_end_change(animator, player);
    return true;
}
