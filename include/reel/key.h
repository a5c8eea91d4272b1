/** @file
 * Channels and their keys: curves, events and markers.
 * document.h states the rules that all edits follow.
 */
#ifndef REEL_KEY_H
#define REEL_KEY_H

#include <reel/sequence.h>

REEL_BEGIN_DECLS

/** A list of keys in order of time. It comes and goes with its owner. */
typedef struct reel_channel {
    uint32_t id;
} reel_channel;

/** A value at a time. */
typedef struct reel_key {
    uint32_t id;
} reel_key;

/** A section's values. On a property track they have the property's type, or one float with a
 * component, or three with Euler keys. On a custom track they have its `value_count` floats. On a
 * path constraint they are one float, the share of the path's length. */
REEL_API reel_channel reel_section_values(const reel_document *document, reel_section section);
/** A section's weight curve, of one float. */
REEL_API reel_channel reel_section_weights(const reel_document *document, reel_section section);
/** A sub-sequence's time warp, of one float: inner seconds. Keys here replace offset and speed. */
REEL_API reel_channel reel_section_time_warp(const reel_document *document, reel_section section);
/** The events of an event track, of strings: their names. */
REEL_API reel_channel reel_track_events(const reel_document *document, reel_track track);
/** The cuts of a cut track. Each key has a `camera` and no value. */
REEL_API reel_channel reel_track_cuts(const reel_document *document, reel_track track);
/** A sequence's markers, of strings: their names. They label times and do nothing else. */
REEL_API reel_channel reel_sequence_markers(const reel_document *document, reel_sequence sequence);

/** The length of a cubic handle, as a share of its segment, that gives a plain Hermite spline. */
#define REEL_DEFAULT_HANDLE_WEIGHT (1.0F / 3.0F)

typedef struct reel_key_desc {
    size_t size;
    reel_ticks time;    /**< From its section's start; for events and markers, its sequence's. */
    reel_value value;   /**< Of its channel's type. */
    reel_interp interp; /**< For the segment that leaves it; linear by default. */
    reel_ease ease;     /**< Reshapes the time of that segment, if it is linear. */
    reel_value in;      /**< The slope that arrives, in units a second; no value is automatic. */
    reel_value out;     /**< The slope that leaves. Both have as many floats as the value. */
    float in_weight;    /**< In [0, 1]; REEL_DEFAULT_HANDLE_WEIGHT by default. */
    float out_weight;
    const char *data; /**< Optional: delivered with an event. */
    const char *extra;
    reel_target camera; /**< For a cut: the target that is live from here on. */
} reel_key_desc;

static inline reel_key_desc reel_key_defaults(void)
{
    reel_key_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.interp = REEL_INTERP_LINEAR;
    desc.in_weight = REEL_DEFAULT_HANDLE_WEIGHT;
    desc.out_weight = REEL_DEFAULT_HANDLE_WEIGHT;
    return desc;
}
REEL_API reel_status reel_key_desc_init(reel_key_desc *desc, size_t size);

/** Adds a key in its place in time, after any that have the same time. */
REEL_API reel_status reel_key_add(reel_document *document, reel_channel channel,
                                  const reel_key_desc *desc, reel_key *out);
REEL_API reel_status reel_key_get(const reel_document *document, reel_key key, reel_key_desc *out);
/** A new time moves the key as reel_key_move does. */
REEL_API reel_status reel_key_set(reel_document *document, reel_key key, const reel_key_desc *desc);
/** Moves a key in time, past its neighbours if need be, and after any that are there already. */
REEL_API reel_status reel_key_move(reel_document *document, reel_key key, reel_ticks time);
REEL_API reel_status reel_key_remove(reel_document *document, reel_key key);
REEL_API size_t reel_key_count(const reel_document *document, reel_channel channel);
REEL_API reel_key reel_key_at(const reel_document *document, reel_channel channel, size_t index);
/** The last key at or before `time`. */
REEL_API reel_key reel_key_find(const reel_document *document, reel_channel channel,
                                reel_ticks time);
/** The channel that a key is in. */
REEL_API reel_channel reel_key_channel(const reel_document *document, reel_key key);

/** Many keys of a float or rotation channel, as arrays. */
typedef struct reel_keys_desc {
    size_t size;
    size_t count;
    const reel_ticks *times; /**< In order, and none before the channel's last key. */
    uint32_t components;     /**< Floats a key, which must be the channel's. */
    reel_interp interp;      /**< Linear by default. */
    const float *values;     /**< `components` floats a key. */
    const float *in;         /**< Likewise, or NULL for automatic slopes. */
    const float *out;
} reel_keys_desc;

static inline reel_keys_desc reel_keys_defaults(void)
{
    reel_keys_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.interp = REEL_INTERP_LINEAR;
    return desc;
}
REEL_API reel_status reel_keys_desc_init(reel_keys_desc *desc, size_t size);

/** Adds keys after a channel's last, as importers and recorders do. */
REEL_API reel_status reel_channel_append(reel_document *document, reel_channel channel,
                                         const reel_keys_desc *desc);

/** A channel's own value at a time, counted as its keys' are: what playing would sample, with no
 * weight or blend. A string or a long array in `out` lasts until the next edit or sample.
 * Fails with REEL_ERROR_NOT_FOUND if the channel has no key. */
REEL_API reel_status reel_channel_sample(reel_document *document, reel_channel channel,
                                         reel_ticks time, reel_value *out);

/** The slopes of a float or rotation key, in units a second, with automatic ones worked out.
 * Long arrays last until the next edit or sample. */
REEL_API reel_status reel_key_slopes(reel_document *document, reel_key key, reel_value *in,
                                     reel_value *out);

REEL_END_DECLS

#endif
