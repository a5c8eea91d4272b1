/* The calls that make one player cheaper: hiding it, and updating it less often. */
#include "systems/api/checks.h"
#include "systems/playback/change.h"
#include "systems/playback/updates.h"
#include "systems/scene/island.h"

/* It takes a plan to stop an island's updates, and an update to remove cues or to show the frame.
 */
static void hide(reel_animator *animator, const reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    if (player->data->was_moving &&
        REEL_PEEK(scene, publication, player->rig)->time != scene->clock.now)
        reel_island_queue(scene, player->rig, true);
    if (player->data->was_moving)
        reel_unit_set_timer(scene->runner, reel_island_unit(scene, player->rig), 0);
}

reel_status reel_player_set_visibility(reel_animator *animator, reel_player handle,
                                       reel_visibility visibility)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_check_choice(visibility, REEL_HIDDEN_FROZEN, "the visibility", &scene->error));
    if (visibility == player.data->visibility)
        return REEL_OK;
    reel_held_frame *held = REEL_PLAYER_NEED(scene, held_frame, &player);
    if (!held)
        return REEL_NO_MEMORY(scene);
    *held = reel_player_frame(scene, &player);
    if (player.data->visibility == REEL_VISIBLE)
        hide(animator, &player);
    const reel_long_update *long_update =
        REEL_PEEK(scene, long_update, reel_island_leader(scene, player.rig));
    if (player.data->has_frame && (player.data->has_cues || (long_update && long_update->plan)))
        reel_island_replan(scene, player.rig);
    player.data->visibility = (uint8_t)visibility;
    reel_player_end_change(animator, &player);
    return REEL_OK;
}

reel_status reel_player_set_update_interval(reel_animator *animator, reel_player handle,
                                            reel_ticks interval)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_check_duration(interval, "the interval", &scene->error));
    const reel_update_interval *old = REEL_PEEK(scene, update_interval, player.entity);
    if (interval == (old ? old->length : 0))
        return REEL_OK;
    if (!REEL_PLAYER_NEED(scene, held_frame, &player) ||
        !REEL_PLAYER_NEED(scene, update_interval, &player))
        return REEL_NO_MEMORY(scene);
    const reel_detail *detail = REEL_PEEK(scene, detail, player.rig);
    *REEL_GET(scene, held_frame, player.entity) = reel_player_frame(scene, &player);
    *REEL_GET(scene, update_interval, player.entity) =
        (reel_update_interval){interval, scene->clock.now};
    player.data->is_slowed = interval > 0 || (detail && detail->interval > 0);
    reel_player_end_change(animator, &player);
    return REEL_OK;
}
