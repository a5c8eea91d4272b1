/** @file
 * What a document animates: targets and their properties, and skins and masks over them.
 * document.h states the rules that all edits follow.
 */
#ifndef REEL_TARGET_H
#define REEL_TARGET_H

#include <reel/value.h>

REEL_BEGIN_DECLS

typedef struct reel_document reel_document;

/** A named object of the host. */
typedef struct reel_target {
    uint32_t id;
} reel_target;

/** One typed value on a target. */
typedef struct reel_property {
    uint32_t id;
} reel_property;

/** The joints that deform a mesh. */
typedef struct reel_skin {
    uint32_t id;
} reel_skin;

/** A named set of properties, to which a player or a sub-sequence can be confined. */
typedef struct reel_mask {
    uint32_t id;
} reel_mask;

/** A file that the document is linked to; see import.h. */
typedef struct reel_import {
    uint32_t id;
} reel_import;

/** The linked import that a thing came from; zeroed for the document's own. A host can add a thing
 * to an import only as `offline`, to stand for something that the file may have later. */
typedef struct reel_provenance {
    reel_import import;
    bool offline; /**< The file lacks it, so it takes no part in playing. */
} reel_provenance;

/** A target is a node of the transform hierarchy if `node` is set, if it has a matrix, a parent or
 * a child, or if it has a property "translation" (three floats), "rotation" (a quaternion or Euler
 * angles) or "scale" (three floats). */
typedef struct reel_target_desc {
    size_t size;
    const char *name;    /**< Unique in the document. */
    const char *origin;  /**< Optional: where it came from, as "/nodes/3". */
    reel_target parent;  /**< Optional. */
    bool node;           /**< Makes it a node even if nothing else does. */
    const float *matrix; /**< Optional: a fixed local matrix of 16 floats, column-major. */
    const char *extra;
    reel_provenance link;
} reel_target_desc;

static inline reel_target_desc reel_target_defaults(void)
{
    reel_target_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_target_desc_init(reel_target_desc *desc, size_t size);

REEL_API reel_status reel_target_add(reel_document *document, const reel_target_desc *desc,
                                     reel_target *out);
REEL_API reel_status reel_target_get(const reel_document *document, reel_target target,
                                     reel_target_desc *out);
REEL_API reel_status reel_target_set(reel_document *document, reel_target target,
                                     const reel_target_desc *desc);
REEL_API reel_status reel_target_move(reel_document *document, reel_target target, size_t index);
/** Removes its properties too. */
REEL_API reel_status reel_target_remove(reel_document *document, reel_target target);
REEL_API size_t reel_target_count(const reel_document *document);
REEL_API reel_target reel_target_at(const reel_document *document, size_t index);
REEL_API reel_target reel_target_find(const reel_document *document, const char *name);

/** The nodes as of the last commit, in the order of targets, which is that of a rig's matrices. */
REEL_API size_t reel_node_count(const reel_document *document);
REEL_API reel_target reel_node_at(const reel_document *document, size_t index);
/** SIZE_MAX for a target that is no node. */
REEL_API size_t reel_node_index(const reel_document *document, reel_target target);

typedef struct reel_property_desc {
    size_t size;
    const char *name;   /**< Unique in its target. */
    const char *origin; /**< Optional: where it came from, as "/nodes/3/weights". */
    reel_value value;   /**< Its base, which also gives its type. */
    const char *extra;
    reel_provenance link;
    /** Makes three floats Euler angles in degrees. They are keyed, blended and bound as floats, and
     * as a node's "rotation" they become a quaternion last. */
    reel_euler_order euler;
} reel_property_desc;

static inline reel_property_desc reel_property_defaults(void)
{
    reel_property_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_property_desc_init(reel_property_desc *desc, size_t size);

REEL_API reel_status reel_property_add(reel_document *document, reel_target target,
                                       const reel_property_desc *desc, reel_property *out);
REEL_API reel_status reel_property_get(const reel_document *document, reel_property property,
                                       reel_property_desc *out);
/** Fails with REEL_ERROR_TYPE for a value of another type or count. */
REEL_API reel_status reel_property_set(reel_document *document, reel_property property,
                                       const reel_property_desc *desc);
REEL_API reel_status reel_property_move(reel_document *document, reel_property property,
                                        size_t index);
REEL_API reel_status reel_property_remove(reel_document *document, reel_property property);
REEL_API size_t reel_property_count(const reel_document *document, reel_target target);
REEL_API reel_property reel_property_at(const reel_document *document, reel_target target,
                                        size_t index);
REEL_API reel_property reel_property_find(const reel_document *document, reel_target target,
                                          const char *name);
/** The target that a property is on. */
REEL_API reel_target reel_property_target(const reel_document *document, reel_property property);

typedef struct reel_skin_desc {
    size_t size;
    const char *name;          /**< Optional; unique in the document. */
    const reel_target *joints; /**< Being a joint makes a target a node. */
    size_t joint_count;
    const float *inverse_binds; /**< 16 floats a joint, column-major; NULL for identities. */
    const char *extra;
    reel_provenance link;
} reel_skin_desc;

static inline reel_skin_desc reel_skin_defaults(void)
{
    reel_skin_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_skin_desc_init(reel_skin_desc *desc, size_t size);

REEL_API reel_status reel_skin_add(reel_document *document, const reel_skin_desc *desc,
                                   reel_skin *out);
REEL_API reel_status reel_skin_get(const reel_document *document, reel_skin skin,
                                   reel_skin_desc *out);
REEL_API reel_status reel_skin_set(reel_document *document, reel_skin skin,
                                   const reel_skin_desc *desc);
REEL_API reel_status reel_skin_move(reel_document *document, reel_skin skin, size_t index);
REEL_API reel_status reel_skin_remove(reel_document *document, reel_skin skin);
REEL_API size_t reel_skin_count(const reel_document *document);
REEL_API reel_skin reel_skin_at(const reel_document *document, size_t index);
REEL_API reel_skin reel_skin_find(const reel_document *document, const char *name);

/** How much of a target a mask lets through. */
typedef struct reel_target_weight {
    reel_target target;
    float weight; /**< In [0, 1]. */
} reel_target_weight;

typedef struct reel_mask_desc {
    size_t size;
    const char *name;           /**< Unique in the document. */
    const reel_target *targets; /**< All of their properties are in the mask. */
    size_t target_count;
    bool descendants;                /**< So are those of every node beneath them. */
    const reel_property *properties; /**< And these single ones. */
    size_t property_count;
    const char *extra;
    /** Weights in place of 1. With `descendants`, each holds down the tree until another is given.
     * A target that has one is in the mask, unless single properties of it are listed. */
    const reel_target_weight *weights;
    size_t weight_count;
} reel_mask_desc;

static inline reel_mask_desc reel_mask_defaults(void)
{
    reel_mask_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_mask_desc_init(reel_mask_desc *desc, size_t size);

REEL_API reel_status reel_mask_add(reel_document *document, const reel_mask_desc *desc,
                                   reel_mask *out);
REEL_API reel_status reel_mask_get(const reel_document *document, reel_mask mask,
                                   reel_mask_desc *out);
REEL_API reel_status reel_mask_set(reel_document *document, reel_mask mask,
                                   const reel_mask_desc *desc);
REEL_API reel_status reel_mask_move(reel_document *document, reel_mask mask, size_t index);
REEL_API reel_status reel_mask_remove(reel_document *document, reel_mask mask);
REEL_API size_t reel_mask_count(const reel_document *document);
REEL_API reel_mask reel_mask_at(const reel_document *document, size_t index);
REEL_API reel_mask reel_mask_find(const reel_document *document, const char *name);

REEL_END_DECLS

#endif
