/* A crowd under a shrinking budget. Each flush ends on time, and the work that did not fit spreads
 * over the next frames: a character is then a little late, but never wrong and never forgotten. */
#include <reel/formats.h>
#include <reel/reel.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CHARACTERS = 20000,
    FRAMES = 31,
    BAR_WIDTH = 30
};

static void check(reel_animator *animator, reel_status status)
{
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", reel_animator_message(animator));
        exit(1);
    }
}

/* Each character blends a walk with a run, from a start of its own. */
static void add_character(reel_animator *animator, reel_document *file, int number)
{
    reel_rig rig;
    check(animator, reel_rig_create(animator, file, &rig));
    reel_player_desc layer = reel_player_defaults();
    layer.loop = REEL_LOOP_REPEAT;
    layer.time = reel_ticks_from_seconds(0.013 * number);
    layer.weight = 0.7F;
    check(animator,
          reel_player_create(animator, rig, reel_sequence_find(file, "walk"), &layer, NULL));
    layer.weight = 0.3F;
    check(animator,
          reel_player_create(animator, rig, reel_sequence_find(file, "run"), &layer, NULL));
}

static int compare_times(const void *a, const void *b)
{
    const reel_nanoseconds first = *(const reel_nanoseconds *)a;
    const reel_nanoseconds second = *(const reel_nanoseconds *)b;
    return (first > second) - (first < second);
}

/* Runs some frames, prints a line about them, and returns the median time of a flush. */
static reel_nanoseconds run_frames(reel_animator *animator, reel_nanoseconds budget)
{
    reel_nanoseconds times[FRAMES];
    size_t updates = 0;
    uint32_t longest_wait = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        check(animator, reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 60));
        check(animator, reel_animator_flush(animator, budget));

        const reel_flush_report *report = reel_runner_report(reel_animator_runner(animator));
        times[frame] = report->time;
        updates += report->finished;
        if (report->longest_wait > longest_wait)
            longest_wait = report->longest_wait;
    }
    qsort(times, FRAMES, sizeof *times, compare_times);

    if (budget == REEL_NO_BUDGET)
        printf("%9s", "none");
    else
        printf("%6.2f ms", (double)budget / 1e6);
    const reel_nanoseconds median = times[FRAMES / 2];
    printf("  %6.2f ms  %6u frames  %6zu ", (double)median / 1e6, (unsigned)longest_wait,
           updates / FRAMES);
    for (size_t at = 0; at * CHARACTERS < updates / FRAMES * BAR_WIDTH; at++)
        putchar('#');
    putchar('\n');
    return times[FRAMES / 2];
}

int main(void)
{
    reel_document *file = NULL;
    reel_animator *animator = NULL;
    reel_error error;
    reel_animator_desc desc = reel_animator_defaults();
    desc.threads = 0; /* one for each processor */
    if (reel_document_load("examples/data/walker.json", NULL, &file, &error) != REEL_OK ||
        reel_animator_create(&desc, &animator, &error) != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int number = 0; number < CHARACTERS; number++)
        add_character(animator, file, number);
    check(animator, reel_animator_flush(animator, REEL_NO_BUDGET));

    printf("%d characters, each blending two clips\n\n", CHARACTERS);
    printf("   budget      flush   longest wait  updated each frame\n");
    const reel_nanoseconds whole = run_frames(animator, REEL_NO_BUDGET);
    for (int share = 2; share <= 16; share *= 2)
        run_frames(animator, whole / share);

    reel_animator_destroy(animator);
    reel_document_destroy(file);
    return 0;
}
