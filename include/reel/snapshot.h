/** @file
 * Snapshots: all that a rig's playback depends on, as bytes, for rollback and for saved games. See
 * docs/snapshots.md. Threads and phases are as in reel/animator.h.
 */
#ifndef REEL_SNAPSHOT_H
#define REEL_SNAPSHOT_H

#include <reel/rig.h>

REEL_BEGIN_DECLS

/** Writes a snapshot of the rig and its players, and gives its size. If `capacity` is less, that is
 * REEL_ERROR_LIMIT, and the size is still given. With NULL `bytes` it only gives the size. */
REEL_API reel_status reel_rig_save(reel_animator *animator, reel_rig rig, void *bytes,
                                   size_t capacity, size_t *size);

/** Puts a rig of the same document, in any animator, back to a snapshot. The animator's time stays
 * as it is, and the rig goes on from there. Not from a notice handler.
 *
 * Bytes that are damaged give REEL_ERROR_FORMAT, those of another version REEL_ERROR_UNSUPPORTED,
 * and those of a document that differs, or that the animator lacks, REEL_ERROR_NOT_FOUND. */
REEL_API reel_status reel_rig_restore(reel_animator *animator, reel_rig rig, const void *bytes,
                                      size_t size);

REEL_END_DECLS

#endif
