/* The blend system: lays each rig's contributions over its base. */
#include "systems/evaluate/parts.h"
#include "systems/evaluate/systems.h"

/* How many moves a staged rig takes through a pass before it lets the clock be read. */
enum {
    MOVES_AT_ONCE = 2000,
    MOVES_A_LOOKUP = 4
};

/* Appends the terms of the contributions that were sampled, and returns the new number of terms.
 * `*opens_layer` carries the opening of a layer past those that were not. */
static inline uint32_t collect(const reel_context *context, const reel_contribution *contributions,
                               uint32_t count, reel_term *terms, uint32_t term_count,
                               bool *opens_layer)
{
    const reel_animator *animator = context->user;
    for (uint32_t at = 0; at < count; at++) {
        const reel_contribution *contribution = &contributions[at];
        const reel_samples *samples =
            reel_entity_get(context->manager, contribution->section, animator->components.samples);
        *opens_layer |= contribution->opens_layer;
        if (!samples || samples->slice != context->slice)
            continue;
        terms[term_count++] = (reel_term){.samples = samples->values,
                                          .moves = contribution->moves,
                                          .move_count = contribution->move_count,
                                          .weight = samples->weight,
                                          .blend = (reel_blend)contribution->blend,
                                          .opens_layer = *opens_layer,
                                          .routed = contribution->routed};
        *opens_layer = false;
    }
    return term_count;
}

static void blend_whole(reel_context *context, const reel_rig_data *rigs, const reel_pose *poses,
                        uint32_t count)
{
    const reel_animator *animator = context->user;
    float *workspace = NULL; /* the rigs take turns in it, which keeps it in cache */
    size_t room = 0;
    for (uint32_t row = 0; row < count; row++) {
        const reel_rig_data *rig = &rigs[row];
        const reel_layout *layout = rig->edition->layout;
        const size_t wanted = reel_blend_scratch(layout, rig->contribution_count);
        if (wanted > room) {
            workspace = reel_context_scratch(context, wanted);
            room = workspace ? wanted : 0;
        }
        if (!workspace)
            continue;
        reel_term *terms = reel_blend_terms(workspace, layout);
        bool opens_layer = false;
        const uint32_t term_count =
            collect(context, rig->contributions, rig->contribution_count, terms, 0, &opens_layer);
        const reel_canvas canvas = {poses[row].values, rig->base, workspace, layout->pose_floats};
        animator->kernels->blend(&canvas, terms, term_count);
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
        memcpy(staging->base, rig->base, reel_pose_bytes(layout));
        memcpy(pose->values, rig->base, reel_pose_bytes(layout));
    }
}

/* Takes one term through one pass, and returns how many moves that was. */
static uint32_t blend_next(const reel_kernels *kernels, const reel_canvas *canvas,
                           const reel_term *terms, reel_blend_cursor *cursor)
{
    const reel_term *term = &terms[cursor->term++];
    kernels->blend_pass(canvas, term, cursor->pass);
    if (cursor->term == cursor->term_count || terms[cursor->term].opens_layer) {
        cursor->pass = (reel_blend_pass)((cursor->pass + 1) % REEL_PASS_COUNT);
        if (cursor->pass == REEL_PASS_CLEAR)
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

    reel_term *terms = reel_blend_terms(cursor->workspace, layout);
    for (; cursor->collected < rig->contribution_count && moves < MOVES_AT_ONCE;
         moves += MOVES_A_LOOKUP)
        cursor->term_count = collect(context, &rig->contributions[cursor->collected++], 1, terms,
                                     cursor->term_count, &cursor->opens_layer);

    const reel_canvas canvas = {pose->values, rig->extras->staging->base, cursor->workspace,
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
