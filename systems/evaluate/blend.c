/* The blend system: lays each rig's contributions over its base. */
#include "systems/evaluate/finder.h"
#include "systems/evaluate/parts.h"
#include "systems/evaluate/systems.h"

/* How many moves a staged rig takes through a pass before it lets the clock be read. */
enum {
    MOVES_AT_ONCE = 2000,
    MOVES_A_LOOKUP = 4
};

/* Turns contributions into terms, leaving out those that were not sampled. */
typedef struct collector {
    reel_finder parts;
    uint32_t slice;
    bool opens_layer; /* the next term does, for one that was left out */
} collector;

static inline collector make_collector(const reel_context *context)
{
    const reel_animator *animator = context->user;
    return (collector){
        reel_finder_make(context->manager, animator->components.part, sizeof(reel_part)),
        (uint32_t)context->slice, false};
}

/* Whether it wrote a term. */
static inline bool collect(collector *from, const reel_rig_data *rig, uint32_t index,
                           reel_blend_input *term)
{
    const reel_contribution *contribution = &rig->contributions[index];
    const reel_part *part = reel_finder_get(&from->parts, contribution->section);
    from->opens_layer |= contribution->opens_layer;
    if (!part || part->slice != from->slice || !(part->weight > 0))
        return false;
    *term = (reel_blend_input){.samples = part->samples,
                               .moves = reel_rig_moves(rig, contribution, part->entry->group),
                               .move_count = contribution->move_count,
                               .weight = part->weight,
                               .blend = (reel_blend)contribution->blend,
                               .opens_layer = from->opens_layer,
                               .routed = contribution->moves_offset != 0};
    from->opens_layer = false;
    return true;
}

/* A widget's pose is one row, and terms and kernels would cost more than its blending. False if the
 * rig needs them. */
static inline bool replace_row(collector *from, const reel_rig_data *rig, float *pose)
{
    const unsigned lanes = rig->contribution_count == 1 ? rig->contributions->replaced_lanes : 0;
    if (lanes == 0)
        return false;
    const reel_part *part = reel_finder_get(&from->parts, rig->contributions->section);
    if (!part || part->slice != from->slice || part->weight != 1)
        return false;
    reel_fetch_ahead(rig->contributions);
    reel_fetch_ahead(pose);
    memcpy(pose, part->samples, REEL_ROW_BYTES);
    for (unsigned others = ~lanes & UINT8_MAX; others != 0; others &= others - 1)
        memcpy(&pose[__builtin_ctz(others)], &reel_rig_base(rig)[__builtin_ctz(others)],
               sizeof(float));
    return true;
}

static void blend_whole(reel_context *context, const reel_rig_data *rigs, const reel_pose *poses,
                        uint32_t count)
{
    const reel_pose_kernels *kernels = ((const reel_animator *)context->user)->kernels;
    collector sections = make_collector(context);
    /* Like rigs take turns in one workspace, which keeps it in cache. */
    const reel_edition *edition = NULL;
    uint32_t room = 0;
    reel_blend_buffers canvas = {0};
    reel_blend_input *terms = NULL;
    for (uint32_t row = 0; row < count; row++) {
        const reel_rig_data *rig = &rigs[row];
        reel_fetch_ahead(rig);
        if (replace_row(&sections, rig, poses[row].values))
            continue;
        if (rig->edition != edition || rig->contribution_count > room) {
            edition = rig->edition;
            room = rig->contribution_count;
            canvas.pose_floats = edition->layout->pose_floats;
            canvas.workspace =
                reel_context_scratch(context, reel_blend_scratch(edition->layout, room));
            if (!canvas.workspace) {
                edition = NULL;
                continue;
            }
            terms = reel_blend_terms(canvas.workspace, edition->layout);
        }
        size_t term_count = 0;
        for (uint32_t at = 0; at < rig->contribution_count; at++)
            term_count += collect(&sections, rig, at, &terms[term_count]);
        canvas.pose = poses[row].values;
        canvas.base = reel_rig_base(rig);
        kernels->blend(&canvas, terms, term_count);
    }
}

static void begin_staged(reel_context *context, const reel_rig_data *rig, const reel_pose *pose)
{
    const reel_layout *layout = rig->edition->layout;
    reel_staging *staging = rig->extras->staging;
    staging->blend =
        (reel_blend_cursor){.slice = context->slice,
                            .workspace = reel_context_scratch(
                                context, reel_blend_scratch(layout, rig->contribution_count))};
    if (layout->pose_floats > 0) {
        memcpy(staging->base, reel_rig_base(rig), reel_pose_bytes(layout));
        memcpy(pose->values, reel_rig_base(rig), reel_pose_bytes(layout));
    }
}

/* Takes one term through one pass, and returns how many moves that was. */
static uint32_t blend_next(const reel_pose_kernels *kernels, const reel_blend_buffers *canvas,
                           const reel_blend_input *terms, reel_blend_cursor *cursor)
{
    const reel_blend_input *term = &terms[cursor->term++];
    kernels->blend_op(canvas, term, cursor->pass);
    if (cursor->term == cursor->term_count || terms[cursor->term].opens_layer) {
        cursor->pass = (reel_blend_op)((cursor->pass + 1) % REEL_BLEND_OP_COUNT);
        if (cursor->pass == REEL_BLEND_OP_CLEAR)
            cursor->layer = cursor->term;
        cursor->term = cursor->layer;
    }
    return term->move_count + 1;
}

static void blend_staged(reel_context *context, const reel_rig_data *rig, const reel_pose *pose)
{
    const reel_animator *animator = context->user;
    const reel_layout *layout = rig->edition->layout;
    reel_blend_cursor *cursor = &rig->extras->staging->blend;
    uint32_t moves = 0;
    if (cursor->slice != context->slice) {
        begin_staged(context, rig, pose);
        moves = layout->pose_floats / REEL_LANES;
    }
    if (!cursor->workspace)
        return;

    reel_blend_input *terms = reel_blend_terms(cursor->workspace, layout);
    collector sections = make_collector(context);
    sections.opens_layer = cursor->opens_layer;
    for (; cursor->collected < rig->contribution_count && moves < MOVES_AT_ONCE;
         moves += MOVES_A_LOOKUP)
        cursor->term_count +=
            collect(&sections, rig, cursor->collected++, &terms[cursor->term_count]);
    cursor->opens_layer = sections.opens_layer;

    const reel_blend_buffers canvas = {pose->values, rig->extras->staging->base, cursor->workspace,
                                       layout->pose_floats};
    while (cursor->layer < cursor->term_count && moves < MOVES_AT_ONCE)
        moves += blend_next(animator->kernels, &canvas, terms, cursor);
    if (cursor->collected < rig->contribution_count || cursor->layer < cursor->term_count)
        reel_context_yield(context);
}

void reel_blend_rows(reel_context *context, const reel_view *view)
{
    const reel_rig_data *rigs = reel_view_read(view, 0);
    const reel_pose *poses = reel_view_write(view, 1);
    if (context->staged)
        blend_staged(context, rigs, poses);
    else
        blend_whole(context, rigs, poses, view->count);
}
