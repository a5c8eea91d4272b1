/* Evaluates one property of a sequence at one time, with the bits that playing gives. */
#ifndef REEL_TIMELINE_PROBE_H
#define REEL_TIMELINE_PROBE_H

#include "systems/timeline/walk.h"

/* Empty when zeroed. It keeps its memory; one serves any number of players in turn. */
typedef struct reel_probe {
    reel_walk walk;
} reel_probe;

void reel_probe_release(const reel_allocator *allocator, reel_probe *probe);

#endif
