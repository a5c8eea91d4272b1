/* The blend system: lays each rig's contributions over its base. */
#include "systems/scene/rig.h"
#include "systems/scene/section.h"
#include "systems/stages/finder.h"
#include "systems/stages/systems.h"

/* How many moves a staged rig takes through an op before it lets the clock be read. */
enum {
    MOVES_AT_ONCE = 2000,
    MOVES_A_LOOKUP = 4
};

/* Turns contributions into inputs, leaving out those that were not sampled. */
typedef struct collector {
    reel_finder sections;
    uint64_t slice;
    bool opens_layer; /* the next input does, for one that was left out */
} collector;

static inline collector make_collector(const reel_context *context)
{
    return (collector){REEL_FINDER(reel_context_scene(context), samples), context->slice, false};
}

/* Whether it wrote an input. */
static inline bool collect(collector *from, const reel_contribution *contribution,
                           reel_blend_input *input)
{
    const reel_samples *samples = reel_finder_get(&from->sections, contribution->section);
    from->opens_layer |= contribution->opens_layer;
    if (!reel_samples_are_fresh(samples, from->slice))
        return false;
    *input = (reel_blend_input){.samples = samples->values,
                                .moves = contribution->moves,
                                .move_count = contribution->move_count,
                                .weight = samples->weight * contribution->share,
                                .blend = (reel_blend)contribution->blend,
                                .opens_layer = from->opens_layer,
                                .routed = contribution->is_routed};
    from->opens_layer = false;
    return true;
}

/* A widget's pose is one row, and inputs and the kernel would cost more than its blending. False if
 * the contribution does more than replace some lanes of that row. */
static inline bool replace_row(collector *from, const reel_contribution *only, const float *base,
                               float *pose, size_t ahead)
{
    const reel_samples *samples = reel_finder_get(&from->sections, only->section);
    if (!reel_samples_are_fresh(samples, from->slice) || samples->weight * only->share != 1 ||
        only->is_routed || only->blend != REEL_BLEND_ABSOLUTE || only->move_count != 1)
        return false;
    reel_fetch(pose, ahead);
    memcpy(pose, samples->values + only->moves->source, REEL_ROW_BYTES);
    for (unsigned others = ~(unsigned)only->moves->mask & UINT8_MAX; others != 0;
         others &= others - 1)
        memcpy(&pose[__builtin_ctz(others)], &base[__builtin_ctz(others)], sizeof(float));
    return true;
}

static void blend_whole(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_rig_data *rigs = reel_view_read(view, 0);
    const reel_contributions *lists = reel_view_read(view, 1);
    const reel_pose *poses = reel_view_write(view, 2);
    const reel_base *bases = reel_view_read(view, 3);
    const size_t ahead =
        reel_fetch_distance(lists[0].items, lists[view->count - 1].items, view->count);
    collector sections = make_collector(context);
    /* Like rigs take turns in one workspace, which keeps it in cache. */
    const reel_layout_version *version = NULL;
    const float *authored = NULL;
    uint32_t room = 0;
    reel_blend_buffers buffers = {0};
    reel_blend_input *inputs = NULL;
    for (uint32_t row = 0, rows = view->count; row < rows; row++) {
        const reel_contributions *list = &lists[row];
        reel_fetch_ahead(&rigs[row]);
        reel_fetch(list->items, ahead);
        if (rigs[row].version != version || list->count > room) {
            version = rigs[row].version;
            room = list->count;
            authored = version->layout->base;
            buffers.pose_floats = version->layout->pose_floats;
            buffers.workspace =
                reel_context_scratch(context, reel_blend_scratch(buffers.pose_floats, room));
            if (!buffers.workspace) {
                version = NULL;
                continue;
            }
            inputs = reel_blend_inputs(buffers.workspace, buffers.pose_floats);
        }
        const reel_base *own = REEL_OPTIONAL_ROW(scene, base, bases, view, row);
        const float *base = own && own->values ? own->values : authored;
        if (buffers.pose_floats == REEL_LANES && list->count == 1 &&
            replace_row(&sections, list->items, base, poses[row].values, ahead))
            continue;
        size_t count = 0;
        for (uint32_t at = 0; at < list->count; at++)
            count += collect(&sections, &list->items[at], &inputs[count]);
        buffers.pose = poses[row].values;
        buffers.base = base;
        scene->kernels->blend(&buffers, inputs, count);
    }
}

static void begin_staged(reel_context *context, const reel_view *view, reel_staging *staging)
{
    const reel_rig_data *rig = reel_view_read(view, 0);
    const reel_contributions *list = reel_view_read(view, 1);
    const reel_pose *pose = reel_view_write(view, 2);
    const reel_layout *layout = reel_rig_layout(rig);
    staging->blend =
        (reel_blend_cursor){.slice = context->slice,
                            .workspace = reel_context_scratch(
                                context, reel_blend_scratch(layout->pose_floats, list->count))};
    if (layout->pose_floats > 0) {
        const reel_base *base = REEL_PEEK(reel_context_scene(context), base, view->entities[0]);
        memcpy(staging->base, reel_base_values(rig, base), reel_pose_bytes(layout));
        memcpy(pose->values, staging->base, reel_pose_bytes(layout));
    }
}

/* Takes one input through one op, and returns how many moves that was. */
static uint32_t blend_next(const reel_pose_kernels *kernels, const reel_blend_buffers *buffers,
                           const reel_blend_input *inputs, reel_blend_cursor *cursor)
{
    const reel_blend_input *input = &inputs[cursor->input++];
    kernels->blend_op(buffers, input, cursor->op);
    if (cursor->input == cursor->count || inputs[cursor->input].opens_layer) {
        cursor->op = (reel_blend_op)((cursor->op + 1) % REEL_BLEND_OP_COUNT);
        if (cursor->op == REEL_BLEND_OP_CLEAR)
            cursor->layer = cursor->input;
        cursor->input = cursor->layer;
    }
    return input->move_count + 1;
}

static void blend_staged(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const uint32_t floats = reel_rig_layout(reel_view_read(view, 0))->pose_floats;
    const reel_contributions *list = reel_view_read(view, 1);
    const reel_pose *pose = reel_view_write(view, 2);
    reel_staging *staging = REEL_GET(scene, staging, view->entities[0]);
    reel_blend_cursor *cursor = &staging->blend;
    uint32_t moves = 0;
    if (cursor->slice != context->slice) {
        begin_staged(context, view, staging);
        moves = floats / REEL_LANES;
    }
    if (!cursor->workspace)
        return;

    reel_blend_input *inputs = reel_blend_inputs(cursor->workspace, floats);
    collector sections = make_collector(context);
    sections.opens_layer = cursor->opens_layer;
    for (; cursor->collected < list->count && moves < MOVES_AT_ONCE; moves += MOVES_A_LOOKUP)
        cursor->count +=
            collect(&sections, &list->items[cursor->collected++], &inputs[cursor->count]);
    cursor->opens_layer = sections.opens_layer;

    const reel_blend_buffers buffers = {pose->values, staging->base, cursor->workspace, floats};
    while (cursor->layer < cursor->count && moves < MOVES_AT_ONCE)
        moves += blend_next(scene->kernels, &buffers, inputs, cursor);
    if (cursor->collected < list->count || cursor->layer < cursor->count)
        reel_context_yield(context);
}

static void run_blend(reel_context *context, const reel_view *view)
{
    if (context->staged)
        blend_staged(context, view);
    else
        blend_whole(context, view);
}

const reel_builtin_system reel_blend_system = {
    .name = REEL_SYSTEM_BLEND,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_blend,
    .queries = {{READS(rig_data), READS(contributions), WRITES(pose), MAY_READ(base),
                 MAY_WRITE(staging), MAY_READ(samples)}},
};
