/* What the viewer plays: a crowd of rigs that all loop one sequence, each a little further on. */
#ifndef VIEWER_CROWD_H
#define VIEWER_CROWD_H

#include <reel/reel.h>

#define MOST_MEMBERS 65536

typedef struct member {
    reel_rig rig;
    reel_player player;
} member;

typedef struct crowd {
    reel_document *document;
    reel_animator *animator;
    reel_sequence sequence;
    reel_sequence_desc about; /* The sequence's name and duration. */
    size_t count;
    member members[MOST_MEMBERS]; /* The timeline shows the first one's time. */
} crowd;

/* These print why they failed. */
bool crowd_open(crowd *crowd, const char *path);
bool crowd_choose(crowd *crowd, size_t animation);
bool crowd_resize(crowd *crowd, size_t count);
bool crowd_seek(crowd *crowd, reel_ticks time);
bool crowd_frame(crowd *crowd, reel_ticks step, reel_nanoseconds budget);

reel_ticks crowd_time(const crowd *crowd);
void crowd_close(crowd *crowd);

#endif
