#include "tests/bench/show.h"

#include "tests/bench/bench.h"
#include "tests/bench/workloads.h"

#include <stdlib.h>

bench_show bench_crowd_show(reel_document *document, size_t instances)
{
    return (bench_show){.document = document,
                        .instances = instances,
                        .layers = 2,
                        .weights = {0.7F, 0.3F},
                        .isa = reel_isa_is_available(REEL_ISA_AVX2) ? REEL_ISA_AVX2 : REEL_ISA_BEST,
                        .threads = 1};
}

bench_show bench_widget_show(reel_document *document, size_t instances)
{
    bench_show show = bench_crowd_show(document, instances);
    show.layers = 1;
    show.weights[0] = 1;
    show.round_robin = true;
    return show;
}

bench_clock *bench_start_clocks(const bench_show *show)
{
    bench_clock *clocks = bench_allocate(show->instances * show->layers, sizeof *clocks);
    for (size_t i = 0; i < show->instances * show->layers; i++) {
        const size_t instance = i / show->layers;
        const size_t layer = i % show->layers;
        const reel_sequence sequence =
            reel_sequence_at(show->document, bench_sequence_of(show, instance, layer));
        reel_sequence_desc desc = reel_sequence_defaults();
        BENCH_OK(reel_sequence_get(show->document, sequence, &desc));
        clocks[i] = (bench_clock){bench_start_time(instance, layer, desc.duration), desc.duration};
    }
    return clocks;
}

bench_cast *bench_cast_create(const bench_show *show)
{
    bench_cast *cast = bench_allocate(1, sizeof *cast);
    cast->show = *show;
    cast->rigs = bench_allocate(show->instances, sizeof *cast->rigs);
    cast->players = bench_allocate(show->instances * show->layers, sizeof *cast->players);
    cast->clocks = bench_start_clocks(show);
    if (show->bound)
        cast->host_values = bench_allocate(show->instances, BENCH_WIDGET_CHANNELS * sizeof(float));

    reel_animator_desc desc = reel_animator_defaults();
    desc.allocator = show->allocator;
    desc.isa = show->isa;
    desc.threads = show->threads;
    BENCH_OK(reel_animator_create(&desc, &cast->animator, NULL));
    return cast;
}

static void bind_widget(bench_cast *cast, size_t instance)
{
    float *values = cast->host_values + instance * BENCH_WIDGET_CHANNELS;
    for (size_t p = 0; p < BENCH_WIDGET_CHANNELS; p++)
        BENCH_OK(reel_rig_bind(cast->animator, cast->rigs[instance], "widget",
                               bench_widget_properties[p], &values[p], sizeof(float)));
}

static void start_layer(bench_cast *cast, size_t instance, size_t layer)
{
    const bench_show *show = &cast->show;
    const size_t i = instance * show->layers + layer;
    reel_player_desc desc = reel_player_defaults();
    desc.loop = REEL_LOOP_REPEAT;
    desc.time = cast->clocks[i].time;
    desc.weight = show->weights[layer];
    const reel_sequence sequence =
        reel_sequence_at(show->document, bench_sequence_of(show, instance, layer));
    BENCH_OK(reel_player_create(cast->animator, cast->rigs[instance], sequence, &desc,
                                &cast->players[i]));
}

void bench_cast_start(bench_cast *cast)
{
    const bench_show *show = &cast->show;
    for (size_t instance = 0; instance < show->instances; instance++) {
        BENCH_OK(reel_rig_create(cast->animator, show->document, &cast->rigs[instance]));
        if (show->bound)
            bind_widget(cast, instance);
        for (size_t layer = 0; layer < (show->staggered ? 1 : show->layers); layer++)
            start_layer(cast, instance, layer);
    }
    if (show->staggered) {
        /* One whole loop, so that the first layer is back where its clock says. */
        for (int half = 0; half < 2; half++) {
            BENCH_OK(reel_animator_advance(cast->animator, cast->clocks->duration / 2));
            BENCH_OK(reel_animator_flush(cast->animator, REEL_NO_BUDGET));
        }
        for (size_t instance = 0; instance < show->instances; instance++)
            start_layer(cast, instance, 1);
    }
    BENCH_OK(reel_animator_flush(cast->animator, REEL_NO_BUDGET));
}

void bench_cast_stop(bench_cast *cast)
{
    for (size_t instance = 0; instance < cast->show.instances; instance++)
        BENCH_OK(reel_rig_destroy(cast->animator, cast->rigs[instance]));
    BENCH_OK(reel_animator_flush(cast->animator, REEL_NO_BUDGET));
}

void bench_cast_frame(bench_cast *cast)
{
    const reel_ticks step = bench_frame_step(&cast->show);
    if (cast->show.scrub) {
        for (size_t i = 0; i < cast->show.instances * cast->show.layers; i++)
            BENCH_OK(reel_player_seek(cast->animator, cast->players[i],
                                      bench_clock_step(&cast->clocks[i], step)));
    } else {
        BENCH_OK(reel_animator_advance(cast->animator, step));
    }
    BENCH_OK(reel_animator_flush(cast->animator, REEL_NO_BUDGET));
}

void bench_cast_destroy(bench_cast *cast)
{
    reel_animator_destroy(cast->animator);
    free(cast->host_values);
    free(cast->clocks);
    free(cast->players);
    free(cast->rigs);
    free(cast);
}
