/* An animator: its scene, the host's settings, and the memory that its systems keep between calls.
 */
#ifndef REEL_PLAYBACK_ANIMATOR_H
#define REEL_PLAYBACK_ANIMATOR_H

#include "systems/playback/posing.h"
#include "systems/scene/motion.h"
#include "systems/scene/notices.h"
#include "systems/scene/player.h"
#include "systems/timeline/events.h"

/* The rigs that have been published since the flush began. */
typedef struct reel_changed_rigs {
    REEL_ARRAY(reel_rig) rigs;
    size_t claims;  /* how many could be listed; there is room for that many */
    uint32_t stamp; /* of those that are */
    bool is_kept;   /* the next flush adds to them */
} reel_changed_rigs;

/* A bit for each float of a pose. */
typedef REEL_ARRAY(uint8_t) reel_lane_marks;

/* A player's part in a step of its rig's motion. */
typedef struct reel_motion_term {
    const reel_player_data *data;
    reel_motion_source *source;
    reel_clip_cache *clip_caches;
    float share; /* of its weight, as its mask leaves it */
    int32_t layer;
    reel_blend blend;
    float weight;
    reel_placement step;
    reel_trailing_clock moved;
    reel_root_path path;
} reel_motion_term;

typedef REEL_ARRAY(reel_motion_term) reel_motion_term_list;

/* A player of the snapshot that is being written or read. */
typedef struct reel_archived_player {
    reel_entity entity;
    reel_asset *asset;
    reel_sequence sequence;
    bool is_new;
} reel_archived_player;

typedef REEL_ARRAY(reel_archived_player) reel_player_list;

/* See compact.c. */
typedef struct reel_scatter {
    size_t strays; /* islands that began or ceased to play since the last compaction */
    size_t debt;   /* what they have cost since, in updates of one stray */
} reel_scatter;

struct reel_animator {
    reel_scene scene;
    reel_animator_desc desc;
    reel_unit_kind kind;
    size_t system_count;
    bool has_kind, owns_runner;
    bool is_advancing; /* in synchronous mode */
    bool is_preparing; /* the island whose history is being worked out is about to be planned */
    uint64_t starts;   /* how many players have been started */
    uint32_t staggers; /* how many rigs have been given an interval */
    reel_outbox outbox;
    reel_changed_rigs changed;
    reel_scatter scatter;

    reel_entity_list edited, ticked;
    reel_event_sweep sweep;
    /* An observer may ask for root motion while the scene's own evaluator is in use. */
    reel_evaluator motion_evaluator;
    reel_lane_marks marks;
    reel_motion_term_list motion_terms;
    reel_player_list archived;
    uint64_t identity;               /* in its snapshots; zero until the first */
    reel_open_span_list spans[2];    /* a report's, in turn */
    reel_table old_spans, new_spans; /* by key */
    struct reel_plan *spare_plans;
    reel_route_cache routes;
};

static inline reel_ticks reel_earlier(reel_ticks a, reel_ticks b)
{
    return a < b ? a : b;
}

#endif
