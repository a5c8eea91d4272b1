/* Notices on their way to the host. A letter waits at its rig until the update that it belongs to
 * is published, and then in the animator's outbox until a flush has time to deliver it. */
#ifndef REEL_ANIMATOR_LETTERS_H
#define REEL_ANIMATOR_LETTERS_H

#include "systems/animator/sources.h"

#include <reel/unit.h>

/* The target that a player means by a name. */
typedef struct reel_meaning {
    reel_entity rig;
    const char *target; /* good only while that rig lives */
} reel_meaning;

typedef struct reel_letter {
    struct reel_letter *next;
    reel_source *source;  /* keeps the notice's strings alive */
    bool is_leaving;      /* a despawn that the update under way makes due */
    bool is_inherited;    /* a despawn that only other players than its own hold off */
    reel_meaning spawned; /* a despawn's: what its name last meant */
    reel_notice notice;
} reel_letter;

/* A queue, empty when zeroed. */
typedef struct reel_letters {
    reel_letter *first, *last;
    size_t count;
} reel_letters;

typedef struct reel_outbox {
    reel_letters letters;
    reel_unit unit;     /* it has no rows, and is queued for as long as letters wait */
    uint64_t delivered; /* how many there have been */
    uint64_t urgent;    /* no update is evaluated until that many were: the last is a spawn */
} reel_outbox;

/* A letter from a player, with empty strings. NULL if memory ran out. */
reel_letter *reel_letter_write(reel_animator *animator, reel_entity player, reel_notice_kind kind);

/* Ignores NULL. */
void reel_letter_discard(reel_animator *animator, reel_letter *letter);

void reel_letters_push(reel_letters *letters, reel_letter *letter);
reel_letter *reel_letters_pop(reel_letters *letters);
void reel_letters_move(reel_letters *to, reel_letters *from);
void reel_letters_discard(reel_animator *animator, reel_letters *letters);

/* Whether a notice counts toward its rig's `event_limit`. */
static inline bool reel_notice_is_limited(reel_notice_kind kind)
{
    return kind == REEL_NOTICE_EVENT || kind == REEL_NOTICE_LOOPED;
}

/* Moves letters to the outbox, for the next flush. */
void reel_outbox_post(reel_animator *animator, reel_letters *letters);

/* Calls the host with the first letter, of which there must be one. Anything may have changed
 * afterwards. */
void reel_outbox_deliver_one(reel_animator *animator);

/* The same with the letters that wait now, for as long as the flush has time. */
void reel_outbox_deliver(reel_animator *animator);

#endif
