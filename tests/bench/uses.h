/* The crowd, played in the ways that a game plays it. */
#ifndef TESTS_BENCH_USES_H
#define TESTS_BENCH_USES_H

#include <reel/player.h>

typedef enum bench_use {
    BENCH_WEIGHTS = 1 << 0,      /* both weights are set in every frame */
    BENCH_MOVING = 1 << 1,       /* and so is the transform */
    BENCH_NESTED = 1 << 2,       /* the clips are sub-sequences of one player's */
    BENCH_FOREIGN = 1 << 3,      /* they are another document's */
    BENCH_MASKED = 1 << 4,       /* the second has a mask */
    BENCH_ROOT = 1 << 5,         /* both give root motion, which is read in every frame */
    BENCH_FADES = 1 << 6,        /* a cross-fade of half a second begins every half second */
    BENCH_EVENTS = 1 << 7,       /* each clip has two events a second */
    BENCH_ATTACHED = 1 << 8,     /* a prop hangs from a joint */
    BENCH_SLOWED = 1 << 9,       /* each rig is updated in every fourth frame */
    BENCH_SMOOTHED = 1 << 10,    /* and interpolated in between */
    BENCH_REDUCED = 1 << 11,     /* only the first quarter of its joints are kept */
    BENCH_CONSTRAINED = 1 << 12, /* the first clip aims one joint, and reaches with two */
    BENCH_LAYERED = 1 << 13,     /* the second player is in a higher layer */
    BENCH_ADDITIVE = 1 << 14,    /* or adds its difference from its start */
    BENCH_GAME =
        BENCH_MOVING | BENCH_FOREIGN | BENCH_ROOT | BENCH_FADES | BENCH_EVENTS | BENCH_ATTACHED
} bench_use;

typedef struct bench_game {
    reel_animator *animator;
    unsigned uses;
    size_t count, frame, events;
    double travelled;
    reel_rig *rigs;
    reel_player (*players)[2];
} bench_game;

/* It has shown its first frame. */
bench_game *bench_game_create(size_t count, unsigned uses);

/* The host's calls before an advance, and those after the flush. */
void bench_game_steer(bench_game *game);
void bench_game_read(bench_game *game);

void bench_game_destroy(bench_game *game);

#endif
