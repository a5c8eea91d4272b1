/* Each function here that sweeps something returns how many hits there are in it, and appends the
 * first `room` of them, in order and in its caller's time. With no room it only counts. */
#include "systems/timeline/sweep.h"

#include "lib/support/float_mode.h"
#include "systems/timeline/nesting.h"

enum {
    /* Legs and warp pieces, a tenth of a second's worth, before a sweep gives up. */
    EFFORT = 1 << 21,
    EFFORT_FOR_EACH_HIT = 64,
    MOST_REMEMBERED_COUNTS = 1 << 14
};

typedef struct sweeper {
    const reel_allocator *allocator;
    reel_event_sweep *sweep;
    const reel_event_sweep_request *request;
    size_t depth;
    uint64_t effort_to_collect, effort_to_count;
    bool gave_up, out_of_memory;
} sweeper;

static uint64_t sweep_leg(sweeper *s, uint32_t timeline, reel_leg leg, size_t room);

static uint64_t count_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static uint64_t count_product(uint64_t count, reel_wide times)
{
    return count != 0 && times > UINT64_MAX / count ? UINT64_MAX : count * (uint64_t)times;
}

static size_t room_after(size_t room, uint64_t count)
{
    return count < room ? room - (size_t)count : 0;
}

static size_t held(const sweeper *s)
{
    return s->sweep->hits.list.count;
}

static reel_hit *hit_at(const sweeper *s, size_t index)
{
    return &s->sweep->hits.list.items[index];
}

static bool spend_effort(sweeper *s, size_t room)
{
    if (s->out_of_memory || (room == 0 && s->request->skips_count))
        return false;
    uint64_t *effort = room > 0 ? &s->effort_to_collect : &s->effort_to_count;
    if (*effort == 0) {
        s->gave_up = true;
        return false;
    }
    --*effort;
    return true;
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

static uint64_t sweep_pass(sweeper *s, uint32_t timeline, const reel_course *course, reel_wide pass,
                           size_t room)
{
    const size_t first = held(s);
    const uint64_t count = sweep_leg(s, timeline, reel_course_leg(course, pass), room);
    if (s->depth > 0 || s->request->by_distance)
        for (size_t i = first; i < held(s); i++)
            hit_at(s, i)->time = reel_course_unfold(course, pass, hit_at(s, i)->time);
    return count;
}

static uint64_t sweep_course(sweeper *s, uint32_t timeline, const reel_course *course, size_t room)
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

/* Hits get the time from the section's start: through `piece`, or `moment` if there is none. */
static uint64_t sweep_stroke(sweeper *s, const reel_nesting *nesting, const reel_stroke *stroke,
                             const reel_warp_piece *piece, reel_leg moment, size_t room)
{
    const reel_ticks duration = s->request->revision->timelines[nesting->timeline]->duration;
    const reel_course course = reel_course_of_stroke(stroke, duration, nesting->loop);
    const size_t first = held(s);
    s->depth++;
    const uint64_t count = sweep_course(s, nesting->timeline, &course, room);
    s->depth--;
    for (size_t i = first; i < held(s); i++) {
        reel_hit *hit = hit_at(s, i);
        hit->time =
            piece ? reel_warp_piece_outer(piece, hit->time, moment.direction) : moment.start;
        /* A curved piece can rest on a key for a tick or two, and may have reached it earlier. */
        if (reel_exact_compare(hit->time, moment.start) * moment.direction < 0)
            hit->time = moment.start;
    }
    return count;
}

/* `outer` is the part of a section's leg that lies in the piece. */
static reel_stroke stroke_along(const reel_warp_piece *piece, reel_leg outer)
{
    const int slope = reel_warp_piece_slope(piece);
    const reel_leg inner = {reel_warp_piece_inner(piece, outer.start),
                            reel_warp_piece_inner(piece, outer.end),
                            slope < 0 ? -outer.direction : outer.direction, outer.includes_start};
    return (reel_stroke){.leg = inner, .standing = slope == 0};
}

/* A warp's step from one piece to the next crosses all that lies between, in no time. */
static uint64_t sweep_jump(sweeper *s, const reel_nesting *nesting, reel_stroke jump,
                           reel_leg moment, size_t room)
{
    jump.leg.direction = reel_exact_compare(jump.leg.end, jump.leg.start);
    return jump.leg.direction == 0 ? 0 : sweep_stroke(s, nesting, &jump, NULL, moment, room);
}

static bool is_at(reel_exact time, reel_ticks tick)
{
    return time.part == 0 && time.ticks == tick;
}

/* The piece that a move from `time` goes into. */
static reel_warp_piece piece_ahead(const reel_nesting *nesting, reel_exact time, int direction)
{
    return reel_nesting_piece(nesting,
                              (reel_ticks)(direction > 0 ? time.ticks : reel_exact_up(time) - 1));
}

/* `leg` counts from the section's start, and lies within its `length`. */
static uint64_t sweep_pieces(sweeper *s, const reel_nesting *nesting, reel_ticks length,
                             reel_leg leg, size_t room)
{
    const int direction = leg.direction;
    const reel_ticks far_edge = direction > 0 ? length : 0;
    bool opens = is_at(leg.start, length - far_edge);
    const bool only_closes = !opens && is_at(leg.start, far_edge);
    reel_warp_piece piece = piece_ahead(nesting, leg.start, only_closes ? -direction : direction);
    uint64_t count = 0;
    while (spend_effort(s, room_after(room, count))) {
        const reel_ticks border = direction > 0 ? piece.to : piece.from;
        const bool goes_on = reel_exact_compare(leg.end, reel_exact_ticks(border)) * direction >= 0;
        reel_leg part = leg;
        if (goes_on)
            part.end = reel_exact_ticks(border);
        const bool closes = is_at(part.end, far_edge);
        reel_stroke stroke = stroke_along(&piece, part);

        reel_warp_piece next = piece;
        reel_stroke jump = {.leg = {stroke.leg.end, stroke.leg.end, 1, false}, .closes = closes};
        if (goes_on) {
            next = piece_ahead(nesting, part.end, direction);
            jump.leg.end = reel_warp_piece_inner(&next, part.end);
        }
        const bool jumps = reel_exact_compare(jump.leg.start, jump.leg.end) != 0;
        const bool wraps = jumps && (direction > 0 ? piece.wraps_to : piece.wraps_from);

        stroke.opens = opens;
        stroke.closes = closes || wraps;
        if (!stroke.standing || part.includes_start)
            count =
                count_sum(count, sweep_stroke(s, nesting, &stroke, stroke.standing ? NULL : &piece,
                                              part, room_after(room, count)));
        leg.start = part.end;
        /* Nothing lies before a section's start, so played backwards it makes no jump there. */
        if (!wraps && !(closes && direction < 0))
            count = count_sum(count, sweep_jump(s, nesting, jump, leg, room_after(room, count)));
        if (!goes_on || closes)
            break;
        leg.includes_start = opens = wraps;
        piece = next;
    }
    return count;
}

/* `leg` lies within the section. */
static uint64_t sweep_section(sweeper *s, reel_nested section, reel_leg leg, size_t room)
{
    const reel_entry *entry = section.entry;
    leg.start = reel_exact_add(leg.start, -entry->start);
    leg.end = reel_exact_add(leg.end, -entry->start);
    const size_t first = held(s);
    const uint64_t count = sweep_pieces(s, entry->nesting, entry->end - entry->start, leg, room);
    for (size_t i = first; i < held(s); i++) {
        hit_at(s, i)->time = reel_exact_add(hit_at(s, i)->time, entry->start);
        hit_at(s, i)->order = section.order;
    }
    return count;
}

/* Only counts what comes after `cutoff`, so that many sections cost little more than one. */
static uint64_t sweep_section_until(sweeper *s, reel_nested section, reel_leg leg,
                                    reel_exact cutoff, size_t room)
{
    if (reel_exact_compare(cutoff, leg.end) * leg.direction >= 0)
        return sweep_section(s, section, leg, room);
    if (reel_exact_compare(cutoff, leg.start) * leg.direction < 0)
        return sweep_section(s, section, leg, 0);
    const reel_leg early = {leg.start, cutoff, leg.direction, leg.includes_start};
    const reel_leg late = {cutoff, leg.end, leg.direction, false};
    return count_sum(sweep_section(s, section, early, room), sweep_section(s, section, late, 0));
}

static bool leads_to_keys(const sweeper *s, const reel_entry *entry)
{
    const reel_event_sweep_request *request = s->request;
    if (!request->mark)
        return request->revision->has_events[entry->nesting->timeline];
    return s->depth < request->depth && request->path[s->depth].id == entry->section.id;
}

/* Sorts the hits from `first` on, and keeps `room` of them. */
static void keep_earliest(sweeper *s, size_t first, int direction, size_t room)
{
    if (!reel_hits_sort(s->allocator, &s->sweep->hits, first, direction))
        s->out_of_memory = true;
    if (held(s) - first > room)
        s->sweep->hits.list.count = first + room;
}

/* The leg's hits so far begin at `first`. */
static uint64_t sweep_sections(sweeper *s, const reel_timeline *timeline, reel_leg leg,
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
        if (!leads_to_keys(s, section.entry) ||
            !clip_leg(&share, section.entry->start, section.entry->end))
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

static uint64_t sweep_keys(sweeper *s, uint32_t timeline, reel_leg leg, size_t room)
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

static uint64_t sweep_contents(sweeper *s, uint32_t timeline, reel_leg leg, size_t room)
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
static uint64_t count_leg(sweeper *s, uint32_t timeline, reel_leg leg)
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

static uint64_t sweep_leg(sweeper *s, uint32_t timeline, reel_leg leg, size_t room)
{
    if (!clip_leg(&leg, 0, s->request->revision->timelines[timeline]->duration))
        return 0;
    if (room > 0)
        return sweep_contents(s, timeline, leg, room);
    return s->request->skips_count ? 0 : count_leg(s, timeline, leg);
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
    sweeper s = {.allocator = allocator,
                 .sweep = sweep,
                 .request = request,
                 .effort_to_collect = EFFORT + (uint64_t)most_hits * EFFORT_FOR_EACH_HIT,
                 .effort_to_count = EFFORT};
    const reel_course course = reel_course_of_travel(request->travel);
    const reel_float_mode mode = reel_float_mode_enter();
    const uint64_t count = sweep_course(&s, request->timeline, &course, most_hits);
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
