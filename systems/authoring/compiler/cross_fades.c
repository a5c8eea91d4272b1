/* On a track that cross-fades, each two sections that overlap make a fade. */
#include "systems/authoring/compiler/builder.h"

/* Whether the two are neighbouring parts of one section that was split. */
static bool continues(const reel_placed_section *left, const reel_placed_section *right)
{
    return left->end == right->start && right->desc->head > 0 &&
           left->start - left->desc->head == right->start - right->desc->head;
}

/* The parts of a split section fade as it did, for as long as they stay together. */
static void find_extents(const reel_placed_section *sections, uint32_t count, reel_span *extents)
{
    for (uint32_t i = 0; i < count; i++)
        extents[i].from = i > 0 && continues(&sections[i - 1], &sections[i]) ? extents[i - 1].from
                                                                             : sections[i].start;
    for (uint32_t i = count; i-- > 0;)
        extents[i].to = i + 1 < count && continues(&sections[i], &sections[i + 1])
                            ? extents[i + 1].to
                            : sections[i].end;
}

static reel_ticks earliest(reel_ticks a, reel_ticks b)
{
    return a < b ? a : b;
}

static reel_span span_of(const reel_builder *builder, uint32_t section)
{
    const reel_placed_section *placed = &builder->sections.items[section];
    return reel_active_span(builder, placed->start, placed->end);
}

/* `pair[1]` has just begun. `extents` are indexed from the section `first`. */
static bool add_pair(reel_builder *builder, const uint32_t pair[2], const reel_span *extents,
                     uint32_t first)
{
    const reel_span extent[2] = {extents[pair[0] - first], extents[pair[1] - first]};
    const int later =
        extent[0].from != extent[1].from ? extent[0].from < extent[1].from : pair[0] < pair[1];
    for (int side = 0; side < 2; side++) {
        const reel_placed_section *own = &builder->sections.items[pair[side]];
        const reel_placed_section *other = &builder->sections.items[pair[!side]];

        /* A section that is kept is frozen at its end, so a fade that lasts until then counts. */
        const reel_ticks last =
            own->end <= other->end ? own->end : span_of(builder, pair[!side]).to;
        const reel_cross_fade fade = {.active = {builder->sections.items[pair[1]].start, last},
                                      .start = extent[later].from,
                                      .end = earliest(extent[0].to, extent[1].to),
                                      .ease =
                                          builder->sections.items[pair[later]].desc->ease_in.ease,
                                      .is_incoming = side == later};
        if (!reel_keyed_push(builder->heap, &builder->fade_order, pair[side],
                             builder->fades.count) ||
            !REEL_ARRAY_PUSH(builder->heap, &builder->fades, fade))
            return false;
        builder->sections.items[pair[side]].fade_count++;
    }
    return true;
}

static bool find_pairs(reel_builder *builder, const reel_keyed_list *by_start,
                       const reel_span *extents, uint32_t first)
{
    uint32_t open[REEL_MOST_FADING];
    size_t open_count = 0;
    for (size_t i = 0; i < by_start->count; i++) {
        const uint32_t section = by_start->items[i].value;
        size_t still_open = 0;
        for (size_t at = 0; at < open_count; at++) {
            if (span_of(builder, open[at]).to < by_start->items[i].key)
                continue;
            open[still_open++] = open[at];
            if (!add_pair(builder, (uint32_t[]){open[at], section}, extents, first))
                return false;
        }
        if (still_open == REEL_MOST_FADING) {
            builder->refusal = REEL_REFUSE(
                builder->document, builder->sections.items[section].object->owner, REEL_ERROR_LIMIT,
                "it would cross-fade more than %d sections at one time", REEL_MOST_FADING);
            return false;
        }
        open[still_open] = section;
        open_count = still_open + 1;
    }
    return true;
}

bool reel_plan_cross_fades(reel_builder *builder, uint32_t first)
{
    const uint32_t count = (uint32_t)builder->sections.count - first;
    if (count < 2)
        return true;
    reel_placed_section *sections = &builder->sections.items[first];
    uint32_t next_fade = (uint32_t)builder->fades.count;
    reel_keyed_list by_start = {0};
    reel_span *extents = reel_allocate_zeroed(builder->heap, count, sizeof *extents);
    bool planned = extents != NULL;
    for (uint32_t i = 0; planned && i < count; i++)
        if (span_of(builder, first + i).to >= sections[i].start)
            planned = reel_keyed_push(builder->heap, &by_start, sections[i].start, first + i);
    if (planned)
        find_extents(sections, count, extents);
    planned = planned && reel_keyed_sort(builder->heap, &by_start) &&
              find_pairs(builder, &by_start, extents, first);
    for (uint32_t i = 0; i < count; next_fade += sections[i++].fade_count)
        sections[i].first_fade = next_fade;
    reel_release(builder->heap, extents, count * sizeof *extents);
    REEL_ARRAY_RELEASE(builder->heap, &by_start);
    return planned;
}

bool reel_make_cross_fades(const reel_builder *builder, const reel_placed_section *placed,
                           reel_entry *entry)
{
    if (placed->fade_count == 0)
        return true;
    reel_stored_fades *stored = reel_counted_create(
        builder->heap, sizeof *stored + placed->fade_count * sizeof(reel_cross_fade),
        _Alignof(reel_stored_fades));
    if (!stored)
        return false;
    for (uint32_t i = 0; i < placed->fade_count; i++)
        stored->items[i] =
            builder->fades.items[builder->fade_order.items[placed->first_fade + i].value];
    stored->view = (reel_cross_fades){placed->track, placed->fade_count, stored->items};
    entry->fades = &stored->view;
    return true;
}
