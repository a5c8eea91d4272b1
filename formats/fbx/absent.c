/* What a build without assimp says of an FBX file. */
#include "formats/fbx/fbx.h"

void reel_fbx_import(const reel_place *file, reel_bytes bytes, const reel_import_options *options)
{
    (void)bytes, (void)options;
    reel_refuse(file, REEL_ERROR_UNSUPPORTED,
                "this is FBX, and libreel was built without assimp, which reads it");
}
