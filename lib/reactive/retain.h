/* Retained entities. */
#ifndef REEL_LIB_RETAIN_H
#define REEL_LIB_RETAIN_H

#include <reel/ecs.h>

/* Tells the manager's log of each retain that is left, and frees them. */
void reel_retains_release(reel_manager *manager);

#endif
