/* What reel play measured, for people or as JSON. */
#include "tools/play/play.h"

#include <inttypes.h>
#include <stdlib.h>

/* In milliseconds. */
typedef struct spread {
    double p50, p99, max;
} spread;

static int compare_times(const void *left, const void *right)
{
    const reel_nanoseconds a = *(const reel_nanoseconds *)left;
    const reel_nanoseconds b = *(const reel_nanoseconds *)right;
    return (a > b) - (a < b);
}

/* The least time that `percent` of them do not exceed. */
static double percentile(const reel_nanoseconds *sorted, int64_t count, int percent)
{
    const int64_t rank = (count * percent + 99) / 100;
    return rank > 0 ? (double)sorted[rank - 1] / 1e6 : 0;
}

static spread spread_of(reel_nanoseconds *times, int64_t count)
{
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return (spread){percentile(times, count, 50), percentile(times, count, 99),
                    percentile(times, count, 100)};
}

static void print_json_spread(text *out, const char *name, spread times)
{
    text_format(out, "  \"%s\": {\"p50\": %.6f, \"p99\": %.6f, \"max\": %.6f},\n", name, times.p50,
                times.p99, times.max);
}

static void print_spread(text *out, const char *name, spread times)
{
    text_format(out, "%-13s median %.4f ms, 99th percentile %.4f ms, longest %.4f ms\n", name,
                times.p50, times.p99, times.max);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

void summary_print(text *out, const play_options *options, play_summary *summary, bool as_json)
{
    const spread frame = spread_of(summary->frame_times, options->frames);
    const spread flush = spread_of(summary->flush_times, options->frames);
    const char *isa = reel_isa_name(summary->isa);
    if (as_json) {
        text_format(out, "{\n  \"isa\": \"%s\",\n  \"threads\": %" PRId64 ",\n", isa,
                    options->threads);
        text_format(out, "  \"instances\": %" PRId64 ",\n  \"frames\": %" PRId64 ",\n",
                    options->instances, options->frames);
        print_json_spread(out, "frame_ms", frame);
        print_json_spread(out, "flush_ms", flush);
        text_format(out, "  \"updates\": %" PRIu64 ",\n  \"longest_wait_frames\": %" PRIu32 "\n}\n",
                    summary->updates, summary->longest_wait);
        return;
    }
    text_format(out, "%" PRId64 " instance%s, %" PRId64 " frame%s, %" PRId64 " thread%s, %s\n",
                options->instances, plural(options->instances), options->frames,
                plural(options->frames), options->threads, plural(options->threads), isa);
    print_spread(out, "frame", frame);
    print_spread(out, "flush", flush);
    text_format(out, "updates       %" PRIu64 "\nlongest wait  %" PRIu32 " frame%s\n",
                summary->updates, summary->longest_wait, plural(summary->longest_wait));
}
