/* A load's messages, scratch memory and limits. */
#include "formats/io/loader.h"

#include "formats/io/text.h"
#include "lib/support/error.h"

#include <stdarg.h>
#include <stdio.h>

/* Long file names and paths are cut, so that the cause always fits. */
enum {
    FILE_NAME_ROOM = 160,
    JSON_PATH_ROOM = 160,
    MAX_KEPT_WARNINGS = 1000,
    JANSSON_MAX_DEPTH = 2048
};

typedef struct reel_scratch_block {
    struct reel_scratch_block *next;
    size_t size;
    max_align_t items[];
} reel_scratch_block;

reel_status reel_load_desc_read(reel_load_desc *desc, const reel_load_desc *given,
                                reel_error *error)
{
    *desc = reel_load_defaults();
    REEL_TRY(reel_desc_read(desc, given, "reel_load_desc", error));
    if (desc->max_json_depth > JANSSON_MAX_DEPTH)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "max_json_depth can be at most %d",
                         JANSSON_MAX_DEPTH);
    if ((unsigned)desc->access > REEL_FILE_ACCESS_ANYWHERE)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "access is not a reel_file_access");
    for (size_t i = 0; i < desc->folder_count; i++)
        if (!desc->folders || !desc->folders[i])
            return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "folder %zu is null", i);
    return REEL_OK;
}

reel_status reel_loader_run(reel_loader *loader, reel_loader_job *job, void *context,
                            reel_error *error)
{
    reel_place file = {.loader = loader, .file = loader->is_export ? "" : loader->path};
    reel_plain_numbers plain;
    loader->allocator = reel_allocator_of(loader->document);
    reel_error refusal;
    if (reel_plain_numbers_enter(&plain, &refusal) == REEL_OK) {
        job(&file, context);
        reel_plain_numbers_leave(&plain);
    } else {
        reel_refuse(&file, refusal.status, "%s", refusal.message);
    }
    reel_loader_release(loader);
    if (error && !reel_ok(&file))
        *error = loader->error;
    return loader->error.status;
}

void reel_loader_release(reel_loader *loader)
{
    while (loader->scratch) {
        reel_scratch_block *block = loader->scratch;
        loader->scratch = block->next;
        reel_release(&loader->allocator, block, block->size);
    }
    for (size_t i = 0; i < loader->inputs.count; i++)
        REEL_ARRAY_RELEASE(&loader->allocator, &loader->inputs.items[i].content);
    REEL_ARRAY_RELEASE(&loader->allocator, &loader->inputs);
    reel_table_release(&loader->allocator, &loader->inputs_by_inode);
}

static void format_json_path(const reel_place *place, char path[JSON_PATH_ROOM])
{
    char tail[JSON_PATH_ROOM] = "";
    path[0] = '\0';
    for (; place->parent; place = place->parent) {
        const int length = place->key
                               ? snprintf(path, JSON_PATH_ROOM, "/%.60s%s", place->key, tail)
                               : snprintf(path, JSON_PATH_ROOM, "/%zu%s", place->index, tail);
        if (length >= 0)
            memcpy(tail, path, JSON_PATH_ROOM);
    }
}

__attribute__((format(REEL_PRINTF, 3, 0))) static void
format_message(const reel_place *place, char message[REEL_MESSAGE_SIZE], const char *format,
               va_list arguments)
{
    const char *file = place->file ? place->file : "(memory)";
    const size_t file_length = strlen(file);
    const size_t cut = file_length > FILE_NAME_ROOM ? file_length - FILE_NAME_ROOM : 0;
    char path[JSON_PATH_ROOM];
    format_json_path(place, path);
    const int used =
        snprintf(message, REEL_MESSAGE_SIZE, "%s%.*s%s%s%s", cut ? "..." : "", FILE_NAME_ROOM,
                 file + cut, file[0] ? ": " : "", path, path[0] ? ": " : "");
    (void)vsnprintf(message + used, REEL_MESSAGE_SIZE - (size_t)used, format, arguments);
    reel_text_make_printable(message);
}

void reel_refuse(const reel_place *place, reel_status status, const char *format, ...)
{
    if (!reel_ok(place))
        return;
    va_list arguments;
    va_start(arguments, format);
    format_message(place, place->loader->error.message, format, arguments);
    va_end(arguments);
    place->loader->error.status = status;
}

void reel_warn(const reel_place *place, const char *format, ...)
{
    const reel_log *log = &place->loader->desc.warnings;
    reel_document *document = place->loader->document;
    const size_t kept = place->loader->is_export ? SIZE_MAX : reel_warning_count(document);
    if (!reel_ok(place) || (!log->write && kept > MAX_KEPT_WARNINGS))
        return;
    char message[REEL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(place, message, format, arguments);
    va_end(arguments);
    if (log->write)
        log->write(log->context, message);
    if (kept <= MAX_KEPT_WARNINGS)
        reel_edited(place, reel_warning_add(document, kept < MAX_KEPT_WARNINGS
                                                          ? message
                                                          : "further warnings are left out"));
}

bool reel_forgive(const reel_place *place, reel_error *cause)
{
    *cause = place->loader->error;
    if (cause->status == REEL_OK || cause->status == REEL_ERROR_MEMORY)
        return false;
    place->loader->error.status = REEL_OK;
    return true;
}

bool reel_edited(const reel_place *place, reel_status status)
{
    /* What would be a bad argument from a program is a fault of the file here. */
    if (status != REEL_OK)
        reel_refuse(place, status == REEL_ERROR_ARGUMENT ? REEL_ERROR_FORMAT : status, "%s",
                    reel_document_message(place->loader->document));
    return reel_ok(place);
}

bool reel_allocated(const reel_place *place, bool succeeded)
{
    if (!succeeded)
        reel_refuse(place, REEL_ERROR_MEMORY, "out of memory");
    return succeeded && reel_ok(place);
}

static size_t add_or_saturate(size_t a, size_t b)
{
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static size_t multiply_or_saturate(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

void *reel_scratch(const reel_place *place, size_t count, size_t item_size)
{
    if (!reel_ok(place))
        return NULL;
    reel_loader *loader = place->loader;
    const size_t size =
        add_or_saturate(sizeof(reel_scratch_block), multiply_or_saturate(count, item_size));
    reel_scratch_block *block = reel_allocate_zeroed(&loader->allocator, 1, size);
    if (!reel_allocated(place, block != NULL))
        return NULL;
    block->next = loader->scratch;
    block->size = size;
    loader->scratch = block;
    return block->items;
}

const char *reel_scratch_join(const reel_place *place, const char *first, const char *second)
{
    const size_t size = strlen(first) + strlen(second) + 1;
    char *joined = reel_claim_decoded(place, size, 1) ? reel_scratch(place, size, 1) : NULL;
    if (!joined)
        return "";
    (void)snprintf(joined, size, "%s%s", first, second);
    return joined;
}

static bool claim(const reel_place *place, size_t *used, size_t count, size_t limit,
                  const char *what)
{
    *used = add_or_saturate(*used, count);
    if (*used > limit || *used == SIZE_MAX)
        reel_refuse(place, REEL_ERROR_LIMIT, "needs more than the limit of %zu %s", limit, what);
    return reel_ok(place);
}

bool reel_claim_file_bytes(const reel_place *place, size_t count)
{
    reel_loader *loader = place->loader;
    return claim(place, &loader->bytes_read, count, loader->desc.max_file_bytes,
                 "bytes of files (max_file_bytes)");
}

bool reel_claim_decoded(const reel_place *place, size_t count, size_t item_size)
{
    reel_loader *loader = place->loader;
    const size_t earned = multiply_or_saturate(loader->bytes_read, loader->desc.max_decoded_ratio);
    return claim(place, &loader->bytes_decoded, multiply_or_saturate(count, item_size),
                 add_or_saturate(loader->desc.decoded_allowance, earned),
                 "decoded bytes for a file of this size (decoded_allowance, max_decoded_ratio)");
}
