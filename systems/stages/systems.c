/* Puts the systems in the linker, as a host would its own. */
#include "systems/stages/systems.h"

extern const reel_builtin_system reel_history_system, reel_instantiate_system, reel_fade_system,
    reel_clock_system, reel_clip_system, reel_nest_system, reel_cue_system, reel_sample_system,
    reel_root_system, reel_subtract_system, reel_tween_system, reel_blend_system,
    reel_interpolate_system, reel_world_system, reel_constrain_system, reel_publish_system,
    reel_skin_system;

/* In the order of a frame. */
static const reel_builtin_system *const systems[] = {
    &reel_history_system,     &reel_instantiate_system, &reel_fade_system,
    &reel_clock_system,       &reel_clip_system,        &reel_nest_system,
    &reel_cue_system,         &reel_sample_system,      &reel_root_system,
    &reel_subtract_system,    &reel_tween_system,       &reel_blend_system,
    &reel_interpolate_system, &reel_world_system,       &reel_constrain_system,
    &reel_publish_system,     &reel_skin_system,
};

enum {
    SYSTEM_COUNT = sizeof systems / sizeof(reel_builtin_system *)
};

static reel_status add_system(reel_animator *animator, size_t index)
{
    const reel_builtin_system *added = systems[index];
    reel_query_term terms[REEL_MOST_QUERIES][REEL_MOST_TERMS];
    reel_query_desc queries[REEL_MOST_QUERIES];
    reel_system_desc desc = reel_system_defaults();
    for (size_t at = 0; at < REEL_MOST_QUERIES && added->queries[at]->component; at++) {
        reel_query_desc *query = &queries[desc.query_count++];
        *query = reel_query_defaults();
        query->terms = terms[at];
        for (const reel_builtin_term *next = added->queries[at];
             query->term_count < REEL_MOST_TERMS && next->component; next++)
            terms[at][query->term_count++] = (reel_query_term){
                animator->scene.components[next->component], next->access, next->match};
    }
    const bool follows = index > 0 && strcmp(systems[index - 1]->phase, added->phase) == 0;
    desc.name = added->name;
    desc.phase = added->phase;
    desc.after = (const char *const[]){follows ? systems[index - 1]->name : NULL, NULL};
    desc.scope = REEL_SCOPE_UNIT;
    desc.flags = added->flags;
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
        REEL_TRY(add_system(animator, animator->system_count));
    return REEL_OK;
}

void reel_systems_remove(reel_animator *animator)
{
    reel_linker *linker = reel_runner_linker(animator->scene.runner);
    while (animator->system_count > 0) {
        const char *name = systems[--animator->system_count]->name;
        /* None can be removed during a flush, but it must not run again. */
        if (reel_linker_remove(linker, name) != REEL_OK)
            reel_linker_set_enabled(linker, name, false);
    }
}
