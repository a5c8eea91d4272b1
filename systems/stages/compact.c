/* A rig's rows stay where they are when it stops playing, so those that go on end up scattered, and
 * each costs every system a call of its own. Moving them to allocations of their own, in the order
 * that they are updated, makes their views long again. */
#include "systems/scene/rig.h"
#include "systems/stages/systems.h"

enum {
    MOST_RIGS = 1024,       /* which keeps a compaction to about a tenth of a millisecond */
    MOST_CONTRIBUTIONS = 4, /* a larger rig does not notice the calls */
    IDLE_TO_EACH = 3,
    PRICE_OF_A_MOVE = 4 /* in updates of one stray */
};

/* Failing to move a rig only leaves it slower. */
static void compact(reel_animator *animator)
{
    reel_scene *scene = &animator->scene;
    const reel_component tag = scene->compacted_tag;
    scene->is_read_only = true;
    reel_query_change(scene->compacted, REEL_NO_COMPONENTS, REEL_COMPONENTS(tag));
    for (size_t at = 0; at < animator->changed.rigs.count; at++) {
        const reel_entity rig = reel_rig_entity(animator->changed.rigs.items[at]);
        if (reel_rig_peek(scene, rig) && reel_rig_peek(scene, rig)->was_standing &&
            REEL_PEEK(scene, contributions, rig)->count <= MOST_CONTRIBUTIONS)
            reel_entity_add(scene->manager, rig, tag, REEL_BOTH);
    }
    scene->is_read_only = false;
}

void reel_compact_if_scattered(reel_animator *animator)
{
    reel_scatter *scatter = &animator->scatter;
    const size_t playing = animator->changed.rigs.count;
    if (scatter->strays == 0 || playing == 0 || playing > MOST_RIGS ||
        playing * IDLE_TO_EACH > animator->scene.rig_count ||
        reel_runner_report(animator->scene.runner)->waiting > 0)
        return;
    scatter->debt += scatter->strays < playing ? scatter->strays : playing;
    if (scatter->debt >= PRICE_OF_A_MOVE * playing) {
        compact(animator);
        scatter->strays = scatter->debt = 0;
    }
}
