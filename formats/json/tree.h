/* The call to Jansson's parser. */
#ifndef REEL_FORMATS_JSON_TREE_H
#define REEL_FORMATS_JSON_TREE_H

#include "formats/io/loader.h"

/* The tree is for json_decref(). Fails with REEL_ERROR_MEMORY, with REEL_ERROR_LIMIT if it nests
 * too deeply, or with REEL_ERROR_FORMAT and the cause in `error`. A repeated key is a failure. */
reel_status reel_json_tree(reel_bytes text, size_t max_depth, json_t **tree, json_error_t *error);

/* The same, but of repeated keys the last counts. */
reel_status reel_json_tree_with_repeats(reel_bytes text, size_t max_depth, json_t **tree,
                                        json_error_t *error);

#endif
