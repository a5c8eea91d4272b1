/* An allocator that counts, fails on request, and finds leaks and wrong sizes. Any thread.
 *
 * To fail each allocation of a job in turn:
 *
 *     for (size_t n = 0;; n++) {
 *         test_heap heap = {0};
 *         test_heap_fail_at(&heap, n);
 *         run_the_job(test_heap_allocator(&heap));
 *         ASSERT_NO_LEAKS(&heap);
 *         if (heap.failures == 0)
 *             break;
 *     }
 */
#ifndef TESTS_SUPPORT_ALLOCATOR_H
#define TESTS_SUPPORT_ALLOCATOR_H

#include <check.h>
#include <reel/base.h>

/* Ready when zeroed. */
typedef struct test_heap {
    uint64_t requests; /* Granted or not. */
    uint64_t failures;
    uint64_t live_blocks;
    uint64_t live_bytes;
    uint64_t peak_bytes;
    uint64_t fail_begin, fail_end; /* The requests that are refused. */
} test_heap;

/* Fresh blocks are filled with garbage, so that nothing comes to rely on zeroes. */
reel_allocator test_heap_allocator(test_heap *heap);

/* Grants `skipped` more requests, then refuses one. */
void test_heap_fail_at(test_heap *heap, size_t skipped);

/* Grants `skipped` more requests, then refuses all. */
void test_heap_fail_from(test_heap *heap, size_t skipped);

void test_heap_stop_failing(test_heap *heap);

#define ASSERT_NO_LEAKS(heap)                                                  \
    ck_assert_msg((heap)->live_blocks == 0, "%zu bytes leaked, in %zu blocks", \
                  (size_t)(heap)->live_bytes, (size_t)(heap)->live_blocks)

#endif
