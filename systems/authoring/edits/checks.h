/* What each kind of desc may say. A check leaves the cause of a refusal, and not its place. */
#ifndef REEL_AUTHORING_EDITS_CHECKS_H
#define REEL_AUTHORING_EDITS_CHECKS_H

#include "systems/authoring/model/document.h"
#include "systems/authoring/model/value.h"

/* An object that is being added or set. */
typedef struct reel_object_edit {
    reel_document *document;
    reel_error *error; /* the document's */
    reel_object_kind kind;
    const reel_object *owner;
    const reel_object *object; /* NULL if it is being added */
    const reel_any_desc *desc;
    reel_table *listed; /* for reel_check_listed_once() */
} reel_object_edit;

reel_status reel_check_desc(const reel_object_edit *edit);
reel_status reel_check_section(const reel_object_edit *edit);

#define REEL_REJECT(edit, ...) REEL_FAIL((edit)->error, REEL_ERROR_ARGUMENT, __VA_ARGS__)

/* Refuses an id that names no live object of the kind. The second lets zero pass. */
static inline reel_status reel_check_refers(const reel_object_edit *edit, reel_object_kind kind,
                                            uint32_t id)
{
    return reel_object_require(edit->document, NULL, kind, id, NULL);
}

static inline reel_status reel_check_optional(const reel_object_edit *edit, reel_object_kind kind,
                                              uint32_t id)
{
    return id != 0 ? reel_check_refers(edit, kind, id) : REEL_OK;
}

/* Refuses a target that is stale, or that the desc's `list` has had already. */
reel_status reel_check_listed_once(const reel_object_edit *edit, reel_target target,
                                   const char *list);

#endif
