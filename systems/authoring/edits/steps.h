/* The list of undo steps. */
#ifndef REEL_AUTHORING_EDITS_STEPS_H
#define REEL_AUTHORING_EDITS_STEPS_H

#include "systems/authoring/model/document.h"

/* Makes room for filing the pending changes. False if memory ran out. */
bool reel_steps_reserve(reel_document *document);

/* Makes the pending changes a step, or joins them to the last one, and forgets the undone steps. */
void reel_steps_file(reel_document *document);

/* Forgets every step, done or undone. */
void reel_steps_clear(reel_document *document);

void reel_step_release(reel_document *document, reel_step *step);

#endif
