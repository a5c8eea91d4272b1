/* From a course to its legs, and from a leg to its keys and sections. */
#include "systems/timeline/sweep/sweeper.h"

#include "lib/support/float_mode.h"

enum {
    /* Legs and warp pieces, a tenth of a second's worth, before a sweep gives up. */
    EFFORT = 1 << 21,
    EFFORT_FOR_EACH_HIT = 64,
    MOST_REMEMBERED_COUNTS = 1 << 14
};

static uint64_t sweep_leg(reel_sweeper *s, uint32_t timeline, reel_leg leg, size_t room);

static uint64_t count_product(uint64_t count, reel_wide times)
{
    return count != 0 && times > UINT64_MAX / count ? UINT64_MAX : count * (uint64_t)times;
}

/* Cuts a leg down to [from, to]. False if nothing is left. */
static bool clip_leg(reel_leg *leg, reel_ticks from, reel_ticks to)
{
    const int direction = leg->direction;
    const reel_exact near = reel_exact_ticks(direction > 0 ? from : to);
    const reel_exact far = reel_exact_ticks(direction > 0 ? to : from);
    if (reel_exact_compare(leg->start, near) * direction < 0) {
        leg->start = near;
        leg->includes_start = true;
    }
    if (reel_exact_compare(leg->end, far) * direction > 0)
        leg->end = far;
    const int length = reel_exact_compare(leg->end, leg->start) * direction;
    return length > 0 || (length == 0 && leg->includes_start);
}

/* Where a section was split, the moment of the cut belongs to the part that the leg leaves. */
static bool clip_to_section(reel_leg *leg, const reel_entry *entry)
{
    const bool forward = leg->direction > 0;
    const reel_ticks near = forward ? entry->active_start : entry->active_end;
    if (!clip_leg(leg, entry->active_start, entry->active_end))
        return false;
    if (near == (forward ? entry->start : entry->end) ||
        reel_exact_compare(leg->start, reel_exact_ticks(near)) != 0)
        return true;
    leg->includes_start = false;
    return reel_exact_compare(leg->start, leg->end) != 0;
}

static uint64_t sweep_pass(reel_sweeper *s, uint32_t timeline, const reel_course *course,
                           reel_wide pass, size_t room)
{
    const size_t first = held(s);
    const uint64_t count = sweep_leg(s, timeline, reel_course_leg(course, pass), room);
    if (s->depth > 0 || s->request->by_distance)
        for (size_t i = first; i < held(s); i++)
            hit_at(s, i)->time = reel_course_unfold(course, pass, hit_at(s, i)->time);
    return count;
}

uint64_t reel_event_sweep_course(reel_sweeper *s, uint32_t timeline, const reel_course *course,
                                 size_t room)
{
    uint64_t count = sweep_pass(s, timeline, course, 0, room);
    reel_wide pass = 1;

    /* Whole passes repeat in pairs, a ping-pong's too. Once a pair leaves nothing to collect, it
     * stands for all the others. */
    while (course->seams - pass >= 2) {
        const size_t first = held(s);
        uint64_t pair = sweep_pass(s, timeline, course, pass, room_after(room, count));
        const size_t left = room_after(room, count_sum(count, pair));
        pair = count_sum(pair, sweep_pass(s, timeline, course, pass + 1, left));
        const reel_wide pairs = held(s) == first ? (course->seams - pass) / 2 : 1;
        count = count_sum(count, count_product(pair, pairs));
        pass += 2 * pairs;
    }
    for (; pass <= course->seams; pass++)
        count = count_sum(count, sweep_pass(s, timeline, course, pass, room_after(room, count)));
    return count;
}

/* Only counts what comes after `cutoff`, so that many sections cost little more than one. */
static uint64_t sweep_section_until(reel_sweeper *s, reel_nested section, reel_leg leg,
                                    reel_exact cutoff, size_t room)
{
    if (reel_exact_compare(cutoff, leg.end) * leg.direction >= 0)
        return reel_event_sweep_section(s, section, leg, room);
    if (reel_exact_compare(cutoff, leg.start) * leg.direction < 0)
        return reel_event_sweep_section(s, section, leg, 0);
    const reel_leg early = {leg.start, cutoff, leg.direction, leg.includes_start};
    const reel_leg late = {cutoff, leg.end, leg.direction, false};
    return count_sum(reel_event_sweep_section(s, section, early, room),
                     reel_event_sweep_section(s, section, late, 0));
}

static bool leads_to_keys(const reel_sweeper *s, const reel_entry *entry)
{
    const reel_event_sweep_request *request = s->request;
    if (!request->mark)
        return request->revision->has_events[entry->nesting->timeline];
    return s->depth < request->depth && request->path[s->depth].id == entry->section.id;
}

/* Sorts the hits from `first` on, and keeps `room` of them. */
static void keep_earliest(reel_sweeper *s, size_t first, int direction, size_t room)
{
    if (!reel_hits_sort(s->allocator, &s->sweep->hits, first, direction))
        s->out_of_memory = true;
    if (held(s) - first > room)
        s->sweep->hits.list.count = first + room;
}

/* The leg's hits so far begin at `first`. */
static uint64_t sweep_sections(reel_sweeper *s, const reel_timeline *timeline, reel_leg leg,
                               size_t first, size_t room)
{
    const reel_exact low = leg.direction > 0 ? leg.start : leg.end;
    const reel_exact high = leg.direction > 0 ? leg.end : leg.start;
    const reel_span span = {(reel_ticks)low.ticks, (reel_ticks)reel_exact_up(high)};
    reel_nested_list *nested = &s->sweep->nested;
    const size_t bottom = nested->count;
    if (!reel_timeline_nested(timeline, span, s->allocator, nested))
        s->out_of_memory = true;

    uint64_t count = 0;
    reel_exact cutoff = leg.end;
    for (size_t i = bottom; i < nested->count && !s->out_of_memory; i++) {
        const reel_nested section = nested->items[i];
        reel_leg share = leg;
        if (!leads_to_keys(s, section.entry) || !clip_to_section(&share, section.entry))
            continue;
        if (room > 0 && (held(s) - first) / 2 >= room) {
            keep_earliest(s, first, leg.direction, room);
            cutoff = hit_at(s, held(s) - 1)->time;
        }
        count = count_sum(count, sweep_section_until(s, section, share, cutoff, room));
    }
    nested->count = bottom;
    return count;
}

/* How many of the keys come before `time`. */
static uint32_t keys_before(const reel_timeline_event *keys, uint32_t count, reel_wide time)
{
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (keys[middle].time < time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static uint64_t sweep_keys(reel_sweeper *s, uint32_t timeline, reel_leg leg, size_t room)
{
    const reel_event_sweep_request *request = s->request;
    const reel_timeline_event *keys = request->revision->timelines[timeline]->events;
    uint32_t key_count = request->revision->timelines[timeline]->event_count;
    if (request->mark) {
        keys = request->mark;
        key_count = s->depth == request->depth;
    }
    const bool skips_start = !leg.includes_start && leg.start.part == 0;
    const bool forward = leg.direction > 0;
    const reel_wide low = forward ? reel_exact_up(leg.start) + skips_start : reel_exact_up(leg.end);
    const reel_wide high = forward ? leg.end.ticks : leg.start.ticks - skips_start;
    uint32_t begin = keys_before(keys, key_count, low);
    uint32_t end = keys_before(keys, key_count, high + 1);
    const uint32_t count = end > begin ? end - begin : 0;
    if (count == 0 || room == 0)
        return count;

    /* Backwards, keys at one time still go in order, so all of them are left for the sort. */
    if (count > room && forward)
        end = begin + (uint32_t)room;
    else if (count > room)
        begin = keys_before(keys, key_count, keys[end - room].time);
    if (!REEL_ARRAY_RESERVE(s->allocator, &s->sweep->hits.list, held(s) + (end - begin))) {
        s->out_of_memory = true;
        return 0;
    }
    for (uint32_t i = begin; i < end; i++)
        *hit_at(s, s->sweep->hits.list.count++) =
            (reel_hit){reel_exact_ticks(keys[i].time), &keys[i], timeline, keys[i].order};
    return count;
}

static uint64_t sweep_contents(reel_sweeper *s, uint32_t timeline, reel_leg leg, size_t room)
{
    if (!spend_effort(s, room))
        return 0;
    const size_t first = held(s);
    const uint64_t own = sweep_keys(s, timeline, leg, room);
    const uint64_t beneath =
        sweep_sections(s, s->request->revision->timelines[timeline], leg, first, room);
    keep_earliest(s, first, leg.direction, room);
    return count_sum(own, beneath);
}

static bool is_same_leg(const reel_leg *a, const reel_leg *b)
{
    return reel_exact_compare(a->start, b->start) == 0 && reel_exact_compare(a->end, b->end) == 0 &&
           a->direction == b->direction && a->includes_start == b->includes_start;
}

/* Loops within loops meet the same few legs again at each level. */
static uint64_t count_leg(reel_sweeper *s, uint32_t timeline, reel_leg leg)
{
    reel_event_sweep *sweep = s->sweep;
    const int64_t key_parts[] = {timeline, (int64_t)leg.start.ticks, (int64_t)leg.end.ticks,
                                 leg.start.part, leg.end.part};
    const uint64_t key = reel_hash_bytes(0, key_parts, sizeof key_parts);
    size_t cursor = 0;
    uint32_t index = 0;
    while (reel_table_next(&sweep->counts_by_leg, key, &cursor, &index)) {
        const reel_leg_count *known = &sweep->counts.items[index];
        if (known->timeline == timeline && is_same_leg(&known->leg, &leg))
            return known->count;
    }
    const reel_leg_count counted = {leg, timeline, sweep_contents(s, timeline, leg, 0)};
    index = (uint32_t)sweep->counts.count;
    if (index < MOST_REMEMBERED_COUNTS &&
        !(REEL_ARRAY_PUSH(s->allocator, &sweep->counts, counted) &&
          reel_table_insert(s->allocator, &sweep->counts_by_leg, key, index)))
        s->out_of_memory = true;
    return counted.count;
}

static uint64_t sweep_leg(reel_sweeper *s, uint32_t timeline, reel_leg leg, size_t room)
{
    if (!clip_leg(&leg, 0, s->request->revision->timelines[timeline]->duration))
        return 0;
    if (room > 0)
        return sweep_contents(s, timeline, leg, room);
    return s->request->skips_count ? 0 : count_leg(s, timeline, leg);
}

bool reel_event_sweep_is_quiet(const reel_allocator *allocator, reel_event_sweep *sweep,
                               const reel_timeline *timeline, const reel_travel *travel)
{
    const bool forward = travel->direction > 0;
    const reel_span span = {forward ? travel->start : travel->end,
                            (forward ? travel->end : travel->start) + 1};
    const uint32_t next = keys_before(timeline->events, timeline->event_count, span.from);
    if (travel->seams > 0 ||
        (next < timeline->event_count && timeline->events[next].time <= span.to))
        return false;
    const bool quiet =
        reel_timeline_nested(timeline, span, allocator, &sweep->nested) && sweep->nested.count == 0;
    sweep->nested.count = 0;
    return quiet;
}

bool reel_event_sweep_run(const reel_allocator *allocator, reel_event_sweep *sweep,
                          const reel_event_sweep_request *request, reel_event_sweep_result *result)
{
    sweep->hits.list.count = 0;
    if (sweep->counts.count > 0) {
        sweep->counts.count = 0;
        reel_table_clear(&sweep->counts_by_leg);
    }
    const size_t most_hits = request->limit < UINT32_MAX ? request->limit : UINT32_MAX;
    reel_sweeper s = {.allocator = allocator,
                      .sweep = sweep,
                      .request = request,
                      .effort_to_collect = EFFORT + (uint64_t)most_hits * EFFORT_FOR_EACH_HIT,
                      .effort_to_count = EFFORT};
    const reel_course course = reel_course_of_travel(request->travel);
    const reel_float_mode mode = reel_float_mode_enter();
    const uint64_t count = reel_event_sweep_course(&s, request->timeline, &course, most_hits);
    reel_float_mode_leave(mode);
    if (s.out_of_memory) {
        sweep->hits.list.count = 0;
        return false;
    }
    result->dropped = count == UINT64_MAX ? count : count - held(&s);
    result->dropped += s.gave_up && result->dropped == 0;
    result->gave_up = s.gave_up;
    return true;
}

void reel_event_sweep_release(const reel_allocator *allocator, reel_event_sweep *sweep)
{
    reel_hits_release(allocator, &sweep->hits);
    REEL_ARRAY_RELEASE(allocator, &sweep->nested);
    REEL_ARRAY_RELEASE(allocator, &sweep->counts);
    reel_table_release(allocator, &sweep->counts_by_leg);
}
