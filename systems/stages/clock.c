/* The clock system: moves each player to the host's time, for as long as its plan holds. */
#include "systems/scene/player.h"
#include "systems/scene/section.h"
#include "systems/stages/systems.h"

static void run_clock(reel_context *context, const reel_view *view)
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

const reel_builtin_system reel_clock_system = {
    .name = REEL_SYSTEM_CLOCK,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_clock,
    .queries = {{WRITES(player_clock), WRITES(instance)}},
};
