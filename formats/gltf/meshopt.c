/* EXT_ and KHR_meshopt_compression. The decoders abort on arguments that they do not expect, so
 * every rule of the extension is checked before they are called. */
#include "formats/gltf/gltf.h"

#ifdef REEL_HAVE_MESHOPTIMIZER

#include <meshoptimizer.h>

/* The releases of meshoptimizer, times 1000, that KHR_meshopt_compression's additions came with. */
#define VERTEX_CODEC_1_VERSION 230
#define COLOR_FILTER_VERSION 250
#define VERTEX_CODEC_1_HEADER 0xA1

typedef enum codec_mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
} codec_mode;

typedef enum codec_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR
} codec_filter;

typedef struct codec {
    codec_mode mode;
    codec_filter filter;
    size_t count;
    size_t stride;
} codec;

static reel_words modes = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static reel_words filters = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};
static reel_words fields = {"buffer", "byteOffset", "byteLength", "byteStride",
                            "count",  "mode",       "filter",     REEL_GLTF_COMMON_FIELDS};

static bool is_allowed(codec given)
{
    if (given.mode != MODE_ATTRIBUTES)
        return given.filter == FILTER_NONE && (given.stride == 2 || given.stride == 4) &&
               (given.mode == MODE_INDICES || given.count % 3 == 0);
    if (given.filter == FILTER_OCTAHEDRAL || given.filter == FILTER_COLOR)
        return given.stride == 4 || given.stride == 8;
    return given.filter == FILTER_QUATERNION ? given.stride == 8 : given.stride % 4 == 0;
}

static codec read_codec(const reel_place *extension)
{
    const reel_place mode = reel_json_member(extension, "mode");
    reel_json_string(&mode);
    codec given;
    given.mode = (codec_mode)reel_json_choice_or(&mode, modes, 0);
    given.filter = (codec_filter)reel_json_choice_or(REEL_AT(extension, "filter"), filters, 0);
    given.count = (size_t)reel_json_integer(REEL_AT(extension, "count"), 1, UINT32_MAX);
    given.stride = (size_t)reel_json_integer(REEL_AT(extension, "byteStride"), 1, 256);
    if (!is_allowed(given))
        REEL_MALFORMED(extension, "mode %s with filter %s cannot have %zu elements of %zu bytes",
                       modes[given.mode], filters[given.filter], given.count, given.stride);
    return given;
}

static bool decompress(codec given, reel_bytes from, unsigned char *to)
{
    if (given.mode == MODE_TRIANGLES)
        return meshopt_decodeIndexBuffer(to, given.count, given.stride, from.data, from.size) == 0;
    if (given.mode == MODE_INDICES)
        return meshopt_decodeIndexSequence(to, given.count, given.stride, from.data, from.size) ==
               0;
    if (meshopt_decodeVertexBuffer(to, given.count, given.stride, from.data, from.size) != 0)
        return false;
    if (given.filter == FILTER_OCTAHEDRAL)
        meshopt_decodeFilterOct(to, given.count, given.stride);
    else if (given.filter == FILTER_QUATERNION)
        meshopt_decodeFilterQuat(to, given.count, given.stride);
    else if (given.filter == FILTER_EXPONENTIAL)
        meshopt_decodeFilterExp(to, given.count, given.stride);
#if MESHOPTIMIZER_VERSION >= COLOR_FILTER_VERSION
    else if (given.filter == FILTER_COLOR)
        meshopt_decodeFilterColor(to, given.count, given.stride);
#endif
    return true;
}

static int version_needed(codec given, reel_bytes compressed)
{
    if (given.filter == FILTER_COLOR)
        return COLOR_FILTER_VERSION;
    const bool is_codec_1 = given.mode == MODE_ATTRIBUTES && compressed.size > 0 &&
                            compressed.data[0] == VERTEX_CODEC_1_HEADER;
    return is_codec_1 ? VERTEX_CODEC_1_VERSION : 0;
}

bool reel_meshopt_is_built(void)
{
    return true;
}

bool reel_meshopt_is_too_new(const reel_place *extension, reel_bytes compressed)
{
    return version_needed(read_codec(extension), compressed) > MESHOPTIMIZER_VERSION;
}

reel_bytes reel_meshopt_decode(const reel_place *extension, reel_bytes compressed)
{
    reel_json_warn_of_unknown(extension, fields);
    const codec given = read_codec(extension);
    const int needed = version_needed(given, compressed);
    if (needed > MESHOPTIMIZER_VERSION)
        reel_refuse(extension, REEL_ERROR_UNSUPPORTED,
                    "this encoding needs meshoptimizer 0.%d, and libreel was built with 0.%d",
                    needed / 10, MESHOPTIMIZER_VERSION / 10);
    if (!reel_claim_decoded(extension, given.count, given.stride))
        return (reel_bytes){0};
    unsigned char *plain = reel_scratch(extension, given.count, given.stride);
    if (plain && !decompress(given, compressed, plain))
        REEL_MALFORMED(extension, "the compressed data is damaged");
    return reel_ok(extension) ? (reel_bytes){plain, given.count * given.stride} : (reel_bytes){0};
}

#else

bool reel_meshopt_is_built(void)
{
    return false;
}

bool reel_meshopt_is_too_new(const reel_place *extension, reel_bytes compressed)
{
    (void)extension, (void)compressed;
    return true;
}

reel_bytes reel_meshopt_decode(const reel_place *extension, reel_bytes compressed)
{
    (void)compressed;
    reel_refuse(extension, REEL_ERROR_UNSUPPORTED,
                "the data is compressed, and libreel was built without meshoptimizer");
    return (reel_bytes){0};
}

#endif
