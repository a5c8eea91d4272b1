/* What a command needs: its arguments, its streams and its signals. Not for a library. */
#ifndef REEL_PLATFORM_TERMINAL_H
#define REEL_PLATFORM_TERMINAL_H

#include <stddef.h>
#include <stdint.h>

/* Returns the arguments as UTF-8, or NULL for lack of memory. From then on the streams take UTF-8
 * as it is, and a closed pipe or a limit on a file's size fails a write. */
char **reel_os_command_begin(int *count, char **arguments);

/* For the signals that ask a command to end. One that its caller ignores stays ignored. */
void reel_os_handle_ending_signals(void (*handler)(int));

typedef struct reel_character {
    uint32_t code;
    size_t size;    /* In bytes; zero if they are not UTF-8. */
    size_t columns; /* One or two. */
} reel_character;

/* The first of a string that is not empty. */
reel_character reel_os_character_at(const char *text);

#endif
