/* Nested transactions, labels, state numbers, notices, and what a drag keeps. */
#include "tests/document/author.h"
#include "tests/document/digest.h"
#include "tests/document/random_edits.h"

#include <reel/history.h>

static void begin_labelled(reel_document *document, reel_history history, const char *label,
                           const char *data)
{
    reel_transaction_desc desc = reel_transaction_defaults();
    desc.history = history;
    desc.label = label;
    desc.data = data;
    desc.data_size = data ? strlen(data) + 1 : 0;
    ASSERT_OK(reel_transaction_begin(document, &desc));
}

/* Random edits in random nestings. Each cancel must give back the document from its begin. */
static void edit_nested(reel_document *document, test_random *random, int depth)
{
    const uint64_t before = authored_digest(document);
    ASSERT_OK(reel_transaction_begin(document, NULL));
    for (int i = 0; i < 8; i++) {
        if (depth < 3 && test_random_chance(random, 25))
            edit_nested(document, random, depth + 1);
        else
            (void)edit_at_random(document, random);
    }
    const bool cancels = test_random_chance(random, 35);
    if (cancels)
        ASSERT_OK(reel_document_cancel(document));
    if (cancels || reel_document_commit(document) != REEL_OK)
        ck_assert(authored_digest(document) == before);
    ck_assert_uint_eq(reel_transaction_depth(document), (size_t)depth);
}

TEST_LOOP(nested_transactions_cancel_alone_and_undo_together, 8)
{
    test_heap heap = {0};
    test_random random = {(uint64_t)iteration};
    reel_document *document = new_document(&heap);
    author_at_random(document, &random);
    for (int round = 0; round < 12; round++) {
        const uint64_t before = authored_digest(document);
        const size_t steps = reel_document_undo_count(document);
        edit_nested(document, &random, 0);
        if (reel_document_undo_count(document) == steps)
            continue;
        const uint64_t after = authored_digest(document);
        ck_assert_uint_eq(reel_document_undo_count(document), steps + 1);
        ASSERT_OK(reel_document_undo(document));
        ck_assert(authored_digest(document) == before);
        ASSERT_OK(reel_document_redo(document));
        ck_assert(authored_digest(document) == after);
    }
    reel_document_destroy(document);
    ASSERT_NO_LEAKS(&heap);
}

TEST(nesting_has_its_limits)
{
    reel_document *document = new_document(NULL);
    reel_transaction_desc desc = reel_transaction_defaults();
    desc.history = REEL_HISTORY_CLEAR;
    ASSERT_OK(reel_transaction_begin(document, &desc));
    ASSERT_STATUS(reel_transaction_begin(document, &desc), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_document_begin(document, REEL_HISTORY_STEP), REEL_ERROR_PHASE);
    for (int depth = 1; depth < REEL_TRANSACTION_DEPTH_MAX; depth++)
        ASSERT_OK(reel_transaction_begin(document, NULL));
    ASSERT_STATUS(reel_transaction_begin(document, NULL), REEL_ERROR_LIMIT);
    reel_document_destroy(document);
}

TEST(a_step_keeps_its_first_label_and_data)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    begin_labelled(document, REEL_HISTORY_STEP, NULL, NULL);
    begin_labelled(document, REEL_HISTORY_STEP, "Cancelled", "nothing");
    ASSERT_OK(reel_document_cancel(document));
    begin_labelled(document, REEL_HISTORY_STEP, "Move key", NULL);
    ASSERT_OK(reel_key_move(document, scene.last, 5));
    ASSERT_OK(reel_document_commit(document));
    ASSERT_OK(reel_document_commit(document));
    begin_labelled(document, REEL_HISTORY_MERGE, "Later", "key 1");
    ASSERT_OK(reel_key_move(document, scene.last, 6));
    ASSERT_OK(reel_document_commit(document));

    reel_transaction_desc step = reel_transaction_defaults();
    ASSERT_OK(reel_document_undo_step(document, -1, &step));
    ck_assert_str_eq(step.label, "Move key");
    ck_assert_str_eq(step.data, "key 1");
    ASSERT_STATUS(reel_document_undo_step(document, -2, &step), REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(reel_document_undo_step(document, 1, &step), REEL_ERROR_NOT_FOUND);
    ASSERT_OK(reel_document_undo(document));
    ASSERT_OK(reel_document_undo_step(document, 1, &step));
    ck_assert_uint_eq(step.data_size, sizeof "key 1");
    reel_document_destroy(document);
}

TEST_LOOP(one_state_number_means_one_document, 6)
{
    enum {
        ACTS = 150
    };
    test_random random = {(uint64_t)iteration};
    reel_document_desc desc = reel_document_defaults();
    desc.undo_steps = iteration % 2 ? 3 : 100;
    reel_document *document;
    ASSERT_OK(reel_document_create(&desc, &document, NULL));
    author_at_random(document, &random);
    uint64_t states[ACTS];
    uint64_t digests[ACTS];
    for (int i = 0; i < ACTS; i++) {
        (void)act_at_random(document, &random);
        states[i] = reel_document_state(document);
        digests[i] = authored_digest(document);
        for (int earlier = 0; earlier < i; earlier++)
            if (states[earlier] == states[i] && digests[earlier] != digests[i])
                ck_abort_msg("acts %d and %d share a state", earlier, i);
    }
    ASSERT_OK(reel_document_set_extra(document, "edited"));
    ASSERT_OK(reel_document_undo(document));
    ck_assert(reel_document_state(document) == states[ACTS - 1]);
    reel_document_destroy(document);
}

/* A window's own copy of which things there are and what they hold, kept from notices alone. */
typedef struct mirror {
    size_t count;
    struct {
        reel_item_kind kind;
        uint32_t id;
        uint64_t digest;
    } items[512];
} mirror;

static size_t mirror_find(const mirror *copy, reel_item_kind kind, uint32_t id)
{
    size_t at = 0;
    while (at < copy->count && (copy->items[at].kind != kind || copy->items[at].id != id))
        at++;
    return at;
}

static void follow(void *user, const reel_document *document, const reel_edit_notice *notices,
                   size_t count)
{
    mirror *copy = user;
    for (const reel_edit_notice *notice = notices; notice < notices + count; notice++) {
        if (notice->kind == REEL_ITEM_DOCUMENT)
            continue;
        reel_item_kind kind = notice->kind;
        uint32_t id = notice->as.target.id;
        size_t at = mirror_find(copy, kind, id);
        for (size_t i = 0; kind == REEL_ITEM_CHANNEL && i < copy->count; i++)
            if (item_has_channel(document, copy->items[i].id, notice->as.channel))
                at = i;
        if ((at == copy->count) != (notice->action == REEL_EDIT_ADDED))
            ck_abort_msg("action %d on a thing of kind %d makes no sense", notice->action, kind);
        if (notice->action == REEL_EDIT_REMOVED) {
            copy->items[at] = copy->items[--copy->count];
            continue;
        }
        if (notice->action == REEL_EDIT_ADDED) {
            copy->items[copy->count].kind = kind;
            copy->items[copy->count++].id = id;
        }
        copy->items[at].digest = item_digest(document, copy->items[at].kind, copy->items[at].id);
    }
}

TEST_LOOP(notices_are_enough_to_keep_a_copy, 8)
{
    test_random random = {(uint64_t)iteration};
    reel_document *document = new_document(NULL);
    static mirror copy;
    copy.count = 0;
    ASSERT_OK(reel_document_listen(document, follow, &copy));
    author_at_random(document, &random);
    for (int act = 0; act < 200; act++) {
        (void)act_at_random(document, &random);
        uint64_t sum = 0;
        for (size_t i = 0; i < copy.count; i++)
            sum += copy.items[i].digest;
        if (sum != items_digest(document))
            ck_abort_msg("the copy differs after act %d", act);
    }
    reel_document_destroy(document);
}

TEST(a_long_drag_keeps_no_more_than_a_short_one)
{
    test_heap heap = {0};
    reel_document_desc desc = reel_document_defaults();
    desc.allocator = test_heap_allocator(&heap);
    const lamp_scene scene = make_lamp_scene(&desc);
    reel_document *document = scene.document;
    const reel_track tracks[] = {scene.track,
                                 add_property_track(document, scene.main, scene.intensity)};
    const uint64_t before = authored_digest(document);
    size_t bytes = 0;
    for (int frame = 0; frame < 400; frame++) {
        reel_section_desc section = reel_section_defaults();
        ASSERT_OK(reel_document_begin(document, frame ? REEL_HISTORY_MERGE : REEL_HISTORY_STEP));
        ASSERT_OK(reel_section_get(document, scene.section, &section));
        section.start = frame;
        ASSERT_OK(reel_section_set(document, scene.section, &section));
        ASSERT_OK(reel_section_move(document, scene.section, tracks[frame % 2], 0));
        ASSERT_OK(reel_key_move(document, scene.first, SECONDS(frame % 4)));
        ASSERT_OK(reel_key_move(document, scene.last, SECONDS(frame % 3)));
        ASSERT_OK(reel_document_commit(document));
        bytes = frame == 15 ? heap.live_bytes : bytes;
    }
    ck_assert_uint_eq(heap.live_bytes, bytes);
    const uint64_t after = authored_digest(document);
    ASSERT_OK(reel_document_undo(document));
    ck_assert(authored_digest(document) == before);
    ASSERT_OK(reel_document_redo(document));
    ck_assert(authored_digest(document) == after);
    reel_document_destroy(document);
}

/* Handles collide once in tens of millions of such pairs. */
TEST(the_handles_of_another_document_are_refused)
{
    const lamp_scene own = make_lamp_scene(NULL);
    const lamp_scene other = make_lamp_scene(NULL);
    ASSERT_STATUS(reel_sequence_remove(own.document, other.main), REEL_ERROR_STALE);
    ASSERT_CONTAINS(reel_document_message(own.document), "not in this document");
    ASSERT_STATUS(reel_key_remove(own.document, other.first), REEL_ERROR_STALE);
    ck_assert_uint_eq(reel_key_count(own.document, other.values), 0);
    ck_assert_uint_eq(reel_node_index(own.document, other.lamp), SIZE_MAX);
    ASSERT_STATUS(reel_key_remove(own.document, (reel_key){0}), REEL_ERROR_STALE);
    ASSERT_CONTAINS(reel_document_message(own.document), "its handle is zero");

    reel_animator *animator;
    reel_rig rig;
    reel_player player;
    ASSERT_OK(reel_animator_create(NULL, &animator, NULL));
    ASSERT_OK(reel_rig_create(animator, own.document, &rig));
    ASSERT_STATUS(reel_player_create(animator, rig, other.main, NULL, &player), REEL_ERROR_STALE);
    reel_animator_destroy(animator);
    reel_document_destroy(own.document);
    reel_document_destroy(other.document);
}

TEST(an_ease_that_shapes_nothing_is_warned_of_once)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    reel_key_desc key = reel_key_defaults();
    ASSERT_OK(reel_key_get(document, scene.first, &key));
    ASSERT_OK(reel_ease_find("ease_in", &key.ease));
    ASSERT_OK(reel_key_set(document, scene.first, &key));
    ck_assert_uint_eq(reel_warning_count(document), 0);
    key.interp = REEL_INTERP_CUBIC;
    ASSERT_OK(reel_key_set(document, scene.first, &key));
    ASSERT_OK(reel_key_move(document, scene.first, 1));
    ck_assert_uint_eq(reel_warning_count(document), 1);
    ASSERT_CONTAINS(reel_warning_at(document, 0), "key 0: its ease has no effect: only a linear");

    key.interp = REEL_INTERP_LINEAR;
    ASSERT_OK(reel_key_add(document, reel_section_weights(document, scene.section), &key, NULL));
    ASSERT_CONTAINS(reel_warning_at(document, 1), "this key is the last");
    reel_document_destroy(document);
}
