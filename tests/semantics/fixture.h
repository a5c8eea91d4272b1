/* An animator with one rig of a model, and a record of the notices that it sent. */
#ifndef TESTS_SEMANTICS_FIXTURE_H
#define TESTS_SEMANTICS_FIXTURE_H

#include "tests/semantics/model.h"

#include <reel/player.h>

typedef struct fixture_event {
    char name[12];
    reel_ticks time;
    reel_ticks host_time; /* at the end of the step that brought it */
} fixture_event;

typedef struct fixture {
    model *m;
    reel_animator *animator;
    reel_rig rig;
    reel_ticks host_time;
    size_t event_count, event_capacity;
    fixture_event *events;
    uint64_t dropped, seams, finishes;
    char story[512]; /* event names, and "+hero", "-hero", "<" and ">" for spawns and rolls */
} fixture;

/* Builds the model if need be. An `event_limit` of zero is the default. */
void fixture_open(fixture *s, model *m, size_t event_limit);
void fixture_close(fixture *s);

/* Closes it, and destroys its model too. */
void fixture_close_with_model(fixture *s);

/* Plays the root. */
reel_player fixture_play(fixture *s, double time, reel_ratio rate, reel_loop loop);
reel_player fixture_start(fixture *s, int sequence, const reel_player_desc *desc);

/* Each of these flushes. */
void fixture_flush(fixture *s);
void fixture_step(fixture *s, reel_ticks step);
void fixture_seek(fixture *s, reel_player player, double time);

/* An int comes as a float, and spare components as zero. */
void fixture_read(const fixture *s, model_target target, model_property property, float value[4]);
float fixture_level(const fixture *s);

/* Checks the story since it was last checked, with a space between its words. */
#define ASSERT_STORY(s, expected)               \
    do {                                        \
        ck_assert_str_eq((s)->story, expected); \
        (s)->story[0] = '\0';                   \
    } while (0)

#define FORWARD ((reel_ratio){1, 1})
#define BACKWARD ((reel_ratio){-1, 1})

#endif
