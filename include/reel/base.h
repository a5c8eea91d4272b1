/** @file
 * What every part of libreel shares: statuses, errors, the allocator and the version.
 *
 * Conventions of the whole interface:
 * - The object comes first, then inputs, then outputs, then a reel_error where there is one.
 * - A call that can fail returns a reel_status and changes nothing when it does. Calls that make
 *   or load an object explain a failure in a reel_error; the others leave the explanation with the
 *   object, for its `_message` function.
 * - Handles are small structs passed by value. A zeroed handle is never valid.
 * - A `_desc` struct starts from its `_defaults()` function. It records its own size, so it can
 *   grow without breaking compiled programs. Strings and arrays that it points to are copied.
 * - Another language calls the struct's `_init` function in place of that, with the size of the
 *   struct as it was declared there. No more is written, and a size that is too large for this
 *   library is REEL_ERROR_ARGUMENT. Every other inline function is exported under its own name.
 * - A struct that the library hands out singly, by pointer, may gain fields at its end, unless it
 *   says that it never grows. An enum may gain values: pass over those that you do not know.
 * - An object is used by one thread at a time, unless a function says "any thread".
 */
#ifndef REEL_BASE_H
#define REEL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REEL_VERSION_MAJOR 1
#define REEL_VERSION_MINOR 1
#define REEL_VERSION_PATCH 0

#if defined(_WIN32) && defined(REEL_BUILDING) && defined(DLL_EXPORT)
#define REEL_API __declspec(dllexport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define REEL_API __attribute__((visibility("default")))
#else
#define REEL_API
#endif

#ifndef REEL_INLINE_API
#define REEL_INLINE_API static inline
#endif

#ifdef __cplusplus
#define REEL_BEGIN_DECLS extern "C" {
#define REEL_END_DECLS }
#else
#define REEL_BEGIN_DECLS
#define REEL_END_DECLS
#endif

REEL_BEGIN_DECLS

/** The outcome of a call. Only REEL_OK is zero. */
typedef enum reel_status {
    REEL_OK = 0,
    REEL_ERROR_ARGUMENT,    /**< A null, non-finite or out-of-range argument. */
    REEL_ERROR_MEMORY,      /**< The allocator failed. */
    REEL_ERROR_STALE,       /**< A handle is zero, or what it named is gone. */
    REEL_ERROR_NOT_FOUND,   /**< Nothing has that name, or the entity lacks that component. */
    REEL_ERROR_DUPLICATE,   /**< Something that must be unique exists already. */
    REEL_ERROR_TYPE,        /**< A value has the wrong type or size. */
    REEL_ERROR_CYCLE,       /**< Something would come to contain or precede itself. */
    REEL_ERROR_LOCKED,      /**< A structural change was tried during iteration. */
    REEL_ERROR_PHASE,       /**< The call is not allowed now, as a flush inside a callback. */
    REEL_ERROR_ACCESS,      /**< A system asked for access that it did not declare. */
    REEL_ERROR_FULL,        /**< A bounded queue has no room. */
    REEL_ERROR_LIMIT,       /**< A stated limit would be passed. */
    REEL_ERROR_IO,          /**< A file could not be read or written. */
    REEL_ERROR_FORMAT,      /**< A file is malformed. */
    REEL_ERROR_UNSUPPORTED, /**< This build or this processor cannot do it. */
    REEL_ERROR_SYSTEM       /**< The operating system refused, as when a thread cannot start. */
} reel_status;

#define REEL_MESSAGE_SIZE 512

/** A failure, with a message that names the object and the cause. Always optional: pass NULL. */
typedef struct reel_error {
    reel_status status;
    char message[REEL_MESSAGE_SIZE];
} reel_error;

/** The host's memory. A zeroed struct selects the C library's. Called from any thread. */
typedef struct reel_allocator {
    /** Returns `size` bytes at a multiple of `alignment`, a power of two, or NULL. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /** Takes back a block, with the size that it was asked for. Never given NULL. */
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} reel_allocator;

/** Where warnings go. A zeroed struct drops them. */
typedef struct reel_log {
    void (*write)(void *context, const char *message);
    void *context;
} reel_log;

/** Where text or bytes go, piece by piece. `write` returns false to fail with REEL_ERROR_IO. */
typedef struct reel_writer {
    bool (*write)(void *context, const char *bytes, size_t size);
    void *context;
} reel_writer;

/** A few static words for a status. Any thread. */
REEL_API const char *reel_status_name(reel_status status);

/** The version of the library that is running, as "1.0.0". Any thread. */
REEL_API const char *reel_version(void);

REEL_END_DECLS

#endif
