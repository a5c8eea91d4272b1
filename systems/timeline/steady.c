#include "systems/timeline/steady.h"

#include "systems/timeline/nesting.h"

/* Inner times before they are clamped or wrapped, both included. */
typedef struct unfolded_span {
    reel_wide from, to;
} unfolded_span;

/* The times round `time` that fold into `inner`. */
static unfolded_span unfold(reel_span inner, reel_wide time, reel_ticks duration, reel_loop loop)
{
    const reel_wide far = (reel_wide)1 << 90;
    if (loop == REEL_LOOP_NONE)
        return (unfolded_span){inner.from > 0 ? inner.from : -far,
                               inner.to < duration ? inner.to : far};
    const reel_wide pass = reel_divide_down(time, duration);
    if (loop == REEL_LOOP_PING_PONG && pass % 2 != 0)
        inner = (reel_span){duration - inner.to, duration - inner.from};
    inner = reel_spans_meet(inner, (reel_span){0, duration - 1});
    return (unfolded_span){pass * duration + inner.from, pass * duration + inner.to};
}

/* Undoes an offset and a speed, with their rounding. */
static reel_span straight_times(const reel_nesting *nesting, unfolded_span inner, reel_span within)
{
    const reel_wide speed = nesting->speed.numerator;
    const reel_wide run = nesting->speed.denominator;
    const reel_wide low = (inner.from - nesting->offset) * run - run / 2;
    const reel_wide high = (inner.to + 1 - nesting->offset) * run - run / 2 - 1;
    if (speed == 0)
        return within;
    const reel_wide from =
        speed > 0 ? -reel_divide_down(-low, speed) : -reel_divide_down(high, -speed);
    const reel_wide to = speed > 0 ? reel_divide_down(high, speed) : reel_divide_down(-low, -speed);
    return (reel_span){reel_clamp_ticks(from, within.from, within.to),
                       reel_clamp_ticks(to, within.from, within.to)};
}

/* The last time from `inside` toward `limit` at which a warp that does not turn is in the span. */
static reel_ticks last_inside(const reel_nesting *nesting, unfolded_span inner, reel_ticks inside,
                              reel_ticks limit)
{
    for (reel_ticks next = limit; inside != limit; next = limit - (limit - inside) / 2) {
        const reel_wide time = reel_nesting_unfolded(nesting, next);
        if (time >= inner.from && time <= inner.to)
            inside = next;
        else
            limit = next > inside ? next - 1 : next + 1;
    }
    return inside;
}

static reel_span warped_times(const reel_nesting *nesting, unfolded_span inner, reel_ticks time,
                              reel_span within)
{
    const reel_warp_piece piece = reel_nesting_piece(nesting, time);
    if (time == piece.from) /* where the warp may jump */
        return (reel_span){time, time};
    within = reel_spans_meet(within, (reel_span){piece.from + 1, piece.to - 1});
    return (reel_span){last_inside(nesting, inner, time, within.from),
                       last_inside(nesting, inner, time, within.to)};
}

/* The times of a sub-sequence's holder, round the visit's, at which its own stays in `inner`:
 * in any pass if that is all of it, unless `is_one_pass`. */
static reel_span outer_times(const reel_walk *walk, uint32_t index, reel_span inner,
                             bool is_one_pass)
{
    const reel_visit *visit = &walk->visits.items[index];
    const reel_entry *entry = visit->entry;
    const reel_nesting *nesting = entry->nesting;
    const reel_ticks duration = reel_walk_timeline(walk, index)->duration;
    is_one_pass &= nesting->loop != REEL_LOOP_NONE && duration > 0;
    if (entry->kept || (inner.from <= 0 && inner.to >= duration && !is_one_pass))
        return REEL_ALL_TIME;
    const reel_ticks time = visit->time - entry->start;
    const reel_span within = {0, entry->end - entry->start - 1};
    if (time > within.to) /* a loop that closes there shows its last moment */
        return (reel_span){visit->time, visit->time};

    const unfolded_span allowed =
        unfold(inner, reel_nesting_unfolded(nesting, time), duration, nesting->loop);
    const reel_span times = nesting->time_warp || nesting->space
                                ? warped_times(nesting, allowed, time, within)
                                : straight_times(nesting, allowed, within);
    return (reel_span){times.from + entry->start, times.to + entry->start};
}

/* The times round the visit's at which its own weight is the same. */
static reel_span constant_weight_times(const reel_visit *visit)
{
    const reel_entry *entry = visit->entry;
    const reel_span between = {entry->start + entry->ease_in, entry->end - entry->ease_out};
    if (entry->plain_weight || entry->kept)
        return REEL_ALL_TIME;
    return !entry->weight_curve && !entry->fades && visit->time >= between.from &&
                   visit->time <= between.to
               ? between
               : (reel_span){visit->time, visit->time};
}

/* A constraint that looks back does so within the present pass of each loop above it. */
static reel_span times_in_pass(const reel_walk *walk, const reel_visit *visit)
{
    reel_span span = REEL_ALL_TIME;
    for (uint32_t at = visit->parent; at != REEL_NO_INDEX; at = walk->visits.items[at].parent) {
        span = reel_spans_meet(span, (reel_span){0, reel_walk_timeline(walk, at)->duration});
        span = outer_times(walk, at, span, true);
    }
    return span;
}

reel_span reel_walk_steady(const reel_walk *walk, const bool *timelines_to_check,
                           bool counts_hidden)
{
    reel_span steady = walk->steady;
    for (uint32_t index = 0; index < walk->visits.count; index++) {
        const reel_visit *visit = &walk->visits.items[index];
        if (!timelines_to_check && visit->entry->kind == REEL_ENTRY_CONSTRAINT &&
            reel_constraint_looks_back(visit->entry->constraint, visit->entry->kept))
            steady = reel_spans_meet(steady, times_in_pass(walk, visit));
        if (visit->entry->kind != REEL_ENTRY_SEQUENCE ||
            (timelines_to_check && !timelines_to_check[visit->entry->nesting->timeline]))
            continue;
        const reel_timeline *timeline = reel_walk_timeline(walk, index);
        reel_span span = reel_timeline_steady(timeline, visit->inner_time);
        for (uint32_t at = index; at != REEL_NO_INDEX; at = walk->visits.items[at].parent) {
            span = outer_times(walk, at, span, false);
            if (timeline->has_kept && counts_hidden)
                span = reel_spans_meet(span, constant_weight_times(&walk->visits.items[at]));
        }
        steady = reel_spans_meet(steady, span);
    }
    return steady;
}

bool reel_walk_follows_weight(const reel_walk *walk)
{
    for (uint32_t at = 0; at < walk->visits.count; at++)
        if (walk->visits.items[at].entry->kind == REEL_ENTRY_SEQUENCE &&
            reel_walk_timeline(walk, at)->has_kept)
            return true;
    return reel_walk_timeline(walk, REEL_NO_INDEX)->has_kept;
}
