/* glTF's data: the container, buffers, accessors and compression. */
#include "tests/formats/gltf_parts.h"

#ifdef REEL_HAVE_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

#define TWO_WEIGHTS "'nodes': [{'name': 'n', 'mesh': 0}], 'meshes': [{'weights': [0, 0]}]"

static blob after_times(const void *bytes, size_t size)
{
    blob binary = {0};
    blob_add(&binary, BINARY(0, 1));
    blob_add(&binary, bytes, size);
    return binary;
}

static const struct {
    const char *accessor;
    unsigned char bytes[16];
    float first[2], last[2];
} integers[] = {
    {ACCESSOR(SCALAR, 4, 8, 5120, ", 'normalized': true"), {0x80, 0x81, 127, 0}, {-1, -1}, {1, 0}},
    {ACCESSOR(SCALAR, 4, 8, 5121, ", 'normalized': true"), {0, 51, 255, 204}, {0, 0.2F}, {1, 0.8F}},
    {ACCESSOR(SCALAR, 4, 8, 5122, ", 'normalized': true"),
     {0, 0x80, 0xFF, 0x7F, 0, 0x40},
     {-1, 1},
     {16384.0F / 32767, 0}},
    {ACCESSOR(SCALAR, 4, 8, 5123, ", 'normalized': true"),
     {0xFF, 0xFF, 0x33, 0x33},
     {1, 0.2F},
     {0, 0}},
    {ACCESSOR(SCALAR, 4, 8, 5122, ""), {0xFE, 0xFF, 0, 1, 3}, {-2, 256}, {3, 0}},
    {ACCESSOR(SCALAR, 4, 8, 5125, ""), {0, 0, 0, 0x80, 7}, {2147483648.0F, 7}, {0, 0}},
};

TEST_LOOP(integers_become_floats, COUNT_OF(integers))
{
    const blob binary = after_times(integers[iteration].bytes, sizeof integers->bytes);
    const blob accessors = json(TWO_TIMES ", %s", integers[iteration].accessor);
    reel_document *document = load(glb(
        clip(TWO_WEIGHTS, accessors.data, "STEP", ON_NODE(0, weights)), binary.data, binary.size));
    assert_plays(document, 0, 0, "n", "weights", integers[iteration].first, 2);
    assert_plays(document, 0, 1, "n", "weights", integers[iteration].last, 2);
}

TEST(a_rotation_in_bytes_needs_no_warning)
{
    const blob binary = after_times((const int8_t[]){0, 0, 0, 127, 0, 0, 90, 90}, 8);
    reel_document *document =
        load(glb(clip(ONE_NODE, TWO_TIMES "," ACCESSOR(VEC4, 2, 8, 5120, ", 'normalized': true"),
                      "LINEAR", ON_NODE(0, rotation)),
                 binary.data, binary.size));
    assert_plays(document, 0, 1, "n", "rotation", FLOATS(0, 0, 0.70710678F, 0.70710678F));
}

static blob interleaved(void)
{
    return json(
        "%s",
        clip(
            ONE_NODE
            ", 'bufferViews': [{'buffer': 0, 'byteOffset': 4, 'byteLength': 32, 'byteStride': 16}]",
            TWO_TIMES "," FLOAT_ACCESSOR(VEC3, 2, 4), "LINEAR", ON_NODE(0, scale)));
}

#define INTERLEAVED BINARY(99, 0, 1, 2, 3, 2, 3, 4, 5)

TEST(times_and_values_may_be_interleaved)
{
    assert_plays(load(glb(interleaved().data, INTERLEAVED)), 0, 1, "n", "scale", FLOATS(2, 3, 4));
}

TEST(an_index_may_be_written_as_a_real_number)
{
    const blob members =
        replaced(replaced(interleaved(), "'output': 1", "'output': 1e0"), "5126", "5126.0");
    assert_plays(load(glb(members.data, INTERLEAVED)), 0, 1, "n", "scale", FLOATS(2, 3, 4));
}

TEST(a_misspelt_field_warns)
{
    load_with_warning(
        glb(replaced(interleaved(), "'interpolation'", "'interpolaton'").data, INTERLEAVED),
        "/samplers/0: unknown field \"interpolaton\"; did you mean \"interpolation\"?");
}

static const char *const bad_layouts[][3] = {
    {"'byteLength': 32", "'byteLength': 31", "/accessors/1: 2 elements from byte 4 do not fit"},
    {"'byteLength': 32", "'byteLength': 33", "/bufferViews/0: 33 bytes from byte 4 do not fit"},
    {"'byteOffset': 4", "'byteOffset': 4000000000", "do not fit in buffer 0"},
    {"'byteStride': 16", "'byteStride': 8", "elements of 12 bytes overlap"},
    {"'buffer': 0", "'buffer': 1", "no item 1 in buffers"},
    {"5126", "5124", "5124 is not one of glTF"},
    {"'count': 2", "'count': 0", "/count: must be a whole number from 1"},
    {"'SCALAR'", "'scalar'", "/type: \"scalar\" is not one of"},
};

TEST_LOOP(data_that_does_not_fit_is_refused, COUNT_OF(bad_layouts))
{
    const char *const *fault = bad_layouts[iteration];
    assert_refused(
        try_load(glb(replaced(interleaved(), fault[0], fault[1]).data, INTERLEAVED), NULL),
        REEL_ERROR_FORMAT, fault[2]);
}

static blob sparse(const char *view, const char *index_type, uint16_t first, uint16_t second)
{
    blob binary = after_times(BINARY(1, 2, 3, 4, 50, 60));
    blob_add(&binary, (const uint16_t[]){first, second}, 4);
    const blob accessors =
        json(TWO_TIMES ", {%s 'type': 'SCALAR', 'count': 4, 'componentType': 5126, 'sparse': {"
                       "'count': 2, 'values': {'bufferView': 0, 'byteOffset': 24},"
                       "'indices': {'bufferView': 0, 'byteOffset': 32, 'componentType': %s}}}",
             view, index_type);
    return glb(clip(TWO_WEIGHTS, accessors.data, "STEP", ON_NODE(0, weights)), binary.data,
               binary.size);
}

TEST(sparse_values_lie_over_a_view_or_over_zeros)
{
    reel_document *document = load(sparse("'bufferView': 0, 'byteOffset': 8,", "5123", 1, 3));
    assert_plays(document, 0, 0, "n", "weights", FLOATS(1, 50));
    assert_plays(document, 0, 1, "n", "weights", FLOATS(3, 60));
    document = load(sparse("", "5123", 0, 3));
    assert_plays(document, 0, 0, "n", "weights", FLOATS(50, 0));
    assert_plays(document, 0, 1, "n", "weights", FLOATS(0, 60));
}

TEST(bad_sparse_indices_are_refused)
{
    assert_refused(try_load(sparse("", "5123", 1, 4), NULL), REEL_ERROR_FORMAT, "index 1 is 4");
    assert_refused(try_load(sparse("", "5123", 1, 1), NULL), REEL_ERROR_FORMAT, "index 1 is 1");
    assert_refused(try_load(sparse("", "5122", 0, 1), NULL), REEL_ERROR_FORMAT, "unsigned");
}

TEST(a_glb_that_is_cut_anywhere_is_refused)
{
    blob file = glb(interleaved().data, INTERLEAVED);
    for (file.size--; file.size >= 4; file.size--)
        assert_refused(try_load(file, NULL), REEL_ERROR_FORMAT, "cut short");
}

TEST(faults_of_the_container_are_named)
{
    blob file = glb(interleaved().data, INTERLEAVED);
    assert_refused(try_load(replaced(file, "JSON", "XSON"), NULL), REEL_ERROR_FORMAT,
                   "no JSON chunk");
    assert_refused(try_load(replaced(file, "BIN", "BAN"), NULL), REEL_ERROR_FORMAT,
                   "has no \"uri\"");
    assert_refused(try_load(replaced(file, "glTF\2", "glTF\1"), NULL), REEL_ERROR_UNSUPPORTED,
                   "GLB version 1");
    assert_refused(try_load(replaced(file, "'2.0'", "'1.0'"), NULL), REEL_ERROR_UNSUPPORTED,
                   "glTF 1.0");
    assert_refused(try_load(replaced(file, ": 36}", ": 99}"), NULL), REEL_ERROR_FORMAT,
                   "/buffers/0: its data is cut short");
    assert_refused(try_load(json("{'asset': {'version': '2.1', 'minVersion': '2.1'}}"), NULL),
                   REEL_ERROR_UNSUPPORTED, "newer glTF");
    blob_add(&file, "\r\n", 2);
    load_with_warning(file, "2 bytes after the stated end");
    file.data[15] = 1;
    assert_refused(try_load(file, NULL), REEL_ERROR_FORMAT, "the chunk at byte 12 runs past");
}

TEST(a_required_extension_matters_only_where_it_touches_animation)
{
    const blob harmless =
        json("'extensionsRequired': ['KHR_draco_mesh_compression', 'KHR_texture_basisu'], %s",
             interleaved().data);
    load(glb(harmless.data, INTERLEAVED));
    const blob unknown = replaced(harmless, "KHR_texture_basisu", "ACME_zip");
    load_with_warning(glb(unknown.data, INTERLEAVED), "ACME_zip is unknown");
    const blob zipped =
        replaced(unknown, "'buffer': 0", "'buffer': 0, 'extensions': {'ACME_zip': {}}");
    assert_refused(try_load(glb(zipped.data, INTERLEAVED), NULL), REEL_ERROR_UNSUPPORTED,
                   "/bufferViews/0: needs the extension ACME_zip");
}

/* The binary chunk holds two times, and then the compressed bytes of view 1. */
static blob compressed(const char *codec, const char *output, const char *channel,
                       const void *bytes, size_t size)
{
    const blob members =
        json(TWO_WEIGHTS ", 'bufferViews': [{'buffer': 0, 'byteLength': 8},"
                         "{'buffer': 1, 'byteLength': 24, 'extensions': {'EXT_meshopt_compression':"
                         "{'buffer': 0, 'byteOffset': 8, 'byteLength': %zu, %s}}}]",
             size, codec);
    const blob binary = after_times(bytes, size);
    return glb(clip(members.data, json(TWO_TIMES ", {'bufferView': 1, %s}", output).data, "LINEAR",
                    channel),
               binary.data, binary.size);
}

#define VECTORS "'type': 'VEC3', 'count': 2, 'componentType': 5126"
#define VECTOR_CODEC "'mode': 'ATTRIBUTES', 'count': 2, 'byteStride': 12"

#ifdef REEL_HAVE_MESHOPTIMIZER

static reel_document *load_encoded(const char *codec, const char *output, const char *channel,
                                   const void *elements, size_t stride)
{
    unsigned char bytes[1024];
    const size_t size = meshopt_encodeVertexBuffer(bytes, sizeof bytes, elements, 2, stride);
    return load(compressed(codec, output, channel, bytes, size));
}

TEST(compressed_floats_are_decoded)
{
    assert_plays(load_encoded(VECTOR_CODEC, VECTORS, ON_NODE(0, scale),
                              (const float[]){1, 2, 3, 3, 4, 5}, 12),
                 0, 0.5, "n", "scale", FLOATS(2, 3, 4));
}

/* Each word is a signed exponent of two in its top byte, and a mantissa. */
TEST(the_exponential_filter_is_applied)
{
    const uint32_t words[] = {0xFF000003, 0x02000001, 0x00FFFFFE, 0, 0, 0};
    assert_plays(load_encoded(VECTOR_CODEC ", 'filter': 'EXPONENTIAL'", VECTORS, ON_NODE(0, scale),
                              words, 12),
                 0, 0, "n", "scale", FLOATS(1.5F, 4, -2));
}

/* The low two bits of the fourth number tell which component is the largest, and is left out. */
TEST(the_quaternion_filter_is_applied)
{
    const int16_t numbers[] = {0, 0, 0, 0x7FFD, 0, 0, 0, 0x7FFF};
    assert_plays(
        load_encoded("'mode': 'ATTRIBUTES', 'count': 2, 'byteStride': 8, 'filter': 'QUATERNION'",
                     "'type': 'VEC4', 'count': 2, 'componentType': 5122, 'normalized': true",
                     ON_NODE(0, rotation), numbers, 8),
        0, 0, "n", "rotation", FLOATS(0, 1, 0, 0));
}

/* The middle of the octahedron's map is the z axis. */
TEST(the_octahedral_filter_is_applied)
{
    const int8_t numbers[] = {0, 0, 63, 0, 0, 0, 63, 0};
    assert_plays(
        load_encoded("'mode': 'ATTRIBUTES', 'count': 2, 'byteStride': 4, 'filter': 'OCTAHEDRAL'",
                     "'type': 'VEC4', 'count': 2, 'componentType': 5120, 'normalized': true",
                     ON_NODE(0, rotation), numbers, 4),
        0, 0, "n", "rotation", FLOATS(0, 0, 1, 0));
}

TEST_LOOP(both_index_codecs_are_decoded, 2)
{
    const unsigned indices[] = {0, 1, 2, 3, 4, 5};
    unsigned char bytes[256];
    const size_t size = iteration ? meshopt_encodeIndexBuffer(bytes, sizeof bytes, indices, 6)
                                  : meshopt_encodeIndexSequence(bytes, sizeof bytes, indices, 6);
    const blob codec =
        json("'mode': '%s', 'count': 6, 'byteStride': 2", iteration ? "TRIANGLES" : "INDICES");
    assert_plays(load(compressed(codec.data, "'type': 'VEC3', 'count': 2, 'componentType': 5123",
                                 ON_NODE(0, scale), bytes, size)),
                 0, 1, "n", "scale", FLOATS(3, 4, 5));
}

/* The decoders would abort on all but the first. */
static const char *const bad_codecs[][2] = {
    {VECTOR_CODEC, "the compressed data is damaged"},
    {"'mode': 'ATTRIBUTES', 'count': 2, 'byteStride': 6", "cannot have 2 elements of 6 bytes"},
    {"'mode': 'ATTRIBUTES', 'count': 2, 'byteStride': 260", "/byteStride: must be"},
    {VECTOR_CODEC ", 'filter': 'QUATERNION'", "cannot have"},
    {VECTOR_CODEC ", 'filter': 'OCTAHEDRAL'", "cannot have"},
    {"'mode': 'TRIANGLES', 'count': 4, 'byteStride': 2", "cannot have"},
    {"'mode': 'INDICES', 'count': 4, 'byteStride': 8", "cannot have"},
};

TEST_LOOP(bad_compressed_data_is_refused, COUNT_OF(bad_codecs))
{
    assert_refused(
        try_load(compressed(bad_codecs[iteration][0], VECTORS, ON_NODE(0, scale), "\xA0 junk", 6),
                 NULL),
        REEL_ERROR_FORMAT, bad_codecs[iteration][1]);
}

TEST(a_few_compressed_bytes_cannot_claim_gigabytes)
{
    assert_refused(
        try_load(compressed("'mode': 'ATTRIBUTES', 'count': 4000000000, 'byteStride': 256", VECTORS,
                            ON_NODE(0, scale), "\xA0", 1),
                 NULL),
        REEL_ERROR_LIMIT, "decoded_allowance");
}

#else

TEST(an_absent_codec_is_an_error_and_not_zeros)
{
    blob file = compressed(VECTOR_CODEC, VECTORS, ON_NODE(0, scale), "\xA0", 1);
    file = replaced(file, "'version': '2.0'}, 'buffers': [{'byteLength': 9}]",
                    "'version':'2.0'},'buffers':[{'byteLength':9}, {}]");
    assert_refused(try_load(file, NULL), REEL_ERROR_UNSUPPORTED, "without meshoptimizer");
}

#endif
