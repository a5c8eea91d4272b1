/* The local rotation and translation of a target bone, as it follows a clip of the source. */
#ifndef REEL_FORMATS_RETARGET_FOLLOW_H
#define REEL_FORMATS_RETARGET_FOLLOW_H

#include "formats/retarget/fit.h"
#include "formats/retarget/key_times.h"

enum {
    REEL_FOLLOW_BATCH = 64 /* the most times that one call takes */
};

typedef struct reel_follower {
    const reel_place *place;
    const reel_fit *fit;
    reel_sequence sequence;
    reel_clip_survey clip;
    double lift;        /* of the hips: the fit's, less how far the source rests below its ground */
    bool has_stretched; /* some bone of the source has changed its scale */
} reel_follower;

reel_follower reel_follower_make(const reel_place *place, const reel_fit *fit,
                                 reel_sequence sequence);

/* Whether the bone can leave its rest translation. */
bool reel_follower_moves(const reel_follower *follower, uint32_t joint);

/* These write four floats a time, and three. */
void reel_follow_rotation(reel_follower *follower, uint32_t joint, const reel_ticks *times,
                          size_t count, float *values);
void reel_follow_translation(reel_follower *follower, uint32_t joint, const reel_ticks *times,
                             size_t count, float *values);

#endif
