/** @file
 * Typed access to components, so that a value of the wrong type is a compile error.
 */
#ifndef REEL_TYPED_H
#define REEL_TYPED_H

#include <reel/entity.h>

/** Declares `NAME_component`, a handle type of its own for a component whose values are TYPE,
 * with these functions. Values go by value: compilers only warn of a pointer to the wrong type.
 *
 *     reel_status NAME_register(manager, NAME_component *out)    under the name "NAME"
 *     reel_status NAME_add(manager, entity, component, TYPE)     DUPLICATE if it has one
 *     reel_status NAME_replace(manager, entity, component, TYPE) adds it if it has none
 *     const TYPE *NAME_get(manager, entity, component)
 *     bool        NAME_has(manager, entity, component)
 *     reel_status NAME_remove(manager, entity, component)
 *
 * The handle's `untyped` field is the reel_component, for queries and for a type with hooks. */
#define REEL_TYPED_COMPONENT(NAME, TYPE)                                                          \
    typedef struct NAME##_component {                                                             \
        reel_component untyped;                                                                   \
    } NAME##_component;                                                                           \
    REEL_TYPED_FUNCTION reel_status NAME##_register(reel_manager *manager, NAME##_component *out) \
    {                                                                                             \
        reel_component_desc desc = reel_component_defaults();                                     \
        desc.name = #NAME;                                                                        \
        desc.value_size = sizeof(TYPE);                                                           \
        desc.alignment = REEL_ALIGNMENT_OF(TYPE);                                                 \
        return reel_component_register(manager, &desc, out ? &out->untyped : NULL);               \
    }                                                                                             \
    REEL_TYPED_FUNCTION reel_status NAME##_add(reel_manager *manager, reel_entity entity,         \
                                               NAME##_component component, TYPE value)            \
    {                                                                                             \
        return reel_entity_insert(manager, entity, component.untyped, &value);                    \
    }                                                                                             \
    REEL_TYPED_FUNCTION reel_status NAME##_replace(reel_manager *manager, reel_entity entity,     \
                                                   NAME##_component component, TYPE value)        \
    {                                                                                             \
        return reel_entity_set(manager, entity, component.untyped, &value);                       \
    }                                                                                             \
    REEL_TYPED_FUNCTION const TYPE *NAME##_get(const reel_manager *manager, reel_entity entity,   \
                                               NAME##_component component)                        \
    {                                                                                             \
        return (const TYPE *)reel_entity_get(manager, entity, component.untyped);                 \
    }                                                                                             \
    REEL_TYPED_FUNCTION bool NAME##_has(const reel_manager *manager, reel_entity entity,          \
                                        NAME##_component component)                               \
    {                                                                                             \
        return reel_entity_has(manager, entity, component.untyped);                               \
    }                                                                                             \
    REEL_TYPED_FUNCTION reel_status NAME##_remove(reel_manager *manager, reel_entity entity,      \
                                                  NAME##_component component)                     \
    {                                                                                             \
        return reel_entity_remove(manager, entity, component.untyped, REEL_THIS);                 \
    }                                                                                             \
    struct NAME##_component /* Takes the caller's semicolon. */

/** @cond */
#if defined(__GNUC__)
#define REEL_TYPED_FUNCTION __attribute__((unused)) static inline
#else
#define REEL_TYPED_FUNCTION static inline
#endif

#ifdef __cplusplus
#define REEL_ALIGNMENT_OF(TYPE) alignof(TYPE)
#else
#define REEL_ALIGNMENT_OF(TYPE) _Alignof(TYPE)
#endif
/** @endcond */

#endif
