/* A document's targets, compiled: where each property lies in a pose, and the node hierarchy.
 * Immutable, and shared by revisions until a target, property, skin or mask is edited. */
#ifndef REEL_COMPILED_LAYOUT_H
#define REEL_COMPILED_LAYOUT_H

#include "lib/support/table.h"
#include "systems/compiled/refcounted.h"
#include "systems/pose/kernels.h"

#include <reel/document.h>

#define REEL_NO_INDEX UINT32_MAX

typedef struct reel_layout_target {
    reel_target id;
    const char *name;
    uint32_t parent; /* a target index, or REEL_NO_INDEX */
    uint32_t node;   /* its rank among the nodes, in document order, or REEL_NO_INDEX */
} reel_layout_target;

/* Component c is at `offset + c * stride`: the stride is 1 in scalar blocks, else REEL_LANES. */
typedef struct reel_layout_property {
    reel_property id; /* zero for a node's translation, rotation or scale that was not declared */
    const char *name;
    uint32_t target;
    reel_type type;
    uint32_t count; /* components: 4 for a rotation, 1 for stepped types */
    reel_block_kind kind;
    uint32_t offset;
    uint32_t stride;
    reel_euler_order euler; /* of three floats that are Euler angles */
} reel_layout_property;

typedef struct reel_layout_skin {
    reel_skin id;
    uint32_t joint_count;
    const uint32_t *joints;     /* node indexes */
    const float *inverse_binds; /* sixteen floats a joint */
} reel_layout_skin;

typedef struct reel_layout_mask {
    const char *name;
    const bool *includes; /* by property index: its weight is above zero */
    const float *weights; /* likewise; NULL if each is zero or one */
} reel_layout_mask;

/* Takes REEL_NO_INDEX, which is outside every mask. */
static inline float reel_mask_weight(const reel_layout_mask *mask, uint32_t property)
{
    if (property == REEL_NO_INDEX)
        return 0;
    return mask->weights ? mask->weights[property] : (float)mask->includes[property];
}

/* Reference-counted, with its arrays after it. */
typedef struct reel_layout {
    uint32_t target_count;
    uint32_t property_count;
    uint32_t skin_count;
    uint32_t mask_count;
    const reel_layout_target *targets;
    const reel_layout_property *properties;
    const reel_layout_skin *skins;
    const reel_layout_mask *masks;
    const uint32_t *nodes; /* the target index of each of the skeleton's nodes */
    uint32_t pose_floats;  /* whole rows; the nodes' runs come first */
    const float *base; /* a pose of the authored values, row-aligned; spare lanes are identity */
    bool has_strings;  /* a string's address stays good for as long as its document lives */
    reel_skeleton skeleton;
    reel_table targets_by_id, targets_by_name, properties_by_id, properties_by_name;
} reel_layout;

/* Fills its tables from its arrays. False if memory ran out. */
bool reel_layout_index(const reel_allocator *allocator, reel_layout *layout);

/* For reel_refcounted_create(). */
void reel_layout_finalize(const reel_allocator *allocator, void *memory);

/* By name, in constant time. REEL_NO_INDEX if there is none. */
uint32_t reel_layout_find_target(const reel_layout *layout, const char *name);
uint32_t reel_layout_find_property(const reel_layout *layout, uint32_t target, const char *name);

/* By handle, likewise. */
uint32_t reel_layout_target_index(const reel_layout *layout, reel_target target);
uint32_t reel_layout_property_index(const reel_layout *layout, reel_property property);

/* The same as reel_layout_find_target(), among the targets that are nodes. */
static inline uint32_t reel_layout_find_node_target(const reel_layout *layout, const char *name)
{
    const uint32_t target = reel_layout_find_target(layout, name);
    return target != REEL_NO_INDEX && layout->targets[target].node != REEL_NO_INDEX ? target
                                                                                    : REEL_NO_INDEX;
}

#endif
