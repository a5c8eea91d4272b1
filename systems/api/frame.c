/* The two calls of a frame. An advance only moves the host's clock. */
#include "systems/api/calls.h"
#include "systems/playback/edits.h"
#include "systems/scene/tweens.h"

/* The sum of all steps stays far enough from overflow for any wait to be added to it. */
#define LATEST_TIME (INT64_MAX / 2)

/* The rig that an advance changes through a player, or through its own tweens; or zero. */
static reel_entity changed_rig(const reel_scene *scene, reel_entity entity)
{
    const reel_player_ref player = reel_player_of(scene, entity);
    if (player.data)
        return reel_player_is_changing(player.data) ? player.rig : REEL_NO_ENTITY;
    const reel_tweens *tweens = REEL_PEEK(scene, tweens, entity);
    return tweens && tweens->count > 0 ? entity : REEL_NO_ENTITY;
}

/* Handlers run between the updates and may move any row, so this goes by a list of handles. */
static void update_each(reel_animator *animator, reel_query *query, reel_status *failure)
{
    reel_scene *scene = &animator->scene;
    if (!reel_scene_list(scene, query, &animator->ticked))
        *failure = REEL_NO_MEMORY(scene);
    for (size_t at = 0; at < animator->ticked.count; at++) {
        const reel_entity rig = changed_rig(scene, animator->ticked.items[at]);
        const reel_status status = rig.serial != 0 ? reel_island_flush(animator, rig) : REEL_OK;
        *failure = status != REEL_OK ? status : *failure;
    }
}

/* Synchronous mode. It returns the last failure. */
static reel_status update_in_turn(reel_animator *animator)
{
    reel_scene *scene = &animator->scene;
    reel_changed_rigs_forget(animator);
    animator->changed.is_kept = animator->is_advancing = true;
    reel_status failure = REEL_OK;
    update_each(animator, scene->players, &failure);
    const reel_status delivered = animator->outbox.notices.last
                                      ? reel_runner_flush_unit(scene->runner, animator->outbox.unit)
                                      : REEL_OK;
    failure = delivered != REEL_OK ? reel_from_runner(scene, delivered) : failure;
    update_each(animator, scene->tweened, &failure);
    animator->is_advancing = false;
    return failure;
}

reel_status reel_animator_advance(reel_animator *animator, reel_ticks step)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_check_duration(step, "the step", &scene->error));
    if (reel_runner_is_flushing(scene->runner))
        return REEL_DENY(scene, REEL_ERROR_PHASE, "the animator cannot advance during a flush");
    if (step > LATEST_TIME - scene->clock.now)
        return REEL_DENY(scene, REEL_ERROR_LIMIT, "the animator has run for over 200 years");
    const bool followed = reel_edits_follow_all(animator);
    /* A step of zero still fires what lies at a start. Timers that ring early are set again. */
    REEL_TRY(reel_from_runner(scene, reel_runner_advance(scene->runner, step > 0 ? step : 1)));
    reel_host_clock_advance(&scene->clock, step);
    if (animator->desc.mode == REEL_TICK_SYNCHRONOUS)
        REEL_TRY(update_in_turn(animator));
    return followed ? REEL_OK : REEL_NO_MEMORY(scene);
}

reel_ticks reel_animator_time(const reel_animator *animator)
{
    return animator ? animator->scene.clock.now : 0;
}

reel_status reel_animator_flush(reel_animator *animator, reel_nanoseconds budget)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    reel_scene *scene = &animator->scene;
    const bool followed = reel_edits_follow_all(animator);
    REEL_TRY(reel_from_runner(scene, reel_runner_flush(scene->runner, budget)));
    return followed ? REEL_OK : REEL_NO_MEMORY(scene);
}

const reel_rig *reel_animator_changed(const reel_animator *animator, size_t *count)
{
    if (count)
        *count = animator ? animator->changed.rigs.count : 0;
    return animator ? animator->changed.rigs.items : NULL;
}
