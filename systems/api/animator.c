/* An animator's life, and its place on a runner. */
#include "systems/api/calls.h"
#include "systems/playback/edits.h"
#include "systems/scene/island.h"
#include "systems/stages/instantiate/plan.h"
#include "systems/stages/systems.h"

void reel_changed_rigs_forget(reel_animator *animator)
{
    reel_changed_rigs *changed = &animator->changed;
    changed->rigs.count = 0;
    changed->claims = animator->scene.rig_count;
    changed->stamp = changed->stamp % UINT32_MAX + 1; /* never a new rig's zero */
}

/* It grows by less than other arrays, since its slack counts toward every rig's size. */
bool reel_changed_rigs_reserve(reel_animator *animator, size_t rigs)
{
    reel_changed_rigs *changed = &animator->changed;
    if (changed->claims + rigs <= changed->rigs.capacity)
        return true;
    reel_changed_rigs larger = {.rigs.count = changed->rigs.count};
    if (!REEL_ARRAY_RESERVE(&animator->scene.allocator, &larger.rigs,
                            changed->claims + changed->claims / 8 + rigs + 16))
        return false;
    if (changed->rigs.count > 0)
        memcpy(larger.rigs.items, changed->rigs.items, changed->rigs.count * sizeof(reel_rig));
    REEL_ARRAY_RELEASE(&animator->scene.allocator, &changed->rigs);
    changed->rigs = larger.rigs;
    return true;
}

/* A rig was evaluated without a component for as long as that waited. */
static void end_waits(reel_scene *scene)
{
    for (size_t at = scene->waiting.count; at-- > 0;) {
        const reel_waiting_component waiting = scene->waiting.items[at];
        if (reel_entity_get_waiting(scene->manager, waiting.entity, waiting.component))
            continue;
        scene->waiting.items[at] = scene->waiting.items[--scene->waiting.count];
        if (reel_rig_peek(scene, waiting.entity))
            reel_island_replan(scene, waiting.entity);
    }
}

static void begin_flush(void *user)
{
    reel_animator *animator = user;
    animator->scene.clock.flushes++;
    end_waits(&animator->scene);
    if (!animator->changed.is_kept) {
        reel_compact_if_scattered(animator);
        reel_changed_rigs_forget(animator);
    }
    animator->changed.is_kept = animator->is_advancing;
    reel_edits_follow_all(animator); /* reel_animator_flush() has reported a failure already */
}

static reel_status make_runner(reel_animator *animator)
{
    reel_scene *scene = &animator->scene;
    reel_manager_desc manager = reel_manager_defaults();
    manager.name = "animator";
    manager.allocator = scene->allocator;
    manager.log = animator->desc.log;
    reel_linker *linker = NULL;
    REEL_TRY(reel_linker_create(&manager, &linker, &scene->error));

    reel_runner_desc runner = reel_runner_defaults();
    runner.threads = animator->desc.threads;
    runner.jobs = animator->desc.jobs;
    const reel_status status = reel_runner_create(linker, &runner, &scene->runner, &scene->error);
    if (status != REEL_OK)
        reel_linker_destroy(linker);
    animator->owns_runner = status == REEL_OK;
    return status;
}

static reel_status join_runner(reel_animator *animator)
{
    reel_scene *scene = &animator->scene;
    if (!scene->runner)
        REEL_TRY(make_runner(animator));
    reel_runner *runner = scene->runner;
    scene->manager = reel_linker_manager(reel_runner_linker(runner));
    REEL_TRY(reel_scene_register(scene));
    REEL_TRY(reel_systems_add(animator));

    reel_unit_kind_desc desc = reel_unit_kind_defaults();
    desc.begin = begin_flush;
    desc.commit = reel_commit_islands;
    desc.user = animator;
    desc.new_first = true;
    REEL_TRY(reel_from_runner(scene, reel_runner_add_kind(runner, &desc, &animator->kind)));
    animator->has_kind = true;

    reel_unit *outbox = &animator->outbox.unit;
    REEL_TRY(
        reel_from_runner(scene, reel_unit_create(runner, animator->kind, REEL_NO_ENTITY, outbox)));
    return reel_from_runner(scene,
                            reel_unit_set_priority(runner, *outbox, REEL_PRIORITY_MAX, false));
}

static reel_status check_desc(const reel_animator_desc *desc, reel_error *error)
{
    if (!reel_allocator_is_valid(&desc->allocator))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the allocator lacks one of its functions");
    if (desc->mode != REEL_TICK_PARALLEL && desc->mode != REEL_TICK_SYNCHRONOUS)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "%d is no tick mode", (int)desc->mode);
    if (!reel_pose_kernels_for(desc->isa))
        return REEL_FAIL(error, REEL_ERROR_UNSUPPORTED,
                         "this processor or this build lacks that instruction set");
    if (desc->notify & ~(uint32_t)(REEL_NOTIFY_SECTIONS | REEL_NOTIFY_CUTS))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "`notify` has an unknown bit");
    if (desc->notify != 0 && !desc->on_notice)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "`notify` needs `on_notice`");
    if (desc->runner && reel_runner_is_flushing(desc->runner))
        return REEL_FAIL(error, REEL_ERROR_PHASE, "an animator cannot be made during a flush");
    return REEL_OK;
}

reel_status reel_animator_create(const reel_animator_desc *desc, reel_animator **animator,
                                 reel_error *error)
{
    if (!animator)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the place for the animator is null");
    *animator = NULL;
    reel_animator_desc wanted = reel_animator_defaults();
    REEL_TRY(reel_desc_read(&wanted, desc, "reel_animator_desc", error));
    REEL_TRY(check_desc(&wanted, error));

    reel_animator *made = reel_allocate_zeroed(&wanted.allocator, 1, sizeof *made);
    if (!made)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "out of memory");
    reel_scene *scene = &made->scene;
    made->desc = wanted;
    scene->allocator = scene->slabs.allocator = wanted.allocator;
    scene->assets.slabs = &scene->slabs;
    scene->runner = wanted.runner;
    scene->kernels = reel_pose_kernels_for(wanted.isa);
    scene->sample = reel_sample_kernel_for(scene->kernels->isa);
    scene->evaluator = made->motion_evaluator =
        (reel_evaluator){.allocator = &scene->allocator, .kernels = scene->kernels};
    scene->has_notices = wanted.on_notice != NULL;
    reel_changed_rigs_forget(made);

    const reel_status status = join_runner(made);
    if (status != REEL_OK) {
        reel_error_set(error, status, "%s", made->scene.error.message);
        reel_animator_destroy(made);
        return status;
    }
    *animator = made;
    return REEL_OK;
}

static void release_rigs(void *context, const reel_view *view)
{
    for (uint32_t row = 0; row < view->count; row++)
        reel_rig_release(context, view->entities[row]);
}

static void leave_runner(reel_animator *animator)
{
    reel_scene *scene = &animator->scene;
    /* Rigs and players exist only once the outbox does, which is the last step of joining. */
    const bool has_joined = animator->outbox.unit.serial != 0;
    if (has_joined) {
        scene->is_read_only = true;
        reel_query_each(scene->rigs, release_rigs, animator);
        reel_notices_discard(scene, &animator->outbox.notices);
    }
    if (animator->owns_runner) {
        reel_linker *linker = reel_runner_linker(scene->runner);
        reel_runner_destroy(scene->runner);
        reel_linker_destroy(linker);
        return;
    }
    if (has_joined)
        reel_query_destroy_entities(scene->rigs, REEL_BOTH);
    if (animator->has_kind)
        reel_runner_remove_kind(scene->runner, animator->kind);
    reel_systems_remove(animator);
    reel_query_destroy(scene->rigs);
    reel_query_destroy(scene->players);
    reel_query_destroy(scene->tweened);
    reel_query_destroy(scene->compacted);
}

void reel_animator_destroy(reel_animator *animator)
{
    if (!animator)
        return;
    reel_scene *scene = &animator->scene;
    if (scene->runner)
        leave_runner(animator);

    const reel_allocator allocator = scene->allocator;
    reel_plans_release(animator);
    reel_route_cache_release(&allocator, &animator->routes);
    REEL_ARRAY_RELEASE(&allocator, &animator->archived);
    REEL_ARRAY_RELEASE(&allocator, &animator->motion_terms);
    reel_evaluator_release(&animator->motion_evaluator);
    reel_evaluator_release(&scene->evaluator);
    REEL_ARRAY_RELEASE(&allocator, &scene->ancestors);
    reel_event_sweep_release(&allocator, &animator->sweep);
    for (size_t at = 0; at < REEL_RECENT_REFERENCES; at++)
        reel_reference_release(&animator->scene, animator->scene.references[at]);
    reel_table_release(&allocator, &animator->old_spans);
    reel_table_release(&allocator, &animator->new_spans);
    REEL_ARRAY_RELEASE(&allocator, &animator->spans[0]);
    REEL_ARRAY_RELEASE(&allocator, &animator->spans[1]);
    REEL_ARRAY_RELEASE(&allocator, &animator->marks);
    REEL_ARRAY_RELEASE(&allocator, &animator->edited);
    REEL_ARRAY_RELEASE(&allocator, &animator->ticked);
    REEL_ARRAY_RELEASE(&allocator, &animator->changed.rigs);
    for (size_t at = 0; at < scene->track_types.count; at++)
        reel_string_release(&allocator, scene->track_types.items[at].name);
    REEL_ARRAY_RELEASE(&allocator, &scene->track_types);
    REEL_ARRAY_RELEASE(&allocator, &scene->waiting);
    reel_assets_release(&scene->assets);
    reel_slabs_release(&scene->slabs);
    reel_release(&allocator, animator, sizeof *animator);
}

const char *reel_animator_message(const reel_animator *animator)
{
    return animator ? animator->scene.error.message : "the animator is null";
}

reel_runner *reel_animator_runner(const reel_animator *animator)
{
    return animator ? animator->scene.runner : NULL;
}

reel_isa reel_animator_isa(const reel_animator *animator)
{
    return animator ? animator->scene.kernels->isa : REEL_ISA_BASELINE;
}

static bool reserve_blocks(reel_animator *animator, const reel_layout *layout, size_t rigs,
                           size_t players)
{
    reel_slabs *slabs = &animator->scene.slabs;
    const size_t players_a_rig = rigs > 0 ? (players + rigs - 1) / rigs : 0;
    return reel_slabs_reserve(slabs, reel_storage_bytes(layout), rigs) &&
           reel_slabs_reserve(slabs, players_a_rig * sizeof(reel_contribution), rigs) &&
           reel_changed_rigs_reserve(animator, rigs);
}

reel_status reel_animator_reserve(reel_animator *animator, reel_document *document, size_t rigs,
                                  size_t players)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, document, "the document");
    const reel_scene_archetypes *is = &scene->archetypes;
    REEL_TRY(reel_from_manager(scene, reel_archetype_reserve(scene->manager, is->rig, rigs)));
    REEL_TRY(reel_from_manager(scene, reel_archetype_reserve(scene->manager, is->player, players)));
    REEL_TRY(
        reel_from_manager(scene, reel_archetype_reserve(scene->manager, is->section, players)));
    REEL_TRY(reel_from_runner(scene, reel_runner_reserve_units(scene->runner, rigs)));

    reel_asset *asset = reel_asset_open(&scene->assets, document);
    if (!asset)
        return REEL_NO_MEMORY(scene);
    const bool reserved = reel_edits_follow(animator, asset) &&
                          reserve_blocks(animator, asset->latest_layout->layout, rigs, players);
    reel_asset_release(&scene->assets, asset);
    return reserved ? REEL_OK : REEL_NO_MEMORY(scene);
}
