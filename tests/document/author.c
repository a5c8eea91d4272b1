#include "tests/document/author.h"
#include "systems/authoring/publish.h"

reel_document *new_document(test_heap *heap)
{
    reel_document_desc desc = reel_document_defaults();
    if (heap)
        desc.allocator = test_heap_allocator(heap);
    reel_document *document = NULL;
    ASSERT_OK(reel_document_create(&desc, &document, NULL));
    return document;
}

/* A passing assertion is slow, and some tests add many things. */
static void require(const reel_document *document, reel_status status)
{
    if (status != REEL_OK)
        ck_abort_msg("%s", reel_document_message(document));
}

reel_target add_target(reel_document *document, const char *name)
{
    reel_target_desc desc = reel_target_defaults();
    desc.name = name;
    reel_target target = {0};
    require(document, reel_target_add(document, &desc, &target));
    return target;
}

reel_property add_property(reel_document *document, reel_target target, const char *name,
                           reel_value value)
{
    reel_property_desc desc = reel_property_defaults();
    desc.name = name;
    desc.value = value;
    reel_property property = {0};
    require(document, reel_property_add(document, target, &desc, &property));
    return property;
}

reel_sequence add_sequence(reel_document *document, const char *name, reel_ticks duration)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.duration = duration;
    reel_sequence sequence = {0};
    require(document, reel_sequence_add(document, &desc, &sequence));
    return sequence;
}

reel_track add_property_track(reel_document *document, reel_sequence sequence,
                              reel_property property)
{
    reel_track_desc desc = reel_track_defaults();
    desc.property = property;
    reel_track track = {0};
    require(document, reel_track_add(document, sequence, &desc, &track));
    return track;
}

reel_track add_track(reel_document *document, reel_sequence sequence, reel_track_kind kind)
{
    reel_track_desc desc = reel_track_defaults();
    desc.kind = kind;
    reel_track track = {0};
    require(document, reel_track_add(document, sequence, &desc, &track));
    return track;
}

reel_section add_section(reel_document *document, reel_track track, reel_ticks start,
                         reel_ticks end)
{
    reel_section_desc desc = reel_section_defaults();
    desc.start = start;
    desc.end = end;
    reel_section section = {0};
    require(document, reel_section_add(document, track, &desc, &section));
    return section;
}

reel_key add_key(reel_document *document, reel_channel channel, reel_ticks time, reel_value value)
{
    reel_key_desc desc = reel_key_defaults();
    desc.time = time;
    desc.value = value;
    reel_key key = {0};
    require(document, reel_key_add(document, channel, &desc, &key));
    return key;
}

reel_section nest(reel_document *document, reel_sequence outer, reel_sequence inner)
{
    reel_section_desc desc = reel_section_defaults();
    desc.sequence = inner;
    reel_section section = {0};
    const reel_track track = add_track(document, outer, REEL_TRACK_SEQUENCE);
    require(document, reel_section_add(document, track, &desc, &section));
    return section;
}

reel_section animate(reel_document *document, reel_sequence sequence, reel_property property,
                     reel_ticks start, reel_ticks end)
{
    reel_property_desc desc = reel_property_defaults();
    require(document, reel_property_get(document, property, &desc));
    const reel_section section =
        add_section(document, add_property_track(document, sequence, property), start, end);
    add_key(document, reel_section_values(document, section), 0, desc.value);
    return section;
}

lamp_scene make_lamp_scene(const reel_document_desc *desc)
{
    lamp_scene scene = {0};
    ASSERT_OK(reel_document_create(desc, &scene.document, NULL));
    reel_document *document = scene.document;
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    scene.lamp = add_target(document, "lamp");
    scene.intensity = add_property(document, scene.lamp, "intensity", reel_value_float(10));
    scene.main = add_sequence(document, "main", SECONDS(2));
    scene.track = add_property_track(document, scene.main, scene.intensity);
    scene.section = add_section(document, scene.track, 0, REEL_SEQUENCE_END);
    scene.values = reel_section_values(document, scene.section);
    scene.first = add_key(document, scene.values, 0, reel_value_float(0));
    scene.last = add_key(document, scene.values, SECONDS(2), reel_value_float(20));
    ASSERT_OK(reel_document_commit(document));
    return scene;
}

applying entries_at(const reel_document *document, reel_sequence sequence, reel_ticks time)
{
    const reel_allocator heap = {0};
    const reel_revision *revision = reel_document_acquire_revision(document);
    const reel_timeline *timeline = revision->timelines[reel_revision_find(revision, sequence)];
    reel_entry_list list = {0};
    reel_span steady;
    ck_assert(reel_timeline_at(timeline, time, false, &heap, &list, &steady));
    applying found = {.count = list.count};
    for (size_t i = 0; i < list.count && i < COUNT_OF(found.entries); i++)
        found.entries[i] = list.items[i];
    REEL_ARRAY_RELEASE(&heap, &list);
    reel_revision_release(revision);
    return found;
}
