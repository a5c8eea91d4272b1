/* Stopping with REEL_KEEP. The new base must be there when the call returns, so this walks, routes
 * and blends one player on the spot, with the same parts that a plan and the systems use. */
#include "lib/support/float_mode.h"
#include "systems/evaluate/routes.h"
#include "systems/evaluate/systems.h"
#include "systems/player/player.h"
#include "systems/rig/bindings.h"
#include "systems/rig/island.h"
#include "systems/rig/values.h"

#include <limits.h>

typedef struct keeping {
    reel_walk walk;
    reel_router router;
    reel_pieces pieces;
    float *scratch; /* two poses, a workspace, terms and samples, for any one rig */
    size_t scratch_bytes;
} keeping;

static bool find_pieces(reel_animator *animator, keeping *kept, reel_entity entity)
{
    const reel_player_data *player = reel_player_peek(animator, entity);
    const reel_edition *edition = reel_player_latest(player);
    const reel_walk_start start = {edition->revision, player->timeline,
                                   reel_playhead_time(&player->playhead), player->weight,
                                   player->playhead.direction};
    const reel_walk *walk = &kept->walk;
    long work = LONG_MAX;
    reel_pieces_clear(&kept->pieces);
    if (!reel_walk_run(&animator->allocator, &kept->walk, &start) ||
        !reel_router_begin(animator, &kept->router, entity, edition->layout, 0))
        return false;
    for (uint32_t visit = 0; visit < walk->visits.count; visit++)
        if (!reel_router_note(animator, &kept->router, walk, visit))
            return false;
    for (uint32_t visit = 0; visit < walk->visits.count; visit++) {
        const reel_visit *visited = &walk->visits.items[visit];
        if (visited->entry->kind == REEL_ENTRY_VALUES && visited->weight > 0 &&
            !reel_router_route(animator, &kept->router, walk, visit, entity, &kept->pieces, &work))
            return false;
    }
    return reel_pieces_sort(&animator->allocator, &kept->pieces, &work);
}

/* The end of the run of pieces that go to the same rig as the one at `first`. */
static size_t end_of_rig(const reel_pieces *pieces, size_t first)
{
    size_t end = first + 1;
    while (end < pieces->all.count &&
           reel_entity_equal(pieces->all.items[end].rig, pieces->all.items[first].rig))
        end++;
    return end;
}

static const reel_visit *visit_of(const keeping *kept, size_t piece)
{
    return &kept->walk.visits.items[kept->pieces.all.items[piece].visit];
}

static bool make_room(reel_animator *animator, keeping *kept)
{
    for (size_t first = 0, end = 0; first < kept->pieces.all.count; first = end) {
        end = end_of_rig(&kept->pieces, first);
        reel_rig_data *rig = reel_rig_at(animator, kept->pieces.all.items[first].rig);
        if (!reel_storage_own_base(animator, rig))
            return false;
        const reel_layout *layout = rig->edition->layout;
        size_t bytes = 2 * reel_pose_bytes(layout) + reel_blend_scratch(layout, end - first);
        for (size_t at = first; at < end; at++)
            bytes += visit_of(kept, at)->entry->group->sample_floats * sizeof(float);
        kept->scratch_bytes = bytes > kept->scratch_bytes ? bytes : kept->scratch_bytes;
    }
    kept->scratch = reel_allocate(&animator->allocator, kept->scratch_bytes, REEL_CACHE_LINE);
    return kept->scratch != NULL;
}

/* Blends the pieces from `first` to `end` over the scratch's second pose, into its first. */
static void blend(const reel_animator *animator, const keeping *kept, const reel_rig_data *rig,
                  size_t first, size_t end)
{
    const reel_layout *layout = rig->edition->layout;
    const reel_blend_buffers canvas = {kept->scratch, kept->scratch + layout->pose_floats,
                                       kept->scratch + (size_t)2 * layout->pose_floats,
                                       layout->pose_floats};
    reel_blend_input *terms = reel_blend_terms(canvas.workspace, layout);
    float *samples = canvas.workspace + reel_blend_scratch(layout, end - first) / sizeof(float);
    for (size_t at = first; at < end; at++) {
        const reel_piece *piece = &kept->pieces.all.items[at];
        const reel_visit *visit = visit_of(kept, at);
        animator->sample(visit->entry->group, reel_entry_time(visit->entry, visit->time), samples);
        terms[at - first] =
            (reel_blend_input){.samples = samples,
                               .moves = reel_piece_moves(&kept->pieces, piece),
                               .move_count = piece->move_count,
                               .weight = visit->weight,
                               .blend = (reel_blend)piece->blend,
                               .opens_layer = reel_pieces_open_layer(&kept->pieces, at),
                               .routed = !piece->compiled_moves};
        samples += visit->entry->group->sample_floats;
    }
    animator->kernels->blend(&canvas, terms, end - first);
}

static void replace_base(reel_animator *animator, const keeping *kept, size_t first, size_t end)
{
    reel_rig_data *rig = reel_rig_at(animator, kept->pieces.all.items[first].rig);
    const reel_layout *layout = rig->edition->layout;
    float *base = reel_storage_own_base(animator, rig);
    float *beneath = kept->scratch + layout->pose_floats;
    memcpy(beneath, base, reel_pose_bytes(layout));
    for (uint32_t at = 0; at < layout->property_count; at++) {
        const void *hosts = reel_binding_idle_value(rig, at);
        if (hosts)
            reel_property_import(&layout->properties[at], beneath, hosts);
    }
    blend(animator, kept, rig, first, end);
    for (uint32_t at = 0; at < layout->property_count; at++) {
        const reel_layout_property *property = &layout->properties[at];
        if (!reel_property_is_equal(property, beneath, kept->scratch))
            reel_binding_owe_base(rig, at);
        else if (property->type == REEL_TYPE_STRING) /* the host's own must not be kept */
            reel_property_copy(property, kept->scratch, property, base);
    }
    memcpy(base, kept->scratch, reel_pose_bytes(layout));
    reel_island_restart(animator, rig); /* an update under way would lay the player over itself */
}

static reel_status renew_rigs(reel_animator *animator, reel_entity entity)
{
    const reel_player_data *player = reel_player_peek(animator, entity);
    reel_rig_data *rig = NULL;
    for (size_t at = 0; at < reel_player_alias_count(player); at++) {
        const reel_entity other = player->extras->aliases.items[at].rig;
        if (reel_rig_peek(animator, other))
            REEL_TRY(reel_rig_open_latest(animator, reel_rig_handle(other), &rig));
    }
    const reel_entity own = reel_entity_parent(animator->manager, entity);
    return reel_rig_open_latest(animator, reel_rig_handle(own), &rig);
}

reel_status reel_player_keep(reel_animator *animator, reel_entity entity)
{
    REEL_TRY(renew_rigs(animator, entity));
    if (reel_player_peek(animator, entity)->timeline == REEL_NO_INDEX)
        return REEL_OK;
    keeping kept = {0};
    const reel_float_mode mode = reel_float_mode_enter();
    const bool is_ready = find_pieces(animator, &kept, entity) && make_room(animator, &kept);
    for (size_t first = 0, end = 0; is_ready && first < kept.pieces.all.count; first = end) {
        end = end_of_rig(&kept.pieces, first);
        replace_base(animator, &kept, first, end);
    }
    reel_float_mode_leave(mode);

    const reel_allocator *allocator = &animator->allocator;
    reel_release(allocator, kept.scratch, kept.scratch_bytes);
    reel_pieces_release(allocator, &kept.pieces);
    reel_router_release(allocator, &kept.router);
    reel_walk_release(allocator, &kept.walk);
    return is_ready ? REEL_OK : REEL_NO_MEMORY(animator);
}
