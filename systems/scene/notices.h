/* Notices on their way to the host. One waits at its rig until the update that it belongs to is
 * published, and then in the outbox until a flush has time to deliver it. */
#ifndef REEL_SCENE_NOTICES_H
#define REEL_SCENE_NOTICES_H

#include "systems/scene/scene.h"

typedef struct reel_queued_notice {
    struct reel_queued_notice *next;
    reel_asset *asset; /* keeps the notice's strings alive */
    reel_notice notice;
} reel_queued_notice;

/* A ring, known by its last notice. Empty when zeroed. */
typedef struct reel_notice_queue {
    reel_queued_notice *last;
} reel_notice_queue;

/* Every rig has this if the host listens. */
typedef struct reel_rig_notices {
    reel_notice_queue waiting; /* for the next update */
    reel_notice_queue due;     /* once the update under way is published */
    size_t events;             /* undelivered ones that count toward the event limit */
    size_t spans;              /* undelivered spawns, rolls, beginnings and ends */
    uint32_t spawns;           /* how many have been sent, */
    uint32_t spawns_heard;     /* and delivered */
    uint32_t rounds_in;        /* the count of flushes that `rounds` is of */
    uint32_t rounds;           /* the updates that spawns have added to that flush */
} reel_rig_notices;

typedef struct reel_outbox {
    reel_notice_queue notices;
    reel_unit unit; /* it has no rows, and is queued for as long as notices wait */
} reel_outbox;

/* The count of a rig's that a notice is in until it is delivered, or NULL. */
size_t *reel_notice_tally(reel_rig_notices *notices, reel_notice_kind kind);

/* Appends a copy of a notice. NULL if memory ran out. */
reel_queued_notice *reel_notices_push(reel_scene *scene, reel_notice_queue *queue,
                                      reel_asset *asset, const reel_notice *notice);

/* NULL if the queue is empty. The caller frees the notice. */
reel_queued_notice *reel_notices_pop(reel_notice_queue *queue);
void reel_notice_free(reel_scene *scene, reel_queued_notice *notice);

/* Appends one queue to another, and empties it. */
void reel_notices_move(reel_notice_queue *to, reel_notice_queue *from);
void reel_notices_discard(reel_scene *scene, reel_notice_queue *queue);

/* Moves notices to the outbox, and sees that a flush comes to them. */
void reel_outbox_post(reel_scene *scene, reel_outbox *outbox, reel_notice_queue *notices);

#endif
