/* Making a group: sorting its channels into blocks, packing those, and batching the packs. */
#include "systems/clip/group_data.h"

#include "systems/pose/rotation.h"

/* A group's blocks: first the moves', by destination, and then those of Euler angles. */
typedef struct block_list {
    reel_move moves[2 * REEL_GROUP_LANES];
    uint16_t angles[REEL_GROUP_LANES]; /* by move: the block that has its angles, or zero */
    uint32_t move_count, count;
    uint32_t floats;
} block_list;

static uint32_t block_at(uint32_t offset)
{
    return offset - offset % REEL_LANES;
}

/* The first move whose block is not before the one that has `destination`. */
static uint32_t find_move(const reel_move *moves, uint32_t count, uint32_t destination)
{
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (moves[middle].destination < block_at(destination))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void add_lane(block_list *blocks, reel_block_kind kind, uint32_t destination)
{
    const uint32_t at = find_move(blocks->moves, blocks->count, destination);
    reel_move *move = &blocks->moves[at];
    if (at == blocks->count || move->destination != block_at(destination)) {
        memmove(move + 1, move, (blocks->count++ - at) * sizeof *move);
        *move = (reel_move){.destination = block_at(destination),
                            .source_lanes = REEL_SAME_LANES,
                            .kind = (uint8_t)kind};
    }
    move->mask |= (uint8_t)(1U << destination % REEL_LANES);
}

/* Samples lie in the order of the pose, so that a stretch of floats stays in one piece. */
static void list_blocks(block_list *blocks, const reel_group_channel *channels, uint32_t count)
{
    blocks->count = blocks->floats = 0;
    for (uint32_t c = 0; c < count; c++) {
        for (uint32_t lane = 0; lane < reel_channel_lanes(&channels[c]); lane++)
            add_lane(blocks, channels[c].kind, channels[c].destination + lane);
    }
    blocks->move_count = blocks->count;
    memset(blocks->angles, 0, blocks->count * sizeof *blocks->angles);
    for (uint32_t c = 0; c < count; c++) {
        if (channels[c].euler == REEL_EULER_NONE)
            continue;
        const uint32_t move = find_move(blocks->moves, blocks->move_count, channels[c].destination);
        if (blocks->angles[move] == 0) {
            blocks->angles[move] = (uint16_t)blocks->count;
            blocks->moves[blocks->count++] = (reel_move){.kind = REEL_BLOCK_VECTOR};
        }
    }
    for (uint32_t b = 0; b < blocks->count; b++) {
        blocks->moves[b].source = blocks->floats;
        blocks->floats += blocks->moves[b].kind * (uint32_t)REEL_LANES;
    }
}

/* The first block that a channel's curve is sampled into. */
static uint32_t sampled_block(const block_list *blocks, const reel_group_channel *channel)
{
    const uint32_t move = find_move(blocks->moves, blocks->move_count, channel->destination);
    return channel->euler != REEL_EULER_NONE ? blocks->angles[move] : move;
}

/* Whether there are times at which packs do not give the curve's value. */
static bool needs_own_sampling(const reel_curve *curve)
{
    const bool extrapolates =
        curve->before != REEL_EXTRAPOLATE_HOLD || curve->after != REEL_EXTRAPOLATE_HOLD;
    return curve->style == REEL_CURVE_UNPACKED ||
           (extrapolates && curve->style != REEL_CURVE_STILL);
}

/* Fills `sources`, `unpacked` and `eulers`. */
static void place_channels(reel_group_data *data, const block_list *blocks)
{
    reel_unpacked_channel *unpacked = data->unpacked;
    for (uint32_t c = 0; c < data->group.channel_count; c++) {
        const reel_group_channel *channel = &data->group.channels[c];
        const reel_curve *curve = channel->curve;
        const uint32_t lane = channel->destination % REEL_LANES;
        const uint32_t move = find_move(blocks->moves, blocks->move_count, channel->destination);
        const uint32_t block = sampled_block(blocks, channel);
        const uint32_t sampled = blocks->moves[block].source;
        data->sources[c] = blocks->moves[move].source + lane;
        if (curve->style == REEL_CURVE_UNPACKED)
            *unpacked++ = (reel_unpacked_channel){INT64_MAX, INT64_MIN, c, sampled + lane};
        else if (needs_own_sampling(curve))
            *unpacked++ = (reel_unpacked_channel){
                curve->times[0], curve->times[curve->key_count - 1], c, sampled + lane};
        if (channel->euler == REEL_EULER_NONE)
            continue;
        reel_euler_block *euler = &data->eulers[block - blocks->move_count];
        euler->angles = sampled;
        euler->rotations = blocks->moves[move].source;
        reel_euler_lanes_add(&euler->lanes, lane, channel->euler);
    }
}

static void assign_lanes(const reel_group *group, const block_list *blocks, reel_pack_lanes *lanes)
{
    for (uint32_t c = 0; c < group->channel_count; c++) {
        const reel_group_channel *channel = &group->channels[c];
        const uint32_t first = sampled_block(blocks, channel);
        for (uint32_t i = 0; i < reel_channel_lanes(channel); i++) {
            const uint32_t lane = channel->destination % REEL_LANES + i;
            reel_pack_lanes *block = &lanes[first + lane / REEL_LANES];
            block->curves[lane % REEL_LANES] = channel->curve;
            block->components[lane % REEL_LANES] = channel->first_component + i;
        }
    }
}

static reel_pack *reuse_pack(const reel_group *previous, reel_block_kind kind,
                             const reel_pack_lanes *lanes)
{
    for (uint32_t s = 0; previous && s < reel_group_data_of(previous)->step_count; s++) {
        reel_pack *pack = reel_group_data_of(previous)->steps[s].pack;
        if (pack->kind == kind && memcmp(&pack->lanes, lanes, sizeof *lanes) == 0) {
            reel_counted_retain(&pack->counted);
            return pack;
        }
    }
    return NULL;
}

static bool is_full_table(const reel_pack *pack)
{
    return pack->method == REEL_PACK_TABLE && !pack->narrow && !pack->single_curve && !pack->still;
}

/* Gives each block its step, in the same order. On failure, some steps have no pack. */
static bool pack_blocks(reel_group_data *data, const reel_group *previous, const block_list *blocks)
{
    const reel_allocator *allocator = &data->counted.allocator;
    const uint32_t count = blocks->count;
    reel_pack_lanes *lanes = reel_allocate_zeroed(allocator, count + 1, sizeof *lanes);
    if (!lanes)
        return false;
    assign_lanes(&data->group, blocks, lanes);
    uint32_t packed = 0;
    for (; packed < count; packed++) {
        const reel_move *move = &blocks->moves[packed];
        reel_pack *pack = reuse_pack(previous, move->kind, &lanes[packed]);
        if (!pack)
            pack = reel_pack_create(allocator, move->kind, &lanes[packed]);
        if (!pack)
            break;
        data->steps[packed] = (reel_group_step){.pack = pack,
                                                .table = is_full_table(pack) ? pack->rows : NULL,
                                                .offset = move->source,
                                                .batch_length = 1,
                                                .method = pack->method,
                                                .kind = pack->kind};
    }
    reel_release(allocator, lanes, (count + 1) * sizeof *lanes);
    return packed == count;
}

static bool shares_a_search(const reel_pack *pack)
{
    return pack->method == REEL_PACK_TABLE || pack->method == REEL_PACK_SHARED;
}

static bool are_alike(const reel_pack *a, const reel_pack *b)
{
    if (a->method != b->method || a->kind != b->kind || a->has_cubic != b->has_cubic)
        return false;
    return !shares_a_search(a) ||
           (a->index.count == b->index.count &&
            memcmp(a->index.times, b->index.times, a->index.count * sizeof(reel_ticks)) == 0);
}

/* Puts like steps together, so that the kernel takes them in long runs. */
static void batch_steps(reel_group_step *steps, uint32_t count)
{
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        for (uint32_t other = end; other < count; other++) {
            if (are_alike(steps[first].pack, steps[other].pack)) {
                const reel_group_step joining = steps[other];
                steps[other] = steps[end];
                steps[end++] = joining;
            }
        }
        if (shares_a_search(steps[first].pack))
            steps[first].batch_length = (uint16_t)(end - first);
    }
}

/* Rotations are stored inverted, ready to multiply by. */
static void fill_first_keys(reel_group_data *data, float *first_keys)
{
    data->first_keys = memset(first_keys, 0, data->group.sample_floats * sizeof(float));
    for (uint32_t c = 0; c < data->group.channel_count; c++) {
        const reel_group_channel *channel = &data->group.channels[c];
        float *lane = first_keys + data->sources[c];
        if (channel->kind == REEL_BLOCK_SCALAR) {
            memcpy(lane, channel->curve->values + channel->first_component,
                   channel->component_count * sizeof(float));
        } else if (channel->kind != REEL_BLOCK_STEPPED) {
            const bool rotation = channel->kind == REEL_BLOCK_ROTATION;
            float value[4];
            memcpy(value, channel->curve->values, sizeof value);
            if (channel->euler != REEL_EULER_NONE)
                reel_euler_to_rotation(channel->curve->values, channel->euler, value);
            else if (rotation)
                reel_rotation_normalise(value);
            for (size_t row = 0; row < channel->kind; row++)
                lane[row * REEL_LANES] = rotation && row < 3 ? -value[row] : value[row];
        }
    }
}

static uint32_t guess_cost(const reel_group_data *data)
{
    static const uint32_t nanoseconds_a_row[] = {
        [REEL_PACK_STILL] = 1,    [REEL_PACK_TABLE] = 2,   [REEL_PACK_LINES] = 4,
        [REEL_PACK_SHARED] = 6,   [REEL_PACK_MERGED] = 10, [REEL_PACK_SEARCHED] = 40,
        [REEL_PACK_SEGMENTS] = 12};
    enum {
        NANOSECONDS_A_CALL = 8,
        NANOSECONDS_AN_EULER_BLOCK = 25,
        NANOSECONDS_A_UNPACKED_CHANNEL = 40
    };
    uint32_t cost = NANOSECONDS_A_CALL + data->unpacked_count * NANOSECONDS_A_UNPACKED_CHANNEL +
                    data->euler_count * NANOSECONDS_AN_EULER_BLOCK;
    for (uint32_t s = 0; s < data->step_count; s++)
        cost += nanoseconds_a_row[data->steps[s].method] * data->steps[s].kind;
    return cost;
}

const reel_group *reel_group_create(const reel_allocator *allocator, const reel_group *previous,
                                    const reel_group_channel *channels, uint32_t count,
                                    bool from_first_key)
{
    block_list blocks;
    list_blocks(&blocks, channels, count);
    uint32_t unpacked_count = 0;
    for (uint32_t c = 0; c < count; c++)
        unpacked_count += needs_own_sampling(channels[c].curve);

    size_t size = sizeof(reel_group_data) + blocks.count * sizeof(reel_group_step);
    const uint32_t euler_count = blocks.count - blocks.move_count;
    const size_t at_eulers = reel_make_room(&size, euler_count * sizeof(reel_euler_block), 4);
    const size_t at_moves = reel_make_room(&size, blocks.move_count * sizeof(reel_move), 8);
    const size_t at_channels = reel_make_room(&size, count * sizeof *channels, 8);
    const size_t at_unpacked =
        reel_make_room(&size, unpacked_count * sizeof(reel_unpacked_channel), 8);
    const size_t at_sources = reel_make_room(&size, count * sizeof(uint32_t), 4);
    const size_t at_first_keys =
        reel_make_room(&size, from_first_key ? blocks.floats * sizeof(float) : 0, 4);
    reel_group_data *data = reel_counted_create(allocator, size, REEL_CACHE_LINE);
    if (!data)
        return NULL;
    char *bytes = (char *)data;
    memset(bytes + sizeof data->counted, 0, at_moves - sizeof data->counted);
    data->sources = (uint32_t *)(bytes + at_sources);
    data->eulers = (reel_euler_block *)(bytes + at_eulers);
    data->unpacked = (reel_unpacked_channel *)(bytes + at_unpacked);
    data->euler_count = euler_count;
    data->unpacked_count = unpacked_count;
    data->step_count = blocks.count;
    data->group = (reel_group){
        .channel_count = count,
        .move_count = blocks.move_count,
        .sample_floats = blocks.floats,
        .channels = count ? memcpy(bytes + at_channels, channels, count * sizeof *channels) : NULL,
        .moves = memcpy(bytes + at_moves, blocks.moves, blocks.move_count * sizeof(reel_move))};
    for (uint32_t c = 0; c < count; c++)
        reel_curve_retain(channels[c].curve);

    place_channels(data, &blocks);
    if (!pack_blocks(data, previous, &blocks)) {
        reel_group_release(&data->group);
        return NULL;
    }
    batch_steps(data->steps, blocks.count);
    if (from_first_key)
        fill_first_keys(data, (float *)(bytes + at_first_keys));
    data->needs_finishing = from_first_key || data->unpacked_count > 0 || euler_count > 0;
    data->group.cost = guess_cost(data);
    return &data->group;
}

void reel_group_retain(const reel_group *group)
{
    if (group)
        reel_counted_retain(&reel_group_data_of(group)->counted);
}

void reel_group_release(const reel_group *group)
{
    if (!group || !reel_counted_drop(&reel_group_data_of(group)->counted))
        return;
    reel_group_data *data = reel_group_data_of(group);
    for (uint32_t s = 0; s < data->step_count; s++)
        reel_pack_release(data->steps[s].pack);
    for (uint32_t c = 0; c < group->channel_count; c++)
        reel_curve_release(group->channels[c].curve);
    reel_counted_destroy(&data->counted);
}

uint32_t reel_group_source(const reel_group *group, uint32_t channel, uint32_t lane)
{
    return reel_group_data_of(group)->sources[channel] + lane;
}
