/* The linker's state: its named nodes, the order of its systems, and the steps made from that. */
#ifndef REEL_RUNNER_LINKER_H
#define REEL_RUNNER_LINKER_H

#include "lib/entity/pin.h"
#include "lib/query/run.h"
#include "lib/reactive/reactive.h"
#include "runner/commands/deferred.h"
#include "runner/graph/estimate.h"

#include <reel/linker.h>

typedef enum reel_graph_kind {
    REEL_GRAPH_SYSTEM,
    REEL_GRAPH_GROUP,
    REEL_GRAPH_PHASE,
    REEL_GRAPH_PIPELINE,
    REEL_GRAPH_RESOURCE
} reel_graph_kind;

typedef REEL_ARRAY(char *) reel_graph_names;

/* Anything with a name. */
typedef struct reel_graph_node {
    char *name;
    reel_graph_kind kind;
    uint32_t id; /* Never zero, and never used again. */
    bool is_enabled;
    struct reel_graph_node *group;  /* Of a system or a group. */
    reel_graph_names before, after; /* Of the same. */
    reel_graph_names members;       /* Of a pipeline. */
    reel_phase_kind phase_kind;
    uint32_t phase_rank;
    void *resource;
} reel_graph_node;

typedef struct reel_system_query {
    reel_query *query;
    reel_estimate row_cost;
} reel_system_query;

/* A resource or a component that a system has declared. */
typedef struct reel_system_use {
    const reel_graph_node *resource;
    reel_component component;
    bool writes;
} reel_system_use;

typedef struct reel_system {
    reel_graph_node node;  /* First, so that the node leads back here. */
    reel_system_desc desc; /* Without its names and lists. */
    const reel_graph_node *phase;
    REEL_ARRAY(reel_system_query) queries; /* At least one, though its query may be NULL. */
    REEL_ARRAY(reel_system_use) uses;      /* Each once. */
    reel_entity_list gathered;             /* What a reactive system took from its collector. */
    reel_estimate cleanup_cost;
    uint32_t number; /* Its place in order of registration. */
    bool needs_flushing_thread;
    bool is_exclusive;  /* It writes what all of its views share. */
    bool writes_chunks; /* So an allocation cannot be split between threads. */
    bool runs_unlocked;
    bool prepares; /* It is a unit system of the instantiate phase. */
    bool is_initialized;
    bool was_linked;
    bool is_placed; /* While sorting. */
} reel_system;

/* One query of one system. A *level* is a run of steps with no barrier between them: in a pass
 * they run side by side, and for units a slice goes through them all at once. */
typedef struct reel_step {
    reel_system *system;
    reel_query *query; /* NULL for a system without any. */
    uint64_t query_bit;
    uint32_t query_number;
    uint32_t system_id;
    bool ends_level;
    bool is_unit_local;    /* Slices may run it on several threads at once. */
    bool applies_commands; /* Afterwards. */
    reel_pin pin;          /* Of an unfinished pass. */
} reel_step;

typedef REEL_ARRAY(reel_step) reel_steps;

/* For each pair of systems by number, one bit. */
typedef REEL_ARRAY(uint64_t) reel_relation;

struct reel_linker {
    reel_manager *manager;
    reel_allocator allocator;
    reel_runner *runner;
    REEL_ARRAY(reel_graph_node *) nodes;
    REEL_ARRAY(reel_system *) systems; /* In order of registration. */
    uint32_t last_id;
    uint64_t execution_mask;
    uint64_t last_slice;
    double time;

    /* Adding a system makes room in all of these, so that planning cannot fail. */
    REEL_ARRAY(reel_system *) order;
    reel_relation edges;    /* The first directly precedes the second. */
    reel_relation precedes; /* The same, through any others. */
    reel_steps pass_steps;
    reel_steps prepare_steps; /* Those of unit systems in the instantiate phase, */
    reel_steps unit_steps;    /* and in the later ones. */
    size_t publish_step;      /* The first unit step that cannot be cut. */
    bool has_one_unit_level;
    bool is_ordered;
    bool has_unit_steps;
    bool has_hooks_due; /* Some system is not initialized, or has a `relink` hook. */

    bool is_running; /* A flush is open, or a teardown is being called. */
    bool is_in_pass;
    reel_deferred hook_commands;
    reel_reporter reporter;
};

static inline bool reel_uses_overlap(reel_system_use a, reel_system_use b)
{
    return a.resource == b.resource && a.component.id == b.component.id;
}

/* names.c */

reel_graph_node *reel_graph_find(const reel_linker *linker, const char *name);
reel_graph_node *reel_graph_find_id(const reel_linker *linker, uint32_t id);

/* Finds a node of one kind, or refuses. */
reel_status reel_graph_require(reel_linker *linker, const char *name, reel_graph_kind kind,
                               reel_graph_node **out);

/* Adds a node, as a zeroed reel_system if that is its kind. */
reel_status reel_graph_add(reel_linker *linker, const char *name, reel_graph_kind kind,
                           reel_graph_node **out);

/* Puts a new system or group in its group, under its constraints. */
reel_status reel_graph_constrain(reel_linker *linker, reel_graph_node *node, const char *group,
                                 const char *const *before, const char *const *after);
reel_status reel_graph_copy_names(reel_linker *linker, reel_graph_names *names,
                                  const char *const *given);
void reel_graph_remove(reel_linker *linker, reel_graph_node *node);

/* Whether a node is this system, its phase, or a group around it. */
bool reel_graph_covers(const reel_graph_node *node, const reel_system *system);

/* system.c */

/* Frees what a system has beyond its node. */
void reel_system_release(reel_linker *linker, reel_system *system);
bool reel_system_is_linked(const reel_system *system);
bool reel_system_is_on(const reel_linker *linker, const reel_system *system);

/* order.c */

bool reel_order_reserve(reel_linker *linker, size_t systems);

/* Refuses constraints that form a cycle. */
reel_status reel_order_check(reel_linker *linker);

/* Brings `order`, `edges` and `precedes` up to date. */
void reel_order_update(reel_linker *linker);
bool reel_order_relates(const reel_linker *linker, const reel_relation *relation,
                        const reel_system *first, const reel_system *second);

/* steps.c */

/* Returns whether they differ from the last. */
bool reel_make_unit_steps(reel_linker *linker);

/* `wanted` is a pipeline, phase, group or system, or NULL for the whole pass. */
void reel_make_pass_steps(reel_linker *linker, const reel_graph_node *wanted);

/* lifecycle.c. `failure` keeps the first. */

/* Calls the `initialize` and `relink` hooks that are due. */
void reel_lifecycle_update(reel_linker *linker, reel_error *failure);
void reel_lifecycle_call(reel_linker *linker, const reel_system *system,
                         void (*hook)(reel_context *), double step, reel_error *failure);

/* The system goes whatever becomes of its last commands, so this has no failure. */
void reel_lifecycle_tear_down(reel_linker *linker, const reel_system *system);

#endif
