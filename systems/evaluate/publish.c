/* The publish system, and the commit that follows it on the flushing thread.
 * An island that fits a slice is evaluated in place, since no flush ends in the middle of it. */
#include "systems/evaluate/finder.h"
#include "systems/evaluate/spawns.h"
#include "systems/evaluate/systems.h"
#include "systems/rig/bindings.h"
#include "systems/rig/island.h"

void reel_publish_rows(reel_context *context, const reel_view *view)
{
    (void)context;
    const reel_rig_data *rigs = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_rig_data *rig = &rigs[row];
        if (rig->is_staged)
            memcpy(rig->storage, rig->extras->staging->storage,
                   reel_storage_bytes(rig->edition->layout));
        if (rig->is_bound)
            reel_bindings_write_memory(rig);
    }
}

static inline void list_changed(reel_changed_rigs *changed, reel_entity entity, reel_rig_data *rig)
{
    if (rig->changed_stamp != changed->stamp) {
        rig->changed_stamp = changed->stamp;
        changed->rigs.items[changed->rigs.count++] = reel_rig_handle(entity);
    }
}

static void commit_member(reel_animator *animator, reel_entity entity, reel_rig_data *rig,
                          reel_write_batch *batch)
{
    reel_rig_extras *extras = rig->extras;
    list_changed(&animator->changed, entity, rig);
    if (extras->owes_writes)
        reel_bindings_write_batch(animator, entity, rig, batch);
    if (extras->may_despawn)
        reel_spawns_dismiss(animator, extras);
    reel_letters_move(&animator->outbox.letters, &extras->due);
    rig->has_errands = rig->is_joined || extras->has_handlers;
}

static void commit_island(reel_animator *animator, reel_entity entity, reel_rig_data *rig,
                          reel_write_batch *batch)
{
    const reel_island *island = reel_island_of(rig);
    if (!island) {
        commit_member(animator, entity, rig, batch);
    } else if (!reel_island_is_led_by(rig)) {
        if (!rig->extras->has_passed_on) /* another thread queued it, so it was not prepared */
            reel_island_touch(animator, rig);
        rig->extras->has_passed_on = false;
    } else {
        for (size_t at = 0; at < island->members.count; at++) {
            const reel_entity member = island->members.items[at];
            commit_member(animator, member, reel_rig_at(animator, member), batch);
        }
    }
}

void reel_commit_islands(void *user, const reel_entity *owners, size_t count)
{
    reel_animator *animator = user;
    reel_write_batch batch;
    batch.count = 0;
    const reel_finder fresh =
        reel_finder_make(animator->manager, animator->components.rig, sizeof(reel_rig_data));
    reel_finder rigs = fresh;
    for (size_t at = 0; at < count; at++) {
        /* Its stamp is no change that anyone should hear of, so this need not count as a write. */
        reel_rig_data *rig = (reel_rig_data *)reel_finder_get(&rigs, owners[at]);
        if (rig && rig->has_errands) {
            commit_island(animator, owners[at], rig, &batch);
            rigs = fresh; /* the host may have been called */
        } else if (rig) {
            list_changed(&animator->changed, owners[at], rig);
        }
    }
    reel_write_batch_send(animator, &batch);
    if (animator->outbox.letters.first)
        reel_outbox_deliver(animator);
}
