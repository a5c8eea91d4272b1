/* What the parts of the glTF importer share. Data is read only when an animation or a skin needs
 * it, so meshes and images cost nothing, and their extensions do not matter. */
#ifndef REEL_FORMATS_GLTF_GLTF_H
#define REEL_FORMATS_GLTF_GLTF_H

#include "formats/gltf/import.h"

enum {
    /* Holds a JSON pointer of a few fixed words and an index. */
    REEL_GLTF_POINTER_ROOM = 64
};

/* The fields that any glTF object may have. They end a list of words. */
#define REEL_GLTF_COMMON_FIELDS "extensions", "extras", NULL

typedef struct reel_gltf_node {
    reel_imported_node imported;
    bool has_parent;
    size_t next_mesh_user; /* See first_mesh_users. */
} reel_gltf_node;

/* Key times, in order. */
typedef struct reel_gltf_times {
    const reel_ticks *ticks;
    reel_rate_set rates; /* Those that have a frame at each. */
} reel_gltf_times;

typedef struct reel_gltf {
    const reel_place *file;
    reel_document *document;
    const reel_import_options *options;
    reel_bytes binary;
    reel_place buffers, views, accessors, meshes, nodes;

    /* Each is filled in when it is first needed. */
    reel_bytes *buffer_bytes;
    reel_bytes *view_bytes;
    reel_gltf_times *accessor_times;

    reel_gltf_node *node_states;
    /* For each mesh, a list of the nodes that take their weights from it. Each link is a node's
     * index plus one. */
    size_t *first_mesh_users;

    reel_float_array floats;     /* The accessor that was read last. */
    reel_float_array rearranged; /* Values made from those, or from JSON. */
} reel_gltf;

/* import.c */

/* Prepares to read a parsed file's data. The caller calls reel_gltf_close(). */
reel_gltf reel_gltf_open(const reel_place *file, reel_bytes binary,
                         const reel_import_options *options);
void reel_gltf_close(reel_gltf *gltf);

/* The object in `list` that `index` refers to. It has no value if that is refused. */
reel_place reel_gltf_follow(const reel_place *index, const reel_place *list);

/* Checks an object that bears on animation: its fields, and that we can read its extensions. */
bool reel_gltf_check_object(const reel_gltf *gltf, const reel_place *object, reel_words fields);

/* A JSON pointer as an origin. It would be ambiguous among several files, and is left out there. */
static inline const char *reel_gltf_origin(const reel_gltf *gltf, const char *pointer)
{
    return gltf->options->role == REEL_SOURCE_DOCUMENT ? pointer : NULL;
}

/* buffer.c */

/* A view's compression extension. It has no value if there is none. */
reel_place reel_gltf_view_codec(const reel_place *extensions);

/* Whether a compressed view also points at a plain copy, for readers without the codec. */
bool reel_gltf_has_plain_copy(const reel_gltf *gltf, const reel_place *view);

/* The bytes that a view, or its compression extension, points at. */
reel_bytes reel_gltf_range_bytes(reel_gltf *gltf, const reel_place *range);

/* The content of a buffer view, decompressed. */
reel_bytes reel_gltf_view_bytes(reel_gltf *gltf, const reel_place *view);

/* meshopt.c */

bool reel_meshopt_is_built(void);

/* Whether the data is in an encoding that came after this build's meshoptimizer. */
bool reel_meshopt_is_too_new(const reel_place *extension, reel_bytes compressed);

reel_bytes reel_meshopt_decode(const reel_place *extension, reel_bytes compressed);

/* accessor.c */

typedef struct reel_gltf_accessor {
    reel_place place;
    size_t count;
    size_t rows, columns; /* A vector is one column. */
    int component_type;
    bool normalized;
} reel_gltf_accessor;

/* The accessor that `index` refers to. Check reel_ok() before using it. */
reel_gltf_accessor reel_gltf_accessor_at(const reel_gltf *gltf, const reel_place *index);

/* Its elements as finite floats, good until the next call; NULL if they are refused. */
const float *reel_gltf_accessor_floats(reel_gltf *gltf, const reel_gltf_accessor *accessor);

/* Its elements as times, which last as long as the load. Check reel_ok() before using them. */
reel_gltf_times reel_gltf_accessor_times(reel_gltf *gltf, const reel_gltf_accessor *accessor);

/* node.c */

void reel_gltf_import_nodes(reel_gltf *gltf);

/* A node's translation, rotation or scale, for `channel` to animate. */
reel_property reel_gltf_transform_property(reel_gltf *gltf, const reel_place *channel, size_t node,
                                           const char *name);

/* skin.c */

void reel_gltf_import_skins(reel_gltf *gltf);

/* pointer.c */

#define REEL_GLTF_WHOLE_VALUE (-1)

/* What a channel animates. */
typedef struct reel_gltf_channel_target {
    reel_property property; /* Zero if the channel is skipped. */
    int32_t component;      /* Or REEL_GLTF_WHOLE_VALUE. */
    size_t first_mesh_user; /* For a mesh's weights. */
} reel_gltf_channel_target;

/* `first` is the channel's first value, which stands in where the file gives no base. */
reel_gltf_channel_target reel_gltf_resolve_pointer(reel_gltf *gltf, const reel_place *place,
                                                   const char *pointer, reel_value first);

/* defaults.c */

/* What glTF and its extensions give the property at `pointer` if a file leaves it out; no value if
 * they give none. */
reel_value reel_gltf_default(const char *pointer);

/* animation.c */

void reel_gltf_import_animations(reel_gltf *gltf);

/* sampler.c */

typedef struct reel_gltf_sampler {
    reel_place place;
    reel_gltf_accessor input, output;
    reel_interp interp;
    uint32_t components; /* Floats in one value. */
} reel_gltf_sampler;

/* Check reel_ok() before using it. */
reel_gltf_sampler reel_gltf_sampler_at(const reel_gltf *gltf, const reel_place *index,
                                       const reel_place *samplers);

/* Good until the next accessor is read. */
reel_value reel_gltf_sampler_first(reel_gltf *gltf, const reel_gltf_sampler *sampler);

/* Fills a channel whose property has the value `base`, and yields its key times. */
reel_gltf_times reel_gltf_sampler_import(reel_gltf *gltf, const reel_gltf_sampler *sampler,
                                         reel_value base, reel_channel channel);

#endif
