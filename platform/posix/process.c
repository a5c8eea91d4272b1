#include "platform/process.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

void *reel_os_allocate(size_t size, size_t alignment)
{
    if (alignment <= _Alignof(max_align_t))
        return malloc(size);
    return aligned_alloc(alignment, (size + alignment - 1) & ~(alignment - 1));
}

void reel_os_free(void *memory)
{
    free(memory);
}

int reel_os_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    /* A thread raises these itself, and blocking one hides it from the host's crash handler,
     * debugger, sandbox or profiler. They stay as the host has them. */
    static const int synchronous[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP,
                                      SIGSYS,  SIGABRT, SIGPIPE, SIGXFSZ, SIGPROF};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&blocked, synchronous[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int failure = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

int64_t reel_os_process_id(void)
{
    return getpid();
}

uint32_t reel_os_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
    const uint32_t quota = reel_os_cpu_quota("");
    if (quota < (unsigned long)count)
        count = (long)quota;
#endif
    return count > 1 ? (uint32_t)count : 1;
}
