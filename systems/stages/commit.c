/* What follows an update on the flushing thread: the list of changed rigs, writes and notices. */
#include "systems/compiled/property.h"
#include "systems/playback/updates.h"
#include "systems/scene/bindings.h"
#include "systems/scene/island.h"
#include "systems/stages/finder.h"
#include "systems/stages/systems.h"

enum {
    WRITES_AT_ONCE = 128,
    MOST_ROUNDS = 4 /* that spawns add to one flush, in case each handler causes another */
};

/* Writes on their way to the host's handler. */
typedef struct write_batch {
    size_t count;
    reel_write writes[WRITES_AT_ONCE];
    _Alignas(8) float values[WRITES_AT_ONCE][4]; /* for those that lie apart in a pose */
} write_batch;

static void send_writes(reel_animator *animator, write_batch *batch)
{
    if (batch->count == 0)
        return;
    animator->scene.is_read_only = true;
    animator->desc.on_write(animator->desc.context, batch->writes, batch->count);
    animator->scene.is_read_only = false;
    batch->count = 0;
}

static void add_writes(reel_animator *animator, reel_entity entity, reel_binding *bindings,
                       write_batch *batch)
{
    const reel_rig_data *rig = reel_rig_peek(&animator->scene, entity);
    const reel_layout *layout = reel_rig_layout(rig);
    const float *values = reel_rig_published(rig).values;
    for (uint32_t at = 0; at < layout->property_count; at++) {
        if (!reel_binding_claim_write(&bindings[at], REEL_BOUND_TO_HANDLER))
            continue;
        const reel_layout_property *property = &layout->properties[at];
        const float *value = values + property->offset;
        if (property->kind != REEL_BLOCK_SCALAR) {
            reel_property_export(property, values, batch->values[batch->count]);
            value = batch->values[batch->count];
        }
        batch->writes[batch->count++] =
            (reel_write){reel_rig_handle(entity), bindings[at].address, value};
        if (batch->count == WRITES_AT_ONCE)
            send_writes(animator, batch);
    }
}

static inline void list_changed(reel_changed_rigs *changed, reel_entity entity,
                                reel_publication *publication, reel_ticks time)
{
    publication->time = time;
    if (publication->stamp != changed->stamp) {
        publication->stamp = changed->stamp;
        changed->rigs.items[changed->rigs.count++] = reel_rig_handle(entity);
    }
}

static void commit_rig(reel_animator *animator, reel_entity rig, reel_ticks time,
                       write_batch *batch)
{
    const reel_scene *scene = &animator->scene;
    reel_publication *publication = REEL_GET(scene, publication, rig);
    if (publication && !publication->needs_full_commit)
        list_changed(&animator->changed, rig, publication, time);
    if (!publication || !publication->needs_full_commit)
        return;
    reel_rig_notices *notices = REEL_GET(scene, rig_notices, rig);
    if (notices)
        reel_notices_move(&animator->outbox.notices, &notices->due);
    reel_bindings *bindings = REEL_GET(scene, bindings, rig);
    const reel_detail *detail = reel_rig_waits(scene, rig);
    list_changed(&animator->changed, rig, publication,
                 detail && !detail->interpolates ? reel_clamp_ticks(detail->shown, 0, time) : time);
    publication->needs_full_commit =
        (bindings && bindings->has_handlers) || (detail && publication->is_member);
    if (bindings && bindings->has_writes) {
        bindings->has_writes = false;
        add_writes(animator, rig, bindings->items, batch);
    }
}

static void commit_island(reel_animator *animator, reel_entity owner, bool is_full,
                          write_batch *batch)
{
    reel_scene *scene = &animator->scene;
    const reel_island *island = reel_island_of(scene, owner);
    reel_long_update *long_update = is_full ? REEL_GET(scene, long_update, owner) : NULL;
    const reel_ticks time =
        long_update && long_update->is_fixed ? long_update->time : scene->clock.now;
    if (long_update)
        long_update->is_fixed = false;
    if (island && !reel_entity_equal(island->leader, owner)) {
        reel_island_queue(scene, owner, false);
        reel_unit_set_timer(scene->runner, island->unit, 0);
        return;
    }
    if (!island || island->planned.count == 0)
        commit_rig(animator, owner, time, batch);
    for (size_t at = 0; island && at < island->planned.count; at++)
        commit_rig(animator, island->planned.items[at].rig, time, batch);
}

/* The notice no longer waits, so its sender must forget it. A target that has been spawned can now
 * be written. */
static void mark_delivered(reel_scene *scene, const reel_queued_notice *queued)
{
    const reel_entity rig = reel_rig_entity(queued->notice.rig);
    reel_rig_notices *notices =
        reel_rig_peek(scene, rig) ? REEL_GET(scene, rig_notices, rig) : NULL;
    size_t *tally = notices ? reel_notice_tally(notices, queued->notice.kind) : NULL;
    if (tally)
        --*tally;
    if (queued->notice.kind == REEL_NOTICE_OVERFLOW) {
        reel_listener *listener =
            REEL_GET(scene, listener, reel_player_entity(queued->notice.player));
        if (listener && listener->overflow == queued)
            listener->overflow = NULL;
    }
    if (!notices || queued->notice.kind != REEL_NOTICE_SPAWN)
        return;
    notices->spawns_heard++;
    if (notices->rounds_in != scene->clock.flushes)
        notices->rounds = 0;
    notices->rounds_in = scene->clock.flushes;
    if (!reel_rig_peek(scene, rig)->needs_plan)
        notices->rounds++;
    reel_island_replan(scene, rig);
    if (notices->rounds <= MOST_ROUNDS)
        reel_unit_set_timer(scene->runner, reel_island_unit(scene, rig), 0);
}

/* Delivers at least one notice, and none that the handler itself causes. */
static void deliver(reel_animator *animator)
{
    reel_scene *scene = &animator->scene;
    const reel_queued_notice *last = animator->outbox.notices.last;
    for (bool is_last = !last; !is_last;) {
        reel_queued_notice *queued = reel_notices_pop(&animator->outbox.notices);
        mark_delivered(scene, queued);
        animator->desc.on_notice(animator->desc.context, &queued->notice);
        is_last = queued == last || !reel_runner_has_time(scene->runner);
        reel_notice_free(scene, queued);
    }
    reel_outbox_post(scene, &animator->outbox, &(reel_notice_queue){0});
}

void reel_commit_islands(void *user, const reel_entity *owners, size_t count)
{
    reel_animator *animator = user;
    const reel_scene *scene = &animator->scene;
    write_batch batch;
    batch.count = 0;
    const reel_finder fresh = REEL_FINDER(scene, publication);
    reel_finder rigs = fresh;
    for (size_t at = 0; at < count; at++) {
        /* This is no change that anyone should hear of, so it need not count as a write. */
        reel_publication *publication = (reel_publication *)reel_finder_get(&rigs, owners[at]);
        if (publication && (publication->needs_full_commit || publication->is_member)) {
            commit_island(animator, owners[at], publication->needs_full_commit, &batch);
            rigs = fresh; /* the host may have been called */
        } else if (publication) {
            reel_fetch_ahead(publication);
            list_changed(&animator->changed, owners[at], publication, scene->clock.now);
        }
    }
    send_writes(animator, &batch);
    deliver(animator);
}
