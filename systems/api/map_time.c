/* Time between a sequence and a shot nested in it, in both directions. */
#include "lib/support/error.h"
#include "lib/support/float_mode.h"
#include "systems/authoring/model/value.h"
#include "systems/authoring/publish.h"
#include "systems/timeline/nesting.h"
#include "systems/timeline/sweep.h"

#include <reel/inspect.h>

enum {
    DEEPEST_PATH = 256 /* the most that a document's `max_depth` can be */
};

typedef struct compiled_path {
    reel_allocator allocator;
    const reel_revision *revision;
    uint32_t outer; /* a timeline */
    const reel_entry *entries[DEEPEST_PATH];
} compiled_path;

static reel_sequence holder_of(const reel_document *document, reel_section section)
{
    return reel_track_sequence(document, reel_section_track(document, section));
}

static reel_status check_path(const reel_document *document, const reel_section *path, size_t depth,
                              reel_error *error)
{
    if (!document || !path || depth == 0 || depth > DEEPEST_PATH)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "mapping time needs a document, and a path of 1 to %d sections",
                         DEEPEST_PATH);
    for (size_t i = 0; i < depth; i++) {
        reel_section_desc section = reel_section_defaults();
        if (reel_section_get(document, path[i], &section) != REEL_OK)
            return REEL_FAIL(error, REEL_ERROR_STALE, "section %zu of the path is gone", i);
        if (section.sequence.id == 0)
            return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                             "section %zu of the path plays no sequence", i);
        if (i + 1 < depth && holder_of(document, path[i + 1]).id != 0 &&
            holder_of(document, path[i + 1]).id != section.sequence.id)
            return REEL_FAIL(
                error, REEL_ERROR_ARGUMENT,
                "section %zu of the path is not in the sequence that section %zu plays", i + 1, i);
    }
    return REEL_OK;
}

static reel_status find_entry(const compiled_path *found, uint32_t timeline, reel_section section,
                              const reel_entry **entry)
{
    if (timeline == REEL_NO_INDEX)
        return REEL_ERROR_NOT_FOUND;
    const reel_timeline *holder = found->revision->timelines[timeline];
    const reel_span whole = {0, holder->duration};
    reel_entry_list nested = {0};
    const bool listed = reel_timeline_nested(holder, whole, &found->allocator, &nested);
    reel_status status = listed ? REEL_ERROR_NOT_FOUND : REEL_ERROR_MEMORY;
    for (size_t i = 0; i < nested.count && status == REEL_ERROR_NOT_FOUND; i++) {
        *entry = nested.items[i];
        if ((*entry)->section.id == section.id)
            status = REEL_OK;
    }
    REEL_ARRAY_RELEASE(&found->allocator, &nested);
    return status;
}

/* On success the caller releases the path's revision. */
static reel_status find_path(const reel_document *document, const reel_section *path, size_t depth,
                             reel_ticks time, compiled_path *found, reel_error *error)
{
    REEL_TRY(check_path(document, path, depth, error));
    REEL_TRY(reel_check_time(time, "the time to map", error));
    reel_document_desc desc = reel_document_defaults();
    REEL_TRY(reel_document_get(document, &desc));
    found->allocator = desc.allocator;
    found->revision = reel_document_acquire_revision(document);
    found->outer = reel_revision_find(found->revision, holder_of(document, path[0]));

    uint32_t timeline = found->outer;
    for (size_t i = 0; i < depth; i++) {
        const reel_status status = find_entry(found, timeline, path[i], &found->entries[i]);
        if (status != REEL_OK) {
            reel_revision_release(found->revision);
            return REEL_FAIL(error, status, "section %zu of the path %s", i,
                             status == REEL_ERROR_MEMORY
                                 ? "could not be looked up: out of memory"
                                 : "never plays: it is muted, outside its sequence or uncommitted");
        }
        timeline = found->entries[i]->nesting->timeline;
    }
    return REEL_OK;
}

static bool is_kept(const reel_document *document, reel_section section)
{
    reel_section_desc desc = reel_section_defaults();
    return reel_section_get(document, section, &desc) == REEL_OK && desc.keep;
}

static reel_status map_inwards(const reel_document *document, const compiled_path *found,
                               size_t depth, reel_ticks *time, reel_error *error)
{
    const reel_timeline *timeline = found->revision->timelines[found->outer];
    *time = reel_clamp_ticks(*time, 0, timeline->duration);
    for (size_t i = 0; i < depth; i++) {
        const reel_entry *entry = found->entries[i];
        const bool over = *time >= entry->active_end && entry->active_end != timeline->duration;
        if (*time < entry->active_start || (over && !is_kept(document, entry->section)))
            return REEL_FAIL(error, REEL_ERROR_NOT_FOUND,
                             "section %zu of the path is not active at %.9g s of sequence \"%s\"",
                             i, reel_ticks_to_seconds(*time), timeline->name);
        timeline = found->revision->timelines[entry->nesting->timeline];
        *time = reel_nesting_time(entry, over ? entry->active_end : *time, timeline->duration).time;
    }
    return REEL_OK;
}

reel_status reel_time_to_inner(const reel_document *document, const reel_section *path,
                               size_t depth, reel_ticks time, reel_ticks *inner, reel_error *error)
{
    if (!inner)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "reel_time_to_inner needs somewhere to answer");
    compiled_path found;
    REEL_TRY(find_path(document, path, depth, time, &found, error));
    const reel_float_mode mode = reel_float_mode_enter();
    const reel_status status = map_inwards(document, &found, depth, &time, error);
    reel_float_mode_leave(mode);
    reel_revision_release(found.revision);
    if (status == REEL_OK)
        *inner = time;
    return status;
}

reel_status reel_time_to_outer(const reel_document *document, const reel_section *path,
                               size_t depth, reel_ticks time, reel_ticks *outer, size_t capacity,
                               size_t *count, reel_error *error)
{
    if (!count || (!outer && capacity > 0))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "reel_time_to_outer needs somewhere to answer");
    compiled_path found;
    REEL_TRY(find_path(document, path, depth, time, &found, error));

    const reel_ticks duration = found.revision->timelines[found.outer]->duration;
    const reel_travel whole = {
        .end = duration, .denominator = 1, .to = duration, .direction = 1, .includes_start = true};
    const reel_timeline_event mark = {.time = time};
    const reel_event_sweep_request request = {.revision = found.revision,
                                              .timeline = found.outer,
                                              .travel = &whole,
                                              .limit = capacity,
                                              .mark = &mark,
                                              .path = path,
                                              .depth = depth};
    reel_event_sweep sweep = {0};
    reel_status status = REEL_OK;
    if (!reel_event_sweep_run(&found.allocator, &sweep, &request)) {
        status = REEL_FAIL(error, REEL_ERROR_MEMORY, "mapping time ran out of memory");
    } else if (sweep.gave_up) {
        status = REEL_FAIL(error, REEL_ERROR_LIMIT,
                           "the path's time warps turn too often to map time back through them");
    } else {
        const size_t listed = sweep.hits.count;
        for (size_t i = 0; i < listed; i++)
            outer[i] = (reel_ticks)reel_exact_nearest(sweep.hits.items[i].time);
        *count = sweep.dropped > SIZE_MAX - listed ? SIZE_MAX : listed + (size_t)sweep.dropped;
    }
    reel_event_sweep_release(&found.allocator, &sweep);
    reel_revision_release(found.revision);
    return status;
}
