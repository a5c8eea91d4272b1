/* Jansson's parser, made safe against running out of memory. */
#ifndef REEL_FORMATS_JSON_TREE_H
#define REEL_FORMATS_JSON_TREE_H

#include "formats/io/loader.h"

/* `text` is an object, perhaps after white space. The tree is for json_decref(). Fails with
 * REEL_ERROR_MEMORY, or with REEL_ERROR_FORMAT or REEL_ERROR_LIMIT and a line in `error`. */
reel_status reel_json_tree(reel_bytes text, size_t max_depth, json_t **tree, json_error_t *error);

/* The offset of the first byte from `from` on that is not white space, or the text's size. */
size_t reel_json_skip_space(reel_bytes text, size_t from);

#endif
