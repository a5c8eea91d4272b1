/* characters: a game's crowd. Each mixes three clips of a blend space by weights that change in
 * every frame, is moved by their root motion, and has its skinning matrices written to the host's
 * buffer. snapshot-save and snapshot-restore are over a frame of that. */
#include "tests/bench/bench.h"
#include "tests/bench/model.h"
#include "tests/bench/workloads.h"

#include <math.h>
#include <reel/reel.h>
#include <stdlib.h>

enum {
    CROWD = 1000,
    JOINTS = 64,
    CLIPS = 3,
    CHECKED_FRAMES = 20,
    SNAPSHOT_BYTES = 512
};

typedef struct crowd {
    reel_animator *animator;
    size_t frame;
    reel_rig rigs[CROWD];
    reel_player players[CROWD];
    reel_matrix places[CROWD];
    reel_matrix skins[CROWD][JOINTS];
    size_t sizes[CROWD];
    unsigned char snapshots[CROWD][SNAPSHOT_BYTES];
} crowd;

static reel_sequence add_blend_space(reel_document *document)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    reel_track_desc row = reel_track_defaults();
    reel_sequence space;
    reel_track track;
    desc.name = "move";
    desc.duration = 2 * REEL_TICKS_PER_SECOND;
    desc.dimensions = 2;
    row.kind = REEL_TRACK_SEQUENCE;
    BENCH_OK(reel_sequence_add(document, &desc, &space));
    BENCH_OK(reel_track_add(document, space, &row, &track));
    for (size_t at = 0; at < CLIPS; at++) {
        reel_section_desc clip = reel_section_defaults();
        clip.sequence = reel_sequence_at(document, at);
        clip.position[0] = at == 1;
        clip.position[1] = at == 2;
        BENCH_OK(reel_section_add(document, track, &clip, NULL));
    }
    return space;
}

static crowd *make_crowd(const bench_show *show, const bench_model *model)
{
    reel_document *document = show->document;
    reel_target joints[JOINTS];
    for (size_t at = 0; at < JOINTS; at++)
        joints[at] = reel_node_at(document, model->nodes[at].matrix_index);
    reel_skin_desc body = reel_skin_defaults();
    reel_skin skin;
    body.joints = joints;
    body.joint_count = JOINTS;
    body.inverse_binds = show->inverse_binds;
    BENCH_OK(reel_skin_add(document, &body, &skin));
    const reel_sequence space = add_blend_space(document);

    crowd *all = bench_allocate(1, sizeof *all);
    reel_animator_desc desc = reel_animator_defaults();
    desc.isa = show->isa;
    BENCH_OK(reel_animator_create(&desc, &all->animator, NULL));
    for (size_t at = 0; at < CROWD; at++) {
        reel_player_desc player = reel_player_defaults();
        reel_skin_output_desc output = reel_skin_output_defaults();
        player.loop = REEL_LOOP_REPEAT;
        player.time = bench_start_time(at, 0, 2 * REEL_TICKS_PER_SECOND);
        output.buffers[0].matrices = all->skins[at];
        output.capacity = JOINTS;
        all->places[at] = (reel_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
        BENCH_OK(reel_rig_create(all->animator, document, &all->rigs[at]));
        BENCH_OK(
            reel_rig_set_root_motion(all->animator, all->rigs[at], "joint0", REEL_MOTION_GROUND));
        BENCH_OK(reel_rig_bind_skin(all->animator, all->rigs[at], skin, &output));
        BENCH_OK(
            reel_player_create(all->animator, all->rigs[at], space, &player, &all->players[at]));
    }
    return all;
}

static void play_frame(void *context)
{
    crowd *all = context;
    for (size_t at = 0; at < CROWD; at++) {
        float weights[CLIPS];
        bench_steer(at, all->frame, weights);
        BENCH_OK(reel_player_set_parameters(all->animator, all->players[at], weights + 1, 2));
    }
    all->frame++;
    BENCH_OK(reel_animator_advance(all->animator, REEL_TICKS_PER_SECOND / 60));
    for (size_t at = 0; at < CROWD; at++) {
        reel_motion motion;
        BENCH_OK(reel_rig_take_motion(all->animator, all->rigs[at], &motion));
        reel_motion_apply(&motion, &all->places[at]);
    }
    BENCH_OK(reel_animator_flush(all->animator, REEL_NO_BUDGET));
}

static void save_all(void *context)
{
    crowd *all = context;
    for (size_t at = 0; at < CROWD; at++)
        BENCH_OK(reel_rig_save(all->animator, all->rigs[at], all->snapshots[at], SNAPSHOT_BYTES,
                               &all->sizes[at]));
}

/* The flush is where a restored rig is planned again. */
static void restore_all(void *context)
{
    crowd *all = context;
    for (size_t at = 0; at < CROWD; at++)
        BENCH_OK(
            reel_rig_restore(all->animator, all->rigs[at], all->snapshots[at], all->sizes[at]));
    BENCH_OK(reel_animator_flush(all->animator, REEL_NO_BUDGET));
}

static void evaluate(void *context)
{
    const crowd *all = context;
    BENCH_OK(reel_animator_advance(all->animator, REEL_TICKS_PER_SECOND / 60));
    BENCH_OK(reel_animator_flush(all->animator, REEL_NO_BUDGET));
}

static void check_floats(const float *ours, const float *theirs, size_t count, double tolerance)
{
    for (size_t at = 0; at < count; at++)
        BENCH_CHECK(fabsf(ours[at] - theirs[at]) <= tolerance * fmax(1, fabsf(ours[at])),
                    "characters: %g is not %g", (double)ours[at], (double)theirs[at]);
}

static void race(crowd *all, const bench_show *show, const bench_model *model)
{
    bench_system systems[2] = {{"reel", all, play_frame, play_frame, NULL}};
#ifdef BENCH_HAVE_OZZ
    const bench_peer *peer = &bench_ozz;
#else
    const bench_peer *peer = NULL;
#endif
    void *context = peer ? peer->create(show, model) : NULL;
    for (int frame = 0; peer && frame < CHECKED_FRAMES; frame++) {
        play_frame(all);
        peer->frame(context);
    }
    for (size_t at = 0; peer && at < CROWD; at++) {
        const float *theirs = peer->result(context, at);
        check_floats(all->skins[at]->m, theirs, 16, peer->tolerance);
        check_floats(all->skins[at][JOINTS - 1].m, theirs + (size_t)16 * (JOINTS - 1), 16,
                     peer->tolerance);
        check_floats(all->places[at].m, theirs + (size_t)16 * JOINTS, 16, peer->tolerance / 10);
        systems[1] = (bench_system){peer->name, context, peer->frame, peer->frame, NULL};
    }
    bench_compare("characters", "ns a joint", CROWD * JOINTS, systems, peer ? 2 : 1);
    bench_goal_faster("characters", "ozz", 3);
    if (peer)
        peer->destroy(context);
}

BENCH_ROWS(characters)
{
    if (!bench_wanted("characters") && !bench_wanted("snapshot-save") &&
        !bench_wanted("snapshot-restore"))
        return;
    reel_matrix binds[JOINTS];
    for (size_t at = 0; at < JOINTS; at++)
        binds[at] =
            (reel_matrix){{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0.5F, (float)at / -64, 2, 1}};
    bench_show show = bench_crowd_show(
        bench_crowd_document((bench_crowd){.seed = 1, .joints = JOINTS, .more_clips = CLIPS - 2}),
        CROWD);
    show.layers = CLIPS;
    show.inverse_binds = binds->m;
    bench_model model = bench_model_read(&show);
    crowd *all = make_crowd(&show, &model);
    if (bench_wanted("characters"))
        race(all, &show, &model);

    play_frame(all);
    save_all(all);
    const reel_matrix saved = all->skins[CROWD - 1][JOINTS - 1];
    play_frame(all);
    restore_all(all);
    check_floats(all->skins[CROWD - 1][JOINTS - 1].m, saved.m, 16, 0);
    const bench_system frame = {"frame", all, evaluate, play_frame, play_frame};
    if (bench_wanted("snapshot-save")) {
        bench_compare_ratio("snapshot-save",
                            (bench_system[]){{"save", all, save_all, play_frame, NULL}, frame});
        bench_goal_at_most("snapshot-save", 1);
    }
    if (bench_wanted("snapshot-restore"))
        bench_compare_ratio(
            "snapshot-restore",
            (bench_system[]){{"restore", all, restore_all, play_frame, NULL}, frame});
    reel_animator_destroy(all->animator);
    free(all);
    bench_model_release(&model);
    reel_document_destroy(show.document);
}
