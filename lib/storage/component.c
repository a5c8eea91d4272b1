/* The registry of component types, and their hooks. */
#include "lib/storage/component.h"

#include "lib/storage/checks.h"

enum {
    MOST_TYPES = INT16_MAX, /* A slot is an int16_t. */
    LARGEST_VALUE = 16 * 1024 * 1024,
    LARGEST_ALIGNMENT = 4096,
    LARGEST_STACK_VALUE = 1024
};

void reel_type_construct(const reel_component_type *type, void *to, const void *from)
{
    const reel_component_desc *desc = &type->desc;
    if (!from) {
        memset(to, 0, desc->value_size);
        if (desc->construct)
            desc->construct(desc->context, to);
    } else if (desc->copy) {
        desc->copy(desc->context, to, from);
    } else {
        memmove(to, from, desc->value_size);
    }
}

void reel_type_move(const reel_component_type *type, void *to, void *from)
{
    if (type->desc.move)
        type->desc.move(type->desc.context, to, from);
    else
        memcpy(to, from, type->desc.value_size);
}

bool reel_type_assign(const reel_allocator *allocator, const reel_component_type *type, void *to,
                      const void *from)
{
    const reel_component_desc *desc = &type->desc;
    if (!from || !desc->copy) {
        reel_type_destroy(type, to);
        reel_type_construct(type, to, from);
        return true;
    }
    _Alignas(REEL_CACHE_LINE) char on_stack[LARGEST_STACK_VALUE];
    const bool fits = desc->value_size <= sizeof on_stack && desc->alignment <= REEL_CACHE_LINE;
    void *copy = fits ? on_stack : reel_allocate(allocator, desc->value_size, desc->alignment);
    if (!copy)
        return false;
    reel_type_construct(type, copy, from);
    reel_type_destroy(type, to);
    reel_type_move(type, to, copy);
    if (!fits)
        reel_release(allocator, copy, desc->value_size);
    return true;
}

void *reel_type_take(const reel_component_type *type, reel_arena *arena)
{
    void *value = reel_arena_take(arena, type->desc.value_size, type->desc.alignment);
    if (type->desc.destroy)
        reel_arena_add_cleanup(
            arena, (reel_arena_cleanup){type->desc.destroy, type->desc.context, value, NULL});
    return value;
}

const reel_component_value *reel_values_copy(reel_manager *manager, reel_arena *arena,
                                             const reel_component_value *values, size_t count,
                                             bool interns)
{
    size_t bytes = count * sizeof *values + REEL_DEFAULT_ALIGNMENT;
    for (size_t at = 0; at < count; at++)
        bytes += values[at].value
                     ? reel_type_arena_bytes(reel_type_of(manager, values[at].component))
                     : 0;
    if (!reel_arena_reserve(&manager->allocator, arena, bytes))
        return NULL;
    reel_component_value *copies =
        reel_arena_take(arena, count * sizeof *values, REEL_DEFAULT_ALIGNMENT);
    for (size_t at = 0; at < count; at++) {
        reel_component_type *type = reel_type_of(manager, values[at].component);
        copies[at] = values[at];
        if (values[at].value && interns && reel_type_is_shared(type)) {
            const reel_shared_value *shared = reel_shared_intern(manager, type, values[at].value);
            if (!shared)
                return NULL;
            copies[at].value = shared->data;
        } else if (values[at].value) {
            void *copy = reel_type_take(type, arena);
            reel_type_construct(type, copy, values[at].value);
            copies[at].value = copy;
        }
    }
    return copies;
}

static size_t natural_alignment(size_t size)
{
    size_t alignment = REEL_DEFAULT_ALIGNMENT;
    while (size % alignment != 0)
        alignment /= 2;
    return alignment;
}

static const char *fault_in(const reel_component_desc *desc)
{
    if ((unsigned)desc->storage > REEL_STORAGE_SPARSE)
        return "its storage is not a reel_storage";
    if (desc->value_size > LARGEST_VALUE)
        return "its values are larger than 16 MiB";
    if (desc->alignment > LARGEST_ALIGNMENT || (desc->alignment & (desc->alignment - 1)) != 0)
        return "its alignment is not a power of two up to 4096";
    if (desc->value_size % desc->alignment != 0)
        return "its size is not a multiple of its alignment";
    const bool is_sparse = desc->storage == REEL_STORAGE_SPARSE;
    const bool has_hooks = desc->construct || desc->copy || desc->move || desc->destroy;
    if (is_sparse && has_hooks)
        return "a sparse component can have no hook but format";
    if (desc->value_size == 0 && desc->storage > REEL_STORAGE_UNIQUE && !is_sparse)
        return "a shared or chunk component needs a size";
    if (desc->value_size == 0 && has_hooks)
        return "a tag has no value for hooks to work on";
    return NULL;
}

static reel_status add_type(reel_manager *manager, const reel_component_desc *desc,
                            reel_component *component)
{
    const reel_allocator *allocator = &manager->allocator;
    const reel_component handle = {(uint32_t)manager->types.count + 1};
    if (!REEL_ARRAY_RESERVE(allocator, &manager->types, handle.id))
        return REEL_OUT_OF_MEMORY(manager);
    reel_component_type *type = reel_allocate_zeroed(allocator, 1, sizeof *type);
    char *name = type ? reel_string_copy(allocator, desc->name) : NULL;
    if (!name || !reel_table_insert(allocator, &manager->types_by_name, reel_hash_string(0, name),
                                    handle.id)) {
        reel_string_release(allocator, name);
        reel_release(allocator, type, sizeof *type);
        return REEL_OUT_OF_MEMORY(manager);
    }
    type->desc = *desc;
    type->desc.name = name;
    manager->sparse_count += reel_type_is_sparse(type);
    type->handle = *component = handle;
    manager->types.items[manager->types.count++] = type;
    return REEL_OK;
}

reel_status reel_component_register(reel_manager *manager, const reel_component_desc *desc,
                                    reel_component *component)
{
    REEL_TRY(reel_check_unlocked(manager, "register a component"));
    REEL_REQUIRE(manager, component, "the place for the component");
    reel_component_desc settings = reel_component_defaults();
    REEL_TRY(reel_manager_read_desc(manager, &settings, desc, "reel_component_desc"));
    REEL_TRY(reel_check_name(manager, settings.name, "component"));
    if (settings.alignment == 0)
        settings.alignment = natural_alignment(settings.value_size);

    const char *fault = fault_in(&settings);
    if (fault)
        return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT, "cannot register \"%s\": %s",
                           settings.name, fault);
    if (reel_component_find(manager, settings.name).id != 0)
        return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE, "a component is named \"%s\" already",
                           settings.name);
    if (manager->types.count == MOST_TYPES)
        return REEL_REFUSE(manager, REEL_ERROR_LIMIT,
                           "cannot register \"%s\": there are %d components already", settings.name,
                           MOST_TYPES);
    if (settings.storage == REEL_STORAGE_SPARSE && manager->sparse_count == REEL_MOST_SPARSE_TYPES)
        return REEL_REFUSE(manager, REEL_ERROR_LIMIT,
                           "cannot register \"%s\": there are %d sparse components already",
                           settings.name, REEL_MOST_SPARSE_TYPES);
    return add_type(manager, &settings, component);
}

reel_component reel_component_find(const reel_manager *manager, const char *name)
{
    if (!manager || !name)
        return (reel_component){0};
    const uint64_t hash = reel_hash_string(0, name);
    size_t cursor = 0;
    reel_component component;
    while (reel_table_next(&manager->types_by_name, hash, &cursor, &component.id))
        if (strcmp(manager->types.items[component.id - 1]->desc.name, name) == 0)
            return component;
    return (reel_component){0};
}

const reel_component_desc *reel_component_describe(const reel_manager *manager,
                                                   reel_component component)
{
    const reel_component_type *type = manager ? reel_type_of(manager, component) : NULL;
    return type ? &type->desc : NULL;
}

void reel_components_release(reel_manager *manager)
{
    const reel_allocator *allocator = &manager->allocator;
    for (size_t at = 0; at < manager->types.count; at++) {
        reel_component_type *type = manager->types.items[at];
        reel_string_release(allocator, (char *)type->desc.name);
        reel_release(allocator, type, sizeof *type);
    }
    REEL_ARRAY_RELEASE(allocator, &manager->types);
    reel_table_release(allocator, &manager->types_by_name);
}
