/* The units' records, and the queue that is threaded through them.
 *
 * A unit's rank is its priority plus the flushes that it has waited. There is one list for each
 * rank, in a ring that turns by one place a flush, so waiting costs nothing. Standing units that
 * are up to date rest in one list for each priority, and an advance moves those lists whole. The
 * lists are circular and their heads are the first records, so a unit can leave one without knowing
 * which it is. */
#ifndef REEL_RUNNER_QUEUE_H
#define REEL_RUNNER_QUEUE_H

#include "lib/support/memory.h"

#include <reel/unit.h>

enum {
    REEL_RANK_LISTS = 128,
    REEL_TOP_RANK = REEL_RANK_LISTS - REEL_PRIORITY_MAX - 1, /* Later ones keep their order. */
    REEL_CRITICAL_LIST = REEL_RANK_LISTS,
    REEL_POSTPONED_LIST,
    REEL_FIRST_RESTING_LIST,
    REEL_RESTING_LISTS = 2 * REEL_PRIORITY_MAX + 2,
    REEL_FIRST_UNIT = REEL_FIRST_RESTING_LIST + REEL_RESTING_LISTS,
    REEL_NO_UNIT = 0,
    REEL_CRITICAL = REEL_PRIORITY_MAX + 1, /* As a priority. */
    REEL_INLINE_ROWS = 3,
    REEL_LISTED_ROWS = UINT8_MAX, /* As a row count. */
    REEL_REMEMBERED_ADVANCES = 256
};

typedef enum reel_unit_place {
    REEL_PLACE_FREE,
    REEL_PLACE_IDLE,
    REEL_PLACE_SLEEPING, /* Idle, and in a heap of timers. */
    REEL_PLACE_RESTING,  /* Idle until the next advance; see reel_unit_queue_refresh(). */
    REEL_PLACE_QUEUED,
    REEL_PLACE_POSTPONED, /* Queued for the next flush. */
    REEL_PLACE_BATCH
} reel_unit_place;

enum {
    REEL_UNIT_KIND_BITS = 0xf,
    REEL_UNIT_STAGED = 1 << 4,
    REEL_UNIT_MARKED = 1 << 5,
    REEL_UNIT_RESUMES = 1 << 6,  /* Its preparation has paused. */
    REEL_UNIT_PREPARED = 1 << 7, /* In this round. */
    REEL_UNIT_BEGUN = 1 << 8,    /* Its round may span flushes, so later updates wait. */
    REEL_UNIT_AGAIN = 1 << 9,    /* Another round was asked for. */
    REEL_UNIT_LATE = 1 << 10,    /* It was asked for too late for that flush. */
    REEL_UNIT_ROUND_BITS =
        REEL_UNIT_RESUMES | REEL_UNIT_PREPARED | REEL_UNIT_BEGUN | REEL_UNIT_AGAIN | REEL_UNIT_LATE,
    REEL_UNIT_STANDING = 1 << 11,
    REEL_UNIT_TIMED = 1 << 12,  /* It has a timer. */
    REEL_UNIT_WOKEN = 1 << 13,  /* Only its timer has queued it. */
    REEL_UNIT_WANTED = 1 << 14, /* It was queued while it rested. */
    REEL_UNIT_NEW = 1 << 15     /* It goes ahead of its equals, until it is first committed. */
};

/* One cache line. Workers read only the rows and their count. */
typedef struct reel_unit_record {
    uint32_t next, previous; /* While it sleeps, `next` is its place in the heap. */
    uint32_t serial;
    uint32_t queued_at; /* The count of flushes then. While it rests, the count of advances. */
    float cost;
    uint32_t scratch;
    uint16_t flags;
    uint8_t row_count;
    int8_t priority;
    uint8_t place;
    uint8_t prepare_step; /* Where a preparation that has paused goes on. */
    uint16_t again_after; /* How long it had waited when another round was asked for. */
    reel_entity owner;
    union {
        reel_entity rows[REEL_INLINE_ROWS];
        REEL_ARRAY(reel_entity) list;
    };
} reel_unit_record;

typedef struct reel_advance {
    int64_t time;     /* After it. */
    uint32_t flushes; /* Before it. */
} reel_advance;

typedef struct reel_unit_queue {
    reel_unit_record *records;
    uint32_t count; /* The lists' heads and free records included. */
    uint32_t capacity;
    uint32_t first_free;
    uint32_t free_count;
    uint32_t flushes;
    uint32_t head_start; /* The ranks that a new unit gains. */
    int highest, lowest; /* No rank beyond these has a unit. */
    size_t waiting;      /* Units that are not idle. */

    size_t resting;
    uint64_t resting_lists; /* A bit for each that may have a unit. */
    /* Queueing a unit that rests only notes it here. If an advance comes before the next flush it
     * then keeps its place, and so units stay in the order of their rows. */
    REEL_ARRAY(uint32_t) wanted;
    int64_t time;
    uint32_t advance_count;
    reel_advance advances[REEL_REMEMBERED_ADVANCES];
} reel_unit_queue;

/* Makes room for this many records in all. The first call also makes the lists. */
bool reel_unit_queue_reserve(const reel_allocator *allocator, reel_unit_queue *queue,
                             uint32_t capacity);
void reel_unit_queue_release(const reel_allocator *allocator, reel_unit_queue *queue);

/* The unit that goes first of those that are not critical, or REEL_NO_UNIT. */
uint32_t reel_unit_queue_front(reel_unit_queue *queue);

/* Moves a queued unit to the list of another priority. */
void reel_unit_queue_set_priority(reel_unit_queue *queue, uint32_t index, int priority);

/* Returns a unit from a batch to the front of its list. */
void reel_unit_queue_put_back(reel_unit_queue *queue, uint32_t index);

/* Ends a flush: admits the postponed units and, if `ages`, raises every rank by one. */
void reel_unit_queue_turn(reel_unit_queue *queue, bool ages);

/* Moves the time on, and queues every unit that rests. */
void reel_unit_queue_advance(reel_unit_queue *queue, int64_t step);

/* The count of flushes when the time reached `time`, or as long ago as is remembered. */
uint32_t reel_unit_queue_flushes_at(const reel_unit_queue *queue, int64_t time);

/* An advance does not touch the records of the units that it queues, so this does when one is next
 * looked at. Before what is remembered, each advance is taken to have had one flush. */
static inline void reel_unit_queue_refresh(const reel_unit_queue *queue, reel_unit_record *unit)
{
    const uint32_t since = queue->advance_count - unit->queued_at;
    if (unit->place != REEL_PLACE_RESTING || since == 0)
        return;
    const uint32_t forgotten =
        since > REEL_REMEMBERED_ADVANCES ? since - REEL_REMEMBERED_ADVANCES : 0;
    unit->place = REEL_PLACE_QUEUED;
    unit->queued_at =
        queue->advances[(unit->queued_at + forgotten) % REEL_REMEMBERED_ADVANCES].flushes -
        forgotten;
}

static inline reel_unit_record *reel_unit_at(const reel_unit_queue *queue, uint32_t index)
{
    reel_unit_queue_refresh(queue, &queue->records[index]);
    return &queue->records[index];
}

/* The record of a live unit, or NULL. */
static inline reel_unit_record *reel_unit_find(const reel_unit_queue *queue, reel_unit unit)
{
    reel_unit_record *record = unit.index < queue->count ? reel_unit_at(queue, unit.index) : NULL;
    return record && record->serial == unit.serial && record->place != REEL_PLACE_FREE ? record
                                                                                       : NULL;
}

static inline bool reel_unit_is_idle(const reel_unit_record *unit)
{
    return unit->place < REEL_PLACE_QUEUED;
}

static inline uint32_t reel_unit_waited(const reel_unit_queue *queue, const reel_unit_record *unit)
{
    return queue->flushes - unit->queued_at;
}

/* Puts `first` to `last`, which follow each other and are in no list, just before a record. */
static inline void reel_unit_link(reel_unit_record *records, uint32_t first, uint32_t last,
                                  uint32_t before)
{
    const uint32_t previous = records[before].previous;
    records[last].next = before;
    records[first].previous = previous;
    records[previous].next = first;
    records[before].previous = last;
}

/* Takes `first` to `last`, which follow each other, out of their list. */
static inline void reel_unit_unlink(reel_unit_record *records, uint32_t first, uint32_t last)
{
    records[records[first].previous].next = records[last].next;
    records[records[last].next].previous = records[first].previous;
}

static inline uint32_t reel_rank_list(const reel_unit_queue *queue, int rank)
{
    return (queue->flushes - (uint32_t)rank) % REEL_RANK_LISTS;
}

/* The list for a priority after some flushes of waiting, which is about to gain a unit. */
static inline uint32_t reel_unit_list_for(reel_unit_queue *queue, int priority, uint32_t waited)
{
    if (priority == REEL_CRITICAL)
        return REEL_CRITICAL_LIST;
    const int64_t uncapped = (int64_t)priority + waited;
    const int rank = uncapped < REEL_TOP_RANK ? (int)uncapped : REEL_TOP_RANK;
    const bool was_empty = queue->highest < queue->lowest;
    if (was_empty || rank > queue->highest)
        queue->highest = rank;
    if (was_empty || rank < queue->lowest)
        queue->lowest = rank;
    return reel_rank_list(queue, rank);
}

static inline uint32_t reel_unit_ranks_gained(const reel_unit_queue *queue,
                                              const reel_unit_record *unit)
{
    return reel_unit_waited(queue, unit) +
           (unit->flags & REEL_UNIT_NEW ? queue->head_start + 1 : 0);
}

/* Puts a unit that is in no list at the back of its own, or of the postponed one. */
static inline void reel_unit_queue_push(reel_unit_queue *queue, uint32_t index, bool postponed)
{
    reel_unit_record *unit = &queue->records[index];
    unit->place = postponed ? REEL_PLACE_POSTPONED : REEL_PLACE_QUEUED;
    reel_unit_link(
        queue->records, index, index,
        postponed ? REEL_POSTPONED_LIST
                  : reel_unit_list_for(queue, unit->priority, reel_unit_ranks_gained(queue, unit)));
}

/* Has a unit that is in no list wait for the next advance. */
static inline void reel_unit_queue_rest(reel_unit_queue *queue, uint32_t index)
{
    reel_unit_record *unit = &queue->records[index];
    const uint32_t list = (uint32_t)(unit->priority + REEL_PRIORITY_MAX);
    unit->place = REEL_PLACE_RESTING;
    unit->queued_at = queue->advance_count;
    queue->resting++;
    queue->resting_lists |= UINT64_C(1) << list;
    reel_unit_link(queue->records, index, index, REEL_FIRST_RESTING_LIST + list);
}

static inline size_t reel_unit_row_count(const reel_unit_record *unit)
{
    return unit->row_count == REEL_LISTED_ROWS ? unit->list.count : unit->row_count;
}

static inline const reel_entity *reel_unit_rows(const reel_unit_record *unit)
{
    return unit->row_count == REEL_LISTED_ROWS ? unit->list.items : unit->rows;
}

#endif
