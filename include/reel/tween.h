/** @file
 * Tweens: one call moves a property to a value that is known only at run time.
 *
 * A tween moves the property's base, so players blend over it, and the value stays when it ends. It
 * edits no document. Its value depends on the host's time alone, not on the steps or the budget.
 * reel_rig_get_base() gives its present value, and reel_rig_set_base() ends it.
 *
 * Values have the forms of reel/rig.h. Threads and phases are as in reel/animator.h.
 */
#ifndef REEL_TWEEN_H
#define REEL_TWEEN_H

#include <reel/rig.h>

REEL_BEGIN_DECLS

/** Either an ease, with a `duration`, or a spring, with a `frequency`. With neither, the property
 * is there at once. */
typedef struct reel_tween_desc {
    size_t size;
    reel_ticks duration;
    reel_ease ease; /**< Linear by default. */
    /** How many times a second the spring would swing with no damping. */
    float frequency;
    /** Its damping ratio, above zero. At one, the default, it arrives soonest without overshooting.
     * With less it swings, and with more it creeps. */
    float damping;
} reel_tween_desc;

static inline reel_tween_desc reel_tween_defaults(void)
{
    reel_tween_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.damping = 1;
    return desc;
}
REEL_API reel_status reel_tween_desc_init(reel_tween_desc *desc, size_t size);

/** Moves a property of floats, or a rotation, from where its base is now to `value`.
 *
 * It takes over from a tween that the property has, with no jump, and a spring takes over the
 * velocity too. Asking again for the tween that is running changes nothing. */
REEL_API reel_status reel_rig_tween(reel_animator *animator, reel_rig rig, const char *target,
                                    const char *property, const void *value, size_t size,
                                    const reel_tween_desc *desc);

/** How much of the host's time is left until the property's tween ends; zero if it has none. */
REEL_API reel_status reel_rig_tween_left(reel_animator *animator, reel_rig rig, const char *target,
                                         const char *property, reel_ticks *left);

REEL_END_DECLS

#endif
