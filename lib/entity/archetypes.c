/* Finding and making archetypes. */
#include "lib/entity/entity.h"
#include "lib/query/query.h"
#include "lib/storage/side_columns.h"
#include "lib/storage/slots.h"

/* An archetype and its arrays are one block. */
static size_t block_size(size_t member_count, size_t slot_count)
{
    return sizeof(reel_archetype_data) +
           member_count * (2 * sizeof(reel_member) + sizeof(reel_component)) +
           slot_count * sizeof(int16_t);
}

static void add_column(reel_archetype_data *archetype, reel_member member)
{
    const reel_component_desc *desc = &member.type->desc;
    archetype->slots[member.type->handle.id] = (int16_t)archetype->column_count;
    archetype->columns[archetype->column_count++] = member;
    if (member.shared) {
        member.shared->archetypes++;
        return;
    }
    if (desc->construct || desc->copy || desc->move || desc->destroy)
        archetype->is_plain = false;
    if (desc->alignment > archetype->alignment)
        archetype->alignment = desc->alignment;
    if (desc->storage == REEL_STORAGE_CHUNK)
        archetype->has_chunk = true;
    else
        archetype->row_bytes += desc->value_size;
}

static reel_archetype_data *lay_out(reel_manager *manager, const reel_member *members, size_t count,
                                    reel_archetype_data *base)
{
    const uint32_t slot_count = count > 0 ? members[count - 1].type->handle.id + 1 : 0;
    reel_archetype_data *archetype =
        reel_allocate_zeroed(&manager->allocator, 1, block_size(count, slot_count));
    if (!archetype)
        return NULL;
    archetype->members = (reel_member *)(archetype + 1);
    archetype->columns = archetype->members + count;
    archetype->components = (reel_component *)(archetype->columns + count);
    archetype->slots = (int16_t *)(archetype->components + count);
    archetype->member_count = count;
    archetype->slot_count = slot_count;
    archetype->base = base ? base : archetype;
    archetype->is_plain = true;
    archetype->alignment = REEL_CACHE_LINE;
    archetype->saved_bytes = (count + 1) * sizeof(void *);

    for (uint32_t id = 0; id < slot_count; id++)
        archetype->slots[id] = REEL_SLOT_ABSENT;
    for (size_t at = 0; at < count; at++) {
        const reel_component_type *type = members[at].type;
        archetype->members[at] = members[at];
        archetype->components[at] = type->handle;
        archetype->has_unique |= type->desc.storage == REEL_STORAGE_UNIQUE;
        if (reel_type_is_per_entity(type))
            archetype->saved_bytes += reel_type_arena_bytes(type);
        if (type->desc.value_size == 0)
            archetype->slots[type->handle.id] = REEL_SLOT_TAG;
        else if (base && reel_type_is_sparse(type))
            archetype->slots[type->handle.id] = (int16_t)reel_archetype_column_of(base, type);
        else
            add_column(archetype, members[at]);
    }
    archetype->dense_count = archetype->column_count;
    archetype->max_rows = reel_allocation_fit_rows(archetype, manager->desc.max_rows);
    return archetype;
}

static uint64_t hash_of(const reel_member *members, size_t count)
{
    return reel_hash_bytes(0, members, count * sizeof *members);
}

static reel_archetype_data *make(reel_manager *manager, const reel_member *members, size_t count,
                                 reel_archetype_data *base)
{
    const reel_allocator *allocator = &manager->allocator;
    size_t id = manager->first_free_archetype;
    while (id < manager->archetypes.count && manager->archetypes.items[id])
        id++;
    if (id == manager->archetypes.count && !REEL_ARRAY_PUSH(allocator, &manager->archetypes, NULL))
        return NULL;
    reel_archetype_data *archetype = lay_out(manager, members, count, base);
    if (!archetype)
        return NULL;
    archetype->id = (uint32_t)id;
    archetype->hash = hash_of(members, count);
    manager->archetypes.items[id] = archetype;
    manager->first_free_archetype = id + 1;

    if (id == REEL_NOWHERE || (reel_table_insert(allocator, &manager->archetypes_by_hash,
                                                 archetype->hash, archetype->id) &&
                               reel_queries_admit(manager, archetype)))
        return archetype;
    reel_archetype_free(manager, archetype);
    return NULL;
}

static bool are_equal(const reel_member *a, const reel_member *b, size_t count)
{
    return count == 0 || memcmp(a, b, count * sizeof *a) == 0;
}

static reel_archetype_data *find(const reel_manager *manager, const reel_member *members,
                                 size_t count)
{
    const uint64_t hash = hash_of(members, count);
    size_t cursor = 0;
    uint32_t id;
    while (reel_table_next(&manager->archetypes_by_hash, hash, &cursor, &id)) {
        reel_archetype_data *archetype = manager->archetypes.items[id];
        if (archetype->member_count == count && are_equal(archetype->members, members, count))
            return archetype;
    }
    return NULL;
}

/* The archetype of the manager's scratch members, which have room for as many again. */
static reel_archetype_data *find_or_make(reel_manager *manager)
{
    const reel_member *members = manager->members.items;
    const size_t count = manager->members.count;
    reel_archetype_data *found = find(manager, members, count);
    if (found)
        return found;
    reel_member *dense = manager->members.items + count;
    size_t dense_count = 0;
    for (size_t at = 0; at < count; at++)
        if (!reel_type_is_sparse(members[at].type))
            dense[dense_count++] = members[at];
    reel_archetype_data *base = find(manager, dense, dense_count);
    if (!base)
        base = make(manager, dense, dense_count, NULL);
    if (!base || dense_count == count)
        return base;

    bool has_columns = reel_side_column_add(manager, base, &manager->variant_id);
    for (size_t at = 0; has_columns && at < count; at++)
        if (reel_type_is_sparse(members[at].type) && members[at].type->desc.value_size > 0)
            has_columns = reel_side_column_add(manager, base, members[at].type);
    return has_columns ? make(manager, members, count, base) : NULL;
}

/* The component's place among the manager's scratch members, which it joins if need be. */
static reel_member *include_member(reel_manager *manager, reel_component component)
{
    reel_member *members = manager->members.items;
    size_t at = manager->members.count;
    while (at > 0 && members[at - 1].type->handle.id > component.id)
        at--;
    if (at > 0 && members[at - 1].type->handle.id == component.id)
        return &members[at - 1];
    memmove(&members[at + 1], &members[at], (manager->members.count++ - at) * sizeof *members);
    members[at] = (reel_member){.type = reel_type_of(manager, component)};
    return &members[at];
}

static bool share(reel_manager *manager, reel_member *member, const void *value)
{
    if (!reel_type_is_shared(member->type))
        return true;
    member->shared = reel_shared_intern(manager, member->type, value);
    return member->shared;
}

static bool list_members(reel_manager *manager, const reel_archetype_data *source,
                         const reel_edit *edit)
{
    if (!REEL_ARRAY_RESERVE(&manager->allocator, &manager->members,
                            2 * (source->member_count + edit->add.count + edit->value_count)))
        return false;
    manager->members.count = 0;
    for (size_t at = 0; at < source->member_count; at++) {
        const reel_component component = source->components[at];
        const bool is_removed = edit->removes_all || reel_mask_has(edit->remove, component);
        if (!is_removed || reel_mask_has(edit->add, component))
            manager->members.items[manager->members.count++] = source->members[at];
    }
    for (size_t at = 0; at < edit->value_count; at++)
        if (!share(manager, include_member(manager, edit->values[at].component),
                   edit->values[at].value))
            return false;
    for (size_t at = 0; at < edit->add.count; at++) {
        reel_member *member = include_member(manager, edit->add.components[at]);
        if (!member->shared && !share(manager, member, NULL))
            return false;
    }
    return true;
}

/* Describes an edit as an edge, unless it is too long for one or needs more than a move. */
static bool edge_of(const reel_manager *manager, const reel_edit *edit, reel_edge *edge)
{
    if (edit->removes_all || edit->remove.count > 1 || edit->add.count + edit->value_count > 1)
        return false;
    *edge = (reel_edge){0};
    if (edit->remove.count > 0)
        edge->remove = edit->remove.components[0];
    if (edit->add.count > 0)
        edge->add = edit->add.components[0];
    if (edit->value_count > 0)
        edge->add = edit->values[0].component;
    const reel_component_type *added = reel_type_of(manager, edge->add);
    return !added || added->desc.storage == REEL_STORAGE_COLUMN || reel_type_is_sparse(added);
}

reel_archetype_data *reel_archetype_after(reel_manager *manager, reel_archetype_data *source,
                                          const reel_edit *edit)
{
    reel_edge edge;
    reel_edge *cached =
        edge_of(manager, edit, &edge) ? reel_archetype_edge(source, edge.add, edge.remove) : NULL;
    if (cached && cached->target && cached->add.id == edge.add.id &&
        cached->remove.id == edge.remove.id)
        return cached->target;
    if (!list_members(manager, source, edit))
        return NULL;
    edge.target = find_or_make(manager);
    if (cached && edge.target) {
        edge.variant = edge.target->base != edge.target ? edge.target->id : 0;
        edge.new_slot = reel_archetype_has(source, edge.add)
                            ? REEL_SLOT_ABSENT
                            : reel_archetype_slot(edge.target, edge.add);
        *cached = edge;
    }
    return edge.target;
}

reel_archetype_data *reel_archetype_keep(reel_manager *manager, const reel_edit *edit)
{
    reel_lock_enter(manager);
    reel_archetype_data *archetype =
        reel_archetype_after(manager, manager->archetypes.items[REEL_EMPTY_ARCHETYPE], edit);
    reel_lock_leave(manager);
    if (archetype)
        archetype->is_registered = archetype->base->is_registered = true;
    return archetype;
}

bool reel_archetypes_start(reel_manager *manager)
{
    reel_archetype_data *nowhere = make(manager, NULL, 0, NULL);
    if (!nowhere || !reel_allocation_open(manager, nowhere, 1))
        return false;
    reel_archetype_data *empty = make(manager, NULL, 0, NULL);
    if (empty)
        empty->is_registered = true;
    return empty;
}

void reel_archetype_free(reel_manager *manager, reel_archetype_data *archetype)
{
    while (archetype->allocations.count > 0)
        reel_allocation_close(manager,
                              archetype->allocations.items[archetype->allocations.count - 1]);
    for (size_t at = 0; at < archetype->column_count; at++)
        if (archetype->columns[at].shared)
            archetype->columns[at].shared->archetypes--;
    reel_table_remove(&manager->archetypes_by_hash, archetype->hash, archetype->id);
    manager->archetypes.items[archetype->id] = NULL;
    if (archetype->id < manager->first_free_archetype)
        manager->first_free_archetype = archetype->id;
    REEL_ARRAY_RELEASE(&manager->allocator, &archetype->allocations);
    reel_side_columns_release(manager, archetype);
    reel_release(&manager->allocator, archetype,
                 block_size(archetype->member_count, archetype->slot_count));
}

bool reel_archetypes_differ_only_in_tags(const reel_archetype_data *a, const reel_archetype_data *b)
{
    return a->column_count == b->column_count && are_equal(a->columns, b->columns, a->column_count);
}

reel_status reel_archetype_register(reel_manager *manager, const reel_archetype_desc *desc,
                                    reel_archetype *archetype)
{
    REEL_TRY(reel_check_unlocked(manager, "register an archetype"));
    REEL_REQUIRE(manager, archetype, "the place for the archetype");
    reel_archetype_desc settings = reel_archetype_defaults();
    REEL_TRY(reel_manager_read_desc(manager, &settings, desc, "reel_archetype_desc"));
    REEL_TRY(reel_check_mask(manager, settings.components));
    REEL_TRY(reel_check_values(manager, settings.shared, settings.shared_count));
    for (size_t at = 0; at < settings.shared_count; at++) {
        const reel_component_type *type = reel_type_of(manager, settings.shared[at].component);
        if (!reel_type_is_shared(type))
            return REEL_REFUSE(manager, REEL_ERROR_TYPE,
                               "an archetype cannot hold a value of \"%s\": it is not shared",
                               type->desc.name);
    }

    const reel_edit edit = {.add = settings.components,
                            .values = settings.shared,
                            .value_count = settings.shared_count};
    reel_archetype_data *data = reel_archetype_keep(manager, &edit);
    if (!data)
        return REEL_OUT_OF_MEMORY(manager);
    if (settings.max_rows > 0)
        data->base->max_rows = reel_allocation_fit_rows(data, settings.max_rows);
    archetype->id = data->id;
    return REEL_OK;
}

/* All archetypes draw on the same slots, so their reservations add up. */
static size_t rows_promised_elsewhere(const reel_manager *manager, const reel_archetype_data *data)
{
    size_t rows = 0;
    for (size_t at = 0; at < manager->archetypes.count; at++) {
        const reel_archetype_data *other = manager->archetypes.items[at];
        if (other && other != data && other->reserved_rows > other->entity_count)
            rows += other->reserved_rows - other->entity_count;
    }
    return rows;
}

reel_status reel_archetype_reserve(reel_manager *manager, reel_archetype archetype, size_t count)
{
    REEL_TRY(reel_check_unlocked(manager, "reserve rows"));
    REEL_TRY(reel_check_archetype(manager, archetype));
    reel_archetype_data *data = manager->archetypes.items[archetype.id]->base;
    const size_t promised = rows_promised_elsewhere(manager, data);
    REEL_TRY(reel_slots_reserve(manager, count < SIZE_MAX - promised ? count + promised : count));
    REEL_TRY(reel_slots_reserve_links(manager));
    reel_lock_enter(manager);
    const bool has_room = reel_allocations_reserve(manager, data, count);
    reel_lock_leave(manager);
    if (!has_room)
        return REEL_OUT_OF_MEMORY(manager);
    data->reserved_rows = data->entity_count + count;
    return REEL_OK;
}
