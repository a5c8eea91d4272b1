/* An animator's life, and its place on a runner. */
#include "systems/animator/state.h"
#include "systems/evaluate/plan.h"
#include "systems/evaluate/systems.h"
#include "systems/player/player.h"
#include "systems/rig/storage.h"

void reel_animator_forget_changes(reel_animator *animator)
{
    reel_changed_rigs *changed = &animator->changed;
    changed->rigs.count = 0;
    changed->claims = animator->rig_count;
    changed->stamp = changed->stamp % UINT32_MAX + 1; /* never a new rig's zero */
}

/* It grows by less than other arrays, since its slack counts toward every rig's size. */
bool reel_animator_reserve_changes(reel_animator *animator, size_t rigs)
{
    reel_changed_rigs *changed = &animator->changed;
    if (changed->claims + rigs <= changed->rigs.capacity)
        return true;
    reel_changed_rigs larger = {.rigs.count = changed->rigs.count};
    if (!REEL_ARRAY_RESERVE(&animator->allocator, &larger.rigs,
                            changed->claims + changed->claims / 8 + rigs + 16))
        return false;
    if (changed->rigs.count > 0)
        memcpy(larger.rigs.items, changed->rigs.items, changed->rigs.count * sizeof(reel_rig));
    REEL_ARRAY_RELEASE(&animator->allocator, &changed->rigs);
    changed->rigs = larger.rigs;
    return true;
}

static void begin_flush(void *user)
{
    reel_animator *animator = user;
    if (!animator->changed.is_kept)
        reel_animator_forget_changes(animator);
    animator->changed.is_kept = animator->is_advancing;
    reel_sources_follow(animator); /* reel_animator_flush() has reported a failure already */
}

static reel_status make_runner(reel_animator *animator, const reel_animator_desc *desc)
{
    reel_manager_desc manager = reel_manager_defaults();
    manager.name = "animator";
    manager.allocator = animator->allocator;
    reel_linker *linker = NULL;
    REEL_TRY(reel_linker_create(&manager, &linker, &animator->error));

    reel_runner_desc runner = reel_runner_defaults();
    runner.threads = desc->threads;
    runner.jobs = desc->jobs;
    const reel_status status =
        reel_runner_create(linker, &runner, &animator->runner, &animator->error);
    if (status != REEL_OK)
        reel_linker_destroy(linker);
    animator->owns_runner = status == REEL_OK;
    return status;
}

static reel_status join_runner(reel_animator *animator, const reel_animator_desc *wanted)
{
    if (!animator->runner)
        REEL_TRY(make_runner(animator, wanted));
    animator->manager = reel_linker_manager(reel_runner_linker(animator->runner));
    REEL_TRY(reel_animator_register(animator));
    REEL_TRY(reel_systems_add(animator));

    reel_unit_kind_desc desc = reel_unit_kind_defaults();
    desc.begin = begin_flush;
    desc.prepare = reel_prepare_island;
    desc.commit = reel_commit_islands;
    desc.user = animator;
    reel_runner *runner = animator->runner;
    REEL_TRY(reel_from_runner(animator, reel_runner_add_kind(runner, &desc, &animator->kind)));
    animator->has_kind = true;

    reel_unit *outbox = &animator->outbox.unit;
    REEL_TRY(reel_from_runner(animator,
                              reel_unit_create(runner, animator->kind, REEL_NO_ENTITY, outbox)));
    return reel_from_runner(animator,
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
    made->allocator = made->slabs.allocator = wanted.allocator;
    made->runner = wanted.runner;
    made->kernels = reel_pose_kernels_for(wanted.isa);
    made->sample = reel_sample_kernel_for(wanted.isa);
    made->mode = wanted.mode;
    made->on_notice = wanted.on_notice;
    made->on_write = wanted.on_write;
    made->context = wanted.context;
    made->event_limit = wanted.event_limit;
    reel_animator_forget_changes(made);

    const reel_status status = join_runner(made, &wanted);
    if (status != REEL_OK) {
        reel_error_set(error, status, "%s", made->error.message);
        reel_animator_destroy(made);
        return status;
    }
    *animator = made;
    return REEL_OK;
}

static void release_players(void *context, const reel_view *view)
{
    reel_player_data *players = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        reel_player_release(context, &players[row]);
}

static void release_rigs(void *context, const reel_view *view)
{
    reel_rig_data *rigs = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        reel_rig_release(context, &rigs[row]);
}

static void leave_runner(reel_animator *animator)
{
    /* Rigs and players exist only once the outbox does, which is the last step of joining. */
    if (animator->outbox.unit.serial != 0) {
        animator->is_sealed = true;
        reel_query_each(animator->players, release_players, animator);
        reel_query_each(animator->rigs, release_rigs, animator);
        reel_letters_discard(animator, &animator->outbox.letters);
    }
    if (animator->owns_runner) {
        reel_linker *linker = reel_runner_linker(animator->runner);
        reel_runner_destroy(animator->runner);
        reel_linker_destroy(linker);
        return;
    }
    if (animator->outbox.unit.serial != 0) {
        reel_query_destroy_entities(animator->rigs, REEL_BOTH);
        reel_unit_destroy(animator->runner, animator->outbox.unit);
    }
    if (animator->has_kind)
        reel_runner_remove_kind(animator->runner, animator->kind);
    reel_systems_remove(animator);
    reel_query_destroy(animator->rigs);
    reel_query_destroy(animator->players);
    reel_query_destroy(animator->awake_players);
    reel_query_destroy(animator->gathered);
}

void reel_animator_destroy(reel_animator *animator)
{
    if (!animator)
        return;
    if (animator->runner)
        leave_runner(animator);

    const reel_allocator allocator = animator->allocator;
    reel_plans_release(animator);
    for (size_t at = 0; at < animator->track_types.count; at++)
        reel_string_release(&allocator, animator->track_types.items[at].name);
    REEL_ARRAY_RELEASE(&allocator, &animator->track_types);
    REEL_ARRAY_RELEASE(&allocator, &animator->changed.rigs);
    REEL_ARRAY_RELEASE(&allocator, &animator->sources.all);
    reel_table_release(&allocator, &animator->sources.by_document);
    REEL_ARRAY_RELEASE(&allocator, &animator->timers);
    REEL_ARRAY_RELEASE(&allocator, &animator->awake);
    REEL_ARRAY_RELEASE(&allocator, &animator->drowsy);
    reel_event_search_release(&allocator, &animator->events);
    reel_probe_release(&allocator, &animator->probe);
    reel_slabs_release(&animator->slabs);
    reel_release(&allocator, animator, sizeof *animator);
}

const char *reel_animator_message(const reel_animator *animator)
{
    return animator ? animator->error.message : "the animator is null";
}

reel_runner *reel_animator_runner(const reel_animator *animator)
{
    return animator ? animator->runner : NULL;
}

reel_isa reel_animator_isa(const reel_animator *animator)
{
    return animator ? animator->kernels->isa : REEL_ISA_BASELINE;
}

static bool reserve_blocks(reel_animator *animator, const reel_layout *layout, size_t rigs,
                           size_t players)
{
    const size_t players_a_rig = rigs > 0 ? (players + rigs - 1) / rigs : 0;
    return reel_slabs_reserve(&animator->slabs, reel_storage_bytes(layout), rigs) &&
           reel_slabs_reserve(&animator->slabs, players_a_rig * sizeof(reel_contribution), rigs) &&
           reel_animator_reserve_changes(animator, rigs);
}

reel_status reel_animator_reserve(reel_animator *animator, reel_document *document, size_t rigs,
                                  size_t players)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    REEL_EXPECT(animator, document, "the document");
    reel_manager *manager = animator->manager;
    const reel_animator_archetypes *is = &animator->archetypes;
    REEL_TRY(reel_from_manager(animator, reel_archetype_reserve(manager, is->rig, rigs)));
    REEL_TRY(
        reel_from_manager(animator, reel_archetype_reserve(manager, is->awake_player, players)));
    REEL_TRY(reel_from_manager(animator, reel_archetype_reserve(manager, is->section, players)));

    REEL_TRY(reel_from_runner(animator, reel_runner_reserve_units(animator->runner, rigs)));

    reel_edition *edition = reel_edition_open(animator, document);
    if (!edition)
        return REEL_NO_MEMORY(animator);
    const bool reserved = reserve_blocks(animator, edition->layout, rigs, players);
    reel_edition_release(animator, edition);
    return reserved ? REEL_OK : REEL_NO_MEMORY(animator);
}

reel_status reel_animator_flush(reel_animator *animator, reel_nanoseconds budget)
{
    REEL_TRY(reel_animator_check_changeable(animator));
    const bool followed = reel_sources_follow(animator);
    REEL_TRY(reel_from_runner(animator, reel_runner_flush(animator->runner, budget)));
    return followed ? REEL_OK : REEL_NO_MEMORY(animator);
}

const reel_rig *reel_animator_changed(const reel_animator *animator, size_t *count)
{
    if (count)
        *count = animator ? animator->changed.rigs.count : 0;
    return animator ? animator->changed.rigs.items : NULL;
}
