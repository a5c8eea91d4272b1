/* The fields of version 2, and when a file has that version. */
#include "tests/formats/support.h"

static blob every_new_field(void)
{
    return read_file(test_source_path("tests/formats/data/version-2.json"));
}

TEST(new_fields_are_read_and_saved)
{
    reel_document *document = load(every_new_field());
    const blob text = saved(document);
    static const char *const parts[] = {"'reel': 2",
                                        "'type': 'euler', 'order': 'zyx'",
                                        "'component': 2",
                                        "'layer': 3",
                                        "'euler': 'yxz'",
                                        "'cross_fade': true",
                                        "'head': 1",
                                        "'tail': 0.5",
                                        "'hook': 0.25",
                                        "'mask': 'arm'",
                                        "'root_motion': 'crane'",
                                        "['x', 'z', 'turn_y']",
                                        "'constraint': 'reach'",
                                        "'pole': 'sky'",
                                        "'keep_world': true",
                                        "['translation', 'rotation']",
                                        "[4, 0, 4]",
                                        "'closed': true",
                                        "'parameters': [0.5, 1]",
                                        "'sync': 'markers'",
                                        "'position': [0, 2]",
                                        "'face': true",
                                        "'axis': [0, 0, 2]",
                                        "'up': [0, 1, 0]",
                                        "{'time': 5, 'camera': 'lamp'}",
                                        "'value_count': 2",
                                        "'value': [1, 2]"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ASSERT_CONTAINS(text.data, json("%s", parts[i]).data);
    assert_equal_text(saved(load(text)), text);
}

/* At 2.5 s the crane has turned 450 degrees about z. */
TEST(a_node_turns_by_its_euler_angles)
{
    reel_document *document = load(every_new_field());
    assert_plays(document, 0, 2.5, "crane", "rotation", FLOATS(0, 0, 450));
    assert_world(document, 2.5, 1,
                 (const float[]){0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1});
}

static blob with_a_layer(int version, const char *layer)
{
    return json("{'reel': %d, 'targets': [{'name': 't', 'properties': {'x': 0}}], 'sequences': ["
                "{'name': 's', 'duration': 1, 'tracks': [{'target': 't', 'property': 'x',"
                "'sections': [{'layer': %s}]}]}]}",
                version, layer);
}

TEST(a_document_that_uses_nothing_new_is_version_1)
{
    ASSERT_CONTAINS(saved(load(with_a_layer(2, "0"))).data, "\"reel\": 1");
}

TEST(a_version_1_file_keeps_its_own_field_of_a_new_name)
{
    reel_document *document = load_with_warning(with_a_layer(1, "\"props\""), "\"reel\": 2");
    ASSERT_CONTAINS(saved(document).data, "\"layer\": \"props\"");

    const reel_track track = reel_track_at(document, reel_sequence_at(document, 0), 0);
    reel_track_desc desc = reel_track_defaults();
    ASSERT_OK(reel_track_get(document, track, &desc));
    desc.cross_fade = true;
    ASSERT_OK(reel_track_set(document, track, &desc));
    assert_equal_documents(load(saved(document)), document);
}

/* Each field that tells a kind of track, as a host's own on each kind, in both versions. */
TEST_LOOP(a_hosts_field_never_changes_the_kind_of_a_saved_track, 2)
{
    static const char *const fields[] = {"constraint", "cuts", "property", "events",
                                         "spawn",      "type", "target"};
    reel_document *document =
        load(json("{'reel': 2, 'targets': [{'name': 't', 'properties': {'x': 0}}], 'sequences': ["
                  "{'name': 's', 'duration': 1, 'tracks': [{'target': 't', 'property': 'x'}, {},"
                  "{'events': []}, {'spawn': 't'}, {'type': 'sound'}%s]}]}",
                  iteration ? ", {'cuts': []}" : ""));
    const reel_sequence sequence = reel_sequence_at(document, 0);
    for (size_t field = 0; field < COUNT_OF(fields); field++) {
        for (size_t i = 0; i < reel_track_count(document, sequence); i++) {
            const reel_track track = reel_track_at(document, sequence, i);
            reel_track_desc desc = reel_track_defaults();
            ASSERT_OK(reel_track_get(document, track, &desc));
            desc.extra = json("{'%s': []}", fields[field]).data;
            ASSERT_OK(reel_track_set(document, track, &desc));
        }
        const loaded again = try_load(saved(document), NULL);
        ck_assert_msg(again.status == REEL_OK, "%s", again.error.message);
        assert_equal_documents(again.document, document);
    }
}

TEST(a_rotation_of_three_plain_numbers_is_warned_of)
{
    load_with_warning(
        json("{'reel': 1, 'targets': [{'name': 't', 'properties': {'rotation': [0, 90, 0]}}]}"),
        "\"type\": \"euler\"");
}

TEST(new_fields_that_do_not_fit_are_refused)
{
    static const struct {
        const char *from, *to;
        reel_status status;
        const char *part;
    } cases[] = {
        {"'component': 2", "'component': 3", REEL_ERROR_TYPE, "has no component 3"},
        {"'component': 2", "'euler': 'xyz'", REEL_ERROR_TYPE, "only a quaternion"},
        {"'euler': 'yxz'", "'component': 0", REEL_ERROR_TYPE, "has no component 0"},
        {"'zyx'", "'zyz'", REEL_ERROR_FORMAT, "zyz"},
        {"'type': 'euler'", "'type': 'float'", REEL_ERROR_FORMAT, "has an order"},
        {"'end': 2, ", "", REEL_ERROR_FORMAT, "needs an end"},
        {"'start': 2, 'to'", "'start': 1, 'to'", REEL_ERROR_CYCLE,
         "at 1 s its constraints make a circle"},
        {"'pole': 'sky'", "'pole': 'hook'", REEL_ERROR_CYCLE, "\"crane\" -> \"hook\" -> \"crane\""},
        {"'pole': 'sky'", "'pole': 'lamp'", REEL_ERROR_TYPE, "\"lamp\" is not a node"},
        {"'target': 'claw'", "'target': 'hook'", REEL_ERROR_TYPE, "a parent and a grandparent"},
        {"'to': 'crate', 'pole'", "'pole'", REEL_ERROR_FORMAT, "needs a node"},
        {"[0, 0, 2]", "[0, 0, 0]", REEL_ERROR_FORMAT, "no length"},
        {"'loop': 'loop',", "", REEL_ERROR_FORMAT, "that loops"},
        {"'z', 'turn_y'", "'turn_z', 'turn_y'", REEL_ERROR_FORMAT, "no turn, one, or all"},
        {"'hook': 0.25", "'hook': 2", REEL_ERROR_FORMAT, "outside [0, 1]"},
        {"'mask': 'arm'", "'mask': 'leg'", REEL_ERROR_NOT_FOUND, "no mask"},
        {"'reel': 2", "'reel': 1", REEL_ERROR_FORMAT, "Euler angles need"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const blob file = replaced(every_new_field(), json("%s", cases[i].from).data,
                                   json("%s", cases[i].to).data);
        assert_refused(try_load(file, NULL), cases[i].status, cases[i].part);
    }
}
