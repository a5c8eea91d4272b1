#include "systems/authoring/model/columns.h"

#include "systems/compiled/bump.h"

static size_t value_size(const reel_columns *columns)
{
    return columns->width > 0 ? columns->width * sizeof(float) : sizeof(uint64_t);
}

static size_t place_arrays(reel_columns *columns, void *memory)
{
    reel_bump bump = {.memory = memory};
    const size_t keys = columns->capacity;
    const size_t floats = keys * columns->width;
    columns->times = REEL_BUMP_ARRAY(&bump, reel_ticks, keys);
    columns->ranks = REEL_BUMP_ARRAY(&bump, uint64_t, keys);
    if (columns->has_texts)
        columns->texts = REEL_BUMP_ARRAY(&bump, reel_key_texts, keys);
    columns->values = reel_bump_take(&bump, keys * value_size(columns), _Alignof(uint64_t));
    if (columns->shaped) {
        columns->in_slopes = REEL_BUMP_ARRAY(&bump, float, floats);
        columns->out_slopes = REEL_BUMP_ARRAY(&bump, float, floats);
        columns->shapes = REEL_BUMP_ARRAY(&bump, reel_key_shape, keys);
    }
    columns->serials = REEL_BUMP_ARRAY(&bump, uint32_t, keys);
    columns->interps = REEL_BUMP_ARRAY(&bump, uint8_t, keys);
    return bump.used;
}

bool reel_columns_allocate(const reel_allocator *allocator, reel_columns *columns)
{
    const size_t bytes = place_arrays(columns, NULL);
    void *memory = reel_allocate(allocator, bytes, REEL_DEFAULT_ALIGNMENT);
    if (!memory)
        return false;
    place_arrays(columns, memory);
    return true;
}

void reel_columns_release(const reel_allocator *allocator, reel_columns *columns)
{
    void *memory = columns->times;
    if (columns->capacity > 0)
        reel_release(allocator, memory, place_arrays(columns, NULL));
    *columns = (reel_columns){0};
}

/* Copies part of one array. One that the source lacks reads as zeroes. */
static void copy_array(void *to, size_t at, const void *from, size_t first, size_t count,
                       size_t item_size)
{
    if (!to)
        return;
    char *destination = (char *)to + at * item_size;
    if (from)
        memcpy(destination, (const char *)from + first * item_size, count * item_size);
    else
        memset(destination, 0, count * item_size);
}

void reel_columns_copy(reel_columns *to, uint32_t at, const reel_columns *from, uint32_t first,
                       uint32_t count)
{
    const size_t slope_size = from->width * sizeof(float); /* none for a stepped value */
    copy_array(to->times, at, from->times, first, count, sizeof *to->times);
    copy_array(to->interps, at, from->interps, first, count, sizeof *to->interps);
    copy_array(to->values, at, from->values, first, count, value_size(from));
    copy_array(to->in_slopes, at, from->in_slopes, first, count, slope_size);
    copy_array(to->out_slopes, at, from->out_slopes, first, count, slope_size);
    copy_array(to->texts, at, from->texts, first, count, sizeof *to->texts);
    copy_array(to->serials, at, from->serials, first, count, sizeof *to->serials);
    copy_array(to->ranks, at, from->ranks, first, count, sizeof *to->ranks);

    if (!from->interps && count > 0)
        memset(&to->interps[at], from->common_interp, count);
    if (from->shapes && !from->has_common_shape)
        copy_array(to->shapes, at, from->shapes, first, count, sizeof *to->shapes);
    else
        for (uint32_t i = 0; to->shapes && i < count; i++)
            to->shapes[at + i] = from->shapes ? *from->shapes : reel_default_shape();
}

reel_columns reel_columns_borrow(const reel_curve *curve)
{
    return (reel_columns){.width = curve->width,
                          .shaped = curve->shapes != NULL,
                          .count = curve->key_count,
                          .times = (reel_ticks *)curve->times,
                          .interps = (uint8_t *)curve->interps,
                          .values =
                              curve->width > 0 ? (float *)curve->values : (float *)curve->bits,
                          .in_slopes = (float *)curve->in_slopes,
                          .out_slopes = (float *)curve->out_slopes,
                          .shapes = (reel_key_shape *)curve->shapes};
}

reel_columns reel_columns_of_draft(const reel_curve_draft *draft)
{
    return (reel_columns){.times = draft->times,
                          .interps = draft->interps,
                          .values = draft->width > 0 ? draft->values : (float *)draft->bits,
                          .in_slopes = draft->in_slopes,
                          .out_slopes = draft->out_slopes,
                          .shapes = draft->shapes};
}
