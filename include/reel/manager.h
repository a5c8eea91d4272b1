/** @file
 * The entity manager, its component types and its archetypes.
 *
 * A change is *structural* if it can move a row or alter the hierarchy: creating or destroying an
 * entity, adding or removing a component, setting a shared value or a parent. So is registering a
 * component, an archetype or a query. While the structure is locked these fail with
 * REEL_ERROR_LOCKED, and any number of threads may read the manager and write different rows.
 */
#ifndef REEL_MANAGER_H
#define REEL_MANAGER_H

#include <reel/base.h>

#include <string.h>

REEL_BEGIN_DECLS

/** Owns entities and their components. Its failures are explained by reel_manager_message(). */
typedef struct reel_manager reel_manager;

/** An entity. Its index is used again after it is destroyed, under another serial. */
typedef struct reel_entity {
    uint32_t index, serial;
} reel_entity;

/** A component type of one manager. */
typedef struct reel_component {
    uint32_t id;
} reel_component;

/** A set of components with its shared values. Valid for the life of its manager. */
typedef struct reel_archetype {
    uint32_t id;
} reel_archetype;

/** Several components, in any order. It borrows the array. A zeroed mask is empty. */
typedef struct reel_component_mask {
    const reel_component *components;
    size_t count;
} reel_component_mask;

/** A component with a value to copy. A NULL value stands for the component's default. */
typedef struct reel_component_value {
    reel_component component;
    const void *value;
} reel_component_value;

#ifdef __cplusplus
#define REEL_NO_ENTITY (reel_entity{0, 0})
#define REEL_NO_COMPONENTS (reel_component_mask{nullptr, 0})
#else
#define REEL_NO_ENTITY ((reel_entity){0, 0})
#define REEL_NO_COMPONENTS ((reel_component_mask){NULL, 0})
/** A mask of the listed components, valid until the end of the enclosing block. C only. */
#define REEL_COMPONENTS(...)                                               \
    ((reel_component_mask){(const reel_component[]){__VA_ARGS__},          \
                           sizeof((const reel_component[]){__VA_ARGS__}) / \
                               sizeof(reel_component)})
#endif

/** As `max_rows`: as many as fit in 1 MiB, up to 32,768, which is the fastest for bulk work. */
#define REEL_LARGEST_ALLOCATIONS UINT32_MAX

/** How to make a manager. */
typedef struct reel_manager_desc {
    size_t size;
    const char *name; /**< Appears in messages. */
    reel_allocator allocator;
    reel_log log;       /**< Hears of entities that are still retained when the manager goes. */
    bool check_retains; /**< Record who retains each entity; see reel_entity_retain(). */
    uint32_t max_rows;  /**< The rows that an allocation grows to, within 1 MiB. */
} reel_manager_desc;

/** A manager named "manager", with allocations of up to 64 rows. */
static inline reel_manager_desc reel_manager_defaults(void)
{
    reel_manager_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.name = "manager";
    desc.max_rows = 64;
    return desc;
}
REEL_API reel_status reel_manager_desc_init(reel_manager_desc *desc, size_t size);

/** Makes a manager. A NULL `desc` selects the defaults. */
REEL_API reel_status reel_manager_create(const reel_manager_desc *desc, reel_manager **manager,
                                         reel_error *error);

/** Frees the manager with its entities, queries and everything reactive, and calls no observer.
 * Destroy its command buffers first. Not from a hook, an observer or an iteration. Ignores NULL. */
REEL_API void reel_manager_destroy(reel_manager *manager);

/** Why the last failed call on the manager, or on something that it owns, failed. */
REEL_API const char *reel_manager_message(const reel_manager *manager);

/** Locks the structure, so that other threads may use the manager. Locks nest. */
REEL_API reel_status reel_manager_lock(reel_manager *manager);

/** Undoes one lock. The last one reports the writes made meanwhile to observers. */
REEL_API reel_status reel_manager_unlock(reel_manager *manager);

/** Whether structural changes are refused now. Any thread. */
REEL_API bool reel_manager_is_locked(const reel_manager *manager);

/** A write serial that divides earlier writes from later ones; see reel_view_changed().
 * Any thread. */
REEL_API uint64_t reel_manager_checkpoint(reel_manager *manager);

/** Packs half-empty allocations together, and forgets shared values that nothing uses. What is
 * freed goes to the pools. Structural. Entities keep their handles but may change their order. */
REEL_API reel_status reel_manager_compact(reel_manager *manager);

/** Gives the pools' blocks back to the allocator. Structural. */
REEL_API reel_status reel_manager_clear_pools(reel_manager *manager);

/** What a manager holds. */
typedef struct reel_manager_stats {
    size_t size;
    size_t entities;
    size_t archetypes;
    size_t allocations;
    size_t rows;            /**< The capacity of all allocations. */
    size_t component_bytes; /**< The values in the rows of live entities. */
    size_t pooled_bytes;    /**< Free blocks, kept for later allocations. */
    size_t total_bytes;     /**< Everything taken from the allocator, command buffers aside. */
} reel_manager_stats;

/** Empty, and ready to be filled. Any thread. */
static inline reel_manager_stats reel_manager_stats_defaults(void)
{
    reel_manager_stats stats;
    memset(&stats, 0, sizeof stats);
    stats.size = sizeof stats;
    return stats;
}
REEL_API reel_status reel_manager_stats_init(reel_manager_stats *stats, size_t size);

/** Fills `stats`, in time proportional to the number of archetypes. */
REEL_API reel_status reel_manager_measure(reel_manager *manager, reel_manager_stats *stats);

/** Where a component's values live. */
typedef enum reel_storage {
    REEL_STORAGE_COLUMN,       /**< One for each entity. With a size of zero, it is a tag. */
    REEL_STORAGE_UNIQUE,       /**< The same, but at most one entity of the manager has it. */
    REEL_STORAGE_CHUNK,        /**< One for each allocation; it does not follow an entity. */
    REEL_STORAGE_SHARED,       /**< One for all entities that were given equal bytes. */
    REEL_STORAGE_SHARED_CONST, /**< The same, and never written in place. */
    /** One for each entity, or a tag, that comes and goes without moving the entity. It has no hook
     * but `format`, and a manager takes 32 such types. */
    REEL_STORAGE_SPARSE
} reel_storage;

/** How to make a component type. The hooks are optional, cannot fail and cannot change the
 * manager. A type with `destroy` but no `copy` is never copied: calls that would fail with
 * REEL_ERROR_TYPE, and its values are filled in place, through reel_entity_get_mut(). */
typedef struct reel_component_desc {
    size_t size;
    const char *name;  /**< Unique in the manager. */
    size_t value_size; /**< Bytes, a multiple of the alignment, up to 16 MiB; zero for a tag. */
    size_t alignment;  /**< A power of two up to 4096; zero derives it from the size, up to 16. */
    reel_storage storage;
    /** Finishes a default value, which has been zeroed. */
    void (*construct)(void *context, void *value);
    /** Makes a copy in raw memory. Runs on the thread that sets or records the value. */
    void (*copy)(void *context, void *to, const void *from);
    /** Moves a value to raw memory. `from` is not destroyed afterwards. */
    void (*move)(void *context, void *to, void *from);
    void (*destroy)(void *context, void *value);
    /** Prints a value for reel_entity_print(), as snprintf() would. */
    void (*format)(void *context, const void *value, char *text, size_t capacity);
    void *context;
} reel_component_desc;

/** A tag with no name yet. */
static inline reel_component_desc reel_component_defaults(void)
{
    reel_component_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_component_desc_init(reel_component_desc *desc, size_t size);

/** Adds a component type; a manager takes 32,767. A name in use is REEL_ERROR_DUPLICATE. */
REEL_API reel_status reel_component_register(reel_manager *manager, const reel_component_desc *desc,
                                             reel_component *component);

/** The component with this name, or a zeroed handle. Every manager starts with "reel.bool",
 * "reel.int" (int32_t), "reel.float", "reel.double", "reel.vec3" and "reel.quat" (floats). */
REEL_API reel_component reel_component_find(const reel_manager *manager, const char *name);

/** What the component was registered with, or NULL. Valid for the life of the manager. */
REEL_API const reel_component_desc *reel_component_describe(const reel_manager *manager,
                                                            reel_component component);

/** How to make an archetype. */
typedef struct reel_archetype_desc {
    size_t size;
    reel_component_mask components;
    uint32_t max_rows; /**< For its allocations from now on; zero leaves it as it is. */
    /** Shared components with their values. One that is only in `components` has its default. */
    const reel_component_value *shared;
    size_t shared_count;
} reel_archetype_desc;

/** The archetype with no components. */
static inline reel_archetype_desc reel_archetype_defaults(void)
{
    reel_archetype_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_archetype_desc_init(reel_archetype_desc *desc, size_t size);

/** Finds or makes an archetype: equal descriptions give the same handle. */
REEL_API reel_status reel_archetype_register(reel_manager *manager, const reel_archetype_desc *desc,
                                             reel_archetype *archetype);

/** Makes room for `count` more entities, so that creating them, with parents or without, calls
 * no allocator unless they are observed. Structural. */
REEL_API reel_status reel_archetype_reserve(reel_manager *manager, reel_archetype archetype,
                                            size_t count);

REEL_END_DECLS

#endif
