/* Transactions, undo and redo. */
#include "systems/authoring/publish.h"
#include "tests/document/author.h"
#include "tests/document/digest.h"
#include "tests/document/random_edits.h"

typedef struct state {
    uint64_t authored, compiled;
} state;

static state state_of(const reel_document *document)
{
    return (state){authored_digest(document), compiled_digest(document)};
}

static bool is_in_state(const reel_document *document, state expected)
{
    const state now = state_of(document);
    return now.authored == expected.authored && now.compiled == expected.compiled;
}

TEST(a_transaction_reads_back_at_once_and_plays_when_it_commits)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const state before = state_of(document);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    ASSERT_OK(reel_key_remove(document, scene.first));
    add_target(document, "door");
    ck_assert_uint_eq(reel_key_count(document, scene.values), 1);
    ck_assert_uint_eq(compiled_digest(document), before.compiled);
    ASSERT_OK(reel_document_commit(document));
    ck_assert_uint_ne(compiled_digest(document), before.compiled);

    ck_assert_uint_eq(reel_document_undo_count(document), 1);
    ASSERT_OK(reel_document_undo(document));
    ck_assert(is_in_state(document, before));
    reel_document_destroy(document);
}

TEST(a_commit_that_fails_cancels_and_keeps_what_could_be_redone)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    ASSERT_OK(reel_key_remove(document, scene.last));
    ASSERT_OK(reel_document_undo(document));
    const state before = state_of(document);

    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    ASSERT_OK(reel_key_remove(document, scene.first));
    nest(document, scene.main, scene.main);
    ASSERT_STATUS(reel_document_commit(document), REEL_ERROR_CYCLE);
    ck_assert(is_in_state(document, before));
    ASSERT_OK(reel_document_redo(document));
    ck_assert_uint_eq(reel_key_at(document, scene.values, 0).id, scene.first.id);
    reel_document_destroy(document);
}

TEST(a_drag_is_one_step)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const state before = state_of(document);
    for (int frame = 0; frame < 5; frame++) {
        ASSERT_OK(
            reel_document_begin(document, frame == 0 ? REEL_HISTORY_STEP : REEL_HISTORY_MERGE));
        ASSERT_OK(reel_key_move(document, scene.first, SECONDS(frame)));
        ASSERT_OK(reel_document_commit(document));
    }
    const state after = state_of(document);
    ck_assert_uint_eq(reel_document_undo_count(document), 1);
    ASSERT_OK(reel_document_undo(document));
    ck_assert(is_in_state(document, before));
    ASSERT_OK(reel_document_redo(document));
    ck_assert(is_in_state(document, after));
    reel_document_destroy(document);
}

/* Its first frame is empty, cancelled, refused or undone. */
TEST_LOOP(a_drag_never_joins_the_edit_before_it, 4)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    add_target(document, "door");
    const state before = state_of(document);

    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    if (iteration > 0)
        ASSERT_OK(reel_key_move(document, scene.first, SECONDS(1)));
    if (iteration == 1) {
        ASSERT_OK(reel_document_cancel(document));
    } else if (iteration == 2) {
        nest(document, scene.main, scene.main);
        ASSERT_STATUS(reel_document_commit(document), REEL_ERROR_CYCLE);
    } else {
        ASSERT_OK(reel_document_commit(document));
    }
    if (iteration == 3)
        ASSERT_OK(reel_document_undo(document));

    for (int frame = 2; frame < 5; frame++) {
        ASSERT_OK(reel_document_begin(document, REEL_HISTORY_MERGE));
        ASSERT_OK(reel_key_move(document, scene.first, SECONDS(frame)));
        ASSERT_OK(reel_document_commit(document));
    }
    ck_assert_uint_eq(reel_document_undo_count(document), 2);
    ASSERT_OK(reel_document_undo(document));
    ck_assert(is_in_state(document, before));
    reel_document_destroy(document);
}

TEST(an_edit_forgets_the_undone_steps_and_an_empty_transaction_does_not)
{
    reel_document *document = new_document(NULL);
    add_target(document, "lamp");
    ASSERT_OK(reel_document_undo(document));
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    ASSERT_OK(reel_document_commit(document));
    ck_assert(reel_document_undo_count(document) == 0 && reel_document_redo_count(document) == 1);
    add_target(document, "door");
    ck_assert(reel_document_undo_count(document) == 1 && reel_document_redo_count(document) == 0);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    ASSERT_OK(reel_document_commit(document));
    ck_assert_uint_eq(reel_document_undo_count(document), 0);
    reel_document_destroy(document);
}

TEST_LOOP(the_oldest_steps_are_forgotten_and_their_memory_given_back, 4)
{
    test_heap heap = {0};
    reel_document_desc desc = reel_document_defaults();
    desc.allocator = test_heap_allocator(&heap);
    desc.undo_steps = (size_t)iteration;
    const lamp_scene scene = make_lamp_scene(&desc);
    size_t settled_blocks = 0;
    for (reel_ticks time = 1; time <= 100; time++) {
        ASSERT_OK(reel_key_move(scene.document, scene.first, time));
        settled_blocks = time == 10 ? heap.live_blocks : settled_blocks;
    }
    ck_assert_uint_eq(heap.live_blocks, settled_blocks);
    ck_assert_uint_eq(reel_document_undo_count(scene.document), desc.undo_steps);
    while (reel_document_undo(scene.document) == REEL_OK)
        continue;
    reel_key_desc key = reel_key_defaults();
    ASSERT_OK(reel_key_get(scene.document, scene.first, &key));
    ck_assert_int_eq(key.time, 100 - iteration);
    reel_document_destroy(scene.document);
    ASSERT_NO_LEAKS(&heap);
}

enum {
    ACTS = 200
};

TEST_LOOP(each_place_in_a_random_history_always_has_the_same_state, 12)
{
    test_heap heap = {0};
    test_random random = {(uint64_t)iteration};
    reel_document *document = new_document(&heap);
    author_at_random(document, &random);
    state states[ACTS + 1] = {state_of(document)};
    for (int act = 0; act < ACTS; act++) {
        const uint64_t revision = reel_document_revision_number(document);
        const reel_status status = act_at_random(document, &random);
        const size_t now = reel_document_undo_count(document);

        /* A redo of the last step looks like an edit; the walk below checks those. */
        const bool travelled = reel_document_redo_count(document) > 0;
        if (status != REEL_OK || travelled || reel_document_revision_number(document) == revision)
            ck_assert_msg(is_in_state(document, states[now]), "act %d", act);
        states[now] = state_of(document);
    }
    while (reel_document_undo(document) == REEL_OK)
        ck_assert(is_in_state(document, states[reel_document_undo_count(document)]));
    ck_assert_uint_eq(reel_document_undo_count(document), 0);
    while (reel_document_redo(document) == REEL_OK)
        ck_assert(is_in_state(document, states[reel_document_undo_count(document)]));
    ck_assert_uint_gt(reel_document_undo_count(document), ACTS / 8);
    reel_document_destroy(document);
    ASSERT_NO_LEAKS(&heap);
}

TEST_LOOP(a_short_history_frees_what_it_forgets, 4)
{
    test_heap heaps[2] = {{0}};
    uint64_t digests[2];
    for (size_t i = 0; i < 2; i++) {
        test_random random = {(uint64_t)iteration};
        reel_document_desc desc = reel_document_defaults();
        desc.allocator = test_heap_allocator(&heaps[i]);
        desc.undo_steps = i == 0 ? (size_t)iteration : ACTS;
        reel_document *document = NULL;
        ASSERT_OK(reel_document_create(&desc, &document, NULL));
        author_at_random(document, &random);
        for (int act = 0; act < ACTS; act++)
            (void)edit_at_random(document, &random);
        digests[i] = compiled_digest(document);

        /* Destroying it in the middle of a transaction leaks nothing either. */
        ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
        for (int act = 0; act < 20; act++)
            (void)edit_at_random(document, &random);
        reel_document_destroy(document);
        ASSERT_NO_LEAKS(&heaps[i]);
    }
    ck_assert_uint_eq(digests[0], digests[1]);
    ck_assert_uint_lt(heaps[0].peak_bytes, heaps[1].peak_bytes);
}
