#include "tests/lib/model/trial.h"

/* Makes a call and expects a status. A starved trial first sees it fail at each allocation. */
#define ATTEMPT(trial, call, expected)                                 \
    for (size_t granted = 0; begin_attempt(trial, granted); granted++) \
        if (end_attempt(trial, call, expected))                        \
    break

static bool begin_attempt(trial *trial, size_t granted)
{
    if (trial->is_starved && !trial->is_deferring)
        test_heap_fail_from(&trial->world.heap, granted / 2);
    return true;
}

static bool end_attempt(trial *trial, reel_status status, reel_status expected)
{
    test_heap_stop_failing(&trial->world.heap);
    if (status != REEL_ERROR_MEMORY || !trial->is_starved) {
        ASSERT_STATUS(status, expected);
        return true;
    }
    ASSERT_MESSAGE(&trial->world, "world: out of memory");
    trial->after_failure(trial);
    return false;
}

static uint32_t below(trial *trial, uint32_t bound)
{
    return test_random_below(&trial->random, bound);
}

static reel_entity handle_of(const trial *trial, int entity)
{
    return entity == NOBODY ? REEL_NO_ENTITY : trial->model.entities[entity].handle;
}

/* A live entity; there must be one. */
static int pick(trial *trial)
{
    int entity;
    do
        entity = (int)below(trial, MODEL_SIZE);
    while (!trial->model.entities[entity].is_alive);
    return entity;
}

static kind pick_kind(trial *trial)
{
    kind kind;
    do
        kind = below(trial, MODEL_KINDS);
    while (trial->is_deferring && (kind == UNIQUE || kind == KEY));
    return kind;
}

static uint32_t pick_bits(trial *trial, uint32_t most)
{
    uint32_t bits = 0;
    for (uint32_t count = below(trial, most + 1); count > 0; count--)
        bits |= BIT(pick_kind(trial));
    return bits;
}

static reel_recursion pick_recursion(trial *trial)
{
    return below(trial, 3) > 0 ? REEL_THIS : (reel_recursion)(REEL_CHILDREN + below(trial, 2));
}

static void create(trial *trial)
{
    model *model = &trial->model;
    const size_t count = below(trial, 2) ? 1 : 1 + below(trial, 12);
    const uint32_t bits = below(trial, 2) ? BIT(SMALL) | BIT(OWNED) : pick_bits(trial, 4);
    const int parent = model_count(model, 0) > 0 && below(trial, 3) ? pick(trial) : NOBODY;
    if (trial->commands || model_count(model, 0) + count > MODEL_SIZE)
        return;
    const bool repeats = (bits & BIT(UNIQUE)) && model_count(model, BIT(UNIQUE)) + count > 1;
    reel_manager *manager = trial->world.manager;
    reel_archetype_desc desc = reel_archetype_defaults();
    desc.components = mask_of(&trial->world, bits);
    reel_archetype archetype;
    ATTEMPT(trial, reel_archetype_register(manager, &desc, &archetype), REEL_OK);

    reel_entity made[MODEL_SIZE];
    const reel_entity above = handle_of(trial, parent);
    ATTEMPT(trial,
            count == 1 ? reel_entity_create(manager, archetype, above, made)
                       : reel_entities_create(manager, archetype, above, count, made),
            repeats ? REEL_ERROR_DUPLICATE : REEL_OK);
    for (size_t at = 0; !repeats && at < count; at++)
        model_create(model, made[at], bits, NULL, parent);
}

static void model_duplicate(trial *trial, int original, reel_entity handle, int parent,
                            bool is_deep)
{
    model *model = &trial->model;
    const model_entity *from = &model->entities[original];
    const int duplicate = model_create(model, handle, from->bits, from->numbers, parent);
    handle = reel_entity_first_child(trial->world.manager, handle);
    for (int child = model_next_child(model, original, NOBODY); is_deep && child != NOBODY;
         child = model_next_child(model, original, child)) {
        model_duplicate(trial, child, handle, duplicate, true);
        handle = reel_entity_next_sibling(trial->world.manager, handle);
    }
}

static void duplicate(trial *trial)
{
    const model *model = &trial->model;
    const int entity = pick(trial);
    const reel_recursion recursion = below(trial, 2) ? REEL_THIS : REEL_BOTH;
    model_set set = {0};
    model_select(model, entity, recursion, &set);
    size_t count = 0;
    uint32_t bits = 0;
    for (int at = 0; at < MODEL_SIZE; at++) {
        count += set.has[at];
        bits |= set.has[at] ? model->entities[at].bits : 0;
    }
    if (trial->is_deferring || model_count(model, 0) + count > MODEL_SIZE)
        return;
    const bool repeats = bits & (BIT(UNIQUE) | (model->has_primary_index ? BIT(KEY) : 0));
    reel_entity made = {0};
    ATTEMPT(trial,
            reel_entity_duplicate(trial->world.manager, handle_of(trial, entity), recursion, &made),
            repeats ? REEL_ERROR_DUPLICATE : REEL_OK);
    if (!repeats)
        model_duplicate(trial, entity, made, model->entities[entity].parent,
                        recursion == REEL_BOTH);
}

static void destroy(trial *trial)
{
    const reel_recursion recursion = pick_recursion(trial);
    const size_t count = trial->commands || below(trial, 4) ? 1 : 4;
    reel_entity list[4];
    model_set set = {0};
    for (size_t at = 0; at < count; at++) {
        const int entity = pick(trial);
        list[at] = handle_of(trial, entity);
        model_select(&trial->model, entity, recursion, &set);
    }
    reel_manager *manager = trial->world.manager;
    ATTEMPT(trial,
            trial->commands ? reel_commands_destroy_entity(trial->commands, list[0], recursion)
            : count == 1    ? reel_entity_destroy(manager, list[0], recursion)
                            : reel_entities_destroy(manager, list, count, recursion),
            REEL_OK);
    model_destroy(&trial->model, &set);
}

static void reparent(trial *trial)
{
    const int entity = pick(trial);
    const int parent = below(trial, 5) ? pick(trial) : NOBODY;
    const bool is_cycle = model_is_under(&trial->model, parent, entity);
    const reel_entity child = handle_of(trial, entity);
    if (is_cycle && trial->commands)
        return;
    ATTEMPT(trial,
            trial->commands
                ? reel_commands_set_parent(trial->commands, child, handle_of(trial, parent))
                : reel_entity_set_parent(trial->world.manager, child, handle_of(trial, parent)),
            is_cycle ? REEL_ERROR_CYCLE : REEL_OK);
    if (!is_cycle)
        model_set_parent(&trial->model, entity, parent);
}

/* Makes a call that should have the effect of an edit on a set of entities. */
#define ATTEMPT_EDIT(trial, call, set, edit)                                       \
    do {                                                                           \
        const reel_status expected = model_check_edit(&(trial)->model, set, edit); \
        ATTEMPT(trial, call, expected);                                            \
        if (expected == REEL_OK)                                                   \
            model_apply_edit(&(trial)->model, set, edit);                          \
    } while (0)

static reel_entity pick_subtree(trial *trial, reel_recursion recursion, model_set *set)
{
    const int entity = pick(trial);
    model_select(&trial->model, entity, recursion, set);
    return handle_of(trial, entity);
}

static void add_or_remove(trial *trial)
{
    const reel_recursion recursion = pick_recursion(trial);
    model_set set = {0};
    const reel_entity entity = pick_subtree(trial, recursion, &set);
    const kind kind = pick_kind(trial);
    const reel_component component = trial->world.components[kind];
    reel_manager *manager = trial->world.manager;
    reel_commands *commands = trial->commands;
    if (below(trial, 3) == 0)
        ATTEMPT_EDIT(trial,
                     commands ? reel_commands_add(commands, entity, component, recursion)
                              : reel_entity_add(manager, entity, component, recursion),
                     &set, &(model_edit){.add = BIT(kind)});
    else if (commands || below(trial, 8) > 0)
        ATTEMPT_EDIT(trial,
                     commands ? reel_commands_remove(commands, entity, component, recursion)
                              : reel_entity_remove(manager, entity, component, recursion),
                     &set, &(model_edit){.remove = BIT(kind)});
    else
        ATTEMPT_EDIT(trial, reel_entity_remove_all(manager, entity, recursion), &set,
                     &(model_edit){.remove = UINT32_MAX});
}

static void change(trial *trial)
{
    const reel_recursion recursion = trial->commands ? REEL_THIS : pick_recursion(trial);
    model_set set = {0};
    const reel_entity entity = pick_subtree(trial, recursion, &set);
    model_edit edit = {.add = BIT(pick_kind(trial))};
    edit.remove = BIT(pick_kind(trial)) | (trial->commands ? 0 : pick_bits(trial, 1));
    const reel_component_mask add = mask_of(&trial->world, edit.add);
    const reel_component_mask remove = mask_of(&trial->world, edit.remove);
    ATTEMPT_EDIT(
        trial,
        trial->commands
            ? reel_commands_swap(trial->commands, entity, remove.components[0], add.components[0])
            : reel_entity_change(trial->world.manager, entity, add, remove, recursion),
        &set, &edit);
}

static void set_values(trial *trial)
{
    const bool is_single = trial->commands || below(trial, 3) > 0;
    const reel_recursion recursion = is_single ? REEL_THIS : pick_recursion(trial);
    model_set set = {0};
    const reel_entity entity = pick_subtree(trial, recursion, &set);
    model_edit edit = {.set = is_single ? BIT(pick_kind(trial)) : pick_bits(trial, 3)};
    any_value rooms[MODEL_KINDS];
    reel_component_value values[MODEL_KINDS] = {0};
    size_t count = 0;
    for (kind kind = 0; kind < (int)MODEL_KINDS; kind++) {
        if (!(edit.set & BIT(kind)))
            continue;
        const int32_t number = (int32_t)below(trial, kind == KEY ? KEY_RANGE : SMALL_RANGE) - 1;
        edit.numbers[kind] = number;
        values[count++] = (reel_component_value){
            trial->world.components[kind],
            number == DEFAULT_VALUE ? NULL : make_value(kind, number, &rooms[kind])};
    }
    reel_manager *manager = trial->world.manager;
    ATTEMPT_EDIT(trial,
                 trial->commands
                     ? reel_commands_set(trial->commands, entity, values->component, values->value)
                 : is_single ? reel_entity_set(manager, entity, values->component, values->value)
                             : reel_entity_set_values(manager, entity, values, count, recursion),
                 &set, &edit);
}

static void copy(trial *trial)
{
    if (trial->is_deferring)
        return;
    const reel_recursion recursion = pick_recursion(trial);
    model_set set = {0};
    const reel_entity entity = pick_subtree(trial, recursion, &set);
    const model_entity source = trial->model.entities[pick(trial)];
    model_edit edit = {.set = source.bits & ~pick_bits(trial, 6)};
    memcpy(edit.numbers, source.numbers, sizeof edit.numbers);
    ATTEMPT_EDIT(trial,
                 reel_entity_copy(trial->world.manager, entity, source.handle,
                                  mask_of(&trial->world, edit.set), recursion),
                 &set, &edit);
}

static void change_group(trial *trial)
{
    if (trial->is_deferring)
        return;
    const size_t group = below(trial, GROUP_COUNT);
    reel_query *query = reel_entity_group_query(trial->groups[group]);
    model_set set = {0};
    for (int at = 0; at < MODEL_SIZE; at++)
        set.has[at] = trial->model.entities[at].is_alive &&
                      model_matches(group, trial->model.entities[at].bits);
    if (below(trial, 12) == 0) {
        ATTEMPT(trial, reel_query_destroy_entities(query, REEL_THIS), REEL_OK);
        model_destroy(&trial->model, &set);
        return;
    }
    const uint32_t allowed = below(trial, 2) ? BIT(RED) | BIT(BLUE) : UINT32_MAX;
    model_edit edit = {.add = pick_bits(trial, 3) & allowed};
    edit.remove = pick_bits(trial, 6) & allowed;
    const reel_component_mask add = mask_of(&trial->world, edit.add);
    const reel_component_mask remove = mask_of(&trial->world, edit.remove);
    reel_entity list[MODEL_SIZE + 1];
    size_t count = reel_entity_group_entities(trial->groups[group], list, MODEL_SIZE);
    if (count > 0)
        list[count++] = list[0];
    const bool by_list = below(trial, 2);
    ATTEMPT_EDIT(trial,
                 by_list ? reel_entities_change(trial->world.manager, list, count, add, remove)
                         : reel_query_change(query, add, remove),
                 &set, &edit);
}

static void fill_column(void *context, const reel_view *view)
{
    int32_t *numbers = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        numbers[row] = *(const int32_t *)context;
}

static void write_in_place(trial *trial)
{
    if (trial->is_deferring)
        return;
    model_edit edit = {.set = BIT(SMALL), .numbers[SMALL] = (int32_t)below(trial, SMALL_RANGE)};
    const bool is_whole = below(trial, 4) == 0;
    model_set set = {0};
    for (int at = 0; at < MODEL_SIZE; at++) {
        const model_entity *entity = &trial->model.entities[at];
        set.has[at] =
            entity->is_alive && (entity->bits & BIT(SMALL)) && (is_whole || below(trial, 8) == 0);
        if (set.has[at] && !is_whole)
            *(int32_t *)reel_entity_get_mut(trial->world.manager, entity->handle,
                                            trial->world.components[SMALL]) = edit.numbers[SMALL];
    }
    if (is_whole)
        ASSERT_OK(reel_query_each(trial->writer, fill_column, &edit.numbers[SMALL]));
    model_apply_edit(&trial->model, &set, &edit);
}

static void tidy(trial *trial)
{
    ATTEMPT(trial, reel_manager_compact(trial->world.manager), REEL_OK);
    if (below(trial, 2))
        ATTEMPT(trial, reel_manager_clear_pools(trial->world.manager), REEL_OK);
}

void trial_step(trial *trial)
{
    static void (*const operations[])(struct trial *) = {
        create, create, duplicate,  destroy,    destroy, reparent,     add_or_remove, add_or_remove,
        change, change, set_values, set_values, copy,    change_group, write_in_place};
    if (model_count(&trial->model, 0) == 0)
        create(trial);
    else if (below(trial, 40) == 0)
        tidy(trial);
    else
        operations[below(trial, COUNT_OF(operations))](trial);
}
