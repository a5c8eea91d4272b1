/* The inbox's segments and its two sides. */
#include "runner/threads/inbox.h"

#include "lib/support/atomic.h"
#include "lib/support/memory.h"

enum {
    FIRST_SEGMENT_SLOTS = 256,
    WORD_BITS = 32
};

typedef struct mailbox {
    uint32_t *serial;
    uint32_t *word;
    uint32_t bit;
} mailbox;

static uint32_t segment_slots(uint32_t segment)
{
    return (uint32_t)FIRST_SEGMENT_SLOTS << segment;
}

static uint32_t segment_start(uint32_t segment)
{
    return segment_slots(segment) - FIRST_SEGMENT_SLOTS;
}

static size_t segment_words(uint32_t segment)
{
    return segment_slots(segment) + segment_slots(segment) / WORD_BITS;
}

static mailbox find_mailbox(const reel_inbox *inbox, uint32_t slot)
{
    const uint32_t segment = 31 - (uint32_t)__builtin_clz(slot / FIRST_SEGMENT_SLOTS + 1);
    const uint32_t offset = slot - segment_start(segment);
    uint32_t *serials = inbox->segments[segment];
    return (mailbox){serials + offset, serials + segment_slots(segment) + offset / WORD_BITS,
                     1U << offset % WORD_BITS};
}

bool reel_inbox_reserve(const reel_allocator *allocator, reel_inbox *inbox, size_t slots)
{
    while (segment_start(inbox->segment_count) < slots) {
        const uint32_t next = inbox->segment_count;
        if (next == REEL_INBOX_SEGMENTS)
            return false;
        inbox->segments[next] =
            reel_allocate_zeroed(allocator, segment_words(next), sizeof(uint32_t));
        if (!inbox->segments[next])
            return false;
        reel_store_release(&inbox->capacity, segment_start(++inbox->segment_count));
    }
    return true;
}

void reel_inbox_release(const reel_allocator *allocator, reel_inbox *inbox)
{
    for (uint32_t i = 0; i < inbox->segment_count; i++)
        reel_release(allocator, inbox->segments[i], segment_words(i) * sizeof(uint32_t));
}

void reel_inbox_address(reel_inbox *inbox, uint32_t slot, uint32_t serial)
{
    const mailbox box = find_mailbox(inbox, slot);
    ck_pr_store_32(box.serial, serial);
    if (ck_pr_load_32(box.word) & box.bit)
        ck_pr_and_32(box.word, ~box.bit);
}

bool reel_inbox_post(reel_inbox *inbox, uint32_t slot, uint32_t serial)
{
    if (serial == 0 || slot >= reel_load_acquire(&inbox->capacity))
        return false;
    const mailbox box = find_mailbox(inbox, slot);
    if (ck_pr_load_32(box.serial) != serial)
        return false;
    reel_fence_release(box.word);
    ck_pr_or_32(box.word, box.bit);
    /* The drain lowers the flag and then reads the bits; this sets a bit and then reads the flag.
     * With a fence on each side, one of the two sees the other. */
    ck_pr_fence_atomic_load();
    if (!ck_pr_load_32(&inbox->has_mail))
        reel_store_release(&inbox->has_mail, true);
    return true;
}

void reel_inbox_drain(reel_inbox *inbox, void (*deliver)(void *context, uint32_t slot),
                      void *context)
{
    if (!ck_pr_load_32(&inbox->has_mail))
        return;
    ck_pr_fas_32(&inbox->has_mail, false);
    ck_pr_fence_atomic_load();
    for (uint32_t segment = 0; segment < inbox->segment_count; segment++) {
        uint32_t *words = inbox->segments[segment] + segment_slots(segment);
        for (uint32_t i = 0; i < segment_slots(segment) / WORD_BITS; i++) {
            if (ck_pr_load_32(&words[i]) == 0)
                continue;
            uint32_t bits = ck_pr_fas_32(&words[i], 0);
            reel_fence_acquire(&words[i]);
            for (; bits != 0; bits &= bits - 1)
                deliver(context,
                        segment_start(segment) + i * WORD_BITS + (uint32_t)__builtin_ctz(bits));
        }
    }
}
