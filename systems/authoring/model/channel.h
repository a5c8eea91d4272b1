/* Finding channels and keys by handle, and the curve that is compiled from a channel. */
#ifndef REEL_AUTHORING_MODEL_CHANNEL_H
#define REEL_AUTHORING_MODEL_CHANNEL_H

#include "systems/authoring/model/keys.h"
#include "systems/authoring/model/track_kinds.h"

/* Keys of one channel with consecutive ids and serials. The document lists them in order of id. */
typedef struct reel_key_run {
    uint32_t first_id;
    uint32_t first_serial;
    reel_channel channel;
} reel_key_run;

/* A channel's handle, taken apart. Open it again after an edit. */
typedef struct reel_channel_view {
    reel_object *owner;
    reel_channel_role role;
    reel_type type;
    uint32_t count;        /* as in reel_value */
    const reel_keys *keys; /* never NULL */
} reel_channel_view;

static inline bool reel_channel_has_cuts(const reel_channel_view *view)
{
    return view->owner->kind == REEL_OBJECT_TRACK &&
           reel_track_rules_of(view->owner)->contents == REEL_HOLDS_CUTS;
}

/* The id of its camera, which may have been removed in the open transaction. */
static inline uint32_t reel_cut_camera(const reel_keys *cuts, uint32_t index)
{
    return (uint32_t)cuts->columns.bits[reel_keys_slot(cuts, index)];
}

/* A value with the type and count of the values of a track's sections, or none. */
reel_value reel_track_key_type(const reel_document *document, const reel_track_desc *track);

/* Zero if `owner`, which may be NULL, has no such channel. */
reel_channel reel_channel_of(const reel_document *document, reel_object *owner,
                             reel_channel_role role);

/* Each is false for a stale handle, or a NULL document. */
bool reel_channel_open(const reel_document *document, reel_channel channel,
                       reel_channel_view *view);
bool reel_key_open(const reel_document *document, reel_key key, reel_channel_view *view,
                   uint32_t *slot);

/* The same, with a refusal. */
reel_status reel_channel_require(reel_document *document, reel_channel channel,
                                 reel_channel_view *view);
reel_status reel_key_require(reel_document *document, reel_key key, reel_channel_view *view,
                             uint32_t *slot);

/* "key", "weight key", "event" and so on. */
const char *reel_key_noun(const reel_object *owner, reel_channel_role role);

/* Puts a key's place before the cause that is in the document's error, and gives its status. */
reel_status reel_refuse_key(reel_document *document, const reel_channel_view *view,
                            const char *adjective, size_t index);

reel_key reel_key_handle(const reel_channel_view *view, uint32_t index);

/* Room for two of the channel's values, until the next call. NULL if memory ran out. */
float *reel_spare_floats(reel_document *document, const reel_channel_view *view);

/* A section's curve, which lasts until the next edit, or NULL if the channel has no key.
 * False if memory ran out. */
bool reel_channel_curve(const reel_document *document, reel_object *section, reel_channel_role role,
                        const reel_curve **curve);

#endif
