/* Where the host wants a rig's properties sent. */
#ifndef REEL_SCENE_BINDINGS_H
#define REEL_SCENE_BINDINGS_H

#include "systems/scene/rig.h"

typedef enum reel_binding_kind {
    REEL_UNBOUND,
    REEL_BOUND_TO_MEMORY,
    REEL_BOUND_TO_HANDLER
} reel_binding_kind;

typedef enum reel_binding_state {
    REEL_BINDING_IDLE,     /* nothing animates it, so bound memory is the host's to change */
    REEL_BINDING_ACTIVE,   /* each update writes it */
    REEL_BINDING_RELEASING /* the next update writes it, and it is idle again */
} reel_binding_state;

typedef struct reel_binding {
    void *address;    /* the memory, or the handler's `user` */
    uint32_t offset;  /* the property's */
    uint8_t kind;     /* a reel_binding_kind */
    uint8_t state;    /* a reel_binding_state */
    bool is_float;    /* one float in the host's memory, which is the usual kind */
    bool borrows : 1; /* the base is a string of the host's, which is good only until it is idle */
    bool is_untouched : 1;   /* it is memory that has never been animated */
    bool has_hosts_base : 1; /* so an edit of the document's does not reach it */
} reel_binding;

/* A rig that has this owns its base. */
typedef struct reel_bindings {
    reel_binding *items; /* one a property, or NULL */
    uint32_t untouched;  /* how many of them are */
    bool have_changed;   /* since the last plan */
    bool has_memory, has_handlers;
    bool has_writes; /* the publish system has left some for the host's handler */
} reel_bindings;

/* What the host gave a property that an edit then removed. An undo brings it back. */
typedef struct reel_orphan {
    reel_layout_property property; /* as if it were alone in a pose */
    reel_target target;
    const char *target_name;
    reel_binding binding;
    float *base; /* or NULL */
} reel_orphan;

typedef struct reel_orphans {
    REEL_ARRAY(reel_orphan) list;
} reel_orphans;

/* The other rigs whose players have had a name that means a target of this one. */
typedef struct reel_writers {
    reel_entity_list rigs;
} reel_writers;

/* A rig's bindings with what they refer to. */
typedef struct reel_bound_rig {
    const reel_layout *layout;
    reel_bindings *bindings; /* NULL if it has none */
    float *base;             /* NULL if it has none of its own */
    float *published;
} reel_bound_rig;

reel_bound_rig reel_bound_rig_of(const reel_scene *scene, reel_entity rig);

/* NULL unless the property is bound. */
static inline reel_binding *reel_binding_of(const reel_bound_rig *rig, uint32_t property)
{
    reel_binding *binding = rig->bindings ? &rig->bindings->items[property] : NULL;
    return binding && binding->kind != REEL_UNBOUND ? binding : NULL;
}

/* Whether this update writes the binding, if it is of that kind. */
static inline bool reel_binding_claim_write(reel_binding *binding, reel_binding_kind kind)
{
    if (binding->kind != kind || binding->state == REEL_BINDING_IDLE)
        return false;
    if (binding->state == REEL_BINDING_RELEASING)
        binding->state = REEL_BINDING_IDLE;
    return true;
}

/* The host's memory, if that is where the property's base is now. */
const void *reel_binding_idle_value(const reel_bound_rig *rig, uint32_t property);

/* Says whether a bound property is animated. The first to animate it takes its base. */
void reel_binding_set_animated(const reel_bound_rig *rig, uint32_t property, bool is_animated);

/* Has the next update write a property once, if it is bound, because its base has changed. */
void reel_binding_send_base(const reel_bound_rig *rig, uint32_t property);

/* Makes a binding idle at once. Memory that was being animated gets its base back. */
void reel_binding_restore(const reel_bound_rig *rig, uint32_t property);

/* The host is free to change its string from now on, so the rig must neither show nor keep it. */
void reel_binding_return_string(const reel_bound_rig *rig, uint32_t property);

/* The bytes of an orphan's base. */
size_t reel_orphan_bytes(const reel_orphan *orphan);

/* Frees an orphan, and puts the last in its place. */
void reel_orphan_remove(reel_scene *scene, reel_orphans *orphans, size_t index);

void reel_bindings_release(reel_scene *scene, reel_entity rig);

#endif
