/* Plays a sequence into curves: on each frame, and on both sides of each place where it may jump.
 */
#include "formats/bake/bake.h"

#include <math.h>

enum {
    MAX_FRAMES = 1 << 22, /* Beyond about this many, glTF's float times run together. */
    /* How far beside a jump its sides are sampled: more than nesting can round its time by, and far
     * too little for a smooth curve to move. It is a tenth of a microsecond. */
    BESIDE = 64
};

/* A change within BESIDE that is smaller than this share of the value is not a jump. */
#define LEAST_JUMP 1e-4F

typedef struct recorder {
    reel_baker *baker;
    reel_player player;
    const char *name;
    reel_ticks from, to;
    size_t width; /* The floats of all curves together. */
    size_t bytes; /* Of all their keys. */
} recorder;

/* Where the curves are sampled at one go. Without a jump, all three times are the same. */
typedef struct instant {
    reel_ticks before, at, after;
    bool is_frame;
} instant;

static bool played(const reel_baker *baker, reel_status status)
{
    if (status != REEL_OK)
        reel_refuse(baker->place, status, "%s", reel_animator_message(baker->animator));
    return reel_ok(baker->place);
}

static recorder recorder_of(const reel_baker *baker, reel_sequence sequence)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    (void)reel_sequence_get(baker->document, sequence, &desc);
    const reel_ticks to = baker->desc.to < desc.duration ? baker->desc.to : desc.duration;
    return (recorder){
        .name = desc.name, .from = baker->desc.from < to ? baker->desc.from : to, .to = to};
}

static float nearest_seconds(reel_ticks time)
{
    return (float)reel_ticks_to_seconds(time);
}

size_t reel_bake_frame_count(const reel_baker *baker, reel_sequence sequence)
{
    const recorder range = recorder_of(baker, sequence);
    const reel_ticks length = range.to - range.from;
    const reel_ratio rate = baker->desc.rate;
    const double frames = ceil(reel_ticks_to_seconds(length) * rate.numerator / rate.denominator);
    if (frames >= MAX_FRAMES || rate.numerator / rate.denominator >= REEL_TICKS_PER_SECOND) {
        reel_refuse(baker->place, REEL_ERROR_LIMIT,
                    "sequence \"%.100s\" has %.0f frames at this rate, and a file's times cannot "
                    "tell them apart",
                    range.name, frames);
        return 1;
    }
    const bool ends_on_the_frame_before =
        frames > 0 && nearest_seconds(reel_ticks_from_frames((int64_t)frames - 1, rate)) >=
                          nearest_seconds(length);
    return (size_t)frames + !ends_on_the_frame_before;
}

static void read_curve(const recorder *self, const reel_baked_curve *curve, float *floats)
{
    const reel_baker *baker = self->baker;
    const reel_value *base = &curve->desc.value;
    bool is_on = false;
    const bool is_bool = base->type == REEL_TYPE_BOOL;
    played(baker, reel_rig_get(baker->animator, baker->rig, curve->target, curve->desc.name,
                               is_bool ? (void *)&is_on : floats,
                               is_bool ? sizeof is_on : base->count * sizeof(float)));
    if (is_bool)
        *floats = is_on;
    for (size_t i = 0; i < base->count && reel_ok(baker->place); i++)
        if (!isfinite(floats[i]))
            reel_refuse(
                baker->place, REEL_ERROR_LIMIT,
                "sequence \"%.100s\" takes the %.100s of \"%.100s\" beyond what a float holds",
                self->name, curve->desc.name, curve->target);
    if (curve->is_rotation && base->type != REEL_TYPE_QUAT)
        reel_rotation_from_euler((const float[]){floats[0], floats[1], floats[2]},
                                 curve->desc.euler, floats);
    if (curve->is_rotation)
        reel_rotation_normalize(floats);
}

static void sample(const recorder *self, reel_ticks time, float *floats)
{
    const reel_baker *baker = self->baker;
    if (!played(baker, reel_player_seek(baker->animator, self->player, time)) ||
        !played(baker, reel_animator_flush(baker->animator, REEL_NO_BUDGET)))
        return;
    for (size_t i = 0; i < baker->curves.count; i++) {
        read_curve(self, &baker->curves.items[i], floats);
        floats += baker->curves.items[i].components;
    }
}

/* The value of the key so many from the end, or NULL. */
static float *value_from_end(const reel_baked_curve *curve, size_t distance)
{
    return curve->times.count < distance
               ? NULL
               : curve->values.items + curve->values.count - distance * curve->components;
}

static bool differ(const reel_baked_curve *curve, const float *a, const float *b, float share)
{
    for (size_t i = 0; i < curve->components; i++)
        if (fabsf(a[i] - b[i]) > share * fmaxf(1, fabsf(a[i])))
            return true;
    return false;
}

static void append_key(recorder *self, reel_baked_curve *curve, float time, const float *value)
{
    const reel_place *place = self->baker->place;
    self->bytes += (curve->components + 1) * sizeof(float);
    if (self->bytes > UINT32_MAX)
        reel_refuse(place, REEL_ERROR_LIMIT,
                    "sequence \"%.100s\" comes to more than 4 GiB; bake at a lower rate",
                    self->name);
    if (!REEL_RESERVE(place, &curve->times, curve->times.count + 1) ||
        !REEL_RESERVE(place, &curve->values, curve->values.count + curve->components))
        return;
    curve->times.items[curve->times.count++] = time;
    memcpy(curve->values.items + curve->values.count, value, curve->components * sizeof(float));
    curve->values.count += curve->components;
}

static void add_key(recorder *self, reel_baked_curve *curve, float time, const float *value,
                    bool is_jump)
{
    float *last = value_from_end(curve, 1);
    const float *last_but_one = value_from_end(curve, 2);
    const bool changes = last && differ(curve, last, value, 0);
    curve->jumps |= changes && is_jump;
    curve->moves_smoothly |= changes && !is_jump;
    if (last && time <= curve->times.items[curve->times.count - 1])
        memcpy(last, value, curve->components * sizeof(float));
    else if (!changes && last_but_one && !differ(curve, last_but_one, last, 0))
        curve->times.items[curve->times.count - 1] = time;
    else
        append_key(self, curve, time, value);
}

/* Some players blend rotations without choosing the short way, so neighbours share a side. */
static void turn_toward(const float *previous, float xyzw[4])
{
    float dot = 0;
    for (size_t i = 0; previous && i < 4; i++)
        dot += xyzw[i] * previous[i];
    for (size_t i = 0; i < 4 && dot < 0; i++)
        xyzw[i] = -xyzw[i];
}

/* glTF's times must rise, so a jump takes one step of a float. That step lies clear of the exact
 * time, where a player then finds the value that the sequence has. */
static void add_keys(recorder *self, reel_baked_curve *curve, instant now, float *before, float *at,
                     float *after)
{
    const float *last = value_from_end(curve, 1);
    if (curve->is_rotation) {
        turn_toward(last, before);
        turn_toward(before, at);
        turn_toward(at, after);
    }
    const bool was_still = last && !differ(curve, last, before, 0);
    const bool jumps_before = differ(curve, before, at, was_still ? 0 : LEAST_JUMP);
    const bool jumps_after = differ(curve, at, after, LEAST_JUMP);
    const double exact = reel_ticks_to_seconds(now.at - self->from);
    const float nearest = (float)exact;
    if (jumps_before) {
        const float below = nearest > exact ? nextafterf(nearest, 0) : nearest;
        add_key(self, curve, nextafterf(below, 0), before, false);
        add_key(self, curve, below, at, true);
    }
    if (jumps_after) {
        const float above = nearest < exact ? nextafterf(nearest, INFINITY) : nearest;
        add_key(self, curve, above, at, false);
        add_key(self, curve, fmaxf(nextafterf(above, INFINITY), nearest_seconds(BESIDE)), after,
                true);
    }
    if (now.is_frame && !jumps_before && !jumps_after)
        add_key(self, curve, nearest, at, false);
}

static void record_instant(recorder *self, instant now)
{
    reel_baker *baker = self->baker;
    float *at = baker->samples.items;
    float *before = now.before < now.at ? at + self->width : at;
    float *after = now.after > now.at ? at + 2 * self->width : at;
    if (before != at)
        sample(self, now.before, before);
    sample(self, now.at, at);
    if (after != at)
        sample(self, now.after, after);
    for (size_t i = 0, offset = 0; i < baker->curves.count && reel_ok(baker->place); i++) {
        reel_baked_curve *curve = &baker->curves.items[i];
        if (baker->desc.format == REEL_BAKE_BVH)
            append_key(self, curve, nearest_seconds(now.at - self->from), at + offset);
        else
            add_keys(self, curve, now, before + offset, at + offset, after + offset);
        offset += curve->components;
    }
}

/* Takes the next jump, with those that lie so close that they are one. */
static instant take_jumps(const recorder *self, const reel_time_set *jumps, size_t *next,
                          reel_ticks frame)
{
    const reel_ticks first = jumps->items[*next];
    reel_ticks last = first;
    while (*next < jumps->count && jumps->items[*next] <= last + 2 * BESIDE &&
           jumps->items[*next] < first + 8 * BESIDE)
        last = jumps->items[(*next)++];
    const bool is_frame = frame <= last + BESIDE;
    return (instant){first - BESIDE > self->from ? first - BESIDE : self->from,
                     is_frame ? frame : last, last + BESIDE < self->to ? last + BESIDE : self->to,
                     is_frame};
}

static void report_frame(reel_baker *baker)
{
    const reel_progress *progress = &baker->desc.progress;
    baker->frames_done++;
    if (progress->report && reel_ok(baker->place) &&
        !progress->report(progress->context, baker->frames_done / baker->frames_in_all))
        reel_refuse(baker->place, REEL_ERROR_IO, "baking was cancelled");
}

static void record_frames(recorder *self, const reel_time_set *jumps, size_t frame_count)
{
    reel_baker *baker = self->baker;
    size_t next = baker->desc.format == REEL_BAKE_BVH ? jumps->count : 0;
    while (next < jumps->count && jumps->items[next] < self->from)
        next++;
    for (size_t frame = 0; frame < frame_count && reel_ok(baker->place);) {
        const reel_ticks time =
            frame + 1 < frame_count
                ? self->from + reel_ticks_from_frames((int64_t)frame, baker->desc.rate)
                : self->to;
        const instant now = next < jumps->count && jumps->items[next] <= time + BESIDE
                                ? take_jumps(self, jumps, &next, time)
                                : (instant){time, time, time, true};
        if (baker->curves.count > 0)
            record_instant(self, now);
        if (now.is_frame)
            report_frame(baker);
        frame += now.is_frame;
    }
}

static void add_curve(recorder *self, reel_property property)
{
    reel_baker *baker = self->baker;
    const reel_target target = reel_property_target(baker->document, property);
    const size_t node = reel_node_index(baker->document, target);
    reel_target_desc owner = reel_target_defaults();
    reel_baked_curve curve = {.property = property, .desc = reel_property_defaults()};
    (void)reel_target_get(baker->document, target, &owner);
    (void)reel_property_get(baker->document, property, &curve.desc);
    curve.target = owner.name;
    curve.is_rotation =
        curve.desc.value.type == REEL_TYPE_QUAT ||
        (node != SIZE_MAX && baker->nodes[node].parts[REEL_TRS_ROTATION].id == property.id);
    curve.components = curve.is_rotation ? 4 : curve.desc.value.count;
    self->width += curve.components;
    reel_allocated(baker->place, REEL_ARRAY_PUSH(baker->allocator, &baker->curves, curve));
}

static bool start_player(recorder *self, reel_sequence sequence)
{
    reel_baker *baker = self->baker;
    if (!baker->animator) {
        reel_animator_desc desc = reel_animator_defaults();
        reel_error error;
        desc.allocator = *baker->allocator;
        if (reel_animator_create(&desc, &baker->animator, &error) != REEL_OK)
            reel_refuse(baker->place, error.status, "%s", error.message);
        else
            played(baker, reel_rig_create(baker->animator, baker->document, &baker->rig));
    }
    reel_player_desc paused = reel_player_defaults();
    paused.playback = REEL_PAUSED;
    return reel_ok(baker->place) &&
           played(baker, reel_player_create(baker->animator, baker->rig, sequence, &paused,
                                            &self->player));
}

void reel_bake_record(reel_baker *baker, reel_sequence sequence, reel_property_filter *is_wanted,
                      const void *context)
{
    recorder self = recorder_of(baker, sequence);
    self.baker = baker;
    reel_bake_release_curves(baker);
    const reel_survey *survey = reel_bake_survey(baker, sequence);
    for (size_t i = 0; survey && i < survey->properties.count; i++)
        if (is_wanted(context, survey->properties.items[i]))
            add_curve(&self, survey->properties.items[i]);
    if (!survey || !REEL_RESERVE(baker->place, &baker->samples, 3 * self.width) ||
        !start_player(&self, sequence))
        return;
    if (baker->curves.count > 0 && survey->is_incomplete)
        reel_bake_warn(baker,
                       "sequence \"%.100s\" has too many keys and jumps to follow, so some "
                       "jumps may become ramps",
                       self.name);
    if (baker->curves.count > 0)
        reel_bake_warn_of_missed_keys(baker, self.name, &survey->keys, self.from, self.to);
    record_frames(&self, &survey->jumps, reel_bake_frame_count(baker, sequence));
    played(baker, reel_player_destroy(baker->animator, self.player));
}

void reel_bake_release_curves(reel_baker *baker)
{
    for (size_t i = 0; i < baker->curves.count; i++) {
        REEL_ARRAY_RELEASE(baker->allocator, &baker->curves.items[i].times);
        REEL_ARRAY_RELEASE(baker->allocator, &baker->curves.items[i].values);
    }
    REEL_ARRAY_RELEASE(baker->allocator, &baker->curves);
    REEL_ARRAY_RELEASE(baker->allocator, &baker->samples);
}
