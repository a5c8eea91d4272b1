/* Brings a glTF file's nodes, skins and animations into the document that is being loaded. */
#ifndef REEL_FORMATS_GLTF_IMPORT_H
#define REEL_FORMATS_GLTF_IMPORT_H

#include "formats/json/read.h"

typedef struct reel_gltf_parts {
    reel_bytes json;
    reel_bytes binary; /* The buffer without a URI, if there is one. */
    bool is_binary;
} reel_gltf_parts;

/* The chunks of a .glb. Any other file is all JSON. */
reel_gltf_parts reel_gltf_split(const reel_place *file, reel_bytes bytes);

/* How a sequence file wants its clips. */
typedef struct reel_gltf_choices {
    bool is_part;            /* Of a sequence file, and not the whole document. */
    const char *prefix;      /* Goes before every name that is taken from the glTF file. */
    reel_target parent;      /* Optional: for its root nodes. */
    const reel_place *clips; /* Maps new names to animations; NULL takes them all. */
    const char *extra;       /* Optional: for each new sequence. */
} reel_gltf_choices;

/* A node whose name a target has already is that target, which keeps all that it has. */
void reel_gltf_import(const reel_place *file, reel_bytes binary, const reel_gltf_choices *choices);

#endif
