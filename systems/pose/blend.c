/* The blending kernel: layers of sampled inputs over a base pose.
 *
 * The ops can blend any layer. The usual one, of absolute inputs that all animate the same lanes,
 * is mixed in registers instead, and the first such layer copies the base only where it shows. */
#include "systems/pose/kernels.h"
#include "systems/pose/mix.h"

static bool are_alike(const reel_blend_input *inputs, size_t count)
{
    for (size_t t = 0; t < count; t++) {
        if (inputs[t].routed || inputs[t].blend != REEL_BLEND_ABSOLUTE ||
            inputs[t].move_count != inputs->move_count)
            return false;
        if (inputs[t].moves != inputs->moves &&
            memcmp(inputs[t].moves, inputs->moves, inputs->move_count * sizeof(reel_move)) != 0)
            return false;
    }
    return true;
}

/* As a count of inputs: there is one, and it simply takes the place of what is beneath it. */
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

/* Every lane has the same total weight, so branches make the choices that the ops make by lane.
 */
REEL_INLINE void mix_block(size_t rows, const reel_move *move, const reel_blend_input *inputs,
                           size_t count, float total, poses on)
{
    FOR_EACH (part, ROW_PARTS) {
        const size_t source = move->source + part * VECTOR_LANES;
        const size_t destination = move->destination + part * VECTOR_LANES;
        vector value[4];
        vector sum[4];
        load_rows(inputs->samples + source, rows, sum);
        if (count != REPLACING) {
            mix_begin(rows, sum, sum, splat(inputs->weight));
            for (size_t t = 1; t < count; t++) {
                load_rows(inputs[t].samples + source, rows, value);
                mix_add(rows, sum, value, splat(inputs[t].weight));
            }
            if (total < 1) {
                load_rows(on.beneath + destination, rows, value);
                mix_add(rows, sum, value, splat(1 - total));
            }
            if (rows == REEL_BLOCK_ROTATION) {
                normalise(sum);
            } else if (total > 1) {
                FOR_EACH (c, rows)
                    sum[c] /= total;
            }
        }
        if (move->mask != UINT8_MAX) {
            load_rows(on.beneath + destination, rows, value);
            FOR_EACH (c, rows)
                sum[c] = choose(mask_of_bits((unsigned)move->mask >> part * VECTOR_LANES), sum[c],
                                value[c]);
        }
        store_rows(on.pose + destination, rows, sum);
    }
}

REEL_INLINE void mix_alike(const reel_blend_input *inputs, size_t count, poses on,
                           size_t pose_floats)
{
    const reel_blend_input *heaviest = inputs;
    float total = 0;
    for (size_t t = 0; t < count; t++) {
        total += inputs[t].weight;
        heaviest = inputs[t].weight >= heaviest->weight ? &inputs[t] : heaviest;
    }
    size_t done = 0;
    for (const reel_move *move = inputs->moves; move < inputs->moves + inputs->move_count; move++) {
        copy_through(on, done, move->destination);
        done = move->destination + move->kind * (size_t)REEL_LANES;
        if (move->kind == REEL_BLOCK_ROTATION)
            mix_block(REEL_BLOCK_ROTATION, move, inputs, count, total, on);
        else if (move->kind == REEL_BLOCK_VECTOR)
            mix_block(REEL_BLOCK_VECTOR, move, inputs, count, total, on);
        else if (move->kind == REEL_BLOCK_SCALAR)
            mix_block(REEL_BLOCK_SCALAR, move, inputs, count, total, on);
        else
            mix_block(REEL_BLOCK_STEPPED, move, heaviest, REPLACING, total, on);
    }
    copy_through(on, done, pose_floats);
}

static bool replaces(const reel_blend_input *inputs, size_t count)
{
    return count == 1 && inputs->blend == REEL_BLEND_ABSOLUTE && inputs->weight == 1 &&
           !inputs->routed;
}

static void blend_layer(const reel_blend_buffers *buffers, const float *beneath,
                        const reel_blend_input *inputs, size_t count)
{
    const poses on = {beneath, buffers->pose};
    if (replaces(inputs, count)) {
        mix_alike(inputs, REPLACING, on, buffers->pose_floats);
    } else if (!are_alike(inputs, count)) {
        copy_through(on, 0, buffers->pose_floats);
        for (reel_blend_op op = 0; op < REEL_BLEND_OP_COUNT; op++) {
            for (size_t t = 0; t < count; t++)
                REEL_KERNEL(blend_op)(buffers, &inputs[t], op);
        }
    } else if (count == 2) {
        const reel_blend_input pair[2] = {inputs[0], inputs[1]}; /* a copy can stay in registers */
        mix_alike(pair, 2, on, buffers->pose_floats);
    } else {
        mix_alike(inputs, count, on, buffers->pose_floats);
    }
}

void REEL_KERNEL(blend)(const reel_blend_buffers *buffers, const reel_blend_input *inputs,
                        size_t count)
{
    if (count == 0)
        copy_through((poses){buffers->base, buffers->pose}, 0, buffers->pose_floats);
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count && !inputs[end].opens_layer)
            end++;
        blend_layer(buffers, first == 0 ? buffers->base : buffers->pose, inputs + first,
                    end - first);
    }
}
