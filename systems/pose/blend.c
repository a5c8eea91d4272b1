/* The blending kernel: layers of sampled inputs over a base pose.
 *
 * The ops can blend any layer. The usual one, of a few absolute inputs, is mixed in registers
 * instead, a block at a time, and the first such layer copies the base only where it shows. */
#include "systems/pose/mix.h"

enum {
    MOST_MERGED_INPUTS = 8 /* each block looks at them all */
};

static bool are_absolute(const reel_blend_input *inputs, size_t count)
{
    for (size_t t = 0; t < count; t++) {
        if (inputs[t].routed || inputs[t].blend != REEL_BLEND_ABSOLUTE)
            return false;
    }
    return true;
}

static bool have_the_same_moves(const reel_blend_input *inputs, size_t count)
{
    for (size_t t = 1; t < count; t++) {
        if (inputs[t].move_count != inputs->move_count ||
            (inputs[t].moves != inputs->moves &&
             memcmp(inputs[t].moves, inputs->moves, inputs->move_count * sizeof(reel_move)) != 0))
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

/* Every lane has the same total weight, so branches choose what the ops choose by lane. */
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

/* What a list of inputs comes to in the lanes that they all animate. */
typedef struct weights {
    float total;
    const reel_blend_input *heaviest;
} weights;

REEL_INLINE weights weigh(const reel_blend_input *inputs, size_t count)
{
    weights all = {0, inputs};
    for (size_t t = 0; t < count; t++) {
        all.total += inputs[t].weight;
        all.heaviest = inputs[t].weight >= all.heaviest->weight ? &inputs[t] : all.heaviest;
    }
    return all;
}

REEL_INLINE void mix_move(const reel_move *move, const reel_blend_input *inputs, size_t count,
                          weights all, poses on)
{
    if (move->kind == REEL_BLOCK_ROTATION)
        mix_block(REEL_BLOCK_ROTATION, move, inputs, count, all.total, on);
    else if (move->kind == REEL_BLOCK_VECTOR)
        mix_block(REEL_BLOCK_VECTOR, move, inputs, count, all.total, on);
    else if (move->kind == REEL_BLOCK_SCALAR)
        mix_block(REEL_BLOCK_SCALAR, move, inputs, count, all.total, on);
    else
        mix_block(REEL_BLOCK_STEPPED, move, all.heaviest, REPLACING, all.total, on);
}

REEL_INLINE size_t end_of(const reel_move *move)
{
    return move->destination + move->kind * (size_t)REEL_LANES;
}

/* For inputs with the same moves. */
REEL_INLINE void mix_alike(const reel_blend_input *inputs, size_t count, poses on,
                           size_t pose_floats)
{
    const weights all = weigh(inputs, count);
    size_t done = 0;
    for (const reel_move *move = inputs->moves, *end = move + inputs->move_count; move < end;
         move++) {
        copy_through(on, done, move->destination);
        done = end_of(move);
        mix_move(move, inputs, count, all, on);
    }
    copy_through(on, done, pose_floats);
}

/* For inputs whose first moves are to one block, but to different lanes of it. */
REEL_INLINE void mix_lanes(size_t rows, const reel_blend_input *inputs, size_t count, poses on)
{
    for (size_t first = 0; first < REEL_LANES; first += VECTOR_LANES) {
        const size_t destination = inputs->moves->destination + first;
        vector total = splat(0); /* for stepped values, the greatest weight */
        vector sum[4] = {0};
        vector value[4];
        vector next[4];
        for (const reel_blend_input *input = inputs; input < inputs + count; input++) {
            const vector weight = splat(input->weight);
            int_vector mask = mask_of_bits((unsigned)input->moves->mask >> first);
            load_rows(input->samples + first, rows, value);
            if (rows == REEL_BLOCK_STEPPED) {
                mask &= total <= weight;
                total = choose(mask, weight, total);
            } else {
                mix_next(rows, sum, total, value, weight, next);
                total += keep(mask, weight);
            }
            FOR_EACH (c, rows)
                sum[c] = choose(mask, rows == REEL_BLOCK_STEPPED ? value[c] : next[c], sum[c]);
        }
        load_rows(on.beneath + destination, rows, value);
        if (rows != REEL_BLOCK_STEPPED)
            mix_finish(rows, sum, total > 0, total, value);
        FOR_EACH (c, rows)
            sum[c] = choose(total > 0, sum[c], value[c]);
        store_rows(on.pose + destination, rows, sum);
    }
}

/* Each input's `samples` are those of its first move, and those moves are all to one block. */
REEL_INLINE void mix_meeting(const reel_blend_input *inputs, size_t count, bool same_lanes,
                             weights all, poses on)
{
    reel_move move = *inputs->moves;
    move.source = 0;
    if (count == 1 && all.total == 1)
        mix_move(&move, inputs, REPLACING, all, on);
    else if (same_lanes)
        mix_move(&move, inputs, count, all, on);
    else if (move.kind == REEL_BLOCK_ROTATION)
        mix_lanes(REEL_BLOCK_ROTATION, inputs, count, on);
    else if (move.kind == REEL_BLOCK_VECTOR)
        mix_lanes(REEL_BLOCK_VECTOR, inputs, count, on);
    else if (move.kind == REEL_BLOCK_SCALAR)
        mix_lanes(REEL_BLOCK_SCALAR, inputs, count, on);
    else
        mix_lanes(REEL_BLOCK_STEPPED, inputs, count, on);
}

static void blend_by_ops(const reel_blend_buffers *buffers, const reel_blend_input *inputs,
                         size_t count)
{
    for (reel_blend_op op = 0; op < REEL_BLEND_OP_COUNT; op++) {
        for (size_t t = 0; t < count; t++)
            REEL_KERNEL(blend_op)(buffers, &inputs[t], op);
    }
}

/* Mixes blocks for as long as the same inputs meet in them, and before `limit`, where another input
 * joins. `done` is how much of the pose is written. False if the first block cannot be mixed here:
 * one input has a row of a vector that another has whole. */
static bool mix_stretch(reel_blend_input *const *joined, size_t count, size_t limit, poses on,
                        size_t *done)
{
    reel_blend_input meeting[MOST_MERGED_INPUTS];
    for (size_t t = 0; t < count; t++)
        meeting[t].weight = joined[t]->weight;
    const weights all = weigh(meeting, count);
    for (bool any = false;; any = true) {
        const reel_move *first = joined[0]->moves;
        bool same_lanes = true;
        for (size_t t = 0; t < count; t++) {
            const reel_move *move = joined[t]->moves;
            if (joined[t]->move_count == 0 || move->destination != first->destination ||
                move->kind != first->kind || end_of(move) > limit)
                return any;
            same_lanes &= move->mask == first->mask;
            meeting[t].samples = joined[t]->samples + move->source;
            meeting[t].moves = move;
        }
        for (size_t t = 0; t < count; t++) {
            joined[t]->moves++;
            joined[t]->move_count--;
        }
        copy_through(on, *done, first->destination);
        *done = end_of(first);
        mix_meeting(meeting, count, same_lanes, all, on);
    }
}

/* Merges the inputs' moves, which are in the order of the pose. */
static void mix_merged(const reel_blend_buffers *buffers, poses on, const reel_blend_input *inputs,
                       size_t count)
{
    reel_blend_input rest[MOST_MERGED_INPUTS];
    memcpy(rest, inputs, count * sizeof *inputs);
    size_t done = 0;
    size_t joined_count = 0;
    for (bool going = true; going;) {
        reel_blend_input *joined[MOST_MERGED_INPUTS];
        size_t next = SIZE_MAX;
        size_t limit = SIZE_MAX;
        joined_count = 0;
        for (reel_blend_input *input = rest; input < rest + count; input++) {
            if (input->move_count == 0)
                continue;
            const size_t destination = input->moves->destination;
            if (destination < next) {
                limit = next;
                next = destination;
                joined_count = 0;
            }
            if (destination == next)
                joined[joined_count++] = input;
            else if (destination < limit)
                limit = destination;
        }
        going = joined_count > 0 && mix_stretch(joined, joined_count, limit, on, &done);
    }
    copy_through(on, done, buffers->pose_floats);
    if (joined_count > 0)
        blend_by_ops(buffers, rest, count);
}

/* How many inputs at the end only add or override. They can follow the others, one by one. */
static size_t count_applied(const reel_blend_input *inputs, size_t count)
{
    size_t applied = 0;
    for (; applied < count; applied++) {
        const reel_blend_input *input = &inputs[count - 1 - applied];
        bool meets_others = mixes(input);
        for (uint32_t at = 0; !meets_others && at < input->move_count; at++)
            meets_others = input->moves[at].kind == REEL_BLOCK_STEPPED;
        if (meets_others)
            break;
    }
    return applied;
}

static void blend_layer(const reel_blend_buffers *buffers, const float *beneath,
                        const reel_blend_input *inputs, size_t count)
{
    const poses on = {beneath, buffers->pose};
    const bool absolute = are_absolute(inputs, count);
    if (absolute && have_the_same_moves(inputs, count)) {
        if (count == 1 && inputs->weight == 1) {
            mix_alike(inputs, REPLACING, on, buffers->pose_floats);
        } else if (count == 2) {
            const reel_blend_input pair[2] = {inputs[0], inputs[1]}; /* stays in registers */
            mix_alike(pair, 2, on, buffers->pose_floats);
        } else {
            mix_alike(inputs, count, on, buffers->pose_floats);
        }
    } else if (absolute && count <= MOST_MERGED_INPUTS) {
        mix_merged(buffers, on, inputs, count);
    } else {
        copy_through(on, 0, buffers->pose_floats);
        blend_by_ops(buffers, inputs, count);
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
        const float *beneath = first == 0 ? buffers->base : buffers->pose;
        size_t applied = end - count_applied(inputs + first, end - first);
        if (applied > first)
            blend_layer(buffers, beneath, inputs + first, applied - first);
        else
            copy_through((poses){beneath, buffers->pose}, 0, buffers->pose_floats);
        for (; applied < end; applied++)
            REEL_KERNEL(blend_op)(buffers, &inputs[applied], REEL_BLEND_OP_APPLY);
    }
}
