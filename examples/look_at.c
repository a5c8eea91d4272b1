/* A host's own system between the animator's: it turns a head after the clips are blended and
 * before the matrices are made, on whichever thread evaluates the rig. */
#include <math.h>
#include <reel/extend.h>
#include <reel/formats.h>
#include <reel/reel.h>
#include <stdio.h>
#include <stdlib.h>

/* A component of ours, on the rigs that look at something. */
typedef struct gaze {
    reel_slot head; /* where the head's rotation lies in the pose */
    float x, z;     /* what it looks at, on the ground plan */
} gaze;

static void turn_heads(reel_context *context, const reel_view *view)
{
    (void)context;
    const gaze *gazes = reel_view_read(view, 0);
    const reel_pose *poses = reel_view_write(view, 1);
    for (uint32_t row = 0; row < view->count; row++) {
        const float half_turn = atan2f(gazes[row].x, gazes[row].z) / 2;
        const float rotation[4] = {0, sinf(half_turn), 0, cosf(half_turn)};
        const reel_slot head = gazes[row].head;
        for (uint32_t component = 0; component < head.count; component++)
            poses[row].values[head.offset + component * head.stride] = rotation[component];
    }
}

static void check(reel_status status, const char *message)
{
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static reel_component add_look_at(reel_animator *animator, reel_linker *linker)
{
    reel_manager *manager = reel_linker_manager(linker);
    reel_component gazing;
    reel_component_desc component = reel_component_defaults();
    component.name = "gaze";
    component.value_size = sizeof(gaze);
    check(reel_component_register(manager, &component, &gazing), reel_manager_message(manager));

    const reel_query_term terms[] = {
        {gazing, REEL_READ, REEL_ALL},
        {reel_animator_pose_component(animator), REEL_WRITE, REEL_ALL}};
    reel_query_desc query = reel_query_defaults();
    query.terms = terms;
    query.term_count = 2;

    reel_system_desc system = reel_system_defaults();
    system.name = "look_at";
    system.scope = REEL_SCOPE_UNIT; /* it runs on the rigs that a flush evaluates */
    system.after = (const char *const[]){REEL_SYSTEM_BLEND, NULL};
    system.before = (const char *const[]){REEL_SYSTEM_WORLD, NULL};
    system.queries = &query;
    system.query_count = 1;
    system.run = turn_heads;
    check(reel_linker_add_system(linker, &system), reel_linker_message(linker));
    return gazing;
}

static void show_frame(reel_animator *animator, reel_rig rig, const char *label)
{
    check(reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 60),
          reel_animator_message(animator));
    check(reel_animator_flush(animator, REEL_NO_BUDGET), reel_animator_message(animator));
    const float *head = reel_rig_matrix(animator, rig, "head")->m;
    printf("%-28s the head faces %3.0f degrees\n", label, atan2f(head[8], head[10]) * 57.29578F);
}

int main(void)
{
    reel_document *file = NULL;
    reel_animator *animator = NULL;
    reel_error error;
    check(reel_document_load("examples/data/walker.json", NULL, &file, &error), error.message);
    check(reel_animator_create(NULL, &animator, &error), error.message);
    const char *message = reel_animator_message(animator); /* it always holds the latest */
    reel_linker *linker = reel_runner_linker(reel_animator_runner(animator));
    reel_manager *manager = reel_linker_manager(linker);
    const reel_component gazing = add_look_at(animator, linker);

    reel_rig rig;
    check(reel_rig_create(animator, file, &rig), message);
    check(reel_player_create(animator, rig, reel_sequence_find(file, "walk"), NULL, NULL), message);
    show_frame(animator, rig, "Walking:");

    gaze look = {.x = 1, .z = 1};
    check(reel_rig_slot(animator, rig, "head", "rotation", &look.head), message);
    check(reel_entity_set(manager, reel_rig_entity(rig), gazing, &look),
          reel_manager_message(manager));
    show_frame(animator, rig, "Looking 45 degrees aside:");

    check(reel_linker_set_enabled(linker, "look_at", false), reel_linker_message(linker));
    show_frame(animator, rig, "With the system off:");

    reel_animator_destroy(animator);
    reel_document_destroy(file);
    return 0;
}
