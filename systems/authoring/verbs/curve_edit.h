/* What the verbs that keep a curve's shape share. */
#ifndef REEL_AUTHORING_VERBS_CURVE_EDIT_H
#define REEL_AUTHORING_VERBS_CURVE_EDIT_H

#include "lib/support/float_mode.h"
#include "systems/authoring/verbs/retime.h"

typedef struct reel_curve_edit {
    reel_document *document;
    reel_channel_view view;
    const reel_curve *curve; /* the keys as they were at the beginning, whatever edits follow */
    float *floats;           /* room for two values */
    reel_float_mode hosts_mode;
} reel_curve_edit;

/* Opens a transaction, and sets the floating-point mode. It refuses events and markers, and a
 * channel without keys. If it succeeds, the second must follow, as reel_journal_end() would. */
reel_status reel_curve_edit_begin(reel_document *document, reel_channel channel,
                                  reel_curve_edit *edit);
reel_status reel_curve_edit_end(const reel_curve_edit *edit, reel_status status);

/* Gives the desc of the curve's key `index` the automatic slopes that cubic segments use, so that
 * they no longer depend on its neighbours. False if there were none. */
bool reel_fix_slopes(const reel_curve *curve, uint32_t index, reel_key_desc *key);

#endif
