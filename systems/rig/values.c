#include "systems/rig/values.h"

#include <math.h>

/* A stepped value's 64 bits take two floats' room, so rows are moved as bytes and not as numbers.
 */
static uint32_t row_count(const reel_layout_property *property)
{
    return property->kind == REEL_BLOCK_STEPPED ? 2 : property->count;
}

static size_t row_offset(const reel_layout_property *property, uint32_t row)
{
    return property->offset + (size_t)row * property->stride;
}

void reel_property_copy(const reel_layout_property *to, float *to_pose,
                        const reel_layout_property *from, const float *from_pose)
{
    for (uint32_t row = 0; row < row_count(to); row++)
        memcpy(to_pose + row_offset(to, row), from_pose + row_offset(from, row), sizeof(float));
}

bool reel_property_is_equal(const reel_layout_property *property, const float *a, const float *b)
{
    for (uint32_t row = 0; row < row_count(property); row++)
        if (memcmp(a + row_offset(property, row), b + row_offset(property, row), sizeof(float)) !=
            0)
            return false;
    return true;
}

static size_t host_size(const reel_layout_property *property)
{
    switch (property->type) {
    case REEL_TYPE_INT:
        return sizeof(int32_t);
    case REEL_TYPE_BOOL:
        return sizeof(bool);
    case REEL_TYPE_STRING:
        return sizeof(const char *);
    default:
        return property->count * sizeof(float);
    }
}

void reel_property_export(const reel_layout_property *property, const float *pose, void *value)
{
    if (property->kind != REEL_BLOCK_STEPPED) {
        for (uint32_t row = 0; row < property->count; row++)
            memcpy((char *)value + row * sizeof(float), pose + row_offset(property, row),
                   sizeof(float));
        return;
    }
    uint32_t low = 0;
    uint32_t high = 0;
    memcpy(&low, pose + row_offset(property, 0), sizeof low);
    memcpy(&high, pose + row_offset(property, 1), sizeof high);
    if (property->type == REEL_TYPE_INT)
        memcpy(value, &low, sizeof low);
    else if (property->type == REEL_TYPE_BOOL)
        *(bool *)value = low != 0;
    else
        memcpy(value, &(uintptr_t){(uintptr_t)((uint64_t)high << 32 | low)}, sizeof(uintptr_t));
}

static uint64_t stepped_bits(reel_type type, const void *value)
{
    if (type == REEL_TYPE_BOOL)
        return *(const unsigned char *)value != 0;
    if (type == REEL_TYPE_INT) {
        int32_t integer = 0;
        memcpy(&integer, value, sizeof integer);
        return (uint64_t)(int64_t)integer;
    }
    uintptr_t address = 0;
    memcpy(&address, value, sizeof address);
    return address;
}

void reel_property_import(const reel_layout_property *property, float *pose, const void *value)
{
    uint32_t halves[2];
    if (property->kind == REEL_BLOCK_STEPPED) {
        const uint64_t bits = stepped_bits(property->type, value);
        halves[0] = (uint32_t)bits;
        halves[1] = (uint32_t)(bits >> 32);
        value = halves;
    }
    for (uint32_t row = 0; row < row_count(property); row++)
        memcpy(pose + row_offset(property, row), (const char *)value + row * sizeof(float),
               sizeof(float));
}

bool reel_property_accepts(const reel_layout_property *property, const void *value)
{
    if (property->kind == REEL_BLOCK_STEPPED)
        return property->type != REEL_TYPE_STRING || stepped_bits(property->type, value) != 0;
    for (uint32_t row = 0; row < property->count; row++) {
        float number = 0;
        memcpy(&number, (const char *)value + row * sizeof number, sizeof number);
        if (!isfinite(number))
            return false;
    }
    return true;
}

reel_status reel_property_look_up(reel_animator *animator, const reel_layout *layout,
                                  const char *target, const char *property, uint32_t *index)
{
    REEL_EXPECT(animator, target, "the target's name");
    REEL_EXPECT(animator, property, "the property's name");
    const uint32_t owner = reel_layout_find_target(layout, target);
    if (owner == REEL_NO_INDEX)
        return REEL_DENY(animator, REEL_ERROR_NOT_FOUND, "the rig has no target \"%s\"", target);
    *index = reel_layout_find_property(layout, owner, property);
    if (*index == REEL_NO_INDEX)
        return REEL_DENY(animator, REEL_ERROR_NOT_FOUND, "target \"%s\" has no property \"%s\"",
                         target, property);
    return REEL_OK;
}

reel_status reel_property_check_form(reel_animator *animator, const reel_layout *layout,
                                     uint32_t index, const void *value, size_t size)
{
    const reel_layout_property *property = &layout->properties[index];
    REEL_EXPECT(animator, value, "the value");
    if (size != host_size(property))
        return REEL_DENY(animator, REEL_ERROR_TYPE, "\"%s/%s\" takes %zu bytes, not %zu",
                         layout->targets[property->target].name, property->name,
                         host_size(property), size);
    return REEL_OK;
}
