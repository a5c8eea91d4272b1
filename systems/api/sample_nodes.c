/* A whole rig at many times, by scrubbing a player. */
#include "lib/support/error.h"

#include <reel/inspect.h>
#include <reel/player.h>

static reel_status scrub(reel_animator *animator, reel_document *document, reel_sequence sequence,
                         const reel_ticks *times, size_t count, reel_matrix *matrices,
                         size_t node_count)
{
    reel_player_desc paused = reel_player_defaults();
    paused.playback = REEL_PAUSED;
    reel_rig rig;
    reel_player player;
    REEL_TRY(reel_rig_create(animator, document, &rig));
    REEL_TRY(reel_player_create(animator, rig, sequence, &paused, &player));
    for (size_t at = 0; at < count && node_count > 0; at++) {
        REEL_TRY(reel_player_seek(animator, player, times[at]));
        REEL_TRY(reel_animator_flush(animator, REEL_NO_BUDGET));
        memcpy(matrices + at * node_count, reel_rig_matrices(animator, rig, NULL),
               node_count * sizeof *matrices);
    }
    return REEL_OK;
}

reel_status reel_sample_nodes(reel_document *document, reel_sequence sequence,
                              const reel_ticks *times, size_t count, reel_matrix *matrices,
                              size_t node_count, reel_error *error)
{
    reel_document_desc made_with = reel_document_defaults();
    if ((count > 0 && (!times || !matrices)) || reel_document_get(document, &made_with) != REEL_OK)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "sampling needs a document, times, and somewhere to answer");
    if (node_count != reel_node_count(document))
        return REEL_FAIL(error, REEL_ERROR_TYPE, "the document has %zu nodes, not %zu",
                         reel_node_count(document), node_count);
    for (size_t at = 0; at < count; at++)
        if (times[at] < -REEL_TICKS_MAX || times[at] > REEL_TICKS_MAX)
            return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "time %zu to sample is out of range", at);

    reel_animator_desc desc = reel_animator_defaults();
    desc.allocator = made_with.allocator;
    reel_animator *animator = NULL;
    REEL_TRY(reel_animator_create(&desc, &animator, error));
    const reel_status status =
        scrub(animator, document, sequence, times, count, matrices, node_count);
    if (status != REEL_OK)
        reel_error_set(error, status, "%s", reel_animator_message(animator));
    reel_animator_destroy(animator);
    return status;
}
