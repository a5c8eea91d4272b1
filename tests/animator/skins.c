/* Skin output: what is written, and which buffer a reader may trust. */
#include "tests/animator/clocked.h"
#include "tests/animator/fixture.h"

#include <math.h>
#include <pthread.h>

/* The hip rises by a unit a second. It is turned a quarter about z, so the knee, two along its x,
 * is two above it, and the foot, three along the knee's y, is three to the left. */
/* clang-format off */
static const char leg[] =
    "{'reel': 1, 'targets': ["
    " {'name': 'hip', 'properties': {'translation': [1, 0, 5],"
    "   'rotation': {'type': 'quat', 'value': [0, 0, 0.70710678, 0.70710678]}}},"
    " {'name': 'knee', 'parent': 'hip', 'properties': {'translation': [2, 0, 0]}},"
    " {'name': 'foot', 'parent': 'knee', 'properties': {'translation': [0, 3, -1]}}],"
    " 'masks': [{'name': 'top', 'targets': ['hip']}],"
    " 'skins': [{'name': 'leg', 'joints': ['foot', 'hip'], 'inverse_binds': ["
    "   [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1],"
    "   [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]]},"
    "  {'name': 'cap', 'joints': ['knee']}],"
    " 'sequences': [" SEQUENCE("rise", 4096, TRACK("hip", "translation",
        "{'keys': [{'time': 0, 'value': [1, 0, 5]}, {'time': 4096, 'value': [1, 4096, 5]}]}")) "]}";
/* clang-format on */

enum {
    JOINTS = 2,
    HIP = 1,
    HEIGHT = 13 /* of a 4x4 matrix */
};

typedef struct pair {
    reel_matrix matrices[2][JOINTS];
    reel_bounds bounds[2];
} pair;

static reel_skin skin_of(const fixture *s)
{
    return reel_skin_at(s->document, 0);
}

static reel_skin_output_desc describe(pair *memory)
{
    reel_skin_output_desc desc = reel_skin_output_defaults();
    for (size_t at = 0; at < 2; at++)
        desc.buffers[at] = (reel_skin_buffer){memory->matrices[at], &memory->bounds[at]};
    desc.capacity = JOINTS;
    return desc;
}

static void bind_pair(fixture *s, reel_rig rig, pair *memory)
{
    const reel_skin_output_desc desc = describe(memory);
    ASSERT_OK(reel_rig_bind_skin(s->animator, rig, skin_of(s), &desc));
}

static size_t acquire(fixture *s, reel_rig rig)
{
    size_t buffer = 2;
    ASSERT_OK(reel_rig_acquire_skin(s->animator, rig, skin_of(s), &buffer));
    ck_assert_uint_lt(buffer, 2);
    return buffer;
}

TEST_LOOP(each_form_has_the_products_and_leaves_the_gaps, 2 * 2 * 3)
{
    static const float rows[JOINTS][4][4] = {
        {{0, -3, 0, -8}, {2, 0, 0, 9}, {0, 0, 4, 11}, {0, 0, 0, 1}},
        {{0, -1, 0, 1}, {1, 0, 0, 2}, {0, 0, 1, 5}, {0, 0, 0, 1}}};
    const bool is_4x4 = iteration % 2 == 0;
    reel_animator_desc animator = reel_animator_defaults();
    animator.isa = (reel_isa[]){REEL_ISA_BASELINE, REEL_ISA_AVX2, REEL_ISA_AVX512}[iteration / 4];
    if (!reel_isa_is_available(animator.isa))
        return;
    fixture s;
    fixture_open(&s, leg, &animator);
    reel_detail_desc detail = reel_detail_defaults();
    detail.mask = iteration / 2 % 2 ? "top" : NULL; /* a dropped foot is carried along */
    ASSERT_OK(reel_rig_set_detail(s.animator, s.rig, &detail));

    float memory[JOINTS + 1][17];
    for (size_t at = 0; at < sizeof memory / sizeof(float); at++)
        memory[at / 17][at % 17] = 99;
    reel_bounds bounds;
    reel_skin_output_desc desc = reel_skin_output_defaults();
    desc.buffers[0] = (reel_skin_buffer){memory, &bounds};
    desc.capacity = JOINTS + 1;
    desc.stride = sizeof memory[0];
    desc.form = is_4x4 ? REEL_MATRIX_4X4 : REEL_MATRIX_3X4;
    ASSERT_OK(reel_rig_bind_skin(s.animator, s.rig, skin_of(&s), &desc));
    fixture_play(&s, "rise");
    fixture_step(&s, 1);
    ck_assert_uint_eq(acquire(&s, s.rig), 0);
    fixture_step(&s, 1);
    ck_assert_uint_eq(acquire(&s, s.rig), 0);

    for (size_t joint = 0; joint <= JOINTS; joint++)
        for (size_t at = 0; at < 17; at++)
            ASSERT_NEAR(memory[joint][at], joint == JOINTS || at >= (is_4x4 ? 16U : 12U) ? 99
                                           : is_4x4 ? rows[joint][at % 4][at / 4]
                                                    : rows[joint][at / 4][at % 4]);
    for (size_t c = 0; c < 3; c++) {
        ASSERT_NEAR(bounds.min[c], ((float[]){-2, 2, 4})[c]);
        ASSERT_NEAR(bounds.max[c], ((float[]){1, 4, 5})[c]);
    }
    fixture_close(&s);
}

TEST(every_instruction_set_writes_the_same_bits)
{
    static const reel_isa all[] = {REEL_ISA_BASELINE, REEL_ISA_AVX2, REEL_ISA_AVX512};
    pair memory[COUNT_OF(all)] = {0};
    for (size_t at = 0; at < COUNT_OF(all) && reel_isa_is_available(all[at]); at++) {
        reel_animator_desc desc = reel_animator_defaults();
        desc.isa = all[at];
        fixture s;
        fixture_open(&s, leg, &desc);
        ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "knee", "rotation",
                                    (float[]){0.1F, -0.7F, 0.3F, 0.6F}, 4 * sizeof(float)));
        bind_pair(&s, s.rig, &memory[at]);
        fixture_play(&s, "rise");
        fixture_step(&s, 0.37);
        ck_assert_mem_eq(&memory[at], &memory[0], sizeof(pair));
        fixture_close(&s);
    }
}

TEST(flushes_leave_the_acquired_buffer_alone)
{
    fixture s;
    fixture_open(&s, leg, NULL);
    pair memory = {0};
    bind_pair(&s, s.rig, &memory);
    const size_t first = acquire(&s, s.rig);
    ASSERT_NEAR(memory.matrices[first][HIP].m[14], 5);

    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 1);
    fixture_step(&s, 1);
    ASSERT_NEAR(memory.matrices[first][HIP].m[HEIGHT], 0);
    ASSERT_NEAR(memory.bounds[first].min[1], 0);
    ck_assert_uint_eq(acquire(&s, s.rig), 1 - first);
    ASSERT_NEAR(memory.matrices[1 - first][HIP].m[HEIGHT], 2);
    ASSERT_NEAR(memory.bounds[1 - first].min[1], 2);

    ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(7)));
    ck_assert_uint_eq(acquire(&s, s.rig), 1 - first); /* no flush has reached it */
    fixture_flush(&s);
    ck_assert_uint_eq(acquire(&s, s.rig), first);
    ASSERT_NEAR(memory.matrices[first][HIP].m[HEIGHT], 7);
    fixture_close(&s);
}

TEST(skins_are_bound_and_unbound_one_by_one)
{
    fixture s;
    fixture_open(&s, leg, NULL);
    pair memory = {0};
    reel_matrix cap;
    reel_skin_output_desc desc = reel_skin_output_defaults();
    desc.buffers[0].matrices = &cap;
    desc.capacity = 1;
    bind_pair(&s, s.rig, &memory);
    ASSERT_OK(reel_rig_bind_skin(s.animator, s.rig, reel_skin_find(s.document, "cap"), &desc));
    fixture_play(&s, "rise");
    fixture_step(&s, 1);
    ASSERT_OK(reel_rig_unbind_skin(s.animator, s.rig, skin_of(&s)));
    ASSERT_STATUS(reel_rig_unbind_skin(s.animator, s.rig, skin_of(&s)), REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(reel_rig_unbind_skin(s.animator, s.rig, (reel_skin){0}), REEL_ERROR_NOT_FOUND);
    fixture_step(&s, 1);
    ASSERT_NEAR(memory.matrices[0][HIP].m[HEIGHT], 1);
    ASSERT_NEAR(cap.m[HEIGHT], 4);

    bind_pair(&s, s.rig, &memory);
    ASSERT_NEAR(memory.matrices[0][HIP].m[HEIGHT], 2);
    fixture_close(&s);
}

TEST(an_output_follows_edits_and_undo)
{
    fixture s;
    fixture_open(&s, leg, NULL);
    pair memory = {0};
    bind_pair(&s, s.rig, &memory);
    fixture_play(&s, "rise");
    const reel_skin skin = skin_of(&s);
    ASSERT_OK(reel_skin_move(s.document, skin, 1));
    fixture_step(&s, 1);
    ASSERT_NEAR(memory.matrices[0][HIP].m[HEIGHT], 1);

    reel_skin_desc larger = reel_skin_defaults();
    const reel_target hip = reel_target_find(s.document, "hip");
    larger.joints = (const reel_target[]){hip, reel_target_find(s.document, "knee"),
                                          reel_target_find(s.document, "foot")};
    larger.joint_count = 3;
    size_t buffer = 0;
    for (int edit = 0; edit < 2; edit++) {
        ASSERT_OK(edit == 0 ? reel_skin_set(s.document, skin, &larger)
                            : reel_skin_remove(s.document, skin));
        const pair before = memory;
        fixture_step(&s, 1);
        ck_assert_mem_eq(&memory, &before, sizeof memory);
        ASSERT_STATUS(reel_rig_acquire_skin(s.animator, s.rig, skin, &buffer),
                      edit == 0 ? REEL_ERROR_LIMIT : REEL_ERROR_NOT_FOUND);
        ASSERT_OK(reel_document_undo(s.document));
        fixture_flush(&s);
        ASSERT_OK(reel_rig_acquire_skin(s.animator, s.rig, skin, &buffer));
        ASSERT_NEAR(memory.matrices[buffer][HIP].m[HEIGHT], (float)(2 + edit));
    }
    fixture_close(&s);
}

TEST(a_bad_description_is_refused)
{
    fixture s;
    fixture_open(&s, leg, NULL);
    pair memory = {0};
    static const char *const causes[] = {"is null", "aligned", "has bounds", "share",   "share",
                                         "no form", "stride",  "stride",     "capacity"};
    reel_skin_output_desc bad[COUNT_OF(causes)];
    for (size_t at = 0; at < COUNT_OF(bad); at++)
        bad[at] = describe(&memory);
    bad[0].buffers[0].matrices = NULL;
    bad[1].buffers[1].matrices = (char *)memory.matrices[1] + 1;
    bad[2].buffers[1].matrices = NULL;
    bad[3].buffers[1].matrices = memory.matrices[0];
    bad[4].buffers[1].bounds = memory.bounds;
    bad[5].form = (reel_matrix_form)2;
    bad[6].stride = 48;
    bad[7].stride = 66;
    bad[8].capacity = 1;
    for (size_t at = 0; at < COUNT_OF(bad); at++) {
        ck_assert_int_ne(reel_rig_bind_skin(s.animator, s.rig, skin_of(&s), &bad[at]), REEL_OK);
        ASSERT_CONTAINS(reel_animator_message(s.animator), causes[at]);
    }
    const reel_skin_output_desc good = describe(&memory);
    ASSERT_STATUS(reel_rig_bind_skin(s.animator, s.rig, (reel_skin){0}, &good),
                  REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(reel_rig_bind_skin(s.animator, s.rig, skin_of(&s), NULL), REEL_ERROR_ARGUMENT);
    ck_assert_mem_eq(&memory, &(pair){0}, sizeof memory);
    fixture_close(&s);
}

TEST(a_failed_allocation_binds_nothing)
{
    for (size_t skipped = 0, failures = 1; failures > 0; skipped++) {
        fixture s;
        fixture_open(&s, leg, NULL);
        pair memory = {0};
        const reel_skin_output_desc desc = describe(&memory);
        test_heap_fail_at(&s.heap, skipped);
        const reel_status status = reel_rig_bind_skin(s.animator, s.rig, skin_of(&s), &desc);
        test_heap_stop_failing(&s.heap);
        failures = s.heap.failures;
        ck_assert(status == REEL_OK || (status == REEL_ERROR_MEMORY && failures > 0));
        fixture_play(&s, "rise");
        fixture_step(&s, 1);
        ASSERT_NEAR(memory.matrices[0][HIP].m[HEIGHT], status == REEL_OK ? 1 : 0);
        fixture_close(&s);
    }
}

enum {
    RIGS = 48
};

/* What the render thread is handed for a frame. */
typedef struct draw_list {
    const pair *memory;
    size_t count;
    size_t buffers[RIGS];
    float heights[RIGS];
    bool is_whole;
} draw_list;

static void *draw(void *argument)
{
    draw_list *list = argument;
    list->is_whole = true;
    for (size_t at = 0; at < list->count; at++) {
        const reel_matrix *matrices = list->memory[at].matrices[list->buffers[at]];
        const float height = list->heights[at];
        list->is_whole &= fabsf(matrices[HIP].m[HEIGHT] - height) < 1e-3F &&
                          fabsf(matrices[0].m[HEIGHT] - (height + 7)) < 1e-3F &&
                          fabsf(list->memory[at].bounds[list->buffers[at]].min[1] - height) < 1e-3F;
    }
    return NULL;
}

TEST_LOOP(a_render_thread_reads_whole_poses_during_cut_flushes, 2)
{
    clocked c;
    clocked_open(&c, 3);
    fixture s;
    fixture_open(&s, leg, &c.desc);
    const bool is_staged = iteration == 1;
    if (is_staged)
        fixture_make_huge(&s);
    static pair memory[RIGS];
    reel_rig rigs[RIGS];
    draw_list list = {.memory = memory, .count = is_staged ? 2 : RIGS};
    for (size_t at = 0; at < list.count; at++) {
        rigs[at] = fixture_add_rig(&s);
        bind_pair(&s, rigs[at], &memory[at]);
        fixture_play_on(&s, rigs[at], "rise", NULL);
    }
    fixture_flush(&s);

    size_t late = 0;
    for (int frame = 0; frame < 80; frame++) {
        for (size_t at = 0; at < list.count; at++) {
            reel_ticks shown = 0;
            ASSERT_OK(reel_rig_shown_time(s.animator, rigs[at], &shown));
            list.buffers[at] = acquire(&s, rigs[at]);
            list.heights[at] = (float)reel_ticks_to_seconds(shown);
            late += is_staged ? fixture_is_under_way(&s, rigs[at])
                              : shown < reel_animator_time(s.animator);
        }
        pthread_t renderer;
        ck_assert_int_eq(pthread_create(&renderer, NULL, draw, &list), 0);
        for (int flush = 0; flush < 2; flush++) {
            ASSERT_OK(reel_animator_advance(s.animator, SECONDS(0.5)));
            ASSERT_OK(reel_animator_flush(s.animator, (reel_nanoseconds)(frame % 8) *
                                                          (is_staged ? 8 : 1) * READING));
        }
        ck_assert_int_eq(pthread_join(renderer, NULL), 0);
        ck_assert(list.is_whole);
    }
    ck_assert_uint_gt(late, 0);
    ck_assert_float_gt(list.heights[list.count - 1], 0);
    fixture_close(&s);
    clocked_close(&c);
}
