/* What the verbs that keep a curve's shape share. */
#ifndef REEL_AUTHORING_VERBS_SLOPES_H
#define REEL_AUTHORING_VERBS_SLOPES_H

#include "systems/authoring/verbs/retime.h"

/* Refuses events and markers, and a channel without keys. The caller releases `*curve`, which has
 * the keys as they are now, whatever edits follow. */
reel_status reel_require_curve(reel_document *document, reel_channel channel,
                               reel_channel_view *view, const reel_curve **curve);

/* Gives the desc of the curve's key `index` the automatic slopes that cubic segments use, so that
 * they no longer depend on its neighbours. False if there were none. */
bool reel_fix_slopes(const reel_curve *curve, uint32_t index, reel_key_desc *key);

#endif
