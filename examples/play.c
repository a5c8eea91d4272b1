/* Plays a file for a second, and prints where a hand has got to. */
#include <reel/formats.h>
#include <reel/reel.h>
#include <stdio.h>

int main(void)
{
    reel_document *file = NULL;
    reel_animator *animator = NULL;
    reel_error error;
    reel_rig rig;
    if (reel_document_load("examples/data/walker.json", NULL, &file, &error) ||
        reel_animator_create(NULL, &animator, &error))
        return fprintf(stderr, "%s\n", error.message), 1;
    if (reel_rig_create(animator, file, &rig) ||
        reel_player_create(animator, rig, reel_sequence_find(file, "walk"), NULL, NULL))
        return fprintf(stderr, "%s\n", reel_animator_message(animator)), 1;
    for (int frame = 0; frame < 60; frame++) {
        reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 60);
        reel_animator_flush(animator, REEL_NO_BUDGET);
    }
    const float *hand = reel_rig_matrix(animator, rig, "left_hand")->m;
    printf("The left hand is at %.3f %.3f %.3f.\n", hand[12], hand[13], hand[14]);
    reel_animator_destroy(animator);
    reel_document_destroy(file);
}
