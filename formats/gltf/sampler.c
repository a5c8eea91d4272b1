/* Animation samplers become keys. glTF's tangents are in units a second, as ours are. */
#include "formats/gltf/gltf.h"

#include <math.h>

enum {
    CUBIC_PARTS = 3 /* The slope that arrives, the value and the slope that leaves. */
};

/* Wide enough for a rotation that is stored in bytes. */
#define UNIT_TOLERANCE 0.03

static reel_words sampler_fields = {"input", "output", "interpolation", REEL_GLTF_COMMON_FIELDS};
static reel_words interpolations = {[REEL_INTERP_STEP] = "STEP",
                                    [REEL_INTERP_LINEAR] = "LINEAR",
                                    [REEL_INTERP_CUBIC] = "CUBICSPLINE",
                                    NULL};

static size_t parts_of(const reel_gltf_sampler *sampler)
{
    return sampler->interp == REEL_INTERP_CUBIC ? CUBIC_PARTS : 1;
}

reel_gltf_sampler reel_gltf_sampler_at(const reel_gltf *gltf, const reel_place *index,
                                       const reel_place *samplers)
{
    reel_gltf_sampler sampler = {.place = reel_gltf_follow(index, samplers)};
    const reel_place *place = &sampler.place;
    sampler.interp = (reel_interp)reel_json_choice_or(REEL_AT(place, "interpolation"),
                                                      interpolations, REEL_INTERP_LINEAR);
    sampler.input = reel_gltf_accessor_at(gltf, REEL_AT(place, "input"));
    sampler.output = reel_gltf_accessor_at(gltf, REEL_AT(place, "output"));

    /* An array, such as morph weights, is a run of scalars for each key. */
    const size_t needed = sampler.input.count * parts_of(&sampler);
    const size_t width = sampler.output.rows * sampler.output.columns;
    if (width == 1 ? sampler.output.count % needed != 0 : sampler.output.count != needed)
        REEL_MALFORMED(place,
                       "its output (accessor %zu) has a count of %zu, which does not match the %zu "
                       "%s keys of its input (accessor %zu)",
                       sampler.output.place.index, sampler.output.count, sampler.input.count,
                       interpolations[sampler.interp], sampler.input.place.index);
    sampler.components = (uint32_t)(sampler.output.count / needed * width);
    return sampler;
}

reel_value reel_gltf_sampler_first(reel_gltf *gltf, const reel_gltf_sampler *sampler)
{
    const float *floats = reel_gltf_accessor_floats(gltf, &sampler->output);
    if (floats && sampler->interp == REEL_INTERP_CUBIC)
        floats += sampler->components;
    return reel_value_floats(floats, sampler->components);
}

/* From in, value, out for each key in turn, to an array of each. */
static void separate_slopes(reel_gltf *gltf, const reel_place *place, reel_keys_desc *keys)
{
    const size_t width = keys->components;
    const size_t length = keys->count * width;
    if (!REEL_RESERVE(place, &gltf->rearranged, CUBIC_PARTS * length))
        return;
    float *parts = gltf->rearranged.items;
    for (size_t key = 0; key < keys->count; key++)
        for (size_t part = 0; part < CUBIC_PARTS; part++)
            memcpy(parts + part * length + key * width,
                   keys->values + (key * CUBIC_PARTS + part) * width, width * sizeof(float));
    keys->in = parts;
    keys->values = parts + length;
    keys->out = parts + 2 * length;
}

static void warn_unless_unit(const reel_place *accessor, const reel_keys_desc *keys)
{
    for (size_t key = 0; key < keys->count; key++) {
        double square = 0;
        for (size_t i = 4 * key; i < 4 * key + 4; i++)
            square += (double)keys->values[i] * keys->values[i];
        if (fabs(square - 1) > UNIT_TOLERANCE) {
            reel_warn(accessor, "rotation %zu has length %g; rotations are normalised to play", key,
                      sqrt(square));
            return;
        }
    }
}

static void add_bool_keys(const reel_place *place, const reel_keys_desc *keys, reel_channel channel)
{
    reel_key_desc key = reel_key_defaults();
    for (size_t i = 0; i < keys->count && reel_ok(place); i++) {
        key.time = keys->times[i];
        key.value = reel_value_bool(keys->values[i] != 0);
        reel_edited(place, reel_key_add(place->loader->document, channel, &key, NULL));
    }
}

reel_gltf_times reel_gltf_sampler_import(reel_gltf *gltf, const reel_gltf_sampler *sampler,
                                         reel_value base, reel_channel channel)
{
    const reel_place *place = &sampler->place;
    reel_gltf_check_object(gltf, place, sampler_fields);
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = sampler->input.count;
    keys.components = sampler->components;
    keys.interp = sampler->interp;
    const reel_gltf_times times = reel_gltf_accessor_times(gltf, &sampler->input);
    keys.times = times.ticks;
    keys.values = reel_gltf_accessor_floats(gltf, &sampler->output);
    if (reel_claim_decoded(place, keys.count, REEL_KEY_BYTES) && keys.interp == REEL_INTERP_CUBIC)
        separate_slopes(gltf, place, &keys);
    if (!reel_ok(place))
        return times;
    if (base.type == REEL_TYPE_QUAT)
        warn_unless_unit(&sampler->output.place, &keys);
    if (base.type == REEL_TYPE_BOOL)
        add_bool_keys(place, &keys, channel);
    else
        reel_edited(place, reel_channel_append(gltf->document, channel, &keys));
    return times;
}
