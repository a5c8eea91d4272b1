#include "tests/document/random_edits.h"

#include "tests/document/author.h"

/* The first six have a type each; "spectrum" does not fit in one group. */
static const char *const property_names[] = {
    "x", "rotation", "translation", "count", "label", "spectrum", "y"};
static const char *const names[] = {"a", "b", "c", "d", "e"};

enum {
    SPECTRUM_FLOATS = REEL_GROUP_LANES + 3
};

/* An edit's choices. Each kind of edit uses the ones that it needs; some may be zero. */
typedef struct dice {
    reel_document *document;
    test_random *random;
    reel_target target, other_target;
    reel_property property;
    reel_sequence sequence, other_sequence;
    reel_track track;
    reel_section section;
    float floats[3][SPECTRUM_FLOATS];
    reel_target_pair pair;
} dice;

static uint32_t below(dice *dice, size_t bound)
{
    return test_random_below(dice->random, (uint32_t)bound);
}

static bool chance(dice *dice, uint32_t percent)
{
    return test_random_chance(dice->random, percent);
}

static const char *any_name(dice *dice)
{
    return names[below(dice, COUNT_OF(names))];
}

static reel_ticks any_time(dice *dice)
{
    return RANDOM_BEAT * below(dice, RANDOM_BEATS + 1);
}

static reel_target any_target(dice *dice)
{
    return reel_target_at(dice->document, below(dice, reel_target_count(dice->document)));
}

static reel_sequence any_sequence(dice *dice)
{
    return reel_sequence_at(dice->document, below(dice, reel_sequence_count(dice->document)));
}

static reel_track any_track(dice *dice, reel_sequence sequence)
{
    return reel_track_at(dice->document, sequence,
                         below(dice, reel_track_count(dice->document, sequence)));
}

/* `slot` picks the storage for a long array. */
static reel_value any_value(dice *dice, reel_type type, uint32_t count, int slot)
{
    if (type == REEL_TYPE_INT)
        return reel_value_int((int32_t)below(dice, 9) - 4);
    if (type == REEL_TYPE_STRING)
        return reel_value_string(any_name(dice));
    for (uint32_t i = 0; i < count; i++)
        dice->floats[slot][i] = test_random_float(dice->random, -1, 2);
    reel_value value = reel_value_floats(dice->floats[slot], count);
    value.type = type;
    return value;
}

static reel_status add_a_property(dice *dice)
{
    static const reel_type types[] = {REEL_TYPE_FLOAT, REEL_TYPE_QUAT,   REEL_TYPE_FLOAT,
                                      REEL_TYPE_INT,   REEL_TYPE_STRING, REEL_TYPE_FLOAT,
                                      REEL_TYPE_FLOAT};
    static const uint32_t counts[] = {1, 4, 3, 1, 1, SPECTRUM_FLOATS, 1};
    uint32_t choice = below(dice, COUNT_OF(property_names));
    if (counts[choice] == SPECTRUM_FLOATS && chance(dice, 70))
        choice = 0;
    reel_property_desc desc = reel_property_defaults();
    desc.name = property_names[choice];
    desc.value = any_value(dice, types[choice], counts[choice], 0);
    return reel_property_add(dice->document, dice->target, &desc, NULL);
}

static reel_status edit_a_property(dice *dice)
{
    reel_property_desc desc = reel_property_defaults();
    if (reel_property_get(dice->document, dice->property, &desc) != REEL_OK || chance(dice, 35))
        return add_a_property(dice);
    if (chance(dice, 20))
        return reel_property_remove(dice->document, dice->property);
    if (chance(dice, 30))
        return reel_property_move(dice->document, dice->property, below(dice, 4));
    if (desc.value.type == REEL_TYPE_FLOAT && desc.value.count == 1 && chance(dice, 50))
        desc.name = chance(dice, 50) ? "x" : "y";
    desc.value = any_value(dice, desc.value.type, desc.value.count, 0);
    return reel_property_set(dice->document, dice->property, &desc);
}

static reel_status edit_a_target(dice *dice)
{
    reel_target_desc desc = reel_target_defaults();
    desc.name = any_name(dice);
    if (chance(dice, 25))
        return reel_target_add(dice->document, &desc, NULL);
    if (chance(dice, 20))
        return reel_target_remove(dice->document, dice->target);
    if (chance(dice, 30))
        return reel_target_move(dice->document, dice->target, below(dice, 4));
    if (chance(dice, 70))
        (void)reel_target_get(dice->document, dice->target, &desc);
    desc.parent = chance(dice, 60) ? dice->other_target : (reel_target){0};
    return reel_target_set(dice->document, dice->target, &desc);
}

static reel_status edit_a_skin_or_mask(dice *dice)
{
    reel_document *document = dice->document;
    if (chance(dice, 50)) {
        reel_skin_desc skin = reel_skin_defaults();
        skin.joints = &dice->target;
        skin.joint_count = 1;
        if (reel_skin_count(document) == 0)
            return reel_skin_add(document, &skin, NULL);
        return chance(dice, 50) ? reel_skin_remove(document, reel_skin_at(document, 0))
                                : reel_skin_set(document, reel_skin_at(document, 0), &skin);
    }
    reel_mask_desc mask = reel_mask_defaults();
    mask.name = any_name(dice);
    mask.targets = &dice->other_target;
    mask.target_count = 1;
    mask.descendants = chance(dice, 50);
    mask.properties = &dice->property;
    mask.property_count = dice->property.id != 0;
    if (reel_mask_count(document) == 0)
        return reel_mask_add(document, &mask, NULL);
    return chance(dice, 50) ? reel_mask_remove(document, reel_mask_at(document, 0))
                            : reel_mask_set(document, reel_mask_at(document, 0), &mask);
}

static reel_status edit_a_sequence(dice *dice)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = any_name(dice);
    const bool adds = chance(dice, 20);
    if (!adds && chance(dice, 10))
        return reel_sequence_remove(dice->document, dice->sequence);
    if (!adds && chance(dice, 40))
        return reel_sequence_move(dice->document, dice->sequence, below(dice, 4));
    if (!adds)
        (void)reel_sequence_get(dice->document, dice->sequence, &desc);
    desc.duration = chance(dice, 60) ? RANDOM_BEAT * RANDOM_BEATS : any_time(dice);
    return adds ? reel_sequence_add(dice->document, &desc, NULL)
                : reel_sequence_set(dice->document, dice->sequence, &desc);
}

static reel_status add_a_track(dice *dice)
{
    reel_track_desc desc = reel_track_defaults();
    desc.kind = chance(dice, 55) ? REEL_TRACK_PROPERTY
                                 : (reel_track_kind)below(dice, REEL_TRACK_CUSTOM + 1);
    if (desc.kind == REEL_TRACK_PROPERTY)
        desc.property = dice->property;
    if (desc.kind == REEL_TRACK_SPAWN)
        desc.target = dice->target;
    if (desc.kind == REEL_TRACK_CUSTOM)
        desc.type = "cue";
    reel_property_desc property = reel_property_defaults();
    (void)reel_property_get(dice->document, desc.property, &property);
    desc.has_component = property.value.type == REEL_TYPE_FLOAT && chance(dice, 20);
    if (desc.has_component)
        desc.component = below(dice, property.value.count);
    if (property.value.type == REEL_TYPE_QUAT && chance(dice, 30))
        desc.euler = REEL_EULER_YZX;
    desc.cross_fade = desc.kind <= REEL_TRACK_SEQUENCE && chance(dice, 30);
    return reel_track_add(dice->document, dice->sequence, &desc, &dice->track);
}

static reel_status edit_a_track(dice *dice)
{
    reel_track_desc desc = reel_track_defaults();
    if (reel_track_get(dice->document, dice->track, &desc) != REEL_OK || chance(dice, 25))
        return add_a_track(dice);
    if (chance(dice, 15))
        return reel_track_remove(dice->document, dice->track);
    if (chance(dice, 40))
        return reel_track_move(dice->document, dice->track,
                               chance(dice, 70) ? dice->sequence : dice->other_sequence,
                               below(dice, 6));
    desc.muted = chance(dice, 25);
    desc.solo = chance(dice, 8);
    desc.cross_fade ^= chance(dice, 20);
    if (desc.kind == REEL_TRACK_PROPERTY && chance(dice, 30))
        desc.property = dice->property;
    return reel_track_set(dice->document, dice->track, &desc);
}

static reel_section_desc any_section(dice *dice)
{
    reel_section_desc desc = reel_section_defaults();
    if (chance(dice, 60)) {
        desc.start = RANDOM_BEAT * 2 * below(dice, 4) - (chance(dice, 10) ? RANDOM_BEAT : 0);
        desc.end = desc.start + RANDOM_BEAT * 2 * (chance(dice, 70) ? 1 : below(dice, 4));
        desc.keep = chance(dice, 50);
        desc.head = chance(dice, 10) ? any_time(dice) : 0;
        desc.tail = chance(dice, 10) ? any_time(dice) : 0;
    }
    if (chance(dice, 30)) {
        desc.weight = 0.5F * (float)below(dice, 5) - 0.5F;
        desc.layer = (int32_t)below(dice, 2);
        desc.blend = (reel_blend)below(dice, REEL_BLEND_OVERRIDE + 1);
        desc.ease_in.duration = chance(dice, 30) ? any_time(dice) : 0;
        desc.ease_out.duration = chance(dice, 20) ? any_time(dice) : 0;
    }
    desc.before = (reel_extrapolation)below(dice, REEL_EXTRAPOLATE_OSCILLATE + 1);
    desc.after = (reel_extrapolation)below(dice, REEL_EXTRAPOLATE_OSCILLATE + 1);
    desc.pre_roll = chance(dice, 10) ? any_time(dice) : 0;
    desc.post_roll = chance(dice, 10) ? any_time(dice) : 0;

    reel_track_desc track = reel_track_defaults();
    (void)reel_track_get(dice->document, dice->track, &track);
    if (track.kind == REEL_TRACK_CUSTOM)
        desc.data = any_name(dice);
    if (track.kind == REEL_TRACK_SEQUENCE) {
        desc.sequence = dice->other_sequence;
        desc.offset = any_time(dice);
        desc.speed = (reel_ratio){(int32_t)below(dice, 5) - 1, 1};
        desc.loop = (reel_loop)below(dice, REEL_LOOP_PING_PONG + 1);
        desc.bias = (int32_t)below(dice, 3) - 1;
        dice->pair = (reel_target_pair){dice->target, dice->other_target};
        desc.binds = &dice->pair;
        desc.bind_count = chance(dice, 40);
    }
    return desc;
}

static reel_status add_a_section(dice *dice)
{
    const reel_section_desc desc = any_section(dice);
    return reel_section_add(dice->document, dice->track, &desc, &dice->section);
}

/* Changes one field, since some need much less recompiling than others. */
static reel_status adjust_a_section(dice *dice)
{
#define FIELD(name)                                          \
    {                                                        \
        offsetof(reel_section_desc, name), sizeof other.name \
    }
    const reel_section_desc other = any_section(dice);
    const struct {
        size_t offset, size;
    } fields[] = {FIELD(start),    FIELD(end),       FIELD(weight), FIELD(blend),
                  FIELD(ease_in),  FIELD(ease_out),  FIELD(before), FIELD(after),
                  FIELD(pre_roll), FIELD(post_roll), FIELD(keep),   FIELD(sequence),
                  FIELD(offset),   FIELD(speed),     FIELD(loop),   FIELD(bias),
                  FIELD(binds),    FIELD(data),      FIELD(layer),  FIELD(head),
                  FIELD(tail)};
#undef FIELD
    reel_section_desc desc = reel_section_defaults();
    (void)reel_section_get(dice->document, dice->section, &desc);
    const uint32_t field = below(dice, COUNT_OF(fields));
    memcpy((char *)&desc + fields[field].offset, (const char *)&other + fields[field].offset,
           fields[field].size);
    if (desc.binds == other.binds)
        desc.bind_count = other.bind_count;
    return reel_section_set(dice->document, dice->section, &desc);
}

static reel_status edit_a_section(dice *dice)
{
    if (dice->section.id == 0 || chance(dice, 30))
        return add_a_section(dice);
    if (chance(dice, 50))
        return adjust_a_section(dice);
    if (chance(dice, 20))
        return reel_section_remove(dice->document, dice->section);
    if (chance(dice, 40)) {
        const reel_track other = any_track(dice, dice->other_sequence);
        const reel_track track = chance(dice, 30) ? dice->track : other;
        return reel_section_move(dice->document, dice->section, track, below(dice, 3));
    }
    const reel_section_desc desc = any_section(dice);
    return reel_section_set(dice->document, dice->section, &desc);
}

/* Picks a channel of the dice's section, track or sequence, and gives a value of its type. */
static reel_channel any_channel(dice *dice, reel_value *model)
{
    reel_document *document = dice->document;
    reel_track_desc track = reel_track_defaults();
    reel_property_desc property = reel_property_defaults();
    (void)reel_track_get(document, dice->track, &track);
    *model = reel_value_string("");
    if (track.kind == REEL_TRACK_EVENT)
        return reel_track_events(document, dice->track);
    if (dice->section.id == 0)
        return reel_sequence_markers(document, dice->sequence);
    if (reel_property_get(document, track.property, &property) == REEL_OK && chance(dice, 93)) {
        *model = property.value;
        if (track.has_component || track.euler != REEL_EULER_NONE)
            *model = (reel_value){.type = REEL_TYPE_FLOAT, .count = track.euler ? 3 : 1};
        return reel_section_values(document, dice->section);
    }
    *model = reel_value_float(0);
    if (track.kind == REEL_TRACK_SEQUENCE && chance(dice, 50))
        return reel_section_time_warp(document, dice->section);
    return reel_section_weights(document, dice->section);
}

static reel_key_desc any_key(dice *dice, reel_value model)
{
    reel_key_desc desc = reel_key_defaults();
    desc.time = any_time(dice) + (chance(dice, 20) ? below(dice, 1000) : 0);
    desc.value = any_value(dice, model.type, model.count, 0);
    if (model.type >= REEL_TYPE_INT || chance(dice, 60))
        return desc;
    desc.interp = (reel_interp)below(dice, REEL_INTERP_CUBIC + 1);
    if (chance(dice, 30))
        desc.ease = (reel_ease){0.25F, 0.1F, 0.25F, 1};
    if (chance(dice, 30))
        desc.in = any_value(dice, REEL_TYPE_FLOAT, model.count, 1);
    if (chance(dice, 30))
        desc.out = any_value(dice, REEL_TYPE_FLOAT, model.count, 2);
    if (chance(dice, 20))
        desc.out_weight = 0.75F;
    return desc;
}

static reel_status add_a_key(dice *dice)
{
    reel_value model;
    const reel_channel channel = any_channel(dice, &model);
    reel_key_desc desc = any_key(dice, model);
    if (channel.id == reel_track_events(dice->document, dice->track).id && chance(dice, 50))
        desc.data = any_name(dice);
    return reel_key_add(dice->document, channel, &desc, NULL);
}

static reel_status edit_a_key(dice *dice)
{
    reel_document *document = dice->document;
    reel_value model;
    const reel_channel channel = any_channel(dice, &model);
    const reel_key key =
        reel_key_at(document, channel, below(dice, reel_key_count(document, channel)));
    if (key.id == 0 || chance(dice, 25))
        return add_a_key(dice);
    if (chance(dice, 25))
        return reel_key_remove(document, key);
    if (chance(dice, 40))
        return reel_key_move(document, key, any_time(dice));
    const reel_key_desc desc = any_key(dice, model);
    if (chance(dice, 80))
        return reel_key_set(document, key, &desc);

    const reel_ticks late = RANDOM_BEAT * RANDOM_BEATS + desc.time;
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = 1;
    keys.times = &late;
    keys.components = model.count;
    keys.values = dice->floats[0];
    return reel_channel_append(document, channel, &keys);
}

static void roll(dice *dice, reel_document *document, test_random *random)
{
    dice->document = document;
    dice->random = random;
    dice->target = any_target(dice);
    dice->other_target = any_target(dice);
    dice->property = reel_property_at(document, dice->target,
                                      below(dice, reel_property_count(document, dice->target)));
    dice->sequence = any_sequence(dice);
    dice->other_sequence = any_sequence(dice);
    dice->track = any_track(dice, dice->sequence);
    dice->section = reel_section_at(document, dice->track,
                                    below(dice, reel_section_count(document, dice->track)));
}

reel_status edit_at_random(reel_document *document, test_random *random)
{
    static reel_status (*const edits[])(dice *) = {
        edit_a_target, edit_a_property, edit_a_skin_or_mask, edit_a_sequence, edit_a_track,
        edit_a_track,  edit_a_section,  edit_a_section,      edit_a_section,  edit_a_key,
        edit_a_key,    edit_a_key,      edit_a_key,          edit_a_key,      edit_a_key};
    dice dice;
    roll(&dice, document, random);
    if (chance(&dice, 1))
        return reel_document_set_extra(document, chance(&dice, 50) ? "{\"note\":1}" : NULL);
    return edits[below(&dice, COUNT_OF(edits))](&dice);
}

static reel_status transact(reel_document *document, test_random *random)
{
    const bool merges = test_random_chance(random, 25);
    reel_status status =
        reel_document_begin(document, merges ? REEL_HISTORY_MERGE : REEL_HISTORY_STEP);
    for (uint32_t edits = 1 + test_random_below(random, 6);
         edits > 0 && status != REEL_ERROR_MEMORY; edits--)
        status = edit_at_random(document, random);
    if (status != REEL_ERROR_MEMORY && test_random_chance(random, 80))
        return reel_document_commit(document);
    ASSERT_OK(reel_document_cancel(document));
    return status == REEL_ERROR_MEMORY ? status : REEL_OK;
}

reel_status act_at_random(reel_document *document, test_random *random)
{
    const uint32_t choice = test_random_below(random, 100);
    if (choice < 15)
        return reel_document_undo(document);
    if (choice < 25)
        return reel_document_redo(document);
    return choice < 45 ? transact(document, random) : edit_at_random(document, random);
}

void draft_at_random(reel_document *document, test_random *random)
{
    for (size_t i = 0; i < 3; i++) {
        add_property(document, add_target(document, names[i]), "x", reel_value_float(1));
        add_sequence(document, names[i], RANDOM_BEAT * RANDOM_BEATS);
    }
    dice dice;
    for (int i = 0; i < 8; i++) {
        roll(&dice, document, random);
        (void)add_a_property(&dice);
    }
    for (int i = 0; i < 24; i++) {
        roll(&dice, document, random);
        ASSERT_OK(add_a_track(&dice));
        /* Playing only later sequences makes no cycle. */
        if (dice.other_sequence.id <= dice.sequence.id)
            dice.other_sequence.id = 0;
        for (uint32_t sections = 1 + below(&dice, 3); sections > 0; sections--) {
            dice.section.id = 0;
            (void)add_a_section(&dice);
            for (uint32_t keys = below(&dice, 4); keys > 0; keys--)
                (void)add_a_key(&dice);
        }
    }
}

void author_at_random(reel_document *document, test_random *random)
{
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    draft_at_random(document, random);
    ASSERT_OK(reel_document_commit(document));
}
