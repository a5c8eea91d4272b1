#include "systems/playback/edits.h"

#include "systems/playback/blend_point.h"
#include "systems/playback/change.h"
#include "systems/playback/history.h"
#include "systems/playback/root_motion.h"
#include "systems/scene/bindings.h"
#include "systems/scene/island.h"

/* Lists the asset's players, and works out their history under the revision that they had. */
static bool catch_up(reel_animator *animator, const reel_asset *asset)
{
    reel_scene *scene = &animator->scene;
    reel_entity_list *list = &animator->edited;
    if (!reel_scene_list(scene, scene->players, list))
        return false;
    size_t kept = 0;
    for (size_t at = 0; at < list->count; at++) {
        reel_player_ref player = reel_player_of(scene, list->items[at]);
        if (!player.data || player.data->version->asset != asset)
            continue;
        if (!reel_player_begin_change(animator, &player))
            return false;
        list->items[kept++] = player.entity;
    }
    list->count = kept;
    return true;
}

static void follow(reel_animator *animator, const reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    reel_player_data *data = player->data;
    reel_playhead *playhead = &player->clock->playhead;
    const reel_revision *revision = reel_player_revision(data);
    data->timeline = reel_revision_find(revision, data->sequence);
    if (data->timeline != REEL_NO_INDEX)
        reel_playhead_set_duration(playhead, revision->timelines[data->timeline]->duration);
    if (data->is_blend_space)
        reel_blend_point_renew(scene, player);
    if (data->playback == REEL_FINISHED && !playhead->finished)
        data->playback = REEL_PAUSED;
    reel_open_spans *spans = REEL_GET(scene, open_spans, player->entity);
    if (spans)
        spans->is_current = false;
    reel_root_motion_forget(scene, player->entity);
    player->clock->live_until = 0;
    reel_player_end_change(animator, player);
    if (data->has_frame)
        reel_island_replan(scene, player->rig);
}

static void queue_outdated(void *context, const reel_view *view)
{
    const reel_rig_data *rigs = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        if (rigs[row].version && rigs[row].version->next)
            reel_island_queue(context, view->entities[row], true);
}

/* A rig's history takes bases from bound memory that is untouched, so one that has some, or may get
 * some back, cannot wait for a flush to give it its new layout. */
static bool migrate_bound_rigs(reel_animator *animator)
{
    reel_scene *scene = &animator->scene;
    if (!reel_scene_list(scene, scene->rigs, &animator->edited))
        return false;
    for (size_t at = 0; at < animator->edited.count; at++) {
        const reel_entity rig = animator->edited.items[at];
        const reel_bindings *bindings = REEL_PEEK(scene, bindings, rig);
        const reel_orphans *orphans = REEL_PEEK(scene, orphans, rig);
        if (!bindings || !reel_rig_peek(scene, rig) || !reel_rig_peek(scene, rig)->version->next ||
            (bindings->untouched == 0 && !(orphans && orphans->list.count > 0)))
            continue;
        reel_island_restart(scene, rig);
        if (!reel_history_catch_up_writers(animator, rig) || !reel_rig_migrate(scene, rig))
            return false;
        reel_history_outdate_spans(animator, rig);
    }
    return true;
}

bool reel_edits_take_up(reel_animator *animator, reel_asset *asset)
{
    reel_scene *scene = &animator->scene;
    const uint64_t layout = asset->latest_layout->serial;
    if (!catch_up(animator, asset) || !reel_asset_update(&scene->assets, asset))
        return false;
    for (size_t at = 0; at < animator->edited.count; at++) {
        const reel_player_ref player = reel_player_of(scene, animator->edited.items[at]);
        follow(animator, &player);
    }
    if (asset->latest_layout->serial == layout)
        return true;
    reel_query_each(scene->rigs, queue_outdated, scene);
    return migrate_bound_rigs(animator);
}

bool reel_edits_follow_all(reel_animator *animator)
{
    bool followed = true;
    for (size_t at = 0; at < animator->scene.assets.all.count; at++)
        followed &= reel_edits_follow(animator, animator->scene.assets.all.items[at]);
    return followed;
}
