/* Version 1 of the sequence file means the same for good. What is expected here was worked out from
 * data/version-1.json, with 705,600,000 ticks a second. */
#include "tests/formats/support.h"

#include "formats/sequence/fields.h"

#include <reel/rig.h>

TEST(every_field_reaches_the_document)
{
    /* NOLINTBEGIN(bugprone-suspicious-missing-comma): some span several lines. */
    static const char *const expected[] = {
        "document extra=<{\"$schema\": \"../../../docs/reel.schema.json\", \"extra\": \"Every",
        "target <stage> node=1 origin=</set/stage> matrix=0x1p+1 0x0p+0",
        "0x1.4p+3 0x0p+0 0x0p+0 0x1p+0 extra=<target>\ntarget <lamp> node=0 parent=<stage>\n",
        "property <rotation> type=2 value=0x0p+0 0x0p+0 0x0p+0 0x1p+0\n",
        "property <bands> type=1 value=0x1p+0 0x1p+1 0x1.8p+1 0x1p+2 0x1.4p+2\n",
        "property <mode> type=3 value=-3 origin=</set/mode> extra=<property>\n",
        "property <on> type=4 value=1\nproperty <label> type=5 value=<caf\xC3\xA9>\n",
        "target <left.shoulder> node=1 parent=<stage>\n",
        "target <left.hand> node=1 parent=<left.shoulder>\n",
        "skin name=<left.skin> joint=<left.shoulder> joint=<left.hand>\n",
        "skin name=<shade> joint=<lamp> binds=0x1p+0",
        "-0x1p+0 0x0p+0 0x1p+0 extra=<skin>\n",
        "mask <arm> descendants=1 target=<left.shoulder> of=<lamp> property=<level> extra=<mask>\n",
        "sequence <main> 5644800000 rate=30000/1001 origin=</set/main> extra=<sequence>\n"
        "marker 706305600 ",
        "data=<one> extra=<marker>\n"
        "track kind=0 muted=0 solo=0 name=<dimmer> of=<lamp> property=<level> extra=<track>\n"
        "section 705600000 2822400000 weight=0x1p-1 blend=4 ramps=176400000 352800000 beyond=1 3 "
        "rolls=529200000 7 keep=1 ",
        "ease_in=0x1.ae147ap-2 0x0p+0 0x1p+0 0x1p+0 ease_out=0x1p-1 0x0p+0 0x1p-2 0x1p+0 "
        "extra=<section>\nkey 0 interp=2 weights=0x1.555556p-2 0x1p-1 value=0x1.4p+4 ",
        "out=0x1p+2\nkey 705600000 interp=1 weights=0x1p-2 0x1.555556p-2 value=0x1.ep+4 "
        "ease=0x1p-2 0x0p+0 0x1.8p-1 0x1p+0 in=-0x1p+1\nkey 1411200000 interp=0 ",
        "data=<peak> extra=<key>\n",
        "section 0 9223372036854775807 weight=0x1p-2 blend=2 ramps=0 0 beyond=4 2 ",
        "section 4939200000 9223372036854775807 weight=0x1p+0 blend=1 ",
        "section 4939200000 9223372036854775807 weight=0x1p+0 blend=3 ",
        "track kind=0 muted=1 solo=0 of=<lamp> property=<on>\n",
        "offset=176400000 speed=1/2 loop=2 bias=-1 ",
        "plays=<flicker> inner=<stand-in> outer=<lamp>\n",
        "speed=1/1 loop=1 bias=100 ",
        "speed=-1/3 loop=0 bias=100 ",
        "track kind=2 muted=0 solo=0\nevent 705600000 ",
        "data=<loud> extra=<event>\ntrack kind=3 muted=0 solo=0 target=<lamp>\n"
        "section 0 5644800000 ",
        "track kind=4 muted=0 solo=0 target=<lamp> type=<audio>\nsection 1411200000 2116800000 ",
        "data=<hum.wav>\nsequence <flicker> 705600000 rate=25/1\ntrack kind=0 muted=0 solo=1 ",
        "sequence <reach> 1411200000 ",
    };
    /* NOLINTEND(bugprone-suspicious-missing-comma) */
    const blob all = inventory(load_path(EVERY_FIELD_PATH));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_msg(strstr(all.data, expected[i]), "missing: %s", expected[i]);
}

TEST(it_plays_as_it_always_has)
{
    reel_document *document = load_path(EVERY_FIELD_PATH);
    assert_plays(document, 0, 2, "lamp", "level", FLOATS(20)); /* Half way from 10 to 30. */
    assert_plays(document, 0, 6, "lamp", "level", FLOATS(75)); /* 0.25 + 1 x 0.5 s of flicker. */
    assert_plays(document, 0, 4, "lamp", "bands", FLOATS(5, 6, 7, 8, 13));
    assert_plays(document, 0, 4, "left.hand", "translation", FLOATS(2, 3, 4));
    assert_world(document, 4, 1, (const float[]){0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 10, 2, 0, 1});

    reel_rig rig;
    reel_animator *animator = play_to(document, 0, 1, &rig);
    int32_t mode = 0;
    bool on = false;
    const char *label = NULL;
    ASSERT_OK(reel_rig_get(animator, rig, "lamp", "mode", &mode, sizeof mode));
    ASSERT_OK(reel_rig_get(animator, rig, "lamp", "on", &on, sizeof on));
    ASSERT_OK(reel_rig_get(animator, rig, "lamp", "label", &label, sizeof label));
    ck_assert_int_eq(mode, 7);
    ck_assert(on);
    ck_assert_str_eq(label, "lit");
    reel_animator_destroy(animator);
}

TEST(it_survives_saving)
{
    const reel_document *document = load_path(EVERY_FIELD_PATH);
    assert_equal_documents(document, load(saved(document)));
}

TEST(the_file_and_the_schema_have_every_word_that_the_reader_knows)
{
    blob file = read_file(EVERY_FIELD_PATH);
    const blob later = read_file(test_source_path("tests/formats/data/version-2.json"));
    blob_add(&file, later.data, later.size);
    const blob linked = read_file(test_source_path("tests/formats/data/linked.json"));
    blob_add(&file, linked.data, linked.size);
    const blob retargeted = read_file(test_source_path("tests/formats/data/retargeted.json"));
    blob_add(&file, retargeted.data, retargeted.size);
    const blob schema = read_file(test_source_path("docs/reel.schema.json"));
    const char *const *const lists[] = {
        reel_file_fields,
        reel_import_fields,
        reel_target_fields,
        reel_property_fields,
        reel_skin_fields,
        reel_mask_fields,
        reel_sequence_fields,
        reel_key_fields,
        reel_event_fields,
        reel_track_fields(REEL_TRACK_PROPERTY),
        reel_track_fields(REEL_TRACK_EVENT),
        reel_track_fields(REEL_TRACK_SPAWN),
        reel_track_fields(REEL_TRACK_CUSTOM),
        reel_track_fields(REEL_TRACK_CONSTRAINT),
        reel_track_fields(REEL_TRACK_CUT),
        reel_cut_fields,
        reel_constraint_words,
        reel_section_fields(&(reel_track_desc){.constraint = REEL_CONSTRAINT_ATTACH}),
        reel_section_fields(&(reel_track_desc){.constraint = REEL_CONSTRAINT_AIM}),
        reel_section_fields(&(reel_track_desc){.constraint = REEL_CONSTRAINT_REACH}),
        reel_section_fields(&(reel_track_desc){.constraint = REEL_CONSTRAINT_PATH}),
        reel_section_fields(&(reel_track_desc){.kind = REEL_TRACK_PROPERTY}),
        reel_section_fields(&(reel_track_desc){.kind = REEL_TRACK_SEQUENCE}),
        reel_interp_words,
        reel_extrapolation_words,
        reel_blend_words,
        reel_loop_words,
        reel_ending_words};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (const char *const *word = lists[list]; *word; word++) {
            if (**word == '\0')
                continue;
            const char *quoted = json("'%s'", *word).data;
            ck_assert_msg(strstr(file.data, quoted), "the file lacks %s", quoted);
            ck_assert_msg(strstr(schema.data, quoted), "the schema lacks %s", quoted);
        }
    }
}
