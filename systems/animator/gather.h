/* Keeps the few rigs that play among many that don't side by side in memory.
 *
 * A rig's rows stay where they are when its players fall asleep, so the rest end up scattered, and
 * each costs every system a call of its own. Moving them to allocations of their own, in the order
 * that they are queued, makes their views long again. */
#ifndef REEL_ANIMATOR_GATHER_H
#define REEL_ANIMATOR_GATHER_H

#include <reel/animator.h>

typedef struct reel_scatter {
    size_t strays; /* players that were made, woke or fell asleep since the last gathering */
    size_t debt;   /* what they have cost since, in updates of one stray */
} reel_scatter;

/* Called before each advance. It gathers once that would have paid for itself. Structural. */
void reel_gather_if_scattered(reel_animator *animator);

#endif
