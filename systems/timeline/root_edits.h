/* What root motion does to a section's samples before they are blended: a looping section above it
 * carries the node on from pass to pass, and a rig that takes the motion holds it in place. */
#ifndef REEL_TIMELINE_ROOT_EDITS_H
#define REEL_TIMELINE_ROOT_EDITS_H

#include "systems/timeline/walk.h"

/* Some axes of one node. With no axes it means nothing. */
typedef struct reel_root_choice {
    uint32_t target;
    uint32_t axes;  /* reel_motion_axis flags */
    bool is_offset; /* the player's blend takes its absolute sections as offsets from the base */
} reel_root_choice;

/* What a section's values count from. */
typedef enum reel_root_origin {
    REEL_ROOT_FROM_ZERO,
    REEL_ROOT_FROM_BASE,
    REEL_ROOT_FROM_START, /* of the looping sequence */
    REEL_ROOT_FROM_OTHERS /* they are added to other sections', which are moved already */
} reel_root_origin;

typedef struct reel_root_edit {
    const reel_stride *stride; /* NULL to hold the node */
    const reel_entry *loop;    /* the section that has the stride */
    uint32_t visit, loop_visit;
    uint32_t lane;                     /* the node's, in a pose of its document */
    uint32_t translation[3], rotation; /* where they are in the samples, or REEL_NO_INDEX */
    uint8_t axes;                      /* that are held */
    uint8_t origin;                    /* a reel_root_origin */
} reel_root_edit;

typedef REEL_ARRAY(reel_root_edit) reel_root_edit_list;

static inline bool reel_walk_has_root_edits(const reel_walk *walk, reel_root_choice held)
{
    return held.axes != 0 || walk->revision->strides.count > 0;
}

/* Appends the edits of a VALUES visit, in the order that they apply. False if memory ran out. */
bool reel_root_edits_find(const reel_allocator *allocator, const reel_walk *walk, uint32_t visit,
                          reel_root_choice held, reel_root_edit_list *edits);

/* The pose that an edit counts from. An additive player's `reference`, which may be NULL, is about
 * to be taken off, so a node that is held there adds nothing. */
static inline const float *reel_root_edit_rest(const reel_root_edit *edit, const reel_walk *walk,
                                               const float *reference)
{
    return reference && !edit->stride ? reference : walk->revision->layout->base;
}

/* `time` is that of the sequence that holds the edit's `loop`, if it has one. */
void reel_root_edit_apply(const reel_root_edit *edit, const float *rest_pose, reel_ticks time,
                          float *samples);

/* What a node has in a pose, given its reel_node_lane() there. */
void reel_root_rest(const float *lane, reel_placement *rest);

#endif
