#include "systems/authoring/compiler/builder.h"

static reel_placed_section place_section(const reel_builder *builder, reel_object *section,
                                         uint32_t track)
{
    const reel_section_desc *desc = REEL_DESC(section, section);
    const reel_track_desc *owner = REEL_DESC(track, section->owner);
    return (reel_placed_section){
        .object = section,
        .desc = desc,
        .start = desc->start,
        .end = desc->end == REEL_SEQUENCE_END ? builder->duration : desc->end,
        .kind = reel_track_kinds[owner->kind].entry,
        .track = track,
        .property = reel_placed_index(builder->document, owner->property.id),
        .next = REEL_NO_INDEX};
}

/* A sub-sequence still plays for the targets that are there, whatever its binds name. */
static bool is_offline(const reel_document *document, const reel_object *object)
{
    if (reel_top_list(document, REEL_OBJECT_IMPORT)->count == 0)
        return false;
    if (object->kind == REEL_OBJECT_SECTION && REEL_DESC(section, object)->sequence.id != 0)
        return reel_is_offline(document, REEL_DESC(section, object)->sequence.id);
    for (size_t i = 0; i < object->record->reference_count; i++)
        if (reel_is_offline(document, *reel_record_reference(object->record, i)))
            return true;
    return false;
}

static bool gather_track(reel_builder *builder, uint32_t index, reel_keyed_list *by_start)
{
    const reel_object *track = builder->sequence->children.items[index];
    const reel_track_desc *desc = REEL_DESC(track, track);
    if (reel_track_is_muted(track) || is_offline(builder->document, track))
        return true;
    if (reel_track_rules_of(track)->entry == REEL_ENTRY_SPAWNED &&
        !reel_keyed_push(builder->scratch, &builder->spawn_tracks,
                         reel_placed_index(builder->document, desc->target.id), track->id))
        return false;

    by_start->count = 0;
    if (!REEL_ARRAY_RESERVE(builder->scratch, by_start, track->children.count))
        return false;
    for (uint32_t i = 0; i < track->children.count; i++) {
        const reel_section_desc *section = REEL_DESC(section, track->children.items[i]);
        by_start->items[by_start->count++] = (reel_keyed){section->start - section->head, i};
    }
    const uint32_t first = (uint32_t)builder->sections.count;
    if (!reel_keyed_sort(builder->scratch, by_start))
        return false;
    for (size_t i = 0; i < by_start->count; i++) {
        const reel_placed_section placed =
            place_section(builder, track->children.items[by_start->items[i].value], index);
        /* One that runs to the sequence's end may start after it. */
        if (placed.start <= placed.end && !is_offline(builder->document, placed.object))
            builder->sections.items[builder->sections.count++] = placed;
    }
    return !desc->cross_fade || reel_plan_cross_fades(builder, first);
}

static bool gather(reel_builder *builder)
{
    const reel_object *sequence = builder->sequence;
    const size_t sections = sequence->compiled.sequence->section_count;
    reel_keyed_list by_start = {0};
    bool gathered = REEL_ARRAY_RESERVE(builder->scratch, &builder->sections, sections);
    for (uint32_t i = 0; gathered && i < sequence->children.count; i++)
        gathered = gather_track(builder, i, &by_start);
    return gathered;
}

/* Going backwards, a section is met at its end and left at its start. An edge that a split made
 * has no rolls. */
static bool plan_rolls(reel_builder *builder, uint32_t index)
{
    const reel_placed_section *placed = &builder->sections.items[index];
    const reel_ticks pre = placed->desc->pre_roll;
    const reel_ticks post = placed->desc->post_roll;
    if (pre == 0 && post == 0)
        return true;
    const reel_ticks start = placed->start;
    const reel_ticks after = reel_placed_span(builder, placed).to + 1;
    const reel_entry_plan rolls[] = {
        {.kind = REEL_ENTRY_PRE_ROLL, .direction = 1, .span = {start - pre, start - 1}},
        {.kind = REEL_ENTRY_PRE_ROLL, .direction = -1, .span = {after, after + pre - 1}},
        {.kind = REEL_ENTRY_POST_ROLL, .direction = 1, .span = {after, after + post - 1}},
        {.kind = REEL_ENTRY_POST_ROLL, .direction = -1, .span = {start - post, start - 1}},
    };
    for (size_t i = 0; i < sizeof rolls / sizeof *rolls; i++) {
        reel_entry_plan roll = rolls[i];
        roll.section = index;
        roll.chunk = roll.direction < 0;
        const bool is_trimmed =
            (roll.span.to < start ? placed->desc->head : placed->desc->tail) > 0;
        if (!is_trimmed && roll.span.from <= roll.span.to && !reel_plan_add(builder, roll))
            return false;
    }
    return true;
}

static bool plan_announcement(reel_builder *builder, uint32_t index)
{
    const reel_placed_section *placed = &builder->sections.items[index];
    const reel_entry_plan announced = {
        .kind = REEL_ENTRY_ANNOUNCED, .section = index, .span = reel_placed_span(builder, placed)};
    /* A section that compiles to an announcement needs no second one. */
    return !placed->desc->announce || placed->kind == REEL_ENTRY_ANNOUNCED ||
           reel_plan_add(builder, announced);
}

static bool plan(reel_builder *builder)
{
    bool planned = reel_plan_lifetimes(builder) && reel_plan_sections(builder);
    for (uint32_t i = 0; planned && i < builder->sections.count; i++)
        planned = plan_rolls(builder, i) && plan_announcement(builder, i);
    return planned && builder->plans.count < INT32_MAX / 2;
}

/* Leaves on each section the numbers of the entries that hold its curves, for later patches. */
static void remember_entries(const reel_builder *builder)
{
    const reel_object_list *tracks = &builder->sequence->children;
    for (size_t t = 0; t < tracks->count; t++)
        for (size_t s = 0; s < tracks->items[t]->children.count; s++)
            tracks->items[t]->children.items[s]->compiled.entries.count = 0;

    for (uint32_t number = 0; number < builder->plans.count; number++) {
        const reel_entry_plan *planned = &builder->plans.items[number];
        if (!planned->has_curves)
            continue;
        for (uint32_t i = planned->section; i != REEL_NO_INDEX;
             i = builder->sections.items[i].next) {
            reel_object *section = builder->sections.items[i].object;
            if (section->compiled.entries.count++ == 0)
                section->compiled.entries.first = number;
        }
    }
}

/* NULL if a step failed. */
static reel_timeline *build(reel_builder *builder)
{
    if (!gather(builder) || !reel_make_blend_space(builder) ||
        !reel_check_constraint_circles(builder) || !plan(builder))
        return NULL;
    const reel_sequence_cache *cache = builder->sequence->compiled.sequence;
    reel_timeline *timeline = reel_timeline_create(builder->heap, (uint32_t)builder->plans.count);
    if (!timeline || !reel_make_entries(builder, timeline, cache->timeline) ||
        !reel_make_entry_index(builder, timeline)) {
        reel_refcounted_release(timeline);
        return NULL;
    }
    timeline->id.id = builder->sequence->id;
    timeline->name = REEL_DESC(sequence, builder->sequence)->name;
    timeline->duration = builder->duration;
    timeline->has_kept = timeline->kept_count > 0;
    timeline->has_sub_sequences = cache->inners.count > 0;
    timeline->blend_space = builder->space;
    return timeline;
}

reel_status reel_timeline_rebuild(reel_document *document, reel_object *sequence)
{
    reel_builder builder = {.document = document,
                            .heap = reel_heap(document),
                            .scratch = reel_scratch_of(document),
                            .layout = document->compiler.layout,
                            .sequence = sequence,
                            .duration = REEL_DESC(sequence, sequence)->duration};
    reel_timeline *timeline = build(&builder);
    if (!timeline) {
        reel_refcounted_release(builder.space);
        return builder.refusal != REEL_OK ? builder.refusal
                                          : REEL_REFUSE_MEMORY(document, sequence);
    }
    remember_entries(&builder);
    reel_refcounted_release(sequence->compiled.sequence->timeline);
    sequence->compiled.sequence->timeline = timeline;
    return REEL_OK;
}
