/* Other tests trust the test allocator, so it has tests of its own. */
#include "tests/support/allocator.h"
#include "tests/support/test.h"

TEST_LOOP(blocks_are_aligned_and_counted, 10)
{
    test_heap heap = {0};
    const reel_allocator allocator = test_heap_allocator(&heap);
    const size_t alignment = (size_t)1 << iteration;

    void *block = allocator.allocate(&heap, 100, alignment);
    ck_assert_uint_eq((uintptr_t)block % alignment, 0);
    ck_assert_uint_eq(heap.live_blocks, 1);
    ck_assert_uint_eq(heap.live_bytes, 100);

    allocator.release(&heap, block, 100);
    ASSERT_NO_LEAKS(&heap);
    ck_assert_uint_eq(heap.peak_bytes, 100);
}

TEST(only_the_chosen_request_fails)
{
    test_heap heap = {0};
    const reel_allocator allocator = test_heap_allocator(&heap);
    test_heap_fail_at(&heap, 2);
    for (int request = 0; request < 5; request++) {
        void *block = allocator.allocate(&heap, 8, 8);
        ck_assert_int_eq(block == NULL, request == 2);
        if (block)
            allocator.release(&heap, block, 8);
    }
    ck_assert_uint_eq(heap.failures, 1);
}
