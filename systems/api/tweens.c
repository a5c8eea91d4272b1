/* The calls that start a tween and ask about it. */
#include "systems/scene/tweens.h"

#include "lib/support/float_mode.h"
#include "systems/api/checks.h"
#include "systems/compiled/property.h"
#include "systems/playback/updates.h"
#include "systems/pose/formulas.h"
#include "systems/pose/rotation.h"

#include <math.h>
#include <reel/tween.h>

/* What the host has asked for. */
typedef struct request {
    reel_tween motion; /* all but its floats */
    const reel_layout_property *property;
    const void *value;
} request;

static reel_status read_spring(reel_scene *scene, const reel_tween_desc *desc, reel_tween *motion)
{
    if (desc->duration != 0 || !reel_ease_is_linear(desc->ease))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "a spring takes no duration and no ease");
    if (!isfinite(desc->damping) || desc->damping <= 0)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the damping must be finite and above zero");
    const double ticks =
        reel_spring_duration(desc->frequency, desc->damping) * (double)REEL_TICKS_PER_SECOND;
    if (ticks > (double)REEL_TICKS_MAX)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the spring would take too long to rest");
    motion->end = motion->start + (reel_ticks)ticks;
    motion->frequency = desc->frequency;
    motion->damping = desc->damping;
    return REEL_OK;
}

static reel_status read_desc(reel_scene *scene, const reel_tween_desc *given, reel_tween *motion)
{
    reel_tween_desc desc = reel_tween_defaults();
    REEL_TRY(reel_desc_read(&desc, given, "reel_tween_desc", &scene->error));
    REEL_TRY(reel_check_duration(desc.duration, "the duration", &scene->error));
    REEL_TRY(reel_check_ease(desc.ease, "the ease", &scene->error));
    if (!isfinite(desc.frequency) || desc.frequency < 0)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the frequency is negative or not finite");
    motion->start = scene->clock.now;
    if (desc.frequency > 0)
        return read_spring(scene, &desc, motion);
    if (desc.damping != 1)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "a damping needs a frequency");
    motion->end = motion->start + desc.duration;
    motion->ease = desc.ease;
    return REEL_OK;
}

/* A rotation and its negative are the same, and the nearer is the short way. */
static void take_short_way(const float from[4], float to[4])
{
    const bool is_far = reel_dot(from, to) < 0;
    for (size_t c = 0; c < 4 && is_far; c++)
        to[c] = -to[c];
}

/* One of the tweens that a request makes. It starts from `old` or, without one, from the base. */
static reel_tween make_tween(const request *wanted, const reel_bound_rig *rig, uint32_t part,
                             const reel_tween *old)
{
    const reel_layout_property *property = wanted->property;
    const bool is_rotation = property->type == REEL_TYPE_QUAT;
    reel_tween tween = wanted->motion;
    tween.first = part * REEL_TWEEN_FLOATS;
    const size_t skipped = tween.first * sizeof(float);
    const size_t width = reel_tween_width(&tween, property);
    memcpy(tween.to, (const char *)wanted->value + skipped, width * sizeof(float));

    const char *hosts = old ? NULL : reel_binding_idle_value(rig, tween.property);
    const float *base = rig->base ? rig->base : rig->layout->base;
    if (old)
        reel_tween_hand_over(old, is_rotation, &tween);
    else if (hosts)
        memcpy(tween.from, hosts + skipped, width * sizeof(float));
    for (size_t c = 0; !old && !hosts && c < width; c++)
        tween.from[c] = base[property->offset + (tween.first + c) * property->stride];
    if (is_rotation) {
        if (!old)
            reel_rotation_normalise(tween.from);
        reel_rotation_normalise(tween.to);
        take_short_way(tween.from, tween.to);
    }
    return tween;
}

static bool are_equal(const float a[REEL_TWEEN_FLOATS], const float b[REEL_TWEEN_FLOATS],
                      bool is_rotation)
{
    bool are_same = true;
    bool are_opposite = is_rotation;
    for (size_t c = 0; c < REEL_TWEEN_FLOATS; c++) {
        are_same &= a[c] == b[c];
        are_opposite &= a[c] == -b[c];
    }
    return are_same || are_opposite;
}

static bool move_alike(const reel_tween *a, const reel_tween *b)
{
    return a->end - a->start == b->end - b->start && a->frequency == b->frequency &&
           a->damping == b->damping && a->ease.x1 == b->ease.x1 && a->ease.y1 == b->ease.y1 &&
           a->ease.x2 == b->ease.x2 && a->ease.y2 == b->ease.y2;
}

/* Whether the property is on that very way already, or rests at its end. */
static bool changes_nothing(const request *wanted, const reel_bound_rig *rig, const reel_tween *old)
{
    const bool is_moving = old && wanted->motion.start < old->end;
    if (is_moving && !move_alike(old, &wanted->motion))
        return false;
    for (uint32_t part = 0; part < reel_tweens_needed(wanted->property); part++) {
        const reel_tween made = make_tween(wanted, rig, part, NULL);
        if (!are_equal(made.to, old ? old[part].to : made.from,
                       wanted->property->type == REEL_TYPE_QUAT))
            return false;
    }
    return true;
}

static reel_status start(reel_animator *animator, reel_entity rig, const request *wanted)
{
    reel_scene *scene = &animator->scene;
    const reel_tween *motion = &wanted->motion;
    const reel_tween *old = reel_tweens_find(scene, rig, motion->property);
    reel_bound_rig bound = reel_bound_rig_of(scene, rig);
    if (changes_nothing(wanted, &bound, old))
        return REEL_OK;
    reel_tween *places = old ? (reel_tween *)old : reel_tweens_insert(scene, rig, motion->property);
    if (!places)
        return REEL_NO_MEMORY(scene);
    if (!old)
        bound = reel_bound_rig_of(scene, rig);
    for (uint32_t part = 0; part < reel_tweens_needed(wanted->property); part++)
        places[part] = make_tween(wanted, &bound, part, old ? &old[part] : NULL);

    /* Sending a running tween elsewhere needs no plan, so a host can do it in every frame. */
    const bool stays_live =
        old && REEL_PEEK(scene, tweens, rig)->is_live && motion->end > motion->start;
    reel_rig_update(animator, rig, motion->start, !stays_live);
    if (stays_live)
        reel_rig_wake_at(animator, rig, motion->end);
    return REEL_OK;
}

reel_status reel_rig_tween(reel_animator *animator, reel_rig rig, const char *target,
                           const char *property, const void *value, size_t size,
                           const reel_tween_desc *desc)
{
    const reel_layout *layout = NULL;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    request wanted = {.value = value};
    REEL_TRY(
        reel_find_value(scene, layout, target, property, value, size, &wanted.motion.property));
    wanted.property = &layout->properties[wanted.motion.property];
    if (wanted.property->kind == REEL_BLOCK_STEPPED)
        return REEL_DENY(scene, REEL_ERROR_TYPE,
                         "\"%s/%s\" cannot be tweened: only floats and rotations can", target,
                         property);
    if (!reel_property_accepts(wanted.property, value))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the value for \"%s/%s\" is not finite",
                         target, property);
    const reel_float_mode mode = reel_float_mode_enter();
    reel_status status = read_desc(scene, desc, &wanted.motion);
    if (status == REEL_OK)
        status = start(animator, reel_rig_entity(rig), &wanted);
    reel_float_mode_leave(mode);
    return status;
}

reel_status reel_rig_tween_left(reel_animator *animator, reel_rig rig, const char *target,
                                const char *property, reel_ticks *left)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_find_property(scene, layout, target, property, &index));
    REEL_EXPECT(scene, left, "the place for the time");
    const reel_tween *tween = reel_tweens_find(scene, reel_rig_entity(rig), index);
    *left = tween && tween->end > scene->clock.now ? tween->end - scene->clock.now : 0;
    return REEL_OK;
}
