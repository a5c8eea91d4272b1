/* What the runner needs of command buffers. */
#ifndef REEL_LIB_COMMANDS_H
#define REEL_LIB_COMMANDS_H

#include <reel/commands.h>

/* How many commands have been recorded since the buffer was last empty. */
size_t reel_commands_count(const reel_commands *commands);

/* Applies the commands from `*next` up to `end`, as reel_commands_apply() does, and advances
 * `*next`. Ranges may be applied in any order; clear the buffer after the last. */
reel_status reel_commands_apply_range(reel_commands *commands, size_t *next, size_t end);

#endif
