/* The calls that save a rig and restore it. The bytes are a header, the rig, its players, its
 * notices, and a hash of all those. */
#include "lib/support/float_mode.h"
#include "systems/api/calls.h"
#include "systems/archive/archive.h"
#include "systems/playback/change.h"
#include "systems/playback/edits.h"
#include "systems/playback/rig_motion.h"
#include "systems/playback/root_motion.h"
#include "systems/scene/island.h"
#include "systems/scene/saved.h"

#include <reel/snapshot.h>
#include <time.h>

enum {
    MAGIC = 'R' | 'I' << 8 | 'G' << 16 | 'S' << 24,
    VERSION = 1
};

typedef struct header {
    uint32_t magic;
    uint16_t version;
    uint16_t has_notices;
    uint64_t fingerprint;
    uint64_t rig; /* tells the rig that was saved from any other, in any process */
} header;

static header header_of(reel_animator *animator, reel_entity rig)
{
    if (animator->identity == 0) {
        struct timespec now = {0};
        (void)clock_gettime(CLOCK_REALTIME, &now);
        const uint64_t seeds[] = {(uintptr_t)animator, (uint64_t)now.tv_sec, (uint64_t)now.tv_nsec};
        animator->identity = reel_hash_bytes(0, seeds, sizeof seeds) | 1;
    }
    return (header){MAGIC, VERSION, animator->scene.has_notices,
                    reel_asset_fingerprint(reel_rig_peek(&animator->scene, rig)->version->asset),
                    animator->identity ^ ((uint64_t)rig.index << 32 | rig.serial)};
}

static reel_status open_archive(reel_animator *animator, reel_rig rig, reel_archive *archive)
{
    const reel_layout *layout = NULL;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    *archive =
        (reel_archive){.animator = animator, .scene = scene, .rig = entity, .layout = layout};
    if (scene->assets.all.count > 1 && !reel_edits_follow_all(animator))
        return REEL_NO_MEMORY(scene);
    if (REEL_PEEK(scene, saved, entity))
        return REEL_OK;
    reel_saved *saved = REEL_NEED(scene, saved, entity);
    if (!saved)
        return REEL_NO_MEMORY(scene);
    saved->stagger = animator->staggers++;
    return REEL_OK;
}

static reel_status transfer(reel_archive *archive, reel_archive_pass pass)
{
    const reel_player_list *players = &archive->animator->archived;
    archive->pass = pass;
    archive->used = sizeof(header);
    reel_archive_player_list(archive);
    if (archive->status == REEL_OK)
        reel_archive_rig(archive);
    for (size_t at = 0; at < players->count && archive->status == REEL_OK; at++)
        reel_archive_player(archive, &players->items[at]);
    if (archive->status == REEL_OK)
        reel_archive_notices(archive);
    reel_archive_check(archive, archive->used == archive->size);
    return archive->status;
}

reel_status reel_rig_save(reel_animator *animator, reel_rig rig, void *bytes, size_t capacity,
                          size_t *size)
{
    reel_archive archive;
    REEL_TRY(open_archive(animator, rig, &archive));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, size, "the place for the size");
    if (!reel_rig_motion_gather(animator, archive.rig))
        return REEL_NO_MEMORY(scene);
    for (reel_player_ref player = reel_players_of(archive.rig); reel_player_next(scene, &player);) {
        reel_player_move_on(scene, &player, scene->clock.now);
        if (player.data->has_root_motion)
            reel_root_motion_follow(scene, REEL_GET(scene, root_motion, player.entity));
    }
    archive.bytes = bytes;
    archive.size = bytes ? capacity : 0;
    REEL_TRY(transfer(&archive, REEL_SAVING));
    *size = archive.used + sizeof(uint64_t);
    if (!bytes)
        return REEL_OK;
    if (*size > capacity)
        return REEL_DENY(scene, REEL_ERROR_LIMIT, "the snapshot takes %zu bytes, and there are %zu",
                         *size, capacity);
    const header own = header_of(animator, archive.rig);
    memcpy(bytes, &own, sizeof own);
    const uint64_t hash = reel_hash_bytes(0, bytes, archive.used);
    memcpy(archive.bytes + archive.used, &hash, sizeof hash);
    return REEL_OK;
}

static reel_status read_header(reel_archive *archive, const void *bytes, size_t size)
{
    reel_scene *scene = archive->scene;
    const header own = header_of(archive->animator, archive->rig);
    header read = {0};
    uint64_t hash = 0;
    if (size >= sizeof read + sizeof hash)
        memcpy(&read, bytes, sizeof read);
    if (read.magic != own.magic)
        return REEL_DENY(scene, REEL_ERROR_FORMAT, "the bytes are not a snapshot of a rig");
    archive->bytes = (unsigned char *)bytes; /* it only reads them */
    archive->size = size - sizeof hash;
    memcpy(&hash, archive->bytes + archive->size, sizeof hash);
    if (hash != reel_hash_bytes(0, bytes, archive->size))
        return REEL_DENY(scene, REEL_ERROR_FORMAT, "the snapshot is damaged or cut short");
    if (read.version != own.version)
        return REEL_DENY(scene, REEL_ERROR_UNSUPPORTED,
                         "the snapshot is of version %u, and this libreel reads version %u",
                         read.version, own.version);
    if (read.fingerprint != own.fingerprint)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND,
                         "the snapshot is of a document with other targets or sequences");
    if (read.has_notices != own.has_notices)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT,
                         "the snapshot is of an animator %s a notice handler",
                         read.has_notices ? "with" : "without");
    archive->is_same_rig = read.rig == own.rig;
    return REEL_OK;
}

reel_status reel_rig_restore(reel_animator *animator, reel_rig rig, const void *bytes, size_t size)
{
    reel_archive archive;
    REEL_TRY(open_archive(animator, rig, &archive));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, bytes, "the snapshot");
    if (reel_runner_is_flushing(scene->runner))
        return REEL_DENY(scene, REEL_ERROR_PHASE, "a rig cannot be restored during a flush");
    REEL_TRY(read_header(&archive, bytes, size));
    const reel_float_mode mode = reel_float_mode_enter();
    if (transfer(&archive, REEL_CHECKING) == REEL_OK) {
        reel_island_restart(scene, archive.rig);
        transfer(&archive, REEL_STORING);
        reel_player_list_apply(&archive);
        reel_rig_resume(animator, archive.rig);
        reel_island_replan(scene, archive.rig);
    } else {
        reel_player_list_abandon(&archive);
        reel_notices_discard(scene, &archive.posted);
        reel_notices_discard(scene, &archive.waiting);
        reel_slabs_give(&scene->slabs, archive.interpolation.poses, archive.interpolation.bytes);
    }
    reel_float_mode_leave(mode);
    reel_island_allow_split(scene, archive.rig);
    return archive.status;
}
