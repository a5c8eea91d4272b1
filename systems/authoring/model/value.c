#include "systems/authoring/model/value.h"

#include <math.h>
#include <stdio.h>

reel_value reel_value_from_bits(reel_type type, uint64_t bits)
{
    if (type == REEL_TYPE_INT)
        return reel_value_int((int32_t)(int64_t)bits);
    if (type == REEL_TYPE_BOOL)
        return reel_value_bool(bits != 0);
    return reel_value_string((const char *)(uintptr_t)bits);
}

reel_type_words reel_describe_type(reel_type type, uint32_t count)
{
    static const char *const names[] = {"no value", "a float", "a rotation",
                                        "an int",   "a bool",  "a string"};
    reel_type_words words;
    if (type == REEL_TYPE_FLOAT && count != 1)
        (void)snprintf(words.text, sizeof words.text, "%u floats", count);
    else
        (void)snprintf(words.text, sizeof words.text, "%s", names[type]);
    return words;
}

reel_status reel_check_floats(const float *floats, size_t count, const char *what,
                              reel_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(floats[i]))
            return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s is not finite: it has %s", what,
                             isnan(floats[i]) ? "a NaN" : "an infinity");
    return REEL_OK;
}

static bool count_fits_type(const reel_value *value)
{
    if (value->type == REEL_TYPE_FLOAT)
        return value->count > 0;
    return value->count == (value->type == REEL_TYPE_QUAT ? 4 : 1);
}

reel_status reel_check_value(const reel_value *value, const char *what, reel_error *error)
{
    if (value->type == REEL_TYPE_NONE)
        return REEL_FAIL(error, REEL_ERROR_TYPE, "%s is missing", what);
    if ((unsigned)value->type > REEL_TYPE_STRING || !count_fits_type(value))
        return REEL_FAIL(error, REEL_ERROR_TYPE, "%s has type %d and count %u, which is no value",
                         what, (int)value->type, value->count);
    if (value->type == REEL_TYPE_STRING && !value->as.string)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s is a null string", what);
    if (reel_type_is_stepped(value->type))
        return REEL_OK;
    if (!reel_value_components(value))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s is a null array", what);
    return reel_check_floats(reel_value_components(value), value->count, what, error);
}

reel_status reel_check_type(const reel_value *value, reel_type type, uint32_t count,
                            const char *what, reel_error *error)
{
    if (value->type == type && value->count == count)
        return REEL_OK;
    return REEL_FAIL(error, REEL_ERROR_TYPE, "%s has the wrong type: it is %s, and must be %s",
                     what, reel_describe_type(value->type, value->count).text,
                     reel_describe_type(type, count).text);
}

reel_status reel_check_time(reel_ticks time, const char *what, reel_error *error)
{
    if (time < -REEL_TICKS_MAX || time > REEL_TICKS_MAX)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s is NaN, or more than 147 days from zero",
                         what);
    return REEL_OK;
}

reel_status reel_check_duration(reel_ticks duration, const char *what, reel_error *error)
{
    REEL_TRY(reel_check_time(duration, what, error));
    if (duration < 0)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s is negative", what);
    return REEL_OK;
}

reel_status reel_check_ease(reel_ease ease, const char *what, reel_error *error)
{
    const float numbers[] = {ease.x1, ease.y1, ease.x2, ease.y2};
    REEL_TRY(reel_check_floats(numbers, 4, what, error));
    if ((ease.x1 < 0 && !reel_ease_name(ease)) || ease.x1 > 1 || ease.x2 < 0 || ease.x2 > 1)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s has an x outside [0, 1]", what);
    return REEL_OK;
}

reel_status reel_check_choice(unsigned choice, unsigned last, const char *what, reel_error *error)
{
    if (choice > last)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%s is %d, which is not one of its choices",
                         what, (int)choice);
    return REEL_OK;
}
