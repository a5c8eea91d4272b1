/** @file
 * The animator: it holds rigs and players, advances their clocks and has a runner evaluate them.
 *
 * A frame is reel_animator_advance(), which moves the host's clock, and then reel_animator_flush(),
 * which does all the work. Values change only in a flush.
 *
 * Calls on an animator, its rigs and its players come from one thread, the one that flushes. Those
 * that change something give REEL_ERROR_PHASE inside a system, inside a write handler, and between
 * reel_runner_flush_begin() and reel_runner_flush_end(). Between flushes, even when work is still
 * waiting, every call is allowed.
 */
#ifndef REEL_ANIMATOR_H
#define REEL_ANIMATOR_H

#include <reel/document.h>
#include <reel/isa.h>
#include <reel/runner.h>

#include <string.h>

REEL_BEGIN_DECLS

typedef struct reel_animator reel_animator;

/** One copy of a document's targets, with values of its own. See reel/rig.h. */
typedef struct reel_rig {
    uint32_t index, serial;
} reel_rig;

/** One playing of a sequence on a rig, and the clock that drives it. See reel/player.h. */
typedef struct reel_player {
    uint32_t index, serial;
} reel_player;

typedef enum reel_notice_kind {
    REEL_NOTICE_EVENT,    /**< A key of an event track: `name`, `data`, `time`, `sequence`. */
    REEL_NOTICE_OVERFLOW, /**< `count` events were dropped here, past `event_limit`; see
                             docs/players.md. */
    REEL_NOTICE_LOOPED,   /**< A step crossed `count` seams or turns. Not sent while hidden. */
    REEL_NOTICE_FINISHED, /**< The last pass ended. The player holds its last frame. */
    REEL_NOTICE_SPAWN,    /**< The lifetime of target `name` begins; it has not been written yet. */
    REEL_NOTICE_DESPAWN,  /**< Its lifetime is over, and it has been written for the last time. */
    REEL_NOTICE_PRE_ROLL, /**< `section` is about to begin; `name` is its target, if it has one. */
    REEL_NOTICE_POST_ROLL, /**< `section` has just ended. */
    /** A section with `announce` has begun: `section`, `data`, and `name` as for a roll. */
    REEL_NOTICE_SECTION_BEGIN,
    /** It has ended, or its player has finished, frozen, stopped or gone. One for each beginning.
     */
    REEL_NOTICE_SECTION_END,
    /** Another cut is live, by playing or by a seek: its camera's `name`, `data` and `sequence`. */
    REEL_NOTICE_CUT
} reel_notice_kind;

/** The kinds of notice that are sent only to a host that asks for them. */
typedef enum reel_notify {
    REEL_NOTIFY_SECTIONS = 1 << 0, /**< REEL_NOTICE_SECTION_BEGIN and REEL_NOTICE_SECTION_END. */
    REEL_NOTIFY_CUTS = 1 << 1      /**< REEL_NOTICE_CUT. */
} reel_notify;

/** Something that a player has to tell. Its strings last until the handler returns. */
typedef struct reel_notice {
    reel_notice_kind kind;
    reel_player player; /**< It may have been destroyed since. */
    reel_rig rig;       /**< The player's own rig. */
    reel_sequence sequence;
    reel_section section;
    reel_ticks time; /**< In the player's sequence. */
    uint64_t count;
    const char *name; /**< Never NULL. */
    const char *data; /**< Never NULL. */
    void *user;       /**< The player's. */
    float weight;     /**< The player's, at that moment. */
} reel_notice;

/** Hears each notice once, in each player's order, on the flushing thread, after the values of its
 * update are published. It may create, change and destroy rigs and players, but not flush. */
typedef void reel_notice_handler(void *context, const reel_notice *notice);

/** A new value of a property that was bound by reel_rig_bind_handler(). This struct never grows. */
typedef struct reel_write {
    reel_rig rig;
    void *user; /**< The binding's. */
    /** In the form that reel/rig.h describes; good until the handler returns. */
    const void *value;
} reel_write;

/** Hears of writes in batches, on the flushing thread. It may read the animator, not change it. */
typedef void reel_write_handler(void *context, const reel_write *writes, size_t count);

typedef enum reel_tick_mode {
    REEL_TICK_PARALLEL,   /**< The flush evaluates every update, together. */
    REEL_TICK_SYNCHRONOUS /**< Advance evaluates each player as it steps it, with no budget. */
} reel_tick_mode;

typedef struct reel_animator_desc {
    size_t size;
    reel_allocator allocator;
    /** The runner to work on, which must outlive the animator and have no other. With NULL the
     * animator makes a linker and a runner of its own, with their defaults. */
    reel_runner *runner;
    reel_isa isa;
    reel_tick_mode mode;
    reel_notice_handler *on_notice;
    reel_write_handler *on_write;
    void *context;      /**< For both handlers. */
    size_t event_limit; /**< The most events that wait for one rig; 65,536. */
    reel_jobs jobs;     /**< For a runner of its own: the host's job system, if it has one. */
    /** Likewise: the threads that work, the flushing one included. One by default; zero is one for
     * each processor. */
    uint32_t threads;
    uint32_t padding;   /**< Unused. */
    reel_log log;       /**< For a runner of its own: where warnings about systems go. */
    uint32_t notify;    /**< reel_notify bits. */
    uint32_t padding_2; /**< Unused. */
} reel_animator_desc;

static inline reel_animator_desc reel_animator_defaults(void)
{
    reel_animator_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.event_limit = 65536;
    desc.threads = 1;
    return desc;
}
REEL_API reel_status reel_animator_desc_init(reel_animator_desc *desc, size_t size);

/** Makes an animator. `desc` may be NULL for the defaults. */
REEL_API reel_status reel_animator_create(const reel_animator_desc *desc, reel_animator **animator,
                                          reel_error *error);

/** Destroys its rigs and players too, with no notice and no write to the host. Ignores NULL. Not to
 * be called from a handler or a system. */
REEL_API void reel_animator_destroy(reel_animator *animator);

/** Why the last failed call on the animator, a rig or a player failed. */
REEL_API const char *reel_animator_message(const reel_animator *animator);

/** The runner that it works on, for reports, traces and the other ways to flush. */
REEL_API reel_runner *reel_animator_runner(const reel_animator *animator);

/** The instruction set in use; never REEL_ISA_BEST. */
REEL_API reel_isa reel_animator_isa(const reel_animator *animator);

/** Sets memory aside for more rigs of a document, and more players on them in all, so that starting
 * those later seldom calls the allocator. What is destroyed goes back to the same pools. */
REEL_API reel_status reel_animator_reserve(reel_animator *animator, reel_document *document,
                                           size_t rigs, size_t players);

/** Moves the host's time, and with it every playing player, on by `step`: zero or more ticks.
 * Unless the mode is synchronous, its cost does not depend on how many there are. */
REEL_API reel_status reel_animator_advance(reel_animator *animator, reel_ticks step);

/** The host's time: the sum of all steps. */
REEL_API reel_ticks reel_animator_time(const reel_animator *animator);

/** Evaluates what is queued, until the budget is spent: reel_runner_flush() on its runner. */
REEL_API reel_status reel_animator_flush(reel_animator *animator, reel_nanoseconds budget);

/** The rigs that the last flush published, each once; in synchronous mode, also those of the
 * advance before it. Good until the next call that changes the animator. */
REEL_API const reel_rig *reel_animator_changed(const reel_animator *animator, size_t *count);

REEL_END_DECLS

#endif
