/* Puts the systems in the linker, as a host would its own. */
#include "systems/evaluate/systems.h"

static const char *const names[] = {REEL_SYSTEM_SAMPLE, REEL_SYSTEM_BLEND, REEL_SYSTEM_WORLD,
                                    REEL_SYSTEM_PUBLISH};

/* Adds the next system, after the one before. */
static reel_status add_system(reel_animator *animator,
                              void (*run)(reel_context *, const reel_view *), reel_query_term first,
                              reel_query_term second, uint32_t flags)
{
    const size_t index = animator->system_count;
    const reel_query_term terms[] = {first, second};
    reel_query_desc query = reel_query_defaults();
    query.terms = terms;
    query.term_count = 2;

    reel_system_desc desc = reel_system_defaults();
    desc.name = names[index];
    desc.after = (const char *const[]){index > 0 ? names[index - 1] : NULL, NULL};
    desc.scope = REEL_SCOPE_UNIT;
    desc.flags = flags;
    desc.queries = &query;
    desc.query_count = 1;
    desc.run = run;
    desc.user = animator;
    reel_linker *linker = reel_runner_linker(animator->runner);
    const reel_status status = reel_linker_add_system(linker, &desc);
    if (status != REEL_OK)
        return REEL_DENY(animator, status, "%s", reel_linker_message(linker));
    animator->system_count++;
    return REEL_OK;
}

reel_status reel_systems_add(reel_animator *animator)
{
    const reel_animator_components *has = &animator->components;
    const reel_query_term part = {has->part, REEL_WRITE, REEL_ALL};
    const reel_query_term section = {has->section, REEL_READ, REEL_ALL};
    const reel_query_term rig = {has->rig, REEL_READ, REEL_ALL};
    const reel_query_term pose = {has->pose, REEL_WRITE, REEL_ALL};
    const reel_query_term finished_pose = {has->pose, REEL_READ, REEL_ALL};
    REEL_TRY(add_system(animator, reel_sample_rows, part, section, 0));
    REEL_TRY(add_system(animator, reel_blend_rows, rig, pose, 0));
    REEL_TRY(add_system(animator, reel_world_rows, rig, pose, 0));
    return add_system(animator, reel_publish_rows, rig, finished_pose, REEL_SYSTEM_PUBLISHES);
}

void reel_systems_remove(reel_animator *animator)
{
    reel_linker *linker = reel_runner_linker(animator->runner);
    while (animator->system_count > 0) {
        const char *name = names[--animator->system_count];
        /* None can be removed while a pass is unfinished, but it must not run again. */
        if (reel_linker_remove(linker, name) != REEL_OK)
            reel_linker_set_enabled(linker, name, false);
    }
}
