#include "systems/animator/state.h"
#include "systems/rig/rig.h"

enum {
    MOST_PLAYERS = 1024,    /* which keeps a gathering to about a tenth of a millisecond */
    MOST_CONTRIBUTIONS = 4, /* a larger rig does not notice the calls */
    SLEEPERS_TO_EACH = 3,
    PRICE_OF_A_MOVE = 4 /* in updates of one stray */
};

/* Failing to move a rig only leaves it slower. */
static void gather(reel_animator *animator)
{
    reel_manager *manager = animator->manager;
    const reel_component tag = animator->components.gathered;
    if (!reel_animator_list_awake(animator))
        return;
    animator->is_sealed = true;
    reel_query_change(animator->gathered, REEL_NO_COMPONENTS, REEL_COMPONENTS(tag));
    for (size_t at = 0; at < animator->awake.count; at++) {
        const reel_entity entity = reel_entity_parent(manager, animator->awake.items[at]);
        const reel_rig_data *rig = reel_rig_peek(animator, entity);
        if (rig && rig->contribution_count <= MOST_CONTRIBUTIONS &&
            !reel_entity_has(manager, entity, tag))
            reel_entity_add(manager, entity, tag, REEL_BOTH);
    }
    animator->is_sealed = false;
}

void reel_gather_if_scattered(reel_animator *animator)
{
    reel_scatter *scatter = &animator->scatter;
    if (scatter->strays == 0)
        return;
    const size_t awake = reel_query_count(animator->awake_players);
    if (awake == 0 || awake > MOST_PLAYERS || awake * SLEEPERS_TO_EACH > animator->rig_count)
        return;
    scatter->debt += scatter->strays < awake ? scatter->strays : awake;
    if (scatter->debt >= PRICE_OF_A_MOVE * awake) {
        gather(animator);
        *scatter = (reel_scatter){0};
    }
}
