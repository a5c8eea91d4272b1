#include "tests/bench/model.h"

#include "tests/bench/bench.h"

#include <stdlib.h>

static const char *const path_names[BENCH_PATHS] = {"translation", "rotation", "scale"};

typedef struct reader {
    const reel_document *document;
    bench_model model;
    reel_property *properties; /* by channel */
} reader;

static reel_target_desc node_at(const reel_document *document, size_t index)
{
    reel_target_desc desc = reel_target_defaults();
    BENCH_OK(reel_target_get(document, reel_node_at(document, index), &desc));
    return desc;
}

static void read_node(reader *from, size_t index, int32_t parent)
{
    const reel_target target = reel_node_at(from->document, index);
    const float *matrix = node_at(from->document, index).matrix;
    const size_t n = from->model.node_count++;
    bench_node *node = &from->model.nodes[n];
    *node = (bench_node){.parent = parent,
                         .matrix_index = (uint32_t)index,
                         .rest = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                         .fixed = matrix != NULL};
    if (matrix)
        memcpy(node->matrix, matrix, sizeof node->matrix);
    for (size_t path = 0; path < BENCH_PATHS; path++) {
        const reel_property property = reel_property_find(from->document, target, path_names[path]);
        reel_property_desc desc = reel_property_defaults();
        if (property.id && reel_property_get(from->document, property, &desc) == REEL_OK)
            memcpy(node->rest[path], desc.value.as.floats, sizeof node->rest[path]);
        from->properties[n * BENCH_PATHS + path] = property;
    }
}

static void read_children(reader *from, size_t node_count, reel_target parent, int32_t parent_node)
{
    for (size_t index = 0; index < node_count; index++) {
        if (node_at(from->document, index).parent.id != parent.id)
            continue;
        const int32_t node = (int32_t)from->model.node_count;
        read_node(from, index, parent_node);
        read_children(from, node_count, reel_node_at(from->document, index), node);
    }
}

static bench_channel read_channel(const reel_document *document, reel_track track)
{
    const reel_channel keys = reel_section_values(document, reel_section_at(document, track, 0));
    bench_channel channel = {.key_count = (uint32_t)reel_key_count(document, keys)};
    channel.times = bench_allocate(channel.key_count, sizeof(float));
    channel.values = bench_allocate(channel.key_count, 4 * sizeof(float));
    for (size_t k = 0; k < channel.key_count; k++) {
        reel_key_desc key = reel_key_defaults();
        BENCH_OK(reel_key_get(document, reel_key_at(document, keys, k), &key));
        BENCH_CHECK(key.interp == REEL_INTERP_LINEAR, "the peers play linear keys only");
        channel.times[k] = (float)reel_ticks_to_seconds(key.time);
        memcpy(channel.values + k * key.value.count, key.value.as.floats,
               key.value.count * sizeof(float));
    }
    return channel;
}

static bench_clip read_clip(const reader *from, reel_sequence sequence)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    BENCH_OK(reel_sequence_get(from->document, sequence, &desc));
    const bench_clip clip = {(float)reel_ticks_to_seconds(desc.duration),
                             bench_allocate(from->model.channel_count, sizeof(bench_channel))};
    for (size_t t = 0; t < reel_track_count(from->document, sequence); t++) {
        const reel_track track = reel_track_at(from->document, sequence, t);
        reel_track_desc track_desc = reel_track_defaults();
        BENCH_OK(reel_track_get(from->document, track, &track_desc));
        for (size_t c = 0; c < from->model.channel_count; c++) {
            if (from->properties[c].id == track_desc.property.id)
                clip.channels[c] = read_channel(from->document, track);
        }
    }
    return clip;
}

bench_model bench_model_read(const bench_show *show)
{
    const reel_document *document = show->document;
    const reel_target first = reel_target_at(document, 0);
    const size_t nodes = reel_node_count(document);
    reader from = {.document = document};
    bench_model *model = &from.model;
    model->channel_count = nodes ? nodes * BENCH_PATHS : reel_property_count(document, first);
    model->clip_count = show->round_robin ? reel_sequence_count(document) : show->layers;
    model->nodes = bench_allocate(nodes, sizeof *model->nodes);
    model->clips = bench_allocate(model->clip_count, sizeof *model->clips);
    from.properties = bench_allocate(model->channel_count, sizeof *from.properties);

    read_children(&from, nodes, (reel_target){0}, -1);
    for (size_t c = 0; nodes == 0 && c < model->channel_count; c++)
        from.properties[c] = reel_property_at(document, first, c);
    for (size_t c = 0; c < model->clip_count; c++)
        model->clips[c] = read_clip(&from, reel_sequence_at(document, c));
    free(from.properties);
    return *model;
}

void bench_model_release(bench_model *model)
{
    for (bench_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (size_t c = 0; c < model->channel_count; c++) {
            free(clip->channels[c].times);
            free(clip->channels[c].values);
        }
        free(clip->channels);
    }
    free(model->clips);
    free(model->nodes);
}
