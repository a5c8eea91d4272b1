/* A short film made of nested shots: play it, hear its events, and then ask why a value is what it
 * is. `reel plot examples/data/cinematic.json -o film.svg` draws the same file. */
#include <reel/formats.h>
#include <reel/inspect.h>
#include <reel/reel.h>

#include <stdio.h>
#include <stdlib.h>

static void check(reel_status status, const char *message)
{
    if (status == REEL_OK)
        return;
    fprintf(stderr, "cinematic: %s\n", message);
    exit(EXIT_FAILURE);
}

static void on_notice(void *context, const reel_notice *notice)
{
    const double time = reel_ticks_to_seconds(notice->time);
    if (notice->kind == REEL_NOTICE_EVENT)
        printf("%6.2f s  event: %s %s\n", time, notice->name, notice->data);
    else if (notice->kind == REEL_NOTICE_PRE_ROLL)
        printf("%6.2f s  time to load the %s\n", time, notice->name);
    else if (notice->kind == REEL_NOTICE_SPAWN)
        printf("%6.2f s  the %s appears\n", time, notice->name);
    else if (notice->kind == REEL_NOTICE_DESPAWN)
        printf("%6.2f s  the %s is gone\n", time, notice->name);
    else if (notice->kind == REEL_NOTICE_FINISHED)
        *(bool *)context = true;
}

static void play(reel_document *document, reel_sequence film)
{
    bool finished = false;
    reel_animator_desc desc = reel_animator_defaults();
    desc.on_notice = on_notice;
    desc.context = &finished;
    reel_animator *animator = NULL;
    reel_error error;
    check(reel_animator_create(&desc, &animator, &error), error.message);
    const char *message = reel_animator_message(animator);

    /* The film writes straight into these, and puts them back when nothing animates them. */
    float lamp = 1;
    float beacon = 0;
    const char *subtitle = "";
    reel_rig rig;
    check(reel_rig_create(animator, document, &rig), message);
    check(reel_rig_bind(animator, rig, "lamp", "intensity", &lamp, sizeof lamp), message);
    check(reel_rig_bind(animator, rig, "beacon", "intensity", &beacon, sizeof beacon), message);
    check(reel_rig_bind(animator, rig, "screen", "subtitle", &subtitle, sizeof subtitle), message);
    check(reel_player_create(animator, rig, film, NULL, NULL), message);

    int frame = 0;
    while (!finished) {
        check(reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 24), message);
        check(reel_animator_flush(animator, REEL_NO_BUDGET), message);
        if (++frame % 24 == 0)
            printf("%6.2f s  lamp %5.2f  beacon %5.2f  %s\n", frame / 24.0, (double)lamp,
                   (double)beacon, subtitle);
    }
    reel_animator_destroy(animator);
}

static void print_path(const reel_document *document, const reel_contributor *contributor)
{
    for (size_t i = 0; i < contributor->depth; i++) {
        const reel_track track = reel_section_track(document, contributor->path[i]);
        reel_sequence_desc sequence = reel_sequence_defaults();
        if (reel_sequence_get(document, reel_track_sequence(document, track), &sequence) == REEL_OK)
            printf("%s%s", i > 0 ? " > " : "  ", sequence.name);
    }
}

/* No player is needed to ask. */
static void explain_the_lamp(const reel_document *document, reel_sequence film, double seconds)
{
    const reel_property intensity =
        reel_property_find(document, reel_target_find(document, "lamp"), "intensity");
    reel_explanation *why = NULL;
    reel_error error;
    check(reel_explain(document, film, intensity, reel_ticks_from_seconds(seconds), NULL, &why,
                       &error),
          error.message);

    printf("\nAt %g s the lamp starts from %g:\n", seconds, (double)why->base.as.floats[0]);
    for (size_t i = 0; i < why->contributor_count; i++) {
        const reel_contributor *contributor = reel_explanation_at(why, i);
        print_path(document, contributor);
        printf(" %s %g at weight %g, which makes %g\n", contributor->kept ? "keeps" : "gives",
               (double)contributor->value.as.floats[0], (double)contributor->weight,
               (double)contributor->result.as.floats[0]);
        if (contributor->depth == 1)
            continue;

        /* The path without its last section leads to the sequence that holds the keys. */
        reel_ticks times[8];
        size_t count = 0;
        check(reel_time_to_outer(document, contributor->path, contributor->depth - 1,
                                 contributor->sequence_time, times, 8, &count, &error),
              error.message);
        printf("  the film shows that same moment at");
        for (size_t n = 0; n < count && n < 8; n++)
            printf(" %g", reel_ticks_to_seconds(times[n]));
        printf(" s\n");
    }
    reel_explanation_destroy(why);
}

int main(void)
{
    reel_document *document = NULL;
    reel_error error;
    check(reel_document_load("examples/data/cinematic.json", NULL, &document, &error),
          error.message);
    const reel_sequence film = reel_sequence_find(document, "film");
    play(document, film);
    explain_the_lamp(document, film, 6.25);
    reel_document_destroy(document);
    return EXIT_SUCCESS;
}
