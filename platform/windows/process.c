#include "platform/process.h"

#include <malloc.h>
#include <windows.h>

void *reel_os_allocate(size_t size, size_t alignment)
{
    return _aligned_malloc(size, alignment);
}

void reel_os_free(void *memory)
{
    _aligned_free(memory);
}

int reel_os_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    return pthread_create(thread, NULL, run, argument);
}

int64_t reel_os_process_id(void)
{
    return GetCurrentProcessId();
}

uint32_t reel_os_processor_count(void)
{
    /* A process that spans processor groups has no mask. */
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != 0)
        return (uint32_t)__builtin_popcountll(allowed);
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
