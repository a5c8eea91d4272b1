/* Puts the systems in the linker, as a host would its own. */
#include "systems/stages/systems.h"

#include <stddef.h>

/* A component's place in reel_scene_components, counted from one. */
#define SLOT(name) (offsetof(reel_scene_components, name) / sizeof(reel_component) + 1)
/* clang-format off */
#define READS(name) {SLOT(name), REEL_READ, REEL_ALL}
#define WRITES(name) {SLOT(name), REEL_WRITE, REEL_ALL}
/* These two also stand for what a system looks up in other entities. */
#define MAY_READ(name) {SLOT(name), REEL_READ, REEL_OPTIONAL}
#define MAY_WRITE(name) {SLOT(name), REEL_WRITE, REEL_OPTIONAL}
/* clang-format on */

enum {
    MOST_TERMS = 12,
    MOST_QUERIES = 2
};

typedef struct term {
    size_t slot;
    reel_access access;
    reel_match match;
} term;

typedef struct system {
    const char *name;
    reel_system_function *run;
    bool instantiates;
    term queries[MOST_QUERIES][MOST_TERMS];
} system;

/* In order. */
static const system systems[] = {
    {REEL_SYSTEM_HISTORY,
     reel_history_rows,
     true,
     {{WRITES(rig_history), MAY_WRITE(player_data), MAY_WRITE(player_clock), MAY_WRITE(rig_notices),
       MAY_WRITE(open_spans), MAY_WRITE(held_frame), MAY_WRITE(detail), MAY_WRITE(fade)}}},
    {REEL_SYSTEM_INSTANTIATE,
     reel_instantiate_rows,
     true,
     {{WRITES(contributions), MAY_WRITE(rig_data), MAY_WRITE(player_data), MAY_WRITE(instance),
       MAY_WRITE(part), MAY_WRITE(bindings), MAY_READ(player_mask), MAY_READ(aliases),
       MAY_READ(attachment), MAY_WRITE(player_layer), MAY_WRITE(constraints)}}},
    {REEL_SYSTEM_FADE, reel_fade_rows, false, {{WRITES(player_clock), READS(fade)}}},
    {REEL_SYSTEM_CLOCK, reel_clock_rows, false, {{WRITES(player_clock), WRITES(instance)}}},
    {REEL_SYSTEM_CLIP,
     reel_blend_clip_rows,
     false,
     {{READS(part), READS(clip), WRITES(instance), MAY_READ(blend_point)}}},
    {REEL_SYSTEM_NEST,
     reel_nest_rows,
     false,
     {{READS(part), READS(sub_sequence), WRITES(instance)}}},
    {REEL_SYSTEM_CUE, reel_cue_rows, false, {{READS(part), READS(cue_data), MAY_READ(instance)}}},
    {REEL_SYSTEM_SAMPLE,
     reel_sample_rows,
     false,
     {{READS(part), WRITES(samples), MAY_READ(instance)}}},
    {REEL_SYSTEM_ROOT,
     reel_root_edit_rows,
     false,
     {{READS(root_edits), MAY_WRITE(samples), MAY_READ(instance)}}},
    {REEL_SYSTEM_SUBTRACT,
     reel_subtract_rows,
     false,
     {{READS(part), READS(difference), WRITES(samples), MAY_READ(instance)}}},
    {REEL_SYSTEM_TWEEN, reel_tween_rows, false, {{READS(rig_data), READS(tweens), WRITES(base)}}},
    {REEL_SYSTEM_BLEND,
     reel_blend_rows,
     false,
     {{READS(rig_data), READS(contributions), WRITES(pose), MAY_READ(base), MAY_WRITE(staging),
       MAY_READ(samples)}}},
    {REEL_SYSTEM_INTERPOLATE,
     reel_interpolate_rows,
     false,
     {{READS(rig_data), WRITES(interpolation), WRITES(pose), MAY_WRITE(instance)}}},
    {REEL_SYSTEM_WORLD,
     reel_world_rows,
     false,
     {{READS(rig_data), WRITES(pose), MAY_READ(transform), MAY_WRITE(staging), MAY_READ(detail)},
      {READS(island_member), WRITES(pose), MAY_READ(transform), MAY_WRITE(staging),
       MAY_READ(detail)}}},
    {REEL_SYSTEM_CONSTRAIN,
     reel_constrain_rows,
     false,
     {{READS(rig_data), WRITES(constraints), WRITES(pose), MAY_READ(detail), MAY_READ(instance),
       MAY_READ(transform), MAY_READ(staging), MAY_READ(island_member)}}},
    {REEL_SYSTEM_PUBLISH,
     reel_publish_rows,
     false,
     {{READS(rig_data), READS(pose), MAY_READ(staging), MAY_WRITE(bindings), MAY_WRITE(base)}}},
    {REEL_SYSTEM_SKIN,
     reel_skin_rows,
     false,
     {{READS(rig_data), WRITES(skin_outputs), READS(pose), MAY_READ(detail)}}},
};

enum {
    SYSTEM_COUNT = sizeof systems / sizeof *systems
};

static reel_status add_system(reel_animator *animator, const system *added)
{
    reel_component components[sizeof(reel_scene_components) / sizeof(reel_component)];
    memcpy(components, &animator->scene.components, sizeof components);
    reel_query_term terms[MOST_QUERIES][MOST_TERMS];
    reel_query_desc queries[MOST_QUERIES];
    reel_system_desc desc = reel_system_defaults();
    for (; desc.query_count < MOST_QUERIES && added->queries[desc.query_count]->slot != 0;
         desc.query_count++) {
        reel_query_desc *query = &queries[desc.query_count];
        *query = reel_query_defaults();
        query->terms = terms[desc.query_count];
        for (const term *next = added->queries[desc.query_count];
             query->term_count < MOST_TERMS && next->slot != 0; next++)
            terms[desc.query_count][query->term_count++] =
                (reel_query_term){components[next->slot - 1], next->access, next->match};
    }
    const bool follows = added > systems && added[-1].instantiates == added->instantiates;
    desc.name = added->name;
    desc.phase = added->instantiates ? REEL_PHASE_INSTANTIATE : REEL_PHASE_EVALUATE;
    desc.after = (const char *const[]){follows ? added[-1].name : NULL, NULL};
    desc.scope = REEL_SCOPE_UNIT;
    desc.flags =
        added->run == reel_publish_rows || added->run == reel_skin_rows ? REEL_SYSTEM_PUBLISHES : 0;
    desc.queries = queries;
    desc.run = added->run;
    desc.user = animator;
    reel_linker *linker = reel_runner_linker(animator->scene.runner);
    const reel_status status = reel_linker_add_system(linker, &desc);
    if (status != REEL_OK)
        return REEL_DENY(&animator->scene, status, "%s", reel_linker_message(linker));
    return REEL_OK;
}

reel_status reel_systems_add(reel_animator *animator)
{
    for (; animator->system_count < SYSTEM_COUNT; animator->system_count++)
        REEL_TRY(add_system(animator, &systems[animator->system_count]));
    return REEL_OK;
}

void reel_systems_remove(reel_animator *animator)
{
    reel_linker *linker = reel_runner_linker(animator->scene.runner);
    while (animator->system_count > 0) {
        const char *name = systems[--animator->system_count].name;
        /* None can be removed during a flush, but it must not run again. */
        if (reel_linker_remove(linker, name) != REEL_OK)
            reel_linker_set_enabled(linker, name, false);
    }
}
