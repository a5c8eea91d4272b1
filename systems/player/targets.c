/* The calls that say what a player's tracks write to: its aliases and its mask. */
#include "systems/player/player.h"
#include "systems/rig/island.h"

/* A plan that is being made must not route some of the player's sections one way and some another.
 */
static reel_status reroute(reel_animator *animator, reel_player player)
{
    const reel_entity entity = reel_player_entity(player);
    reel_island_replan(animator,
                       reel_rig_at(animator, reel_entity_parent(animator->manager, entity)));
    return REEL_OK;
}

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

reel_status reel_player_set_mask(reel_animator *animator, reel_player player, const char *mask)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    const reel_layout_mask *found = reel_mask_named(reel_player_latest(data)->layout, mask);
    if (mask && !found)
        return REEL_DENY(animator, REEL_ERROR_NOT_FOUND, "the document has no mask \"%s\"", mask);
    if (is_same_name(mask, data->extras ? data->extras->mask : NULL))
        return REEL_OK;
    if (!reel_player_need_extras(animator, data))
        return REEL_NO_MEMORY(animator);
    data->extras->mask = found ? found->name : NULL;
    return reroute(animator, player);
}

const reel_layout_mask *reel_mask_named(const reel_layout *layout, const char *name)
{
    for (uint32_t at = 0; name && at < layout->mask_count; at++)
        if (strcmp(layout->masks[at].name, name) == 0)
            return &layout->masks[at];
    return NULL;
}

const reel_alias *reel_player_alias(const reel_player_data *player, const char *name)
{
    for (size_t at = 0; at < reel_player_alias_count(player); at++)
        if (strcmp(player->extras->aliases.items[at].name, name) == 0)
            return &player->extras->aliases.items[at];
    return NULL;
}

/* Replaces `*name` with the document's own copy of it. */
static reel_status intern_target(reel_animator *animator, const reel_layout *layout,
                                 const char *owner, const char **name)
{
    REEL_EXPECT(animator, *name, "the target's name");
    const uint32_t target = reel_layout_find_target(layout, *name);
    if (target == REEL_NO_INDEX)
        return REEL_DENY(animator, REEL_ERROR_NOT_FOUND, "%s has no target \"%s\"", owner, *name);
    *name = layout->targets[target].name;
    return REEL_OK;
}

static void remove_alias(reel_animator *animator, reel_entity rig, reel_player_data *player,
                         const char *name)
{
    const reel_alias *alias = reel_player_alias(player, name);
    if (!alias)
        return;
    reel_alias *aliases = player->extras->aliases.items;
    aliases[alias - aliases] = aliases[--player->extras->aliases.count];
    reel_island_loosen(reel_rig_peek(animator, rig));
}

reel_status reel_player_bind(reel_animator *animator, reel_player player, const char *name,
                             reel_rig rig, const char *target)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_TRY(
        intern_target(animator, reel_player_latest(data)->layout, "the player's document", &name));
    const bool has_rig = rig.index != 0 || rig.serial != 0;
    if (has_rig) {
        reel_rig_data *other = NULL;
        REEL_TRY(reel_rig_open_latest(animator, rig, &other));
        REEL_TRY(intern_target(animator, other->edition->layout, "the rig", &target));
    }
    const reel_alias *old = reel_player_alias(data, name);
    if (old && reel_entity_equal(old->rig, reel_rig_entity(rig)) &&
        (!has_rig || is_same_name(old->target, target)))
        return REEL_OK;

    const reel_entity own = reel_entity_parent(animator->manager, reel_player_entity(player));
    reel_player_extras *extras = reel_player_need_extras(animator, data);
    if (!extras ||
        !REEL_ARRAY_RESERVE(&animator->allocator, &extras->aliases, extras->aliases.count + 1) ||
        (has_rig && !reel_island_join(animator, own, reel_rig_entity(rig))))
        return REEL_NO_MEMORY(animator);
    remove_alias(animator, own, data, name);
    extras->aliases.items[extras->aliases.count++] =
        (reel_alias){name, reel_rig_entity(rig), has_rig ? target : NULL};
    return reroute(animator, player);
}

reel_status reel_player_unbind(reel_animator *animator, reel_player player, const char *name)
{
    reel_player_data *data = NULL;
    REEL_TRY(reel_player_open(animator, player, &data));
    REEL_EXPECT(animator, name, "the target's name");
    if (!reel_player_alias(data, name))
        return REEL_OK;
    remove_alias(animator, reel_entity_parent(animator->manager, reel_player_entity(player)), data,
                 name);
    return reroute(animator, player);
}
