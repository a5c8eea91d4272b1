/* How adding and removing keys one call at a time, in one transaction, grows with their number. */
#include "tests/bench/bench.h"
#include "tests/bench/workloads.h"
#include "tests/support/random.h"

#include <stdlib.h>

enum {
    FEW = 10000,
    MANY = 100000
};

typedef enum order {
    FORWARDS,
    BACKWARDS,
    SHUFFLED
} order;

typedef struct bulk {
    size_t count;
    bool removes;
    reel_ticks *times; /* in the order of the calls */
    reel_key *keys;    /* by time */
    reel_document *document;
    reel_channel channel;
} bulk;

static void add_keys(const bulk *job, bool in_call_order)
{
    reel_key_desc key = reel_key_defaults();
    for (size_t i = 0; i < job->count; i++) {
        key.time = in_call_order ? job->times[i] : (reel_ticks)i;
        key.value = reel_value_float((float)key.time);
        BENCH_OK(reel_key_add(job->document, job->channel, &key, &job->keys[key.time]));
    }
}

static void make_document(void *context)
{
    bulk *job = context;
    reel_target_desc target = reel_target_defaults();
    reel_sequence_desc sequence = reel_sequence_defaults();
    const reel_section_desc span = reel_section_defaults();
    reel_section section;
    target.name = sequence.name = "main";
    sequence.duration = MANY;
    BENCH_OK(reel_document_create(NULL, &job->document, NULL));
    reel_document *document = job->document;
    BENCH_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    BENCH_OK(reel_target_add(document, &target, NULL));
    BENCH_OK(reel_sequence_add(document, &sequence, NULL));
    const reel_track track =
        bench_add_property_track(document, reel_sequence_at(document, 0),
                                 reel_target_at(document, 0), "x", reel_value_float(0));
    BENCH_OK(reel_section_add(document, track, &span, &section));
    job->channel = reel_section_values(document, section);
    if (job->removes)
        add_keys(job, false);
    BENCH_OK(reel_document_commit(document));
}

static void edit(void *context)
{
    const bulk *job = context;
    BENCH_OK(reel_document_begin(job->document, REEL_HISTORY_STEP));
    for (size_t i = 0; job->removes && i < job->count; i++)
        BENCH_OK(reel_key_remove(job->document, job->keys[job->times[i]]));
    if (!job->removes)
        add_keys(job, true);
    BENCH_OK(reel_document_commit(job->document));
}

static void check(void *context)
{
    const bulk *job = context;
    const size_t count = reel_key_count(job->document, job->channel);
    BENCH_CHECK(count == (job->removes ? 0 : job->count), "%zu keys are left", count);
    for (size_t i = 0; i < count; i++)
        BENCH_CHECK(reel_key_at(job->document, job->channel, i).id == job->keys[i].id,
                    "key %zu is out of place", i);
    reel_document_destroy(job->document);
}

static bulk plan(size_t count, bool removes, order order)
{
    test_random random = {1};
    const bulk job = {.count = count,
                      .removes = removes,
                      .times = bench_allocate(count, sizeof(reel_ticks)),
                      .keys = bench_allocate(count, sizeof(reel_key))};
    for (size_t i = 0; i < count; i++) {
        const size_t other = order == SHUFFLED ? test_random_below(&random, (uint32_t)i + 1) : i;
        job.times[i] = job.times[other];
        job.times[other] = (reel_ticks)(order == BACKWARDS ? count - 1 - i : i);
    }
    return job;
}

BENCH_ROWS(bulk_edits)
{
    static const char *const rows[2][3][2] = {
        {{"keys-add-forwards", "keys-add-forwards-growth"},
         {"keys-add-backwards", "keys-add-backwards-growth"},
         {"keys-add-shuffled", "keys-add-shuffled-growth"}},
        {{"keys-remove-forwards", "keys-remove-forwards-growth"},
         {"keys-remove-backwards", "keys-remove-backwards-growth"},
         {"keys-remove-shuffled", "keys-remove-shuffled-growth"}}};
    for (int i = 0; i < 6; i++) {
        const char *const *row = rows[i / 3][i % 3];
        if (!bench_wanted(row[0]) && !bench_wanted(row[1]))
            continue;
        bulk jobs[] = {plan(MANY, i / 3, (order)(i % 3)), plan(FEW, i / 3, (order)(i % 3))};
        const bench_system systems[] = {{"reel", &jobs[0], edit, make_document, check},
                                        {"reel", &jobs[1], edit, make_document, check}};
        double medians[2];
        bench_measure(systems, 2, medians);
        bench_record(row[0], "reel", "ns a key", medians[0] / MANY);
        bench_record(row[1], "reel", "ratio", medians[0] / medians[1]);
        bench_goal_at_most(row[1], 12);
        for (size_t j = 0; j < BENCH_COUNT_OF(jobs); j++) {
            free(jobs[j].times);
            free(jobs[j].keys);
        }
    }
}
