/* Each change must make sense after those before it, and together they must tell everything. */
#include "tests/lib/model/model.h"

static void hear_of_life(mirror *mirror, struct mirror_entity *entity, const reel_change *change)
{
    switch (change->kind) {
    case REEL_ENTITY_CREATED:
        EXPECT(!entity->is_alive);
        *entity = (struct mirror_entity){change->entity, true, .announced = entity->announced};
        mirror->created++;
        break;
    case REEL_ENTITY_DESTROYING:
        EXPECT(reel_entity_is_alive(mirror->world->manager, change->entity));
        entity->announced = change->entity;
        break;
    case REEL_ENTITY_DESTROYED:
        EXPECT(entity->is_alive && entity->bits == 0 && entity->groups == 0);
        EXPECT(entity->announced.serial >= change->entity.serial);
        entity->is_alive = false;
        break;
    default:
        EXPECT(!entity->is_alive);
        mirror->released++;
    }
}

static void hear_of_component(mirror *mirror, struct mirror_entity *entity,
                              const reel_change *change)
{
    const kind kind = kind_of(mirror->world, change->component);
    EXPECT(entity->is_alive && reel_entity_equal(entity->handle, change->entity));
    EXPECT(((entity->bits & BIT(kind)) == 0) == (change->kind == REEL_COMPONENT_ADDED));
    if (change->kind != REEL_COMPONENT_REPLACED)
        entity->bits ^= BIT(kind);
    if (!HAS_NUMBER(kind))
        return;
    if (change->kind != REEL_COMPONENT_ADDED) {
        const int32_t old = number_in(kind, change->old_value);
        EXPECT(!mirror->checks_values || old == entity->numbers[kind]);
    }
    if (change->new_value)
        entity->numbers[kind] = number_in(kind, change->new_value);
}

static void hear_of_write(mirror *mirror, const reel_change *change)
{
    const kind kind = kind_of(mirror->world, change->component);
    for (size_t at = 0; at < change->count; at++) {
        const reel_entity entity = change->entities[at];
        EXPECT(reel_entity_equal(mirror->entities[entity.index].handle, entity));
        if (HAS_NUMBER(kind) && (bits_of(mirror->world, entity) & BIT(kind)))
            mirror->entities[entity.index].numbers[kind] = get_number(mirror->world, entity, kind);
    }
}

static void hear_of_group(mirror *mirror, struct mirror_entity *entity, const reel_change *change)
{
    size_t number = 0;
    while (mirror->groups[number] != change->group)
        number++;
    EXPECT(((entity->groups & BIT(number)) == 0) == (change->kind == REEL_GROUP_ADDED));
    if (change->kind != REEL_GROUP_UPDATED)
        entity->groups ^= BIT(number);
}

static void hear(void *context, reel_manager *manager, const reel_change *change)
{
    mirror *mirror = context;
    EXPECT(!reel_manager_is_locked(manager) && change->entity.index < COUNT_OF(mirror->entities));
    struct mirror_entity *entity = &mirror->entities[change->entity.index];
    if (change->group)
        hear_of_group(mirror, entity, change);
    else if (change->kind == REEL_COLUMN_WRITTEN)
        hear_of_write(mirror, change);
    else if (change->component.id != 0)
        hear_of_component(mirror, entity, change);
    else
        hear_of_life(mirror, entity, change);
}

void mirror_start(mirror *mirror, world *world, reel_entity_group *const *groups)
{
    *mirror = (struct mirror){.world = world, .groups = groups, .checks_values = true};
    reel_observer_desc desc = reel_observer_defaults();
    desc.notify = hear;
    desc.context = mirror;
    desc.kinds = REEL_GROUP_CREATED - 1;
    ASSERT_OK(reel_observer_add(world->manager, &desc, NULL));
    desc.kinds = REEL_GROUP_ADDED | REEL_GROUP_REMOVED | REEL_GROUP_UPDATED;
    for (size_t at = 0; at < GROUP_COUNT; at++) {
        desc.group = groups[at];
        ASSERT_OK(reel_observer_add(world->manager, &desc, NULL));
    }
}

void assert_mirrored(const mirror *mirror)
{
    size_t alive = 0;
    for (size_t at = 0; at < COUNT_OF(mirror->entities); at++) {
        const struct mirror_entity *entity = &mirror->entities[at];
        if (!entity->is_alive)
            continue;
        alive++;
        EXPECT(reel_entity_is_alive(mirror->world->manager, entity->handle));
        EXPECT(bits_of(mirror->world, entity->handle) == entity->bits);
        for (kind kind = 0; kind < (int)MODEL_KINDS; kind++)
            if (HAS_NUMBER(kind) && (entity->bits & BIT(kind)))
                EXPECT(get_number(mirror->world, entity->handle, kind) == entity->numbers[kind]);
        for (size_t group = 0; group < GROUP_COUNT; group++)
            EXPECT(((entity->groups & BIT(group)) != 0) == model_matches(group, entity->bits));
    }
    EXPECT(alive == stats_of(mirror->world).entities);
    EXPECT(alive == mirror->created - mirror->released);
}
