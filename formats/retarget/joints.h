/* A document's nodes as a tree, in their rest pose. It is read from the authored values, so it
 * serves during a load too, before anything is committed. */
#ifndef REEL_FORMATS_RETARGET_JOINTS_H
#define REEL_FORMATS_RETARGET_JOINTS_H

#include "formats/model/model.h"
#include "formats/retarget/geometry.h"

typedef struct reel_joint {
    reel_target target;
    const char *name;
    uint32_t parent;
    uint32_t end; /* The joints beneath it follow it, up to here. */
    uint32_t depth;
    reel_trs local;
    vec3 axes[3], origin; /* Its world matrix, */
    quat turn;            /* and the rotation in that, */
    bool is_mirrored;     /* which follows a reflection of x if this is set. */
} reel_joint;

/* Joint zero is the world, above all roots. As the result of a search it means none. */
typedef struct reel_joints {
    const reel_document *document;
    reel_joint *items; /* depth first */
    uint32_t count;
    reel_table by_target;
} reel_joints;

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is being declared */
#define REEL_EACH_CHILD(child, joints, parent)                               \
    for (uint32_t child = (parent) + 1; child < (joints)->items[parent].end; \
         child = (joints)->items[child].end)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Release them even if the load has failed. */
reel_joints reel_joints_read(const reel_place *place, const reel_document *document);
void reel_joints_release(const reel_place *place, reel_joints *joints);

uint32_t reel_joint_of(const reel_joints *joints, reel_target target);

/* Whether `joint` lies beneath `above`, at any depth. */
static inline bool reel_joint_is_under(const reel_joints *joints, uint32_t joint, uint32_t above)
{
    return joint > above && joint < joints->items[above].end;
}

/* With itself. */
static inline uint32_t reel_joint_size(const reel_joints *joints, uint32_t joint)
{
    return joints->items[joint].end - joint;
}

/* From one joint to another, at rest. */
static inline vec3 reel_joint_span(const reel_joints *joints, uint32_t from, uint32_t to)
{
    return minus(joints->items[to].origin, joints->items[from].origin);
}

/* The lowest joint that is, or is above, each of the two. */
uint32_t reel_joints_meet(const reel_joints *joints, uint32_t a, uint32_t b);

/* The height of the lowest joint among two feet and all beneath them. */
double reel_lowest_under(const reel_joints *joints, const uint32_t feet[2], vec3 up);

/* The child with the most beneath it, or zero. */
uint32_t reel_joint_main_child(const reel_joints *joints, uint32_t joint);

#endif
