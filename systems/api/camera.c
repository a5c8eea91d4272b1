/* Asking which camera is live. */
#include "systems/timeline/camera.h"
#include "lib/support/error.h"
#include "lib/support/float_mode.h"
#include "systems/authoring/model/value.h"
#include "systems/authoring/publish.h"

#include <reel/inspect.h>

static reel_status find_camera(const reel_allocator *allocator, const reel_walk_start *start,
                               reel_target *camera, reel_error *error)
{
    if (start->timeline == REEL_NO_INDEX)
        return REEL_FAIL(error, REEL_ERROR_STALE, "the sequence is gone or not yet committed");
    reel_walk walk = {0};
    const reel_float_mode mode = reel_float_mode_enter();
    const bool has_walked = reel_walk_run(allocator, &walk, start);
    reel_float_mode_leave(mode);
    if (has_walked) {
        const reel_live_cut live = reel_walk_cut(&walk);
        *camera = live.cut ? start->revision->layout->targets[live.camera].id : (reel_target){0};
    }
    reel_walk_release(allocator, &walk);
    return has_walked ? REEL_OK
                      : REEL_FAIL(error, REEL_ERROR_MEMORY, "finding a camera ran out of memory");
}

reel_status reel_camera_at(const reel_document *document, reel_sequence sequence, reel_ticks time,
                           reel_target *camera, reel_error *error)
{
    reel_document_desc desc = reel_document_defaults();
    if (!camera || reel_document_get(document, &desc) != REEL_OK)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "reel_camera_at needs a document, and somewhere to answer");
    REEL_TRY(reel_check_time(time, "the time", error));
    const reel_revision *revision = reel_document_acquire_revision(document);
    const reel_walk_start start =
        reel_walk_at(revision, reel_revision_find(revision, sequence), time);
    const reel_status status = find_camera(&desc.allocator, &start, camera, error);
    reel_revision_release(revision);
    return status;
}
