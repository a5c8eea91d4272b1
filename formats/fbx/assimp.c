/* Loads assimp, and has it parse a file's bytes. */
#include "formats/fbx/assimp.h"

#include <assimp/cimport.h>
#include <assimp/config.h>

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>

typedef struct assimp_calls {
    __typeof__(aiCreatePropertyStore) *aiCreatePropertyStore;
    __typeof__(aiSetImportPropertyInteger) *aiSetImportPropertyInteger;
    __typeof__(aiImportFileFromMemoryWithProperties) *aiImportFileFromMemoryWithProperties;
    __typeof__(aiReleasePropertyStore) *aiReleasePropertyStore;
    __typeof__(aiGetErrorString) *aiGetErrorString;
    __typeof__(aiReleaseImport) *aiReleaseImport;
} assimp_calls;

#define FIND(library, calls, name) \
    ((calls)->name = __extension__(__typeof__((calls)->name)) dlsym(library, #name))

static bool find_calls(void *library, assimp_calls *calls)
{
    return library && FIND(library, calls, aiCreatePropertyStore) &&
           FIND(library, calls, aiSetImportPropertyInteger) &&
           FIND(library, calls, aiImportFileFromMemoryWithProperties) &&
           FIND(library, calls, aiReleasePropertyStore) && FIND(library, calls, aiGetErrorString) &&
           FIND(library, calls, aiReleaseImport);
}

static const struct aiScene *parse(const reel_place *file, const assimp_calls *assimp,
                                   reel_bytes bytes)
{
    /* With pivots preserved, assimp adds helper nodes and misplaces the joints of real files. */
    static const char *const switched_off[] = {
        AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, AI_CONFIG_IMPORT_FBX_READ_MATERIALS,
        AI_CONFIG_IMPORT_FBX_READ_TEXTURES, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES};
    /* assimp keeps its last error in one string for the whole process. */
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

    struct aiPropertyStore *settings = assimp->aiCreatePropertyStore();
    for (size_t i = 0; i < sizeof switched_off / sizeof *switched_off; i++)
        assimp->aiSetImportPropertyInteger(settings, switched_off[i], 0);
    assimp->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    pthread_mutex_lock(&one_at_a_time);
    const struct aiScene *scene = assimp->aiImportFileFromMemoryWithProperties(
        (const char *)bytes.data, (unsigned)bytes.size, 0, "fbx", settings);
    if (!scene)
        reel_refuse(file,
                    strstr(assimp->aiGetErrorString(), "bad_alloc") ? REEL_ERROR_MEMORY
                                                                    : REEL_ERROR_FORMAT,
                    "assimp cannot read this FBX file: %.300s", assimp->aiGetErrorString());
    pthread_mutex_unlock(&one_at_a_time);
    assimp->aiReleasePropertyStore(settings);
    return scene;
}

reel_assimp_scene reel_assimp_read_fbx(const reel_place *file, reel_bytes bytes)
{
    const int mode = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE;
    reel_assimp_scene read = {.library = dlopen(REEL_ASSIMP_FOLDER "/" REEL_ASSIMP_LIBRARY, mode)};
    if (!read.library)
        read.library = dlopen(REEL_ASSIMP_LIBRARY, mode);
    assimp_calls assimp;
    if (!find_calls(read.library, &assimp)) {
        reel_refuse(file, REEL_ERROR_UNSUPPORTED,
                    "reading FBX needs " REEL_ASSIMP_LIBRARY ", which cannot be loaded");
    } else if (bytes.size > UINT_MAX) {
        reel_refuse(file, REEL_ERROR_LIMIT, "assimp reads at most 4 GiB");
    } else {
        read.scene = parse(file, &assimp, bytes);
        read.release = assimp.aiReleaseImport;
    }
    return read;
}

void reel_assimp_release(reel_assimp_scene *read)
{
    if (read->scene)
        read->release(read->scene);
    if (read->library)
        (void)dlclose(read->library);
}
