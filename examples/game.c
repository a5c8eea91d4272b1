/* A crowd as a game plays it, under a shrinking budget. Each character carries a sword, goes from a
 * standstill to a run in a blend space, is moved by its root motion, makes footsteps, glows when it
 * is near, and has its skin written for the renderer. Distance from the camera gives its priority
 * and its level of detail, so it is the far ones that are late. Last, one of them is rolled back.
 */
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
    JOINTS = 21,
    LEVELS = 3
};

static const struct {
    float within; /* metres of the camera */
    reel_ticks interval;
    bool interpolate;
    int32_t priority;
} levels[LEVELS] = {{15, 0, false, 16}, {30, 2 * FRAME, true, 4}, {INFINITY, 4 * FRAME, false, 0}};

typedef struct character {
    reel_rig rig, sword;
    reel_player move;
    reel_matrix place;
    float skin[JOINTS][12]; /* what a renderer would upload */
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

static void add_character(game *world, reel_document *file, reel_document *sword, int number)
{
    reel_animator *animator = world->animator;
    character *self = &world->crowd[number];
    const int row = number / SIDE;
    self->place =
        (reel_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, (float)(2 * (number % SIDE) - SIDE), 0,
                       (float)(2 * row - SIDE), 1}};
    reel_player_desc looping = reel_player_defaults();
    looping.loop = REEL_LOOP_REPEAT;
    looping.time = reel_ticks_from_seconds(0.013 * number);
    reel_skin_output_desc output = reel_skin_output_defaults();
    output.buffers[0].matrices = self->skin;
    output.capacity = JOINTS;
    output.form = REEL_MATRIX_3X4;

    /* In model space, moving a rig evaluates nothing, and a late pose is still in the right place.
     */
    check(animator, reel_rig_create(animator, file, &self->rig));
    check(animator, reel_rig_set_space(animator, self->rig, REEL_SPACE_MODEL));
    check(animator, reel_rig_set_root_motion(animator, self->rig, "hips", REEL_MOTION_GROUND));
    check(animator, reel_rig_bind_skin(animator, self->rig, reel_skin_at(file, 0), &output));
    check(animator, reel_player_create(animator, self->rig, reel_sequence_find(file, "move"),
                                       &looping, &self->move));
    check(animator, reel_rig_create(animator, sword, &self->sword));
    check(animator, reel_rig_attach(animator, self->sword, self->rig, "right_hand"));
}

static void hear(void *context, const reel_notice *notice)
{
    game *world = context;
    if (notice->kind == REEL_NOTICE_EVENT)
        world->footsteps++;
}

/* All of a character's animation, on every frame. Asking for what is so already changes nothing. */
static void animate(reel_animator *animator, character *self, int frame)
{
    reel_motion motion;
    check(animator, reel_rig_take_motion(animator, self->rig, &motion));
    motion.rotation[1] += motion.translation[2] / 8; /* round a circle of four metres' radius */
    reel_motion_apply(&motion, &self->place);
    check(animator, reel_rig_set_transform(animator, self->rig, &self->place));

    const float speed = 1.8F + 1.8F * sinf((float)frame / 100); /* in metres a second */
    check(animator, reel_player_set_parameters(animator, self->move, &speed, 1));

    const int before = self->level;
    self->level = 0;
    while (hypotf(self->place.m[12], self->place.m[14]) > levels[self->level].within)
        self->level++;
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = levels[self->level].interval;
    detail.interpolate = levels[self->level].interpolate;
    check(animator, reel_rig_set_detail(animator, self->rig, &detail));
    check(animator, reel_rig_set_priority(animator, self->rig, levels[self->level].priority));

    const float glow = self->level == 0;
    reel_tween_desc spring = reel_tween_defaults();
    spring.frequency = 2;
    if (self->level != before)
        check(animator,
              reel_rig_tween(animator, self->rig, "aura", "glow", &glow, sizeof glow, &spring));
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
    for (int number = 0; number < CHARACTERS; number++)
        animate(animator, &world->crowd[number], world->frame + 7 * number);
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

/* Plays half a second twice, as rollback does when a late input arrives. */
static bool plays_the_same_again(game *world, character *self)
{
    const character saved = *self;
    const int frame = world->frame;
    unsigned char bytes[1024];
    size_t size;
    character outcomes[2];
    check(world->animator, reel_rig_save(world->animator, self->rig, bytes, sizeof bytes, &size));
    for (int attempt = 0; attempt < 2; attempt++) {
        *self = saved;
        check(world->animator, reel_rig_restore(world->animator, self->rig, bytes, size));
        for (world->frame = frame; world->frame < frame + 30;)
            run_frame(world, REEL_NO_BUDGET);
        outcomes[attempt] = *self;
    }
    const bool is_same = memcmp(&outcomes[0], &outcomes[1], sizeof *self) == 0;
    printf("Rolled back from a snapshot of %zu bytes, a character %s.\n", size,
           is_same ? "does the same again, to the bit" : "differs");
    return is_same;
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
    reel_target_desc blade = reel_target_defaults();
    blade.name = "sword";
    blade.node = true;
    if (reel_document_load("examples/data/hero.json", NULL, &file, &error) != REEL_OK ||
        reel_document_create(NULL, &sword, &error) != REEL_OK ||
        reel_animator_create(&desc, &world.animator, &error) != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    if (reel_target_add(sword, &blade, NULL) != REEL_OK)
        return 1;
    for (int number = 0; number < CHARACTERS; number++)
        add_character(&world, file, sword, number);
    for (int frame = 0; frame < 30; frame++) /* until every level of detail has begun */
        run_frame(&world, REEL_NO_BUDGET);

    printf("%d characters with swords, on one thread; %d frames a line, times in ms\n\n",
           CHARACTERS, FRAMES);
    printf("        advance + flush  game's   updates  age of poses, frames\n");
    printf(" budget  median   worst   calls   a frame    near middle    far  footsteps\n");
    const double whole = run_frames(&world, REEL_NO_BUDGET);
    for (int share = 2; share <= 8; share *= 2)
        run_frames(&world, (reel_nanoseconds)(whole * 1e6 / share));
    printf("\nA late footstep is not lost: it comes when a flush reaches its character.\n");
    const bool is_same = plays_the_same_again(&world, &world.crowd[CHARACTERS / 2 + SIDE / 2]);

    reel_animator_destroy(world.animator);
    reel_document_destroy(sword);
    reel_document_destroy(file);
    return !is_same;
}
