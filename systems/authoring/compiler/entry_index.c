/* When each entry applies. A kept entry applies from its end until later ones hide all of its
 * properties, which is a span like any other. So a long track of kept sections costs a frame no
 * more than a short one. */
#include "systems/authoring/compiler/builder.h"

static bool sort_kept(const reel_builder *builder, reel_keyed_list *kept)
{
    for (size_t number = 0; number < builder->plans.count; number++) {
        const reel_entry_plan *plan = &builder->plans.items[number];
        if (plan->kept && !reel_keyed_push(builder->heap, kept, plan->span.from, number))
            return false;
    }
    return reel_keyed_sort(builder->heap, kept);
}

/* Whether a kept entry leaves nothing of the value that a channel of it meets. */
static bool hides(const reel_entry *entry, const reel_group_channel *channel)
{
    const reel_ticks length = entry->active_end - entry->start;
    float weight = entry->weight;
    if (entry->weight_curve)
        reel_curve_sample(entry->weight_curve, length, &weight);
    if (entry->ease_in > length || entry->ease_out > entry->end - entry->active_end)
        return false;
    for (uint32_t i = 0; entry->fades && i < entry->fades->count; i++) {
        const reel_cross_fade *fade = &entry->fades->items[i];
        if (fade->active.to == entry->active_end && fade->end > entry->active_end)
            return false;
    }
    if (channel->kind == REEL_BLOCK_STEPPED)
        return weight > 0;
    return weight >= 1 && entry->blend != REEL_BLEND_ADDITIVE &&
           entry->blend != REEL_BLEND_ADDITIVE_FROM_BASE;
}

/* Goes from the last kept entry to the first. `hiders` gives, for a channel's place in the pose and
 * its size, the index in `kept` of the nearest later entry that hides it. */
static bool end_where_hidden(const reel_builder *builder, const reel_entry *entry,
                             const reel_keyed_list *kept, uint32_t place, reel_table *hiders,
                             reel_span *span)
{
    span->to = span->from - 1;
    for (uint32_t i = 0; i < entry->group->channel_count; i++) {
        const reel_group_channel *channel = &entry->group->channels[i];
        const uint64_t floats = (uint64_t)channel->destination << 32 | channel->component_count;
        uint32_t hider = REEL_NO_INDEX;
        const bool hidden = reel_table_find(hiders, floats, &hider);
        const reel_ticks shown_to = hidden ? kept->items[hider].key - 1 : builder->duration;
        if (span->to < shown_to)
            span->to = shown_to;
        if (hides(entry, channel)) {
            reel_table_remove(hiders, floats, hider);
            if (!reel_table_insert(builder->heap, hiders, floats, place))
                return false;
        }
    }
    return true;
}

static bool list_kept(const reel_builder *builder, const reel_stored_timeline *timeline,
                      const reel_keyed_list *kept, reel_span_list *spans)
{
    reel_table hiders = {0};
    bool listed = true;
    for (uint32_t place = (uint32_t)kept->count; listed && place-- > 0;) {
        const uint32_t number = timeline->index->kept[place] = kept->items[place].value;
        const reel_entry *entry = &reel_timeline_entry(timeline, number)->view;
        spans->items[place] = (reel_tagged_span){builder->plans.items[number].span, number};
        if (entry->group)
            listed =
                end_where_hidden(builder, entry, kept, place, &hiders, &spans->items[place].span);
    }
    spans->count = kept->count;
    reel_table_release(builder->heap, &hiders);
    return listed;
}

static void clip(reel_span_list *spans, reel_ticks duration)
{
    size_t count = 0;
    for (size_t i = 0; i < spans->count; i++) {
        reel_tagged_span item = spans->items[i];
        item.span.from = item.span.from > 0 ? item.span.from : 0;
        item.span.to = item.span.to < duration ? item.span.to : duration;
        if (item.span.from <= item.span.to)
            spans->items[count++] = item;
    }
    spans->count = count;
}

static bool build_indexes(const reel_builder *builder, reel_stored_timeline *timeline,
                          const reel_keyed_list *kept, reel_span_list *spans)
{
    const reel_entry_plan *plans = builder->plans.items;
    if (!REEL_ARRAY_RESERVE(builder->heap, spans, builder->plans.count) ||
        !list_kept(builder, timeline, kept, spans))
        return false;
    for (uint32_t number = 0; number < builder->plans.count; number++)
        if (!plans[number].kept)
            spans->items[spans->count++] = (reel_tagged_span){plans[number].span, number};
    clip(spans, builder->duration);
    if (!reel_span_index_build(builder->heap, spans, &timeline->index->applying))
        return false;

    spans->count = 0;
    for (uint32_t number = 0; number < builder->plans.count; number++) {
        if (plans[number].kind != REEL_ENTRY_SEQUENCE || plans[number].kept)
            continue;
        const reel_placed_section *placed = &builder->sections.items[plans[number].section];
        spans->items[spans->count++] = (reel_tagged_span){{placed->start, placed->end}, number};
    }
    return reel_span_index_build(builder->heap, spans, &timeline->index->nested);
}

static bool create(const reel_builder *builder, reel_stored_timeline *timeline, size_t kept_count)
{
    reel_entry_index *index = reel_counted_create(
        builder->heap, sizeof *index + kept_count * sizeof(uint32_t), _Alignof(reel_entry_index));
    if (!index)
        return false;
    index->applying = index->nested = (reel_span_index){0};
    index->kept_count = (uint32_t)kept_count;
    timeline->index = index;
    return true;
}

bool reel_make_entry_index(const reel_builder *builder, reel_stored_timeline *timeline)
{
    reel_keyed_list kept = {0};
    reel_span_list spans = {0};
    const bool made = sort_kept(builder, &kept) && create(builder, timeline, kept.count) &&
                      build_indexes(builder, timeline, &kept, &spans);
    REEL_ARRAY_RELEASE(builder->heap, &kept);
    REEL_ARRAY_RELEASE(builder->heap, &spans);
    return made;
}
