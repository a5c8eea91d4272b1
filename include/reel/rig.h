/** @file
 * Rigs: each is one copy of a document's targets, a whole character or a single widget.
 *
 * Players on one rig blend. Rigs that a player's binding or an attachment joins make one island,
 * which is evaluated and published whole.
 *
 * Properties are named by target and property. In the host's memory a value has this form, and
 * every `size` below is its size in bytes:
 *
 * | type | form |
 * | --- | --- |
 * | REEL_TYPE_FLOAT | `float[count]` |
 * | REEL_TYPE_QUAT | `float[4]`: x, y, z, w |
 * | REEL_TYPE_INT | `int32_t` |
 * | REEL_TYPE_BOOL | `bool` |
 * | REEL_TYPE_STRING | `const char *`, good while the rig lives, unless it came from bound memory |
 *
 * Threads and phases are as in reel/animator.h.
 */
#ifndef REEL_RIG_H
#define REEL_RIG_H

#include <reel/animator.h>

REEL_BEGIN_DECLS

/** A column-major 4x4 matrix. */
typedef struct reel_matrix {
    float m[16];
} reel_matrix;

/** Makes a rig that shows the document's base values. It keeps the document alive, and follows its
 * edits. */
REEL_API reel_status reel_rig_create(reel_animator *animator, reel_document *document,
                                     reel_rig *rig);

/** Destroys its players too. Bound memory is not touched again, and notices that were due still
 * arrive. Rigs that were attached to it come loose. */
REEL_API reel_status reel_rig_destroy(reel_animator *animator, reel_rig rig);

/** Keeps a pointer of the host's with the rig. */
REEL_API reel_status reel_rig_set_user(reel_animator *animator, reel_rig rig, void *user);

/** That pointer. NULL until it is set, and for a stale rig. */
REEL_API void *reel_rig_user(const reel_animator *animator, reel_rig rig);

/** How many players the rig has. The first `capacity`, oldest first, go to `players`, which may be
 * NULL for none. */
REEL_API size_t reel_rig_players(const reel_animator *animator, reel_rig rig, reel_player *players,
                                 size_t capacity);

/** @name Reading what was last published
 * @{ */

/** The world matrices, in the order of the document's nodes; NULL for a stale rig. `count` may be
 * NULL. The address stays good until the rig is destroyed or the document's targets are edited. */
REEL_API const reel_matrix *reel_rig_matrices(const reel_animator *animator, reel_rig rig,
                                              size_t *count);

/** The matrix of the node with that name, or NULL. */
REEL_API const reel_matrix *reel_rig_matrix(const reel_animator *animator, reel_rig rig,
                                            const char *node);

/** How many matrices the rig has. For the first `capacity`, the index of its parent's goes to
 * `parents`, or -1 for a root. `parents` may be NULL for none. */
REEL_API size_t reel_rig_parents(const reel_animator *animator, reel_rig rig, int32_t *parents,
                                 size_t capacity);

/** Copies a property's value. A `size` that is not the value's is REEL_ERROR_TYPE. */
REEL_API reel_status reel_rig_get(reel_animator *animator, reel_rig rig, const char *target,
                                  const char *property, void *value, size_t size);

/** Writes each joint's world matrix times its inverse bind matrix, for the document's skin of that
 * index. `count` must be the skin's number of joints. */
REEL_API reel_status reel_rig_skin(reel_animator *animator, reel_rig rig, size_t skin,
                                   reel_matrix *matrices, size_t count);

/** @}
 * @name Bases
 * A property's base is what it shows when nothing animates it, and what blending starts from.
 * @{ */

REEL_API reel_status reel_rig_get_base(reel_animator *animator, reel_rig rig, const char *target,
                                       const char *property, void *value, size_t size);

/** Floats must be finite, and a string is copied. The next flush shows it. It ends a tween. */
REEL_API reel_status reel_rig_set_base(reel_animator *animator, reel_rig rig, const char *target,
                                       const char *property, const void *value, size_t size);

/** @}
 * @name By handle
 * The calls above with no look-up of names, for a host that asks on every frame. Handles are of
 * the rig's document, and one that is gone or not yet committed is REEL_ERROR_STALE, or gives NULL.
 * @{ */

REEL_API const reel_matrix *reel_rig_node_matrix(const reel_animator *animator, reel_rig rig,
                                                 reel_target node);

REEL_API reel_status reel_rig_get_property(reel_animator *animator, reel_rig rig,
                                           reel_property property, void *value, size_t size);

REEL_API reel_status reel_rig_get_property_base(reel_animator *animator, reel_rig rig,
                                                reel_property property, void *value, size_t size);

REEL_API reel_status reel_rig_set_property_base(reel_animator *animator, reel_rig rig,
                                                reel_property property, const void *value,
                                                size_t size);

/** @}
 * @name Bindings
 * Every property has storage in its rig. A binding also sends it to the host, for as long as a
 * section animates it and once more afterwards, to put the base back. Binding again replaces.
 * @{ */

/** Flushes write the property to `memory`, from any of their threads. What is there when animation
 * first touches it becomes the base, unless it is not finite. Bind one address to one rig only. */
REEL_API reel_status reel_rig_bind(reel_animator *animator, reel_rig rig, const char *target,
                                   const char *property, void *memory, size_t size);

/** Flushes pass the property to the animator's `on_write`, with `user`. */
REEL_API reel_status reel_rig_bind_handler(reel_animator *animator, reel_rig rig,
                                           const char *target, const char *property, void *user);

/** Bound memory that is being animated gets its base back at once; nothing is written later. */
REEL_API reel_status reel_rig_unbind(reel_animator *animator, reel_rig rig, const char *target,
                                     const char *property);

/** @}
 * @name Placing
 * @{ */

/** Sets the matrix above the rig's root nodes; NULL for none. */
REEL_API reel_status reel_rig_set_transform(reel_animator *animator, reel_rig rig,
                                            const reel_matrix *transform);

typedef enum reel_space {
    REEL_SPACE_WORLD, /**< A rig's matrices include its transform and what it hangs from. */
    REEL_SPACE_MODEL  /**< They include neither, so moving it evaluates nothing. */
} reel_space;

/** Chooses the space of the rig's matrices, from its next update on. */
REEL_API reel_status reel_rig_set_space(reel_animator *animator, reel_rig rig, reel_space space);

/** The matrix that takes the rig's matrices to the world. It has the transforms as they are now,
 * however late the poses are. It is the identity unless the rig, or one that it hangs from, is in
 * model space. */
REEL_API reel_status reel_rig_world_offset(reel_animator *animator, reel_rig rig,
                                           reel_matrix *place);

/** Hangs the rig, with its transform, from a node of another. A cycle is refused. */
REEL_API reel_status reel_rig_attach(reel_animator *animator, reel_rig rig, reel_rig parent,
                                     const char *node);

REEL_API reel_status reel_rig_detach(reel_animator *animator, reel_rig rig);

/** The rig that it hangs from, or a zeroed one. `node`, which may be NULL, gets the node of that
 * rig that it hangs from. */
REEL_API reel_rig reel_rig_attached_to(const reel_animator *animator, reel_rig rig,
                                       reel_target *node);

/** @}
 * @name Under a budget
 * An island has the highest priority among its rigs, and is critical if any of them is.
 * @{ */

/** Higher goes first; zero to begin with, and clamped to REEL_PRIORITY_MAX either way. Cheap enough
 * to set on every frame. */
REEL_API reel_status reel_rig_set_priority(reel_animator *animator, reel_rig rig, int32_t priority);

/** A critical rig is evaluated in every flush that finds it queued, whatever the budget. */
REEL_API reel_status reel_rig_set_critical(reel_animator *animator, reel_rig rig, bool critical);

/** How many flushes have ended with the rig's update still waiting; zero when it is up to date. */
REEL_API reel_status reel_rig_staleness(reel_animator *animator, reel_rig rig, uint32_t *flushes);

/** What reel_rig_shown_time() gives for a rig that has not been published yet. */
#define REEL_NOT_SHOWN ((reel_ticks)-1)

/** The reel_animator_time() that the rig's results are of, or REEL_NOT_SHOWN. */
REEL_API reel_status reel_rig_shown_time(reel_animator *animator, reel_rig rig, reel_ticks *time);

/** A level of detail. */
typedef struct reel_detail_desc {
    size_t size;
    /** The rig is updated once in this much of the host's time, and changes to its players, bases
     * and transform wait for that. Rigs are spread evenly over the interval. Zero for every frame.
     */
    reel_ticks interval;
    /** A mask of the rig's document, or NULL. Only its nodes, their ancestors and the roots are
     * evaluated. The others' values and matrices are not kept up, but reel_rig_skin() and
     * attachments carry them along in their base pose. */
    const char *mask;
    /** Every frame shows a mix of its last two updates, and so is one interval late. */
    bool interpolate;
    bool padding[7]; /**< Unused. */
} reel_detail_desc;

/** Full detail. */
static inline reel_detail_desc reel_detail_defaults(void)
{
    reel_detail_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_detail_desc_init(reel_detail_desc *desc, size_t size);

/** Sets the rig's level of detail; NULL for the defaults. Cheap enough to set on every frame. */
REEL_API reel_status reel_rig_set_detail(reel_animator *animator, reel_rig rig,
                                         const reel_detail_desc *desc);

/** Evaluates the rig's island now, if it is queued, and nothing else. For editors. */
REEL_API reel_status reel_rig_flush(reel_animator *animator, reel_rig rig);

/** @} */

REEL_END_DECLS

#endif
