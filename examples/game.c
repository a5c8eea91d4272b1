/* A crowd as a game plays it, under a shrinking budget. Each character carries a sword, cross-fades
 * between a walk and a run, is moved by their root motion and makes footsteps. Distance from the
 * camera gives its priority and its level of detail, so it is the far ones that are late. */
#include <math.h>
#include <reel/formats.h>
#include <reel/reel.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define FRAME (REEL_TICKS_PER_SECOND / 60)

enum {
    SIDE = 50, /* of a square of characters, with the camera in its middle */
    CHARACTERS = SIDE * SIDE,
    FRAMES = 120, /* for each budget */
    GAITS = 2,
    LEVELS = 3
};

static const struct {
    const char *name;
    float speed; /* in metres a second */
} gaits[GAITS] = {{"walk", 1.3F}, {"run", 3.6F}};

static const struct {
    float within; /* metres of the camera */
    reel_ticks interval;
    bool interpolate;
    int32_t priority;
} levels[LEVELS] = {{15, 0, false, 16}, {30, 2 * FRAME, true, 4}, {INFINITY, 4 * FRAME, false, 0}};

typedef struct character {
    reel_rig rig, sword;
    reel_player gaits[GAITS];
    float x, z, heading;
    int level;
} character;

typedef struct game {
    reel_animator *animator;
    character crowd[CHARACTERS];
    int frame;
    size_t footsteps;
} game;

static void check(reel_animator *animator, reel_status status)
{
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", reel_animator_message(animator));
        exit(1);
    }
}

static void check_edit(reel_document *document, reel_status status)
{
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", reel_document_message(document));
        exit(1);
    }
}

static reel_target add_node(reel_document *document, const char *name)
{
    reel_target node;
    reel_target_desc desc = reel_target_defaults();
    desc.name = name;
    desc.node = true;
    check_edit(document, reel_target_add(document, &desc, &node));
    return node;
}

/* The file's gaits stay on the spot. This puts a node above the hips, which they carry along z. */
static void add_root(reel_document *file)
{
    const reel_target hips = reel_target_find(file, "hips");
    const reel_target root = add_node(file, "root");
    reel_target_desc target = reel_target_defaults();
    check_edit(file, reel_target_get(file, hips, &target));
    target.parent = root;
    check_edit(file, reel_target_set(file, hips, &target));

    reel_track_desc track = reel_track_defaults();
    reel_property_desc property = reel_property_defaults();
    property.name = "translation";
    property.value = reel_value_floats((const float[]){0, 0, 0}, 3);
    check_edit(file, reel_property_add(file, root, &property, &track.property));
    for (int gait = 0; gait < GAITS; gait++) {
        const reel_sequence sequence = reel_sequence_find(file, gaits[gait].name);
        reel_sequence_desc cycle = reel_sequence_defaults();
        reel_track row;
        reel_section section;
        const reel_section_desc whole = reel_section_defaults();
        check_edit(file, reel_sequence_get(file, sequence, &cycle));
        check_edit(file, reel_track_add(file, sequence, &track, &row));
        check_edit(file, reel_section_add(file, row, &whole, &section));

        const float stride = gaits[gait].speed * (float)reel_ticks_to_seconds(cycle.duration);
        reel_keys_desc keys = reel_keys_defaults();
        keys.count = 2;
        keys.components = 3;
        keys.times = (const reel_ticks[]){0, cycle.duration};
        keys.values = (const float[]){0, 0, 0, 0, 0, stride};
        check_edit(file, reel_channel_append(file, reel_section_values(file, section), &keys));
    }
}

static void add_character(game *world, reel_document *file, reel_document *sword, int number)
{
    reel_animator *animator = world->animator;
    character *self = &world->crowd[number];
    const int row = number / SIDE;
    self->x = (float)(2 * (number % SIDE) - SIDE);
    self->z = (float)(2 * row - SIDE);
    self->heading = (float)number;

    /* In model space, moving a rig evaluates nothing, and a late pose is still in the right place.
     * A renderer draws with reel_rig_place() times reel_rig_matrices(), for the sword as well. */
    check(animator, reel_rig_create(animator, file, &self->rig));
    check(animator, reel_rig_set_space(animator, self->rig, REEL_MODEL_SPACE));
    check(animator, reel_rig_create(animator, sword, &self->sword));
    check(animator, reel_rig_attach(animator, self->sword, self->rig, "right_hand"));

    for (int gait = 0; gait < GAITS; gait++) {
        reel_player_desc desc = reel_player_defaults();
        desc.loop = REEL_LOOP_REPEAT;
        desc.time = reel_ticks_from_seconds(0.013 * number);
        desc.playback = REEL_STOPPED; /* until a cross-fade chooses it */
        desc.root_motion = "root";
        desc.quiet_below = 0.5F; /* in a cross-fade, only the stronger gait makes footsteps */
        check(animator,
              reel_player_create(animator, self->rig, reel_sequence_find(file, gaits[gait].name),
                                 &desc, &self->gaits[gait]));
    }
}

static void hear(void *context, const reel_notice *notice)
{
    game *world = context;
    if (notice->kind == REEL_NOTICE_EVENT)
        world->footsteps++;
}

/* Says what the game wants, on every frame. Asking for what is so already changes nothing. */
static void direct(reel_animator *animator, character *self, int gait)
{
    check(animator, reel_player_cross_fade(animator, self->gaits[gait], 18 * FRAME));

    const float distance = sqrtf(self->x * self->x + self->z * self->z);
    self->level = 0;
    while (distance > levels[self->level].within)
        self->level++;
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = levels[self->level].interval;
    detail.interpolate = levels[self->level].interpolate;
    check(animator, reel_rig_set_detail(animator, self->rig, &detail));
    check(animator, reel_rig_set_priority(animator, self->rig, levels[self->level].priority));
}

/* Root motion is that of the last advance, whether or not a flush has reached the rig. */
static void move(reel_animator *animator, character *self)
{
    float forward = 0;
    for (int gait = 0; gait < GAITS; gait++) {
        reel_player_state state = reel_player_state_defaults();
        check(animator, reel_player_get(animator, self->gaits[gait], &state));
        forward += state.weight * state.root_translation[2];
    }
    self->heading += forward / 4; /* round a circle of four metres' radius */
    const float sine = sinf(self->heading);
    const float cosine = cosf(self->heading);
    self->x += forward * sine;
    self->z += forward * cosine;
    const reel_matrix place = {
        {cosine, 0, -sine, 0, 0, 1, 0, 0, sine, 0, cosine, 0, self->x, 0, self->z, 1}};
    check(animator, reel_rig_set_transform(animator, self->rig, &place));
}

static double milliseconds(void)
{
    static time_t first;
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    first = first ? first : now.tv_sec;
    return (double)(now.tv_sec - first) * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Returns the milliseconds in advance and flush together, which is what the budget bounds. */
static double run_frame(game *world, reel_nanoseconds budget)
{
    reel_animator *animator = world->animator;
    for (int number = 0; number < CHARACTERS; number++) {
        move(animator, &world->crowd[number]);
        direct(animator, &world->crowd[number], (world->frame + 7 * number) / FRAMES % GAITS);
    }
    world->frame++;

    const double began = milliseconds();
    check(animator, reel_animator_advance(animator, FRAME));
    check(animator, reel_animator_flush(animator, budget));
    return milliseconds() - began;
}

/* Prints how many frames old the poses of each level are, on average. */
static void print_ages(const game *world)
{
    reel_animator *animator = world->animator;
    for (int level = 0; level < LEVELS; level++) {
        reel_ticks age = 0;
        reel_ticks count = 0;
        for (const character *self = world->crowd; self < world->crowd + CHARACTERS; self++) {
            reel_ticks shown;
            check(animator, reel_rig_shown_time(animator, self->rig, &shown));
            if (self->level == level && shown != REEL_NOT_SHOWN) {
                age += reel_animator_time(animator) - shown;
                count++;
            }
        }
        printf(" %6.1f", count > 0 ? (double)age / (double)(count * FRAME) : 0);
    }
}

static int compare_times(const void *a, const void *b)
{
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Runs some frames, prints a line about them, and returns the median time of one. */
static double run_frames(game *world, reel_nanoseconds budget)
{
    double times[FRAMES];
    double own_time = 0;
    size_t updates = 0;
    world->footsteps = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const double began = milliseconds();
        times[frame] = run_frame(world, budget);
        own_time += milliseconds() - began - times[frame];
        updates += reel_runner_report(reel_animator_runner(world->animator))->finished;
    }
    qsort(times, FRAMES, sizeof *times, compare_times);

    if (budget == REEL_NO_BUDGET)
        printf("%7s", "none");
    else
        printf("%7.2f", (double)budget / 1e6);
    printf(" %7.2f %7.2f %7.2f %9zu ", times[FRAMES / 2], times[FRAMES - 1], own_time / FRAMES,
           updates / FRAMES);
    print_ages(world);
    printf(" %10zu\n", world->footsteps);
    return times[FRAMES / 2];
}

int main(void)
{
    static game world;
    reel_document *file = NULL;
    reel_document *sword = NULL;
    reel_error error;
    reel_animator_desc desc = reel_animator_defaults();
    desc.on_notice = hear;
    desc.context = &world;
    if (reel_document_load("examples/data/walker.json", NULL, &file, &error) != REEL_OK ||
        reel_document_create(NULL, &sword, &error) != REEL_OK ||
        reel_animator_create(&desc, &world.animator, &error) != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    add_root(file);
    add_node(sword, "sword");
    for (int number = 0; number < CHARACTERS; number++)
        add_character(&world, file, sword, number);
    for (int frame = 0; frame < 30; frame++) /* until the first cross-fades have ended */
        run_frame(&world, REEL_NO_BUDGET);

    printf("%d characters with swords, on one thread; %d frames a line, times in ms\n\n",
           CHARACTERS, FRAMES);
    printf("        advance + flush  game's   updates  age of poses, frames\n");
    printf(" budget  median   worst   calls   a frame    near middle    far  footsteps\n");
    const double whole = run_frames(&world, REEL_NO_BUDGET);
    for (int share = 2; share <= 8; share *= 2)
        run_frames(&world, (reel_nanoseconds)(whole * 1e6 / share));
    printf("\nA late footstep is not lost: it comes when a flush reaches its character.\n");

    reel_animator_destroy(world.animator);
    reel_document_destroy(sword);
    reel_document_destroy(file);
    return 0;
}
