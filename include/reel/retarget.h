/** @file
 * Retargeting: a clip of one skeleton becomes a clip of another, which may have other names,
 * another rest pose and other proportions. See docs/retargeting.md.
 * Link with libreel-formats (pkg-config `reel-formats`). Threads are as in reel/formats.h.
 *
 * A bone map is a list of reel_name_pair: `in_file` is a node of the skeleton that the clip was
 * made for, and `in_document` the node that follows it. To have the map saved, and the clips made
 * again when their file changes, set `retarget` in a reel_import_desc.
 */
#ifndef REEL_RETARGET_H
#define REEL_RETARGET_H

#include <reel/formats.h>

REEL_BEGIN_DECLS

typedef struct reel_retarget_desc {
    size_t size;
    /** The document that has the clip and its skeleton. It may be the same one. */
    const reel_document *from;
    reel_sequence sequence; /**< The clip, in `from`. */
    const char *name;       /**< For the new sequence; NULL for the clip's own. */
    /** The bone map. With none, that of reel_bone_map_suggest() is used. */
    const reel_name_pair *bones;
    size_t bone_count;
    /** Optional: a node above the skeleton to move, for a document that has several. */
    reel_target onto;
    reel_log warnings; /**< Hears of what the clip animates that the new one leaves out. */
} reel_retarget_desc;

static inline reel_retarget_desc reel_retarget_defaults(void)
{
    reel_retarget_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_retarget_desc_init(reel_retarget_desc *desc, size_t size);

/** Adds a sequence that moves the document's skeleton as a clip moves its own, as one undo step. It
 * is an ordinary sequence, with the clip's events and markers. `out` may be NULL. Fails with
 * REEL_ERROR_PHASE while `from` has a transaction open. */
REEL_API reel_status reel_sequence_retarget(reel_document *document, const reel_retarget_desc *desc,
                                            reel_sequence *out, reel_error *error);

/** Pairs the nodes of two skeletons: those of humanoids by their parts, and others by their names.
 * The first `capacity` pairs go to `bones`, which may be NULL for none, and `count` gets how many
 * there are in all: at most the document's number of targets. The names last as long as their
 * documents. `onto` may be zero. */
REEL_API reel_status reel_bone_map_suggest(const reel_document *document, reel_target onto,
                                           const reel_document *from, reel_name_pair *bones,
                                           size_t capacity, size_t *count, reel_error *error);

REEL_END_DECLS

#endif
