/* Copying segments of any style into the form that the kernel loads a lane at a time. */
#include "systems/clip/pack.h"

static bool is_timed(reel_curve_style style)
{
    return style == REEL_CURVE_EASED || style == REEL_CURVE_WEIGHTED;
}

void reel_pack_note_styles(reel_pack *pack)
{
    REEL_FOR_EACH_LANE_IN (lane, pack->moving) {
        const reel_curve *curve = pack->lanes.curves[lane];
        for (uint32_t key = 0; key < (curve->style == REEL_CURVE_MIXED ? curve->key_count : 1);
             key++) {
            const reel_curve_style style = reel_curve_style_from(curve, key);
            pack->has_cubic |= reel_style_is_cubic(style);
            pack->has_timed |= is_timed(style);
        }
    }
}

static uint32_t parts_a_segment(const reel_pack *pack)
{
    return 1U + pack->kind + pack->has_timed;
}

static uint32_t segment_count(const reel_curve *curve)
{
    return curve->style == REEL_CURVE_STILL ? 1 : curve->key_count;
}

size_t reel_pack_part_count(const reel_pack *pack)
{
    size_t segments = 0;
    REEL_FOR_EACH_LANE_IN (lane, pack->moving | pack->still)
        segments += segment_count(pack->lanes.curves[lane]);
    return segments * parts_a_segment(pack);
}

static void fill_segment(const reel_pack *pack, uint32_t lane, uint32_t key,
                         reel_segment_part *parts)
{
    const reel_curve *curve = pack->lanes.curves[lane];
    const reel_curve_style style = reel_curve_style_from(curve, key);
    parts->times.start = (double)curve->times[key];
    parts->times.length =
        style > REEL_CURVE_STEP ? (double)(curve->times[key + 1] - curve->times[key]) : 0;
    if (reel_style_is_cubic(style)) {
        for (uint32_t c = 0; c < pack->kind; c++)
            parts[1 + c].values = reel_curve_spline(curve, key, pack->lanes.components[lane] + c);
    } else {
        float ends[2][4];
        reel_pack_key(pack, lane, key, ends[0]);
        reel_pack_key(pack, lane, key + 1, ends[1]);
        for (size_t c = 0; c < pack->kind; c++)
            parts[1 + c].values = (reel_segment_values){.from = ends[0][c], .to = ends[1][c]};
    }
    if (!pack->has_timed)
        return;

    reel_ease ease = style == REEL_CURVE_EASED ? curve->shapes[key].ease : (reel_ease){0};
    if (style == REEL_CURVE_WEIGHTED) {
        const double x2 = 1.0 - curve->shapes[key + 1].in_weight;
        ease = (reel_ease){
            .x1 = curve->shapes[key].out_weight, .x2 = (float)x2, .y1 = (float)(x2 - (float)x2)};
    }
    parts[1 + pack->kind] = (reel_segment_part){.timing = {ease.x1, ease.x2, ease.y1, ease.y2}};
}

static void point_at(reel_pack_interval *interval, uint32_t lane, reel_curve_style style,
                     uint32_t part)
{
    interval->parts[lane] = (uint16_t)part;
    interval->cubic |= (uint8_t)(reel_style_is_cubic(style) << lane);
    interval->timed |= (uint8_t)(is_timed(style) << lane);
}

/* Lanes that are not sampled here read the first segment, and nothing comes of it. */
void reel_pack_fill_segments(const reel_pack *pack, const uint8_t *keys,
                             reel_pack_interval *intervals, reel_segment_part *parts)
{
    const uint32_t stride = parts_a_segment(pack);
    uint32_t first = 0;
    memset(intervals, 0, pack->index.count * sizeof *intervals);
    REEL_FOR_EACH_LANE_IN (lane, pack->moving | pack->still) {
        const reel_curve *curve = pack->lanes.curves[lane];
        for (uint32_t key = 0; key < segment_count(curve); key++)
            fill_segment(pack, lane, key, &parts[first + key * stride]);
        for (size_t entry = 0; entry < pack->index.count; entry++) {
            const uint32_t key = pack->still >> lane & 1 ? 0 : keys[entry * REEL_LANES + lane];
            point_at(&intervals[entry], lane, reel_curve_style_from(curve, key),
                     first + key * stride);
        }
        first += segment_count(curve) * stride;
    }
}

void reel_pack_find_segments(const reel_pack *pack, reel_ticks time, reel_pack_interval *interval,
                             reel_segment_part parts[REEL_LANES * REEL_MOST_SEGMENT_PARTS])
{
    uint32_t first = 0;
    *interval = (reel_pack_interval){0};
    REEL_FOR_EACH_LANE_IN (lane, pack->moving | pack->still) {
        const reel_curve *curve = pack->lanes.curves[lane];
        const uint32_t key = pack->still >> lane & 1 ? 0 : reel_curve_find_key(curve, time);
        fill_segment(pack, lane, key, &parts[first]);
        point_at(interval, lane, reel_curve_style_from(curve, key), first);
        first += REEL_MOST_SEGMENT_PARTS;
    }
}
