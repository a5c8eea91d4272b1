/* One property's value: in a pose, and in the form that the host has it. */
#ifndef REEL_COMPILED_PROPERTY_H
#define REEL_COMPILED_PROPERTY_H

#include "systems/compiled/layout.h"

/* Whether values of the one fit the other. */
static inline bool reel_properties_agree(const reel_layout_property *a,
                                         const reel_layout_property *b)
{
    return a->type == b->type && a->count == b->count && a->kind == b->kind && a->euler == b->euler;
}

/* The floats' room that it takes in a pose. A stepped value's 64 bits take two. */
static inline uint32_t reel_property_rows(const reel_layout_property *property)
{
    return property->kind == REEL_BLOCK_STEPPED ? 2 : property->count;
}

void reel_property_copy(const reel_layout_property *to, float *to_pose,
                        const reel_layout_property *from, const float *from_pose);
bool reel_property_is_equal(const reel_layout_property *property, const float *a, const float *b);

/* The bytes of the host's form. */
size_t reel_property_size(const reel_layout_property *property);

/* How a curve or a pose holds a host's int, bool or string. */
uint64_t reel_stepped_bits(reel_type type, const void *value);

void reel_property_export(const reel_layout_property *property, const float *pose, void *value);
void reel_property_import(const reel_layout_property *property, float *pose, const void *value);

/* Whether a pose holds a host's value. Strings are compared by their text. */
bool reel_property_holds(const reel_layout_property *property, const float *pose,
                         const void *value);

/* Whether a host's value could be a base: its floats are finite, and a string is not NULL. */
bool reel_property_accepts(const reel_layout_property *property, const void *value);

#endif
