#include "systems/clip/pack.h"

enum {
    /* A table copies its lanes' keys, and a wide one has room for all eight. These keep a clip
     * within three times the size of its keys, and an edit quick. */
    FEWEST_WIDE_LANES = 7,
    FEWEST_NARROW_LANES = 3,
    FEWEST_NARROW_KEYS = 32, /* a shorter curve's fixed costs leave no room for a copy */
    MOST_TABLE_KEYS = 2048,

    /* Lines take 128 bytes for each time. They are for widgets, where every load counts. */
    MOST_LINE_TIMES = 64,

    MOST_MERGED_KEYS = UINT8_MAX + 1, /* in one lane */
    MOST_MERGED_TIMES = REEL_LANES * MOST_MERGED_KEYS + 1
};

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

static void sort_lanes(reel_pack *pack)
{
    pack->stepping = lanes_of_style(pack, REEL_CURVE_STEP);
    pack->moving = pack->stepping | lanes_of_style(pack, REEL_CURVE_LINEAR) |
                   lanes_of_style(pack, REEL_CURVE_HERMITE) |
                   lanes_of_style(pack, REEL_CURVE_MIXED);
    pack->still = lanes_of_style(pack, REEL_CURVE_STILL);
    reel_pack_note_styles(pack);
}

static const reel_curve *first_moving(const reel_pack *pack)
{
    return pack->lanes.curves[reel_stand_in(pack->moving, 0)];
}

static bool same_times(const reel_curve *a, const reel_curve *b)
{
    return a == b || (a->key_count == b->key_count &&
                      memcmp(a->times, b->times, a->key_count * sizeof(reel_ticks)) == 0);
}

static int moving_count(const reel_pack *pack)
{
    return __builtin_popcount(pack->moving);
}

/* Whether one curve's own values can serve as the table. */
static bool is_single_curve(const reel_pack *pack)
{
    const reel_curve *curve = first_moving(pack);
    return moving_count(pack) == 1 && curve->width == pack->kind && !curve->needs_normalising;
}

static uint32_t most_keys(const reel_pack *pack)
{
    uint32_t most = 0;
    REEL_FOR_EACH_LANE_IN (lane, pack->moving) {
        const uint32_t count = pack->lanes.curves[lane]->key_count;
        most = count > most ? count : most;
    }
    return most;
}

static reel_pack_method choose_method(const reel_pack *pack)
{
    if (!pack->moving)
        return REEL_PACK_STILL;
    const uint32_t keys = most_keys(pack);
    bool shared = keys <= REEL_MOST_INDEXED_TIMES;
    REEL_FOR_EACH_LANE_IN (lane, pack->moving)
        shared = shared && same_times(first_moving(pack), pack->lanes.curves[lane]);

    if (pack->has_cubic || lanes_of_style(pack, REEL_CURVE_MIXED))
        return shared && lanes_of_style(pack, REEL_CURVE_HERMITE) == pack->moving
                   ? REEL_PACK_SHARED
                   : REEL_PACK_SEGMENTS;
    if (!shared)
        return keys <= MOST_MERGED_KEYS ? REEL_PACK_MERGED : REEL_PACK_SEARCHED;
    const int fewest = keys < FEWEST_NARROW_KEYS ? FEWEST_WIDE_LANES : FEWEST_NARROW_LANES;
    const bool is_worth_copying = moving_count(pack) >= fewest && keys <= MOST_TABLE_KEYS;
    return !pack->stepping && (is_single_curve(pack) || is_worth_copying) ? REEL_PACK_TABLE
                                                                          : REEL_PACK_SHARED;
}

/* Each time at which any lane has a key, after one for "before them all", and each lane's key from
 * that time on. */
typedef struct merged_keys {
    reel_ticks times[MOST_MERGED_TIMES];
    uint8_t keys[MOST_MERGED_TIMES][REEL_LANES];
    uint32_t count;
} merged_keys;

static void merge_keys(const reel_pack *pack, merged_keys *merged)
{
    uint32_t passed[REEL_LANES] = {0};
    memset(merged->keys[0], 0, REEL_LANES);
    merged->times[1] = 0;
    for (merged->count = 1;; merged->count++) {
        reel_ticks next = INT64_MAX;
        REEL_FOR_EACH_LANE_IN (lane, pack->moving) {
            const reel_curve *curve = pack->lanes.curves[lane];
            if (passed[lane] < curve->key_count && curve->times[passed[lane]] < next)
                next = curve->times[passed[lane]];
        }
        if (next == INT64_MAX)
            break;
        merged->times[merged->count] = next;
        for (uint32_t lane = 0; lane < REEL_LANES; lane++) {
            const reel_curve *curve = pack->lanes.curves[reel_stand_in(pack->moving, lane)];
            while (passed[lane] < curve->key_count && curve->times[passed[lane]] == next)
                passed[lane]++;
            merged->keys[merged->count][lane] = (uint8_t)(passed[lane] ? passed[lane] - 1 : 0);
        }
    }
    merged->times[0] = merged->times[1] - 1;
}

static bool has_short_segments(const reel_pack *pack, const merged_keys *merged)
{
    bool all_short = true;
    REEL_FOR_EACH_LANE_IN (lane, pack->moving) {
        const reel_curve *curve = pack->lanes.curves[lane];
        all_short &= curve->times[0] - merged->times[0] < INT32_MAX;
        for (uint32_t key = 0; key < curve->key_count; key++)
            all_short &= curve->times[key + 1] - curve->times[key] <= INT32_MAX;
    }
    return all_short;
}

/* A block of the still lanes' values, and the identity in the others. */
static void fill_still_block(const reel_pack *pack, float *block)
{
    for (size_t at = 0; at < (size_t)pack->kind * REEL_LANES; at++)
        block[at] = at / REEL_LANES == 3 ? 1 : 0;
    REEL_FOR_EACH_LANE_IN (lane, pack->still)
        reel_lane_sample(pack->lanes.curves[lane], pack->kind, pack->lanes.components[lane], 1, 0,
                         block + lane);
}

/* Writes one lane of a table whose rows have `width` lanes. */
static void fill_column(const reel_pack *pack, uint32_t lane, size_t width, float *column)
{
    for (size_t key = 0; key <= pack->index.count; key++) {
        float value[4];
        reel_pack_key(pack, lane, key, value);
        for (size_t c = 0; c < pack->kind; c++)
            column[(key * pack->kind + c) * width] = value[c];
    }
}

/* The first block is already filled with what does not move. */
static void fill_wide(const reel_pack *pack, float *rows)
{
    const size_t block_floats = (size_t)pack->kind * REEL_LANES;
    for (size_t key = 1; key <= pack->index.count; key++)
        memcpy(rows + key * block_floats, rows, block_floats * sizeof(float));
    REEL_FOR_EACH_LANE_IN (lane, pack->moving)
        fill_column(pack, lane, REEL_LANES, rows + lane);
}

static size_t narrow_bytes(const reel_pack *pack)
{
    const size_t width = (size_t)moving_count(pack);
    const size_t floats = (pack->index.count + (size_t)1) * pack->kind * width + REEL_LANES;
    return sizeof(reel_pack_narrow) + floats * sizeof(float);
}

static void fill_narrow(const reel_pack *pack, reel_pack_narrow *narrow)
{
    memset(narrow, 0, narrow_bytes(pack));
    REEL_FOR_EACH_LANE_IN (lane, pack->moving)
        narrow->places[lane] = narrow->width++;
    REEL_FOR_EACH_LANE_IN (lane, pack->moving)
        fill_column(pack, lane, narrow->width, narrow->rows + narrow->places[lane]);
}

static void fill_sources(reel_pack *pack, reel_pack_sources *sources, reel_pack_slopes *slopes)
{
    for (uint32_t lane = 0; lane < REEL_LANES; lane++) {
        const reel_curve *curve = pack->lanes.curves[reel_stand_in(pack->moving, lane)];
        const uint32_t component = pack->lanes.components[reel_stand_in(pack->moving, lane)];
        sources->times[lane] = curve->times;
        sources->values[lane] = curve->values + component;
        sources->widths[lane] = curve->width;
        pack->needs_normalising |= curve->needs_normalising;
        if (slopes) {
            slopes->out[lane] = curve->out_slopes + component;
            slopes->in[lane] = curve->in_slopes + component;
        }
    }
    pack->sources = sources;
    pack->slopes = slopes;
}

static void fill_lines(const reel_pack *pack, const merged_keys *merged, reel_pack_lines *all)
{
    for (uint32_t entry = 0; entry < merged->count; entry++) {
        reel_pack_lines *lines = &all[entry];
        for (uint32_t lane = 0; lane < REEL_LANES; lane++) {
            lines->starts[lane] = 0;
            lines->lengths[lane] = 1;
            lines->values[lane] = 0;
            lines->rises[lane] = -0.0F; /* unlike zero, adding this changes no bits */
        }
        REEL_FOR_EACH_LANE_IN (lane, pack->moving | pack->still) {
            const reel_curve *curve = pack->lanes.curves[lane];
            const uint32_t component = pack->lanes.components[lane];
            const uint32_t key = merged->keys[entry][lane];
            const bool rising = (pack->moving & ~pack->stepping) >> lane & 1;
            if (!rising || merged->times[entry] < curve->times[0] || key + 1 == curve->key_count) {
                reel_curve_sample_stretch(curve, merged->times[entry], component, 1,
                                          &lines->values[lane]);
                continue;
            }
            const float *value = curve->values + (size_t)key * curve->width + component;
            lines->starts[lane] = (uint32_t)curve->times[key];
            lines->lengths[lane] = (float)(curve->times[key + 1] - curve->times[key]);
            lines->values[lane] = *value;
            lines->rises[lane] = value[curve->width] - *value;
        }
    }
}

/* Where each of a pack's arrays lies in its allocation: at zero if the pack has no use for it. */
typedef struct pack_layout {
    size_t sources, slopes, times, keys, buckets, lines, intervals, parts, rows, narrow, size;
} pack_layout;

static size_t room_for(pack_layout *layout, size_t count, size_t item_size)
{
    const size_t alignment = item_size % REEL_ROW_BYTES ? sizeof(reel_ticks) : REEL_ROW_BYTES;
    return count ? reel_make_room(&layout->size, count * item_size, alignment) : 0;
}

static pack_layout lay_out(const reel_pack *pack)
{
    const size_t count = pack->index.count;
    const bool merged = pack->method == REEL_PACK_MERGED;
    const bool lines = pack->method == REEL_PACK_LINES;
    const bool segments = pack->method == REEL_PACK_SEGMENTS;
    const bool sources = pack->method >= REEL_PACK_SHARED && !segments;
    const bool sparse = pack->method == REEL_PACK_TABLE && moving_count(pack) < FEWEST_WIDE_LANES;
    const size_t blocks = sources || sparse ? pack->still != 0 : lines || segments ? 0 : count + 1;
    pack_layout at = {.size = sizeof *pack};
    at.sources = room_for(&at, sources, sizeof(reel_pack_sources));
    at.slopes = room_for(&at, sources && pack->has_cubic, sizeof(reel_pack_slopes));
    at.buckets = room_for(
        &at, count ? reel_time_index_bucket_count(pack->index.times, pack->index.count) : 0,
        sizeof(uint16_t));
    at.times = room_for(&at, merged || lines || segments ? count : 0, sizeof(reel_ticks));
    at.keys = room_for(&at, merged ? count : 0, REEL_LANES);
    at.lines = room_for(&at, lines ? count : 0, sizeof(reel_pack_lines));
    at.intervals = room_for(&at, segments ? count : 0, sizeof(reel_pack_interval));
    if (at.intervals)
        at.parts = reel_make_room(&at.size, reel_pack_part_count(pack) * sizeof(reel_segment_part),
                                  REEL_CACHE_LINE);
    at.rows = room_for(&at, blocks * pack->kind, REEL_ROW_BYTES);
    at.narrow = room_for(&at, sparse && !is_single_curve(pack), narrow_bytes(pack));
    return at;
}

static void fill_arrays(reel_pack *pack, const pack_layout *at, const merged_keys *merged)
{
    char *bytes = (char *)pack;
    const size_t count = pack->index.count;
    if (at->times)
        pack->index.times = memcpy(bytes + at->times, merged->times, count * sizeof(reel_ticks));
    if (at->keys)
        pack->keys = memcpy(bytes + at->keys, merged->keys, count * REEL_LANES);
    if (at->buckets)
        pack->index = reel_time_index_build(pack->index.times, pack->index.count,
                                            (uint16_t *)(bytes + at->buckets));
    if (at->lines) {
        fill_lines(pack, merged, (reel_pack_lines *)(bytes + at->lines));
        pack->lines = (const reel_pack_lines *)(bytes + at->lines);
    }
    if (at->intervals) {
        reel_pack_fill_segments(pack, (const uint8_t *)merged->keys,
                                (reel_pack_interval *)(bytes + at->intervals),
                                (reel_segment_part *)(bytes + at->parts));
        pack->intervals = (const reel_pack_interval *)(bytes + at->intervals);
        pack->parts = (const reel_segment_part *)(bytes + at->parts);
    }
    if (at->rows) {
        fill_still_block(pack, (float *)(bytes + at->rows));
        pack->rows = (const float *)(bytes + at->rows);
    }
    if (at->narrow) {
        fill_narrow(pack, (reel_pack_narrow *)(bytes + at->narrow));
        pack->narrow = (const reel_pack_narrow *)(bytes + at->narrow);
    } else if (pack->method == REEL_PACK_TABLE && is_single_curve(pack)) {
        pack->single_curve = first_moving(pack)->values;
    } else if (pack->method == REEL_PACK_TABLE) {
        fill_wide(pack, (float *)(bytes + at->rows));
    }
    if (at->sources)
        fill_sources(pack, (reel_pack_sources *)(bytes + at->sources),
                     at->slopes ? (reel_pack_slopes *)(bytes + at->slopes) : NULL);
}

reel_pack *reel_pack_create(const reel_allocator *allocator, reel_block_kind kind,
                            const reel_pack_lanes *lanes)
{
    reel_pack draft = {.kind = (uint8_t)kind, .lanes = *lanes};
    sort_lanes(&draft);
    draft.method = (uint8_t)choose_method(&draft);

    merged_keys merged;
    if (draft.method == REEL_PACK_MERGED ||
        (draft.method == REEL_PACK_SEGMENTS && most_keys(&draft) <= MOST_MERGED_KEYS)) {
        merge_keys(&draft, &merged);
        draft.index = (reel_time_index){.times = merged.times, .count = (uint16_t)merged.count};
        draft.short_segments = has_short_segments(&draft, &merged);
        if (draft.method == REEL_PACK_MERGED && kind == REEL_BLOCK_SCALAR && draft.short_segments &&
            merged.count <= MOST_LINE_TIMES)
            draft.method = REEL_PACK_LINES;
    } else if (draft.method == REEL_PACK_TABLE || draft.method == REEL_PACK_SHARED) {
        const reel_curve *curve = first_moving(&draft);
        draft.index = (reel_time_index){.times = curve->times, .count = (uint16_t)curve->key_count};
    }

    const pack_layout layout = lay_out(&draft);
    reel_pack *pack = reel_counted_create(allocator, layout.size, REEL_CACHE_LINE);
    if (pack) {
        draft.counted = pack->counted;
        *pack = draft;
        fill_arrays(pack, &layout, &merged);
    }
    return pack;
}

void reel_pack_release(reel_pack *pack)
{
    if (pack && reel_counted_drop(&pack->counted))
        reel_counted_destroy(&pack->counted);
}
