/* What a timeline editor does: build a curve, scrub it, drag a key while it shows, and undo. */
#include <reel/reel.h>
#include <stdio.h>
#include <stdlib.h>

#define SECOND REEL_TICKS_PER_SECOND

static reel_document *document;
static reel_animator *animator;
static reel_player player;
static float intensity; /* the editor's own lamp, which each flush writes */

/* Edits leave their messages with the document, and playing with the animator. */
static void check(reel_status status)
{
    if (status == REEL_OK)
        return;
    fprintf(stderr, "%s: %s%s\n", reel_status_name(status), reel_document_message(document),
            animator ? reel_animator_message(animator) : "");
    exit(1);
}

/* A lamp that rises from 0 to 100 in two seconds. Returns the last key. */
static reel_key build(void)
{
    reel_target_desc lamp = reel_target_defaults();
    reel_property_desc property = reel_property_defaults();
    reel_sequence_desc dawn = reel_sequence_defaults();
    reel_track_desc row = reel_track_defaults();
    reel_section_desc span = reel_section_defaults();
    reel_key_desc point = reel_key_defaults();
    lamp.name = "lamp";
    property.name = "intensity";
    property.value = point.value = reel_value_float(0);
    dawn.name = "dawn";
    dawn.duration = 4 * SECOND;

    reel_target target;
    reel_sequence sequence;
    reel_track track;
    reel_section section;
    reel_key key;
    check(reel_document_begin(document, REEL_HISTORY_CLEAR));
    check(reel_target_add(document, &lamp, &target));
    check(reel_property_add(document, target, &property, &row.property));
    check(reel_sequence_add(document, &dawn, &sequence));
    check(reel_track_add(document, sequence, &row, &track));
    check(reel_section_add(document, track, &span, &section));
    check(reel_key_add(document, reel_section_values(document, section), &point, NULL));
    point.time = 2 * SECOND;
    point.value = reel_value_float(100);
    check(reel_key_add(document, reel_section_values(document, section), &point, &key));
    check(reel_document_commit(document));
    return key;
}

static void redraw(const char *action)
{
    check(reel_animator_flush(animator, REEL_NO_BUDGET));
    reel_player_state state = reel_player_state_defaults();
    check(reel_player_get(animator, player, &state));
    const double seconds = reel_ticks_to_seconds(state.time);
    printf("%-6s at %.1f s the lamp shows %5.1f\n", action, seconds, (double)intensity);
}

int main(void)
{
    check(reel_document_create(NULL, &document, NULL));
    const reel_key key = build();

    reel_rig rig;
    reel_player_desc paused = reel_player_defaults();
    paused.playback = REEL_PAUSED;
    check(reel_animator_create(NULL, &animator, NULL));
    check(reel_rig_create(animator, document, &rig));
    check(reel_rig_bind(animator, rig, "lamp", "intensity", &intensity, sizeof intensity));
    check(
        reel_player_create(animator, rig, reel_sequence_find(document, "dawn"), &paused, &player));

    for (reel_ticks time = 0; time <= SECOND; time += SECOND / 2) {
        check(reel_player_seek(animator, player, time));
        redraw("scrub");
    }

    /* Each frame of a drag shows at once, and together they are one step to undo. */
    for (int frame = 1; frame <= 4; frame++) {
        check(reel_document_begin(document, frame == 1 ? REEL_HISTORY_STEP : REEL_HISTORY_MERGE));
        check(reel_key_move(document, key, 2 * SECOND + frame * SECOND / 2));
        check(reel_document_commit(document));
        redraw("drag");
    }
    check(reel_document_undo(document));
    redraw("undo");
    check(reel_document_redo(document));
    redraw("redo");

    if (reel_target_remove(document, reel_target_find(document, "lamp")) != REEL_OK)
        printf("refused: %s\n", reel_document_message(document));

    reel_animator_destroy(animator);
    reel_document_destroy(document);
    return 0;
}
