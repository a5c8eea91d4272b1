/* Each allocation fails in turn, in reading and writing each of the other programs' formats. */
#include "tests/formats/support.h"
#include "tests/support/allocator.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

typedef enum job {
    SAVE,
    BAKE_GLB,
    BAKE_BVH,
    WRITE_OTIO,
    CONFORM
} job;

static const struct {
    const char *file;
    job job;
} cases[] = {
    {"tests/formats/data/arm.bvh", BAKE_BVH},  {"tests/formats/data/film.otio", WRITE_OTIO},
    {"tests/formats/data/film.otio", CONFORM}, {"tests/formats/data/puppet.gltf", BAKE_GLB},
#ifdef REEL_ASSIMP_LIBRARY
    {"tests/formats/data/arm.fbx", SAVE},
#endif
};

static reel_status do_job(reel_document *document, int index, reel_writer writer)
{
    const job kind = cases[index].job;
    const reel_sequence first = reel_sequence_at(document, 0);
    reel_bake_desc bake = reel_bake_defaults();
    bake.rate.numerator = 2;
    bake.format = kind == BAKE_BVH ? REEL_BAKE_BVH : REEL_BAKE_GLB;
    if (kind == BAKE_GLB || kind == BAKE_BVH)
        return reel_document_bake(document, &bake, writer, NULL);
    if (kind == WRITE_OTIO)
        return reel_document_write_otio(document, first, (reel_log){0}, writer, NULL);
    const reel_status status =
        kind == CONFORM ? reel_document_conform(document, first,
                                                test_source_path(cases[index].file), NULL, NULL)
                        : REEL_OK;
    return status == REEL_OK ? reel_document_write(document, writer, NULL) : status;
}

static bool add_to_hash(void *hash, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *(uint64_t *)hash = *(uint64_t *)hash * 1099511628211U + (unsigned char)bytes[i];
    return true;
}

/* The hash of what is written, or zero if memory ran out. */
static uint64_t load_and_do(int index, test_heap *heap)
{
    reel_document_desc into = reel_document_defaults();
    into.allocator = test_heap_allocator(heap);
    reel_load_desc desc = reel_load_defaults();
    desc.document = &into;
    reel_document *document;
    uint64_t hash = 1;
    reel_status status =
        reel_document_load(test_source_path(cases[index].file), &desc, &document, NULL);
    if (status == REEL_OK)
        status = do_job(document, index, (reel_writer){add_to_hash, &hash});
    reel_document_destroy(document);
    ASSERT_NO_LEAKS(heap);
    ck_assert_msg(status == REEL_OK || status == REEL_ERROR_MEMORY, "%s", reel_status_name(status));
    return status == REEL_OK ? hash : 0;
}

TEST_LOOP(each_of_the_documents_allocations_can_fail, COUNT_OF(cases))
{
    const uint64_t expected = load_and_do(iteration, &(test_heap){0});
    size_t refusals = 0;
    for (size_t n = 0, failures = 1; failures > 0; n++) {
        test_heap heap = {0};
        test_heap_fail_at(&heap, n);
        const uint64_t got = load_and_do(iteration, &heap);
        ck_assert(got == expected || (got == 0 && heap.failures > 0));
        refusals += got == 0;
        failures = heap.failures;
    }
    ck_assert_uint_gt(refusals, 20);
}

static size_t granted_to_jansson, held_by_jansson;

/* Only what builds a tree is refused. A parser's token buffer doubles from 16 bytes, and Jansson
 * does not survive every failure of that. */
static void *allocate_for_jansson(size_t size)
{
    if ((size & (size - 1)) != 0 && granted_to_jansson-- == 0) {
        errno = ENOMEM;
        return NULL;
    }
    held_by_jansson++;
    return malloc(size);
}

static void release_for_jansson(void *block)
{
    held_by_jansson--;
    free(block);
}

TEST_LOOP(each_of_janssons_allocations_can_fail_in_an_export, 2)
{
    const int index = 1 + 2 * iteration;
    reel_document *document = load_path(test_source_path(cases[index].file));
    uint64_t expected = 1;
    ASSERT_OK(do_job(document, index, (reel_writer){add_to_hash, &expected}));
    json_set_alloc_funcs(allocate_for_jansson, release_for_jansson);
    for (size_t n = 0; n == 0 || granted_to_jansson > n; n++) {
        granted_to_jansson = n;
        uint64_t got = 1;
        const reel_status status = do_job(document, index, (reel_writer){add_to_hash, &got});
        ck_assert_msg(status == REEL_OK ? got == expected : status == REEL_ERROR_MEMORY, "%zu: %s",
                      n, reel_status_name(status));
        ck_assert_uint_eq(held_by_jansson, 0);
    }
}
