/* A rig's life. */
#include "systems/rig/rig.h"

#include "systems/evaluate/plan.h"
#include "systems/player/player.h"
#include "systems/rig/bindings.h"
#include "systems/rig/island.h"
#include "systems/rig/storage.h"
#include "systems/rig/texts.h"

static reel_status find(reel_animator *animator, reel_rig rig, reel_rig_data **data)
{
    *data = reel_rig_at(animator, reel_rig_entity(rig));
    if (!*data || !(*data)->edition)
        return REEL_DENY(animator, REEL_ERROR_STALE, "rig " REEL_HANDLE_FORMAT " does not exist",
                         REEL_HANDLE_ARGUMENTS(rig));
    return REEL_OK;
}

reel_status reel_rig_open(reel_animator *animator, reel_rig rig, reel_rig_data **data)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    return find(animator, rig, data);
}

reel_status reel_rig_open_latest(reel_animator *animator, reel_rig rig, reel_rig_data **data)
{
    REEL_TRY(reel_rig_open(animator, rig, data));
    if (!reel_source_follow(animator, (*data)->edition->source))
        return REEL_NO_MEMORY(animator);
    if (!reel_storage_is_outdated(*data))
        return REEL_OK;
    reel_island_restart(animator, *data);
    return reel_storage_renew(animator, reel_rig_entity(rig), *data) ? REEL_OK
                                                                     : REEL_NO_MEMORY(animator);
}

reel_status reel_rig_open_to_read(reel_animator *animator, reel_rig rig, reel_rig_data **data)
{
    REEL_TRY(reel_animator_check_readable(animator));
    return animator->is_sealed ? find(animator, rig, data)
                               : reel_rig_open_latest(animator, rig, data);
}

reel_rig_extras *reel_rig_need_extras(reel_animator *animator, reel_rig_data *rig)
{
    if (!rig->extras)
        rig->extras = reel_slabs_take_zeroed(&animator->slabs, sizeof *rig->extras);
    return rig->extras;
}

static void release_extras(reel_animator *animator, reel_rig_data *rig)
{
    reel_rig_extras *extras = rig->extras;
    reel_letters_move(&extras->due, &extras->waiting);
    reel_letters_move(&extras->due, &extras->despawns);
    reel_outbox_post(animator, &extras->due);

    reel_plan_abandon(animator, rig);
    if (extras->island && --extras->island->holders == 0)
        reel_island_free(animator, extras->island);
    reel_bindings_release(animator, rig->edition->layout, extras->bindings);
    reel_texts_release(animator, extras->texts);
    reel_slabs_give(&animator->slabs, extras->transform, sizeof *extras->transform);
    reel_slabs_give(&animator->slabs, extras, sizeof *extras);
}

void reel_rig_release(reel_animator *animator, reel_rig_data *rig)
{
    reel_storage_release(animator, rig);
    if (rig->extras)
        release_extras(animator, rig);
    reel_slabs_give(&animator->slabs, rig->contributions, rig->contribution_bytes);
    if (rig->unit.serial != 0)
        reel_unit_destroy(animator->runner, rig->unit);
    reel_edition_release(animator, rig->edition);
}

static reel_status add_entity(reel_animator *animator, reel_rig_data *rig, reel_entity *entity)
{
    reel_manager *manager = animator->manager;
    if (!reel_storage_create(animator, rig))
        return REEL_NO_MEMORY(animator);
    REEL_TRY(reel_from_manager(
        animator, reel_entity_create(manager, animator->archetypes.rig, REEL_NO_ENTITY, entity)));
    const reel_status status = reel_from_runner(
        animator, reel_unit_create(animator->runner, animator->kind, *entity, &rig->unit));
    if (status != REEL_OK) {
        reel_entity_destroy(manager, *entity, REEL_BOTH);
        return status;
    }
    *reel_rig_at(animator, *entity) = *rig;
    reel_pose *pose = reel_entity_get_mut(manager, *entity, animator->components.pose);
    *pose = reel_storage_workplace(rig);
    return REEL_OK;
}

reel_status reel_rig_create(reel_animator *animator, reel_document *document, reel_rig *rig)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_EXPECT(animator, document, "the document");
    REEL_EXPECT(animator, rig, "the place for the rig");
    if (!reel_animator_reserve_changes(animator, 1))
        return REEL_NO_MEMORY(animator);
    reel_rig_data data = {.edition = reel_edition_open(animator, document), .needs_plan = true};
    if (!data.edition)
        return REEL_NO_MEMORY(animator);

    reel_entity entity = REEL_NO_ENTITY;
    animator->is_sealed = true;
    const reel_status status = add_entity(animator, &data, &entity);
    animator->is_sealed = false;
    if (status != REEL_OK) {
        reel_rig_release(animator, &data);
        return status;
    }
    animator->rig_count++;
    animator->changed.claims++;
    *rig = reel_rig_handle(entity);
    return REEL_OK;
}

static reel_status remove_entities(reel_animator *animator, reel_entity rig)
{
    reel_entity next = reel_entity_first_child(animator->manager, rig);
    while (next.serial != 0) {
        const reel_entity child = next;
        next = reel_entity_next_sibling(animator->manager, child);
        if (reel_player_peek(animator, child))
            REEL_TRY(reel_player_remove(animator, child));
    }
    return reel_from_manager(animator, reel_entity_destroy(animator->manager, rig, REEL_BOTH));
}

reel_status reel_rig_destroy(reel_animator *animator, reel_rig rig)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open(animator, rig, &data));
    if (data->extras && data->extras->island)
        reel_island_restart(animator, data);

    reel_rig_data gone = *data;
    animator->is_sealed = true;
    const reel_status status = remove_entities(animator, reel_rig_entity(rig));
    animator->is_sealed = false;
    if (status != REEL_OK) { /* only an observed manager can fail here */
        reel_island_restart(animator, reel_rig_at(animator, reel_rig_entity(rig)));
        return status;
    }
    reel_island_leave(animator, &gone);
    reel_rig_release(animator, &gone);
    animator->rig_count--;
    return REEL_OK;
}

typedef struct edit {
    reel_animator *animator;
    const reel_source *source;
} edit;

static void touch_rows(void *context, const reel_view *view)
{
    const edit *made = context;
    const reel_rig_data *rigs = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        if (rigs[row].edition->source == made->source)
            reel_island_touch(made->animator, &rigs[row]);
}

void reel_rigs_follow_edit(reel_animator *animator, const reel_source *source)
{
    reel_query_each(animator->rigs, touch_rows, &(edit){animator, source});
}
