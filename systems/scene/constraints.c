#include "systems/scene/constraints.h"

bool reel_constraints_outdate(const reel_scene *scene, reel_entity rig, bool is_moved)
{
    if (!scene->has_constraints)
        return false;
    const reel_entity leader = reel_island_leader(scene, rig);
    const reel_constraints *list = REEL_PEEK(scene, constraints, leader);
    const reel_long_update *long_update = REEL_PEEK(scene, long_update, leader);
    const bool is_planning = long_update && long_update->plan;
    if (!is_planning && (!list || list->count == 0 || (is_moved && !list->has_many_rigs)))
        return false;
    if (is_planning || list->looks_back)
        REEL_GET(scene, rig_data, leader)->needs_plan = true;
    return true;
}

void reel_constraints_clear(reel_scene *scene, reel_entity rig)
{
    reel_constraints *list = REEL_GET(scene, constraints, rig);
    if (list) {
        reel_slabs_give(&scene->slabs, list->items, list->bytes);
        *list = (reel_constraints){0};
    }
}
