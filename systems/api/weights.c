/* The calls that set and fade a player's weight. */
#include "systems/api/calls.h"
#include "systems/playback/change.h"
#include "systems/playback/history.h"
#include "systems/playback/rig_motion.h"
#include "systems/playback/updates.h"
#include "systems/scene/blend_space.h"
#include "systems/scene/island.h"
#include "systems/timeline/phase.h"

/* The player has a reel_fade, unless the duration is zero. */
static void begin_fade(reel_animator *animator, const reel_player_ref *player, reel_fade fade)
{
    reel_fade *own = REEL_GET(&animator->scene, fade, player->entity);
    const bool is_change = fade.duration > 0 || fade.is_crossing || player->data->is_fading ||
                           fade.to != player->clock->weight;
    fade.start = animator->scene.clock.now;
    fade.from = player->clock->weight;
    fade.group = own ? own->group : 0;
    if (own)
        *own = fade;
    player->data->is_fading = fade.duration > 0;
    if (fade.duration == 0)
        player->clock->weight = fade.to;
    if (fade.duration == 0 && fade.is_crossing && fade.to == 0)
        reel_player_remove_from_pose(animator, player);
    if (is_change)
        reel_player_end_change(animator, player);
}

reel_status reel_player_fade(reel_animator *animator, reel_player handle, float weight,
                             reel_ticks duration)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_check_weight(scene, weight, reel_player_is_additive(scene, &player)));
    REEL_TRY(reel_check_duration(duration, "the fade's duration", &scene->error));
    if (duration > 0 && !REEL_PLAYER_NEED(scene, fade, &player))
        return REEL_NO_MEMORY(scene);
    begin_fade(animator, &player, (reel_fade){.duration = duration, .to = weight});
    return REEL_OK;
}

reel_status reel_player_set_weight(reel_animator *animator, reel_player handle, float weight)
{
    reel_player_ref player;
    REEL_TRY(reel_animator_check_changeable(animator));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_player_check(scene, handle, &player));
    REEL_TRY(reel_check_weight(scene, weight, reel_player_is_additive(scene, &player)));
    /* To a live player with no fade, a weight is only data: the clock system passes it on. */
    if (scene->clock.now >= player.clock->live_until || player.data->parts_follow_weight ||
        REEL_PEEK(scene, fade, player.entity))
        return reel_player_fade(animator, handle, weight, 0);
    if (player.data->moves_rig) {
        if (!reel_rig_motion_gather(animator, reel_entity_parent(scene->manager, player.entity)))
            return REEL_NO_MEMORY(scene);
        REEL_GET(scene, motion_source, player.entity)->fade.to = weight;
    }
    const bool is_queued = player.data->was_moving && player.clock->anchor != scene->clock.now;
    if (!is_queued && weight != player.clock->weight)
        reel_island_queue(scene, reel_entity_parent(scene->manager, player.entity), false);
    player.clock->weight = weight;
    return REEL_OK;
}

reel_status reel_player_set_min_event_weight(reel_animator *animator, reel_player handle,
                                             float weight)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    REEL_TRY(reel_check_weight(&animator->scene, weight, false));
    if (animator->scene.has_notices)
        REEL_GET(&animator->scene, listener, player.entity)->min_event_weight = weight;
    return REEL_OK;
}

static uint32_t group_of(const reel_scene *scene, reel_entity player)
{
    const reel_fade *fade = REEL_PEEK(scene, fade, player);
    return fade ? fade->group : 0;
}

static int32_t layer_of(const reel_scene *scene, reel_entity player)
{
    const reel_player_layer *layer = REEL_PEEK(scene, player_layer, player);
    return layer ? layer->layer : 0;
}

/* The next player that a cross-fade to `chosen` fades out. */
static bool next_outgoing(const reel_scene *scene, reel_entity chosen, reel_player_ref *other)
{
    while (reel_player_next(scene, other))
        if (!reel_entity_equal(other->entity, chosen) && other->data->playback != REEL_STOPPED &&
            group_of(scene, other->entity) == group_of(scene, chosen) &&
            layer_of(scene, other->entity) == layer_of(scene, chosen))
            return true;
    return false;
}

/* A host may ask on every frame, as with a hover, so a fade that has run its course counts too. */
static bool is_chosen_already(const reel_scene *scene, const reel_player_ref *player,
                              const reel_cross_fade_desc *desc)
{
    const reel_fade *fade = REEL_PEEK(scene, fade, player->entity);
    if (!fade || !fade->is_crossing || fade->to != 1 || player->data->playback == REEL_PAUSED)
        return false;
    if (player->data->is_fading)
        return fade->duration == desc->duration &&
               memcmp(&fade->ease, &desc->ease, sizeof desc->ease) == 0;
    return !next_outgoing(scene, player->entity, (reel_player_ref[]){reel_players_of(player->rig)});
}

/* Whether a flush has been asked to show it. Whether one has done so must make no difference. */
static bool is_showing(const reel_scene *scene, const reel_player_data *player)
{
    return player->has_frame && player->framed_in != scene->clock.flushes;
}

static bool rig_shows_players(const reel_scene *scene, reel_entity rig)
{
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);)
        if (is_showing(scene, player.data))
            return true;
    return false;
}

static bool copy_targets(reel_scene *scene, reel_entity from, reel_player_ref *to)
{
    if (!reel_player_copy_layer(scene, from, to))
        return false;
    const reel_aliases *found = REEL_PEEK(scene, aliases, from);
    const reel_aliases aliases = found ? *found : (reel_aliases){0};
    for (size_t at = 0; at < aliases.list.count; at++)
        if (!reel_player_set_alias(scene, to, aliases.list.items[at]))
            return false;
    return true;
}

/* A finished player is about to start again, so another holds its last frame while that fades. */
static reel_status add_stand_in(reel_animator *animator, reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    const reel_root_motion *root = REEL_PEEK(scene, root_motion, player->entity);
    reel_player_desc desc = reel_player_defaults();
    desc.document = player->data->version->asset->document;
    desc.user = scene->has_notices ? REEL_PEEK(scene, listener, player->entity)->user : NULL;
    desc.root_motion = root ? root->node : NULL;
    reel_player_ref made;
    REEL_TRY(reel_player_add(animator, player->rig, player->data->sequence, &desc, &made));
    if (!REEL_PLAYER_NEED(scene, fade, &made) || !copy_targets(scene, player->entity, &made)) {
        reel_player_discard(scene, made.entity);
        return REEL_NO_MEMORY(scene);
    }
    reel_player_find(scene, player);
    REEL_GET(scene, fade, made.entity)->group = group_of(scene, player->entity);
    made.clock->playhead = player->clock->playhead;
    if (made.data->is_blend_space)
        *REEL_GET(scene, blend_point, made.entity) = *REEL_PEEK(scene, blend_point, player->entity);
    made.clock->weight = player->clock->weight;
    made.data->playback = REEL_FINISHED;
    made.data->started = player->data->started;
    made.data->is_stand_in = true;
    reel_player_end_change(animator, &made);
    made.data->framed_in = player->data->framed_in;
    /* It takes its share of the lifetimes before the other leaves them. A failure is made up later.
     */
    reel_history_update_spans(animator, player->rig);
    reel_player_find(scene, player);
    player->clock->weight = 0;
    return REEL_OK;
}

/* Where a player is to start from. */
typedef struct phase {
    reel_ticks time;
    bool includes_start;
    bool is_matched;
} phase;

/* The heaviest of the players that fade out, and of equals the last to start. */
static reel_player_ref find_leader(const reel_scene *scene, const reel_player_ref *chosen)
{
    reel_player_ref leader = {0};
    for (reel_player_ref at = reel_players_of(chosen->rig);
         next_outgoing(scene, chosen->entity, &at);)
        if (at.data->timeline != REEL_NO_INDEX &&
            (!leader.data || at.clock->weight > leader.clock->weight ||
             (at.clock->weight == leader.clock->weight && at.data->started > leader.data->started)))
            leader = at;
    return leader;
}

static reel_status match_phase(reel_scene *scene, const reel_player_ref *player, reel_sync sync,
                               phase *found)
{
    const reel_player_ref leader =
        sync != REEL_SYNC_NONE ? find_leader(scene, player) : (reel_player_ref){0};
    if (!leader.data || player->data->timeline == REEL_NO_INDEX)
        return REEL_OK;
    const reel_playhead *from = &leader.clock->playhead;
    const reel_playhead *to = &player->clock->playhead;
    const reel_timeline *theirs =
        reel_player_revision(leader.data)->timelines[leader.data->timeline];
    const reel_timeline *own =
        reel_player_revision(player->data)->timelines[player->data->timeline];
    *found = (phase){to->from, from->includes_start, true};
    if (sync == REEL_SYNC_MARKERS && reel_has_markers(theirs) && reel_has_markers(own)) {
        if (!reel_match_markers(theirs, reel_playhead_time(from), own, &found->time))
            return REEL_DENY(scene, REEL_ERROR_NOT_FOUND,
                             "\"%s\" and \"%s\" have no marker's name in common", theirs->name,
                             own->name);
    } else if (from->to > from->from) {
        found->time += (reel_ticks)reel_divide_nearest(
            (reel_wide)(reel_playhead_time(from) - from->from) * (to->to - to->from),
            from->to - from->from);
    }
    return REEL_OK;
}

static reel_status check_cross_fade(reel_scene *scene, const reel_cross_fade_desc *desc)
{
    REEL_TRY(reel_check_duration(desc->duration, "the fade's duration", &scene->error));
    REEL_TRY(reel_check_ease(desc->ease, "the fade's ease", &scene->error));
    return reel_check_choice(desc->sync, REEL_SYNC_MARKERS, "the fade's sync", &scene->error);
}

reel_status reel_player_cross_fade(reel_animator *animator, reel_player player, reel_ticks duration)
{
    reel_cross_fade_desc desc = reel_cross_fade_defaults();
    desc.duration = duration;
    return reel_player_cross_fade_with(animator, player, &desc);
}

reel_status reel_player_cross_fade_with(reel_animator *animator, reel_player handle,
                                        const reel_cross_fade_desc *desc)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    reel_cross_fade_desc wanted = reel_cross_fade_defaults();
    REEL_TRY(reel_desc_read(&wanted, desc, "reel_cross_fade_desc", &scene->error));
    REEL_TRY(check_cross_fade(scene, &wanted));
    if (is_chosen_already(scene, &player, &wanted))
        return REEL_OK;
    for (reel_player_ref at = reel_players_of(player.rig);
         next_outgoing(scene, player.entity, &at);)
        if (!REEL_PLAYER_NEED(scene, fade, &at) || !reel_player_begin_change(animator, &at))
            return REEL_NO_MEMORY(scene);
    reel_player_find(scene, &player);
    phase start = {0};
    REEL_TRY(match_phase(scene, &player, wanted.sync, &start));
    if (!REEL_PLAYER_NEED(scene, fade, &player))
        return REEL_NO_MEMORY(scene);
    if (player.data->playback == REEL_FINISHED && player.data->visibility == REEL_VISIBLE &&
        reel_player_takes_part(player.data) && wanted.duration > 0)
        REEL_TRY(add_stand_in(animator, &player));

    /* It starts from the pose that is showing, in which a new player has no part. */
    const bool shows = rig_shows_players(scene, player.rig);
    if (player.data->playback == REEL_STOPPED || (shows && !is_showing(scene, player.data)))
        player.clock->weight = 0;
    const bool starts_afresh = player.clock->weight == 0 ||
                               player.data->playback == REEL_FINISHED ||
                               !is_showing(scene, player.data);
    reel_player_resume(animator, &player);
    if (start.is_matched && starts_afresh) {
        reel_playhead_seek(&player.clock->playhead, start.time);
        player.clock->playhead.includes_start = start.includes_start;
    }
    reel_fade fade = {
        .duration = wanted.duration, .ease = wanted.ease, .to = 1, .is_crossing = true};
    begin_fade(animator, &player, fade);
    fade.to = 0;
    for (reel_player_ref at = reel_players_of(player.rig);
         next_outgoing(scene, player.entity, &at);) {
        if (shows && !is_showing(scene, at.data))
            at.clock->weight = 0;
        begin_fade(animator, &at, fade);
    }
    return REEL_OK;
}
