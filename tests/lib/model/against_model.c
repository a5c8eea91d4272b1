/* Long seeded runs of random operations, checked against the naive model after each one.
 * MODEL_SEED=N tries other seeds. */
#include "lib/entity/pin.h"
#include "lib/query/run.h"
#include "tests/lib/model/trial.h"

#include <stdlib.h>

enum {
    STEPS = LONG_RUN(1500),
    STARVED_STEPS = 400
};

static const kind indexed[] = {SMALL, TRIPLE, CONSTANT, KEY};

typedef struct subject {
    trial trial;
    bool is_collected, is_mirrored;
    reel_collector *collectors[GROUP_COUNT];
    reel_index *indexes[COUNT_OF(indexed)];
    mirror mirror;
} subject;

static void start_collecting(subject *subject)
{
    world *world = &subject->trial.world;
    subject->is_collected = subject->trial.model.has_primary_index = true;
    for (size_t at = 0; at < GROUP_COUNT; at++) {
        const reel_trigger trigger = {subject->trial.groups[at], model_triggers[at]};
        ASSERT_OK(reel_collector_create(world->manager, &trigger, 1, &subject->collectors[at]));
    }
    for (size_t at = 0; at < COUNT_OF(indexed); at++) {
        reel_index_desc desc = reel_index_defaults();
        desc.component = world->components[indexed[at]];
        desc.name = reel_component_describe(world->manager, desc.component)->name;
        desc.primary = indexed[at] == KEY;
        desc.key_size = sizeof(int32_t);
        desc.key = indexed[at] == TRIPLE ? model_triple_key : NULL;
        ASSERT_OK(reel_index_create(world->manager, &desc, &subject->indexes[at]));
    }
}

static void clear_collectors(subject *subject)
{
    for (size_t at = 0; at < GROUP_COUNT; at++) {
        if (subject->is_collected)
            ASSERT_OK(reel_collector_clear(subject->collectors[at]));
        subject->trial.model.gathered_count[at] = 0;
    }
}

static void report_writes(const subject *subject)
{
    ASSERT_OK(reel_manager_lock(subject->trial.world.manager));
    ASSERT_OK(reel_manager_unlock(subject->trial.world.manager));
}

static void compare(trial *trial)
{
    subject *subject = (struct subject *)trial;
    assert_entities_modelled(&trial->model, &trial->world);
    for (size_t at = 0; at < GROUP_COUNT; at++)
        assert_group_modelled(&trial->model, at, trial->groups[at]);
    if (subject->is_mirrored) {
        report_writes(subject);
        assert_mirrored(&subject->mirror);
    }

    /* Not every time, so that changes also pile up between look-ups. */
    if (!subject->is_collected || test_random_chance(&trial->random, 60))
        return;
    for (size_t at = 0; at < GROUP_COUNT; at++)
        assert_collector_modelled(&trial->model, at, subject->collectors[at]);
    for (size_t at = 0; at < COUNT_OF(indexed); at++)
        for (int32_t key = 0; key < (indexed[at] == KEY ? KEY_RANGE : 3 * SMALL_RANGE); key++)
            assert_index_modelled(&trial->model, subject->indexes[at], indexed[at], key);
}

/* The low bits of `variant` choose who watches, and the next how large allocations grow. */
enum {
    VARIANTS = 64 /* for each set of sparse kinds */
};

static const uint32_t sparse_kinds[] = {0, BIT(SMALL) | BIT(RED),
                                        BIT(TRIPLE) | BIT(WIDE) | BIT(BLUE) | BIT(KEY)};

static subject *open_subject(int variant)
{
    subject *subject = calloc(1, sizeof *subject);
    ck_assert_ptr_nonnull(subject);
    trial *trial = &subject->trial;
    const char *seed = getenv("MODEL_SEED");
    trial->random.state =
        (seed ? (uint64_t)strtoul(seed, NULL, 0) * 1000U : 0U) + (uint64_t)variant;
    trial->after_failure = compare;

    reel_manager_desc desc = reel_manager_defaults();
    desc.max_rows = variant & 4 ? 3 : 16;
    world_open_sparse(&trial->world, &desc, sparse_kinds[variant / VARIANTS]);
    trial->writer = query_of(&trial->world, SMALL, REEL_WRITE);
    for (size_t at = 0; at < GROUP_COUNT; at++)
        trial->groups[at] = group_of(&trial->world, model_matchers[at].all, model_matchers[at].any,
                                     model_matchers[at].none);
    if (variant & 1)
        start_collecting(subject);
    subject->is_mirrored = variant & 2;
    if (subject->is_mirrored)
        mirror_start(&subject->mirror, &trial->world, trial->groups);
    return subject;
}

static void close_subject(subject *subject)
{
    world_close(&subject->trial.world);
    free(subject);
}

static void take_deferred_steps(trial *trial)
{
    trial->is_deferring = true;
    for (uint32_t count = test_random_below(&trial->random, 20); count > 0; count--)
        trial_step(trial);
    trial->is_deferring = false;
}

static void run_commands(trial *trial)
{
    reel_commands *commands;
    ASSERT_OK(reel_commands_create(trial->world.manager, &commands));
    trial->commands = commands;
    take_deferred_steps(trial);
    trial->commands = NULL;

    reel_status status = REEL_ERROR_MEMORY;
    for (size_t granted = 0; status == REEL_ERROR_MEMORY; granted++) {
        if (trial->is_starved)
            test_heap_fail_from(&trial->world.heap, granted);
        status = reel_commands_apply(commands);
        test_heap_stop_failing(&trial->world.heap);
    }
    ASSERT_OK(status);
    reel_commands_destroy(commands);
}

/* One for each matching allocation that has rows. */
static size_t list_runs(const reel_query *query, reel_run *runs)
{
    size_t count = 0;
    for (size_t match = 0; match < query->matches.count; match++) {
        const reel_archetype_data *archetype = query->matches.items[match];
        for (size_t at = 0; at < archetype->allocations.count; at++) {
            reel_allocation *allocation = archetype->allocations.items[at];
            if (allocation->size > 0)
                runs[count++] = (reel_run){allocation, 0, allocation->size};
        }
    }
    return count;
}

static void run_under_pin(subject *subject)
{
    trial *trial = &subject->trial;
    reel_query *query =
        reel_entity_group_query(trial->groups[test_random_below(&trial->random, GROUP_COUNT)]);
    reel_run runs[MODEL_SIZE];
    reel_entity rows[MODEL_SIZE];
    const size_t run_count = list_runs(query, runs);
    for (size_t at = 0, row = 0; at < run_count; row += runs[at++].count)
        memcpy(rows + row, runs[at].allocation->entities, runs[at].count * sizeof *rows);

    const reel_pin pin = reel_pin_begin(query);
    take_deferred_steps(trial);
    assert_invariants(trial->world.manager);
    for (size_t at = 0, row = 0; at < run_count; row += runs[at++].count)
        EXPECT(!memcmp(rows + row, runs[at].allocation->entities, runs[at].count * sizeof *rows));

    if (trial->is_starved)
        test_heap_fail_from(&trial->world.heap, 0);
    reel_status status = reel_pin_end(pin);
    for (size_t granted = 1; status == REEL_ERROR_MEMORY; granted++) {
        test_heap_fail_from(&trial->world.heap, granted);
        status = reel_waiting_apply(trial->world.manager);
    }
    test_heap_stop_failing(&trial->world.heap);
    ASSERT_OK(status);

    /* An entity that died before its changes had their turn was rightly not gathered. */
    clear_collectors(subject);
}

static void run(subject *subject, int steps)
{
    trial *trial = &subject->trial;
    for (int step = 0; step < steps; step++) {
        const uint32_t choice = test_random_below(&trial->random, 100);
        if (choice < 4)
            run_commands(trial);
        else if (choice < 8)
            run_under_pin(subject);
        else if (choice < 25)
            clear_collectors(subject);
        else
            trial_step(trial);
        compare(trial);
    }
}

TEST_LOOP(the_manager_agrees_with_the_model, 8 * 3)
{
    subject *subject = open_subject(iteration % 8 + iteration / 8 * VARIANTS);
    run(subject, STEPS);
    close_subject(subject);
}

TEST_LOOP(a_failed_allocation_changes_nothing, 4 * 3)
{
    subject *subject = open_subject(iteration % 4 + 12 + iteration / 4 * VARIANTS);
    subject->trial.is_starved = true;
    run(subject, STARVED_STEPS);
    ck_assert_uint_gt(subject->trial.world.heap.failures, STARVED_STEPS / 2);
    close_subject(subject);
}

/* Does something at random to the entity that it hears of, or to a relative. */
static void meddle(void *context, reel_manager *manager, const reel_change *change)
{
    trial *trial = context;
    test_random *random = &trial->random;
    if (!test_random_chance(random, 6))
        return;
    const reel_entity parent = reel_entity_parent(manager, change->entity);
    const reel_entity entity = test_random_chance(random, 30) ? parent : change->entity;
    const kind kind = test_random_below(random, UNIQUE);
    const reel_component component = trial->world.components[kind];
    const reel_status expected = reel_entity_is_alive(manager, entity) ? REEL_OK : REEL_ERROR_STALE;
    const uint32_t choice = test_random_below(random, 8);
    if (choice == 0)
        ASSERT_STATUS(reel_entity_destroy(manager, entity, REEL_BOTH), expected);
    else if (choice == 1)
        ASSERT_STATUS(reel_entity_remove(manager, entity, component, REEL_BOTH), expected);
    else if (choice == 2)
        ASSERT_OK(reel_manager_compact(manager));
    else if (choice == 3 && expected == REEL_OK)
        spawn(&trial->world, BIT(kind), entity);
    else
        ASSERT_STATUS(set_number(&trial->world, entity, kind, (int32_t)choice), expected);
}

TEST_LOOP(observers_that_meddle_still_hear_a_consistent_story, 4)
{
    subject *subject = open_subject(23 + 4 * iteration + iteration % 3 * VARIANTS);
    world *world = &subject->trial.world;
    subject->mirror.checks_values = false;
    reel_observer_desc desc = reel_observer_defaults();
    desc.kinds = REEL_GROUP_CREATED - 1;
    desc.notify = meddle;
    desc.context = &subject->trial;
    ASSERT_OK(reel_observer_add(world->manager, &desc, NULL));

    reel_entity recent[16] = {{0}};
    for (size_t step = 0; step < STEPS; step++) {
        const reel_entity other = recent[test_random_below(&subject->trial.random, 16)];
        const bool is_alive = reel_entity_is_alive(world->manager, other);
        if (stats_of(world).entities > MODEL_SIZE)
            ASSERT_OK(reel_manager_reset(world->manager));
        else if (is_alive && step % 5 == 0)
            ASSERT_OK(reel_entity_destroy(world->manager, other, REEL_BOTH));
        else
            recent[step % 16] =
                spawn(world, BIT(SMALL) | BIT(OWNED), is_alive ? other : REEL_NO_ENTITY);
        assert_invariants(world->manager);
        assert_mirrored(&subject->mirror);
    }
    close_subject(subject);
}
