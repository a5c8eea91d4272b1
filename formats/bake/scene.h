/* A glTF scene that is being put together. Its JSON is Jansson's, so that the objects of the source
 * files can be moved into it whole, with only their indexes changed. */
#ifndef REEL_FORMATS_BAKE_SCENE_H
#define REEL_FORMATS_BAKE_SCENE_H

#include "formats/bake/bake.h"
#include "formats/gltf/gltf.h"

enum {
    REEL_GLTF_UNSIGNED_BYTE = 5121,
    REEL_GLTF_FLOAT = 5126
};

/* glTF's lists. Those before REEL_LIST_ACCESSORS are copied whole from a source. */
typedef enum reel_list {
    REEL_LIST_SAMPLERS,
    REEL_LIST_IMAGES,
    REEL_LIST_TEXTURES,
    REEL_LIST_MATERIALS,
    REEL_LIST_VARIANTS,
    REEL_LIST_MESHES,
    REEL_LIST_SKINS,
    REEL_LIST_CAMERAS,
    REEL_LIST_LIGHTS,
    REEL_LIST_ACCESSORS,
    REEL_LIST_VIEWS,
    REEL_LIST_BUFFERS,
    REEL_LIST_NODES,
    REEL_LIST_SCENES,
    REEL_LIST_ANIMATIONS,
    REEL_LISTS
} reel_list;

/* Where a list is: at the root, or in one of the root's extensions. */
typedef struct reel_list_home {
    const char *name, *extension;
} reel_list_home;

extern const reel_list_home reel_list_homes[REEL_LISTS];

typedef struct reel_scene_node {
    const char *name;    /* As its source has it; "" for none, and NULL if it has no source. */
    size_t mesh_holder;  /* The node that has its mesh: itself, or a child that scales the mesh. */
    bool has_content;    /* A source has given it a mesh, a camera or the like. */
    bool has_its_scenes; /* As a root, it is not to be added to the default scene. */
} reel_scene_node;

/* An object of the scene that stands for a target. */
typedef struct reel_scene_object {
    reel_target target;
    reel_list list;
    size_t index;
} reel_scene_object;

/* What a channel's target says of a property. */
typedef struct reel_scene_channel {
    size_t node;
    const char *path; /* NULL for a pointer. */
    const char *pointer;
} reel_scene_channel;

typedef struct reel_scene {
    reel_baker *baker;
    const reel_place *place;
    json_t *root;
    json_t *lists[REEL_LISTS];
    json_t *extensions; /* Maps each one that is used to whether it is required. */
    size_t default_scene;
    reel_byte_array binary;
    reel_scene_node *nodes;
    REEL_ARRAY(reel_scene_object) objects; /* Other than nodes. */
    reel_table carried_skins;
    REEL_ARRAY(reel_scene_channel) channels;
    reel_table channels_by_property;
    reel_table inputs_by_hash; /* The accessors of key times, which curves share. */
} reel_scene;

/* scene.c. Each takes the reference to `value`, where NULL means that memory ran out. */

void reel_scene_set(const reel_scene *scene, json_t *object, const char *key, json_t *value);

/* Yields the index of `value`. */
size_t reel_scene_append(const reel_scene *scene, json_t *array, json_t *value);

/* An object's member, which is first made with `create` if it is absent. */
json_t *reel_scene_member(const reel_scene *scene, json_t *object, const char *key,
                          json_t *(*create)(void));

json_t *reel_scene_index(size_t index);
json_t *reel_scene_floats(const float *floats, size_t count);
void reel_scene_use_extension(const reel_scene *scene, const char *name, bool is_required);

/* Makes room at the end of the binary chunk, at `remainder` past a multiple of four, and sets a
 * view, or its compression extension, to it. NULL once the bake has failed. */
unsigned char *reel_scene_add_bytes(reel_scene *scene, json_t *range, size_t size,
                                    size_t remainder);

/* Adds floats, `width` to an element, as an accessor of this component type, and yields its index.
 */
size_t reel_scene_add_accessor(reel_scene *scene, const float *floats, size_t count, size_t width,
                               int component_type);

/* sources.c */

/* Brings in what the document's glTF sources hold besides animation. */
void reel_scene_add_sources(reel_scene *scene);

/* copy.c */

/* One source file, while it is being copied. */
typedef struct reel_scene_source {
    reel_scene *scene;
    reel_gltf gltf;
    const char *prefix;
    float scale;              /* What the document has multiplied its lengths by. */
    size_t *nodes;            /* For each of its own, the scene's index, or SIZE_MAX. */
    size_t first[REEL_LISTS]; /* The lengths of the scene's lists before it. */
    size_t
        *copies[REEL_LISTS]; /* For accessors, views and buffers: an index plus one, once copied. */
} reel_scene_source;

/* One of the source's lists. It has no value if the file has none. */
reel_place reel_scene_source_list(const reel_scene_source *source, reel_list list);

/* Appends its lists to the scene's, with the data that they need, and renumbers its own nodes'
 * references. A failure leaves the scene's lists longer. */
void reel_scene_copy(reel_scene_source *source);

/* Whether we know where all of an extension's indexes are, as copying it needs. */
bool reel_scene_can_copy_extension(const char *name);

/* channels.c */

/* Finds the place of each property that has one in the scene, and writes its base there. */
void reel_scene_find_channels(reel_scene *scene);

/* NULL for a property that has none. */
const reel_scene_channel *reel_scene_channel_of(const reel_scene *scene, reel_property property);

/* animation.c */

void reel_scene_add_animation(reel_scene *scene, reel_baked_clip *clip);

#endif
