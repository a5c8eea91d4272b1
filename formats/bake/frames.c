/* Plays each sequence twice: once to learn what moves, and once to record just that. Memory then
 * follows the size of the result, and not the number of nodes that stand still. */
#include "formats/bake/bake.h"
#include "formats/gltf/glb.h"
#include "lib/support/error.h"

#include <reel/player.h>

#include <math.h>

enum {
    PASSES = 2,
    MAX_FRAMES = 1 << 22 /* Beyond about this many, glTF's float times run together. */
};

typedef struct stage {
    reel_baker *baker;
    reel_animator *animator;
    reel_rig rig;
    reel_player player;
    reel_sequence_desc sequence;
    size_t frame_count;
    double frames_done, frames_in_all; /* For the progress report. */
} stage;

typedef reel_status frame_visitor(stage *set, size_t frame);

static reel_status played(const stage *set, reel_status status)
{
    if (status == REEL_OK)
        return status;
    return REEL_FAIL(set->baker->error, status, "%s", reel_animator_message(set->animator));
}

static float seconds_of(reel_ticks time)
{
    return (float)reel_ticks_to_seconds(time);
}

/* Whole frames from zero, and then the very end. */
static reel_status count_frames(const reel_baker *baker, const reel_sequence_desc *sequence,
                                size_t *count)
{
    const reel_ratio rate = baker->desc.rate;
    const double frames =
        ceil(reel_ticks_to_seconds(sequence->duration) * rate.numerator / rate.denominator);
    if (frames >= MAX_FRAMES || rate.numerator / rate.denominator >= REEL_TICKS_PER_SECOND)
        return REEL_FAIL(baker->error, REEL_ERROR_LIMIT,
                         "sequence \"%.100s\" has %.0f frames at this rate, and glTF's times "
                         "cannot tell them apart",
                         sequence->name, frames);
    *count = (size_t)frames + 1;
    if (*count > 1 && seconds_of(reel_ticks_from_frames((int64_t)*count - 2, rate)) >=
                          seconds_of(sequence->duration))
        --*count;
    return REEL_OK;
}

static reel_ticks time_of(const stage *set, size_t frame)
{
    if (frame + 1 == set->frame_count)
        return set->sequence.duration;
    return reel_ticks_from_frames((int64_t)frame, set->baker->desc.rate);
}

static reel_status report(stage *set, size_t frames)
{
    const reel_progress *progress = &set->baker->desc.progress;
    set->frames_done += (double)frames;
    if (progress->report &&
        !progress->report(progress->context, set->frames_done / set->frames_in_all))
        return REEL_FAIL(set->baker->error, REEL_ERROR_IO, "baking was cancelled");
    return REEL_OK;
}

static reel_status visit_frames(stage *set, frame_visitor *visit)
{
    for (size_t frame = 0; frame < set->frame_count; frame++) {
        REEL_TRY(played(set, reel_player_seek(set->animator, set->player, time_of(set, frame))));
        REEL_TRY(played(set, reel_animator_flush(set->animator, REEL_NO_BUDGET)));
        REEL_TRY(visit(set, frame));
        REEL_TRY(report(set, 1));
    }
    return REEL_OK;
}

static reel_status get_part(const stage *set, const reel_baked_node *node, size_t part,
                            reel_value *value)
{
    *value = node->rest.parts[part];
    float *floats = value->as.floats;
    REEL_TRY(played(set, reel_rig_get(set->animator, set->rig, node->desc.name,
                                      reel_trs_names[part], floats, value->count * sizeof(float))));
    for (size_t i = 0; i < value->count; i++)
        if (!isfinite(floats[i]))
            return REEL_FAIL(
                set->baker->error, REEL_ERROR_LIMIT,
                "sequence \"%.100s\" takes the %s of \"%.100s\" beyond what a float holds",
                set->sequence.name, reel_trs_names[part], node->desc.name);
    if (part == REEL_TRS_ROTATION)
        reel_rotation_normalize(floats);
    return REEL_OK;
}

static reel_status note_what_moves(stage *set, size_t frame)
{
    for (size_t i = 0; i < set->baker->nodes.count; i++) {
        reel_baked_node *node = &set->baker->nodes.items[i];
        for (size_t part = 0; part < REEL_TRS_PARTS; part++) {
            if (!node->has[part] || (frame > 0 && node->moves[part]))
                continue;
            reel_value value;
            REEL_TRY(get_part(set, node, part, &value));
            node->moves[part] = memcmp(value.as.floats, node->rest.parts[part].as.floats,
                                       value.count * sizeof(float)) != 0;
        }
    }
    return REEL_OK;
}

static unsigned char *element_of(const reel_baker *baker, const reel_baked_run *run, size_t frame)
{
    return baker->binary.items + run->offset + frame * run->components * sizeof(float);
}

/* Some players blend rotations without choosing the short way, so neighbours share a side. */
static void turn_toward(const unsigned char *previous, float xyzw[4])
{
    float dot = 0;
    for (size_t i = 0; i < 4; i++)
        dot += xyzw[i] * reel_little_endian_float(previous + i * sizeof(float));
    for (size_t i = 0; i < 4 && dot < 0; i++)
        xyzw[i] = -xyzw[i];
}

static reel_status record(stage *set, size_t frame)
{
    const reel_baker *baker = set->baker;
    const reel_baked_clip *clip = &baker->clips.items[baker->clips.count - 1];
    const reel_baked_run *runs = baker->runs.items + clip->first_run;
    reel_put_little_endian_float(element_of(baker, runs, frame), seconds_of(time_of(set, frame)));
    for (const reel_baked_run *run = runs + 1; run < runs + clip->run_count; run++) {
        reel_value value;
        REEL_TRY(get_part(set, &baker->nodes.items[run->node], run->part, &value));
        if (run->part == REEL_TRS_ROTATION && frame > 0)
            turn_toward(element_of(baker, run, frame - 1), value.as.floats);
        for (size_t i = 0; i < value.count; i++)
            reel_put_little_endian_float(element_of(baker, run, frame) + i * sizeof(float),
                                         value.as.floats[i]);
    }
    return REEL_OK;
}

static reel_status add_run(const stage *set, reel_baked_run run, uint64_t *size)
{
    reel_baker *baker = set->baker;
    run.offset = (size_t)*size;
    run.frame_count = set->frame_count;
    *size += (uint64_t)run.frame_count * run.components * sizeof(float);
    if (*size > UINT32_MAX)
        return REEL_FAIL(
            baker->error, REEL_ERROR_LIMIT,
            "sequence \"%.100s\" passes the 4 GiB that a .glb holds; bake at a lower rate",
            set->sequence.name);
    if (!REEL_ARRAY_PUSH(&baker->allocator, &baker->runs, run))
        return REEL_FAIL(baker->error, REEL_ERROR_MEMORY, "out of memory");
    return REEL_OK;
}

static reel_status record_clip(stage *set)
{
    reel_baker *baker = set->baker;
    reel_baked_clip clip = {.name = set->sequence.name,
                            .last_time = seconds_of(set->sequence.duration),
                            .first_run = baker->runs.count};
    uint64_t size = baker->binary.count;
    REEL_TRY(add_run(set, (reel_baked_run){.components = 1}, &size));
    for (size_t i = 0; i < baker->nodes.count; i++) {
        const reel_baked_node *node = &baker->nodes.items[i];
        for (reel_trs_part part = 0; part < REEL_TRS_PARTS; part++) {
            const reel_baked_run run = {
                .components = node->rest.parts[part].count, .node = i, .part = part};
            if (node->moves[part])
                REEL_TRY(add_run(set, run, &size));
        }
    }
    clip.run_count = baker->runs.count - clip.first_run;
    if (clip.run_count == 1) {
        baker->runs.count--;
        reel_bake_warn(baker, "sequence \"%.100s\" moves no node, and is left out", clip.name);
        return report(set, set->frame_count);
    }
    if (!REEL_ARRAY_RESERVE(&baker->allocator, &baker->binary, (size_t)size) ||
        !REEL_ARRAY_PUSH(&baker->allocator, &baker->clips, clip))
        return REEL_FAIL(baker->error, REEL_ERROR_MEMORY, "out of memory");
    baker->binary.count = (size_t)size;
    return visit_frames(set, record);
}

static reel_status choose_sequence(stage *set, size_t index)
{
    const reel_document *document = set->baker->document;
    set->sequence = reel_sequence_defaults();
    (void)reel_sequence_get(document, reel_sequence_at(document, index), &set->sequence);
    return count_frames(set->baker, &set->sequence, &set->frame_count);
}

static reel_status bake_sequences(stage *set)
{
    reel_document *document = set->baker->document;
    for (size_t i = 0; i < reel_sequence_count(document); i++) {
        REEL_TRY(choose_sequence(set, i));
        set->frames_in_all += PASSES * (double)set->frame_count;
    }
    reel_player_desc paused = reel_player_defaults();
    paused.playback = REEL_PAUSED;
    REEL_TRY(played(set, reel_rig_create(set->animator, document, &set->rig)));
    for (size_t i = 0; i < reel_sequence_count(document); i++) {
        REEL_TRY(choose_sequence(set, i));
        REEL_TRY(
            played(set, reel_player_create(set->animator, set->rig, reel_sequence_at(document, i),
                                           &paused, &set->player)));
        REEL_TRY(visit_frames(set, note_what_moves));
        REEL_TRY(record_clip(set));
        REEL_TRY(played(set, reel_player_destroy(set->animator, set->player)));
    }
    return REEL_OK;
}

reel_status reel_bake_frames(reel_baker *baker)
{
    stage set = {.baker = baker};
    reel_animator_desc desc = reel_animator_defaults();
    desc.allocator = baker->allocator;
    REEL_TRY(reel_animator_create(&desc, &set.animator, baker->error));
    const reel_status status = bake_sequences(&set);
    reel_animator_destroy(set.animator);
    return status;
}
