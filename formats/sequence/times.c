/* Times and ratios as text. Each form that is written is first tried through the reader's own
 * conversion, so saving cannot move a key. */
#include "formats/sequence/times.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TEXT_ROOM = 48,
    ROUND_DECIMALS = 2, /* Seconds that are this short read better than frames. */
    TICK_DECIMALS = 10  /* Enough to tell any two ticks apart. */
};

/* Reads a plain decimal number, and yields what follows it; NULL if there is none. */
static const char *scan_decimal(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && (size_t)(end - text) == strspn(text, "+-.0123456789") ? end : NULL;
}

static bool is_whole(double value, double largest)
{
    return value == floor(value) && fabs(value) <= largest;
}

static reel_ticks ticks_from_frames(double frames, reel_ratio rate)
{
    if (is_whole(frames, (double)REEL_TICKS_MAX))
        return reel_ticks_from_frames((int64_t)frames, rate);
    return reel_ticks_from_seconds(frames * rate.denominator / rate.numerator);
}

reel_ticks reel_read_time(const reel_place *place, reel_ratio rate)
{
    double number = json_number_value(place->value);
    const char *text = json_string_value(place->value);
    const char *unit = text ? scan_decimal(text, &number) : NULL;
    reel_ticks time = REEL_TICKS_INVALID;
    if (json_is_number(place->value))
        time = reel_ticks_from_seconds(number);
    else if (unit && strcmp(unit, "f") == 0)
        time = ticks_from_frames(number, rate);
    else if (unit && strcmp(unit, "t") == 0 && is_whole(number, (double)REEL_TICKS_MAX))
        time = (reel_ticks)number;
    else
        reel_json_refuse_type(place, "a time: seconds as 1.5, or frames as \"36f\"");
    if (time != REEL_TICKS_INVALID)
        return time;
    REEL_MALFORMED(place, "is out of range: a time is at most 147 days");
    return 0;
}

reel_ticks reel_read_time_or(const reel_place *place, reel_ratio rate, reel_ticks fallback)
{
    return place->value ? reel_read_time(place, rate) : fallback;
}

static bool print_seconds(char text[TEXT_ROOM], reel_ticks time, int fewest, int most)
{
    for (int decimals = fewest; decimals <= most; decimals++) {
        (void)snprintf(text, TEXT_ROOM, "%.*f", decimals, reel_ticks_to_seconds(time));
        if (reel_ticks_from_seconds(strtod(text, NULL)) == time)
            return true;
    }
    return false;
}

static bool print_frames(char text[TEXT_ROOM], reel_ticks time, reel_ratio rate)
{
    const double frames = round(reel_ticks_to_seconds(time) * rate.numerator / rate.denominator);
    if (ticks_from_frames(frames, rate) != time)
        return false;
    (void)snprintf(text, TEXT_ROOM, "\"%.0ff\"", frames);
    return true;
}

void reel_emit_time(reel_emitter *out, const char *key, reel_ticks time, reel_ratio rate)
{
    char text[TEXT_ROOM];
    const bool is_round = time % (REEL_TICKS_PER_SECOND / 100) == 0;
    if (!(is_round && print_seconds(text, time, 0, ROUND_DECIMALS)) &&
        !print_frames(text, time, rate) &&
        !print_seconds(text, time, ROUND_DECIMALS + 1, TICK_DECIMALS))
        (void)snprintf(text, sizeof text, "\"%" PRId64 "t\"", time);
    reel_emit_literal(out, key, text);
}

static reel_ratio scan_fraction(const char *text)
{
    double above = 0;
    double below = 0;
    const char *slash = scan_decimal(text, &above);
    const char *end = slash && *slash == '/' ? scan_decimal(slash + 1, &below) : NULL;
    if (!end || *end || above < INT32_MIN || above > INT32_MAX || above != floor(above) ||
        !is_whole(below, INT32_MAX))
        return (reel_ratio){0, 0};
    return (reel_ratio){(int32_t)above, (int32_t)below};
}

reel_ratio reel_read_ratio_or(const reel_place *place, reel_ratio fallback)
{
    reel_ratio ratio = {0, 0};
    if (json_is_number(place->value))
        ratio = reel_ratio_from_double(json_number_value(place->value));
    else if (json_is_string(place->value))
        ratio = scan_fraction(json_string_value(place->value));
    if (ratio.denominator > 0)
        return ratio;
    if (json_is_number(place->value))
        REEL_MALFORMED(place, "%g is out of range", json_number_value(place->value));
    else if (place->value)
        reel_json_refuse_type(place, "a number, or a fraction as \"30000/1001\"");
    return fallback;
}

void reel_emit_ratio(reel_emitter *out, const char *key, reel_ratio ratio)
{
    char text[TEXT_ROOM];
    (void)snprintf(text, sizeof text, "%g", (double)ratio.numerator / ratio.denominator);
    const reel_ratio back = reel_ratio_from_double(strtod(text, NULL));
    if (back.numerator != ratio.numerator || back.denominator != ratio.denominator)
        (void)snprintf(text, sizeof text, "\"%" PRId32 "/%" PRId32 "\"", ratio.numerator,
                       ratio.denominator);
    reel_emit_literal(out, key, text);
}
