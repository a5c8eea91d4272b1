#include "tests/lib/world.h"

#include "lib/support/atomic.h"

#include <stdlib.h>

static const struct {
    const char *name;
    size_t numbers;
    reel_storage storage;
} kinds[KIND_COUNT] = {
    [SMALL] = {"small", 1, REEL_STORAGE_COLUMN},
    [TRIPLE] = {"triple", 3, REEL_STORAGE_COLUMN},
    [WIDE] = {"wide", 32, REEL_STORAGE_COLUMN},
    [OWNED] = {"owned", sizeof(owned_value) / sizeof(int32_t), REEL_STORAGE_COLUMN},
    [RED] = {"red", 0, REEL_STORAGE_COLUMN},
    [BLUE] = {"blue", 0, REEL_STORAGE_COLUMN},
    [CONSTANT] = {"constant", 2, REEL_STORAGE_SHARED_CONST},
    [UNIQUE] = {"unique", 6, REEL_STORAGE_UNIQUE},
    [KEY] = {"key", 1, REEL_STORAGE_COLUMN},
    [CHUNK] = {"chunk", 1, REEL_STORAGE_CHUNK},
    [MUTABLE] = {"mutable", 1, REEL_STORAGE_SHARED},
};

static void construct_owned(void *context, void *value)
{
    owned_value *owned = value;
    *owned = (owned_value){calloc(1, sizeof(int32_t)), owned};
    ck_pr_inc_int(&((world *)context)->owned_count);
}

static void copy_owned(void *context, void *to, const void *from)
{
    const int32_t number = *((const owned_value *)from)->number;
    construct_owned(context, to);
    *((owned_value *)to)->number = number;
}

static void move_owned(void *context, void *to, void *from)
{
    (void)context;
    owned_value *old = from;
    EXPECT(old->self == old);
    *(owned_value *)to = (owned_value){old->number, to};
    *old = (owned_value){0};
}

static void destroy_owned(void *context, void *value)
{
    owned_value *owned = value;
    EXPECT(owned->self == owned);
    free(owned->number);
    *owned = (owned_value){0};
    ck_pr_dec_int(&((world *)context)->owned_count);
}

void world_open(world *world, const reel_manager_desc *desc)
{
    world_open_sparse(world, desc, 0);
}

void world_open_sparse(world *world, const reel_manager_desc *desc, uint32_t sparse)
{
    memset(world, 0, sizeof *world);
    reel_manager_desc settings = desc ? *desc : reel_manager_defaults();
    settings.name = "world";
    settings.allocator = test_heap_allocator(&world->heap);
    ASSERT_OK(reel_manager_create(&settings, &world->manager, NULL));
    for (kind kind = 0; kind < KIND_COUNT; kind++) {
        reel_component_desc component = reel_component_defaults();
        component.name = kinds[kind].name;
        component.value_size = kinds[kind].numbers * sizeof(int32_t);
        component.alignment = kind == WIDE ? _Alignof(any_value) : 0;
        component.storage = sparse & BIT(kind) ? REEL_STORAGE_SPARSE : kinds[kind].storage;
        if (kind == OWNED) {
            component.construct = construct_owned;
            component.copy = copy_owned;
            component.move = move_owned;
            component.destroy = destroy_owned;
            component.context = world;
        }
        ASSERT_OK(reel_component_register(world->manager, &component, &world->components[kind]));
    }
}

void world_close(world *world)
{
    assert_invariants(world->manager);
    ck_assert_uint_eq(stats_of(world).total_bytes, world->heap.live_bytes);
    reel_manager_destroy(world->manager);
    ck_assert_int_eq(world->owned_count, 0);
    ASSERT_NO_LEAKS(&world->heap);
}

reel_component_mask mask_of(world *world, uint32_t bits)
{
    reel_component *components = world->masks[world->masks_made++ % COUNT_OF(world->masks)];
    size_t count = 0;
    for (size_t kind = KIND_COUNT; kind-- > 0;)
        if (bits & BIT(kind))
            components[count++] = world->components[kind];
    return (reel_component_mask){components, count};
}

reel_archetype archetype_of(world *world, uint32_t bits)
{
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = mask_of(world, bits);
    reel_archetype archetype;
    ASSERT_OK(reel_archetype_register(world->manager, &desc, &archetype));
    return archetype;
}

reel_entity_group *group_of(world *world, uint32_t all, uint32_t any, uint32_t none)
{
    const reel_matcher matcher = {mask_of(world, all), mask_of(world, any), mask_of(world, none)};
    reel_entity_group *group;
    ASSERT_OK(reel_entity_group_get(world->manager, &matcher, &group));
    return group;
}

reel_query *query_of(world *world, kind kind, reel_access access)
{
    reel_query_desc desc = reel_query_defaults();
    desc.terms = &(reel_query_term){world->components[kind], access, REEL_ALL};
    desc.term_count = 1;
    reel_query *query;
    ASSERT_OK(reel_query_create(world->manager, &desc, &query));
    return query;
}

reel_entity spawn(world *world, uint32_t bits, reel_entity parent)
{
    reel_entity entity;
    ASSERT_OK(reel_entity_create(world->manager, archetype_of(world, bits), parent, &entity));
    return entity;
}

kind kind_of(const world *world, reel_component component)
{
    return (kind)(component.id - world->components[0].id);
}

uint32_t bits_of(const world *world, reel_entity entity)
{
    const reel_component_mask mask = reel_entity_components(world->manager, entity);
    uint32_t bits = 0;
    for (size_t at = 0; at < mask.count; at++)
        bits |= BIT(kind_of(world, mask.components[at]));
    return bits;
}

const void *make_value(kind kind, int32_t number, any_value *room)
{
    for (size_t at = 0; at < COUNT_OF(room->numbers); at++)
        room->numbers[at] = number * (int32_t)(at + 1);
    room->owned = (owned_value){room->numbers, &room->owned};
    return kind == OWNED ? (const void *)&room->owned : room->numbers;
}

int32_t number_in(kind kind, const void *value)
{
    EXPECT(value != NULL);
    if (kind == OWNED)
        return *((const owned_value *)value)->number;
    EXPECT((uintptr_t)value % (kind == WIDE ? _Alignof(any_value) : sizeof(int32_t)) == 0);
    const int32_t *numbers = value;
    for (size_t at = 0; at < kinds[kind].numbers; at++)
        EXPECT(numbers[at] == numbers[0] * (int32_t)(at + 1));
    return numbers[0];
}

int32_t get_number(const world *world, reel_entity entity, kind kind)
{
    return number_in(kind, reel_entity_get(world->manager, entity, world->components[kind]));
}

reel_status set_number(world *world, reel_entity entity, kind kind, int32_t number)
{
    any_value room;
    return reel_entity_set(world->manager, entity, world->components[kind],
                           make_value(kind, number, &room));
}

reel_manager_stats stats_of(const world *world)
{
    reel_manager_stats stats = reel_manager_stats_defaults();
    ASSERT_OK(reel_manager_measure(world->manager, &stats));
    return stats;
}

static bool append_text(void *context, const char *bytes, size_t size)
{
    text *text = context;
    if (size >= sizeof text->bytes - text->size)
        return false;
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = '\0';
    return true;
}

reel_writer text_writer(text *text)
{
    return (reel_writer){append_text, text};
}
