/** @file
 * The linker: one entity manager, and the graph of systems that run on it.
 *
 * Systems, system groups, phases, pipelines and resources are known by name, in one namespace.
 * Adding or removing one fails with REEL_ERROR_PHASE during a flush or an unfinished pass, though
 * a unit system can be removed during the latter.
 */
#ifndef REEL_LINKER_H
#define REEL_LINKER_H

#include <reel/base.h>
#include <reel/ecs.h>

#include <string.h>

REEL_BEGIN_DECLS

typedef struct reel_linker reel_linker;
struct reel_collector;

/** @name The built-in phases, in order.
 * @{ */
#define REEL_PHASE_SPAWN "spawn"             /**< Serial. */
#define REEL_PHASE_INSTANTIATE "instantiate" /**< Serial. */
#define REEL_PHASE_EVALUATE "evaluate"       /**< Parallel. */
#define REEL_PHASE_FINALIZE "finalize"       /**< Serial. */
/** @} */

/** How a phase runs its systems. */
typedef enum reel_phase_kind {
    /** One after another on the flushing thread. Each one's commands apply before the next runs,
     * and a system without queries may change the structure directly. */
    REEL_PHASE_SERIAL,
    /** On any thread, with the structure locked. Commands apply when the phase ends. */
    REEL_PHASE_PARALLEL
} reel_phase_kind;

/** What a system runs on. */
typedef enum reel_scope {
    /** Every matching entity, once for each pass that the host queues. */
    REEL_SCOPE_PASS,
    /** The matching rows of queued work units. In the instantiate phase, the owner of each unit
     * that is being prepared, with the structure unlocked. Its other phases are evaluate and
     * finalize. */
    REEL_SCOPE_UNIT
} reel_scope;

/** Bits for reel_system_desc::flags. */
typedef enum reel_system_flag {
    /** Runs only on the thread that flushes. */
    REEL_SYSTEM_FLUSHING_THREAD = 1 << 0,
    /** Runs only in a pass that asks for it, by its name or through a pipeline. */
    REEL_SYSTEM_ON_DEMAND = 1 << 1,
    /** From this system on a staged unit is not cut, and its commit follows in the same flush. */
    REEL_SYSTEM_PUBLISHES = 1 << 2
} reel_system_flag;

/** What a system is told. The library owns it, and it lasts for one call. */
typedef struct reel_context {
    void *user;            /**< The system's reel_system_desc::user. */
    reel_manager *manager; /**< For reading other entities. */
    /** The same for all the systems of one slice of units, or of one staged unit's evaluation,
     * and for no other. Never zero. */
    uint64_t slice;
    double step;     /**< The pass's time step, in seconds. Zero for units. */
    double time;     /**< The sum of the steps of the whole passes so far, this one included. */
    uint32_t query;  /**< Which of the system's queries the view is of. */
    uint32_t thread; /**< Below the runner's thread count; zero is the flushing thread. */
    bool staged;     /**< Whether the view is one row of a staged unit. */
    bool concurrent; /**< Whether other threads may be running the same system on other rows. */
} reel_context;

/** A shared resource that a system needs. */
typedef struct reel_resource_use {
    const char *name;
    /** A writer never runs beside another user of the resource, nor on two threads at once. */
    reel_access access;
} reel_resource_use;

/** A system. Lists of names end with NULL, and may be NULL. */
typedef struct reel_system_desc {
    size_t size;
    const char *name;
    const char *phase; /**< Default: REEL_PHASE_EVALUATE. */
    const char *group; /**< The system group that it is in, or NULL. */
    /** Systems or groups that it precedes. A name takes effect once something has it. */
    const char *const *before;
    const char *const *after; /**< Those that it follows. */

    /** What it runs on, with the access that it needs. With none it runs once a pass, or once
     * a slice. */
    const reel_query_desc *queries;
    size_t query_count;
    const reel_resource_use *resources; /**< Each must have been added to the linker. */
    size_t resource_count;

    /** Makes it reactive: it runs only on what this collector gathered, and empties it. Its
     * queries filter those entities; with none, its views have no columns and list them all, the
     * dead included. Remove the system before destroying the collector. Not for unit systems. */
    struct reel_collector *collector;
    /** A reactive system's further filter, or NULL. Called where `run` is. */
    bool (*filter)(reel_context *context, reel_entity entity);

    /** Called once for each view: some consecutive rows of one allocation. A system without
     * queries gets NULL. Views of one system may be on several threads at once. */
    void (*run)(reel_context *context, const reel_view *view);
    /** Optional, as are the next three. Called in the first flush after the system was added.
     * These hooks run on the flushing thread and may change the structure. */
    void (*initialize)(reel_context *context);
    /** Called at the start of a flush or a pass, if reel_linker_is_linked has changed. */
    void (*relink)(reel_context *context, bool linked);
    /** Called at the end of each pass that includes the system. */
    void (*cleanup)(reel_context *context);
    /** Called when an initialized system is removed or its linker destroyed, last added first. */
    void (*teardown)(reel_context *context);
    void *user;

    /** It runs if this shares a bit with the linker's execution mask. Default: all bits. */
    uint64_t execution_mask;
    reel_scope scope; /**< Default: REEL_SCOPE_PASS. */
    uint32_t flags;   /**< reel_system_flag bits. */
} reel_system_desc;

/** A group of systems, which are ordered and switched together. */
typedef struct reel_system_group_desc {
    size_t size;
    const char *name;
    const char *group;         /**< The group that it is in, or NULL. */
    const char *const *before; /**< As for a system, and applied to each member. */
    const char *const *after;
} reel_system_group_desc;

/** The defaults for a system. Any thread. */
static inline reel_system_desc reel_system_defaults(void)
{
    reel_system_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.phase = REEL_PHASE_EVALUATE;
    desc.execution_mask = UINT64_MAX;
    return desc;
}
REEL_API reel_status reel_system_desc_init(reel_system_desc *desc, size_t size);

/** The defaults for a system group. Any thread. */
static inline reel_system_group_desc reel_system_group_defaults(void)
{
    reel_system_group_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_system_group_desc_init(reel_system_group_desc *desc, size_t size);

/** Makes a linker and its manager. The manager's allocator serves the linker and its runner. */
REEL_API reel_status reel_linker_create(const reel_manager_desc *desc, reel_linker **out,
                                        reel_error *error);

/** Tears the systems down and frees the manager. Destroy the runner first. Ignores NULL. */
REEL_API void reel_linker_destroy(reel_linker *linker);

/** The manager, which the linker owns. */
REEL_API reel_manager *reel_linker_manager(const reel_linker *linker);

/** Explains the linker's last failure. */
REEL_API const char *reel_linker_message(const reel_linker *linker);

/** Adds a system. Within a phase, order comes from the constraints; then a system that writes what
 * another only reads goes first; then the one added first does. Constraints that form a cycle
 * are refused with REEL_ERROR_CYCLE, and the message names its members. One that names a system
 * of the other scope cannot hold: the manager's log and reel_linker_message() say so. */
REEL_API reel_status reel_linker_add_system(reel_linker *linker, const reel_system_desc *desc);

/** Adds a system group. */
REEL_API reel_status reel_linker_add_group(reel_linker *linker, const reel_system_group_desc *desc);

/** Adds a phase just before another, or last if `before` is NULL. */
REEL_API reel_status reel_linker_add_phase(reel_linker *linker, const char *name,
                                           reel_phase_kind kind, const char *before);

/** Names a list of existing systems, groups and phases, ending with NULL, for a pass to run. */
REEL_API reel_status reel_linker_add_pipeline(reel_linker *linker, const char *name,
                                              const char *const *members);

/** Names something of the host's that systems share. The host keeps owning it. */
REEL_API reel_status reel_linker_add_resource(reel_linker *linker, const char *name,
                                              void *resource);

/** Removes a system, a pipeline, or a group, phase or resource that nothing uses. */
REEL_API reel_status reel_linker_remove(reel_linker *linker, const char *name);

/** Switches a system, or all of a group or a phase, on or off, from the next flush or pass. */
REEL_API reel_status reel_linker_set_enabled(reel_linker *linker, const char *name, bool enabled);

/** Says what this linker is, in the host's own bits (client, server, editor). Default: all. */
REEL_API reel_status reel_linker_set_execution_mask(reel_linker *linker, uint64_t mask);

/** Whether a system is linked: some entity matches one of its queries, or it has none. */
REEL_API bool reel_linker_is_linked(const reel_linker *linker, const char *name);

/** Prints the systems and their order as Graphviz. */
REEL_API reel_status reel_linker_write_graph(reel_linker *linker, reel_writer writer);

/** The command buffer for structural changes. NULL if memory ran out, which the flush reports. */
REEL_API reel_commands *reel_context_commands(reel_context *context);

/** A resource that the system declared. Otherwise NULL, and the flush gives REEL_ERROR_ACCESS. */
REEL_API const void *reel_context_read_resource(reel_context *context, const char *name);

/** The same for a resource that it declared it writes. */
REEL_API void *reel_context_write_resource(reel_context *context, const char *name);

/** The alignment of scratch memory. Each request counts as a whole multiple of it. */
#define REEL_SCRATCH_ALIGNMENT 32

/** Uninitialized memory that lasts as long as reel_context::slice. It never fails within the sum
 * that the slice's units declared; past that it may give NULL. For unit systems only. */
REEL_API void *reel_context_scratch(reel_context *context, size_t size);

/** Has the flush return `status`, with `message` if it is not NULL. A unit that was being prepared
 * stays queued and marked for the next flush. */
REEL_API void reel_context_fail(reel_context *context, reel_status status, const char *message);

/** Asks to be called again for this view. While preparing, in a staged unit, and for a pass system
 * without queries, the flush may end in between, so a long job should keep its place and do 5 to 10
 * µs a call. */
REEL_API void reel_context_yield(reel_context *context);

REEL_END_DECLS

#endif
