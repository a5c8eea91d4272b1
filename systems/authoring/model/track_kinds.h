/* What each kind of track allows, and what it compiles to. Edits, verbs and the compiler ask this
 * table, and do not compare kinds. CONTRIBUTING.md lists the other steps of adding one. */
#ifndef REEL_AUTHORING_MODEL_TRACK_KINDS_H
#define REEL_AUTHORING_MODEL_TRACK_KINDS_H

#include "systems/authoring/model/object.h"
#include "systems/compiled/timeline.h"

typedef enum reel_track_contents {
    REEL_HOLDS_SECTIONS,
    REEL_HOLDS_EVENTS, /* keys of its own, for the timeline's list of events */
    REEL_HOLDS_CUTS    /* likewise for its cuts; each key is stored as the id of its camera */
} reel_track_contents;

typedef enum reel_track_target {
    REEL_TARGET_NONE,
    REEL_TARGET_OPTIONAL,
    REEL_TARGET_REQUIRED
} reel_track_target;

typedef struct reel_track_rules {
    const char *name; /* for messages; also the noun for a key of its own */
    reel_track_contents contents;
    reel_type key_type; /* of its own keys or its sections' values, unless it has a property */

    /* The fields of its desc that it uses. It must leave the others zero. */
    reel_track_target target;
    bool has_property;   /* and optionally `component` or `euler` */
    bool has_type;       /* and optionally `value_count` */
    bool has_constraint; /* of these, only a path's sections have values */
    bool can_cross_fade;

    /* Of its sections. */
    reel_entry_kind entry;    /* what each compiles to */
    bool plays_sequence;      /* so it may have `sequence`, `binds` and `mask` */
    bool can_keep;            /* with `keep`, it still applies once it has finished */
    bool splits_without_trim; /* a split may need no head or tail */

    bool has_spans;     /* the host gets notices when its sections or cuts begin and end */
    bool names_targets; /* it is checked and compiled again whenever a target is edited */
} reel_track_rules;

extern const reel_track_rules reel_track_kinds[];
extern const unsigned reel_track_kind_count;

static inline const reel_track_rules *reel_track_rules_of(const reel_object *track)
{
    return &reel_track_kinds[REEL_DESC(track, track)->kind];
}

#endif
