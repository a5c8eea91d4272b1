/* Brings a glTF file's nodes, skins and animations into the document that is being loaded. */
#ifndef REEL_FORMATS_GLTF_IMPORT_H
#define REEL_FORMATS_GLTF_IMPORT_H

#include "formats/model/model.h"

typedef struct reel_gltf_parts {
    reel_bytes json;
    reel_bytes binary; /* The buffer without a URI, if there is one. */
    bool is_binary;
} reel_gltf_parts;

/* The chunks of a .glb. For any other file, `json` is all of it. */
reel_gltf_parts reel_gltf_split(const reel_place *file, reel_bytes bytes);

/* How much there is to parse: a .glb's first chunk, or all of any other file. */
size_t reel_gltf_json_size(reel_bytes bytes);

void reel_gltf_import(const reel_place *file, reel_bytes binary,
                      const reel_import_options *options);

#endif
