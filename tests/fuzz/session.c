#include "tests/fuzz/session.h"

#include "lib/support/table.h"

#include <reel/formats.h>

#define TENTH (REEL_TICKS_PER_SECOND / 10)
#define TRACK(target, property, from, to, fields)                                \
    "{'target': '" target "', 'property': '" property "', 'sections': [{" fields \
    "'keys': [{'time': 0, 'value': " from "}, {'time': 1, 'value': " to "}]}]}"
#define STEP(time) "{'events': [{'time': " time ", 'name': 'step', 'data': 'grass'}]}"

/* clang-format off */
static const char text[] =
    "{'reel': 2, 'targets': ["
    "  {'name': 'hips', 'properties': {'x': 1, 'y': 2, 'label': 'none', 'translation': [0, 1, 0],"
    "   'rotation': {'type': 'quat', 'value': [0, 0, 0, 1]}}},"
    "  {'name': 'hand', 'parent': 'hips', 'properties': {'x': 3, 'translation': [1, 0, 0]}}],"
    " 'masks': [{'name': 'arm', 'targets': ['hand']}], 'sequences': ["
    "{'name': 'walk', 'duration': 1.3, 'markers': [{'time': 0.2, 'name': 'left'}], 'tracks': ["
        TRACK("hips", "translation", "[0, 1, 0]", "[1, 2, 3]", "") ","
        TRACK("hips", "rotation", "[0, 0, 0, 1]", "[0.1, 0.6, 0, 0.8]", "") ","
        TRACK("hips", "x", "0", "10", "'announce': true, 'end': 1, ") "," STEP("0.3") "]},"
    "{'name': 'run', 'duration': 0.7, 'markers': [{'time': 0.5, 'name': 'left'}], 'tracks': ["
        TRACK("hips", "translation", "[0, 1, 0]", "[0, 1, 7]", "") ","
        TRACK("hips", "label", "'slow'", "'fast'", "") ","
        TRACK("hand", "x", "5", "-5", "'start': 0.2, 'pre_roll': 0.1, ") "," STEP("0.45") "]},"
    "{'name': 'move', 'duration': 1, 'parameters': 0.5, 'sync': 'markers', 'tracks': [{'sections':"
    "  [{'sequence': 'walk', 'position': 0}, {'sequence': 'run', 'position': 1}]}]},"
    "{'name': 'scene', 'duration': 3, 'tracks': [{'sections': [{'sequence': 'walk', 'loop': 'loop',"
    "  'root_motion': 'hips'}]}, {'spawn': 'hand', 'sections': [{'start': 0.7, 'end': 2}]},"
    "  {'cuts': [{'time': 0, 'camera': 'hips'}, {'time': 1, 'camera': 'hand'}]}]}]}";
/* clang-format on */

enum {
    SEQUENCES = 4
};

#define MIX(s, value) ((s)->digest = reel_hash_bytes((s)->digest, &(value), sizeof(value)))

static uint32_t below(session *s, uint32_t bound)
{
    return test_random_below(&s->host.random, bound);
}

static void hear(void *context, const reel_notice *notice)
{
    session *s = context;
    int64_t facts[] = {notice->kind, notice->time, (int64_t)notice->count, -1};
    for (int64_t at = 0; at < SESSION_PLAYERS; at++)
        if (s->host.sequences[at] &&
            !memcmp(&s->host.players[at], &notice->player, sizeof(reel_player)))
            facts[3] = at + (notice->user == &s->host.players[at] ? 100 : 0);
    MIX(s, facts);
    MIX(s, notice->weight);
    s->digest = reel_hash_string(reel_hash_string(s->digest, notice->name), notice->data);
}

bool session_open(session *s, reel_allocator allocator, uint64_t seed)
{
    *s = (session){.host.random = {seed}, .is_slowed = seed % 3 == 0};
    char json[sizeof text];
    for (size_t at = 0; at < sizeof text; at++)
        json[at] = (char)(text[at] == '\'' ? '"' : text[at]);
    reel_animator_desc desc = reel_animator_defaults();
    desc.allocator = allocator;
    desc.on_notice = hear;
    desc.context = s;
    desc.notify = REEL_NOTIFY_SECTIONS | REEL_NOTIFY_CUTS;
    desc.event_limit = 3;
    for (size_t at = 0; at < 2; at++)
        if (reel_document_load_memory(json, sizeof text - 1, NULL, NULL, &s->documents[at], NULL))
            return false;
    return !reel_animator_create(&desc, &s->animator, NULL) &&
           !reel_rig_create(s->animator, s->documents[0], &s->rig) &&
           !reel_rig_create(s->animator, s->documents[1], &s->prop) &&
           !reel_rig_bind(s->animator, s->rig, "hips", "x", &s->host.bound, sizeof s->host.bound);
}

void session_close(session *s)
{
    reel_animator_destroy(s->animator);
    reel_document_destroy(s->documents[0]);
    reel_document_destroy(s->documents[1]);
}

/* The last slot plays the other document. */
static reel_status make_player(session *s, size_t slot, uint8_t sequence, reel_player_desc desc,
                               reel_player *player)
{
    desc.document = s->documents[slot == SESSION_PLAYERS - 1];
    desc.user = &s->host.players[slot];
    return reel_player_create(s->animator, s->rig, reel_sequence_at(desc.document, sequence - 1U),
                              &desc, player);
}

static reel_status add_player(session *s, size_t slot)
{
    reel_player_desc desc = reel_player_defaults();
    desc.loop = (reel_loop)below(s, 3);
    desc.passes = below(s, 4);
    desc.rate.denominator = 1 + (int32_t)below(s, 3) * 5;
    desc.rate.numerator = desc.rate.denominator + (int32_t)below(s, 2);
    desc.root_motion = below(s, 4) == 0 ? "hips" : NULL;
    s->host.sequences[slot] = (uint8_t)(1 + below(s, SEQUENCES));
    s->host.born[slot] = s->host.births++;
    return make_player(s, slot, s->host.sequences[slot], desc, &s->host.players[slot]);
}

static reel_status act_on_player(session *s, size_t slot)
{
    reel_animator *a = s->animator;
    const reel_player player = s->host.players[slot];
    const reel_ticks time = below(s, 15) * TENTH + 1;
    const uint32_t choice = below(s, 6);
    const float number = (float)choice / 4;
    reel_cross_fade_desc fade = reel_cross_fade_defaults();
    fade.duration = time;
    fade.ease.x1 = (float)(choice % 2);
    fade.sync = (reel_sync)(choice % 3);
    switch (below(s, 18)) {
    case 0:
        s->host.sequences[slot] = 0;
        return reel_player_destroy(a, player);
    case 1:
        return reel_player_stop(a, player, (reel_ending)(choice % 2));
    case 2:
        return reel_player_pause(a, player);
    case 3:
        return reel_player_seek(a, player, time);
    case 4:
        return reel_player_advance(a, player, time * choice);
    case 5:
        return reel_player_play_toward(a, player, (reel_direction)(choice % 2));
    case 6:
        return reel_player_fade(a, player, number, time);
    case 7:
    case 8:
        return reel_player_cross_fade_with(a, player, &fade);
    case 9:
        return reel_player_set_visibility(a, player, (reel_visibility)(choice % 4 % 3));
    case 10:
        return choice < 3 ? reel_player_bind(a, player, "hand", s->rig, "hips")
                          : reel_player_unbind(a, player, "hand");
    case 11:
        return reel_player_set_mask(a, player, choice < 2 ? "arm" : NULL);
    case 12:
        return reel_player_set_update_interval(a, player, choice < 2 ? time / 4 : 0);
    case 13:
        return reel_player_set_layer(a, player, (int32_t)(choice % 2), (reel_blend)(choice % 5));
    case 14:
    case 15:
        return reel_player_set_parameters(a, player, &number, 1);
    case 16:
        return reel_player_set_weight(a, player, number);
    default:
        return reel_player_play(a, player);
    }
}

/* Whether two updates have yet to be flushed since the save or the restore. */
static bool is_settling(session *s)
{
    const reel_ticks now = reel_animator_time(s->animator);
    const bool was_settling = s->is_slowed && s->updates < 2;
    if (now - s->began > 6 * TENTH) { /* the longest interval */
        s->began = now;
        s->updates++;
    }
    return was_settling;
}

static reel_status act_on_rig(session *s)
{
    reel_animator *a = s->animator;
    const uint32_t choice = below(s, 6);
    const float number = (float)below(s, 20);
    reel_tween_desc tween = reel_tween_defaults();
    tween.duration = choice < 3 ? 7 * TENTH : 0;
    tween.frequency = choice < 3 ? 0 : 2;
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = s->is_slowed ? 3 * TENTH * (choice % 3) : 0;
    detail.interpolate = detail.interval > 0 && choice > 2;
    switch (below(s, 6)) {
    case 0:
        return reel_rig_set_base(a, s->rig, "hips", "label", (const char *[]){choice ? "a" : "b"},
                                 sizeof(const char *));
    case 1:
        return reel_rig_set_base(a, s->rig, "hips", choice % 2 ? "x" : "y", &number, sizeof number);
    case 2:
        return reel_rig_tween(a, s->rig, "hips", choice % 2 ? "x" : "y", &number, sizeof number,
                              &tween);
    case 3:
        return reel_rig_set_transform(
            a, s->rig, &(reel_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, number, 0, 0, 1}});
    case 4:
        return reel_rig_set_root_motion(a, s->rig, choice ? "hips" : NULL,
                                        choice ? REEL_MOTION_GROUND : 0);
    default:
        s->began = reel_animator_time(a); /* the interval starts again */
        return reel_rig_set_detail(a, s->rig, &detail);
    }
}

static bool look(session *s)
{
    float y = 0;
    const char *label = NULL;
    if (reel_animator_flush(s->animator, REEL_NO_BUDGET) ||
        reel_rig_get(s->animator, s->rig, "hips", "y", &y, sizeof y) ||
        reel_rig_get(s->animator, s->rig, "hips", "label", (void *)&label, sizeof label))
        return false;
    /* A restore shows at once what was waiting for an interval. */
    if (is_settling(s))
        return true;
    s->digest =
        reel_hash_bytes(reel_hash_string(s->digest, label),
                        reel_rig_matrices(s->animator, s->rig, NULL), 2 * sizeof(reel_matrix));
    MIX(s, y);
    MIX(s, s->host.bound);
    return true;
}

static bool ask(session *s, size_t slot)
{
    reel_motion motion = {0};
    reel_player_state state = reel_player_state_defaults();
    (void)reel_rig_take_motion(s->animator, s->rig, &motion);
    if (s->host.sequences[slot])
        (void)reel_player_get(s->animator, s->host.players[slot], &state);
    const int64_t facts[] = {state.time, state.rate.numerator, state.playback, state.fading};
    MIX(s, motion);
    MIX(s, facts);
    MIX(s, state.weight);
    MIX(s, state.root_translation);
    return true;
}

bool session_act(session *s)
{
    const size_t slot = below(s, SESSION_PLAYERS);
    const uint32_t choice = below(s, 12);
    if (choice < 3)
        return !reel_animator_advance(s->animator, below(s, 5) * (TENTH + 1));
    if (choice < 5)
        return look(s);
    if (choice < 6)
        return ask(s, slot);
    const int32_t status = (int32_t)(choice < 8                ? act_on_rig(s)
                                     : s->host.sequences[slot] ? act_on_player(s, slot)
                                                               : add_player(s, slot));
    MIX(s, status);
    return status != REEL_ERROR_MEMORY;
}

reel_status session_save(session *s, session_snapshot *snapshot)
{
    snapshot->host = s->host;
    s->digest = 0;
    s->updates = 0;
    s->began = reel_animator_time(s->animator);
    return reel_rig_save(s->animator, s->rig, snapshot->bytes, sizeof snapshot->bytes,
                         &snapshot->size);
}

reel_status session_restore(session *s, const session_snapshot *snapshot)
{
    s->host = snapshot->host;
    s->digest = 0;
    s->updates = 0;
    s->began = reel_animator_time(s->animator);
    return reel_rig_restore(s->animator, s->rig, snapshot->bytes, snapshot->size);
}

bool session_make_players_of(session *s, session_snapshot *snapshot)
{
    session_state *host = &snapshot->host;
    for (uint32_t birth = 0; birth < host->births; birth++)
        for (size_t slot = 0; slot < SESSION_PLAYERS; slot++)
            if (host->sequences[slot] && host->born[slot] == birth &&
                make_player(s, slot, host->sequences[slot], reel_player_defaults(),
                            &host->players[slot]))
                return false;
    return true;
}
