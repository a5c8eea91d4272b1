/* The tweens that move a rig's bases. */
#ifndef REEL_SCENE_TWEENS_H
#define REEL_SCENE_TWEENS_H

#include "systems/clip/tween.h"
#include "systems/scene/bindings.h"

/* A rig that has any owns its base. One that has ended stays until a plan has shown its end. */
typedef struct reel_tweens {
    reel_tween *items; /* by property, and then by component */
    uint32_t count;
    uint32_t capacity : 31;
    uint32_t is_live : 1; /* the tween system moves them, with no plan */
} reel_tweens;

/* How many tweens it takes to move a property. */
static inline uint32_t reel_tweens_needed(const reel_layout_property *property)
{
    return (property->count + REEL_TWEEN_FLOATS - 1) / REEL_TWEEN_FLOATS;
}

/* How many of its property's components a tween moves. */
static inline uint32_t reel_tween_width(const reel_tween *tween,
                                        const reel_layout_property *property)
{
    const uint32_t rest = property->count - tween->first;
    return rest < REEL_TWEEN_FLOATS ? rest : REEL_TWEEN_FLOATS;
}

/* A tween that began after the time that a level of detail shows is at its start. */
static inline reel_ticks reel_tween_time(const reel_tween *tween, reel_ticks time)
{
    return time > tween->start ? time : tween->start;
}

/* Puts a value of a tween in its place in a pose. */
static inline void reel_tween_write(const reel_tween *tween, const reel_layout_property *property,
                                    const float value[REEL_TWEEN_FLOATS], float *pose)
{
    const size_t stride = property->stride;
    float *lanes = pose + property->offset + tween->first * stride;
    for (size_t c = 0, width = reel_tween_width(tween, property); c < width; c++)
        lanes[c * stride] = value[c];
}

/* The first of a property's tweens, or NULL. */
reel_tween *reel_tweens_find(const reel_scene *scene, reel_entity rig, uint32_t property);

/* Room for `count` tweens in all. Structural. NULL if memory ran out. */
reel_tweens *reel_tweens_reserve(reel_scene *scene, reel_entity rig, size_t count);

/* Makes places for a property that has none, for the caller to fill. Structural. NULL if memory ran
 * out. */
reel_tween *reel_tweens_insert(reel_scene *scene, reel_entity rig, uint32_t property);

/* Ends a property's tweens where they were last shown. False if it had none. */
bool reel_tweens_remove(const reel_scene *scene, reel_entity rig, uint32_t property);

/* Writes a property's value at the host's time, in the host's form. False if it has no tween. */
bool reel_tweens_export(const reel_scene *scene, reel_entity rig, uint32_t property, void *value);

/* Writes a rig's tweens into a pose, as they are at a time. */
void reel_tweens_write(const reel_scene *scene, reel_entity rig, reel_ticks time, float *pose);

/* Whether any of a rig's tweens ends after a time. */
bool reel_tweens_outlast(const reel_scene *scene, reel_entity rig, reel_ticks time);

void reel_tweens_release(reel_scene *scene, reel_entity rig);

#endif
