/* Transactions, for the calls that edit. */
#ifndef REEL_AUTHORING_EDITS_HISTORY_H
#define REEL_AUTHORING_EDITS_HISTORY_H

#include "systems/authoring/model/document.h"

/* Applies a change and records it; outside a transaction it commits too. It takes over the state
 * that the change holds, even when it fails. */
reel_status reel_journal_submit(reel_document *document, reel_journal_change change);

/* Make one step of all the edits between them, or one part of the host's open transaction. The
 * second commits if `status` is REEL_OK and cancels if not, and returns the outcome. */
void reel_journal_begin(reel_document *document);
reel_status reel_journal_end(reel_document *document, reel_status status);

void reel_journal_release(reel_document *document);

#endif
