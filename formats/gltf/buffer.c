/* Buffers and their views. Each is read once, and every range is checked against real bytes. */
#include "formats/gltf/gltf.h"
#include "formats/io/uri.h"

static reel_words buffer_fields = {"uri", "byteLength", "name", REEL_GLTF_COMMON_FIELDS};
static reel_words view_fields = {"buffer", "byteOffset", "byteLength",           "byteStride",
                                 "target", "name",       REEL_GLTF_COMMON_FIELDS};

static reel_bytes read_buffer(const reel_gltf *gltf, const reel_place *buffer)
{
    const size_t length = reel_json_size(REEL_AT(buffer, "byteLength"));
    const reel_place uri = reel_json_member(buffer, "uri");
    reel_bytes bytes = {0};
    if (!reel_gltf_check_object(gltf, buffer, buffer_fields))
        return bytes;
    if (uri.value)
        bytes = reel_uri_read(&uri, reel_json_string(&uri)).bytes;
    else if (buffer->index == 0 && gltf->binary.data)
        bytes = gltf->binary;
    else
        REEL_MALFORMED(buffer, "has no \"uri\", and is not the binary chunk of a .glb");
    if (bytes.size < length)
        REEL_MALFORMED(buffer, "its data is cut short: it has %zu bytes, and byteLength is %zu",
                       bytes.size, length);
    return (reel_bytes){bytes.data, length};
}

reel_bytes reel_gltf_range_bytes(reel_gltf *gltf, const reel_place *range)
{
    const size_t offset = reel_json_size_or_zero(REEL_AT(range, "byteOffset"));
    const size_t length = reel_json_size(REEL_AT(range, "byteLength"));
    const reel_place buffer = reel_gltf_follow(REEL_AT(range, "buffer"), &gltf->buffers);
    if (!reel_ok(range))
        return (reel_bytes){0};
    reel_bytes *whole = &gltf->buffer_bytes[buffer.index];
    if (!whole->data)
        *whole = read_buffer(gltf, &buffer);
    if (offset > whole->size || length > whole->size - offset)
        REEL_MALFORMED(range, "%zu bytes from byte %zu do not fit in buffer %zu, which has %zu",
                       length, offset, buffer.index, whole->size);
    return reel_ok(range) ? (reel_bytes){whole->data + offset, length} : (reel_bytes){0};
}

bool reel_gltf_has_plain_copy(const reel_gltf *gltf, const reel_place *view)
{
    const reel_place buffer = reel_gltf_follow(REEL_AT(view, "buffer"), &gltf->buffers);
    return reel_json_has(&buffer, "uri") || (buffer.index == 0 && gltf->binary.data);
}

reel_place reel_gltf_view_codec(const reel_place *extensions)
{
    const reel_place codec = reel_json_member(extensions, "EXT_meshopt_compression");
    return codec.value ? codec : reel_json_member(extensions, "KHR_meshopt_compression");
}

static reel_bytes read_view(reel_gltf *gltf, const reel_place *view)
{
    const reel_place extensions = reel_json_member(view, "extensions");
    const reel_place codec = reel_gltf_view_codec(&extensions);
    if (!reel_gltf_check_object(gltf, view, view_fields))
        return (reel_bytes){0};
    if (!codec.value || (!reel_meshopt_is_built() && reel_gltf_has_plain_copy(gltf, view)))
        return reel_gltf_range_bytes(gltf, view);
    const reel_bytes compressed = reel_gltf_range_bytes(gltf, &codec);
    if (reel_meshopt_is_too_new(&codec, compressed) && reel_gltf_has_plain_copy(gltf, view))
        return reel_gltf_range_bytes(gltf, view);
    return reel_meshopt_decode(&codec, compressed);
}

reel_bytes reel_gltf_view_bytes(reel_gltf *gltf, const reel_place *view)
{
    if (!reel_ok(view))
        return (reel_bytes){0};
    reel_bytes *bytes = &gltf->view_bytes[view->index];
    if (!bytes->data)
        *bytes = read_view(gltf, view);
    return *bytes;
}
