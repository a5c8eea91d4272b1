/** @file
 * A document is what a file holds: targets, and the sequences that animate them.
 *
 * Each kind of thing in it (see target.h, sequence.h and key.h) has the same calls:
 * - `_add` appends one, and gives its handle if `out` is not NULL.
 * - `_get` fills a desc, which must come from its `_defaults()`. What that points to lasts until
 *   the next edit. `_set` takes a whole desc: get it, change it, set it.
 * - `_move` gives it another index among its like; an index past the end means last.
 * - `_remove` is refused with REEL_ERROR_ARGUMENT while something else refers to the thing.
 * - `_count`, `_at` and `_find` give zero where there is nothing.
 *
 * A handle names the same thing through every edit, undo and redo, and never names another. Every
 * desc has an optional `extra` string that the library only keeps: the sequence file puts fields
 * there that it does not know. A refused edit changes nothing, and reel_document_message says why.
 * Calls that take a const document leave no message.
 *
 * One thread at a time edits and reads a document. Players on any thread see only what was
 * committed, from their next flush.
 */
#ifndef REEL_DOCUMENT_H
#define REEL_DOCUMENT_H

#include <reel/key.h>
#include <reel/sequence.h>
#include <reel/target.h>

REEL_BEGIN_DECLS

/** An edit that would pass one of the limits fails with REEL_ERROR_LIMIT. */
typedef struct reel_document_desc {
    size_t size;
    reel_allocator allocator;
    size_t max_objects;    /**< Of all kinds together, other than keys. */
    size_t max_keys;       /**< In all channels together. */
    size_t max_components; /**< Floats in one value. */
    size_t max_depth;      /**< Levels of sub-sequences beneath any sequence; at most 256. */
    size_t max_expansion;  /**< Sections beneath a sequence, counted once for each path to them. */
    size_t undo_steps;     /**< The oldest are forgotten beyond this many. */
} reel_document_desc;

static inline reel_document_desc reel_document_defaults(void)
{
    reel_document_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.max_objects = 10000000;
    desc.max_keys = 200000000;
    desc.max_components = 65536;
    desc.max_depth = 64;
    desc.max_expansion = 2000000;
    desc.undo_steps = 10000;
    return desc;
}
REEL_API reel_status reel_document_desc_init(reel_document_desc *desc, size_t size);

/** Makes an empty document. `desc` may be NULL for the defaults. */
REEL_API reel_status reel_document_create(const reel_document_desc *desc, reel_document **out,
                                          reel_error *error);

/** Drops the host's reference. Rigs and players keep theirs, and go on playing. Ignores NULL. */
REEL_API void reel_document_destroy(reel_document *document);

/** The desc that a document was made with. */
REEL_API reel_status reel_document_get(const reel_document *document, reel_document_desc *out);

/** Why the last failed call failed, with the place named. */
REEL_API const char *reel_document_message(const reel_document *document);

/** What a transaction does to the undo history. A merge starts a step of its own after an undo, a
 * redo, or a REEL_HISTORY_STEP transaction that was empty, cancelled or refused. */
typedef enum reel_history {
    REEL_HISTORY_STEP,  /**< It is one step. */
    REEL_HISTORY_MERGE, /**< It joins the last step, as the frames of one drag do. */
    REEL_HISTORY_CLEAR  /**< It cannot be undone, nor can anything before it, as with loading. */
} reel_history;

/** Opens a transaction. Its edits can be read back at once, but play only when it commits. An edit
 * outside a transaction is a step by itself. Fails with REEL_ERROR_PHASE if one is open. */
REEL_API reel_status reel_document_begin(reel_document *document, reel_history history);

/** Compiles what the transaction touched and hands it to players. What concerns the document as a
 * whole is checked here: cycles of sequences or parents, depth, expansion and the types of binds.
 * A commit that fails cancels the transaction. */
REEL_API reel_status reel_document_commit(reel_document *document);

/** Takes back the open transaction's edits. Fails only if there is none. */
REEL_API reel_status reel_document_cancel(reel_document *document);

/** Takes back the last step. Fails with REEL_ERROR_NOT_FOUND if there is none, and with
 * REEL_ERROR_PHASE inside a transaction. */
REEL_API reel_status reel_document_undo(reel_document *document);

/** Makes the last undone step again. Committing an edit forgets the undone steps. */
REEL_API reel_status reel_document_redo(reel_document *document);

REEL_API size_t reel_document_undo_count(const reel_document *document);
REEL_API size_t reel_document_redo_count(const reel_document *document);

/** The document's own `extra` string, or NULL. Setting it is an edit. */
REEL_API const char *reel_document_extra(const reel_document *document);
REEL_API reel_status reel_document_set_extra(reel_document *document, const char *extra);

/** Notes something doubtful that a loader met. Warnings are no part of the history. */
REEL_API reel_status reel_warning_add(reel_document *document, const char *message);
REEL_API size_t reel_warning_count(const reel_document *document);
/** NULL past the end. The text lasts as long as the document. */
REEL_API const char *reel_warning_at(const reel_document *document, size_t index);

/** What a file gave to a document. */
typedef enum reel_source_role {
    REEL_SOURCE_DOCUMENT, /**< The document was loaded from it. */
    REEL_SOURCE_COPY,     /**< It was imported, and saving writes its content in its place. */
    REEL_SOURCE_LINK,     /**< It was imported, and saving keeps the import. */
    REEL_SOURCE_DATA      /**< Another source names it, as a buffer or an image. */
} reel_source_role;

/** A file that a document came from. A host can watch these, or refuse to write over them, and a
 * bake takes its meshes from them. Like warnings, they are neither undone nor saved. */
typedef struct reel_source_desc {
    size_t size;
    const char *path;   /**< Absolute where its folder exists. NULL for bytes that had no path. */
    const char *format; /**< "reel", "glTF", "BVH", "FBX" or "OpenTimelineIO"; NULL for data, and
                           for a file that gave only retargeted clips. */
    const char *prefix; /**< Optional: what went before the names that were taken from it. */
    const char *uri;    /**< Optional: the `file` of the import that named it. */
    reel_source_role role;
    float scale; /**< What its lengths were multiplied by; 1 by default. */
} reel_source_desc;

static inline reel_source_desc reel_source_defaults(void)
{
    reel_source_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.scale = 1.0F;
    return desc;
}
REEL_API reel_status reel_source_desc_init(reel_source_desc *desc, size_t size);

REEL_API reel_status reel_source_add(reel_document *document, const reel_source_desc *desc);
REEL_API size_t reel_source_count(const reel_document *document);
/** Fails with REEL_ERROR_NOT_FOUND past the end. The strings last as long as the document. */
REEL_API reel_status reel_source_get(const reel_document *document, size_t index,
                                     reel_source_desc *out);

REEL_END_DECLS

#endif
