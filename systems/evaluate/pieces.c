#include "systems/evaluate/pieces.h"

static bool precedes(const reel_piece *a, const reel_piece *b)
{
    if (a->rig.index != b->rig.index)
        return a->rig.index < b->rig.index;
    return a->stage != b->stage ? a->stage < b->stage : a->bias < b->bias;
}

void reel_pieces_clear(reel_pieces *pieces)
{
    pieces->all.count = pieces->moves.count = pieces->merged.count = 0;
    pieces->in_order = 1;
    pieces->width = 0;
}

static size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

static void merge_one(reel_pieces *pieces)
{
    const reel_piece *all = pieces->all.items;
    const size_t count = pieces->all.count;
    const size_t done = pieces->merged.count;
    const size_t start = done - done % (2 * pieces->width);
    const size_t middle = at_most(start + pieces->width, count);
    const size_t end = at_most(middle + pieces->width, count);
    if (done == start) {
        pieces->left = start;
        pieces->right = middle;
    }
    const bool takes_right =
        pieces->left == middle ||
        (pieces->right < end && precedes(&all[pieces->right], &all[pieces->left]));
    pieces->merged.items[pieces->merged.count++] =
        all[takes_right ? pieces->right++ : pieces->left++];
    if (pieces->merged.count < count)
        return;

    const reel_piece_list spent = pieces->all;
    pieces->all = pieces->merged;
    pieces->merged = spent;
    pieces->merged.count = 0;
    pieces->width *= 2;
    if (pieces->width >= count)
        pieces->in_order = count;
}

bool reel_pieces_sort(const reel_allocator *allocator, reel_pieces *pieces, long *work)
{
    for (; !reel_pieces_are_sorted(pieces) && *work > 0; --*work) {
        const reel_piece *next = &pieces->all.items[pieces->in_order];
        if (pieces->width > 0)
            merge_one(pieces);
        else if (!precedes(next, next - 1))
            pieces->in_order++;
        else if (REEL_ARRAY_RESERVE(allocator, &pieces->merged, pieces->all.count))
            pieces->width = 1;
        else
            return false;
    }
    return true;
}

bool reel_pieces_open_layer(const reel_pieces *pieces, size_t index)
{
    const reel_piece *piece = &pieces->all.items[index];
    return index == 0 || piece->stands_alone || precedes(piece - 1, piece);
}

void reel_pieces_release(const reel_allocator *allocator, reel_pieces *pieces)
{
    REEL_ARRAY_RELEASE(allocator, &pieces->all);
    REEL_ARRAY_RELEASE(allocator, &pieces->moves);
    REEL_ARRAY_RELEASE(allocator, &pieces->merged);
}
