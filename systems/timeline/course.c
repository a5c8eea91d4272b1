#include "systems/timeline/course.h"

#include "systems/timeline/nesting.h"

reel_course reel_course_of_travel(const reel_travel *travel)
{
    const reel_leg ends = {{travel->start, travel->start_remainder, travel->denominator},
                           {travel->end, travel->end_remainder, travel->denominator},
                           travel->direction,
                           travel->includes_start};
    return (reel_course){travel->from, travel->to, travel->loop, ends, travel->seams, 0, 1};
}

static int direction_of(const reel_course *course, reel_wide pass)
{
    const bool turned = course->loop == REEL_LOOP_PING_PONG && pass % 2 != 0;
    return turned ? -course->ends.direction : course->ends.direction;
}

/* The time at a distance into a pass of a course from zero. */
static reel_exact time_at(const reel_course *course, reel_wide pass, reel_exact distance)
{
    const reel_exact along = reel_exact_add(distance, -(pass * course->to));
    return direction_of(course, pass) > 0
               ? along
               : reel_exact_add(reel_exact_signed(along, -1), course->to);
}

static reel_course looping_course(const reel_stroke *stroke, reel_ticks duration, reel_loop loop)
{
    /* Counted in the stroke's direction, every case is the forward one. */
    const int sense = stroke->leg.direction;
    const reel_exact start = reel_exact_signed(stroke->leg.start, sense);
    const reel_exact end = reel_exact_signed(stroke->leg.end, sense);
    reel_wide first = reel_divide_down(start.ticks, duration);
    reel_wide last = reel_divide_down(end.ticks, duration);

    /* A seam belongs to the pass that ends there and to the one that begins, but no pass is played
     * before the section opens or after it closes. */
    const bool starts_on_seam = start.part == 0 && start.ticks == first * duration;
    const bool ends_on_seam = end.part == 0 && end.ticks == last * duration;
    if (starts_on_seam && stroke->leg.includes_start && !stroke->opens)
        first--;
    if (ends_on_seam && stroke->closes && last > first)
        last--;

    reel_course course = {0,    duration, loop, stroke->leg, last - first, first * duration * sense,
                          sense};
    if (loop == REEL_LOOP_PING_PONG)
        course.ends.direction = first % 2 == 0 ? 1 : -1;
    course.ends.start = time_at(&course, 0, reel_exact_add(start, -(first * duration)));
    course.ends.end = time_at(&course, course.seams, reel_exact_add(end, -(first * duration)));
    return course;
}

reel_course reel_course_of_stroke(const reel_stroke *stroke, reel_ticks duration, reel_loop loop)
{
    if (!stroke->standing && loop != REEL_LOOP_NONE && duration > 0)
        return looping_course(stroke, duration, loop);

    /* Keys fire where the unclamped time meets them, so the leg may reach outside the sequence. */
    const int sense = stroke->leg.direction;
    reel_course course = {0,    duration, REEL_LOOP_NONE, stroke->leg, 0, sense > 0 ? 0 : duration,
                          sense};
    if (stroke->standing) {
        const reel_ticks time = reel_fold_time(stroke->leg.start.ticks, duration, loop).time;
        course.ends.start = course.ends.end = reel_exact_ticks(time);
    }
    return course;
}

reel_leg reel_course_leg(const reel_course *course, reel_wide pass)
{
    reel_leg leg = course->ends;
    leg.direction = direction_of(course, pass);
    if (pass > 0) {
        leg.start = reel_exact_ticks(leg.direction > 0 ? course->from : course->to);
        leg.includes_start = course->loop == REEL_LOOP_REPEAT;
    }
    if (pass < course->seams)
        leg.end = reel_exact_ticks(leg.direction > 0 ? course->to : course->from);
    return leg;
}

reel_exact reel_course_unfold(const reel_course *course, reel_wide pass, reel_exact time)
{
    const int direction = direction_of(course, pass);
    const reel_exact along = reel_exact_signed(
        reel_exact_add(time, direction > 0 ? -course->from : -course->to), direction);
    const reel_exact distance = reel_exact_add(along, pass * (course->to - course->from));
    return reel_exact_add(reel_exact_signed(distance, course->sense), course->origin);
}
