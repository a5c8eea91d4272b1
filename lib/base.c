/* Status names and the version. */
#include <reel/base.h>

#define TEXT(token) #token
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *reel_status_name(reel_status status)
{
    static const char *const names[] = {
        [REEL_OK] = "ok",
        [REEL_ERROR_ARGUMENT] = "bad argument",
        [REEL_ERROR_MEMORY] = "out of memory",
        [REEL_ERROR_STALE] = "stale handle",
        [REEL_ERROR_NOT_FOUND] = "not found",
        [REEL_ERROR_DUPLICATE] = "duplicate",
        [REEL_ERROR_TYPE] = "wrong type",
        [REEL_ERROR_CYCLE] = "cycle",
        [REEL_ERROR_LOCKED] = "structure locked",
        [REEL_ERROR_PHASE] = "wrong phase",
        [REEL_ERROR_ACCESS] = "undeclared access",
        [REEL_ERROR_FULL] = "queue full",
        [REEL_ERROR_LIMIT] = "limit passed",
        [REEL_ERROR_IO] = "input or output failed",
        [REEL_ERROR_FORMAT] = "malformed file",
        [REEL_ERROR_UNSUPPORTED] = "unsupported",
        [REEL_ERROR_SYSTEM] = "refused by the system",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}

const char *reel_version(void)
{
    return VERSION_TEXT(REEL_VERSION_MAJOR, REEL_VERSION_MINOR, REEL_VERSION_PATCH);
}
