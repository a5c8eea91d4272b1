/* The inside of a document, and how its parts refuse an edit. */
#ifndef REEL_AUTHORING_MODEL_DOCUMENT_H
#define REEL_AUTHORING_MODEL_DOCUMENT_H

#include "lib/support/atomic.h"
#include "lib/support/string_set.h"
#include "lib/support/table.h"
#include "platform/printf.h"
#include "systems/authoring/model/channel.h"
#include "systems/authoring/model/dirty.h"
#include "systems/authoring/model/journal.h"
#include "systems/authoring/model/record.h"

struct reel_document {
    reel_document_desc desc;
    uint32_t references; /* atomic */
    reel_error error;

    reel_object top_lists[REEL_TOP_LISTS]; /* by the kind that they hold */
    reel_object_list objects;              /* by id from `id_base`; NULL once it cannot come back */
    uint32_t id_base; /* differs between documents, so that one knows the handles of another */
    reel_table names; /* from the hash of an owner and a name, to an id */
    size_t object_count, key_count; /* of the live ones */
    const char *extra;
    bool is_linking; /* an import is being updated, so its things may be edited */

    REEL_ARRAY(reel_key_run) key_runs;
    uint32_t last_key_id;

    reel_string_set strings;
    REEL_ARRAY(const char *) warnings;
    REEL_ARRAY(reel_source_desc) sources;
    REEL_ARRAY(float) spare_floats; /* for verbs, and the long arrays that a sample returns */

    reel_journal journal;
    reel_compiler compiler;
};

static inline const reel_allocator *reel_heap(const reel_document *document)
{
    return &document->desc.allocator;
}

/* The object that an id in one of the document's records names. */
static inline reel_object *reel_object_of(const reel_document *document, uint32_t id)
{
    return document->objects.items[id - document->id_base];
}

/* Replaces `*text`, unless it is NULL, with the document's one copy of it. That copy lasts as long
 * as the document, so poses and revisions can point to it, and equal strings have equal addresses.
 * False if memory ran out. */
bool reel_intern(reel_document *document, const char **text);

/* Leaves a message that begins with where `place`, which may be NULL, is in the document. */
__attribute__((format(REEL_PRINTF, 4, 5), cold)) void reel_explain_refusal(reel_document *document,
                                                                           const reel_object *place,
                                                                           reel_status status,
                                                                           const char *format, ...);

#define REEL_REFUSE(document, place, status, ...) \
    (reel_explain_refusal(document, place, status, __VA_ARGS__), (reel_status)(status))

#define REEL_REFUSE_ARGUMENT(document, place, ...) \
    REEL_REFUSE(document, place, REEL_ERROR_ARGUMENT, __VA_ARGS__)

#define REEL_REFUSE_MEMORY(document, place) \
    REEL_REFUSE(document, place, REEL_ERROR_MEMORY, "out of memory")

/* Leaves the message for a handle that names no live thing of the kind `noun`. */
__attribute__((cold)) void reel_explain_stale(reel_document *document, const reel_object *place,
                                              const char *noun, uint32_t id);

/* Text that is cut short when it no longer fits. Empty when zeroed. */
typedef struct reel_message {
    char text[REEL_MESSAGE_SIZE];
    size_t length;
} reel_message;

__attribute__((format(REEL_PRINTF, 2, 3))) void reel_message_add(reel_message *message,
                                                                 const char *format, ...);

/* Adds words such as: sequence "main", track 2 (lamp.intensity), section 0 */
void reel_message_add_place(reel_message *message, const reel_document *document,
                            const reel_object *object);

#endif
