#include "systems/playback/report.h"

#include "systems/playback/updates.h"

bool reel_report_begin(reel_report *report, reel_animator *animator, reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    const reel_open_spans *spans = REEL_PEEK(scene, open_spans, player->entity);
    if (!spans && player->data->playback != REEL_STOPPED &&
        reel_player_has_spans(scene, player->data)) {
        spans = REEL_NEED(scene, open_spans, player->entity);
        if (!spans)
            return false;
        reel_player_find(scene, player);
    }
    *report = (reel_report){.animator = animator,
                            .player = player,
                            .playhead = player->clock->playhead,
                            .weight = player->clock->weight,
                            .spans = spans ? *spans : (reel_open_spans){.steady = REEL_ALL_TIME},
                            .has_spans = reel_spans_matter(scene, player)};
    if (player->data->is_blend_space) {
        report->point = REEL_PEEK(scene, blend_point, player->entity);
        report->leader = report->playhead.includes_start ? report->point->shares.clips[0]
                                                         : report->point->leader;
    }
    if (scene->has_notices) {
        report->listener = *REEL_PEEK(scene, listener, player->entity);
        report->counts = *REEL_PEEK(scene, rig_notices, player->rig);
        report->had_room = report->counts.events < animator->desc.event_limit;
        if (report->listener.overflow)
            report->dropped_before = report->listener.overflow->notice.count;
    }
    return true;
}

reel_notice *reel_report_add(reel_report *report, reel_notice_kind kind)
{
    const reel_player_ref *player = report->player;
    const reel_notice notice = {.kind = kind,
                                .player = reel_player_handle(player->entity),
                                .rig = reel_rig_handle(player->rig),
                                .sequence = player->data->sequence,
                                .time = reel_playhead_time(&report->playhead),
                                .name = "",
                                .data = "",
                                .user = report->listener.user,
                                .weight = report->weight};
    reel_queued_notice *queued = reel_notices_push(&report->animator->scene, &report->notices,
                                                   player->data->version->asset, &notice);
    if (!queued)
        return NULL;
    size_t *tally = reel_notice_tally(&report->counts, kind);
    if (tally)
        ++*tally;
    if (kind != REEL_NOTICE_LOOPED)
        report->listener.overflow = kind == REEL_NOTICE_OVERFLOW ? queued : NULL;
    report->listener.has_notified = true;
    report->has_spawns |= kind == REEL_NOTICE_SPAWN || kind == REEL_NOTICE_DESPAWN;
    return &queued->notice;
}

bool reel_report_drop(reel_report *report, uint64_t count)
{
    if (!report->listener.overflow && !reel_report_add(report, REEL_NOTICE_OVERFLOW))
        return false;
    uint64_t *total = &report->listener.overflow->notice.count;
    *total = count < UINT64_MAX - *total ? *total + count : UINT64_MAX;
    return true;
}

static bool keep_spans(reel_scene *scene, const reel_report *report)
{
    reel_open_spans *spans = REEL_GET(scene, open_spans, report->player->entity);
    if (!spans)
        return true;
    const reel_open_span_list *found = &report->spans.list;
    if (!REEL_ARRAY_RESERVE(&scene->allocator, &spans->list, found->count))
        return false;
    reel_open_span_list own = spans->list;
    own.count = found->count;
    if (own.count > 0)
        memmove(own.items, found->items, own.count * sizeof *own.items);
    *spans = report->spans;
    spans->list = own;
    return true;
}

/* Notices come after their values. Those that no update is coming for wait only for earlier ones.
 */
static void send(reel_report *report)
{
    reel_animator *animator = report->animator;
    reel_scene *scene = &animator->scene;
    const reel_player_ref *player = report->player;
    reel_rig_notices *notices = REEL_GET(scene, rig_notices, player->rig);
    *notices = report->counts;
    *REEL_GET(scene, listener, player->entity) = report->listener;
    if (!report->notices.last)
        return;
    if (report->has_spawns) {
        REEL_GET(scene, rig_data, player->rig)->needs_plan = true;
        reel_player_hold_frame(scene, player);
    } else if ((player->data->visibility != REEL_VISIBLE || reel_rig_waits(scene, player->rig)) &&
               !notices->waiting.last && !notices->due.last) {
        reel_outbox_post(scene, &animator->outbox, &report->notices);
        return;
    }
    reel_notices_move(&notices->waiting, &report->notices);
    reel_rig_update_now(animator, player->rig, true);
}

bool reel_report_end(reel_report *report, bool is_whole)
{
    reel_scene *scene = &report->animator->scene;
    const reel_player_ref *player = report->player;
    if (!is_whole || (report->has_spans && !keep_spans(scene, report))) {
        const reel_listener *listener = REEL_PEEK(scene, listener, player->entity);
        if (listener && listener->overflow)
            listener->overflow->notice.count = report->dropped_before;
        reel_notices_discard(scene, &report->notices);
        return false;
    }
    player->clock->playhead = report->playhead;
    if (report->point)
        REEL_GET(scene, blend_point, player->entity)->leader = report->leader;
    if (report->playhead.finished && player->data->playback != REEL_STOPPED) {
        player->data->playback = REEL_FINISHED;
        player->clock->is_running = false;
    }
    if (scene->has_notices)
        send(report);
    return true;
}
