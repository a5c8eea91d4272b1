/** @file
 * Following a manager's changes: observers, groups, collectors and indexes. Also unique
 * components and retained entities.
 *
 * All are views over queries and over one change log, which is kept only while an observer, an
 * active collector or an index exists. The manager owns them and explains their failures. Making
 * or freeing one is structural, and none may be used from two threads at once.
 *
 * A write in place, through a view or reel_entity_get_mut(), is logged as a *column write*: for
 * each allocation and component, all rows from the first to the last that were open to writing.
 * It is reported when the lock ends, or else by the next change, collector or index call.
 */
#ifndef REEL_REACTIVE_H
#define REEL_REACTIVE_H

#include <reel/ecs.h>

REEL_BEGIN_DECLS

/** The live set of entities that a matcher accepts. It lasts as long as its manager. */
typedef struct reel_entity_group reel_entity_group;

/** What the members of a group have. An empty `any` asks for nothing. */
typedef struct reel_matcher {
    reel_component_mask all, any, none;
} reel_matcher;

/** Finds or makes the group: matchers with equal sets give the same one. */
REEL_API reel_status reel_entity_group_get(reel_manager *manager, const reel_matcher *matcher,
                                           reel_entity_group **group);

/** The group's query, for iteration and bulk changes. Its terms are read-only: `all`, `any`, then
 * `none`, each in order of registration. It cannot be destroyed. */
REEL_API reel_query *reel_entity_group_query(reel_entity_group *group);

/** How many members the group has. */
REEL_API size_t reel_entity_group_count(const reel_entity_group *group);

/** Whether the entity is a member. */
REEL_API bool reel_entity_group_contains(const reel_entity_group *group, reel_entity entity);

/** Copies up to `capacity` members, and returns how many there are in all. */
REEL_API size_t reel_entity_group_entities(const reel_entity_group *group, reel_entity *entities,
                                           size_t capacity);

/** The only member: REEL_ERROR_NOT_FOUND for none, and REEL_ERROR_DUPLICATE for several. */
REEL_API reel_status reel_entity_group_single(reel_entity_group *group, reel_entity *entity);

/** What can happen. These are bits, to be combined where several are asked for. */
typedef enum reel_change_kind {
    REEL_ENTITY_CREATED = 1 << 0,
    REEL_ENTITY_DESTROYING = 1 << 1, /**< It is still alive and whole. */
    REEL_ENTITY_DESTROYED = 1 << 2,
    REEL_ENTITY_RELEASED = 1 << 3, /**< It is destroyed and nothing retains it. */
    REEL_COMPONENT_ADDED = 1 << 4, /**< Also for each component of a new entity. */
    REEL_COMPONENT_REPLACED = 1 << 5,
    REEL_COMPONENT_REMOVED = 1 << 6, /**< Also for each component of a destroyed entity. */
    REEL_COLUMN_WRITTEN = 1 << 7,
    REEL_GROUP_CREATED = 1 << 8,
    REEL_GROUP_ADDED = 1 << 9,
    REEL_GROUP_REMOVED = 1 << 10,
    REEL_GROUP_UPDATED = 1 << 11 /**< A member's `all` or `any` value was replaced or written. */
} reel_change_kind;

/** One change, as an observer hears of it. Fields that do not apply are zero. Its pointers are
 * valid until the observer returns or changes the manager. */
typedef struct reel_change {
    reel_change_kind kind;
    reel_component component;
    reel_entity entity;
    const void *old_value; /**< What was replaced or removed; NULL for a chunk component. */
    const void *new_value; /**< The value now; NULL if a later change has taken it away. */
    reel_entity_group *group;
    const reel_entity *entities; /**< The rows of a column write. */
    uint32_t count;
    uint32_t allocation; /**< Where they were, as in reel_view. */
} reel_change;

/** A subscription. */
typedef struct reel_observer {
    uint32_t index, serial;
} reel_observer;

/** What to observe. */
typedef struct reel_observer_desc {
    size_t size;
    uint32_t kinds;           /**< reel_change_kind bits. */
    reel_component component; /**< Narrows the changes that name a component; zero for all. */
    reel_entity entity;       /**< Zero for all. The subscription ends when it is released. */
    reel_entity_group *group; /**< Needed for the added, removed and updated kinds of a group. */
    /** Called once the call that made a change has done all its work, in order of change and then
     * of subscription. It may change anything; it hears of that after it returns. Only
     * REEL_ENTITY_DESTROYING comes beforehand, and at once. */
    void (*notify)(void *context, reel_manager *manager, const reel_change *change);
    void *context;
} reel_observer_desc;

/** An observer of nothing yet. */
static inline reel_observer_desc reel_observer_defaults(void)
{
    reel_observer_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_observer_desc_init(reel_observer_desc *desc, size_t size);

/** Subscribes to later changes. `observer` may be NULL. */
REEL_API reel_status reel_observer_add(reel_manager *manager, const reel_observer_desc *desc,
                                       reel_observer *observer);

/** Unsubscribes, also from inside an observer. */
REEL_API reel_status reel_observer_remove(reel_manager *manager, reel_observer observer);

/** Unsubscribes every observer. */
REEL_API reel_status reel_observer_remove_all(reel_manager *manager);

/** Gathers the entities to which something happened in some groups, each once. */
typedef struct reel_collector reel_collector;

/** What a collector gathers from one group. */
typedef struct reel_trigger {
    reel_entity_group *group;
    uint32_t kinds; /**< Of REEL_GROUP_ADDED, REEL_GROUP_REMOVED and REEL_GROUP_UPDATED. */
} reel_trigger;

/** Makes an active, empty collector. */
REEL_API reel_status reel_collector_create(reel_manager *manager, const reel_trigger *triggers,
                                           size_t count, reel_collector **collector);

/** Frees a collector before its manager does. Refused while a system has it. Ignores NULL. */
REEL_API reel_status reel_collector_destroy(reel_collector *collector);

/** Starts or stops gathering. Stopping also clears. Structural. */
REEL_API reel_status reel_collector_set_active(reel_collector *collector, bool active);

/** What has been gathered, in order of first change; some may have died since. The list is valid
 * until the manager next changes. Column writes under a lock that still stands are not in it. */
REEL_API reel_status reel_collector_entities(reel_collector *collector,
                                             const reel_entity **entities, size_t *count);

/** Forgets what has been gathered. */
REEL_API reel_status reel_collector_clear(reel_collector *collector);

/** Finds entities by keys that come from one component's value. */
typedef struct reel_index reel_index;

/** A key: any bytes, compared as they are. */
typedef struct reel_index_key {
    const void *bytes;
    size_t size;
} reel_index_key;

/** How to make an index. */
typedef struct reel_index_desc {
    size_t size;
    const char *name;         /**< Unique among the manager's indexes. */
    reel_component component; /**< One with a value for each entity, or a constant shared one. */
    /** Whether a key belongs to one entity only. A call that would copy in a value with another
     * entity's key fails with REEL_ERROR_DUPLICATE. Default values and column writes cannot be
     * refused: a key that they repeat is reported by reel_index_single(). */
    bool primary;
    size_t key_offset; /**< Where the key lies in the value, if there is no `key` function. */
    size_t key_size;   /**< Its bytes; zero for the rest of the value. */
    /** Gives a value's keys, for `number` 0, 1 and so on, until it returns false. The bytes need
     * last only until its next call. It cannot change the manager. */
    bool (*key)(void *context, const void *value, size_t number, reel_index_key *key);
    void *context;
} reel_index_desc;

/** A multi-valued index on a whole value, with no name or component yet. */
static inline reel_index_desc reel_index_defaults(void)
{
    reel_index_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_index_desc_init(reel_index_desc *desc, size_t size);

/** Makes an index of present and future entities. */
REEL_API reel_status reel_index_create(reel_manager *manager, const reel_index_desc *desc,
                                       reel_index **index);

/** Frees an index before its manager does. Ignores NULL. */
REEL_API reel_status reel_index_destroy(reel_index *index);

/** The index with this name, or NULL. */
REEL_API reel_index *reel_index_find(const reel_manager *manager, const char *name);

/** The entities that have the key now, valid until the next call on the index or change to the
 * manager. Under the lock, call it only while no other thread is writing. */
REEL_API reel_status reel_index_entities(reel_index *index, reel_index_key key,
                                         const reel_entity **entities, size_t *count);

/** The only such entity: REEL_ERROR_NOT_FOUND for none, and REEL_ERROR_DUPLICATE for several. */
REEL_API reel_status reel_index_single(reel_index *index, reel_index_key key, reel_entity *entity);

/** The entity that has a REEL_STORAGE_UNIQUE component, or a zeroed handle. */
REEL_API reel_entity reel_unique_entity(const reel_manager *manager, reel_component component);

/** Sets a unique component on the entity that has it, or else on a new one. */
REEL_API reel_status reel_unique_set(reel_manager *manager, reel_component component,
                                     const void *value);

/** Keeps a live entity's index from being used again, even after it is destroyed. With
 * `check_retains`, `owner` is a name that is recorded and may retain an entity only once;
 * otherwise it is ignored. Structural. */
REEL_API reel_status reel_entity_retain(reel_manager *manager, reel_entity entity,
                                        const char *owner);

/** Undoes one retain, of a live or destroyed entity: REEL_ERROR_NOT_FOUND if there is none. */
REEL_API reel_status reel_entity_release(reel_manager *manager, reel_entity entity,
                                         const char *owner);

/** Writes a line for each retain that has not been released, with its owner if that is known. */
REEL_API reel_status reel_manager_print_retained(reel_manager *manager, reel_writer writer);

/** Destroys every entity, telling observers, then clears the collectors and numbers entities from 1
 * again. Old handles stay stale, and all that was registered stays. If observers create entities
 * meanwhile, those stay, and so does what collectors hold. REEL_ERROR_PHASE while an entity is
 * retained, and from inside an observer. */
REEL_API reel_status reel_manager_reset(reel_manager *manager);

REEL_END_DECLS

#endif
