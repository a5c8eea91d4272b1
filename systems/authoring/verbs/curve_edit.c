#include "systems/authoring/verbs/curve_edit.h"

reel_status reel_curve_edit_begin(reel_document *document, reel_channel channel,
                                  reel_curve_edit *edit)
{
    const reel_channel_view *view = &edit->view;
    REEL_TRY(reel_channel_require(document, channel, &edit->view));
    if (view->owner->kind != REEL_OBJECT_SECTION)
        return REEL_REFUSE(document, view->owner, REEL_ERROR_TYPE, "its %ss are not a curve",
                           reel_key_noun(view->owner, view->role));
    if (view->keys->count == 0)
        return REEL_REFUSE(document, view->owner, REEL_ERROR_NOT_FOUND, "the channel has no key");
    edit->document = document;
    edit->hosts_mode = reel_float_mode_enter();
    edit->floats = reel_spare_floats(document, view);
    if (!edit->floats || !reel_channel_curve(document, view->owner, view->role, &edit->curve)) {
        reel_float_mode_leave(edit->hosts_mode);
        return REEL_REFUSE_MEMORY(document, view->owner);
    }
    reel_curve_retain(edit->curve);
    reel_journal_begin(document);
    return REEL_OK;
}

reel_status reel_curve_edit_end(const reel_curve_edit *edit, reel_status status)
{
    reel_float_mode_leave(edit->hosts_mode);
    reel_curve_release(edit->curve);
    return reel_journal_end(edit->document, status);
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
