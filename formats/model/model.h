/* What every importer does alike: it names things, adds nodes, and picks the clips to bring in. */
#ifndef REEL_FORMATS_MODEL_MODEL_H
#define REEL_FORMATS_MODEL_MODEL_H

#include "formats/json/read.h"
#include "formats/model/transform.h"

enum {
    /* What a node or a track counts toward the limit on decoded bytes, besides its data. */
    REEL_OBJECT_BYTES = 512,
    /* What a key counts, besides its values. */
    REEL_KEY_BYTES = 64
};

/* How a file comes into the document. */
typedef struct reel_import_options {
    reel_source_role role;   /* As the whole document, or as a copied or linked import. */
    const char *prefix;      /* Goes before every name that is taken from the file. */
    reel_target parent;      /* Optional: for its root nodes. */
    const reel_place *clips; /* Maps new names to animations; NULL takes them all. */
    const char *extra;       /* Optional: for each new sequence. */
} reel_import_options;

/* names.c */

/* Most formats let names repeat or be empty, and a document does not. An item keeps its name if it
 * is the first to have it. Others get "name#index" or "noun#index". */
void reel_names_make_unique(const reel_place *place, const char **names, size_t count,
                            const char *noun);

/* The same for the "name" fields of a JSON array's items. NULL once the load has failed. */
const char **reel_names_of_items(const reel_place *list, const char *noun);

/* A name as the document has it. */
const char *reel_import_name(const reel_place *place, const reel_import_options *options,
                             const char *name);

/* node.c */

typedef struct reel_imported_node {
    reel_target target;
    bool was_imported; /* By an earlier import, whose hierarchy stands. */
} reel_imported_node;

/* A target that has the name already becomes the node, and keeps all that it has. A new one has the
 * fixed `matrix`, or with NULL the properties of `rest`. `origin` may be NULL. */
reel_imported_node reel_import_node(const reel_place *place, const char *name, const char *origin,
                                    const reel_trs *rest, const float *matrix);

/* Does nothing for a zero parent, or to a node that has its place in the hierarchy. */
void reel_import_parent(const reel_place *place, reel_imported_node child, reel_target parent);

/* Gives a target a property, unless it has one of that name, and yields it. */
reel_property reel_import_property(const reel_place *place, reel_target target, const char *name,
                                   const char *origin, reel_value value);

/* The same for a translation, a rotation and a scale. `origin` is the node's. */
void reel_import_transform(const reel_place *place, reel_target target, const char *origin,
                           const reel_trs *rest);

/* clip.c */

typedef void reel_clip_importer(void *context, size_t index, const char *name);

/* Calls `import` for each clip that the options choose, with the name that it is to have.
 * `names` are the file's own, made unique. */
void reel_import_clips(const reel_place *place, const reel_import_options *options,
                       const char *const *names, size_t count, reel_clip_importer *import,
                       void *context);

/* Adds a property track with one section, and yields the section's values. */
reel_channel reel_import_track(const reel_place *place, reel_sequence sequence,
                               const reel_track_desc *desc);

/* rate.c */

/* The frame rates in common use, the likeliest first. The list ends with a zeroed one. */
extern const reel_ratio reel_common_rates[];

/* The number of the frame that is nearest to a time. */
int64_t reel_nearest_frame(double seconds, reel_ratio rate);

bool reel_is_on_frame(reel_ticks time, reel_ratio rate);

/* A set of common rates, a bit each. */
typedef uint32_t reel_rate_set;

#define REEL_ALL_RATES UINT32_MAX

/* Those of `rates` that have a frame at each of the times. */
reel_rate_set reel_rates_with_frames_at(reel_rate_set rates, const reel_ticks *times, size_t count);

/* The likeliest of `rates`, or `fallback` if there is none. */
reel_ratio reel_likeliest_rate(reel_rate_set rates, reel_ratio fallback);

#endif
