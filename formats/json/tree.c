/* Jansson gathers each token in a buffer, and does not notice when that fails to grow: it then
 * drops a character, reads past the end or aborts. So it is first fed a filler, a member whose name
 * is longer than any token of the text. The buffer grows only then, where a failure can be caught
 * before it does harm, and the filler is taken out of the tree afterwards. */
#include "formats/json/tree.h"

#include <errno.h>

typedef struct survey {
    size_t longest; /* No token is longer. */
    size_t depth;
    int line;
} survey;

/* What Jansson is fed, in order. */
enum {
    OPENING,
    FILLER,
    CLOSING,
    LEADING_SPACE,
    BRACE,
    MEMBERS,
    PIECES
};

typedef struct feed {
    reel_bytes pieces[PIECES];
    size_t current;
} feed;

size_t reel_json_skip_space(reel_bytes text, size_t from)
{
    while (from < text.size && text.data[from] && strchr(" \t\r\n", text.data[from]))
        from++;
    return from;
}

/* Stops where the text gets too deep. Jansson's own limit on that is fixed. */
static survey survey_text(reel_bytes text, size_t max_depth)
{
    survey found = {.line = 1};
    bool in_string = false;
    for (size_t i = 0, start = 0; i < text.size && found.depth <= max_depth; i++) {
        const unsigned char byte = text.data[i];
        if (i - start >= found.longest)
            found.longest = i - start + 1;
        if (byte == '"')
            in_string = !in_string;
        else if (in_string)
            i += byte == '\\';
        else if (byte == '[' || byte == '{')
            found.depth++;
        else if (byte == ']' || byte == '}')
            found.depth -= found.depth > 0;
        else if (byte == ',' || byte == ' ' || byte == '\n')
            start = i;
        found.line += byte == '\n' && found.line < INT32_MAX;
    }
    return found;
}

static reel_bytes literal(const char *text)
{
    return (reel_bytes){(const unsigned char *)text, strlen(text)};
}

/* The filler has a line to itself, so columns stay true. */
static feed plan_feed(reel_bytes text, size_t longest)
{
    const size_t brace = reel_json_skip_space(text, 0);
    const size_t first = reel_json_skip_space(text, brace + 1);
    const bool is_empty = first < text.size && text.data[first] == '}';
    /* With an odd length, it is never the closing quote that makes the buffer double. */
    return (feed){.pieces = {[OPENING] = literal("{\""),
                             [FILLER] = {NULL, (longest + 8) | 1},
                             [CLOSING] = literal(is_empty ? "\":null\n" : "\":null,\n"),
                             [LEADING_SPACE] = {text.data, brace},
                             [BRACE] = literal(" "),
                             [MEMBERS] = {text.data + brace + 1, text.size - brace - 1}}};
}

static size_t give(void *buffer, size_t room, void *context)
{
    feed *from = context;
    while (from->current < MEMBERS && from->pieces[from->current].size == 0)
        from->current++;
    if (from->current <= CLOSING && errno == ENOMEM)
        return 0;
    reel_bytes *piece = &from->pieces[from->current];
    const size_t size = piece->size < room ? piece->size : room;
    piece->size -= size;
    if (!piece->data) {
        memset(buffer, '.', size);
        return size;
    }
    memcpy(buffer, piece->data, size);
    piece->data += size;
    return size;
}

static reel_status attempt(feed from, size_t flags, json_t **tree, json_error_t *error)
{
    errno = 0;
    *tree = json_load_callback(give, &from, JSON_REJECT_DUPLICATES | flags, error);
    if (*tree) {
        json_object_del(*tree, json_object_iter_key(json_object_iter(*tree)));
        return REEL_OK;
    }
    error->line--;
    /* Jansson reports some failed allocations with no message, and others as a bad token. */
    return errno == ENOMEM || !error->text[0] ? REEL_ERROR_MEMORY : REEL_ERROR_FORMAT;
}

reel_status reel_json_tree(reel_bytes text, size_t max_depth, json_t **tree, json_error_t *error)
{
    const survey found = survey_text(text, max_depth);
    *tree = NULL;
    error->line = found.line;
    if (found.depth > max_depth)
        return REEL_ERROR_LIMIT;
    const feed from = plan_feed(text, found.longest);
    reel_status status = attempt(from, 0, tree, error);
    /* malloc may set errno on its way to success, when it has to find a new source of memory. */
    if (status == REEL_ERROR_MEMORY)
        status = attempt(from, 0, tree, error);
    /* Integers are kept as such if they all fit, so a 64-bit id in an unknown field survives. */
    if (status == REEL_ERROR_FORMAT && json_error_code(error) == json_error_numeric_overflow)
        status = attempt(from, JSON_DECODE_INT_AS_REAL, tree, error);
    return status;
}
