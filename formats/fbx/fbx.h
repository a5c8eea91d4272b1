/* FBX, through assimp. */
#ifndef REEL_FORMATS_FBX_FBX_H
#define REEL_FORMATS_FBX_FBX_H

#include "formats/model/model.h"

/* Brings in the nodes, and each take as a sequence. A build without assimp refuses. */
void reel_fbx_import(const reel_place *file, reel_bytes bytes, const reel_import_options *options);

#endif
