/* The units' records, and the queue that is threaded through them.
 *
 * A unit's rank is its priority plus the flushes that it has waited. There is one list for each
 * rank, in a ring that turns by one place a flush, so waiting costs nothing. The lists are
 * circular, and their heads are the first records, so a unit can leave one without knowing which it
 * is. */
#ifndef REEL_RUNNER_QUEUE_H
#define REEL_RUNNER_QUEUE_H

#include "lib/support/memory.h"

#include <reel/unit.h>

enum {
    REEL_RANK_LISTS = 128,
    REEL_TOP_RANK = REEL_RANK_LISTS - REEL_PRIORITY_MAX - 1, /* Later ones keep their order. */
    REEL_CRITICAL_LIST = REEL_RANK_LISTS,
    REEL_POSTPONED_LIST,
    REEL_FIRST_UNIT,
    REEL_NO_UNIT = 0,
    REEL_CRITICAL = INT8_MAX, /* As a priority. */
    REEL_INLINE_ROWS = 3,
    REEL_LISTED_ROWS = UINT8_MAX /* As a row count. */
};

typedef enum reel_unit_place {
    REEL_PLACE_FREE,
    REEL_PLACE_IDLE,
    REEL_PLACE_QUEUED,
    REEL_PLACE_POSTPONED, /* Queued for the next flush. */
    REEL_PLACE_WAVE
} reel_unit_place;

enum {
    REEL_UNIT_KIND_BITS = 0xf,
    REEL_UNIT_STAGED = 1 << 4,
    REEL_UNIT_MARKED = 1 << 5,
    REEL_UNIT_RESUMES = 1 << 6,  /* Its prepare hook asked to be called again. */
    REEL_UNIT_PREPARED = 1 << 7, /* In this round. */
    REEL_UNIT_BEGUN = 1 << 8,    /* Its round may span flushes, so later updates wait. */
    REEL_UNIT_AGAIN = 1 << 9,    /* Another round was asked for. */
    REEL_UNIT_LATE = 1 << 10,    /* It was asked for too late for that flush. */
    REEL_UNIT_ROUND_BITS =
        REEL_UNIT_RESUMES | REEL_UNIT_PREPARED | REEL_UNIT_BEGUN | REEL_UNIT_AGAIN | REEL_UNIT_LATE
};

/* One cache line. Workers read only the rows and their count. */
typedef struct reel_unit_record {
    uint32_t next, previous;
    uint32_t serial;
    uint32_t queued_at; /* On the queue's count of flushes. */
    float cost;
    uint32_t scratch;
    uint16_t flags;
    uint8_t row_count;
    int8_t priority;
    uint8_t place;
    uint16_t again_after; /* How long it had waited when another round was asked for. */
    reel_entity owner;
    union {
        reel_entity rows[REEL_INLINE_ROWS];
        REEL_ARRAY(reel_entity) list;
    };
} reel_unit_record;

typedef struct reel_unit_queue {
    reel_unit_record *records;
    uint32_t count; /* The lists' heads and free records included. */
    uint32_t capacity;
    uint32_t first_free;
    uint32_t free_count;
    uint32_t flushes;
    int highest, lowest; /* No rank beyond these has a unit. */
    size_t waiting;      /* Units that are not idle. */
} reel_unit_queue;

/* Makes room for this many records in all. The first call also makes the lists. */
bool reel_unit_queue_reserve(const reel_allocator *allocator, reel_unit_queue *queue,
                             uint32_t capacity);
void reel_unit_queue_release(const reel_allocator *allocator, reel_unit_queue *queue);

/* The list for a priority after some flushes of waiting, which is about to gain a unit. */
uint32_t reel_unit_queue_list(reel_unit_queue *queue, int priority, uint32_t waited);

/* The unit that goes first of those that are not critical, or REEL_NO_UNIT. */
uint32_t reel_unit_queue_front(reel_unit_queue *queue);

void reel_unit_queue_set_priority(reel_unit_queue *queue, uint32_t index, int priority);

/* Returns a unit from a wave to the front of its list. */
void reel_unit_queue_put_back(reel_unit_queue *queue, uint32_t index);

/* Ends a flush: admits the postponed units and, if `ages`, raises every rank by one. */
void reel_unit_queue_turn(reel_unit_queue *queue, bool ages);

static inline uint32_t reel_unit_waited(const reel_unit_queue *queue, const reel_unit_record *unit)
{
    return queue->flushes - unit->queued_at;
}

static inline void reel_unit_link(reel_unit_record *records, uint32_t index, uint32_t before)
{
    const uint32_t previous = records[before].previous;
    records[index].next = before;
    records[index].previous = previous;
    records[previous].next = index;
    records[before].previous = index;
}

/* Takes `first` to `last`, which follow each other, out of their list. */
static inline void reel_unit_unlink(reel_unit_record *records, uint32_t first, uint32_t last)
{
    records[records[first].previous].next = records[last].next;
    records[records[last].next].previous = records[first].previous;
}

/* Puts a unit that is in no list at the back of its own, or of the postponed one. */
static inline void reel_unit_queue_push(reel_unit_queue *queue, uint32_t index, bool postponed)
{
    reel_unit_record *unit = &queue->records[index];
    unit->place = postponed ? REEL_PLACE_POSTPONED : REEL_PLACE_QUEUED;
    reel_unit_link(
        queue->records, index,
        postponed ? REEL_POSTPONED_LIST
                  : reel_unit_queue_list(queue, unit->priority, reel_unit_waited(queue, unit)));
}

static inline size_t reel_unit_row_count(const reel_unit_record *unit)
{
    return unit->row_count == REEL_LISTED_ROWS ? unit->list.count : unit->row_count;
}

static inline const reel_entity *reel_unit_rows(const reel_unit_record *unit)
{
    return unit->row_count == REEL_LISTED_ROWS ? unit->list.items : unit->rows;
}

static inline bool reel_unit_needs_prepare(const reel_unit_record *unit)
{
    return unit->flags & REEL_UNIT_RESUMES ||
           (unit->flags & (REEL_UNIT_MARKED | REEL_UNIT_BEGUN)) == REEL_UNIT_MARKED;
}

#endif
