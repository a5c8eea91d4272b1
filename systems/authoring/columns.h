/* Keys as parallel arrays, in the form that a curve has them, so that compiling one is a copy. */
#ifndef REEL_AUTHORING_COLUMNS_H
#define REEL_AUTHORING_COLUMNS_H

#include "systems/clip/curve.h"

typedef struct reel_key_notes {
    const char *data, *extra;
} reel_key_notes;

/* Set the first four fields before calling reel_columns_allocate. */
typedef struct reel_columns {
    uint32_t width; /* floats a value; 0 for stepped types */
    uint32_t capacity;
    bool shaped; /* it has slopes and shapes; if not, every key has the default ones */
    bool noted;  /* likewise for notes */

    uint32_t count;
    size_t bytes; /* of the allocation, which begins with `times`; 0 if the arrays are borrowed */
    reel_ticks *times;
    uint8_t *interps;
    float *values;
    uint64_t *bits;
    float *in_slopes, *out_slopes;
    reel_key_shape *shapes;
    reel_key_notes *notes;
    uint32_t
        *serials; /* each key's number among all that its channel has had; NULL for 0, 1, ... */
} reel_columns;

/* Automatic slopes, default handles and no ease. */
static inline reel_key_shape reel_default_shape(void)
{
    return (reel_key_shape){.in_weight = REEL_DEFAULT_HANDLE_WEIGHT,
                            .out_weight = REEL_DEFAULT_HANDLE_WEIGHT,
                            .automatic_in = true,
                            .automatic_out = true};
}

/* False if memory ran out. */
bool reel_columns_allocate(const reel_allocator *allocator, reel_columns *columns);
void reel_columns_release(const reel_allocator *allocator, reel_columns *columns);

/* Copies `count` keys into each array that `to` has. The two may be the same, and overlap. */
void reel_columns_copy(reel_columns *to, uint32_t at, const reel_columns *from, uint32_t first,
                       uint32_t count);

/* How many keys are at or before `time`. */
uint32_t reel_columns_count_until(const reel_columns *columns, reel_ticks time);

/* A view of a curve's arrays, for reading only. */
reel_columns reel_columns_borrow(const reel_curve *curve);

/* Makes a curve of `count` keys from `first`. The draft comes with its type, extrapolations and
 * `shaped` set. NULL if memory ran out. */
const reel_curve *reel_columns_to_curve(const reel_allocator *allocator,
                                        const reel_columns *columns, uint32_t first, uint32_t count,
                                        reel_curve_draft draft);

#endif
