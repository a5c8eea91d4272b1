/** @file
 * Linked imports: files whose nodes, skins and clips a document uses without owning them.
 * formats.h has the calls that read such files. Those here are for listing imports, and for a host
 * that reads a format of its own.
 *
 * What came from an import has its handle in its desc. It is read-only, as are the tracks and keys
 * of such a sequence, though the host may add properties of its own to such a target. What the file
 * no longer has, but something still refers to, stays and is `offline`: it takes no part in
 * playing.
 */
#ifndef REEL_IMPORT_H
#define REEL_IMPORT_H

#include <reel/document.h>

REEL_BEGIN_DECLS

/** Brings in one animation of the file under a name. */
typedef struct reel_clip_choice {
    const char *name;
    const char *animation; /**< Its name in the file, or NULL to go by `index`. */
    size_t index;
} reel_clip_choice;

/** Gives a node or a clip the name that the document knows it by. */
typedef struct reel_name_pair {
    const char *in_file;
    const char *in_document; /**< Whole: no prefix is added. */
} reel_name_pair;

typedef struct reel_import_desc {
    size_t size;
    const char *file;   /**< A URI, relative to the sequence file. */
    const char *prefix; /**< Optional: goes before every name that is taken from the file. */
    reel_target parent; /**< Optional: for its root nodes. */
    float scale;        /**< Multiplies its lengths; 1 by default. */
    bool all_clips;     /**< True by default. If not, only `clips` are taken. */
    const reel_clip_choice *clips;
    size_t clip_count;
    const reel_name_pair *renames;
    size_t rename_count;
    const char *extra;
    /** Takes only the file's clips, and makes them move the document's own skeleton; see
     * retarget.h. It cannot have a `parent`, a `scale` or `renames`. */
    bool retarget;
    reel_target onto;            /**< Optional: a node above that skeleton. */
    const reel_name_pair *bones; /**< The bone map. With none, the suggested one is used. */
    size_t bone_count;
} reel_import_desc;

static inline reel_import_desc reel_import_defaults(void)
{
    reel_import_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.scale = 1.0F;
    desc.all_clips = true;
    return desc;
}
REEL_API reel_status reel_import_desc_init(reel_import_desc *desc, size_t size);

/** Adds an import if `*import` is zero, or else gives it a new desc, and makes its things those of
 * `content`, as one undo step. `content` is the file as a document, with its final names and
 * lengths; NULL leaves the import empty.
 *
 * Targets, properties and sequences are matched by name and keep their handles. Tracks and skins
 * are made anew. A target that the document has already keeps its own properties, and also its
 * place if it has a parent, a matrix or `node`. */
REEL_API reel_status reel_import_update(reel_document *document, reel_import *import,
                                        const reel_import_desc *desc, const reel_document *content);

REEL_API reel_status reel_import_get(const reel_document *document, reel_import import,
                                     reel_import_desc *out);

/** Removes it with all that came from it. Refused while something else refers to any of that. */
REEL_API reel_status reel_import_remove(reel_document *document, reel_import import);

/** Removes it, and makes all that came from it the document's own. */
REEL_API reel_status reel_import_embed(reel_document *document, reel_import import);

REEL_API size_t reel_import_count(const reel_document *document);
REEL_API reel_import reel_import_at(const reel_document *document, size_t index);

REEL_END_DECLS

#endif
