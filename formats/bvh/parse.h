/* A BVH file as it is written: its joints, and a row of numbers for each frame. */
#ifndef REEL_FORMATS_BVH_PARSE_H
#define REEL_FORMATS_BVH_PARSE_H

#include "formats/model/model.h"

typedef struct reel_bvh_joint {
    const char *name; /* NULL for an End Site. */
    size_t parent;    /* An index, or SIZE_MAX. */
    float offset[3];
    size_t columns[REEL_TRS_PARTS][3]; /* For each part and axis: its column plus one, or zero. */
} reel_bvh_joint;

typedef struct reel_bvh {
    REEL_ARRAY(reel_bvh_joint) joints; /* A parent comes before its children. */
    size_t column_count, frame_count;
    double frame_time;
    float *values; /* Column by column, for the length of the load. */
    size_t column_room;
} reel_bvh;

/* The caller releases the joints, whatever the result. */
reel_bvh reel_bvh_parse(const reel_place *file, reel_bytes text);

#endif
