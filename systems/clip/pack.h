/* The curves of one block, prepared for the sampling kernel. Immutable and counted, so that groups
 * share the packs that an edit did not touch. A pack borrows its curves from those groups. */
#ifndef REEL_CLIP_PACK_H
#define REEL_CLIP_PACK_H

#include "lib/support/counted.h"
#include "systems/clip/curve.h"
#include "systems/clip/time_index.h"
#include "systems/pose/lanes.h"
#include "systems/pose/rotation.h"

/* How a pack finds its lanes' keys. SHARED, MERGED and SEARCHED load them from the curves, and so
 * take little memory of their own. The others have copies, laid out for the kernel. */
typedef enum reel_pack_method {
    REEL_PACK_STILL,  /* nothing moves: `rows` is the answer */
    REEL_PACK_TABLE,  /* lines that share their key times: `rows` has a block for each key */
    REEL_PACK_LINES,  /* a few floats' lines: `lines` has them from each of their times on */
    REEL_PACK_SHARED, /* lines, or Hermite splines, that share key times but do not suit a table */
    REEL_PACK_MERGED, /* lines: the index has all of their times, and `keys` each lane's key */
    REEL_PACK_SEARCHED, /* lines with too many keys to merge: each lane searches its own */
    REEL_PACK_SEGMENTS  /* any other curves: `intervals` has each lane's segment at each time */
} reel_pack_method;

/* What a block's lanes show: one component of a curve or, in other than scalar blocks, all. */
typedef struct reel_pack_lanes {
    const reel_curve *curves[REEL_LANES]; /* NULL where a lane is not used */
    uint32_t components[REEL_LANES];
} reel_pack_lanes;

/* Where each lane's keys are. Lanes that do not move repeat one that does, so that the kernel can
 * treat all alike; it then takes the still ones from `rows`. */
typedef struct reel_pack_sources {
    const reel_ticks *times[REEL_LANES];
    const float *values[REEL_LANES];
    uint32_t widths[REEL_LANES];
} reel_pack_sources;

typedef struct reel_pack_slopes {
    const float *out[REEL_LANES];
    const float *in[REEL_LANES];
} reel_pack_slopes;

/* For each key, a block whose rows have only the lanes that move. Reading a whole row is safe. */
typedef struct reel_pack_narrow {
    uint32_t places[REEL_LANES]; /* each lane's, or its stand-in's, in a row */
    uint32_t width;
    float rows[];
} reel_pack_narrow;

/* The straight segment that each lane is on. A lane that holds its value has no rise. */
typedef struct reel_pack_lines {
    uint32_t starts[REEL_LANES]; /* the low halves of times */
    float lengths[REEL_LANES];
    float values[REEL_LANES];
    float rises[REEL_LANES];
} reel_pack_lines;

/* One lane's segment is its times, its values for each row of the block, and then its timing if
 * the pack has a use for that. So a lane is mostly one cache line. */
typedef union reel_segment_part {
    struct {
        double start, length; /* in ticks; no length if it holds */
    } times;
    reel_segment_values values;
    struct {
        float x1, x2;
        float y1, y2; /* a spline has none, and `y1` is what its x2 lost in becoming a float */
    } timing;
} reel_segment_part;

enum {
    REEL_MOST_SEGMENT_PARTS = 2 + REEL_BLOCK_ROTATION
};

/* The segments that a pack's lanes are on, from one time of its index to the next. */
typedef struct reel_pack_interval {
    uint16_t parts[REEL_LANES]; /* where each one's begin */
    uint8_t cubic, timed;       /* a bit a lane; an ease or a weighted handle makes it timed */
} reel_pack_interval;

typedef struct reel_pack {
    reel_counted counted;
    reel_time_index index;
    union {
        const reel_pack_lines *lines;
        const uint8_t *keys;
        const reel_pack_interval *intervals; /* NULL if there are too many keys to copy */
    };
    union {
        const reel_pack_sources *sources;
        const reel_segment_part *parts;
    };
    const reel_pack_slopes *slopes; /* NULL unless its lanes are Hermite splines */
    const float *rows;
    /* A table's keys are in one of these if they would leave `rows` too empty. */
    const reel_pack_narrow *narrow;
    const float *single_curve; /* the values of the one curve that moves, which need no copy */
    uint8_t method;            /* a reel_pack_method */
    uint8_t kind;              /* a reel_block_kind */
    uint8_t moving;            /* a bit a lane: those that follow their keys, */
    uint8_t stepping;          /* those of them that step, */
    uint8_t still;             /* and those that keep one value. It leaves the rest to the group */
    bool has_cubic, has_timed; /* among its segments */
    bool needs_normalising;
    bool short_segments; /* the ticks from a lane's key to any time that matters fit in 32 bits */
    reel_pack_lanes lanes;
} reel_pack;

#define REEL_FOR_EACH_LANE_IN(lane, mask)                  \
    for (uint32_t lane = 0; (lane) < REEL_LANES; (lane)++) \
        if ((mask) >> (lane)&1)

/* The lane itself if it is in the mask, and otherwise the first that is. */
static inline uint32_t reel_stand_in(unsigned mask, uint32_t lane)
{
    return mask >> lane & 1 ? lane : (uint32_t)__builtin_ctz(mask);
}

/* NULL if memory ran out. */
reel_pack *reel_pack_create(const reel_allocator *allocator, reel_block_kind kind,
                            const reel_pack_lanes *lanes);
void reel_pack_release(reel_pack *pack);

/* Writes a curve's value at a time into a block. In a scalar block, that is `count` components
 * from `first` on, in neighbouring lanes. */
void reel_lane_sample(const reel_curve *curve, reel_block_kind kind, uint32_t first, uint32_t count,
                      reel_ticks time, float *lane);

/* Four floats of a lane's key, with a rotation normalised. */
static inline void reel_pack_key(const reel_pack *pack, uint32_t lane, size_t key, float value[4])
{
    const reel_curve *curve = pack->lanes.curves[lane];
    memcpy(value, curve->values + key * curve->width + pack->lanes.components[lane],
           4 * sizeof(float));
    if (curve->needs_normalising)
        reel_rotation_normalise(value);
}

/* pack_segments.c */

/* Sets `has_cubic` and `has_timed`. */
void reel_pack_note_styles(reel_pack *pack);

size_t reel_pack_part_count(const reel_pack *pack);

/* `keys` has each lane's key for each time of the pack's index. */
void reel_pack_fill_segments(const reel_pack *pack, const uint8_t *keys,
                             reel_pack_interval *intervals, reel_segment_part *parts);

/* For a pack that has no copies: makes those for one time. */
void reel_pack_find_segments(const reel_pack *pack, reel_ticks time, reel_pack_interval *interval,
                             reel_segment_part parts[REEL_LANES * REEL_MOST_SEGMENT_PARTS]);

#endif
