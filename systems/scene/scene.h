/* What all of an animator's entities share: the manager, the host's clock and the pools.
 *
 * A pointer to a component lasts until the next structural change. */
#ifndef REEL_SCENE_SCENE_H
#define REEL_SCENE_SCENE_H

#include "lib/support/error.h"
#include "systems/clip/kernels.h"
#include "systems/pose/kernels.h"
#include "systems/scene/assets.h"
#include "systems/scene/clock.h"
#include "systems/timeline/evaluate.h"

#include <reel/extend.h>

typedef REEL_ARRAY(reel_entity) reel_entity_list;

/* Every component, by the name of its type less `reel_`. */
/* clang-format off */
#define REEL_SCENE_COMPONENTS(X)                                                                 \
    /* rig.h */                                                                                  \
    X(pose) X(rig_data) X(contributions) X(publication) X(rig_history) X(base) X(transform)      \
    X(attachment) X(staging) X(long_update) X(detail) X(interpolation) X(host_pointer)           \
    /* bindings.h, island.h, notices.h, strings.h */                                             \
    X(bindings) X(orphans) X(writers) X(island_member) X(rig_notices) X(strings)                 \
    /* constraints.h, skins.h, tweens.h */                                                       \
    X(constraints) X(skin_outputs) X(tweens)                                                     \
    /* player.h */                                                                               \
    X(player_data) X(player_clock) X(instance) X(fade) X(held_frame) X(update_interval)          \
    X(player_mask) X(player_layer) X(aliases) X(root_motion) X(listener) X(open_spans)           \
    X(root_edits)                                                                                \
    /* motion.h, saved.h */                                                                      \
    X(rig_motion) X(motion_source) X(saved)                                                      \
    /* blend_space.h */                                                                          \
    X(blend_point) X(clip_roots) X(clip)                                                         \
    /* section.h */                                                                              \
    X(part) X(samples) X(difference) X(sub_sequence) X(cue_data)

#define REEL_ENUMERATE(name) REEL_ID_##name,

/* A component's place in the scene's lists. */
typedef enum reel_component_id {
    REEL_NO_COMPONENT_ID,
    REEL_SCENE_COMPONENTS(REEL_ENUMERATE)
    REEL_COMPONENT_IDS
} reel_component_id;
/* clang-format on */

/* Room for any of them. */
typedef struct reel_any_component {
    _Alignas(max_align_t) unsigned char bytes[512];
} reel_any_component;

typedef struct reel_scene_archetypes {
    reel_archetype rig, player, clip, sub_sequence, section, additive_section;
} reel_scene_archetypes;

typedef struct reel_track_type {
    char *name;
    reel_component cue;
    reel_archetype archetype;
} reel_track_type;

/* A component that was added while a host's unfinished pass kept its entity from moving. */
typedef struct reel_waiting_component {
    reel_entity entity;
    reel_component component;
} reel_waiting_component;

enum {
    REEL_RECENT_REFERENCES = 16
};

typedef struct reel_scene {
    reel_manager *manager;
    reel_runner *runner;
    const reel_pose_kernels *kernels;
    reel_sample_kernel *sample;
    reel_component components[REEL_COMPONENT_IDS];
    bool is_used[REEL_COMPONENT_IDS]; /* no entity has had the others, so none is looked up */
    reel_component compacted_tag;     /* it only moves rows; see stages/compact.c */
    reel_scene_archetypes archetypes;
    reel_query *rigs, *players, *tweened, *compacted;
    REEL_ARRAY(reel_track_type) track_types;
    REEL_ARRAY(reel_waiting_component) waiting;
    struct reel_reference *references[REEL_RECENT_REFERENCES]; /* by a hash of their keys */
    size_t rig_count;
    bool has_notices;     /* the host listens to them */
    bool has_constraints; /* set for good once any player has had one */
    bool is_read_only;    /* the host is being called from where nothing may change */
    reel_assets assets;
    reel_allocator allocator;
    reel_error error;
    reel_slabs slabs;
    reel_host_clock clock;
    reel_evaluator evaluator;   /* for the flushing thread */
    reel_entity_list ancestors; /* scratch for setting it up */
} reel_scene;

#define REEL_DENY(scene, status, ...) REEL_FAIL(&(scene)->error, status, __VA_ARGS__)
#define REEL_EXPECT(scene, pointer, name)                                     \
    do {                                                                      \
        if (!(pointer))                                                       \
            return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "%s is null", name); \
    } while (0)
#define REEL_NO_MEMORY(scene) ((reel_status)REEL_DENY(scene, REEL_ERROR_MEMORY, "out of memory"))

/* How messages name a rig or a player. */
#define REEL_HANDLE_FORMAT "%lu.%lu"
#define REEL_HANDLE_ARGUMENTS(handle) (unsigned long)(handle).index, (unsigned long)(handle).serial

/* Each passes on the status of a call on the manager or the runner, with its message. */
reel_status reel_from_manager(reel_scene *scene, reel_status status);
reel_status reel_from_runner(reel_scene *scene, reel_status status);

/* An entity's component, or NULL: to read, from any thread; and to change, outside evaluation. */
#define REEL_PEEK(scene, name, entity) \
    ((const reel_##name *)reel_scene_peek(scene, entity, REEL_ID_##name))
#define REEL_GET(scene, name, entity) ((reel_##name *)reel_scene_get(scene, entity, REEL_ID_##name))

/* The same, added zeroed if it is missing, which is structural. NULL if memory ran out. */
#define REEL_NEED(scene, name, entity) \
    ((reel_##name *)reel_scene_need(scene, entity, REEL_ID_##name))

static inline const void *reel_scene_peek(const reel_scene *scene, reel_entity entity,
                                          reel_component_id id)
{
    if (!scene->is_used[id])
        return NULL;
    const reel_component component = scene->components[id];
    const void *value = reel_entity_get(scene->manager, entity, component);
    return value || scene->waiting.count == 0
               ? value
               : reel_entity_get_waiting(scene->manager, entity, component);
}

static inline void *reel_scene_get(const reel_scene *scene, reel_entity entity,
                                   reel_component_id id)
{
    if (!scene->is_used[id])
        return NULL;
    const reel_component component = scene->components[id];
    void *value = reel_entity_get_mut(scene->manager, entity, component);
    return value || scene->waiting.count == 0
               ? value
               : reel_entity_get_waiting(scene->manager, entity, component);
}

void *reel_scene_need(reel_scene *scene, reel_entity entity, reel_component_id id);

/* Structural changes, during which the host's observers may read the animator but not change it. */
reel_status reel_scene_create(reel_scene *scene, reel_archetype archetype, reel_entity parent,
                              reel_entity *entity);
reel_status reel_scene_destroy(reel_scene *scene, reel_entity entity);
reel_status reel_scene_set_parent(reel_scene *scene, reel_entity entity, reel_entity parent);

/* Replaces the list with the entities that match a query. False if memory ran out. */
bool reel_scene_list(reel_scene *scene, reel_query *query, reel_entity_list *list);

/* NULL unless the host has added it. */
const reel_track_type *reel_track_type_find(const reel_scene *scene, const char *name);

/* registry.c */

/* Registers the components, archetypes and queries. */
reel_status reel_scene_register(reel_scene *scene);
reel_status reel_scene_add_track_type(reel_scene *scene, const char *name, reel_component *cue);

#endif
