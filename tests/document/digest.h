/* Hashes of whole documents, for telling whether anything has changed. */
#ifndef TESTS_DOCUMENT_DIGEST_H
#define TESTS_DOCUMENT_DIGEST_H

#include "systems/compiled/revision.h"

#include <reel/history.h>

/* All that the public calls can list, handles included. Only for comparing one document with
 * itself, since it hashes the addresses of strings. */
uint64_t authored_digest(const reel_document *document);

/* One thing with its owner and its keys, and the sum of those over the document. */
uint64_t item_digest(const reel_document *document, reel_item_kind kind, uint32_t id);
uint64_t items_digest(const reel_document *document);
bool item_has_channel(const reel_document *document, uint32_t id, reel_channel channel);

/* All that a player could read from a revision, but for ids. It compares across documents. */
uint64_t revision_digest(const reel_revision *revision);
uint64_t compiled_digest(const reel_document *document);

#endif
