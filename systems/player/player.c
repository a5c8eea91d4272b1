/* A player's life, and what it can be asked. */
#include "systems/player/player.h"

#include "systems/rig/island.h"

#include <math.h>

reel_status reel_player_check_weight(reel_animator *animator, float weight)
{
    if (!isfinite(weight) || weight < 0)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "the weight is negative or not finite");
    return REEL_OK;
}

reel_status reel_player_check_rate(reel_animator *animator, reel_ratio rate)
{
    if (rate.denominator <= 0 || rate.numerator == INT32_MIN)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "%ld/%ld is no rate", (long)rate.numerator,
                         (long)rate.denominator);
    return REEL_OK;
}

reel_status reel_player_check_loop(reel_animator *animator, reel_loop loop)
{
    if ((unsigned)loop > REEL_LOOP_PING_PONG)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "%d is no way to loop", (int)loop);
    return REEL_OK;
}

reel_status reel_player_check_visibility(reel_animator *animator, reel_visibility visibility)
{
    if ((unsigned)visibility > REEL_HIDDEN_FROZEN)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "%d is no visibility", (int)visibility);
    return REEL_OK;
}

bool reel_player_next(const reel_animator *animator, reel_player_cursor *cursor)
{
    while (cursor->next.serial != 0) {
        cursor->entity = cursor->next;
        cursor->next = reel_entity_next_sibling(animator->manager, cursor->entity);
        cursor->data =
            reel_entity_get_mut(animator->manager, cursor->entity, animator->components.player);
        if (cursor->data && !cursor->data->is_retired)
            return true;
    }
    return false;
}

static reel_status find(reel_animator *animator, reel_player player, reel_player_data **data)
{
    *data = reel_player_at(animator, reel_player_entity(player));
    if (!*data || !(*data)->edition || (*data)->is_retired) /* an observer may ask too soon */
        return REEL_DENY(animator, REEL_ERROR_STALE, "player " REEL_HANDLE_FORMAT " does not exist",
                         REEL_HANDLE_ARGUMENTS(player));
    return REEL_OK;
}

reel_status reel_player_open(reel_animator *animator, reel_player player, reel_player_data **data)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_TRY(find(animator, player, data));
    if (!reel_source_follow(animator, (*data)->edition->source) ||
        !reel_player_reserve_timer(animator, *data, 1))
        return REEL_NO_MEMORY(animator);
    return reel_player_catch_up(animator, reel_player_entity(player), *data);
}

reel_player_extras *reel_player_need_extras(reel_animator *animator, reel_player_data *player)
{
    if (!player->extras) {
        const reel_frame frame = reel_player_frame(player);
        player->extras = reel_slabs_take_zeroed(&animator->slabs, sizeof *player->extras);
        if (player->extras)
            player->extras->held = frame;
    }
    return player->extras;
}

void reel_player_release(reel_animator *animator, reel_player_data *player)
{
    if (player->extras) {
        reel_timers_clear(&animator->timers, &player->extras->timer);
        REEL_ARRAY_RELEASE(&animator->allocator, &player->extras->aliases);
        reel_slabs_give(&animator->slabs, player->extras, sizeof *player->extras);
    }
    reel_edition_release(animator, player->edition);
}

reel_status reel_player_remove(reel_animator *animator, reel_entity entity)
{
    reel_player_data gone = *reel_player_peek(animator, entity);
    REEL_TRY(
        reel_from_manager(animator, reel_entity_destroy(animator->manager, entity, REEL_BOTH)));
    reel_player_release(animator, &gone);
    return REEL_OK;
}

static reel_status check_desc(reel_animator *animator, const reel_player_desc *desc)
{
    REEL_TRY(reel_animator_check_time(animator, desc->time, "the time to start at"));
    REEL_TRY(reel_player_check_rate(animator, desc->rate));
    REEL_TRY(reel_player_check_loop(animator, desc->loop));
    REEL_TRY(reel_player_check_weight(animator, desc->weight));
    if ((unsigned)desc->playback > REEL_STOPPED)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT,
                         "a player begins playing, paused or stopped");
    return reel_player_check_visibility(animator, desc->visibility);
}

static reel_status fill_extras(reel_animator *animator, reel_player_data *player,
                               const reel_player_desc *desc)
{
    if (!desc->user && desc->fade_group == 0 && !desc->root_motion &&
        desc->visibility == REEL_VISIBLE)
        return REEL_OK;
    reel_player_extras *extras = reel_player_need_extras(animator, player);
    if (!extras || !reel_player_reserve_timer(animator, player, 1))
        return REEL_NO_MEMORY(animator);
    extras->user = desc->user;
    extras->fade_group = desc->fade_group;
    extras->motion.rotation[3] = 1;
    if (!desc->root_motion)
        return REEL_OK;

    const reel_layout *layout = player->edition->layout;
    const uint32_t target = reel_layout_find_node_target(layout, desc->root_motion);
    if (target == REEL_NO_INDEX)
        return REEL_DENY(animator, REEL_ERROR_NOT_FOUND, "there is no node \"%s\" for root motion",
                         desc->root_motion);
    extras->root_motion = layout->targets[target].name;
    return REEL_OK;
}

static reel_status add_entity(reel_animator *animator, reel_entity rig, reel_player_data *player,
                              const reel_player_desc *desc, reel_entity *entity)
{
    const reel_revision *revision = player->edition->revision;
    player->timeline = reel_revision_find(revision, player->sequence);
    if (player->timeline == REEL_NO_INDEX)
        return REEL_DENY(animator, REEL_ERROR_STALE,
                         "the document has no such sequence, or has not committed it");
    player->playhead = reel_playhead_make(revision->timelines[player->timeline]->duration,
                                          desc->time, desc->rate, desc->loop, desc->passes);
    REEL_TRY(fill_extras(animator, player, desc));

    const bool is_awake = desc->playback == REEL_PLAYING && desc->visibility != REEL_HIDDEN_FROZEN;
    const reel_archetype archetype =
        is_awake ? animator->archetypes.awake_player : animator->archetypes.sleeping_player;
    animator->scatter.strays++;
    animator->is_sealed = true;
    const reel_status status = reel_entity_create(animator->manager, archetype, rig, entity);
    animator->is_sealed = false;
    return reel_from_manager(animator, status);
}

reel_status reel_player_create(reel_animator *animator, reel_rig rig, reel_sequence sequence,
                               const reel_player_desc *desc, reel_player *player)
{
    reel_rig_data *owner = NULL;
    reel_player_desc wanted = reel_player_defaults();
    REEL_TRY(reel_rig_open(animator, rig, &owner));
    REEL_TRY(reel_desc_read(&wanted, desc, "reel_player_desc", &animator->error));
    REEL_TRY(check_desc(animator, &wanted));

    reel_document *document = wanted.document ? wanted.document : owner->edition->source->document;
    reel_player_data made = {.edition = reel_edition_open(animator, document),
                             .steady = REEL_NO_SPAN,
                             .anchor = animator->now,
                             .sequence = sequence,
                             .weight = wanted.weight,
                             .playback = REEL_STOPPED,
                             .visibility = (uint8_t)wanted.visibility};
    if (!made.edition)
        return REEL_NO_MEMORY(animator);
    reel_entity entity = REEL_NO_ENTITY;
    const reel_status status = add_entity(animator, reel_rig_entity(rig), &made, &wanted, &entity);
    if (status != REEL_OK) {
        reel_player_release(animator, &made);
        return status;
    }

    reel_player_data *data = reel_player_at(animator, entity);
    *data = made;
    if (wanted.playback != REEL_STOPPED)
        reel_player_start(animator, data, wanted.playback);
    reel_player_show(animator, entity, data);
    reel_player_settle(animator, entity);
    if (player)
        *player = (reel_player){entity.index, entity.serial};
    return REEL_OK;
}

reel_status reel_player_destroy(reel_animator *animator, reel_player player)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_TRY(find(animator, player, &data));
    const reel_entity entity = reel_player_entity(player);
    /* An update under way may still need its sections, so the entity outlives the handle. */
    data->is_retired = true;
    reel_player_halt(animator, entity, data);
    reel_player_replan(animator, entity, data);
    if (reel_player_alias_count(data) > 0)
        reel_island_loosen(reel_rig_peek(animator, reel_entity_parent(animator->manager, entity)));
    reel_player_settle(animator, entity);
    return REEL_OK;
}

/* A sleeping player's playhead is behind, but nothing happens on the way to the present. */
static reel_ticks present_time(const reel_animator *animator, const reel_player_data *player)
{
    reel_playhead playhead = player->playhead;
    reel_ticks lag = reel_player_is_running(player) ? animator->now - player->anchor : 0;
    for (; lag > 0; lag -= REEL_TICKS_MAX)
        reel_playhead_advance(&playhead, lag < REEL_TICKS_MAX ? lag : REEL_TICKS_MAX);
    return reel_playhead_time(&playhead);
}

reel_status reel_player_get(reel_animator *animator, reel_player player, reel_player_state *state)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_animator_check_readable(animator));
    REEL_TRY(find(animator, player, &data));
    reel_player_state whole = {.size = sizeof whole,
                               .time = present_time(animator, data),
                               .rate = reel_playhead_rate(&data->playhead),
                               .weight = data->weight,
                               .playback = (reel_playback)data->playback,
                               .visibility = (reel_visibility)data->visibility,
                               .fading = reel_player_is_fading(data),
                               .root_rotation = {0, 0, 0, 1}};
    const reel_player_extras *extras = data->extras;
    if (extras && extras->root_motion && extras->moved_in == animator->advances) {
        memcpy(whole.root_translation, extras->motion.translation, sizeof whole.root_translation);
        memcpy(whole.root_rotation, extras->motion.rotation, sizeof whole.root_rotation);
    }
    return reel_desc_write(state, &whole, "reel_player_state", &animator->error);
}
