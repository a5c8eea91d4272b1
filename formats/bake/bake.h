/* What the parts of baking share. The whole file is made in memory before any of it is written.
 *
 * nodes.c lists the document's nodes. For each sequence, survey.c finds what it can move and when
 * it jumps, and record.c plays it into curves. The two formats then write those in their own ways.
 */
#ifndef REEL_FORMATS_BAKE_BAKE_H
#define REEL_FORMATS_BAKE_BAKE_H

#include "formats/json/emit.h"
#include "formats/model/model.h"

#include <reel/player.h>

typedef REEL_ARRAY(reel_ticks) reel_time_set;

typedef struct reel_baked_node {
    reel_target target;
    reel_target_desc desc;
    reel_trs rest;
    reel_property parts[REEL_TRS_PARTS];      /* Zero where it has no such property. */
    size_t parent, first_child, next_sibling; /* Each is a node's index plus one, or zero. */
} reel_baked_node;

/* What a sequence can do. Each list is sorted, and has no item twice. */
typedef struct reel_survey {
    REEL_ARRAY(reel_property) properties;
    reel_time_set jumps; /* Where a value may jump. */
    reel_time_set keys;  /* Where one may turn a corner. */
    bool is_incomplete;  /* There were too many times to list. */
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

typedef struct reel_baker {
    const reel_place *place; /* For failures and scratch memory. */
    reel_document *document;
    const reel_allocator *allocator;
    reel_bake_desc desc;
    reel_baked_node *nodes;
    size_t node_count;

    REEL_ARRAY(reel_survey) surveys;
    reel_table surveys_by_sequence;

    reel_animator *animator;
    reel_rig rig;
    REEL_ARRAY(reel_baked_curve) curves; /* Of the sequence that was recorded last. */
    reel_float_array samples;
    double frames_done, frames_in_all; /* For the progress report. */
} reel_baker;

/* bake.c */

/* The sequences that were asked for; zero past the last. */
reel_sequence reel_bake_sequence_at(const reel_baker *baker, size_t index);

/* nodes.c */

void reel_bake_list_nodes(reel_baker *baker);

/* survey.c */

/* Good until the next call. NULL once the bake has failed. */
const reel_survey *reel_bake_survey(reel_baker *baker, reel_sequence sequence);
void reel_bake_release_surveys(reel_baker *baker);

/* record.c */

/* The frames that a sequence will have, the one at its very end included. */
size_t reel_bake_frame_count(const reel_baker *baker, reel_sequence sequence);

typedef bool reel_property_filter(const void *context, reel_property property);

/* Fills `baker->curves` for the properties that the sequence can move and the format can hold. For
 * BVH each has a key on every frame. For glTF a jump has a key on each side, and a value that
 * stands still has one at each end. */
void reel_bake_record(reel_baker *baker, reel_sequence sequence, reel_property_filter *is_wanted,
                      const void *context);
void reel_bake_release_curves(reel_baker *baker);

/* losses.c */

__attribute__((format(printf, 2, 3))) void reel_bake_warn(const reel_baker *baker,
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

/* Of keys that lie between the frames from `from` to `to`. */
void reel_bake_warn_of_missed_keys(const reel_baker *baker, const char *name,
                                   const reel_time_set *keys, reel_ticks from, reel_ticks to);

/* glb.c and bvh.c */

void reel_bake_glb(reel_baker *baker, reel_writer writer);
void reel_bake_bvh(reel_baker *baker, reel_writer writer);

#endif
