/* One channel's keys: their storage, their ids, and the curve that is compiled from them. */
#ifndef REEL_AUTHORING_KEYS_H
#define REEL_AUTHORING_KEYS_H

#include "systems/authoring/columns.h"
#include "systems/authoring/object.h"

typedef struct reel_key_place {
    uint32_t id;
    uint32_t index; /* REEL_NO_INDEX while it is removed */
} reel_key_place;

/* Keys that nobody has edited are not stored twice: `columns` then borrows from a curve, and the
 * keys' ids count up from `first_id`. The first edit gives them storage of their own. */
typedef struct reel_keys {
    reel_columns columns;
    const reel_curve *lender;
    uint32_t first_id;
    uint32_t splices;                  /* how many the history has for this channel */
    REEL_ARRAY(reel_key_place) places; /* by serial; empty while borrowing */
    const reel_curve *curve;           /* NULL when it is out of date */
} reel_keys;

/* Keys of one channel with consecutive ids and serials. The document lists them in order of id. */
typedef struct reel_key_run {
    uint32_t first_id;
    uint32_t first_serial;
    reel_channel channel;
} reel_key_run;

/* A channel's handle, taken apart. */
typedef struct reel_channel_view {
    reel_object *owner;
    reel_channel_role role;
    reel_type type;
    uint32_t count;              /* as in reel_value */
    const reel_columns *columns; /* never NULL */
} reel_channel_view;

/* Zero if `owner`, which may be NULL, has no such channel. */
reel_channel reel_channel_of(const reel_document *document, reel_object *owner,
                             reel_channel_role role);

/* Each is false for a stale handle, or a NULL document. */
bool reel_channel_open(const reel_document *document, reel_channel channel,
                       reel_channel_view *view);
bool reel_key_open(const reel_document *document, reel_key key, reel_channel_view *view,
                   uint32_t *index);

/* The same, with a refusal. */
reel_status reel_channel_require(reel_document *document, reel_channel channel,
                                 reel_channel_view *view);
reel_status reel_key_require(reel_document *document, reel_key key, reel_channel_view *view,
                             uint32_t *index);

/* Puts a key's place before the cause that is in the document's error, and gives its status. */
reel_status reel_refuse_key(reel_document *document, const reel_channel_view *view,
                            const char *adjective, size_t index);

reel_key reel_key_handle(const reel_channel_view *view, uint32_t index);

static inline uint32_t reel_keys_count(const reel_keys *keys)
{
    return keys ? keys->columns.count : 0;
}

/* Refuses if the document may not have `count` more keys. */
reel_status reel_keys_check_limit(reel_document *document, const reel_object *owner, size_t count);

/* Takes out `removed` keys at `removed_at`, and then puts `added` at `added_at`. One key that
 * replaces one keeps its id; otherwise added keys get new ones, which end at the document's
 * `last_key_id`. It takes over `added`, even when it fails. */
reel_status reel_keys_edit(reel_document *document, const reel_channel_view *view,
                           uint32_t removed_at, uint32_t removed, uint32_t added_at,
                           reel_columns added);

/* The history's part: a splice holds both the keys that leave and those that arrive. */
typedef struct reel_splice reel_splice;
void reel_splice_apply(reel_document *document, reel_object *owner, reel_splice *splice);
void reel_splice_release(reel_document *document, reel_object *owner, reel_splice *splice);

/* A section's curve, which lasts until the next edit, or NULL if the channel has no key.
 * False if memory ran out. */
bool reel_keys_curve(const reel_document *document, reel_object *section, reel_channel_role role,
                     const reel_curve **curve);

/* Gives up the keys' own storage if their curve says all that it does. Both ignore NULL. */
void reel_keys_settle(const reel_document *document, reel_keys *keys);
void reel_keys_release(const reel_document *document, reel_keys *keys);

#endif
