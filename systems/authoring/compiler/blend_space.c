/* Compiles a blend space: its clips' places, and the knots at which their times meet. */
#include "systems/authoring/compiler/builder.h"
#include "systems/compiled/bump.h"
#include "systems/time/exact.h"

enum {
    MOST_SYNC_MARKERS = 64
};

typedef struct sync_markers {
    uint32_t count;
    reel_marker items[MOST_SYNC_MARKERS + 1];
} sync_markers;

/* A space that is being made. */
typedef struct draft {
    reel_builder *builder;
    uint32_t count;
    const reel_placed_section *sections[REEL_BLEND_CLIPS_MAX];
    sync_markers leading; /* the first clip's that has any */
    reel_blend_clip *clips;
    reel_marker *knots;
    reel_ticks *times;
} draft;

#define REFUSE(space, object, ...) \
    REEL_REFUSE_ARGUMENT((space)->builder->document, object, __VA_ARGS__)

static const reel_object *clip_of(const draft *space, uint32_t clip)
{
    return reel_object_of(space->builder->document, space->sections[clip]->desc->sequence.id);
}

static reel_status check_section(const draft *space, const reel_placed_section *placed)
{
    const reel_section_desc *desc = placed->desc;
    const reel_sequence_desc *whole = REEL_DESC(sequence, space->builder->sequence);
    const struct {
        bool is_wrong;
        const char *what;
    } faults[] = {
        {placed->start != 0 || desc->end != REEL_SEQUENCE_END || desc->head != 0,
         "a start or an end"},
        {desc->weight != 1 || reel_keys_count(placed->object->channels[REEL_CHANNEL_WEIGHTS]) > 0 ||
             desc->ease_in.duration > 0 || desc->ease_out.duration > 0 || desc->mask.id != 0 ||
             reel_placed_track(placed)->cross_fade,
         "a weight, a ramp, a cross-fade or a mask"},
        {desc->blend != REEL_BLEND_ABSOLUTE || desc->bias != REEL_DEFAULT_BIAS ||
             desc->layer != 0 || desc->keep,
         "a blend, a bias, a layer or `keep`"},
        {desc->loop == REEL_LOOP_PING_PONG || desc->speed.numerator <= 0 ||
             reel_keys_count(placed->object->channels[REEL_CHANNEL_TIME_WARP]) > 0,
         "a ping-pong, a time warp or a speed that is not above zero"},
        {desc->offset != 0 && whole->sync == REEL_SYNC_MARKERS, "an offset, as markers align it"},
        {desc->position[1] != 0 && whole->dimensions == 1, "a second coordinate in one dimension"}};
    for (size_t at = 0; at < sizeof faults / sizeof *faults; at++)
        if (faults[at].is_wrong)
            return REFUSE(space, placed->object, "a clip of a blend space cannot have %s",
                          faults[at].what);
    for (uint32_t at = 0; at < space->count; at++)
        if (space->sections[at]->desc->position[0] == desc->position[0] &&
            space->sections[at]->desc->position[1] == desc->position[1])
            return REFUSE(space, placed->object, "it has the same position as clip \"%.60s\"",
                          REEL_DESC(sequence, clip_of(space, at))->name);
    return REEL_OK;
}

static bool has_markers(const reel_object *sequence)
{
    return reel_keys_count(sequence->channels[REEL_CHANNEL_MAIN]) > 0 &&
           REEL_DESC(sequence, sequence)->duration > 0;
}

/* The name of a marker in a clip's cycle, or NULL for one outside it. */
static const char *name_in_cycle(const reel_object *sequence, uint32_t index)
{
    const reel_marker marker = reel_marker_of(sequence, index);
    return marker.time >= 0 && marker.time < REEL_DESC(sequence, sequence)->duration ? marker.name
                                                                                     : NULL;
}

/* Whether every clip that has markers has one of this name. Equal names have one address. */
static bool is_shared(const draft *space, const char *name)
{
    for (uint32_t clip = 0; name && clip < space->count; clip++) {
        const reel_object *sequence = clip_of(space, clip);
        bool has_it = !has_markers(sequence);
        for (uint32_t i = 0; !has_it && i < sequence->channels[REEL_CHANNEL_MAIN]->count; i++)
            has_it = name_in_cycle(sequence, i) == name;
        if (!has_it)
            return false;
    }
    return name != NULL;
}

static reel_status list_markers(const draft *space, uint32_t clip, sync_markers *markers)
{
    const reel_object *sequence = clip_of(space, clip);
    markers->count = 0;
    for (uint32_t i = 0; i < sequence->channels[REEL_CHANNEL_MAIN]->count; i++) {
        if (!is_shared(space, name_in_cycle(sequence, i)))
            continue;
        if (markers->count == MOST_SYNC_MARKERS)
            return REEL_REFUSE(
                space->builder->document, space->sections[clip]->object, REEL_ERROR_LIMIT,
                "its clip has more than %d markers to keep in phase", MOST_SYNC_MARKERS);
        markers->items[markers->count++] = reel_marker_of(sequence, i);
    }
    return REEL_OK;
}

/* Writes a clip's times at the leading markers, going round from the first that lets all agree. */
static reel_status align(const draft *space, uint32_t clip, reel_ticks *times)
{
    const reel_sequence_desc *desc = REEL_DESC(sequence, clip_of(space, clip));
    const uint32_t count = space->leading.count;
    sync_markers own;
    REEL_TRY(list_markers(space, clip, &own));
    for (uint32_t first = 0; own.count == count && first < count; first++) {
        bool agrees = true;
        for (uint32_t at = 0; at <= count; at++) {
            const reel_marker *marker = &own.items[(first + at) % count];
            agrees &= marker->name == space->leading.items[at % count].name;
            times[at] = marker->time + (first + at < count ? 0 : desc->duration);
        }
        if (agrees)
            return REEL_OK;
    }
    return REFUSE(space, space->sections[clip]->object,
                  "the markers of \"%.60s\" differ in number or in order from the other clips'",
                  desc->name);
}

/* Each knot lies at the mean of the shares of their cycles at which the clips reach it. */
static reel_status place_knots(const draft *space, uint32_t segments)
{
    const reel_ticks duration = space->builder->duration;
    reel_wide sums[MOST_SYNC_MARKERS + 1] = {0};
    uint32_t marked = 0;
    for (uint32_t clip = 0; space->leading.count > 0 && clip < space->count; clip++) {
        reel_ticks *times = space->times + (size_t)clip * (segments + 1);
        if (!has_markers(clip_of(space, clip)))
            continue;
        REEL_TRY(align(space, clip, times));
        for (uint32_t at = 0; at <= segments; at++)
            sums[at] += reel_divide_nearest((reel_wide)(times[at] - times[0]) * duration,
                                            times[segments] - times[0]);
        marked++;
    }
    for (uint32_t at = 0; at <= segments; at++) {
        space->knots[at] = marked == 0
                               ? (reel_marker){at * duration, NULL}
                               : (reel_marker){(reel_ticks)reel_divide_nearest(sums[at], marked),
                                               space->leading.items[at % segments].name};
        if (at > 0 && space->knots[at].time <= space->knots[at - 1].time)
            return REFUSE(space, space->builder->sequence,
                          "two markers that keep its clips in phase fall on one tick");
    }
    return REEL_OK;
}

static void place_clip(const draft *space, const reel_blend_space *made, uint32_t clip)
{
    const reel_section_desc *desc = space->sections[clip]->desc;
    const reel_object *sequence = clip_of(space, clip);
    const reel_ticks duration = REEL_DESC(sequence, sequence)->duration;
    const reel_wide cycle =
        reel_divide_nearest((reel_wide)duration * desc->speed.denominator, desc->speed.numerator);
    reel_ticks *times = space->times + (size_t)clip * (made->segment_count + 1);
    const bool is_aligned = space->leading.count > 0 && has_markers(sequence);
    for (uint32_t at = 0; !is_aligned && at <= made->segment_count; at++)
        times[at] = desc->offset +
                    (reel_ticks)reel_divide_nearest((reel_wide)made->knots[at].time * duration,
                                                    space->builder->duration);
    space->clips[clip] = (reel_blend_clip){
        .position = {desc->position[0] * made->scale[0], desc->position[1] * made->scale[1]},
        .cycle = reel_clamp_ticks(cycle, duration > 0, REEL_TICKS_MAX),
        .times = times,
        .section = {space->sections[clip]->object->id}};
}

static double scale_of(const draft *space, size_t axis)
{
    double extent = 0;
    for (uint32_t from = 0; from < space->count; from++) {
        for (uint32_t to = 0; to < space->count; to++) {
            const double apart = (double)space->sections[to]->desc->position[axis] -
                                 space->sections[from]->desc->position[axis];
            extent = apart > extent ? apart : extent;
        }
    }
    return extent > 0 ? 1 / extent : 0;
}

static reel_status gather(draft *space)
{
    const reel_builder *builder = space->builder;
    for (size_t i = 0; i < builder->sections.count; i++) {
        const reel_placed_section *placed = &builder->sections.items[i];
        if (placed->kind != REEL_ENTRY_SEQUENCE)
            continue;
        if (space->count == REEL_BLEND_CLIPS_MAX)
            return REEL_REFUSE(builder->document, builder->sequence, REEL_ERROR_LIMIT,
                               "a blend space has at most %d clips", REEL_BLEND_CLIPS_MAX);
        REEL_TRY(check_section(space, placed));
        space->sections[space->count++] = placed;
    }
    if (REEL_DESC(sequence, builder->sequence)->sync != REEL_SYNC_MARKERS)
        return REEL_OK;
    uint32_t first = 0;
    while (first < space->count && !has_markers(clip_of(space, first)))
        first++;
    if (first < space->count)
        REEL_TRY(list_markers(space, first, &space->leading));
    if (space->count > 1 && space->leading.count == 0)
        return REFUSE(
            space, builder->sequence,
            "it keeps in phase by markers, but its clips have no marker's name in common");
    return REEL_OK;
}

/* With no memory in the bump it only measures. */
static reel_blend_cell *lay_out(draft *space, uint32_t segments, reel_bump *bump)
{
    space->clips = REEL_BUMP_ARRAY(bump, reel_blend_clip, space->count);
    space->knots = REEL_BUMP_ARRAY(bump, reel_marker, segments + 1);
    space->times = REEL_BUMP_ARRAY(bump, reel_ticks, (size_t)space->count * (segments + 1));
    return REEL_BUMP_ARRAY(bump, reel_blend_cell, 2 * (size_t)space->count);
}

static reel_status make(reel_builder *builder)
{
    const reel_sequence_desc *desc = REEL_DESC(sequence, builder->sequence);
    draft space = {.builder = builder};
    REEL_TRY(gather(&space));
    const uint32_t segments = space.leading.count > 0 ? space.leading.count : 1;
    reel_bump bump = {NULL, sizeof(reel_blend_space)};
    lay_out(&space, segments, &bump);
    builder->space = reel_refcounted_create(builder->heap, bump.used, NULL);
    if (!builder->space)
        return REEL_REFUSE_MEMORY(builder->document, builder->sequence);
    bump = (reel_bump){(char *)builder->space, sizeof(reel_blend_space)};
    reel_blend_cell *cells = lay_out(&space, segments, &bump);
    REEL_TRY(place_knots(&space, segments));

    reel_blend_space *made = builder->space;
    *made = (reel_blend_space){.dimensions = desc->dimensions,
                               .clip_count = space.count,
                               .segment_count = segments,
                               .clips = space.clips,
                               .cells = cells,
                               .knots = space.knots,
                               .scale = {scale_of(&space, 0), scale_of(&space, 1)},
                               .parameters = {desc->parameters[0], desc->parameters[1]}};
    for (uint32_t clip = 0; clip < space.count; clip++)
        place_clip(&space, made, clip);
    made->cell_count = reel_triangulate(made->clips, (uint8_t)made->clip_count, cells);
    made->shares = reel_blend_space_shares(made, made->parameters);
    return REEL_OK;
}

bool reel_make_blend_space(reel_builder *builder)
{
    if (REEL_DESC(sequence, builder->sequence)->dimensions > 0)
        builder->refusal = make(builder);
    return builder->refusal == REEL_OK;
}

void reel_make_blend_clip(const reel_builder *builder, reel_entry *entry, reel_nesting *nesting)
{
    const reel_blend_space *space = builder->space;
    uint32_t clip = 0;
    while (space->clips[clip].section.id != entry->section.id)
        clip++;
    entry->weight = reel_share_of(&space->shares, clip);
    ((reel_blend_clip *)space->clips)[clip].nesting = nesting;
    nesting->space = space;
    nesting->clip = clip;
    nesting->loop = REEL_LOOP_REPEAT;
    nesting->bias = 0;
}
