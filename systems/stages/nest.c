/* The nest system: maps the time and the weight of each player down to its sub-sequences. */
#include "systems/scene/section.h"
#include "systems/stages/finder.h"
#include "systems/stages/systems.h"
#include "systems/timeline/nesting.h"

static reel_instance map_down(reel_instance outer, const reel_entry *entry, reel_ticks duration)
{
    return (reel_instance){reel_nesting_time(entry, outer.time, duration).time,
                           reel_entry_weight(entry, outer.time, outer.weight)};
}

/* Rows come in any order, so this starts from the player. The document's limit bounds the depth. */
static reel_instance instance_of(const reel_scene *scene, reel_entity entity)
{
    const reel_sub_sequence *inner = REEL_PEEK(scene, sub_sequence, entity);
    if (!inner)
        return *REEL_PEEK(scene, instance, entity);
    const reel_part *part = REEL_PEEK(scene, part, entity);
    return map_down(instance_of(scene, part->holder), part->entry, inner->duration);
}

static void run_nest(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_part *parts = reel_view_read(view, 0);
    const reel_sub_sequence *inners = reel_view_read(view, 1);
    reel_instance *instances = reel_view_write(view, 2);
    reel_finder players = REEL_FINDER(scene, instance);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_entity holder = parts[row].holder;
        const reel_instance outer = inners[row].is_outermost
                                        ? *(const reel_instance *)reel_finder_get(&players, holder)
                                        : instance_of(scene, holder);
        instances[row] = map_down(outer, parts[row].entry, inners[row].duration);
    }
}

const reel_builtin_system reel_nest_system = {
    .name = REEL_SYSTEM_NEST,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_nest,
    .queries = {{READS(part), READS(sub_sequence), WRITES(instance)}},
};
