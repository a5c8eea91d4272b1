/* A refusal names the place and the cause, and changes nothing. */
#include "systems/authoring/publish.h"
#include "tests/document/author.h"
#include "tests/document/digest.h"

#include <math.h>

#define IN_TRACK "sequence \"main\", track 0 (lamp.intensity)"
#define IN_SECTION IN_TRACK ", section 0"

#define ASSERT_REFUSED(document, call, status, place, cause)                  \
    do {                                                                      \
        const uint64_t authored = authored_digest(document);                  \
        const uint64_t revision = reel_document_revision_number(document);    \
        const size_t steps = reel_document_undo_count(document);              \
        ASSERT_STATUS(call, status);                                          \
        ASSERT_CONTAINS(reel_document_message(document), place);              \
        ASSERT_CONTAINS(reel_document_message(document), cause);              \
        ck_assert_uint_eq(authored_digest(document), authored);               \
        ck_assert_uint_eq(reel_document_revision_number(document), revision); \
        ck_assert_uint_eq(reel_document_undo_count(document), steps);         \
    } while (0)

static void refuse_section(const lamp_scene *scene, reel_section_desc *desc, const char *cause)
{
    reel_document *document = scene->document;
    ASSERT_REFUSED(document, reel_section_set(document, scene->section, desc), REEL_ERROR_ARGUMENT,
                   IN_SECTION, cause);
    ASSERT_REFUSED(document, reel_section_add(document, scene->track, desc, NULL),
                   REEL_ERROR_ARGUMENT, IN_TRACK ": new section 1", cause);
    *desc = reel_section_defaults();
}

TEST(bad_sections)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_section_desc desc = reel_section_defaults();
    desc.end = -1;
    refuse_section(&scene, &desc, "ends before it starts");
    desc.start = REEL_TICKS_INVALID;
    refuse_section(&scene, &desc, "its start is NaN");
    desc.end = REEL_TICKS_MAX + 1;
    refuse_section(&scene, &desc, "its end");
    desc.weight = NAN;
    refuse_section(&scene, &desc, "its weight is not finite");
    desc.ease_out.duration = -1;
    refuse_section(&scene, &desc, "its ease_out is negative");
    desc.ease_in.ease.x2 = 1.5F;
    refuse_section(&scene, &desc, "outside [0, 1]");
    desc.pre_roll = -1;
    refuse_section(&scene, &desc, "its pre_roll is negative");
    desc.blend = (reel_blend)7;
    refuse_section(&scene, &desc, "its blend is 7");
    desc.speed.denominator = 0;
    refuse_section(&scene, &desc, "its speed is 1/0");
    desc.bias = REEL_BIAS_MAX + 1;
    refuse_section(&scene, &desc, "its bias");
    desc.sequence = scene.main;
    refuse_section(&scene, &desc, "only a section on a sequence track");
    desc.size = 0;
    refuse_section(&scene, &desc, "defaults function");
    reel_document_destroy(scene.document);
}

static void refuse_key(const lamp_scene *scene, reel_key_desc *desc, reel_status status,
                       const char *cause)
{
    reel_document *document = scene->document;
    ASSERT_REFUSED(document, reel_key_set(document, scene->last, desc), status,
                   IN_SECTION ": key 1", cause);
    ASSERT_REFUSED(document, reel_key_add(document, scene->values, desc, NULL), status,
                   IN_SECTION ": new key 2", cause);
    *desc = reel_key_defaults();
    desc->value = reel_value_float(1);
}

TEST(bad_keys)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_key_desc desc = reel_key_defaults();
    refuse_key(&scene, &desc, REEL_ERROR_TYPE, "its value is missing");
    desc.value = reel_value_bool(true);
    refuse_key(&scene, &desc, REEL_ERROR_TYPE, "it is a bool, and must be a float");
    desc.value = reel_value_floats((const float[]){1, 2}, 2);
    refuse_key(&scene, &desc, REEL_ERROR_TYPE, "it is 2 floats");
    desc.value.type = (reel_type)7;
    refuse_key(&scene, &desc, REEL_ERROR_TYPE, "no value");
    desc.value = reel_value_string(NULL);
    refuse_key(&scene, &desc, REEL_ERROR_ARGUMENT, "null string");
    desc.value = reel_value_float(NAN);
    refuse_key(&scene, &desc, REEL_ERROR_ARGUMENT, "NaN");
    desc.out = reel_value_float(INFINITY);
    refuse_key(&scene, &desc, REEL_ERROR_ARGUMENT, "`out` slope is not finite");
    desc.in = reel_value_int(1);
    refuse_key(&scene, &desc, REEL_ERROR_TYPE, "`in` slope has the wrong type");
    desc.in_weight = NAN;
    refuse_key(&scene, &desc, REEL_ERROR_ARGUMENT, "outside [0, 1]");
    desc.time = reel_ticks_from_seconds(NAN);
    refuse_key(&scene, &desc, REEL_ERROR_ARGUMENT, "its time is NaN");
    desc.interp = (reel_interp)3;
    refuse_key(&scene, &desc, REEL_ERROR_ARGUMENT, "its interp");

    reel_document *document = scene.document;
    desc.value = reel_value_string("cut");
    desc.in = reel_value_float(0);
    ASSERT_REFUSED(document,
                   reel_key_add(document, reel_sequence_markers(document, scene.main), &desc, NULL),
                   REEL_ERROR_TYPE, "sequence \"main\": new marker 0", "a string has none");
    reel_document_destroy(document);
}

TEST(bad_appends)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    reel_ticks times[] = {SECONDS(1), SECONDS(4), SECONDS(3)};
    const float values[] = {1, 2, NAN};
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = 3;
    keys.components = 3;
    ASSERT_REFUSED(document, reel_channel_append(document, scene.values, &keys), REEL_ERROR_TYPE,
                   IN_SECTION, "3 floats");
    keys.components = 1;
    ASSERT_REFUSED(document, reel_channel_append(document, scene.values, &keys),
                   REEL_ERROR_ARGUMENT, IN_SECTION, "null");
    keys.times = times;
    keys.values = values;
    ASSERT_REFUSED(document, reel_channel_append(document, scene.values, &keys),
                   REEL_ERROR_ARGUMENT, "new key 2", "unsorted");
    times[0] = SECONDS(2);
    ASSERT_REFUSED(document, reel_channel_append(document, scene.values, &keys),
                   REEL_ERROR_ARGUMENT, "new key 4", "unsorted");
    times[2] = SECONDS(5);
    ASSERT_REFUSED(document, reel_channel_append(document, scene.values, &keys),
                   REEL_ERROR_ARGUMENT, "new key 4", "NaN");
    reel_document_destroy(document);
}

static void refuse_track(const lamp_scene *scene, reel_track_desc desc, reel_status status,
                         const char *cause)
{
    desc.size = sizeof desc;
    ASSERT_REFUSED(scene->document, reel_track_add(scene->document, scene->main, &desc, NULL),
                   status, "sequence \"main\": new track 1", cause);
}

TEST(bad_tracks)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    refuse_track(&scene, (reel_track_desc){0}, REEL_ERROR_STALE, "no property was given");
    refuse_track(&scene, (reel_track_desc){.property = {scene.lamp.id}}, REEL_ERROR_STALE,
                 "not in this document");
    refuse_track(&scene, (reel_track_desc){.kind = REEL_TRACK_SPAWN}, REEL_ERROR_STALE,
                 "no target");
    refuse_track(&scene, (reel_track_desc){.kind = REEL_TRACK_CUSTOM}, REEL_ERROR_ARGUMENT,
                 "needs a type");
    refuse_track(&scene, (reel_track_desc){.type = "cue"}, REEL_ERROR_ARGUMENT,
                 "only a custom track");
    refuse_track(&scene, (reel_track_desc){.target = scene.lamp}, REEL_ERROR_ARGUMENT,
                 "has a target");
    refuse_track(&scene, (reel_track_desc){.kind = REEL_TRACK_EVENT, .property = scene.intensity},
                 REEL_ERROR_ARGUMENT, "has a property");

    reel_track_desc desc = reel_track_defaults();
    desc.property = add_property(document, scene.lamp, "on", reel_value_bool(true));
    ASSERT_REFUSED(document, reel_track_set(document, scene.track, &desc), REEL_ERROR_TYPE,
                   IN_TRACK, "a bool");
    const reel_track switches = add_property_track(document, scene.main, desc.property);
    ASSERT_REFUSED(document, reel_section_move(document, scene.section, switches, 0),
                   REEL_ERROR_TYPE, IN_SECTION, "a bool");
    desc.kind = REEL_TRACK_EVENT;
    ASSERT_REFUSED(document, reel_track_set(document, scene.track, &desc), REEL_ERROR_ARGUMENT,
                   IN_TRACK, "kind cannot change");
    const reel_track events = add_track(document, scene.main, REEL_TRACK_EVENT);
    ASSERT_REFUSED(document, reel_section_move(document, scene.section, events, 0), REEL_ERROR_TYPE,
                   IN_SECTION, "another kind");
    const reel_section_desc section = reel_section_defaults();
    ASSERT_REFUSED(document, reel_section_add(document, events, &section, NULL),
                   REEL_ERROR_ARGUMENT, "track 2", "no sections");
    reel_document_destroy(document);
}

/* As sequence.h and docs/sequences.md have it. */
TEST(each_kind_of_track_takes_only_what_it_uses)
{
    static const struct {
        reel_track_kind kind;
        bool takes_target, needs_target, has_sections, cross_fades, has_values;
    } kinds[] = {
        {REEL_TRACK_PROPERTY, false, false, true, true, true},
        {REEL_TRACK_SEQUENCE, false, false, true, true, false},
        {REEL_TRACK_EVENT, false, false, false, false, false},
        {REEL_TRACK_SPAWN, true, true, true, false, false},
        {REEL_TRACK_CUSTOM, true, false, true, true, true},
        {REEL_TRACK_CONSTRAINT, true, true, true, true, false},
        {REEL_TRACK_CUT, false, false, false, false, false},
    };
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const reel_track_kind kind = kinds[i].kind;
        reel_track_desc desc = reel_track_defaults();
        desc.kind = kind;
        desc.property.id = kind == REEL_TRACK_PROPERTY ? scene.intensity.id : 0;
        desc.type = kind == REEL_TRACK_CUSTOM ? "sound" : NULL;
        desc.constraint =
            kind == REEL_TRACK_CONSTRAINT ? REEL_CONSTRAINT_AIM : REEL_CONSTRAINT_NONE;
        reel_track track;
        ASSERT_STATUS(reel_track_add(document, scene.main, &desc, &track),
                      kinds[i].needs_target ? REEL_ERROR_STALE : REEL_OK);
        desc.target = scene.lamp;
        ASSERT_STATUS(reel_track_add(document, scene.main, &desc, &track),
                      kinds[i].takes_target ? REEL_OK : REEL_ERROR_ARGUMENT);
        ASSERT_OK(reel_track_get(document, track, &desc));
        desc.cross_fade = true;
        ASSERT_STATUS(reel_track_set(document, track, &desc),
                      kinds[i].cross_fades ? REEL_OK : REEL_ERROR_ARGUMENT);

        reel_section_desc span = reel_section_defaults();
        span.sequence.id = kind == REEL_TRACK_SEQUENCE ? scene.main.id : 0;
        span.to.id = kind == REEL_TRACK_CONSTRAINT ? scene.lamp.id : 0;
        reel_section section = {0};
        ASSERT_STATUS(reel_section_add(document, track, &span, &section),
                      kinds[i].has_sections ? REEL_OK : REEL_ERROR_ARGUMENT);
        ck_assert((reel_section_values(document, section).id != 0) == kinds[i].has_values);
        ck_assert((reel_section_time_warp(document, section).id != 0) ==
                  (kind == REEL_TRACK_SEQUENCE));
        ck_assert((reel_track_events(document, track).id != 0) == (kind == REEL_TRACK_EVENT));
        ck_assert((reel_track_cuts(document, track).id != 0) == (kind == REEL_TRACK_CUT));
    }
    ASSERT_OK(reel_document_cancel(document));
    refuse_track(&scene, (reel_track_desc){.kind = (reel_track_kind)COUNT_OF(kinds)},
                 REEL_ERROR_ARGUMENT, "its kind");
    reel_document_destroy(document);
}

TEST(bad_targets_and_sequences)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    reel_target_desc target = reel_target_defaults();
    ASSERT_REFUSED(document, reel_target_add(document, &target, NULL), REEL_ERROR_ARGUMENT,
                   "new target 1", "no name");
    target.name = "lamp";
    ASSERT_REFUSED(document, reel_target_add(document, &target, NULL), REEL_ERROR_DUPLICATE,
                   "new target \"lamp\"", "another target");
    target.matrix = (const float[16]){[15] = NAN};
    ASSERT_REFUSED(document, reel_target_set(document, scene.lamp, &target), REEL_ERROR_ARGUMENT,
                   "target \"lamp\"", "its matrix");

    reel_property_desc property = reel_property_defaults();
    property.name = "intensity";
    property.value = reel_value_int(1);
    ASSERT_REFUSED(document, reel_property_set(document, scene.intensity, &property),
                   REEL_ERROR_TYPE, "target \"lamp\", property \"intensity\"", "an int");

    reel_skin_desc skin = reel_skin_defaults();
    reel_mask_desc mask = reel_mask_defaults();
    mask.name = "arms";
    skin.joint_count = mask.target_count = 1;
    ASSERT_REFUSED(document, reel_skin_add(document, &skin, NULL), REEL_ERROR_ARGUMENT,
                   "new skin 0", "null");
    ASSERT_REFUSED(document, reel_mask_add(document, &mask, NULL), REEL_ERROR_ARGUMENT,
                   "new mask \"arms\"", "null");

    reel_sequence_desc sequence = reel_sequence_defaults();
    sequence.name = "main";
    sequence.duration = -1;
    ASSERT_REFUSED(document, reel_sequence_set(document, scene.main, &sequence),
                   REEL_ERROR_ARGUMENT, "sequence \"main\"", "duration is negative");
    sequence.rate.numerator = 0;
    ASSERT_REFUSED(document, reel_sequence_set(document, scene.main, &sequence),
                   REEL_ERROR_ARGUMENT, "sequence \"main\"", "its rate");
    ASSERT_REFUSED(document, reel_sequence_set(document, scene.main, NULL), REEL_ERROR_ARGUMENT,
                   "sequence \"main\"", "null");
    reel_document_destroy(document);
}

TEST(what_is_referred_to_cannot_be_removed)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_sequence film = add_sequence(document, "film", 1);
    nest(document, film, scene.main);
    ASSERT_REFUSED(document, reel_target_remove(document, scene.lamp), REEL_ERROR_ARGUMENT,
                   "property \"intensity\"", IN_TRACK);
    ASSERT_REFUSED(document, reel_sequence_remove(document, scene.main), REEL_ERROR_ARGUMENT,
                   "sequence \"main\"", "sequence \"film\", track 0, section 0");
    ASSERT_OK(reel_sequence_remove(document, film));
    ASSERT_OK(reel_sequence_remove(document, scene.main));
    ASSERT_OK(reel_target_remove(document, scene.lamp));
    reel_document_destroy(document);
}

TEST(cycles_are_refused_with_their_path)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_sequence shot = add_sequence(document, "shot", 1);
    const reel_sequence take = add_sequence(document, "take", 1);
    nest(document, scene.main, shot);
    nest(document, shot, take);
    reel_track_desc muted = reel_track_defaults();
    muted.kind = REEL_TRACK_SEQUENCE;
    muted.muted = true;
    reel_track track;
    ASSERT_OK(reel_track_add(document, take, &muted, &track));
    reel_section_desc section = reel_section_defaults();
    section.sequence = shot;
    ASSERT_REFUSED(document, reel_section_add(document, track, &section, NULL), REEL_ERROR_CYCLE,
                   "sequence \"shot\"", "cycle \"shot\" -> \"take\" -> \"shot\"");

    reel_target_desc target = reel_target_defaults();
    target.name = "shade";
    target.parent = scene.lamp;
    ASSERT_OK(reel_target_add(document, &target, &target.parent));
    target.name = "lamp";
    ASSERT_REFUSED(document, reel_target_set(document, scene.lamp, &target), REEL_ERROR_CYCLE,
                   "target \"lamp\"", "\"lamp\" -> \"shade\" -> \"lamp\"");
    reel_document_destroy(document);
}

TEST(a_bind_must_match_types_whichever_comes_last)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    reel_document *document = scene.document;
    const reel_target door = add_target(document, "door");
    const reel_section shot = nest(document, add_sequence(document, "film", 1), scene.main);
    const reel_target_pair pairs[] = {{scene.lamp, door}, {scene.lamp, scene.lamp}};
    reel_section_desc desc = reel_section_defaults();
    desc.sequence = scene.main;
    desc.binds = pairs;
    desc.bind_count = 2;
    ASSERT_REFUSED(document, reel_section_set(document, shot, &desc), REEL_ERROR_DUPLICATE,
                   "sequence \"film\"", "\"lamp\" twice");
    desc.bind_count = 1;
    ASSERT_OK(reel_section_set(document, shot, &desc));

    reel_property_desc property = reel_property_defaults();
    property.name = "intensity";
    property.value = reel_value_bool(true);
    ASSERT_REFUSED(document, reel_property_add(document, door, &property, NULL), REEL_ERROR_TYPE,
                   "sequence \"film\", track 0, section 0", "a bool on \"door\"");
    ASSERT_OK(reel_document_undo(document));
    ASSERT_OK(reel_property_add(document, door, &property, NULL));
    ASSERT_REFUSED(document, reel_section_set(document, shot, &desc), REEL_ERROR_TYPE,
                   "sequence \"film\", track 0, section 0", "a float on \"lamp\"");
    reel_document_destroy(document);
}

TEST(calls_in_the_wrong_phase)
{
    reel_document *document = new_document(NULL);
    ASSERT_REFUSED(document, reel_document_commit(document), REEL_ERROR_PHASE, "commit",
                   "no transaction");
    ASSERT_REFUSED(document, reel_document_cancel(document), REEL_ERROR_PHASE, "cancel",
                   "no transaction");
    ASSERT_REFUSED(document, reel_document_undo(document), REEL_ERROR_NOT_FOUND, "undo", "nothing");
    ASSERT_REFUSED(document, reel_document_begin(document, (reel_history)3), REEL_ERROR_ARGUMENT,
                   "3", "reel_history");
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    ASSERT_REFUSED(document, reel_document_begin(document, REEL_HISTORY_STEP), REEL_ERROR_PHASE,
                   "begin", "a transaction");
    ASSERT_REFUSED(document, reel_document_redo(document), REEL_ERROR_PHASE, "redo",
                   "a transaction");
    reel_document_destroy(document);
}

TEST(a_null_document_is_an_error_or_nothing)
{
    const reel_target_desc target = reel_target_defaults();
    reel_key_desc key = reel_key_defaults();
    reel_value value;
    const reel_status statuses[] = {
        reel_document_create(NULL, NULL, NULL),
        reel_document_get(NULL, NULL),
        reel_document_begin(NULL, REEL_HISTORY_STEP),
        reel_document_commit(NULL),
        reel_document_undo(NULL),
        reel_document_set_extra(NULL, ""),
        reel_warning_add(NULL, ""),
        reel_target_add(NULL, &target, NULL),
        reel_target_get(NULL, (reel_target){1}, NULL),
        reel_target_set(NULL, (reel_target){1}, &target),
        reel_target_move(NULL, (reel_target){1}, 0),
        reel_track_move(NULL, (reel_track){1}, (reel_sequence){1}, 0),
        reel_section_remove(NULL, (reel_section){1}),
        reel_key_add(NULL, (reel_channel){4}, &key, NULL),
        reel_key_get(NULL, (reel_key){1}, &key),
        reel_key_move(NULL, (reel_key){1}, 0),
        reel_channel_append(NULL, (reel_channel){4}, NULL),
        reel_channel_sample(NULL, (reel_channel){4}, 0, &value),
        reel_key_slopes(NULL, (reel_key){1}, &value, &value),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        ck_assert_msg(statuses[i] == REEL_ERROR_ARGUMENT, "call %zu", i);
    ck_assert_uint_eq(
        reel_target_count(NULL) + reel_node_count(NULL) + reel_document_undo_count(NULL), 0);
    ck_assert_uint_eq(
        reel_sequence_find(NULL, "main").id + reel_key_at(NULL, (reel_channel){4}, 0).id, 0);
    ASSERT_CONTAINS(reel_document_message(NULL), "null");
    reel_document_destroy(NULL);
}

TEST(no_number_is_a_handle_to_something_else)
{
    const lamp_scene scene = make_lamp_scene(NULL);
    size_t channels = 0;
    size_t keys = 0;
    size_t tracks = 0;
    for (uint32_t near = (uint32_t)-50; near != 50; near++) {
        const reel_channel channel = {scene.values.id + near};
        reel_value value;
        channels += reel_channel_sample(scene.document, channel, 0, &value) != REEL_ERROR_STALE;
        keys += reel_key_channel(scene.document, (reel_key){scene.first.id + near}).id != 0;
        tracks += reel_track_sequence(scene.document, (reel_track){scene.track.id + near}).id != 0;
    }
    ck_assert_uint_eq(channels, 3); /* the values, the weights and the markers */
    ck_assert_uint_eq(keys, 2);
    ck_assert_uint_eq(tracks, 1);
    reel_document_destroy(scene.document);
}
