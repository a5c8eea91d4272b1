/** @file
 * Players: each plays one sequence on a rig. Players blend in the order in which they started.
 *
 * Threads and phases are as in reel/animator.h. What a call changes shows after the next flush.
 */
#ifndef REEL_PLAYER_H
#define REEL_PLAYER_H

#include <reel/rig.h>

REEL_BEGIN_DECLS

typedef enum reel_playback {
    REEL_PLAYING,
    REEL_PAUSED,  /**< It shows its time, which reel_animator_advance() leaves alone. */
    REEL_STOPPED, /**< It takes no part. */
    REEL_FINISHED /**< Its last pass has ended, and it holds its last frame. */
} reel_playback;

/** A hidden player holds the frame that it showed, and queues no update. */
typedef enum reel_visibility {
    REEL_VISIBLE,
    REEL_HIDDEN_RUNNING, /**< Its clock runs; events and its finished notice arrive on time. */
    REEL_HIDDEN_FROZEN   /**< Its clock waits. */
} reel_visibility;

typedef enum reel_ending {
    REEL_RESTORE, /**< What it animated returns to its base. */
    REEL_KEEP     /**< What it alone would show at this moment becomes the base. */
} reel_ending;

typedef enum reel_direction {
    REEL_FORWARD,
    REEL_BACKWARD
} reel_direction;

typedef struct reel_player_desc {
    size_t size;
    /** Where the sequence is; NULL for the rig's own document. Another's targets are found by name.
     */
    reel_document *document;
    reel_ticks time; /**< Where it starts; wrapped if it loops, and otherwise clamped. */
    reel_ratio rate; /**< 1/1. Below zero it plays backwards. */
    reel_loop loop;
    uint32_t passes;        /**< How many times a looping player goes through; zero for ever. */
    float weight;           /**< 1. */
    reel_playback playback; /**< REEL_PLAYING, or REEL_PAUSED or REEL_STOPPED. */
    reel_visibility visibility;
    uint32_t fade_group; /**< Cross-fades are between players of one rig, layer and group. */
    /** A node whose translation and rotation the player leaves alone and reports as root motion. */
    const char *root_motion;
    void *user;             /**< Comes back in its notices. */
    float min_event_weight; /**< See reel_player_set_min_event_weight(). */
    int32_t layer;          /**< See reel_player_set_layer(). */
    reel_blend blend;       /**< See reel_player_set_layer(). */
    uint32_t padding;       /**< Unused. */
    const char *mask;       /**< See reel_player_set_mask(). */
} reel_player_desc;

static inline reel_player_desc reel_player_defaults(void)
{
    reel_player_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.rate.numerator = desc.rate.denominator = 1;
    desc.weight = 1;
    return desc;
}
REEL_API reel_status reel_player_desc_init(reel_player_desc *desc, size_t size);

/** Makes a player, which by default plays the sequence once from its start. `desc` and `player` may
 * be NULL. It lives until it or its rig is destroyed. */
REEL_API reel_status reel_player_create(reel_animator *animator, reel_rig rig,
                                        reel_sequence sequence, const reel_player_desc *desc,
                                        reel_player *player);

/** Stops it, restoring. The handle is stale at once; notices that were due still arrive. */
REEL_API reel_status reel_player_destroy(reel_animator *animator, reel_player player);

/** @name Transport
 * @{ */

/** Resumes a paused player, starts a stopped one, and starts a finished one again. */
REEL_API reel_status reel_player_play(reel_animator *animator, reel_player player);

/** Plays in that direction from wherever it is, and stays finished if it is at that end already.
 * So a host can say on every frame which way a hover or a drawer should be going. A stopped player
 * that is at that end stays stopped. */
REEL_API reel_status reel_player_play_toward(reel_animator *animator, reel_player player,
                                             reel_direction direction);

/** Pauses it. A stopped player starts, paused. */
REEL_API reel_status reel_player_pause(reel_animator *animator, reel_player player);

/** Stops it and rewinds: to the end of its range if it was given a rate below zero or reversed, and
 * otherwise to the start, whichever way reel_player_play_toward() last sent it. */
REEL_API reel_status reel_player_stop(reel_animator *animator, reel_player player,
                                      reel_ending ending);

/** Jumps to a time, clamped to its range, firing no event. A finished player becomes paused. */
REEL_API reel_status reel_player_seek(reel_animator *animator, reel_player player, reel_ticks time);

/** Moves one player, playing or paused, by `step` times its rate, firing events on the way. */
REEL_API reel_status reel_player_advance(reel_animator *animator, reel_player player,
                                         reel_ticks step);

/** Moves a playing or paused player straight to a time in its range, firing events on the way. */
REEL_API reel_status reel_player_play_to(reel_animator *animator, reel_player player,
                                         reel_ticks time);

REEL_API reel_status reel_player_set_rate(reel_animator *animator, reel_player player,
                                          reel_ratio rate);

/** Plays the other way from here, at the same speed. A finished player plays again. */
REEL_API reel_status reel_player_reverse(reel_animator *animator, reel_player player);

/** Plays only from `from` to `to`, which may be REEL_SEQUENCE_END. */
REEL_API reel_status reel_player_set_range(reel_animator *animator, reel_player player,
                                           reel_ticks from, reel_ticks to);

/** `passes` counts from the present one; zero loops for ever. */
REEL_API reel_status reel_player_set_loop(reel_animator *animator, reel_player player,
                                          reel_loop loop, uint32_t passes);

/** @}
 * @name Weights
 * Fades run in the host's time, paused or not. A new one starts from the weight that is reached.
 * @{ */

/** Moves its weight to `weight` in a straight line over `duration`. A weight is finite, and only an
 * additive player's may be negative. */
REEL_API reel_status reel_player_fade(reel_animator *animator, reel_player player, float weight,
                                      reel_ticks duration);

/** Sets its weight, and ends any fade. */
REEL_API reel_status reel_player_set_weight(reel_animator *animator, reel_player player,
                                            float weight);

/** The player drops the events that it passes while it weighs less than `weight`; 0 by default. */
REEL_API reel_status reel_player_set_min_event_weight(reel_animator *animator, reel_player player,
                                                      float weight);

/** Plays this player and fades it to 1, while the others of its rig, layer and fade group fade to 0
 * and stop; those have weight 1 when next played. It starts from the pose that is showing, so a
 * player that is stopped, finished or new since the last flush starts from 0. Asking again for the
 * fade that is running changes nothing. */
REEL_API reel_status reel_player_cross_fade(reel_animator *animator, reel_player player,
                                            reel_ticks duration);

typedef struct reel_cross_fade_desc {
    size_t size;
    reel_ticks duration;
    reel_ease ease; /**< Of the weights; what overshoots is cut off. Linear by default. */
    /** A player that comes in from no weight starts in phase with the heaviest that it replaces. */
    reel_sync sync;
    uint32_t padding; /**< Unused. */
} reel_cross_fade_desc;

static inline reel_cross_fade_desc reel_cross_fade_defaults(void)
{
    reel_cross_fade_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_cross_fade_desc_init(reel_cross_fade_desc *desc, size_t size);

/** As reel_player_cross_fade(), with an ease or in phase. REEL_SYNC_MARKERS fails with
 * REEL_ERROR_NOT_FOUND if both sequences have markers, and no name in common. */
REEL_API reel_status reel_player_cross_fade_with(reel_animator *animator, reel_player player,
                                                 const reel_cross_fade_desc *desc);

/** @}
 * @name Blend spaces
 * @{ */

/** Moves the player of a blend space to a point: one float for each of the space's dimensions. It
 * keeps its phase, and takes the pace of the clips there. It is cheap to call on every frame. */
REEL_API reel_status reel_player_set_parameters(reel_animator *animator, reel_player player,
                                                const float *parameters, size_t count);
REEL_API reel_status reel_player_get_parameters(reel_animator *animator, reel_player player,
                                                float *parameters, size_t count);

/** @}
 * @name Layers
 * @{ */

/** Weighs what it writes by the mask of that name, from its own document or else from its rig's.
 * NULL for none. */
REEL_API reel_status reel_player_set_mask(reel_animator *animator, reel_player player,
                                          const char *mask);

/** Lays it over all players of a lower `layer`, whatever their sections' biases. Unless `blend` is
 * absolute, it replaces that of the player's absolute sections. REEL_BLEND_ADDITIVE_FROM_BASE adds
 * the difference from the sequence's start. Changing `blend` undoes reel_player_set_reference(). */
REEL_API reel_status reel_player_set_layer(reel_animator *animator, reel_player player,
                                           int32_t layer, reel_blend blend);

/** Has an additive player add its difference from the pose that a sequence of its document shows at
 * `time`. A zeroed or removed `sequence` stands for the document's base values. */
REEL_API reel_status reel_player_set_reference(reel_animator *animator, reel_player player,
                                               reel_sequence sequence, reel_ticks time);

/** @}
 * @name Saving work
 * @{ */

REEL_API reel_status reel_player_set_visibility(reel_animator *animator, reel_player player,
                                                reel_visibility visibility);

/** Shows a new frame only once in every `interval` of the host's time; zero for every advance.
 * A notice cuts an interval short, since it comes after its values. */
REEL_API reel_status reel_player_set_update_interval(reel_animator *animator, reel_player player,
                                                     reel_ticks interval);

/** @}
 * @name Targets
 * A name in the sequence means the target of that name in the player's rig, unless it is bound.
 * @{ */

/** Makes `name` mean `target` of `rig`, any rig of the animator. With a zeroed rig, and once that
 * rig is destroyed, the name means nothing and its tracks are skipped. */
REEL_API reel_status reel_player_bind(reel_animator *animator, reel_player player, const char *name,
                                      reel_rig rig, const char *target);

/** Gives `name` its usual meaning again. */
REEL_API reel_status reel_player_unbind(reel_animator *animator, reel_player player,
                                        const char *name);

/** Tells `log` of each property that the sequence or one beneath it animates, and that has no
 * counterpart of the same type to write to. A constraint's nodes count as their translations. `log`
 * and `count` may be NULL. */
REEL_API reel_status reel_player_unresolved(reel_animator *animator, reel_player player,
                                            const reel_log *log, size_t *count);

/** @}
 * @name Asking
 * @{ */

typedef struct reel_player_state {
    size_t size;
    reel_ticks time;
    reel_ratio rate;
    float weight;
    reel_playback playback;
    reel_visibility visibility;
    bool fading;
    /** Root motion over the last step, unweighted, in the root's own frame at that step's start. */
    float root_translation[3];
    float root_rotation[4];
    uint32_t padding; /**< Unused. */
} reel_player_state;

/** Empty, and ready to be filled. Any thread. */
static inline reel_player_state reel_player_state_defaults(void)
{
    reel_player_state state;
    memset(&state, 0, sizeof state);
    state.size = sizeof state;
    return state;
}
REEL_API reel_status reel_player_state_init(reel_player_state *state, size_t size);

/** Fills `state` with the player as it stands. */
REEL_API reel_status reel_player_get(reel_animator *animator, reel_player player,
                                     reel_player_state *state);

/** @} */

REEL_END_DECLS

#endif
