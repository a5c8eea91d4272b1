/* A kind of track that the library has never heard of. Each section of a "sound" track names a
 * file, has keys for its loudness and sits on a node, and a system of ours hands that to a mixer.
 */
#include <reel/extend.h>
#include <reel/formats.h>
#include <reel/reel.h>

#include <stdio.h>
#include <stdlib.h>

/* A real one would have a voice for each cue. */
typedef struct mixer {
    char file[32];
    float gain; /* zero for silence */
    reel_matrix source;
} mixer;

static void check(reel_status status, const char *message)
{
    if (status == REEL_OK)
        return;
    fprintf(stderr, "sounds: %s\n", message);
    exit(EXIT_FAILURE);
}

/* Each active section is a row. Its time and weight have already come down through the shots. */
static void play_sounds(reel_context *context, const reel_view *view)
{
    const reel_animator *animator = context->user;
    mixer *output = reel_context_write_resource(context, "mixer");
    const reel_cue *cues = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        float loudness[REEL_VALUE_FLOATS] = {1};
        uint32_t node;
        reel_cue_value(animator, view->entities[row], loudness);
        const reel_rig rig = reel_cue_target(animator, view->entities[row], NULL, &node);
        reel_pose_get(animator, reel_rig_entity(rig), node, REEL_SPACE_WORLD, &output->source);
        snprintf(output->file, sizeof output->file, "%s", cues[row].data);
        output->gain = loudness[0] * cues[row].weight;
    }
}

static void add_sounds(reel_animator *animator, mixer *output)
{
    reel_query_term terms[] = {{.access = REEL_READ},
                               {reel_animator_pose_component(animator), REEL_READ, REEL_OPTIONAL}};
    check(reel_animator_add_track_type(animator, "sound", &terms[0].component),
          reel_animator_message(animator));
    reel_query_desc query = reel_query_defaults();
    query.terms = terms;
    query.term_count = 2;

    /* Declaring the write keeps two threads from mixing at once. */
    const reel_resource_use use = {"mixer", REEL_WRITE};
    reel_system_desc system = reel_system_defaults();
    system.name = "play_sounds";
    system.scope = REEL_SCOPE_UNIT;
    system.after = (const char *const[]){REEL_SYSTEM_CONSTRAIN, NULL};
    system.queries = &query;
    system.query_count = 1;
    system.resources = &use;
    system.resource_count = 1;
    system.run = play_sounds;
    system.user = animator;

    reel_linker *linker = reel_runner_linker(reel_animator_runner(animator));
    check(reel_linker_add_resource(linker, "mixer", output), reel_linker_message(linker));
    check(reel_linker_add_system(linker, &system), reel_linker_message(linker));
}

int main(void)
{
    reel_document *document = NULL;
    reel_animator *animator = NULL;
    reel_error error;
    check(reel_document_load("examples/data/film.json", NULL, &document, &error), error.message);
    check(reel_animator_create(NULL, &animator, &error), error.message);
    const char *message = reel_animator_message(animator);
    mixer output = {0};
    add_sounds(animator, &output);

    reel_rig rig;
    check(reel_rig_create(animator, document, &rig), message);
    check(reel_player_create(animator, rig, reel_sequence_find(document, "film"), NULL, NULL),
          message);

    int heard = 0;
    for (int quarter = 1; quarter <= 12 * 4; quarter++) {
        output.gain = 0;
        check(reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 4), message);
        check(reel_animator_flush(animator, REEL_NO_BUDGET), message);
        if (output.gain == 0)
            continue;
        printf("%.2f s: %s at a gain of %.1f, %.2f above the floor\n", quarter / 4.0, output.file,
               (double)output.gain, (double)output.source.m[13]);
        heard++;
    }
    reel_animator_destroy(animator);
    reel_document_destroy(document);
    return heard > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
