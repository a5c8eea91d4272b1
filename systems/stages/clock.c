/* The systems that work out the time and the weight of each player, sub-sequence and cue. */
#include "systems/stages/finder.h"
#include "systems/stages/systems.h"
#include "systems/timeline/nesting.h"

void reel_fade_rows(reel_context *context, const reel_view *view)
{
    const reel_ticks now = reel_context_scene(context)->clock.now;
    reel_player_clock *clocks = reel_view_write(view, 0);
    const reel_fade *fades = reel_view_read(view, 1);
    for (uint32_t row = 0; row < view->count; row++)
        if (now < fades[row].start + fades[row].duration && now < clocks[row].live_until)
            clocks[row].weight = reel_fade_weight(&fades[row], now);
}

void reel_clock_rows(reel_context *context, const reel_view *view)
{
    const reel_ticks now = reel_context_scene(context)->clock.now;
    reel_player_clock *clocks = reel_view_write(view, 0);
    reel_instance *instances = reel_view_write(view, 1);
    for (uint32_t row = 0, count = view->count; row < count; row++) {
        reel_player_clock *clock = &clocks[row];
        reel_fetch_ahead(clock);
        reel_fetch_ahead(&instances[row]);
        if (now >= clock->live_until)
            continue;
        reel_clock_move_on(clock, now);
        instances[row] = (reel_instance){reel_playhead_time(&clock->playhead), clock->weight};
    }
}

static reel_instance map_down(reel_instance outer, const reel_entry *entry, reel_ticks duration)
{
    return (reel_instance){
        reel_nesting_time(entry, reel_entry_time(entry, outer.time), duration).time,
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

void reel_nest_rows(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_part *parts = reel_view_read(view, 0);
    const reel_sub_sequence *inners = reel_view_read(view, 1);
    reel_instance *instances = reel_view_write(view, 2);
    reel_finder players =
        reel_finder_make(scene->manager, scene->components.instance, sizeof(reel_instance));
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_entity holder = parts[row].holder;
        const reel_instance outer = inners[row].is_outermost
                                        ? *(const reel_instance *)reel_finder_get(&players, holder)
                                        : instance_of(scene, holder);
        instances[row] = map_down(outer, parts[row].entry, inners[row].duration);
    }
}

void reel_cue_rows(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_part *parts = reel_view_read(view, 0);
    const reel_cue_data *types = reel_view_read(view, 1);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_instance *outer = REEL_PEEK(scene, instance, parts[row].holder);
        reel_cue *cue = reel_entity_get_mut(scene->manager, view->entities[row], types[row].cue);
        cue->time = reel_entry_time(parts[row].entry, outer->time);
        cue->weight = reel_entry_weight(parts[row].entry, outer->time, outer->weight);
    }
}
