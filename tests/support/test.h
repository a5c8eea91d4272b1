/* Check tests that register themselves, so that none can be written and then never run.
 *
 * Each file is a suite and each test a case: CK_RUN_SUITE=query or CK_RUN_CASE=name picks some,
 * and CK_FORK=no keeps them in one process, for a debugger. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <check.h>
#include <reel/player.h>

/* TEST(name) { ... } */
#define TEST(name) TEST_LOOP(name, 1)

/* Runs the body `count` times, each as a test of its own, with `iteration` counting from zero. */
#define TEST_LOOP(name, count)                                       \
    static void name(int iteration);                                 \
    __attribute__((constructor)) static void register_##name(void)   \
    {                                                                \
        static const TTest test = {#name, name, __FILE__, __LINE__}; \
        test_register(&test, (int)(count));                          \
    }                                                                \
    static void name(int iteration __attribute__((unused)))

#define ASSERT_STATUS(call, expected) test_assert_status(call, expected, #call, __FILE__, __LINE__)
#define ASSERT_OK(call) ASSERT_STATUS(call, REEL_OK)
#define ASSERT_CONTAINS(text, part) test_assert_contains(text, part, __FILE__, __LINE__)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The path of a file in the source tree, given from its root. Valid until the next call. */
const char *test_source_path(const char *relative);

void test_register(const TTest *test, int count);
void test_assert_status(reel_status status, reel_status expected, const char *call,
                        const char *file, int line);
void test_assert_contains(const char *text, const char *part, const char *file, int line);

static inline reel_player_state test_player_state(reel_animator *animator, reel_player player)
{
    reel_player_state state = reel_player_state_defaults();
    ASSERT_OK(reel_player_get(animator, player, &state));
    return state;
}

#endif
