/** @file
 * Skin output: flushes write a rig's skinning matrices straight into the host's buffers.
 *
 * The workers write them within the budget, as the last step of publishing the rig's island. With
 * two buffers, another thread can read one while a flush writes the other. See docs/skins.md.
 *
 * Threads and phases are as in reel/animator.h.
 */
#ifndef REEL_SKIN_H
#define REEL_SKIN_H

#include <reel/rig.h>

REEL_BEGIN_DECLS

typedef enum reel_matrix_form {
    REEL_MATRIX_4X4, /**< Sixteen floats, column by column, as a reel_matrix. */
    REEL_MATRIX_3X4  /**< Twelve floats: the top three rows, row by row. */
} reel_matrix_form;

/** An axis-aligned box. It never grows. */
typedef struct reel_bounds {
    float min[3];
    float max[3];
} reel_bounds;

/** The host's memory for one pose of a skin. It is only ever written. This struct never grows. */
typedef struct reel_skin_buffer {
    /** For each joint, its matrix times its inverse bind matrix. Aligned as a float is. */
    void *matrices;
    /** Optional: the box around the joints' positions, in the space of the rig's matrices. With no
     * joints, `min` is above `max`. */
    reel_bounds *bounds;
} reel_skin_buffer;

typedef struct reel_skin_output_desc {
    size_t size;
    /** The second is optional. No two buffers may share a byte that is written. */
    reel_skin_buffer buffers[2];
    size_t capacity; /**< How many matrices each buffer has room for. */
    /** The bytes from one matrix to the next, a multiple of four; zero for no gap. A gap is never
     * touched. */
    size_t stride;
    reel_matrix_form form;
    uint32_t padding; /**< Unused. */
} reel_skin_output_desc;

static inline reel_skin_output_desc reel_skin_output_defaults(void)
{
    reel_skin_output_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_skin_output_desc_init(reel_skin_output_desc *desc, size_t size);

/** Has each update of the rig write a skin of its document, from any of the flush's threads. This
 * call writes the present pose to the first buffer. Binding a skin again replaces its buffers. */
REEL_API reel_status reel_rig_bind_skin(reel_animator *animator, reel_rig rig, reel_skin skin,
                                        const reel_skin_output_desc *desc);

/** Nothing is written from now on. REEL_ERROR_NOT_FOUND if the skin is not bound. */
REEL_API reel_status reel_rig_unbind_skin(reel_animator *animator, reel_rig rig, reel_skin skin);

/** Gives the index of the buffer that has the rig's latest pose, whole, whichever flush wrote it.
 * If there are two, flushes write only the other until this is called again.
 *
 * While an edit has removed the skin, or given it more joints than the buffers hold, nothing is
 * written, and this gives REEL_ERROR_NOT_FOUND or REEL_ERROR_LIMIT. */
REEL_API reel_status reel_rig_acquire_skin(reel_animator *animator, reel_rig rig, reel_skin skin,
                                           size_t *buffer);

REEL_END_DECLS

#endif
