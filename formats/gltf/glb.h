/* The binary container: a header, a JSON chunk and a binary chunk, all little-endian. */
#ifndef REEL_FORMATS_GLTF_GLB_H
#define REEL_FORMATS_GLTF_GLB_H

#include "formats/io/loader.h"

static inline uint32_t reel_little_endian(const unsigned char *bytes, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

static inline void reel_put_little_endian(unsigned char bytes[4], uint32_t value)
{
    for (size_t i = 0; i < 4; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
}

static inline float reel_little_endian_float(const unsigned char bytes[4])
{
    const uint32_t bits = reel_little_endian(bytes, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void reel_put_little_endian_float(unsigned char bytes[4], float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    reel_put_little_endian(bytes, bits);
}

/* The size of `binary` is a multiple of four. */
reel_status reel_glb_write(reel_bytes json, reel_bytes binary, reel_writer writer,
                           reel_error *error);

#endif
