/* Carries unknown fields from a file to the document and back. */
#include "formats/sequence/extra.h"

#include "formats/json/tree.h"

enum {
    DEEPEST_OBJECT = 9 /* A key's depth in the file. */
};

static void emit_unknown(reel_emitter *out, json_t *object, reel_words known)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (reel_words_find(known, json_object_iter_key(at)) < 0)
            reel_emit_tree(out, json_object_iter_key(at), json_object_iter_value(at));
}

static bool print_unknown(reel_writer writer, json_t *object, reel_words known, const char *wrapper)
{
    reel_emitter out = {.writer = writer};
    reel_emit_object(&out, NULL, REEL_ONE_LINE);
    if (wrapper)
        reel_emit_object(&out, wrapper, REEL_ONE_LINE);
    emit_unknown(&out, object, known);
    if (wrapper)
        reel_emit_object_end(&out);
    reel_emit_object_end(&out);
    return reel_emit_finish(&out, NULL) == REEL_OK;
}

const char *reel_read_extra(const reel_place *object, reel_words known, const char *wrapper,
                            reel_gatherer *room)
{
    const size_t count = reel_json_warn_of_unknown(object, known);
    if (count == 0)
        return NULL;
    const char *own = json_string_value(json_object_get(object->value, "extra"));
    if (count == 1 && own && !wrapper)
        return own;
    room->bytes.count = 0;
    const bool printed =
        print_unknown((reel_writer){reel_gather, room}, object->value, known, wrapper);
    return reel_allocated(object, printed) ? (const char *)room->bytes.items : NULL;
}

/* A writer that goes on for as long as it is given the text that its context points to. */
static bool consume(void *context, const char *bytes, size_t size)
{
    const char **rest = context;
    if (strncmp(*rest, bytes, size) != 0)
        return false;
    *rest += size;
    return true;
}

static bool reads_back_as(json_t *fields, reel_words known, const char *extra)
{
    const size_t count = json_object_size(fields);
    if (count == 0 || (count == 1 && json_is_string(json_object_get(fields, "extra"))))
        return false;
    return print_unknown((reel_writer){consume, &extra}, fields, known, NULL) && *extra == '\0';
}

void reel_emit_extra(reel_emitter *out, const char *extra, reel_words known)
{
    if (!extra)
        return;
    json_error_t error;
    json_t *fields = NULL;
    /* What is too deep to load again as fields is saved as a string. */
    const size_t max_depth = reel_load_defaults().max_json_depth - DEEPEST_OBJECT + 1;
    const reel_bytes text = {(const unsigned char *)extra, strlen(extra)};
    if (extra[0] == '{' && reel_json_tree(text, max_depth, &fields, &error) == REEL_ERROR_MEMORY)
        reel_emit_fail(out, REEL_ERROR_MEMORY, "out of memory");
    if (reads_back_as(fields, known, extra))
        emit_unknown(out, fields, known);
    else
        reel_emit_string(out, "extra", extra);
    json_decref(fields);
}
