/* Which players a snapshot has, and which entity each of them becomes. */
#include "systems/archive/archive.h"
#include "systems/scene/rig.h"
#include "systems/scene/saved.h"

static reel_asset *rig_asset(const reel_archive *archive)
{
    return reel_rig_peek(archive->scene, archive->rig)->version->asset;
}

static bool is_other_with(const reel_archive *archive, reel_asset *asset, uint64_t fingerprint)
{
    return asset != rig_asset(archive) && reel_asset_fingerprint(asset) == fingerprint;
}

/* Of documents that look alike, one that the rig plays already comes first. */
static reel_asset *find_asset(const reel_archive *archive, uint64_t fingerprint)
{
    const reel_scene *scene = archive->scene;
    for (reel_player_ref player = reel_players_of(archive->rig); reel_player_next(scene, &player);)
        if (is_other_with(archive, player.data->version->asset, fingerprint))
            return player.data->version->asset;
    for (size_t at = 0; at < scene->assets.all.count; at++)
        if (is_other_with(archive, scene->assets.all.items[at], fingerprint))
            return scene->assets.all.items[at];
    return reel_asset_fingerprint(rig_asset(archive)) == fingerprint ? rig_asset(archive) : NULL;
}

reel_asset *reel_archive_asset(reel_archive *archive, reel_asset *asset)
{
    reel_asset *own = rig_asset(archive);
    if (reel_archive_choice(archive, asset != own, 1) == 0)
        return own;
    uint64_t fingerprint = archive->pass == REEL_SAVING ? reel_asset_fingerprint(asset) : 0;
    REEL_ARCHIVE(archive, fingerprint);
    if (archive->pass != REEL_SAVING)
        asset = find_asset(archive, fingerprint);
    if (!asset)
        reel_archive_fail(archive, REEL_ERROR_NOT_FOUND,
                          "the snapshot plays another document, which no rig or player has here");
    return asset ? asset : own;
}

static uint32_t place_on(const reel_player_list *players, reel_entity entity)
{
    for (uint32_t at = 0; at < players->count; at++)
        if (reel_entity_equal(players->items[at].entity, entity))
            return at;
    return REEL_NO_INDEX;
}

/* NULL unless the rig has retired it. */
static reel_asset *retired_asset(const reel_archive *archive, reel_entity entity)
{
    const reel_saved *saved = REEL_PEEK(archive->scene, saved, archive->rig);
    for (size_t at = 0; saved && at < saved->retired.count; at++)
        if (reel_entity_equal(saved->retired.items[at].entity, entity))
            return saved->retired.items[at].asset;
    return NULL;
}

/* The asset of a player that the rig has or has retired, or NULL. */
static reel_asset *asset_of(const reel_archive *archive, reel_entity entity)
{
    const reel_player_ref player = reel_player_of(archive->scene, entity);
    return player.data && reel_entity_equal(player.rig, archive->rig)
               ? player.data->version->asset
               : retired_asset(archive, entity);
}

/* In the rig that was saved a player is known by its handle. Elsewhere it is the next that plays
 * its sequence. */
static reel_entity find_entity(const reel_archive *archive, reel_archived_player *wanted,
                               reel_entity handle, bool has_handle)
{
    const reel_scene *scene = archive->scene;
    const reel_player_list *players = &archive->animator->archived;
    if (archive->is_same_rig) {
        reel_asset *asset = asset_of(archive, handle);
        if (!asset || place_on(players, handle) != REEL_NO_INDEX ||
            REEL_PEEK(scene, player_data, handle)->sequence.id != wanted->sequence.id)
            return REEL_NO_ENTITY;
        return asset == wanted->asset ? handle : REEL_NO_ENTITY;
    }
    for (reel_player_ref player = reel_players_of(archive->rig);
         has_handle && reel_player_next(scene, &player);)
        if (reel_player_has_handle(player.data) && player.data->version->asset == wanted->asset &&
            player.data->sequence.id == wanted->sequence.id &&
            place_on(players, player.entity) == REEL_NO_INDEX)
            return player.entity;
    return REEL_NO_ENTITY;
}

static void transfer_entry(reel_archive *archive, const reel_player_ref *player)
{
    reel_scene *scene = archive->scene;
    reel_player_list *players = &archive->animator->archived;
    reel_archived_player entry = {0};
    bool has_handle = false;
    if (player) {
        entry = (reel_archived_player){player->entity, player->data->version->asset,
                                       player->data->sequence, false};
        has_handle = reel_player_has_handle(player->data);
    }
    REEL_ARCHIVE(archive, entry.entity);
    REEL_ARCHIVE_FLAG(archive, has_handle);
    archive->asset = entry.asset = reel_archive_asset(archive, entry.asset);
    reel_archive_sequence(archive, &entry.sequence);
    if (archive->pass == REEL_STORING ||
        !reel_archive_allocated(archive,
                                REEL_ARRAY_RESERVE(&scene->allocator, players, players->count + 1)))
        return;
    if (!player) {
        entry.entity = find_entity(archive, &entry, entry.entity, has_handle);
        entry.is_new = entry.entity.serial == 0;
        if (entry.is_new)
            archive->status =
                reel_scene_create(scene, scene->archetypes.player, archive->rig, &entry.entity);
    }
    if (archive->status == REEL_OK)
        players->items[players->count++] = entry;
}

void reel_archive_player_list(reel_archive *archive)
{
    reel_player_list *players = &archive->animator->archived;
    if (archive->pass != REEL_STORING)
        players->count = 0;
    reel_player_ref player = reel_players_of(archive->rig);
    const bool saves = archive->pass == REEL_SAVING;
    while (reel_archive_choice(archive, saves && reel_player_next(archive->scene, &player), 1))
        transfer_entry(archive, saves ? &player : NULL);
}

void reel_player_list_abandon(reel_archive *archive)
{
    reel_scene *scene = archive->scene;
    const reel_player_list *players = &archive->animator->archived;
    for (size_t at = 0; at < players->count; at++) {
        const reel_entity entity = players->items[at].entity;
        if (!REEL_PEEK(scene, player_data, entity)->version)
            reel_player_release_lists(scene, entity);
        if (players->items[at].is_new)
            reel_scene_destroy(scene, entity);
    }
}

void reel_player_list_apply(reel_archive *archive)
{
    reel_scene *scene = archive->scene;
    const reel_player_list *players = &archive->animator->archived;
    /* Players tell of one advance in the order of their rig's children. */
    for (size_t at = 0; at < players->count; at++) {
        reel_scene_set_parent(scene, players->items[at].entity, archive->rig);
        reel_retired_forget(scene, archive->rig, players->items[at].entity);
    }
    for (reel_player_ref player = reel_players_of(archive->rig);
         reel_player_next(scene, &player);) {
        if (place_on(players, player.entity) != REEL_NO_INDEX)
            continue;
        reel_open_spans *spans = REEL_GET(scene, open_spans, player.entity);
        if (spans)
            spans->list.count = 0;
        player.data->is_destroyed = true;
        player.data->moves_rig = REEL_PEEK(scene, motion_source, player.entity) != NULL;
        reel_player_halt(player.data, player.clock, REEL_GET(scene, fade, player.entity));
    }
}

void reel_archive_player_handle(reel_archive *archive, reel_player *player, void **user)
{
    const reel_player_list *players = &archive->animator->archived;
    reel_entity entity = reel_player_entity(*player);
    uint32_t place = archive->pass == REEL_SAVING ? place_on(players, entity) : 0;
    REEL_ARCHIVE(archive, place);
    if (place == REEL_NO_INDEX)
        REEL_ARCHIVE(archive, entity);
    else if (reel_archive_check(archive, place < players->count))
        entity = players->items[place].entity;
    if (archive->pass == REEL_SAVING || archive->status != REEL_OK)
        return;
    const bool is_known =
        place != REEL_NO_INDEX || (archive->is_same_rig && asset_of(archive, entity));
    const reel_listener *listener = is_known ? REEL_PEEK(archive->scene, listener, entity) : NULL;
    if (!is_known &&
        (!archive->is_same_rig || reel_entity_is_alive(archive->scene->manager, entity)))
        entity = REEL_NO_ENTITY;
    *player = reel_player_handle(entity);
    *user = listener ? listener->user : NULL;
}

void reel_archive_rig_handle(reel_archive *archive, reel_entity *rig)
{
    enum {
        NOTHING,
        ITSELF,
        ANOTHER
    };
    reel_entity entity = *rig;
    const uint8_t which = reel_archive_choice(archive,
                                              entity.serial == 0                        ? NOTHING
                                              : reel_entity_equal(entity, archive->rig) ? ITSELF
                                                                                        : ANOTHER,
                                              ANOTHER);
    if (which == ANOTHER)
        REEL_ARCHIVE(archive, entity);
    if (which != ANOTHER)
        *rig = which == ITSELF ? archive->rig : REEL_NO_ENTITY;
    else if (archive->is_same_rig)
        *rig = entity;
}
