/* Plans the sections' entries, packing property sections together as timeline.h allows. */
#include "systems/authoring/compiler/conflicts.h"

/* What sections must agree on to share an entry. It has no padding, so it compares as bytes. */
typedef struct timing {
    reel_ticks start, end, head, tail;
    reel_ramp ease_in, ease_out;
    float weight;
    int32_t layer;
    uint32_t blend;
    uint16_t keep;
    uint16_t is_component; /* a block of a node's vectors is sampled whole, or by rows */
} timing;

/* The sections of one timing, and the entry that the next of them may join. */
typedef struct bucket {
    uint32_t first; /* a section */
    uint32_t entry; /* or REEL_NO_INDEX */
    uint32_t last;  /* the entry's last section */
    uint32_t lanes;
} bucket;

typedef struct packer {
    reel_builder *builder;
    REEL_ARRAY(bucket) buckets;
    REEL_ARRAY(uint32_t) bucket_of; /* by section; REEL_NO_INDEX for one that shares with none */
    bool any_share;
    reel_table buckets_by_timing;
    reel_table members; /* an entry's number and an offset in the pose, as one key */
    reel_conflicts conflicts;
} packer;

static timing timing_of(const reel_builder *builder, const reel_placed_section *placed)
{
    return (timing){.start = placed->start,
                    .end = placed->end,
                    .ease_in = placed->desc->ease_in,
                    .ease_out = placed->desc->ease_out,
                    .weight = placed->desc->weight,
                    .head = placed->desc->head,
                    .tail = placed->desc->tail,
                    .layer = placed->desc->layer,
                    .blend = reel_placed_blend(builder, placed),
                    .is_component = reel_placed_track(placed)->has_component,
                    .keep = placed->desc->keep};
}

static uint32_t lanes_of(const reel_builder *builder, const reel_placed_section *placed)
{
    const reel_layout_property *property = &builder->layout->properties[placed->property];
    const bool is_whole = !reel_placed_track(placed)->has_component;
    return is_whole && property->kind == REEL_BLOCK_SCALAR ? property->count : 1;
}

static bool has_keys(const reel_placed_section *placed, reel_channel_role role)
{
    return reel_keys_count(placed->object->channels[role]) > 0;
}

static bool find_bucket(packer *packer, uint32_t index, uint32_t *found)
{
    const reel_builder *builder = packer->builder;
    const reel_placed_section *placed = &builder->sections.items[index];
    *found = REEL_NO_INDEX;
    if (placed->kind != REEL_ENTRY_VALUES || !has_keys(placed, REEL_CHANNEL_MAIN) ||
        has_keys(placed, REEL_CHANNEL_WEIGHTS) || placed->fade_count > 0 ||
        lanes_of(builder, placed) > REEL_GROUP_LANES)
        return true;

    const timing own = timing_of(builder, placed);
    const uint64_t hash = reel_hash_bytes(0, &own, sizeof own);
    for (size_t cursor = 0; reel_table_next(&packer->buckets_by_timing, hash, &cursor, found);) {
        const timing other =
            timing_of(builder, &builder->sections.items[packer->buckets.items[*found].first]);
        if (memcmp(&own, &other, sizeof own) == 0) {
            packer->any_share = true;
            return true;
        }
    }
    *found = (uint32_t)packer->buckets.count;
    const bucket opened = {.first = index, .entry = REEL_NO_INDEX};
    return REEL_ARRAY_PUSH(builder->scratch, &packer->buckets, opened) &&
           reel_table_insert(builder->scratch, &packer->buckets_by_timing, hash, *found);
}

static bool find_buckets(packer *packer)
{
    const reel_builder *builder = packer->builder;
    const size_t count = builder->sections.count;
    if (count == 0 || builder->sections.items[0].track == builder->sections.items[count - 1].track)
        return true; /* one track has one property, which cannot repeat in an entry */
    if (!REEL_ARRAY_RESERVE(builder->scratch, &packer->bucket_of, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!find_bucket(packer, i, &packer->bucket_of.items[i]))
            return false;
    return !packer->any_share || reel_conflicts_prepare(builder, &packer->conflicts);
}

static bool ends_at_no_weight(const reel_placed_section *placed)
{
    for (size_t i = 0; i < placed->fade_count; i++)
        if (!placed->fades[i].is_incoming && placed->fades[i].end == placed->end)
            return true;
    return placed->desc->ease_out.duration > 0 && placed->desc->tail == 0;
}

/* Plans an entry, and after it the kept copy that applies once it has finished. One that is still
 * active at the sequence's end needs none. */
static bool plan_entry(reel_builder *builder, uint32_t index, uint32_t chunk)
{
    const reel_placed_section *placed = &builder->sections.items[index];
    reel_entry_plan plan = {.kind = placed->kind,
                            .has_curves = true,
                            .chunk = chunk,
                            .section = index,
                            .span = reel_placed_span(builder, placed)};
    if (!reel_plan_add(builder, plan))
        return false;
    plan.kept = true;
    plan.span = (reel_span){placed->end, builder->duration};
    const bool has_kept_copy = placed->desc->keep &&
                               reel_track_rules_of(placed->object->owner)->can_keep &&
                               !ends_at_no_weight(placed) && placed->end < builder->duration;
    return !has_kept_copy || reel_plan_add(builder, plan);
}

static uint64_t membership(const reel_builder *builder, uint32_t entry,
                           const reel_placed_section *placed)
{
    return (uint64_t)entry << 32 | reel_placed_offset(builder, placed);
}

static bool can_join(const packer *packer, const bucket *shared, uint32_t index)
{
    const reel_placed_section *placed = &packer->builder->sections.items[index];
    uint32_t member;
    return shared->entry != REEL_NO_INDEX &&
           shared->lanes + lanes_of(packer->builder, placed) <= REEL_GROUP_LANES &&
           !reel_table_find(&packer->members, membership(packer->builder, shared->entry, placed),
                            &member) &&
           reel_conflicts_latest(&packer->conflicts, index) <= shared->entry;
}

static bool plan_in_bucket(packer *packer, bucket *shared, uint32_t index)
{
    reel_builder *builder = packer->builder;
    const reel_placed_section *placed = &builder->sections.items[index];
    if (can_join(packer, shared, index)) {
        builder->sections.items[shared->last].next = index;
    } else {
        shared->entry = (uint32_t)builder->plans.count;
        shared->lanes = 0;
        if (!plan_entry(builder, index, 0))
            return false;
    }
    shared->last = index;
    shared->lanes += lanes_of(builder, placed);
    reel_conflicts_add(builder, &packer->conflicts, index, shared->entry);
    return reel_table_insert(builder->scratch, &packer->members,
                             membership(packer->builder, shared->entry, placed), index);
}

static bool plan_section(packer *packer, uint32_t index)
{
    reel_builder *builder = packer->builder;
    const reel_placed_section *placed = &builder->sections.items[index];
    if (placed->kind == REEL_ENTRY_SPAWNED)
        return true; /* lifetimes.c plans those */
    if (placed->kind == REEL_ENTRY_SEQUENCE)
        reel_conflicts_add(builder, &packer->conflicts, index, (uint32_t)builder->plans.count);
    if (placed->kind != REEL_ENTRY_VALUES)
        return plan_entry(builder, index, 0);

    if (!has_keys(placed, REEL_CHANNEL_MAIN))
        return true;
    if (packer->any_share && packer->bucket_of.items[index] != REEL_NO_INDEX)
        return plan_in_bucket(packer, &packer->buckets.items[packer->bucket_of.items[index]],
                              index);
    reel_conflicts_add(builder, &packer->conflicts, index, (uint32_t)builder->plans.count);
    for (uint32_t chunk = 0; chunk * REEL_GROUP_LANES < lanes_of(builder, placed); chunk++)
        if (!plan_entry(builder, index, chunk))
            return false;
    return true;
}

bool reel_plan_sections(reel_builder *builder)
{
    packer packer = {.builder = builder};
    bool planned = find_buckets(&packer);
    for (uint32_t i = 0; planned && i < builder->sections.count; i++)
        planned = plan_section(&packer, i);
    return planned;
}
