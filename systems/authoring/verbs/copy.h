/* Copying objects with all that they hold, within a document or from another. The caller has a
 * transaction open on `to`. */
#ifndef REEL_AUTHORING_VERBS_COPY_H
#define REEL_AUTHORING_VERBS_COPY_H

#include "systems/authoring/verbs/retime.h"

typedef struct reel_copier {
    reel_document *to;
    const reel_document *from;
    reel_import import; /* what the copies are linked to; zero makes them the document's own */
    size_t depth;
} reel_copier;

/* Adds a copy to the object `owner`, or to a top list. `desc`, if not NULL, stands for the
 * original's, and like it refers to things in `from`. */
reel_status reel_copy_object(reel_copier *copier, const reel_object *original,
                             const reel_any_desc *desc, uint32_t owner, uint32_t *out);

/* Adds a copy of a key to a channel, `shift` later. */
reel_status reel_copy_key(reel_copier *copier, reel_key original, reel_channel channel,
                          reel_ticks shift);

/* Copies an object's keys and children into another. */
reel_status reel_copy_contents(reel_copier *copier, const reel_object *original, reel_object *copy);

/* The target, property, skin, mask or sequence of the same name in another document, or NULL. */
reel_object *reel_counterpart(const reel_document *other, const reel_object *object);

#endif
