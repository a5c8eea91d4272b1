/* What one move of a player has to tell. It is all gathered on copies, so that running out of
 * memory changes nothing. */
#ifndef REEL_PLAYBACK_REPORT_H
#define REEL_PLAYBACK_REPORT_H

#include "systems/playback/animator.h"
#include "systems/scene/blend_space.h"

typedef struct reel_report {
    reel_animator *animator;
    const reel_player_ref *player;
    reel_playhead playhead;
    float weight;
    const reel_blend_point *point; /* or NULL */
    uint8_t leader;
    reel_open_spans spans; /* its list is the player's, or one of the animator's */
    bool has_spans;        /* as reel_spans_matter() says */
    bool has_spawns;       /* it tells of a spawn or a despawn */
    bool had_room;         /* for an event, when it began */

    /* Only if the host listens. */
    reel_listener listener;
    reel_rig_notices counts;
    reel_notice_queue notices;
    uint64_t dropped_before; /* the count in the player's undelivered overflow notice */
} reel_report;

/* Structural. False if memory ran out. */
bool reel_report_begin(reel_report *report, reel_animator *animator, reel_player_ref *player);

/* A new notice, with what is the same in all of them filled in. NULL if memory ran out. */
reel_notice *reel_report_add(reel_report *report, reel_notice_kind kind);

/* Counts notices that found no room. False if memory ran out. */
bool reel_report_drop(reel_report *report, uint64_t count);

/* Applies the report if `is_whole` and there is memory, and otherwise forgets it. Says which. */
bool reel_report_end(reel_report *report, bool is_whole);

/* travel.c */

/* Moves the report's playhead, through every event and every edge of a span on the way. `fade` is
 * given if the host's time is what moves it. False if memory ran out. */
bool reel_report_travel(reel_report *report, reel_wide distance, const reel_fade *fade);

/* Tells of the seams that were crossed since the last time, and of a finish. */
bool reel_report_passes(reel_report *report);

/* spans.c */

/* Whether a player's history has to stop at each time when other sections begin to apply. */
bool reel_spans_matter(const reel_scene *scene, const reel_player_ref *player);

/* Whether they are the ones that the player would have at this playhead. Takes NULL. */
bool reel_spans_are_current(const reel_open_spans *spans, const reel_player_data *player,
                            const reel_playhead *playhead);

/* Makes the report's spans those of a playhead, and tells of the difference. */
bool reel_spans_update(reel_report *report, const reel_playhead *playhead);

#endif
