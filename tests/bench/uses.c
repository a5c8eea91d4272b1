/* use-NAME: a whole frame of the crowd with one ordinary feature, over a frame of the plain crowd.
 * The host's calls count. */
#include "tests/bench/uses.h"

#include "tests/bench/bench.h"
#include "tests/bench/workloads.h"

#include <stdlib.h>

#define SECOND REEL_TICKS_PER_SECOND

enum {
    CROWD = 1000,
    SETTLING_FRAMES = 60
};

static void add_footsteps(reel_document *document, reel_sequence clip)
{
    reel_track_desc desc = reel_track_defaults();
    reel_track track;
    desc.kind = REEL_TRACK_EVENT;
    BENCH_OK(reel_track_add(document, clip, &desc, &track));
    for (int step = 0; step < 4; step++) {
        reel_key_desc key = reel_key_defaults();
        key.time = SECOND / 4 + step * SECOND / 2;
        key.value = reel_value_string("step");
        BENCH_OK(reel_key_add(document, reel_track_events(document, track), &key, NULL));
    }
}

static void nest(reel_document *document, reel_sequence outer, size_t layer)
{
    reel_track_desc desc = reel_track_defaults();
    reel_track track;
    desc.kind = REEL_TRACK_SEQUENCE;
    BENCH_OK(reel_track_add(document, outer, &desc, &track));
    reel_section_desc section = reel_section_defaults();
    section.sequence = reel_sequence_at(document, layer);
    section.loop = REEL_LOOP_REPEAT;
    section.weight = layer == 0 ? 0.7F : 0.3F;
    section.offset = (reel_ticks)layer * SECOND * 7 / 10;
    BENCH_OK(reel_section_add(document, track, &section, NULL));
}

/* Each ends one of the skeleton's chains of eight, as a head or a foot does. */
static void add_constraints(reel_document *document, reel_sequence clip)
{
    static const struct {
        reel_constraint_kind kind;
        size_t node, to, pole;
    } all[] = {{REEL_CONSTRAINT_AIM, 47, 3, 0},
               {REEL_CONSTRAINT_REACH, 56, 11, 2},
               {REEL_CONSTRAINT_REACH, 63, 19, 5}};
    for (size_t at = 0; at < BENCH_COUNT_OF(all); at++) {
        reel_track_desc desc = reel_track_defaults();
        reel_track track;
        desc.kind = REEL_TRACK_CONSTRAINT;
        desc.constraint = all[at].kind;
        desc.target = reel_target_at(document, all[at].node);
        BENCH_OK(reel_track_add(document, clip, &desc, &track));
        reel_section_desc section = reel_section_defaults();
        section.to = reel_target_at(document, all[at].to);
        if (all[at].kind == REEL_CONSTRAINT_REACH)
            section.pole = reel_target_at(document, all[at].pole);
        else
            section.up[1] = 1;
        BENCH_OK(reel_section_add(document, track, &section, NULL));
    }
}

static reel_document *make_character(unsigned uses)
{
    reel_document *document = bench_crowd_document((bench_crowd){.seed = 1, .joints = 64});
    const reel_target upper = reel_target_at(document, 4);
    reel_mask_desc mask = reel_mask_defaults();
    mask.name = "upper";
    mask.targets = &upper;
    mask.target_count = 1;
    mask.descendants = true;
    BENCH_OK(reel_mask_add(document, &mask, NULL));
    reel_target quarter[16];
    for (size_t at = 0; at < BENCH_COUNT_OF(quarter); at++)
        quarter[at] = reel_target_at(document, at);
    mask.name = "quarter";
    mask.targets = quarter;
    mask.target_count = BENCH_COUNT_OF(quarter);
    mask.descendants = false;
    BENCH_OK(reel_mask_add(document, &mask, NULL));
    reel_sequence_desc scene = reel_sequence_defaults();
    reel_sequence outer;
    scene.name = "scene";
    scene.duration = 600 * SECOND;
    BENCH_OK(reel_sequence_add(document, &scene, &outer));
    for (size_t layer = 0; layer < 2; layer++) {
        nest(document, outer, layer);
        if (uses & BENCH_EVENTS)
            add_footsteps(document, reel_sequence_at(document, layer));
    }
    if (uses & BENCH_CONSTRAINED)
        add_constraints(document, reel_sequence_at(document, 0));
    return document;
}

static reel_document *make_prop(void)
{
    reel_document *document = NULL;
    reel_target_desc node = reel_target_defaults();
    node.name = "sword";
    node.node = true;
    BENCH_OK(reel_document_create(NULL, &document, NULL));
    BENCH_OK(reel_target_add(document, &node, NULL));
    return document;
}

static void hear(void *context, const reel_notice *notice)
{
    ((bench_game *)context)->events += notice->kind == REEL_NOTICE_EVENT;
}

static void add_players(bench_game *game, size_t index, reel_document *clips)
{
    const bool is_nested = game->uses & BENCH_NESTED;
    for (size_t layer = 0; layer < (is_nested ? 1 : 2); layer++) {
        reel_player_desc desc = reel_player_defaults();
        desc.document = clips;
        desc.loop = REEL_LOOP_REPEAT;
        desc.time = (reel_ticks)(13 * index + 700 * layer) * (SECOND / 1000);
        desc.weight = is_nested ? 1 : layer == 0 ? 0.7F : 0.3F;
        desc.layer = game->uses & BENCH_LAYERED ? (int32_t)layer : 0;
        if (game->uses & BENCH_ADDITIVE && layer == 1)
            desc.blend = REEL_BLEND_ADDITIVE_FROM_BASE;
        desc.root_motion = game->uses & BENCH_ROOT ? "joint0" : NULL;
        BENCH_OK(reel_player_create(game->animator, game->rigs[index],
                                    reel_sequence_at(clips, is_nested ? 2 : layer), &desc,
                                    &game->players[index][layer]));
    }
    if (game->uses & BENCH_MASKED)
        BENCH_OK(reel_player_set_mask(game->animator, game->players[index][1], "upper"));
}

bench_game *bench_game_create(size_t count, unsigned uses)
{
    bench_game *game = bench_allocate(1, sizeof *game);
    *game = (bench_game){.uses = uses,
                         .count = count,
                         .rigs = bench_allocate(count, sizeof *game->rigs),
                         .players = bench_allocate(count, sizeof *game->players)};
    reel_animator_desc desc = reel_animator_defaults();
    desc.on_notice = hear;
    desc.context = game;
    BENCH_OK(reel_animator_create(&desc, &game->animator, NULL));
    reel_document *documents[] = {make_character(uses), make_character(uses), make_prop()};
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = uses & BENCH_SLOWED ? 4 * (SECOND / 60) : 0;
    detail.mask = uses & BENCH_REDUCED ? "quarter" : NULL;
    detail.interpolate = uses & BENCH_SMOOTHED;
    for (size_t at = 0; at < count; at++) {
        BENCH_OK(reel_rig_create(game->animator, documents[0], &game->rigs[at]));
        BENCH_OK(reel_rig_set_detail(game->animator, game->rigs[at], &detail));
        add_players(game, at, documents[uses & BENCH_FOREIGN ? 1 : 0]);
        if (uses & BENCH_ATTACHED) {
            reel_rig prop;
            BENCH_OK(reel_rig_create(game->animator, documents[2], &prop));
            BENCH_OK(reel_rig_attach(game->animator, prop, game->rigs[at], "joint7"));
        }
    }
    for (size_t at = 0; at < BENCH_COUNT_OF(documents); at++)
        reel_document_destroy(documents[at]);
    BENCH_OK(reel_animator_flush(game->animator, REEL_NO_BUDGET));
    return game;
}

void bench_game_steer(bench_game *game)
{
    reel_animator *animator = game->animator;
    const size_t frame = game->frame++;
    for (size_t at = 0;
         at < game->count && game->uses & (BENCH_WEIGHTS | BENCH_MOVING | BENCH_FADES); at++) {
        const size_t phase = frame + at;
        const float share = (float)(phase % 50 + 1) / 52;
        const reel_matrix place = {
            {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, (float)at, 0, (float)frame / 60, 1}};
        if (game->uses & BENCH_WEIGHTS) {
            BENCH_OK(reel_player_set_weight(animator, game->players[at][0], share));
            BENCH_OK(reel_player_set_weight(animator, game->players[at][1], 1 - share));
        }
        if (game->uses & BENCH_MOVING)
            BENCH_OK(reel_rig_set_transform(animator, game->rigs[at], &place));
        if (game->uses & BENCH_FADES && phase % 30 == 0)
            BENCH_OK(
                reel_player_cross_fade(animator, game->players[at][phase / 30 % 2], SECOND / 2));
    }
}

void bench_game_read(bench_game *game)
{
    for (size_t at = 0; at < 2 * game->count && game->uses & BENCH_ROOT; at++) {
        reel_player_state state = reel_player_state_defaults();
        BENCH_OK(reel_player_get(game->animator, game->players[at / 2][at % 2], &state));
        game->travelled += state.weight * state.root_translation[0];
    }
}

void bench_game_destroy(bench_game *game)
{
    reel_animator_destroy(game->animator);
    free(game->rigs);
    free(game->players);
    free(game);
}

static void play_frame(void *context)
{
    bench_game *game = context;
    bench_game_steer(game);
    BENCH_OK(reel_animator_advance(game->animator, SECOND / 60));
    BENCH_OK(reel_animator_flush(game->animator, REEL_NO_BUDGET));
    bench_game_read(game);
}

/* A second has two events for each player, and moves each rig. */
static bench_game *settled(unsigned uses)
{
    bench_game *game = bench_game_create(CROWD, uses);
    for (int frame = 0; frame < SETTLING_FRAMES; frame++)
        play_frame(game);
    reel_ticks shown = 0;
    BENCH_OK(reel_rig_shown_time(game->animator, game->rigs[CROWD - 1], &shown));
    BENCH_CHECK(uses & BENCH_SLOWED ? shown > SECOND * 5 / 6 : shown == SECOND, "a rig is late");
    BENCH_CHECK(uses != BENCH_EVENTS || game->events / CROWD == 4, "%zu events", game->events);
    BENCH_CHECK(!(uses & BENCH_ROOT) || game->travelled != 0, "there was no root motion");
    return game;
}

BENCH_ROWS(uses)
{
    static const struct {
        const char *row;
        unsigned uses;
        double goal; /* zero for none */
    } rows[] = {{"use-weights", BENCH_WEIGHTS, 1.25},
                {"use-moving", BENCH_MOVING, 1.25},
                {"use-nested", BENCH_NESTED, 1.25},
                {"use-foreign", BENCH_FOREIGN, 1.25},
                {"use-masked", BENCH_MASKED, 1.25},
                {"use-root", BENCH_ROOT, 1.25},
                {"use-fades", BENCH_FADES, 1.25},
                {"use-events", BENCH_EVENTS, 1.25},
                {"use-attached", BENCH_ATTACHED, 1.25},
                {"use-game", BENCH_GAME, 1.6},
                {"use-constrained", BENCH_CONSTRAINED, 1.3},
                {"use-layered", BENCH_MASKED | BENCH_LAYERED, 1.25},
                {"use-additive", BENCH_ADDITIVE, 0},
                {"use-reduced", BENCH_REDUCED, 0},
                {"use-slowed", BENCH_SLOWED, 0},
                {"use-interpolated", BENCH_SLOWED | BENCH_SMOOTHED, 0}};
    for (size_t at = 0; at < BENCH_COUNT_OF(rows); at++) {
        if (!bench_wanted(rows[at].row))
            continue;
        bench_game *used = settled(rows[at].uses);
        bench_game *plain = settled(0);
        bench_compare_ratio(rows[at].row,
                            (bench_system[]){{"used", used, play_frame, play_frame, NULL},
                                             {"plain", plain, play_frame, play_frame, NULL}});
        if (rows[at].goal > 0)
            bench_goal_at_most(rows[at].row, rows[at].goal);
        bench_game_destroy(plain);
        bench_game_destroy(used);
    }
}
