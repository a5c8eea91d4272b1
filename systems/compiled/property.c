#include "systems/compiled/property.h"

#include <math.h>

/* Rows are moved as bytes, since a stepped value's bits are no numbers. */
static size_t row_offset(const reel_layout_property *property, uint32_t row)
{
    return property->offset + (size_t)row * property->stride;
}

void reel_property_copy(const reel_layout_property *to, float *to_pose,
                        const reel_layout_property *from, const float *from_pose)
{
    for (uint32_t row = 0; row < reel_property_rows(to); row++)
        memcpy(to_pose + row_offset(to, row), from_pose + row_offset(from, row), sizeof(float));
}

bool reel_property_is_equal(const reel_layout_property *property, const float *a, const float *b)
{
    for (uint32_t row = 0; row < reel_property_rows(property); row++)
        if (memcmp(a + row_offset(property, row), b + row_offset(property, row), sizeof(float)) !=
            0)
            return false;
    return true;
}

size_t reel_property_size(const reel_layout_property *property)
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

uint64_t reel_stepped_bits(reel_type type, const void *value)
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
        const uint64_t bits = reel_stepped_bits(property->type, value);
        halves[0] = (uint32_t)bits;
        halves[1] = (uint32_t)(bits >> 32);
        value = halves;
    }
    for (uint32_t row = 0; row < reel_property_rows(property); row++)
        memcpy(pose + row_offset(property, row), (const char *)value + row * sizeof(float),
               sizeof(float));
}

bool reel_property_accepts(const reel_layout_property *property, const void *value)
{
    if (property->kind == REEL_BLOCK_STEPPED)
        return property->type != REEL_TYPE_STRING || reel_stepped_bits(property->type, value) != 0;
    for (uint32_t row = 0; row < property->count; row++) {
        float number = 0;
        memcpy(&number, (const char *)value + row * sizeof number, sizeof number);
        if (!isfinite(number))
            return false;
    }
    return true;
}

bool reel_property_holds(const reel_layout_property *property, const float *pose, const void *value)
{
    if (property->kind != REEL_BLOCK_STEPPED) {
        for (uint32_t row = 0; row < property->count; row++)
            if (memcmp(pose + row_offset(property, row), (const char *)value + row * sizeof(float),
                       sizeof(float)) != 0)
                return false;
        return true;
    }
    const char *held = NULL; /* it has room for any stepped value */
    reel_property_export(property, pose, (void *)&held);
    const uint64_t bits = reel_stepped_bits(property->type, value);
    return property->type == REEL_TYPE_STRING ? strcmp(held, (const char *)(uintptr_t)bits) == 0
                                              : reel_stepped_bits(property->type, &held) == bits;
}
