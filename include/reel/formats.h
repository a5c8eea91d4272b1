/** @file
 * Files: the sequence file, glTF 2.0, BVH, FBX and OpenTimelineIO.
 * Link with libreel-formats (pkg-config `reel-formats`).
 *
 * Every function here is safe from any thread, on a document that no other thread is editing.
 * JSON is parsed in memory from the C library, about fifteen times the size of the text, which is
 * given back before the call returns. So is what assimp needs for FBX. All other memory comes from
 * the document's allocator.
 */
#ifndef REEL_FORMATS_H
#define REEL_FORMATS_H

#include <reel/import.h>

REEL_BEGIN_DECLS

/** Which other files a file may name, as a glTF buffer or as a source of clips. No setting lets
 * anything be fetched from a network. */
typedef enum reel_file_access {
    REEL_FILE_ACCESS_FOLDER,  /**< Those in its own folder or below, after following links. */
    REEL_FILE_ACCESS_NONE,    /**< None: it must hold everything itself. */
    REEL_FILE_ACCESS_ANYWHERE /**< Any regular file that the process can read. */
} reel_file_access;

/** How to load. A file that passes a limit is refused with REEL_ERROR_LIMIT. */
typedef struct reel_load_desc {
    size_t size;
    /** The new document's allocator, and its limits on counts and nesting. NULL for defaults. */
    const reel_document_desc *document;
    /** Hears of what was repaired, skipped or not understood, with the file and the place, even if
     * the load then fails. The document keeps the first 1,000 for reel_warning_at(). */
    reel_log warnings;
    /** The size of the file and of all that it names, together. */
    size_t max_file_bytes;
    /** The size of one file's JSON text. */
    size_t max_json_bytes;
    /** Decoded data may take `decoded_allowance` bytes, and `max_decoded_ratio` more for each byte
     * read, so a small file cannot claim a huge allocation. */
    size_t decoded_allowance;
    size_t max_decoded_ratio;
    /** How deeply JSON arrays and objects may nest; at most 2048. */
    uint32_t max_json_depth;
    reel_file_access access;
    /** More folders that REEL_FILE_ACCESS_FOLDER allows, each with all that is below it. */
    const char *const *folders;
    size_t folder_count;
} reel_load_desc;

static inline reel_load_desc reel_load_defaults(void)
{
    reel_load_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.max_file_bytes = (size_t)2 << 30;
    desc.max_json_bytes = (size_t)512 << 20;
    desc.decoded_allowance = (size_t)16 << 20;
    desc.max_decoded_ratio = 256;
    desc.max_json_depth = 128;
    desc.access = REEL_FILE_ACCESS_FOLDER;
    return desc;
}
REEL_API reel_status reel_load_desc_init(reel_load_desc *desc, size_t size);

/** Loads a file of any of these formats, told apart by content, as a new document with
 * nothing to undo. The caller destroys it. `desc` may be NULL. On failure `*document` is NULL, and
 * the message names the file, the line or JSON path, and the cause. */
REEL_API reel_status reel_document_load(const char *path, const reel_load_desc *desc,
                                        reel_document **document, reel_error *error);

/** The same for a file's bytes, which need not outlive the call. `path` is where they are taken to
 * be: messages name it, and other files are found beside it. With NULL, no file is opened. */
REEL_API reel_status reel_document_load_memory(const void *bytes, size_t size, const char *path,
                                               const reel_load_desc *desc, reel_document **document,
                                               reel_error *error);

/** Writes a document as a sequence file. Equal documents give equal bytes, and loading them gives
 * an equal document. */
REEL_API reel_status reel_document_write(const reel_document *document, reel_writer writer,
                                         reel_error *error);

/** The same, to a path. As with reel_file_write(), a failure leaves an earlier file whole. */
REEL_API reel_status reel_document_save(const reel_document *document, const char *path,
                                        reel_error *error);

/** Writes a sequence's sub-sequence tracks and markers as an OpenTimelineIO timeline. `warnings`
 * hears of each thing that the format cannot hold. */
REEL_API reel_status reel_document_write_otio(reel_document *document, reel_sequence sequence,
                                              reel_log warnings, reel_writer writer,
                                              reel_error *error);

/** Replaces the sub-sequence tracks, markers and duration of `film` with those of an OpenTimelineIO
 * file's timeline, as one undo step. Each clip plays the document's sequence of its name, and keeps
 * the other settings of a section that played it before. A zeroed `film` is the sequence of the
 * timeline's name, which is added if there is none. `desc` may be NULL, and its `document` is not
 * used. Fails with REEL_ERROR_PHASE inside a transaction. */
REEL_API reel_status reel_document_conform(reel_document *document, reel_sequence film,
                                           const char *path, const reel_load_desc *desc,
                                           reel_error *error);

/** Reads a file of any format but the sequence file as a linked import, as one undo step. With
 * `*import` zero it adds one. Otherwise it gives that one a new desc, to point it at another file
 * or mend names, or with a NULL `desc` reloads it; see reel_import_update. `path` is where the
 * sequence file is or will be: the import's file is found from there, and confined as `load` says.
 * `load` may be NULL. A file that cannot be read changes nothing. What goes offline is warned of.
 */
REEL_API reel_status reel_document_link(reel_document *document, reel_import *import,
                                        const reel_import_desc *desc, const char *path,
                                        const reel_load_desc *load, reel_error *error);

/** Removes keys of a sequence's own translation, rotation and scale tracks, as one undo step. On
 * every frame of its rate, each node then stays within `tolerance` of where it was in the world, as
 * do the points one mean bone length along its axes. Fails with REEL_ERROR_PHASE inside a
 * transaction. */
REEL_API reel_status reel_sequence_reduce(reel_document *document, reel_sequence sequence,
                                          double tolerance, reel_error *error);

/** Hears how far a long job is, from 0 to 1. Returning false cancels it. */
typedef struct reel_progress {
    bool (*report)(void *context, double share);
    void *context;
} reel_progress;

/** What a bake writes. */
typedef enum reel_bake_format {
    REEL_BAKE_GLB, /**< A binary glTF scene. */
    REEL_BAKE_BVH  /**< The nodes as a skeleton, and one sequence. */
} reel_bake_format;

/** How to bake. */
typedef struct reel_bake_desc {
    size_t size;
    /** Hears of each thing that is left out, and of keys that lie between the frames. */
    reel_log warnings;
    /** A cancelled bake fails with REEL_ERROR_IO, and writes nothing. */
    reel_progress progress;
    /** Frames a second. */
    reel_ratio rate;
    /** The one to bake. Zeroed, it is all of them, or for BVH the first. */
    reel_sequence sequence;
    reel_bake_format format;
    /** The part to bake, whose start becomes time zero. By default, 0 to REEL_SEQUENCE_END. */
    reel_ticks from, to;
    /** The limits and folders for reading the document's glTF sources again. NULL for defaults. */
    const reel_load_desc *load;
} reel_bake_desc;

static inline reel_bake_desc reel_bake_defaults(void)
{
    reel_bake_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.rate.numerator = 30;
    desc.rate.denominator = 1;
    desc.to = REEL_SEQUENCE_END;
    return desc;
}
REEL_API reel_status reel_bake_desc_init(reel_bake_desc *desc, size_t size);

/** Plays sequences and writes their frames. A `.glb` has the document's nodes, in order, an
 * animation for each sequence that moves something, and the meshes, skins, materials, images,
 * cameras and lights of the glTF files among the document's sources, which are read again.
 * `desc` may be NULL. Nothing is written until all is baked. Fails with REEL_ERROR_PHASE inside a
 * transaction. */
REEL_API reel_status reel_document_bake(reel_document *document, const reel_bake_desc *desc,
                                        reel_writer writer, reel_error *error);

/** A number as text. It never grows. */
typedef struct reel_numeral {
    char digits[32];
} reel_numeral;

/** The fewest digits that read back as the same double or, with `is_float`, the same float, with a
 * decimal point in any locale. Empty if memory runs out. */
REEL_API reel_numeral reel_number_text(double value, bool is_float);

/** Gives a file's content to `writer`. It may leave `error`, which is never NULL, as it is. */
typedef reel_status reel_file_producer(void *context, reel_writer writer, reel_error *error);

/** Writes a file atomically: the content goes to a temporary file beside it, which takes its place
 * and its permissions once it is safely on disk. Any failure leaves an earlier file whole. A link
 * is followed; a pipe or a device is written to directly. */
REEL_API reel_status reel_file_write(const char *path, reel_file_producer *produce, void *context,
                                     reel_error *error);

REEL_END_DECLS

#endif
