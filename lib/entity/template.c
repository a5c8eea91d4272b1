/* Traits and templates. A trait owns its values, and a template borrows those of its traits. */
#include "lib/entity/entity.h"

typedef struct reel_trait_data {
    reel_trait_desc desc; /* All that it points to is in the arena. */
    reel_arena arena;
} reel_trait_data;

typedef struct reel_template_data {
    REEL_ARRAY(reel_component_value) values;
    reel_archetype_data *archetype;
} reel_template_data;

void reel_templates_release(reel_manager *manager)
{
    for (size_t at = 0; at < manager->templates.count; at++)
        REEL_ARRAY_RELEASE(&manager->allocator, &manager->templates.items[at].values);
    for (size_t at = 0; at < manager->traits.count; at++)
        reel_arena_release(&manager->allocator, &manager->traits.items[at].arena);
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->templates);
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->traits);
}

static bool add_trait(reel_manager *manager, reel_trait_desc desc)
{
    const reel_allocator *allocator = &manager->allocator;
    reel_arena arena = {0};
    desc.name = reel_arena_copy(allocator, &arena, desc.name, strlen(desc.name) + 1);
    desc.values = reel_values_copy(manager, &arena, desc.values, desc.value_count, false);
    desc.required.components = reel_arena_copy(allocator, &arena, desc.required.components,
                                               desc.required.count * sizeof(reel_component));
    const reel_trait_data trait = {desc, arena};
    if (desc.name && desc.values && desc.required.components &&
        REEL_ARRAY_PUSH(allocator, &manager->traits, trait))
        return true;
    reel_arena_release(allocator, &arena);
    return false;
}

reel_status reel_trait_register(reel_manager *manager, const reel_trait_desc *desc,
                                reel_trait *trait)
{
    REEL_TRY(reel_check_unlocked(manager, "register a trait"));
    REEL_REQUIRE(manager, trait, "the place for the trait");
    reel_trait_desc settings = reel_trait_defaults();
    REEL_TRY(reel_manager_read_desc(manager, &settings, desc, "reel_trait_desc"));
    REEL_TRY(reel_check_name(manager, settings.name, "trait"));
    REEL_TRY(reel_check_values(manager, settings.values, settings.value_count));
    REEL_TRY(reel_check_mask(manager, settings.required));
    if (reel_trait_find(manager, settings.name).id != 0)
        return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE, "a trait is named \"%s\" already",
                           settings.name);

    reel_lock_enter(manager);
    const bool is_added = add_trait(manager, settings);
    reel_lock_leave(manager);
    if (!is_added)
        return REEL_OUT_OF_MEMORY(manager);
    trait->id = (uint32_t)manager->traits.count;
    return REEL_OK;
}

reel_trait reel_trait_find(const reel_manager *manager, const char *name)
{
    for (size_t at = 0; manager && name && at < manager->traits.count; at++)
        if (strcmp(manager->traits.items[at].desc.name, name) == 0)
            return (reel_trait){(uint32_t)at + 1};
    return (reel_trait){0};
}

static reel_component_value *find_value(const reel_template_data *data, reel_component component)
{
    for (size_t at = 0; at < data->values.count; at++)
        if (data->values.items[at].component.id == component.id)
            return &data->values.items[at];
    return NULL;
}

static reel_status merge_trait(reel_manager *manager, reel_template_data *data, reel_trait handle)
{
    if (handle.id - 1 >= manager->traits.count)
        return REEL_REFUSE(manager, REEL_ERROR_STALE, "trait %lu is not registered",
                           (unsigned long)handle.id);
    const reel_trait_desc *trait = &manager->traits.items[handle.id - 1].desc;
    for (size_t at = 0; at < trait->value_count; at++) {
        const reel_component_value given = trait->values[at];
        reel_component_value *earlier = find_value(data, given.component);
        if (earlier && given.value)
            *earlier = given;
        if (!earlier && !REEL_ARRAY_PUSH(&manager->allocator, &data->values, given))
            return REEL_OUT_OF_MEMORY(manager);
    }
    return REEL_OK;
}

static reel_status check_requirements(reel_manager *manager, const reel_template_data *data,
                                      const reel_trait_desc *trait)
{
    for (size_t at = 0; at < trait->required.count; at++)
        if (!find_value(data, trait->required.components[at]))
            return REEL_REFUSE(
                manager, REEL_ERROR_NOT_FOUND,
                "trait \"%s\" requires \"%s\", which no trait of the template brings", trait->name,
                reel_type_of(manager, trait->required.components[at])->desc.name);
    return REEL_OK;
}

static reel_status fill_template(reel_manager *manager, reel_template_data *data,
                                 const reel_trait *traits, size_t count)
{
    for (size_t at = 0; at < count; at++)
        REEL_TRY(merge_trait(manager, data, traits[at]));
    for (size_t at = 0; at < count; at++)
        REEL_TRY(check_requirements(manager, data, &manager->traits.items[traits[at].id - 1].desc));
    const reel_edit edit = {.values = data->values.items, .value_count = data->values.count};
    if (REEL_ARRAY_RESERVE(&manager->allocator, &manager->templates, manager->templates.count + 1))
        data->archetype = reel_archetype_keep(manager, &edit);
    if (!data->archetype)
        return REEL_OUT_OF_MEMORY(manager);
    manager->templates.items[manager->templates.count++] = *data;
    return REEL_OK;
}

reel_status reel_template_register(reel_manager *manager, const reel_trait *traits, size_t count,
                                   reel_template *entity_template)
{
    REEL_TRY(reel_check_unlocked(manager, "register a template"));
    REEL_REQUIRE(manager, traits || count == 0, "the list of traits");
    REEL_REQUIRE(manager, entity_template, "the place for the template");
    reel_template_data data = {0};
    const reel_status status = fill_template(manager, &data, traits, count);
    if (status == REEL_OK)
        entity_template->id = (uint32_t)manager->templates.count;
    else
        REEL_ARRAY_RELEASE(&manager->allocator, &data.values);
    return status;
}

reel_status reel_template_spawn(reel_manager *manager, reel_template entity_template,
                                reel_entity parent, size_t count, reel_entity *entities)
{
    REEL_TRY(reel_check_unlocked(manager, "spawn an entity"));
    if (entity_template.id - 1 >= manager->templates.count)
        return REEL_REFUSE(manager, REEL_ERROR_STALE, "template %lu is not registered",
                           (unsigned long)entity_template.id);
    const reel_template_data *data = &manager->templates.items[entity_template.id - 1];
    const reel_prototype prototype = {data->archetype, data->values.items, data->values.count};
    return reel_create_from(manager, &prototype, parent, count, entities);
}
