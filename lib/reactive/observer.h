/* Calling observers. */
#ifndef REEL_LIB_OBSERVER_H
#define REEL_LIB_OBSERVER_H

#include <reel/reactive.h>

/* Calls the observers that want a change and subscribed up to `last_order`; true if there was one.
 * A column write goes to the observers of `change.entity`, or else to those of all entities. */
bool reel_observers_notify(reel_manager *manager, reel_change change, uint64_t last_order);
void reel_observers_forget_entity(reel_manager *manager, reel_entity entity);

#endif
