/* EXT_meshopt_compression. The decoders abort on arguments that they do not expect, so every rule
 * of the extension is checked before they are called. */
#include "formats/gltf/gltf.h"

#ifdef REEL_HAVE_MESHOPTIMIZER

#include <meshoptimizer.h>

typedef enum codec_mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
} codec_mode;

typedef enum codec_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL
} codec_filter;

typedef struct codec {
    codec_mode mode;
    codec_filter filter;
    size_t count;
    size_t stride;
} codec;

static reel_words modes = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static reel_words filters = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
static reel_words fields = {"buffer", "byteOffset", "byteLength", "byteStride",
                            "count",  "mode",       "filter",     REEL_GLTF_COMMON_FIELDS};

static bool is_allowed(codec given)
{
    if (given.mode != MODE_ATTRIBUTES)
        return given.filter == FILTER_NONE && (given.stride == 2 || given.stride == 4) &&
               (given.mode == MODE_INDICES || given.count % 3 == 0);
    if (given.filter == FILTER_OCTAHEDRAL)
        return given.stride == 4 || given.stride == 8;
    return given.filter == FILTER_QUATERNION ? given.stride == 8 : given.stride % 4 == 0;
}

static codec read_codec(const reel_place *extension)
{
    const reel_place mode = reel_json_member(extension, "mode");
    reel_json_warn_of_unknown(extension, fields);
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
    return true;
}

bool reel_meshopt_is_built(void)
{
    return true;
}

reel_bytes reel_meshopt_decode(const reel_place *extension, reel_bytes compressed)
{
    const codec given = read_codec(extension);
    if (!reel_claim_decoded(extension, given.count, given.stride))
        return (reel_bytes){0};
    unsigned char *plain = reel_scratch(extension, given.count, given.stride);
    if (plain && !decompress(given, compressed, plain))
        REEL_MALFORMED(extension, "the compressed data is damaged, or is in a newer encoding than "
                                  "this build's meshoptimizer reads");
    return reel_ok(extension) ? (reel_bytes){plain, given.count * given.stride} : (reel_bytes){0};
}

#else

bool reel_meshopt_is_built(void)
{
    return false;
}

reel_bytes reel_meshopt_decode(const reel_place *extension, reel_bytes compressed)
{
    (void)compressed;
    reel_refuse(extension, REEL_ERROR_UNSUPPORTED,
                "the data is compressed, and libreel was built without meshoptimizer");
    return (reel_bytes){0};
}

#endif
