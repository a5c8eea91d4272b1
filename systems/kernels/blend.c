/* The blending kernel: layers of sampled terms over a base pose.
 *
 * The passes can blend any layer. The usual one, of absolute terms that all animate the same lanes,
 * is mixed in registers instead, and the first such layer copies the base only where it shows. */
#include "systems/kernels/mix.h"
#include "systems/kernels/variant.h"

static bool are_alike(const reel_term *terms, size_t count)
{
    for (size_t t = 0; t < count; t++) {
        if (terms[t].routed || terms[t].blend != REEL_BLEND_ABSOLUTE ||
            terms[t].move_count != terms->move_count)
            return false;
        if (terms[t].moves != terms->moves &&
            memcmp(terms[t].moves, terms->moves, terms->move_count * sizeof(reel_move)) != 0)
            return false;
    }
    return true;
}

/* As a count of terms: there is one, and it simply takes the place of what is beneath it. */
enum {
    REPLACING = 0
};

/* A layer's input and output, which may be the same pose. */
typedef struct poses {
    const float *beneath;
    float *pose;
} poses;

REEL_INLINE void copy_through(poses on, size_t from, size_t to)
{
    if (from == to || on.beneath == on.pose)
        return;
    if (to - from == 3 * REEL_LANES) { /* scales, which few clips animate */
        FOR_EACH (part, 3 * ROW_PARTS)
            store(on.pose + from + part * VECTOR_LANES,
                  load(on.beneath + from + part * VECTOR_LANES));
        return;
    }
    for (size_t at = from; at < to; at += VECTOR_LANES)
        store(on.pose + at, load(on.beneath + at));
}

/* Every lane has the same total weight, so branches make the choices that the passes make by lane.
 */
REEL_INLINE void mix_block(size_t rows, const reel_move *move, const reel_term *terms, size_t count,
                           float total, poses on)
{
    FOR_EACH (part, ROW_PARTS) {
        const size_t source = move->source + part * VECTOR_LANES;
        const size_t destination = move->destination + part * VECTOR_LANES;
        vector value[4];
        mix mixed;
        load_rows(terms->samples + source, rows, mixed.sum);
        if (count != REPLACING) {
            mix_begin(rows, &mixed, mixed.sum, splat(terms->weight));
            for (size_t t = 1; t < count; t++) {
                load_rows(terms[t].samples + source, rows, value);
                mix_add(rows, &mixed, value, splat(terms[t].weight));
            }
            if (total < 1) {
                load_rows(on.beneath + destination, rows, value);
                mix_add(rows, &mixed, value, splat(1 - total));
            }
            if (rows == REEL_BLOCK_ROTATION) {
                normalise(mixed.sum);
            } else if (total > 1) {
                FOR_EACH (c, rows)
                    mixed.sum[c] /= total;
            }
        }
        if (move->mask != UINT8_MAX) {
            load_rows(on.beneath + destination, rows, value);
            FOR_EACH (c, rows)
                mixed.sum[c] = choose(mask_of_bits((unsigned)move->mask >> part * VECTOR_LANES),
                                      mixed.sum[c], value[c]);
        }
        store_rows(on.pose + destination, rows, mixed.sum);
    }
}

REEL_INLINE void mix_alike(const reel_term *terms, size_t count, poses on, size_t pose_floats)
{
    const reel_term *heaviest = terms;
    float total = 0;
    for (size_t t = 0; t < count; t++) {
        total += terms[t].weight;
        heaviest = terms[t].weight >= heaviest->weight ? &terms[t] : heaviest;
    }
    size_t done = 0;
    for (const reel_move *move = terms->moves; move < terms->moves + terms->move_count; move++) {
        copy_through(on, done, move->destination);
        done = move->destination + move->kind * (size_t)REEL_LANES;
        if (move->kind == REEL_BLOCK_ROTATION)
            mix_block(REEL_BLOCK_ROTATION, move, terms, count, total, on);
        else if (move->kind == REEL_BLOCK_VECTOR)
            mix_block(REEL_BLOCK_VECTOR, move, terms, count, total, on);
        else if (move->kind == REEL_BLOCK_SCALAR)
            mix_block(REEL_BLOCK_SCALAR, move, terms, count, total, on);
        else
            mix_block(REEL_BLOCK_STEPPED, move, heaviest, REPLACING, total, on);
    }
    copy_through(on, done, pose_floats);
}

static bool replaces(const reel_term *terms, size_t count)
{
    return count == 1 && terms->blend == REEL_BLEND_ABSOLUTE && terms->weight == 1 &&
           !terms->routed;
}

static void blend_layer(const reel_canvas *canvas, const float *beneath, const reel_term *terms,
                        size_t count)
{
    const poses on = {beneath, canvas->pose};
    if (replaces(terms, count)) {
        mix_alike(terms, REPLACING, on, canvas->pose_floats);
    } else if (!are_alike(terms, count)) {
        copy_through(on, 0, canvas->pose_floats);
        for (reel_blend_pass pass = 0; pass < REEL_PASS_COUNT; pass++) {
            for (size_t t = 0; t < count; t++)
                REEL_KERNEL(blend_pass)(canvas, &terms[t], pass);
        }
    } else if (count == 2) {
        const reel_term pair[2] = {terms[0], terms[1]}; /* a copy can stay in registers */
        mix_alike(pair, 2, on, canvas->pose_floats);
    } else {
        mix_alike(terms, count, on, canvas->pose_floats);
    }
}

void REEL_KERNEL(blend)(const reel_canvas *canvas, const reel_term *terms, size_t count)
{
    if (count == 0)
        copy_through((poses){canvas->base, canvas->pose}, 0, canvas->pose_floats);
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count && !terms[end].opens_layer)
            end++;
        blend_layer(canvas, first == 0 ? canvas->base : canvas->pose, terms + first, end - first);
    }
}
