/* Pins the bits of values, matrices, root motion and notices over random scenes and calls.
 *
 * The other tests say what is right. This one says that nothing moved: a change that alters a
 * digest must mean to. Each kind of scene has its own, so such a change shows how far it reaches.
 */
#include "tests/animator/fixture.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#include <reel/reel.h>

#include <stdio.h>

#define SECOND REEL_TICKS_PER_SECOND

enum {
    ROTATIONS = 1,
    EASES = 2,
    INTERVALS = 4,
    MOVING_ROWS = 8,
    NODES = 11,
    SEQUENCES = 5,
    RIGS = 4,
    PLAYERS = 9,
    SCENES = 12
};

static const char *const property_names[] = {"translation", "level", "count", "rotation"};

typedef struct scene {
    unsigned features;
    test_random random;
    reel_document *documents[2];
    reel_animator *animator;
    reel_rig rigs[RIGS];
    reel_player players[PLAYERS];
    float bound[RIGS];
    uint64_t heard[PLAYERS];
    reel_component tag;
    uint64_t digest;
} scene;

static void mix(uint64_t *digest, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++)
        *digest = (*digest ^ ((const uint8_t *)bytes)[at]) * 0x100000001b3U;
}

static uint32_t below(scene *s, uint32_t bound)
{
    return test_random_below(&s->random, bound);
}

static float number(scene *s)
{
    return ((float)below(s, 2001) - 1000) / 512;
}

static reel_ticks some_time(scene *s, uint32_t seconds)
{
    return below(s, seconds * 60) * (SECOND / 60);
}

static const char *node_name(uint32_t node)
{
    static const char names[NODES][2] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"};
    return names[node];
}

static reel_value some_value(scene *s, uint32_t property)
{
    float floats[4];
    for (size_t at = 0; at < 4; at++)
        floats[at] = number(s);
    if (property == 2)
        return reel_value_int((int32_t)below(s, 100));
    return property == 3 ? reel_value_quat(floats) : reel_value_floats(floats, property ? 1 : 3);
}

static void add_keys(scene *s, reel_document *document, reel_channel channel, uint32_t property)
{
    reel_ticks time = 0;
    for (uint32_t left = 1 + below(s, 4); left > 0; left--) {
        reel_key_desc key = reel_key_defaults();
        key.time = time;
        key.value = some_value(s, property);
        key.interp = (reel_interp)below(s, property == 3 ? 2 : 3);
        if (s->features & EASES && key.interp == REEL_INTERP_LINEAR && left > 1 && property != 2)
            key.ease = (reel_ease){0.25F, number(s), 0.75F, 1};
        if (s->features & EASES && key.interp == REEL_INTERP_CUBIC)
            key.out_weight = 0.5F;
        ASSERT_OK(reel_key_add(document, channel, &key, NULL));
        time += SECOND / 10 + some_time(s, 1);
    }
}

static void add_track(scene *s, reel_document *document, uint32_t index)
{
    reel_track_desc desc = reel_track_defaults();
    const uint32_t property = below(s, s->features & ROTATIONS ? 4 : 3);
    const reel_target target = reel_target_find(document, node_name(below(s, NODES)));
    if (index > 0 && below(s, 5) == 0)
        desc.kind = REEL_TRACK_SEQUENCE;
    else
        desc.property = reel_property_find(document, target, property_names[property]);
    reel_track track;
    ASSERT_OK(reel_track_add(document, reel_sequence_at(document, index), &desc, &track));

    for (uint32_t left = 1 + below(s, 2); left > 0; left--) {
        reel_section_desc section = reel_section_defaults();
        const reel_target_pair pair = {reel_target_find(document, "a"), target};
        if (below(s, 2) == 0) {
            section.start = some_time(s, 2);
            section.end = section.start + SECOND / 2 + some_time(s, 2);
            section.ease_in.duration = below(s, 2) * (SECOND / 3);
            section.weight = (float)(1 + below(s, 4)) / 4;
            section.keep = below(s, 3) == 0;
            section.after = (reel_extrapolation)below(s, 5);
        }
        if (desc.kind == REEL_TRACK_SEQUENCE) {
            section.sequence = reel_sequence_at(document, below(s, index));
            section.speed = (reel_ratio){(int32_t)below(s, 9) - 2, 3};
            section.loop = (reel_loop)below(s, 3);
            section.bias = 100 * ((int32_t)below(s, 3) - 1);
            section.binds = &pair;
            section.bind_count = below(s, 3) == 0;
        } else {
            section.blend = (reel_blend)(below(s, 2) ? below(s, 5) : 0);
        }
        reel_section added;
        ASSERT_OK(reel_section_add(document, track, &section, &added));
        if (desc.kind == REEL_TRACK_PROPERTY)
            add_keys(s, document, reel_section_values(document, added), property);
        else if (below(s, 4) == 0)
            add_keys(s, document, reel_section_time_warp(document, added), 1);
    }
}

static void add_sequence(scene *s, reel_document *document, uint32_t index)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = node_name(index);
    desc.duration = SECOND + some_time(s, 2);
    reel_sequence sequence;
    ASSERT_OK(reel_sequence_add(document, &desc, &sequence));
    for (int track = 0; track < 12; track++)
        add_track(s, document, index);

    reel_track_desc events = reel_track_defaults();
    events.kind = REEL_TRACK_EVENT;
    reel_track track;
    ASSERT_OK(reel_track_add(document, sequence, &events, &track));
    for (uint32_t left = below(s, 4); left > 0; left--) {
        reel_key_desc key = reel_key_defaults();
        key.time = below(s, 2) ? some_time(s, 1) : 0;
        key.value = reel_value_string(node_name(left));
        ASSERT_OK(reel_key_add(document, reel_track_events(document, track), &key, NULL));
    }
}

/* The second document lists its nodes backwards, so that its clips go to other lanes. */
static reel_document *make_document(scene *s, bool backwards)
{
    reel_document *document = NULL;
    ASSERT_OK(reel_document_create(NULL, &document, NULL));
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    for (uint32_t node = 0; node < NODES; node++) {
        reel_target_desc desc = reel_target_defaults();
        desc.name = node_name(backwards ? NODES - 1 - node : node);
        desc.parent = node > 0 ? reel_target_at(document, below(s, node)) : (reel_target){0};
        reel_target target;
        ASSERT_OK(reel_target_add(document, &desc, &target));
        for (uint32_t at = 0; at < COUNT_OF(property_names); at++) {
            reel_property_desc property = reel_property_defaults();
            property.name = property_names[at];
            property.value = some_value(s, at);
            ASSERT_OK(reel_property_add(document, target, &property, NULL));
        }
    }
    const reel_target masked[] = {reel_target_find(document, "a"), reel_target_find(document, "c"),
                                  reel_target_find(document, "j")};
    reel_mask_desc mask = reel_mask_defaults();
    mask.name = "some";
    mask.targets = masked;
    mask.target_count = COUNT_OF(masked);
    ASSERT_OK(reel_mask_add(document, &mask, NULL));
    for (uint32_t index = 0; index < SEQUENCES; index++)
        add_sequence(s, document, index);
    ASSERT_OK(reel_document_commit(document));
    return document;
}

static void hear(void *context, const reel_notice *notice)
{
    (void)context;
    const int64_t facts[] = {notice->kind, notice->time, (int64_t)notice->count, notice->name[0]};
    mix(notice->user, facts, sizeof facts);
}

static void open_scene(scene *s)
{
    s->documents[0] = make_document(s, false);
    s->documents[1] = make_document(s, true);
    reel_animator_desc desc = reel_animator_defaults();
    desc.on_notice = hear;
    ASSERT_OK(reel_animator_create(&desc, &s->animator, NULL));
    if (s->features & MOVING_ROWS)
        move_rows_at_each_change(s->animator, &s->tag);
    for (size_t at = 0; at < RIGS; at++) {
        ASSERT_OK(reel_rig_create(s->animator, s->documents[0], &s->rigs[at]));
        s->bound[at] = number(s);
        if (at % 2 == 0)
            ASSERT_OK(reel_rig_bind(s->animator, s->rigs[at], "a", "level", &s->bound[at], 4));
    }
    for (size_t at = 0; at < PLAYERS; at++) {
        reel_player_desc player = reel_player_defaults();
        player.document = s->documents[below(s, 3) == 0];
        player.time = some_time(s, 3);
        player.rate = (reel_ratio){(int32_t)below(s, 24) - 5, 11};
        player.loop = (reel_loop)below(s, 3);
        player.passes = below(s, 2) ? below(s, 4) : 0;
        player.weight = below(s, 2) == 0 ? 1 : 0.375F;
        player.root_motion = below(s, 3) == 0 ? "a" : NULL;
        player.user = &s->heard[at];
        const reel_sequence sequence = reel_sequence_at(player.document, below(s, SEQUENCES));
        ASSERT_OK(reel_player_create(s->animator, s->rigs[at % RIGS], sequence, &player,
                                     &s->players[at]));
    }
}

static reel_status act_on_rig(scene *s, reel_rig rig)
{
    const float value = number(s);
    const reel_matrix place = {{1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, value, 0, 0, 1}};
    const reel_rig other = s->rigs[below(s, RIGS)];
    switch (below(s, 4)) {
    case 0:
        return reel_rig_attach(s->animator, rig, other, "d");
    case 1:
        return reel_rig_detach(s->animator, rig);
    case 2:
        return reel_rig_set_transform(s->animator, rig, &place);
    default:
        return reel_rig_set_base(s->animator, rig, "b", "level", &value, sizeof value);
    }
}

static reel_status act_on_player(scene *s, reel_player player)
{
    reel_animator *a = s->animator;
    const reel_ticks time = 1 + some_time(s, 2);
    const uint32_t choice = below(s, 6);
    const reel_player_state state = test_player_state(a, player);
    switch (below(s, s->features & INTERVALS ? 5 : 16)) {
    case 0:
        return reel_player_set_update_interval(a, player, s->features & INTERVALS ? time / 5 : 0);
    case 1:
        return reel_player_set_visibility(a, player, (reel_visibility)(choice % 4 % 3));
    case 2:
        return reel_player_play(a, player);
    case 3:
        return reel_player_pause(a, player);
    case 4:
        return reel_player_fade(a, player, (float)choice / 4, time);
    case 5:
        return reel_player_stop(a, player, (reel_ending)(choice % 2));
    case 6:
        return reel_player_seek(a, player, time);
    case 7:
        return reel_player_play_to(a, player, time);
    case 8:
        return reel_player_advance(a, player, time);
    case 9:
        return reel_player_reverse(a, player);
    case 10:
        return reel_player_set_rate(a, player, (reel_ratio){(int32_t)choice + 3, 7});
    case 11:
        return reel_player_set_mask(a, player, choice % 2 ? "some" : NULL);
    case 12:
        return choice < RIGS ? reel_player_bind(a, player, "c", s->rigs[choice], "e")
                             : reel_player_unbind(a, player, "c");
    case 13:
        return reel_player_set_range(a, player, time / 4, REEL_SEQUENCE_END);
    case 14:
        return reel_player_play_toward(a, player, (reel_direction)(choice % 2));
    default:
        return state.playback == REEL_STOPPED && state.visibility == REEL_VISIBLE
                   ? reel_player_cross_fade(a, player, time)
                   : reel_player_set_loop(a, player, (reel_loop)(choice % 3), choice / 3);
    }
}

static void mix_frame(scene *s)
{
    for (size_t at = 0; at < RIGS; at++) {
        mix(&s->digest, reel_rig_matrices(s->animator, s->rigs[at], NULL),
            NODES * sizeof(reel_matrix));
        for (uint32_t value = 0; value < 2 * NODES; value++) {
            uint32_t bits = 0;
            ASSERT_OK(reel_rig_get(s->animator, s->rigs[at], node_name(value / 2),
                                   property_names[1 + value % 2], &bits, sizeof bits));
            mix(&s->digest, &bits, sizeof bits);
        }
    }
    for (size_t at = 0; at < PLAYERS; at++) {
        const reel_player_state state = test_player_state(s->animator, s->players[at]);
        const int64_t facts[] = {state.time, state.playback, state.fading};
        mix(&s->digest, facts, sizeof facts);
        mix(&s->digest, &state.weight, sizeof state.weight);
        mix(&s->digest, state.root_translation, sizeof state.root_translation);
        mix(&s->digest, state.root_rotation, sizeof state.root_rotation);
    }
    mix(&s->digest, s->bound, sizeof s->bound);
    mix(&s->digest, s->heard, sizeof s->heard);
}

static uint64_t play_scene(unsigned features, uint64_t seed)
{
    scene s = {.features = features, .random = {seed}, .digest = 0xcbf29ce484222325U};
    open_scene(&s);
    for (int frame = 0; frame < 120; frame++) {
        ASSERT_OK(reel_animator_advance(s.animator, below(&s, 6) * (SECOND / 24)));
        ASSERT_OK(reel_animator_flush(s.animator, REEL_NO_BUDGET));
        mix_frame(&s);
        const uint32_t who = below(&s, PLAYERS + 2);
        const reel_status status = who < PLAYERS ? act_on_player(&s, s.players[who])
                                                 : act_on_rig(&s, s.rigs[below(&s, RIGS)]);
        mix(&s.digest, &(int32_t){(int32_t)status}, sizeof(int32_t));
    }
    reel_animator_destroy(s.animator);
    reel_document_destroy(s.documents[0]);
    reel_document_destroy(s.documents[1]);
    return s.digest;
}

TEST_LOOP(scenes_keep_their_bits, 4)
{
    static const struct {
        unsigned features;
        const char *digest;
    } pinned[] = {{0, "651025563a2a19bf"},
                  {INTERVALS, "0b7f54df9e48bd5a"},
                  {ROTATIONS, "8f2b0306c26cef4f"},
                  {EASES, "cde59dacb57d908f"}};
    uint64_t digest = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++)
        digest = digest * 31 + play_scene(pinned[iteration].features, seed);
    char text[17];
    snprintf(text, sizeof text, "%016llx", (unsigned long long)digest);
    ck_assert_str_eq(text, pinned[iteration].digest);
}

TEST_LOOP(an_observer_that_moves_rows_changes_no_bit, SCENES)
{
    const unsigned features = iteration % 2 ? INTERVALS : ROTATIONS;
    ck_assert_uint_eq(play_scene(features | MOVING_ROWS, (uint64_t)iteration),
                      play_scene(features, (uint64_t)iteration));
}
