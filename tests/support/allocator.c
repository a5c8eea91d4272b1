/* The tests' allocator. A header before each block remembers the size that was asked for. */
#include "tests/support/allocator.h"

#include "lib/support/atomic.h"

#include <stdlib.h>
#include <string.h>

typedef struct block_header {
    void *start;
    size_t size;
} block_header;

static void raise_peak(test_heap *heap, size_t live)
{
    uint64_t peak = ck_pr_load_64(&heap->peak_bytes);
    while (peak < live && !ck_pr_cas_64_value(&heap->peak_bytes, peak, live, &peak))
        continue;
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    test_heap *heap = context;
    if (alignment == 0 || (alignment & (alignment - 1)) != 0)
        ck_abort_msg("an alignment of %zu is not a power of two", alignment);

    const size_t request = ck_pr_faa_64(&heap->requests, 1);
    const bool refused =
        request >= ck_pr_load_64(&heap->fail_begin) && request < ck_pr_load_64(&heap->fail_end);
    const size_t lead = alignment > sizeof(block_header) ? alignment : sizeof(block_header);
    void *start = NULL;
    if (refused || size > SIZE_MAX / 2 || posix_memalign(&start, lead, lead + size) != 0) {
        ck_pr_inc_64(&heap->failures);
        return NULL;
    }
    void *block = (char *)start + lead;
    ((block_header *)block)[-1] = (block_header){start, size};
    memset(block, 0xa5, size);
    ck_pr_inc_64(&heap->live_blocks);
    raise_peak(heap, ck_pr_faa_64(&heap->live_bytes, size) + size);
    return block;
}

static void release(void *context, void *memory, size_t size)
{
    test_heap *heap = context;
    const block_header header = ((block_header *)memory)[-1];
    if (header.size != size)
        ck_abort_msg("a block of %zu bytes was released as %zu", header.size, size);
    ck_pr_dec_64(&heap->live_blocks);
    ck_pr_sub_64(&heap->live_bytes, size);
    free(header.start);
}

reel_allocator test_heap_allocator(test_heap *heap)
{
    return (reel_allocator){allocate, release, heap};
}

void test_heap_fail_at(test_heap *heap, size_t skipped)
{
    heap->fail_begin = heap->requests + skipped;
    heap->fail_end = heap->fail_begin + 1;
}

void test_heap_fail_from(test_heap *heap, size_t skipped)
{
    heap->fail_begin = heap->requests + skipped;
    heap->fail_end = SIZE_MAX;
}

void test_heap_stop_failing(test_heap *heap)
{
    heap->fail_end = 0;
}
