/* On a track that cross-fades, each two sections that overlap make a fade. */
#include "systems/authoring/compiler/builder.h"

enum {
    MOST_FADING = 16 /* at one time on one track, since each pair of them makes a fade */
};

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

/* The sections of one track. */
typedef struct track {
    reel_builder *builder;
    reel_placed_section *sections;
    reel_span *extents;
} track;

/* `pair[1]` has just begun. Until the sections have room for their fades, it only counts them. */
static void add_pair(const track *on, const uint32_t pair[2])
{
    const reel_span extent[2] = {on->extents[pair[0]], on->extents[pair[1]]};
    const int later =
        extent[0].from != extent[1].from ? extent[0].from < extent[1].from : pair[0] < pair[1];
    for (int side = 0; side < 2; side++) {
        reel_placed_section *own = &on->sections[pair[side]];
        const reel_placed_section *other = &on->sections[pair[!side]];

        /* A section that is kept is frozen at its end, so a fade that lasts until then counts. */
        const reel_ticks last =
            own->end <= other->end ? own->end : reel_placed_span(on->builder, other).to;
        const reel_cross_fade fade = {.active = {on->sections[pair[1]].start, last},
                                      .start = extent[later].from,
                                      .end = reel_spans_meet(extent[0], extent[1]).to,
                                      .ease = on->sections[pair[later]].desc->ease_in.ease,
                                      .is_incoming = side == later};
        if (own->fades)
            own->fades[own->fade_count] = fade;
        own->fade_count++;
    }
}

static bool find_pairs(const track *on, const reel_keyed_list *by_start)
{
    reel_builder *builder = on->builder;
    uint32_t open[MOST_FADING];
    size_t open_count = 0;
    for (size_t i = 0; i < by_start->count; i++) {
        const uint32_t section = by_start->items[i].value;
        size_t still_open = 0;
        for (size_t at = 0; at < open_count; at++) {
            if (reel_placed_span(builder, &on->sections[open[at]]).to < by_start->items[i].key)
                continue;
            open[still_open++] = open[at];
            add_pair(on, (uint32_t[]){open[at], section});
        }
        if (still_open == MOST_FADING) {
            builder->refusal =
                REEL_REFUSE(builder->document, on->sections->object->owner, REEL_ERROR_LIMIT,
                            "it would cross-fade more than %d sections at one time", MOST_FADING);
            return false;
        }
        open[still_open] = section;
        open_count = still_open + 1;
    }
    return true;
}

static bool make_room(const track *on, uint32_t count)
{
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += on->sections[i].fade_count;
    reel_cross_fade *room =
        reel_allocate(on->builder->scratch, total * sizeof *room, REEL_DEFAULT_ALIGNMENT);
    for (uint32_t i = 0; room && i < count; i++) {
        on->sections[i].fades = room;
        room += on->sections[i].fade_count;
        on->sections[i].fade_count = 0;
    }
    return room != NULL;
}

bool reel_plan_cross_fades(reel_builder *builder, uint32_t first)
{
    const uint32_t count = (uint32_t)builder->sections.count - first;
    if (count < 2)
        return true;
    const track on = {builder, &builder->sections.items[first],
                      reel_allocate_zeroed(builder->scratch, count, sizeof(reel_span))};
    if (!on.extents)
        return false;
    find_extents(on.sections, count, on.extents);
    reel_keyed_list by_start = {0};
    for (uint32_t i = 0; i < count; i++) {
        const reel_span span = reel_placed_span(builder, &on.sections[i]);
        if (span.from <= span.to && !reel_keyed_push(builder->scratch, &by_start, span.from, i))
            return false;
    }
    return reel_keyed_sort(builder->scratch, &by_start) && find_pairs(&on, &by_start) &&
           make_room(&on, count) && find_pairs(&on, &by_start);
}

bool reel_make_cross_fades(const reel_builder *builder, const reel_placed_section *placed,
                           reel_entry *entry)
{
    if (placed->fade_count == 0)
        return true;
    const size_t bytes = placed->fade_count * sizeof(reel_cross_fade);
    reel_cross_fades *fades = reel_refcounted_create(builder->heap, sizeof *fades + bytes, NULL);
    if (!fades)
        return false;
    fades->count = placed->fade_count;
    memcpy(fades->items, placed->fades, bytes);
    entry->fades = fades;
    return true;
}
