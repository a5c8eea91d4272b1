/* Concurrency Kit's atomics, with their fences. They are inline assembly, which ThreadSanitizer
 * cannot see, so each ordering is also announced to it here. */
#ifndef REEL_SUPPORT_ATOMIC_H
#define REEL_SUPPORT_ATOMIC_H

#include <ck_pr.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__aarch64__) && defined(CK_MD_TSO)
#error "this ck_md.h was made for x86 and would drop every fence: use the target's Concurrency Kit"
#endif

#if defined(__SANITIZE_THREAD__)
#define REEL_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define REEL_THREAD_SANITIZER
#endif
#endif

#ifdef REEL_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#define REEL_ANNOUNCE_RELEASE(address) __tsan_release((void *)(address))
#define REEL_ANNOUNCE_ACQUIRE(address) __tsan_acquire((void *)(address))
#else
#define REEL_ANNOUNCE_RELEASE(address) ((void)(address))
#define REEL_ANNOUNCE_ACQUIRE(address) ((void)(address))
#endif

/* Goes before an atomic write to `word` that publishes this thread's earlier work. */
static inline void reel_fence_release(const void *word)
{
    REEL_ANNOUNCE_RELEASE(word);
    ck_pr_fence_release();
}

/* Goes after an atomic read of `word`, before using what was published through it. */
static inline void reel_fence_acquire(const void *word)
{
    ck_pr_fence_acquire();
    REEL_ANNOUNCE_ACQUIRE(word);
}

static inline void reel_store_release(uint32_t *word, uint32_t value)
{
    reel_fence_release(word);
    ck_pr_store_32(word, value);
}

static inline uint32_t reel_load_acquire(const uint32_t *word)
{
    const uint32_t value = ck_pr_load_32(word);
    reel_fence_acquire(word);
    return value;
}

/* A count of references, which any thread that holds one may take or drop. */
static inline void reel_reference_take(uint32_t *count)
{
    ck_pr_inc_32(count);
}

/* True for the last, whose holder then sees all that the others did. */
static inline bool reel_reference_drop(uint32_t *count)
{
    reel_fence_release(count);
    const bool last = ck_pr_faa_32(count, UINT32_MAX) == 1;
    reel_fence_acquire(count);
    return last;
}

#endif
