/* Getting a change of a rig or a player to its island's next update. */
#ifndef REEL_PLAYBACK_UPDATES_H
#define REEL_PLAYBACK_UPDATES_H

#include "systems/playback/animator.h"
#include "systems/scene/rig.h"

/* The rig's level of detail, if that makes changes wait. None do until its first interval ends. */
static inline const reel_detail *reel_rig_waits(const reel_scene *scene, reel_entity rig)
{
    const reel_detail *detail = REEL_PEEK(scene, detail, rig);
    return detail && detail->interval > 0 && detail->updates > 0 ? detail : NULL;
}

/* Queues the rig's island, to be planned first if `prepare` is set. */
void reel_rig_update_now(reel_animator *animator, reel_entity rig, bool prepare);

/* The same for a change made at `time`, unless the rig's level of detail makes it wait. */
void reel_rig_update(reel_animator *animator, reel_entity rig, reel_ticks time, bool prepare);

/* Has the island's history worked out in the first flush at or after a time, which may be never. */
void reel_rig_wake_at(reel_animator *animator, reel_entity rig, reel_ticks time);

/* The same, and notes that some of that history is due by then. */
void reel_rig_due_at(reel_animator *animator, reel_entity rig, reel_ticks time);

/* If a visible player has an interval, makes its present moment the frame that it holds. */
void reel_player_hold_frame(const reel_scene *scene, const reel_player_ref *player);

/* Has the next update show a player's present moment, if it is visible. */
void reel_player_show(reel_animator *animator, const reel_player_ref *player);

/* Stops a player, and takes it out of its rig's next update. */
void reel_player_remove_from_pose(reel_animator *animator, const reel_player_ref *player);

/* Whether a player's parts are right for a frame. */
static inline bool reel_player_is_steady(const reel_player_data *player, reel_held_frame frame)
{
    return reel_span_holds(player->steady, frame.time) &&
           !(player->parts_follow_weight && (frame.weight != 1 || player->is_fading));
}

/* How far a player has to go to show a time outside a span, or to end its pass. */
static inline reel_wide reel_player_distance_out(const reel_player_ref *player, reel_span span)
{
    return reel_playhead_distance_out(&player->clock->playhead, span.from, span.to, 1);
}

/* The host's time at which a running player has gone a distance, or REEL_NEVER. */
static inline reel_ticks reel_player_time_to_go(const reel_player_ref *player, reel_wide distance)
{
    const reel_ticks wait = reel_playhead_wait(&player->clock->playhead, distance);
    return wait == REEL_NEVER ? wait : player->clock->anchor + wait;
}

/* The host's time until which the clock system can move a player with no plan and no history. */
reel_ticks reel_player_live_until(const reel_player_ref *player);

#endif
