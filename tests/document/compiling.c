/* How sections are packed, what they take, and which of them are compiled at all. */
#include "systems/authoring/publish.h"
#include "tests/document/author.h"
#include "tests/support/random.h"

#include <stdio.h>

static reel_target add_numbered_target(reel_document *document, int number)
{
    char name[16];
    (void)snprintf(name, sizeof name, "%d", number);
    return add_target(document, name);
}

/* Keys a channel of three or four floats `count` times. Returns their bytes in a glTF file. */
static size_t bake(reel_document *document, reel_section section, uint32_t width,
                   test_random *random, bool reduced)
{
    reel_ticks times[61];
    float values[61 * 4];
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = reduced ? 6 + test_random_below(random, 25) : COUNT_OF(times);
    keys.components = width;
    keys.times = times;
    keys.values = values;
    for (size_t i = 0; i < keys.count; i++)
        times[i] = SECONDS(2) * (reel_ticks)i / (reel_ticks)(keys.count - 1) +
                   (reduced && i > 0 ? test_random_below(random, 9999999) : 0);
    for (size_t i = 0; i < keys.count * width; i++)
        values[i] = test_random_float(random, -1, 1);
    ASSERT_OK(reel_channel_append(document, reel_section_values(document, section), &keys));
    return keys.count * (1 + width) * sizeof(float);
}

/* Returns the bytes that its keys would take in a glTF file. */
static size_t add_clip(reel_document *document, const char *name, bool reduced)
{
    test_random random = {1};
    size_t bytes = 0;
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    const reel_sequence clip = add_sequence(document, name, SECONDS(2));
    for (size_t t = 0; t < reel_target_count(document); t++) {
        for (uint32_t p = 0; p < 2; p++) {
            const reel_property property =
                reel_property_at(document, reel_target_at(document, t), p);
            const reel_track track = add_property_track(document, clip, property);
            bytes += bake(document, add_section(document, track, 0, REEL_SEQUENCE_END), 3 + p,
                          &random, reduced);
        }
    }
    ASSERT_OK(reel_document_commit(document));
    return bytes;
}

static reel_document *new_skeleton(test_heap *heap, int joints)
{
    reel_document *document = new_document(heap);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    for (int i = 0; i < joints; i++) {
        const reel_target joint = add_numbered_target(document, i);
        add_property(document, joint, "translation", reel_value_floats((const float[3]){0}, 3));
        add_property(document, joint, "rotation", reel_value_quat((const float[]){0, 0, 0, 1}));
    }
    ASSERT_OK(reel_document_commit(document));
    return document;
}

TEST_LOOP(a_clip_is_one_entry_for_each_512_channels, 3)
{
    const int joints[] = {64, 256, 257};
    reel_document *document = new_skeleton(NULL, joints[iteration]);
    add_clip(document, "walk", false);
    ck_assert_uint_eq(entries_at(document, reel_sequence_at(document, 0), 0).count,
                      iteration < 2 ? 1 : 2);
    reel_document_destroy(document);
}

/* What a revision keeps alive once its document is gone is the compiled data, curves included. */
static size_t compiled_bytes(reel_document *document, const test_heap *heap)
{
    const reel_revision *revision = reel_document_acquire_revision(document);
    reel_document_destroy(document);
    const size_t bytes = heap->live_bytes;
    reel_revision_release(revision);
    ASSERT_NO_LEAKS(heap);
    return bytes;
}

TEST_LOOP(a_compiled_clip_takes_at_most_three_times_its_keys, 2)
{
    test_heap heap = {0};
    const size_t without = compiled_bytes(new_skeleton(&heap, 64), &heap);
    reel_document *document = new_skeleton(&heap, 64);
    const size_t key_bytes = add_clip(document, "walk", iteration == 1);
    ck_assert_uint_le(compiled_bytes(document, &heap) - without, 3 * key_bytes);
}

TEST(loaded_keys_are_stored_once)
{
    test_heap heap = {0};
    reel_document *document = new_skeleton(&heap, 64);
    const size_t without = heap.live_bytes;
    const size_t key_bytes = add_clip(document, "walk", false);
    ck_assert_uint_le(heap.live_bytes - without, 3 * key_bytes);
    reel_document_destroy(document);
}

TEST(tracks_that_cut_together_share_an_entry_for_each_cut)
{
    reel_document *document = new_document(NULL);
    const reel_sequence main = add_sequence(document, "main", 100);
    for (int t = 0; t < 8; t++) {
        const reel_value value = t < 7 ? reel_value_float(0) : reel_value_bool(true);
        const reel_property property =
            add_property(document, add_numbered_target(document, t), "x", value);
        const reel_track track = add_property_track(document, main, property);
        for (reel_ticks start = 0; start < 100; start += 10)
            add_key(document,
                    reel_section_values(document, add_section(document, track, start, start + 10)),
                    0, value);
    }
    for (reel_ticks time = 0; time <= 100; time += 5) {
        const applying found = entries_at(document, main, time);
        ck_assert(found.count == 1 && found.entries[0]->group->channel_count == 8);
    }
    reel_document_destroy(document);
}

TEST(a_long_array_is_split)
{
    static const float floats[2 * REEL_GROUP_LANES + 1];
    const lamp_scene scene = make_lamp_scene(NULL);
    const reel_value value = reel_value_floats(floats, COUNT_OF(floats));
    animate(scene.document, scene.main, add_property(scene.document, scene.lamp, "spectrum", value),
            0, 9);
    const applying found = entries_at(scene.document, scene.main, 0);
    ck_assert_uint_eq(found.count, 4);
    const reel_group_channel *last = &found.entries[3]->group->channels[0];
    ck_assert(last->first_component == 2 * REEL_GROUP_LANES && last->component_count == 1);
    ck_assert_uint_eq(last->destination, 1 + 2 * REEL_GROUP_LANES);
    reel_document_destroy(scene.document);
}

static void set_switches(reel_document *document, reel_track track, bool muted, bool solo)
{
    reel_track_desc desc = reel_track_defaults();
    ASSERT_OK(reel_track_get(document, track, &desc));
    desc.muted = muted;
    desc.solo = solo;
    ASSERT_OK(reel_track_set(document, track, &desc));
}

static bool has_events(const reel_document *document, reel_sequence sequence)
{
    const reel_revision *revision = reel_document_acquire_revision(document);
    const bool has = revision->has_events[reel_revision_find(revision, sequence)];
    reel_revision_release(revision);
    return has;
}

TEST(mute_and_solo_silence_sections_and_events)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_sequence film = add_sequence(document, "film", 1);
    const reel_track shots = reel_section_track(document, nest(document, film, scene.main));
    const reel_track events = add_track(document, scene.main, REEL_TRACK_EVENT);
    ck_assert(!has_events(document, film));
    add_key(document, reel_track_events(document, events), 1, reel_value_string("click"));
    ck_assert(has_events(document, film));

    set_switches(document, scene.track, false, true);
    ck_assert(!has_events(document, film) && entries_at(document, scene.main, 0).count == 1);
    set_switches(document, events, false, true);
    set_switches(document, scene.track, true, true);
    ck_assert(has_events(document, film) && entries_at(document, scene.main, 0).count == 0);
    set_switches(document, shots, true, false);
    ck_assert(!has_events(document, film) && has_events(document, scene.main));
    reel_document_destroy(document);
}

TEST(events_go_by_time_and_then_by_track)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_channel upper =
        reel_track_events(document, add_track(document, scene.main, REEL_TRACK_EVENT));
    const reel_channel lower =
        reel_track_events(document, add_track(document, scene.main, REEL_TRACK_EVENT));
    add_key(document, lower, 5, reel_value_string("d"));
    add_key(document, upper, 5, reel_value_string("b"));
    add_key(document, upper, 5, reel_value_string("c"));
    ASSERT_OK(reel_key_move(document, add_key(document, lower, 9, reel_value_string("a")), 1));

    const reel_revision *revision = reel_document_acquire_revision(document);
    ck_assert_uint_eq(revision->timelines[0]->event_count, 4);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(revision->timelines[0]->events[i].name[0], 'a' + i);
    reel_revision_release(revision);
    reel_document_destroy(document);
}
