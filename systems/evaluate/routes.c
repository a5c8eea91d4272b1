#include "systems/evaluate/routes.h"

#include "systems/evaluate/work.h"
#include "systems/player/player.h"
#include "systems/rig/texts.h"
#include "systems/rig/values.h"

typedef enum fact {
    ALIASED,
    SPAWNED,
    ABSENT
} fact;

enum {
    /* A node's translation, rotation and scale take turns, so their open moves lie this near. */
    MOVES_LOOKED_BACK = 8,
    WORK_TO_FIND_NAME = 6
};

static uint64_t key_of(fact what, uint32_t target)
{
    return (uint64_t)what << 32 | target;
}

static bool knows(const reel_router *router, fact what, uint32_t target, uint32_t *value)
{
    return router->facts.count > 0 && reel_table_find(&router->facts, key_of(what, target), value);
}

static bool learn(reel_animator *animator, reel_router *router, fact what, uint32_t target,
                  uint32_t value)
{
    return knows(router, what, target, &(uint32_t){0}) ||
           reel_table_insert(&animator->allocator, &router->facts, key_of(what, target), value);
}

bool reel_router_begin(reel_animator *animator, reel_router *router, reel_entity player,
                       const reel_layout *layout, uint32_t rank)
{
    const reel_player_extras *extras = reel_player_peek(animator, player)->extras;
    router->player = player;
    router->rig = reel_entity_parent(animator->manager, player);
    router->layout = layout;
    router->rank = rank;
    router->mask = extras ? reel_mask_named(layout, extras->mask) : NULL;
    router->root_motion = extras && extras->root_motion
                              ? reel_layout_find_target(layout, extras->root_motion)
                              : REEL_NO_INDEX;
    reel_table_recycle(&animator->allocator, &router->facts);
    for (uint32_t at = 0; extras && at < extras->aliases.count; at++) {
        const uint32_t target = reel_layout_find_target(layout, extras->aliases.items[at].name);
        if (target != REEL_NO_INDEX && !learn(animator, router, ALIASED, target, at))
            return false;
    }
    return true;
}

bool reel_router_note(reel_animator *animator, reel_router *router, const reel_walk *walk,
                      uint32_t visit)
{
    const reel_entry *entry = walk->visits.items[visit].entry;
    if (entry->kind != REEL_ENTRY_SPAWNED && entry->kind != REEL_ENTRY_ABSENT)
        return true;
    return learn(animator, router, entry->kind == REEL_ENTRY_SPAWNED ? SPAWNED : ABSENT,
                 reel_walk_rename(walk, visit, entry->target), 0);
}

static bool is_renamed(const reel_walk *walk, uint32_t visit)
{
    for (uint32_t at = walk->visits.items[visit].parent; at != REEL_NO_INDEX;
         at = walk->visits.items[at].parent)
        if (walk->visits.items[at].entry->nesting->rename_count > 0)
            return true;
    return false;
}

/* `index` is the property at the root of the player's document, if there is one. */
static bool is_held_back(const reel_router *router, uint32_t target, uint32_t index,
                         const char *name)
{
    uint32_t unused = 0;
    return (knows(router, ABSENT, target, &unused) && !knows(router, SPAWNED, target, &unused)) ||
           (router->mask && (index == REEL_NO_INDEX || !router->mask->includes[index])) ||
           (target == router->root_motion &&
            (strcmp(name, "translation") == 0 || strcmp(name, "rotation") == 0));
}

/* The property that a channel writes, with its rig; NULL if it writes none. */
static const reel_layout_property *resolve(const reel_animator *animator, const reel_router *router,
                                           const reel_walk *walk, uint32_t visit, uint32_t index,
                                           reel_entity *rig)
{
    const reel_layout_property *own = &router->layout->properties[index];
    const uint32_t target = reel_walk_rename(walk, visit, own->target);
    if (target != own->target)
        index = reel_layout_find_property(router->layout, target, own->name);
    if (is_held_back(router, target, index, own->name))
        return NULL;

    uint32_t at = 0;
    const reel_alias *alias =
        knows(router, ALIASED, target, &at)
            ? &reel_player_peek(animator, router->player)->extras->aliases.items[at]
            : NULL;
    *rig = alias ? alias->rig : router->rig;
    const reel_rig_data *data = reel_rig_peek(animator, *rig);
    if (!data)
        return NULL;
    const reel_layout *layout = data->edition->layout;
    if (alias || layout != router->layout) {
        const uint32_t owner = reel_layout_find_target(
            layout, alias ? alias->target : router->layout->targets[target].name);
        index =
            owner != REEL_NO_INDEX ? reel_layout_find_property(layout, owner, own->name) : owner;
    }
    return index != REEL_NO_INDEX && reel_properties_agree(own, &layout->properties[index])
               ? &layout->properties[index]
               : NULL;
}

/* Puts a lane in an open move of the last piece if it can. Two writes of one lane keep their order.
 */
static bool add_lane(const reel_allocator *allocator, reel_pieces *pieces, reel_block_kind kind,
                     uint32_t source, uint32_t destination)
{
    reel_piece *piece = &pieces->all.items[pieces->all.count - 1];
    const uint32_t lane = destination % REEL_LANES;
    const reel_move wanted = {.source = source - source % REEL_LANES,
                              .destination = destination - lane,
                              .source_lanes = REEL_SAME_LANES,
                              .kind = (uint8_t)kind};
    reel_move *open = NULL;
    for (uint32_t back = 1; !open && back <= piece->move_count && back <= MOVES_LOOKED_BACK;
         back++) {
        reel_move *move = &pieces->moves.items[pieces->moves.count - back];
        if (move->destination != wanted.destination)
            continue;
        if (move->mask >> lane & 1)
            break;
        if (move->source == wanted.source)
            open = move;
    }
    if (!open) {
        if (!REEL_ARRAY_PUSH(allocator, &pieces->moves, wanted))
            return false;
        open = &pieces->moves.items[pieces->moves.count - 1];
        piece->move_count++;
    }
    open->mask |= (uint8_t)(1U << lane);
    open->source_lanes = (open->source_lanes & ~(0xFU << 4 * lane)) | source % REEL_LANES
                                                                          << 4 * lane;
    return true;
}

static bool add_channel(const reel_allocator *allocator, reel_pieces *pieces,
                        const reel_group *group, uint32_t index, uint32_t destination)
{
    const reel_group_channel *channel = &group->channels[index];
    const uint32_t lanes = channel->kind == REEL_BLOCK_SCALAR ? channel->component_count : 1;
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (!add_lane(allocator, pieces, channel->kind, reel_group_source(group, index, lane),
                      destination + lane))
            return false;
    return true;
}

/* Kept sections apply one by one, so two that were renamed onto one property must not mix. */
static bool separate_moves(const reel_allocator *allocator, reel_pieces *pieces, size_t first)
{
    reel_piece_list *all = &pieces->all;
    const size_t end = all->count;
    for (size_t at = first; at < end; at++) {
        reel_piece single = all->items[at];
        single.stands_alone = true;
        for (uint32_t left = single.move_count; left > 0; left--, single.first_move++) {
            single.move_count = 1;
            if (!REEL_ARRAY_PUSH(allocator, all, single))
                return false;
        }
    }
    if (end > first)
        memmove(all->items + first, all->items + end, (all->count - end) * sizeof *all->items);
    all->count -= end - first;
    return true;
}

/* Sets `*is_unmoved` if every channel turns out to go where it was compiled to. */
static bool route_by_name(reel_animator *animator, const reel_router *router, const reel_walk *walk,
                          reel_piece piece, reel_pieces *pieces, bool *is_unmoved)
{
    const reel_allocator *allocator = &animator->allocator;
    const reel_group *group = walk->visits.items[piece.visit].entry->group;
    piece.rig = REEL_NO_ENTITY;
    *is_unmoved = true;
    for (uint32_t at = 0; at < group->channel_count; at++) {
        const reel_group_channel *channel = &group->channels[at];
        reel_entity rig = REEL_NO_ENTITY;
        const reel_layout_property *property =
            resolve(animator, router, walk, piece.visit, channel->property, &rig);
        const uint32_t destination =
            property ? property->offset +
                           reel_channel_component(router->layout, channel) * property->stride
                     : REEL_NO_INDEX;
        *is_unmoved &= reel_entity_equal(rig, router->rig) && destination == channel->destination;
        if (!property)
            continue;
        if (!reel_entity_equal(rig, piece.rig)) {
            piece.rig = rig;
            piece.first_move = (uint32_t)pieces->moves.count;
            if (!REEL_ARRAY_PUSH(allocator, &pieces->all, piece))
                return false;
        }
        if (!add_channel(allocator, pieces, group, at, destination) ||
            (property->type == REEL_TYPE_STRING &&
             !reel_texts_keep(animator, reel_rig_at(animator, rig),
                              reel_player_peek(animator, router->player)->edition->source)))
            return false;
    }
    return true;
}

bool reel_router_route(reel_animator *animator, const reel_router *router, const reel_walk *walk,
                       uint32_t visit, reel_entity section, reel_pieces *pieces, long *work)
{
    const reel_visit *visited = &walk->visits.items[visit];
    const reel_entry *entry = visited->entry;
    reel_piece piece = {.rig = router->rig,
                        .section = section,
                        .stage = visited->stage == REEL_STAGE_ACTIVE
                                     ? UINT64_MAX
                                     : (uint64_t)router->rank << 32 | visited->stage,
                        .bias = visited->bias,
                        .visit = visit,
                        .blend = (uint8_t)visited->blend};
    *work -= REEL_WORK_LOOKUP;
    if (router->mask || router->root_motion != REEL_NO_INDEX || router->facts.count > 0 ||
        reel_rig_peek(animator, router->rig)->edition->layout != router->layout ||
        is_renamed(walk, visit)) {
        const size_t first_piece = pieces->all.count;
        const size_t first_move = pieces->moves.count;
        bool is_unmoved = false;
        *work -= WORK_TO_FIND_NAME * (long)entry->group->channel_count;
        if (!route_by_name(animator, router, walk, piece, pieces, &is_unmoved))
            return false;
        if (!is_unmoved)
            return !entry->kept || separate_moves(&animator->allocator, pieces, first_piece);
        pieces->all.count = first_piece;
        pieces->moves.count = first_move;
    }
    piece.compiled_moves = entry->group->moves;
    piece.move_count = entry->group->move_count;
    return REEL_ARRAY_PUSH(&animator->allocator, &pieces->all, piece);
}

void reel_router_release(const reel_allocator *allocator, reel_router *router)
{
    reel_table_release(allocator, &router->facts);
}
