/* The clip system: works out the weight and the time of each clip of a player's blend space. */
#include "systems/scene/blend_space.h"
#include "systems/scene/section.h"
#include "systems/stages/finder.h"
#include "systems/stages/systems.h"
#include "systems/timeline/nesting.h"

static void run_clip(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_part *parts = reel_view_read(view, 0);
    const reel_clip *clips = reel_view_read(view, 1);
    reel_instance *instances = reel_view_write(view, 2);
    reel_finder players = REEL_FINDER(scene, instance);
    reel_finder points = REEL_FINDER(scene, blend_point);
    const reel_instance *player = NULL;
    const reel_blend_point *point = NULL;
    for (uint32_t row = 0; row < view->count; row++) {
        if (!player || !reel_entity_equal(parts[row].holder, parts[row - 1].holder)) {
            player = reel_finder_get(&players, parts[row].holder);
            point = reel_finder_get(&points, parts[row].holder);
        }
        const float weight = reel_clip_weight(&point->shown, clips[row].index, player->weight);
        /* A clip of no weight is not sampled, but the host's tracks in it still have a time. */
        instances[row] = (reel_instance){
            reel_nesting_time(parts[row].entry, player->time, clips[row].duration).time, weight};
    }
}

const reel_builtin_system reel_clip_system = {
    .name = REEL_SYSTEM_CLIP,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_clip,
    .queries = {{READS(part), READS(clip), WRITES(instance), MAY_READ(blend_point)}},
};
