#include "tests/animator/random_host.h"

#include "tests/animator/fixture.h"

/* clang-format off */
static const char scene[] =
    "{'reel': 2, 'targets': ["
    "  {'name': 'a', 'properties': {'x': 1, 'y': 2, 'translation': [0, 1, 0]}},"
    "  {'name': 'b', 'parent': 'a', 'properties': {'x': 3, 'y': 4, 'translation': [1, 0, 0]}},"
    "  {'name': 'c', 'properties': {'x': 5}},"
    "  {'name': 'cup', 'properties': {'translation': [0, 0, 2]}},"
    "  {'name': 'eye', 'properties': {'translation': [3, 0, 2]}}],"
    " 'masks': [{'name': 'b', 'targets': ['b']}], 'sequences': ["
    SEQUENCE("plain", 2, TRACK("a", "x", "{" KEYS(0, 10, 2) "}") "," TRACK("b", "x", "{" KEYS(5, -5, 2) "}") ","
             TRACK("a", "translation", "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': 2, 'value': [1, 2, 3]}]}")
             ", {'constraint': 'aim', 'target': 'a', 'sections': [{'start': 0.3, 'to': 'eye', 'weight': 0.5}]},"
             "{'constraint': 'attach', 'target': 'cup', 'sections': [{'start': 0.5, 'end': 1.5, 'to': 'a',"
             " 'keep_world': true, 'when_finished': 'keep'}]}") ","
    SEQUENCE("steps", 3, TRACK("a", "y",
             "{'end': 1, 'when_finished': 'keep', " KEYS(7, 8, 1) "},"
             "{'start': 0.5, 'end': 2, 'blend': 'additive', 'ease_in': 0.5, " KEYS(1, 2, 1) "}")
             ", {'events': [{'time': 0, 'name': 'first'}, {'time': 1.1, 'name': 'middle'}]}") ","
    SEQUENCE("nested", 4, "{'sections': [{'sequence': 'steps', 'end': 3, 'speed': 2, 'loop': 'loop'},"
             " {'sequence': 'plain', 'start': 1, 'bind': {'a': 'b'}, 'bias': -1, 'weight': 0.5}]},"
             "{'spawn': 'b', 'sections': [{'start': 0.7, 'end': 2.9}]}") ","
    SEQUENCE("last", 2, TRACK("b", "y", "{'blend': 'override', 'weight': 0.5, " KEYS(0, 9, 2) "}") ","
             TRACK("c", "x", "{'start': 0.5, 'end': 1.5, " KEYS(1, 4, 1) "}")) "]}";
/* clang-format on */

/* Sections with timings of their own, which no group can merge. */
static void add_many_sections(reel_document *document)
{
    const reel_sequence sequence = reel_sequence_find(document, "last");
    reel_track_desc track_desc = reel_track_defaults();
    track_desc.property = reel_property_find(document, reel_target_find(document, "a"), "x");
    reel_track track;
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    ASSERT_OK(reel_track_add(document, sequence, &track_desc, &track));
    for (int at = 0; at < 1500; at++) {
        reel_section_desc desc = reel_section_defaults();
        desc.start = SECONDS(at * 1e-4);
        desc.blend = at % 3 == 0 ? REEL_BLEND_ADDITIVE : REEL_BLEND_ABSOLUTE;
        desc.weight = 0.001F;
        reel_section section;
        ASSERT_OK(reel_section_add(document, track, &desc, &section));
        reel_keys_desc keys = reel_keys_defaults();
        keys.count = 2;
        keys.components = 1;
        keys.times = (const reel_ticks[]){0, SECONDS(2)};
        keys.values = (const float[]){(float)at, 0};
        ASSERT_OK(reel_channel_append(document, reel_section_values(document, section), &keys));
    }
    ASSERT_OK(reel_document_commit(document));
}

reel_document *random_host_document(bool is_huge)
{
    reel_document *document = load_document(scene, NULL);
    if (is_huge)
        add_many_sections(document);
    return document;
}

static void hear(void *context, const reel_notice *notice)
{
    random_host *t = context;
    uint64_t *heard = notice->user;
    t->spawned += (notice->kind == REEL_NOTICE_SPAWN) - (notice->kind == REEL_NOTICE_DESPAWN);
    ck_assert_int_ge(t->spawned, 0);
    *heard = (*heard * 31 + (uint64_t)notice->time) * 31 + notice->kind + (uint8_t)notice->name[0];
}

reel_status random_host_open(random_host *t, reel_document *document, reel_animator_desc desc,
                             uint64_t seed)
{
    *t = (random_host){.document = document, .random = {seed}};
    desc.on_notice = hear;
    desc.context = t;
    return reel_animator_create(&desc, &t->animator, NULL);
}

static uint32_t below(random_host *t, uint32_t bound)
{
    return test_random_below(&t->random, bound);
}

static reel_ticks some_time(random_host *t)
{
    return SECONDS(below(t, 30) / 10.0);
}

static reel_status add_player(random_host *t, reel_rig rig, reel_player *player)
{
    reel_player_desc desc = reel_player_defaults();
    desc.loop = (reel_loop)below(t, 3);
    desc.time = some_time(t);
    desc.weight = below(t, 2) == 0 ? 1 : 0.5F;
    desc.visibility = below(t, 6) == 0 ? REEL_HIDDEN_RUNNING : REEL_VISIBLE;
    desc.root_motion = below(t, 8) == 0 ? "a" : NULL;
    desc.user = &t->heard[t->players_made];
    const reel_status status = reel_player_create(
        t->animator, rig, reel_sequence_at(t->document, below(t, 4)), &desc, player);
    t->players_made += status == REEL_OK;
    ck_assert_uint_lt(t->players_made, RANDOM_HOST_MOST_PLAYERS);
    return status;
}

static reel_status act_on_player(random_host *t, reel_player player, reel_rig rig)
{
    reel_animator *a = t->animator;
    const reel_ticks time = some_time(t);
    const uint32_t choice = below(t, 6);
    switch (below(t, 15)) {
    case 0:
        return reel_player_destroy(a, player);
    case 1:
        return reel_player_stop(a, player, (reel_ending)(choice % 2));
    case 2:
        return reel_player_pause(a, player);
    case 3:
        return reel_player_seek(a, player, time);
    case 4:
        return reel_player_play_to(a, player, time);
    case 5:
        return reel_player_reverse(a, player);
    case 6:
        return reel_player_fade(a, player, (float)choice / 4, time);
    case 7:
        return reel_player_cross_fade(a, player, time);
    case 8:
        return reel_player_set_visibility(a, player, (reel_visibility)(choice % 3));
    case 9:
        return reel_player_bind(a, player, "a", rig, choice % 2 == 0 ? "a" : "b");
    case 10:
        return reel_player_unbind(a, player, "a");
    case 11:
        return reel_player_set_mask(a, player, choice % 2 == 0 ? "b" : NULL);
    case 12:
        return reel_player_set_update_interval(a, player, choice % 2 == 0 ? time / 4 : 0);
    case 13:
        return reel_player_set_layer(a, player, (int32_t)choice % 2, (reel_blend)(choice % 5));
    default:
        return reel_player_play(a, player);
    }
}

static reel_status act_on_rig(random_host *t, size_t index, reel_rig other)
{
    reel_animator *a = t->animator;
    const reel_rig rig = t->rigs[index];
    const float number = (float)below(t, 20);
    const char *target = below(t, 2) == 0 ? "a" : "c";
    float *memory = &t->bound[index][target[0] == 'c'];
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = SECONDS(0.25) * below(t, 3);
    detail.interpolate = detail.interval > 0 && number < 10;
    switch (below(t, 13)) {
    case 0:
        /* Or they would keep whatever was last published. */
        t->bound[index][0] = t->bound[index][1] = 0;
        return reel_rig_destroy(a, rig);
    case 1:
        return reel_rig_attach(a, rig, other, "b");
    case 2:
        return reel_rig_detach(a, rig);
    case 3:
        return reel_rig_set_base(a, rig, "b", "y", &number, sizeof number);
    case 4:
        return reel_rig_set_transform(
            a, rig, &(reel_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, number, 0, 0, 1}});
    case 5:
        return reel_rig_set_priority(a, rig, (int32_t)number - 10);
    case 6:
        return reel_rig_set_critical(a, rig, number < 2);
    case 7:
        return reel_rig_unbind(a, rig, target, "x");
    case 8:
        return reel_rig_set_detail(a, rig, &detail);
    case 9:
        return reel_rig_set_space(a, rig, number < 10 ? REEL_SPACE_MODEL : REEL_SPACE_WORLD);
    case 10:
        return reel_rig_set_base(a, rig, target, "x", &number, sizeof number);
    default: {
        const reel_status status = reel_rig_unbind(a, rig, target, "x");
        *memory = number;
        return status == REEL_OK ? reel_rig_bind(a, rig, target, "x", memory, sizeof *memory)
                                 : status;
    }
    }
}

reel_status random_host_act(random_host *t)
{
    const size_t index = below(t, RANDOM_HOST_RIGS);
    const reel_rig other = t->rigs[below(t, RANDOM_HOST_RIGS)];
    reel_player *player = &t->players[below(t, RANDOM_HOST_PLAYERS)];
    const uint32_t choice = below(t, 10);
    if (!reel_rig_matrices(t->animator, t->rigs[index], NULL))
        return reel_rig_create(t->animator, t->document, &t->rigs[index]);
    reel_player_state state = reel_player_state_defaults();
    const reel_status found = reel_player_get(t->animator, *player, &state);
    if (found != REEL_OK)
        return found == REEL_ERROR_STALE ? add_player(t, t->rigs[index], player) : found;
    return choice < 3 ? act_on_rig(t, index, other) : act_on_player(t, *player, other);
}

/* Removes a property, or with `is_whole` its target, unless it has gone already. */
static void remove_x(reel_document *document, const char *name, bool is_whole)
{
    const reel_target target = reel_target_find(document, name);
    const reel_property property = reel_property_find(document, target, "x");
    if (property.id == 0)
        return;
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    remove_tracks_of(document, property);
    ASSERT_OK(is_whole ? reel_target_remove(document, target)
                       : reel_property_remove(document, property));
    ASSERT_OK(reel_document_commit(document));
}

/* Players that are hidden hold frames of this curve too. */
static void add_key(reel_document *document, test_random *random)
{
    const reel_track track = reel_track_at(document, reel_sequence_find(document, "plain"), 0);
    const reel_section section = reel_section_at(document, track, 0);
    reel_key_desc key = reel_key_defaults();
    key.time = 1 + test_random_below(random, (uint32_t)SECONDS(1.9));
    key.value = reel_value_float((float)test_random_below(random, 50));
    ASSERT_OK(reel_key_add(document, reel_section_values(document, section), &key, NULL));
}

void random_host_edit(reel_document *document, test_random *random)
{
    const uint32_t choice = test_random_below(random, 9);
    if (choice > 4 && reel_document_undo_count(document) > 0) {
        ASSERT_OK(reel_document_undo(document));
    } else if (choice == 0) {
        add_key(document, random);
    } else if (choice == 2 || choice == 3) {
        remove_x(document, choice == 2 ? "a" : "c", choice == 3);
    } else if (choice == 1) {
        const reel_target target = reel_target_find(document, "a");
        ASSERT_OK(reel_property_move(document, reel_property_at(document, target, 0), 1));
    } else {
        const reel_sequence sequence = reel_sequence_at(document, test_random_below(random, 4));
        reel_sequence_desc desc = reel_sequence_defaults();
        ASSERT_OK(reel_sequence_get(document, sequence, &desc));
        desc.duration = SECONDS(3 + test_random_below(random, 3));
        ASSERT_OK(reel_sequence_set(document, sequence, &desc));
    }
}

static void compare_rigs(random_host *a, random_host *b, size_t index)
{
    const reel_matrix *first = reel_rig_matrices(a->animator, a->rigs[index], NULL);
    const reel_matrix *second = reel_rig_matrices(b->animator, b->rigs[index], NULL);
    ck_assert(!first == !second);
    if (!first)
        return;
    ck_assert_mem_eq(first, second, 2 * sizeof *first);
    static const char *const targets[] = {"a", "b", "c"};
    for (size_t at = 0; at < 5; at++) {
        const char *target = targets[at / 2];
        const char *property = at % 2 == 0 ? "x" : "y";
        float values[2] = {0};
        ASSERT_STATUS(reel_rig_get(a->animator, a->rigs[index], target, property, &values[0], 4),
                      reel_rig_get(b->animator, b->rigs[index], target, property, &values[1], 4));
        if (values[0] != values[1])
            ck_abort_msg("%s.%s of rig %zu is %g, not %g", target, property, index,
                         (double)values[0], (double)values[1]);
    }
    ck_assert_float_eq(a->bound[index][0], b->bound[index][0]);
    ck_assert_float_eq(a->bound[index][1], b->bound[index][1]);
}

/* A slowed rig shows the time of the flush that reached it, so each gets its full detail back. */
static void drain(random_host *t)
{
    for (size_t index = 0; index < RANDOM_HOST_RIGS; index++)
        if (reel_rig_matrices(t->animator, t->rigs[index], NULL))
            ASSERT_OK(reel_rig_set_detail(t->animator, t->rigs[index], NULL));
    ASSERT_OK(reel_animator_flush(t->animator, REEL_NO_BUDGET));
}

void random_host_compare(random_host *a, random_host *b)
{
    drain(a);
    drain(b);
    for (size_t index = 0; index < RANDOM_HOST_RIGS; index++)
        compare_rigs(a, b, index);
    ck_assert_uint_eq(a->players_made, b->players_made);
    ck_assert_mem_eq(a->heard, b->heard, sizeof a->heard);
    ck_assert_int_eq(a->spawned, b->spawned);
}
