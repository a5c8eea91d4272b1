#include "runner/commands/deferred.h"

#include "lib/entity/entity.h"

/* The host's own allocator, since the manager's count of bytes is not for several threads. */
static const reel_allocator *allocator_of(const reel_deferred *deferred)
{
    return &deferred->manager->desc.allocator;
}

bool reel_deferred_init(reel_deferred *deferred, reel_manager *manager, uint32_t threads)
{
    *deferred = (reel_deferred){.manager = manager};
    deferred->recorders =
        reel_allocate_zeroed(allocator_of(deferred), threads, sizeof(reel_recorder));
    deferred->threads = deferred->recorders ? threads : 0;
    return deferred->recorders != NULL;
}

void reel_deferred_release(reel_deferred *deferred)
{
    if (!deferred->recorders)
        return;
    for (uint32_t thread = 0; thread < deferred->threads; thread++) {
        reel_commands_destroy(deferred->recorders[thread].commands);
        REEL_ARRAY_RELEASE(allocator_of(deferred), &deferred->recorders[thread].segments);
    }
    reel_release(allocator_of(deferred), deferred->recorders,
                 deferred->threads * sizeof(reel_recorder));
    *deferred = (reel_deferred){0};
}

static void close_segment(reel_recorder *recorder)
{
    if (recorder->open)
        recorder->open->end = reel_commands_count(recorder->commands);
    recorder->open = NULL;
}

reel_commands *reel_deferred_record(reel_deferred *deferred, uint32_t thread, uint64_t order)
{
    reel_recorder *recorder = &deferred->recorders[thread];
    if (recorder->open && recorder->open->order == order)
        return recorder->commands;
    close_segment(recorder);
    if (!recorder->commands &&
        reel_commands_create(deferred->manager, &recorder->commands) != REEL_OK)
        return NULL;
    if (!REEL_ARRAY_RESERVE(allocator_of(deferred), &recorder->segments,
                            recorder->segments.count + 1))
        return NULL;

    /* Work is claimed in order, so only a task that resumes has to move past any others. */
    reel_segment *segments = recorder->segments.items;
    size_t at = recorder->segments.count++;
    for (; at > recorder->applied && segments[at - 1].order > order; at--)
        segments[at] = segments[at - 1];
    segments[at] = (reel_segment){.order = order, .next = reel_commands_count(recorder->commands)};
    recorder->open = &segments[at];
    return recorder->commands;
}

static reel_segment *first_segment(const reel_recorder *recorder)
{
    return &recorder->segments.items[recorder->applied];
}

/* The recorder whose segment comes next, or NULL. */
static reel_recorder *earliest(const reel_deferred *deferred)
{
    reel_recorder *best = NULL;
    for (uint32_t thread = 0; thread < deferred->threads; thread++) {
        reel_recorder *recorder = &deferred->recorders[thread];
        close_segment(recorder);
        if (recorder->applied < recorder->segments.count &&
            (!best || first_segment(recorder)->order < first_segment(best)->order))
            best = recorder;
    }
    return best;
}

reel_status reel_deferred_apply(reel_deferred *deferred, size_t *count, reel_error *error)
{
    const size_t most = *count;
    reel_status outcome = REEL_OK;
    *count = 0;
    for (reel_recorder *recorder; (recorder = earliest(deferred)) != NULL;) {
        if (*count == most)
            return outcome;
        reel_segment *segment = first_segment(recorder);
        const size_t first = segment->next;
        const size_t room = most - *count;
        const size_t end = segment->end - first > room ? first + room : segment->end;
        const reel_status status =
            reel_commands_apply_range(recorder->commands, &segment->next, end);
        *count += segment->next - first;
        recorder->applied += segment->next == segment->end;
        if (status == REEL_ERROR_MEMORY || (status != REEL_OK && outcome == REEL_OK))
            outcome = REEL_FAIL(error, status, "a system's command failed: %s",
                                reel_commands_message(recorder->commands));
        if (status == REEL_ERROR_MEMORY)
            return outcome;
    }
    reel_deferred_clear(deferred);
    return outcome;
}

void reel_deferred_clear(reel_deferred *deferred)
{
    for (uint32_t thread = 0; thread < deferred->threads; thread++) {
        reel_recorder *recorder = &deferred->recorders[thread];
        if (recorder->commands)
            reel_commands_clear(recorder->commands);
        recorder->segments.count = recorder->applied = 0;
        recorder->open = NULL;
    }
}
