/* Accessors as floats: packed or strided, plain or normalised, with a view or without, sparse. */
#include "formats/gltf/glb.h"
#include "formats/gltf/gltf.h"

#include <math.h>

enum {
    SIGNED_BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SIGNED_SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126
};

static reel_words accessor_fields = {
    "bufferView", "byteOffset", "componentType", "normalized",           "count", "type", "max",
    "min",        "sparse",     "name",          REEL_GLTF_COMMON_FIELDS};
static reel_words sparse_fields = {"count", "indices", "values", REEL_GLTF_COMMON_FIELDS};
static reel_words index_fields = {"bufferView", "byteOffset", "componentType",
                                  REEL_GLTF_COMMON_FIELDS};
static reel_words value_fields = {"bufferView", "byteOffset", REEL_GLTF_COMMON_FIELDS};

/* Elements at even distances, all of which are known to lie within their view. */
typedef struct elements {
    const unsigned char *first;
    size_t stride;
} elements;

static size_t component_size(int type)
{
    return type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
}

static int read_component_type(const reel_place *object)
{
    const reel_place place = reel_json_member(object, "componentType");
    const int type = (int)reel_json_integer(&place, SIGNED_BYTE, FLOAT);
    if (type > UNSIGNED_SHORT && type < UNSIGNED_INT)
        REEL_MALFORMED(&place, "%d is not one of glTF's component types", type);
    return type;
}

reel_gltf_accessor reel_gltf_accessor_at(const reel_gltf *gltf, const reel_place *index)
{
    static reel_words shapes = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", NULL};
    reel_gltf_accessor accessor = {.place = reel_gltf_follow(index, &gltf->accessors)};
    const reel_place *place = &accessor.place;
    const reel_place type = reel_json_member(place, "type");
    reel_json_string(&type);
    const size_t shape = (size_t)reel_json_choice_or(&type, shapes, 0);
    accessor.rows = shape < 4 ? shape + 1 : shape - 2;
    accessor.columns = shape < 4 ? 1 : accessor.rows;
    accessor.count = (size_t)reel_json_integer(REEL_AT(place, "count"), 1, UINT32_MAX);
    accessor.component_type = read_component_type(place);
    accessor.normalized = reel_json_bool_or(REEL_AT(place, "normalized"), false);
    return accessor;
}

static float read_component(const reel_gltf_accessor *accessor, const unsigned char *bytes)
{
    const int type = accessor->component_type;
    if (type == FLOAT)
        return reel_little_endian_float(bytes);
    const size_t size = component_size(type);
    const bool is_signed = type == SIGNED_BYTE || type == SIGNED_SHORT;
    const int64_t range = INT64_C(1) << 8 * size;
    const int64_t largest = (is_signed ? range / 2 : range) - 1;
    int64_t value = reel_little_endian(bytes, size);
    if (value > largest)
        value -= range;
    return accessor->normalized ? fmaxf((float)value / (float)largest, -1) : (float)value;
}

/* Each column of a matrix starts at a multiple of four bytes. */
static size_t column_size(const reel_gltf_accessor *accessor)
{
    const size_t size = accessor->rows * component_size(accessor->component_type);
    return accessor->columns > 1 ? reel_align_up(size, 4) : size;
}

static size_t element_size(const reel_gltf_accessor *accessor)
{
    return accessor->columns * column_size(accessor);
}

static void read_element(const reel_gltf_accessor *accessor, const unsigned char *bytes, float *out)
{
    const size_t size = component_size(accessor->component_type);
    for (size_t column = 0; column < accessor->columns; column++, bytes += column_size(accessor))
        for (size_t row = 0; row < accessor->rows; row++)
            *out++ = read_component(accessor, bytes + row * size);
}

/* `user` has a bufferView and a byteOffset. */
static elements locate(reel_gltf *gltf, const reel_place *user, size_t count, size_t size)
{
    const reel_place view = reel_gltf_follow(REEL_AT(user, "bufferView"), &gltf->views);
    const size_t offset = reel_json_size_or_zero(REEL_AT(user, "byteOffset"));
    size_t stride = (size_t)reel_json_integer_or(REEL_AT(&view, "byteStride"), 0, 256, 0);
    if (stride == 0)
        stride = size;
    if (stride < size)
        REEL_MALFORMED(user, "its elements of %zu bytes overlap at a byteStride of %zu", size,
                       stride);
    const reel_bytes bytes = reel_gltf_view_bytes(gltf, &view);
    if (offset > bytes.size || (uint64_t)(count - 1) * stride + size > bytes.size - offset)
        REEL_MALFORMED(user,
                       "%zu elements from byte %zu do not fit in buffer view %zu, which has %zu "
                       "bytes",
                       count, offset, view.index, bytes.size);
    return reel_ok(user) ? (elements){bytes.data + offset, stride} : (elements){0};
}

static void apply_sparse(reel_gltf *gltf, const reel_gltf_accessor *accessor,
                         const reel_place *sparse, float *floats)
{
    const reel_place indices = reel_json_member(sparse, "indices");
    const reel_place values = reel_json_member(sparse, "values");
    reel_gltf_check_object(gltf, sparse, sparse_fields);
    reel_gltf_check_object(gltf, &indices, index_fields);
    reel_gltf_check_object(gltf, &values, value_fields);
    const size_t count =
        (size_t)reel_json_integer(REEL_AT(sparse, "count"), 1, (int64_t)accessor->count);
    const int type = read_component_type(&indices);
    if (type != UNSIGNED_BYTE && type != UNSIGNED_SHORT && type != UNSIGNED_INT)
        REEL_MALFORMED(&indices, "its componentType must be an unsigned integer");
    const elements where = locate(gltf, &indices, count, component_size(type));
    const elements what = locate(gltf, &values, count, element_size(accessor));

    for (size_t i = 0, lowest = 0; i < count && reel_ok(sparse); i++) {
        const size_t at = reel_little_endian(where.first + i * where.stride, component_size(type));
        if (at < lowest || at >= accessor->count)
            REEL_MALFORMED(&indices, "index %zu is %zu; they must rise, and stay below %zu", i, at,
                           accessor->count);
        else
            read_element(accessor, what.first + i * what.stride,
                         floats + at * accessor->rows * accessor->columns);
        lowest = at + 1;
    }
}

const float *reel_gltf_accessor_floats(reel_gltf *gltf, const reel_gltf_accessor *accessor)
{
    const reel_place *place = &accessor->place;
    const size_t width = accessor->rows * accessor->columns;
    elements dense = {0};
    if (reel_gltf_check_object(gltf, place, accessor_fields) && reel_json_has(place, "bufferView"))
        dense = locate(gltf, place, accessor->count, element_size(accessor));
    if (!reel_claim_decoded(place, accessor->count, width * sizeof(float)) ||
        !REEL_RESERVE(place, &gltf->floats, accessor->count * width))
        return NULL;

    float *floats = gltf->floats.items;
    if (!dense.first)
        memset(floats, 0, accessor->count * width * sizeof(float));
    for (size_t i = 0; dense.first && i < accessor->count; i++)
        read_element(accessor, dense.first + i * dense.stride, floats + i * width);
    const reel_place sparse = reel_json_member(place, "sparse");
    if (sparse.value)
        apply_sparse(gltf, accessor, &sparse, floats);
    for (size_t i = 0; i < accessor->count * width && reel_ok(place); i++)
        if (!isfinite(floats[i]))
            REEL_MALFORMED(place, "element %zu is NaN or infinite", i / width);
    return reel_ok(place) ? floats : NULL;
}

static void convert_times(const reel_place *place, const float *seconds, size_t count,
                          reel_ticks *times)
{
    size_t repeats = 0;
    for (size_t i = 0; i < count && reel_ok(place); i++) {
        times[i] = reel_ticks_from_seconds(seconds[i]);
        if (times[i] == REEL_TICKS_INVALID)
            REEL_MALFORMED(place, "key %zu is at %g s, which is out of range", i, seconds[i]);
        else if (i > 0 && seconds[i] < seconds[i - 1])
            REEL_MALFORMED(place, "key times are out of order: key %zu at %g s follows %g s", i,
                           seconds[i], seconds[i - 1]);
        repeats += i > 0 && seconds[i] == seconds[i - 1];
    }
    if (repeats > 0)
        reel_warn(place, "%zu key times repeat; of keys at one time, the later holds", repeats);
    if (seconds[0] < 0)
        reel_warn(place, "key times start at %g s; playing starts at 0", seconds[0]);
}

static bool are_nearest_floats_to_frames(const float *seconds, size_t count, reel_ratio rate)
{
    for (size_t i = 0; i < count; i++) {
        const double frame = (double)reel_nearest_frame(seconds[i], rate);
        if ((float)(frame * rate.denominator / rate.numerator) != seconds[i])
            return false;
    }
    return true;
}

/* A float cannot hold frame 3 at 30 fps. Taken literally, a stepped key would show a frame late. */
static void snap_to_frames(const float *seconds, size_t count, reel_ticks *times)
{
    const reel_ratio *rate = reel_common_rates;
    while (rate->numerator && !are_nearest_floats_to_frames(seconds, count, *rate))
        rate++;
    for (size_t i = 0; rate->numerator && i < count; i++)
        times[i] = reel_ticks_from_frames(reel_nearest_frame(seconds[i], *rate), *rate);
}

reel_gltf_times reel_gltf_accessor_times(reel_gltf *gltf, const reel_gltf_accessor *accessor)
{
    const reel_place *place = &accessor->place;
    if (!reel_ok(place))
        return (reel_gltf_times){0};
    reel_gltf_times *known = &gltf->accessor_times[place->index];
    if (known->ticks)
        return *known;
    if (accessor->rows != 1 || accessor->component_type != FLOAT)
        REEL_MALFORMED(place, "holds key times, so it must be SCALAR and of floats");
    const float *seconds = reel_gltf_accessor_floats(gltf, accessor);
    reel_ticks *times = reel_claim_decoded(place, accessor->count, sizeof *times)
                            ? reel_scratch(place, accessor->count, sizeof *times)
                            : NULL;
    if (seconds && times)
        convert_times(place, seconds, accessor->count, times);
    if (!seconds || !times || !reel_ok(place))
        return *known;
    snap_to_frames(seconds, accessor->count, times);
    *known =
        (reel_gltf_times){times, reel_rates_with_frames_at(REEL_ALL_RATES, times, accessor->count)};
    return *known;
}
