/* The tween system: writes each tween's value into its rig's base, for the blend system to read. */
#include "systems/stages/tween.h"

#include "systems/scene/constraints.h"
#include "systems/stages/systems.h"

/* Where a tween's value goes. */
typedef struct destination {
    const reel_tween *tween;
    const reel_layout_property *property;
    float *base;
} destination;

/* Tweens whose eases are yet to be solved. */
typedef struct waiting_tweens {
    reel_ease_batch eases;
    destination destinations[REEL_EASE_BATCH];
} waiting_tweens;

static void solve_waiting(waiting_tweens *waiting)
{
    reel_ease_batch_solve(&waiting->eases);
    for (size_t at = 0; at < waiting->eases.count; at++) {
        const destination to = waiting->destinations[at];
        float value[REEL_TWEEN_FLOATS];
        reel_tween_mix(to.tween, to.property->type == REEL_TYPE_QUAT, waiting->eases.progress[at],
                       value);
        reel_tween_write(to.tween, to.property, value, to.base);
    }
    waiting->eases.count = 0;
}

static inline void move(waiting_tweens *waiting, const reel_tweens *tweens,
                        const reel_layout *layout, float *base, reel_ticks time)
{
    for (const reel_tween *tween = tweens->items; tween < tweens->items + tweens->count; tween++) {
        const destination to = {tween, &layout->properties[tween->property], base};
        if (time <= tween->start || time >= tween->end || reel_ease_is_linear(tween->ease) ||
            !reel_ease_is_bezier(tween->ease)) {
            float value[REEL_TWEEN_FLOATS];
            reel_tween_sample(tween, to.property->type == REEL_TYPE_QUAT,
                              reel_tween_time(tween, time), value);
            reel_tween_write(to.tween, to.property, value, to.base);
            continue;
        }
        const size_t at = waiting->eases.count++;
        waiting->destinations[at] = to;
        waiting->eases.eases[at] = &tween->ease;
        waiting->eases.elapsed[at] = (double)(time - tween->start);
        waiting->eases.lengths[at] = (double)(tween->end - tween->start);
        if (waiting->eases.count == REEL_EASE_BATCH)
            solve_waiting(waiting);
    }
}

static void run_tween(reel_context *context, const reel_view *view)
{
    const reel_ticks now = reel_context_scene(context)->clock.now;
    const reel_rig_data *rigs = reel_view_read(view, 0);
    const reel_tweens *lists = reel_view_read(view, 1);
    const reel_base *bases = reel_view_write(view, 2);
    waiting_tweens waiting;
    waiting.eases.count = 0;
    for (uint32_t row = 0; row < view->count; row++) {
        if (!lists[row].is_live || lists[row].count == 0)
            continue;
        reel_fetch_ahead(lists[row].items);
        move(&waiting, &lists[row], reel_rig_layout(&rigs[row]), bases[row].values, now);
    }
    solve_waiting(&waiting);
}

/* NULL unless the rig has an update interval. */
static const reel_detail *slowing_detail(const reel_scene *scene, reel_entity rig)
{
    const reel_detail *detail = REEL_PEEK(scene, detail, rig);
    return detail && detail->interval > 0 ? detail : NULL;
}

void reel_tweens_plan(const reel_scene *scene, reel_entity rig)
{
    reel_tweens *tweens = REEL_GET(scene, tweens, rig);
    if (!tweens || tweens->count == 0)
        return;
    const reel_detail *detail = slowing_detail(scene, rig);
    const reel_ticks time = detail ? detail->shown : scene->clock.now;
    const reel_bound_rig bound = reel_bound_rig_of(scene, rig);
    reel_tweens_write(scene, rig, time, bound.base);
    for (uint32_t at = 0; bound.bindings && at < tweens->count; at++)
        reel_binding_send_base(&bound, tweens->items[at].property);
    reel_constraints_outdate(scene, rig, false);
    uint32_t kept = 0;
    for (const reel_tween *tween = tweens->items; tween < tweens->items + tweens->count; tween++)
        if (reel_tween_time(tween, time) < tween->end)
            tweens->items[kept++] = *tween;
    reel_bindings *bindings = kept < tweens->count ? REEL_GET(scene, bindings, rig) : NULL;
    if (bindings)
        bindings->have_changed = true;
    tweens->count = kept;
}

reel_ticks reel_tweens_schedule(const reel_scene *scene, reel_entity rig, bool is_live,
                                bool *stands)
{
    reel_tweens *tweens = REEL_GET(scene, tweens, rig);
    if (!tweens)
        return REEL_NEVER;
    const bool moves = tweens->count > 0 && !slowing_detail(scene, rig);
    /* What a constraint looks back at depends on the base, and only a plan works that out. */
    const reel_constraints *constraints =
        moves ? REEL_PEEK(scene, constraints, reel_island_leader(scene, rig)) : NULL;
    is_live &= !constraints || !constraints->looks_back;
    tweens->is_live = moves && is_live;
    *stands |= moves;
    reel_ticks wake = moves && !is_live ? 0 : REEL_NEVER;
    for (uint32_t at = 0; tweens->is_live && at < tweens->count; at++)
        wake = reel_earlier(wake, tweens->items[at].end);
    return wake;
}

const reel_builtin_system reel_tween_system = {
    .name = REEL_SYSTEM_TWEEN,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_tween,
    .queries = {{READS(rig_data), READS(tweens), WRITES(base)}},
};
