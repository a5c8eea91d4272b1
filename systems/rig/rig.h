/* A rig's state. What every rig needs fits in a cache line; the rest is made when it is first used.
 *
 * A pointer to a rig's or a player's component lasts until the next structural change. */
#ifndef REEL_RIG_RIG_H
#define REEL_RIG_RIG_H

#include "systems/animator/state.h"

/* One section's part in a rig's pose. */
typedef struct reel_contribution {
    reel_entity section;
    /* If it was routed: where its moves lie, in bytes from the rig's first contribution. With zero
     * it has its group's. */
    uint32_t moves_offset;
    uint16_t move_count;
    /* If the pose is one row, and at full weight this simply replaces lanes of it: their mask. */
    uint8_t replaced_lanes;
    uint8_t blend : 7; /* a reel_blend */
    bool opens_layer : 1;
} reel_contribution;

_Static_assert(REEL_GROUP_LANES <= UINT16_MAX, "a contribution may have a move for each lane");

/* Where a rig hangs. Once the parent is destroyed it hangs nowhere. */
typedef struct reel_attachment {
    reel_entity parent;
    reel_target target;
    uint32_t node; /* the target's matrix, or REEL_NO_INDEX; found anew by each plan */
} reel_attachment;

typedef struct reel_rig_extras {
    struct reel_island *island;    /* NULL while it is alone */
    struct reel_plan *plan;        /* the one that it is in the middle of, if it leads */
    struct reel_staging *staging;  /* where it is evaluated, if that may take several flushes */
    struct reel_binding *bindings; /* one a property, or NULL */
    float *base;                   /* NULL while the layout's will do */
    struct reel_texts *texts;
    reel_matrix *transform;
    reel_attachment attachment;
    uint32_t member; /* its index in the island */
    bool bindings_changed;
    bool has_handlers;
    bool may_despawn;
    bool has_passed_on; /* its own unit's update, to the leader's */
    bool owes_writes;   /* the publish system has left some for the host's handler */

    reel_letters waiting;   /* for the next update */
    reel_letters due;       /* once the update under way is published */
    reel_letters despawns;  /* one for each target that is spawned */
    size_t limited_letters; /* undelivered ones that count toward the limit */
} reel_rig_extras;

typedef struct reel_rig_data {
    reel_edition *edition;            /* whose layout its poses have */
    reel_contribution *contributions; /* in the order of blending */
    reel_rig_extras *extras;
    float *storage; /* what was published: the matrices, then the values */
    reel_unit unit;
    uint32_t contribution_count;
    uint32_t contribution_bytes;
    uint32_t changed_stamp;
    int8_t priority;
    bool needs_plan; /* its contributions are out of date */
    bool is_critical;
    /* These spare the systems a look at the extras. */
    bool is_joined : 1;   /* it is in an island */
    bool is_staged : 1;   /* its island is too big for a slice */
    bool has_base : 1;    /* of its own */
    bool is_bound : 1;    /* it has bindings */
    bool has_errands : 1; /* its commit has more to do than to list it */
} reel_rig_data;

/* Both give NULL for a stale handle. Systems, which may be on any thread, only peek. */
static inline const reel_rig_data *reel_rig_peek(const reel_animator *animator, reel_entity rig)
{
    return reel_entity_get(animator->manager, rig, animator->components.rig);
}

static inline reel_rig_data *reel_rig_at(reel_animator *animator, reel_entity rig)
{
    return reel_entity_get_mut(animator->manager, rig, animator->components.rig);
}

static inline const float *reel_rig_base(const reel_rig_data *rig)
{
    return rig->has_base ? rig->extras->base : rig->edition->layout->base;
}

static inline const reel_move *reel_rig_moves(const reel_rig_data *rig,
                                              const reel_contribution *contribution,
                                              const reel_group *group)
{
    if (contribution->moves_offset == 0)
        return group->moves;
    return (const reel_move *)((const char *)rig->contributions + contribution->moves_offset);
}

static inline reel_rig reel_rig_handle(reel_entity entity)
{
    return (reel_rig){entity.index, entity.serial};
}

/* NULL also for a rig that is still being made, which only an observer can ask about. */
static inline const reel_rig_data *reel_rig_find(const reel_animator *animator, reel_rig rig)
{
    const reel_rig_data *data = animator ? reel_rig_peek(animator, reel_rig_entity(rig)) : NULL;
    return data && data->edition ? data : NULL;
}

/* The index of the matrix that an attachment hangs from now, or REEL_NO_INDEX. */
uint32_t reel_attachment_node(const reel_animator *animator, const reel_attachment *attachment);

/* What lies above a rig's root nodes. Either factor may be NULL, and so may the result, which may
 * be made in `product`. */
static inline const float *reel_root_matrix(const reel_animator *animator, const reel_matrix *joint,
                                            const reel_matrix *transform, reel_matrix *product)
{
    if (!joint)
        return transform ? transform->m : NULL;
    if (!transform)
        return joint->m;
    animator->kernels->multiply(joint->m, transform->m, product->m);
    return product->m;
}

/* How a call on a rig begins. These refuse the wrong phase and a stale handle. */
reel_status reel_rig_open(reel_animator *animator, reel_rig rig, reel_rig_data **data);

/* For a call that goes by names: the rig first takes up its document's edits. */
reel_status reel_rig_open_latest(reel_animator *animator, reel_rig rig, reel_rig_data **data);

/* The same for a call that only reads, which a write handler may make. */
reel_status reel_rig_open_to_read(reel_animator *animator, reel_rig rig, reel_rig_data **data);

/* NULL if memory ran out. */
reel_rig_extras *reel_rig_need_extras(reel_animator *animator, reel_rig_data *rig);

/* Frees what the component holds, and sends the letters that were due. */
void reel_rig_release(reel_animator *animator, reel_rig_data *rig);

/* Queues the rigs of a source whose targets were edited. */
void reel_rigs_follow_edit(reel_animator *animator, const reel_source *source);

#endif
