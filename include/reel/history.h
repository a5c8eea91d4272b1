/** @file
 * What an editor's window needs of a document: named undo steps, a way to tell whether it is saved,
 * and notices of edits. document.h has plain transactions, undo and redo.
 */
#ifndef REEL_HISTORY_H
#define REEL_HISTORY_H

#include <reel/document.h>

REEL_BEGIN_DECLS

/** How many transactions can be open inside one another. */
#define REEL_TRANSACTION_DEPTH_MAX 32

/** Of the transactions that make up one step, the first with a label names it, and the first with
 * data gives it its data. */
typedef struct reel_transaction_desc {
    size_t size;
    reel_history history; /**< The outermost decides; an inner one cannot be REEL_HISTORY_CLEAR. */
    const char *label;    /**< Optional: for the menu, as "Split clip". */
    const void *data; /**< Optional: bytes that the step keeps a copy of, such as a selection. */
    size_t data_size;
} reel_transaction_desc;

static inline reel_transaction_desc reel_transaction_defaults(void)
{
    reel_transaction_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_transaction_desc_init(reel_transaction_desc *desc, size_t size);

/** Opens a transaction, inside the open one if there is one. `desc` may be NULL for the defaults.
 * reel_document_commit and reel_document_cancel close the innermost. The edits of an inner one are
 * checked as a whole, and play, when the outermost commits. */
REEL_API reel_status reel_transaction_begin(reel_document *document,
                                            const reel_transaction_desc *desc);

/** How many transactions are open. */
REEL_API size_t reel_transaction_depth(const reel_document *document);

/** A step's label and data. `index` is -1 for the step that an undo would take back, -2 for the one
 * before it, 1 for the one that a redo would make, and so on. `out` must come from
 * reel_transaction_defaults(), and what it points to lasts until the next commit. Fails with
 * REEL_ERROR_NOT_FOUND if there is no such step. */
REEL_API reel_status reel_document_undo_step(const reel_document *document, ptrdiff_t index,
                                             reel_transaction_desc *out);

/** Names the committed state. Each commit that edits gives a number that the document has not had
 * before, and undo and redo bring back earlier ones. Keep it when saving: the document is unchanged
 * whenever it has that number again. */
REEL_API uint64_t reel_document_state(const reel_document *document);

typedef enum reel_edit_action {
    REEL_EDIT_ADDED,
    REEL_EDIT_REMOVED, /**< Its handle is stale by now. */
    REEL_EDIT_CHANGED, /**< Its desc; for a channel, any of its keys; for the document, `extra`. */
    REEL_EDIT_MOVED    /**< It was given another owner or index. */
} reel_edit_action;

typedef enum reel_item_kind {
    REEL_ITEM_DOCUMENT,
    REEL_ITEM_TARGET,
    REEL_ITEM_PROPERTY,
    REEL_ITEM_SKIN,
    REEL_ITEM_MASK,
    REEL_ITEM_SEQUENCE,
    REEL_ITEM_TRACK,
    REEL_ITEM_SECTION,
    REEL_ITEM_CHANNEL,
    REEL_ITEM_IMPORT
} reel_item_kind;

typedef struct reel_edit_notice {
    reel_edit_action action;
    reel_item_kind kind; /**< Says which member of `as` holds. */
    union {
        reel_target target;
        reel_property property;
        reel_skin skin;
        reel_mask mask;
        reel_sequence sequence;
        reel_track track;
        reel_section section;
        reel_channel channel;
        reel_import import;
    } as;
} reel_edit_notice;

/** Gets the net effect of one commit, undo or redo, once that is complete, on the editing thread.
 * What is added or removed with its owner is listed too, channels aside. Nothing is listed twice
 * with one action, and what was added is not also listed as changed or moved. */
typedef void reel_edit_handler(void *context, const reel_document *document,
                               const reel_edit_notice *notices, size_t count);

/** Sets the document's one handler. NULL removes it. */
REEL_API reel_status reel_document_listen(reel_document *document, reel_edit_handler *handler,
                                          void *context);

REEL_END_DECLS

#endif
