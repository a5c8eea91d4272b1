/* Tells the formats apart by content, and hands a file to its importer. */
#ifndef REEL_FORMATS_IMPORT_IMPORT_H
#define REEL_FORMATS_IMPORT_IMPORT_H

#include "formats/io/uri.h"
#include "formats/model/model.h"

typedef enum reel_format {
    REEL_FORMAT_SEQUENCE,
    REEL_FORMAT_GLTF,
    REEL_FORMAT_BVH,
    REEL_FORMAT_FBX,
    REEL_FORMAT_OTIO
} reel_format;

typedef struct reel_file_content {
    reel_format format;
    reel_bytes data; /* What the importer needs besides the JSON. */
} reel_file_content;

/* Parses any JSON into `file->value`, for the caller to json_decref(), and notes the file as a
 * source of the document. Check reel_ok() before using the result. */
reel_file_content reel_file_identify(reel_place *file, reel_bytes bytes,
                                     const reel_import_options *options);

/* Brings in a file of any format but the sequence file. */
void reel_file_import(const reel_place *file, reel_file_content content,
                      const reel_import_options *options);

/* Both, for what a sequence file names at `place`. */
void reel_resource_import(const reel_place *place, reel_resource resource,
                          const reel_import_options *options);

#endif
