/* The changes that transactions, undo and redo are made of.
 *
 * A change holds whichever state the document is not in. Applying it exchanges the two, so the same
 * operation does it, undoes it and redoes it, and none of them allocates. */
#ifndef REEL_AUTHORING_MODEL_JOURNAL_H
#define REEL_AUTHORING_MODEL_JOURNAL_H

#include "lib/support/table.h"
#include "systems/authoring/model/object.h"

#include <reel/history.h>

typedef enum reel_journal_change_kind {
    REEL_CHANGE_RECORD,
    REEL_CHANGE_PLACE, /* adding and removing are moves from and to no owner */
    REEL_CHANGE_KEY,
    REEL_CHANGE_EXTRA
} reel_journal_change_kind;

typedef struct reel_journal_change {
    reel_journal_change_kind kind;
    reel_object *object; /* NULL for the document's `extra` */
    union {
        reel_record *record;
        struct {
            reel_object_place from, to;
        } move;
        struct {
            reel_channel_role role;
            uint32_t serial, slot;
        } key;
        const char *extra;
    } as;
} reel_journal_change;

typedef struct reel_step {
    REEL_ARRAY(reel_journal_change) changes;
    uint64_t state; /* the document's, once the step is done */
    const char *label;
    void *data;
    size_t data_size;
} reel_step;

/* What cancelling an open transaction goes back to. */
typedef struct reel_savepoint {
    size_t change_count;
    uint32_t first_new_id; /* objects from this id on were made in the transaction */
    const char *label;
    bool had_data;
} reel_savepoint;

enum {
    REEL_VERB_DEPTH = 4 /* the transactions that one call of the library may open inside a host's */
};

typedef struct reel_journal {
    size_t depth;
    reel_savepoint open[REEL_TRANSACTION_DEPTH_MAX + REEL_VERB_DEPTH];
    reel_history history; /* of the outermost */
    reel_step pending;

    REEL_ARRAY(reel_step) steps;
    size_t oldest;         /* the steps before this one are forgotten */
    size_t done;           /* those from this one on are undone */
    uint64_t oldest_state; /* from before the oldest step */
    uint64_t last_state;   /* the greatest so far */

    bool is_joinable;  /* since the last step was filed, no other was begun, undone or redone */
    reel_table joined; /* once a merge has joined that step: the records and keys that it changes */

    reel_edit_handler *listener;
    void *listener_user;
} reel_journal;

void reel_change_apply(reel_document *document, reel_journal_change *change);

/* A change in the journal holds references to the objects that it names. Releasing it also frees
 * the state that it holds. */
void reel_change_retain(const reel_journal_change *change);
void reel_change_release(reel_document *document, const reel_journal_change *change);

#endif
