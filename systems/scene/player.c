#include "systems/scene/player.h"

#include "lib/support/float_mode.h"

bool reel_player_next(const reel_scene *scene, reel_player_ref *player)
{
    do {
        player->entity = player->entity.serial == 0
                             ? reel_entity_first_child(scene->manager, player->rig)
                             : reel_entity_next_sibling(scene->manager, player->entity);
    } while (player->entity.serial != 0 && !reel_player_find(scene, player));
    return player->entity.serial != 0;
}

void *reel_player_need(reel_scene *scene, reel_player_ref *player, reel_component_id id)
{
    void *value = reel_scene_get(scene, player->entity, id);
    if (!value) {
        value = reel_scene_need(scene, player->entity, id);
        reel_player_find(scene, player);
    }
    return value;
}

reel_held_frame reel_player_frame(const reel_scene *scene, const reel_player_ref *player)
{
    if (player->data->has_frame && reel_player_is_held(player->data))
        return *REEL_PEEK(scene, held_frame, player->entity);
    return reel_clock_frame(player->clock);
}

void reel_player_move_on(const reel_scene *scene, const reel_player_ref *player, reel_ticks time)
{
    reel_player_clock *clock = player->clock;
    reel_clock_move_on(clock, time);
    if (player->data->is_fading) {
        const reel_float_mode mode = reel_float_mode_enter();
        clock->weight = reel_fade_weight(reel_running_fade(scene, player), time);
        reel_float_mode_leave(mode);
    }
}

void reel_player_halt(reel_player_data *player, reel_player_clock *clock, reel_fade *fade)
{
    if (fade && fade->is_crossing) /* so that it can be seen when it is next played */
        clock->weight = 1;
    if (fade)
        *fade = (reel_fade){.group = fade->group};
    if (player->is_turned)
        reel_playhead_reverse(&clock->playhead);
    reel_playhead_rewind(&clock->playhead);
    player->playback = REEL_STOPPED;
    player->is_destroyed |= player->is_stand_in;
    player->has_frame = player->is_turned = player->is_fading = clock->is_running = false;
    clock->live_until = 0;
}

const reel_alias *reel_alias_find(const reel_aliases *aliases, const char *name)
{
    if (!aliases)
        return NULL;
    const uint64_t hash = reel_hash_string(0, name);
    uint32_t index = 0;
    for (size_t cursor = 0; reel_table_next(&aliases->by_name, hash, &cursor, &index);)
        if (strcmp(aliases->list.items[index].name, name) == 0)
            return &aliases->list.items[index];
    return NULL;
}

const reel_layout_mask *reel_mask_named(const reel_layout *layout, const char *name)
{
    for (uint32_t at = 0; name && at < layout->mask_count; at++)
        if (strcmp(layout->masks[at].name, name) == 0)
            return &layout->masks[at];
    return NULL;
}

void reel_reference_release(reel_scene *scene, reel_reference *reference)
{
    if (reference && --reference->users == 0)
        reel_slabs_give(&scene->slabs, reference, reference->bytes);
}

void reel_player_release(reel_scene *scene, reel_entity player)
{
    reel_player_data *data = REEL_GET(scene, player_data, player);
    if (!data || !data->version)
        return;
    reel_asset_version_release(&scene->assets, data->version);
    data->version = NULL;
    reel_player_release_lists(scene, player);
}

void reel_player_release_lists(reel_scene *scene, reel_entity player)
{
    reel_aliases *aliases = REEL_GET(scene, aliases, player);
    if (aliases) {
        REEL_ARRAY_RELEASE(&scene->allocator, &aliases->list);
        reel_table_release(&scene->allocator, &aliases->by_name);
    }
    reel_player_layer *layer = REEL_GET(scene, player_layer, player);
    if (layer) {
        reel_reference_release(scene, layer->planned);
        layer->planned = NULL;
    }
    reel_root_edits *edits = REEL_GET(scene, root_edits, player);
    if (edits)
        REEL_ARRAY_RELEASE(&scene->allocator, &edits->list);
    reel_open_spans *spans = REEL_GET(scene, open_spans, player);
    if (spans)
        REEL_ARRAY_RELEASE(&scene->allocator, &spans->list);
}
