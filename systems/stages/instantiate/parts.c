#include "systems/stages/instantiate/parts.h"

#include "systems/scene/blend_space.h"

/* What a visit needs. An archetype of zero means no entity. */
typedef struct wanted_part {
    reel_part part;
    reel_archetype archetype;
    reel_component cue;
} wanted_part;

/* Whether it is a clip of the player's own blend space. */
static bool is_clip(const reel_visit *visit)
{
    return visit->entry->nesting && visit->entry->nesting->space && visit->parent == REEL_NO_INDEX;
}

static wanted_part part_for(const reel_scene *scene, reel_matching *matching,
                            const reel_visit *visit)
{
    const reel_entry *entry = visit->entry;
    wanted_part wanted = {.part.entry = entry};
    const reel_track_type *type =
        entry->kind == REEL_ENTRY_CUSTOM ? reel_track_type_find(scene, entry->track_type) : NULL;
    matching->has_cues |= type != NULL;
    if (entry->kind == REEL_ENTRY_VALUES) {
        wanted.archetype =
            matching->is_additive ? scene->archetypes.additive_section : scene->archetypes.section;
    } else if (entry->kind == REEL_ENTRY_SEQUENCE) {
        wanted.archetype = is_clip(visit) ? scene->archetypes.clip : scene->archetypes.sub_sequence;
    } else if (type && matching->takes_cues) {
        wanted.archetype = type->archetype;
        wanted.cue = type->cue;
    }
    /* An id takes 48 bits. The rest tell apart the archetypes that one section may need. */
    wanted.part.key = entry->id | (uint64_t)wanted.archetype.id << 48;
    wanted.part.holder =
        visit->parent == REEL_NO_INDEX ? matching->player : matching->entities.items[visit->parent];
    return wanted;
}

static bool is_part(const reel_scene *scene, reel_entity entity, const wanted_part *wanted)
{
    const reel_part *part = REEL_PEEK(scene, part, entity);
    return part && part->key == wanted->part.key &&
           reel_entity_equal(part->holder, wanted->part.holder);
}

static uint64_t hash_part(const reel_part *part)
{
    return reel_hash_bytes(part->holder.index, &part->key, sizeof part->key);
}

/* The systems write the times and the weights. */
static void fill(const reel_scene *scene, const reel_matching *matching, const reel_walk *walk,
                 reel_entity entity, const wanted_part *wanted)
{
    const reel_visit *visit = &walk->visits.items[matching->entities.count];
    const reel_entry *entry = visit->entry;
    *REEL_GET(scene, part, entity) = wanted->part;
    if (entry->kind == REEL_ENTRY_SEQUENCE) {
        const reel_ticks duration = walk->revision->timelines[entry->nesting->timeline]->duration;
        if (is_clip(visit))
            *REEL_GET(scene, clip, entity) = (reel_clip){duration, entry->nesting->clip};
        else
            *REEL_GET(scene, sub_sequence, entity) =
                (reel_sub_sequence){duration, visit->parent == REEL_NO_INDEX ||
                                                  is_clip(&walk->visits.items[visit->parent])};
    } else if (entry->kind == REEL_ENTRY_VALUES && matching->is_additive) {
        *REEL_GET(scene, difference, entity) =
            (reel_difference){matching->player, matching->reference, visit->blend};
    } else if (entry->kind == REEL_ENTRY_CUSTOM) {
        REEL_GET(scene, cue_data, entity)->cue = wanted->cue;
        reel_cue *cue = reel_entity_get_mut(scene->manager, entity, wanted->cue);
        *cue = (reel_cue){.player = reel_player_handle(matching->player),
                          .section = entry->section,
                          .duration = entry->end - entry->start,
                          .bias = visit->bias,
                          .data = entry->data};
    }
}

static reel_entity next_old_part(const reel_scene *scene, const reel_matching *matching)
{
    return reel_entity_walk(scene->manager, matching->player, matching->last, REEL_PARENT_FIRST);
}

static void match_in_order(reel_scene *scene, reel_matching *matching, const reel_walk *walk)
{
    reel_entity_list *entities = &matching->entities;
    const reel_entity next = next_old_part(scene, matching);
    if (entities->count == walk->visits.count) {
        matching->step = next.serial == 0 ? REEL_MATCH_DONE : REEL_MATCH_INDEX;
        return;
    }
    const reel_visit *visit = &walk->visits.items[entities->count];
    const wanted_part wanted = part_for(scene, matching, visit);
    if (wanted.archetype.id == 0) {
        entities->items[entities->count++] = REEL_NO_ENTITY;
    } else if (is_part(scene, next, &wanted)) {
        fill(scene, matching, walk, next, &wanted);
        entities->items[entities->count++] = matching->last = next;
    } else {
        matching->step = REEL_MATCH_INDEX;
    }
}

static reel_status index_leftover(reel_scene *scene, reel_matching *matching)
{
    matching->last = next_old_part(scene, matching);
    if (matching->last.serial == 0) {
        matching->step = REEL_MATCH_BY_KEY;
        return REEL_OK;
    }
    const reel_part *part = REEL_PEEK(scene, part, matching->last);
    if (part && (!reel_table_insert(&scene->allocator, &matching->leftovers_by_key, hash_part(part),
                                    (uint32_t)matching->leftovers.count) ||
                 !REEL_ARRAY_PUSH(&scene->allocator, &matching->leftovers, matching->last)))
        return REEL_NO_MEMORY(scene);
    return REEL_OK;
}

static reel_entity claim_leftover(const reel_scene *scene, reel_matching *matching,
                                  const wanted_part *wanted)
{
    if (matching->leftovers.count == 0)
        return REEL_NO_ENTITY;
    const uint64_t hash = hash_part(&wanted->part);
    uint32_t index = 0;
    for (size_t cursor = 0; reel_table_next(&matching->leftovers_by_key, hash, &cursor, &index);) {
        const reel_entity entity = matching->leftovers.items[index];
        if (is_part(scene, entity, wanted)) {
            matching->leftovers.items[index] = REEL_NO_ENTITY;
            return entity;
        }
    }
    return REEL_NO_ENTITY;
}

static reel_status match_by_key(reel_scene *scene, reel_matching *matching, const reel_walk *walk)
{
    reel_entity_list *entities = &matching->entities;
    if (entities->count == walk->visits.count) {
        matching->step = REEL_MATCH_SWEEP;
        return REEL_OK;
    }
    const reel_visit *visit = &walk->visits.items[entities->count];
    const wanted_part wanted = part_for(scene, matching, visit);
    reel_entity entity = REEL_NO_ENTITY;
    if (wanted.archetype.id != 0) {
        entity = claim_leftover(scene, matching, &wanted);
        if (entity.serial == 0)
            REEL_TRY(reel_scene_create(scene, wanted.archetype, wanted.part.holder, &entity));
        else /* it becomes the last child, so that the next match can go in order */
            REEL_TRY(reel_from_manager(
                scene, reel_entity_set_parent(scene->manager, entity, wanted.part.holder)));
        fill(scene, matching, walk, entity, &wanted);
    }
    entities->items[entities->count++] = entity;
    return REEL_OK;
}

/* Children come after their parents in the list, so from its end each call destroys one entity. */
static reel_status sweep_leftover(reel_scene *scene, reel_matching *matching)
{
    if (matching->leftovers.count == 0) {
        matching->step = REEL_MATCH_DONE;
        return REEL_OK;
    }
    const reel_entity entity = matching->leftovers.items[--matching->leftovers.count];
    if (!reel_entity_is_alive(scene->manager, entity))
        return REEL_OK;
    return reel_scene_destroy(scene, entity);
}

void reel_matching_begin(const reel_allocator *allocator, reel_matching *matching,
                         reel_entity player, bool takes_cues)
{
    matching->step = REEL_MATCH_IN_ORDER;
    matching->takes_cues = takes_cues;
    matching->has_cues = false;
    matching->player = matching->last = player;
    matching->entities.count = matching->leftovers.count = 0;
    reel_table_recycle(allocator, &matching->leftovers_by_key);
}

reel_status reel_matching_continue(reel_scene *scene, reel_matching *matching,
                                   const reel_walk *walk, long *work)
{
    if (!REEL_ARRAY_RESERVE(&scene->allocator, &matching->entities, walk->visits.count))
        return REEL_NO_MEMORY(scene);
    while (matching->step != REEL_MATCH_DONE && *work > 0) {
        *work -= matching->step == REEL_MATCH_IN_ORDER ? REEL_WORK_LOOKUP : REEL_WORK_STRUCTURE;
        if (matching->step == REEL_MATCH_IN_ORDER)
            match_in_order(scene, matching, walk);
        else if (matching->step == REEL_MATCH_INDEX)
            REEL_TRY(index_leftover(scene, matching));
        else if (matching->step == REEL_MATCH_BY_KEY)
            REEL_TRY(match_by_key(scene, matching, walk));
        else
            REEL_TRY(sweep_leftover(scene, matching));
    }
    return REEL_OK;
}

void reel_matching_release(const reel_allocator *allocator, reel_matching *matching)
{
    REEL_ARRAY_RELEASE(allocator, &matching->entities);
    REEL_ARRAY_RELEASE(allocator, &matching->leftovers);
    reel_table_release(allocator, &matching->leftovers_by_key);
}
