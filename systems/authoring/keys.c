/* Finding channels and keys by handle, and keeping their curves. splice.c changes them. */
#include "systems/authoring/document.h"

enum {
    ROLE_BITS = 32 - REEL_OBJECT_ID_BITS
};

static bool holds(reel_channel_view *view, reel_type type, uint32_t count)
{
    view->type = type;
    view->count = count;
    return true;
}

/* False if the owner has no channel in that role. */
static bool find_type(const reel_document *document, reel_channel_view *view)
{
    const reel_object *owner = view->owner;
    const bool is_main = view->role == REEL_CHANNEL_MAIN;
    if (owner->kind == REEL_OBJECT_SEQUENCE)
        return is_main && holds(view, REEL_TYPE_STRING, 1);
    if (owner->kind == REEL_OBJECT_TRACK)
        return is_main && REEL_DESC(track, owner)->kind == REEL_TRACK_EVENT &&
               holds(view, REEL_TYPE_STRING, 1);
    if (owner->kind != REEL_OBJECT_SECTION)
        return false;

    const reel_track_desc *track = REEL_DESC(track, owner->owner);
    if (is_main && track->kind == REEL_TRACK_PROPERTY) {
        const reel_value *base = reel_track_base(document, owner->owner);
        return holds(view, base->type, base->count);
    }
    const bool warps = view->role == REEL_CHANNEL_TIME_WARP && track->kind == REEL_TRACK_SEQUENCE;
    return (warps || view->role == REEL_CHANNEL_WEIGHTS) && holds(view, REEL_TYPE_FLOAT, 1);
}

reel_channel reel_channel_of(const reel_document *document, reel_object *owner,
                             reel_channel_role role)
{
    reel_channel_view view = {.owner = owner, .role = role};
    if (!owner || !find_type(document, &view))
        return (reel_channel){0};
    return (reel_channel){owner->id << ROLE_BITS | role};
}

bool reel_channel_open(const reel_document *document, reel_channel channel, reel_channel_view *view)
{
    static const reel_columns no_keys;
    const uint32_t id = channel.id >> ROLE_BITS;
    if (!document || id >= document->objects.count)
        return false;
    view->owner = document->objects.items[id];
    view->role = (reel_channel_role)(channel.id & ((1U << ROLE_BITS) - 1));
    if (!view->owner || !view->owner->alive || !find_type(document, view))
        return false;
    const reel_keys *keys = view->owner->channels[view->role];
    view->columns = keys ? &keys->columns : &no_keys;
    return true;
}

static const reel_key_run *run_of(const reel_document *document, reel_key key)
{
    size_t low = 0;
    size_t high = document->key_runs.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (document->key_runs.items[middle].first_id <= key.id)
            low = middle;
        else
            high = middle;
    }
    return &document->key_runs.items[low];
}

bool reel_key_open(const reel_document *document, reel_key key, reel_channel_view *view,
                   uint32_t *index)
{
    if (!document || key.id == 0 || key.id > document->last_key_id)
        return false;
    const reel_key_run *run = run_of(document, key);
    if (!reel_channel_open(document, run->channel, view))
        return false;
    const reel_keys *keys = view->owner->channels[view->role];
    const uint32_t serial = run->first_serial + (key.id - run->first_id);
    *index = keys->lender ? serial : keys->places.items[serial].index;
    return *index != REEL_NO_INDEX;
}

reel_status reel_channel_require(reel_document *document, reel_channel channel,
                                 reel_channel_view *view)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (!reel_channel_open(document, channel, view))
        return REEL_REFUSE(document, NULL, REEL_ERROR_STALE,
                           "the channel with id %u was removed, or is not in this document",
                           channel.id);
    return REEL_OK;
}

reel_status reel_key_require(reel_document *document, reel_key key, reel_channel_view *view,
                             uint32_t *index)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (!reel_key_open(document, key, view, index))
        return REEL_REFUSE(document, NULL, REEL_ERROR_STALE,
                           "the key with id %u was removed, or is not in this document", key.id);
    return REEL_OK;
}

reel_status reel_refuse_key(reel_document *document, const reel_channel_view *view,
                            const char *adjective, size_t index)
{
    static const char *const nouns[] = {"key", "weight key", "time warp key"};
    const char *noun = view->owner->kind == REEL_OBJECT_SEQUENCE ? "marker"
                       : view->owner->kind == REEL_OBJECT_TRACK  ? "event"
                                                                 : nouns[view->role];
    const reel_status status = document->error.status;
    return REEL_REFUSE(document, view->owner, status, "%s%s %zu: %s", adjective, noun, index,
                       document->error.message);
}

reel_key reel_key_handle(const reel_channel_view *view, uint32_t index)
{
    const reel_keys *keys = view->owner->channels[view->role];
    if (keys->lender)
        return (reel_key){keys->first_id + index};
    return (reel_key){keys->places.items[keys->columns.serials[index]].id};
}

/* Decided by the keys as they are, so that a curve does not depend on how they came to be. */
static bool needs_shapes(const reel_columns *columns)
{
    if (columns->width == 0)
        return false;
    if (memchr(columns->interps, REEL_INTERP_CUBIC, columns->count))
        return true;
    for (uint32_t i = 0; columns->shaped && i < columns->count; i++)
        if (columns->shapes[i].eased)
            return true;
    return false;
}

bool reel_keys_curve(const reel_document *document, reel_object *section, reel_channel_role role,
                     const reel_curve **curve)
{
    reel_keys *keys = section->channels[role];
    *curve = NULL;
    if (reel_keys_count(keys) == 0)
        return true;

    const reel_section_desc *desc = REEL_DESC(section, section);
    if (!keys->curve || keys->curve->before != desc->before || keys->curve->after != desc->after) {
        reel_channel_view view = {.owner = section, .role = role};
        find_type(document, &view);
        const reel_curve_draft draft = {.type = view.type,
                                        .before = desc->before,
                                        .after = desc->after,
                                        .shaped = needs_shapes(&keys->columns)};
        reel_curve_release(keys->curve);
        keys->curve = reel_columns_to_curve(reel_heap(document), &keys->columns, 0,
                                            keys->columns.count, draft);
    }
    *curve = keys->curve;
    return *curve != NULL;
}

static bool ids_count_up(const reel_keys *keys)
{
    if (keys->places.count != keys->columns.count)
        return false;
    for (uint32_t serial = 0; serial < keys->places.count; serial++) {
        const reel_key_place place = keys->places.items[serial];
        if (place.index != serial || place.id != keys->places.items[0].id + serial)
            return false;
    }
    return true;
}

void reel_keys_settle(const reel_document *document, reel_keys *keys)
{
    if (!keys || !keys->curve || keys->lender || keys->splices > 0 || keys->columns.noted ||
        (keys->columns.shaped && !keys->curve->shapes) || !ids_count_up(keys))
        return;
    keys->first_id = keys->places.items[0].id;
    REEL_ARRAY_RELEASE(reel_heap(document), &keys->places);
    reel_columns_release(reel_heap(document), &keys->columns);
    keys->lender = keys->curve;
    reel_curve_retain(keys->lender);
    keys->columns = reel_columns_borrow(keys->lender);
}

void reel_keys_release(const reel_document *document, reel_keys *keys)
{
    if (!keys)
        return;
    reel_curve_release(keys->curve);
    reel_curve_release(keys->lender);
    reel_columns_release(reel_heap(document), &keys->columns);
    REEL_ARRAY_RELEASE(reel_heap(document), &keys->places);
    reel_release(reel_heap(document), keys, sizeof *keys);
}
