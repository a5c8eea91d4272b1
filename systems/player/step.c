/* The history that moving a player makes: events, seams, root motion and the progress of fades. */
#include "lib/support/float_mode.h"
#include "systems/player/player.h"
#include "systems/rig/island.h"

/* What one move has to tell. All of it is gathered before anything changes. */
typedef struct news {
    reel_letters letters;
    size_t limited;        /* how many of them count toward the rig's limit */
    uint64_t dropped;      /* events that did not fit */
    reel_letter *overflow; /* the letter that counts those */
} news;

static reel_letter *add_letter(reel_animator *animator, reel_entity entity, news *told,
                               reel_notice_kind kind, const reel_playhead *moved)
{
    reel_letter *letter = reel_letter_write(animator, entity, kind);
    if (letter) {
        letter->notice.time = reel_playhead_time(moved);
        reel_letters_push(&told->letters, letter);
        told->limited += reel_notice_is_limited(kind);
    }
    return letter;
}

static bool gather_events(reel_animator *animator, reel_entity entity, reel_player_data *player,
                          const reel_playhead *moved, const reel_travel *travel, size_t room,
                          news *told)
{
    const reel_revision *revision = reel_player_latest(player)->revision;
    reel_event_search *search = &animator->events;
    if (!reel_events_collect(&animator->allocator, search, revision, player->timeline, travel,
                             room))
        return false;
    for (size_t at = 0; at < search->firings.count; at++) {
        const reel_firing *firing = &search->firings.items[at];
        reel_letter *letter = add_letter(animator, entity, told, REEL_NOTICE_EVENT, moved);
        if (!letter)
            return false;
        letter->notice.sequence = revision->timelines[firing->timeline]->id;
        letter->notice.time = firing->time;
        letter->notice.name = firing->event->name;
        letter->notice.data = firing->event->data ? firing->event->data : "";
    }

    told->dropped = search->dropped;
    if (told->dropped == 0)
        return true;
    if (!reel_player_need_extras(animator, player))
        return false;
    told->overflow = player->extras->overflow && search->firings.count == 0
                         ? player->extras->overflow
                         : add_letter(animator, entity, told, REEL_NOTICE_OVERFLOW, moved);
    return told->overflow != NULL;
}

static bool gather_news(reel_animator *animator, reel_entity entity, reel_player_data *player,
                        const reel_playhead *moved, const reel_travel *travel, news *told)
{
    reel_rig_data *rig = reel_rig_at(animator, reel_entity_parent(animator->manager, entity));
    const size_t waiting = rig->extras ? rig->extras->limited_letters : 0;
    const size_t room = waiting < animator->event_limit ? animator->event_limit - waiting : 0;
    if (reel_player_latest(player)->revision->has_events[player->timeline] &&
        !gather_events(animator, entity, player, moved, travel, room, told))
        return false;

    if (travel->seams > 0 && player->visibility == REEL_VISIBLE && room > 0) {
        reel_letter *letter = add_letter(animator, entity, told, REEL_NOTICE_LOOPED, moved);
        if (!letter)
            return false;
        letter->notice.count = travel->seams;
    }
    if (travel->finished && !add_letter(animator, entity, told, REEL_NOTICE_FINISHED, moved))
        return false;
    return told->letters.count == 0 || reel_rig_need_extras(animator, rig);
}

/* A hidden player's letters wait for no update, unless earlier ones do. */
static void send_news(reel_animator *animator, reel_entity entity, const reel_player_data *player,
                      news *told)
{
    if (told->overflow) {
        uint64_t *count = &told->overflow->notice.count;
        *count = told->dropped < UINT64_MAX - *count ? *count + told->dropped : UINT64_MAX;
    }
    if (player->extras && (told->overflow || told->letters.count > 0))
        player->extras->overflow = told->overflow;
    if (told->letters.count == 0)
        return;

    const reel_rig_data *rig =
        reel_rig_peek(animator, reel_entity_parent(animator->manager, entity));
    reel_rig_extras *extras = rig->extras;
    extras->limited_letters += told->limited;
    if (player->visibility != REEL_VISIBLE && !extras->waiting.first && !extras->due.first) {
        reel_outbox_post(animator, &told->letters);
    } else {
        reel_letters_move(&extras->waiting, &told->letters);
        reel_island_touch(animator, rig);
    }
}

static bool measure_motion(reel_animator *animator, const reel_player_data *player,
                           const reel_travel *travel, reel_motion *motion)
{
    const reel_edition *edition = reel_player_latest(player);
    const uint32_t target = reel_layout_find_target(edition->layout, player->extras->root_motion);
    return target == REEL_NO_INDEX ||
           reel_root_motion(&animator->allocator, &animator->probe, edition->revision,
                            player->timeline, target, travel, motion);
}

reel_status reel_player_travel(reel_animator *animator, reel_entity entity,
                               reel_player_data *player, const reel_playhead *moved,
                               const reel_travel *travel)
{
    const bool has_root_motion = player->extras && player->extras->root_motion;
    reel_motion motion = {.rotation = {0, 0, 0, 1}};
    news told = {0};
    const reel_float_mode mode = reel_float_mode_enter();
    const bool is_ready =
        (!has_root_motion || measure_motion(animator, player, travel, &motion)) &&
        (!animator->on_notice || gather_news(animator, entity, player, moved, travel, &told));
    reel_float_mode_leave(mode);
    if (!is_ready) {
        reel_letters_discard(animator, &told.letters);
        return REEL_NO_MEMORY(animator);
    }

    player->playhead = *moved;
    if (travel->finished)
        player->playback = REEL_FINISHED;
    if (has_root_motion) {
        player->extras->motion = motion;
        player->extras->moved_in = animator->advances;
    }
    /* Notices come after their values, so they cut an update interval short. */
    if (player->extras && (told.letters.count > 0 || travel->finished))
        player->extras->shown_at = animator->now - player->extras->interval;
    send_news(animator, entity, player, &told);
    return REEL_OK;
}

static bool is_fading_out(const reel_player_data *player)
{
    return reel_player_is_fading(player) && player->extras->fade.is_crossing &&
           player->extras->fade.to == 0;
}

/* It takes one step even if no time has passed, since that fires what lies at a start. A player
 * that a cross-fade stops goes no further than that fade's end, however the host cuts time. */
static reel_status run_to_now(reel_animator *animator, reel_entity entity, reel_player_data *player)
{
    reel_ticks until = animator->now;
    if (is_fading_out(player) && player->extras->fade.start + player->extras->fade.duration < until)
        until = player->extras->fade.start + player->extras->fade.duration;
    while (reel_player_is_running(player) && until >= player->anchor) {
        const reel_ticks lag = until - player->anchor;
        const reel_ticks step = lag < REEL_TICKS_MAX ? lag : REEL_TICKS_MAX;
        reel_playhead moved = player->playhead;
        const reel_travel travel = reel_playhead_advance(&moved, step);
        REEL_TRY(reel_player_travel(animator, entity, player, &moved, &travel));
        player->anchor += step;
        if (step == lag)
            break;
    }
    player->anchor = animator->now;
    return REEL_OK;
}

/* Whether a fade has ended. */
static bool step_fade(reel_animator *animator, reel_entity entity, reel_player_data *player)
{
    if (!reel_player_is_fading(player))
        return false;
    const bool stops = is_fading_out(player);
    reel_fade *fade = &player->extras->fade;
    const reel_ticks elapsed = animator->now - fade->start;
    fade->is_running = elapsed < fade->duration;
    const reel_float_mode mode = reel_float_mode_enter();
    const double share = fade->is_running ? (double)elapsed / (double)fade->duration : 1;
    player->weight = (float)(fade->from * (1 - share) + fade->to * share);
    reel_float_mode_leave(mode);
    if (!fade->is_running && stops)
        reel_player_halt(animator, entity, player);
    return !fade->is_running;
}

static bool is_changing(const reel_player_data *player)
{
    return reel_player_is_running(player) || reel_player_is_fading(player);
}

reel_status reel_player_catch_up(reel_animator *animator, reel_entity entity,
                                 reel_player_data *player)
{
    if (player->anchor == animator->now)
        return REEL_OK;
    const bool was_changing = is_changing(player);
    REEL_TRY(run_to_now(animator, entity, player));
    step_fade(animator, entity, player);
    if (was_changing)
        reel_player_show(animator, entity, player);
    return REEL_OK;
}

static bool is_time_to_show(const reel_animator *animator, reel_player_extras *extras)
{
    if (!extras || extras->interval == 0)
        return true;
    const reel_ticks elapsed = animator->now - extras->shown_at;
    if (elapsed < extras->interval)
        return false;
    extras->shown_at = animator->now - elapsed % extras->interval;
    return true;
}

reel_status reel_player_step(reel_animator *animator, reel_entity entity, reel_player_data *player)
{
    const bool was_changing = is_changing(player);
    /* A handler's call may have moved it in this advance, and an empty step would erase that. */
    const bool has_moved = player->anchor == animator->now && player->extras &&
                           player->extras->moved_in == animator->advances;
    if (!has_moved)
        REEL_TRY(run_to_now(animator, entity, player));
    const bool has_faded = step_fade(animator, entity, player);
    if (was_changing && (is_time_to_show(animator, player->extras) || has_faded))
        reel_player_show(animator, entity, player);
    reel_player_settle(animator, entity);
    return REEL_OK;
}
