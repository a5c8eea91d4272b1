/* Groups. One is a query with its terms in a standard order, and keeps no list of its own. */
#include "lib/query/query.h"
#include "lib/reactive/reactive.h"
#include "lib/storage/checks.h"
#include "lib/support/sort.h"

static bool follows(const reel_query *query, reel_component component)
{
    for (size_t at = 0; at < query->term_count; at++)
        if (query->terms[at].component.id == component.id && query->terms[at].match != REEL_NONE)
            return true;
    return false;
}

bool reel_group_follows_reshare(const reel_entity_group *group, const reel_change_record *record,
                                const reel_member *member)
{
    return reel_move_reshares(record->to, member) && follows(group->query, member->type->handle);
}

uint32_t reel_group_read(const reel_entity_group *group, const reel_change_record *record)
{
    const bool was_member = reel_query_slots(group->query, record->from);
    const bool is_member = reel_query_slots(group->query, record->to);
    if (record->kind != REEL_RECORD_MOVE)
        return was_member && is_member && follows(group->query, record->component)
                   ? REEL_GROUP_UPDATED
                   : 0;
    if (was_member != is_member)
        return is_member ? REEL_GROUP_ADDED : REEL_GROUP_REMOVED;
    for (size_t at = 0; is_member && at < record->from->column_count; at++)
        if (reel_group_follows_reshare(group, record, &record->from->columns[at]))
            return REEL_GROUP_UPDATED;
    return 0;
}

reel_status reel_check_group(reel_manager *manager, const reel_entity_group *group)
{
    REEL_REQUIRE(manager, group, "the group");
    if (group->query->manager != manager)
        return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT, "the group belongs to \"%s\"",
                           group->query->manager->desc.name);
    return REEL_OK;
}

static bool term_precedes(const void *a, const void *b, const void *context)
{
    (void)context;
    const reel_query_term *left = a;
    const reel_query_term *right = b;
    return left->match != right->match ? left->match < right->match
                                       : left->component.id < right->component.id;
}

/* Writes the matcher's terms, sorted and without repeats, and returns how many. There is room
 * for twice as many. */
static size_t list_terms(const reel_matcher *matcher, reel_query_term *terms)
{
    const reel_component_mask masks[] = {
        [REEL_ALL] = matcher->all, [REEL_ANY] = matcher->any, [REEL_NONE] = matcher->none};
    size_t count = 0;
    for (reel_match match = REEL_ALL; match <= REEL_NONE; match++)
        for (size_t at = 0; at < masks[match].count; at++)
            terms[count++] = (reel_query_term){masks[match].components[at], REEL_READ, match};
    reel_sort_all(terms, terms + count, count, sizeof *terms, term_precedes, NULL);

    size_t kept = 0;
    for (size_t at = 0; at < count; at++)
        if (kept == 0 || term_precedes(&terms[kept - 1], &terms[at], NULL))
            terms[kept++] = terms[at];
    return kept;
}

static reel_entity_group *find(const reel_changes *changes, const reel_query_desc *desc)
{
    for (size_t at = 0; at < changes->groups.count; at++) {
        const reel_query *query = changes->groups.items[at]->query;
        if (query->term_count == desc->term_count &&
            memcmp(query->terms, desc->terms, desc->term_count * sizeof *desc->terms) == 0)
            return changes->groups.items[at];
    }
    return NULL;
}

static reel_status make(reel_manager *manager, const reel_query_desc *desc,
                        reel_entity_group **group)
{
    const reel_allocator *allocator = &manager->allocator;
    reel_changes *changes = manager->changes;
    REEL_TRY(reel_changes_reserve(manager, (reel_change_cost){.records = 1}));
    reel_query *query;
    REEL_TRY(reel_query_create(manager, desc, &query));
    reel_entity_group *made = reel_allocate_zeroed(allocator, 1, sizeof *made);
    if (!made || !REEL_ARRAY_PUSH(allocator, &changes->groups, made)) {
        reel_release(allocator, made, sizeof *made);
        (void)reel_query_destroy(query);
        return REEL_OUT_OF_MEMORY(manager);
    }
    made->query = query;
    query->users++;
    *group = made;
    reel_changes_record(manager, (reel_change_record){.kind = REEL_RECORD_GROUP, .group = made});
    reel_changes_deliver(manager);
    return REEL_OK;
}

reel_status reel_entity_group_get(reel_manager *manager, const reel_matcher *matcher,
                                  reel_entity_group **group)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(manager, group, "the place for the group");
    *group = NULL;
    REEL_REQUIRE(manager, matcher, "the matcher");
    REEL_TRY(reel_check_mask(manager, matcher->all));
    REEL_TRY(reel_check_mask(manager, matcher->any));
    REEL_TRY(reel_check_mask(manager, matcher->none));

    const reel_allocator *host = &manager->desc.allocator;
    const size_t most = 2 * (matcher->all.count + matcher->any.count + matcher->none.count);
    reel_query_term *terms = reel_allocate_zeroed(host, most, sizeof *terms);
    if (!terms)
        return REEL_OUT_OF_MEMORY(manager);
    reel_query_desc desc = reel_query_defaults();
    desc.terms = terms;
    desc.term_count = list_terms(matcher, terms);
    *group = find(manager->changes, &desc);
    reel_status status = *group ? REEL_OK : reel_check_unlocked(manager, "make a group");
    if (!*group && status == REEL_OK)
        status = make(manager, &desc, group);
    reel_release(host, terms, most * sizeof *terms);
    return status;
}

reel_query *reel_entity_group_query(reel_entity_group *group)
{
    return group ? group->query : NULL;
}

size_t reel_entity_group_count(const reel_entity_group *group)
{
    return group ? reel_query_count(group->query) : 0;
}

bool reel_entity_group_contains(const reel_entity_group *group, reel_entity entity)
{
    return group &&
           reel_query_slots(group->query, reel_archetype_of(group->query->manager, entity));
}

size_t reel_entity_group_entities(const reel_entity_group *group, reel_entity *entities,
                                  size_t capacity)
{
    return group && entities ? reel_query_list(group->query, entities, capacity)
                             : reel_entity_group_count(group);
}

reel_status reel_entity_group_single(reel_entity_group *group, reel_entity *entity)
{
    if (!group)
        return REEL_ERROR_ARGUMENT;
    reel_manager *manager = group->query->manager;
    REEL_REQUIRE(manager, entity, "the place for the entity");
    reel_entity members[2] = {{0}};
    const size_t count = reel_entity_group_entities(group, members, 2);
    *entity = count == 1 ? members[0] : REEL_NO_ENTITY;
    if (count == 0)
        return REEL_REFUSE(manager, REEL_ERROR_NOT_FOUND, "the group is empty");
    if (count > 1)
        return REEL_REFUSE(
            manager, REEL_ERROR_DUPLICATE,
            "the group has %zu members, such as " REEL_ENTITY_FORMAT " and " REEL_ENTITY_FORMAT,
            count, REEL_ENTITY_ARGUMENTS(members[0]), REEL_ENTITY_ARGUMENTS(members[1]));
    return REEL_OK;
}
