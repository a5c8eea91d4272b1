/** @file
 * An editor's verbs: trim, split, copy, ripple, scale and the like, for sections, keys and
 * sequences. Each is one undo step, or part of the open transaction. One that fails changes
 * nothing, and reel_document_message says why. Times that are scaled go to the nearest tick.
 */
#ifndef REEL_EDIT_H
#define REEL_EDIT_H

#include <reel/document.h>

REEL_BEGIN_DECLS

/** Gives a section new edges, and leaves its keys and its inner time where they were in the
 * sequence. Its ramps follow the edges. `end` may be REEL_SEQUENCE_END. */
REEL_API reel_status reel_section_trim(reel_document *document, reel_section section,
                                       reel_ticks start, reel_ticks end);

/** Cuts a section in two at a time inside it, and changes no value and no event. It becomes the
 * left part. Each part has all the keys. `right` may be NULL. */
REEL_API reel_status reel_section_split(reel_document *document, reel_section section,
                                        reel_ticks time, reel_section *right);

/** Adds a copy of a section of `from`, which may be `document`, to the end of a track of the same
 * kind, so that it starts at `start`. Between documents, what it refers to is found by name, and is
 * copied too if there is none. `out` may be NULL. */
REEL_API reel_status reel_section_copy(reel_document *document, reel_track track, reel_ticks start,
                                       const reel_document *from, reel_section section,
                                       reel_section *out);

/** Makes a section `factor` times as long, from its start, with its keys, slopes, ramps and speed.
 */
REEL_API reel_status reel_section_scale(reel_document *document, reel_section section,
                                        reel_ratio factor);

/** Moves the sections that start at or after `time`, or the events there, by `shift`. Fails if a
 * negative shift would take them past one that stays. */
REEL_API reel_status reel_track_ripple(reel_document *document, reel_track track, reel_ticks time,
                                       reel_ticks shift);

/** The same for every track and the markers. The duration changes by `shift` too. */
REEL_API reel_status reel_sequence_ripple(reel_document *document, reel_sequence sequence,
                                          reel_ticks time, reel_ticks shift);

/** Adds a copy of a sequence of `from`, as reel_section_copy does. A NULL `name` keeps its own. */
REEL_API reel_status reel_sequence_copy(reel_document *document, const char *name,
                                        const reel_document *from, reel_sequence sequence,
                                        reel_sequence *out);

typedef enum reel_rate_change {
    REEL_RATE_KEEP_SECONDS, /**< Nothing moves. */
    REEL_RATE_KEEP_FRAMES /**< Everything keeps its frame number, and so plays faster or slower. */
} reel_rate_change;

/** Gives a sequence another rate, in frames a second. */
REEL_API reel_status reel_sequence_set_rate(reel_document *document, reel_sequence sequence,
                                            reel_ratio rate, reel_rate_change change);

/** Moves the duration and every edge, ramp, key, event and marker to the nearest frame. Keys that
 * meet stay in order, and make a jump. */
REEL_API reel_status reel_sequence_snap(reel_document *document, reel_sequence sequence);

/** Replaces the last key at the desc's time, which keeps its handle, or adds one if there is none.
 * `out` may be NULL. */
REEL_API reel_status reel_channel_set_key(reel_document *document, reel_channel channel,
                                          const reel_key_desc *desc, reel_key *out);

/** Adds a key that leaves the curve as it is, to within rounding, or gives the key that is there.
 * Automatic slopes beside it become fixed ones. It fails outside the keys of a curve that does not
 * hold there, and at the few places where an ease or a handle cannot be cut in two. */
REEL_API reel_status reel_channel_insert_key(reel_document *document, reel_channel channel,
                                             reel_ticks time, reel_key *out);

/** The keys from one time to another, both included, counted as key times are. */
typedef struct reel_key_range {
    reel_ticks from, to;
} reel_key_range;

REEL_INLINE_API reel_key_range reel_all_keys(void)
{
    const reel_key_range range = {-REEL_TICKS_MAX, REEL_TICKS_MAX};
    return range;
}

/** Moves the keys in `range` by `shift`. They keep their handles and their order, and go after any
 * other key at a time that they reach. */
REEL_API reel_status reel_channel_move_keys(reel_document *document, reel_channel channel,
                                            reel_key_range range, reel_ticks shift);

/** Likewise, to `factor` times their distance from `pivot`. Their slopes are scaled to match. */
REEL_API reel_status reel_channel_scale_keys(reel_document *document, reel_channel channel,
                                             reel_key_range range, reel_ticks pivot,
                                             reel_ratio factor);

/** Copies keys of `source`, a channel of `from`, to `shift` later in `channel`. They replace all
 * that it has from the first of them to the last. The two channels may be one. */
REEL_API reel_status reel_channel_copy_keys(reel_document *document, reel_channel channel,
                                            reel_ticks shift, const reel_document *from,
                                            reel_channel source, reel_key_range range);

/** Removes the keys in `range`. */
REEL_API reel_status reel_channel_remove_keys(reel_document *document, reel_channel channel,
                                              reel_key_range range);

/** Removes keys without which the curve stays within `tolerance`: in each float, or for a
 * quaternion in degrees. It is checked at each old key, and between them where the curve bends. The
 * first and the last key stay, as does any with `data` or `extra`. */
REEL_API reel_status reel_channel_reduce(reel_document *document, reel_channel channel,
                                         double tolerance);

/** Rewrites each rotation key as the equal one nearest to the key before: a quaternion's sign, or
 * whole turns and the other solution of Euler angles. */
REEL_API reel_status reel_channel_make_continuous(reel_document *document, reel_channel channel);

REEL_END_DECLS

#endif
