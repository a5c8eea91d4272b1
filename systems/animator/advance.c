/* The tick manager: one call steps every player that is awake, and wakes those whose time is up. */
#include "systems/animator/state.h"
#include "systems/evaluate/parts.h"
#include "systems/player/player.h"
#include "systems/rig/island.h"

enum {
    QUEUE_BATCH = 256
};

/* The sum of all steps stays far enough from overflow for any wait to be added to it. */
#define LATEST_TIME (INT64_MAX / 2)

typedef struct advance {
    reel_animator *animator;
    reel_status status; /* the last failure */
} advance;

static void note(advance *frame, reel_status status)
{
    if (status != REEL_OK)
        frame->status = status;
}

/* Nearly every step crosses no seam, fires nothing and leaves the same sections active. Such a step
 * writes one number, and its update needs no preparing. This takes up to `most` of them, and stops
 * short of the first that is another kind. */
static uint32_t step_plainly(reel_ticks now, reel_player_data *players, reel_instance *instances,
                             uint32_t most, reel_unit *units)
{
    uint32_t row = 0;
    for (; row < most; row++) {
        reel_player_data *player = &players[row];
        reel_fetch_ahead(&player->playhead);
        reel_fetch_ahead(&player->anchor);
        reel_fetch_ahead(&instances[row]);
        if (!player->is_simple || !player->is_direct ||
            !reel_playhead_try_step(&player->playhead, now - player->anchor))
            break;
        player->anchor = now;
        const reel_ticks time = reel_playhead_time(&player->playhead);
        if (time < player->steady.from || time > player->steady.to)
            break; /* it has no way left to go, and only has to be shown */
        instances[row].time = time;
        units[row] = player->unit;
    }
    return row;
}

/* Updates are queued in the order of the rows, since that is what makes the systems' views long. */
static void step_rows(void *context, const reel_view *view)
{
    advance *frame = context;
    reel_animator *animator = frame->animator;
    reel_player_data *players = reel_view_write(view, 0);
    reel_instance *instances = reel_view_write(view, 1);
    reel_unit units[QUEUE_BATCH];
    for (uint32_t row = 0; row < view->count;) {
        const uint32_t most = view->count - row < QUEUE_BATCH ? view->count - row : QUEUE_BATCH;
        const uint32_t count =
            step_plainly(animator->now, players + row, instances + row, most, units);
        if (count > 0)
            reel_runner_queue_units(animator->runner, units, count, false);
        row += count;
        if (count < most) {
            note(frame, reel_player_step(animator, view->entities[row], &players[row]));
            row++;
        }
    }
}

static void step_together(advance *frame)
{
    reel_animator *animator = frame->animator;
    reel_query_each(animator->awake_players, step_rows, frame);
    for (size_t at = 0; at < animator->drowsy.count; at++)
        reel_player_settle(animator, animator->drowsy.items[at]);
    animator->drowsy.count = 0;
}

static void list_rows(void *context, const reel_view *view)
{
    reel_entity_list *list = context;
    memcpy(list->items + list->count, view->entities, view->count * sizeof *view->entities);
    list->count += view->count;
}

bool reel_animator_list_awake(reel_animator *animator)
{
    reel_entity_list *list = &animator->awake;
    if (!REEL_ARRAY_RESERVE(&animator->allocator, list, reel_query_count(animator->awake_players)))
        return false;
    list->count = 0;
    reel_query_each(animator->awake_players, list_rows, list);
    return true;
}

/* Handlers run between the steps and may move any row, so this goes by a list of handles. */
static void step_in_turn(advance *frame)
{
    reel_animator *animator = frame->animator;
    const reel_entity_list *list = &animator->awake;
    if (!reel_animator_list_awake(animator)) {
        note(frame, REEL_NO_MEMORY(animator));
        return;
    }
    for (size_t at = 0; at < list->count; at++) {
        reel_player_data *player = reel_player_at(animator, list->items[at]);
        if (!player || player->is_retired)
            continue;
        const reel_entity rig = reel_entity_parent(animator->manager, list->items[at]);
        note(frame, reel_player_step(animator, list->items[at], player));
        note(frame, reel_island_flush(animator, rig));
    }
}

static void ring_timers(advance *frame)
{
    reel_animator *animator = frame->animator;
    const reel_timers *timers = &animator->timers;
    while (timers->count > 0 && timers->items[0].when <= animator->now) {
        const reel_entity entity = timers->items[0].player;
        const reel_status status =
            reel_player_step(animator, entity, reel_player_at(animator, entity));
        note(frame, status);
        if (status != REEL_OK)
            return;
    }
}

static reel_status check_advance(reel_animator *animator, reel_ticks step)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_TRY(reel_animator_check_duration(animator, step, "the step"));
    if (reel_runner_is_flushing(animator->runner))
        return REEL_DENY(animator, REEL_ERROR_PHASE, "the animator cannot advance during a flush");
    if (step > LATEST_TIME - animator->now)
        return REEL_DENY(animator, REEL_ERROR_LIMIT, "the animator has run for over 200 years");
    return REEL_OK;
}

reel_status reel_animator_advance(reel_animator *animator, reel_ticks step)
{
    REEL_TRY(check_advance(animator, step));
    advance frame = {animator, REEL_OK};
    if (!reel_sources_follow(animator))
        frame.status = REEL_NO_MEMORY(animator);
    animator->now += step;
    animator->advances++;
    reel_gather_if_scattered(animator);

    animator->is_advancing = true;
    ring_timers(&frame);
    if (animator->mode == REEL_TICK_PARALLEL) {
        step_together(&frame);
    } else {
        reel_animator_forget_changes(animator);
        animator->changed.is_kept = true;
        step_in_turn(&frame);
        if (animator->outbox.letters.first)
            note(&frame, reel_from_runner(animator, reel_runner_flush_unit(animator->runner,
                                                                           animator->outbox.unit)));
    }
    animator->is_advancing = false;
    return frame.status;
}
