/* Copying descs into records, and reading the fields that several kinds of desc have. */
#ifndef REEL_AUTHORING_MODEL_RECORD_H
#define REEL_AUTHORING_MODEL_RECORD_H

#include "systems/authoring/model/object.h"

/* Copies a checked desc, with its strings and arrays. An empty array becomes NULL, in `desc` too.
 * NULL if memory ran out. */
reel_record *reel_record_create(reel_document *document, reel_object_kind kind,
                                reel_any_desc *desc);
void reel_record_release(const reel_document *document, reel_record *record);

static inline uint32_t *reel_record_offsets(const reel_record *record)
{
    return (uint32_t *)((char *)record + record->bytes) - record->reference_count;
}

/* It may be changed only in a record that is not in a document yet. */
static inline uint32_t *reel_record_reference(const reel_record *record, size_t index)
{
    return (uint32_t *)((char *)record + reel_record_offsets(record)[index]);
}

/* A copy that can be changed. Its arrays are still the record's. */
reel_any_desc reel_desc_of(const reel_object *object);

/* The name that must be unique among an object's siblings, or NULL. */
const char *reel_unique_name(reel_object_kind kind, const void *desc);

/* Which import it came from. NULL for the kinds that have no link. */
reel_provenance *reel_link_in(reel_object_kind kind, const void *desc);

/* An object's own link, or for a track or a section its sequence's. */
reel_provenance reel_link_of(const reel_object *object);

/* Refuses an object that came from an import, and so is read-only. */
reel_status reel_require_own(reel_document *document, const reel_object *object);

#endif
