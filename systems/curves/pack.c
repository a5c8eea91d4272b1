#include "systems/curves/pack.h"

#include "systems/curves/rotation.h"

enum {
    /* A table copies every lane's keys, used or not. These keep a clip within three times the size
     * of its keys, and an edit quick. */
    FEWEST_TABLE_LANES = 7,
    MOST_TABLE_KEYS = 2048,

    MOST_MERGED_KEYS = UINT8_MAX + 1, /* in one lane */
    MOST_MERGED_TIMES = REEL_LANES * MOST_MERGED_KEYS + 1
};

/* What lanes without a curve read: a value, or the slopes, of no motion. */
static const reel_ticks no_times[2] = {0, 0};
static const float identity[4] = {0, 0, 0, 1};
static const float zeros[4] = {0, 0, 0, 0};

#define FOR_EACH_LANE_IN(lane, mask)                       \
    for (uint32_t lane = 0; (lane) < REEL_LANES; (lane)++) \
        if ((mask) >> (lane)&1)

void reel_lane_sample(const reel_curve *curve, reel_block_kind kind, uint32_t first, uint32_t count,
                      reel_ticks time, float *lane)
{
    if (kind == REEL_BLOCK_SCALAR) {
        reel_curve_sample_stretch(curve, time, first, count, lane);
    } else if (kind == REEL_BLOCK_STEPPED) {
        const uint64_t bits = reel_curve_sample_bits(curve, time);
        const uint32_t halves[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
        memcpy(lane, &halves[0], sizeof(float));
        memcpy(lane + REEL_LANES, &halves[1], sizeof(float));
    } else {
        float value[4];
        reel_curve_sample(curve, time, value);
        for (size_t c = 0; c < kind; c++)
            lane[c * REEL_LANES] = value[c];
    }
}

static uint8_t lanes_of_style(const reel_pack *pack, reel_curve_style style)
{
    unsigned mask = 0;
    for (uint32_t lane = 0; lane < REEL_LANES; lane++) {
        const reel_curve *curve = pack->lanes.curves[lane];
        mask |= (unsigned)(curve && curve->style == style) << lane;
    }
    return (uint8_t)mask;
}

/* A pack follows lines and steps, or else splines: whichever more of its lanes are.
 * Returns true for splines. */
static bool choose_lanes(reel_pack *pack)
{
    const uint8_t steps = lanes_of_style(pack, REEL_CURVE_STEP);
    const uint8_t lines = lanes_of_style(pack, REEL_CURVE_LINEAR) | steps;
    const uint8_t splines = lanes_of_style(pack, REEL_CURVE_HERMITE);
    const bool cubic = __builtin_popcount(splines) > __builtin_popcount(lines);
    pack->moving = cubic ? splines : lines;
    pack->stepping = cubic ? 0 : steps;
    pack->loose = lanes_of_style(pack, REEL_CURVE_MIXED) | (cubic ? lines : splines);
    return cubic;
}

static const reel_curve *first_moving(const reel_pack *pack)
{
    return pack->lanes.curves[__builtin_ctz(pack->moving)];
}

static bool same_times(const reel_curve *a, const reel_curve *b)
{
    return a == b || (a->key_count == b->key_count &&
                      memcmp(a->times, b->times, a->key_count * sizeof(reel_ticks)) == 0);
}

static reel_pack_method choose_method(const reel_pack *pack, bool cubic)
{
    if (!pack->moving)
        return REEL_PACK_STILL;
    bool shared = true;
    uint32_t most_keys = 0;
    FOR_EACH_LANE_IN (lane, pack->moving) {
        const reel_curve *curve = pack->lanes.curves[lane];
        shared = shared && same_times(first_moving(pack), curve);
        most_keys = curve->key_count > most_keys ? curve->key_count : most_keys;
    }
    if (!shared || most_keys > REEL_MOST_INDEXED_TIMES)
        return most_keys <= MOST_MERGED_KEYS ? REEL_PACK_MERGED : REEL_PACK_SEARCHED;
    const bool full = __builtin_popcount(pack->moving) >= FEWEST_TABLE_LANES;
    return full && !cubic && !pack->stepping && most_keys <= MOST_TABLE_KEYS ? REEL_PACK_TABLE
                                                                             : REEL_PACK_SHARED;
}

/* Lists each time at which any lane has a key, after one for "before them all", and returns how
 * many there are. `keys`, unless it is NULL, gets each lane's key from each of those times on. */
static uint32_t merge_times(const reel_pack *pack, reel_ticks *times, uint8_t *keys)
{
    uint32_t passed[REEL_LANES] = {0};
    uint32_t count = 1;
    if (keys)
        memset(keys, 0, REEL_LANES);
    for (;; count++) {
        reel_ticks next = INT64_MAX;
        FOR_EACH_LANE_IN (lane, pack->moving) {
            const reel_curve *curve = pack->lanes.curves[lane];
            if (passed[lane] < curve->key_count && curve->times[passed[lane]] < next)
                next = curve->times[passed[lane]];
        }
        if (next == INT64_MAX)
            break;
        times[count] = next;
        FOR_EACH_LANE_IN (lane, pack->moving) {
            const reel_curve *curve = pack->lanes.curves[lane];
            while (passed[lane] < curve->key_count && curve->times[passed[lane]] == next)
                passed[lane]++;
        }
        for (uint32_t lane = 0; keys && lane < REEL_LANES; lane++)
            keys[count * REEL_LANES + lane] = (uint8_t)(passed[lane] ? passed[lane] - 1 : 0);
    }
    times[0] = times[1] - 1;
    return count;
}

static bool is_brief(const reel_pack *pack)
{
    bool brief = true;
    FOR_EACH_LANE_IN (lane, pack->moving) {
        const reel_curve *curve = pack->lanes.curves[lane];
        brief &= curve->times[0] - pack->index.from <= INT32_MAX;
        for (uint32_t key = 0; key < curve->key_count; key++)
            brief &= curve->times[key + 1] - curve->times[key] <= INT32_MAX;
    }
    return brief;
}

/* A block of the still lanes' values, and the identity in the others. */
static void fill_still_block(const reel_pack *pack, float *block)
{
    for (size_t at = 0; at < (size_t)pack->kind * REEL_LANES; at++)
        block[at] = identity[at / REEL_LANES];
    FOR_EACH_LANE_IN (lane, lanes_of_style(pack, REEL_CURVE_STILL))
        reel_lane_sample(pack->lanes.curves[lane], pack->kind, pack->lanes.components[lane], 1, 0,
                         block + lane);
}

static void fill_rows(const reel_pack *pack, size_t block_count, float *rows)
{
    const size_t block_floats = (size_t)pack->kind * REEL_LANES;
    fill_still_block(pack, rows);
    for (size_t key = 1; key < block_count; key++)
        memcpy(rows + key * block_floats, rows, block_floats * sizeof(float));
    FOR_EACH_LANE_IN (lane, pack->moving) {
        const reel_curve *curve = pack->lanes.curves[lane];
        for (size_t key = 0; key < block_count; key++) {
            float value[4];
            memcpy(value, curve->values + key * curve->width + pack->lanes.components[lane],
                   sizeof value);
            if (curve->needs_normalising)
                reel_rotation_normalise(value);
            for (size_t c = 0; c < pack->kind; c++)
                rows[key * block_floats + c * REEL_LANES + lane] = value[c];
        }
    }
}

static void fill_sources(reel_pack *pack, reel_pack_sources *sources, reel_pack_slopes *slopes)
{
    for (uint32_t lane = 0; lane < REEL_LANES; lane++) {
        const reel_curve *curve = pack->lanes.curves[lane];
        const uint32_t component = pack->lanes.components[lane];
        const bool moving = pack->moving >> lane & 1;
        sources->times[lane] = moving ? curve->times : no_times;
        sources->values[lane] = curve ? curve->values + component : identity;
        sources->strides[lane] = moving ? curve->width : 0;
        pack->needs_normalising |= curve && curve->needs_normalising;
        if (slopes) {
            slopes->out[lane] = moving ? curve->out_slopes + component : zeros;
            slopes->in[lane] = moving ? curve->in_slopes + component : zeros;
        }
    }
    pack->sources = sources;
    pack->slopes = slopes;
}

reel_pack *reel_pack_create(const reel_allocator *allocator, reel_block_kind kind,
                            const reel_pack_lanes *lanes)
{
    reel_pack plan = {.kind = (uint8_t)kind, .lanes = *lanes};
    const bool cubic = choose_lanes(&plan);
    const reel_pack_method method = choose_method(&plan, cubic);
    const bool merged = method == REEL_PACK_MERGED;
    const bool has_rows = method == REEL_PACK_STILL || method == REEL_PACK_TABLE;
    plan.method = (uint8_t)method;

    reel_ticks merged_times[MOST_MERGED_TIMES];
    const reel_ticks *times = merged_times;
    uint32_t count = merged ? merge_times(&plan, merged_times, NULL) : 0;
    if (method == REEL_PACK_TABLE || method == REEL_PACK_SHARED) {
        times = first_moving(&plan)->times;
        count = first_moving(&plan)->key_count;
    }

    const size_t blocks = has_rows ? count + 1 : 0;
    const size_t own_times = merged ? count : 0;
    const size_t bucket_count = count ? reel_time_index_bucket_count(times, count) : 0;
    size_t size = sizeof plan;
    const size_t at_sources = reel_make_room(&size, has_rows ? 0 : sizeof(reel_pack_sources), 8);
    const size_t at_slopes = reel_make_room(&size, cubic ? sizeof(reel_pack_slopes) : 0, 8);
    const size_t at_times = reel_make_room(&size, own_times * sizeof(reel_ticks), 8);
    const size_t at_keys = reel_make_room(&size, own_times * REEL_LANES, 8);
    const size_t at_buckets = reel_make_room(&size, bucket_count * sizeof(uint16_t), 2);
    const size_t at_rows = reel_make_room(&size, blocks * kind * REEL_ROW_BYTES, REEL_ROW_BYTES);
    reel_pack *pack = reel_counted_create(allocator, size, REEL_CACHE_LINE);
    if (!pack)
        return NULL;
    char *bytes = (char *)pack;
    plan.counted = pack->counted;
    *pack = plan;

    if (merged) {
        merge_times(pack, (reel_ticks *)(bytes + at_times), (uint8_t *)(bytes + at_keys));
        times = (const reel_ticks *)(bytes + at_times);
        pack->keys = (const uint8_t *)(bytes + at_keys);
    }
    if (count)
        pack->index = reel_time_index_build(times, count, (uint16_t *)(bytes + at_buckets));
    pack->brief = merged && is_brief(pack);
    if (has_rows) {
        fill_rows(pack, blocks, (float *)(bytes + at_rows));
        pack->rows = (const float *)(bytes + at_rows);
    } else {
        fill_sources(pack, (reel_pack_sources *)(bytes + at_sources),
                     cubic ? (reel_pack_slopes *)(bytes + at_slopes) : NULL);
    }
    return pack;
}

void reel_pack_release(reel_pack *pack)
{
    if (pack && reel_counted_drop(&pack->counted))
        reel_counted_destroy(&pack->counted);
}
