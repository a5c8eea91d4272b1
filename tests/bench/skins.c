/* skin-FORM: a frame of the crowd with its skinning matrices and bounds in two buffers of the
 * host's, acquiring included, beside a host that calls reel_rig_skin() after each flush. */
#include "tests/bench/bench.h"
#include "tests/bench/show.h"
#include "tests/bench/workloads.h"

#include <math.h>
#include <reel/skin.h>
#include <stdlib.h>

enum {
    CROWD = 1000,
    JOINTS = 64
};

typedef struct renderer {
    bench_cast *cast;
    reel_skin skin;
    size_t floats; /* of a matrix */
    float *matrices[2];
    reel_bounds bounds[2][CROWD];
    size_t front[CROWD];
    size_t frame;
} renderer;

static float *matrices_of(const renderer *host, size_t buffer, size_t rig)
{
    return host->matrices[buffer] + rig * JOINTS * host->floats;
}

static reel_document *make_character(void)
{
    reel_document *document = bench_crowd_document((bench_crowd){.seed = 1, .joints = JOINTS});
    reel_target joints[JOINTS];
    reel_matrix binds[JOINTS];
    for (size_t at = 0; at < JOINTS; at++) {
        joints[at] = reel_node_at(document, at);
        binds[at] = (reel_matrix){{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0.5F, -(float)at, 2, 1}};
    }
    reel_skin_desc skin = reel_skin_defaults();
    skin.joints = joints;
    skin.joint_count = JOINTS;
    skin.inverse_binds = (const float *)binds;
    BENCH_OK(reel_skin_add(document, &skin, NULL));
    return document;
}

static renderer *make_renderer(reel_document *document, reel_matrix_form form)
{
    const bench_show show = bench_crowd_show(document, CROWD);
    renderer *host = bench_allocate(1, sizeof *host);
    host->cast = bench_cast_create(&show);
    host->skin = reel_skin_at(document, 0);
    host->floats = form == REEL_MATRIX_4X4 ? 16 : 12;
    for (size_t at = 0; at < 2; at++)
        host->matrices[at] = bench_allocate(CROWD, JOINTS * host->floats * sizeof(float));
    bench_cast_start(host->cast);
    return host;
}

static void bind_all(renderer *host, reel_matrix_form form)
{
    for (size_t rig = 0; rig < CROWD; rig++) {
        reel_skin_output_desc desc = reel_skin_output_defaults();
        for (size_t at = 0; at < 2; at++)
            desc.buffers[at] =
                (reel_skin_buffer){matrices_of(host, at, rig), &host->bounds[at][rig]};
        desc.capacity = JOINTS;
        desc.form = form;
        BENCH_OK(
            reel_rig_bind_skin(host->cast->animator, host->cast->rigs[rig], host->skin, &desc));
    }
}

static void bound_frame(void *context)
{
    renderer *host = context;
    bench_cast_frame(host->cast);
    for (size_t rig = 0; rig < CROWD; rig++)
        BENCH_OK(reel_rig_acquire_skin(host->cast->animator, host->cast->rigs[rig], host->skin,
                                       &host->front[rig]));
}

static void copied_frame(void *context)
{
    renderer *host = context;
    bench_cast_frame(host->cast);
    const size_t buffer = host->frame++ % 2;
    for (size_t rig = 0; rig < CROWD; rig++)
        BENCH_OK(reel_rig_skin(host->cast->animator, host->cast->rigs[rig], 0,
                               (reel_matrix *)matrices_of(host, buffer, rig), JOINTS));
}

/* A joint's first column is its node's second, since each bind matrix is a quarter turn. */
static void check(const renderer *host)
{
    for (size_t rig = 0; rig < CROWD; rig++) {
        const reel_matrix *nodes =
            reel_rig_matrices(host->cast->animator, host->cast->rigs[rig], NULL);
        const float *written = matrices_of(host, host->front[rig], rig);
        for (size_t joint = 0; joint < JOINTS; joint++)
            for (size_t row = 0; row < 3; row++)
                BENCH_CHECK(
                    fabsf(written[joint * host->floats + (host->floats == 16 ? row : 4 * row)] -
                          nodes[joint].m[4 + row]) < 1e-6F,
                    "joint %zu of rig %zu is wrong", joint, rig);
    }
}

static void destroy(renderer *host)
{
    bench_cast_destroy(host->cast);
    free(host->matrices[0]);
    free(host->matrices[1]);
    free(host);
}

static void race(const char *row, reel_matrix_form form)
{
    if (!bench_wanted(row))
        return;
    reel_document *document = make_character();
    renderer *bound = make_renderer(document, form);
    renderer *copied = make_renderer(document, REEL_MATRIX_4X4);
    bind_all(bound, form);
    for (int frame = 0; frame < 3; frame++) {
        bound_frame(bound);
        check(bound);
    }
    bench_compare(row, "ns a joint", CROWD * JOINTS,
                  (bench_system[]){{"reel", bound, bound_frame, bound_frame, NULL},
                                   {"copied", copied, copied_frame, copied_frame, NULL}},
                  2);
    destroy(bound);
    destroy(copied);
    reel_document_destroy(document);
}

BENCH_ROWS(skins)
{
    race("skin-4x4", REEL_MATRIX_4X4);
    race("skin-3x4", REEL_MATRIX_3X4);
}
