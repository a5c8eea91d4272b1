/* Workers, producers and the host's jobs. Where two threads must be at work at once, they meet. */
#include "lib/support/atomic.h"
#include "tests/runner/world.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    UNITS = 64,
    PRODUCERS = 8
};

static world w;
static reel_entity rows[UNITS];
static reel_unit units[UNITS];
static int arrived;

static void count_up(reel_context *context, const reel_view *view)
{
    (void)context;
    int32_t *values = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        values[row]++;
}

static void meet_and_count(reel_context *context, const reel_view *view)
{
    ck_assert(arrived >= 2 || context->concurrent);
    meet(&arrived, 2);
    count_up(context, view);
    world_spend(&w, 50000 * view->count);
}

/* Each unit is a slice of its own. */
static void add_units(void (*run)(reel_context *, const reel_view *))
{
    const reel_unit_kind kind = world_kind(&w, reel_unit_kind_defaults());
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b), UNITS, rows);
    for (size_t at = 0; at < UNITS; at++)
        units[at] = world_unit(&w, kind, &rows[at], 1, 50000);
    reel_system_desc desc = world_system(&w, "units", run);
    desc.scope = REEL_SCOPE_UNIT;
    ASSERT_OK(world_add(&w, desc, TERMS(WRITES(w.a))));
}

static void flush_units(size_t count)
{
    arrived = 0;
    ASSERT_OK(reel_runner_queue_units(w.runner, units, count, false));
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
}

TEST_LOOP(sleeping_workers_wake_on_a_futex_or_a_condition_variable, 2)
{
    reel_runner_desc desc = world_runner_desc(&w, 3);
    desc.sleep = iteration ? REEL_SLEEP_CONDITION : REEL_SLEEP_NATIVE;
    world_open_with(&w, &desc);
    add_units(meet_and_count);
    for (int32_t round = 1; round <= 20; round++) {
        nanosleep(&(struct timespec){.tv_nsec = round % 2 * 2000000}, NULL);
        flush_units(8);
        ck_assert_int_eq(world_get(&w, rows[7], w.a), round);
        ck_assert_uint_eq(reel_runner_report(w.runner)->threads, 3);
    }
    world_close(&w);
}

TEST_LOOP(one_systems_rows_spread_across_workers, 2)
{
    arrived = 0;
    reel_runner_desc desc = world_runner_desc(&w, 2);
    desc.wake_threshold = iteration ? reel_runner_defaults().wake_threshold : 0;
    world_open_with(&w, &desc);
    world_spawn(&w, REEL_COMPONENTS(w.a), UNITS, rows);
    ASSERT_OK(world_add(&w, world_system(&w, "spread", meet_and_count), TERMS(WRITES(w.a))));
    world_pass(&w, NULL);
    ck_assert_int_eq(w.now, UNITS * 50000);
    world_close(&w);
}

static void add_to_total(reel_context *context, const reel_view *view)
{
    const char *name = context->user;
    size_t *total = reel_context_write_resource(context, name);
    if (*total == 0)
        meet(&arrived, 2);
    *total += view->count;
}

TEST(writers_of_different_resources_run_side_by_side_each_on_one_thread)
{
    size_t totals[2] = {0};
    arrived = 0;
    world_open(&w, 4);
    world_spawn(&w, REEL_COMPONENTS(w.a), 1000, NULL);
    for (size_t at = 0; at < 2; at++) {
        char *name = at ? "left" : "right";
        ASSERT_OK(reel_linker_add_resource(w.linker, name, &totals[at]));
        reel_system_desc desc = world_system(&w, at ? "add left" : "add right", add_to_total);
        desc.user = name;
        desc.resources = &(reel_resource_use){name, REEL_WRITE};
        desc.resource_count = 1;
        ASSERT_OK(world_add(&w, desc, TERMS(READS(w.a))));
    }
    world_pass(&w, NULL);
    ck_assert(totals[0] == 1000 && totals[1] == 1000);
    world_close(&w);
}

static pthread_t flushing_thread;

static void check_thread(reel_context *context, const reel_view *view)
{
    ck_assert(pthread_equal(pthread_self(), flushing_thread) && context->thread == 0);
    count_up(context, view);
    sched_yield();
}

static void check_alone(reel_context *context, const reel_view *view)
{
    ck_assert(!context->concurrent);
    check_thread(context, view);
}

TEST(small_flushes_and_pinned_systems_stay_on_the_caller)
{
    flushing_thread = pthread_self();
    reel_runner_desc desc = world_runner_desc(&w, 4);
    desc.wake_threshold = 200000;
    world_open_with(&w, &desc);
    add_units(check_alone);
    flush_units(3);
    ck_assert_uint_eq(reel_runner_report(w.runner)->threads, 1);
    reel_system_desc pinned = world_system(&w, "pinned", check_alone);
    pinned.flags = REEL_SYSTEM_FLUSHING_THREAD;
    ASSERT_OK(world_add(&w, pinned, TERMS(WRITES(w.b))));
    world_pass(&w, NULL);
    ck_assert_int_eq(world_get(&w, rows[UNITS - 1], w.b), 1);
    world_close(&w);
}

static void try_to_flush(reel_context *context, const reel_view *view)
{
    ASSERT_STATUS(reel_runner_flush(w.runner, 0), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_runner_flush_end(w.runner), REEL_ERROR_PHASE);
    meet_and_count(context, view);
}

TEST(workers_evaluate_between_the_halves_and_cannot_flush)
{
    arrived = 0;
    world_open(&w, 2);
    add_units(try_to_flush);
    ASSERT_OK(reel_runner_queue_units(w.runner, units, UNITS, false));
    ASSERT_OK(reel_runner_flush_begin(w.runner, REEL_NO_BUDGET));
    meet(&arrived, 1 + UNITS);
    ck_assert_int_eq(world_state(&w, units[5]), REEL_UNIT_UNDER_WAY);
    world_queue(&w, units[5], false);
    ASSERT_OK(reel_runner_flush_end(w.runner));
    ck_assert_uint_eq(reel_runner_report(w.runner)->finished, UNITS);
    ck_assert_uint_eq(reel_runner_report(w.runner)->waiting, 1);

    /* Destroying the runner abandons an open flush. */
    ASSERT_OK(reel_runner_flush_begin(w.runner, REEL_NO_BUDGET));
    reel_runner_destroy(w.runner);
    w.runner = NULL;
    ck_assert(!reel_manager_is_locked(w.manager));
    world_close(&w);
}

/* Each producer has units of its own, and writes their input without a lock. */
static int32_t inputs[UNITS];
static uint32_t acknowledged[UNITS];
static uint32_t producers_left;

static void acknowledge(reel_context *context, const reel_view *view)
{
    (void)context;
    for (uint32_t row = 0; row < view->count; row++) {
        const size_t unit = view->entities[row].index - rows[0].index;
        reel_store_release(&acknowledged[unit], (uint32_t)inputs[unit]);
    }
}

static void *produce(void *first)
{
    const size_t begin = (size_t)((reel_unit *)first - units);
    for (int32_t round = 1; round <= 20; round++) {
        for (size_t at = begin; at < UNITS; at += PRODUCERS) {
            inputs[at] = round;
            ASSERT_OK(reel_runner_queue_update(w.runner, units[at]));
        }
        for (size_t at = begin; at < UNITS; at += PRODUCERS)
            while (reel_load_acquire(&acknowledged[at]) != (uint32_t)round)
                nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    }
    ck_pr_dec_32(&producers_left);
    return NULL;
}

TEST(eight_producers_lose_no_update_while_the_inbox_grows)
{
    pthread_t threads[PRODUCERS];
    world_open(&w, 2);
    add_units(acknowledge);
    producers_left = PRODUCERS;
    for (size_t at = 0; at < PRODUCERS; at++)
        ck_assert_int_eq(pthread_create(&threads[at], NULL, produce, &units[at]), 0);
    size_t finished = 0;
    for (size_t flushes = 0; ck_pr_load_32(&producers_left) > 0; flushes++) {
        if (flushes < 50)
            ASSERT_OK(reel_runner_reserve_units(w.runner, flushes * 100));
        ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
        finished += reel_runner_report(w.runner)->finished;
        sched_yield();
    }
    for (size_t at = 0; at < PRODUCERS; at++)
        pthread_join(threads[at], NULL);
    ck_assert_uint_eq(finished, 20 * UNITS);
    world_close(&w);
}

typedef struct job {
    void (*run)(void *argument);
    void *argument;
    pthread_t thread;
} job;

static job jobs[8];
static size_t job_count;

static void *run_job(void *argument)
{
    const job *own = argument;
    own->run(own->argument);
    return NULL;
}

/* With a context it starts a thread for the job, and without one it sits on it. */
static void submit(void *context, void (*run)(void *), void *argument)
{
    ck_assert_uint_lt(job_count, COUNT_OF(jobs));
    job *own = &jobs[job_count++];
    *own = (job){.run = run, .argument = argument};
    if (context)
        ck_assert_int_eq(pthread_create(&own->thread, NULL, run_job, own), 0);
}

TEST_LOOP(the_hosts_jobs_take_the_place_of_workers_however_late_they_run, 2)
{
    const bool is_prompt = iteration == 0;
    flushing_thread = pthread_self();
    job_count = 0;
    reel_runner_desc desc = world_runner_desc(&w, 4);
    desc.jobs = (reel_jobs){submit, is_prompt ? &w : NULL};
    world_open_with(&w, &desc);
    add_units(is_prompt ? meet_and_count : check_thread);
    flush_units(UNITS);
    if (!is_prompt)
        flush_units(UNITS);
    ck_assert_uint_eq(job_count, 3);
    for (size_t at = 0; at < job_count; at++) {
        if (is_prompt)
            pthread_join(jobs[at].thread, NULL);
        else
            run_job(&jobs[at]);
    }
    ck_assert_int_eq(world_get(&w, rows[UNITS - 1], w.a), 1 + iteration);
    world_close(&w);
}

static void *run_own_linker(void *own)
{
    reel_entity entity;
    world_open(own, 2);
    world *mine = own;
    world_spawn(mine, REEL_COMPONENTS(mine->a), 1, &entity);
    ASSERT_OK(world_add(mine, world_system(mine, "up", count_up), TERMS(WRITES(mine->a))));
    for (int pass = 0; pass < 100; pass++)
        world_pass(mine, NULL);
    ck_assert_int_eq(world_get(mine, entity, mine->a), 100);
    world_close(mine);
    return NULL;
}

TEST(separate_linkers_run_on_separate_threads)
{
    static world other;
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, run_own_linker, &other), 0);
    run_own_linker(&w);
    pthread_join(thread, NULL);
}

static void check_rounding(reel_context *context, const reel_view *view)
{
    volatile float tiny = 0x1p-30F;
    ck_assert(1 + tiny == 1);
    meet_and_count(context, view);
}

TEST(systems_run_in_the_default_float_mode_and_the_hosts_comes_back)
{
    volatile float tiny = 0x1p-30F;
    fesetround(FE_UPWARD);
    world_open(&w, 2);
    add_units(check_rounding);
    flush_units(4);
    ck_assert(1 + tiny > 1);
    fesetround(FE_TONEAREST);
    world_close(&w);
}

#ifdef __GLIBC__
TEST(a_thread_that_cannot_start_is_an_error)
{
    world_open(&w, 1);
    reel_runner_destroy(w.runner);
    pthread_attr_t usual;
    pthread_attr_t impossible;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&impossible);
    pthread_attr_setguardsize(&impossible, SIZE_MAX / 4);
    pthread_attr_setstacksize(&impossible, SIZE_MAX / 4);
    pthread_setattr_default_np(&impossible);
    reel_error error;
    const reel_runner_desc desc = world_runner_desc(&w, 4);
    ASSERT_STATUS(reel_runner_create(w.linker, &desc, &w.runner, &error), REEL_ERROR_SYSTEM);
    ASSERT_CONTAINS(error.message, "cannot start worker 1 of 3");
    pthread_setattr_default_np(&usual);
    ASSERT_OK(reel_runner_create(w.linker, &desc, &w.runner, &error));
    pthread_attr_destroy(&usual);
    pthread_attr_destroy(&impossible);
    world_close(&w);
}
#endif

#ifdef REEL_THREAD_SANITIZER
static volatile int contested;

static void race(reel_context *context, const reel_view *view)
{
    (void)context;
    (void)view;
    /* The two writes follow each other in time, but nothing orders them. */
    if (ck_pr_faa_int(&arrived, 1) == 0) {
        contested++;
        meet(&arrived, 4);
    } else {
        while (ck_pr_load_int(&arrived) < 3)
            sched_yield();
        contested++;
        meet(&arrived, 4);
    }
}

/* The runner tells the sanitizer what its atomics order. This shows that it claims no more. */
TEST(a_planted_race_between_two_slices_is_caught)
{
    FILE *report = tmpfile();
    ck_assert_ptr_nonnull(report);
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(report), STDERR_FILENO);
        world_open(&w, 2);
        add_units(race);
        flush_units(2);
        world_close(&w);
        _exit(0);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    static char output[4096];
    rewind(report);
    ck_assert_uint_gt(fread(output, 1, sizeof output - 1, report), 0);
    ASSERT_CONTAINS(output, "ThreadSanitizer: data race");
    fclose(report);
}
#endif
