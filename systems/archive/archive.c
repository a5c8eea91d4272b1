#include "systems/archive/archive.h"

#include "systems/authoring/model/value.h"

enum {
    NO_TEXT = 0 /* as a size, which otherwise counts the terminator */
};

#define NO_HANDLE UINT32_MAX
#define REMOVED_SEQUENCE (UINT32_C(1) << 31)

/* No fade, interval or tween reaches further. */
#define FARTHEST (2 * REEL_TICKS_MAX)

void reel_archive_fail(reel_archive *archive, reel_status status, const char *message)
{
    if (archive->status == REEL_OK)
        archive->status = REEL_DENY(archive->scene, status, "%s", message);
}

static void transfer(reel_archive *archive, const reel_archive_entry *entry, void *own)
{
    reel_any_component copy;
    entry->transfer(archive, entry->copied > 0 ? memcpy(&copy, own, entry->copied) : own);
    if (archive->pass == REEL_STORING)
        memcpy(own, &copy, entry->copied);
}

uint32_t reel_archive_components(reel_archive *archive, reel_entity entity,
                                 const reel_archive_entry *entries, size_t count)
{
    reel_scene *scene = archive->scene;
    uint32_t present = 0;
    for (size_t at = 0; at < count && archive->status == REEL_OK; at++) {
        const reel_component_id component = entries[at].component;
        void *own = archive->pass == REEL_STORING
                        ? reel_scene_get(scene, entity, component)
                        : (void *)reel_scene_peek(scene, entity, component);
        const bool is_saved = reel_archive_choice(archive, own != NULL, 1);
        if (is_saved && !own)
            reel_archive_allocated(archive,
                                   (own = reel_scene_need(scene, entity, component)) != NULL);
        present |= (uint32_t)is_saved << at;
        archive->is_blank = !is_saved;
        if (own && (is_saved || archive->pass == REEL_STORING))
            transfer(archive, &entries[at], own);
        archive->is_blank = false;
    }
    return present;
}

void reel_archive_time(reel_archive *archive, reel_ticks *time, bool is_past)
{
    const reel_ticks now = archive->scene->clock.now;
    const reel_ticks latest = is_past ? 0 : FARTHEST;
    reel_ticks distance = reel_clamp_ticks((reel_wide)*time - now, -FARTHEST, latest);
    reel_archive_ticks(archive, &distance, -FARTHEST, latest);
    *time = now + distance;
}

uint32_t reel_archive_count(reel_archive *archive, size_t count)
{
    uint32_t own = (uint32_t)count;
    REEL_ARCHIVE(archive, own);
    return reel_archive_check(archive, own <= archive->size - archive->used) ? own : 0;
}

void reel_archive_ease(reel_archive *archive, reel_ease *ease)
{
    REEL_ARCHIVE(archive, *ease);
    if (archive->pass == REEL_CHECKING)
        reel_archive_check(archive, reel_check_ease(*ease, "", &(reel_error){0}) == REEL_OK);
}

/* What is read lies in the bytes. */
static const char *transfer_text(reel_archive *archive, const char *text)
{
    const bool saves = archive->pass == REEL_SAVING;
    const uint32_t size = reel_archive_count(archive, saves && text ? strlen(text) + 1 : NO_TEXT);
    char *bytes = size != NO_TEXT ? (char *)reel_archive_next(archive, size) : NULL;
    if (bytes && saves && text)
        memcpy(bytes, text, size);
    return bytes && reel_archive_check(archive, bytes[size - 1] == '\0') ? bytes : NULL;
}

static const char *keep_text(reel_archive *archive, const char *text)
{
    const char *kept =
        text ? reel_string_set_add(&archive->scene->allocator, &archive->asset->strings, text)
             : NULL;
    reel_archive_allocated(archive, kept || !text);
    return kept;
}

void reel_archive_text(reel_archive *archive, const char **text)
{
    const char *read = transfer_text(archive, *text);
    if (archive->pass != REEL_SAVING)
        *text = keep_text(archive, read);
}

static const char *find_name(const reel_layout *layout, const char *name)
{
    const uint32_t target = reel_layout_find_target(layout, name);
    const reel_layout_mask *mask = reel_mask_named(layout, name);
    return target != REEL_NO_INDEX ? layout->targets[target].name : mask ? mask->name : NULL;
}

void reel_archive_name(reel_archive *archive, const char **name)
{
    const char *read = transfer_text(archive, *name);
    if (archive->pass == REEL_SAVING)
        return;
    *name = read ? find_name(archive->asset->latest_layout->layout, read) : NULL;
    if (read && !*name)
        *name = find_name(archive->layout, read);
    if (!*name)
        *name = keep_text(archive, read);
}

/* By its place in the document, which a save and a load keep. */
void reel_archive_sequence(reel_archive *archive, reel_sequence *sequence)
{
    const reel_revision *revision = archive->asset->latest->revision;
    uint32_t index = NO_HANDLE;
    if (archive->pass == REEL_SAVING && sequence->id != 0) {
        index = reel_revision_find(revision, *sequence);
        if (index == REEL_NO_INDEX)
            index = REMOVED_SEQUENCE | (sequence->id - revision->id_base);
    }
    REEL_ARCHIVE(archive, index);
    if (archive->pass == REEL_SAVING)
        return;
    *sequence = (reel_sequence){0};
    if (index == NO_HANDLE || archive->is_blank)
        return;
    if (index & REMOVED_SEQUENCE && archive->is_same_rig)
        sequence->id = revision->id_base + (index & ~REMOVED_SEQUENCE);
    else if (!(index & REMOVED_SEQUENCE) &&
             reel_archive_check(archive, index < revision->timeline_count))
        *sequence = revision->timelines[index]->id;
}

void reel_archive_section(reel_archive *archive, reel_section *section)
{
    const uint32_t base = archive->asset->latest->revision->id_base;
    uint32_t number = section->id != 0 ? section->id - base : NO_HANDLE;
    REEL_ARCHIVE(archive, number);
    section->id = number != NO_HANDLE ? base + number : 0;
}

uint64_t reel_asset_fingerprint(reel_asset *asset)
{
    reel_asset_version *version = asset->latest;
    const reel_revision *revision = version->revision;
    const reel_layout *layout = revision->layout;
    uint64_t hash = 0;
    if (version->fingerprint != 0)
        return version->fingerprint;
    for (uint32_t at = 0; at < layout->target_count; at++)
        hash = reel_hash_string(hash, layout->targets[at].name);
    for (uint32_t at = 0; at < layout->property_count; at++) {
        const reel_layout_property *property = &layout->properties[at];
        const uint32_t facts[] = {property->target, property->type, property->count,
                                  property->kind};
        hash = reel_hash_bytes(reel_hash_string(hash, property->name), facts, sizeof facts);
    }
    for (uint32_t at = 0; at < revision->timeline_count; at++) {
        const reel_timeline *timeline = revision->timelines[at];
        const reel_blend_space *space = timeline->blend_space;
        const int64_t facts[] = {timeline->duration, space ? (int64_t)space->clip_count : -1};
        hash = reel_hash_bytes(reel_hash_string(hash, timeline->name), facts, sizeof facts);
    }
    return version->fingerprint = hash | 1;
}
