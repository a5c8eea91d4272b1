/* An object's last failure, with a message that starts with its name. */
#ifndef REEL_SUPPORT_REPORTER_H
#define REEL_SUPPORT_REPORTER_H

#include "lib/support/error.h"

typedef struct reel_reporter {
    const char *name;
    uint32_t is_busy; /* Atomic: guards `error`, since any thread can be refused. */
    reel_error error;
} reel_reporter;

__attribute__((format(REEL_PRINTF, 3, 4), cold)) void
reel_report(reel_reporter *reporter, reel_status status, const char *format, ...);

/* For an object with a `reporter`: leaves a message there, and yields `status`. */
#define REEL_REFUSE(object, status, ...) \
    (reel_report(&(object)->reporter, status, __VA_ARGS__), (status))
#define REEL_OUT_OF_MEMORY(object) REEL_REFUSE(object, REEL_ERROR_MEMORY, "out of memory")

/* Refuses a null pointer; `name` is what it should have pointed to. */
#define REEL_REQUIRE(object, pointer, name)                                      \
    do {                                                                         \
        if (!(pointer))                                                          \
            return REEL_REFUSE(object, REEL_ERROR_ARGUMENT, "%s is null", name); \
    } while (0)

#endif
