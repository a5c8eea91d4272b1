/* Key reduction that is judged in world space.
 *
 * Each channel gets the tolerance at which it alone would move the farthest point beneath its node
 * by the allowed distance, times one share for all. The errors of a chain partly cancel, so the
 * share is found by bisection: a copy is reduced, and played beside the original. */
#include "formats/io/loader.h"
#include "lib/support/error.h"

#include <math.h>
#include <reel/edit.h>
#include <reel/history.h>
#include <reel/player.h>

enum {
    BISECTIONS = 8,
    MOST_FRAMES = 1 << 24
};

#define LEAST_SHARE (1.0 / 256)
#define MOST_SHARE 2.0

typedef struct node_size {
    double reach;        /* To the farthest point that it moves. */
    double parent_scale; /* World units to one of its translation's. */
} node_size;

typedef struct reduction {
    reel_document *document, *trial;
    reel_sequence sequence;
    reel_sequence_desc desc;
    double tolerance;
    double margin; /* How far from each node its axes are checked. */
    node_size *sizes;

    reel_animator *animator;
    struct {
        reel_sequence sequence;
        reel_rig rig;
        reel_player player;
    } sides[2]; /* In `trial`: the original and the reduced copy. */
} reduction;

static reel_status copy_target(const reduction *job, reel_target original)
{
    reel_target_desc desc = reel_target_defaults();
    reel_target copy;
    REEL_TRY(reel_target_get(job->document, original, &desc));
    desc.parent.id = 0;
    desc.link = (reel_provenance){0};
    desc.node |= reel_node_index(job->document, original) != SIZE_MAX;
    REEL_TRY(reel_target_add(job->trial, &desc, &copy));
    for (size_t i = 0; i < reel_property_count(job->document, original); i++) {
        reel_property_desc property = reel_property_defaults();
        REEL_TRY(reel_property_get(job->document, reel_property_at(job->document, original, i),
                                   &property));
        property.link = desc.link;
        REEL_TRY(reel_property_add(job->trial, copy, &property, NULL));
    }
    return REEL_OK;
}

static reel_status copy_parent(const reduction *job, size_t index)
{
    reel_target_desc desc = reel_target_defaults();
    reel_target_desc parent = reel_target_defaults();
    REEL_TRY(reel_target_get(job->document, reel_target_at(job->document, index), &desc));
    if (reel_target_get(job->document, desc.parent, &parent) != REEL_OK)
        return REEL_OK;
    desc.parent = reel_target_find(job->trial, parent.name);
    desc.link = (reel_provenance){0};
    return reel_target_set(job->trial, reel_target_at(job->trial, index), &desc);
}

/* The trial has every target, so that its nodes are numbered as the document's are. */
static reel_status fill_trial(reduction *job, const char *other_name)
{
    REEL_TRY(reel_document_begin(job->trial, REEL_HISTORY_CLEAR));
    for (size_t i = 0; i < reel_target_count(job->document); i++)
        REEL_TRY(copy_target(job, reel_target_at(job->document, i)));
    for (size_t i = 0; i < reel_target_count(job->document); i++)
        REEL_TRY(copy_parent(job, i));
    for (int side = 0; side < 2; side++)
        REEL_TRY(reel_sequence_copy(job->trial, side ? other_name : NULL, job->document,
                                    job->sequence, &job->sides[side].sequence));
    return reel_document_commit(job->trial);
}

static reel_status show(const reduction *job, reel_ticks time, const reel_matrix *poses[2])
{
    for (int side = 0; side < 2; side++)
        REEL_TRY(reel_player_seek(job->animator, job->sides[side].player, time));
    REEL_TRY(reel_animator_flush(job->animator, REEL_NO_BUDGET));
    for (int side = 0; side < 2; side++)
        poses[side] = reel_rig_matrices(job->animator, job->sides[side].rig, NULL);
    return REEL_OK;
}

static double length_of(double x, double y, double z)
{
    return sqrt(x * x + y * y + z * z);
}

static size_t parent_of(const reel_document *document, size_t node)
{
    reel_target_desc desc = reel_target_defaults();
    (void)reel_target_get(document, reel_node_at(document, node), &desc);
    return reel_node_index(document, desc.parent);
}

static double bone_length(const reel_matrix *pose, size_t node, size_t parent)
{
    const float *a = &pose[node].m[12];
    const float *b = &pose[parent].m[12];
    return length_of((double)a[0] - b[0], (double)a[1] - b[1], (double)a[2] - b[2]);
}

/* From the first frame. These only share the tolerance out, so they need not be exact. */
static void measure_nodes(reduction *job, const reel_matrix *pose)
{
    const size_t count = reel_node_count(job->trial);
    double total = 0;
    size_t bones = 0;
    for (size_t node = 0; node < count; node++) {
        size_t parent = parent_of(job->trial, node);
        const float *axis = parent != SIZE_MAX ? pose[parent].m : (const float[]){1, 0, 0};
        job->sizes[node].parent_scale = length_of(axis[0], axis[1], axis[2]);
        if (parent != SIZE_MAX && bone_length(pose, node, parent) > 0) {
            total += bone_length(pose, node, parent);
            bones++;
        }
        for (size_t child = node; parent != SIZE_MAX;
             parent = parent_of(job->trial, child = parent)) {
            const double reach = job->sizes[child].reach + bone_length(pose, child, parent);
            if (reach <= job->sizes[parent].reach)
                break;
            job->sizes[parent].reach = reach;
        }
    }
    job->margin = bones > 0 ? total / (double)bones : 1;
}

/* Below zero for a track that moves no node. */
static double tolerance_of(const reduction *job, const reel_document *document, reel_track track)
{
    reel_track_desc desc = reel_track_defaults();
    reel_property_desc property = reel_property_defaults();
    (void)reel_track_get(document, track, &desc);
    const size_t node = reel_node_index(document, reel_property_target(document, desc.property));
    if (node == SIZE_MAX || desc.muted ||
        reel_property_get(document, desc.property, &property) != REEL_OK || property.link.offline)
        return -1;
    const double turn = job->tolerance / (job->sizes[node].reach + job->margin);
    if (strcmp(property.name, "rotation") == 0 &&
        (property.value.type == REEL_TYPE_QUAT || property.euler))
        return turn * 180 / M_PI;
    if (property.value.count == 3 && strcmp(property.name, "translation") == 0)
        return job->tolerance / fmax(job->sizes[node].parent_scale, 1e-9);
    return property.value.count == 3 && strcmp(property.name, "scale") == 0 ? turn : -1;
}

/* As one step. */
static reel_status reduce_tracks(const reduction *job, reel_document *document,
                                 reel_sequence sequence, double share)
{
    REEL_TRY(reel_transaction_begin(document, NULL));
    reel_status status = REEL_OK;
    for (size_t t = 0; t < reel_track_count(document, sequence); t++) {
        const reel_track track = reel_track_at(document, sequence, t);
        const double tolerance = tolerance_of(job, document, track);
        for (size_t i = 0; status == REEL_OK && i < reel_section_count(document, track); i++) {
            const reel_channel keys =
                reel_section_values(document, reel_section_at(document, track, i));
            if (tolerance >= 0 && reel_key_count(document, keys) > 2)
                status = reel_channel_reduce(document, keys, tolerance * share);
        }
    }
    if (status == REEL_OK)
        return reel_document_commit(document);
    (void)reel_document_cancel(document);
    return status;
}

/* At the node, and at the margin along each of its axes. */
static double distance_between(const reduction *job, const float *a, const float *b)
{
    double largest = 0;
    for (size_t axis = 0; axis < 4; axis++) {
        const float *own = &a[4 * axis];
        const double length = length_of(own[0], own[1], own[2]);
        const double along = axis < 3 && length > 0 ? job->margin / length : 0;
        double gap[3];
        for (size_t c = 0; c < 3; c++)
            gap[c] = (double)a[12 + c] - b[12 + c] + along * ((double)own[c] - b[4 * axis + c]);
        largest = fmax(largest, length_of(gap[0], gap[1], gap[2]));
    }
    return largest;
}

static reel_status try_share(const reduction *job, double share, bool *is_within)
{
    REEL_TRY(reduce_tracks(job, job->trial, job->sides[1].sequence, share));
    *is_within = true;
    for (reel_ticks frame = 0, time = -1; *is_within && time < job->desc.duration; frame++) {
        const reel_matrix *poses[2];
        time = reel_ticks_from_frames(frame, job->desc.rate);
        time = time >= 0 && time < job->desc.duration ? time : job->desc.duration;
        REEL_TRY(show(job, time, poses));
        for (size_t node = 0; node < reel_node_count(job->trial); node++)
            *is_within &=
                distance_between(job, poses[0][node].m, poses[1][node].m) <= job->tolerance;
    }
    return reel_document_undo_count(job->trial) > 0 ? reel_document_undo(job->trial) : REEL_OK;
}

/* Leaves `*best` zero if no share that it tried keeps within the tolerance. */
static reel_status find_share(reduction *job, double *best)
{
    reel_player_desc paused = reel_player_defaults();
    paused.playback = REEL_PAUSED;
    for (int side = 0; side < 2; side++) {
        REEL_TRY(reel_rig_create(job->animator, job->trial, &job->sides[side].rig));
        REEL_TRY(reel_player_create(job->animator, job->sides[side].rig, job->sides[side].sequence,
                                    &paused, &job->sides[side].player));
    }
    const reel_matrix *poses[2];
    REEL_TRY(show(job, 0, poses));
    measure_nodes(job, poses[0]);
    double low = LEAST_SHARE;
    double high = MOST_SHARE;
    for (int i = 0; i < BISECTIONS; i++) {
        const double share = sqrt(low * high);
        bool is_within;
        REEL_TRY(try_share(job, share, &is_within));
        *best = is_within ? share : *best;
        *(is_within ? &low : &high) = share;
    }
    return REEL_OK;
}

static void reduce(reel_place *place, void *context)
{
    reduction *job = context;
    reel_document_desc limits = reel_document_defaults();
    reel_animator_desc animator = reel_animator_defaults();
    limits.allocator = animator.allocator = place->loader->allocator;
    job->sizes = reel_scratch(place, reel_node_count(job->document), sizeof *job->sizes);
    const char *other_name = job->desc.name;
    while (reel_ok(place) && reel_sequence_find(job->document, other_name).id)
        other_name = reel_scratch_join(place, other_name, "'");

    double share = 0;
    if (reel_ok(place) &&
        reel_allocated(place,
                       reel_document_create(&limits, &job->trial, NULL) == REEL_OK &&
                           reel_animator_create(&animator, &job->animator, NULL) == REEL_OK)) {
        reel_status status = fill_trial(job, other_name);
        if (status == REEL_OK)
            status = find_share(job, &share);
        if (status != REEL_OK)
            reel_refuse(place, status, "a copy of the sequence could not be reduced and played: %s",
                        reel_status_name(status));
    }
    reel_animator_destroy(job->animator);
    reel_document_destroy(job->trial);
    const reel_status status = reel_ok(place) && share > 0
                                   ? reduce_tracks(job, job->document, job->sequence, share)
                                   : REEL_OK;
    if (status != REEL_OK)
        reel_refuse(place, status, "%s", reel_document_message(job->document));
}

reel_status reel_sequence_reduce(reel_document *document, reel_sequence sequence, double tolerance,
                                 reel_error *error)
{
    reduction job = {.document = document,
                     .sequence = sequence,
                     .desc = reel_sequence_defaults(),
                     .tolerance = tolerance};
    if (!document || !(tolerance > 0) || isinf(tolerance))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "reducing needs a document, and a finite tolerance above zero");
    if (reel_sequence_get(document, sequence, &job.desc) != REEL_OK)
        return REEL_FAIL(error, REEL_ERROR_STALE, "the sequence to reduce is not in this document");
    if (reel_transaction_depth(document) > 0)
        return REEL_FAIL(error, REEL_ERROR_PHASE, "cannot reduce: a transaction is open");
    const reel_ticks longest = reel_ticks_from_frames(MOST_FRAMES, job.desc.rate);
    if (longest != REEL_TICKS_INVALID && job.desc.duration > longest)
        return REEL_FAIL(error, REEL_ERROR_LIMIT, "the sequence has more than %d frames to check",
                         MOST_FRAMES);
    reel_loader loader = {.desc = reel_load_defaults(), .document = document, .is_export = true};
    return reel_loader_run(&loader, reduce, &job, error);
}
