/* Traits and templates. Both are bundles of values: a trait owns its own, and a template borrows
 * those of its traits. */
#include "lib/entity/template.h"

#include "lib/entity/archetypes.h"
#include "lib/entity/create.h"
#include "lib/storage/checks.h"
#include "lib/storage/manager.h"
#include "lib/support/error.h"

typedef struct reel_bundle {
    REEL_ARRAY(reel_component_value) values;
    char *name; /* A trait's, as is what it requires. */
    REEL_ARRAY(reel_component) required;
    reel_archetype_data *archetype; /* A template's. */
} reel_bundle;

static void free_bundle(reel_manager *manager, reel_bundle *bundle)
{
    const reel_allocator *allocator = &manager->allocator;
    for (size_t at = 0; bundle->name && at < bundle->values.count; at++) {
        const reel_component_type *type = reel_type_of(manager, bundle->values.items[at].component);
        void *value = (void *)bundle->values.items[at].value;
        if (value)
            reel_type_destroy(type, value);
        reel_release(allocator, value, type->desc.value_size);
    }
    REEL_ARRAY_RELEASE(allocator, &bundle->values);
    REEL_ARRAY_RELEASE(allocator, &bundle->required);
    reel_string_release(allocator, bundle->name);
    reel_release(allocator, bundle, sizeof *bundle);
}

void reel_templates_release(reel_manager *manager)
{
    for (size_t at = 0; at < manager->templates.count; at++)
        free_bundle(manager, manager->templates.items[at]);
    for (size_t at = 0; at < manager->traits.count; at++)
        free_bundle(manager, manager->traits.items[at]);
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->templates);
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->traits);
}

static bool fill_trait(reel_manager *manager, reel_bundle *trait, const reel_trait_desc *desc)
{
    const reel_allocator *allocator = &manager->allocator;
    trait->name = reel_string_copy(allocator, desc->name);
    if (!trait->name || !REEL_ARRAY_RESERVE(allocator, &trait->values, desc->value_count))
        return false;
    for (size_t at = 0; at < desc->value_count; at++) {
        const reel_component_type *type = reel_type_of(manager, desc->values[at].component);
        void *copy = NULL;
        if (desc->values[at].value) {
            copy = reel_allocate(allocator, type->desc.value_size, type->desc.alignment);
            if (!copy)
                return false;
            reel_type_construct(type, copy, desc->values[at].value);
        }
        trait->values.items[trait->values.count++] = (reel_component_value){type->handle, copy};
    }
    for (size_t at = 0; at < desc->required.count; at++)
        if (!REEL_ARRAY_PUSH(allocator, &trait->required, desc->required.components[at]))
            return false;
    return REEL_ARRAY_PUSH(allocator, &manager->traits, trait);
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

    reel_bundle *bundle = reel_allocate_zeroed(&manager->allocator, 1, sizeof *bundle);
    if (!bundle)
        return REEL_OUT_OF_MEMORY(manager);
    reel_lock_enter(manager);
    const bool is_filled = fill_trait(manager, bundle, &settings);
    if (is_filled)
        trait->id = (uint32_t)manager->traits.count;
    else
        free_bundle(manager, bundle);
    reel_lock_leave(manager);
    return is_filled ? REEL_OK : REEL_OUT_OF_MEMORY(manager);
}

reel_trait reel_trait_find(const reel_manager *manager, const char *name)
{
    for (size_t at = 0; manager && name && at < manager->traits.count; at++)
        if (strcmp(manager->traits.items[at]->name, name) == 0)
            return (reel_trait){(uint32_t)at + 1};
    return (reel_trait){0};
}

static reel_component_value *find_value(const reel_bundle *bundle, reel_component component)
{
    for (size_t at = 0; at < bundle->values.count; at++)
        if (bundle->values.items[at].component.id == component.id)
            return &bundle->values.items[at];
    return NULL;
}

static reel_status merge_trait(reel_manager *manager, reel_bundle *bundle, reel_trait handle)
{
    if (handle.id - 1 >= manager->traits.count)
        return REEL_REFUSE(manager, REEL_ERROR_STALE, "trait %lu is not registered",
                           (unsigned long)handle.id);
    const reel_bundle *trait = manager->traits.items[handle.id - 1];
    for (size_t at = 0; at < trait->values.count; at++) {
        const reel_component_value given = trait->values.items[at];
        reel_component_value *earlier = find_value(bundle, given.component);
        if (earlier && given.value)
            *earlier = given;
        if (!earlier && !REEL_ARRAY_PUSH(&manager->allocator, &bundle->values, given))
            return REEL_OUT_OF_MEMORY(manager);
    }
    return REEL_OK;
}

static reel_status check_requirements(reel_manager *manager, const reel_bundle *bundle,
                                      const reel_bundle *trait)
{
    for (size_t at = 0; at < trait->required.count; at++)
        if (!find_value(bundle, trait->required.items[at]))
            return REEL_REFUSE(
                manager, REEL_ERROR_NOT_FOUND,
                "trait \"%s\" requires \"%s\", which no trait of the template brings", trait->name,
                reel_type_of(manager, trait->required.items[at])->desc.name);
    return REEL_OK;
}

static reel_status fill_template(reel_manager *manager, reel_bundle *bundle,
                                 const reel_trait *traits, size_t count)
{
    for (size_t at = 0; at < count; at++)
        REEL_TRY(merge_trait(manager, bundle, traits[at]));
    for (size_t at = 0; at < count; at++)
        REEL_TRY(check_requirements(manager, bundle, manager->traits.items[traits[at].id - 1]));
    const reel_edit edit = {.values = bundle->values.items, .value_count = bundle->values.count};
    bundle->archetype =
        reel_archetype_after(manager, manager->archetypes.items[REEL_EMPTY_ARCHETYPE], &edit);
    if (!bundle->archetype || !REEL_ARRAY_PUSH(&manager->allocator, &manager->templates, bundle))
        return REEL_OUT_OF_MEMORY(manager);
    bundle->archetype->is_registered = bundle->archetype->base->is_registered = true;
    return REEL_OK;
}

reel_status reel_template_register(reel_manager *manager, const reel_trait *traits, size_t count,
                                   reel_template *entity_template)
{
    REEL_TRY(reel_check_unlocked(manager, "register a template"));
    REEL_REQUIRE(manager, traits || count == 0, "the list of traits");
    REEL_REQUIRE(manager, entity_template, "the place for the template");
    reel_bundle *bundle = reel_allocate_zeroed(&manager->allocator, 1, sizeof *bundle);
    if (!bundle)
        return REEL_OUT_OF_MEMORY(manager);
    reel_lock_enter(manager);
    const reel_status status = fill_template(manager, bundle, traits, count);
    reel_lock_leave(manager);
    if (status == REEL_OK)
        entity_template->id = (uint32_t)manager->templates.count;
    else
        free_bundle(manager, bundle);
    return status;
}

reel_status reel_template_spawn(reel_manager *manager, reel_template entity_template,
                                reel_entity parent, size_t count, reel_entity *entities)
{
    REEL_TRY(reel_check_unlocked(manager, "spawn an entity"));
    if (entity_template.id - 1 >= manager->templates.count)
        return REEL_REFUSE(manager, REEL_ERROR_STALE, "template %lu is not registered",
                           (unsigned long)entity_template.id);
    const reel_bundle *bundle = manager->templates.items[entity_template.id - 1];
    const reel_prototype prototype = {bundle->archetype, bundle->values.items,
                                      bundle->values.count};
    return reel_create_from(manager, &prototype, parent, count, entities);
}
