/* Takes a .glb apart, and puts one together. */
#include "formats/gltf/glb.h"

#include "formats/gltf/import.h"
#include "lib/support/error.h"

enum {
    WORD = 4,
    HEADER_SIZE = 3 * WORD,
    CHUNK_HEADER_SIZE = 2 * WORD,
    VERSION = 2,
    MAGIC = 0x46546C67,       /* "glTF" */
    JSON_CHUNK = 0x4E4F534A,  /* "JSON" */
    BINARY_CHUNK = 0x004E4942 /* "BIN" */
};

static uint32_t word_at(reel_bytes bytes, size_t offset)
{
    return reel_little_endian(bytes.data + offset, WORD);
}

/* The length that the header states, or zero if it is refused. */
static size_t read_header(const reel_place *file, reel_bytes bytes)
{
    if (bytes.size < HEADER_SIZE) {
        REEL_MALFORMED(file, "the file is cut short, within its GLB header");
        return 0;
    }
    const unsigned version = word_at(bytes, WORD);
    const size_t length = word_at(bytes, 2 * WORD);
    if (version != VERSION)
        reel_refuse(file, REEL_ERROR_UNSUPPORTED, "this is GLB version %u, and only 2 can be read",
                    version);
    else if (length > bytes.size)
        REEL_MALFORMED(file, "the file is cut short: it has %zu of the %zu bytes that it states",
                       bytes.size, length);
    else if (length < bytes.size)
        reel_warn(file, "%zu bytes after the stated end are ignored", bytes.size - length);
    return reel_ok(file) ? length : 0;
}

reel_gltf_parts reel_gltf_split(const reel_place *file, reel_bytes bytes)
{
    if (bytes.size < WORD || word_at(bytes, 0) != MAGIC)
        return (reel_gltf_parts){.json = bytes};
    reel_gltf_parts parts = {.is_binary = true};
    const size_t length = read_header(file, bytes);
    for (size_t at = HEADER_SIZE; at + CHUNK_HEADER_SIZE <= length;) {
        const reel_bytes chunk = {bytes.data + at + CHUNK_HEADER_SIZE, word_at(bytes, at)};
        const uint32_t type = word_at(bytes, at + WORD);
        if (chunk.size > length - at - CHUNK_HEADER_SIZE) {
            REEL_MALFORMED(file, "the chunk at byte %zu runs past the end of the file", at);
            break;
        }
        if (type == JSON_CHUNK && !parts.json.data)
            parts.json = chunk;
        else if (type == BINARY_CHUNK && !parts.binary.data)
            parts.binary = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!parts.json.data)
        REEL_MALFORMED(file, "the GLB file has no JSON chunk");
    return parts;
}

size_t reel_gltf_json_size(reel_bytes bytes)
{
    const bool starts_with_json = bytes.size >= HEADER_SIZE + CHUNK_HEADER_SIZE &&
                                  word_at(bytes, 0) == MAGIC &&
                                  word_at(bytes, HEADER_SIZE + WORD) == JSON_CHUNK;
    const size_t stated = starts_with_json ? word_at(bytes, HEADER_SIZE) : SIZE_MAX;
    return stated < bytes.size ? stated : bytes.size;
}

static bool write_word(reel_writer writer, size_t value)
{
    unsigned char bytes[WORD];
    reel_put_little_endian(bytes, (uint32_t)value);
    return writer.write(writer.context, (const char *)bytes, WORD);
}

static size_t chunk_size(reel_bytes content)
{
    return content.size > 0 ? CHUNK_HEADER_SIZE + reel_align_up(content.size, WORD) : 0;
}

static bool write_chunk(reel_writer writer, uint32_t type, reel_bytes content)
{
    const size_t padding = reel_align_up(content.size, WORD) - content.size;
    return content.size == 0 ||
           (write_word(writer, content.size + padding) && write_word(writer, type) &&
            writer.write(writer.context, (const char *)content.data, content.size) &&
            (padding == 0 || writer.write(writer.context, "   ", padding)));
}

reel_status reel_glb_write(reel_bytes json, reel_bytes binary, reel_writer writer,
                           reel_error *error)
{
    const uint64_t length = (uint64_t)HEADER_SIZE + chunk_size(json) + chunk_size(binary);
    if (length > UINT32_MAX)
        return REEL_FAIL(error, REEL_ERROR_LIMIT, "a .glb file cannot hold more than 4 GiB");
    if (write_word(writer, MAGIC) && write_word(writer, VERSION) &&
        write_word(writer, (size_t)length) && write_chunk(writer, JSON_CHUNK, json) &&
        write_chunk(writer, BINARY_CHUNK, binary))
        return REEL_OK;
    return REEL_FAIL(error, REEL_ERROR_IO, "the writer failed");
}
