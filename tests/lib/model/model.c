#include "tests/lib/model/model.h"

const model_matcher model_matchers[GROUP_COUNT] = {
    {BIT(SMALL), 0, 0},
    {BIT(OWNED), BIT(RED) | BIT(TRIPLE), 0},
    {0, BIT(CONSTANT) | BIT(SMALL), BIT(BLUE)},
    {0, 0, BIT(RED)},
};

const uint32_t model_triggers[GROUP_COUNT] = {
    REEL_GROUP_UPDATED,
    REEL_GROUP_ADDED | REEL_GROUP_UPDATED,
    REEL_GROUP_REMOVED | REEL_GROUP_UPDATED,
    REEL_GROUP_ADDED | REEL_GROUP_REMOVED,
};

bool model_matches(size_t group, uint32_t bits)
{
    const model_matcher *matcher = &model_matchers[group];
    return (bits & matcher->all) == matcher->all && (matcher->any == 0 || (bits & matcher->any)) &&
           !(bits & matcher->none);
}

bool model_is_under(const model *model, int entity, int root)
{
    while (entity != NOBODY && entity != root)
        entity = model->entities[entity].parent;
    return entity == root;
}

size_t model_count(const model *model, uint32_t bits)
{
    size_t count = 0;
    for (int at = 0; at < MODEL_SIZE; at++)
        count += model->entities[at].is_alive && (model->entities[at].bits & bits) == bits;
    return count;
}

int model_next_child(const model *model, int parent, int previous)
{
    const uint64_t after = previous == NOBODY ? 0 : model->entities[previous].adopted;
    int next = NOBODY;
    for (int at = 0; at < MODEL_SIZE; at++) {
        const model_entity *child = &model->entities[at];
        if (child->is_alive && child->parent == parent && child->adopted > after &&
            (next == NOBODY || child->adopted < model->entities[next].adopted))
            next = at;
    }
    return next;
}

void model_select(const model *model, int root, reel_recursion recursion, model_set *set)
{
    for (int at = 0; at < MODEL_SIZE; at++)
        if (model->entities[at].is_alive && model_is_under(model, at, root))
            set->has[at] |= (recursion & (at == root ? REEL_THIS : REEL_CHILDREN)) != 0;
}

static void gather(model *model, size_t group, reel_entity handle)
{
    for (size_t at = 0; at < model->gathered_count[group]; at++)
        if (reel_entity_equal(model->gathered[group][at], handle))
            return;
    EXPECT(model->gathered_count[group] < MOST_GATHERED);
    model->gathered[group][model->gathered_count[group]++] = handle;
}

static void note_change(model *model, const model_entity *before, const model_entity *after,
                        uint32_t replaced)
{
    for (size_t group = 0; group < GROUP_COUNT; group++) {
        const bool was_in = before->is_alive && model_matches(group, before->bits);
        const bool is_in = after->is_alive && model_matches(group, after->bits);
        const uint32_t followed = model_matchers[group].all | model_matchers[group].any;
        const uint32_t kinds = (!was_in && is_in ? REEL_GROUP_ADDED : 0U) |
                               (was_in && !is_in ? REEL_GROUP_REMOVED : 0U) |
                               (was_in && is_in && (replaced & followed) ? REEL_GROUP_UPDATED : 0U);
        if (kinds & model_triggers[group])
            gather(model, group, after->handle);
    }
}

void model_set_parent(model *model, int entity, int parent)
{
    model->entities[entity].parent = parent;
    model->entities[entity].adopted = ++model->adoptions;
}

int model_create(model *model, reel_entity handle, uint32_t bits, const int32_t *numbers,
                 int parent)
{
    int at = 0;
    while (model->entities[at].is_alive)
        at++;
    for (int other = 0; other < MODEL_SIZE; other++)
        EXPECT(!reel_entity_equal(model->entities[other].handle, handle));
    model_entity *entity = &model->entities[at];
    *entity = (model_entity){.handle = handle, .is_alive = true, .bits = bits};
    if (numbers)
        memcpy(entity->numbers, numbers, sizeof entity->numbers);
    model_set_parent(model, at, parent);
    note_change(model, &(model_entity){0}, entity, 0);
    return at;
}

void model_destroy(model *model, const model_set *set)
{
    for (int at = 0; at < MODEL_SIZE; at++) {
        model_entity *entity = &model->entities[at];
        const model_entity before = *entity;
        if (set->has[at] ||
            (entity->is_alive && entity->parent != NOBODY && set->has[entity->parent]))
            entity->parent = NOBODY;
        entity->is_alive &= !set->has[at];
        note_change(model, &before, entity, 0);
    }
}

reel_status model_check_edit(const model *model, const model_set *set, const model_edit *edit)
{
    size_t selected = 0;
    size_t unique_holders = 0;
    size_t unique_gainers = 0;
    size_t key_holders = 0;
    for (int at = 0; at < MODEL_SIZE; at++) {
        const model_entity *entity = &model->entities[at];
        const uint32_t bits = entity->is_alive ? entity->bits : 0;
        selected += set->has[at];
        unique_holders += (bits & BIT(UNIQUE)) != 0;
        unique_gainers += set->has[at] && !(bits & BIT(UNIQUE));
        key_holders +=
            !set->has[at] && (bits & BIT(KEY)) && entity->numbers[KEY] == edit->numbers[KEY];
    }
    const bool repeats_unique =
        ((edit->add | edit->set) & BIT(UNIQUE)) && unique_holders + unique_gainers > 1;
    const bool repeats_key = model->has_primary_index && (edit->set & BIT(KEY)) &&
                             edit->numbers[KEY] != DEFAULT_VALUE && selected > 0 &&
                             selected + key_holders > 1;
    return repeats_unique || repeats_key ? REEL_ERROR_DUPLICATE : REEL_OK;
}

void model_apply_edit(model *model, const model_set *set, const model_edit *edit)
{
    for (int at = 0; at < MODEL_SIZE; at++) {
        if (!set->has[at])
            continue;
        model_entity *entity = &model->entities[at];
        const model_entity before = *entity;
        entity->bits = (before.bits & ~edit->remove) | edit->add | edit->set;
        for (kind kind = 0; kind < (int)MODEL_KINDS; kind++) {
            if (edit->set & BIT(kind))
                entity->numbers[kind] = edit->numbers[kind] > 0 ? edit->numbers[kind] : 0;
            if (!(entity->bits & BIT(kind)))
                entity->numbers[kind] = 0;
        }
        uint32_t replaced = edit->set & before.bits & ~(BIT(RED) | BIT(BLUE));
        if (entity->numbers[CONSTANT] == before.numbers[CONSTANT])
            replaced &= ~BIT(CONSTANT);
        note_change(model, &before, entity, replaced);
    }
}

bool model_triple_key(void *context, const void *value, size_t number, reel_index_key *key)
{
    (void)context;
    if (number < 3)
        *key = (reel_index_key){(const int32_t *)value + number, sizeof(int32_t)};
    return number < 3;
}
