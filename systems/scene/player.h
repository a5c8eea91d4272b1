/* A player's components. Every player has the first two and a reel_instance. It gets each of the
 * others when it first uses it. */
#ifndef REEL_SCENE_PLAYER_H
#define REEL_SCENE_PLAYER_H

#include "systems/scene/scene.h"
#include "systems/time/playhead.h"
#include "systems/timeline/motion.h"
#include "systems/timeline/walk.h"

typedef struct reel_player_data {
    reel_asset_version *version; /* that its parts come from; NULL while it is being made */
    reel_span steady;            /* the times for which its parts are right */
    reel_ticks due;              /* the host's time of its next history */
    uint64_t started;            /* its place in the order of blending */
    reel_sequence sequence;
    uint32_t timeline;     /* in its asset's latest version; REEL_NO_INDEX if an edit removed it */
    uint32_t framed_in;    /* the count of flushes when it got a frame to show */
    uint8_t playback;      /* a reel_playback */
    uint8_t visibility;    /* a reel_visibility */
    bool has_frame : 1;    /* it has had one to show since it started */
    bool is_slowed : 1;    /* it or its rig has an update interval */
    bool is_destroyed : 1; /* as far as the host can tell; the next plan removes it */
    bool is_turned : 1;    /* reel_player_play_toward() has negated the rate that it was given */
    bool is_stand_in : 1;  /* it holds a finished player's last frame, until a cross-fade ends */
    bool is_fading : 1;
    bool has_root_motion : 1;
    bool is_layered : 1;          /* it has had a mask or a layer */
    bool moves_rig : 1;           /* its rig takes root motion, and it has a reel_motion_source */
    bool is_blend_space : 1;      /* its sequence is, and it has a reel_blend_point */
    bool has_cues : 1;            /* as last planned */
    bool has_constraints : 1;     /* likewise */
    bool was_moving : 1;          /* when it was last planned */
    bool parts_follow_weight : 1; /* another weight could make other sections apply */
} reel_player_data;

/* Its position is the playhead, moved by the host's time since `anchor`. */
typedef struct reel_player_clock {
    reel_playhead playhead;
    reel_ticks anchor;
    reel_ticks
        live_until; /* before this time the clock system writes its instance; after, a plan */
    float weight;
    bool is_running;
} reel_player_clock;

/* From the weight at `start`, in the host's time. */
typedef struct reel_fade {
    reel_ticks start, duration;
    float from, to;
    reel_ease ease;
    uint32_t group;
    bool is_crossing; /* part of a cross-fade: if it ends at zero, the player stops */
} reel_fade;

/* What a player shows while it is hidden, or between the updates of an interval. */
typedef struct reel_held_frame {
    reel_ticks time;
    float weight;
} reel_held_frame;

typedef struct reel_update_interval {
    reel_ticks length; /* zero for none */
    reel_ticks began;
} reel_update_interval;

/* What a sequence shows at a time, in its document's layout. Players that take the same one off
 * share it, so that it stays in the cache. */
typedef struct reel_reference {
    struct reel_reference_key {
        uint64_t version; /* its serial */
        uint64_t sequence;
        reel_ticks time;
    } key;
    size_t users, bytes;
    _Alignas(REEL_CACHE_LINE) float values[];
} reel_reference;

/* Ignores NULL. */
void reel_reference_release(reel_scene *scene, reel_reference *reference);

typedef struct reel_player_layer {
    int32_t layer;
    reel_blend blend;
    bool has_reference;
    reel_sequence reference; /* zero for the base */
    reel_ticks reference_time;
    reel_reference *planned; /* which an update under way may be reading, or NULL */
} reel_player_layer;

/* Each string from here on is a document's. */
typedef struct reel_player_mask {
    const char *name; /* NULL for none */
} reel_player_mask;

/* What a name in the sequence means. */
typedef struct reel_alias {
    const char *name;
    reel_entity rig;
    const char *target; /* good only while that rig lives */
} reel_alias;

typedef struct reel_aliases {
    REEL_ARRAY(reel_alias) list;
    reel_table by_name;
} reel_aliases;

/* A copy of a player's clock, which stays behind until its steps have been measured. */
typedef struct reel_trailing_clock {
    reel_playhead playhead;
    reel_ticks anchor, until; /* the host's times that it is at, and that it runs to */
    reel_shares shares;       /* for a blend space */
} reel_trailing_clock;

typedef struct reel_root_motion {
    const char *node;
    reel_trailing_clock clock;
    uint64_t followed_in, stepped_in; /* advances: the last that it has seen, and that of `step` */
    reel_root_path step;
    reel_root_cache cache;
} reel_root_motion;

typedef struct reel_planned_root_edit {
    reel_root_edit edit;
    const float *rest_pose;
    reel_entity section;
    reel_entity holder; /* the instance that has the edit's loop */
} reel_planned_root_edit;

/* What root motion does to the samples of a player's sections, as planned. */
typedef struct reel_root_edits {
    REEL_ARRAY(reel_planned_root_edit) list;
} reel_root_edits;

/* A player's part in notices. Every player has it if the host listens. */
typedef struct reel_listener {
    void *user;
    struct reel_queued_notice *overflow; /* the undelivered one that further drops are added to */
    uint64_t seams;                      /* crossed in the advance that history is going through */
    float min_event_weight;
    bool has_notified; /* likewise: it sent a notice */
} reel_listener;

/* A lifetime, a roll or an announced section that a player is inside. */
typedef struct reel_open_span {
    uint64_t key;
    reel_notice_kind kind; /* of its beginning */
    uint32_t spawn;        /* its number on the rig; players that share a lifetime have the same */
    reel_player player;    /* the one that sent its first notice */
    void *user;            /* that player's */
    reel_sequence sequence;
    reel_section section;
    const char *name, *data;
} reel_open_span;

typedef REEL_ARRAY(reel_open_span) reel_open_span_list;

/* On a player whose sequence has had such spans, if the host listens. */
typedef struct reel_open_spans {
    reel_open_span_list list;
    reel_span steady; /* the times for which the list is right */
    int8_t direction;
    uint8_t kinds;   /* that the player had, when the list was made */
    bool is_current; /* false after an edit */
} reel_open_spans;

static inline reel_player reel_player_handle(reel_entity entity)
{
    return (reel_player){entity.index, entity.serial};
}

/* A player's entities and the components that it always has. */
typedef struct reel_player_ref {
    reel_entity entity, rig;
    reel_player_data *data;
    reel_player_clock *clock;
} reel_player_ref;

/* Finds the components, as is needed again after a structural change. False if it is no player. */
static inline bool reel_player_find(const reel_scene *scene, reel_player_ref *player)
{
    player->data = REEL_GET(scene, player_data, player->entity);
    player->clock = REEL_GET(scene, player_clock, player->entity);
    return player->data && player->data->version;
}

/* As REEL_NEED, and it finds the player's components again. NULL if memory ran out. */
#define REEL_PLAYER_NEED(scene, name, player) \
    ((reel_##name *)reel_player_need(scene, player, REEL_ID_##name))
void *reel_player_need(reel_scene *scene, reel_player_ref *player, reel_component_id id);

/* Its `data` is NULL if it is no player. */
static inline reel_player_ref reel_player_of(const reel_scene *scene, reel_entity entity)
{
    reel_player_ref player = {entity, reel_entity_parent(scene->manager, entity), NULL, NULL};
    if (!reel_player_find(scene, &player))
        player.data = NULL;
    return player;
}

/* for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);)
 * goes through a rig's players, the destroyed ones included. */
static inline reel_player_ref reel_players_of(reel_entity rig)
{
    return (reel_player_ref){.rig = rig};
}

bool reel_player_next(const reel_scene *scene, reel_player_ref *player);

static inline const reel_revision *reel_player_revision(const reel_player_data *player)
{
    return player->version->asset->latest->revision;
}

/* Whether the host has a handle to it. Takes NULL. */
static inline bool reel_player_has_handle(const reel_player_data *player)
{
    return player && player->version && !player->is_destroyed && !player->is_stand_in;
}

/* Whether the host's time moves its playhead. */
static inline bool reel_player_is_running(const reel_player_data *player)
{
    return player->playback == REEL_PLAYING && player->visibility != REEL_HIDDEN_FROZEN &&
           player->timeline != REEL_NO_INDEX;
}

static inline bool reel_player_is_changing(const reel_player_data *player)
{
    return reel_player_is_running(player) || player->is_fading;
}

/* Whether the host is to hear of lifetimes, rolls or announced sections in its sequence. */
static inline bool reel_player_has_spans(const reel_scene *scene, const reel_player_data *player)
{
    return scene->has_notices && player->timeline != REEL_NO_INDEX &&
           reel_player_revision(player)->has_spans[player->timeline];
}

static inline bool reel_player_takes_part(const reel_player_data *player)
{
    return player->has_frame && player->timeline != REEL_NO_INDEX;
}

/* Whether it shows its reel_held_frame rather than its clock. */
static inline bool reel_player_is_held(const reel_player_data *player)
{
    return player->visibility != REEL_VISIBLE || player->is_slowed;
}

/* For a clock that has no history before `time`. */
static inline void reel_clock_move_on(reel_player_clock *clock, reel_ticks time)
{
    if (clock->is_running && time != clock->anchor)
        reel_playhead_step(&clock->playhead, time - clock->anchor);
    clock->anchor = time;
}

static inline reel_held_frame reel_clock_frame(const reel_player_clock *clock)
{
    return (reel_held_frame){reel_playhead_time(&clock->playhead), clock->weight};
}

/* What its next update is to show. */
reel_held_frame reel_player_frame(const reel_scene *scene, const reel_player_ref *player);

/* NULL unless a fade is under way. */
static inline const reel_fade *reel_running_fade(const reel_scene *scene,
                                                 const reel_player_ref *player)
{
    return player->data->is_fading ? REEL_PEEK(scene, fade, player->entity) : NULL;
}

/* The caller sets the floating-point mode. */
static inline float reel_fade_weight(const reel_fade *fade, reel_ticks now)
{
    const reel_ticks elapsed = now - fade->start;
    double share = elapsed < fade->duration ? (double)elapsed / (double)fade->duration : 1;
    if (!reel_ease_is_linear(fade->ease) && share < 1) {
        share = reel_ease_apply(fade->ease, (float)share);
        share = share < 1 ? share > 0 ? share : 0 : 1;
    }
    return (float)(fade->from * (1 - share) + fade->to * share);
}

/* When a fade that is running stops the player, or REEL_NEVER. Ignores NULL. */
static inline reel_ticks reel_fade_stop_time(const reel_fade *fade)
{
    return fade && fade->is_crossing && fade->to == 0 ? fade->start + fade->duration : REEL_NEVER;
}

/* Moves a player that has no history due to a time of the host's. */
void reel_player_move_on(const reel_scene *scene, const reel_player_ref *player, reel_ticks time);

/* Stops a player and rewinds it. `fade` may be NULL. */
void reel_player_halt(reel_player_data *player, reel_player_clock *clock, reel_fade *fade);

/* Both give NULL if there is none, and take NULL. */
const reel_alias *reel_alias_find(const reel_aliases *aliases, const char *name);
const reel_layout_mask *reel_mask_named(const reel_layout *layout, const char *name);

static inline const reel_layout_mask *
reel_player_mask_in(const reel_scene *scene, reel_entity player, const reel_layout *layout)
{
    const reel_player_mask *mask = REEL_PEEK(scene, player_mask, player);
    return mask ? reel_mask_named(layout, mask->name) : NULL;
}

static inline bool reel_player_is_additive(const reel_scene *scene, const reel_player_ref *player)
{
    const reel_player_layer *layer =
        player->data->is_layered ? REEL_PEEK(scene, player_layer, player->entity) : NULL;
    return layer && reel_blend_adds(layer->blend);
}

/* Frees what a player's components hold. It then counts as no player. */
void reel_player_release(reel_scene *scene, reel_entity player);

/* The same for an entity that is no player yet. */
void reel_player_release_lists(reel_scene *scene, reel_entity player);

#endif
