/* Getting a player's present moment to its island's next update. */
#include "systems/evaluate/parts.h"
#include "systems/player/player.h"
#include "systems/rig/island.h"

reel_frame reel_player_frame(const reel_player_data *player)
{
    if (player->extras && (player->visibility != REEL_VISIBLE || player->extras->interval > 0))
        return player->extras->held;
    return (reel_frame){reel_playhead_time(&player->playhead), player->weight};
}

bool reel_player_is_steady(const reel_player_data *player, reel_frame frame, float planned_weight)
{
    return frame.time >= player->steady.from && frame.time <= player->steady.to &&
           (player->playhead.direction < 0) == player->planned_backward &&
           (!player->planned_for_weight || frame.weight == planned_weight);
}

static void touch(reel_animator *animator, reel_entity entity)
{
    reel_island_touch(animator,
                      reel_rig_peek(animator, reel_entity_parent(animator->manager, entity)));
}

void reel_player_show(reel_animator *animator, reel_entity entity, reel_player_data *player)
{
    if (player->visibility != REEL_VISIBLE || player->playback == REEL_STOPPED)
        return;
    const reel_frame frame = {reel_playhead_time(&player->playhead), player->weight};
    player->has_frame = true;
    if (player->extras)
        player->extras->held = frame;

    reel_instance *instance =
        reel_entity_get_mut(animator->manager, entity, animator->components.instance);
    if (player->is_direct && reel_player_is_steady(player, frame, instance->weight)) {
        *instance = (reel_instance){frame.time, frame.weight};
        reel_runner_queue_units(animator->runner, &player->unit, 1, false);
    } else {
        player->is_direct =
            false; /* or it might step back into a span planned for another weight */
        touch(animator, entity);
    }
}

void reel_player_forget_plan(reel_player_data *player)
{
    player->steady = REEL_NO_SPAN;
    player->is_direct = false;
}

void reel_player_replan(reel_animator *animator, reel_entity entity, reel_player_data *player)
{
    reel_player_forget_plan(player);
    touch(animator, entity);
}
