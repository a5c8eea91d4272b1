/* tweens-KIND: a frame of 10,000 widgets that each have a running tween, over a frame of 10,000
 * that play eased keys. In tweens-follow the host also sends each somewhere new in every frame. */
#include "tests/bench/bench.h"
#include "tests/bench/show.h"
#include "tests/bench/workloads.h"

#include <math.h>
#include <reel/tween.h>

#define SECOND REEL_TICKS_PER_SECOND

enum {
    WIDGETS = 10000,
    FRAMES_A_MOVE = 30, /* fewer than any of the tweens lasts */
    CHECKED_FRAMES = 15
};

typedef struct panel {
    bench_cast *cast;
    reel_tween_desc desc;
    bool follows;
    size_t frame;
} panel;

static const char *property_of(size_t widget)
{
    return bench_widget_properties[widget % BENCH_WIDGET_CHANNELS];
}

/* No two widgets are at the same point of their tweens. */
static reel_tween_desc desc_of(const panel *host, size_t widget)
{
    reel_tween_desc desc = host->desc;
    desc.duration += desc.duration / WIDGETS * (reel_ticks)widget;
    desc.frequency += desc.frequency / WIDGETS * (float)widget;
    return desc;
}

static float goal_of(size_t frame)
{
    return 100 + (float)(frame % 997);
}

static void send_all(const panel *host)
{
    const float goal = goal_of(host->frame);
    for (size_t at = 0; at < WIDGETS; at++) {
        const reel_tween_desc desc = desc_of(host, at);
        BENCH_OK(reel_rig_tween(host->cast->animator, host->cast->rigs[at], "widget",
                                property_of(at), &goal, sizeof goal, &desc));
    }
}

static void timed_frame(void *context)
{
    panel *host = context;
    if (host->follows)
        send_all(host);
    bench_cast_frame(host->cast);
    host->frame++;
}

/* It keeps every tween running, as the keyed widgets' loops keep those. */
static void untimed_frame(void *context)
{
    panel *host = context;
    if (host->frame % FRAMES_A_MOVE < 2)
        send_all(host);
    timed_frame(host);
}

static void keyed_frame(void *cast)
{
    bench_cast_frame(cast);
}

/* A spring that swings, from rest. */
static double spring_progress(const reel_tween_desc *desc, double seconds)
{
    const double time = 2 * M_PI * desc->frequency * seconds;
    const double root = sqrt(1 - (double)desc->damping * desc->damping);
    return 1 - exp(-desc->damping * time) *
                   (cos(root * time) + desc->damping / root * sin(root * time));
}

static void start_and_check(panel *host)
{
    reel_animator *animator = host->cast->animator;
    const float zero = 0;
    for (size_t at = 0; at < WIDGETS; at++) {
        BENCH_OK(reel_rig_create(animator, host->cast->show.document, &host->cast->rigs[at]));
        BENCH_OK(reel_rig_set_base(animator, host->cast->rigs[at], "widget", property_of(at), &zero,
                                   sizeof zero));
    }
    send_all(host);
    for (int frame = 0; frame < CHECKED_FRAMES; frame++)
        bench_cast_frame(host->cast);
    const reel_ticks now = reel_animator_time(animator);
    for (size_t at = 0; at < WIDGETS; at++) {
        const reel_tween_desc desc = desc_of(host, at);
        const double progress =
            desc.frequency > 0 ? spring_progress(&desc, reel_ticks_to_seconds(now))
                               : reel_ease_sample(desc.ease, (float)now / (float)desc.duration);
        float value = 0;
        BENCH_OK(reel_rig_get(animator, host->cast->rigs[at], "widget", property_of(at), &value,
                              sizeof value));
        BENCH_CHECK(fabs(value - goal_of(0) * progress) < 1e-3, "widget %zu is at %g", at, value);
    }
    host->frame = FRAMES_A_MOVE;
}

/* With no `ease` it is a spring. */
static void race(const char *row, const char *ease, bool follows)
{
    if (!bench_wanted(row))
        return;
    const bench_show show = bench_widget_show(bench_eased_widget_document(1), WIDGETS);
    panel host = {bench_cast_create(&show), reel_tween_defaults(), follows, 0};
    if (ease) {
        BENCH_OK(reel_ease_find(ease, &host.desc.ease));
        host.desc.duration = SECOND;
    } else {
        host.desc.frequency = 1;
        host.desc.damping = 0.6F;
    }
    start_and_check(&host);
    bench_cast *keyed = bench_cast_create(&show);
    bench_cast_start(keyed);
    bench_compare_ratio(row, (bench_system[]){{"tweens", &host, timed_frame, untimed_frame, NULL},
                                              {"keys", keyed, keyed_frame, keyed_frame, NULL}});
    if (!follows)
        bench_goal_at_most(row, 1);
    bench_cast_destroy(keyed);
    bench_cast_destroy(host.cast);
    reel_document_destroy(show.document);
}

BENCH_ROWS(tweens)
{
    race("tweens-eased", "ease_in_out_cubic", false);
    race("tweens-elastic", "ease_out_elastic", false);
    race("tweens-spring", NULL, false);
    race("tweens-follow", NULL, true);
}
