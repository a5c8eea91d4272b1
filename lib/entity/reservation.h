/* The rows that a call will need, counted in each archetype's `reserving` and reserved all at once.
 */
#ifndef REEL_LIB_RESERVATION_H
#define REEL_LIB_RESERVATION_H

#include "lib/storage/checks.h"

/* The archetypes whose `reserving` is in use. Empty when zeroed. */
typedef struct reel_reservation {
    reel_archetype_data *first;
} reel_reservation;

static inline reel_archetype_data *reel_reservation_add(reel_reservation *reservation,
                                                        reel_archetype_data *archetype)
{
    if (!archetype->reserving.is_listed) {
        archetype->reserving.is_listed = true;
        archetype->reserving.next = reservation->first;
        reservation->first = archetype;
    }
    return archetype;
}

static inline reel_status reel_reservation_make(reel_manager *manager,
                                                const reel_reservation *reservation)
{
    for (reel_archetype_data *archetype = reservation->first; archetype;
         archetype = archetype->reserving.next)
        if (!reel_allocations_reserve(manager, archetype, archetype->reserving.rows) ||
            !REEL_ARRAY_RESERVE(&manager->allocator, &archetype->allocations,
                                archetype->allocations.count + archetype->reserving.allocations))
            return REEL_OUT_OF_MEMORY(manager);
    return REEL_OK;
}

static inline void reel_reservation_clear(reel_reservation *reservation)
{
    while (reservation->first) {
        reel_archetype_data *archetype = reservation->first;
        reservation->first = archetype->reserving.next;
        memset(&archetype->reserving, 0, sizeof archetype->reserving);
    }
}

#endif
