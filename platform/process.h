/* Memory, threads and processors. POSIX's locks and clock are used as they are: MinGW-w64 has them.
 */
#ifndef REEL_PLATFORM_PROCESS_H
#define REEL_PLATFORM_PROCESS_H

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

/* `alignment` is a power of two. NULL if there is no memory. */
void *reel_os_allocate(size_t size, size_t alignment);
void reel_os_free(void *memory);

/* Zero, or an errno value. The host's asynchronous signals are blocked on the new thread. */
int reel_os_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Differs in the child of a fork. */
int64_t reel_os_process_id(void);

/* As reel_processor_count(). */
uint32_t reel_os_processor_count(void);

/* How many processors' worth of time Linux's control groups grant this process, rounded up, or
 * UINT32_MAX for no limit. `root` goes before each path that is read: "" but in tests. */
uint32_t reel_os_cpu_quota(const char *root);

#endif
