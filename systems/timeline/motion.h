/* Where a sequence alone puts one node, and how far it carries the node between two times. */
#ifndef REEL_TIMELINE_MOTION_H
#define REEL_TIMELINE_MOTION_H

#include "systems/time/playhead.h"
#include "systems/timeline/evaluate.h"

/* What a reader has found out. It saves work and never changes an answer. Empty when zeroed. */
typedef struct reel_root_cache {
    reel_placement last; /* the answer at `time` */
    reel_ticks time;
    reel_span steady; /* the times for which the curves and the base give the pose */
    struct reel_root_source {
        const reel_curve *curve; /* NULL if it is not animated */
        reel_ticks start;
    } sources[2];
    const float *base;
    uint32_t axes; /* those of the reader's that the node has */
    bool has_last, has_sources;
    bool is_animated; /* as of the last answer */
    bool is_in_parts; /* likewise: some section keys a part of its translation and not the rest */
} reel_root_cache;

/* The same for a clip of a blend space, and for one node and choice of axes. */
typedef struct reel_clip_cache {
    reel_root_cache cache;
    const char *node;
    uint8_t clip, axes;
} reel_clip_cache;

typedef struct reel_root_reader {
    reel_evaluator *evaluator;
    const reel_revision *revision;
    uint32_t timeline;
    const char *node;
    const reel_layout_mask *mask; /* or NULL */
    uint32_t axes;                /* with some, it gives only the move along those from the base */
    reel_root_cache *cache;
    reel_clip_cache
        *clip_caches; /* REEL_MIXED_CLIPS of them, to mix a blend space by a path's shares */
} reel_root_reader;

/* Each of these gives false if memory ran out. The caller sets the floating-point mode. */

bool reel_root_read(const reel_root_reader *reader, reel_ticks time, reel_placement *pose);

/* A way through a range of a sequence, in which each pass goes on from where the last one ended. */
typedef struct reel_root_path {
    reel_ticks start, end;
    reel_ticks from, to;
    int64_t seams; /* below zero going backwards */
    reel_shares shares;
} reel_root_path;

reel_root_path reel_root_path_of(const reel_travel *travel);

/* The step from the start of a path to its end. */
bool reel_root_measure(const reel_root_reader *reader, const reel_root_path *path,
                       reel_placement *step);

/* Whether a node's rotation is three angles, from which no turn can be taken. */
bool reel_has_euler_rotation(const reel_layout *layout, uint32_t target);

#endif
