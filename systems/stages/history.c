/* The history system: takes each rig of an island that is being prepared through what was due. */
#include "systems/playback/history.h"
#include "systems/scene/island.h"
#include "systems/stages/systems.h"

enum {
    MEMBERS_AT_ONCE = 32
};

static void run_history(reel_context *context, const reel_view *view)
{
    reel_animator *animator = context->user;
    const reel_entity rig = view->entities[0];
    reel_island *island = reel_island_of(&animator->scene, rig);
    if (island && !reel_entity_equal(island->leader, rig))
        return;
    size_t count = 0;
    const reel_entity *members = reel_island_members(&animator->scene, &rig, &count);
    size_t next = island ? island->history_member : 0;
    const size_t end = next + MEMBERS_AT_ONCE < count ? next + MEMBERS_AT_ONCE : count;
    animator->is_preparing = true;
    while (next < end && reel_history_catch_up(animator, members[next]))
        next++;
    animator->is_preparing = false;
    if (island)
        island->history_member = next < count ? next : 0;
    if (next < end)
        reel_context_fail(context, REEL_ERROR_MEMORY, "out of memory");
    else if (next < count)
        reel_context_yield(context);
}

const reel_builtin_system reel_history_system = {
    .name = REEL_SYSTEM_HISTORY,
    .phase = REEL_PHASE_INSTANTIATE,
    .run = run_history,
    .queries = {{WRITES(rig_history), MAY_WRITE(player_data), MAY_WRITE(player_clock),
                 MAY_WRITE(rig_notices), MAY_WRITE(open_spans), MAY_WRITE(held_frame),
                 MAY_WRITE(detail), MAY_WRITE(fade)}},
};
