/* When a rig is updated: its priority, its level of detail, and how late it is. */
#include "systems/api/calls.h"
#include "systems/playback/edits.h"
#include "systems/playback/history.h"
#include "systems/playback/updates.h"
#include "systems/scene/island.h"
#include "systems/scene/saved.h"
#include "systems/time/exact.h"

enum {
    FEW_RIGS = 256,
    RIGS_TOGETHER = 8
};

static reel_status open_to_rank(reel_animator *animator, reel_rig rig, reel_rig_data **data)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_TRY(reel_rig_check(&animator->scene, rig));
    *data = REEL_GET(&animator->scene, rig_data, reel_rig_entity(rig));
    return REEL_OK;
}

reel_status reel_rig_set_priority(reel_animator *animator, reel_rig rig, int32_t priority)
{
    reel_rig_data *data = NULL;
    REEL_TRY(open_to_rank(animator, rig, &data));
    const int old = (int)data->priority;
    priority = (int32_t)reel_clamp_ticks(priority, -REEL_PRIORITY_MAX, REEL_PRIORITY_MAX);
    data->priority = (int8_t)priority;
    /* Most changes cannot move an island's highest priority, and need not look at its members. */
    const reel_island *island = reel_island_of(&animator->scene, reel_rig_entity(rig));
    if (priority != old && (!island || priority > island->priority || old == island->priority))
        reel_island_rank(&animator->scene, reel_rig_entity(rig));
    return REEL_OK;
}

reel_status reel_rig_set_critical(reel_animator *animator, reel_rig rig, bool critical)
{
    reel_rig_data *data = NULL;
    REEL_TRY(open_to_rank(animator, rig, &data));
    if (data->is_critical != critical) {
        data->is_critical = critical;
        reel_island_rank(&animator->scene, reel_rig_entity(rig));
    }
    return REEL_OK;
}

/* Multiples of the golden ratio spread any run of rigs evenly over an interval. In a crowd a few go
 * together, since neighbouring rows are faster to update. */
static reel_ticks next_stagger(reel_animator *animator, reel_entity rig, reel_ticks interval)
{
    const reel_saved *saved = REEL_PEEK(&animator->scene, saved, rig);
    const uint32_t count = saved ? saved->stagger : animator->staggers++;
    const uint32_t share =
        (count < FEW_RIGS ? count : count / RIGS_TOGETHER) * UINT32_C(2654435769);
    return interval - (reel_ticks)((reel_wide)interval * share >> 32);
}

static reel_status slow_players(reel_animator *animator, reel_entity rig, bool is_slowed)
{
    reel_scene *scene = &animator->scene;
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);)
        if (!REEL_PLAYER_NEED(scene, held_frame, &player))
            return REEL_NO_MEMORY(scene);
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
        const reel_update_interval *own = REEL_PEEK(scene, update_interval, player.entity);
        reel_player_move_on(scene, &player, scene->clock.now);
        *REEL_GET(scene, held_frame, player.entity) = reel_player_frame(scene, &player);
        player.data->is_slowed = is_slowed || (own && own->length > 0);
        player.clock->live_until = 0;
    }
    return REEL_OK;
}

reel_status reel_rig_set_detail(reel_animator *animator, reel_rig rig, const reel_detail_desc *desc)
{
    REEL_TRY(reel_rig_open(animator, rig));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    reel_detail_desc wanted = reel_detail_defaults();
    REEL_TRY(reel_desc_read(&wanted, desc, "reel_detail_desc", &scene->error));
    REEL_TRY(reel_check_duration(wanted.interval, "the interval", &scene->error));
    if (wanted.interpolate && wanted.interval == 0)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "interpolating needs an interval");
    const reel_layout *layout = NULL;
    if (wanted.mask)
        REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    const reel_layout_mask *mask = reel_mask_named(layout, wanted.mask);
    if (wanted.mask && !mask)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "the rig has no mask \"%s\"", wanted.mask);
    wanted.mask = mask ? mask->name : NULL; /* equal names of one document have one address */
    const reel_detail *found = REEL_PEEK(scene, detail, entity);
    const reel_detail old = found ? *found : (reel_detail){0};
    if (old.interval == wanted.interval && old.interpolates == wanted.interpolate &&
        old.mask == wanted.mask)
        return REEL_OK;
    if (!REEL_NEED(scene, detail, entity))
        return REEL_NO_MEMORY(scene);
    REEL_TRY(slow_players(animator, entity, wanted.interval > 0));

    /* An update that was due sooner stays, so a level that changes all the time cannot starve it.
     */
    reel_detail *detail = REEL_GET(scene, detail, entity);
    const reel_ticks next = scene->clock.now + next_stagger(animator, entity, wanted.interval);
    *detail = (reel_detail){.interval = wanted.interval,
                            .next = old.has_changes ? reel_earlier(old.next, next) : next,
                            .shown = old.interval > 0 ? old.shown : scene->clock.now,
                            .updates = old.updates,
                            .interpolates = wanted.interpolate,
                            .mask = wanted.mask,
                            .reduction = old.reduction};
    reel_rig_update(animator, entity, scene->clock.now, true);
    if (old.interval == 0 || old.interpolates != wanted.interpolate || old.mask != wanted.mask)
        reel_island_queue(scene, entity, true);
    return REEL_OK;
}

reel_status reel_rig_staleness(reel_animator *animator, reel_rig rig, uint32_t *flushes)
{
    REEL_TRY(reel_animator_check_readable(animator));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_rig_check(scene, rig));
    REEL_EXPECT(scene, flushes, "the place for the count");
    const reel_unit unit = reel_island_unit(scene, reel_rig_entity(rig));
    return reel_from_runner(scene, reel_unit_get_state(scene->runner, unit, NULL, flushes));
}

reel_status reel_rig_shown_time(reel_animator *animator, reel_rig rig, reel_ticks *time)
{
    REEL_TRY(reel_animator_check_readable(animator));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_rig_check(scene, rig));
    REEL_EXPECT(scene, time, "the place for the time");
    *time = REEL_PEEK(scene, publication, reel_rig_entity(rig))->time;
    const reel_interpolation *between = REEL_PEEK(scene, interpolation, reel_rig_entity(rig));
    if (between && *time >= between->began && *time < between->began + between->length)
        *time = *time > between->length ? *time - between->length : 0;
    else if (between && between->length > 0 && *time >= between->began)
        *time = between->began;
    return REEL_OK;
}

reel_status reel_island_flush(reel_animator *animator, reel_entity rig)
{
    reel_scene *scene = &animator->scene;
    reel_island *island = reel_island_of(scene, rig);
    if (island && island->may_split) { /* the rig may be about to get another leader */
        reel_island_restart(scene, rig);
        reel_island_split(scene, island);
    }
    const reel_unit unit = reel_island_unit(scene, rig);
    reel_unit_state state = REEL_UNIT_IDLE;
    reel_unit_get_state(scene->runner, unit, &state, NULL);
    if (state == REEL_UNIT_IDLE) {
        if (!reel_history_catch_up(animator, rig))
            return REEL_NO_MEMORY(scene);
        reel_unit_get_state(scene->runner, unit, &state, NULL);
    }
    return state == REEL_UNIT_IDLE
               ? REEL_OK
               : reel_from_runner(scene, reel_runner_flush_unit(scene->runner, unit));
}

reel_status reel_rig_flush(reel_animator *animator, reel_rig rig)
{
    REEL_TRY(reel_rig_open(animator, rig));
    if (reel_runner_is_flushing(animator->scene.runner))
        return REEL_DENY(&animator->scene, REEL_ERROR_PHASE,
                         "a rig cannot be flushed during a flush");
    if (!reel_edits_follow_all(animator))
        return REEL_NO_MEMORY(&animator->scene);
    return reel_island_flush(animator, reel_rig_entity(rig));
}
