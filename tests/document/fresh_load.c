/* However a document was edited while it played, it shows what its saved file would. */
#include "lib/support/atomic.h"
#include "tests/document/author.h"
#include "tests/document/digest.h"
#include "tests/document/random_edits.h"

#include <reel/formats.h>
#include <reel/player.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RIGS = 6,
    ROUNDS = 40,
    MOST_VALUE_BYTES = 4096
};

/* A longer hunt: make check CPPFLAGS=-DSEEDS=1000 */
#ifndef SEEDS
#define SEEDS 8
#endif

typedef struct file {
    char *bytes;
    size_t size;
} file;

static bool write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static file save(const reel_document *document)
{
    file saved = {0};
    FILE *stream = open_memstream(&saved.bytes, &saved.size);
    ASSERT_OK(reel_document_write(document, (reel_writer){write_to_stream, stream}, NULL));
    ck_assert_int_eq(fclose(stream), 0);
    return saved;
}

static reel_document *load(file saved)
{
    reel_document *document = NULL;
    reel_error error;
    if (reel_document_load_memory(saved.bytes, saved.size, NULL, NULL, &document, &error) !=
        REEL_OK)
        ck_abort_msg("%s", error.message);
    return document;
}

/* Players that live through all the edits. Half of them are paused. */
typedef struct theatre {
    reel_document *document;
    reel_linker *linker;
    reel_runner *runner;
    reel_animator *animator;
    uint64_t now; /* atomic */
    reel_rig rigs[RIGS];
    reel_player players[RIGS];
    reel_sequence sequences[RIGS];
    size_t cut_flushes;
} theatre;

/* Each look at the clock takes a microsecond, so a small budget cuts a flush anywhere. */
static reel_nanoseconds tick(void *context)
{
    return (reel_nanoseconds)ck_pr_faa_64(&((theatre *)context)->now, 1000);
}

static void open_theatre(theatre *theatre, test_random *random, uint32_t threads)
{
    reel_runner_desc runner = reel_runner_defaults();
    runner.clock = (reel_clock){tick, theatre};
    runner.threads = threads;
    runner.wake_threshold = 0;
    ASSERT_OK(reel_linker_create(NULL, &theatre->linker, NULL));
    ASSERT_OK(reel_runner_create(theatre->linker, &runner, &theatre->runner, NULL));
    reel_animator_desc animator = reel_animator_defaults();
    animator.runner = theatre->runner;
    ASSERT_OK(reel_animator_create(&animator, &theatre->animator, NULL));
    for (size_t i = 0; i < RIGS; i++) {
        reel_player_desc desc = reel_player_defaults();
        desc.playback = i % 2 == 0 ? REEL_PAUSED : REEL_PLAYING;
        desc.loop = REEL_LOOP_PING_PONG;
        desc.time = RANDOM_BEAT / 2 * test_random_below(random, 2 * RANDOM_BEATS);
        theatre->sequences[i] = reel_sequence_at(theatre->document, i / 2);
        ASSERT_OK(reel_rig_create(theatre->animator, theatre->document, &theatre->rigs[i]));
        ASSERT_OK(reel_player_create(theatre->animator, theatre->rigs[i], theatre->sequences[i],
                                     &desc, &theatre->players[i]));
    }
}

static void close_theatre(theatre *theatre)
{
    reel_animator_destroy(theatre->animator);
    reel_runner_destroy(theatre->runner);
    reel_linker_destroy(theatre->linker);
    reel_document_destroy(theatre->document);
}

static void play_a_round(theatre *theatre, test_random *random)
{
    for (uint32_t acts = 1 + test_random_below(random, 5); acts > 0; acts--) {
        (void)act_at_random(theatre->document, random);
        if (test_random_chance(random, 30))
            ASSERT_OK(reel_animator_advance(theatre->animator, RANDOM_BEAT / 2));
        for (uint32_t flushes = test_random_below(random, 3); flushes > 0; flushes--) {
            ASSERT_OK(reel_animator_flush(theatre->animator, 2000 * test_random_below(random, 10)));
            theatre->cut_flushes += reel_runner_report(theatre->runner)->waiting > 0;
        }
    }
    ASSERT_OK(reel_animator_flush(theatre->animator, REEL_NO_BUDGET));
}

typedef struct view {
    reel_animator *animator;
    reel_rig rig;
} view;

static void compare_property(const view views[2], const char *target,
                             const reel_property_desc *property)
{
    const bool string = property->value.type == REEL_TYPE_STRING;
    const size_t size = string ? sizeof(char *) : property->value.count * sizeof(float);
    union {
        const char *string;
        char bytes[MOST_VALUE_BYTES];
    } values[2];
    for (int i = 0; i < 2; i++)
        if (reel_rig_get(views[i].animator, views[i].rig, target, property->name, &values[i],
                         size) != REEL_OK)
            ck_abort_msg("%s", reel_animator_message(views[i].animator));
    if (string ? strcmp(values[0].string, values[1].string) != 0
               : memcmp(values[0].bytes, values[1].bytes, size) != 0)
        ck_abort_msg("%s.%s differs from a fresh load's", target, property->name);
}

static void compare_rigs(const reel_document *document, const view views[2])
{
    for (size_t t = 0; t < reel_target_count(document); t++) {
        const reel_target handle = reel_target_at(document, t);
        reel_target_desc target = reel_target_defaults();
        reel_property_desc property = reel_property_defaults();
        (void)reel_target_get(document, handle, &target);
        for (size_t p = 0; reel_property_get(document, reel_property_at(document, handle, p),
                                             &property) == REEL_OK;
             p++)
            compare_property(views, target.name, &property);
    }
    size_t counts[2];
    const reel_matrix *edited = reel_rig_matrices(views[0].animator, views[0].rig, &counts[0]);
    const reel_matrix *fresh = reel_rig_matrices(views[1].animator, views[1].rig, &counts[1]);
    if (counts[0] != counts[1] ||
        (counts[0] > 0 && memcmp(edited, fresh, counts[0] * sizeof *fresh) != 0))
        ck_abort_msg("the matrices differ from a fresh load's");
}

static void compare_with_a_fresh_load(theatre *theatre)
{
    const file saved = save(theatre->document);
    reel_document *fresh = load(saved);
    free(saved.bytes);
    ck_assert_uint_eq(compiled_digest(theatre->document), compiled_digest(fresh));

    reel_animator *animator = NULL;
    ASSERT_OK(reel_animator_create(NULL, &animator, NULL));
    for (size_t i = 0; i < RIGS; i++) {
        view views[] = {{theatre->animator, theatre->rigs[i]}, {.animator = animator}};
        ASSERT_OK(reel_rig_create(animator, fresh, &views[1].rig));
        reel_sequence_desc sequence = reel_sequence_defaults();
        if (reel_sequence_get(theatre->document, theatre->sequences[i], &sequence) == REEL_OK) {
            reel_player_desc desc = reel_player_defaults();
            desc.time = test_player_state(theatre->animator, theatre->players[i]).time;
            ASSERT_OK(reel_player_create(animator, views[1].rig,
                                         reel_sequence_find(fresh, sequence.name), &desc, NULL));
        }
        ASSERT_OK(reel_animator_flush(animator, REEL_NO_BUDGET));
        compare_rigs(fresh, views);
    }
    reel_animator_destroy(animator);
    reel_document_destroy(fresh);
}

TEST_LOOP(edits_undos_and_flushes_equal_a_fresh_load, SEEDS)
{
    test_random random = {300 + (uint64_t)iteration};
    reel_document *authored = new_document(NULL);
    author_at_random(authored, &random);
    const file original = save(authored);
    reel_document_destroy(authored);

    theatre theatre = {.document = load(original)};
    open_theatre(&theatre, &random, iteration % 4 == 3 ? 3 : 1);
    for (int round = 0; round < ROUNDS; round++) {
        play_a_round(&theatre, &random);
        compare_with_a_fresh_load(&theatre);
    }
    ck_assert_uint_gt(theatre.cut_flushes, 0);

    ck_assert_uint_gt(reel_document_undo_count(theatre.document), 0);
    while (reel_document_undo_count(theatre.document) > 0)
        ASSERT_OK(reel_document_undo(theatre.document));
    const file undone = save(theatre.document);
    ck_assert(undone.size == original.size &&
              memcmp(undone.bytes, original.bytes, undone.size) == 0);
    ASSERT_OK(reel_animator_flush(theatre.animator, REEL_NO_BUDGET));
    compare_with_a_fresh_load(&theatre);
    free(original.bytes);
    free(undone.bytes);
    close_theatre(&theatre);
}
