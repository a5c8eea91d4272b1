/* The inside of a document, and how its parts refuse an edit. */
#ifndef REEL_AUTHORING_DOCUMENT_H
#define REEL_AUTHORING_DOCUMENT_H

#include "lib/support/table.h"
#include "systems/authoring/compile.h"
#include "systems/authoring/history.h"
#include "systems/authoring/keys.h"

#include "lib/support/atomic.h"

struct reel_document {
    reel_document_desc desc;
    uint32_t references; /* atomic */
    reel_error error;

    reel_object shelves[REEL_SHELF_COUNT]; /* by the kind that they hold */
    reel_object_list objects;              /* by id; NULL once nothing can bring one back */
    reel_table names;                      /* from the hash of an owner and a name, to an id */
    size_t object_count, key_count;        /* of the live ones */
    const char *extra;

    REEL_ARRAY(reel_key_run) key_runs;
    uint32_t last_key_id;

    REEL_ARRAY(char *) strings;
    reel_table string_numbers; /* by hash */
    REEL_ARRAY(const char *) warnings;
    REEL_ARRAY(reel_source_desc) sources;
    REEL_ARRAY(float) answer; /* holds the long arrays that a sample returns */

    reel_journal journal;
    reel_compiler compiler;
};

static inline const reel_allocator *reel_heap(const reel_document *document)
{
    return &document->desc.allocator;
}

/* The base value of a property track's property, which gives the type of its keys. */
static inline const reel_value *reel_track_base(const reel_document *document,
                                                const reel_object *track)
{
    const reel_object *property = document->objects.items[REEL_DESC(track, track)->property.id];
    return &REEL_DESC(property, property)->value;
}

/* Replaces `*text`, unless it is NULL, with the document's one copy of it. That copy lasts as long
 * as the document, so poses and revisions can point to it, and equal strings have equal addresses.
 * False if memory ran out. */
bool reel_intern(reel_document *document, const char **text);

/* Leaves a message that begins with where `place`, which may be NULL, is in the document. */
__attribute__((format(printf, 4, 5), cold)) void reel_explain_refusal(reel_document *document,
                                                                      const reel_object *place,
                                                                      reel_status status,
                                                                      const char *format, ...);

#define REEL_REFUSE(document, place, status, ...) \
    (reel_explain_refusal(document, place, status, __VA_ARGS__), (reel_status)(status))

#define REEL_REFUSE_ARGUMENT(document, place, ...) \
    REEL_REFUSE(document, place, REEL_ERROR_ARGUMENT, __VA_ARGS__)

#define REEL_REFUSE_MEMORY(document, place) \
    REEL_REFUSE(document, place, REEL_ERROR_MEMORY, "out of memory")

/* Text that is cut short when it no longer fits. Empty when zeroed. */
typedef struct reel_phrase {
    char text[REEL_MESSAGE_SIZE];
    size_t length;
} reel_phrase;

__attribute__((format(printf, 2, 3))) void reel_phrase_add(reel_phrase *phrase, const char *format,
                                                           ...);

/* Adds words such as: sequence "main", track 2 (lamp.intensity), section 0 */
void reel_phrase_add_place(reel_phrase *phrase, const reel_document *document,
                           const reel_object *object);

#endif
