/* Finding the parts of a body in a skeleton. A four-legged one has them too. */
#ifndef REEL_FORMATS_RETARGET_HUMANOID_H
#define REEL_FORMATS_RETARGET_HUMANOID_H

#include "formats/retarget/joint_names.h"
#include "formats/retarget/joints.h"

/* Each limb is in order, outward. */
typedef enum reel_limb_part {
    REEL_CLAVICLE,
    REEL_UPPER_ARM,
    REEL_FOREARM,
    REEL_HAND,
    REEL_THIGH,
    REEL_SHIN,
    REEL_FOOT,
    REEL_TOE,
    REEL_LIMB_PARTS
} reel_limb_part;

enum {
    REEL_FINGERS = 5
};

/* Joints, with zero for a part that is missing. Without two legs all are. */
typedef struct reel_humanoid {
    uint32_t hips, chest, neck, head;
    uint32_t limbs[2][REEL_LIMB_PARTS]; /* by side */
    uint32_t fingers[2][REEL_FINGERS];  /* the first joint of each, from the thumb on */
} reel_humanoid;

/* Among `top` and the joints beneath it: by their names or, failing that, by their shape. */
reel_humanoid reel_humanoid_find(const reel_place *place, const reel_joints *joints, uint32_t top);

/* humanoid_shape.c. It finds no fingers. */
reel_humanoid reel_humanoid_by_shape(const reel_joints *joints, uint32_t top);

#endif
