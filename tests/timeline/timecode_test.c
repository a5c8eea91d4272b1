/* Timecode, against a counter that is stepped frame by frame. */
#include "tests/support/test.h"

#include <stdio.h>

TEST_LOOP(every_frame_of_twenty_minutes_has_its_timecode_and_back, 4)
{
    static const struct {
        reel_ratio rate;
        int frames, dropped;
    } kinds[] = {
        {{25, 1}, 25, 0}, {{24000, 1001}, 24, 0}, {{2997, 100}, 30, 2}, {{60000, 1001}, 60, 4}};
    const reel_ratio rate = kinds[iteration].rate;
    const int dropped = kinds[iteration].dropped;
    int64_t frame = 0;
    for (int second = 0; second <= 20 * 60; second++) {
        const bool skips = second % 60 == 0 && second % 600 != 0;
        for (int number = skips ? dropped : 0; number < kinds[iteration].frames;
             number++, frame++) {
            char wanted[48];
            snprintf(wanted, sizeof wanted, "00:%02d:%02d%c%02d", second / 60, second % 60,
                     dropped ? ';' : ':', number);
            const reel_ticks start = reel_ticks_from_frames(frame, rate);
            const reel_ticks within =
                frame % 2 ? start : reel_ticks_from_frames(frame + 1, rate) - 1;
            reel_timecode got;
            reel_ticks back = 0;
            if (reel_timecode_from_ticks(within, rate, dropped > 0, &got, NULL) != REEL_OK ||
                strcmp(got.text, wanted) != 0 ||
                reel_ticks_from_timecode(wanted, rate, &back, NULL) != REEL_OK || back != start)
                ck_abort_msg("frame %lld is not %s", (long long)frame, wanted);
        }
    }
}

TEST(an_hour_of_drop_frame_has_107892_frames)
{
    const reel_ratio rate = {30000, 1001};
    reel_ticks time;
    reel_timecode code;
    ASSERT_OK(reel_ticks_from_timecode(" -01;00;00;00\r\n", rate, &time, NULL));
    ck_assert_int_eq(time, reel_ticks_from_frames(-107892, rate));
    ASSERT_OK(reel_timecode_from_ticks(time, rate, true, &code, NULL));
    ck_assert_str_eq(code.text, "-01:00:00;00");
}

TEST(timecode_that_names_no_frame_is_refused)
{
    static const char *const cases[][2] = {
        {"00:01:00;01", "skips"},         {"00:00:00:30", "out of range"},
        {"00:60:00:00", "out of range"},  {"00:00:01", "is not timecode"},
        {"0:0:0:0:0", "is not timecode"}, {"9999:00:00:00", "147 days"}};
    reel_ticks time;
    reel_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_STATUS(
            reel_ticks_from_timecode(cases[i][0], (reel_ratio){30000, 1001}, &time, &error),
            REEL_ERROR_FORMAT);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
    ASSERT_STATUS(reel_ticks_from_timecode("00:00:00;00", (reel_ratio){30, 1}, &time, &error),
                  REEL_ERROR_ARGUMENT);
}
