/* From a traversal to its intervals, and from an interval to its keys and sections. */
#include "systems/timeline/sweeper.h"

#include "lib/support/float_mode.h"
#include "lib/support/sort.h"

enum {
    /* Intervals and warp pieces, a tenth of a second's worth, before a sweep gives up. */
    EFFORT = 1 << 21,
    EFFORT_FOR_EACH_HIT = 64,
    MOST_REMEMBERED_COUNTS = 1 << 14
};

static uint64_t sweep_interval(reel_event_sweep *s, uint32_t timeline, reel_interval interval,
                               size_t room);

static uint64_t count_product(uint64_t count, reel_wide times)
{
    return count != 0 && times > UINT64_MAX / count ? UINT64_MAX : count * (uint64_t)times;
}

/* Cuts an interval down to [from, to]. False if nothing is left. */
static bool clip_interval(reel_interval *interval, reel_ticks from, reel_ticks to)
{
    const int direction = interval->direction;
    const reel_exact near = reel_exact_ticks(direction > 0 ? from : to);
    const reel_exact far = reel_exact_ticks(direction > 0 ? to : from);
    if (reel_exact_compare(interval->start, near) * direction < 0) {
        interval->start = near;
        interval->includes_start = true;
    }
    if (reel_exact_compare(interval->end, far) * direction > 0)
        interval->end = far;
    const int length = reel_exact_compare(interval->end, interval->start) * direction;
    return length > 0 || (length == 0 && interval->includes_start);
}

/* Where a section was split, the moment of the cut belongs to the part that the interval leaves. */
static bool clip_to_section(reel_interval *interval, const reel_entry *entry)
{
    const bool forward = interval->direction > 0;
    const reel_ticks near = forward ? entry->active_start : entry->active_end;
    if (!clip_interval(interval, entry->active_start, entry->active_end))
        return false;
    if (near == (forward ? entry->start : entry->end) ||
        reel_exact_compare(interval->start, reel_exact_ticks(near)) != 0)
        return true;
    interval->includes_start = false;
    return reel_exact_compare(interval->start, interval->end) != 0;
}

static uint64_t sweep_pass(reel_event_sweep *s, uint32_t timeline, const reel_traversal *traversal,
                           reel_wide pass, size_t room)
{
    const size_t first = s->hits.count;
    const uint64_t count =
        sweep_interval(s, timeline, reel_traversal_interval(traversal, pass), room);
    for (size_t i = first; i < s->hits.count; i++) {
        reel_hit *hit = &s->hits.items[i];
        *(s->depth > 0 ? &hit->time : &hit->distance) =
            reel_traversal_unfold(traversal, pass, hit->time);
    }
    return count;
}

uint64_t reel_event_sweep_traversal(reel_event_sweep *s, uint32_t timeline,
                                    const reel_traversal *traversal, size_t room)
{
    uint64_t count = sweep_pass(s, timeline, traversal, 0, room);
    reel_wide pass = 1;

    /* Whole passes repeat in pairs, a ping-pong's too. Once a pair leaves nothing to collect, it
     * stands for all the others. */
    while (traversal->seams - pass >= 2) {
        const size_t first = s->hits.count;
        uint64_t pair = sweep_pass(s, timeline, traversal, pass, room_after(room, count));
        const size_t left = room_after(room, count_sum(count, pair));
        pair = count_sum(pair, sweep_pass(s, timeline, traversal, pass + 1, left));
        const reel_wide pairs = s->hits.count == first ? (traversal->seams - pass) / 2 : 1;
        count = count_sum(count, count_product(pair, pairs));
        pass += 2 * pairs;
    }
    for (; pass <= traversal->seams; pass++)
        count = count_sum(count, sweep_pass(s, timeline, traversal, pass, room_after(room, count)));
    return count;
}

/* Only counts what comes after `cutoff`, so that many sections cost little more than one. */
static uint64_t sweep_section_until(reel_event_sweep *s, const reel_entry *section,
                                    reel_interval interval, reel_exact cutoff, size_t room)
{
    if (reel_exact_compare(cutoff, interval.end) * interval.direction >= 0)
        return reel_event_sweep_section(s, section, interval, room);
    if (reel_exact_compare(cutoff, interval.start) * interval.direction < 0)
        return reel_event_sweep_section(s, section, interval, 0);
    const reel_interval early = {interval.start, cutoff, interval.direction,
                                 interval.includes_start};
    const reel_interval late = {cutoff, interval.end, interval.direction, false};
    return count_sum(reel_event_sweep_section(s, section, early, room),
                     reel_event_sweep_section(s, section, late, 0));
}

static bool leads_to_keys(const reel_event_sweep *s, const reel_entry *entry)
{
    const reel_event_sweep_request *request = s->request;
    const reel_nesting *nesting = entry->nesting;
    /* Only a player moves a blend space, so a nested one fires its heaviest clip's events. */
    if (!request->mark)
        return request->revision->has_events[nesting->timeline] &&
               (!nesting->space || s->depth == 0 ||
                nesting->clip == nesting->space->shares.clips[0]);
    return s->depth < request->depth && request->path[s->depth].id == entry->section.id;
}

static bool is_met_earlier(const void *first, const void *second, const void *direction)
{
    const reel_hit *a = first;
    const reel_hit *b = second;
    const int side = reel_exact_compare(a->time, b->time) * *(const int *)direction;
    return side != 0 ? side < 0 : a->order < b->order;
}

/* Sorts the hits from `first` on, and keeps `room` of them. */
static void keep_earliest(reel_event_sweep *s, size_t first, int direction, size_t room)
{
    const size_t count = s->hits.count - first;
    if (count > 1 && !REEL_ARRAY_RESERVE(s->allocator, &s->spare_hits, count))
        s->out_of_memory = true;
    else if (count > 1)
        reel_sort_all(s->hits.items + first, s->spare_hits.items, count, sizeof(reel_hit),
                      is_met_earlier, &direction);
    if (count > room)
        s->hits.count = first + room;
}

/* The interval's hits so far begin at `first`. */
static uint64_t sweep_sections(reel_event_sweep *s, const reel_timeline *timeline,
                               reel_interval interval, size_t first, size_t room)
{
    const reel_exact low = interval.direction > 0 ? interval.start : interval.end;
    const reel_exact high = interval.direction > 0 ? interval.end : interval.start;
    const reel_span span = {(reel_ticks)low.ticks, (reel_ticks)reel_exact_up(high)};
    reel_entry_list *nested = &s->nested;
    const size_t bottom = nested->count;
    if (!reel_timeline_nested(timeline, span, s->allocator, nested))
        s->out_of_memory = true;

    uint64_t count = 0;
    reel_exact cutoff = interval.end;
    for (size_t i = bottom; i < nested->count && !s->out_of_memory; i++) {
        const reel_entry *section = nested->items[i];
        reel_interval share = interval;
        if (!leads_to_keys(s, section) || !clip_to_section(&share, section))
            continue;
        if (room > 0 && (s->hits.count - first) / 2 >= room) {
            keep_earliest(s, first, interval.direction, room);
            cutoff = s->hits.items[s->hits.count - 1].time;
        }
        count = count_sum(count, sweep_section_until(s, section, share, cutoff, room));
    }
    nested->count = bottom;
    return count;
}

static uint64_t sweep_keys(reel_event_sweep *s, uint32_t timeline, reel_interval interval,
                           size_t room)
{
    const reel_event_sweep_request *request = s->request;
    const reel_timeline_event *keys = request->revision->timelines[timeline]->events;
    uint32_t key_count = request->revision->timelines[timeline]->event_count;
    if (request->mark) {
        keys = request->mark;
        key_count = s->depth == request->depth;
    }
    const bool skips_start = !interval.includes_start && interval.start.part == 0;
    const bool forward = interval.direction > 0;
    const reel_wide low =
        forward ? reel_exact_up(interval.start) + skips_start : reel_exact_up(interval.end);
    const reel_wide high = forward ? interval.end.ticks : interval.start.ticks - skips_start;
    uint32_t begin = reel_events_before(keys, key_count, low);
    uint32_t end = reel_events_before(keys, key_count, high + 1);
    const uint32_t count = end > begin ? end - begin : 0;
    if (count == 0 || room == 0)
        return count;

    /* Backwards, keys at one time still go in order, so all of them are left for the sort. */
    if (count > room && forward)
        end = begin + (uint32_t)room;
    else if (count > room)
        begin = reel_events_before(keys, key_count, keys[end - room].time);
    if (!REEL_ARRAY_RESERVE(s->allocator, &s->hits, s->hits.count + (end - begin))) {
        s->out_of_memory = true;
        return 0;
    }
    for (uint32_t i = begin; i < end; i++)
        s->hits.items[s->hits.count++] = (reel_hit){.time = reel_exact_ticks(keys[i].time),
                                                    .event = &keys[i],
                                                    .timeline = timeline,
                                                    .order = keys[i].order,
                                                    .clip = REEL_NO_INDEX};
    return count;
}

static uint64_t sweep_contents(reel_event_sweep *s, uint32_t timeline, reel_interval interval,
                               size_t room)
{
    if (!spend_effort(s, room))
        return 0;
    const size_t first = s->hits.count;
    const uint64_t own = sweep_keys(s, timeline, interval, room);
    const uint64_t beneath =
        sweep_sections(s, s->request->revision->timelines[timeline], interval, first, room);
    keep_earliest(s, first, interval.direction, room);
    return count_sum(own, beneath);
}

static bool is_same_interval(const reel_interval *a, const reel_interval *b)
{
    return reel_exact_compare(a->start, b->start) == 0 && reel_exact_compare(a->end, b->end) == 0 &&
           a->direction == b->direction && a->includes_start == b->includes_start;
}

/* Loops within loops meet the same few intervals again at each level. */
static uint64_t count_interval(reel_event_sweep *s, uint32_t timeline, reel_interval interval)
{
    const int64_t key_parts[] = {timeline, (int64_t)interval.start.ticks,
                                 (int64_t)interval.end.ticks, interval.start.part,
                                 interval.end.part};
    const uint64_t key = reel_hash_bytes(0, key_parts, sizeof key_parts);
    size_t cursor = 0;
    uint32_t index = 0;
    while (reel_table_next(&s->counts_by_interval, key, &cursor, &index)) {
        const reel_interval_count *known = &s->counts.items[index];
        if (known->timeline == timeline && is_same_interval(&known->interval, &interval))
            return known->count;
    }
    const reel_interval_count counted = {interval, timeline,
                                         sweep_contents(s, timeline, interval, 0)};
    index = (uint32_t)s->counts.count;
    if (index < MOST_REMEMBERED_COUNTS &&
        !(REEL_ARRAY_PUSH(s->allocator, &s->counts, counted) &&
          reel_table_insert(s->allocator, &s->counts_by_interval, key, index)))
        s->out_of_memory = true;
    return counted.count;
}

static uint64_t sweep_interval(reel_event_sweep *s, uint32_t timeline, reel_interval interval,
                               size_t room)
{
    if (!clip_interval(&interval, 0, s->request->revision->timelines[timeline]->duration))
        return 0;
    if (room > 0)
        return sweep_contents(s, timeline, interval, room);
    return s->request->skips_count ? 0 : count_interval(s, timeline, interval);
}

bool reel_event_sweep_run(const reel_allocator *allocator, reel_event_sweep *sweep,
                          const reel_event_sweep_request *request)
{
    const size_t most_hits = request->limit < UINT32_MAX ? request->limit : UINT32_MAX;
    sweep->allocator = allocator;
    sweep->request = request;
    sweep->effort_to_collect = EFFORT + (uint64_t)most_hits * EFFORT_FOR_EACH_HIT;
    sweep->effort_to_count = EFFORT;
    sweep->gave_up = sweep->out_of_memory = false;
    sweep->hits.count = sweep->counts.count = 0;
    reel_table_recycle(allocator, &sweep->counts_by_interval);

    const reel_traversal traversal = reel_traversal_of_travel(request->travel);
    const reel_float_mode mode = reel_float_mode_enter();
    const uint64_t count =
        reel_event_sweep_traversal(sweep, request->timeline, &traversal, most_hits);
    reel_float_mode_leave(mode);
    sweep->dropped = count == UINT64_MAX ? count : count - sweep->hits.count;
    sweep->dropped += sweep->gave_up && sweep->dropped == 0;
    return !sweep->out_of_memory;
}

void reel_event_sweep_release(const reel_allocator *allocator, reel_event_sweep *sweep)
{
    REEL_ARRAY_RELEASE(allocator, &sweep->hits);
    REEL_ARRAY_RELEASE(allocator, &sweep->spare_hits);
    REEL_ARRAY_RELEASE(allocator, &sweep->nested);
    REEL_ARRAY_RELEASE(allocator, &sweep->counts);
    reel_table_release(allocator, &sweep->counts_by_interval);
}
