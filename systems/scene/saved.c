#include "systems/scene/saved.h"

void reel_retired_forget(reel_scene *scene, reel_entity rig, reel_entity player)
{
    reel_saved *saved = REEL_GET(scene, saved, rig);
    size_t kept = 0;
    for (size_t at = 0; at < saved->retired.count; at++) {
        if (reel_entity_equal(saved->retired.items[at].entity, player))
            reel_asset_release(&scene->assets, saved->retired.items[at].asset);
        else
            saved->retired.items[kept++] = saved->retired.items[at];
    }
    saved->retired.count = kept;
}

static reel_status destroy_oldest(reel_scene *scene, reel_entity rig)
{
    const reel_entity oldest = REEL_PEEK(scene, saved, rig)->retired.items->entity;
    reel_retired_forget(scene, rig, oldest);
    return reel_scene_destroy(scene, oldest);
}

reel_status reel_player_retire(reel_scene *scene, reel_entity player)
{
    const reel_player_ref gone = reel_player_of(scene, player);
    reel_saved *saved = gone.data->is_stand_in ? NULL : REEL_GET(scene, saved, gone.rig);
    const reel_retired_player retired = {player, gone.data->version->asset};
    if (saved && !REEL_ARRAY_PUSH(&scene->allocator, &saved->retired, retired))
        return REEL_NO_MEMORY(scene);
    if (saved)
        reel_asset_retain(retired.asset);
    reel_player_release(scene, player);
    if (!saved)
        return reel_scene_destroy(scene, player);
    const bool is_full = saved->retired.count > REEL_RETIRED_PLAYERS;
    REEL_TRY(reel_scene_set_parent(scene, player, REEL_NO_ENTITY));
    return is_full ? destroy_oldest(scene, gone.rig) : REEL_OK;
}

void reel_saved_release(reel_scene *scene, reel_entity rig)
{
    if (!REEL_PEEK(scene, saved, rig))
        return;
    while (REEL_PEEK(scene, saved, rig)->retired.count > 0)
        destroy_oldest(scene, rig);
    reel_saved *saved = REEL_GET(scene, saved, rig);
    REEL_ARRAY_RELEASE(&scene->allocator, &saved->retired);
}
