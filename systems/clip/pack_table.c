#include "systems/clip/pack_table.h"

#include "systems/pose/rotation.h"

/* Writes one lane of a table whose rows have `width` lanes. */
static void fill_column(const reel_pack *pack, uint32_t lane, size_t width, float *column)
{
    const reel_curve *curve = pack->lanes.curves[lane];
    for (size_t key = 0; key <= pack->index.count; key++) {
        float value[4];
        memcpy(value, curve->values + key * curve->width + pack->lanes.components[lane],
               sizeof value);
        if (curve->needs_normalising)
            reel_rotation_normalise(value);
        for (size_t c = 0; c < pack->kind; c++)
            column[(key * pack->kind + c) * width] = value[c];
    }
}

void reel_pack_fill_wide(const reel_pack *pack, float *rows)
{
    const size_t block_floats = (size_t)pack->kind * REEL_LANES;
    for (size_t key = 1; key <= pack->index.count; key++)
        memcpy(rows + key * block_floats, rows, block_floats * sizeof(float));
    REEL_FOR_EACH_LANE_IN (lane, pack->moving)
        fill_column(pack, lane, REEL_LANES, rows + lane);
}

size_t reel_pack_narrow_bytes(const reel_pack *pack)
{
    const size_t width = (size_t)__builtin_popcount(pack->moving);
    const size_t floats = (pack->index.count + (size_t)1) * pack->kind * width + REEL_LANES;
    return sizeof(reel_pack_narrow) + floats * sizeof(float);
}

void reel_pack_fill_narrow(const reel_pack *pack, reel_pack_narrow *narrow)
{
    memset(narrow, 0, reel_pack_narrow_bytes(pack));
    REEL_FOR_EACH_LANE_IN (lane, pack->moving)
        narrow->places[lane] = narrow->width++;
    REEL_FOR_EACH_LANE_IN (lane, pack->moving)
        fill_column(pack, lane, narrow->width, narrow->rows + narrow->places[lane]);
}
