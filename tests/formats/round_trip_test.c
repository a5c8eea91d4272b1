/* Save then load changes nothing, for seeded documents with awkward times, floats and names. */
#include "tests/formats/support.h"
#include "tests/support/random.h"

#include <math.h>

enum {
    TARGETS = 4,
    SEQUENCES = 4,
    LONGEST = 6 /* Floats in a value. */
};

typedef struct author {
    reel_document *document;
    test_random random;
    float room[3][LONGEST];
} author;

static uint32_t below(author *by, uint32_t bound)
{
    return test_random_below(&by->random, bound);
}

static bool coin(author *by)
{
    return below(by, 2) == 0;
}

/* Any finite bits, or a plain number. */
static float any_float(author *by)
{
    const uint32_t bits = (uint32_t)test_random_next(&by->random);
    float value;
    memcpy(&value, &bits, sizeof value);
    return coin(by) && isfinite(value) ? value : (float)below(by, 40) / 10 - 1;
}

/* Of any magnitude, a whole frame, or a whole millisecond. */
static reel_ticks any_span(author *by)
{
    if (coin(by))
        return (reel_ticks)(test_random_next(&by->random) >> (coin(by) ? 11 : 11 + below(by, 53)));
    const reel_ticks units[] = {0, 29400000, 23543520, 705600};
    const reel_ticks unit = units[below(by, COUNT_OF(units))];
    return unit * below(by, 100);
}

static reel_ticks any_time(author *by)
{
    const reel_ticks span = any_span(by);
    return below(by, 4) == 0 ? -span : span;
}

static reel_ratio any_rate(author *by)
{
    static const reel_ratio rates[] = {{24, 1}, {30000, 1001},  {1, 3},         {2, 4},
                                       {3, 10}, {INT32_MAX, 1}, {1, INT32_MAX}, {123456789, 1000}};
    return rates[below(by, COUNT_OF(rates))];
}

static const char *any_text(author *by)
{
    static const char *const texts[] = {"",
                                        "plain",
                                        "\"\\/\n\t\x01\x7F",
                                        "\xC3\xA9\xF0\x9F\x8E\xAC",
                                        "{",
                                        "{}",
                                        "{\"name\": 1}",
                                        "{\"mine\": [1.5, null]}",
                                        "{\"mine\":1}",
                                        "{\"extra\": \"x\"}",
                                        "{\"extra\": 1}"};
    return texts[below(by, COUNT_OF(texts))];
}

static const char *maybe_text(author *by)
{
    return coin(by) ? any_text(by) : NULL;
}

static reel_ease any_ease(author *by)
{
    reel_ease ease = {0};
    if (coin(by))
        return ease;
    ASSERT_OK(reel_ease_find(coin(by) ? "linear" : "ease_in_out_back", &ease));
    if (coin(by))
        ease.y1 = any_float(by);
    return ease;
}

static reel_value any_value(author *by, reel_value like, size_t room)
{
    if (like.type == REEL_TYPE_INT)
        return reel_value_int((int32_t)test_random_next(&by->random));
    if (like.type == REEL_TYPE_BOOL)
        return reel_value_bool(coin(by));
    if (like.type == REEL_TYPE_STRING)
        return reel_value_string(any_text(by));
    for (size_t i = 0; i < like.count; i++)
        by->room[room][i] = any_float(by);
    reel_value value = reel_value_floats(by->room[room], like.count);
    value.type = like.type;
    return value;
}

static void shape_key(author *by, reel_key_desc *key)
{
    key->interp = (reel_interp)below(by, 3);
    key->ease = any_ease(by);
    const reel_value slope = {.type = REEL_TYPE_FLOAT, .count = key->value.count};
    if (coin(by))
        key->in = any_value(by, slope, 1);
    if (coin(by))
        key->out = any_value(by, slope, 2);
    if (coin(by))
        key->in_weight = test_random_float(&by->random, 0, 1);
    if (coin(by))
        key->out_weight = test_random_float(&by->random, 0, 1);
}

static void add_keys(author *by, reel_channel channel, reel_value like)
{
    for (uint32_t left = below(by, 5); left > 0; left--) {
        reel_key_desc key = reel_key_defaults();
        key.time = any_time(by);
        key.value = any_value(by, like, 0);
        if (like.type == REEL_TYPE_FLOAT || like.type == REEL_TYPE_QUAT)
            shape_key(by, &key);
        key.data = maybe_text(by);
        key.extra = maybe_text(by);
        ASSERT_OK(reel_key_add(by->document, channel, &key, NULL));
    }
}

static reel_target any_target(author *by)
{
    return reel_target_at(by->document, below(by, TARGETS));
}

static reel_property any_property(author *by)
{
    const reel_target target = any_target(by);
    return reel_property_at(by->document, target,
                            below(by, (uint32_t)reel_property_count(by->document, target)));
}

static reel_section_desc any_section(author *by)
{
    reel_section_desc desc = reel_section_defaults();
    desc.start = any_time(by);
    const reel_ticks end = any_span(by);
    if (end >= desc.start && coin(by))
        desc.end = end;
    if (coin(by))
        desc.weight = any_float(by);
    desc.blend = (reel_blend)below(by, 5);
    desc.ease_in.duration = any_span(by);
    desc.ease_in.ease = any_ease(by);
    desc.ease_out.duration = any_span(by);
    desc.ease_out.ease = any_ease(by);
    desc.before = (reel_extrapolation)below(by, 5);
    desc.after = (reel_extrapolation)below(by, 5);
    desc.pre_roll = any_span(by);
    desc.post_roll = any_span(by);
    desc.keep = coin(by);
    desc.data = maybe_text(by);
    desc.extra = maybe_text(by);
    return desc;
}

/* A sequence plays only earlier ones, so there is no cycle. */
static void add_section(author *by, reel_track track, const reel_track_desc *on, uint32_t earlier)
{
    reel_document *document = by->document;
    reel_section_desc desc = any_section(by);
    reel_target_pair bind;
    bind.inner = any_target(by);
    bind.outer = any_target(by);
    if (on->kind == REEL_TRACK_SEQUENCE) {
        desc.sequence = reel_sequence_at(document, below(by, earlier));
        desc.offset = any_time(by);
        desc.speed = any_rate(by);
        desc.speed.numerator *= (int32_t)below(by, 3) - 1;
        desc.loop = (reel_loop)below(by, 3);
        desc.bias = (int32_t)below(by, 5) * 100 - 200;
        desc.binds = &bind;
        desc.bind_count = below(by, 2);
    }
    reel_section section;
    ASSERT_OK(reel_section_add(document, track, &desc, &section));
    add_keys(by, reel_section_weights(document, section), reel_value_float(0));
    reel_property_desc property = reel_property_defaults();
    if (reel_property_get(document, on->property, &property) == REEL_OK)
        add_keys(by, reel_section_values(document, section), property.value);
    if (on->kind == REEL_TRACK_SEQUENCE)
        add_keys(by, reel_section_time_warp(document, section), reel_value_float(0));
}

static void add_track(author *by, reel_sequence sequence, uint32_t earlier)
{
    reel_track_desc desc = reel_track_defaults();
    desc.kind = coin(by) ? REEL_TRACK_PROPERTY : (reel_track_kind)below(by, 5);
    desc.name = maybe_text(by);
    desc.muted = coin(by);
    desc.solo = coin(by);
    desc.extra = maybe_text(by);
    if (desc.kind == REEL_TRACK_PROPERTY)
        desc.property = any_property(by);
    if (desc.kind == REEL_TRACK_SPAWN || (desc.kind == REEL_TRACK_CUSTOM && coin(by)))
        desc.target = any_target(by);
    if (desc.kind == REEL_TRACK_CUSTOM)
        desc.type = "cue";
    reel_track track;
    ASSERT_OK(reel_track_add(by->document, sequence, &desc, &track));
    if (desc.kind == REEL_TRACK_EVENT)
        add_keys(by, reel_track_events(by->document, track), reel_value_string(""));
    else if (desc.kind != REEL_TRACK_SEQUENCE || earlier > 0)
        for (uint32_t left = below(by, 3); left > 0; left--)
            add_section(by, track, &desc, earlier);
}

static void add_sequence(author *by, uint32_t index)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = json("%u%s", index, any_text(by)).data;
    desc.origin = maybe_text(by);
    desc.duration = any_span(by);
    desc.rate = any_rate(by);
    desc.extra = maybe_text(by);
    reel_sequence sequence;
    ASSERT_OK(reel_sequence_add(by->document, &desc, &sequence));
    add_keys(by, reel_sequence_markers(by->document, sequence), reel_value_string(""));
    for (uint32_t left = below(by, 8); left > 0; left--)
        add_track(by, sequence, index);
}

static void add_target(author *by, uint32_t index)
{
    static const struct {
        const char *name;
        reel_value like;
    } kinds[] = {
        {"type", {REEL_TYPE_FLOAT, 1, {{0}}}},      {"rotation", {REEL_TYPE_FLOAT, 4, {{0}}}},
        {"a/b", {REEL_TYPE_FLOAT, LONGEST, {{0}}}}, {"turn", {REEL_TYPE_QUAT, 4, {{0}}}},
        {"value", {REEL_TYPE_INT, 1, {{0}}}},       {"on", {REEL_TYPE_BOOL, 1, {{0}}}},
        {"\"", {REEL_TYPE_STRING, 1, {{0}}}}};
    float matrix[16];
    for (size_t i = 0; i < COUNT_OF(matrix); i++)
        matrix[i] = any_float(by);
    reel_target_desc desc = reel_target_defaults();
    desc.name = json("%u%s", index, any_text(by)).data;
    desc.origin = maybe_text(by);
    desc.parent = any_target(by);
    desc.node = coin(by);
    desc.matrix = coin(by) ? matrix : NULL;
    desc.extra = maybe_text(by);
    reel_target target;
    ASSERT_OK(reel_target_add(by->document, &desc, &target));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        reel_property_desc property = reel_property_defaults();
        property.name = kinds[i].name;
        property.origin = maybe_text(by);
        property.value = any_value(by, kinds[i].like, 0);
        property.extra = maybe_text(by);
        ASSERT_OK(reel_property_add(by->document, target, &property, NULL));
    }
}

static void add_skin_and_mask(author *by)
{
    const reel_target target = any_target(by);
    const reel_property property = any_property(by);
    const float binds[16] = {any_float(by)};
    reel_skin_desc skin = reel_skin_defaults();
    skin.name = coin(by) ? "skin" : NULL;
    skin.joints = &target;
    skin.joint_count = 1;
    skin.inverse_binds = coin(by) ? binds : NULL;
    skin.extra = maybe_text(by);
    ASSERT_OK(reel_skin_add(by->document, &skin, NULL));
    reel_mask_desc mask = reel_mask_defaults();
    mask.name = "mask";
    mask.targets = &target;
    mask.target_count = below(by, 2);
    mask.descendants = coin(by);
    mask.properties = &property;
    mask.property_count = below(by, 2);
    mask.extra = maybe_text(by);
    ASSERT_OK(reel_mask_add(by->document, &mask, NULL));
}

static reel_document *any_document(uint64_t seed)
{
    author by = {.random = {seed}};
    ASSERT_OK(reel_document_create(NULL, &by.document, NULL));
    destroy_at_exit(by.document);
    ASSERT_OK(reel_document_begin(by.document, REEL_HISTORY_CLEAR));
    ASSERT_OK(reel_document_set_extra(by.document, maybe_text(&by)));
    for (uint32_t i = 0; i < TARGETS; i++)
        add_target(&by, i);
    add_skin_and_mask(&by);
    for (uint32_t i = 0; i < SEQUENCES; i++)
        add_sequence(&by, i);
    /* Now some things are named before they are listed. */
    ASSERT_OK(reel_target_move(by.document, reel_target_at(by.document, 0), TARGETS));
    ASSERT_OK(reel_sequence_move(by.document, reel_sequence_at(by.document, 0), SEQUENCES));
    ASSERT_OK(reel_document_commit(by.document));
    return by.document;
}

TEST_LOOP(save_then_load_changes_nothing, 10)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        const reel_document *document = any_document(10 * (uint64_t)iteration + seed);
        const blob text = saved(document);
        const loaded again = try_load(text, NULL);
        ck_assert_msg(again.status == REEL_OK, "%s", again.error.message);
        assert_equal_documents(document, again.document);
        assert_equal_text(text, saved(again.document));
    }
}
