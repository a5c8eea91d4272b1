/* A kind of track that the library has never heard of. Each section of a "camera_cut" track names
 * a camera, and a system of ours decides which one the film is seen through. */
#include <reel/extend.h>
#include <reel/formats.h>
#include <reel/reel.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct director {
    char camera[32];
    int64_t bias;
    float weight; /* zero until a section is heard from */
} director;

static void check(reel_status status, const char *message)
{
    if (status == REEL_OK)
        return;
    fprintf(stderr, "camera_cut: %s\n", message);
    exit(EXIT_FAILURE);
}

/* The innermost shot wins, and between two that dissolve, the heavier. Rows come in no promised
 * order, so a tie is settled by name. */
static bool outranks(const reel_cue *cue, const director *chosen)
{
    if (chosen->weight == 0 || cue->bias != chosen->bias)
        return chosen->weight == 0 || cue->bias > chosen->bias;
    if (cue->weight != chosen->weight)
        return cue->weight > chosen->weight;
    return strcmp(cue->data, chosen->camera) < 0;
}

/* Each active section is a row. Its time and weight have already come down through the shots. */
static void choose_camera(reel_context *context, const reel_view *view)
{
    director *chosen = reel_context_write_resource(context, "director");
    const reel_cue *cues = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        if (cues[row].weight > 0 && outranks(&cues[row], chosen)) {
            snprintf(chosen->camera, sizeof chosen->camera, "%s", cues[row].data);
            chosen->bias = cues[row].bias;
            chosen->weight = cues[row].weight;
        }
    }
}

static void add_camera_cuts(reel_animator *animator, director *chosen)
{
    reel_query_term term = {.access = REEL_READ};
    check(reel_animator_add_track_type(animator, "camera_cut", &term.component),
          reel_animator_message(animator));
    reel_query_desc query = reel_query_defaults();
    query.terms = &term;
    query.term_count = 1;

    /* Declaring the write keeps two threads from choosing at once. */
    const reel_resource_use use = {"director", REEL_WRITE};
    static const char *const after[] = {REEL_SYSTEM_SAMPLE, NULL};
    reel_system_desc system = reel_system_defaults();
    system.name = "choose_camera";
    system.scope = REEL_SCOPE_UNIT;
    system.after = after;
    system.queries = &query;
    system.query_count = 1;
    system.resources = &use;
    system.resource_count = 1;
    system.run = choose_camera;

    reel_linker *linker = reel_runner_linker(reel_animator_runner(animator));
    check(reel_linker_add_resource(linker, "director", chosen), reel_linker_message(linker));
    check(reel_linker_add_system(linker, &system), reel_linker_message(linker));
}

int main(void)
{
    reel_document *document = NULL;
    reel_animator *animator = NULL;
    reel_error error;
    check(reel_document_load("examples/data/cinematic.json", NULL, &document, &error),
          error.message);
    check(reel_animator_create(NULL, &animator, &error), error.message);
    const char *message = reel_animator_message(animator);
    director chosen = {0};
    add_camera_cuts(animator, &chosen);

    reel_rig rig;
    check(reel_rig_create(animator, document, &rig), message);
    check(reel_player_create(animator, rig, reel_sequence_find(document, "film"), NULL, NULL),
          message);

    int cuts = 0;
    for (int frame = 0; frame <= 12 * 24; frame++) {
        const director before = chosen;
        chosen.weight = 0;
        check(reel_animator_advance(animator, frame > 0 ? REEL_TICKS_PER_SECOND / 24 : 0), message);
        check(reel_animator_flush(animator, REEL_NO_BUDGET), message);
        if (strcmp(before.camera, chosen.camera) == 0)
            continue;
        float fov = 0;
        check(reel_rig_get(animator, rig, chosen.camera, "fov", &fov, sizeof fov), message);
        printf("frame %3d: cut to %s, %g degrees wide\n", frame, chosen.camera, (double)fov);
        cuts++;
    }
    reel_animator_destroy(animator);
    reel_document_destroy(document);
    return cuts > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
