/* The state of one load: its limits, its scratch memory and its first failure. Exports use one too.
 *
 * A failure is sticky. Whatever reads a value yields a harmless one once the load has failed, so a
 * reader states a whole object's fields in a row, and asks reel_ok() before it acts on them. */
#ifndef REEL_FORMATS_LOADER_H
#define REEL_FORMATS_LOADER_H

#include "lib/support/memory.h"
#include "lib/support/table.h"
#include "platform/printf.h"

#include <reel/formats.h>

#include <jansson.h>

typedef struct reel_bytes {
    const unsigned char *data;
    size_t size;
} reel_bytes;

typedef REEL_ARRAY(unsigned char) reel_byte_array;
typedef REEL_ARRAY(float) reel_float_array;

/* A file that has been read. It is read once, however many names lead to it. */
typedef struct reel_input {
    uint64_t device;
    uint64_t inode;
    reel_byte_array content;
} reel_input;

typedef struct reel_loader {
    reel_load_desc desc;
    reel_allocator allocator;
    reel_document *document; /* With a transaction open. */
    const char *path;        /* Of the host's file, whose folder confines all others. */
    bool is_export;          /* The document is only read, and keeps no warning. */
    reel_error error;
    size_t bytes_read;
    size_t bytes_decoded;
    struct reel_scratch_block *scratch;
    REEL_ARRAY(reel_input) inputs;
    reel_table inputs_by_inode;
} reel_loader;

/* A place in a file and the JSON value there, if any. A place without a parent is the whole file.
 * Places live on the stack, so a path costs nothing until a message needs it. */
typedef struct reel_place {
    reel_loader *loader;
    const char *file; /* NULL for bytes without a path, and "" for no file at all. */
    const struct reel_place *parent;
    const char *key; /* NULL for an array's item. */
    size_t index;
    json_t *value;
} reel_place;

/* Lays the host's desc, which may be NULL, over the defaults, and checks it. */
reel_status reel_load_desc_read(reel_load_desc *desc, const reel_load_desc *given,
                                reel_error *error);

typedef void reel_loader_job(reel_place *file, void *context);

/* Runs a job on the loader's document, with plain C's numbers, and then releases the loader. */
reel_status reel_loader_run(reel_loader *loader, reel_loader_job *job, void *context,
                            reel_error *error);

void reel_loader_release(reel_loader *loader);

static inline reel_allocator reel_allocator_of(const reel_document *document)
{
    reel_document_desc desc = reel_document_defaults();
    (void)reel_document_get(document, &desc);
    return desc.allocator;
}

static inline bool reel_ok(const reel_place *place)
{
    return place->loader->error.status == REEL_OK;
}

/* Fails the load with "file: /json/path: cause", unless it has failed already. */
__attribute__((format(REEL_PRINTF, 3, 4), cold)) void
reel_refuse(const reel_place *place, reel_status status, const char *format, ...);

#define REEL_MALFORMED(place, ...) reel_refuse(place, REEL_ERROR_FORMAT, __VA_ARGS__)

__attribute__((format(REEL_PRINTF, 2, 3), cold)) void reel_warn(const reel_place *place,
                                                                const char *format, ...);

/* Takes back a failure other than a lack of memory, so that the job goes on without the part that
 * failed. Says whether there was one, and gives it in `cause`. */
bool reel_forgive(const reel_place *place, reel_error *cause);

/* Fails the load unless an allocation `succeeded`, and says whether the load goes on. */
bool reel_allocated(const reel_place *place, bool succeeded);

/* The same for a call that edits the document, whose own message gives the cause. */
bool reel_edited(const reel_place *place, reel_status status);

/* Makes an edit unless the load has failed, as above. */
#define REEL_EDIT(place, call) (reel_ok(place) && reel_edited(place, call))

/* Makes room in one of a reader's arrays, as above. */
#define REEL_RESERVE(place, array, wanted) \
    (reel_ok(place) &&                     \
     reel_allocated(place, REEL_ARRAY_RESERVE(&(place)->loader->allocator, array, wanted)))

/* Zeroed memory that lasts as long as the load, or NULL once it has failed. */
void *reel_scratch(const reel_place *place, size_t count, size_t item_size);

/* Two strings as one that lasts as long as the load; empty once it has failed. */
const char *reel_scratch_join(const reel_place *place, const char *first, const char *second);

/* Each counts toward one of the limits, before the memory is taken. */
bool reel_claim_file_bytes(const reel_place *place, size_t count);
bool reel_claim_decoded(const reel_place *place, size_t count, size_t item_size);

#endif
