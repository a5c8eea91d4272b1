/* The journal of changes that transactions, undo and redo are made of.
 *
 * A change holds whichever state the document is not in. Applying it exchanges the two, so the same
 * operation does it, undoes it and redoes it, and none of them allocates. */
#ifndef REEL_AUTHORING_HISTORY_H
#define REEL_AUTHORING_HISTORY_H

#include "systems/authoring/object.h"

typedef enum reel_journal_change_kind {
    REEL_CHANGE_RECORD,
    REEL_CHANGE_PLACE, /* adding and removing are moves from and to no owner */
    REEL_CHANGE_KEYS,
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
        struct reel_splice *splice;
        const char *extra;
    } as;
} reel_journal_change;

typedef REEL_ARRAY(reel_journal_change) reel_step;

typedef struct reel_journal {
    bool open;
    reel_history history;  /* of the open transaction */
    uint32_t first_new_id; /* objects from this id on were made since the last commit */
    reel_step pending;
    REEL_ARRAY(reel_step) steps;
    size_t oldest; /* the steps before this one are forgotten */
    size_t done;   /* those from this one on are undone */
    /* Since the last step was filed, no other was begun, undone or redone. */
    bool is_joinable;
} reel_journal;

/* Applies a change and records it; outside a transaction it commits too. It takes over the change's
 * record or splice, even when it fails. */
reel_status reel_journal_submit(reel_document *document, reel_journal_change change);

void reel_journal_release(reel_document *document);

#endif
