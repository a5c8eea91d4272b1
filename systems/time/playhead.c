#include "systems/time/playhead.h"

static reel_wide pass_length(const reel_playhead *playhead)
{
    return (reel_wide)(playhead->to - playhead->from) * playhead->rate.denominator;
}

/* How far the playhead is through its pass, in its direction. */
static reel_wide progress(const reel_playhead *playhead)
{
    const reel_wide above =
        (reel_wide)(playhead->ticks - playhead->from) * playhead->rate.denominator +
        playhead->remainder;
    return playhead->direction > 0 ? above : pass_length(playhead) - above;
}

static void set_progress(reel_playhead *playhead, reel_wide along)
{
    const reel_wide above = playhead->direction > 0 ? along : pass_length(playhead) - along;
    const reel_wide ticks = reel_divide_down(above, playhead->rate.denominator);
    playhead->ticks = playhead->from + (reel_ticks)ticks;
    playhead->remainder = (uint32_t)(above - ticks * playhead->rate.denominator);
}

/* The passes still to end, the present one included; zero for ever. */
static uint32_t passes_to_go(const reel_playhead *playhead)
{
    return playhead->loop == REEL_LOOP_NONE ? 1 : playhead->passes_left;
}

static int8_t sign_of(reel_ratio rate)
{
    return rate.numerator < 0 ? -1 : 1;
}

static void turn_round(reel_playhead *playhead)
{
    playhead->direction = (int8_t)-playhead->direction;
}

static void begin_pass(reel_playhead *playhead)
{
    if (playhead->loop == REEL_LOOP_PING_PONG)
        turn_round(playhead);
    set_progress(playhead, 0);
}

/* A playhead that is put on a seam, not brought there by a step, begins a pass and uses none up. */
static void settle(reel_playhead *playhead)
{
    if (!playhead->finished && passes_to_go(playhead) != 1 &&
        progress(playhead) == pass_length(playhead))
        begin_pass(playhead);
}

static reel_ratio lowest_terms(reel_ratio rate)
{
    const int64_t numerator = rate.numerator;
    const int64_t divisor =
        (int64_t)reel_common_divisor(numerator < 0 ? -numerator : numerator, rate.denominator);
    return (reel_ratio){(int32_t)(numerator / divisor), (int32_t)(rate.denominator / divisor)};
}

reel_ratio reel_playhead_rate(const reel_playhead *playhead)
{
    return playhead->rate.denominator == 1 ? playhead->rate : lowest_terms(playhead->rate);
}

bool reel_playheads_are_equal(const reel_playhead *a, const reel_playhead *b)
{
    return a->ticks == b->ticks && a->remainder == b->remainder && a->from == b->from &&
           a->to == b->to && a->rate.numerator == b->rate.numerator &&
           a->rate.denominator == b->rate.denominator && a->passes == b->passes &&
           a->passes_left == b->passes_left && a->loop == b->loop && a->direction == b->direction &&
           a->finished == b->finished && a->includes_start == b->includes_start &&
           a->open_ended == b->open_ended;
}

reel_playhead reel_playhead_make(reel_ticks duration, reel_ticks time, reel_ratio rate,
                                 reel_loop loop, uint32_t passes)
{
    reel_playhead playhead = {.to = duration,
                              .rate = lowest_terms(rate),
                              .passes = passes,
                              .passes_left = passes,
                              .loop = (uint8_t)loop,
                              .direction = sign_of(rate),
                              .includes_start = true,
                              .open_ended = true};
    if (loop == REEL_LOOP_NONE || duration == 0) {
        playhead.ticks = reel_clamp_ticks(time, 0, duration);
        return playhead;
    }
    /* Counted in the direction of play, a time on a seam falls at the start of a pass. */
    const reel_wide along = (reel_wide)time * playhead.direction;
    const reel_wide pass = reel_divide_down(along, duration);
    if (loop == REEL_LOOP_PING_PONG)
        playhead.direction = pass % 2 == 0 ? 1 : -1;
    set_progress(&playhead, (along - pass * duration) * playhead.rate.denominator);
    return playhead;
}

static reel_travel set_out(reel_playhead *playhead)
{
    const reel_travel travel = {.start = playhead->ticks,
                                .start_remainder = playhead->remainder,
                                .denominator = (uint32_t)playhead->rate.denominator,
                                .loop = (reel_loop)playhead->loop,
                                .from = playhead->from,
                                .to = playhead->to,
                                .direction = playhead->direction,
                                .includes_start = playhead->includes_start && !playhead->finished};
    playhead->includes_start = false;
    return travel;
}

static reel_travel arrive(const reel_playhead *playhead, reel_travel travel)
{
    travel.end = playhead->ticks;
    travel.end_remainder = playhead->remainder;
    return travel;
}

static reel_travel move_on(reel_playhead *playhead, reel_wide distance)
{
    reel_travel travel = set_out(playhead);
    if (playhead->finished)
        return arrive(playhead, travel);

    const reel_wide length = pass_length(playhead);
    const uint32_t to_go = passes_to_go(playhead);
    reel_wide along = progress(playhead) + distance;
    reel_wide seams = 0;
    if (to_go != 0 && along >= to_go * length) {
        playhead->finished = travel.finished = true;
        seams = length == 0 ? 0 : to_go - 1;
        along = length;
    } else if (length == 0) {
        along = 0;
    } else if (along >= length) {
        seams = reel_divide_down(along, length);
        along -= seams * length;
    }

    if (to_go != 0)
        playhead->passes_left -= (uint32_t)seams;
    if (playhead->loop == REEL_LOOP_PING_PONG && seams % 2 != 0)
        turn_round(playhead);
    set_progress(playhead, along);
    travel.seams = seams > INT64_MAX ? UINT64_MAX - 1 + (uint64_t)(seams % 2) : (uint64_t)seams;
    return arrive(playhead, travel);
}

reel_travel reel_playhead_move(reel_playhead *playhead, reel_wide distance)
{
    if (distance >= 0)
        return move_on(playhead, distance);
    playhead->finished = false;
    reel_travel travel = set_out(playhead);
    travel.direction = -travel.direction;
    set_progress(playhead, progress(playhead) + distance);
    travel = arrive(playhead, travel);
    settle(playhead);
    return travel;
}

void reel_playhead_seek(reel_playhead *playhead, reel_ticks time)
{
    playhead->ticks = reel_clamp_ticks(time, playhead->from, playhead->to);
    playhead->remainder = 0;
    playhead->finished = false;
    playhead->includes_start = true;
    if (playhead->ticks == playhead->from || playhead->ticks == playhead->to)
        settle(playhead);
}

void reel_playhead_rewind(reel_playhead *playhead)
{
    playhead->direction = sign_of(playhead->rate);
    playhead->passes_left = playhead->passes;
    reel_playhead_seek(playhead, playhead->direction > 0 ? playhead->from : playhead->to);
}

void reel_playhead_set_pace(reel_playhead *playhead, reel_ratio rate)
{
    const int64_t old = playhead->rate.denominator;
    const int64_t rounding = playhead->direction > 0 ? 0 : old - 1;
    const int64_t remainder = ((int64_t)playhead->remainder * rate.denominator + rounding) / old;
    const bool carries = remainder == rate.denominator;
    playhead->ticks += carries;
    playhead->remainder = carries ? 0 : (uint32_t)remainder;
    playhead->rate = rate;
}

/* Puts the rate and the remainder over one denominator, or if none fits the finest that does. */
static void share_denominator(reel_playhead *playhead, reel_ratio rate)
{
    const int64_t old = playhead->rate.denominator;
    const int64_t needed = old / (int64_t)reel_common_divisor(old, playhead->remainder);
    const int64_t magnitude = rate.numerator < 0 ? -(int64_t)rate.numerator : rate.numerator;
    const int64_t room = INT32_MAX / (magnitude > rate.denominator ? magnitude : rate.denominator);
    int64_t factor = needed / (int64_t)reel_common_divisor(needed, rate.denominator);
    if (factor > room)
        factor = room > 0 ? room : 1;

    reel_playhead_set_pace(playhead, (reel_ratio){(int32_t)(rate.numerator * factor),
                                                  (int32_t)(rate.denominator * factor)});
}

void reel_playhead_set_rate(reel_playhead *playhead, reel_ratio rate)
{
    if (sign_of(rate) != sign_of(playhead->rate))
        turn_round(playhead);
    share_denominator(playhead, lowest_terms(rate));
    settle(playhead);
}

void reel_playhead_reverse(reel_playhead *playhead)
{
    playhead->rate.numerator = -playhead->rate.numerator;
    if (playhead->rate.numerator != 0)
        turn_round(playhead);
    if (playhead->finished)
        playhead->passes_left = playhead->passes;
    playhead->finished = false;
    settle(playhead);
}

static bool is_outside_range(const reel_playhead *playhead)
{
    return playhead->ticks < playhead->from ||
           playhead->ticks + (playhead->remainder != 0) > playhead->to;
}

void reel_playhead_set_range(reel_playhead *playhead, reel_ticks from, reel_ticks to,
                             reel_ticks duration)
{
    playhead->open_ended = to == REEL_SEQUENCE_END;
    playhead->from = reel_clamp_ticks(from, 0, duration);
    playhead->to = reel_clamp_ticks(to, playhead->from, duration);
    if (is_outside_range(playhead)) {
        const bool finished = playhead->finished;
        reel_playhead_seek(playhead, playhead->ticks);
        playhead->finished = finished;
    }
    settle(playhead);
}

void reel_playhead_set_duration(reel_playhead *playhead, reel_ticks duration)
{
    if (playhead->open_ended || playhead->to > duration)
        playhead->to = duration;
    if (playhead->from > playhead->to)
        playhead->from = playhead->to;
    if (is_outside_range(playhead)) {
        playhead->ticks = playhead->to;
        playhead->remainder = 0;
    }
    settle(playhead);
}

void reel_playhead_set_loop(reel_playhead *playhead, reel_loop loop, uint32_t passes)
{
    playhead->loop = (uint8_t)loop;
    playhead->passes = playhead->passes_left = passes;
    if (loop != REEL_LOOP_PING_PONG)
        playhead->direction = sign_of(playhead->rate);
    settle(playhead);
}

reel_wide reel_playhead_distance_to(const reel_playhead *playhead, reel_ticks time)
{
    time = reel_clamp_ticks(time, playhead->from, playhead->to);
    return ((reel_wide)(time - playhead->ticks) * playhead->rate.denominator -
            playhead->remainder) *
           playhead->direction;
}

reel_wide reel_playhead_distance_out(const reel_playhead *playhead, reel_ticks from, reel_ticks to,
                                     int sign)
{
    if (from <= playhead->from && to >= playhead->to)
        return REEL_ENDLESS;
    const int direction = sign * playhead->direction;
    const int64_t parts = playhead->rate.denominator;
    /* Within half a tick of its end a loop shows its start, so going back it leaves that first. */
    if (direction < 0 && reel_playhead_time(playhead) < playhead->ticks)
        from = playhead->to;
    /* The tick that it shows changes half way between two. */
    const reel_ticks below = direction > 0
                                 ? reel_clamp_ticks(to, playhead->from - 1, playhead->to - 1)
                                 : reel_clamp_ticks(from, playhead->from, playhead->to) - 1;
    const reel_wide edge = (reel_wide)(below - playhead->ticks) * parts + (parts + 1) / 2 -
                           (direction < 0) - playhead->remainder;
    const reel_wide end =
        sign * reel_playhead_distance_to(playhead, direction > 0 ? playhead->to : playhead->from);
    if (edge * direction > 0 && edge * direction < end)
        return edge * direction;
    return end > 0 ? end : REEL_ENDLESS;
}

reel_wide reel_playhead_distance_to_seam(const reel_playhead *playhead)
{
    return playhead->finished || pass_length(playhead) == 0
               ? REEL_ENDLESS
               : pass_length(playhead) - progress(playhead);
}

reel_wide reel_playhead_distance_to_finish(const reel_playhead *playhead)
{
    return playhead->finished || passes_to_go(playhead) == 0
               ? REEL_ENDLESS
               : passes_to_go(playhead) * pass_length(playhead) - progress(playhead);
}

reel_ticks reel_playhead_wait(const reel_playhead *playhead, reel_wide distance)
{
    const reel_wide speed = reel_playhead_distance(playhead, 1);
    if (distance <= 0)
        return 0;
    if (distance == REEL_ENDLESS || speed == 0)
        return REEL_NEVER;
    return reel_clamp_ticks(reel_divide_down(distance + speed - 1, speed), 0, REEL_TICKS_MAX);
}
