#include "tests/bench/model.h"

#include "tests/bench/bench.h"

#include <stdlib.h>

static const char *const path_names[BENCH_PATHS] = {"translation", "rotation", "scale"};

typedef struct reader {
    reel_document *document;
    bench_model model;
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
        from->model.properties[n * BENCH_PATHS + path] = property;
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

static void put_value(float *array, size_t key, const reel_value *value)
{
    memcpy(array + key * value->count, value->as.floats, value->count * sizeof(float));
}

static bench_channel read_channel(reader *from, reel_track track)
{
    reel_document *document = from->document;
    const reel_channel keys = reel_section_values(document, reel_section_at(document, track, 0));
    const size_t count = reel_key_count(document, keys);
    bench_channel channel = {.key_count = (uint32_t)count,
                             .times = bench_allocate(count, sizeof(float)),
                             .values = bench_allocate(count, 4 * sizeof(float))};
    bench_timing *timings = bench_allocate(count, sizeof *timings);
    for (size_t k = 0; k < count; k++) {
        reel_key_desc key = reel_key_defaults();
        BENCH_OK(reel_key_get(document, reel_key_at(document, keys, k), &key));
        if (k == 0 && key.interp == REEL_INTERP_CUBIC) {
            channel.in_slopes = bench_allocate(count, 4 * sizeof(float));
            channel.out_slopes = bench_allocate(count, 4 * sizeof(float));
        }
        BENCH_CHECK(key.interp == (channel.in_slopes ? REEL_INTERP_CUBIC : REEL_INTERP_LINEAR),
                    "the peers play a channel's keys as all linear or all cubic");
        channel.times[k] = (float)reel_ticks_to_seconds(key.time);
        put_value(channel.values, k, &key.value);
        if (channel.in_slopes) {
            BENCH_OK(reel_key_slopes(document, reel_key_at(document, keys, k), &key.in, &key.out));
            put_value(channel.in_slopes, k, &key.in);
            put_value(channel.out_slopes, k, &key.out);
        }
        timings[k] = (bench_timing){key.ease, key.in_weight, key.out_weight};
        if (!reel_ease_is_linear(key.ease) || key.in_weight != REEL_DEFAULT_HANDLE_WEIGHT ||
            key.out_weight != REEL_DEFAULT_HANDLE_WEIGHT)
            channel.timings = timings;
    }
    if (!channel.timings)
        free(timings);
    from->model.is_linear &= !channel.in_slopes && !channel.timings;
    return channel;
}

static bench_clip read_clip(reader *from, reel_sequence sequence)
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
            if (from->model.properties[c].id == track_desc.property.id)
                clip.channels[c] = read_channel(from, track);
        }
    }
    return clip;
}

/* Counts the properties that are one float, and lists them if there is a list. Morph weights are
 * not given to the peers. */
static size_t find_floats(const reel_document *document, reel_property *list)
{
    size_t count = 0;
    for (size_t t = 0; t < reel_target_count(document); t++) {
        const reel_target target = reel_target_at(document, t);
        for (size_t p = 0; p < reel_property_count(document, target); p++) {
            const reel_property property = reel_property_at(document, target, p);
            reel_property_desc desc = reel_property_defaults();
            BENCH_OK(reel_property_get(document, property, &desc));
            if (desc.value.type != REEL_TYPE_FLOAT || desc.value.count != 1 ||
                strcmp(desc.name, "weights") == 0)
                continue;
            if (list)
                list[count] = property;
            count++;
        }
    }
    return count;
}

bench_model bench_model_read(const bench_show *show)
{
    reel_document *document = show->document;
    const size_t nodes = reel_node_count(document);
    reader from = {.document = document, .model.is_linear = true};
    bench_model *model = &from.model;
    model->float_count = find_floats(document, NULL);
    model->channel_count = nodes * BENCH_PATHS + model->float_count;
    model->clip_count = show->round_robin ? reel_sequence_count(document) : show->layers;
    model->nodes = bench_allocate(nodes, sizeof *model->nodes);
    model->clips = bench_allocate(model->clip_count, sizeof *model->clips);
    model->properties = bench_allocate(model->channel_count, sizeof *model->properties);

    read_children(&from, nodes, (reel_target){0}, -1);
    find_floats(document, model->properties + nodes * BENCH_PATHS);
    for (size_t c = 0; c < model->clip_count; c++)
        model->clips[c] = read_clip(&from, reel_sequence_at(document, c));
    return *model;
}

void bench_model_release(bench_model *model)
{
    for (bench_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (size_t c = 0; c < model->channel_count; c++) {
            free(clip->channels[c].times);
            free(clip->channels[c].values);
            free(clip->channels[c].in_slopes);
            free(clip->channels[c].out_slopes);
            free(clip->channels[c].timings);
        }
        free(clip->channels);
    }
    free(model->clips);
    free(model->nodes);
    free(model->properties);
}
