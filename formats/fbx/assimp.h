/* Calling assimp. It is large and needs the C++ library, so it is loaded only to read a file. */
#ifndef REEL_FORMATS_FBX_ASSIMP_H
#define REEL_FORMATS_FBX_ASSIMP_H

#include "formats/io/loader.h"

#include <assimp/scene.h>

typedef struct reel_assimp_scene {
    const struct aiScene *scene; /* NULL if the file is refused. */
    void *library;
    void (*release)(const struct aiScene *scene);
} reel_assimp_scene;

/* The caller calls reel_assimp_release(), whatever the result. */
reel_assimp_scene reel_assimp_read_fbx(const reel_place *file, reel_bytes bytes);
void reel_assimp_release(reel_assimp_scene *read);

#endif
