/* Random operations, made on a manager and on its model. */
#ifndef TESTS_LIB_TRIAL_H
#define TESTS_LIB_TRIAL_H

#include "tests/lib/model/model.h"
#include "tests/support/random.h"

typedef struct trial {
    world world;
    model model;
    test_random random;
    reel_entity_group *groups[GROUP_COUNT];
    reel_query *writer; /* Of SMALL. */

    /* While changes are deferred, operations neither read the manager nor risk a refusal. */
    bool is_deferring;
    reel_commands *commands; /* If set, they are recorded here. */

    /* Each operation has its first allocation fail, then its second, until it gets through. */
    bool is_starved;
    void (*after_failure)(struct trial *trial);
} trial;

/* Makes one operation. */
void trial_step(trial *trial);

#endif
