/** @file
 * Work units: small sets of entities that are queued, evaluated and committed as one.
 *
 * A flush goes in batches. It picks units and prepares those that are marked; runs the unit systems
 * on their rows, on any thread; then commits them. Preparing is the kind's hook and then the unit
 * systems of the instantiate phase, which see the unit's owner. Hooks run on the flushing thread,
 * with the structure unlocked and no worker running, and may call anything here but the flush.
 * While a batch is being evaluated, which includes the time between the halves of a flush, the
 * structure is locked and the flushing thread may only queue, set priorities and ask; the rest
 * gives REEL_ERROR_PHASE.
 */
#ifndef REEL_UNIT_H
#define REEL_UNIT_H

#include <reel/base.h>
#include <reel/ecs.h>
#include <reel/runner.h>

#include <string.h>

REEL_BEGIN_DECLS

/** A work unit. */
typedef struct reel_unit {
    uint32_t index, serial;
} reel_unit;

/** A set of hooks that units share. */
typedef struct reel_unit_kind {
    uint32_t id;
} reel_unit_kind;

/** Priorities run from minus this to this. Each flush that a unit waits counts as one more. */
#define REEL_PRIORITY_MAX 31

/** A kind of unit. Each hook is optional. */
typedef struct reel_unit_kind_desc {
    size_t size;
    /** Called at the start of each flush. What it queues is part of that flush. */
    void (*begin)(void *user);
    /** Called for a marked unit before it is evaluated, to bring its entities and its work up to
     * date. Set `*again` to be called again, perhaps in a later flush: the unit is then under way.
     * Units that it queues join this flush, and one that it marks is prepared again unless its
     * systems have begun. After a failure the unit stays queued and marked, and the flush returns
     * the status. */
    reel_status (*prepare)(void *user, reel_unit unit, reel_entity owner, bool *again);
    /** Called with the owners of evaluated units, in the order that they were picked and in the
     * same flush. They are idle by then, unless they were queued again while under way. Units that
     * it queues wait for the next flush. */
    void (*commit)(void *user, const reel_entity *owners, size_t count);
    void *user;
    /** A unit's first update goes ahead of the waiting ones of its priority. */
    bool new_first;
    bool padding[7]; /**< Unused. */
} reel_unit_kind_desc;

/** What evaluating a unit involves. */
typedef struct reel_work_desc {
    size_t size;
    /** What the unit systems run on. Each entity is in at most one unit, once. Stale ones are
     * skipped, and the rest are shown in no promised order. Up to three need no memory. */
    const reel_entity *rows;
    size_t row_count;
    /** An estimate, which the runner scales by what it measures. */
    reel_nanoseconds cost;
    /** Bytes that its systems take with reel_context_scratch. */
    size_t scratch;
    /** Too big for a slice: it goes system by system and row by row, across workers and flushes. */
    bool staged;
    bool padding[7]; /**< Unused. */
} reel_work_desc;

/** Where a unit is. */
typedef enum reel_unit_state {
    REEL_UNIT_IDLE,
    REEL_UNIT_QUEUED,
    /** It has begun and not been committed. Queueing or marking it asks for another round. */
    REEL_UNIT_UNDER_WAY
} reel_unit_state;

/** The defaults for a kind of unit. Any thread. */
static inline reel_unit_kind_desc reel_unit_kind_defaults(void)
{
    reel_unit_kind_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_unit_kind_desc_init(reel_unit_kind_desc *desc, size_t size);

/** No work. Any thread. */
static inline reel_work_desc reel_work_defaults(void)
{
    reel_work_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_work_desc_init(reel_work_desc *desc, size_t size);

/** Adds a kind of unit. There can be 16. */
REEL_API reel_status reel_runner_add_kind(reel_runner *runner, const reel_unit_kind_desc *desc,
                                          reel_unit_kind *out);

/** Frees a kind's units and forgets its hooks. Not during a flush. */
REEL_API reel_status reel_runner_remove_kind(reel_runner *runner, reel_unit_kind kind);

/** Makes room for `count` more units, so that creating them calls no allocator. */
REEL_API reel_status reel_runner_reserve_units(reel_runner *runner, size_t count);

/** Makes an idle unit with no work and priority zero. `owner` is only handed to the hooks. */
REEL_API reel_status reel_unit_create(reel_runner *runner, reel_unit_kind kind, reel_entity owner,
                                      reel_unit *out);

/** Frees a unit, with any update that is queued or under way. Its entities stay. */
REEL_API reel_status reel_unit_destroy(reel_runner *runner, reel_unit unit);

/** Replaces a unit's work, which may have no rows. If its systems have begun, they start over. */
REEL_API reel_status reel_unit_set_work(reel_runner *runner, reel_unit unit,
                                        const reel_work_desc *work);

/** Higher priority goes first. A critical unit is finished in the next flush whatever the budget.
 * It takes constant time, moves no row, and keeps the time already waited. A priority beyond
 * REEL_PRIORITY_MAX either way is refused. */
REEL_API reel_status reel_unit_set_priority(reel_runner *runner, reel_unit unit, int32_t priority,
                                            bool critical);

/** Queues updates, and with `prepare` marks the units for that hook. A unit that is queued already
 * keeps its place. Only on the flushing thread. It never allocates. Stale handles are skipped, and
 * give REEL_ERROR_STALE. */
REEL_API reel_status reel_runner_queue_units(reel_runner *runner, const reel_unit *units,
                                             size_t count, bool prepare);

/** Queues an update for the next flush to begin. Any thread: it never waits, allocates or fills
 * up, and it leaves no message. What the caller wrote before is visible to that flush. */
REEL_API reel_status reel_runner_queue_update(reel_runner *runner, reel_unit unit);

/** Moves the time that timers count on by `step`, above zero and on any scale, and queues every
 * standing unit. It takes constant time. Not during a flush. An animator does this itself. */
REEL_API reel_status reel_runner_advance(reel_runner *runner, int64_t step);

/** A standing unit is queued by every reel_runner_advance(). */
REEL_API reel_status reel_unit_set_standing(reel_runner *runner, reel_unit unit, bool standing);

/** Has the unit prepared once the runner has advanced by `wait`, and before it is evaluated any
 * later. An earlier timer stays, and preparing clears it. With zero it joins the open flush, even
 * from a commit. The unit is then evaluated only if it is standing, or is queued by the time it has
 * been prepared. */
REEL_API reel_status reel_unit_set_timer(reel_runner *runner, reel_unit unit, int64_t wait);

/** Abandons what has been done for a unit's update, which stays queued. If that included
 * preparing it, it is marked again. */
REEL_API reel_status reel_unit_cancel(reel_runner *runner, reel_unit unit);

/** A unit's state, and how many flushes have ended since it was queued. Either may be NULL. */
REEL_API reel_status reel_unit_get_state(reel_runner *runner, reel_unit unit,
                                         reel_unit_state *state, uint32_t *flushes_waited);

/** A flush of one unit alone, with no budget. The unit is idle afterwards unless a hook failed or
 * queued it from its commit. If `prepare` destroys the unit, the flush ends there. It does not
 * count as a flush that other units have waited through. */
REEL_API reel_status reel_runner_flush_unit(reel_runner *runner, reel_unit unit);

REEL_END_DECLS

#endif
