/* The animator's state, and the checks that its calls begin with. */
#ifndef REEL_ANIMATOR_STATE_H
#define REEL_ANIMATOR_STATE_H

#include "lib/support/error.h"
#include "systems/animator/gather.h"
#include "systems/animator/letters.h"
#include "systems/animator/slabs.h"
#include "systems/animator/timers.h"
#include "systems/clip/kernels.h"
#include "systems/timeline/events.h"
#include "systems/timeline/probe.h"

#include <reel/extend.h>

typedef REEL_ARRAY(reel_entity) reel_entity_list;

typedef struct reel_animator_components {
    reel_component pose;     /* reel_pose */
    reel_component rig;      /* reel_rig_data */
    reel_component player;   /* reel_player_data */
    reel_component awake;    /* a tag on the players that each advance steps */
    reel_component gathered; /* a tag that only moves rows; see gather.h */
    reel_component instance; /* reel_instance, of a player or a sub-sequence */
    reel_component part;     /* reel_part, of everything beneath a player */
    reel_component section;  /* a tag on the parts that have values */
} reel_animator_components;

typedef struct reel_animator_archetypes {
    reel_archetype rig, awake_player, sleeping_player, sub_sequence, section;
    reel_archetype marker; /* a part that only says that something applies */
} reel_animator_archetypes;

typedef struct reel_track_type {
    char *name;
    reel_component cue;
    reel_archetype archetype;
} reel_track_type;

/* The rigs that were published since the list was last emptied. */
typedef struct reel_changed_rigs {
    REEL_ARRAY(reel_rig) rigs;
    size_t claims;  /* the most that it can come to hold */
    uint32_t stamp; /* marks the rigs that it holds */
    bool is_kept;   /* a synchronous advance began it, and the next flush adds to it */
} reel_changed_rigs;

struct reel_animator {
    reel_manager *manager;
    reel_runner *runner;
    const reel_pose_kernels *kernels;
    reel_sample_kernel *sample;
    reel_animator_components components;
    reel_animator_archetypes archetypes;
    reel_query *rigs, *players, *awake_players, *gathered;
    reel_unit_kind kind;
    REEL_ARRAY(reel_track_type) track_types;

    reel_ticks now;    /* the sum of the host's steps */
    uint64_t advances; /* how many there have been */
    uint64_t starts;   /* of players; it gives them their order */
    size_t rig_count;
    reel_changed_rigs changed;
    reel_sources sources;
    reel_timers timers;
    reel_scatter scatter;
    reel_outbox outbox;
    struct reel_plan *spare_plans;

    /* Scratch for the call in progress. */
    reel_event_search events;
    reel_probe probe;
    reel_entity_list awake;
    reel_entity_list drowsy; /* players that are to sleep once the structure is unlocked */

    reel_tick_mode mode;
    reel_notice_handler *on_notice;
    reel_write_handler *on_write;
    void *context;
    size_t event_limit;
    bool owns_runner;
    bool has_kind;
    bool is_advancing;
    bool is_sealed; /* the host is being called from where nothing may change */
    size_t system_count;
    reel_allocator allocator;
    reel_error error;
    reel_slabs slabs;
};

#define REEL_DENY(animator, status, ...) REEL_FAIL(&(animator)->error, status, __VA_ARGS__)
#define REEL_NO_MEMORY(animator) REEL_DENY(animator, REEL_ERROR_MEMORY, "out of memory")

/* Refuses a null pointer; `name` is what it should have pointed to. */
#define REEL_EXPECT(animator, pointer, name)                                     \
    do {                                                                         \
        if (!(pointer))                                                          \
            return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "%s is null", name); \
    } while (0)

/* How messages name a rig or a player. */
#define REEL_HANDLE_FORMAT "%lu.%lu"
#define REEL_HANDLE_ARGUMENTS(handle) (unsigned long)(handle).index, (unsigned long)(handle).serial

/* Refuses a null animator, and one whose results are being made. */
reel_status reel_animator_check_readable(reel_animator *animator);

/* Refuses also one that may be read now but not changed. */
reel_status reel_animator_check_changeable(reel_animator *animator);

/* Refuses a time that is out of range; `name` is what it is for. */
reel_status reel_animator_check_time(reel_animator *animator, reel_ticks time, const char *name);

/* Refuses a time span below zero or out of range; `name` is what it measures. */
reel_status reel_animator_check_duration(reel_animator *animator, reel_ticks duration,
                                         const char *name);

/* Each passes on the status of a call on the manager or the runner, with its message. */
reel_status reel_from_manager(reel_animator *animator, reel_status status);
reel_status reel_from_runner(reel_animator *animator, reel_status status);

/* Fills `awake` with the players that are. False if memory ran out. */
bool reel_animator_list_awake(reel_animator *animator);

/* Makes room in the list of changed rigs for this many more. */
bool reel_animator_reserve_changes(reel_animator *animator, size_t rigs);

/* Empties the list of changed rigs. */
void reel_animator_forget_changes(reel_animator *animator);

/* NULL unless the host has added it. */
const reel_track_type *reel_track_type_find(const reel_animator *animator, const char *name);

/* Registers the components, archetypes and queries. */
reel_status reel_animator_register(reel_animator *animator);

#endif
