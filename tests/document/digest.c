#include "tests/document/digest.h"
#include "systems/authoring/publish.h"

#include "lib/support/table.h"
#include "tests/support/test.h"

#define MIX(hash, field) (*(hash) = reel_hash_bytes(*(hash), &(field), sizeof(field)))

static void mix_array(uint64_t *hash, const void *items, size_t bytes)
{
    *hash = reel_hash_bytes(*hash, items, items ? bytes : 0);
}

static void mix_text(uint64_t *hash, const char *text)
{
    mix_array(hash, text, text ? strlen(text) + 1 : 0);
}

static void mix_value(uint64_t *hash, const reel_value *value)
{
    MIX(hash, value->type);
    if (value->type == REEL_TYPE_STRING)
        mix_text(hash, value->as.string);
    else if (value->type == REEL_TYPE_BOOL)
        MIX(hash, value->as.boolean);
    else
        mix_array(hash, reel_value_components(value), value->count * sizeof(float));
}

static void mix_channel(uint64_t *hash, const reel_document *document, reel_channel channel)
{
    MIX(hash, channel);
    for (size_t i = 0; i < reel_key_count(document, channel); i++) {
        const reel_key key = reel_key_at(document, channel, i);
        reel_key_desc desc = reel_key_defaults();
        if (reel_key_get(document, key, &desc) != REEL_OK)
            ck_abort_msg("key %zu of a channel is listed, but stale", i);
        MIX(hash, key);
        MIX(hash, desc.time);
        MIX(hash, desc.interp);
        MIX(hash, desc.ease);
        MIX(hash, desc.in_weight);
        MIX(hash, desc.out_weight);
        mix_value(hash, &desc.value);
        mix_value(hash, &desc.in);
        mix_value(hash, &desc.out);
        mix_text(hash, desc.data);
        mix_text(hash, desc.extra);
    }
}

#define MIX_DESC(kind)                                                        \
    do {                                                                      \
        reel_##kind##_desc desc = reel_##kind##_defaults();                   \
        if (reel_##kind##_get(document, (reel_##kind){id}, &desc) != REEL_OK) \
            ck_abort_msg("a " #kind " is listed, but stale");                 \
        MIX(&hash, desc);                                                     \
    } while (0)

enum {
    CHANNEL_KINDS = 5
};

/* Those that the thing does not have are zero. */
static reel_channel channel_of(const reel_document *document, uint32_t id, int which)
{
    const reel_channel channels[CHANNEL_KINDS] = {
        reel_sequence_markers(document, (reel_sequence){id}),
        reel_track_events(document, (reel_track){id}),
        reel_section_values(document, (reel_section){id}),
        reel_section_weights(document, (reel_section){id}),
        reel_section_time_warp(document, (reel_section){id})};
    return channels[which];
}

bool item_has_channel(const reel_document *document, uint32_t id, reel_channel channel)
{
    for (int which = 0; which < CHANNEL_KINDS; which++)
        if (channel_of(document, id, which).id == channel.id)
            return true;
    return false;
}

uint64_t item_digest(const reel_document *document, reel_item_kind kind, uint32_t id)
{
    uint64_t hash = 0;
    const uint32_t ids[] = {id, reel_track_sequence(document, (reel_track){id}).id,
                            reel_section_track(document, (reel_section){id}).id};
    MIX(&hash, ids);
    if (kind == REEL_ITEM_TARGET)
        MIX_DESC(target);
    else if (kind == REEL_ITEM_PROPERTY)
        MIX_DESC(property);
    else if (kind == REEL_ITEM_SKIN)
        MIX_DESC(skin);
    else if (kind == REEL_ITEM_MASK)
        MIX_DESC(mask);
    else if (kind == REEL_ITEM_SEQUENCE)
        MIX_DESC(sequence);
    else if (kind == REEL_ITEM_TRACK)
        MIX_DESC(track);
    else
        MIX_DESC(section);
    for (int which = 0; which < CHANNEL_KINDS; which++)
        mix_channel(&hash, document, channel_of(document, id, which));
    return hash;
}

typedef struct totals {
    const reel_document *document;
    uint64_t in_order, sum;
} totals;

static void count_item(totals *all, reel_item_kind kind, uint32_t id)
{
    const uint64_t digest = item_digest(all->document, kind, id);
    MIX(&all->in_order, digest);
    all->sum += digest;
}

static totals count_items(const reel_document *document)
{
    totals all = {.document = document};
    mix_text(&all.in_order, reel_document_extra(document));
    for (size_t t = 0; t < reel_target_count(document); t++) {
        const reel_target target = reel_target_at(document, t);
        count_item(&all, REEL_ITEM_TARGET, target.id);
        for (size_t p = 0; p < reel_property_count(document, target); p++)
            count_item(&all, REEL_ITEM_PROPERTY, reel_property_at(document, target, p).id);
    }
    for (size_t i = 0; i < reel_skin_count(document); i++)
        count_item(&all, REEL_ITEM_SKIN, reel_skin_at(document, i).id);
    for (size_t i = 0; i < reel_mask_count(document); i++)
        count_item(&all, REEL_ITEM_MASK, reel_mask_at(document, i).id);
    for (size_t i = 0; i < reel_sequence_count(document); i++) {
        const reel_sequence sequence = reel_sequence_at(document, i);
        count_item(&all, REEL_ITEM_SEQUENCE, sequence.id);
        for (size_t t = 0; t < reel_track_count(document, sequence); t++) {
            const reel_track track = reel_track_at(document, sequence, t);
            count_item(&all, REEL_ITEM_TRACK, track.id);
            for (size_t s = 0; s < reel_section_count(document, track); s++)
                count_item(&all, REEL_ITEM_SECTION, reel_section_at(document, track, s).id);
        }
    }
    return all;
}

uint64_t authored_digest(const reel_document *document)
{
    return count_items(document).in_order;
}

uint64_t items_digest(const reel_document *document)
{
    return count_items(document).sum;
}

static void mix_curve(uint64_t *hash, const reel_curve *curve)
{
    if (!curve)
        return;
    const size_t keys = curve->key_count;
    MIX(hash, curve->before);
    MIX(hash, curve->after);
    mix_array(hash, curve->times, keys * sizeof *curve->times);
    mix_array(hash, curve->values, keys * curve->width * sizeof(float));
    for (size_t i = 0; curve->bits && i < keys; i++) {
        if (curve->type == REEL_TYPE_STRING)
            mix_text(hash, (const char *)(uintptr_t)curve->bits[i]);
        else
            MIX(hash, curve->bits[i]);
    }
    for (size_t i = 1; curve->values && i < keys; i++) {
        float middle[1];
        if (curve->type == REEL_TYPE_QUAT)
            break;
        reel_curve_sample_stretch(curve, (curve->times[i - 1] + curve->times[i]) / 2, 0, 1, middle);
        MIX(hash, middle);
    }
}

static void mix_entry(uint64_t *hash, const reel_entry *entry)
{
    const int64_t numbers[] = {
        entry->kind,  entry->kept,         entry->direction, entry->plain_weight, entry->blend,
        entry->start, entry->end,          entry->ease_in,   entry->ease_out,     entry->target,
        entry->layer, entry->active_start, entry->active_end};
    MIX(hash, numbers);
    MIX(hash, entry->weight);
    mix_curve(hash, entry->weight_curve);
    for (uint32_t i = 0; entry->fades && i < entry->fades->count; i++) {
        MIX(hash, entry->fades->items[i].active);
        MIX(hash, entry->fades->items[i].end);
    }
    if (entry->rebased)
        mix_entry(hash, entry->rebased);
    mix_text(hash, entry->track_type);
    mix_text(hash, entry->data);
    for (uint32_t i = 0; entry->group && i < entry->group->channel_count; i++) {
        const reel_group_channel *channel = &entry->group->channels[i];
        MIX(hash, channel->property);
        MIX(hash, channel->destination);
        MIX(hash, channel->euler);
        mix_curve(hash, channel->curve);
    }
    const reel_nesting *nesting = entry->nesting;
    if (nesting) {
        const int64_t settings[] = {
            nesting->timeline, nesting->offset,          nesting->loop,
            nesting->bias,     nesting->speed.numerator, nesting->speed.denominator};
        MIX(hash, settings);
        mix_array(hash, nesting->renames, nesting->rename_count * sizeof *nesting->renames);
        mix_curve(hash, nesting->time_warp);
    }
}

static void mix_timeline(uint64_t *hash, const reel_timeline *timeline)
{
    const reel_allocator heap = {0};
    mix_text(hash, timeline->name);
    for (uint32_t i = 0; i < timeline->event_count; i++) {
        MIX(hash, timeline->events[i].time);
        MIX(hash, timeline->events[i].order);
        mix_text(hash, timeline->events[i].name);
        mix_text(hash, timeline->events[i].data);
    }
    reel_entry_list list = {0};
    reel_span steady;
    for (reel_ticks time = 0; time <= timeline->duration; time = steady.to + 1) {
        list.count = 0;
        if (!reel_timeline_at(timeline, time, false, &heap, &list, &steady))
            ck_abort_msg("out of memory");
        MIX(hash, steady);
        for (size_t i = 0; i < list.count; i++)
            mix_entry(hash, list.items[i]);
    }
    REEL_ARRAY_RELEASE(&heap, &list);
}

uint64_t revision_digest(const reel_revision *revision)
{
    uint64_t hash = 0;
    const reel_layout *layout = revision->layout;
    for (uint32_t i = 0; i < layout->target_count; i++) {
        mix_text(&hash, layout->targets[i].name);
        MIX(&hash, layout->targets[i].parent);
        MIX(&hash, layout->targets[i].node);
    }
    for (uint32_t i = 0; i < layout->property_count; i++) {
        const reel_layout_property *property = &layout->properties[i];
        mix_text(&hash, property->name);
        MIX(&hash, property->offset);
        if (property->type != REEL_TYPE_STRING)
            MIX(&hash, layout->base[property->offset]);
    }
    for (uint32_t i = 0; i < layout->mask_count; i++)
        mix_array(&hash, layout->masks[i].includes, layout->property_count);
    for (uint32_t i = 0; i < layout->skin_count; i++)
        mix_array(&hash, layout->skins[i].joints, layout->skins[i].joint_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < revision->timeline_count; i++) {
        MIX(&hash, revision->has_events[i]);
        mix_timeline(&hash, revision->timelines[i]);
    }
    return hash;
}

uint64_t compiled_digest(const reel_document *document)
{
    const reel_revision *revision = reel_document_acquire_revision(document);
    const uint64_t hash = revision_digest(revision);
    reel_revision_release(revision);
    return hash;
}
