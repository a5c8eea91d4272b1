#include "systems/animator/state.h"

reel_status reel_animator_check_readable(reel_animator *animator)
{
    if (!animator)
        return REEL_ERROR_ARGUMENT;
    if (reel_manager_is_locked(animator->manager))
        return REEL_DENY(animator, REEL_ERROR_PHASE,
                         "the animator cannot be used inside a system or a query, or between the "
                         "halves of a flush");
    return REEL_OK;
}

reel_status reel_animator_check_changeable(reel_animator *animator)
{
    REEL_TRY(reel_animator_check_readable(animator));
    if (animator->is_sealed)
        return REEL_DENY(
            animator, REEL_ERROR_PHASE,
            "the animator cannot be changed from a write handler, a log or an observer");
    return REEL_OK;
}

reel_status reel_animator_check_time(reel_animator *animator, reel_ticks time, const char *name)
{
    if (time < -REEL_TICKS_MAX || time > REEL_TICKS_MAX)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "%s is invalid or out of range", name);
    return REEL_OK;
}

reel_status reel_animator_check_duration(reel_animator *animator, reel_ticks duration,
                                         const char *name)
{
    if (duration < 0 || duration > REEL_TICKS_MAX)
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "%s is negative, invalid or too long",
                         name);
    return REEL_OK;
}

reel_status reel_from_manager(reel_animator *animator, reel_status status)
{
    if (status != REEL_OK)
        reel_error_set(&animator->error, status, "%s", reel_manager_message(animator->manager));
    return status;
}

reel_status reel_from_runner(reel_animator *animator, reel_status status)
{
    if (status != REEL_OK)
        reel_error_set(&animator->error, status, "%s", reel_runner_message(animator->runner));
    return status;
}
