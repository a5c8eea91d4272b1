/* Checking the values, times and eases that a host gives. Each message begins with `what`. */
#ifndef REEL_AUTHORING_MODEL_VALUE_H
#define REEL_AUTHORING_MODEL_VALUE_H

#include "lib/support/error.h"

#include <reel/document.h>

static inline bool reel_type_is_stepped(reel_type type)
{
    return type >= REEL_TYPE_INT;
}

/* The inverse of reel_stepped_bits(). */
reel_value reel_value_from_bits(reel_type type, uint64_t bits);

/* Words such as "3 floats" or "a rotation". */
typedef struct reel_type_words {
    char text[24];
} reel_type_words;

reel_type_words reel_describe_type(reel_type type, uint32_t count);

reel_status reel_check_floats(const float *floats, size_t count, const char *what,
                              reel_error *error);
reel_status reel_check_value(const reel_value *value, const char *what, reel_error *error);
reel_status reel_check_type(const reel_value *value, reel_type type, uint32_t count,
                            const char *what, reel_error *error);
reel_status reel_check_time(reel_ticks time, const char *what, reel_error *error);
reel_status reel_check_duration(reel_ticks duration, const char *what, reel_error *error);
reel_status reel_check_ease(reel_ease ease, const char *what, reel_error *error);

/* For an enum whose values run from zero to `last`. */
reel_status reel_check_choice(unsigned choice, unsigned last, const char *what, reel_error *error);

#endif
