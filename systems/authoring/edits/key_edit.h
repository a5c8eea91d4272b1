/* The two edits that every call on keys comes down to. `given` holds keys that have been checked,
 * and may point into the channel itself. */
#ifndef REEL_AUTHORING_EDITS_KEY_EDIT_H
#define REEL_AUTHORING_EDITS_KEY_EDIT_H

#include "systems/authoring/model/document.h"

/* Refuses if the document may not have `count` more keys. */
reel_status reel_keys_check_limit(reel_document *document, const reel_object *owner, size_t count);

/* Adds keys, each after any that have its time. `last`, if not NULL, gets the last one's handle. */
reel_status reel_keys_add(reel_document *document, const reel_channel_view *view,
                          const reel_columns *given, reel_key *last);

/* Gives the key in `slot` the one state in `given`, or removes it if that has none. It keeps its
 * place among keys of its time, unless `goes_last`. */
reel_status reel_keys_replace(reel_document *document, const reel_channel_view *view, uint32_t slot,
                              const reel_columns *given, bool goes_last);

/* As reel_key_set. With `goes_last` it follows the others of its time, even if that is unchanged.
 */
reel_status reel_key_replace(reel_document *document, reel_key key, const reel_key_desc *desc,
                             bool goes_last);

#endif
