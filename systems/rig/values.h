/* One property's value: in a pose, and in the form that the host has it. */
#ifndef REEL_RIG_VALUES_H
#define REEL_RIG_VALUES_H

#include "systems/rig/rig.h"

/* Whether values of the one fit the other. */
static inline bool reel_properties_agree(const reel_layout_property *a,
                                         const reel_layout_property *b)
{
    return a->type == b->type && a->count == b->count && a->kind == b->kind && a->euler == b->euler;
}

void reel_property_copy(const reel_layout_property *to, float *to_pose,
                        const reel_layout_property *from, const float *from_pose);
bool reel_property_is_equal(const reel_layout_property *property, const float *a, const float *b);

void reel_property_export(const reel_layout_property *property, const float *pose, void *value);
void reel_property_import(const reel_layout_property *property, float *pose, const void *value);

/* Whether a host's value could be a base: its floats are finite, and a string is not NULL. */
bool reel_property_accepts(const reel_layout_property *property, const void *value);

/* Finds a property by its names, or explains that there is none. */
reel_status reel_property_look_up(reel_animator *animator, const reel_layout *layout,
                                  const char *target, const char *property, uint32_t *index);

/* Refuses a host's value that is NULL or of the wrong size. */
reel_status reel_property_check_form(reel_animator *animator, const reel_layout *layout,
                                     uint32_t index, const void *value, size_t size);

#endif
