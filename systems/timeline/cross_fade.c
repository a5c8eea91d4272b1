#include "systems/timeline/cross_fade.h"

/* The visits of one track's overlapping sections, each followed by those beneath it. */
typedef struct fade {
    const reel_allocator *allocator;
    reel_walk *walk;
    uint32_t holder;
    uint32_t first, end;
} fade;

static const reel_visit *visit_at(const fade *fade, uint32_t index)
{
    return &fade->walk->visits.items[index];
}

/* The id of the fading section that a visit writes for. Zero if it writes nothing, only adds, or is
 * kept and so in no layer. */
static uint32_t side_of(const fade *fade, uint32_t index)
{
    const reel_visit *visit = visit_at(fade, index);
    if (visit->entry->kind != REEL_ENTRY_VALUES || reel_blend_adds(visit->blend))
        return 0;
    for (; visit->parent != fade->holder; visit = visit_at(fade, visit->parent))
        if (visit->entry->kept)
            return 0;
    return visit->entry->section.id;
}

/* Names a property as the root knows it. Equal names have one address. */
static uint64_t property_key(const fade *fade, uint32_t index, uint32_t channel)
{
    const reel_layout_property *property =
        &fade->walk->revision->layout
             ->properties[visit_at(fade, index)->entry->group->channels[channel].property];
    return reel_hash_bytes(reel_walk_rename(fade->walk, index, property->target), &property->name,
                           sizeof property->name);
}

/* Looks through the lowest writers of a property: gives this side's, or REEL_NO_INDEX. */
static uint32_t find_lowest(const fade *fade, uint64_t key, uint32_t side, bool *is_shared)
{
    uint32_t own = REEL_NO_INDEX;
    uint32_t writer;
    for (size_t cursor = 0; reel_table_next(&fade->walk->lowest_writers, key, &cursor, &writer);) {
        if (side_of(fade, writer) == side)
            own = writer;
        else
            *is_shared = true;
    }
    return own;
}

static void list_lowest_writers(const fade *fade, uint32_t index, uint32_t side)
{
    for (uint32_t c = 0; c < visit_at(fade, index)->entry->group->channel_count; c++) {
        const uint64_t key = property_key(fade, index, c);
        const uint32_t lowest = find_lowest(fade, key, side, &(bool){false});
        if (lowest != REEL_NO_INDEX && visit_at(fade, lowest)->bias <= visit_at(fade, index)->bias)
            continue;
        reel_table_remove(&fade->walk->lowest_writers, key, lowest);
        (void)reel_table_insert(fade->allocator, &fade->walk->lowest_writers, key, index);
    }
}

static bool needs_aligning(const fade *fade, uint32_t index, uint32_t side)
{
    bool is_shared = false;
    for (uint32_t c = 0; c < visit_at(fade, index)->entry->group->channel_count; c++) {
        const uint32_t lowest = find_lowest(fade, property_key(fade, index, c), side, &is_shared);
        if (visit_at(fade, lowest)->bias < visit_at(fade, index)->bias)
            return false;
    }
    return is_shared;
}

/* The usual fade, between two clips of one depth, needs no look at its channels. */
static bool is_one_layer(const fade *fade)
{
    const reel_visit *first = NULL;
    for (uint32_t i = fade->first; i < fade->end; i++) {
        if (side_of(fade, i) == 0)
            continue;
        first = first ? first : visit_at(fade, i);
        if (visit_at(fade, i)->bias != first->bias ||
            visit_at(fade, i)->blend == REEL_BLEND_OVERRIDE)
            return false;
    }
    return true;
}

/* The walk's scratch has room for every channel. */
static void align(const fade *fade)
{
    reel_walk *walk = fade->walk;
    reel_table_clear(&walk->lowest_writers);
    walk->aligned.count = 0;
    for (uint32_t i = fade->first; i < fade->end; i++)
        if (side_of(fade, i) != 0)
            list_lowest_writers(fade, i, side_of(fade, i));

    int64_t lowest = INT64_MAX;
    bool all_override = true;
    for (uint32_t i = fade->first; i < fade->end; i++) {
        if (side_of(fade, i) == 0 || !needs_aligning(fade, i, side_of(fade, i)))
            continue;
        walk->aligned.items[walk->aligned.count++] = i;
        lowest = visit_at(fade, i)->bias < lowest ? visit_at(fade, i)->bias : lowest;
        all_override &= visit_at(fade, i)->blend == REEL_BLEND_OVERRIDE;
    }
    for (size_t i = 0; i < walk->aligned.count; i++) {
        reel_visit *visit = &walk->visits.items[walk->aligned.items[i]];
        visit->bias = lowest;
        visit->blend = visit->blend == REEL_BLEND_OVERRIDE ? REEL_BLEND_ABSOLUTE : visit->blend;
    }

    /* Overrides apply one after another, which would dip. Mixed in the layer above their own, they
     * cover the same sections. */
    for (uint32_t i = fade->first; walk->aligned.count > 0 && all_override && i < fade->end; i++)
        walk->visits.items[i].bias += visit_at(fade, i)->entry->kind == REEL_ENTRY_VALUES;
}

static bool is_fading(const reel_visit *visit, uint32_t holder)
{
    return visit->parent == holder && visit->entry->fades && !visit->entry->kept;
}

/* Moves on to the next track that has several sections active. */
static bool next_fade(fade *fade)
{
    const uint32_t count = (uint32_t)fade->walk->visits.count;
    for (bool overlaps = false; !overlaps;) {
        fade->first = fade->end;
        while (fade->first < count && !is_fading(visit_at(fade, fade->first), fade->holder))
            fade->first++;
        if (fade->first == count)
            return false;
        const uint32_t track = visit_at(fade, fade->first)->entry->track;
        for (fade->end = fade->first + 1; fade->end < count; fade->end++) {
            const reel_visit *visit = visit_at(fade, fade->end);
            if (visit->parent != fade->holder)
                continue;
            if (!is_fading(visit, fade->holder) || visit->entry->track != track)
                break;
            overlaps = true;
        }
    }
    return true;
}

bool reel_align_cross_fades(const reel_allocator *allocator, reel_walk *walk, uint32_t holder)
{
    const fade start = {allocator, walk, holder, 0, holder == REEL_NO_INDEX ? 0 : holder + 1};
    size_t channels = 0;
    for (fade fade = start; next_fade(&fade);) {
        const uint32_t end = is_one_layer(&fade) ? fade.first : fade.end;
        for (uint32_t i = fade.first; i < end; i++)
            channels +=
                side_of(&fade, i) != 0 ? visit_at(&fade, i)->entry->group->channel_count : 0;
    }
    if (channels == 0)
        return true;
    if (!reel_table_reserve(allocator, &walk->lowest_writers, channels) ||
        !REEL_ARRAY_RESERVE(allocator, &walk->aligned, channels))
        return false;
    for (fade fade = start; next_fade(&fade);)
        if (!is_one_layer(&fade))
            align(&fade);
    return true;
}
