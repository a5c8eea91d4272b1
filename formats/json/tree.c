/* Parses JSON with Jansson. */
#include "formats/json/tree.h"

#include "platform/text.h"

#include <errno.h>

/* Jansson goes on after some failed allocations, so the text ends at the first. */
static size_t read_byte(void *buffer, size_t room, void *context)
{
    reel_bytes *rest = context;
    if (room == 0 || rest->size == 0 || errno == ENOMEM)
        return 0;
    *(unsigned char *)buffer = *rest->data++;
    rest->size--;
    return 1;
}

typedef struct parsing {
    reel_bytes text;
    size_t flags;
    json_t **tree;
    json_error_t *error;
    bool ran_out;
} parsing;

static void run_jansson(void *context)
{
    parsing *job = context;
    errno = 0;
    *job->tree = json_load_callback(read_byte, &job->text, job->flags, job->error);
    job->ran_out = errno == ENOMEM || (!*job->tree && !job->error->text[0]);
}

static reel_status parse(reel_bytes text, size_t flags, json_t **tree, json_error_t *error)
{
    parsing job = {text, flags, tree, error, false};
    reel_os_with_localeconv(run_jansson, &job);
    if (!job.ran_out)
        return *tree ? REEL_OK : REEL_ERROR_FORMAT;
    json_decref(*tree);
    *tree = NULL;
    return REEL_ERROR_MEMORY;
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds a tree's depth. */
static bool nests_within(json_t *value, size_t depth)
{
    if (depth == 0)
        return !json_is_array(value) && !json_is_object(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!nests_within(json_array_get(value, i), depth - 1))
            return false;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!nests_within(json_object_iter_value(at), depth - 1))
            return false;
    return true;
}

static reel_status parse_within(reel_bytes text, size_t flags, size_t max_depth, json_t **tree,
                                json_error_t *error)
{
    reel_status status = parse(text, flags, tree, error);
    /* malloc may set errno on its way to success, when it has to find a new source of memory. */
    if (status == REEL_ERROR_MEMORY)
        status = parse(text, flags, tree, error);
    /* Integers are kept as such if they all fit, so a 64-bit id in an unknown field survives. */
    if (status == REEL_ERROR_FORMAT && json_error_code(error) == json_error_numeric_overflow)
        status = parse(text, flags | JSON_DECODE_INT_AS_REAL, tree, error);
    if (status == REEL_ERROR_FORMAT && json_error_code(error) == json_error_stack_overflow)
        return REEL_ERROR_LIMIT;
    if (status != REEL_OK || nests_within(*tree, max_depth))
        return status;
    json_decref(*tree);
    *tree = NULL;
    return REEL_ERROR_LIMIT;
}

reel_status reel_json_tree(reel_bytes text, size_t max_depth, json_t **tree, json_error_t *error)
{
    return parse_within(text, JSON_REJECT_DUPLICATES, max_depth, tree, error);
}

reel_status reel_json_tree_with_repeats(reel_bytes text, size_t max_depth, json_t **tree,
                                        json_error_t *error)
{
    return parse_within(text, 0, max_depth, tree, error);
}
