/* Solving many eases at once, a vector at a time. The baseline's vectors are enough here. */
#include "systems/clip/bezier_lanes.h"
#include "systems/clip/ease.h"

void reel_ease_batch_solve(reel_ease_batch *batch)
{
    enum {
        MOST_VECTORS = REEL_EASE_BATCH / VECTOR_LANES
    };
    const size_t vectors = (batch->count + VECTOR_LANES - 1) / VECTOR_LANES;
    for (size_t spare = batch->count; spare < vectors * VECTOR_LANES; spare++) {
        batch->eases[spare] = batch->eases[0];
        batch->elapsed[spare] = batch->elapsed[0];
        batch->lengths[spare] = batch->lengths[0];
    }
    bezier_lanes lanes[MOST_VECTORS];
    bezier_lanes *all[MOST_VECTORS];
    vector handles[MOST_VECTORS][4]; /* as in a reel_ease */
    for (size_t v = 0; v < vectors; v++) {
        const void *eases[VECTOR_LANES];
        FOR_EACH (lane, VECTOR_LANES)
            eases[lane] = batch->eases[v * VECTOR_LANES + lane];
        gather(eases, handles[v]);
        memcpy(lanes[v].elapsed, &batch->elapsed[v * VECTOR_LANES], sizeof lanes[v].elapsed);
        memcpy(lanes[v].length, &batch->lengths[v * VECTOR_LANES], sizeof lanes[v].length);
        lanes[v].progress = narrow(lanes[v].elapsed) / narrow(lanes[v].length);
        lanes[v].x1 = handles[v][0];
        lanes[v].x2 = handles[v][2];
        lanes[v].x2_rest = splat(0);
        all[v] = &lanes[v];
    }
    bezier_solve(all, vectors);
    for (size_t v = 0; v < vectors; v++) {
        const vector progress = reel_ease_progress(handles[v][1], handles[v][3], lanes[v].s);
        const int_vector settled = lanes[v].settled & (absolute(progress) <= FLT_MAX);
        store(&batch->progress[v * VECTOR_LANES], progress);
        for (size_t lane = 0, at = v * VECTOR_LANES; !all_of(settled) && lane < VECTOR_LANES;
             lane++, at++)
            if (!settled[lane])
                batch->progress[at] =
                    reel_ease_segment(*batch->eases[at], (reel_ticks)batch->elapsed[at],
                                      (reel_ticks)batch->lengths[at]);
    }
}
