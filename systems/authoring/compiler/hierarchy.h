/* Which targets are nodes, and whose children they are. */
#ifndef REEL_AUTHORING_COMPILER_HIERARCHY_H
#define REEL_AUTHORING_COMPILER_HIERARCHY_H

#include "systems/authoring/compiler/compile.h"

/* A node's translation, rotation or scale. */
typedef struct reel_node_part {
    const char *name;
    reel_type type;
    reel_block_kind kind; /* which is also its number of components */
    uint32_t offset;      /* in a run of nodes */
} reel_node_part;

enum {
    REEL_NODE_PARTS = 3
};

extern const reel_node_part reel_node_parts[REEL_NODE_PARTS];

/* NULL unless the property has the name and the type of one. */
const reel_node_part *reel_node_part_of(const reel_property_desc *property);

/* Each array has an item a target. */
typedef struct reel_hierarchy {
    uint32_t target_count, node_count;
    uint32_t *parents; /* target indexes, or REEL_NO_INDEX */
    uint32_t *nodes;   /* node indexes, likewise */
    uint32_t *order;   /* the targets, each after its parent */
} reel_hierarchy;

/* The targets must have their indexes. Its arrays are scratch. */
reel_status reel_hierarchy_find(reel_document *document, reel_hierarchy *hierarchy);

/* Fills a mask's arrays, by the layout's properties. `weights` is NULL if the mask gives none.
 * False if memory ran out. */
bool reel_mask_compile(const reel_document *document, const reel_hierarchy *hierarchy,
                       const reel_layout *layout, const reel_mask_desc *mask, bool *includes,
                       float *weights);

/* False if memory ran out. */
bool reel_hierarchy_build_skeleton(const reel_document *document, const reel_hierarchy *hierarchy,
                                   reel_skeleton *skeleton);

#endif
