/* Parents and children, with nothing but the entity manager: build a robot's arm, copy it, hide
 * one, and hand a tool from one to the other. */
#include <reel/ecs.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct part {
    const char *name;
    float length; /* from its parent */
    float reach;  /* from the root */
} part;

REEL_TYPED_COMPONENT(part, part);

static reel_manager *manager;
static part_component parts;
static reel_component hidden;

static void check(reel_status status)
{
    if (status == REEL_OK)
        return;
    fprintf(stderr, "%s\n", reel_manager_message(manager));
    exit(1);
}

static reel_entity attach(reel_entity parent, const char *name, float length)
{
    reel_archetype empty;
    reel_entity entity;
    check(reel_archetype_register(manager, NULL, &empty));
    check(reel_entity_create(manager, empty, parent, &entity));
    check(part_add(manager, entity, parts, (part){name, length, 0}));
    return entity;
}

static int depth_of(reel_entity entity)
{
    int depth = 0;
    while (reel_entity_is_alive(manager, entity = reel_entity_parent(manager, entity)))
        depth++;
    return depth;
}

/* Parents come first, so each part can build on its parent's result. */
static void measure_and_print(const char *title, reel_entity root)
{
    printf("%s\n", title);
    for (reel_entity at = root; reel_entity_is_alive(manager, at);
         at = reel_entity_walk(manager, root, at, REEL_PARENT_FIRST)) {
        const part *above = part_get(manager, reel_entity_parent(manager, at), parts);
        part *own = reel_entity_get_mut(manager, at, parts.untyped);
        own->reach = own->length + (above ? above->reach : 0);
        printf("%*s%s reaches %g%s\n", 2 + 2 * depth_of(at), "", own->name, own->reach,
               reel_entity_has(manager, at, hidden) ? " (hidden)" : "");
    }
}

int main(void)
{
    check(reel_manager_create(NULL, &manager, NULL));
    check(part_register(manager, &parts));
    reel_component_desc tag = reel_component_defaults();
    tag.name = "hidden";
    check(reel_component_register(manager, &tag, &hidden));

    const reel_entity robot = attach(REEL_NO_ENTITY, "robot", 0);
    const reel_entity arm = attach(robot, "arm", 2);
    const reel_entity hand = attach(arm, "hand", 1);
    reel_entity other_arm;
    check(reel_entity_duplicate(manager, arm, REEL_BOTH, &other_arm));
    check(part_replace(manager, other_arm, parts, (part){"long arm", 3, 0}));
    const reel_entity torch = attach(hand, "torch", 0.5F);
    measure_and_print("Built:", robot);

    check(reel_entity_set_parent(manager, torch, reel_entity_first_child(manager, other_arm)));
    check(reel_entity_add(manager, arm, hidden, REEL_BOTH));
    measure_and_print("The torch changes hands, and the empty arm is hidden:", robot);

    if (reel_entity_set_parent(manager, robot, torch) == REEL_ERROR_CYCLE)
        printf("Refused: %s\n", reel_manager_message(manager));

    check(reel_entity_destroy(manager, other_arm, REEL_CHILDREN));
    measure_and_print("The long arm loses all that hangs from it:", robot);
    printf("The torch is %s.\n", reel_entity_is_alive(manager, torch) ? "still there" : "gone");

    reel_manager_destroy(manager);
    return 0;
}
