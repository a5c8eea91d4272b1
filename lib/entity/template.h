/* The manager's traits and templates. */
#ifndef REEL_LIB_TEMPLATE_H
#define REEL_LIB_TEMPLATE_H

#include <reel/ecs.h>

void reel_templates_release(reel_manager *manager);

#endif
