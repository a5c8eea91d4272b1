/* The fade system: works out the weight of each player that is fading. */
#include "systems/scene/player.h"
#include "systems/stages/systems.h"

static void run_fade(reel_context *context, const reel_view *view)
{
    const reel_ticks now = reel_context_scene(context)->clock.now;
    reel_player_clock *clocks = reel_view_write(view, 0);
    const reel_fade *fades = reel_view_read(view, 1);
    for (uint32_t row = 0; row < view->count; row++)
        if (now < fades[row].start + fades[row].duration && now < clocks[row].live_until)
            clocks[row].weight = reel_fade_weight(&fades[row], now);
}

const reel_builtin_system reel_fade_system = {
    .name = REEL_SYSTEM_FADE,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_fade,
    .queries = {{WRITES(player_clock), READS(fade)}},
};
