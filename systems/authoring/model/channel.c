#include "systems/authoring/model/document.h"

enum {
    ROLE_BITS = 32 - REEL_OBJECT_ID_BITS
};

reel_value reel_track_key_type(const reel_document *document, const reel_track_desc *track)
{
    const reel_track_rules *rules = &reel_track_kinds[track->kind];
    if (track->has_component || track->euler != REEL_EULER_NONE)
        return (reel_value){.type = REEL_TYPE_FLOAT, .count = track->euler ? 3 : 1};
    if (rules->has_property)
        return REEL_DESC(property, reel_object_of(document, track->property.id))->value;
    if (rules->has_constraint && track->constraint != REEL_CONSTRAINT_PATH)
        return reel_value_none();
    return (reel_value){.type = rules->key_type,
                        .count = track->value_count ? track->value_count : 1};
}

/* Sets the view's type and count. False if its owner has no channel in that role. */
static bool find_type(const reel_document *document, reel_channel_view *view)
{
    const reel_object *owner = view->owner;
    const bool is_main = view->role == REEL_CHANNEL_MAIN;
    reel_value like = {.type = REEL_TYPE_NONE, .count = 1};
    if (owner->kind == REEL_OBJECT_SECTION) {
        const bool warps = view->role == REEL_CHANNEL_TIME_WARP &&
                           reel_track_rules_of(owner->owner)->plays_sequence;
        if (is_main)
            like = reel_track_key_type(document, REEL_DESC(track, owner->owner));
        else if (warps || view->role == REEL_CHANNEL_WEIGHTS)
            like.type = REEL_TYPE_FLOAT;
    } else if (is_main && owner->kind == REEL_OBJECT_TRACK) {
        if (reel_track_rules_of(owner)->contents != REEL_HOLDS_SECTIONS)
            like.type = reel_track_rules_of(owner)->key_type;
    } else if (is_main && owner->kind == REEL_OBJECT_SEQUENCE) {
        like.type = REEL_TYPE_STRING;
    }
    view->type = like.type;
    view->count = like.count;
    return like.type != REEL_TYPE_NONE;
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
    static const reel_keys no_keys;
    view->owner = reel_object_alive(document, channel.id >> ROLE_BITS);
    view->role = (reel_channel_role)(channel.id & ((1U << ROLE_BITS) - 1));
    if (!view->owner || !find_type(document, view))
        return false;
    const reel_keys *keys = view->owner->channels[view->role];
    view->keys = keys ? keys : &no_keys;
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
                   uint32_t *slot)
{
    if (!document || document->key_runs.count == 0 ||
        key.id < document->key_runs.items[0].first_id || key.id > document->last_key_id)
        return false;
    const reel_key_run *run = run_of(document, key);
    if (!reel_channel_open(document, run->channel, view))
        return false;
    const uint32_t serial = run->first_serial + (key.id - run->first_id);
    *slot = view->keys->shared ? serial : view->keys->places.items[serial].slot;
    return *slot != REEL_NO_SLOT;
}

reel_status reel_channel_require(reel_document *document, reel_channel channel,
                                 reel_channel_view *view)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (reel_channel_open(document, channel, view))
        return REEL_OK;
    reel_explain_stale(document, NULL, "channel", channel.id);
    return REEL_ERROR_STALE;
}

reel_status reel_key_require(reel_document *document, reel_key key, reel_channel_view *view,
                             uint32_t *slot)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (reel_key_open(document, key, view, slot))
        return REEL_OK;
    reel_explain_stale(document, NULL, "key", key.id);
    return REEL_ERROR_STALE;
}

const char *reel_key_noun(const reel_object *owner, reel_channel_role role)
{
    static const char *const nouns[] = {"key", "weight key", "time warp key"};
    if (owner->kind == REEL_OBJECT_SECTION)
        return nouns[role];
    return owner->kind == REEL_OBJECT_SEQUENCE ? "marker" : reel_track_rules_of(owner)->name;
}

reel_status reel_refuse_key(reel_document *document, const reel_channel_view *view,
                            const char *adjective, size_t index)
{
    const reel_status status = document->error.status;
    return REEL_REFUSE(document, view->owner, status, "%s%s %zu: %s", adjective,
                       reel_key_noun(view->owner, view->role), index, document->error.message);
}

reel_key reel_key_handle(const reel_channel_view *view, uint32_t index)
{
    const reel_keys *keys = view->keys;
    if (keys->shared)
        return (reel_key){keys->first_id + index};
    return (reel_key){keys->places.items[keys->columns.serials[reel_keys_slot(keys, index)]].id};
}

float *reel_spare_floats(reel_document *document, const reel_channel_view *view)
{
    const bool has_room =
        REEL_ARRAY_RESERVE(reel_heap(document), &document->spare_floats, 2 * (size_t)view->count);
    return has_room ? document->spare_floats.items : NULL;
}

bool reel_channel_curve(const reel_document *document, reel_object *section, reel_channel_role role,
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
                                        .shaped = reel_keys_need_shapes(keys)};
        reel_curve_release(keys->curve);
        keys->curve = reel_keys_to_curve(reel_heap(document), keys, 0, keys->count, draft);
    }
    *curve = keys->curve;
    return *curve != NULL;
}
