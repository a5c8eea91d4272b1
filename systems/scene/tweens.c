#include "systems/scene/tweens.h"

#include "lib/support/float_mode.h"

/* The index of the first tween whose property is not before this one. */
static uint32_t place_of(const reel_tweens *tweens, uint32_t property)
{
    uint32_t low = 0;
    for (uint32_t high = tweens->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (tweens->items[middle].property < property)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const reel_layout_property *property_of(const reel_scene *scene, reel_entity rig,
                                               uint32_t index)
{
    return &reel_rig_layout(reel_rig_peek(scene, rig))->properties[index];
}

reel_tween *reel_tweens_find(const reel_scene *scene, reel_entity rig, uint32_t property)
{
    const reel_tweens *tweens = REEL_PEEK(scene, tweens, rig);
    if (!tweens)
        return NULL;
    const uint32_t at = place_of(tweens, property);
    return at < tweens->count && tweens->items[at].property == property ? &tweens->items[at] : NULL;
}

reel_tweens *reel_tweens_reserve(reel_scene *scene, reel_entity rig, size_t count)
{
    reel_tweens *tweens = reel_rig_own_base(scene, rig) ? REEL_NEED(scene, tweens, rig) : NULL;
    if (!tweens || count <= tweens->capacity)
        return tweens;
    const size_t capacity = count > 2 * (size_t)tweens->capacity ? count : 2 * tweens->capacity;
    reel_tween *items = capacity <= INT32_MAX ? reel_slabs_grow(&scene->slabs, tweens->items,
                                                                tweens->capacity * sizeof *items,
                                                                capacity * sizeof *items)
                                              : NULL;
    if (!items)
        return NULL;
    tweens->items = items;
    tweens->capacity = capacity & INT32_MAX;
    REEL_GET(scene, rig_data, rig)->needs_plan = true; /* it costs more now */
    return tweens;
}

reel_tween *reel_tweens_insert(reel_scene *scene, reel_entity rig, uint32_t property)
{
    const uint32_t added = reel_tweens_needed(property_of(scene, rig, property));
    const reel_tweens *old = REEL_PEEK(scene, tweens, rig);
    reel_tweens *tweens = reel_tweens_reserve(scene, rig, (size_t)(old ? old->count : 0) + added);
    if (!tweens)
        return NULL;
    const uint32_t at = place_of(tweens, property);
    memmove(&tweens->items[at + added], &tweens->items[at],
            (tweens->count - at) * sizeof(reel_tween));
    tweens->count += added;
    return &tweens->items[at];
}

bool reel_tweens_remove(const reel_scene *scene, reel_entity rig, uint32_t property)
{
    reel_tween *first = reel_tweens_find(scene, rig, property);
    if (!first)
        return false;
    reel_tweens *tweens = REEL_GET(scene, tweens, rig);
    const uint32_t removed = reel_tweens_needed(property_of(scene, rig, property));
    tweens->count -= removed;
    memmove(first, first + removed,
            (size_t)(tweens->items + tweens->count - first) * sizeof *first);
    reel_bindings *bindings = REEL_GET(scene, bindings, rig);
    if (bindings)
        bindings->have_changed = true;
    return true;
}

bool reel_tweens_export(const reel_scene *scene, reel_entity rig, uint32_t property, void *value)
{
    const reel_tween *first = reel_tweens_find(scene, rig, property);
    if (!first)
        return false;
    const reel_layout_property *found = property_of(scene, rig, property);
    const reel_float_mode mode = reel_float_mode_enter();
    for (const reel_tween *tween = first; tween < first + reel_tweens_needed(found); tween++) {
        float floats[REEL_TWEEN_FLOATS];
        reel_tween_sample(tween, found->type == REEL_TYPE_QUAT, scene->clock.now, floats);
        memcpy((char *)value + tween->first * sizeof(float), floats,
               reel_tween_width(tween, found) * sizeof(float));
    }
    reel_float_mode_leave(mode);
    return true;
}

void reel_tweens_write(const reel_scene *scene, reel_entity rig, reel_ticks time, float *pose)
{
    const reel_tweens *tweens = REEL_PEEK(scene, tweens, rig);
    const reel_float_mode mode = reel_float_mode_enter();
    for (uint32_t at = 0; tweens && at < tweens->count; at++) {
        const reel_tween *tween = &tweens->items[at];
        const reel_layout_property *property = property_of(scene, rig, tween->property);
        float value[REEL_TWEEN_FLOATS];
        reel_tween_sample(tween, property->type == REEL_TYPE_QUAT, reel_tween_time(tween, time),
                          value);
        reel_tween_write(tween, property, value, pose);
    }
    reel_float_mode_leave(mode);
}

bool reel_tweens_outlast(const reel_scene *scene, reel_entity rig, reel_ticks time)
{
    const reel_tweens *tweens = REEL_PEEK(scene, tweens, rig);
    for (uint32_t at = 0; tweens && at < tweens->count; at++)
        if (tweens->items[at].end > time)
            return true;
    return false;
}

void reel_tweens_release(reel_scene *scene, reel_entity rig)
{
    reel_tweens *tweens = REEL_GET(scene, tweens, rig);
    if (tweens) {
        reel_slabs_give(&scene->slabs, tweens->items, tweens->capacity * sizeof(reel_tween));
        *tweens = (reel_tweens){0};
    }
}
