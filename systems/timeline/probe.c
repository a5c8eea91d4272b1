#include "systems/timeline/probe.h"

#include "systems/clip/kernels.h"

#include <string.h>

/* A node's vector is taken as three floats, since a track may animate one of them. */
static reel_block_kind kind_of(const reel_layout_property *property)
{
    return property->kind == REEL_BLOCK_VECTOR ? REEL_BLOCK_SCALAR : property->kind;
}

/* How far apart a value's floats lie in the probe's pose. */
static uint32_t stride_of(const reel_layout_property *property)
{
    return kind_of(property) == REEL_BLOCK_SCALAR ? 1 : REEL_LANES;
}

/* Stepped values are bits, which no float register may touch. */
static void copy_floats(float *to, size_t to_stride, const float *from, size_t from_stride,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, sizeof(float));
}

static bool reserve_rows(const reel_allocator *allocator, reel_float_list *list, size_t floats)
{
    return REEL_ARRAY_RESERVE(allocator, list, floats + REEL_LANES);
}

static float *rows_of(const reel_float_list *list)
{
    const uintptr_t address = (uintptr_t)list->items;
    return list->items + (reel_align_up(address, REEL_ROW_BYTES) - address) / sizeof(float);
}

bool reel_probe_walk(const reel_allocator *allocator, reel_probe *probe,
                     const reel_revision *revision, uint32_t timeline, reel_ticks time)
{
    const reel_walk_start start = {revision, timeline, time, 1, 1};
    if (!probe->kernels)
        probe->kernels = reel_pose_kernels_for(REEL_ISA_BEST);
    probe->sampled = NULL;
    return reel_walk_run(allocator, &probe->walk, &start);
}

/* Some spawn track says that it does not exist, and none says that it does. */
static bool is_absent(const reel_walk *walk, uint32_t target)
{
    bool absent = false;
    for (uint32_t i = 0; i < walk->visits.count; i++) {
        const reel_entry *entry = walk->visits.items[i].entry;
        if ((entry->kind != REEL_ENTRY_SPAWNED && entry->kind != REEL_ENTRY_ABSENT) ||
            reel_walk_rename(walk, i, entry->target) != target)
            continue;
        if (entry->kind == REEL_ENTRY_SPAWNED)
            return false;
        absent = true;
    }
    return absent;
}

static bool reaches(const reel_probe *probe, uint32_t visit, const reel_group_channel *channel)
{
    const reel_walk *walk = &probe->walk;
    const reel_layout_property *wanted = probe->property;
    const reel_layout_property *own = &walk->revision->layout->properties[channel->property];
    if (walk->visits.items[visit].parent == REEL_NO_INDEX)
        return own == wanted;
    return own->type == wanted->type && own->count == wanted->count &&
           reel_walk_rename(walk, visit, own->target) == wanted->target &&
           strcmp(own->name, wanted->name) == 0;
}

static bool find_sources(const reel_allocator *allocator, reel_probe *probe)
{
    for (uint32_t i = 0; i < probe->walk.visits.count; i++) {
        const reel_visit *visit = &probe->walk.visits.items[i];
        if (visit->entry->kind != REEL_ENTRY_VALUES)
            continue;
        const reel_group *group = visit->entry->group;
        for (uint32_t c = 0; c < group->channel_count; c++) {
            const reel_probe_source source = {visit, &group->channels[c], 0};
            if (reaches(probe, i, source.channel) &&
                !REEL_ARRAY_PUSH(allocator, &probe->sources, source))
                return false;
        }
    }
    return true;
}

static bool in_lower_layer(const reel_probe_source *a, const reel_probe_source *b)
{
    if (a->visit->stage != b->visit->stage)
        return a->visit->stage < b->visit->stage;
    return a->visit->bias < b->visit->bias;
}

/* One property has few sources, and they come nearly in order. */
static void sort_into_layers(reel_probe_source *sources, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const reel_probe_source moved = sources[i];
        size_t place = i;
        for (; place > 0 && in_lower_layer(&moved, &sources[place - 1]); place--)
            sources[place] = sources[place - 1];
        sources[place] = moved;
    }
}

/* The floats of the probe's pose that a source covers, from `*first`, and not counting gaps. */
static uint32_t stretch_of(const reel_probe *probe, const reel_probe_source *source,
                           uint32_t *first)
{
    const bool scalar = kind_of(probe->property) == REEL_BLOCK_SCALAR;
    *first = reel_channel_component(probe->walk.revision->layout, source->channel);
    return scalar ? source->channel->component_count : (uint32_t)probe->property->kind;
}

static size_t whole_rows(const reel_probe *probe, size_t floats)
{
    return reel_align_up(floats * stride_of(probe->property), REEL_LANES);
}

/* Copies a source's lanes out of its group's samples, to the lanes that they have in the pose. */
static bool sample_source(const reel_allocator *allocator, reel_probe *probe,
                          const reel_probe_source *source)
{
    const reel_visit *visit = source->visit;
    const reel_group *group = visit->entry->group;
    if (probe->sampled != visit) {
        if (!reserve_rows(allocator, &probe->group_rows, group->sample_floats))
            return false;
        reel_sample_kernel_for(probe->kernels->isa)(
            group, reel_entry_time(visit->entry, visit->time), rows_of(&probe->group_rows));
        probe->sampled = visit;
    }
    const uint32_t channel = (uint32_t)(source->channel - group->channels);
    const bool scalar = source->channel->kind == REEL_BLOCK_SCALAR;
    uint32_t first = 0;
    const uint32_t count = stretch_of(probe, source, &first);
    float *rows = rows_of(&probe->source_rows) + source->samples + first % REEL_LANES;
    for (uint32_t c = 0; c < count; c++) {
        const uint32_t offset = scalar ? reel_group_source(group, channel, c)
                                       : reel_group_source(group, channel, 0) + c * REEL_LANES;
        copy_floats(rows + c * stride_of(probe->property), 1, rows_of(&probe->group_rows) + offset,
                    1, 1);
    }
    return true;
}

static bool sample_sources(const reel_allocator *allocator, reel_probe *probe)
{
    size_t floats = 0;
    for (size_t i = 0; i < probe->sources.count; i++) {
        uint32_t first = 0;
        const uint32_t count = stretch_of(probe, &probe->sources.items[i], &first);
        probe->sources.items[i].samples = floats;
        floats += whole_rows(probe, first % REEL_LANES + count);
    }
    if (!reserve_rows(allocator, &probe->source_rows, floats))
        return false;
    memset(rows_of(&probe->source_rows), 0, floats * sizeof(float));
    for (size_t i = 0; i < probe->sources.count; i++)
        if (!sample_source(allocator, probe, &probe->sources.items[i]))
            return false;
    return true;
}

static void set_base(reel_probe *probe, const float *value, size_t stride)
{
    float *base = probe->canvas.pose + probe->canvas.pose_floats;
    copy_floats(base, stride_of(probe->property), value, stride,
                reel_probe_value_floats(probe->property));
    memcpy(probe->canvas.pose, base, probe->canvas.pose_floats * sizeof(float));
}

bool reel_probe_select(const reel_allocator *allocator, reel_probe *probe, uint32_t property)
{
    const reel_layout *layout = probe->walk.revision->layout;
    probe->property = &layout->properties[property];
    probe->sources.count = 0;
    probe->absent = is_absent(&probe->walk, probe->property->target);
    if (!probe->absent && !find_sources(allocator, probe))
        return false;
    sort_into_layers(probe->sources.items, probe->sources.count);

    const size_t floats = whole_rows(probe, reel_probe_value_floats(probe->property));
    if (!sample_sources(allocator, probe) ||
        !reserve_rows(allocator, &probe->canvas_rows, (2 + REEL_WORKSPACE_POSES) * floats))
        return false;
    float *rows = rows_of(&probe->canvas_rows);
    probe->canvas = (reel_blend_buffers){.pose = rows,
                                         .base = rows + floats,
                                         .workspace = rows + 2 * floats,
                                         .pose_floats = (uint32_t)floats};
    memset(rows, 0, (2 + REEL_WORKSPACE_POSES) * floats * sizeof(float));
    set_base(probe, layout->base + probe->property->offset, probe->property->stride);
    return true;
}

void reel_probe_set_base(reel_probe *probe, const float *value)
{
    set_base(probe, value, 1);
}

void reel_probe_read(const reel_probe *probe, float *value)
{
    copy_floats(value, 1, probe->canvas.pose, stride_of(probe->property),
                reel_probe_value_floats(probe->property));
}

/* Takes a source through one pass, a block at a time. */
static void blend_source(reel_probe *probe, const reel_probe_source *source, reel_blend_op pass)
{
    uint32_t first = 0;
    const uint32_t count = stretch_of(probe, source, &first);
    const uint32_t end = kind_of(probe->property) == REEL_BLOCK_SCALAR ? first + count : 1;
    const uint32_t first_row = first - first % REEL_LANES;
    for (uint32_t row = first_row; row < end; row += REEL_LANES) {
        const uint32_t skipped = first > row ? first - row : 0;
        const uint32_t lanes = end - row < REEL_LANES ? end - row : REEL_LANES;
        const reel_move move = {.source = row - first_row,
                                .destination = row,
                                .source_lanes = REEL_SAME_LANES,
                                .mask = (uint8_t)((1U << lanes) - (1U << skipped)),
                                .kind = (uint8_t)kind_of(probe->property)};
        const reel_blend_input term = {.samples = rows_of(&probe->source_rows) + source->samples,
                                       .moves = &move,
                                       .move_count = 1,
                                       .weight = source->visit->weight,
                                       .blend = source->visit->blend};
        probe->kernels->blend_op(&probe->canvas, &term, pass);
    }
}

size_t reel_probe_apply_layer(reel_probe *probe, size_t first)
{
    const reel_probe_source *sources = probe->sources.items;
    size_t end = first + 1;
    while (end < probe->sources.count && !in_lower_layer(&sources[first], &sources[end]))
        end++;
    for (int pass = 0; pass < REEL_BLEND_OP_COUNT; pass++)
        for (size_t i = first; i < end; i++)
            if (sources[i].visit->weight > 0)
                blend_source(probe, &sources[i], (reel_blend_op)pass);
    return end;
}

void reel_probe_release(const reel_allocator *allocator, reel_probe *probe)
{
    reel_walk_release(allocator, &probe->walk);
    REEL_ARRAY_RELEASE(allocator, &probe->sources);
    REEL_ARRAY_RELEASE(allocator, &probe->group_rows);
    REEL_ARRAY_RELEASE(allocator, &probe->source_rows);
    REEL_ARRAY_RELEASE(allocator, &probe->canvas_rows);
}
