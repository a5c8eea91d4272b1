/* Column writes, which are noted at once and recorded in the change log later. */
#ifndef REEL_LIB_WRITES_H
#define REEL_LIB_WRITES_H

#include "lib/storage/archetype.h"

/* Marks rows of a column as written, and gives the first one's value; NULL if it is constant.
 * Any thread, under the lock. */
void *reel_column_write(reel_manager *manager, reel_allocation *allocation, size_t column,
                        uint32_t first, uint32_t count);

void reel_writes_forget_all(reel_manager *manager);

/* Shows the writes to a component that were noted since a checkpoint, and leaves them noted. */
void reel_writes_peek(reel_manager *manager, reel_component component, uint64_t since,
                      void (*visit)(void *context, reel_entity entity), void *context);

/* Records the column writes noted so far, as must be done before a row moves. */
reel_status reel_writes_record(reel_manager *manager);

#endif
