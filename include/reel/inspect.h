/** @file
 * Asking a document without playing it: how time maps through nested sequences, what a property or
 * a node does over time, and why a property has its value. To sample one curve or read its slopes,
 * see reel/key.h.
 *
 * These calls see what was last committed. Unless they say "any thread", they come from the thread
 * that edits the document.
 */
#ifndef REEL_INSPECT_H
#define REEL_INSPECT_H

#include <reel/document.h>
#include <reel/rig.h>

REEL_BEGIN_DECLS

/** @name Mapping time
 * A path is `depth` sub-sequence sections, each in the sequence that the one before it plays. The
 * outer sequence holds the first, and the inner one is played by the last. A broken path fails with
 * REEL_ERROR_ARGUMENT, and one on a muted track with REEL_ERROR_NOT_FOUND.
 * @{ */

/** The inner sequence's time while the outer one shows `time`, which is clamped to its duration.
 * Fails with REEL_ERROR_NOT_FOUND if a section of the path is neither active nor kept then. */
REEL_API reel_status reel_time_to_inner(const reel_document *document, const reel_section *path,
                                        size_t depth, reel_ticks time, reel_ticks *inner,
                                        reel_error *error);

/** The outer times at which the inner sequence reaches `time`: those at which an event there would
 * fire, to the nearest tick. Loops and time warps may give many, and a trimmed shot none.
 * The earliest `capacity` go to `outer`, which may be NULL for none, and `count` gets how many
 * there are in all. */
REEL_API reel_status reel_time_to_outer(const reel_document *document, const reel_section *path,
                                        size_t depth, reel_ticks time, reel_ticks *outer,
                                        size_t capacity, size_t *count, reel_error *error);

/** @}
 * @name Cuts
 * @{ */

/** The camera that is live when the sequence shows `time`, or a zeroed handle if there has been no
 * cut. Any thread. */
REEL_API reel_status reel_camera_at(const reel_document *document, reel_sequence sequence,
                                    reel_ticks time, reel_target *camera, reel_error *error);

/** @}
 * @name Sampling at many times
 * Results have the same bits as one player at full weight gives on a new rig, and only what they
 * depend on is evaluated. Times are clamped to the sequence. They may come in any order, but sorted
 * ones are fastest. A call that fails writes no result.
 *
 * Any thread, even during an edit: all the results of a call are from one commit.
 * @{ */

/** Writes the property's blended value at each of `count` times, one after another, in the form
 * that reel_rig_get() gives. A `size` that is not one value's is REEL_ERROR_TYPE. A string lasts as
 * long as the document. */
REEL_API reel_status reel_sample_property(const reel_document *document, reel_sequence sequence,
                                          reel_property property, const reel_ticks *times,
                                          size_t count, void *values, size_t size,
                                          reel_error *error);

/** Writes the node's world matrix at each of `count` times. A target that is not a node is
 * REEL_ERROR_TYPE. */
REEL_API reel_status reel_sample_node(const reel_document *document, reel_sequence sequence,
                                      reel_target node, const reel_ticks *times, size_t count,
                                      reel_matrix *matrices, reel_error *error);

/** @} */

/** As reel_sample_node(), but writes all of a rig's matrices at each of `count` times. A
 * `node_count` that is not reel_node_count() is REEL_ERROR_TYPE. If memory runs out, the first
 * times may have been written. */
REEL_API reel_status reel_sample_nodes(reel_document *document, reel_sequence sequence,
                                       const reel_ticks *times, size_t count, reel_matrix *matrices,
                                       size_t node_count, reel_error *error);

/** @name Explaining a value
 * Values have the same bits as one player at full weight gives.
 * @{ */

/** A section that applies to the property. */
typedef struct reel_contributor {
    /** The sub-sequence sections that lead to it, outermost first, and then the section itself. */
    const reel_section *path;
    size_t depth;             /**< The length of `path`; at least one. */
    reel_sequence sequence;   /**< The one that holds the section, */
    reel_ticks sequence_time; /**< and its time. */
    reel_ticks local_time;    /**< Where its keys are read, from the section's start. */
    reel_value value;         /**< What its keys give there. */
    float weight;             /**< With its ramps and its ancestors'. At zero it takes no part. */
    reel_blend blend;
    bool kept;    /**< It, or a sub-sequence above it, has finished and is frozen. */
    int64_t bias; /**< The sum along its path. */
    size_t layer; /**< Counts the property's layers from zero, in the order that they apply. */
    reel_value beneath; /**< The value before its layer, */
    reel_value result;  /**< and after all of it. */
    /** REEL_CONSTRAINT_NONE unless it is a constraint. Those make up the last layer, and each has
     * the result as its value. */
    reel_constraint_kind constraint;
} reel_contributor;

/** A snapshot, which outlives edits and even its document. Any thread may read it. */
typedef struct reel_explanation {
    reel_ticks time; /**< As asked, clamped to the sequence. */
    reel_value base;
    reel_value result;
    bool absent; /**< A spawn track says that the target does not exist, so nothing applies. */
    size_t contributor_count;
} reel_explanation;

/** Explains `property` when `sequence` shows `time`. `base` stands in for the document's base
 * value, unless it is NULL. Free `out` with reel_explanation_destroy(). */
REEL_API reel_status reel_explain(const reel_document *document, reel_sequence sequence,
                                  reel_property property, reel_ticks time, const reel_value *base,
                                  reel_explanation **out, reel_error *error);

/** The contributors by layer, and in order within one. NULL past the end. A kept section that a
 * later one hides wholly is left out. */
REEL_API const reel_contributor *reel_explanation_at(const reel_explanation *explanation,
                                                     size_t index);

/** The value that the active layer of this bias starts from, whether or not anything is in it yet:
 * the base, the kept sections, and each layer of lower bias. Auto-keying needs it. It lasts as long
 * as the explanation; NULL gives no value. */
REEL_API reel_value reel_explanation_beneath(const reel_explanation *explanation, int64_t bias);

/** Ignores NULL. */
REEL_API void reel_explanation_destroy(reel_explanation *explanation);

/** @} */

REEL_END_DECLS

#endif
