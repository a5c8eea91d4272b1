/* A short film from one file. An actor walks on over a looping clip, waves meanwhile, picks a cup
 * up and puts it down, and cameras on paths cut from one to the next. The viewer shows it through
 * them: `viewer examples/data/film.json`. */
#include <reel/formats.h>
#include <reel/reel.h>

#include <stdio.h>
#include <stdlib.h>

static void check(reel_status status, const char *message)
{
    if (status == REEL_OK)
        return;
    fprintf(stderr, "film: %s\n", message);
    exit(EXIT_FAILURE);
}

static void hear(void *context, const reel_notice *notice)
{
    (void)context;
    if (notice->kind == REEL_NOTICE_CUT)
        printf("%4.1f s  cut to %s\n", reel_ticks_to_seconds(notice->time), notice->name);
}

static void print_place(const reel_animator *animator, reel_rig rig, const char *node)
{
    const float *place = &reel_rig_matrix(animator, rig, node)->m[12];
    printf("  %s at %5.2f %4.2f %4.2f", node, (double)place[0], (double)place[1], (double)place[2]);
}

int main(void)
{
    reel_document *document = NULL;
    reel_animator *animator = NULL;
    reel_error error;
    reel_animator_desc desc = reel_animator_defaults();
    desc.on_notice = hear;
    desc.notify = REEL_NOTIFY_CUTS;
    check(reel_document_load("examples/data/film.json", NULL, &document, &error), error.message);
    check(reel_animator_create(&desc, &animator, &error), error.message);
    const char *message = reel_animator_message(animator);

    reel_rig rig;
    check(reel_rig_create(animator, document, &rig), message);
    check(reel_player_create(animator, rig, reel_sequence_find(document, "film"), NULL, NULL),
          message);
    for (int second = 0; second <= 12; second++) {
        check(reel_animator_advance(animator, second > 0 ? REEL_TICKS_PER_SECOND : 0), message);
        check(reel_animator_flush(animator, REEL_NO_BUDGET), message);
        printf("%4.1f s", (double)second);
        print_place(animator, rig, "hips");
        print_place(animator, rig, "cup");
        printf("\n");
    }
    reel_animator_destroy(animator);
    reel_document_destroy(document);
    return EXIT_SUCCESS;
}
