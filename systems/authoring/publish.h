/* How players get at a document's revisions. Safe from any thread. */
#ifndef REEL_AUTHORING_PUBLISH_H
#define REEL_AUTHORING_PUBLISH_H

#include "systems/compiled/revision.h"

/* The latest commit's number: one atomic load, so that every flush can ask. */
uint64_t reel_document_revision_number(const reel_document *document);

/* A reference to the latest commit's revision. It cannot fail: commits do the compiling. */
const reel_revision *reel_document_acquire_revision(const reel_document *document);

/* Another reference to the document, given back by reel_document_destroy. */
void reel_document_retain(reel_document *document);

#endif
