/* Evaluates one property of a sequence at one time. It runs the kernels that playing runs, on a
 * pose of that property alone, and so gives the same bits. Callers set the floating-point mode. */
#ifndef REEL_TIMELINE_PROBE_H
#define REEL_TIMELINE_PROBE_H

#include "systems/timeline/walk.h"

/* A channel that reaches the property. A long array has one for each stretch of it. */
typedef struct reel_probe_source {
    const reel_visit *visit;
    const reel_group_channel *channel;
    size_t samples; /* where its rows begin among the probe's */
} reel_probe_source;

typedef REEL_ARRAY(float) reel_float_list;

/* Empty when zeroed. It keeps its memory; one serves any number of players in turn. */
typedef struct reel_probe {
    reel_walk walk;
    const reel_layout_property *property;
    REEL_ARRAY(reel_probe_source) sources; /* by layer, then in order */
    bool absent;                           /* the target is not spawned, so there are no sources */
    reel_blend_buffers canvas; /* the value so far, and the base, each in lane zero onwards */

    const reel_pose_kernels *kernels;
    const reel_visit *sampled; /* whose group `group_rows` holds */
    reel_float_list group_rows, source_rows, canvas_rows;
} reel_probe;

/* Each of these returns false if memory ran out. Walk first, then select any properties in turn. */
bool reel_probe_walk(const reel_allocator *allocator, reel_probe *probe,
                     const reel_revision *revision, uint32_t timeline, reel_ticks time);

/* Finds and samples a property's sources, and sets its value and base to the layout's base. */
bool reel_probe_select(const reel_allocator *allocator, reel_probe *probe, uint32_t property);

/* Applies the layer that begins at source `first`, and returns where the next begins. */
size_t reel_probe_apply_layer(reel_probe *probe, size_t first);

/* A value is the property's floats, or for a stepped type two floats' room for its 64 bits. */
void reel_probe_set_base(reel_probe *probe, const float *value);
void reel_probe_read(const reel_probe *probe, float *value);

static inline uint32_t reel_probe_value_floats(const reel_layout_property *property)
{
    return property->kind == REEL_BLOCK_SCALAR ? property->count : (uint32_t)property->kind;
}

void reel_probe_release(const reel_allocator *allocator, reel_probe *probe);

#endif
