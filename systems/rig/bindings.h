/* Where the host wants a rig's properties sent. */
#ifndef REEL_RIG_BINDINGS_H
#define REEL_RIG_BINDINGS_H

#include "systems/rig/rig.h"

typedef enum reel_binding_kind {
    REEL_UNBOUND,
    REEL_BOUND_TO_MEMORY,
    REEL_BOUND_TO_HANDLER
} reel_binding_kind;

typedef enum reel_binding_state {
    REEL_BINDING_IDLE,     /* nothing animates it, so bound memory is the host's to change */
    REEL_BINDING_HELD,     /* each update writes it */
    REEL_BINDING_RELEASING /* the next update writes it, and it is idle again */
} reel_binding_state;

typedef struct reel_binding {
    void *address;   /* the memory, or the handler's `user` */
    uint32_t offset; /* the property's */
    uint8_t kind;    /* a reel_binding_kind */
    uint8_t state;   /* a reel_binding_state */
    bool is_float;   /* one float in the host's memory, which is the usual kind */
    bool borrows;    /* the base is a string of the host's, which is good only until it is idle */
} reel_binding;

/* An unbound binding for each property, or NULL. A rig that has bindings owns its base. */
reel_binding *reel_bindings_create(reel_animator *animator, const reel_layout *layout);
void reel_bindings_release(reel_animator *animator, const reel_layout *layout,
                           reel_binding *bindings);

/* NULL unless the property is bound. */
static inline reel_binding *reel_binding_of(const reel_rig_data *rig, uint32_t property)
{
    reel_binding *bindings = rig->is_bound ? rig->extras->bindings : NULL;
    return bindings && bindings[property].kind != REEL_UNBOUND ? &bindings[property] : NULL;
}

/* The host's memory, if that is where the property's base is now. */
const void *reel_binding_idle_value(const reel_rig_data *rig, uint32_t property);

/* Says whether the coming update animates a bound property. The first to do so takes its base. */
void reel_binding_set_animated(const reel_rig_data *rig, uint32_t property, bool is_animated);

/* Has the next update write a property once, if it is bound, because its base has changed. */
void reel_binding_owe_base(const reel_rig_data *rig, uint32_t property);

/* Ends a property's binding, if it has one. Memory that was being animated gets its base back. */
void reel_binding_end(const reel_rig_data *rig, uint32_t property);

/* Writes published values to bound memory. Any thread. */
void reel_bindings_write_memory(const reel_rig_data *rig);

enum {
    REEL_WRITE_BATCH = 128
};

/* Writes on their way to the host's handler. */
typedef struct reel_write_batch {
    size_t count;
    reel_write writes[REEL_WRITE_BATCH];
    _Alignas(8) float values[REEL_WRITE_BATCH][4]; /* for those that lie apart in a pose */
} reel_write_batch;

/* Adds the rig's writes to the batch, which is sent whenever it fills. */
void reel_bindings_write_batch(reel_animator *animator, reel_entity entity,
                               const reel_rig_data *rig, reel_write_batch *batch);
void reel_write_batch_send(reel_animator *animator, reel_write_batch *batch);

#endif
