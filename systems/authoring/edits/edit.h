/* The calls that every kind of object has, written once. `document` may be NULL in each. */
#ifndef REEL_AUTHORING_EDITS_EDIT_H
#define REEL_AUTHORING_EDITS_EDIT_H

#include "systems/authoring/model/document.h"

/* `owner` is an id, and is ignored for the kinds that lie in a top list. `out` may be NULL. */
reel_status reel_edit_add(reel_document *document, reel_object_kind kind, uint32_t owner,
                          const void *desc, uint32_t *out);
reel_status reel_edit_get(const reel_document *document, reel_object_kind kind, uint32_t id,
                          void *out);
reel_status reel_edit_set(reel_document *document, reel_object_kind kind, uint32_t id,
                          const void *desc);
reel_status reel_edit_remove(reel_document *document, reel_object_kind kind, uint32_t id);

/* Within its owner, or to another. */
reel_status reel_edit_reorder(reel_document *document, reel_object_kind kind, uint32_t id,
                              size_t index);
reel_status reel_edit_move(reel_document *document, reel_object *object, reel_object_place to);

/* These give zero where there is nothing. */
size_t reel_edit_count(const reel_document *document, reel_object_kind kind, uint32_t owner);
uint32_t reel_edit_at(const reel_document *document, reel_object_kind kind, uint32_t owner,
                      size_t index);
uint32_t reel_edit_find(const reel_document *document, reel_object_kind kind, uint32_t owner,
                        const char *name);
uint32_t reel_edit_owner(const reel_document *document, reel_object_kind kind, uint32_t id);

#endif
