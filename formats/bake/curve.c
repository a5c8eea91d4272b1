/* Turns samples into the keys of a baked curve. */
#include "formats/bake/bake.h"

#include <math.h>

/* A change across REEL_BESIDE_JUMP that is smaller than this share of the value is not a jump. */
#define LEAST_JUMP 1e-4F

/* The value of the key so many from the end, or NULL. */
static float *value_from_end(const reel_baked_curve *curve, size_t distance)
{
    return curve->times.count < distance
               ? NULL
               : curve->values.items + curve->values.count - distance * curve->components;
}

static bool differ(const reel_baked_curve *curve, const float *a, const float *b, float share)
{
    for (size_t i = 0; i < curve->components; i++)
        if (fabsf(a[i] - b[i]) > share * fmaxf(1, fabsf(a[i])))
            return true;
    return false;
}

static void append_key(reel_baker *baker, reel_baked_curve *curve, float time, const float *value)
{
    const reel_place *place = baker->place;
    baker->key_bytes += (curve->components + 1) * sizeof(float);
    if (baker->key_bytes > UINT32_MAX)
        reel_refuse(place, REEL_ERROR_LIMIT,
                    "the keys come to more than 4 GiB; bake at a lower rate");
    if (!REEL_RESERVE(place, &curve->times, curve->times.count + 1) ||
        !REEL_RESERVE(place, &curve->values, curve->values.count + curve->components))
        return;
    curve->times.items[curve->times.count++] = time;
    memcpy(curve->values.items + curve->values.count, value, curve->components * sizeof(float));
    curve->values.count += curve->components;
}

static void add_key(reel_baker *baker, reel_baked_curve *curve, float time, const float *value,
                    bool is_jump)
{
    float *last = value_from_end(curve, 1);
    const float *last_but_one = value_from_end(curve, 2);
    const bool changes = last && differ(curve, last, value, 0);
    curve->jumps |= changes && is_jump;
    curve->moves_smoothly |= changes && !is_jump;
    if (last && time <= curve->times.items[curve->times.count - 1])
        memcpy(last, value, curve->components * sizeof(float));
    else if (!changes && last_but_one && !differ(curve, last_but_one, last, 0))
        curve->times.items[curve->times.count - 1] = time;
    else
        append_key(baker, curve, time, value);
}

/* Some players blend rotations without choosing the short way, so neighbours share a side. */
static void turn_toward(const float *previous, float xyzw[4])
{
    float dot = 0;
    for (size_t i = 0; previous && i < 4; i++)
        dot += xyzw[i] * previous[i];
    for (size_t i = 0; i < 4 && dot < 0; i++)
        xyzw[i] = -xyzw[i];
}

/* glTF's times must rise, so a jump takes one step of a float. That step lies clear of the exact
 * time, where a player then finds the value that the sequence has. */
void reel_bake_add_keys(reel_baker *baker, reel_baked_curve *curve, reel_ticks time, bool is_frame,
                        float *const values[3])
{
    float *before = values[0], *at = values[1], *after = values[2];
    const double exact = reel_ticks_to_seconds(time);
    const float nearest = (float)exact;
    if (baker->desc.format == REEL_BAKE_BVH) {
        append_key(baker, curve, nearest, at);
        return;
    }
    const float *last = value_from_end(curve, 1);
    if (curve->is_rotation) {
        turn_toward(last, before);
        turn_toward(before, at);
        turn_toward(at, after);
    }
    const bool was_still = last && !differ(curve, last, before, 0);
    const bool jumps_before = differ(curve, before, at, was_still ? 0 : LEAST_JUMP);
    const bool jumps_after = differ(curve, at, after, LEAST_JUMP);
    if (jumps_before) {
        const float below = nearest > exact ? nextafterf(nearest, 0) : nearest;
        add_key(baker, curve, nextafterf(below, 0), before, false);
        add_key(baker, curve, below, at, true);
    }
    if (jumps_after) {
        const float above = nearest < exact ? nextafterf(nearest, INFINITY) : nearest;
        add_key(baker, curve, above, at, false);
        add_key(baker, curve,
                fmaxf(nextafterf(above, INFINITY), reel_float_seconds(REEL_BESIDE_JUMP)), after,
                true);
    }
    if (is_frame && !jumps_before && !jumps_after)
        add_key(baker, curve, nearest, at, false);
}

void reel_bake_release_curves(const reel_baker *baker, reel_baked_clip *clip)
{
    for (size_t i = 0; i < clip->curves.count; i++) {
        REEL_ARRAY_RELEASE(baker->allocator, &clip->curves.items[i].times);
        REEL_ARRAY_RELEASE(baker->allocator, &clip->curves.items[i].values);
    }
    REEL_ARRAY_RELEASE(baker->allocator, &clip->curves);
}
