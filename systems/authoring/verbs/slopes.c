#include "systems/authoring/verbs/slopes.h"

#include "lib/support/float_mode.h"

reel_status reel_require_curve(reel_document *document, reel_channel channel,
                               reel_channel_view *view, const reel_curve **curve)
{
    REEL_TRY(reel_channel_require(document, channel, view));
    if (view->owner->kind != REEL_OBJECT_SECTION)
        return REEL_REFUSE(document, view->owner, REEL_ERROR_TYPE, "its %ss are not a curve",
                           reel_key_noun(view->owner, view->role));
    const reel_float_mode mode = reel_float_mode_enter();
    const bool is_made = reel_channel_curve(document, view->owner, view->role, curve);
    reel_float_mode_leave(mode);
    if (!is_made)
        return REEL_REFUSE_MEMORY(document, view->owner);
    if (!*curve)
        return REEL_REFUSE(document, view->owner, REEL_ERROR_NOT_FOUND, "the channel has no key");
    reel_curve_retain(*curve);
    return REEL_OK;
}

bool reel_fix_slopes(const reel_curve *curve, uint32_t index, reel_key_desc *key)
{
    if (!curve->in_slopes)
        return false;
    const size_t at = (size_t)index * curve->width;
    const bool fixes_in = index > 0 && curve->interps[index - 1] == REEL_INTERP_CUBIC &&
                          key->in.type == REEL_TYPE_NONE;
    const bool fixes_out =
        curve->interps[index] == REEL_INTERP_CUBIC && key->out.type == REEL_TYPE_NONE;
    if (fixes_in)
        key->in = reel_value_floats(&curve->in_slopes[at], curve->width);
    if (fixes_out)
        key->out = reel_value_floats(&curve->out_slopes[at], curve->width);
    return fixes_in || fixes_out;
}
