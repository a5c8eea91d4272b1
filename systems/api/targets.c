/* The calls that say what a player's tracks write to: its aliases. */
#include "systems/api/calls.h"
#include "systems/playback/history.h"
#include "systems/scene/island.h"

reel_status reel_player_reroute(reel_animator *animator, const reel_player_ref *player)
{
    reel_scene *scene = &animator->scene;
    reel_island_replan(scene, player->rig);
    /* Players that shared a lifetime may no longer mean one target by its name. */
    reel_history_outdate_spans(animator, player->rig);
    return REEL_OK;
}

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Replaces `*name` with the document's own copy of it. */
static reel_status intern_target(reel_scene *scene, const reel_layout *layout, const char *owner,
                                 const char **name)
{
    REEL_EXPECT(scene, *name, "the target's name");
    const uint32_t target = reel_layout_find_target(layout, *name);
    if (target == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "%s has no target \"%s\"", owner, *name);
    *name = layout->targets[target].name;
    return REEL_OK;
}

static bool reserve_alias(reel_scene *scene, reel_player_ref *player)
{
    reel_aliases *aliases = REEL_PLAYER_NEED(scene, aliases, player);
    return aliases &&
           REEL_ARRAY_RESERVE(&scene->allocator, &aliases->list, aliases->list.count + 1) &&
           reel_table_reserve(&scene->allocator, &aliases->by_name, aliases->list.count + 1);
}

/* Whether there was one. */
static bool remove_alias(reel_scene *scene, const reel_player_ref *player, const char *name)
{
    reel_aliases *aliases = REEL_GET(scene, aliases, player->entity);
    const reel_alias *alias = reel_alias_find(aliases, name);
    if (!alias)
        return false;
    const uint32_t index = (uint32_t)(alias - aliases->list.items);
    const uint32_t last = (uint32_t)--aliases->list.count;
    reel_table_remove(&aliases->by_name, reel_hash_string(0, name), index);
    aliases->list.items[index] = aliases->list.items[last];
    if (index != last) {
        reel_table_remove(&aliases->by_name, reel_hash_string(0, alias->name), last);
        reel_table_insert(&scene->allocator, &aliases->by_name, reel_hash_string(0, alias->name),
                          index);
    }
    reel_island_allow_split(scene, player->rig);
    return true;
}

bool reel_player_set_alias(reel_scene *scene, reel_player_ref *player, reel_alias alias)
{
    if (!reserve_alias(scene, player) || !reel_rigs_link(scene, player->rig, alias.rig))
        return false;
    remove_alias(scene, player, alias.name);
    reel_aliases *aliases = REEL_GET(scene, aliases, player->entity);
    reel_table_insert(&scene->allocator, &aliases->by_name, reel_hash_string(0, alias.name),
                      (uint32_t)aliases->list.count);
    aliases->list.items[aliases->list.count++] = alias;
    return true;
}

reel_status reel_player_bind(reel_animator *animator, reel_player handle, const char *name,
                             reel_rig rig, const char *target)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    const reel_layout *layout = reel_player_revision(player.data)->layout;
    REEL_TRY(intern_target(scene, layout, "the player's document", &name));
    const bool has_rig = rig.index != 0 || rig.serial != 0;
    if (has_rig) {
        REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
        REEL_TRY(intern_target(scene, layout, "the rig", &target));
    }
    const reel_alias alias = {name, reel_rig_entity(rig), has_rig ? target : NULL};
    const reel_alias *old = reel_alias_find(REEL_PEEK(scene, aliases, player.entity), name);
    if (old && reel_entity_equal(old->rig, alias.rig) && is_same_name(old->target, alias.target))
        return REEL_OK;
    return reel_player_set_alias(scene, &player, alias) ? reel_player_reroute(animator, &player)
                                                        : REEL_NO_MEMORY(scene);
}

reel_status reel_player_unbind(reel_animator *animator, reel_player handle, const char *name)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    REEL_EXPECT(&animator->scene, name, "the target's name");
    return remove_alias(&animator->scene, &player, name) ? reel_player_reroute(animator, &player)
                                                         : REEL_OK;
}
