/* The animator's systems and hooks. */
#ifndef REEL_STAGES_SYSTEMS_H
#define REEL_STAGES_SYSTEMS_H

#include "systems/playback/animator.h"

enum {
    REEL_MOST_TERMS = 12,
    REEL_MOST_QUERIES = 2
};

typedef struct reel_builtin_term {
    reel_component_id component;
    reel_access access;
    reel_match match;
} reel_builtin_term;

/* clang-format off */
#define READS(name) {REEL_ID_##name, REEL_READ, REEL_ALL}
#define WRITES(name) {REEL_ID_##name, REEL_WRITE, REEL_ALL}
/* These two also stand for what a system looks up in other entities. */
#define MAY_READ(name) {REEL_ID_##name, REEL_READ, REEL_OPTIONAL}
#define MAY_WRITE(name) {REEL_ID_##name, REEL_WRITE, REEL_OPTIONAL}
/* clang-format on */

/* A system's file ends with one. A query's terms are in the order of its view's columns. */
typedef struct reel_builtin_system {
    const char *name, *phase;
    uint32_t flags;
    void (*run)(reel_context *context, const reel_view *view);
    reel_builtin_term queries[REEL_MOST_QUERIES][REEL_MOST_TERMS];
} reel_builtin_system;

reel_status reel_systems_add(reel_animator *animator);
void reel_systems_remove(reel_animator *animator);

static inline const reel_scene *reel_context_scene(const reel_context *context)
{
    return &((const reel_animator *)context->user)->scene;
}

/* A row's value in an optional column, or NULL. A component that is waiting is in no column. */
#define REEL_OPTIONAL_ROW(scene, name, column, view, row) \
    ((column)                      ? &(column)[row]       \
     : (scene)->waiting.count == 0 ? NULL                 \
                                   : REEL_GET(scene, name, (view)->entities[row]))

/* commit.c */

/* The runner's hook: it tells the host what was published. */
void reel_commit_islands(void *user, const reel_entity *owners, size_t count);

/* compact.c */

/* Moves the few rigs that play among many that don't together, once that would have paid for
 * itself. It goes by what the last flush published. Structural. */
void reel_compact_if_scattered(reel_animator *animator);

#endif
