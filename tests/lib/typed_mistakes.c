/* Compiled by typed_mistakes.sh: it must build as it is, and not with any MISTAKE. */
#include <reel/ecs.h>

typedef struct position {
    float x, y;
} position;

typedef struct velocity {
    float x, y;
} velocity;

REEL_TYPED_COMPONENT(position, position);
REEL_TYPED_COMPONENT(velocity, velocity);

#ifndef MISTAKE
#define MISTAKE 0
#endif

reel_status use(reel_manager *manager, reel_entity entity, position_component positions,
                velocity_component velocities)
{
    const position here = {1, 2};
    const velocity speed = *velocity_get(manager, entity, velocities);
    (void)here, (void)speed, (void)positions;
#if MISTAKE == 1
    return position_add(manager, entity, positions, speed);
#elif MISTAKE == 2
    return position_replace(manager, entity, positions, speed);
#elif MISTAKE == 3
    return position_add(manager, entity, velocities, here);
#elif MISTAKE == 4
    position_get(manager, entity, positions)->x = 0;
    return REEL_OK;
#else
    return position_add(manager, entity, positions, here);
#endif
}
