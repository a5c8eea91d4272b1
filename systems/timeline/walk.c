#include "systems/timeline/walk.h"

#include "systems/timeline/cross_fade.h"
#include "systems/timeline/nesting.h"

enum {
    PAGE_ENTRIES = 256
};

static float ramp(reel_ticks from_edge, reel_ticks duration, reel_ease ease)
{
    if (from_edge >= duration)
        return 1;
    const float progress = from_edge > 0 ? (float)((double)from_edge / (double)duration) : 0;
    return reel_ease_is_linear(ease) ? progress
                                     : reel_weight_bounded(reel_ease_apply(ease, progress));
}

float reel_entry_shaped_weight(const reel_entry *entry, reel_ticks time)
{
    const reel_ticks local = reel_entry_time(entry, time);
    float weight = entry->weight;
    if (entry->weight_curve)
        reel_curve_sample(entry->weight_curve, local, &weight);
    weight = reel_weight_bounded(weight);

    /* While a fade counts, it takes the place of the ramp on its side. */
    bool fades_in = false;
    bool fades_out = false;
    const reel_ticks now = entry->start + local;
    for (uint32_t i = 0; entry->fades && i < entry->fades->count; i++) {
        const reel_cross_fade *fade = &entry->fades->items[i];
        if (now < fade->active.from)
            break;
        if (now > fade->active.to)
            continue;
        const float share = ramp(now - fade->start, fade->end - fade->start, fade->ease);
        /* A later constraint mixes over the whole of an earlier one. */
        if (fade->is_incoming || entry->kind != REEL_ENTRY_CONSTRAINT)
            weight = reel_weight_bounded(weight * (fade->is_incoming ? share : 1 - share));
        *(fade->is_incoming ? &fades_in : &fades_out) = true;
    }
    if (entry->ease_in > 0 && !fades_in)
        weight = reel_weight_bounded(weight * ramp(local, entry->ease_in, entry->ease_in_curve));
    if (entry->ease_out > 0 && !fades_out) {
        const reel_ticks left = entry->end - entry->start - local;
        weight = reel_weight_bounded(weight * ramp(left, entry->ease_out, entry->ease_out_curve));
    }
    return weight;
}

bool reel_walk_begin(const reel_allocator *allocator, reel_walk *walk, const reel_walk_start *start)
{
    const reel_timeline *timeline = start->revision->timelines[start->timeline];
    const reel_walk_frame root = {.timeline = timeline,
                                  .holder = REEL_NO_INDEX,
                                  .time = reel_clamp_ticks(start->time, 0, timeline->duration),
                                  .weight = start->weight,
                                  .direction = start->direction,
                                  .is_partial = start->shows_hidden,
                                  .shows_hidden = start->weight != 1 || start->shows_hidden,
                                  .overrides = start->overrides,
                                  .override_count = start->override_count};
    walk->visits.count = walk->frames.count = walk->pending.count = 0;
    walk->kept_count = 0;
    walk->done = false;
    walk->revision = start->revision;
    walk->timeline = start->timeline;
    walk->time = root.time;
    walk->shares = start->shares;
    return REEL_ARRAY_PUSH(allocator, &walk->frames, root);
}

static bool read_page(const reel_allocator *allocator, reel_walk *walk, reel_walk_frame *frame)
{
    uint32_t cursor = frame->cursor;
    reel_span steady;
    walk->pending.count = frame->next = frame->first;
    if (!reel_timeline_page(frame->timeline, frame->time, frame->shows_hidden, &cursor,
                            PAGE_ENTRIES, allocator, &walk->pending, &steady)) {
        walk->pending.count = frame->first;
        return false;
    }
    if (frame->holder == REEL_NO_INDEX && frame->cursor == 0)
        walk->steady = steady;
    frame->cursor = cursor;
    return true;
}

static bool applies(const reel_walk_frame *frame, const reel_entry *entry)
{
    if (entry->kind == REEL_ENTRY_VALUES || entry->kind == REEL_ENTRY_SEQUENCE ||
        entry->kind == REEL_ENTRY_CONSTRAINT)
        return true;
    return !frame->frozen && (entry->direction == 0 || entry->direction == frame->direction);
}

/* Room for the new frame has been made. */
static void enter_sequence(reel_walk *walk, const reel_walk_frame *outer, reel_visit *visit)
{
    const reel_entry *entry = visit->entry;
    const reel_timeline *timeline = walk->revision->timelines[entry->nesting->timeline];
    reel_inner_time inner = reel_nesting_time(entry, outer->time, timeline->duration);
    const bool is_overridden =
        outer->override_count > 0 && reel_time_override_applies(outer->overrides, entry);
    if (is_overridden)
        inner.time = outer->overrides->time;
    visit->inner_time = inner.time;
    const bool is_partial = outer->is_partial || entry->nesting->mask != REEL_NO_INDEX;
    walk->frames.items[walk->frames.count++] =
        (reel_walk_frame){.timeline = timeline,
                          .holder = (uint32_t)walk->visits.count - 1,
                          .time = inner.time,
                          .bias = visit->bias + entry->nesting->bias,
                          .blend = visit->blend,
                          .weight = visit->weight,
                          .direction = outer->direction * inner.direction,
                          .is_partial = is_partial,
                          .frozen = outer->frozen || entry->kept,
                          .shows_hidden = visit->weight != 1 || is_partial ||
                                          reel_blend_adds(visit->blend) || entry->nesting->space,
                          .overrides = is_overridden ? outer->overrides + 1 : NULL,
                          .override_count = is_overridden ? outer->override_count - 1 : 0,
                          .first = walk->pending.count,
                          .next = walk->pending.count};
}

static bool visit_next_entry(const reel_allocator *allocator, reel_walk *walk)
{
    if (!REEL_ARRAY_RESERVE(allocator, &walk->visits, walk->visits.count + 1) ||
        !REEL_ARRAY_RESERVE(allocator, &walk->frames, walk->frames.count + 1))
        return false;
    reel_walk_frame *frame = &walk->frames.items[walk->frames.count - 1];
    const reel_entry *entry = walk->pending.items[frame->next++];
    if (!applies(frame, entry))
        return true;

    if (frame->blend == REEL_BLEND_ADDITIVE_FROM_BASE && entry->rebased)
        entry = entry->rebased;
    frame->has_fades |= entry->fades != NULL;
    reel_visit *visit = &walk->visits.items[walk->visits.count++];
    *visit =
        (reel_visit){.entry = entry,
                     .parent = frame->holder,
                     .kept_index = frame->frozen ? REEL_KEPT_WITH_HOLDER : REEL_NOT_KEPT,
                     .bias = frame->bias + entry->layer,
                     .blend = entry->blend != REEL_BLEND_ABSOLUTE ? entry->blend : frame->blend,
                     .time = frame->time,
                     .weight = reel_entry_weight(entry, frame->time, frame->weight)};
    if (walk->shares && entry->nesting && frame->holder == REEL_NO_INDEX)
        visit->weight = reel_clip_weight(walk->shares, entry->nesting->clip, frame->weight);
    if (entry->kind == REEL_ENTRY_SEQUENCE)
        enter_sequence(walk, frame, visit);
    else if (entry->kept)
        visit->kept_index = walk->kept_count++;
    return true;
}

/* A kept sub-sequence's layers apply after what is kept inside it, so its index comes last. */
static void leave_sequence(reel_walk *walk)
{
    const reel_walk_frame *frame = &walk->frames.items[--walk->frames.count];
    walk->pending.count = frame->first;
    walk->done = walk->frames.count == 0;
    if (frame->holder != REEL_NO_INDEX && walk->visits.items[frame->holder].entry->kept)
        walk->visits.items[frame->holder].kept_index = walk->kept_count++;
}

static bool descend(const reel_allocator *allocator, reel_walk *walk)
{
    reel_walk_frame *frame = &walk->frames.items[walk->frames.count - 1];
    if (frame->next < walk->pending.count)
        return visit_next_entry(allocator, walk);
    if (frame->cursor != REEL_NO_INDEX)
        return read_page(allocator, walk, frame);
    if (frame->has_fades && !reel_align_cross_fades(allocator, walk, frame->holder))
        return false;
    leave_sequence(walk);
    return true;
}

bool reel_walk_continue(const reel_allocator *allocator, reel_walk *walk, size_t work)
{
    for (size_t step = 0; !walk->done && (step < work || step == 0); step++)
        if (!descend(allocator, walk))
            return false;
    return true;
}

void reel_walk_release(const reel_allocator *allocator, reel_walk *walk)
{
    REEL_ARRAY_RELEASE(allocator, &walk->visits);
    REEL_ARRAY_RELEASE(allocator, &walk->frames);
    REEL_ARRAY_RELEASE(allocator, &walk->pending);
    REEL_ARRAY_RELEASE(allocator, &walk->aligned);
    reel_table_release(allocator, &walk->lowest_writers);
    *walk = (reel_walk){0};
}

void reel_walk_move(reel_walk *walk, uint32_t visit, reel_ticks time)
{
    reel_visit *own = &walk->visits.items[visit];
    float weight = 1;
    if (own->parent != REEL_NO_INDEX) {
        reel_walk_move(walk, own->parent, time); /* the document's limit bounds the depth */
        time = walk->visits.items[own->parent].inner_time;
        weight = walk->visits.items[own->parent].weight;
    }
    own->time = time;
    own->weight = reel_entry_weight(own->entry, time, weight);
    if (own->entry->kind == REEL_ENTRY_SEQUENCE)
        own->inner_time =
            reel_nesting_time(own->entry, time, reel_walk_timeline(walk, visit)->duration).time;
}

size_t reel_walk_depth(const reel_walk *walk, uint32_t visit)
{
    size_t depth = 0;
    while ((visit = walk->visits.items[visit].parent) != REEL_NO_INDEX)
        depth++;
    return depth;
}

bool reel_walk_is_renamed(const reel_walk *walk, uint32_t visit)
{
    for (uint32_t at = walk->visits.items[visit].parent; at != REEL_NO_INDEX;
         at = walk->visits.items[at].parent)
        if (walk->visits.items[at].entry->nesting->rename_count > 0)
            return true;
    return false;
}

uint32_t reel_walk_rename_within(const reel_walk *walk, uint32_t visit, uint32_t ancestor,
                                 uint32_t target)
{
    for (uint32_t at = walk->visits.items[visit].parent; at != ancestor;
         at = walk->visits.items[at].parent)
        target = reel_nesting_rename(walk->visits.items[at].entry->nesting, target);
    return target;
}
