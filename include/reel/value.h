/** @file
 * Typed values, and the shapes that curves take between and beyond their keys.
 * Every function here is safe from any thread.
 */
#ifndef REEL_VALUE_H
#define REEL_VALUE_H

#include <reel/base.h>

#include <string.h>

REEL_BEGIN_DECLS

/** What a property holds. Ints, bools and strings are stepped: they never mix. */
typedef enum reel_type {
    REEL_TYPE_NONE,  /**< No value. */
    REEL_TYPE_FLOAT, /**< One or more floats: a number, a vector, a colour or an array. */
    REEL_TYPE_QUAT,  /**< A rotation as four floats: x, y, z, w. */
    REEL_TYPE_INT,   /**< An int32_t. */
    REEL_TYPE_BOOL,  /**< A bool. */
    REEL_TYPE_STRING /**< A `const char *`, never NULL. */
} reel_type;

/** How many floats a reel_value holds by itself. */
#define REEL_VALUE_FLOATS 4

/** One value of any type. Zeroed, it is no value. A string or a long array is only borrowed. */
typedef struct reel_value {
    reel_type type;
    uint32_t count; /**< The number of floats, or 1 for a stepped type. */
    union {
        float floats[REEL_VALUE_FLOATS]; /**< When `count` is at most REEL_VALUE_FLOATS. */
        const float *array;              /**< When it is more. */
        int32_t integer;
        bool boolean;
        const char *string;
    } as;
} reel_value;

REEL_INLINE_API reel_value reel_value_none(void)
{
    reel_value value;
    memset(&value, 0, sizeof value);
    return value;
}

/** A vector, a colour or an array. NULL gives no value. */
REEL_INLINE_API reel_value reel_value_floats(const float *floats, uint32_t count)
{
    reel_value value = reel_value_none();
    if (!floats)
        return value;
    value.type = REEL_TYPE_FLOAT;
    value.count = count;
    if (count > REEL_VALUE_FLOATS)
        value.as.array = floats;
    else
        memcpy(value.as.floats, floats, count * sizeof(float));
    return value;
}

REEL_INLINE_API reel_value reel_value_float(float number)
{
    return reel_value_floats(&number, 1);
}

REEL_INLINE_API reel_value reel_value_quat(const float xyzw[4])
{
    reel_value value = reel_value_floats(xyzw, 4);
    value.type = xyzw ? REEL_TYPE_QUAT : REEL_TYPE_NONE;
    return value;
}

REEL_INLINE_API reel_value reel_value_int(int32_t integer)
{
    reel_value value = reel_value_none();
    value.type = REEL_TYPE_INT;
    value.count = 1;
    value.as.integer = integer;
    return value;
}

REEL_INLINE_API reel_value reel_value_bool(bool boolean)
{
    reel_value value = reel_value_none();
    value.type = REEL_TYPE_BOOL;
    value.count = 1;
    value.as.boolean = boolean;
    return value;
}

REEL_INLINE_API reel_value reel_value_string(const char *string)
{
    reel_value value = reel_value_none();
    value.type = REEL_TYPE_STRING;
    value.count = 1;
    value.as.string = string;
    return value;
}

/** The `count` floats of a float or rotation value, wherever they are kept. */
REEL_INLINE_API const float *reel_value_components(const reel_value *value)
{
    return value->count > REEL_VALUE_FLOATS ? value->as.array : value->as.floats;
}

/** The order of three turns about the fixed axes. `REEL_EULER_XYZ` turns about X first, then Y,
 * then Z. In every order the angles are given as x, y, z, in degrees. */
typedef enum reel_euler_order {
    REEL_EULER_NONE, /**< Not Euler angles. */
    REEL_EULER_XYZ,
    REEL_EULER_XZY,
    REEL_EULER_YXZ,
    REEL_EULER_YZX,
    REEL_EULER_ZXY,
    REEL_EULER_ZYX
} reel_euler_order;

/** How a curve goes from a key to the next. Stepped types always step. */
typedef enum reel_interp {
    REEL_INTERP_STEP,   /**< Holds the key. */
    REEL_INTERP_LINEAR, /**< A straight line, or the short arc for rotations. */
    REEL_INTERP_CUBIC   /**< A Hermite spline, or a Bézier where a handle has its own weight. */
} reel_interp;

/** What a curve does before its first key and after its last. */
typedef enum reel_extrapolation {
    REEL_EXTRAPOLATE_HOLD,
    REEL_EXTRAPOLATE_LINEAR,
    REEL_EXTRAPOLATE_CYCLE,
    REEL_EXTRAPOLATE_CYCLE_OFFSET, /**< Cycles, each pass starting where the last one ended. */
    REEL_EXTRAPOLATE_OSCILLATE
} reel_extrapolation;

/** Reshapes time like CSS's `cubic-bezier`. `x1` and `x2` lie in [0, 1]. Zeroed, it is linear.
 * The bounce and elastic eases are no such curves: get them from reel_ease_find(), and copy them
 * whole. */
typedef struct reel_ease {
    float x1, y1, x2, y2;
} reel_ease;

/** Whether an ease leaves time as it is. */
REEL_INLINE_API bool reel_ease_is_linear(reel_ease ease)
{
    return ease.x1 == ease.y1 && ease.x2 == ease.y2;
}

/** Whether its four numbers are those of a `cubic-bezier`. */
REEL_INLINE_API bool reel_ease_is_bezier(reel_ease ease)
{
    return ease.x1 >= 0;
}

/** What an ease makes of a progress, which is clamped to [0, 1]. */
REEL_API float reel_ease_sample(reel_ease ease, float progress);

/** Finds an ease by name: CSS's "linear", "ease", "ease_in", "ease_out" and "ease_in_out", or
 * "ease_in_", "ease_out_" or "ease_in_out_" and then "sine", "quad", "cubic", "quart", "quint",
 * "expo", "circ", "back", "bounce" or "elastic". Fails with REEL_ERROR_NOT_FOUND. */
REEL_API reel_status reel_ease_find(const char *name, reel_ease *out);

/** The name of an ease that reel_ease_find knows, or NULL. */
REEL_API const char *reel_ease_name(reel_ease ease);

REEL_END_DECLS

#endif
