/* How values lie in memory for the vector kernels.
 *
 * A pose is a run of blocks. A block holds one value for each of eight lanes, a row a component,
 * so component c of lane l is at `block + c * REEL_LANES + l`. The layout is the same on every
 * instruction set; a narrower one takes a row in several steps. */
#ifndef REEL_POSE_LANES_H
#define REEL_POSE_LANES_H

#include <stdint.h>

enum {
    REEL_LANES = 8,
    REEL_ROW_BYTES = REEL_LANES * sizeof(float)
};

/* Each kind's value is its number of rows. */
typedef enum reel_block_kind {
    REEL_BLOCK_SCALAR = 1, /* one float; longer values take neighbouring lanes and blocks */
    REEL_BLOCK_STEPPED =
        2, /* the low and high halves of 64 bits: an int, a bool or a string's address */
    REEL_BLOCK_VECTOR = 3, /* a node's translation or scale */
    REEL_BLOCK_ROTATION = 4
} reel_block_kind;

/* Eight nodes take three blocks in a row. Node n is lane n % 8 of the (n / 8)th such run. */
enum {
    REEL_NODE_TRANSLATION = 0,
    REEL_NODE_ROTATION = 3 * REEL_LANES,
    REEL_NODE_SCALE = 7 * REEL_LANES,
    REEL_NODE_RUN_FLOATS = 10 * REEL_LANES
};

/* Says where the lanes of one sampled block go in a pose. Offsets count floats. */
typedef struct reel_move {
    uint32_t source;
    uint32_t destination;
    uint32_t source_lanes; /* four bits a destination lane: the source lane that feeds it */
    uint8_t mask;          /* the destination lanes that are written */
    uint8_t kind;          /* a reel_block_kind */
    uint16_t unused;
} reel_move;

#define REEL_SAME_LANES UINT32_C(0x76543210)

#endif
