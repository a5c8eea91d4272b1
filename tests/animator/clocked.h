/* A runner whose clock moves only when it is read, so that a budget cuts in the same place always.
 */
#ifndef TESTS_ANIMATOR_CLOCKED_H
#define TESTS_ANIMATOR_CLOCKED_H

#include <reel/animator.h>

/* Each reading takes 20 µs, so a budget is a number of readings. */
enum {
    READING = 20000
};

typedef struct clocked {
    uint64_t now; /* atomic */
    uint64_t reading;
    reel_linker *linker;
    reel_animator_desc desc;
} clocked;

void clocked_open(clocked *c, uint32_t threads);

/* Gives `desc` a runner whose readings are short, so that a slice holds many rigs. */
void clocked_open_for(clocked *c, reel_animator_desc *desc);

/* Also takes one that is zeroed. */
void clocked_close(clocked *c);

#endif
