/* Writing a file from what a producer gives. */
#include "lib/support/error.h"
#include "platform/files.h"
#include "platform/text.h"

#include <reel/formats.h>

#include <errno.h>

typedef struct output {
    reel_file_producer *produce;
    void *context;
    FILE *stream;
    int failure;      /* The errno of a write that failed. */
    reel_error error; /* The producer's. */
} output;

static bool write_piece(void *context, const char *bytes, size_t size)
{
    output *out = context;
    if (out->failure == 0 && size > 0 && fwrite(bytes, 1, size, out->stream) != size)
        out->failure = errno ? errno : EIO;
    return out->failure == 0;
}

static bool fill(void *context, FILE *stream)
{
    output *out = context;
    out->stream = stream;
    out->error.status = out->produce(out->context, (reel_writer){write_piece, out}, &out->error);
    errno = out->failure;
    return out->failure == 0 && out->error.status == REEL_OK;
}

reel_status reel_file_write(const char *path, reel_file_producer *produce, void *context,
                            reel_error *error)
{
    if (!path || !path[0] || !produce)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "writing a file needs a path and a producer");
    output out = {.produce = produce, .context = context};
    if (reel_os_save(path, fill, &out))
        return REEL_OK;
    if (out.failure == 0 && out.error.status != REEL_OK)
        return REEL_FAIL(error, out.error.status, "%.200s: %s", path,
                         out.error.message[0] ? out.error.message
                                              : reel_status_name(out.error.status));
    char cause[REEL_CAUSE_SIZE];
    return REEL_FAIL(error, REEL_ERROR_IO, "%.300s: cannot be written: %s", path,
                     reel_os_cause(errno ? errno : EIO, cause));
}
