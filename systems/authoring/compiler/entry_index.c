/* When each entry applies. A kept entry applies from its end until later ones hide all of its
 * properties, which is a span like any other. So a long track of kept sections costs a frame no
 * more than a short one. */
#include "systems/authoring/compiler/builder.h"
#include "systems/compiled/span_index.h"

static bool sort_kept(const reel_builder *builder, reel_keyed_list *kept)
{
    for (size_t number = 0; number < builder->plans.count; number++) {
        const reel_entry_plan *plan = &builder->plans.items[number];
        if (plan->kept && !reel_keyed_push(builder->scratch, kept, plan->span.from, number))
            return false;
    }
    return reel_keyed_sort(builder->scratch, kept);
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
            if (!reel_table_insert(builder->scratch, hiders, floats, place))
                return false;
        }
    }
    return true;
}

static bool list_kept(const reel_builder *builder, reel_timeline *timeline, reel_span_list *spans)
{
    reel_keyed_list kept = {0};
    if (!sort_kept(builder, &kept))
        return false;
    uint32_t *numbers = reel_refcounted_create(builder->heap, kept.count * sizeof *numbers, NULL);
    timeline->kept = numbers;
    spans->count = timeline->kept_count = (uint32_t)kept.count;
    reel_table hiders = {0};
    bool listed = numbers != NULL;
    for (uint32_t place = timeline->kept_count; listed && place-- > 0;) {
        const uint32_t number = numbers[place] = kept.items[place].value;
        const reel_entry *entry = reel_timeline_entry(timeline, number);
        spans->items[place] = (reel_tagged_span){builder->plans.items[number].span, number};
        if (entry->group)
            listed =
                end_where_hidden(builder, entry, &kept, place, &hiders, &spans->items[place].span);
    }
    return listed;
}

static void clip(reel_span_list *spans, reel_ticks duration)
{
    size_t count = 0;
    for (size_t i = 0; i < spans->count; i++) {
        reel_tagged_span item = spans->items[i];
        item.span = reel_spans_meet(item.span, (reel_span){0, duration});
        if (item.span.from <= item.span.to)
            spans->items[count++] = item;
    }
    spans->count = count;
}

bool reel_make_entry_index(const reel_builder *builder, reel_timeline *timeline)
{
    const reel_entry_plan *plans = builder->plans.items;
    reel_span_list spans = {0};
    if (!REEL_ARRAY_RESERVE(builder->scratch, &spans, builder->plans.count) ||
        !list_kept(builder, timeline, &spans))
        return false;
    for (uint32_t number = 0; number < builder->plans.count; number++)
        if (!plans[number].kept)
            spans.items[spans.count++] = (reel_tagged_span){plans[number].span, number};
    clip(&spans, builder->duration);
    timeline->applying = reel_span_index_create(builder->heap, builder->scratch, &spans);

    spans.count = 0;
    for (uint32_t number = 0; number < builder->plans.count; number++) {
        if (plans[number].kind != REEL_ENTRY_SEQUENCE || plans[number].kept)
            continue;
        const reel_placed_section *placed = &builder->sections.items[plans[number].section];
        spans.items[spans.count++] = (reel_tagged_span){{placed->start, placed->end}, number};
    }
    timeline->nested = reel_span_index_create(builder->heap, builder->scratch, &spans);
    return timeline->applying && timeline->nested;
}
