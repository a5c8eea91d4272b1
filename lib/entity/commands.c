/* Command buffers. A stand-in has serial zero, which no entity has, and its index is one more than
 * the number of the command that creates it. */
#include "lib/entity/entity.h"

typedef enum command_kind {
    CREATE,
    DESTROY,
    ADD,
    REMOVE,
    SWAP,
    SET,
    SET_PARENT
} command_kind;

typedef struct command {
    command_kind kind;
    reel_recursion recursion;
    reel_entity entity; /* For CREATE, the result. */
    reel_entity parent;
    reel_component component;
    union {
        reel_archetype archetype;
        reel_component removed;
    };
    void *value; /* In the buffer's arena. */
} command;

struct reel_commands {
    reel_manager *manager;
    const reel_allocator *allocator; /* The host's, since recording happens on any thread. */
    REEL_ARRAY(command) list;
    size_t applied;
    reel_arena values;
    /* An observer may clear or destroy the buffer that is being applied. */
    bool is_applying, is_dying;
    size_t forgotten;
    reel_reporter reporter;
};

reel_status reel_commands_create(reel_manager *manager, reel_commands **commands)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(manager, commands, "the place for the command buffer");
    *commands = reel_allocate_zeroed(&manager->desc.allocator, 1, sizeof **commands);
    if (!*commands)
        return REEL_OUT_OF_MEMORY(manager);
    (*commands)->manager = manager;
    (*commands)->reporter.name = manager->desc.name;
    (*commands)->allocator = &manager->desc.allocator;
    return REEL_OK;
}

void reel_commands_clear(reel_commands *commands)
{
    if (!commands)
        return;
    if (commands->is_applying) {
        commands->forgotten = commands->list.count;
        return;
    }
    reel_arena_clear(commands->allocator, &commands->values);
    commands->list.count = commands->applied = commands->forgotten = 0;
}

void reel_commands_destroy(reel_commands *commands)
{
    if (!commands)
        return;
    reel_commands_clear(commands);
    commands->is_dying = true;
    if (commands->is_applying)
        return;
    REEL_ARRAY_RELEASE(commands->allocator, &commands->list);
    reel_arena_release(commands->allocator, &commands->values);
    reel_release(commands->allocator, commands, sizeof *commands);
}

const char *reel_commands_message(const reel_commands *commands)
{
    return commands ? commands->reporter.error.message : "the command buffer is null";
}

size_t reel_commands_count(const reel_commands *commands)
{
    return commands->list.count;
}

static reel_status check_entity(reel_commands *commands, reel_entity entity)
{
    const uint32_t number = entity.index - 1;
    if (entity.serial != 0 ||
        (number < commands->list.count && commands->list.items[number].kind == CREATE))
        return REEL_OK;
    return REEL_REFUSE(commands, REEL_ERROR_STALE,
                       REEL_ENTITY_FORMAT " is neither an entity nor a stand-in of this buffer",
                       REEL_ENTITY_ARGUMENTS(entity));
}

static reel_status check_component(reel_commands *commands, reel_component component)
{
    if (reel_type_of(commands->manager, component))
        return REEL_OK;
    return REEL_REFUSE(commands, REEL_ERROR_STALE, "component %lu is not registered",
                       (unsigned long)component.id);
}

static reel_status check(reel_commands *commands, const command *item)
{
    if (item->recursion < REEL_THIS || item->recursion > REEL_BOTH)
        return REEL_REFUSE(commands, REEL_ERROR_ARGUMENT, "%d is not a reel_recursion",
                           (int)item->recursion);
    if (item->kind != CREATE)
        REEL_TRY(check_entity(commands, item->entity));
    else if (!reel_archetype_named(commands->manager, item->archetype))
        return REEL_REFUSE(commands, REEL_ERROR_STALE, "archetype %lu is not registered",
                           (unsigned long)item->archetype.id);
    if (reel_entity_bits(item->parent) != 0)
        REEL_TRY(check_entity(commands, item->parent));
    if (item->kind >= ADD && item->kind <= SET)
        REEL_TRY(check_component(commands, item->component));
    return item->kind == SWAP ? check_component(commands, item->removed) : REEL_OK;
}

static reel_status record(reel_commands *commands, command item)
{
    if (!commands)
        return REEL_ERROR_ARGUMENT;
    REEL_TRY(check(commands, &item));
    if (!REEL_ARRAY_PUSH(commands->allocator, &commands->list, item))
        return REEL_REFUSE(commands, REEL_ERROR_MEMORY, "out of memory for a command");
    return REEL_OK;
}

reel_status reel_commands_create_entity(reel_commands *commands, reel_archetype archetype,
                                        reel_entity parent, reel_entity *entity)
{
    REEL_TRY(
        record(commands, (command){CREATE, REEL_THIS, .parent = parent, .archetype = archetype}));
    if (entity)
        *entity = (reel_entity){(uint32_t)commands->list.count, 0};
    return REEL_OK;
}

reel_status reel_commands_destroy_entity(reel_commands *commands, reel_entity entity,
                                         reel_recursion recursion)
{
    return record(commands, (command){DESTROY, recursion, .entity = entity});
}

reel_status reel_commands_add(reel_commands *commands, reel_entity entity, reel_component component,
                              reel_recursion recursion)
{
    return record(commands, (command){ADD, recursion, .entity = entity, .component = component});
}

reel_status reel_commands_remove(reel_commands *commands, reel_entity entity,
                                 reel_component component, reel_recursion recursion)
{
    return record(commands, (command){REMOVE, recursion, .entity = entity, .component = component});
}

reel_status reel_commands_swap(reel_commands *commands, reel_entity entity, reel_component remove,
                               reel_component add)
{
    return record(commands, (command){SWAP, REEL_THIS, .entity = entity, .component = add,
                                      .removed = remove});
}

reel_status reel_commands_set_parent(reel_commands *commands, reel_entity entity,
                                     reel_entity parent)
{
    return record(commands, (command){SET_PARENT, REEL_THIS, .entity = entity, .parent = parent});
}

reel_status reel_commands_set(reel_commands *commands, reel_entity entity, reel_component component,
                              const void *value)
{
    const command item = {SET, REEL_THIS, .entity = entity, .component = component};
    const reel_component_type *type = commands ? reel_type_of(commands->manager, component) : NULL;
    if (!type || !value)
        return record(commands, item);
    if (!reel_type_can_copy(type))
        return REEL_REFUSE(commands, REEL_ERROR_TYPE,
                           "cannot copy \"%s\": it has a destroy hook but no copy hook",
                           type->desc.name);
    if (!reel_arena_reserve(commands->allocator, &commands->values, reel_type_arena_bytes(type)))
        return REEL_REFUSE(commands, REEL_ERROR_MEMORY, "out of memory for a value of \"%s\"",
                           type->desc.name);
    REEL_TRY(record(commands, item));
    void *copy = reel_type_take(type, &commands->values);
    reel_type_construct(type, copy, value);
    commands->list.items[commands->list.count - 1].value = copy;
    return REEL_OK;
}

/* Puts the entity in place of a stand-in. False if it has died, or was never made. */
static bool resolve(const reel_commands *commands, reel_entity *entity)
{
    if (entity->serial == 0)
        *entity = commands->list.items[entity->index - 1].entity;
    return reel_locate(commands->manager, *entity);
}

/* It works on a copy, since an observer that records more may move the list. */
static reel_status apply_one(reel_commands *commands, size_t number)
{
    reel_manager *manager = commands->manager;
    command item = commands->list.items[number];
    if ((item.kind != CREATE && !resolve(commands, &item.entity)) ||
        (item.parent.index != 0 && !resolve(commands, &item.parent)))
        return REEL_OK;
    switch (item.kind) {
    case CREATE:
        REEL_TRY(reel_entity_create(manager, item.archetype, item.parent, &item.entity));
        commands->list.items[number].entity = item.entity;
        return REEL_OK;
    case DESTROY:
        return reel_entity_destroy(manager, item.entity, item.recursion);
    case ADD:
        return reel_entity_add(manager, item.entity, item.component, item.recursion);
    case REMOVE:
        return reel_entity_remove(manager, item.entity, item.component, item.recursion);
    case SWAP:
        return reel_entity_change(manager, item.entity, (reel_component_mask){&item.component, 1},
                                  (reel_component_mask){&item.removed, 1}, REEL_THIS);
    case SET:
        return reel_entity_set(manager, item.entity, item.component, item.value);
    default:
        return reel_entity_set_parent(manager, item.entity, item.parent);
    }
}

static reel_status check_applicable(reel_commands *commands)
{
    if (commands->is_applying)
        return REEL_REFUSE(commands, REEL_ERROR_PHASE, "the commands are being applied already");
    if (reel_is_locked(commands->manager))
        return REEL_REFUSE(commands, REEL_ERROR_LOCKED,
                           "cannot apply commands: the structure is locked");
    return REEL_OK;
}

reel_status reel_commands_apply_range(reel_commands *commands, size_t *next, size_t end)
{
    REEL_TRY(check_applicable(commands));
    commands->is_applying = true;
    reel_status result = REEL_OK;
    for (; *next < end && *next < commands->list.count; ++*next) {
        const reel_status status =
            *next < commands->forgotten ? REEL_OK : apply_one(commands, *next);
        if (status == REEL_ERROR_MEMORY || (status != REEL_OK && result == REEL_OK))
            result = REEL_FAIL(&commands->reporter.error, status, "%s",
                               commands->manager->reporter.error.message);
        if (status == REEL_ERROR_MEMORY)
            break;
    }
    commands->is_applying = false;
    return result;
}

reel_status reel_commands_apply(reel_commands *commands)
{
    if (!commands)
        return REEL_ERROR_ARGUMENT;
    REEL_TRY(check_applicable(commands));
    const reel_status status = reel_commands_apply_range(commands, &commands->applied, SIZE_MAX);
    if (commands->is_dying)
        reel_commands_destroy(commands);
    else if (status != REEL_ERROR_MEMORY)
        reel_commands_clear(commands);
    return status;
}
