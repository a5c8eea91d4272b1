/* The memory that holds a rig's results and its base. */
#ifndef REEL_RIG_STORAGE_H
#define REEL_RIG_STORAGE_H

#include "systems/rig/rig.h"

/* How far a staged rig's blend has come. It belongs to the evaluation named by `slice`. */
typedef struct reel_blend_cursor {
    uint64_t slice;
    float *workspace;
    uint32_t term_count;
    uint32_t collected; /* contributions that were looked at */
    uint32_t layer;     /* the first term of the present one */
    uint32_t term;
    reel_blend_op pass;
    bool opens_layer; /* the next term that is collected does */
} reel_blend_cursor;

/* The same for the matrices of the island that it leads. */
typedef struct reel_world_cursor {
    uint64_t slice;
    uint32_t member;
    uint32_t step;
} reel_world_cursor;

/* A second copy of a rig's results, to work in while the host reads the first. */
typedef struct reel_staging {
    float *storage;
    float *base;           /* as it was when the blend began */
    reel_matrix transform; /* as it was when the update was planned */
    bool has_transform;
    reel_blend_cursor blend;
    reel_world_cursor world;
} reel_staging;

/* An island that costs more is staged. */
#define REEL_SLICE_COST ((reel_nanoseconds)50000)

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
    return reel_storage_pose(rig->edition->layout, rig->storage);
}

/* A guess at what evaluating the rig takes, beside its sections. */
reel_nanoseconds reel_rig_cost(const reel_rig_data *rig);

/* Gives a rig that has only its edition the document's base, and storage that shows it. */
bool reel_storage_create(reel_animator *animator, reel_rig_data *rig);
void reel_storage_release(reel_animator *animator, reel_rig_data *rig);

/* What the systems work in. */
static inline reel_pose reel_storage_workplace(const reel_rig_data *rig)
{
    return reel_storage_pose(rig->edition->layout,
                             rig->is_staged ? rig->extras->staging->storage : rig->storage);
}

/* Makes the systems work in staging, or in place. False if memory ran out. */
bool reel_storage_set_staged(reel_animator *animator, reel_entity entity, reel_rig_data *rig,
                             bool is_staged);

/* Keeps a staged rig's transform for the update that is about to begin. */
void reel_storage_stage_transform(const reel_rig_data *rig);

/* The base, for writing. NULL if memory ran out. */
float *reel_storage_own_base(reel_animator *animator, reel_rig_data *rig);

static inline bool reel_storage_is_outdated(const reel_rig_data *rig)
{
    return rig->edition->layout != rig->edition->source->latest->layout;
}

/* Moves the rig to its source's latest edition. If the layout differs, values, bases and bindings
 * move with it, and its island must not be under way. */
bool reel_storage_renew(reel_animator *animator, reel_entity entity, reel_rig_data *rig);

#endif
