#include "systems/authoring/model/key_order.h"

#include "lib/support/memory.h"

/* Two neighbouring blocks always hold more than half of this, which bounds their number. */
enum {
    FULL_BLOCK = 1024
};

typedef struct position {
    uint32_t block, offset;
} position;

static uint32_t *slots_of(const reel_key_order *order, uint32_t block)
{
    return &order->pool[(size_t)order->blocks[block] * order->block_size];
}

static uint32_t size_of(const reel_key_order *order, uint32_t block)
{
    return order->starts[block + 1] - order->starts[block];
}

static size_t bytes_for(size_t blocks, size_t block_size)
{
    return (blocks * (block_size + 2) + 1) * sizeof(uint32_t);
}

bool reel_key_order_reserve(const reel_allocator *allocator, reel_key_order *order,
                            uint32_t capacity)
{
    const bool is_small = capacity <= FULL_BLOCK;
    const uint32_t blocks = is_small ? 1 : capacity / (FULL_BLOCK / 4) + 2;
    reel_key_order grown = {.block_size = is_small ? capacity : FULL_BLOCK,
                            .block_count = order->pool ? order->block_count : 1};
    grown.pool =
        reel_allocate(allocator, bytes_for(blocks, grown.block_size), REEL_DEFAULT_ALIGNMENT);
    if (!grown.pool)
        return false;
    grown.blocks = &grown.pool[(size_t)blocks * grown.block_size];
    grown.starts = grown.blocks + blocks;
    for (uint32_t block = 0; block < blocks; block++)
        grown.blocks[block] = block;
    grown.starts[0] = grown.starts[1] = 0;
    for (uint32_t block = 0; block < order->block_count; block++) {
        grown.starts[block + 1] = order->starts[block + 1];
        memcpy(slots_of(&grown, block), slots_of(order, block),
               size_of(order, block) * sizeof(uint32_t));
    }
    reel_key_order_release(allocator, order);
    *order = grown;
    return true;
}

void reel_key_order_release(const reel_allocator *allocator, reel_key_order *order)
{
    if (order->pool)
        reel_release(allocator, order->pool,
                     bytes_for((size_t)(order->starts - order->blocks), order->block_size));
    *order = (reel_key_order){0};
}

const uint32_t *reel_key_order_from(const reel_key_order *order, uint32_t index, uint32_t *count)
{
    uint32_t block = 0;
    for (uint32_t left = order->block_count; left > 1; left -= left / 2)
        block += order->starts[block + left / 2] <= index ? left / 2 : 0;
    *count = order->starts[block + 1] - index;
    return &slots_of(order, block)[index - order->starts[block]];
}

static bool is_before(const reel_columns *columns, uint32_t slot, reel_ticks time, uint64_t rank)
{
    if (columns->times[slot] == time)
        return columns->ranks[slot] < rank;
    return columns->times[slot] < time;
}

/* The first key that is not before this time and rank, or the end of the last block. */
static position search(const reel_key_order *order, const reel_columns *columns, reel_ticks time,
                       uint64_t rank)
{
    const uint32_t last = order->block_count - 1;
    const uint32_t size = size_of(order, last);
    if (size == 0 || is_before(columns, slots_of(order, last)[size - 1], time, rank))
        return (position){last, size};

    position found = {0, 0};
    for (uint32_t left = order->block_count; left > 1; left -= left / 2) {
        const uint32_t probed = found.block + left / 2 - 1;
        const uint32_t slot = slots_of(order, probed)[size_of(order, probed) - 1];
        found.block += is_before(columns, slot, time, rank) ? left / 2 : 0;
    }
    const uint32_t *slots = slots_of(order, found.block);
    for (uint32_t left = size_of(order, found.block); left > 1; left -= left / 2)
        found.offset +=
            is_before(columns, slots[found.offset + left / 2 - 1], time, rank) ? left / 2 : 0;
    return found;
}

uint32_t reel_key_order_search(const reel_key_order *order, const reel_columns *columns,
                               reel_ticks time, uint64_t rank)
{
    const position found = search(order, columns, time, rank);
    return order->starts[found.block] + found.offset;
}

/* Moves a block's keys from `offset` on into a new block after it. */
static void split(reel_key_order *order, uint32_t block, uint32_t offset)
{
    const uint32_t moved = size_of(order, block) - offset;
    const uint32_t unused = order->blocks[order->block_count];
    const size_t later = order->block_count++ - block;
    memmove(&order->blocks[block + 2], &order->blocks[block + 1], (later - 1) * sizeof(uint32_t));
    memmove(&order->starts[block + 2], &order->starts[block + 1], later * sizeof(uint32_t));
    order->blocks[block + 1] = unused;
    order->starts[block + 1] = order->starts[block] + offset;
    memcpy(slots_of(order, block + 1), &slots_of(order, block)[offset], moved * sizeof(uint32_t));
}

static bool join_next_if_small(reel_key_order *order, uint32_t block)
{
    if (block + 1 == order->block_count)
        return false;
    const uint32_t own = size_of(order, block);
    const uint32_t next = size_of(order, block + 1);
    if (own > 0 && next > 0 && own + next > FULL_BLOCK / 2)
        return false;
    memcpy(&slots_of(order, block)[own], slots_of(order, block + 1), next * sizeof(uint32_t));
    const uint32_t unused = order->blocks[block + 1];
    const size_t later = --order->block_count - block;
    memmove(&order->blocks[block + 1], &order->blocks[block + 2], (later - 1) * sizeof(uint32_t));
    memmove(&order->starts[block + 1], &order->starts[block + 2], later * sizeof(uint32_t));
    order->blocks[order->block_count] = unused;
    return true;
}

void reel_key_order_insert(reel_key_order *order, const reel_columns *columns, uint32_t slot)
{
    position at = search(order, columns, columns->times[slot], columns->ranks[slot]);
    if (size_of(order, at.block) == FULL_BLOCK) {
        /* Keys that come in order fill their blocks. */
        const uint32_t kept = at.offset == FULL_BLOCK ? FULL_BLOCK : FULL_BLOCK / 2;
        split(order, at.block, kept);
        if (at.offset >= kept)
            at = (position){at.block + 1, at.offset - kept};
    }
    uint32_t *slots = &slots_of(order, at.block)[at.offset];
    const uint32_t later = size_of(order, at.block) - at.offset;
    if (later > 0)
        memmove(slots + 1, slots, later * sizeof *slots);
    *slots = slot;
    for (uint32_t *start = &order->starts[order->block_count]; start > &order->starts[at.block];)
        ++*start--;
}

void reel_key_order_remove(reel_key_order *order, const reel_columns *columns, uint32_t slot)
{
    const position at = search(order, columns, columns->times[slot], columns->ranks[slot]);
    uint32_t *slots = &slots_of(order, at.block)[at.offset];
    memmove(slots, slots + 1, (size_of(order, at.block) - at.offset - 1) * sizeof *slots);
    for (uint32_t *start = &order->starts[order->block_count]; start > &order->starts[at.block];)
        --*start--;
    if (!join_next_if_small(order, at.block) && at.block > 0)
        join_next_if_small(order, at.block - 1);
}
