/* The net effect of a step, for the host's listener. */
#ifndef REEL_AUTHORING_EDITS_NOTICES_H
#define REEL_AUTHORING_EDITS_NOTICES_H

#include "systems/authoring/model/document.h"

typedef REEL_ARRAY(reel_edit_notice) reel_edit_notices;

/* Lists the notices of a step that has just been applied, if there is a listener. False if memory
 * ran out. */
bool reel_notices_gather(reel_document *document, const reel_step *step, reel_edit_notices *list);

/* The step is committed, so later notices are counted from what it left alive. */
void reel_notices_commit(const reel_step *step);

/* Calls the listener if `status` is REEL_OK, releases the list, and returns `status`. */
reel_status reel_notices_deliver(reel_document *document, reel_edit_notices *list,
                                 reel_status status);

#endif
