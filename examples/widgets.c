/* A list of 10,000 widgets, of which 300 are on screen. Each pulses, and grows while the mouse is
 * over it. Animation writes straight into the host's structs, and hidden widgets cost nothing.
 * It runs once in each tick mode, and both give the same values. */
#include <reel/formats.h>
#include <reel/reel.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDGETS = 10000,
    ON_SCREEN = 300,
    FRAMES = 120
};

typedef struct widget {
    float opacity, size;
    reel_player pulse, hover;
} widget;

static const char style[] =
    "{ \"reel\": 1,"
    "  \"targets\": [ { \"name\": \"widget\", \"properties\": { \"opacity\": 1, \"size\": 0 } } ],"
    "  \"sequences\": ["
    "    { \"name\": \"pulse\", \"duration\": 1, \"tracks\": ["
    "      { \"target\": \"widget\", \"property\": \"opacity\", \"sections\": [ { \"keys\": ["
    "        { \"time\": 0, \"value\": 1 }, { \"time\": 1, \"value\": 0.6 } ] } ] } ] },"
    "    { \"name\": \"hover\", \"duration\": 0.2, \"tracks\": ["
    "      { \"target\": \"widget\", \"property\": \"size\", \"sections\": ["
    "        { \"blend\": \"additive\", \"keys\": ["
    "          { \"time\": 0, \"value\": 0, \"interp\": \"cubic\" },"
    "          { \"time\": 0.2, \"value\": 4 } ] } ] } ] } ] }";

static void check(reel_animator *animator, reel_status status)
{
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", reel_animator_message(animator));
        exit(1);
    }
}

static void animate(reel_animator *animator, reel_document *file, widget *made, int number)
{
    *made =
        (widget){.opacity = 1, .size = 20}; /* animation starts from these, and returns to them */
    reel_rig rig;
    check(animator, reel_rig_create(animator, file, &rig));
    check(animator,
          reel_rig_bind(animator, rig, "widget", "opacity", &made->opacity, sizeof(float)));
    check(animator, reel_rig_bind(animator, rig, "widget", "size", &made->size, sizeof(float)));

    reel_player_desc pulse = reel_player_defaults();
    pulse.loop = REEL_LOOP_PING_PONG;
    pulse.time = reel_ticks_from_seconds(0.01 * number);
    pulse.visibility = number < ON_SCREEN ? REEL_VISIBLE : REEL_HIDDEN_RUNNING;
    check(animator, reel_player_create(animator, rig, reel_sequence_find(file, "pulse"), &pulse,
                                       &made->pulse));
    reel_player_desc hover = reel_player_defaults();
    hover.playback = REEL_STOPPED;
    check(animator, reel_player_create(animator, rig, reel_sequence_find(file, "hover"), &hover,
                                       &made->hover));
}

/* It goes on from wherever it is, so a quick mouse makes nothing jump. */
static void set_hovered(reel_animator *animator, const widget *item, bool is_hovered)
{
    check(animator, reel_player_play_toward(animator, item->hover,
                                            is_hovered ? REEL_FORWARD : REEL_BACKWARD));
}

/* The list scrolls by a row each frame, and the mouse moves to another widget now and then. */
static void handle_input(reel_animator *animator, const widget *widgets, int frame)
{
    check(animator,
          reel_player_set_visibility(animator, widgets[frame].pulse, REEL_HIDDEN_RUNNING));
    check(animator,
          reel_player_set_visibility(animator, widgets[frame + ON_SCREEN].pulse, REEL_VISIBLE));
    if (frame % 10 == 0) {
        set_hovered(animator, &widgets[frame + 140], false);
        set_hovered(animator, &widgets[frame + 150], true);
    }
}

static double run(reel_document *file, reel_tick_mode mode, const char *name)
{
    static widget widgets[WIDGETS];
    reel_animator *animator = NULL;
    reel_animator_desc desc = reel_animator_defaults();
    desc.mode = mode;
    if (reel_animator_create(&desc, &animator, NULL) != REEL_OK)
        exit(1);
    for (int number = 0; number < WIDGETS; number++)
        animate(animator, file, &widgets[number], number);

    for (int frame = 0; frame < FRAMES; frame++) {
        handle_input(animator, widgets, frame);
        check(animator, reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 60));
        check(animator, reel_animator_flush(animator, REEL_NO_BUDGET));
    }
    size_t redrawn = 0;
    reel_animator_changed(animator, &redrawn);
    printf("%-12s %zu of %d widgets changed in the last frame; the hovered one has size %.2f\n",
           name, redrawn, WIDGETS, widgets[FRAMES + 140].size);
    reel_animator_destroy(animator);

    double sum = 0;
    for (int number = 0; number < WIDGETS; number++)
        sum += widgets[number].opacity + widgets[number].size;
    return sum;
}

int main(void)
{
    reel_document *file = NULL;
    reel_error error;
    if (reel_document_load_memory(style, sizeof style - 1, NULL, NULL, &file, &error) != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const double together = run(file, REEL_TICK_PARALLEL, "parallel:");
    const double in_turn = run(file, REEL_TICK_SYNCHRONOUS, "synchronous:");
    puts(together == in_turn ? "Both modes gave the same values." : "The modes disagree.");
    reel_document_destroy(file);
    return together == in_turn ? 0 : 1;
}
