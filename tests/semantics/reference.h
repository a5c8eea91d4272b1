/* The rules of docs/sequences.md, written a second time: slowly, in doubles, one property at a
 * time, straight from a model. It shares no code with the library. */
#ifndef TESTS_SEMANTICS_REFERENCE_H
#define TESTS_SEMANTICS_REFERENCE_H

#include "tests/semantics/model.h"

typedef struct quad {
    double at[4];
} quad;

double quad_dot(quad a, quad b);
quad quad_sum(quad a, double scale, quad b); /* a + scale × b */
quad quad_unit(quad rotation);
quad quad_of(const float floats[4]);

double reference_ease(reel_ease ease, double progress);

/* One of a section's curves, at a time from its start. */
quad reference_sample(const model_section *section, const model_curve *curve,
                      model_property property, reel_ticks time);

typedef struct reference_player {
    int sequence;
    reel_ticks time;
    double weight;
    int layer;
    bool is_masked;
} reference_player;

quad reference_value(const model *m, const reference_player *players, int player_count,
                     model_target target, model_property property);

typedef struct reference_event {
    const char *name;
    double enter, leave; /* in ticks; they differ where time stands still on the key */
    bool carried_over;   /* from before a ping-pong's turn, so it fires only if entered midway */
} reference_event;

typedef struct reference_events {
    size_t count;
    reference_event *items; /* the caller frees them */
} reference_events;

/* What a player of the root fires in `length` of the host's time; `enter` is the host's time too.
 * It loops for ever or not at all, and the model has no time warp. */
reference_events reference_play(const model *m, reel_ticks start, reel_ratio rate, reel_loop loop,
                                reel_ticks length);

#endif
