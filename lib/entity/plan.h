/* The room that a call will need, counted in each archetype's `plan` and reserved all at once. */
#ifndef REEL_LIB_PLAN_H
#define REEL_LIB_PLAN_H

#include "lib/manager.h"

/* The archetypes whose `plan` is in use. Empty when zeroed. */
typedef struct reel_bulk_plan {
    reel_archetype_data *first;
} reel_bulk_plan;

static inline reel_archetype_data *reel_bulk_plan_list(reel_bulk_plan *plan,
                                                       reel_archetype_data *archetype)
{
    if (!archetype->plan.is_listed) {
        archetype->plan.is_listed = true;
        archetype->plan.next = plan->first;
        plan->first = archetype;
    }
    return archetype;
}

static inline reel_status reel_bulk_plan_reserve(reel_manager *manager, const reel_bulk_plan *plan)
{
    for (reel_archetype_data *archetype = plan->first; archetype; archetype = archetype->plan.next)
        if (!reel_allocations_reserve(manager, archetype, archetype->plan.rows) ||
            !REEL_ARRAY_RESERVE(&manager->allocator, &archetype->allocations,
                                archetype->allocations.count + archetype->plan.allocations))
            return REEL_OUT_OF_MEMORY(manager);
    return REEL_OK;
}

static inline void reel_bulk_plan_clear(reel_bulk_plan *plan)
{
    while (plan->first) {
        reel_archetype_data *archetype = plan->first;
        plan->first = archetype->plan.next;
        memset(&archetype->plan, 0, sizeof archetype->plan);
    }
}

#endif
