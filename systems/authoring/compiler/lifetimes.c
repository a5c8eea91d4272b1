/* Spawn tracks: all of one target's sections together make its lifetimes, and it is absent between
 * them. */
#include "systems/authoring/compiler/builder.h"

static uint32_t target_of(const reel_builder *builder, const reel_placed_section *placed)
{
    return reel_placed_index(builder->document, reel_placed_track(placed)->target.id);
}

/* Lists the spawn sections that are ever active, by target and then by start. */
static bool sort_sections(const reel_builder *builder, reel_keyed_list *sections)
{
    for (size_t i = 0; i < builder->sections.count; i++) {
        const reel_placed_section *placed = &builder->sections.items[i];
        const reel_span span = reel_placed_span(builder, placed);
        if (placed->kind == REEL_ENTRY_SPAWNED && span.from <= span.to &&
            !reel_keyed_push(builder->scratch, sections, placed->start, i))
            return false;
    }
    if (!reel_keyed_sort(builder->scratch, sections))
        return false;
    for (size_t i = 0; i < sections->count; i++)
        sections->items[i].key =
            target_of(builder, &builder->sections.items[sections->items[i].value]);
    return reel_keyed_sort(builder->scratch, sections);
}

/* Plans one target's entries from the sections at `*next` and on. Each absence takes its id from
 * the lifetime before it, and the first from the track. */
static bool plan_target(reel_builder *builder, reel_keyed track, const reel_keyed_list *sections,
                        size_t *next)
{
    reel_entry_plan absence = {.kind = REEL_ENTRY_ABSENT,
                               .section = REEL_NO_INDEX,
                               .source_id = track.value,
                               .target = (uint32_t)track.key};
    while (*next < sections->count && sections->items[*next].key == track.key) {
        const reel_placed_section *first = &builder->sections.items[sections->items[*next].value];
        reel_entry_plan lifetime = absence;
        lifetime.kind = REEL_ENTRY_SPAWNED;
        lifetime.section = sections->items[*next].value;
        lifetime.source_id = first->object->id;
        lifetime.span = (reel_span){first->start, first->start - 1};
        for (; *next < sections->count && sections->items[*next].key == track.key; ++*next) {
            const reel_placed_section *placed =
                &builder->sections.items[sections->items[*next].value];
            const reel_span span = reel_placed_span(builder, placed);
            if (span.from > lifetime.span.to + 1)
                break;
            if (span.to > lifetime.span.to)
                lifetime.span.to = span.to;
        }
        absence.span.to = lifetime.span.from - 1;
        if (!reel_plan_add(builder, absence) || !reel_plan_add(builder, lifetime))
            return false;
        absence.source_id = lifetime.source_id;
        absence.span.from = lifetime.span.to + 1;
    }
    absence.span.to = builder->duration;
    return reel_plan_add(builder, absence);
}

bool reel_plan_lifetimes(reel_builder *builder)
{
    reel_keyed_list *tracks = &builder->spawn_tracks;
    if (tracks->count == 0)
        return true;
    reel_keyed_list sections = {0};
    bool planned = reel_keyed_sort(builder->scratch, tracks) && sort_sections(builder, &sections);
    size_t next = 0;
    for (size_t i = 0; planned && i < tracks->count; i++)
        if (i == 0 || tracks->items[i].key != tracks->items[i - 1].key)
            planned = plan_target(builder, tracks->items[i], &sections, &next);
    return planned;
}
