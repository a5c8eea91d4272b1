/* Finding the frame rate of a file that states none. */
#include "formats/model/model.h"

#include <math.h>

/* A rate stands for those that divide it too: 10 and 15 have their frames among those of 30. */
const reel_ratio reel_common_rates[] = {
    {24, 1},  {30, 1},       {25, 1},       {60, 1},       {50, 1},        {48, 1},
    {120, 1}, {24000, 1001}, {30000, 1001}, {60000, 1001}, {48000, 1001},  {90, 1},
    {100, 1}, {144, 1},      {96, 1},       {240, 1},      {120000, 1001}, {300, 1},
    {360, 1}, {480, 1},      {1000, 1},     {0, 0}};

int64_t reel_nearest_frame(double seconds, reel_ratio rate)
{
    return llround(seconds * rate.numerator / rate.denominator);
}

bool reel_is_on_frame(reel_ticks time, reel_ratio rate)
{
    const int64_t frame = reel_nearest_frame(reel_ticks_to_seconds(time), rate);
    return reel_ticks_from_frames(frame, rate) == time;
}

reel_rate_set reel_rates_with_frames_at(reel_rate_set rates, const reel_ticks *times, size_t count)
{
    for (size_t r = 0; reel_common_rates[r].numerator; r++) {
        const reel_ratio rate = reel_common_rates[r];
        const reel_ticks frame = REEL_TICKS_PER_SECOND / rate.numerator * rate.denominator;
        for (size_t i = 0; i < count && (rates >> r & 1); i++)
            if (times[i] % frame != 0)
                rates &= ~(1U << r);
    }
    return rates;
}

reel_ratio reel_likeliest_rate(reel_rate_set rates, reel_ratio fallback)
{
    for (size_t r = 0; reel_common_rates[r].numerator; r++)
        if (rates >> r & 1)
            return reel_common_rates[r];
    return fallback;
}
