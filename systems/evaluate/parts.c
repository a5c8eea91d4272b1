#include "systems/evaluate/parts.h"

#include "systems/evaluate/spawns.h"
#include "systems/evaluate/work.h"

/* What a visit needs. An archetype of zero means no entity. */
typedef struct wanted_part {
    reel_part part;
    reel_archetype archetype;
    reel_component cue;
} wanted_part;

static wanted_part part_for(const reel_animator *animator, const reel_matching *matching,
                            const reel_visit *visit)
{
    const reel_entry *entry = visit->entry;
    wanted_part wanted = {.part.entry = entry, .archetype = animator->archetypes.marker};
    if (entry->kind == REEL_ENTRY_VALUES) {
        wanted.archetype = animator->archetypes.section;
    } else if (entry->kind == REEL_ENTRY_SEQUENCE) {
        wanted.archetype = animator->archetypes.sub_sequence;
    } else if (entry->kind == REEL_ENTRY_CUSTOM) {
        const reel_track_type *type = reel_track_type_find(animator, entry->track_type);
        wanted.archetype = type ? type->archetype : (reel_archetype){0};
        wanted.cue = type ? type->cue : (reel_component){0};
    }
    /* An id takes 48 bits. The rest tell apart what an edit could turn one section into. */
    const uint32_t sort = wanted.cue.id != 0 ? REEL_ENTRY_POST_ROLL + wanted.cue.id : entry->kind;
    wanted.part.key = entry->id | (uint64_t)sort << 48;
    wanted.part.holder =
        visit->parent == REEL_NO_INDEX ? matching->player : matching->entities.items[visit->parent];
    return wanted;
}

static bool is_part(const reel_animator *animator, reel_entity entity, const wanted_part *wanted)
{
    const reel_part *part = reel_entity_get(animator->manager, entity, animator->components.part);
    return part && part->key == wanted->part.key &&
           reel_entity_equal(part->holder, wanted->part.holder);
}

static uint64_t hash_part(const reel_part *part)
{
    return reel_hash_bytes(part->holder.index, &part->key, sizeof part->key);
}

static void fill(reel_animator *animator, reel_matching *matching, reel_entity entity,
                 const reel_visit *visit, const wanted_part *wanted)
{
    reel_manager *manager = animator->manager;
    const reel_entry *entry = visit->entry;
    reel_part *part = reel_entity_get_mut(manager, entity, animator->components.part);
    *part = wanted->part;
    if (entry->kind == REEL_ENTRY_SEQUENCE) {
        reel_instance *instance =
            reel_entity_get_mut(manager, entity, animator->components.instance);
        *instance = (reel_instance){visit->inner_time, visit->weight};
        matching->follows_time = true;
    } else if (entry->kind == REEL_ENTRY_CUSTOM) {
        reel_cue *cue = reel_entity_get_mut(manager, entity, wanted->cue);
        *cue = (reel_cue){.player = {matching->player.index, matching->player.serial},
                          .section = entry->section,
                          .weight = visit->weight,
                          .time = reel_entry_time(entry, visit->time),
                          .duration = entry->end - entry->start,
                          .bias = visit->bias,
                          .data = entry->data};
        matching->follows_time = true;
    }
}

static reel_entity next_old_part(const reel_animator *animator, const reel_matching *matching)
{
    return reel_entity_walk(animator->manager, matching->player, matching->last, REEL_PARENT_FIRST);
}

static void match_in_order(reel_animator *animator, reel_matching *matching, const reel_walk *walk)
{
    reel_entity_list *entities = &matching->entities;
    const reel_entity next = next_old_part(animator, matching);
    if (entities->count == walk->visits.count) {
        matching->stage = next.serial == 0 ? REEL_MATCH_DONE : REEL_MATCH_INDEX;
        return;
    }
    const reel_visit *visit = &walk->visits.items[entities->count];
    const wanted_part wanted = part_for(animator, matching, visit);
    if (wanted.archetype.id == 0) {
        entities->items[entities->count++] = REEL_NO_ENTITY;
    } else if (is_part(animator, next, &wanted)) {
        fill(animator, matching, next, visit, &wanted);
        entities->items[entities->count++] = matching->last = next;
    } else {
        matching->stage = REEL_MATCH_INDEX;
    }
}

static reel_status index_leftover(reel_animator *animator, reel_matching *matching)
{
    matching->has_changed = true;
    matching->last = next_old_part(animator, matching);
    if (matching->last.serial == 0) {
        matching->stage = REEL_MATCH_BY_KEY;
        return REEL_OK;
    }
    const reel_part *part =
        reel_entity_get(animator->manager, matching->last, animator->components.part);
    if (part && (!reel_table_insert(&animator->allocator, &matching->leftovers_by_key,
                                    hash_part(part), (uint32_t)matching->leftovers.count) ||
                 !REEL_ARRAY_PUSH(&animator->allocator, &matching->leftovers, matching->last)))
        return REEL_NO_MEMORY(animator);
    return REEL_OK;
}

static reel_entity claim_leftover(const reel_animator *animator, reel_matching *matching,
                                  const wanted_part *wanted)
{
    if (matching->leftovers.count == 0)
        return REEL_NO_ENTITY;
    const uint64_t hash = hash_part(&wanted->part);
    uint32_t index = 0;
    for (size_t cursor = 0; reel_table_next(&matching->leftovers_by_key, hash, &cursor, &index);) {
        const reel_entity entity = matching->leftovers.items[index];
        if (is_part(animator, entity, wanted)) {
            matching->leftovers.items[index] = REEL_NO_ENTITY;
            return entity;
        }
    }
    return REEL_NO_ENTITY;
}

static reel_status create_part(reel_animator *animator, const reel_matching *matching,
                               const reel_walk *walk, const wanted_part *wanted,
                               reel_entity *entity)
{
    reel_manager *manager = animator->manager;
    REEL_TRY(reel_from_manager(
        animator, reel_entity_create(manager, wanted->archetype, wanted->part.holder, entity)));
    if (reel_roll_announce(animator, matching->player, walk, (uint32_t)matching->entities.count))
        return REEL_OK;
    reel_entity_destroy(manager, *entity, REEL_BOTH);
    return REEL_NO_MEMORY(animator);
}

static reel_status match_by_key(reel_animator *animator, reel_matching *matching,
                                const reel_walk *walk)
{
    reel_entity_list *entities = &matching->entities;
    if (entities->count == walk->visits.count) {
        matching->stage = REEL_MATCH_SWEEP;
        return REEL_OK;
    }
    const reel_visit *visit = &walk->visits.items[entities->count];
    const wanted_part wanted = part_for(animator, matching, visit);
    reel_entity entity = REEL_NO_ENTITY;
    if (wanted.archetype.id != 0) {
        entity = claim_leftover(animator, matching, &wanted);
        if (entity.serial == 0)
            REEL_TRY(create_part(animator, matching, walk, &wanted, &entity));
        else /* it becomes the last child, so that the next match can go in order */
            REEL_TRY(reel_from_manager(
                animator, reel_entity_set_parent(animator->manager, entity, wanted.part.holder)));
        fill(animator, matching, entity, visit, &wanted);
    }
    entities->items[entities->count++] = entity;
    return REEL_OK;
}

/* Children come after their parents in the list, so from its end each call destroys one entity. */
static reel_status sweep_leftover(reel_animator *animator, reel_matching *matching)
{
    if (matching->leftovers.count == 0) {
        matching->stage = REEL_MATCH_DONE;
        return REEL_OK;
    }
    const reel_entity entity = matching->leftovers.items[--matching->leftovers.count];
    if (!reel_entity_is_alive(animator->manager, entity))
        return REEL_OK;
    return reel_from_manager(animator, reel_entity_destroy(animator->manager, entity, REEL_BOTH));
}

void reel_matching_begin(const reel_allocator *allocator, reel_matching *matching,
                         reel_entity player)
{
    matching->stage = REEL_MATCH_IN_ORDER;
    matching->has_changed = matching->follows_time = false;
    matching->player = matching->last = player;
    matching->entities.count = matching->leftovers.count = 0;
    reel_table_recycle(allocator, &matching->leftovers_by_key);
}

reel_status reel_matching_continue(reel_animator *animator, reel_matching *matching,
                                   const reel_walk *walk, long *work)
{
    if (!REEL_ARRAY_RESERVE(&animator->allocator, &matching->entities, walk->visits.count))
        return REEL_NO_MEMORY(animator);
    while (matching->stage != REEL_MATCH_DONE && *work > 0) {
        *work -= matching->stage == REEL_MATCH_IN_ORDER ? REEL_WORK_LOOKUP : REEL_WORK_STRUCTURE;
        if (matching->stage == REEL_MATCH_IN_ORDER)
            match_in_order(animator, matching, walk);
        else if (matching->stage == REEL_MATCH_INDEX)
            REEL_TRY(index_leftover(animator, matching));
        else if (matching->stage == REEL_MATCH_BY_KEY)
            REEL_TRY(match_by_key(animator, matching, walk));
        else
            REEL_TRY(sweep_leftover(animator, matching));
    }
    return REEL_OK;
}

void reel_matching_release(const reel_allocator *allocator, reel_matching *matching)
{
    REEL_ARRAY_RELEASE(allocator, &matching->entities);
    REEL_ARRAY_RELEASE(allocator, &matching->leftovers);
    reel_table_release(allocator, &matching->leftovers_by_key);
}
