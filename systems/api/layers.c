/* The calls that say how a player lies over the others: its mask, layer, blend and reference. */
#include "systems/api/calls.h"
#include "systems/playback/root_motion.h"

static const char *mask_of(const reel_scene *scene, reel_entity player)
{
    const reel_player_mask *mask = REEL_PEEK(scene, player_mask, player);
    return mask ? mask->name : NULL;
}

/* Replaces `*name` with a document's own copy of it. */
static reel_status find_mask(reel_scene *scene, const reel_player_ref *player, const char **name)
{
    const reel_layout_mask *found =
        reel_mask_named(reel_player_revision(player->data)->layout, *name);
    if (!found)
        found = reel_mask_named(
            reel_rig_peek(scene, player->rig)->version->asset->latest->revision->layout, *name);
    if (*name && !found)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "the document has no mask \"%s\"", *name);
    *name = found ? found->name : NULL;
    return REEL_OK;
}

static bool give_mask(reel_scene *scene, reel_player_ref *player, const char *name)
{
    reel_player_mask *own = REEL_PLAYER_NEED(scene, player_mask, player);
    if (own) {
        own->name = name;
        player->data->is_layered = true;
    }
    return own != NULL;
}

static reel_player_layer layer_of(const reel_scene *scene, reel_entity player)
{
    const reel_player_layer *layer = REEL_PEEK(scene, player_layer, player);
    return layer ? *layer : (reel_player_layer){0};
}

static bool give_layer(reel_scene *scene, reel_player_ref *player, reel_player_layer wanted)
{
    reel_player_layer *own = REEL_PLAYER_NEED(scene, player_layer, player);
    if (own) {
        wanted.planned = own->planned;
        *own = wanted;
        player->data->is_layered = true;
    }
    return own != NULL;
}

static reel_status make_layer(reel_scene *scene, const reel_player_ref *player, int32_t layer,
                              reel_blend blend, reel_player_layer *made)
{
    if (layer < -REEL_BIAS_MAX || layer > REEL_BIAS_MAX)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "a layer lies within %d of zero",
                         REEL_BIAS_MAX);
    REEL_TRY(reel_check_choice(blend, REEL_BLEND_OVERRIDE, "the blend", &scene->error));
    const reel_fade *fade = reel_running_fade(scene, player);
    if (!reel_blend_adds(blend) &&
        (player->clock->weight < 0 || (fade && (fade->from < 0 || fade->to < 0))))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT,
                         "only an additive player's weight may be negative");
    *made = layer_of(scene, player->entity);
    if (made->blend != blend)
        *made = (reel_player_layer){.blend = blend,
                                    .has_reference = blend == REEL_BLEND_ADDITIVE_FROM_BASE,
                                    .reference = player->data->sequence};
    made->layer = layer;
    return REEL_OK;
}

reel_status reel_player_add_layer(reel_scene *scene, reel_player_ref *player,
                                  const reel_player_desc *desc)
{
    const char *mask = desc->mask;
    reel_player_layer layer;
    REEL_TRY(make_layer(scene, player, desc->layer, desc->blend, &layer));
    REEL_TRY(mask ? find_mask(scene, player, &mask) : REEL_OK);
    const bool has_layer = desc->layer != 0 || desc->blend != REEL_BLEND_ABSOLUTE;
    if ((mask && !give_mask(scene, player, mask)) ||
        (has_layer && !give_layer(scene, player, layer)))
        return REEL_NO_MEMORY(scene);
    return REEL_OK;
}

bool reel_player_copy_layer(reel_scene *scene, reel_entity from, reel_player_ref *to)
{
    const char *mask = mask_of(scene, from);
    return (!mask || give_mask(scene, to, mask)) &&
           (!REEL_PEEK(scene, player_layer, from) || give_layer(scene, to, layer_of(scene, from)));
}

reel_status reel_player_set_mask(reel_animator *animator, reel_player handle, const char *mask)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    REEL_TRY(find_mask(scene, &player, &mask));
    if (mask == mask_of(scene, player.entity))
        return REEL_OK;
    if (!give_mask(scene, &player, mask))
        return REEL_NO_MEMORY(scene);
    reel_root_motion_forget(scene, player.entity);
    return reel_player_reroute(animator, &player);
}

reel_status reel_player_set_layer(reel_animator *animator, reel_player handle, int32_t layer,
                                  reel_blend blend)
{
    reel_player_ref player;
    reel_player_layer wanted;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    REEL_TRY(make_layer(scene, &player, layer, blend, &wanted));
    const reel_player_layer old = layer_of(scene, player.entity);
    if (layer == old.layer && blend == old.blend)
        return REEL_OK;
    return give_layer(scene, &player, wanted) ? reel_player_reroute(animator, &player)
                                              : REEL_NO_MEMORY(scene);
}

reel_status reel_player_set_reference(reel_animator *animator, reel_player handle,
                                      reel_sequence sequence, reel_ticks time)
{
    reel_player_ref player;
    REEL_TRY(reel_player_open(animator, handle, &player));
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_check_time(time, "the reference's time", &scene->error));
    reel_player_layer layer = layer_of(scene, player.entity);
    if (!reel_blend_adds(layer.blend))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "only an additive player has a reference");
    if (sequence.id != 0 &&
        reel_revision_find(reel_player_revision(player.data), sequence) == REEL_NO_INDEX)
        return REEL_DENY(scene, REEL_ERROR_STALE,
                         "the player's document has no such sequence, or has not committed it");
    if (layer.has_reference && layer.reference.id == sequence.id && layer.reference_time == time)
        return REEL_OK;
    layer.has_reference = true;
    layer.reference = sequence;
    layer.reference_time = time;
    return give_layer(scene, &player, layer) ? reel_player_reroute(animator, &player)
                                             : REEL_NO_MEMORY(scene);
}
