/* Setting a key, and moving, scaling, copying and removing a range of them. */
#include "systems/authoring/verbs/copy.h"

reel_status reel_channel_set_key(reel_document *document, reel_channel channel,
                                 const reel_key_desc *desc, reel_key *out)
{
    reel_key_desc given = reel_key_defaults();
    reel_key_desc present = reel_key_defaults();
    if (reel_desc_read(&given, desc, "reel_key_desc", NULL) != REEL_OK)
        return reel_key_add(document, channel, desc, out); /* which says what is wrong */
    const reel_key key = reel_key_find(document, channel, given.time);
    if (reel_key_get(document, key, &present) != REEL_OK || present.time != given.time)
        return reel_key_add(document, channel, desc, out);
    REEL_TRY(reel_key_set(document, key, desc));
    if (out)
        *out = key;
    return REEL_OK;
}

static reel_status require_range(reel_document *document, reel_channel channel,
                                 reel_key_range range, reel_channel_view *view)
{
    REEL_TRY(reel_channel_require(document, channel, view));
    if (range.from > range.to)
        return REEL_REFUSE_ARGUMENT(document, view->owner, "the range ends before it starts");
    return reel_require_time(document, view->owner, range.from, "the start of the range");
}

static reel_status retime_as_step(reel_document *document, const reel_channel_view *view,
                                  reel_key_range range, const reel_time_map *map)
{
    reel_journal_begin(document);
    return reel_journal_end(document,
                            reel_retime_keys(document, view->owner, view->role, range, map));
}

reel_status reel_channel_move_keys(reel_document *document, reel_channel channel,
                                   reel_key_range range, reel_ticks shift)
{
    reel_channel_view view;
    REEL_TRY(require_range(document, channel, range, &view));
    REEL_TRY(reel_require_time(document, view.owner, shift, "the shift"));
    const reel_time_map map = reel_shift_by(shift);
    return retime_as_step(document, &view, range, &map);
}

reel_status reel_channel_scale_keys(reel_document *document, reel_channel channel,
                                    reel_key_range range, reel_ticks pivot, reel_ratio factor)
{
    reel_channel_view view;
    REEL_TRY(require_range(document, channel, range, &view));
    REEL_TRY(reel_require_time(document, view.owner, pivot, "the pivot"));
    REEL_TRY(reel_require_ratio(document, view.owner, factor, "the factor"));
    const reel_time_map map = {
        .pivot = pivot, .numerator = factor.numerator, .denominator = factor.denominator};
    return retime_as_step(document, &view, range, &map);
}

static reel_status remove_keys(reel_document *document, const reel_channel_view *view,
                               reel_key_range range)
{
    uint32_t first;
    for (uint32_t end = reel_keys_in_range(view->keys, range, &first); end > first; end--)
        REEL_TRY(reel_key_remove(document, reel_key_handle(view, end - 1)));
    return REEL_OK;
}

reel_status reel_channel_remove_keys(reel_document *document, reel_channel channel,
                                     reel_key_range range)
{
    reel_channel_view view;
    REEL_TRY(require_range(document, channel, range, &view));
    reel_journal_begin(document);
    return reel_journal_end(document, remove_keys(document, &view, range));
}

reel_status reel_channel_copy_keys(reel_document *document, reel_channel channel, reel_ticks shift,
                                   const reel_document *from, reel_channel source,
                                   reel_key_range range)
{
    reel_channel_view view;
    reel_channel_view original;
    REEL_TRY(require_range(document, channel, range, &view));
    REEL_TRY(reel_require_time(document, view.owner, shift, "the shift"));
    if (!reel_channel_open(from, source, &original))
        return REEL_REFUSE(document, view.owner, from ? REEL_ERROR_STALE : REEL_ERROR_ARGUMENT,
                           "the channel to copy is not in the document to copy from");
    uint32_t first;
    const uint32_t copied = reel_keys_in_range(original.keys, range, &first) - first;
    if (copied == 0)
        return REEL_OK;
    const reel_key_range covered = {reel_keys_time(original.keys, first) + shift,
                                    reel_keys_time(original.keys, first + copied - 1) + shift};
    uint32_t first_replaced;
    const size_t count =
        (size_t)copied + reel_keys_in_range(view.keys, covered, &first_replaced) - first_replaced;
    reel_key *keys = reel_allocate_zeroed(reel_heap(document), count, sizeof *keys);
    if (!keys)
        return REEL_REFUSE_MEMORY(document, view.owner);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = i < copied ? reel_key_handle(&original, first + i)
                             : reel_key_handle(&view, first_replaced + i - copied);

    /* The copies are added before what they replace is removed, since that may be the originals. */
    reel_copier copier = {.to = document, .from = from};
    reel_status status = REEL_OK;
    reel_journal_begin(document);
    for (size_t i = 0; status == REEL_OK && i < count; i++)
        status = i < copied ? reel_copy_key(&copier, keys[i], channel, shift)
                            : reel_key_remove(document, keys[i]);
    reel_release(reel_heap(document), keys, count * sizeof *keys);
    return reel_journal_end(document, status);
}
