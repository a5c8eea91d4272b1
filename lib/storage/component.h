/* Component types, what their hooks do to one value, and the values that entities share. */
#ifndef REEL_LIB_COMPONENT_H
#define REEL_LIB_COMPONENT_H

#include "lib/support/arena.h"

#include <reel/ecs.h>

enum {
    REEL_MOST_SPARSE_TYPES = 32
};

typedef struct reel_component_type {
    reel_component_desc desc;
    reel_component handle;
    reel_entity holder;      /* The last entity to gain it, if it is unique. */
    reel_entity next_holder; /* The last one that an edit was left waiting to give it to. */
    uint64_t serial;         /* Atomic: when the change log last noted a write to it. */
    struct reel_shared_value *shared_default;
} reel_component_type;

/* A value that archetypes point to. */
typedef struct reel_shared_value {
    reel_component_type *type;
    void *data;
    uint64_t hash;
    uint64_t serial;     /* Atomic: when it was last written. */
    uint32_t is_written; /* Atomic: the change log has yet to report that. */
    uint32_t archetypes;
} reel_shared_value;

static inline bool reel_type_is_shared(const reel_component_type *type)
{
    return type->desc.storage == REEL_STORAGE_SHARED ||
           type->desc.storage == REEL_STORAGE_SHARED_CONST;
}

static inline bool reel_type_is_sparse(const reel_component_type *type)
{
    return type->desc.storage == REEL_STORAGE_SPARSE;
}

static inline bool reel_type_is_per_entity(const reel_component_type *type)
{
    return type->desc.storage <= REEL_STORAGE_UNIQUE || reel_type_is_sparse(type);
}

static inline bool reel_type_can_copy(const reel_component_type *type)
{
    return type->desc.copy || !type->desc.destroy;
}

/* Makes a copy of `from`, or the default value for NULL, in raw memory. */
void reel_type_construct(const reel_component_type *type, void *to, const void *from);

/* Moves a value to raw memory, and leaves raw memory behind. */
void reel_type_move(const reel_component_type *type, void *to, void *from);

/* Replaces a value with a copy of `from`, which may be or point into the old one. Any thread.
 * False if it needed memory and got none. */
bool reel_type_assign(const reel_allocator *allocator, const reel_component_type *type, void *to,
                      const void *from);

static inline void reel_type_destroy(const reel_component_type *type, void *value)
{
    if (type->desc.destroy)
        type->desc.destroy(type->desc.context, value);
}

/* The room in an arena that reel_type_take() needs. */
static inline size_t reel_type_arena_bytes(const reel_component_type *type)
{
    const size_t cleanup = sizeof(reel_arena_cleanup) + _Alignof(reel_arena_cleanup);
    return type->desc.value_size + type->desc.alignment + (type->desc.destroy ? cleanup : 0);
}

/* Raw memory in an arena's reserved room, for a value that is destroyed when that is cleared. */
void *reel_type_take(const reel_component_type *type, reel_arena *arena);

/* Copies a list and its values to an arena. With `interns`, a shared value is interned in place of
 * being copied. NULL if memory runs out. */
const reel_component_value *reel_values_copy(reel_manager *manager, reel_arena *arena,
                                             const reel_component_value *values, size_t count,
                                             bool interns);

reel_status reel_components_register_builtin(reel_manager *manager);
void reel_components_release(reel_manager *manager);

/* Finds or makes the shared value with these bytes, or the default's. NULL if memory runs out. */
reel_shared_value *reel_shared_intern(reel_manager *manager, reel_component_type *type,
                                      const void *value);

/* Frees the shared values that no archetype has. */
void reel_shared_collect(reel_manager *manager);

#endif
