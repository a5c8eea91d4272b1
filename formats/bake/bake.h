/* What the parts of baking share. The whole file is made in memory before any of it is written.
 *
 * nodes.c lists the document's nodes. For each sequence, survey.c finds what it can move and when
 * it jumps, and record.c plays it into curves. The two formats then write those in their own ways.
 */
#ifndef REEL_FORMATS_BAKE_BAKE_H
#define REEL_FORMATS_BAKE_BAKE_H

#include "formats/json/emit.h"
#include "formats/model/model.h"

enum {
    /* How far beside a jump its sides are sampled, in ticks: more than nesting can round its time
     * by, and far too little for a smooth curve to move. It is a tenth of a microsecond. */
    REEL_BESIDE_JUMP = 64
};

static inline float reel_float_seconds(reel_ticks time)
{
    return (float)reel_ticks_to_seconds(time);
}

typedef REEL_ARRAY(reel_ticks) reel_time_set;

typedef struct reel_baked_node {
    reel_target target;
    reel_target_desc desc;
    reel_trs rest;
    /* Zero for one of another type. A constraint can move one that was never declared, so that gets
     * a stand-in: an id that no property has. */
    reel_property parts[REEL_TRS_PARTS];
    size_t parent, first_child, next_sibling; /* Each is a node's index plus one, or zero. */
} reel_baked_node;

/* What a sequence can do. Each list is sorted, and has no item twice. */
typedef struct reel_survey {
    REEL_ARRAY(reel_property) properties;
    REEL_ARRAY(reel_property) limbs; /* The translation of each node that reaches. */
    reel_time_set jumps;             /* Where a value may jump. */
    reel_time_set keys;              /* Where one may turn a corner. */
    bool needs_own_rig; /* It can affect other sequences on its rig, as a spawn track or a
                         constraint does. */
    bool is_incomplete; /* There were too many times to list. */
} reel_survey;

/* One property through one sequence. */
typedef struct reel_baked_curve {
    reel_property property;
    reel_property_desc desc;
    const char *target;
    uint32_t components; /* Four for Euler angles that are a node's rotation. */
    bool is_rotation;
    bool moves_smoothly, jumps;
    reel_float_array times, values; /* Seconds, and `components` floats for each. */
} reel_baked_curve;

/* A sequence that was asked for. */
typedef struct reel_baked_clip {
    reel_sequence sequence;
    const char *name;
    reel_ticks from, to;
    size_t frame_count; /* The one at its very end included. */
    REEL_ARRAY(reel_baked_curve) curves;
} reel_baked_clip;

typedef struct reel_baker {
    const reel_place *place; /* For failures and scratch memory. */
    reel_document *document;
    const reel_allocator *allocator;
    reel_bake_desc desc;
    reel_baked_node *nodes;
    size_t node_count;
    reel_table parts_by_stand_in; /* Each is a node's index times REEL_TRS_PARTS, plus its part. */

    REEL_ARRAY(reel_survey) surveys;
    reel_table surveys_by_sequence;
    reel_baked_clip *clips;
    size_t clip_count;
    size_t key_bytes; /* Of all their curves. */
} reel_baker;

/* nodes.c */

void reel_bake_list_nodes(reel_baker *baker);

/* Describes a property or a stand-in, and gives its target. */
reel_target reel_bake_describe(const reel_baker *baker, reel_property property,
                               reel_property_desc *desc);

/* A target's property or stand-in, or zero. */
reel_property reel_bake_find(const reel_baker *baker, reel_target target, const char *name);

/* survey.c */

/* Good until the next call. NULL once the bake has failed. */
const reel_survey *reel_bake_survey(reel_baker *baker, reel_sequence sequence);
void reel_bake_release_surveys(reel_baker *baker);

/* record.c */

typedef bool reel_property_filter(const void *context, reel_property property);

/* Gives each clip a curve for each property that it can move and the format can hold. For BVH a
 * curve has a key on every frame. For glTF it has one on each side of a jump too, and only one at
 * each end of a stretch where it stands still. */
void reel_bake_record(reel_baker *baker, reel_property_filter *is_wanted, const void *context);

/* curve.c */

/* Adds the keys for a time in the output, from the values just before it, at it and just after. */
void reel_bake_add_keys(reel_baker *baker, reel_baked_curve *curve, reel_ticks time, bool is_frame,
                        float *const values[3]);
void reel_bake_release_curves(const reel_baker *baker, reel_baked_clip *clip);

/* losses.c */

__attribute__((format(REEL_PRINTF, 2, 3))) void reel_bake_warn(const reel_baker *baker,
                                                               const char *format, ...);

/* Things of one kind that are left out. */
typedef struct reel_loss {
    size_t count;
    const char *example; /* The name of the first, or of what holds it. */
} reel_loss;

void reel_loss_note(reel_loss *loss, size_t count, const char *example);
void reel_loss_report(const reel_baker *baker, reel_loss loss, const char *what, const char *where);

/* Of the properties that `is_carried` rejects, and of all else that no bake holds. */
void reel_bake_warn_of_losses(const reel_baker *baker, reel_property_filter *is_carried,
                              const void *context);

/* Of keys that lie between the frames. */
void reel_bake_warn_of_missed_keys(const reel_baker *baker, const reel_baked_clip *clip,
                                   const reel_time_set *keys);

/* glb.c and bvh.c */

void reel_bake_glb(reel_baker *baker, reel_writer writer);
void reel_bake_bvh(reel_baker *baker, reel_writer writer);

#endif
