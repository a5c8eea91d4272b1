/* Maps a time down a tree of sequences, and lists everything that applies there. */
#ifndef REEL_TIMELINE_WALK_H
#define REEL_TIMELINE_WALK_H

#include "lib/support/table.h"
#include "systems/compiled/revision.h"

/* Kept sections apply one by one before the active ones, and are numbered in that order. All that
 * is active inside a kept sub-sequence goes by its holder's number. */
#define REEL_NOT_KEPT UINT32_MAX
#define REEL_KEPT_WITH_HOLDER (REEL_NOT_KEPT - 1)

typedef struct reel_visit {
    const reel_entry *entry;
    uint32_t parent;       /* the visit of the sub-sequence that holds it, or REEL_NO_INDEX */
    uint32_t kept_index;   /* or one of the two above */
    int64_t bias;          /* with its own layer, and as a cross-fade has aligned it */
    reel_blend blend;      /* its own, or if that is absolute the nearest other one above it */
    reel_ticks time;       /* of the sequence that holds it */
    reel_ticks inner_time; /* SEQUENCE: of the sequence that it plays */
    float weight;          /* its reel_entry_weight */
} reel_visit;

/* Sets the time inside a sub-sequence section, in place of what its holder's time maps to. */
typedef struct reel_time_override {
    const reel_entry *section;
    reel_ticks time;
} reel_time_override;

/* Either half of a section that was split counts. */
static inline bool reel_time_override_applies(const reel_time_override *override,
                                              const reel_entry *entry)
{
    return !entry->kept && entry->start == override->section->start &&
           entry->end == override->section->end &&
           entry->nesting->timeline == override->section->nesting->timeline &&
           entry->nesting->offset == override->section->nesting->offset;
}

/* What it points to must last until the walk is done. */
typedef struct reel_walk_start {
    const reel_revision *revision;
    uint32_t timeline;
    reel_ticks time;
    float weight;
    int direction;             /* 1 or -1 */
    bool shows_hidden;         /* a mask or a blend keeps one kept section from hiding another */
    const reel_shares *shares; /* of a blend space at the root; NULL for the authored ones */
    const reel_time_override *overrides; /* the times down a path, outermost first */
    size_t override_count;
} reel_walk_start;

/* Forwards, and at full weight. */
static inline reel_walk_start reel_walk_at(const reel_revision *revision, uint32_t timeline,
                                           reel_ticks time)
{
    return (reel_walk_start){
        .revision = revision, .timeline = timeline, .time = time, .weight = 1, .direction = 1};
}

/* A sequence that a walk is inside. */
typedef struct reel_walk_frame {
    const reel_timeline *timeline;
    uint32_t holder; /* the visit that plays it, or REEL_NO_INDEX */
    uint32_t cursor; /* of its next page of entries */
    reel_ticks time;
    int64_t bias;
    reel_blend blend;
    float weight;
    int direction;
    bool has_fades;    /* some entry of its own is in a cross-fade */
    bool is_partial;   /* a mask above it, or an additive player, lets what is beneath show */
    bool frozen;       /* it is inside a kept sub-sequence */
    bool shows_hidden; /* that, its weight or its blend keeps a kept section from hiding another */
    const reel_time_override *overrides; /* one for each level down a path from it */
    size_t override_count;
    size_t first, next; /* its page begins at `first` in the walk's `pending` */
} reel_walk_frame;

/* Empty when zeroed. It keeps its memory, so a steady walk allocates nothing. */
typedef struct reel_walk {
    REEL_ARRAY(reel_visit) visits; /* depth first, in order; a weight of zero leaves nothing out */
    uint32_t kept_count;
    reel_span steady; /* over which the root sequence's own entries stay the same */
    bool done;

    /* As it was started, with the time clamped to the sequence. */
    const reel_revision *revision;
    uint32_t timeline;
    reel_ticks time;
    const reel_shares *shares;

    /* Where it goes on from. */
    REEL_ARRAY(reel_walk_frame) frames;
    reel_entry_list pending;
    reel_table lowest_writers; /* scratch for aligning cross-fades */
    REEL_ARRAY(uint32_t) aligned;
} reel_walk;

/* Starts a walk, giving up any that is under way. False if memory ran out. */
bool reel_walk_begin(const reel_allocator *allocator, reel_walk *walk,
                     const reel_walk_start *start);

/* Does about `work` steps, at least one, of some ten nanoseconds each; a visit takes two.
 * The results may be read once `done` is set. If memory ran out this returns false, and the walk
 * can be continued later. */
bool reel_walk_continue(const reel_allocator *allocator, reel_walk *walk, size_t work);

/* A whole walk. Inside a kept sub-sequence only VALUES, SEQUENCE and CONSTRAINT entries are
 * visited. */
static inline bool reel_walk_run(const reel_allocator *allocator, reel_walk *walk,
                                 const reel_walk_start *start)
{
    return reel_walk_begin(allocator, walk, start) && reel_walk_continue(allocator, walk, SIZE_MAX);
}

void reel_walk_release(const reel_allocator *allocator, reel_walk *walk);

/* The sequence that a SEQUENCE visit plays, or for REEL_NO_INDEX the root. */
static inline const reel_timeline *reel_walk_timeline(const reel_walk *walk, uint32_t visit)
{
    return walk->revision
        ->timelines[visit != REEL_NO_INDEX ? walk->visits.items[visit].entry->nesting->timeline
                                           : walk->timeline];
}

/* Moves a visit of a walk at full weight, and those above it, to another time of the root sequence
 * at which they still apply. */
void reel_walk_move(reel_walk *walk, uint32_t visit, reel_ticks time);

/* How many sub-sequences lie above a visit. */
size_t reel_walk_depth(const reel_walk *walk, uint32_t visit);

/* Whether any sub-sequence above a visit has a `bind`. */
bool reel_walk_is_renamed(const reel_walk *walk, uint32_t visit);

/* What a target of the sequence that holds `visit` is called in the sequence that an ancestor
 * plays, after each `bind` on the way; and at the root. */
uint32_t reel_walk_rename_within(const reel_walk *walk, uint32_t visit, uint32_t ancestor,
                                 uint32_t target);

static inline uint32_t reel_walk_rename(const reel_walk *walk, uint32_t visit, uint32_t target)
{
    return reel_walk_rename_within(walk, visit, REEL_NO_INDEX, target);
}

static inline bool reel_blend_adds(reel_blend blend)
{
    return blend == REEL_BLEND_ADDITIVE || blend == REEL_BLEND_ADDITIVE_FROM_BASE;
}

/* The time that an entry's keys are read at, given its sequence's. */
static inline reel_ticks reel_entry_time(const reel_entry *entry, reel_ticks time)
{
    return (entry->kept ? entry->active_end : time) - entry->start;
}

/* The top is far above any useful weight, and low enough for weighted sums to stay finite. */
static inline float reel_weight_bounded(float weight)
{
    const float heaviest = 1e18F;
    if (!(weight > 0))
        return 0;
    return weight < heaviest ? weight : heaviest;
}

float reel_entry_shaped_weight(const reel_entry *entry, reel_ticks time);

/* An entry's weight with its ramps, given the time and the weight of its sequence. The sign of an
 * additive player's weight goes into its samples instead. */
static inline float reel_entry_weight(const reel_entry *entry, reel_ticks time, float holder_weight)
{
    const float own = entry->plain_weight ? entry->weight : reel_entry_shaped_weight(entry, time);
    return reel_weight_bounded(__builtin_fabsf(holder_weight) * own);
}

/* The same for a clip of a player's blend space. */
static inline float reel_clip_weight(const reel_shares *shares, uint32_t clip, float holder_weight)
{
    return reel_weight_bounded(__builtin_fabsf(holder_weight) * reel_share_of(shares, clip));
}

#endif
