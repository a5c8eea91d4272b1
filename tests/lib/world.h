/* A manager on a counting heap, with one component of each kind. Every value stands for a number,
 * so that tests can treat all kinds alike. */
#ifndef TESTS_LIB_WORLD_H
#define TESTS_LIB_WORLD_H

#include "tests/support/allocator.h"
#include "tests/support/test.h"

#include <reel/reactive.h>

typedef enum kind {
    SMALL,    /* One int32_t. */
    TRIPLE,   /* Three of them. */
    WIDE,     /* Aligned more strictly than a cache line. */
    OWNED,    /* With every hook: it owns memory, and knows its own address. */
    RED,      /* A tag. */
    BLUE,     /* Another. */
    CONSTANT, /* Shared. */
    UNIQUE,
    KEY,     /* Like SMALL; the model test gives it a primary index. */
    CHUNK,   /* One for each allocation. */
    MUTABLE, /* Shared, and open to writing. */
    KIND_COUNT
} kind;

/* ThreadSanitizer is slow, and learns nothing from a long test on one thread. */
#ifdef __SANITIZE_THREAD__
#define LONG_RUN(count) ((count) / 10)
#else
#define LONG_RUN(count) (count)
#endif

#define BIT(kind) (1U << (kind))

typedef struct owned_value {
    int32_t *number;
    const struct owned_value *self;
} owned_value;

/* Room for a value of any kind. It must not be copied. */
typedef struct any_value {
    _Alignas(128) int32_t numbers[32];
    owned_value owned;
} any_value;

typedef struct world {
    test_heap heap;
    reel_manager *manager;
    reel_component components[KIND_COUNT];
    int owned_count; /* Atomic: OWNED values that have been made and not destroyed. */
    reel_component masks[4][KIND_COUNT];
    size_t masks_made;
} world;

/* `desc` may be NULL; its name and allocator are replaced. */
void world_open(world *world, const reel_manager_desc *desc);

/* The same, but the kinds whose BIT is set are sparse. */
void world_open_sparse(world *world, const reel_manager_desc *desc, uint32_t sparse);

/* Checks the invariants, destroys the manager, and checks that nothing leaked. */
void world_close(world *world);

/* Checks all that the manager's private structures promise each other. */
void assert_invariants(const reel_manager *manager);

/* The components whose BIT is set. The last four masks stay valid. */
reel_component_mask mask_of(world *world, uint32_t bits);
reel_archetype archetype_of(world *world, uint32_t bits);
reel_entity_group *group_of(world *world, uint32_t all, uint32_t any, uint32_t none);
reel_query *query_of(world *world, kind kind, reel_access access);
reel_entity spawn(world *world, uint32_t bits, reel_entity parent);
uint32_t bits_of(const world *world, reel_entity entity);
kind kind_of(const world *world, reel_component component);

const void *make_value(kind kind, int32_t number, any_value *room);

/* Fails the test if the value is misaligned or damaged. */
int32_t number_in(kind kind, const void *value);
int32_t get_number(const world *world, reel_entity entity, kind kind);
reel_status set_number(world *world, reel_entity entity, kind kind, int32_t number);

reel_manager_stats stats_of(const world *world);

/* Collects what is written, for a test to read. */
typedef struct text {
    char bytes[1024];
    size_t size;
} text;

reel_writer text_writer(text *text);

/* For tight loops: Check's own assertions cost a system call even when they pass. */
#define EXPECT(condition) ((condition) ? (void)0 : ck_abort_msg("expected %s", #condition))
#define ASSERT_SAME_ENTITY(a, b) ck_assert(reel_entity_equal(a, b))
#define ASSERT_MESSAGE(world, part) ASSERT_CONTAINS(reel_manager_message((world)->manager), part)

#endif
