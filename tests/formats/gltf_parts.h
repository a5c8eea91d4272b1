/* Pieces of glTF for tests to put together. Accessors read from view 0, at a byte offset. */
#ifndef TESTS_FORMATS_GLTF_PARTS_H
#define TESTS_FORMATS_GLTF_PARTS_H

#include "tests/formats/support.h"

#define ACCESSOR(type, count, offset, component, more)                                   \
    "{'bufferView': 0, 'type': '" #type "', 'count': " #count ", 'byteOffset': " #offset \
    ", 'componentType': " #component more "}"
#define FLOAT_ACCESSOR(type, count, offset) ACCESSOR(type, count, offset, 5126, "")

/* Two keys, whose times are the buffer's first two floats. */
#define TWO_TIMES FLOAT_ACCESSOR(SCALAR, 2, 0)

#define ON_NODE(node, path) "{'sampler': 0, 'target': {'node': " #node ", 'path': '" #path "'}}"
#define ON_POINTER(pointer)                                        \
    "{'sampler': 0, 'target': {'path': 'pointer', 'extensions': {" \
    "'KHR_animation_pointer': {'pointer': '" pointer "'}}}}"

#define ONE_NODE "'nodes': [{'name': 'n'}]"

/* The members of a file with one animation, whose sampler is from accessor 0 to accessor 1. */
static inline const char *clip(const char *members, const char *accessors,
                               const char *interpolation, const char *channels)
{
    return json("%s, 'accessors': [%s], 'animations': [{'channels': [%s],"
                "'samplers': [{'input': 0, 'output': 1, 'interpolation': '%s'}]}]",
                members, accessors, channels, interpolation)
        .data;
}

#define BINARY(...) (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__})

#endif
