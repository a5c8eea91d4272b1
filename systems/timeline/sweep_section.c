/* From a sub-sequence section's share of an interval, through its time map, to inner traversals. */
#include "systems/timeline/nesting.h"
#include "systems/timeline/sweeper.h"

/* Hits get the time from the section's start: through `piece`, or `moment` if there is none. */
static uint64_t sweep_inner_move(reel_event_sweep *s, const reel_nesting *nesting,
                                 const reel_inner_move *inner_move, const reel_warp_piece *piece,
                                 reel_interval moment, size_t room)
{
    const reel_ticks duration = s->request->revision->timelines[nesting->timeline]->duration;
    const reel_traversal traversal =
        reel_traversal_of_inner_move(inner_move, duration, nesting->loop);
    const size_t first = s->hits.count;
    s->depth++;
    const uint64_t count = reel_event_sweep_traversal(s, nesting->timeline, &traversal, room);
    s->depth--;
    for (size_t i = first; i < s->hits.count; i++) {
        reel_hit *hit = &s->hits.items[i];
        hit->time =
            piece ? reel_warp_piece_outer(piece, hit->time, moment.direction) : moment.start;
        /* A curved piece can rest on a key for a tick or two, and may have reached it earlier. */
        if (reel_exact_compare(hit->time, moment.start) * moment.direction < 0)
            hit->time = moment.start;
    }
    return count;
}

/* `outer` is the part of a section's interval that lies in the piece. */
static reel_inner_move inner_move_along(const reel_warp_piece *piece, reel_interval outer)
{
    const int slope = reel_warp_piece_slope(piece);
    const reel_interval inner = {
        reel_warp_piece_inner(piece, outer.start), reel_warp_piece_inner(piece, outer.end),
        slope < 0 ? -outer.direction : outer.direction, outer.includes_start};
    return (reel_inner_move){.interval = inner, .standing = slope == 0};
}

/* A warp's step from one piece to the next crosses all that lies between, in no time. */
static uint64_t sweep_jump(reel_event_sweep *s, const reel_nesting *nesting, reel_inner_move jump,
                           reel_interval moment, size_t room)
{
    jump.interval.direction = reel_exact_compare(jump.interval.end, jump.interval.start);
    return jump.interval.direction == 0 ? 0
                                        : sweep_inner_move(s, nesting, &jump, NULL, moment, room);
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

/* `interval` counts from the section's start, and lies within its `length`. */
static uint64_t sweep_pieces(reel_event_sweep *s, const reel_nesting *nesting, reel_ticks length,
                             reel_interval interval, size_t room)
{
    const int direction = interval.direction;
    const reel_ticks far_edge = direction > 0 ? length : 0;
    bool opens = is_at(interval.start, length - far_edge);
    const bool only_closes = !opens && is_at(interval.start, far_edge);
    reel_warp_piece piece =
        piece_ahead(nesting, interval.start, only_closes ? -direction : direction);
    uint64_t count = 0;
    while (spend_effort(s, room_after(room, count))) {
        const reel_ticks border = direction > 0 ? piece.to : piece.from;
        const bool goes_on =
            reel_exact_compare(interval.end, reel_exact_ticks(border)) * direction >= 0;
        reel_interval part = interval;
        if (goes_on)
            part.end = reel_exact_ticks(border);
        const bool closes = is_at(part.end, far_edge);
        reel_inner_move inner_move = inner_move_along(&piece, part);

        reel_warp_piece next = piece;
        reel_inner_move jump = {
            .interval = {inner_move.interval.end, inner_move.interval.end, 1, false},
            .closes = closes};
        if (goes_on) {
            next = piece_ahead(nesting, part.end, direction);
            jump.interval.end = reel_warp_piece_inner(&next, part.end);
        }
        const bool jumps = reel_exact_compare(jump.interval.start, jump.interval.end) != 0;
        const bool wraps = jumps && (direction > 0 ? piece.wraps_to : piece.wraps_from);

        inner_move.opens = opens;
        inner_move.closes = closes || wraps;
        if (!inner_move.standing || part.includes_start)
            count = count_sum(count, sweep_inner_move(s, nesting, &inner_move,
                                                      inner_move.standing ? NULL : &piece, part,
                                                      room_after(room, count)));
        interval.start = part.end;
        /* Nothing lies before a section's start, so played backwards it makes no jump there. */
        if (!wraps && !(closes && direction < 0))
            count =
                count_sum(count, sweep_jump(s, nesting, jump, interval, room_after(room, count)));
        if (!goes_on || closes)
            break;
        interval.includes_start = opens = wraps;
        piece = next;
    }
    return count;
}

/* Whether a blend space's cycle ends in the middle of this clip, at the moment that it begins on.
 * That moment is swept at the beginning only. */
static bool ends_as_it_begins(const reel_nesting *nesting)
{
    const reel_ticks *times = nesting->space ? nesting->space->clips[nesting->clip].times : NULL;
    const reel_ticks duration = times ? times[nesting->space->segment_count] - times[0] : 0;
    return duration > 0 && times[0] % duration != 0;
}

uint64_t reel_event_sweep_section(reel_event_sweep *s, const reel_entry *entry,
                                  reel_interval interval, size_t room)
{
    interval.start = reel_exact_add(interval.start, -entry->start);
    interval.end = reel_exact_add(interval.end, -entry->start);
    const size_t first = s->hits.count;
    const reel_nesting *nesting = entry->nesting;
    const reel_ticks length = entry->end - entry->start;
    const bool omits_end = ends_as_it_begins(nesting);
    interval.includes_start &= !(omits_end && is_at(interval.start, length));
    uint64_t count = sweep_pieces(s, nesting, length, interval, room);
    for (;
         omits_end && s->hits.count > first && is_at(s->hits.items[s->hits.count - 1].time, length);
         count--)
        s->hits.count--;
    for (size_t i = first; i < s->hits.count; i++) {
        s->hits.items[i].time = reel_exact_add(s->hits.items[i].time, entry->start);
        s->hits.items[i].order = entry->track;
        s->hits.items[i].clip = nesting->space ? nesting->clip : REEL_NO_INDEX;
    }
    return count;
}
