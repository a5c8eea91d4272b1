/* Each limit allows exactly what it states, and memory grows in line with the document. */
#include "tests/document/author.h"

#include <stdio.h>

static void assert_limit(const reel_document *document, reel_status status, const char *name)
{
    ASSERT_STATUS(status, REEL_ERROR_LIMIT);
    ASSERT_CONTAINS(reel_document_message(document), name);
}

TEST(objects_keys_and_components)
{
    reel_document_desc desc = reel_document_defaults();
    desc.max_objects = 6;
    desc.max_keys = 3;
    desc.max_components = 2;
    const lamp_scene scene = make_lamp_scene(&desc);
    reel_document *document = scene.document;

    reel_property_desc property = reel_property_defaults();
    property.name = "tint";
    property.value = reel_value_floats((const float[]){1, 2, 3}, 3);
    assert_limit(document, reel_property_add(document, scene.lamp, &property, NULL),
                 "max_components");
    property.value.count = 2;
    ASSERT_OK(reel_property_add(document, scene.lamp, &property, NULL));
    const reel_section_desc section = reel_section_defaults();
    assert_limit(document, reel_section_add(document, scene.track, &section, NULL), "max_objects");

    reel_key_desc key = reel_key_defaults();
    key.value = reel_value_float(1);
    ASSERT_OK(reel_key_add(document, scene.values, &key, NULL));
    assert_limit(document, reel_key_add(document, scene.values, &key, NULL), "max_keys");
    ASSERT_OK(reel_key_set(document, scene.last, &key));

    /* What is removed no longer counts. */
    ASSERT_OK(reel_section_remove(document, scene.section));
    const reel_channel fresh =
        reel_section_values(document, add_section(document, scene.track, 0, 1));
    for (int i = 0; i < 3; i++)
        ASSERT_OK(reel_key_add(document, fresh, &key, NULL));
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = SIZE_MAX;
    keys.components = 1;
    keys.times = &key.time;
    keys.values = key.value.as.floats;
    assert_limit(document, reel_channel_append(document, fresh, &keys), "max_keys");
    reel_document_destroy(document);
}

/* Commits `levels` sequences beneath a first, each played `times` times by the one above. */
static reel_status commit_tower(reel_document *document, int levels, int times, bool from_the_top)
{
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    reel_sequence previous = {0};
    for (int level = 0; level <= levels; level++) {
        char name[24];
        (void)snprintf(name, sizeof name, "level %d", level);
        const reel_sequence sequence = add_sequence(document, name, 1);
        for (int i = 0; level > 0 && i < times; i++)
            nest(document, from_the_top ? previous : sequence, from_the_top ? sequence : previous);
        previous = sequence;
    }
    return reel_document_commit(document);
}

TEST_LOOP(depth, 2)
{
    reel_document *document = new_document(NULL);
    assert_limit(document, commit_tower(document, 65, 1, iteration), "max_depth");
    assert_limit(document, commit_tower(document, 5000, 1, iteration), "max_depth");
    ck_assert_uint_eq(reel_sequence_count(document), 0);
    ASSERT_OK(commit_tower(document, 64, 1, iteration));
    reel_document_destroy(document);
}

TEST_LOOP(thirty_levels_that_each_play_the_next_twice_are_refused, 2)
{
    reel_document *document = new_document(NULL);
    assert_limit(document, commit_tower(document, 30, 2, iteration), "max_expansion");
    ASSERT_CONTAINS(reel_document_message(document), "sequence \"level ");
    reel_document_destroy(document);
}

TEST_LOOP(expansion_counts_each_path, 2)
{
    /* Beneath the top are 4 + 8 + 16 sections. */
    reel_document_desc desc = reel_document_defaults();
    desc.max_expansion = 27 + (size_t)iteration;
    reel_document *document = NULL;
    ASSERT_OK(reel_document_create(&desc, &document, NULL));
    ASSERT_STATUS(commit_tower(document, 4, 2, true), iteration == 0 ? REEL_ERROR_LIMIT : REEL_OK);
    if (iteration == 1) {
        const reel_track track =
            add_track(document, reel_sequence_at(document, 4), REEL_TRACK_SEQUENCE);
        reel_section_desc section = reel_section_defaults();
        section.sequence = add_sequence(document, "empty", 1);
        assert_limit(document, reel_section_add(document, track, &section, NULL), "\"level 0\"");
    }
    reel_document_destroy(document);
}

TEST(an_expansion_past_64_bits_is_still_refused)
{
    reel_document_desc desc = reel_document_defaults();
    desc.max_expansion = SIZE_MAX;
    desc.max_depth = 256;
    reel_document *document = NULL;
    ASSERT_OK(reel_document_create(&desc, &document, NULL));
    assert_limit(document, commit_tower(document, 100, 2, true), "max_expansion");
    reel_document_destroy(document);
}

TEST(masks_cannot_claim_a_huge_table)
{
    reel_document *document = new_document(NULL);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    for (int i = 0; i < 8200; i++) {
        char name[24];
        (void)snprintf(name, sizeof name, "%d", i);
        reel_mask_desc mask = reel_mask_defaults();
        mask.name = name;
        add_target(document, name);
        (void)reel_mask_add(document, &mask, NULL);
    }
    assert_limit(document, reel_document_commit(document), "8200 masks");
    reel_document_destroy(document);
}

TEST(the_limits_themselves_are_checked)
{
    reel_document_desc desc = reel_document_defaults();
    reel_document *document = NULL;
    reel_error error;
    desc.max_depth = 257;
    ASSERT_STATUS(reel_document_create(&desc, &document, &error), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "max_depth");
    desc.max_depth = 3;
    desc.max_components = SIZE_MAX;
    ASSERT_STATUS(reel_document_create(&desc, &document, &error), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "max_components");

    desc.max_components = 4;
    ASSERT_OK(reel_document_create(&desc, &document, &error));
    desc = reel_document_defaults();
    ASSERT_OK(reel_document_get(document, &desc));
    ck_assert_uint_eq(desc.max_depth, 3);
    reel_document_destroy(document);
}

/* Sections that all overlap, each with its own start, and a chain of as many targets. */
static size_t peak_bytes_of(int count)
{
    test_heap heap = {0};
    reel_document *document = new_document(&heap);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    const reel_sequence sequence = add_sequence(document, "main", 2 * (reel_ticks)count);
    reel_target_desc target = reel_target_defaults();
    for (int i = 0; i < count; i++) {
        char name[24];
        (void)snprintf(name, sizeof name, "%d", i);
        target.name = name;
        (void)reel_target_add(document, &target, &target.parent);
        animate(document, sequence, add_property(document, target.parent, "x", reel_value_float(0)),
                i, i + count);
    }
    ASSERT_OK(reel_document_commit(document));
    ck_assert_uint_eq(entries_at(document, sequence, count - 1).count, (size_t)count);
    reel_document_destroy(document);
    ASSERT_NO_LEAKS(&heap);
    return heap.peak_bytes;
}

TEST(ten_times_the_document_takes_at_most_twelve_times_the_memory)
{
    ck_assert_uint_le(peak_bytes_of(5000), 12 * peak_bytes_of(500));
}
