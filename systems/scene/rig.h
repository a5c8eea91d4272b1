/* A rig's components. Every rig has a reel_pose and the first four here. It gets each of the others
 * when it first uses it. */
#ifndef REEL_SCENE_RIG_H
#define REEL_SCENE_RIG_H

#include "systems/scene/reduction.h"
#include "systems/scene/scene.h"

typedef struct reel_rig_data {
    reel_layout_version *version; /* that its poses have; NULL while it is being made */
    float *storage;               /* what was published: the matrices, then the values */
    reel_unit unit;
    int8_t priority;
    bool is_critical;
    bool needs_plan;  /* its contributions are out of date */
    bool is_attached; /* as planned, so its matrices wait for its parent's */
    bool was_standing;
} reel_rig_data;

/* One section's part in a rig's pose. */
typedef struct reel_contribution {
    reel_entity section;
    const reel_move *moves; /* its group's, or some that follow the rig's contributions */
    float share;            /* of its section's weight, as a mask leaves it */
    uint16_t move_count;
    uint8_t blend; /* a reel_blend */
    bool opens_layer : 1;
    bool is_routed : 1; /* as in reel_blend_input */
} reel_contribution;

_Static_assert(REEL_GROUP_LANES <= UINT16_MAX, "a contribution may have a move for each lane");

typedef struct reel_contributions {
    reel_contribution *items; /* in the order of blending */
    uint32_t count;
    uint32_t bytes;
} reel_contributions;

typedef struct reel_publication {
    reel_ticks time; /* the host's, that the rig shows; below zero until it has been published */
    uint32_t stamp;  /* tells whether it is on the list of changed rigs */
    bool needs_full_commit; /* its commit has more to do than to list it */
    bool is_member;         /* it has been in an island */
} reel_publication;

/* How far the history of a rig's players has been worked out. */
typedef struct reel_rig_history {
    reel_ticks due;           /* no player's is earlier */
    uint32_t advances;        /* the low bits of the count that it has been through */
    uint32_t changed_in : 31; /* the low bits of the epoch of `has_stale_spans` */
    uint32_t has_stale_spans : 1;
} reel_rig_history;

typedef struct reel_base {
    float *values; /* a pose, or NULL while the layout's will do */
} reel_base;

typedef struct reel_host_pointer {
    void *user;
} reel_host_pointer;

typedef struct reel_transform {
    reel_matrix matrix;
    bool is_set;
    bool is_model_space; /* the matrices are in model space, without it or any attachment */
} reel_transform;

/* Where a rig hangs. Once the parent is destroyed it hangs nowhere. */
typedef struct reel_attachment {
    reel_entity parent;
    reel_target node;
} reel_attachment;

/* How far a blend has come. */
typedef struct reel_blend_cursor {
    uint64_t slice;
    float *workspace;
    uint32_t collected; /* contributions that were looked at */
    bool opens_layer;   /* the next input that is collected does */
    size_t count;       /* of its inputs */
    size_t layer;       /* the first input of the present one */
    size_t input;
    reel_blend_op op;
} reel_blend_cursor;

/* A second copy of a rig's results, to work in while the host reads the first. Each cursor belongs
 * to the evaluation that its slice names. */
typedef struct reel_staging {
    float *storage;           /* NULL while it has none */
    float *base;              /* as it was when the blend began */
    reel_transform transform; /* as it was when the update was planned */
    bool is_used;             /* its island is too big for a slice */

    reel_blend_cursor blend;
    uint64_t world_slice;
    uint32_t world_step;
} reel_staging;

/* On the leader of an island whose update may take several flushes. */
typedef struct reel_long_update {
    struct reel_plan *plan; /* that a flush has cut, or NULL */
    reel_ticks time;        /* the host's, when it was taken */
    bool is_fixed;          /* the update under way shows that time */
    bool is_cancelled;      /* the update was given up */
} reel_long_update;

/* A level of detail. */
typedef struct reel_detail {
    reel_ticks interval; /* zero for none */
    reel_ticks next;     /* the host's time of the next update */
    reel_ticks shown;    /* and of the last */
    uint64_t updates;    /* how many there have been */
    bool has_changes;    /* some wait for the next */
    bool interpolates;
    const char *mask;                /* of the nodes to keep, or NULL for all */
    const reel_reduction *reduction; /* as planned, or NULL */
} reel_detail;

/* Moves `next` past a time, by whole intervals. */
static inline void reel_detail_pass(reel_detail *detail, reel_ticks time)
{
    if (detail->next <= time)
        detail->next = time + detail->interval - (time - detail->next) % detail->interval;
}

/* A rig's last two updates. */
typedef struct reel_interpolation {
    float *poses; /* the earlier and the later, then `moves`; NULL while it is not in use */
    const reel_move *moves;
    uint32_t move_count;
    size_t bytes;
    uint64_t update;  /* the number of the later */
    bool has_update;  /* there is one */
    bool takes_pose;  /* the update under way was planned, so it has been sampled */
    bool is_new;      /* and it is another than `update` */
    reel_ticks began; /* when the later was due */
    reel_ticks length;
} reel_interpolation;

static inline reel_rig reel_rig_handle(reel_entity entity)
{
    return (reel_rig){entity.index, entity.serial};
}

/* NULL also for a rig that is still being made, which only an observer can ask about. */
static inline const reel_rig_data *reel_rig_peek(const reel_scene *scene, reel_entity rig)
{
    const reel_rig_data *data = REEL_PEEK(scene, rig_data, rig);
    return data && data->version ? data : NULL;
}

static inline const reel_layout *reel_rig_layout(const reel_rig_data *rig)
{
    return rig->version->layout;
}

static inline size_t reel_pose_bytes(const reel_layout *layout)
{
    return layout->pose_floats * sizeof(float);
}

static inline size_t reel_storage_bytes(const reel_layout *layout)
{
    const size_t matrices = layout->skeleton.node_count * sizeof(reel_matrix);
    const size_t bytes = matrices + reel_pose_bytes(layout);
    return matrices > 0 ? reel_align_up(bytes, REEL_CACHE_LINE) : bytes;
}

static inline reel_pose reel_storage_pose(const reel_layout *layout, float *storage)
{
    reel_matrix *matrices = (reel_matrix *)storage;
    return (reel_pose){(float *)(matrices + layout->skeleton.node_count), matrices};
}

static inline reel_pose reel_rig_published(const reel_rig_data *rig)
{
    return reel_storage_pose(reel_rig_layout(rig), rig->storage);
}

/* `base` may be NULL. */
static inline const float *reel_base_values(const reel_rig_data *rig, const reel_base *base)
{
    return base && base->values ? base->values : reel_rig_layout(rig)->base;
}

/* What lies above a rig's root nodes. Either factor may be NULL, and so may the result, which may
 * be made in `product`. */
static inline const float *reel_root_matrix(const reel_matrix *joint,
                                            const reel_transform *transform, reel_matrix *product)
{
    if (transform && transform->is_model_space)
        return NULL;
    if (!transform || !transform->is_set)
        return joint ? joint->m : NULL;
    if (!joint)
        return transform->matrix.m;
    *product = reel_matrix_times(joint, &transform->matrix);
    return product->m;
}

/* The index of the matrix that an attachment hangs from now, or REEL_NO_INDEX. Takes NULL. */
uint32_t reel_attachment_node(const reel_scene *scene, const reel_attachment *attachment);

/* The published matrix of that node, or NULL. It may be made in `product`. */
const reel_matrix *reel_attachment_matrix(const reel_scene *scene,
                                          const reel_attachment *attachment, reel_matrix *product);

/* Both take NULL for a rig with no level of detail. */
static inline const reel_skeleton *reel_rig_skeleton(const reel_rig_data *rig,
                                                     const reel_detail *detail)
{
    return detail && detail->reduction ? &detail->reduction->skeleton
                                       : &reel_rig_layout(rig)->skeleton;
}

/* A node's matrix among a rig's. One that was dropped is made in `product`. */
static inline const reel_matrix *reel_node_matrix(const reel_detail *detail,
                                                  const reel_matrix *matrices, uint32_t node,
                                                  reel_matrix *product)
{
    const reel_reduction *reduction = detail ? detail->reduction : NULL;
    if (!reduction || reduction->carriers[node] == node)
        return &matrices[node];
    *product = reel_matrix_times(&matrices[reduction->carriers[node]], &reduction->offsets[node]);
    return product;
}

/* Storage that holds a layout's base values, and no matrices yet. NULL if memory ran out. */
float *reel_storage_create(reel_scene *scene, const reel_layout *layout);

/* Makes the matrices of the values that a rig shows, and has the systems work in its storage. */
void reel_storage_show(reel_scene *scene, reel_entity rig);

/* Frees the storage with all else that has the size of a pose. */
void reel_storage_release(reel_scene *scene, reel_entity rig);

void reel_interpolation_release(reel_scene *scene, reel_entity rig);

/* Gives a rig staging, and has the systems work there or in place. Structural. False if memory ran
 * out. */
bool reel_storage_add_staging(reel_scene *scene, reel_entity rig);
bool reel_storage_set_staged(reel_scene *scene, reel_entity rig, bool is_staged);

/* Has a rig that has staging use its present transform in the next update. */
void reel_storage_stage_transform(const reel_scene *scene, reel_entity rig);

/* A copy of a layout's base. NULL if memory ran out. */
float *reel_base_create(reel_scene *scene, const reel_layout *layout);

/* The rig's base, for writing. Structural. NULL if memory ran out. */
float *reel_rig_own_base(reel_scene *scene, reel_entity rig);

#endif
