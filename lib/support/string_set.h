/* Copies of strings, of which equal ones share one. */
#ifndef REEL_SUPPORT_STRING_SET_H
#define REEL_SUPPORT_STRING_SET_H

#include "lib/support/memory.h"
#include "lib/support/table.h"

/* Empty when zeroed. */
typedef struct reel_string_set {
    REEL_ARRAY(char *) copies;
    reel_table by_hash;
} reel_string_set;

/* NULL if memory ran out. */
const char *reel_string_set_add(const reel_allocator *allocator, reel_string_set *strings,
                                const char *text);
void reel_string_set_release(const reel_allocator *allocator, reel_string_set *strings);

#endif
