/** @file
 * For hosts that add systems of their own to the animator's: a look-at, or a new kind of track.
 *
 * The animator registers the systems below, in that order. All have unit scope; the first two are
 * in the instantiate phase, and the rest in the evaluate phase. A host orders its own among them by
 * name, and can switch any of those in the evaluate phase off.
 *
 * A rig is an entity, and the parent of its players. A player is the parent of its active sections
 * and sub-sequence instances, and those of theirs. A host may add its own components to any of
 * them, but leaves creating, reparenting and destroying them to the animator.
 */
#ifndef REEL_EXTEND_H
#define REEL_EXTEND_H

#include <reel/player.h>
#include <reel/unit.h>

REEL_BEGIN_DECLS

#define REEL_SYSTEM_HISTORY "reel.history" /**< Works out events, finishes and other notices. */
#define REEL_SYSTEM_INSTANTIATE "reel.instantiate" /**< Makes an entity of each active section. */
#define REEL_SYSTEM_FADE "reel.fade"         /**< Writes the weight of each player that fades. */
#define REEL_SYSTEM_CLOCK "reel.clock"       /**< Writes each player's time. */
#define REEL_SYSTEM_CLIP "reel.clip"         /**< Writes blend space clips' times and weights. */
#define REEL_SYSTEM_NEST "reel.nest"         /**< Writes each sub-sequence's time and weight. */
#define REEL_SYSTEM_CUE "reel.cue"           /**< Writes each reel_cue. */
#define REEL_SYSTEM_SAMPLE "reel.sample"     /**< Reads the keys of each active section. */
#define REEL_SYSTEM_ROOT "reel.root"         /**< Applies root motion to the samples. */
#define REEL_SYSTEM_SUBTRACT "reel.subtract" /**< Subtracts additive players' reference poses. */
#define REEL_SYSTEM_TWEEN "reel.tween"       /**< Writes the bases that tweens move. */
#define REEL_SYSTEM_BLEND "reel.blend"       /**< Writes each rig's values. */
#define REEL_SYSTEM_INTERPOLATE "reel.interpolate" /**< Mixes the updates of a level of detail. */
#define REEL_SYSTEM_WORLD "reel.world"             /**< Writes each rig's matrices. */
#define REEL_SYSTEM_CONSTRAIN "reel.constrain"     /**< Applies the constraint tracks. */
#define REEL_SYSTEM_PUBLISH "reel.publish"         /**< Hands values and matrices to the host. */
#define REEL_SYSTEM_SKIN "reel.skin"               /**< Writes the skins that are bound. */

/** A rig's results while they are being made. For use inside systems only. It never grows.
 *
 * Nodes come first in `values`, eight at a time, as ten rows of eight floats: translation x, y, z,
 * rotation x, y, z, w, and scale x, y, z. reel_rig_slot() finds any property. */
typedef struct reel_pose {
    float *values;
    reel_matrix *matrices;
} reel_pose;

/** Component c of a float or rotation property is `values[offset + c * stride]`. */
typedef struct reel_slot {
    uint32_t offset;
    uint32_t stride;
    uint32_t count;
    uint32_t node; /**< The index of its target's matrix, or UINT32_MAX. */
} reel_slot;

/** An active section of a host's track, as a system sees it. It never grows. */
typedef struct reel_cue {
    reel_player player;
    reel_section section;
    float weight;        /**< With its ramps, and its ancestors' and its player's weights. */
    reel_ticks time;     /**< Since the section's start. */
    reel_ticks duration; /**< Of the section. */
    int64_t bias;
    const char *data; /**< The section's; good while the system runs. */
} reel_cue;

/** The component of every rig that holds its reel_pose. */
REEL_API reel_component reel_animator_pose_component(const reel_animator *animator);

/** The component of every active section that holds its samples. A system that calls
 * reel_pose_input() lists it as an optional term that it reads. */
REEL_API reel_component reel_animator_samples_component(const reel_animator *animator);

/** One section's part in a rig's pose, before blending. It never grows. */
typedef struct reel_input {
    reel_entity section;
    float weight; /**< With its ramps and its ancestors'. At zero it has no samples. */
    reel_blend blend;
    bool opens_layer; /**< The inputs before it are in lower layers. */
} reel_input;

/** From a system after REEL_SYSTEM_SAMPLE: one of a rig's inputs, in the order of blending. False
 * past the last. Unless `values` is NULL, its samples replace what they animate in that pose. */
REEL_API bool reel_pose_input(const reel_animator *animator, const reel_context *context,
                              reel_entity rig, size_t index, reel_input *input, float *values);

/** A rig's base values, laid out as reel_pose::values, or NULL if the entity is no rig. `floats`
 * gets how many there are, unless it is NULL. */
REEL_API const float *reel_pose_base(const reel_animator *animator, reel_entity rig,
                                     size_t *floats);

/** @name Changing a pose
 * For a system after REEL_SYSTEM_WORLD and before REEL_SYSTEM_PUBLISH that writes the pose
 * component, about a rig of the island that it is running on. These are the constraint tracks' own
 * solvers. They change values and matrices, and what is beneath the node or hangs from it follows.
 *
 * `node` is the index of a matrix. Points and directions are in `space`, whichever the rig's
 * matrices are in. `weight` mixes the pose without and with the change, from 0 to 1. They give
 * REEL_ERROR_ARGUMENT, with no message, for a node that is missing, was dropped by a level of
 * detail or cannot move so, and for a number that is not finite.
 * @{ */

/** Gives the node's matrix as the systems so far have left it. */
REEL_API reel_status reel_pose_get(const reel_animator *animator, reel_entity rig, uint32_t node,
                                   reel_space space, reel_matrix *matrix);

/** Moves the node so that it has this matrix. */
REEL_API reel_status reel_pose_set(const reel_animator *animator, reel_entity rig, uint32_t node,
                                   reel_space space, const reel_matrix *matrix, float weight);

/** Turns the node so that its own `axis` points at `goal`, with its +Y toward `up` unless that is
 * NULL. */
REEL_API reel_status reel_pose_aim(const reel_animator *animator, reel_entity rig, uint32_t node,
                                   reel_space space, const float goal[3], const float axis[3],
                                   const float up[3], float weight);

/** Turns the node's parent and grandparent so that it is at `goal`, bent toward the point `pole`,
 * or with NULL as it is bent now. */
REEL_API reel_status reel_pose_reach(const reel_animator *animator, reel_entity rig, uint32_t node,
                                     reel_space space, const float goal[3], const float pole[3],
                                     float weight);

/** Makes the matrices of the node and of all beneath it again, after a change to their values. */
REEL_API reel_status reel_pose_update(const reel_animator *animator, reel_entity rig,
                                      uint32_t node);

/** @} */

/** Gives meaning to custom tracks of a type. From then on each of their active sections is an
 * entity with the `component` that this returns, which holds a reel_cue. Sections of a type that
 * was never added are passed over. */
REEL_API reel_status reel_animator_add_track_type(reel_animator *animator, const char *type,
                                                  reel_component *component);

/** From a system: writes what a cue's value keys give now, and returns how many floats that is.
 * Zero if it has no keys, or the entity is no cue. */
REEL_API size_t reel_cue_value(const reel_animator *animator, reel_entity cue,
                               float value[REEL_VALUE_FLOATS]);

/** From a system: the rig that has a cue's target, through all binds, or if its track has no target
 * its player's rig. Zeroed if the target is nowhere. `target` gets its name there or NULL, and
 * `node` the index of its matrix or UINT32_MAX. Either may be NULL. */
REEL_API reel_rig reel_cue_target(const reel_animator *animator, reel_entity cue,
                                  const char **target, uint32_t *node);

/** Where a property lies in the poses of a document's rigs, until its targets are edited. */
REEL_API reel_status reel_rig_slot(reel_animator *animator, reel_rig rig, const char *target,
                                   const char *property, reel_slot *slot);

/** The rig's work unit, for as long as it lives. Any thread may pass it to
 * reel_runner_queue_update(), to have the rig evaluated again when a host's system has new input.
 */
REEL_API reel_status reel_rig_unit(reel_animator *animator, reel_rig rig, reel_unit *unit);

REEL_INLINE_API reel_entity reel_rig_entity(reel_rig rig)
{
    const reel_entity entity = {rig.index, rig.serial};
    return entity;
}

REEL_INLINE_API reel_entity reel_player_entity(reel_player player)
{
    const reel_entity entity = {player.index, player.serial};
    return entity;
}

REEL_END_DECLS

#endif
