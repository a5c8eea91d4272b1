/* What a load may take and read, as the options --limit and --allow set it. */
#ifndef TOOLS_SCENE_LIMITS_H
#define TOOLS_SCENE_LIMITS_H

#include "tools/support/outcome.h"

typedef struct load_limits {
    reel_load_desc load;
    reel_document_desc document;
    size_t max_json_depth;
    const char **folders;
} load_limits;

/* The defaults. The struct points into itself, so it must not be copied. */
void limits_init(load_limits *limits);
void limits_free(load_limits *limits);

/* `setting` is NAME=N, where N may end in K, M or G. */
outcome limits_set(load_limits *limits, const char *setting);
outcome limits_allow(load_limits *limits, const char *folder);

/* Complains of a failed load, and names the option that would let it through, if there is one. */
outcome load_failure(const reel_error *error);

#endif
