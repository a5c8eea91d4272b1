/* Plans the sections' entries, packing property sections together as timeline.h allows. */
#include "systems/authoring/rivals.h"

/* What sections must agree on to share an entry. It has no padding, so it compares as bytes. */
typedef struct timing {
    reel_ticks start, end;
    reel_ramp ease_in, ease_out;
    float weight;
    uint16_t blend, keep;
} timing;

/* The sections of one timing, and the entry that the next of them may join. */
typedef struct family {
    uint32_t founder; /* a source */
    uint32_t entry;   /* or REEL_NO_INDEX */
    uint32_t last;    /* the entry's last source */
    uint32_t lanes;
} family;

typedef struct packer {
    reel_builder *builder;
    REEL_ARRAY(family) families;
    REEL_ARRAY(uint32_t) family_of; /* by source; REEL_NO_INDEX for one that shares with none */
    bool any_share;
    reel_table families_by_timing;
    reel_table members; /* an entry's number and a property's index, as one key */
    reel_rivals rivals;
} packer;

static timing timing_of(const reel_builder *builder, const reel_entry_source *source)
{
    return (timing){.start = source->start,
                    .end = source->end,
                    .ease_in = source->desc->ease_in,
                    .ease_out = source->desc->ease_out,
                    .weight = source->desc->weight,
                    .blend = (uint16_t)reel_source_blend(builder, source),
                    .keep = source->desc->keep};
}

static uint32_t lanes_of(const reel_builder *builder, const reel_entry_source *source)
{
    const reel_layout_property *property = &builder->layout->properties[source->property];
    return property->kind == REEL_BLOCK_SCALAR ? property->count : 1;
}

static bool has_keys(const reel_entry_source *source, reel_channel_role role)
{
    return reel_keys_count(source->section->channels[role]) > 0;
}

static bool find_family(packer *packer, uint32_t index, uint32_t *found)
{
    const reel_builder *builder = packer->builder;
    const reel_entry_source *source = &builder->sources.items[index];
    *found = REEL_NO_INDEX;
    if (!has_keys(source, REEL_CHANNEL_MAIN) || has_keys(source, REEL_CHANNEL_WEIGHTS) ||
        lanes_of(builder, source) > REEL_GROUP_LANES)
        return true;

    const timing own = timing_of(builder, source);
    const uint64_t hash = reel_hash_bytes(0, &own, sizeof own);
    for (size_t cursor = 0; reel_table_next(&packer->families_by_timing, hash, &cursor, found);) {
        const timing other =
            timing_of(builder, &builder->sources.items[packer->families.items[*found].founder]);
        if (memcmp(&own, &other, sizeof own) == 0) {
            packer->any_share = true;
            return true;
        }
    }
    *found = (uint32_t)packer->families.count;
    const family founded = {.founder = index, .entry = REEL_NO_INDEX};
    return REEL_ARRAY_PUSH(builder->heap, &packer->families, founded) &&
           reel_table_insert(builder->heap, &packer->families_by_timing, hash, *found);
}

static bool find_families(packer *packer)
{
    const reel_builder *builder = packer->builder;
    const size_t count = builder->sources.count;
    if (count == 0 || builder->sources.items[0].track == builder->sources.items[count - 1].track)
        return true; /* one track has one property, which cannot repeat in an entry */
    if (!REEL_ARRAY_RESERVE(builder->heap, &packer->family_of, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!find_family(packer, i, &packer->family_of.items[i]))
            return false;
    return !packer->any_share || reel_rivals_prepare(builder, &packer->rivals);
}

/* Plans an entry, and after it the twin that applies once it has finished. With an ease-out it
 * ends at no weight, and at the sequence's end it is still active, so neither has a twin. */
static bool plan_entry(reel_builder *builder, reel_entry_kind kind, uint32_t index, uint32_t piece)
{
    const reel_entry_source *source = &builder->sources.items[index];
    reel_entry_plan plan = {.kind = kind,
                            .piece = piece,
                            .source = index,
                            .span = reel_active_span(builder, source->start, source->end)};
    if (!reel_plan_add(builder, plan))
        return false;
    plan.kept = true;
    plan.span = (reel_span){source->end, builder->duration};
    const bool has_twin = source->desc->keep && kind != REEL_ENTRY_CUSTOM &&
                          source->desc->ease_out.duration == 0 && source->end < builder->duration;
    return !has_twin || reel_plan_add(builder, plan);
}

static uint64_t membership(uint32_t entry, uint32_t property)
{
    return (uint64_t)entry << 32 | property;
}

static bool can_join(const packer *packer, const family *kin, uint32_t index)
{
    const reel_entry_source *source = &packer->builder->sources.items[index];
    uint32_t member;
    return kin->entry != REEL_NO_INDEX &&
           kin->lanes + lanes_of(packer->builder, source) <= REEL_GROUP_LANES &&
           !reel_table_find(&packer->members, membership(kin->entry, source->property), &member) &&
           reel_rivals_latest(&packer->rivals, index) <= kin->entry;
}

static bool plan_in_family(packer *packer, family *kin, uint32_t index)
{
    reel_builder *builder = packer->builder;
    const reel_entry_source *source = &builder->sources.items[index];
    if (can_join(packer, kin, index)) {
        builder->sources.items[kin->last].next = index;
    } else {
        kin->entry = (uint32_t)builder->plans.count;
        kin->lanes = 0;
        if (!plan_entry(builder, REEL_ENTRY_VALUES, index, 0))
            return false;
    }
    kin->last = index;
    kin->lanes += lanes_of(builder, source);
    reel_rivals_add(builder, &packer->rivals, index, kin->entry);
    return reel_table_insert(builder->heap, &packer->members,
                             membership(kin->entry, source->property), index);
}

static bool plan_source(packer *packer, uint32_t index)
{
    reel_builder *builder = packer->builder;
    const reel_entry_source *source = &builder->sources.items[index];
    if (source->kind == REEL_TRACK_CUSTOM)
        return plan_entry(builder, REEL_ENTRY_CUSTOM, index, 0);
    if (source->kind != REEL_TRACK_SEQUENCE && !has_keys(source, REEL_CHANNEL_MAIN))
        return true;
    if (packer->any_share && packer->family_of.items[index] != REEL_NO_INDEX)
        return plan_in_family(packer, &packer->families.items[packer->family_of.items[index]],
                              index);

    reel_rivals_add(builder, &packer->rivals, index, (uint32_t)builder->plans.count);
    if (source->kind == REEL_TRACK_SEQUENCE)
        return plan_entry(builder, REEL_ENTRY_SEQUENCE, index, 0);
    for (uint32_t piece = 0; piece * REEL_GROUP_LANES < lanes_of(builder, source); piece++)
        if (!plan_entry(builder, REEL_ENTRY_VALUES, index, piece))
            return false;
    return true;
}

bool reel_plan_sections(reel_builder *builder)
{
    packer packer = {.builder = builder};
    bool planned = find_families(&packer);
    for (uint32_t i = 0; planned && i < builder->sources.count; i++)
        planned = plan_source(&packer, i);
    REEL_ARRAY_RELEASE(builder->heap, &packer.families);
    REEL_ARRAY_RELEASE(builder->heap, &packer.family_of);
    reel_table_release(builder->heap, &packer.families_by_timing);
    reel_table_release(builder->heap, &packer.members);
    reel_rivals_release(builder, &packer.rivals);
    return planned;
}
