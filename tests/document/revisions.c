/* What one revision shares with the next, and what an edit must not leave as it was. */
#include "lib/support/atomic.h"
#include "systems/authoring/publish.h"
#include "systems/compiled/span_index.h"
#include "tests/document/author.h"
#include "tests/document/digest.h"
#include "tests/document/random_edits.h"

#include <pthread.h>

/* Adds a track of `count` kept sections, one after another, and returns the middle one. */
static reel_section add_long_track(const lamp_scene *scene, reel_sequence sequence,
                                   reel_ticks count)
{
    reel_document *document = scene->document;
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    const reel_track track = add_property_track(document, sequence, scene->intensity);
    reel_section_desc desc = reel_section_defaults();
    desc.keep = true;
    for (reel_ticks i = 0; i < count; i++) {
        desc.start = 2 * i;
        desc.end = 2 * i + 1;
        reel_section section = {0};
        (void)reel_section_add(document, track, &desc, &section);
        add_key(document, reel_section_values(document, section), 0, reel_value_float((float)i));
    }
    ASSERT_OK(reel_document_commit(document));
    return reel_section_at(document, track, (size_t)count / 2);
}

TEST(a_query_scans_little_more_than_its_answer)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    add_long_track(&scene, scene.main, 3000);
    ck_assert_uint_eq(entries_at(scene.document, scene.main, 5000).count, 3);

    const reel_revision *revision = reel_document_acquire_revision(scene.document);
    const reel_span_index *index = revision->timelines[0]->applying;
    uint32_t longest = 0;
    for (uint32_t window = 0; window <= index->windows[index->interval_count - 1]; window++) {
        const uint32_t length = index->list_starts[window + 1] - index->list_starts[window];
        longest = length > longest ? length : longest;
    }
    ck_assert_uint_le(longest, 10);
    reel_revision_release(revision);
    reel_document_destroy(scene.document);
}

TEST(editing_a_key_copies_one_page_and_leaves_the_old_revision_whole)
{
    test_heap heap = {0};
    reel_document_desc desc = reel_document_defaults();
    desc.allocator = test_heap_allocator(&heap);
    const lamp_scene scene = make_lamp_scene(&desc);
    reel_document *document = scene.document;
    const reel_section edited = add_long_track(&scene, add_sequence(document, "long", 9000), 3000);
    const reel_revision *before = reel_document_acquire_revision(document);
    const uint64_t digest = revision_digest(before);

    const size_t bytes = heap.live_bytes;
    const size_t requests = heap.requests;
    add_key(document, reel_section_values(document, edited), 1, reel_value_float(-1));
    ck_assert_uint_le(heap.live_bytes - bytes, 16384);
    ck_assert_uint_le(heap.requests - requests, 20);

    const reel_revision *after = reel_document_acquire_revision(document);
    ck_assert_uint_eq(after->number, before->number + 1);
    ck_assert(after->layout == before->layout && after->timelines[0] == before->timelines[0]);
    ck_assert_uint_ne(revision_digest(after), digest);
    ck_assert_uint_eq(revision_digest(before), digest);
    reel_revision_release(before);
    reel_revision_release(after);
    reel_document_destroy(document);
    ASSERT_NO_LEAKS(&heap);
}

TEST(other_edits_keep_the_groups_and_ids_of_what_they_do_not_touch)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_revision *before = reel_document_acquire_revision(document);
    const reel_entry *old = entries_at(document, scene.main, 0).entries[0];

    reel_property_desc base = reel_property_defaults();
    base.name = "intensity";
    base.value = reel_value_float(3);
    ASSERT_OK(reel_property_set(document, scene.intensity, &base));
    add_property(document, add_target(document, "door"), "open", reel_value_float(0));
    ck_assert_ptr_eq(entries_at(document, scene.main, 0).entries[0], old);

    const reel_section added = animate(document, scene.main, scene.intensity, 0, 9);
    ASSERT_OK(reel_track_move(document, reel_section_track(document, added), scene.main, 0));
    const reel_entry *rebuilt = entries_at(document, scene.main, 0).entries[1];
    ck_assert(rebuilt->id == old->id && rebuilt->group == old->group);
    reel_revision_release(before);
    reel_document_destroy(document);
}

TEST(slipping_a_shot_and_labelling_a_track_keep_the_index)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_sequence film = add_sequence(document, "film", 9);
    const reel_section shot = nest(document, film, scene.main);
    const reel_revision *before = reel_document_acquire_revision(document);

    reel_section_desc section = reel_section_defaults();
    section.sequence = scene.main;
    section.offset = 4;
    ASSERT_OK(reel_section_set(document, shot, &section));
    reel_track_desc track = reel_track_defaults();
    track.kind = REEL_TRACK_SEQUENCE;
    track.name = "shots";
    ASSERT_OK(reel_track_set(document, reel_section_track(document, shot), &track));

    const reel_revision *after = reel_document_acquire_revision(document);
    ck_assert_ptr_eq(after->timelines[1]->applying, before->timelines[1]->applying);
    ck_assert_int_eq(entries_at(document, film, 0).entries[0]->nesting->offset, 4);
    reel_revision_release(before);
    reel_revision_release(after);
    reel_document_destroy(document);
}

TEST(a_kept_sections_last_weight_decides_what_it_hides)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_sequence film = add_sequence(document, "film", 9);
    const reel_section later = add_long_track(&scene, film, 2);
    const reel_channel weights = reel_section_weights(document, later);
    add_key(document, weights, -1, reel_value_float(1));
    ck_assert_uint_eq(entries_at(document, film, 8).count, 1);
    add_key(document, weights, 0, reel_value_float(0.75F));
    ck_assert_uint_eq(entries_at(document, film, 8).count, 2);

    add_key(document, weights, -1, reel_value_float(0));
    ASSERT_OK(reel_key_remove(document, reel_key_at(document, weights, 0)));
    reel_section_desc desc = reel_section_defaults();
    ASSERT_OK(reel_section_get(document, later, &desc));
    desc.after = REEL_EXTRAPOLATE_LINEAR;
    ASSERT_OK(reel_section_set(document, later, &desc));
    ck_assert_uint_eq(entries_at(document, film, 8).count, 1);
    reel_document_destroy(document);
}

TEST(renaming_a_property_can_part_sections_that_shared_an_entry)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_value zero = reel_value_float(0);
    const reel_property between = add_property(document, add_target(document, "door"), "y", zero);
    animate(document, scene.main, between, 0, 9);
    animate(document, scene.main, add_property(document, scene.lamp, "x", zero), 0,
            REEL_SEQUENCE_END);
    ck_assert_uint_eq(entries_at(document, scene.main, 0).count, 2);

    reel_property_desc desc = reel_property_defaults();
    desc.name = "x";
    desc.value = zero;
    ASSERT_OK(reel_property_set(document, between, &desc));
    ck_assert_uint_eq(entries_at(document, scene.main, 0).count, 3);
    reel_document_destroy(document);
}

TEST(a_custom_section_shows_its_new_data)
{
    reel_document *document = new_document(NULL);
    const reel_sequence main = add_sequence(document, "main", 9);
    reel_track_desc cuts = reel_track_defaults();
    cuts.kind = REEL_TRACK_CUSTOM;
    cuts.type = "cut";
    reel_track track;
    ASSERT_OK(reel_track_add(document, main, &cuts, &track));
    const reel_section section = add_section(document, track, 0, REEL_SEQUENCE_END);
    ck_assert_str_eq(entries_at(document, main, 0).entries[0]->data, "");

    reel_section_desc desc = reel_section_defaults();
    desc.data = "close-up";
    ASSERT_OK(reel_section_set(document, section, &desc));
    ck_assert_str_eq(entries_at(document, main, 0).entries[0]->data, "close-up");
    reel_document_destroy(document);
}

typedef struct reader {
    pthread_t thread;
    reel_document *document;
    uint32_t *stop;
    bool consistent;
} reader;

static void *read_revisions(void *context)
{
    reader *reader = context;
    uint64_t last = 0;
    do {
        const uint64_t announced = reel_document_revision_number(reader->document);
        const reel_revision *revision = reel_document_acquire_revision(reader->document);
        const uint64_t digest = revision_digest(revision);
        reader->consistent &= revision->number >= announced && announced >= last &&
                              revision_digest(revision) == digest;
        last = revision->number;
        reel_revision_release(revision);
    } while (!ck_pr_load_32(reader->stop));
    reel_document_destroy(reader->document);
    return NULL;
}

TEST(threads_read_revisions_while_one_edits_and_the_last_frees_the_document)
{
    test_heap heap = {0};
    test_random random = {5};
    reel_document *document = new_document(&heap);
    author_at_random(document, &random);
    uint32_t stop = false;
    reader readers[2];
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        readers[i] = (reader){.document = document, .stop = &stop, .consistent = true};
        reel_document_retain(document);
        ck_assert_int_eq(pthread_create(&readers[i].thread, NULL, read_revisions, &readers[i]), 0);
    }
    for (int i = 0; i < 1000; i++)
        (void)act_at_random(document, &random);
    reel_document_destroy(document);
    ck_pr_store_32(&stop, true);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        pthread_join(readers[i].thread, NULL);
        ck_assert(readers[i].consistent);
    }
    ASSERT_NO_LEAKS(&heap);
}
