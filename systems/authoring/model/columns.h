/* Keys as parallel arrays, in the form that a curve has them, so that compiling one is a copy. */
#ifndef REEL_AUTHORING_MODEL_COLUMNS_H
#define REEL_AUTHORING_MODEL_COLUMNS_H

#include "systems/clip/curve.h"

typedef struct reel_key_texts {
    const char *data, *extra;
} reel_key_texts;

/* Set the first four fields before calling reel_columns_allocate. */
typedef struct reel_columns {
    uint32_t width;    /* floats a value; 0 for stepped types */
    uint32_t capacity; /* 0 if the arrays are borrowed; else one allocation begins with `times` */
    bool shaped;       /* it has slopes and shapes; if not, every key has the default ones */
    bool has_texts;    /* likewise for texts */
    uint8_t common_interp; /* for keys that have no `interps` */
    bool has_common_shape; /* `shapes` has one item, for every key */
    uint32_t count;

    reel_ticks *times;
    uint8_t *interps;
    union {
        float *values;
        uint64_t *bits; /* if `width` is zero */
    };
    float *in_slopes, *out_slopes;
    reel_key_shape *shapes;
    reel_key_texts *texts;
    uint32_t *serials;
    uint64_t *ranks; /* orders keys of one time */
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

/* Copies `count` keys into each array that `to` has. */
void reel_columns_copy(reel_columns *to, uint32_t at, const reel_columns *from, uint32_t first,
                       uint32_t count);

/* A view of a curve's arrays, for reading only. */
reel_columns reel_columns_borrow(const reel_curve *curve);

/* A view of a draft's arrays, to copy keys into. */
reel_columns reel_columns_of_draft(const reel_curve_draft *draft);

#endif
