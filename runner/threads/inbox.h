/* Where any thread leaves updates for the next flush: one bit a unit.
 *
 * Setting a bit waits for nobody, so producers cannot stall each other as they do on a shared ring.
 * Updates coalesce for free, the inbox is never full, and it drains in an order that does not
 * depend on timing. It grows by segments of doubling size, so nothing moves under a producer. */
#ifndef REEL_RUNNER_INBOX_H
#define REEL_RUNNER_INBOX_H

#include <reel/base.h>

enum {
    REEL_INBOX_SEGMENTS = 22
};

/* Empty when zeroed. */
typedef struct reel_inbox {
    uint32_t has_mail; /* Atomic. */
    uint32_t capacity; /* Atomic. */
    uint32_t segment_count;
    /* Each holds its slots' serials, then their bits. All are atomic. */
    uint32_t *segments[REEL_INBOX_SEGMENTS];
} reel_inbox;

bool reel_inbox_reserve(const reel_allocator *allocator, reel_inbox *inbox, size_t slots);
void reel_inbox_release(const reel_allocator *allocator, reel_inbox *inbox);

/* Says which serial a slot accepts from now on, zero for none, and drops what it held. */
void reel_inbox_address(reel_inbox *inbox, uint32_t slot, uint32_t serial);

/* Any thread. False if the slot does not accept that serial. */
bool reel_inbox_post(reel_inbox *inbox, uint32_t slot, uint32_t serial);

/* Empties the inbox, in the order of the slots. */
void reel_inbox_drain(reel_inbox *inbox, void (*deliver)(void *context, uint32_t slot),
                      void *context);

#endif
