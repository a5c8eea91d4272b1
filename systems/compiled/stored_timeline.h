/* The compiler's side of a timeline. Its parts are counted separately, so that an edit of keys
 * copies one page of entries and shares the rest with the revision before. */
#ifndef REEL_COMPILED_STORED_TIMELINE_H
#define REEL_COMPILED_STORED_TIMELINE_H

#include "lib/support/counted.h"
#include "systems/compiled/span_index.h"

enum {
    REEL_PAGE_ENTRIES = 64
};

/* It holds a reference to each of its parts. */
typedef struct reel_stored_entry {
    reel_entry view;
    uint32_t number; /* in its timeline; entries that are not kept are numbered in order */
    uint32_t track;  /* the index of its track */
} reel_stored_entry;

typedef struct reel_entry_page {
    reel_counted counted;
    uint32_t count;
    reel_stored_entry entries[];
} reel_entry_page;

typedef struct reel_stored_nesting {
    reel_counted counted;
    reel_nesting view;
    reel_rename renames[];
} reel_stored_nesting;

typedef struct reel_stored_constraint {
    reel_counted counted;
    reel_constraint view;
    reel_path_segment segments[];
} reel_stored_constraint;

typedef struct reel_stored_fades {
    reel_counted counted;
    reel_cross_fades view;
    reel_cross_fade items[];
} reel_stored_fades;

/* It holds a reference to its group only. The other parts are those of the entry that it copies. */
typedef struct reel_stored_rebased {
    reel_counted counted;
    reel_entry views[2]; /* by `kept` */
} reel_stored_rebased;

/* When each entry applies, by its number. */
typedef struct reel_entry_index {
    reel_counted counted;
    reel_span_index applying; /* the kept entries until they are hidden, then the others */
    reel_span_index nested;   /* the sub-sequences, with their ends included */
    uint32_t kept_count;
    uint32_t kept[]; /* by their ends, ties in order */
} reel_entry_index;

typedef struct reel_stored_events {
    reel_counted counted;
    reel_timeline_event events[];
} reel_stored_events;

/* Its view's arrays follow it. */
typedef struct reel_stored_blend_space {
    reel_counted counted;
    reel_blend_space view;
} reel_stored_blend_space;

typedef struct reel_stored_timeline {
    reel_counted counted;
    reel_timeline view;
    reel_entry_index *index;
    reel_stored_events *events;     /* or NULL */
    reel_stored_blend_space *space; /* or NULL */
    uint32_t entry_count;
    uint32_t page_count;
    reel_entry_page *pages[];
} reel_stored_timeline;

static inline reel_stored_timeline *reel_stored_timeline_of(const reel_timeline *timeline)
{
    return (reel_stored_timeline *)((char *)timeline - offsetof(reel_stored_timeline, view));
}

static inline reel_stored_entry *reel_timeline_entry(const reel_stored_timeline *timeline,
                                                     uint32_t number)
{
    return &timeline->pages[number / REEL_PAGE_ENTRIES]->entries[number % REEL_PAGE_ENTRIES];
}

/* A timeline with no index, and with `count` entries that are all zeroes. NULL if memory ran
 * out. */
reel_stored_timeline *reel_timeline_create(const reel_allocator *allocator, uint32_t count);

/* Each makes something safe to write, by copying it if a revision can see it. The second gives the
 * entry. False or NULL if memory ran out. */
bool reel_timeline_unshare(reel_stored_timeline **timeline);
reel_stored_entry *reel_timeline_unshare_entry(reel_stored_timeline **timeline, uint32_t number);

/* Takes or gives back the references that an entry holds. */
void reel_entry_retain_parts(const reel_entry *entry);
void reel_entry_release_parts(const reel_entry *entry);

/* These ignore NULL. */
void reel_stored_blend_space_release(reel_stored_blend_space *space);
void reel_stored_events_release(reel_stored_events *events);
void reel_timeline_release(reel_stored_timeline *timeline);

#endif
