/* A crowd that cross-fades between walking and running, evaluated on the host's own job system.
 * libreel starts no thread. */
#include <pthread.h>
#include <reel/formats.h>
#include <reel/reel.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CHARACTERS = 2000,
    FRAMES = 120
};

/* The smallest of job systems: one worker, with room for one job. libreel never has more jobs out
 * than it has threads beside the flushing one. */
typedef struct job_system {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*job)(void *argument);
    void *argument;
    bool is_closing;
} job_system;

static void submit(void *context, void (*job)(void *argument), void *argument)
{
    job_system *jobs = context;
    pthread_mutex_lock(&jobs->lock);
    jobs->job = job;
    jobs->argument = argument;
    jobs->is_closing = job == NULL;
    pthread_cond_signal(&jobs->changed);
    pthread_mutex_unlock(&jobs->lock);
}

static void *work(void *context)
{
    for (job_system *jobs = context;;) {
        pthread_mutex_lock(&jobs->lock);
        while (!jobs->job && !jobs->is_closing)
            pthread_cond_wait(&jobs->changed, &jobs->lock);
        void (*job)(void *argument) = jobs->job;
        void *argument = jobs->argument;
        jobs->job = NULL;
        pthread_mutex_unlock(&jobs->lock);
        if (!job)
            return NULL;
        job(argument);
    }
}

typedef struct character {
    reel_player walk, run;
} character;

static void check(reel_animator *animator, reel_status status)
{
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", reel_animator_message(animator));
        exit(1);
    }
}

static character add_character(reel_animator *animator, reel_document *file, int number)
{
    reel_rig rig;
    character made;
    reel_player_desc gait = reel_player_defaults();
    gait.loop = REEL_LOOP_REPEAT;
    gait.time = reel_ticks_from_seconds(0.013 * number);
    check(animator, reel_rig_create(animator, file, &rig));
    check(animator,
          reel_player_create(animator, rig, reel_sequence_find(file, "walk"), &gait, &made.walk));
    gait.playback = REEL_STOPPED;
    check(animator,
          reel_player_create(animator, rig, reel_sequence_find(file, "run"), &gait, &made.run));
    return made;
}

static void count_steps(void *context, const reel_notice *notice)
{
    *(size_t *)context += notice->kind == REEL_NOTICE_EVENT;
}

int main(void)
{
    job_system jobs = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t worker;
    if (pthread_create(&worker, NULL, work, &jobs) != 0)
        return 1;

    size_t footsteps = 0;
    reel_animator_desc desc = reel_animator_defaults();
    desc.threads = 2;
    desc.jobs = (reel_jobs){submit, &jobs};
    desc.on_notice = count_steps;
    desc.context = &footsteps;
    reel_document *file = NULL;
    reel_animator *animator = NULL;
    reel_error error;
    if (reel_document_load("examples/data/walker.json", NULL, &file, &error) != REEL_OK ||
        reel_animator_create(&desc, &animator, &error) != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    static character crowd[CHARACTERS];
    for (int number = 0; number < CHARACTERS; number++)
        crowd[number] = add_character(animator, file, number);

    for (int frame = 0; frame < FRAMES; frame++) {
        /* A wave of panic passes through. Asking again for the same fade changes nothing. */
        for (int number = 0; number < CHARACTERS; number++) {
            const bool is_near = abs(number - frame * CHARACTERS / FRAMES) < CHARACTERS / 8;
            const reel_player gait = is_near ? crowd[number].run : crowd[number].walk;
            check(animator, reel_player_cross_fade(animator, gait, REEL_TICKS_PER_SECOND / 4));
        }
        check(animator, reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 60));
        check(animator, reel_animator_flush(animator, REEL_NO_BUDGET));
    }
    int running = 0;
    for (int number = 0; number < CHARACTERS; number++) {
        reel_player_state state = reel_player_state_defaults();
        reel_player_get(animator, crowd[number].run, &state);
        running += state.playback == REEL_PLAYING;
    }
    printf("After %d frames, %d of %d characters run, and %zu footsteps have sounded.\n", FRAMES,
           running, CHARACTERS, footsteps);

    reel_animator_destroy(animator);
    reel_document_destroy(file);
    submit(&jobs, NULL, NULL);
    pthread_join(worker, NULL);
    return 0;
}
