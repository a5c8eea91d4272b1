/* A blend space, compiled: which clips count at a point, and each clip's time at each phase. */
#ifndef REEL_COMPILED_BLEND_SPACE_H
#define REEL_COMPILED_BLEND_SPACE_H

#include <reel/sequence.h>

enum {
    REEL_MIXED_CLIPS = 3 /* the most that count at one point */
};

typedef struct reel_marker {
    reel_ticks time;
    const char *name;
} reel_marker;

/* The clips that count, heaviest first. Their weights add up to one; spare ones are zero. */
typedef struct reel_shares {
    float weights[REEL_MIXED_CLIPS];
    uint8_t clips[REEL_MIXED_CLIPS];
} reel_shares;

typedef struct reel_blend_clip {
    double position[2]; /* scaled, so that the clips span one unit each way */
    reel_ticks cycle;   /* how long it takes alone; zero for a still pose */
    /* Its time at each of the space's knots, before that is wrapped. The last is its duration more
     * than the first. */
    const reel_ticks *times;
    const struct reel_nesting *nesting;
    reel_section section;
} reel_blend_clip;

/* A triangle of clips, or an edge, which has its second clip twice. */
typedef struct reel_blend_cell {
    uint8_t clips[REEL_MIXED_CLIPS];
} reel_blend_cell;

typedef struct reel_blend_space {
    uint32_t dimensions;
    uint32_t clip_count, cell_count;
    uint32_t segment_count; /* there is one knot more */
    const reel_blend_clip *clips;
    const reel_blend_cell *cells;
    /* From zero to the space's duration. They have the names of the markers that meet there, unless
     * the clips go by length. */
    const reel_marker *knots;
    double scale[2];
    float parameters[2]; /* as authored, */
    reel_shares shares;  /* and what those give */
} reel_blend_space;

/* Outside the cells, they are those of the nearest point inside. */
reel_shares reel_blend_space_shares(const reel_blend_space *space, const float parameters[2]);

/* How long a cycle of that mix takes: above zero. */
reel_ticks reel_blend_space_cycle(const reel_blend_space *space, const reel_shares *shares);

static inline float reel_share_of(const reel_shares *shares, uint32_t clip)
{
    for (size_t at = 0; at < REEL_MIXED_CLIPS; at++)
        if (shares->clips[at] == clip)
            return shares->weights[at];
    return 0;
}

/* The segment that holds a time of the space. The first and the last go on for ever. */
static inline uint32_t reel_blend_space_segment(const reel_blend_space *space, reel_ticks time)
{
    uint32_t segment = 0;
    while (segment + 1 < space->segment_count && space->knots[segment + 1].time <= time)
        segment++;
    return segment;
}

/* A clip's nearest tick at a time of the space, before it is wrapped. */
reel_ticks reel_blend_clip_time(const reel_blend_space *space, uint32_t clip, reel_ticks time);

/* The space's nearest tick, short of its duration, at which a clip shows a time. */
reel_ticks reel_blend_clip_phase(const reel_blend_space *space, uint32_t clip, reel_ticks time);

/* Twice the area of a triangle; below zero if it goes clockwise. */
static inline double reel_signed_area(const double a[2], const double b[2], const double c[2])
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

#endif
