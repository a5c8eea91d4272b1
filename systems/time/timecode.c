/* SMPTE timecode. It counts frames at the nearest whole rate, so at 30000/1001 it runs slow, unless
 * it is drop-frame: that skips the first two numbers of each minute but every tenth, or the first
 * four at 60000/1001. */
#include "lib/support/error.h"
#include "systems/time/exact.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_DIGITS = 9
};

typedef struct counting {
    int64_t frames_a_second;
    int64_t dropped; /* numbers, at the start of a minute that drops any */
} counting;

static reel_status find_counting(reel_ratio rate, bool drop_frame, counting *found,
                                 reel_error *error)
{
    if (rate.denominator <= 0 || rate.numerator < rate.denominator)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "timecode needs at least one frame a second, and the rate is %d/%d",
                         rate.numerator, rate.denominator);
    const int64_t whole = (int64_t)reel_divide_nearest(rate.numerator, rate.denominator);
    *found = (counting){whole, drop_frame ? whole / 15 : 0};

    /* 29.97 and 30000/1001 both pass. */
    const reel_wide thousandths =
        reel_divide_nearest((reel_wide)rate.numerator * 1001, rate.denominator);
    if (drop_frame && (whole % 30 != 0 || thousandths != whole * 1000))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "drop-frame timecode is for 30000/1001 and its multiples, and the rate is "
                         "%d/%d",
                         rate.numerator, rate.denominator);
    return REEL_OK;
}

reel_status reel_timecode_from_ticks(reel_ticks time, reel_ratio rate, bool drop_frame,
                                     reel_timecode *out, reel_error *error)
{
    counting count;
    REEL_TRY(find_counting(rate, drop_frame, &count, error));
    if (!out || time < -REEL_TICKS_MAX || time > REEL_TICKS_MAX)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "timecode needs a time in range, and somewhere to answer");

    /* A frame starts at the tick nearest to it, which may be just before it. */
    const reel_wide frame =
        reel_divide_down((2 * (reel_wide)time + 1) * rate.numerator - 1,
                         2 * (reel_wide)REEL_TICKS_PER_SECOND * rate.denominator);
    int64_t number = (int64_t)(frame < 0 ? -frame : frame);
    const int64_t short_minute = 60 * count.frames_a_second - count.dropped;
    const int64_t ten_minutes = 10 * short_minute + count.dropped;
    const int64_t within = number % ten_minutes;
    number += count.dropped * (number / ten_minutes * 9 + (within - count.dropped) / short_minute);
    const int64_t seconds = number / count.frames_a_second;
    (void)snprintf(out->text, sizeof out->text, "%s%02d:%02d:%02d%c%02d", frame < 0 ? "-" : "",
                   (int)(seconds / 3600), (int)(seconds / 60 % 60), (int)(seconds % 60),
                   drop_frame ? ';' : ':', (int)(number % count.frames_a_second));
    return REEL_OK;
}

/* False unless the text is four numbers with a colon or a semicolon between each two. */
static bool scan_fields(const char *text, int64_t fields[4])
{
    for (int i = 0; i < 4; i++) {
        const size_t digits = strspn(text, "0123456789");
        if (digits == 0 || digits > MOST_DIGITS)
            return false;
        fields[i] = 0;
        for (const char *end = text + digits; text < end; text++)
            fields[i] = fields[i] * 10 + (*text - '0');
        if (i < 3 && *text != ':' && *text != ';')
            return false;
        text += i < 3;
    }
    return text[strspn(text, " \t\r\n")] == '\0';
}

reel_status reel_ticks_from_timecode(const char *text, reel_ratio rate, reel_ticks *out,
                                     reel_error *error)
{
    if (!text || !out)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "timecode needs text, and somewhere to answer");
    text += strspn(text, " \t");
    const bool is_negative = text[0] == '-';
    int64_t fields[4];
    if (!scan_fields(text + is_negative, fields))
        return REEL_FAIL(error, REEL_ERROR_FORMAT,
                         "\"%.40s\" is not timecode, as 01:00:10:05, or 01:00:10;05 for drop-frame",
                         text);
    counting count;
    REEL_TRY(find_counting(rate, strchr(text, ';') != NULL, &count, error));
    if (fields[1] > 59 || fields[2] > 59 || fields[3] >= count.frames_a_second)
        return REEL_FAIL(
            error, REEL_ERROR_FORMAT,
            "\"%.40s\" is out of range: minutes and seconds go up to 59, and frames at "
            "this rate to %" PRId64,
            text, count.frames_a_second - 1);
    if (fields[1] % 10 != 0 && fields[2] == 0 && fields[3] < count.dropped)
        return REEL_FAIL(error, REEL_ERROR_FORMAT, "drop-frame timecode skips \"%.40s\"", text);
    const int64_t minutes = fields[0] * 60 + fields[1];
    const reel_wide frame = (reel_wide)(minutes * 60 + fields[2]) * count.frames_a_second +
                            fields[3] - (reel_wide)count.dropped * (minutes - minutes / 10);
    const reel_ticks time =
        frame > INT64_MAX ? REEL_TICKS_INVALID
                          : reel_ticks_from_frames((int64_t)(is_negative ? -frame : frame), rate);
    if (time == REEL_TICKS_INVALID)
        return REEL_FAIL(error, REEL_ERROR_FORMAT, "\"%.40s\" is more than 147 days", text);
    *out = time;
    return REEL_OK;
}
