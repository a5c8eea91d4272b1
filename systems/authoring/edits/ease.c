/* Eases by name. The first five are those of CSS Easing Functions Level 1; the others are the
 * customary Bézier fits of Robert Penner's equations, as listed at easings.net. His bounce and
 * elastic have no such fit. */
#include "systems/clip/ease.h"

#include "lib/support/float_mode.h"

static const struct {
    const char *name;
    reel_ease ease;
} named[] = {
    {"linear", {0, 0, 0, 0}},
    {"ease", {0.25F, 0.1F, 0.25F, 1}},
    {"ease_in", {0.42F, 0, 1, 1}},
    {"ease_out", {0, 0, 0.58F, 1}},
    {"ease_in_out", {0.42F, 0, 0.58F, 1}},
    {"ease_in_sine", {0.12F, 0, 0.39F, 0}},
    {"ease_out_sine", {0.61F, 1, 0.88F, 1}},
    {"ease_in_out_sine", {0.37F, 0, 0.63F, 1}},
    {"ease_in_quad", {0.11F, 0, 0.5F, 0}},
    {"ease_out_quad", {0.5F, 1, 0.89F, 1}},
    {"ease_in_out_quad", {0.45F, 0, 0.55F, 1}},
    {"ease_in_cubic", {0.32F, 0, 0.67F, 0}},
    {"ease_out_cubic", {0.33F, 1, 0.68F, 1}},
    {"ease_in_out_cubic", {0.65F, 0, 0.35F, 1}},
    {"ease_in_quart", {0.5F, 0, 0.75F, 0}},
    {"ease_out_quart", {0.25F, 1, 0.5F, 1}},
    {"ease_in_out_quart", {0.76F, 0, 0.24F, 1}},
    {"ease_in_quint", {0.64F, 0, 0.78F, 0}},
    {"ease_out_quint", {0.22F, 1, 0.36F, 1}},
    {"ease_in_out_quint", {0.83F, 0, 0.17F, 1}},
    {"ease_in_expo", {0.7F, 0, 0.84F, 0}},
    {"ease_out_expo", {0.16F, 1, 0.3F, 1}},
    {"ease_in_out_expo", {0.87F, 0, 0.13F, 1}},
    {"ease_in_circ", {0.55F, 0, 1, 0.45F}},
    {"ease_out_circ", {0, 0.55F, 0.45F, 1}},
    {"ease_in_out_circ", {0.85F, 0, 0.15F, 1}},
    {"ease_in_back", {0.36F, 0, 0.66F, -0.56F}},
    {"ease_out_back", {0.34F, 1.56F, 0.64F, 1}},
    {"ease_in_out_back", {0.68F, -0.6F, 0.32F, 1.6F}},
    {"ease_in_bounce", {REEL_EASE_BOUNCE, REEL_EASE_IN, 0, 0}},
    {"ease_out_bounce", {REEL_EASE_BOUNCE, REEL_EASE_OUT, 0, 0}},
    {"ease_in_out_bounce", {REEL_EASE_BOUNCE, REEL_EASE_IN_OUT, 0, 0}},
    {"ease_in_elastic", {REEL_EASE_ELASTIC, REEL_EASE_IN, 0, 0}},
    {"ease_out_elastic", {REEL_EASE_ELASTIC, REEL_EASE_OUT, 0, 0}},
    {"ease_in_out_elastic", {REEL_EASE_ELASTIC, REEL_EASE_IN_OUT, 0, 0}},
};

enum {
    NAMED_COUNT = sizeof named / sizeof *named
};

reel_status reel_ease_find(const char *name, reel_ease *out)
{
    if (!name || !out)
        return REEL_ERROR_ARGUMENT;
    for (size_t i = 0; i < NAMED_COUNT; i++) {
        if (strcmp(named[i].name, name) == 0) {
            *out = named[i].ease;
            return REEL_OK;
        }
    }
    return REEL_ERROR_NOT_FOUND;
}

const char *reel_ease_name(reel_ease ease)
{
    for (size_t i = 0; i < NAMED_COUNT; i++) {
        const reel_ease known = named[i].ease;
        if (known.x1 == ease.x1 && known.y1 == ease.y1 && known.x2 == ease.x2 &&
            known.y2 == ease.y2)
            return named[i].name;
    }
    return NULL;
}

float reel_ease_sample(reel_ease ease, float progress)
{
    const reel_float_mode mode = reel_float_mode_enter();
    const float eased = reel_ease_apply(ease, progress > 1 ? 1 : progress > 0 ? progress : 0);
    reel_float_mode_leave(mode);
    return eased;
}
