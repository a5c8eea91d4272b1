/* Planning counts its work in steps of about ten nanoseconds, and pauses when they are used up. */
#ifndef REEL_EVALUATE_WORK_H
#define REEL_EVALUATE_WORK_H

#include "lib/support/table.h"

enum {
    REEL_WORK_AT_ONCE = 1000,
    REEL_WORK_LOOKUP = 2,
    REEL_WORK_STRUCTURE = 6 /* creating, moving or destroying an entity */
};

/* Empties a table for its next use. One that a huge island left would take too long to clear. */
static inline void reel_table_recycle(const reel_allocator *allocator, reel_table *table)
{
    if (table->count == 0)
        return;
    if (table->capacity > 4096 && table->capacity > 16 * table->count)
        reel_table_release(allocator, table);
    else
        reel_table_clear(table);
}

#endif
