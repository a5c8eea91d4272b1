#include "systems/playback/history.h"

#include "lib/support/float_mode.h"
#include "systems/playback/report.h"
#include "systems/playback/rig_motion.h"
#include "systems/playback/updates.h"
#include "systems/scene/island.h"
#include "systems/scene/tweens.h"

enum {
    MOST_CROSSINGS = 1 << 17 /* that players with spans take in one advance */
};

static bool counts_intervals(const reel_player_data *player)
{
    return player->is_fading || (reel_player_is_running(player) &&
                                 (player->visibility == REEL_VISIBLE || player->has_root_motion));
}

reel_ticks reel_player_next_due(reel_animator *animator, const reel_player_ref *player,
                                reel_span steady)
{
    const reel_scene *scene = &animator->scene;
    const reel_player_data *data = player->data;
    const reel_playhead *playhead = &player->clock->playhead;
    const reel_fade *fade = reel_running_fade(scene, player);
    reel_ticks due = fade ? fade->start + fade->duration : REEL_NEVER;
    const reel_update_interval *interval =
        data->is_slowed ? REEL_PEEK(scene, update_interval, player->entity) : NULL;
    if (interval && interval->length > 0 && counts_intervals(data))
        due = reel_earlier(due, interval->began + interval->length);
    if (!reel_player_is_running(data))
        return due;

    reel_wide distance = reel_wide_min(reel_playhead_distance_to_finish(playhead),
                                       reel_player_distance_out(player, steady));
    if (scene->has_notices) {
        if (data->visibility == REEL_VISIBLE)
            distance = reel_wide_min(distance, reel_playhead_distance_to_seam(playhead));
        const reel_float_mode mode = reel_float_mode_enter();
        distance =
            reel_events_distance(&scene->allocator, &animator->sweep, reel_player_revision(data),
                                 data->timeline, playhead, distance);
        reel_float_mode_leave(mode);
    }
    return reel_earlier(due, reel_player_time_to_go(player, distance));
}

/* A player that a cross-fade stops goes no further than that fade's end. */
static bool run(reel_animator *animator, reel_player_ref *player, reel_ticks time, bool ends_step,
                reel_span *steady)
{
    reel_report report;
    if (!reel_report_begin(&report, animator, player))
        return false;
    reel_player_clock *clock = player->clock;
    const reel_fade *fade = reel_running_fade(&animator->scene, player);
    const reel_ticks until = reel_earlier(time, reel_fade_stop_time(fade));
    bool is_whole = !report.has_spans || reel_spans_update(&report, &report.playhead);
    if (is_whole && clock->is_running && until >= clock->anchor)
        is_whole = reel_report_travel(
            &report, reel_playhead_distance(&clock->playhead, until - clock->anchor), fade);
    if (is_whole && clock->is_running && (ends_step || report.playhead.finished))
        is_whole = reel_report_passes(&report);
    if (!reel_report_end(&report, is_whole))
        return false;
    clock->anchor = time;
    *steady = report.spans.steady;
    return true;
}

/* Players may share a lifetime, so they cross the edges of their spans in the order of time. */
static bool cross_edges_in_order(reel_animator *animator, reel_entity rig, reel_ticks time)
{
    const reel_scene *scene = &animator->scene;
    for (size_t crossings = 0; crossings < MOST_CROSSINGS; crossings++) {
        reel_player_ref first = {0};
        reel_ticks soonest = REEL_NEVER;
        size_t count = 0;
        for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
            const reel_open_spans *spans = player.data->due <= time && player.clock->is_running
                                               ? REEL_PEEK(scene, open_spans, player.entity)
                                               : NULL;
            const reel_ticks edge =
                spans ? reel_player_time_to_go(&player,
                                               reel_player_distance_out(&player, spans->steady))
                      : REEL_NEVER;
            if (edge > reel_earlier(time, reel_fade_stop_time(reel_running_fade(scene, &player))))
                continue;
            count++;
            first = edge < soonest ? player : first;
            soonest = reel_earlier(soonest, edge);
        }
        if (count < 2)
            break;
        if (!run(animator, &first, soonest, false, &(reel_span){0}))
            return false;
    }
    return true;
}

/* Notices come after their values, so they cut an update interval short. */
static bool is_time_to_show(const reel_scene *scene, const reel_player_ref *player,
                            bool has_finished)
{
    reel_listener *listener = REEL_GET(scene, listener, player->entity);
    reel_update_interval *interval = REEL_GET(scene, update_interval, player->entity);
    const bool ends_early = has_finished || (listener && listener->has_notified);
    if (listener)
        listener->has_notified = false;
    if (!interval || interval->length == 0)
        return true;
    const reel_ticks elapsed = player->clock->anchor - interval->began;
    if (!ends_early && (elapsed < interval->length || !counts_intervals(player->data)))
        return false;
    interval->began = player->clock->anchor - (ends_early ? 0 : elapsed % interval->length);
    return true;
}

static bool step_player(reel_animator *animator, reel_player_ref *player, reel_ticks time)
{
    const reel_scene *scene = &animator->scene;
    reel_span steady;
    const bool was_running = player->clock->is_running;
    /* A stand-in that stops may be gone before the host takes its rig's motion. */
    if ((player->data->is_stand_in && !reel_player_gather_motion(animator, player)) ||
        !run(animator, player, time, true, &steady))
        return false;
    reel_player_data *data = player->data;
    const reel_fade *fade = reel_running_fade(scene, player);
    const bool has_faded = fade && time >= fade->start + fade->duration;
    const bool stops = reel_fade_stop_time(fade) <= time;
    reel_player_move_on(scene, player, time);
    const bool shows =
        is_time_to_show(scene, player, was_running && data->playback == REEL_FINISHED) || has_faded;
    data->is_fading &= !has_faded;
    player->clock->live_until = 0;
    if (stops) {
        reel_player_remove_from_pose(animator, player);
        REEL_GET(scene, rig_history, player->rig)->has_stale_spans |=
            reel_spans_matter(scene, player);
    }
    if (shows)
        reel_player_show(animator, player);
    data->due = reel_player_next_due(animator, player, steady);
    return true;
}

/* The update that a rig's level of detail has kept its changes for. */
static void end_interval(reel_animator *animator, reel_entity rig, reel_ticks time)
{
    const reel_scene *scene = &animator->scene;
    reel_detail *detail = REEL_GET(scene, detail, rig);
    const reel_ticks before = detail->shown;
    detail->has_changes = reel_tweens_outlast(scene, rig, time);
    detail->shown = time;
    detail->updates++;
    reel_detail_pass(detail, time);
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
        reel_player_move_on(scene, &player, time);
        const reel_update_interval *own = REEL_PEEK(scene, update_interval, player.entity);
        if (!own || own->length == 0 || own->began > before ||
            !reel_player_is_changing(player.data))
            reel_player_hold_frame(scene, &player);
        detail->has_changes |=
            player.data->visibility == REEL_VISIBLE && reel_player_is_changing(player.data);
    }
    reel_rig_update_now(animator, rig, true);
}

/* What the advance that reached `time` does to a rig. */
static bool step_rig(reel_animator *animator, reel_entity rig, reel_ticks time)
{
    const reel_scene *scene = &animator->scene;
    if (scene->has_notices && !cross_edges_in_order(animator, rig, time))
        return false;
    reel_ticks due = REEL_NEVER;
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
        if (player.data->due <= time && !step_player(animator, &player, time))
            return false;
        due = reel_earlier(due, player.data->due);
    }
    const reel_detail *detail = REEL_PEEK(scene, detail, rig);
    if (detail && detail->has_changes && detail->next <= time)
        end_interval(animator, rig, time);
    REEL_GET(scene, rig_history, rig)->due =
        detail && detail->has_changes ? reel_earlier(due, detail->next) : due;
    return true;
}

static bool update_spans(reel_animator *animator, reel_player_ref *player)
{
    reel_report report;
    if (!reel_report_begin(&report, animator, player) ||
        !reel_report_end(&report, reel_spans_update(&report, &report.playhead)))
        return false;
    player->data->due = reel_player_next_due(animator, player, report.spans.steady);
    player->clock->live_until = reel_earlier(player->clock->live_until, player->data->due);
    reel_rig_due_at(animator, player->rig, player->data->due);
    return true;
}

/* Stopped players come last, so that one which takes another's place inherits its lifetimes. */
bool reel_history_update_spans(reel_animator *animator, reel_entity rig)
{
    const reel_scene *scene = &animator->scene;
    for (int stopped = 0; stopped < 2; stopped++)
        for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);)
            if ((player.data->playback == REEL_STOPPED) == stopped &&
                reel_spans_matter(scene, &player) && !update_spans(animator, &player))
                return false;
    REEL_GET(scene, rig_history, rig)->has_stale_spans = false;
    return true;
}

static uint32_t epoch_of(const reel_scene *scene)
{
    return reel_host_clock_epoch(&scene->clock) & INT32_MAX;
}

/* Each round may move the rig's row, through a host's observer. */
static bool replay(reel_animator *animator, reel_entity rig)
{
    const reel_host_clock *clock = &animator->scene.clock;
    for (bool is_whole = true; is_whole;) {
        reel_rig_history *history = REEL_GET(&animator->scene, rig_history, rig);
        const uint32_t behind = (uint32_t)clock->advances - history->advances;
        if (history->has_stale_spans &&
            (animator->is_preparing || history->changed_in != epoch_of(&animator->scene))) {
            is_whole = reel_history_update_spans(animator, rig);
        } else if (history->due > clock->now || behind == 0) {
            return true;
        } else {
            const uint32_t back = reel_host_clock_find(clock, behind, history->due);
            is_whole = step_rig(animator, rig, reel_host_clock_before(clock, back));
            history = REEL_GET(&animator->scene, rig_history, rig);
            history->advances = is_whole ? (uint32_t)clock->advances - back : history->advances;
            history->changed_in = (epoch_of(&animator->scene) - 1) & INT32_MAX;
        }
    }
    return false;
}

bool reel_history_catch_up(reel_animator *animator, reel_entity rig)
{
    const reel_scene *scene = &animator->scene;
    reel_rig_history *history = REEL_GET(scene, rig_history, rig);
    if (history->due <= scene->clock.now || history->has_stale_spans) {
        const reel_float_mode mode = reel_float_mode_enter();
        const bool is_whole = replay(animator, rig);
        reel_float_mode_leave(mode);
        if (!is_whole)
            return false;
        history = REEL_GET(scene, rig_history, rig);
    }
    history->advances = (uint32_t)scene->clock.advances;
    return true;
}

void reel_history_mark_spans_stale(reel_animator *animator, reel_entity rig)
{
    const reel_scene *scene = &animator->scene;
    reel_rig_history *history = REEL_GET(scene, rig_history, rig);
    history->has_stale_spans = true;
    history->changed_in = epoch_of(scene) & INT32_MAX;
    reel_unit_set_timer(scene->runner, reel_island_unit(scene, rig), 0);
}

static void outdate_spans(reel_animator *animator, reel_entity rig)
{
    const reel_scene *scene = &animator->scene;
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
        reel_player_move_on(scene, &player, scene->clock.now);
        reel_open_spans *spans = REEL_GET(scene, open_spans, player.entity);
        if (spans)
            spans->is_current = false;
        reel_history_mark_spans_stale(animator, rig);
    }
}

void reel_history_outdate_spans(reel_animator *animator, reel_entity rig)
{
    const reel_writers *writers = REEL_PEEK(&animator->scene, writers, rig);
    outdate_spans(animator, rig);
    for (size_t at = 0; writers && at < writers->rigs.count; at++)
        if (reel_rig_peek(&animator->scene, writers->rigs.items[at]))
            outdate_spans(animator, writers->rigs.items[at]);
}

bool reel_history_catch_up_writers(reel_animator *animator, reel_entity rig)
{
    const reel_writers *writers = REEL_PEEK(&animator->scene, writers, rig);
    for (size_t at = 0; writers && at < writers->rigs.count; at++)
        if (reel_rig_peek(&animator->scene, writers->rigs.items[at]) &&
            !reel_history_catch_up(animator, writers->rigs.items[at]))
            return false;
    return reel_history_catch_up(animator, rig);
}
