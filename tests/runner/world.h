/* What the runner's tests share: a linker and a runner on a counting heap and an injected clock. */
#ifndef TESTS_RUNNER_WORLD_H
#define TESTS_RUNNER_WORLD_H

#include "lib/support/atomic.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

#include <reel/reactive.h>
#include <reel/unit.h>

/* A list of names for a description. */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct text {
    char bytes[1 << 16];
    size_t size;
} text;

typedef struct world {
    test_heap heap;
    reel_nanoseconds now; /* Atomic. Only world_spend() moves it. */
    reel_linker *linker;
    reel_manager *manager;
    reel_runner *runner;
    reel_component a, b, c; /* Each an int32_t. */
    reel_component tag;
    text log;
} world;

/* A runner on the world's clock, which shares even the smallest batch among its threads. */
reel_runner_desc world_runner_desc(world *w, uint32_t threads);
void world_open_with(world *w, const reel_runner_desc *desc);
void world_open(world *w, uint32_t threads);

/* Also checks for leaks. */
void world_close(world *w);

/* Passes time without ordering the threads, which would hide races. */
void world_spend(world *w, reel_nanoseconds time);

reel_component world_component(world *w, const char *name, size_t size, reel_storage storage);

/* `entities` may be NULL. */
void world_spawn(world *w, reel_component_mask mask, size_t count, reel_entity *entities);
int32_t world_get(const world *w, reel_entity entity, reel_component component);
void world_set(world *w, reel_entity entity, reel_component component, int32_t value);
size_t world_count(world *w, reel_component component);

/* A system that is given the world as its user data. */
reel_system_desc world_system(world *w, const char *name,
                              void (*run)(reel_context *, const reel_view *));

/* Adds a system with one query, or with none if there are no terms. */
reel_status world_add(world *w, reel_system_desc desc, const reel_query_term *terms, size_t count);

#define TERMS(...)                          \
    (const reel_query_term[]){__VA_ARGS__}, \
        sizeof((const reel_query_term[]){__VA_ARGS__}) / sizeof(reel_query_term)
#define NO_TERMS NULL, 0
#define READS(component) ((reel_query_term){component, REEL_READ, REEL_ALL})
#define WRITES(component) ((reel_query_term){component, REEL_WRITE, REEL_ALL})

/* Queues a pass with a step of one second, and flushes with no budget. */
void world_pass(world *w, const char *name);

reel_unit_kind world_kind(world *w, reel_unit_kind_desc desc);

/* A unit that owns its first row. */
reel_unit world_unit(world *w, reel_unit_kind kind, const reel_entity *rows, size_t count,
                     reel_nanoseconds cost);
reel_unit_state world_state(world *w, reel_unit unit);
void world_queue(world *w, reel_unit unit, bool prepare);

/* Adds a word to the log. */
__attribute__((format(printf, 2, 3))) void world_note(world *w, const char *format, ...);

/* Checks the words that were noted since the last check. */
#define ASSERT_LOG(w, expected)                     \
    do {                                            \
        ck_assert_str_eq((w)->log.bytes, expected); \
        (w)->log.bytes[(w)->log.size = 0] = '\0';   \
    } while (0)

/* Appends to the text, and fails once that is full. */
reel_writer text_writer(text *out);

/* Waits until `count` threads have come here, without ordering them. */
void meet(int *arrived, int count);

#endif
