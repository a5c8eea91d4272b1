/* Sections' shares of rigs, and the order in which they blend. */
#ifndef REEL_EVALUATE_PIECES_H
#define REEL_EVALUATE_PIECES_H

#include "systems/animator/state.h"

/* What one section writes to one rig. */
typedef struct reel_piece {
    reel_entity rig;
    reel_entity section;
    uint64_t stage; /* kept sections by player and then in turn; the active ones last */
    int64_t bias;
    const reel_move *compiled_moves; /* its group's, or NULL if it was routed */
    uint32_t first_move;             /* in the list's own moves, if it was */
    uint32_t move_count;
    uint32_t visit;
    uint8_t blend;     /* a reel_blend */
    bool stands_alone; /* it is a layer by itself */
} reel_piece;

typedef REEL_ARRAY(reel_piece) reel_piece_list;

/* Empty when zeroed, and it keeps its memory. */
typedef struct reel_pieces {
    reel_piece_list all;
    REEL_ARRAY(reel_move) moves;

    /* A bottom-up merge sort, which unlike the C library's is stable and can pause. */
    reel_piece_list merged;
    size_t in_order; /* how many of the first are known to be */
    size_t width;    /* of the runs being merged; zero until a piece is found out of order */
    size_t left, right;
} reel_pieces;

void reel_pieces_clear(reel_pieces *pieces);

/* Sorts by rig, stage and bias until that is done or `*work` is used up. False if memory ran out.
 */
bool reel_pieces_sort(const reel_allocator *allocator, reel_pieces *pieces, long *work);

static inline bool reel_pieces_are_sorted(const reel_pieces *pieces)
{
    return pieces->in_order >= pieces->all.count;
}

static inline const reel_move *reel_piece_moves(const reel_pieces *pieces, const reel_piece *piece)
{
    return piece->compiled_moves ? piece->compiled_moves : pieces->moves.items + piece->first_move;
}

/* Whether a sorted piece is the first of its layer. */
bool reel_pieces_open_layer(const reel_pieces *pieces, size_t index);

void reel_pieces_release(const reel_allocator *allocator, reel_pieces *pieces);

#endif
