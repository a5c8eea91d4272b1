/* All that the worker pool needs from the operating system, besides the sleeping of event.h. */
#ifndef REEL_RUNNER_PLATFORM_H
#define REEL_RUNNER_PLATFORM_H

#include <pthread.h>
#include <stdint.h>

typedef pthread_t reel_os_thread;

/* Zero, or an errno value. The host's asynchronous signals are blocked on the new thread. */
int reel_os_thread_start(reel_os_thread *thread, void *(*run)(void *), void *argument);
void reel_os_thread_join(reel_os_thread thread);

void reel_os_yield(void);

/* For about 100 microseconds. */
void reel_os_sleep_briefly(void);

/* Differs in the child of a fork. */
int64_t reel_os_process_id(void);

/* cpu_quota.c */

/* How many processors' worth of time Linux's control groups grant this process, rounded up, or
 * UINT32_MAX for no limit. `root` goes before each path that is read: "" but in tests. */
uint32_t reel_os_cpu_quota(const char *root);

#endif
