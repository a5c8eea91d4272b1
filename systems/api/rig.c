/* A rig's life, and what belongs to it. */
#include "systems/api/calls.h"
#include "systems/playback/edits.h"
#include "systems/playback/history.h"
#include "systems/scene/island.h"
#include "systems/scene/saved.h"
#include "systems/scene/skins.h"
#include "systems/scene/strings.h"
#include "systems/scene/tweens.h"
#include "systems/stages/instantiate/plan.h"

enum {
    HUGE_POSE_FLOATS = 32768
};

void reel_rig_release(reel_animator *animator, reel_entity rig)
{
    reel_scene *scene = &animator->scene;
    if (!reel_rig_peek(scene, rig))
        return;
    reel_plan_abandon(animator, rig);
    reel_island_leave(scene, rig);
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);)
        reel_player_release(scene, player.entity);
    reel_rig_notices *notices = REEL_GET(scene, rig_notices, rig);
    if (notices) {
        reel_notices_move(&notices->due, &notices->waiting);
        reel_outbox_post(scene, &animator->outbox, &notices->due);
    }
    const reel_contributions *contributions = REEL_PEEK(scene, contributions, rig);
    reel_slabs_give(&scene->slabs, contributions->items, contributions->bytes);
    reel_saved_release(scene, rig);
    reel_bindings_release(scene, rig);
    reel_skin_outputs_release(scene, rig);
    reel_tweens_release(scene, rig);
    reel_strings_release(scene, rig);
    reel_storage_release(scene, rig);

    reel_rig_data *data = REEL_GET(scene, rig_data, rig);
    reel_unit_destroy(scene->runner, data->unit);
    reel_layout_version_release(&scene->assets, data->version);
    data->version = NULL;
    scene->rig_count--;
}

static reel_status fill(reel_animator *animator, reel_entity rig, reel_layout_version *version)
{
    reel_scene *scene = &animator->scene;
    reel_rig_data data = {.storage = reel_storage_create(scene, version->layout),
                          .needs_plan = true};
    if (!data.storage)
        return REEL_NO_MEMORY(scene);
    const reel_status status = reel_unit_create(scene->runner, animator->kind, rig, &data.unit);
    if (status != REEL_OK) {
        reel_slabs_give(&scene->slabs, data.storage, reel_storage_bytes(version->layout));
        return reel_from_runner(scene, status);
    }
    data.version = reel_layout_version_retain(version);
    *REEL_GET(scene, rig_data, rig) = data;
    REEL_GET(scene, publication, rig)->time = REEL_NOT_SHOWN;
    REEL_GET(scene, rig_history, rig)->due = REEL_NEVER;
    scene->rig_count++;
    reel_storage_show(scene, rig);
    /* Touching fresh memory is slow, so a huge rig does it here and not under a budget. */
    if (version->layout->pose_floats >= HUGE_POSE_FLOATS && !reel_storage_add_staging(scene, rig))
        return REEL_NO_MEMORY(scene);
    return REEL_OK;
}

static reel_status add_rig(reel_animator *animator, reel_asset *asset, reel_rig *rig)
{
    reel_scene *scene = &animator->scene;
    if (!reel_edits_follow(animator, asset) || !reel_changed_rigs_reserve(animator, 1))
        return REEL_NO_MEMORY(scene);
    reel_entity entity = REEL_NO_ENTITY;
    REEL_TRY(reel_scene_create(scene, scene->archetypes.rig, REEL_NO_ENTITY, &entity));
    const reel_status status = fill(animator, entity, asset->latest_layout);
    if (status != REEL_OK) {
        reel_rig_release(animator, entity);
        reel_scene_destroy(scene, entity);
        return status;
    }
    animator->changed.claims++;
    *rig = reel_rig_handle(entity);
    return REEL_OK;
}

reel_status reel_rig_create(reel_animator *animator, reel_document *document, reel_rig *rig)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, document, "the document");
    REEL_EXPECT(scene, rig, "the place for the rig");
    reel_asset *asset = reel_asset_open(&scene->assets, document);
    if (!asset)
        return REEL_NO_MEMORY(scene);
    const reel_status status = add_rig(animator, asset, rig);
    reel_asset_release(&scene->assets, asset);
    return status;
}

/* Stops the players, so that the host hears of the end of each of their spans. */
static bool end_spans(reel_animator *animator, reel_entity rig)
{
    reel_scene *scene = &animator->scene;
    size_t count = 0;
    for (reel_player_ref player = reel_players_of(rig);
         scene->has_notices && reel_player_next(scene, &player);) {
        const reel_open_spans *spans = REEL_PEEK(scene, open_spans, player.entity);
        count += spans ? spans->list.count : 0;
    }
    if (count == 0)
        return true;
    if (!reel_slabs_reserve(&scene->slabs, sizeof(reel_queued_notice), count))
        return false;
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);)
        reel_player_halt(player.data, player.clock, NULL);
    return reel_history_update_spans(animator, rig);
}

reel_status reel_rig_destroy(reel_animator *animator, reel_rig rig)
{
    REEL_TRY(reel_rig_open(animator, rig));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    if (!end_spans(animator, entity))
        return REEL_NO_MEMORY(scene);
    const reel_entity leader = reel_island_leader(scene, entity);
    reel_rig_release(animator, entity);
    /* An observed manager can fail here. The entity is then no rig, and no update may meet it. */
    if (reel_scene_destroy(scene, entity) != REEL_OK && reel_rig_peek(scene, leader))
        reel_island_restart(scene, leader);
    return REEL_OK;
}

reel_status reel_rig_set_user(reel_animator *animator, reel_rig rig, void *user)
{
    REEL_TRY(reel_rig_open(animator, rig));
    reel_host_pointer *pointer = REEL_NEED(&animator->scene, host_pointer, reel_rig_entity(rig));
    if (!pointer)
        return REEL_NO_MEMORY(&animator->scene);
    pointer->user = user;
    return REEL_OK;
}

void *reel_rig_user(const reel_animator *animator, reel_rig rig)
{
    if (!reel_rig_find(animator, rig))
        return NULL;
    const reel_host_pointer *pointer =
        REEL_PEEK(&animator->scene, host_pointer, reel_rig_entity(rig));
    return pointer ? pointer->user : NULL;
}

size_t reel_rig_players(const reel_animator *animator, reel_rig rig, reel_player *players,
                        size_t capacity)
{
    if (!reel_rig_find(animator, rig))
        return 0;
    size_t count = 0;
    for (reel_player_ref player = reel_players_of(reel_rig_entity(rig));
         reel_player_next(&animator->scene, &player);) {
        if (!reel_player_has_handle(player.data))
            continue;
        if (players && count < capacity)
            players[count] = reel_player_handle(player.entity);
        count++;
    }
    return count;
}
