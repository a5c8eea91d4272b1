/** @file
 * The authored timeline: sequences, their tracks, and the sections on those.
 * document.h states the rules that all edits follow.
 */
#ifndef REEL_SEQUENCE_H
#define REEL_SEQUENCE_H

#include <reel/target.h>
#include <reel/time.h>

REEL_BEGIN_DECLS

/** A timeline. */
typedef struct reel_sequence {
    uint32_t id;
} reel_sequence;

/** One row of a sequence. */
typedef struct reel_track {
    uint32_t id;
} reel_track;

/** A span of time on a track. */
typedef struct reel_section {
    uint32_t id;
} reel_section;

/** What puts two cycles in phase. */
typedef enum reel_sync {
    REEL_SYNC_NONE,
    REEL_SYNC_LENGTH, /**< They are the same share of the way through. */
    REEL_SYNC_MARKERS /**< They reach the markers of each name that they share together. */
} reel_sync;

/** The most clips that a blend space may have. */
#define REEL_BLEND_CLIPS_MAX 64

typedef struct reel_sequence_desc {
    size_t size;
    const char *name;    /**< Unique in the document. */
    const char *origin;  /**< Optional: where it came from, as "/animations/0". */
    reel_ticks duration; /**< Zero or more. */
    reel_ratio rate;     /**< Frames a second, for showing and saving times; 24 by default. */
    const char *extra;
    reel_provenance link;

    /** With 1 or 2 it is a blend space: its sub-sequence sections are clips, mixed by how near
     * their `position` is to a player's parameters. Its duration stands for one cycle of them.
     * Whether it is one is fixed once it is added. */
    uint32_t dimensions;
    reel_sync sync;      /**< For a blend space; REEL_SYNC_LENGTH by default. */
    float parameters[2]; /**< For a blend space: used until a player sets its own. */
} reel_sequence_desc;

static inline reel_sequence_desc reel_sequence_defaults(void)
{
    reel_sequence_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.rate.numerator = 24;
    desc.rate.denominator = 1;
    desc.sync = REEL_SYNC_LENGTH;
    return desc;
}
REEL_API reel_status reel_sequence_desc_init(reel_sequence_desc *desc, size_t size);

REEL_API reel_status reel_sequence_add(reel_document *document, const reel_sequence_desc *desc,
                                       reel_sequence *out);
REEL_API reel_status reel_sequence_get(const reel_document *document, reel_sequence sequence,
                                       reel_sequence_desc *out);
REEL_API reel_status reel_sequence_set(reel_document *document, reel_sequence sequence,
                                       const reel_sequence_desc *desc);
REEL_API reel_status reel_sequence_move(reel_document *document, reel_sequence sequence,
                                        size_t index);
/** Removes its tracks too. */
REEL_API reel_status reel_sequence_remove(reel_document *document, reel_sequence sequence);
REEL_API size_t reel_sequence_count(const reel_document *document);
REEL_API reel_sequence reel_sequence_at(const reel_document *document, size_t index);
REEL_API reel_sequence reel_sequence_find(const reel_document *document, const char *name);

typedef enum reel_track_kind {
    REEL_TRACK_PROPERTY,   /**< Its sections animate one property. */
    REEL_TRACK_SEQUENCE,   /**< Its sections play other sequences. */
    REEL_TRACK_EVENT,      /**< It has no sections, only the keys of reel_track_events. */
    REEL_TRACK_SPAWN,      /**< Its sections are the lifetime of one target. */
    REEL_TRACK_CUSTOM,     /**< Its sections mean what a system of the host makes of them. */
    REEL_TRACK_CONSTRAINT, /**< Its sections move one node, after blending. */
    REEL_TRACK_CUT         /**< It has no sections, only the keys of reel_track_cuts. */
} reel_track_kind;

/** What a constraint track does to its node. */
typedef enum reel_constraint_kind {
    REEL_CONSTRAINT_NONE,
    REEL_CONSTRAINT_ATTACH, /**< `to` stands in for its parent. */
    REEL_CONSTRAINT_AIM,    /**< Turns it so that its `axis` points at `to`. */
    REEL_CONSTRAINT_REACH,  /**< Turns its parent and grandparent so that it is at `to`. */
    REEL_CONSTRAINT_PATH    /**< Puts it on a spline, at a keyed share of the length. */
} reel_constraint_kind;

typedef struct reel_track_desc {
    size_t size;
    const char *name;       /**< Optional: a label, which need not be unique. */
    reel_track_kind kind;   /**< Fixed once the track is added. */
    reel_property property; /**< For a property track. It can change if its keys still fit. */
    reel_target target;     /**< For a spawn or a constraint track; optional for a custom one. */
    bool muted;             /**< A muted track does nothing, and fires no event. */
    bool solo;              /**< If any tracks of a sequence are solo, its others are muted. */
    const char *type;       /**< For a custom track: the name of its type. */
    const char *extra;
    /** With `has_component`: the one float of its property that it animates, from zero. Its keys
     * then have one float each. */
    uint32_t component;
    /** On a quaternion property: its keys are three Euler angles, so one segment can make many
     * turns. Each sample becomes a quaternion, and is blended as one. */
    reel_euler_order euler;
    bool has_component;
    bool cross_fade; /**< Where two of its sections overlap, the earlier fades into the later. */
    /** For a custom track: the floats in each of its value keys, at most REEL_VALUE_FLOATS.
     * Zero stands for 1. Fixed once the track is added. */
    uint16_t value_count;
    reel_constraint_kind constraint; /**< For a constraint track. Fixed once the track is added. */
} reel_track_desc;

static inline reel_track_desc reel_track_defaults(void)
{
    reel_track_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_track_desc_init(reel_track_desc *desc, size_t size);

REEL_API reel_status reel_track_add(reel_document *document, reel_sequence sequence,
                                    const reel_track_desc *desc, reel_track *out);
REEL_API reel_status reel_track_get(const reel_document *document, reel_track track,
                                    reel_track_desc *out);
REEL_API reel_status reel_track_set(reel_document *document, reel_track track,
                                    const reel_track_desc *desc);
/** Moves a track to `index` in `sequence`, which may be its own. */
REEL_API reel_status reel_track_move(reel_document *document, reel_track track,
                                     reel_sequence sequence, size_t index);
/** Removes its sections too. */
REEL_API reel_status reel_track_remove(reel_document *document, reel_track track);
REEL_API size_t reel_track_count(const reel_document *document, reel_sequence sequence);
REEL_API reel_track reel_track_at(const reel_document *document, reel_sequence sequence,
                                  size_t index);
/** The first track with this label. */
REEL_API reel_track reel_track_find(const reel_document *document, reel_sequence sequence,
                                    const char *name);
/** The sequence that a track is in. */
REEL_API reel_sequence reel_track_sequence(const reel_document *document, reel_track track);

/** How a section's value meets the value so far. */
typedef enum reel_blend {
    REEL_BLEND_ABSOLUTE,           /**< Mixes by weight with the others of its layer. */
    REEL_BLEND_RELATIVE,           /**< The same, counted from the property's base. */
    REEL_BLEND_ADDITIVE,           /**< Adds to the mix. */
    REEL_BLEND_ADDITIVE_FROM_BASE, /**< Adds its difference from its own first key. */
    REEL_BLEND_OVERRIDE            /**< Moves the value so far toward its own. */
} reel_blend;

/** What happens to a time that runs past either end of a sequence. */
typedef enum reel_loop {
    REEL_LOOP_NONE, /**< It is clamped. */
    REEL_LOOP_REPEAT,
    REEL_LOOP_PING_PONG
} reel_loop;

/** A ramp of a section's weight, from zero at the section's edge. */
typedef struct reel_ramp {
    reel_ticks duration; /**< Zero for none. */
    reel_ease ease;
} reel_ramp;

/** Makes a sub-sequence animate `outer` wherever it names `inner`. */
typedef struct reel_target_pair {
    reel_target inner;
    reel_target outer;
} reel_target_pair;

/** As a section's end: its sequence's duration, whatever that becomes. */
#define REEL_SEQUENCE_END INT64_MAX

/** The bias of a sub-sequence unless it is set, so that a shot wins over its parent. */
#define REEL_DEFAULT_BIAS 100

/** The largest magnitude that a bias or a layer may have. */
#define REEL_BIAS_MAX 1000000

/** Parts of a root's motion, in the space of its parent. They are flags. */
typedef enum reel_motion_axis {
    REEL_MOTION_X = 1 << 0,
    REEL_MOTION_Y = 1 << 1,
    REEL_MOTION_Z = 1 << 2,
    REEL_MOTION_TURN_X = 1 << 3, /**< Choose no turn, one, or all three. */
    REEL_MOTION_TURN_Y = 1 << 4,
    REEL_MOTION_TURN_Z = 1 << 5,
    REEL_MOTION_ALL = (1 << 6) - 1
} reel_motion_axis;

/** Parts of a transform. They are flags. */
typedef enum reel_inherit {
    REEL_INHERIT_TRANSLATION = 1 << 0,
    REEL_INHERIT_ROTATION = 1 << 1,
    REEL_INHERIT_SCALE = 1 << 2,
    REEL_INHERIT_ALL = (1 << 3) - 1
} reel_inherit;

typedef struct reel_section_desc {
    size_t size;
    reel_ticks start; /**< It is active from here, */
    reel_ticks end;   /**< until just before here. REEL_SEQUENCE_END by default. */
    float weight;     /**< 1 by default. Keys in its weight channel replace it. */
    reel_blend blend; /**< A sub-sequence's stands for that of each absolute section beneath it. */
    reel_ramp ease_in;
    reel_ramp ease_out;
    reel_extrapolation before; /**< For each of its channels. */
    reel_extrapolation after;
    reel_ticks pre_roll;  /**< The host is told this long before it, */
    reel_ticks post_roll; /**< and until this long after. */
    bool keep;            /**< Its last value stays when it has finished. */

    /* For a sub-sequence, whose time is offset + (t - start) × speed. */
    reel_sequence sequence;
    reel_ticks offset;
    reel_ratio speed; /**< 1 by default; it may be zero or negative. */
    reel_loop loop;
    int32_t bias; /**< Added to the layer of everything inside. REEL_DEFAULT_BIAS by default. */
    const reel_target_pair *binds; /**< Properties of one name on a pair must be of one type. */
    size_t bind_count;

    const char *data; /**< Optional: for the system that handles a custom track. */
    const char *extra;

    /** What reel_section_split has cut off before its start and after its end. It plays its part of
     * that longer section: keys, ramps, offset and time warp count from `start - head`. */
    reel_ticks head, tail;
    int32_t layer; /**< Added to its bias and to those beneath it. Not a player's `layer`. */
    /** The host is told when it begins and ends; see REEL_NOTICE_SECTION_BEGIN. */
    bool announce;
    bool keep_world; /**< Attach: the node does not jump when the section starts. */
    bool closed;     /**< Path: it leads back to its first point. */
    bool face;       /**< Path: the node's `axis` points along it. */

    /* For a sub-sequence. */
    reel_mask mask; /**< Optional: weighs what it writes, by the names that its binds give. */
    /** Optional, with REEL_LOOP_REPEAT: a node of the inner sequence that each pass carries on from
     * where the one before left it. */
    reel_target root_motion;
    uint16_t root_motion_axes; /**< The reel_motion_axis flags of what adds up; all by default. */

    /* For a constraint. */
    uint16_t inherit; /**< Attach: the reel_inherit flags of what follows `to`; all by default. */
    reel_target to;   /**< A node. Path, optional: the points' space, in place of the rig's. */
    reel_target pole; /**< Reach, optional: the node that the limb bends toward. */
    float axis[3];    /**< Aim, and a path that faces: the node's own front; -Z by default. */
    float up[3];      /**< Likewise: where its +Y leans in the world. Zero for the shortest arc. */
    uint32_t point_count; /**< Path: two or more. */
    const float *points;  /**< The x, y, z of each point that it passes through. */

    float position[2]; /**< For a clip of a blend space: the parameters at which it plays alone. */
} reel_section_desc;

static inline reel_section_desc reel_section_defaults(void)
{
    reel_section_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.end = REEL_SEQUENCE_END;
    desc.weight = 1.0F;
    desc.speed.numerator = 1;
    desc.speed.denominator = 1;
    desc.bias = REEL_DEFAULT_BIAS;
    desc.root_motion_axes = REEL_MOTION_ALL;
    desc.inherit = REEL_INHERIT_ALL;
    desc.axis[2] = -1.0F;
    return desc;
}
REEL_API reel_status reel_section_desc_init(reel_section_desc *desc, size_t size);

/** Sections are listed as they were added, whatever their times, and may overlap. */
REEL_API reel_status reel_section_add(reel_document *document, reel_track track,
                                      const reel_section_desc *desc, reel_section *out);
REEL_API reel_status reel_section_get(const reel_document *document, reel_section section,
                                      reel_section_desc *out);
/** Key times count from the section's start, so its keys move with it. */
REEL_API reel_status reel_section_set(reel_document *document, reel_section section,
                                      const reel_section_desc *desc);
/** Moves a section to `index` in `track`: its own, or one of the same kind and type. */
REEL_API reel_status reel_section_move(reel_document *document, reel_section section,
                                       reel_track track, size_t index);
REEL_API reel_status reel_section_remove(reel_document *document, reel_section section);
REEL_API size_t reel_section_count(const reel_document *document, reel_track track);
REEL_API reel_section reel_section_at(const reel_document *document, reel_track track,
                                      size_t index);
/** The track that a section is on. */
REEL_API reel_track reel_section_track(const reel_document *document, reel_section section);

REEL_END_DECLS

#endif
