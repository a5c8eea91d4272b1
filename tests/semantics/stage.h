/* An animator with one rig of a model, and a record of the notices that it sent. */
#ifndef TESTS_SEMANTICS_STAGE_H
#define TESTS_SEMANTICS_STAGE_H

#include "tests/semantics/model.h"

#include <reel/player.h>

typedef struct stage_event {
    char name[12];
    reel_ticks time;
    reel_ticks host_time; /* at the end of the step that brought it */
} stage_event;

typedef struct stage {
    model *m;
    reel_animator *animator;
    reel_rig rig;
    reel_ticks host_time;
    size_t event_count, event_capacity;
    stage_event *events;
    uint64_t dropped, seams, finishes;
    char story[512]; /* event names, and "+hero", "-hero", "<" and ">" for spawns and rolls */
} stage;

/* Builds the model if need be. An `event_limit` of zero is the default. */
void stage_open(stage *s, model *m, size_t event_limit);
void stage_close(stage *s);

/* Closes it, and destroys its model too. */
void stage_strike(stage *s);

/* Plays the root. */
reel_player stage_play(stage *s, double time, reel_ratio rate, reel_loop loop);
reel_player stage_start(stage *s, int sequence, const reel_player_desc *desc);

/* Each of these flushes. */
void stage_flush(stage *s);
void stage_step(stage *s, reel_ticks step);
void stage_seek(stage *s, reel_player player, double time);

/* An int comes as a float, and spare components as zero. */
void stage_read(const stage *s, model_target target, model_property property, float value[4]);
float stage_level(const stage *s);

/* Checks the story since it was last checked, with a space between its words. */
#define ASSERT_STORY(s, expected)               \
    do {                                        \
        ck_assert_str_eq((s)->story, expected); \
        (s)->story[0] = '\0';                   \
    } while (0)

#define FORWARD ((reel_ratio){1, 1})
#define BACKWARD ((reel_ratio){-1, 1})

#endif
