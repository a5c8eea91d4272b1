/* Making entries from plans, and patching them when only their curves or nesting have changed. */
#include "systems/authoring/compiler/builder.h"

/* An id is made of a section's or a track's id, a chunk, a kind, and whether it is kept. */
enum {
    KIND_SHIFT = 1,
    CHUNK_SHIFT = 5,
    SOURCE_SHIFT = 48 - REEL_OBJECT_ID_BITS
};
_Static_assert(REEL_ENTRY_KINDS <= 1 << (CHUNK_SHIFT - KIND_SHIFT), "an id has room for its kind");

static bool same_channel(const reel_group_channel *a, const reel_group_channel *b)
{
    return a->curve == b->curve && a->section.id == b->section.id && a->property == b->property &&
           a->kind == b->kind && a->first_component == b->first_component &&
           a->component_count == b->component_count && a->destination == b->destination &&
           a->euler == b->euler;
}

/* Gives an entry its group. `old`, if not NULL, is the entry that it succeeds. */
static bool set_group(const reel_document *document, reel_entry *entry, const reel_entry *old,
                      const reel_group_channel *channels, uint32_t count)
{
    const reel_group *previous = old && old->blend == entry->blend ? old->group : NULL;
    bool same = previous && previous->channel_count == count;
    for (uint32_t i = 0; same && i < count; i++)
        same = same_channel(&previous->channels[i], &channels[i]);
    if (same)
        reel_group_retain(previous);
    entry->group = same ? previous
                        : reel_group_create(reel_heap(document), previous, channels, count,
                                            entry->blend == REEL_BLEND_ADDITIVE_FROM_BASE);
    return entry->group != NULL;
}

static void finalize_rebased(const reel_allocator *allocator, void *memory)
{
    (void)allocator;
    const reel_entry *rebased = memory;
    if (rebased->group)
        reel_group_release(rebased->group);
}

/* Comes last, since it copies the entry. The copy has a group of its own, and borrows the rest. */
static bool set_rebased(const reel_document *document, reel_entry *entry, const reel_entry *old)
{
    reel_entry *rebased =
        reel_refcounted_create(reel_heap(document), sizeof *rebased, finalize_rebased);
    if (!rebased)
        return false;
    *rebased = *entry;
    rebased->blend = REEL_BLEND_ADDITIVE_FROM_BASE;
    entry->rebased = rebased;
    return set_group(document, rebased, old ? old->rebased : NULL, entry->group->channels,
                     entry->group->channel_count);
}

static void finalize_nesting(const reel_allocator *allocator, void *memory)
{
    (void)allocator;
    reel_curve_release(((const reel_nesting *)memory)->time_warp);
}

static reel_nesting *set_nesting(const reel_document *document, reel_entry *entry,
                                 reel_object *section)
{
    const reel_section_desc *desc = REEL_DESC(section, section);
    const reel_curve *time_warp;
    if (!reel_channel_curve(document, section, REEL_CHANNEL_TIME_WARP, &time_warp))
        return NULL;
    reel_nesting *nesting = reel_refcounted_create(
        reel_heap(document), sizeof *nesting + desc->bind_count * sizeof(reel_rename),
        finalize_nesting);
    if (!nesting)
        return NULL;
    reel_curve_retain(time_warp);
    *nesting = (reel_nesting){
        .timeline = reel_object_of(document, desc->sequence.id)->compiled.sequence->index,
        .offset = desc->offset,
        .speed = desc->speed,
        .loop = desc->loop,
        .time_warp = time_warp,
        .bias = desc->bias,
        .mask = reel_placed_index(document, desc->mask.id),
        .root_motion = reel_placed_root(document, desc->root_motion),
        .root_motion_axes = desc->root_motion_axes,
        .rename_count = (uint32_t)desc->bind_count};
    for (size_t i = 0; i < desc->bind_count; i++)
        nesting->renames[i] = (reel_rename){reel_placed_index(document, desc->binds[i].inner.id),
                                            reel_placed_index(document, desc->binds[i].outer.id)};
    entry->nesting = nesting;
    return nesting;
}

static bool set_curves(const reel_document *document, reel_entry *entry, reel_object *section)
{
    if (!reel_channel_curve(document, section, REEL_CHANNEL_WEIGHTS, &entry->weight_curve))
        return false;
    reel_curve_retain(entry->weight_curve);
    entry->plain_weight =
        !entry->weight_curve && !entry->fades && entry->ease_in == 0 && entry->ease_out == 0;
    if (entry->kind != REEL_ENTRY_VALUES &&
        !reel_channel_curve(document, section, REEL_CHANNEL_MAIN, &entry->curve))
        return false;
    reel_curve_retain(entry->curve);
    return true;
}

/* A section remembers where its entries were, but may have come from another sequence since. */
static const reel_entry *predecessor(const reel_timeline *previous, const reel_object *section,
                                     uint64_t id)
{
    const uint32_t first = section->compiled.entries.first;
    for (uint32_t number = first; previous && number < previous->entry_count &&
                                  number - first < section->compiled.entries.count;
         number++)
        if (reel_timeline_entry(previous, number)->id == id)
            return reel_timeline_entry(previous, number);
    return NULL;
}

static bool pack_sections(const reel_builder *builder, const reel_entry_plan *plan,
                          reel_entry *entry, const reel_entry *old)
{
    reel_group_channel channels[REEL_GROUP_LANES];
    uint32_t count = 0;
    for (uint32_t i = plan->section; i != REEL_NO_INDEX; i = builder->sections.items[i].next) {
        const reel_placed_section *placed = &builder->sections.items[i];
        const reel_layout_property *property = &builder->layout->properties[placed->property];
        const uint32_t first = plan->chunk * REEL_GROUP_LANES;
        const reel_track_desc *track = reel_placed_track(placed);
        const bool is_whole = !track->has_component;
        const uint32_t left = is_whole ? property->count - first : 1;
        channels[count] = (reel_group_channel){
            .section = {placed->object->id},
            .property = placed->property,
            .kind = is_whole ? property->kind : REEL_BLOCK_SCALAR,
            .first_component = first,
            .component_count = left < REEL_GROUP_LANES ? left : REEL_GROUP_LANES,
            .destination = reel_placed_offset(builder, placed) + first,
            .euler = track->euler};
        if (!reel_channel_curve(builder->document, placed->object, REEL_CHANNEL_MAIN,
                                &channels[count++].curve))
            return false;
    }
    const bool is_rebased =
        builder->sequence->compiled.sequence->is_rebased && entry->blend == REEL_BLEND_ABSOLUTE;
    return set_group(builder->document, entry, old, channels, count) &&
           (!is_rebased || set_rebased(builder->document, entry, old));
}

/* Sets all of a zeroed entry but its weighting and its parts. */
static void begin_entry(const reel_builder *builder, const reel_entry_plan *plan, reel_entry *entry)
{
    entry->kind = plan->kind;
    entry->direction = plan->direction;
    entry->plain_weight = true;
    entry->weight = 1;
    if (plan->section != REEL_NO_INDEX) {
        const reel_placed_section *placed = &builder->sections.items[plan->section];
        const uint32_t target = reel_placed_track(placed)->target.id;
        entry->track = placed->track;
        entry->section.id = placed->object->id;
        entry->layer = placed->desc->layer;
        if (plan->kind == REEL_ENTRY_ANNOUNCED)
            entry->data = placed->desc->data ? placed->desc->data : "";
        entry->active_start = placed->start;
        entry->active_end = placed->end;
        entry->start = placed->start - placed->desc->head;
        entry->end = placed->end + placed->desc->tail;
        entry->target = placed->property != REEL_NO_INDEX
                            ? builder->layout->properties[placed->property].target
                            : reel_placed_index(builder->document, target);
    }
    uint64_t source_id = entry->section.id;
    if (plan->kind == REEL_ENTRY_SPAWNED || plan->kind == REEL_ENTRY_ABSENT) {
        source_id = plan->source_id;
        entry->target = plan->target;
        entry->start = entry->active_start = plan->span.from;
        entry->end = entry->active_end =
            plan->span.to == builder->duration ? plan->span.to : plan->span.to + 1;
    }
    entry->id = (source_id - builder->document->id_base) << SOURCE_SHIFT |
                plan->chunk << CHUNK_SHIFT | (uint32_t)plan->kind << KIND_SHIFT;
}

static bool finish_entry(const reel_builder *builder, const reel_entry_plan *plan,
                         reel_entry *entry, const reel_timeline *previous)
{
    const reel_placed_section *placed = &builder->sections.items[plan->section];
    const reel_section_desc *desc = placed->desc;
    entry->blend = reel_placed_blend(builder, placed);
    entry->weight = desc->weight > 0 ? desc->weight : 0;
    entry->ease_in = desc->ease_in.duration;
    entry->ease_out = desc->ease_out.duration;
    entry->ease_in_curve = desc->ease_in.ease;
    entry->ease_out_curve = desc->ease_out.ease;
    if (!reel_make_cross_fades(builder, placed, entry) ||
        !set_curves(builder->document, entry, placed->object))
        return false;
    switch (plan->kind) {
    case REEL_ENTRY_VALUES:
        return pack_sections(builder, plan, entry,
                             predecessor(previous, placed->object, entry->id));
    case REEL_ENTRY_SEQUENCE: {
        reel_nesting *nesting = set_nesting(builder->document, entry, placed->object);
        if (nesting && builder->space)
            reel_make_blend_clip(builder, entry, nesting);
        return nesting != NULL;
    }
    case REEL_ENTRY_CONSTRAINT:
        return reel_make_constraint(builder, placed, entry);
    default:
        entry->track_type = reel_placed_track(placed)->type;
        entry->data = desc->data ? desc->data : "";
        return true;
    }
}

/* A kept entry comes straight after the one that it is a copy of. */
static bool make_kept_copy(const reel_document *document, const reel_timeline *timeline,
                           uint32_t number)
{
    const reel_entry *original = reel_timeline_entry(timeline, number - 1);
    reel_entry *copy = reel_timeline_entry(timeline, number);
    reel_entry_release_parts(copy);
    *copy = *original;
    copy->number = number;
    copy->kept = true;
    copy->id |= 1;
    copy->rebased = NULL;
    reel_entry_retain_parts(copy);
    return !original->rebased || set_rebased(document, copy, original);
}

static bool make_entry(const reel_builder *builder, const reel_timeline *timeline, uint32_t number,
                       const reel_timeline *previous)
{
    const reel_entry_plan *plan = &builder->plans.items[number];
    if (plan->kept)
        return make_kept_copy(builder->document, timeline, number);
    reel_entry *entry = reel_timeline_entry(timeline, number);
    entry->number = number;
    begin_entry(builder, plan, entry);
    return !plan->has_curves || finish_entry(builder, plan, entry, previous);
}

bool reel_make_entries(const reel_builder *builder, reel_timeline *timeline,
                       const reel_timeline *previous)
{
    bool made = true;
    for (uint32_t number = 0; made && number < timeline->entry_count; number++)
        made = make_entry(builder, timeline, number, previous);
    return made;
}

static bool repack(const reel_document *document, reel_entry *entry, const reel_entry *old)
{
    reel_group_channel channels[REEL_GROUP_LANES];
    for (uint32_t i = 0; i < old->group->channel_count; i++) {
        channels[i] = old->group->channels[i];
        if (!reel_channel_curve(document, reel_object_of(document, channels[i].section.id),
                                REEL_CHANNEL_MAIN, &channels[i].curve))
            return false;
    }
    return set_group(document, entry, old, channels, old->group->channel_count);
}

static bool patch_entry(const reel_document *document, reel_entry *entry, reel_object *section)
{
    reel_entry patched = *entry;
    patched.weight_curve = patched.curve = NULL;
    patched.group = NULL;
    patched.nesting = NULL;
    patched.rebased = NULL;
    reel_entry_retain_parts(&patched);
    const bool made = set_curves(document, &patched, section) &&
                      (!entry->group || repack(document, &patched, entry)) &&
                      (!entry->nesting || set_nesting(document, &patched, section)) &&
                      (!entry->rebased || set_rebased(document, &patched, entry));
    reel_entry_release_parts(made ? entry : &patched);
    if (made)
        *entry = patched;
    return made;
}

bool reel_timeline_patch(reel_document *document, reel_object *section)
{
    reel_timeline **timeline = &reel_object_sequence(section)->compiled.sequence->timeline;
    for (uint32_t i = 0; i < section->compiled.entries.count; i++) {
        const uint32_t number = section->compiled.entries.first + i;
        reel_entry *entry = reel_timeline_unshare_entry(timeline, number);
        if (!entry || !(entry->kept ? make_kept_copy(document, *timeline, number)
                                    : patch_entry(document, entry, section)))
            return false;
    }
    return true;
}
