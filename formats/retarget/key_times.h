/* When a retargeted bone needs keys. Between two keys of one source node, a fixed turn before and
 * after changes nothing in a slerp, so that node's own key times give the exact motion. Any other
 * case also gets a key on each frame. */
#ifndef REEL_FORMATS_RETARGET_KEY_TIMES_H
#define REEL_FORMATS_RETARGET_KEY_TIMES_H

#include "formats/retarget/joints.h"

typedef REEL_ARRAY(reel_ticks) reel_time_list;

/* What a clip's own tracks do to one source joint. */
typedef struct reel_joint_motion {
    reel_channel channels[REEL_TRS_PARTS]; /* plain keys that move, or zero */
    bool is_keyed[REEL_TRS_PARTS];
    bool is_curved; /* it moves other than by straight segments */
} reel_joint_motion;

typedef struct reel_clip_survey {
    const reel_joints *joints;
    reel_sequence_desc desc;
    reel_joint_motion *motions;   /* by joint */
    bool is_composed;             /* sub-sequences or constraints may move any joint */
    size_t other_tracks;          /* those that neither move a node nor fire events */
    reel_property other_property; /* that one of them animates, or zero */
} reel_clip_survey;

reel_clip_survey reel_clip_survey_make(const reel_place *place, const reel_joints *joints,
                                       reel_sequence sequence);

/* Whether the clip may change a joint's own translation. */
bool reel_clip_may_slide(const reel_clip_survey *clip, uint32_t joint);

/* Replaces `times` with those that the motion of one joint against another needs, in order. With
 * `on_frames`, there is one on each frame in any case. */
void reel_clip_key_times(const reel_place *place, const reel_clip_survey *clip, uint32_t joint,
                         uint32_t against, bool on_frames, reel_time_list *times);

#endif
