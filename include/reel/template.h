/** @file
 * Templates: kinds of entity, put together from traits and spawned with their default values.
 */
#ifndef REEL_TEMPLATE_H
#define REEL_TEMPLATE_H

#include <reel/entity.h>

REEL_BEGIN_DECLS

/** A named bundle of components. Valid for the life of its manager. */
typedef struct reel_trait {
    uint32_t id;
} reel_trait;

/** An archetype with starting values. Valid for the life of its manager. */
typedef struct reel_template {
    uint32_t id;
} reel_template;

/** How to make a trait. */
typedef struct reel_trait_desc {
    size_t size;
    const char *name;                   /**< Unique among the manager's traits. */
    const reel_component_value *values; /**< What it brings. The values are copied. */
    size_t value_count;
    reel_component_mask required; /**< What other traits of the same template must bring. */
} reel_trait_desc;

/** A trait with no name yet, that brings and needs nothing. */
static inline reel_trait_desc reel_trait_defaults(void)
{
    reel_trait_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    return desc;
}
REEL_API reel_status reel_trait_desc_init(reel_trait_desc *desc, size_t size);

/** Adds a trait. Structural. */
REEL_API reel_status reel_trait_register(reel_manager *manager, const reel_trait_desc *desc,
                                         reel_trait *trait);

/** The trait with this name, or a zeroed handle. */
REEL_API reel_trait reel_trait_find(const reel_manager *manager, const char *name);

/** Combines traits. Of those that give a component a value, the last wins. A requirement that none
 * meets is REEL_ERROR_NOT_FOUND. Structural. */
REEL_API reel_status reel_template_register(reel_manager *manager, const reel_trait *traits,
                                            size_t count, reel_template *entity_template);

/** Makes `count` entities with the template's values, as reel_entities_create() does. A chunk
 * component's value is given only to allocations that were empty. */
REEL_API reel_status reel_template_spawn(reel_manager *manager, reel_template entity_template,
                                         reel_entity parent, size_t count, reel_entity *entities);

REEL_END_DECLS

#endif
