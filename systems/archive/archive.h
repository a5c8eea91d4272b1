/* A snapshot's bytes. Each component has one function that moves its fields, in either direction.
 *
 * A restore goes through the bytes twice. The first pass checks them and sets aside all the memory
 * that it will need, in ways that nobody can see. The second stores, and cannot fail. */
#ifndef REEL_ARCHIVE_ARCHIVE_H
#define REEL_ARCHIVE_ARCHIVE_H

#include "systems/playback/animator.h"
#include "systems/scene/rig.h"

#include <math.h>

typedef enum reel_archive_pass {
    REEL_SAVING,
    REEL_CHECKING,
    REEL_STORING
} reel_archive_pass;

typedef struct reel_archive {
    reel_animator *animator;
    reel_scene *scene;
    reel_archive_pass pass;
    reel_status status;
    unsigned char *bytes;
    size_t size, used; /* in saving, `used` goes on past the size */
    bool is_blank;     /* it reads zeros, for a component that the snapshot does not have */
    bool is_same_rig;  /* this very rig was saved, so the handles in it mean something */

    reel_entity rig;
    const reel_layout *layout;
    reel_asset *asset; /* of the player or the notice that is being moved, or the rig's */

    /* What has been read, for checking the rest against. */
    reel_player_data data;
    bool rig_has_motion;

    /* What the first pass made for the second. */
    reel_interpolation interpolation;
    reel_notice_queue posted, waiting;
} reel_archive;

/* Moves one component. `own` is a copy, which replaces the entity's when storing. One that holds
 * memory is moved in place instead, and its function changes what shows only when storing. */
typedef void reel_transfer(reel_archive *archive, void *own);

typedef struct reel_archive_entry {
    reel_component_id component;
    size_t copied; /* its size, or zero if it is moved in place */
    reel_transfer *transfer;
} reel_archive_entry;

/* clang-format off */
#define REEL_BY_COPY(name) {REEL_ID_##name, sizeof(reel_##name), transfer_##name}
#define REEL_IN_PLACE(name) {REEL_ID_##name, 0, transfer_##name}
/* clang-format on */

/* Moves those of the components that the entity has. It gives a bit for each that the bytes have.
 */
uint32_t reel_archive_components(reel_archive *archive, reel_entity entity,
                                 const reel_archive_entry *entries, size_t count);

/* The first failure counts. After it, all that is read is zero. */
void reel_archive_fail(reel_archive *archive, reel_status status, const char *message);

/* Both give whether all is still well. */
static inline bool reel_archive_check(reel_archive *archive, bool is_sound)
{
    if (!is_sound && archive->pass == REEL_CHECKING && !archive->is_blank)
        reel_archive_fail(archive, REEL_ERROR_FORMAT, "the snapshot is damaged");
    return archive->status == REEL_OK;
}

static inline bool reel_archive_allocated(reel_archive *archive, bool has_memory)
{
    if (!has_memory)
        reel_archive_fail(archive, REEL_ERROR_MEMORY, "out of memory");
    return archive->status == REEL_OK;
}

/* The next bytes, or NULL if there are none to read or there is no room for them. */
static inline unsigned char *reel_archive_next(reel_archive *archive, size_t size)
{
    const bool fits = archive->used <= archive->size && size <= archive->size - archive->used;
    if (archive->is_blank || !reel_archive_check(archive, fits))
        return NULL;
    archive->used += size;
    return fits ? archive->bytes + archive->used - size : NULL;
}

static inline void reel_archive_bytes(reel_archive *archive, void *value, size_t size)
{
    unsigned char *bytes = reel_archive_next(archive, size);
    if (bytes && archive->pass == REEL_SAVING)
        memcpy(bytes, value, size);
    else if (bytes)
        memcpy(value, bytes, size);
    else if (archive->pass != REEL_SAVING)
        memset(value, 0, size);
}

/* For numbers, and for structs and arrays of them with no padding. */
#define REEL_ARCHIVE(archive, field) reel_archive_bytes(archive, &(field), sizeof(field))

/* For flags and enums: it gives what was moved, which is at most `last`. */
static inline uint8_t reel_archive_choice(reel_archive *archive, unsigned choice, unsigned last)
{
    uint8_t byte = (uint8_t)choice;
    REEL_ARCHIVE(archive, byte);
    return reel_archive_check(archive, byte <= last) ? byte : 0;
}

#define REEL_ARCHIVE_FLAG(archive, field) ((field) = reel_archive_choice(archive, field, 1))

static inline void reel_archive_floats(reel_archive *archive, float *values, size_t count)
{
    reel_archive_bytes(archive, values, count * sizeof *values);
    for (size_t at = 0; archive->pass == REEL_CHECKING && at < count; at++)
        reel_archive_check(archive, isfinite(values[at]));
}

static inline void reel_archive_ticks(reel_archive *archive, reel_ticks *ticks, reel_ticks low,
                                      reel_ticks high)
{
    REEL_ARCHIVE(archive, *ticks);
    if (!reel_archive_check(archive, *ticks >= low && *ticks <= high))
        *ticks = 0;
}

/* A time of the host's, kept as its distance from now. */
void reel_archive_time(reel_archive *archive, reel_ticks *time, bool is_past);

/* How many items follow, each of at least a byte. */
uint32_t reel_archive_count(reel_archive *archive, size_t count);

void reel_archive_ease(reel_archive *archive, reel_ease *ease);

/* A string or NULL. What is read lasts as long as the present asset. A name is a document's own
 * string, if that has a target or a mask of the name. */
void reel_archive_text(reel_archive *archive, const char **text);
void reel_archive_name(reel_archive *archive, const char **name);

/* Handles of the present asset's document. */
void reel_archive_sequence(reel_archive *archive, reel_sequence *sequence);
void reel_archive_section(reel_archive *archive, reel_section *section);

/* Tells documents apart by their targets, their properties and their sequences' names and lengths.
 */
uint64_t reel_asset_fingerprint(reel_asset *asset);

/* player_list.c */

/* Lists the players in the animator's `archived`. Checking finds or makes an entity for each. */
void reel_archive_player_list(reel_archive *archive);

/* Undoes that after a failure; or completes it, and destroys the players that are not on it. */
void reel_player_list_abandon(reel_archive *archive);
void reel_player_list_apply(reel_archive *archive);

/* Gives the document that was moved, or after a failure the rig's. */
reel_asset *reel_archive_asset(reel_archive *archive, reel_asset *asset);

/* Any player of the rig, present or past, with its user. */
void reel_archive_player_handle(reel_archive *archive, reel_player *player, void **user);

/* Another rig. In a rig that was not the one saved, it is left as it is. */
void reel_archive_rig_handle(reel_archive *archive, reel_entity *rig);

/* rig.c, player.c and notices.c */

void reel_archive_rig(reel_archive *archive);
void reel_archive_player(reel_archive *archive, const reel_archived_player *player);
void reel_archive_notices(reel_archive *archive);

#endif
