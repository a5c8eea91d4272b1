/* Plays the clips into curves: on each frame, and on both sides of each place where they may jump.
 *
 * A flush costs the whole rig, however little moves. So clips that share no property are played at
 * once, as a batch, and a thousand objects with an action each cost a thousand and not a million.
 */
#include "formats/bake/bake.h"

#include <reel/player.h>

#include <math.h>

typedef enum side {
    BEFORE,
    AT,
    AFTER,
    SIDES
} side;

/* One clip, while it is played. */
typedef struct recording {
    reel_baked_clip *clip;
    reel_time_set jumps; /* Its survey's. */
    reel_player player;
    size_t frame, jump; /* The next of each. */
    /* The instant that it is at. Without a jump, all three times are the same. */
    reel_ticks times[SIDES];
    bool is_frame;
    size_t width;           /* The floats of all its curves together, */
    float *samples;         /* for each side. */
    struct recording *next; /* In its batch. */
} recording;

typedef struct recorder {
    reel_baker *baker;
    reel_animator *animator;
    reel_rig rig;
    double frames_done, frames_in_all; /* For the progress report. */
} recorder;

static bool played(const recorder *self, reel_status status)
{
    if (status != REEL_OK)
        reel_refuse(self->baker->place, status, "%s", reel_animator_message(self->animator));
    return reel_ok(self->baker->place);
}

static void read_curve(const recorder *self, const char *clip, const reel_baked_curve *curve,
                       float *floats)
{
    const reel_place *place = self->baker->place;
    const reel_value *base = &curve->desc.value;
    bool is_on = false;
    const bool is_bool = base->type == REEL_TYPE_BOOL;
    played(self, reel_rig_get(self->animator, self->rig, curve->target, curve->desc.name,
                              is_bool ? (void *)&is_on : floats,
                              is_bool ? sizeof is_on : base->count * sizeof(float)));
    if (is_bool)
        *floats = is_on;
    for (size_t i = 0; i < base->count && reel_ok(place); i++)
        if (!isfinite(floats[i]))
            reel_refuse(
                place, REEL_ERROR_LIMIT,
                "sequence \"%.100s\" takes the %.100s of \"%.100s\" beyond what a float holds",
                clip, curve->desc.name, curve->target);
    if (curve->is_rotation && base->type != REEL_TYPE_QUAT)
        reel_rotation_from_euler((const float[]){floats[0], floats[1], floats[2]},
                                 curve->desc.euler, floats);
    if (curve->is_rotation)
        reel_rotation_normalize(floats);
}

static bool has_side(const recording *take, side which)
{
    return which == AT || take->times[which] != take->times[AT];
}

static float *samples_of(const recording *take, side which)
{
    return take->samples + (has_side(take, which) ? which : AT) * take->width;
}

static void sample_side(const recorder *self, const recording *batch, side which)
{
    bool has_any = false;
    for (const recording *take = batch; take; take = take->next)
        if (has_side(take, which))
            has_any =
                played(self, reel_player_seek(self->animator, take->player, take->times[which]));
    if (!has_any || !played(self, reel_animator_flush(self->animator, REEL_NO_BUDGET)))
        return;
    for (const recording *take = batch; take; take = take->next) {
        float *floats = samples_of(take, which);
        for (size_t i = 0; i < take->clip->curves.count && has_side(take, which); i++) {
            read_curve(self, take->clip->name, &take->clip->curves.items[i], floats);
            floats += take->clip->curves.items[i].components;
        }
    }
}

/* The next frame, or a jump that comes before it. Jumps that lie very close are one. */
static void find_next_instant(recording *take, reel_ratio rate)
{
    const reel_baked_clip *clip = take->clip;
    const reel_ticks *jumps = take->jumps.items;
    const reel_ticks frame = take->frame + 1 < clip->frame_count
                                 ? clip->from + reel_ticks_from_frames((int64_t)take->frame, rate)
                                 : clip->to;
    take->times[BEFORE] = take->times[AT] = take->times[AFTER] = frame;
    take->is_frame = true;
    while (take->jump < take->jumps.count && jumps[take->jump] < clip->from)
        take->jump++;
    if (take->jump == take->jumps.count || jumps[take->jump] > frame + REEL_BESIDE_JUMP)
        return;
    const reel_ticks first = jumps[take->jump];
    reel_ticks last = first;
    while (take->jump < take->jumps.count && jumps[take->jump] <= last + 2 * REEL_BESIDE_JUMP &&
           jumps[take->jump] < first + 8 * REEL_BESIDE_JUMP)
        last = jumps[take->jump++];
    take->is_frame = frame <= last + REEL_BESIDE_JUMP;
    take->times[BEFORE] =
        first - REEL_BESIDE_JUMP > clip->from ? first - REEL_BESIDE_JUMP : clip->from;
    take->times[AT] = take->is_frame ? frame : last;
    take->times[AFTER] = last + REEL_BESIDE_JUMP < clip->to ? last + REEL_BESIDE_JUMP : clip->to;
}

static void report_frames(recorder *self, size_t count)
{
    const reel_baker *baker = self->baker;
    const reel_progress *progress = &baker->desc.progress;
    self->frames_done += (double)count;
    if (count > 0 && progress->report && reel_ok(baker->place) &&
        !progress->report(progress->context, self->frames_done / self->frames_in_all))
        reel_refuse(baker->place, REEL_ERROR_IO, "baking was cancelled");
}

static void keep_instant(recorder *self, recording *take)
{
    reel_baked_clip *clip = take->clip;
    for (size_t i = 0, offset = 0; i < clip->curves.count && reel_ok(self->baker->place); i++) {
        float *const values[SIDES] = {samples_of(take, BEFORE) + offset,
                                      samples_of(take, AT) + offset,
                                      samples_of(take, AFTER) + offset};
        reel_bake_add_keys(self->baker, &clip->curves.items[i], take->times[AT] - clip->from,
                           take->is_frame, values);
        offset += clip->curves.items[i].components;
    }
    take->frame += take->is_frame;
    report_frames(self, take->is_frame);
}

static void record_batch(recorder *self, recording *batch)
{
    reel_player_desc paused = reel_player_defaults();
    paused.playback = REEL_PAUSED;
    for (recording *take = batch; take && reel_ok(self->baker->place); take = take->next)
        played(self, reel_player_create(self->animator, self->rig, take->clip->sequence, &paused,
                                        &take->player));
    while (batch && reel_ok(self->baker->place)) {
        for (recording *take = batch; take; take = take->next)
            find_next_instant(take, self->baker->desc.rate);
        for (side which = BEFORE; which < SIDES; which++)
            sample_side(self, batch, which);
        for (recording **link = &batch; *link;) {
            recording *take = *link;
            keep_instant(self, take);
            if (take->frame < take->clip->frame_count) {
                link = &take->next;
                continue;
            }
            played(self, reel_player_destroy(self->animator, take->player));
            *link = take->next;
        }
    }
}

static void add_curve(const reel_baker *baker, recording *take, reel_property property)
{
    reel_baked_curve curve = {.property = property};
    const reel_target target = reel_bake_describe(baker, property, &curve.desc);
    const size_t node = reel_node_index(baker->document, target);
    reel_target_desc owner = reel_target_defaults();
    (void)reel_target_get(baker->document, target, &owner);
    curve.target = owner.name;
    curve.is_rotation =
        curve.desc.value.type == REEL_TYPE_QUAT ||
        (node != SIZE_MAX && baker->nodes[node].parts[REEL_TRS_ROTATION].id == property.id);
    curve.components = curve.is_rotation ? 4 : curve.desc.value.count;
    take->width += curve.components;
    reel_allocated(baker->place, REEL_ARRAY_PUSH(baker->allocator, &take->clip->curves, curve));
}

static void prepare(const reel_baker *baker, recording *take, const reel_survey *survey,
                    reel_property_filter *is_wanted, const void *context)
{
    for (size_t i = 0; i < survey->properties.count; i++)
        if (is_wanted(context, survey->properties.items[i]))
            add_curve(baker, take, survey->properties.items[i]);
    if (take->width == 0)
        return;
    take->samples = reel_scratch(baker->place, SIDES * take->width, sizeof *take->samples);
    if (baker->desc.format != REEL_BAKE_BVH)
        take->jumps = survey->jumps;
    if (survey->is_incomplete)
        reel_bake_warn(baker,
                       "sequence \"%.100s\" has too many keys and jumps to follow, so some "
                       "jumps may become ramps",
                       take->clip->name);
    reel_bake_warn_of_missed_keys(baker, take->clip, &survey->keys);
}

/* The first batch after all that have one of the clip's properties. `taken` maps a property's id to
 * the last such batch. */
static uint32_t choose_batch(const reel_baker *baker, const reel_survey *survey, reel_table *taken)
{
    uint32_t batch = 0;
    for (size_t i = 0; i < survey->properties.count; i++) {
        uint32_t last;
        if (!reel_table_find(taken, survey->properties.items[i].id, &last))
            continue;
        reel_table_remove(taken, survey->properties.items[i].id, last);
        batch = last >= batch ? last + 1 : batch;
    }
    for (size_t i = 0; i < survey->properties.count; i++)
        reel_allocated(baker->place, reel_table_insert(baker->allocator, taken,
                                                       survey->properties.items[i].id, batch));
    return batch;
}

static void open_rig(recorder *self)
{
    const reel_baker *baker = self->baker;
    reel_animator_desc desc = reel_animator_defaults();
    reel_error error;
    desc.allocator = *baker->allocator;
    if (reel_animator_create(&desc, &self->animator, &error) != REEL_OK)
        reel_refuse(baker->place, error.status, "%s", error.message);
    else
        played(self, reel_rig_create(self->animator, baker->document, &self->rig));
}

void reel_bake_record(reel_baker *baker, reel_property_filter *is_wanted, const void *context)
{
    const size_t count = baker->clip_count;
    recorder self = {.baker = baker};
    for (size_t i = 0; i < count; i++)
        self.frames_in_all += (double)baker->clips[i].frame_count;
    recording *takes = reel_scratch(baker->place, count, sizeof *takes);
    /* A clip that plays alone has the batch of its own index, after the shared ones. */
    recording **batches = reel_scratch(baker->place, 2 * count, sizeof(recording *));
    reel_table taken = {0};
    for (size_t i = 0; i < count && reel_ok(baker->place); i++) {
        const reel_survey *survey = reel_bake_survey(baker, baker->clips[i].sequence);
        takes[i].clip = &baker->clips[i];
        if (survey)
            prepare(baker, &takes[i], survey, is_wanted, context);
        if (!survey || takes[i].width == 0) {
            report_frames(&self, baker->clips[i].frame_count);
            continue;
        }
        const size_t batch =
            survey->needs_own_rig ? count + i : choose_batch(baker, survey, &taken);
        takes[i].next = batches[batch];
        batches[batch] = &takes[i];
    }
    reel_table_release(baker->allocator, &taken);
    if (reel_ok(baker->place))
        open_rig(&self);
    for (size_t i = 0; i < 2 * count && reel_ok(baker->place); i++)
        record_batch(&self, batches[i]);
    reel_animator_destroy(self.animator);
}
