/* Living in a host's process: its signals, its forks and its container. */
#include "lib/support/atomic.h"
#include "platform/process.h"
#include "tests/runner/world.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *get_mask(void *mask)
{
    pthread_sigmask(SIG_BLOCK, NULL, mask);
    return NULL;
}

TEST(a_worker_blocks_the_hosts_signals_and_not_its_own)
{
    sigset_t mask;
    pthread_t thread;
    ck_assert_int_eq(reel_os_thread_start(&thread, get_mask, &mask), 0);
    pthread_join(thread, NULL);
    ck_assert(sigismember(&mask, SIGINT) && sigismember(&mask, SIGCHLD));
    static const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        ck_assert_int_eq(sigismember(&mask, own[i]), 0);
    get_mask(&mask);
    ck_assert_int_eq(sigismember(&mask, SIGINT), 0);
}

static void count_up(reel_context *context, const reel_view *view)
{
    (void)context;
    int32_t *values = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        values[row]++;
}

TEST_LOOP(the_child_of_a_fork_flushes_and_destroys_its_runner, 2)
{
    static world w;
    static reel_entity rows[1000];
    reel_runner_desc desc = world_runner_desc(&w, 3);
    desc.sleep = iteration ? REEL_SLEEP_CONDITION : REEL_SLEEP_NATIVE;
    world_open_with(&w, &desc);
    world_spawn(&w, REEL_COMPONENTS(w.a), COUNT_OF(rows), rows);
    ASSERT_OK(world_add(&w, world_system(&w, "count", count_up), TERMS(WRITES(w.a))));
    world_pass(&w, NULL);

    const pid_t child = fork();
    world_pass(&w, NULL);
    const int32_t count = world_get(&w, rows[999], w.a);
    world_close(&w);
    if (child == 0)
        _exit(count);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == 2 && count == 2);
}

#define V2 "put proc/self/mountinfo '3 2 0:5 / /cg rw shared:9 - cgroup2 cgroup2 rw';"
#define V1(top)                                                                        \
    "put proc/self/mountinfo '3 2 0:5 " top " /cg rw - cgroup cgroup rw,cpu,cpuacct';" \
    "put proc/self/cgroup '5:cpuset:/other\n4:cpu,cpuacct:/box/one\n0::/';"

static const struct {
    const char *files;
    uint32_t quota;
} containers[] = {
    {"", UINT32_MAX},
    {V2 "put proc/self/cgroup 0::/; put cg/cpu.max 'max 100000'", UINT32_MAX},
    {V2 "put proc/self/cgroup 0::/; put cg/cpu.max '200000 100000'", 2},
    {V2 "put proc/self/cgroup 0::/; put cg/cpu.max '10000 100000'", 1},
    {V2 "put proc/self/cgroup 0::/a/b; put cg/a/cpu.max '250000 100000';"
        "put cg/a/b/cpu.max '400000 50000'",
     3},
    {V1("/") "put cg/box/one/cpu.cfs_quota_us -1; put cg/box/one/cpu.cfs_period_us 100000",
     UINT32_MAX},
    {V1("/") "put cg/box/one/cpu.cfs_quota_us 400000; put cg/box/one/cpu.cfs_period_us 100000", 4},
    {V1("/box/one") "put cg/cpu.cfs_quota_us 150000; put cg/cpu.cfs_period_us 100000", 2},
};

TEST_LOOP(the_quota_is_the_least_of_the_groups_above_rounded_up, COUNT_OF(containers))
{
    char root[] = "/tmp/reel-test-XXXXXX";
    char script[1024];
    ck_assert_ptr_nonnull(mkdtemp(root));
    (void)snprintf(script, sizeof script,
                   "cd %s || exit; put() { mkdir -p ${1%%/*}; echo \"$2\" >$1; }; %s", root,
                   containers[iteration].files);
    ck_assert_int_eq(system(script), 0);
    const uint32_t quota = reel_os_cpu_quota(root);
    (void)snprintf(script, sizeof script, "rm -r %s", root);
    ck_assert_int_eq(system(script), 0);
    ck_assert_uint_eq(quota, containers[iteration].quota);
}
