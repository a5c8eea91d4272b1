/* The stages that turn an island's pieces into each rig's list of contributions. */
#include "systems/evaluate/plan.h"
#include "systems/evaluate/systems.h"
#include "systems/evaluate/work.h"
#include "systems/rig/storage.h"

static reel_planned_rig *planned_rig(const reel_animator *animator, const reel_plan *plan,
                                     reel_entity rig)
{
    return &plan->rigs
                .items[plan->rigs.count > 1 ? reel_rig_peek(animator, rig)->extras->member : 0];
}

reel_status reel_plan_sort(reel_animator *animator, reel_plan *plan)
{
    if (!reel_pieces_sort(&animator->allocator, &plan->pieces, &plan->work))
        return REEL_NO_MEMORY(animator);
    return reel_pieces_are_sorted(&plan->pieces) ? reel_plan_go_to(plan, REEL_PLAN_COUNT) : REEL_OK;
}

reel_status reel_plan_count(reel_animator *animator, reel_plan *plan)
{
    for (; plan->cursor < plan->pieces.all.count; plan->cursor++, plan->work--) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_piece *piece = &plan->pieces.all.items[plan->cursor];
        reel_planned_rig *rig = planned_rig(animator, plan, piece->rig);
        rig->contributions++;
        rig->moves += piece->compiled_moves ? 0 : piece->move_count;
    }
    return reel_plan_go_to(plan, REEL_PLAN_ALLOCATE);
}

static reel_status make_room(reel_animator *animator, reel_rig_data *rig,
                             const reel_planned_rig *planned)
{
    const size_t bytes =
        planned->contributions * sizeof(reel_contribution) + planned->moves * sizeof(reel_move);
    if (bytes > UINT32_MAX)
        return REEL_DENY(animator, REEL_ERROR_LIMIT,
                         "rig " REEL_HANDLE_FORMAT " has too many active sections",
                         REEL_HANDLE_ARGUMENTS(planned->entity));
    if (bytes > rig->contribution_bytes) {
        reel_contribution *contributions = reel_slabs_take(&animator->slabs, bytes);
        if (!contributions)
            return REEL_NO_MEMORY(animator);
        reel_slabs_give(&animator->slabs, rig->contributions, rig->contribution_bytes);
        rig->contributions = contributions;
        rig->contribution_bytes = (uint32_t)bytes;
    }
    rig->contribution_count = 0;
    return REEL_OK;
}

reel_status reel_plan_allocate(reel_animator *animator, reel_plan *plan)
{
    for (; plan->cursor < plan->rigs.count; plan->cursor++, plan->work -= REEL_WORK_STRUCTURE) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_planned_rig *planned = &plan->rigs.items[plan->cursor];
        reel_rig_data *rig = reel_rig_at(animator, planned->entity);
        REEL_TRY(make_room(animator, rig, planned));
        if (!reel_storage_set_staged(animator, planned->entity, rig, plan->cost > REEL_SLICE_COST))
            return REEL_NO_MEMORY(animator);
        plan->scratch += reel_blend_scratch(rig->edition->layout, planned->contributions);
    }
    return reel_plan_go_to(plan, REEL_PLAN_DEAL);
}

static uint8_t replaced_lanes(const reel_rig_data *rig, const reel_piece *piece)
{
    const bool is_plain = rig->edition->layout->pose_floats == REEL_LANES &&
                          piece->blend == REEL_BLEND_ABSOLUTE && piece->compiled_moves &&
                          piece->move_count == 1 && piece->compiled_moves->source == 0;
    return is_plain ? piece->compiled_moves->mask : 0;
}

reel_status reel_plan_deal(reel_animator *animator, reel_plan *plan)
{
    const reel_pieces *pieces = &plan->pieces;
    for (; plan->cursor < pieces->all.count; plan->cursor++, plan->work -= REEL_WORK_LOOKUP) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_piece *piece = &pieces->all.items[plan->cursor];
        reel_planned_rig *planned = planned_rig(animator, plan, piece->rig);
        reel_rig_data *rig = reel_rig_at(animator, piece->rig);
        size_t offset = 0;
        if (!piece->compiled_moves) {
            offset = planned->contributions * sizeof(reel_contribution) +
                     planned->dealt_moves * sizeof(reel_move);
            memcpy((char *)rig->contributions + offset, reel_piece_moves(pieces, piece),
                   piece->move_count * sizeof(reel_move));
            planned->dealt_moves += piece->move_count;
        }
        rig->contributions[rig->contribution_count++] =
            (reel_contribution){.section = piece->section,
                                .moves_offset = (uint32_t)offset,
                                .move_count = (uint16_t)piece->move_count,
                                .replaced_lanes = replaced_lanes(rig, piece),
                                .blend = piece->blend & 0x7fU,
                                .opens_layer = reel_pieces_open_layer(pieces, plan->cursor)};
    }
    return reel_plan_go_to(plan, REEL_PLAN_ANNOUNCE);
}
