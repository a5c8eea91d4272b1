/* A farm, with nothing but the entity manager and the runner. A crop grows while it is wet, waits
 * for the well when it is dry, and is harvested some days after it ripens. Its state is a tag, so
 * each system sees only the crops that concern it, and commands swap the tags. */
#include <reel/runner.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DAYS = 40,
    BUCKETS_A_DAY = 250
};

typedef struct species {
    float thirst; /* moisture used in a day */
    float days_to_ripen;
} species;

typedef struct crop {
    float moisture, days_grown;
} crop;

typedef struct stores {
    int buckets, harvested;
} stores;

static reel_linker *linker;
static reel_manager *manager;
static reel_component kind, growth, timer, wet, dry, ripe;

/* A macro, so that the message is asked for only after the call has failed. */
#define CHECK(call, message)                  \
    do {                                      \
        if ((call) != REEL_OK) {              \
            fprintf(stderr, "%s\n", message); \
            exit(1);                          \
        }                                     \
    } while (0)

static void swap(reel_context *context, reel_entity entity, reel_component from, reel_component to)
{
    reel_commands *commands = reel_context_commands(context);
    CHECK(reel_commands_swap(commands, entity, from, to), reel_commands_message(commands));
}

/* Runs on any thread. All rows of a view share one species. */
static void grow(reel_context *context, const reel_view *view)
{
    crop *crops = reel_view_write(view, 0);
    const species *plant = reel_view_read(view, 2);
    for (uint32_t row = 0; row < view->count; row++) {
        crops[row].days_grown += (float)context->step;
        crops[row].moisture -= plant->thirst * (float)context->step;
        if (crops[row].days_grown >= plant->days_to_ripen)
            swap(context, view->entities[row], wet, ripe);
        else if (crops[row].moisture <= 0)
            swap(context, view->entities[row], wet, dry);
    }
}

static void water(reel_context *context, const reel_view *view)
{
    stores *farm = reel_context_write_resource(context, "stores");
    crop *crops = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count && farm->buckets > 0; row++) {
        farm->buckets--;
        crops[row].moisture = 1;
        swap(context, view->entities[row], dry, wet);
    }
}

/* A crop is picked after three days, and its plot is sown again. */
static void harvest(reel_context *context, const reel_view *view)
{
    stores *farm = reel_context_write_resource(context, "stores");
    crop *crops = reel_view_write(view, 0);
    float *days_ripe = reel_view_write(view, 2);
    for (uint32_t row = 0; row < view->count; row++) {
        days_ripe[row] += (float)context->step;
        if (days_ripe[row] < 3)
            continue;
        farm->harvested++;
        days_ripe[row] = 0;
        crops[row] = (crop){0};
        swap(context, view->entities[row], ripe, dry);
    }
}

static reel_component add_component(const char *name, size_t size, reel_storage storage)
{
    reel_component_desc desc = reel_component_defaults();
    desc.name = name;
    desc.value_size = size;
    desc.storage = storage;
    reel_component component;
    CHECK(reel_component_register(manager, &desc, &component), reel_manager_message(manager));
    return component;
}

/* Each system writes the crops that are in one state, and has one more term of its own. */
static void add_system(const char *name, void (*run)(reel_context *, const reel_view *),
                       reel_component state, reel_query_term more, bool uses_stores)
{
    const reel_query_term terms[] = {
        {growth, REEL_WRITE, REEL_ALL}, {state, REEL_READ, REEL_ALL}, more};
    reel_query_desc query = reel_query_defaults();
    query.terms = terms;
    query.term_count = 3;
    reel_system_desc system = reel_system_defaults();
    system.name = name;
    system.run = run;
    system.queries = &query;
    system.query_count = 1;
    system.resources = &(reel_resource_use){"stores", REEL_WRITE};
    system.resource_count = uses_stores;
    CHECK(reel_linker_add_system(linker, &system), reel_linker_message(linker));
}

static reel_trait add_trait(const char *name, const reel_component_value *values, size_t count)
{
    reel_trait_desc desc = reel_trait_defaults();
    desc.name = name;
    desc.values = values;
    desc.value_count = count;
    reel_trait trait;
    CHECK(reel_trait_register(manager, &desc, &trait), reel_manager_message(manager));
    return trait;
}

static void sow(const char *name, species plant, size_t count)
{
    const reel_trait traits[] = {reel_trait_find(manager, "seed"),
                                 add_trait(name, &(reel_component_value){kind, &plant}, 1)};
    reel_template seedling;
    CHECK(reel_template_register(manager, traits, 2, &seedling), reel_manager_message(manager));
    CHECK(reel_template_spawn(manager, seedling, REEL_NO_ENTITY, count, NULL),
          reel_manager_message(manager));
}

int main(void)
{
    reel_error error;
    CHECK(reel_linker_create(NULL, &linker, &error), error.message);
    manager = reel_linker_manager(linker);
    kind = add_component("species", sizeof(species), REEL_STORAGE_SHARED_CONST);
    growth = add_component("crop", sizeof(crop), REEL_STORAGE_COLUMN);
    timer = add_component("harvest timer", sizeof(float), REEL_STORAGE_COLUMN);
    wet = add_component("wet", 0, REEL_STORAGE_COLUMN);
    dry = add_component("dry", 0, REEL_STORAGE_COLUMN);
    ripe = add_component("ripe", 0, REEL_STORAGE_COLUMN);

    stores farm = {0};
    CHECK(reel_linker_add_resource(linker, "stores", &farm), reel_linker_message(linker));
    add_system("water", water, dry, (reel_query_term){kind, REEL_READ, REEL_ALL}, true);
    add_system("grow", grow, wet, (reel_query_term){kind, REEL_READ, REEL_ALL}, false);
    add_system("harvest", harvest, ripe, (reel_query_term){timer, REEL_WRITE, REEL_ALL}, true);

    add_trait("seed", (reel_component_value[]){{growth, NULL}, {timer, NULL}, {dry, NULL}}, 3);
    sow("wheat", (species){.thirst = 0.125F, .days_to_ripen = 12}, 1000);
    sow("lettuce", (species){.thirst = 0.5F, .days_to_ripen = 5}, 300);

    reel_runner_desc desc = reel_runner_defaults();
    desc.threads = 2;
    reel_runner *runner;
    CHECK(reel_runner_create(linker, &desc, &runner, &error), error.message);
    for (int day = 1; day <= DAYS; day++) {
        farm.buckets = BUCKETS_A_DAY;
        CHECK(reel_runner_queue_pass(runner, NULL, 1), reel_runner_message(runner));
        CHECK(reel_runner_flush(runner, REEL_NO_BUDGET), reel_runner_message(runner));
        if (day % 5 == 0)
            printf("day %2d: %3d buckets drawn, %4d crops harvested so far\n", day,
                   BUCKETS_A_DAY - farm.buckets, farm.harvested);
    }
    reel_runner_destroy(runner);
    reel_linker_destroy(linker);
    return 0;
}
