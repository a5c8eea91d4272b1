/* A player's state. What it shows reaches the systems through its reel_instance, which is a
 * snapshot: a plan writes it, or an advance does when no plan is needed. */
#ifndef REEL_PLAYER_PLAYER_H
#define REEL_PLAYER_PLAYER_H

#include "systems/animator/state.h"
#include "systems/timeline/root_motion.h"

/* A straight line from the weight at `start`, in the host's time. */
typedef struct reel_fade {
    reel_ticks start, duration;
    float from, to;
    bool is_running;
    bool is_crossing; /* part of a cross-fade: if it ends at zero, the player stops */
} reel_fade;

/* What a name in the sequence means. Each string is its document's. */
typedef struct reel_alias {
    const char *name;
    reel_entity rig;
    const char *target; /* good only while that rig lives */
} reel_alias;

/* A moment of a player, as it is to be shown. */
typedef struct reel_frame {
    reel_ticks time;
    float weight;
} reel_frame;

typedef struct reel_player_extras {
    void *user;
    reel_fade fade;
    uint32_t fade_group;
    reel_frame held; /* the last that it showed, for when it is hidden or has an interval */
    reel_ticks interval;
    reel_ticks shown_at;
    size_t timer;
    reel_letter *overflow; /* the undelivered one that further drops are added to */
    const char *mask;
    REEL_ARRAY(reel_alias) aliases;
    const char *root_motion;
    reel_motion motion;
    uint64_t moved_in; /* the advance that `motion` belongs to */
} reel_player_extras;

typedef struct reel_player_data {
    reel_playhead playhead;
    reel_span steady;      /* the times for which its planned sections are right */
    reel_ticks anchor;     /* the host's time that the playhead stands for */
    reel_unit unit;        /* its island's, while it is direct */
    reel_edition *edition; /* that its sections come from */
    reel_player_extras *extras;
    uint64_t started;
    reel_sequence sequence;
    uint32_t timeline; /* in the source's latest edition; REEL_NO_INDEX if an edit removed it */
    float weight;
    uint8_t playback;   /* a reel_playback */
    uint8_t visibility; /* a reel_visibility */
    bool is_simple;     /* a step within a pass only moves the playhead and shows it */
    bool is_direct : 1; /* its instance may be written without a plan: no update outlasts a flush */
    bool has_frame : 1; /* it has been shown since it started */
    bool is_retired : 1;   /* destroyed, as far as the host can tell; the next plan removes it */
    bool is_reordered : 1; /* it has started since its island was planned */
    bool is_turned : 1;    /* reel_player_play_toward() has negated the rate that it was given */
    bool planned_backward : 1;
    bool planned_for_weight : 1; /* another weight could make other sections count */
} reel_player_data;

#define REEL_NO_SPAN ((reel_span){1, 0})

static inline const reel_player_data *reel_player_peek(const reel_animator *animator,
                                                       reel_entity player)
{
    return reel_entity_get(animator->manager, player, animator->components.player);
}

static inline reel_player_data *reel_player_at(reel_animator *animator, reel_entity player)
{
    return reel_entity_get_mut(animator->manager, player, animator->components.player);
}

static inline const reel_edition *reel_player_latest(const reel_player_data *player)
{
    return player->edition->source->latest;
}

static inline size_t reel_player_alias_count(const reel_player_data *player)
{
    return player->extras ? player->extras->aliases.count : 0;
}

static inline bool reel_player_is_fading(const reel_player_data *player)
{
    return player->extras && player->extras->fade.is_running;
}

/* Whether the host's time moves its playhead. */
static inline bool reel_player_is_running(const reel_player_data *player)
{
    return player->playback == REEL_PLAYING && player->visibility != REEL_HIDDEN_FROZEN &&
           player->timeline != REEL_NO_INDEX;
}

static inline bool reel_player_takes_part(const reel_player_data *player)
{
    return player->has_frame && player->timeline != REEL_NO_INDEX;
}

/* Goes through a rig's players, apart from the retired. */
typedef struct reel_player_cursor {
    reel_entity entity;
    reel_player_data *data;
    reel_entity next;
} reel_player_cursor;

static inline reel_player_cursor reel_players_of(const reel_animator *animator, reel_entity rig)
{
    return (reel_player_cursor){.next = reel_entity_first_child(animator->manager, rig)};
}

bool reel_player_next(const reel_animator *animator, reel_player_cursor *cursor);

/* player.c */

/* How a call that changes a player begins. It refuses the wrong phase and a stale handle, and
 * brings the player up to date with its document and with the host's time. */
reel_status reel_player_open(reel_animator *animator, reel_player player, reel_player_data **data);
reel_status reel_player_check_weight(reel_animator *animator, float weight);
reel_status reel_player_check_rate(reel_animator *animator, reel_ratio rate);
reel_status reel_player_check_loop(reel_animator *animator, reel_loop loop);
reel_status reel_player_check_visibility(reel_animator *animator, reel_visibility visibility);

/* NULL if memory ran out. */
reel_player_extras *reel_player_need_extras(reel_animator *animator, reel_player_data *player);

/* Frees what the component holds. */
void reel_player_release(reel_animator *animator, reel_player_data *player);

/* Destroys its entity, with everything beneath it. */
reel_status reel_player_remove(reel_animator *animator, reel_entity entity);

/* show.c */

/* What its next update is to show. */
reel_frame reel_player_frame(const reel_player_data *player);

/* Whether its planned sections are right for a frame, given the weight that they were planned for.
 */
bool reel_player_is_steady(const reel_player_data *player, reel_frame frame, float planned_weight);

/* Queues an update that shows it as it is now, unless it is hidden or stopped. */
void reel_player_show(reel_animator *animator, reel_entity entity, reel_player_data *player);

/* Has its next update look for its sections anew. */
void reel_player_forget_plan(reel_player_data *player);

/* The same, and queues that update. */
void reel_player_replan(reel_animator *animator, reel_entity entity, reel_player_data *player);

/* sleep.c */

/* Has each advance step it. Structural, so `*player` is found again. */
reel_status reel_player_wake(reel_animator *animator, reel_entity entity,
                             reel_player_data **player);

/* Makes sure that it can have a timer. */
bool reel_player_reserve_timer(reel_animator *animator, const reel_player_data *player,
                               size_t more);

/* To be called after any change to it: sees what stepping it needs, and whether it may sleep. */
bool reel_player_review(reel_animator *animator, reel_entity entity, reel_player_data *player);

/* The same, and puts it to sleep if it may. Structural. */
void reel_player_settle(reel_animator *animator, reel_entity entity);

/* step.c */

/* Moves its playhead to `moved`, and sends what happened on the way. */
reel_status reel_player_travel(reel_animator *animator, reel_entity entity,
                               reel_player_data *player, const reel_playhead *moved,
                               const reel_travel *travel);

/* Moves its playhead and its fade on to the host's present time. */
reel_status reel_player_catch_up(reel_animator *animator, reel_entity entity,
                                 reel_player_data *player);

/* Its whole part in an advance. */
reel_status reel_player_step(reel_animator *animator, reel_entity entity, reel_player_data *player);

/* transport.c */

/* Puts it last in the order of blending, with the playback given. It must be awake to play. */
void reel_player_start(reel_animator *animator, reel_player_data *player, reel_playback playback);

/* Plays it, as reel_player_play() does. It must be awake. */
void reel_player_resume(reel_animator *animator, reel_player_data *player);

/* Stops it, restoring. */
void reel_player_halt(reel_animator *animator, reel_entity entity, reel_player_data *player);

/* targets.c */

/* Both give NULL if there is none. */
const reel_layout_mask *reel_mask_named(const reel_layout *layout, const char *name);
const reel_alias *reel_player_alias(const reel_player_data *player, const char *name);

/* keep.c */

/* Makes what it alone shows now the base of the rigs that it animates. */
reel_status reel_player_keep(reel_animator *animator, reel_entity entity);

/* edits.c */

/* Before a source moves on: brings its sleeping players up to the present. */
bool reel_players_expect_edit(reel_animator *animator, const reel_source *source);

/* After it has: finds their sequences again, and queues the visible ones. */
void reel_players_follow_edit(reel_animator *animator, const reel_source *source);

/* Has every player look for its sections anew. */
void reel_players_replan(reel_animator *animator);

#endif
