#include "tests/runner/world.h"

#include <sched.h>
#include <stdarg.h>
#include <stdio.h>

static reel_nanoseconds read_clock(void *context)
{
    world *w = context;
    return (reel_nanoseconds)ck_pr_load_64((const uint64_t *)&w->now);
}

void world_spend(world *w, reel_nanoseconds time)
{
    ck_pr_add_64((uint64_t *)&w->now, (uint64_t)time);
}

reel_runner_desc world_runner_desc(world *w, uint32_t threads)
{
    reel_runner_desc desc = reel_runner_defaults();
    desc.clock = (reel_clock){read_clock, w};
    desc.threads = threads;
    desc.wake_threshold = 0;
    return desc;
}

reel_component world_component(world *w, const char *name, size_t size, reel_storage storage)
{
    reel_component_desc desc = reel_component_defaults();
    desc.name = name;
    desc.value_size = size;
    desc.storage = storage;
    reel_component component;
    ASSERT_OK(reel_component_register(w->manager, &desc, &component));
    return component;
}

void world_open_with(world *w, const reel_runner_desc *desc)
{
    memset(w, 0, sizeof *w);
    reel_manager_desc manager = reel_manager_defaults();
    manager.allocator = test_heap_allocator(&w->heap);
    ASSERT_OK(reel_linker_create(&manager, &w->linker, NULL));
    ASSERT_OK(reel_runner_create(w->linker, desc, &w->runner, NULL));
    w->manager = reel_linker_manager(w->linker);
    w->a = world_component(w, "a", sizeof(int32_t), REEL_STORAGE_COLUMN);
    w->b = world_component(w, "b", sizeof(int32_t), REEL_STORAGE_COLUMN);
    w->c = world_component(w, "c", sizeof(int32_t), REEL_STORAGE_COLUMN);
    w->tag = world_component(w, "tag", 0, REEL_STORAGE_COLUMN);
}

void world_open(world *w, uint32_t threads)
{
    const reel_runner_desc desc = world_runner_desc(w, threads);
    world_open_with(w, &desc);
}

void world_close(world *w)
{
    reel_runner_destroy(w->runner);
    reel_linker_destroy(w->linker);
    ASSERT_NO_LEAKS(&w->heap);
}

void world_spawn(world *w, reel_component_mask mask, size_t count, reel_entity *entities)
{
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = mask;
    reel_archetype archetype;
    ASSERT_OK(reel_archetype_register(w->manager, &desc, &archetype));
    ASSERT_OK(reel_entities_create(w->manager, archetype, REEL_NO_ENTITY, count, entities));
}

int32_t world_get(const world *w, reel_entity entity, reel_component component)
{
    const int32_t *value = reel_entity_get(w->manager, entity, component);
    if (!value)
        ck_abort_msg("entity %u lacks component %u", entity.index, component.id);
    return *value;
}

void world_set(world *w, reel_entity entity, reel_component component, int32_t value)
{
    ASSERT_OK(reel_entity_set(w->manager, entity, component, &value));
}

size_t world_count(world *w, reel_component component)
{
    reel_entity_group *group = NULL;
    const reel_matcher matcher = {.all = REEL_COMPONENTS(component)};
    ASSERT_OK(reel_entity_group_get(w->manager, &matcher, &group));
    return reel_entity_group_count(group);
}

reel_system_desc world_system(world *w, const char *name,
                              void (*run)(reel_context *, const reel_view *))
{
    reel_system_desc desc = reel_system_defaults();
    desc.name = name;
    desc.run = run;
    desc.user = w;
    return desc;
}

reel_status world_add(world *w, reel_system_desc desc, const reel_query_term *terms, size_t count)
{
    reel_query_desc query = reel_query_defaults();
    query.terms = terms;
    query.term_count = count;
    desc.queries = &query;
    desc.query_count = count > 0;
    return reel_linker_add_system(w->linker, &desc);
}

void world_pass(world *w, const char *name)
{
    ASSERT_OK(reel_runner_queue_pass(w->runner, name, 1));
    ASSERT_OK(reel_runner_flush(w->runner, REEL_NO_BUDGET));
}

reel_unit_kind world_kind(world *w, reel_unit_kind_desc desc)
{
    desc.size = sizeof desc;
    desc.user = desc.user ? desc.user : w;
    reel_unit_kind kind;
    ASSERT_OK(reel_runner_add_kind(w->runner, &desc, &kind));
    return kind;
}

reel_unit world_unit(world *w, reel_unit_kind kind, const reel_entity *rows, size_t count,
                     reel_nanoseconds cost)
{
    reel_unit unit;
    ASSERT_OK(reel_unit_create(w->runner, kind, count > 0 ? rows[0] : REEL_NO_ENTITY, &unit));
    reel_work_desc work = reel_work_defaults();
    work.rows = rows;
    work.row_count = count;
    work.cost = cost;
    ASSERT_OK(reel_unit_set_work(w->runner, unit, &work));
    return unit;
}

reel_unit_state world_state(world *w, reel_unit unit)
{
    reel_unit_state state = REEL_UNIT_IDLE;
    ASSERT_OK(reel_unit_get_state(w->runner, unit, &state, NULL));
    return state;
}

void world_queue(world *w, reel_unit unit, bool prepare)
{
    ASSERT_OK(reel_runner_queue_units(w->runner, &unit, 1, prepare));
}

static bool append(void *context, const char *bytes, size_t size)
{
    text *out = context;
    if (size >= sizeof out->bytes - out->size)
        return false;
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
    out->bytes[out->size] = '\0';
    return true;
}

reel_writer text_writer(text *out)
{
    return (reel_writer){append, out};
}

void world_note(world *w, const char *format, ...)
{
    char word[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(word, sizeof word, format, arguments);
    va_end(arguments);
    ck_assert(append(&w->log, " ", w->log.size > 0) && append(&w->log, word, strlen(word)));
}

void meet(int *arrived, int count)
{
    ck_pr_inc_int(arrived);
    while (ck_pr_load_int(arrived) < count)
        sched_yield();
}
