/* A host's own blend in place of the animator's: each rig shows only the clip with the most weight,
 * as stop-motion does. The system reads the samples before anything has mixed them. */
#include <reel/extend.h>
#include <reel/formats.h>
#include <reel/reel.h>
#include <stdio.h>
#include <stdlib.h>

static void show_heaviest(reel_context *context, const reel_view *view)
{
    const reel_animator *animator = context->user;
    const reel_pose *poses = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_entity rig = view->entities[row];
        reel_input input;
        float most = 0;
        for (size_t at = 0; reel_pose_input(animator, context, rig, at, &input, NULL); at++)
            most = input.weight > most ? input.weight : most;

        size_t floats = 0;
        const float *base = reel_pose_base(animator, rig, &floats);
        memcpy(poses[row].values, base, floats * sizeof *base);
        for (size_t at = 0; reel_pose_input(animator, context, rig, at, &input, NULL); at++)
            if (input.weight == most)
                reel_pose_input(animator, context, rig, at, &input, poses[row].values);
    }
}

static void check(reel_status status, const char *message)
{
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static void replace_blend(reel_animator *animator)
{
    const reel_query_term terms[] = {
        {reel_animator_pose_component(animator), REEL_WRITE, REEL_ALL},
        {reel_animator_samples_component(animator), REEL_READ, REEL_OPTIONAL}};
    reel_query_desc query = reel_query_defaults();
    query.terms = terms;
    query.term_count = 2;

    reel_system_desc system = reel_system_defaults();
    system.name = "heaviest";
    system.scope = REEL_SCOPE_UNIT;
    system.after = (const char *const[]){REEL_SYSTEM_BLEND, NULL};
    system.before = (const char *const[]){REEL_SYSTEM_INTERPOLATE, NULL};
    system.queries = &query;
    system.query_count = 1;
    system.run = show_heaviest;
    system.user = animator;
    reel_linker *linker = reel_runner_linker(reel_animator_runner(animator));
    check(reel_linker_add_system(linker, &system), reel_linker_message(linker));
    check(reel_linker_set_enabled(linker, REEL_SYSTEM_BLEND, false), reel_linker_message(linker));
}

int main(void)
{
    reel_document *file = NULL;
    reel_animator *animator = NULL;
    reel_error error;
    check(reel_document_load("examples/data/walker.json", NULL, &file, &error), error.message);
    check(reel_animator_create(NULL, &animator, &error), error.message);
    const char *message = reel_animator_message(animator); /* it always holds the latest */
    replace_blend(animator);

    /* Two players hold two moments of a walk, and the weight goes over from one to the other. */
    reel_rig rig;
    reel_player players[2];
    check(reel_rig_create(animator, file, &rig), message);
    for (int at = 0; at < 2; at++) {
        reel_player_desc desc = reel_player_defaults();
        desc.playback = REEL_PAUSED;
        desc.time = at * REEL_TICKS_PER_SECOND / 4;
        desc.weight = (float)(1 - at);
        check(reel_player_create(animator, rig, reel_sequence_find(file, "walk"), &desc,
                                 &players[at]),
              message);
        check(reel_player_fade(animator, players[at], (float)at, REEL_TICKS_PER_SECOND), message);
    }
    for (int fifths = 1; fifths < 5; fifths++) {
        check(reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 5), message);
        check(reel_animator_flush(animator, REEL_NO_BUDGET), message);
        printf("With %d%% on the second player the head is at height %.3f\n", 20 * fifths,
               reel_rig_matrix(animator, rig, "head")->m[13]);
    }
    reel_animator_destroy(animator);
    reel_document_destroy(file);
    return 0;
}
