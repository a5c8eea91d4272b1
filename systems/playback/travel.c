/* Moves a player, and tells of what it passes. The result is the same however the way is cut. */
#include "systems/playback/blend_point.h"
#include "systems/playback/report.h"

#include <math.h>

/* Nested loops and time warps can put any number of edges in one move. Past one of these limits it
 * goes straight to its end, and an overflow notice says so. */
enum {
    MOST_EDGES = 1 << 17,
    MOST_SILENT_EDGES = 1024, /* in a row with nothing to tell, where there are sub-sequences */
    MOST_OVERFLOWS = 8,       /* stretches with dropped events, which can be slow to count */
    LEAST_SPAN_LIMIT = 65536  /* of undelivered notices, unless the event limit is higher */
};

typedef struct move {
    reel_report *report;
    const reel_fade *fade;
    reel_wide gone;
    int sign;
    size_t edges, silent_edges, overflows;
} move;

static float weight_at(const move *moving, reel_wide distance)
{
    const reel_player_clock *clock = moving->report->player->clock;
    if (!moving->fade)
        return clock->weight;
    return reel_fade_weight(moving->fade,
                            clock->anchor + reel_playhead_wait(&clock->playhead, distance));
}

static int direction_at(const reel_travel *travel, const reel_hit *hit)
{
    const bool has_turned =
        travel->loop == REEL_LOOP_PING_PONG && travel->to > travel->from &&
        (reel_exact_up(hit->distance) - 1) / (travel->to - travel->from) % 2 > 0;
    return has_turned ? -travel->direction : travel->direction;
}

static bool notify_events(move *moving, const reel_travel *travel)
{
    reel_report *report = moving->report;
    reel_animator *animator = report->animator;
    const reel_player_data *player = report->player->data;
    const reel_revision *revision = reel_player_revision(player);
    const size_t limit = animator->desc.event_limit;
    if (!moving->fade && !report->point &&
        fabsf(report->weight) < report->listener.min_event_weight)
        return true;
    if (!reel_events_collect(&animator->scene.allocator, &animator->sweep, revision,
                             player->timeline, travel,
                             report->counts.events < limit ? limit - report->counts.events : 0))
        return false;
    for (size_t at = 0; at < animator->sweep.hits.count; at++) {
        const reel_hit *hit = &animator->sweep.hits.items[at];
        if (report->point && !reel_blend_point_fires(report->point, player, hit,
                                                     direction_at(travel, hit), &report->leader))
            continue;
        if (moving->fade)
            report->weight = weight_at(moving, moving->gone + reel_hit_distance(travel, hit));
        if (fabsf(report->weight) < report->listener.min_event_weight)
            continue;
        reel_notice *notice = reel_report_add(report, REEL_NOTICE_EVENT);
        if (!notice)
            return false;
        notice->sequence = revision->timelines[hit->timeline]->id;
        notice->time = (reel_ticks)reel_exact_nearest(hit->time);
        notice->name = hit->event->name;
        notice->data = hit->event->data ? hit->event->data : "";
    }
    const uint64_t dropped = animator->sweep.dropped;
    moving->overflows += dropped > 0;
    return dropped == 0 || reel_report_drop(report, dropped);
}

static bool go(move *moving, reel_wide distance)
{
    reel_report *report = moving->report;
    const reel_travel travel = reel_playhead_move(&report->playhead, moving->sign * distance);
    uint64_t *seams = &report->listener.seams;
    *seams = travel.seams < UINT64_MAX - *seams ? *seams + travel.seams : UINT64_MAX;
    if (report->animator->scene.has_notices && !notify_events(moving, &travel))
        return false;
    moving->gone += distance;
    report->weight = weight_at(moving, moving->gone);
    return true;
}

static reel_wide distance_to_edge(const move *moving)
{
    const reel_report *report = moving->report;
    if (!report->has_spans || (report->playhead.finished && moving->sign > 0))
        return REEL_ENDLESS;
    return reel_playhead_distance_out(&report->playhead, report->spans.steady.from,
                                      report->spans.steady.to, moving->sign);
}

/* A span that begins on a tick is reported before the events on that tick. */
static bool cross_edge(move *moving, reel_wide distance)
{
    if (!go(moving, distance - 1))
        return false;
    reel_playhead beyond = moving->report->playhead;
    reel_playhead_move(&beyond, moving->sign);
    moving->report->weight = weight_at(moving, moving->gone + 1);
    const size_t notified = moving->report->counts.spans;
    if (!reel_spans_update(moving->report, &beyond))
        return false;
    moving->edges++;
    moving->silent_edges = moving->report->counts.spans == notified ? moving->silent_edges + 1 : 0;
    return go(moving, 1);
}

static bool has_reached_a_limit(const move *moving)
{
    const reel_report *report = moving->report;
    const reel_player_data *player = report->player->data;
    const size_t limit = report->animator->desc.event_limit;
    return moving->edges == MOST_EDGES || moving->overflows >= MOST_OVERFLOWS ||
           report->counts.spans >= (limit > LEAST_SPAN_LIMIT ? limit : LEAST_SPAN_LIMIT) ||
           (moving->silent_edges >= MOST_SILENT_EDGES &&
            reel_player_revision(player)->timelines[player->timeline]->has_sub_sequences);
}

static bool update_spans(reel_report *report)
{
    return !report->has_spans || reel_spans_update(report, &report->playhead);
}

bool reel_report_travel(reel_report *report, reel_wide distance, const reel_fade *fade)
{
    move moving = {.report = report, .fade = fade, .sign = distance < 0 ? -1 : 1};
    distance *= moving.sign;
    report->weight = weight_at(&moving, 0);
    if (!update_spans(report))
        return false;
    reel_wide edge = distance_to_edge(&moving);
    for (; edge <= distance - moving.gone && !has_reached_a_limit(&moving);
         edge = distance_to_edge(&moving))
        if (!cross_edge(&moving, edge))
            return false;
    const bool skips = edge <= distance - moving.gone &&
                       reel_player_has_spans(&report->animator->scene, report->player->data);
    return go(&moving, distance - moving.gone) && (!skips || reel_report_drop(report, 0)) &&
           update_spans(report);
}

bool reel_report_passes(reel_report *report)
{
    const reel_player_data *player = report->player->data;
    const uint64_t seams = report->listener.seams;
    report->listener.seams = 0;
    if (!report->animator->scene.has_notices)
        return true;
    if (seams > 0 && player->visibility == REEL_VISIBLE && report->had_room) {
        reel_notice *notice = reel_report_add(report, REEL_NOTICE_LOOPED);
        if (!notice)
            return false;
        notice->count = seams;
    }
    const bool has_finished = report->playhead.finished && player->playback != REEL_FINISHED;
    return !has_finished || reel_report_add(report, REEL_NOTICE_FINISHED);
}
