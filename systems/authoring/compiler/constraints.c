/* Compiling constraint sections. */
#include "systems/authoring/compiler/builder.h"

#include <math.h>

/* False for a vector of no length, which stays zero. */
static bool normalise(const float vector[3], float unit[3])
{
    double squares = 0;
    for (int c = 0; c < 3; c++)
        squares += (double)vector[c] * vector[c];
    for (int c = 0; c < 3; c++)
        unit[c] = squares > 0 ? (float)(vector[c] / sqrt(squares)) : 0;
    return squares > 0;
}

bool reel_make_constraint(const reel_builder *builder, const reel_placed_section *placed,
                          reel_entry *entry)
{
    const reel_section_desc *desc = placed->desc;
    reel_constraint *made = reel_refcounted_create(
        builder->heap, sizeof *made + desc->point_count * sizeof(reel_path_segment), NULL);
    if (!made)
        return false;
    *made = (reel_constraint){.kind = reel_placed_track(placed)->constraint,
                              .to = reel_placed_index(builder->document, desc->to.id),
                              .pole = reel_placed_index(builder->document, desc->pole.id),
                              .inherit = desc->inherit,
                              .keep_world = desc->keep_world,
                              .face = desc->face};
    normalise(desc->axis, made->axis);
    made->has_up = normalise(desc->up, made->up);
    if (made->kind == REEL_CONSTRAINT_PATH)
        made->path = reel_path_make(desc->points, desc->point_count, desc->closed,
                                    (reel_path_segment *)(made + 1));
    entry->constraint = made;
    return true;
}
