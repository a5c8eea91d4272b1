/* A player's life, and what it can be asked. */
#include "lib/support/float_mode.h"
#include "systems/api/calls.h"
#include "systems/playback/blend_point.h"
#include "systems/playback/change.h"
#include "systems/playback/edits.h"
#include "systems/playback/rig_motion.h"
#include "systems/playback/root_motion.h"
#include "systems/playback/updates.h"
#include "systems/scene/island.h"

static reel_status check_desc(reel_scene *scene, const reel_player_desc *desc)
{
    REEL_TRY(reel_check_time(desc->time, "the time to start at", &scene->error));
    REEL_TRY(reel_check_rate(scene, desc->rate));
    REEL_TRY(reel_check_choice(desc->loop, REEL_LOOP_PING_PONG, "the loop", &scene->error));
    REEL_TRY(reel_check_weight(scene, desc->weight, reel_blend_adds(desc->blend)));
    REEL_TRY(reel_check_weight(scene, desc->min_event_weight, false));
    if ((unsigned)desc->playback > REEL_STOPPED)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "a player begins playing, paused or stopped");
    return reel_check_choice(desc->visibility, REEL_HIDDEN_FROZEN, "the visibility", &scene->error);
}

/* `root` is the document's name for the root motion's node, or NULL. */
static bool add_components(reel_scene *scene, reel_entity player, const reel_player_data *data,
                           const reel_player_desc *desc, const char *root)
{
    if ((reel_player_is_held(data) && !REEL_NEED(scene, held_frame, player)) ||
        (desc->fade_group != 0 && !REEL_NEED(scene, fade, player)) ||
        (data->moves_rig && !REEL_NEED(scene, motion_source, player)) ||
        (root && !REEL_NEED(scene, root_motion, player)))
        return false;
    if (desc->fade_group != 0)
        REEL_GET(scene, fade, player)->group = desc->fade_group;
    if (root)
        *REEL_GET(scene, root_motion, player) =
            (reel_root_motion){.node = root, .stepped_in = UINT64_MAX};
    if (scene->has_notices)
        *REEL_GET(scene, listener, player) =
            (reel_listener){.user = desc->user, .min_event_weight = desc->min_event_weight};
    return true;
}

static reel_status add_entity(reel_scene *scene, reel_asset_version *version,
                              reel_sequence sequence, const reel_player_desc *desc,
                              reel_player_ref *player)
{
    const reel_revision *revision = version->revision;
    const reel_detail *detail = REEL_PEEK(scene, detail, player->rig);
    const reel_rig_motion *motion = REEL_PEEK(scene, rig_motion, player->rig);
    const reel_player_data data = {.steady = REEL_NO_SPAN,
                                   .due = REEL_NEVER,
                                   .sequence = sequence,
                                   .timeline = reel_revision_find(revision, sequence),
                                   .playback = REEL_STOPPED,
                                   .visibility = (uint8_t)desc->visibility,
                                   .is_slowed = detail && detail->interval > 0,
                                   .moves_rig = motion && motion->node,
                                   .has_root_motion = desc->root_motion != NULL};
    if (data.timeline == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_STALE,
                         sequence.id == 0
                             ? "the sequence's handle is zero: it was never set"
                             : "the document has no such sequence, or has not committed it");
    const uint32_t root =
        desc->root_motion ? reel_layout_find_node_target(revision->layout, desc->root_motion) : 0U;
    if (root == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "there is no node \"%s\" for root motion",
                         desc->root_motion);
    REEL_TRY(reel_scene_create(scene, scene->archetypes.player, player->rig, &player->entity));
    if (!add_components(scene, player->entity, &data, desc,
                        desc->root_motion ? revision->layout->targets[root].name : NULL)) {
        reel_player_discard(scene, player->entity);
        return REEL_NO_MEMORY(scene);
    }
    reel_player_find(scene, player);
    *player->data = data;
    player->data->version = reel_asset_version_retain(version);
    *player->clock = (reel_player_clock){
        .playhead = reel_playhead_make(revision->timelines[data.timeline]->duration, desc->time,
                                       desc->rate, desc->loop, desc->passes),
        .anchor = scene->clock.now,
        .weight = desc->weight};
    const reel_status status = reel_player_add_blend_point(scene, player)
                                   ? reel_player_add_layer(scene, player, desc)
                                   : REEL_NO_MEMORY(scene);
    if (status != REEL_OK)
        reel_player_discard(scene, player->entity);
    return status;
}

reel_status reel_player_add(reel_animator *animator, reel_entity rig, reel_sequence sequence,
                            const reel_player_desc *desc, reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    reel_asset *asset = desc->document
                            ? reel_asset_open(&scene->assets, desc->document)
                            : reel_asset_retain(reel_rig_peek(scene, rig)->version->asset);
    if (!asset)
        return REEL_NO_MEMORY(scene);
    *player = reel_players_of(rig);
    const reel_status status =
        reel_edits_follow(animator, asset) && reel_rig_motion_gather(animator, rig)
            ? add_entity(scene, asset->latest, sequence, desc, player)
            : REEL_NO_MEMORY(scene);
    reel_asset_release(&scene->assets, asset);
    return status;
}

void reel_player_discard(reel_scene *scene, reel_entity player)
{
    reel_player_release(scene, player);
    reel_scene_destroy(scene, player);
}

reel_status reel_player_create(reel_animator *animator, reel_rig rig, reel_sequence sequence,
                               const reel_player_desc *desc, reel_player *player)
{
    reel_player_desc wanted = reel_player_defaults();
    REEL_TRY(reel_rig_open(animator, rig));
    REEL_TRY(reel_desc_read(&wanted, desc, "reel_player_desc", &animator->scene.error));
    REEL_TRY(check_desc(&animator->scene, &wanted));
    reel_player_ref made;
    REEL_TRY(reel_player_add(animator, reel_rig_entity(rig), sequence, &wanted, &made));
    if (wanted.playback != REEL_STOPPED)
        reel_player_start(animator, &made, wanted.playback);
    reel_player_end_change(animator, &made);
    if (player)
        *player = reel_player_handle(made.entity);
    return REEL_OK;
}

reel_status reel_player_destroy(reel_animator *animator, reel_player player)
{
    reel_player_ref gone;
    REEL_TRY(reel_player_open(animator, player, &gone));
    /* An update under way may still need its sections, so the entity outlives the handle. */
    gone.data->is_destroyed = true;
    reel_player_remove_from_pose(animator, &gone);
    if (REEL_PEEK(&animator->scene, aliases, gone.entity))
        reel_island_allow_split(&animator->scene, gone.rig);
    reel_player_end_change(animator, &gone);
    return REEL_OK;
}

/* Takes copies of a player's components to the host's time, leaving its history for later. */
static void project(const reel_scene *scene, const reel_player_ref *player, reel_player_data *data,
                    reel_player_clock *clock)
{
    const reel_ticks now = scene->clock.now;
    const reel_fade *fade = reel_running_fade(scene, player);
    reel_clock_move_on(clock, reel_earlier(now, reel_fade_stop_time(fade)));
    if (clock->is_running && clock->playhead.finished)
        data->playback = REEL_FINISHED;
    if (!fade)
        return;
    const reel_float_mode mode = reel_float_mode_enter();
    clock->weight = reel_fade_weight(fade, now);
    reel_float_mode_leave(mode);
    data->is_fading = now < fade->start + fade->duration;
    if (reel_fade_stop_time(fade) <= now)
        reel_player_halt(data, clock, (reel_fade[]){*fade});
}

reel_status reel_player_get(reel_animator *animator, reel_player player, reel_player_state *state)
{
    reel_player_ref asked;
    REEL_TRY(reel_animator_check_readable(animator));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_player_check(scene, player, &asked));
    reel_player_data data = *asked.data;
    reel_player_clock clock = *asked.clock;
    /* With no time to go, only an advance of zero can have finished it. */
    if (data.due <= scene->clock.now && clock.is_running && clock.anchor == scene->clock.now &&
        REEL_PEEK(scene, rig_history, reel_entity_parent(scene->manager, asked.entity))->advances !=
            (uint32_t)scene->clock.advances)
        reel_playhead_advance(&clock.playhead, 0);
    project(scene, &asked, &data, &clock);
    reel_player_state whole = {
        .size = sizeof whole,
        .time = reel_playhead_time(&clock.playhead),
        .rate = data.is_blend_space
                    ? reel_blend_point_rate(REEL_PEEK(scene, blend_point, asked.entity),
                                            &clock.playhead)
                    : reel_playhead_rate(&clock.playhead),
        .weight = clock.weight,
        .playback = (reel_playback)data.playback,
        .visibility = (reel_visibility)data.visibility,
        .fading = data.is_fading,
        .root_rotation = {0, 0, 0, 1}};
    if (data.has_root_motion && !reel_root_motion_measure(animator, &asked, &whole))
        return REEL_NO_MEMORY(scene);
    return reel_desc_write(state, &whole, "reel_player_state", &scene->error);
}
