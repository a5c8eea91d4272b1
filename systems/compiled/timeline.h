/* One sequence, compiled on its own: what applies at each time, and its events. Immutable.
 * Its parts are counted separately, so an edit of keys copies one page of entries and no more. */
#ifndef REEL_COMPILED_TIMELINE_H
#define REEL_COMPILED_TIMELINE_H

#include "lib/support/memory.h"
#include "systems/clip/group.h"
#include "systems/compiled/blend_space.h"
#include "systems/compiled/layout.h"
#include "systems/compiled/path.h"
#include "systems/time/exact.h"

/* Snapshots hold these numbers in the ids of entries, so a new kind goes last. */
typedef enum reel_entry_kind {
    REEL_ENTRY_VALUES,     /* property sections that share their timing, as one group */
    REEL_ENTRY_SEQUENCE,   /* a sub-sequence section */
    REEL_ENTRY_CONSTRAINT, /* a section of a constraint track */
    REEL_ENTRY_CUSTOM,     /* a section of a host's track */
    REEL_ENTRY_SPAWNED,    /* a target's lifetime; touching spawn sections make one entry */
    REEL_ENTRY_ABSENT,     /* the time outside it, in which nothing writes to the target */
    REEL_ENTRY_PRE_ROLL,
    REEL_ENTRY_POST_ROLL,
    REEL_ENTRY_ANNOUNCED, /* a section whose beginning and end the host is told of */
    REEL_ENTRY_KINDS
} reel_entry_kind;

/* Ticks `from` to `to`, both included. */
typedef struct reel_span {
    reel_ticks from, to;
} reel_span;

#define REEL_NO_SPAN ((reel_span){1, 0})
#define REEL_ALL_TIME ((reel_span){-REEL_TICKS_MAX, REEL_TICKS_MAX})

static inline bool reel_span_holds(reel_span span, reel_ticks time)
{
    return time >= span.from && time <= span.to;
}

static inline reel_span reel_spans_meet(reel_span a, reel_span b)
{
    return (reel_span){a.from > b.from ? a.from : b.from, a.to < b.to ? a.to : b.to};
}

/* One pair of a sub-sequence's `bind`, as target indexes. */
typedef struct reel_rename {
    uint32_t inner;
    uint32_t outer;
} reel_rename;

typedef struct reel_nesting {
    uint32_t timeline; /* into the revision's timelines */
    reel_ticks offset;
    reel_ratio speed;
    reel_loop loop;
    const reel_curve *time_warp; /* section time to inner seconds, or NULL */
    int32_t bias;
    uint32_t mask; /* into the layout's masks, or REEL_NO_INDEX; it applies after `renames` */
    uint32_t root_motion; /* a node's target index before `renames`, or REEL_NO_INDEX */
    uint32_t root_motion_axes;
    /* For a clip of a blend space, whose time map replaces the offset and the speed. */
    const reel_blend_space *space;
    uint32_t clip;
    uint32_t rename_count;
    reel_rename renames[];
} reel_nesting;

static inline uint32_t reel_nesting_rename(const reel_nesting *nesting, uint32_t target)
{
    for (uint32_t i = 0; i < nesting->rename_count; i++)
        if (nesting->renames[i].inner == target)
            return nesting->renames[i].outer;
    return target;
}

/* What a constraint section says. Its node is its entry's `target`. */
typedef struct reel_constraint {
    reel_constraint_kind kind;
    uint32_t to, pole; /* target indexes of nodes, or REEL_NO_INDEX */
    uint32_t inherit;
    float axis[3], up[3]; /* of unit length; `up` is zero unless `has_up` */
    bool has_up, keep_world, face;
    reel_path path; /* its segments follow this struct */
} reel_constraint;

/* Whether it needs to know where `to` was at its start or at its end. */
static inline bool reel_constraint_looks_back(const reel_constraint *constraint, bool is_kept)
{
    return constraint->kind == REEL_CONSTRAINT_ATTACH && (constraint->keep_world || is_kept);
}

/* One section's side of its overlap with another, on a track that cross-fades. */
typedef struct reel_cross_fade {
    reel_span active;      /* when it counts */
    reel_ticks start, end; /* of the fade; more than `active` where a section was split */
    reel_ease ease;
    bool is_incoming;
} reel_cross_fade;

typedef struct reel_cross_fades {
    uint32_t count;
    reel_cross_fade items[]; /* by `active.from` */
} reel_cross_fades;

/* Something that applies over a span of time. Muted tracks make none.
 *
 * Sections share a VALUES entry only if all of their timing, weight, layer and blend agree, no
 * property repeats, and moving a section up to the entry's place in the order passes nothing that
 * could reach the same property at the same time: no sub-sequence, and no property of the same
 * name, since `bind` can make two targets one. Stepped types have entries of their own or count as
 * absolute, whatever their blend. An entry holds at most REEL_GROUP_LANES lanes; a longer float
 * array is split over several. */
typedef struct reel_entry {
    uint64_t id; /* unique in its timeline, below 2^48, and the same after unrelated edits */
    reel_entry_kind kind;
    bool kept;         /* the finished copy of a `keep` section: frozen from `active_end` on */
    int8_t direction;  /* rolls apply only going this way, 1 or -1; otherwise 0 */
    bool plain_weight; /* no weight curve, no ramps and no cross-fades */
    reel_blend blend;
    int32_t layer;
    reel_ticks start, end; /* of the section with its head and tail: keys, ramps and inner time
                              count from these */
    reel_ticks active_start, active_end; /* without them */
    float weight;
    const reel_curve *weight_curve;
    reel_ticks ease_in, ease_out;
    reel_ease ease_in_curve, ease_out_curve;
    const reel_cross_fades *fades; /* or NULL */
    reel_section section;          /* the first, for VALUES */
    const reel_group *group;
    /* Of absolute VALUES in a sequence that some section plays as additive_from_base: the same
     * entry with that blend, whose group takes the first keys off. */
    const struct reel_entry *rebased;
    const reel_nesting *nesting;
    const reel_constraint *constraint;
    const reel_curve *curve; /* the keys of a CUSTOM section or of a path, or NULL */
    uint32_t target;         /* of its track, or REEL_NO_INDEX if that has none */
    const char *track_type;  /* CUSTOM */
    const char *data;        /* CUSTOM and ANNOUNCED; never NULL */
    uint32_t number;         /* in its timeline; entries that are not kept are numbered in order */
    uint32_t track;          /* the index of its track, which orders the events beneath it */
} reel_entry;

/* The first float of its property that a channel writes. A track with a `component` makes a SCALAR
 * channel even on a node's VECTOR, so this is not always the channel's `first_component`. */
static inline uint32_t reel_channel_component(const reel_layout *layout,
                                              const reel_group_channel *channel)
{
    const reel_layout_property *property = &layout->properties[channel->property];
    return (channel->destination - property->offset) / property->stride;
}

typedef struct reel_timeline_event {
    reel_ticks time;
    uint32_t order;  /* the index of its track */
    uint32_t camera; /* a cut's target index */
    const char *name;
    const char *data;
} reel_timeline_event;

enum {
    REEL_PAGE_ENTRIES = 64
};

/* It holds a reference to each part that its entries point to. */
typedef struct reel_entry_page {
    uint32_t count;
    reel_entry entries[];
} reel_entry_page;

/* How many of the keys come before `time`. */
uint32_t reel_events_before(const reel_timeline_event *keys, uint32_t count, reel_wide time);

typedef struct reel_timeline {
    reel_sequence id;
    const char *name;
    reel_ticks duration;
    bool has_kept, has_sub_sequences;
    uint32_t event_count;
    const reel_timeline_event
        *events; /* by time, then order; its allocation has the next two as well */
    uint32_t cut_count;
    const reel_timeline_event *cuts; /* likewise */
    uint32_t marker_count;
    const reel_marker *markers;
    const reel_blend_space *blend_space; /* or NULL */

    /* When each entry applies, by its number. */
    const struct reel_span_index
        *applying; /* the kept entries until they are hidden, then the others */
    const struct reel_span_index *nested; /* the sub-sequences, with their ends included */
    const uint32_t *kept;                 /* by their ends, ties in order */
    uint32_t kept_count;

    uint32_t entry_count, page_count;
    reel_entry_page *pages[];
} reel_timeline;

static inline reel_entry *reel_timeline_entry(const reel_timeline *timeline, uint32_t number)
{
    return &timeline->pages[number / REEL_PAGE_ENTRIES]->entries[number % REEL_PAGE_ENTRIES];
}

typedef REEL_ARRAY(const reel_entry *) reel_entry_list;

/* Appends what applies at `time`, in [0, duration]: kept entries by their ends, ties in order,
 * then the others in order. It costs the logarithm of the timeline's length plus the answer's size.
 * `steady` gets a span round `time` over which the answer, and the last cut, are the same.
 *
 * A kept section that a later one hides at full weight is left out, unless `with_hidden`: beneath
 * a faded player or ancestor nothing is at full weight.
 *
 * The answer comes in pages of at most `most` entries. Start `*cursor` at zero; it becomes
 * REEL_NO_INDEX with the last page. False if memory ran out. */
bool reel_timeline_page(const reel_timeline *timeline, reel_ticks time, bool with_hidden,
                        uint32_t *cursor, size_t most, const reel_allocator *allocator,
                        reel_entry_list *entries, reel_span *steady);

/* That span alone. */
reel_span reel_timeline_steady(const reel_timeline *timeline, reel_ticks time);

/* The whole answer at once. */
static inline bool reel_timeline_at(const reel_timeline *timeline, reel_ticks time,
                                    bool with_hidden, const reel_allocator *allocator,
                                    reel_entry_list *entries, reel_span *steady)
{
    uint32_t cursor = 0;
    return reel_timeline_page(timeline, time, with_hidden, &cursor, SIZE_MAX, allocator, entries,
                              steady);
}

/* The sequence's own last cut at or before `time`, or NULL. */
const reel_timeline_event *reel_timeline_cut_at(const reel_timeline *timeline, reel_ticks time);

/* Appends, in order, the sub-sequence sections whose [active_start, active_end] meets `span`, at
 * the same cost. */
bool reel_timeline_nested(const reel_timeline *timeline, reel_span span,
                          const reel_allocator *allocator, reel_entry_list *nested);

#endif
