/* The baseline: what a programmer would write with no library. For each instance, joint, clip and
 * channel it does a binary search, and a lerp, a slerp or a spline. */
#include "tests/bench/bench.h"
#include "tests/bench/model.h"

#include <math.h>
#include <stdlib.h>

typedef struct plain {
    const bench_show *show;
    const bench_model *model;
    bench_clock *clocks;
    float *results;
    size_t result_floats; /* for each instance */
} plain;

static float dot(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static float bezier(float a, float b, float c, float d, float s)
{
    const float r = 1 - s;
    return r * r * r * a + 3 * r * s * (r * b + s * c) + s * s * s * d;
}

/* Only checks our results, so it need not be quick. */
static float solve_bezier(float x1, float x2, float x)
{
    float s = 0.5F;
    for (int bit = 2; bit < 26; bit++)
        s += ldexpf(bezier(0, x1, x2, 1, s) < x ? 1.0F : -1.0F, -bit);
    return s;
}

static void sample_spline(const bench_channel *channel, size_t width, size_t key, float length,
                          float t, float *value)
{
    const float out = channel->timings ? channel->timings[key].out_weight : 1 / 3.0F;
    const float in = channel->timings ? channel->timings[key + 1].in_weight : 1 / 3.0F;
    const float s = channel->timings ? solve_bezier(out, 1 - in, t) : t;
    for (size_t a = key * width, b = a + width, c = 0; c < width; c++) {
        const float from = channel->values[a + c];
        const float to = channel->values[b + c];
        value[c] = bezier(from, from + channel->out_slopes[a + c] * out * length,
                          to - channel->in_slopes[b + c] * in * length, to, s);
    }
}

static inline void sample(const bench_channel *channel, size_t width, float time, float *value)
{
    size_t low = 0;
    size_t high = channel->key_count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(channel->times[middle] <= time ? &low : &high) = middle;
    }
    const float *a = channel->values + low * width;
    const float *b = channel->values + high * width;
    const float length = channel->times[high] - channel->times[low];
    const float t = length > 0 ? (time - channel->times[low]) / length : 0;
    float share_b = t < 0 ? 0 : t > 1 ? 1 : t;
    if (channel->in_slopes) {
        sample_spline(channel, width, low, length, share_b, value);
        return;
    }
    if (channel->timings) {
        const reel_ease ease = channel->timings[low].ease;
        share_b = bezier(0, ease.y1, ease.y2, 1, solve_bezier(ease.x1, ease.x2, share_b));
    }
    float share_a = 1 - share_b;
    if (width == 4) {
        const float cosine = dot(a, b);
        if (fabsf(cosine) < 0.99999F) {
            const float angle = acosf(fabsf(cosine));
            const float sine = sinf(angle);
            share_a = sinf(share_a * angle) / sine;
            share_b = sinf(share_b * angle) / sine;
        }
        share_b = copysignf(share_b, cosine);
    }
    for (size_t c = 0; c < width; c++)
        value[c] = a[c] * share_a + b[c] * share_b;
}

static void add_weighted(size_t width, const float *value, float weight, float *sum)
{
    if (width == 4 && dot(sum, value) < 0)
        weight = -weight;
    for (size_t c = 0; c < width; c++)
        sum[c] += value[c] * weight;
}

/* The weights of a show add up to one, so a clip without the channel lends its share to the rest
 * pose. */
static inline void blend(const plain *self, size_t node, bench_path path, const float *times,
                         float *sum)
{
    const size_t width = path == BENCH_ROTATION ? 4 : 3;
    for (size_t layer = 0; layer < self->show->layers; layer++) {
        const bench_channel *channel =
            &self->model->clips[layer].channels[node * BENCH_PATHS + path];
        float value[4];
        if (channel->key_count > 0)
            sample(channel, width, times[layer], value);
        add_weighted(width, channel->key_count > 0 ? value : self->model->nodes[node].rest[path],
                     self->show->weights[layer], sum);
    }
}

static void local_matrix(const plain *self, size_t node, const float *times, float *matrix)
{
    float t[4] = {0};
    float q[4] = {0};
    float s[4] = {0};
    blend(self, node, BENCH_TRANSLATION, times, t);
    blend(self, node, BENCH_ROTATION, times, q);
    blend(self, node, BENCH_SCALE, times, s);
    const float scale = 1 / sqrtf(dot(q, q));
    const float x = q[0] * scale, y = q[1] * scale, z = q[2] * scale, w = q[3] * scale;
    const float columns[4][4] = {{(1 - 2 * (y * y + z * z)) * s[0], 2 * (x * y + w * z) * s[0],
                                  2 * (x * z - w * y) * s[0], 0},
                                 {2 * (x * y - w * z) * s[1], (1 - 2 * (x * x + z * z)) * s[1],
                                  2 * (y * z + w * x) * s[1], 0},
                                 {2 * (x * z + w * y) * s[2], 2 * (y * z - w * x) * s[2],
                                  (1 - 2 * (x * x + y * y)) * s[2], 0},
                                 {t[0], t[1], t[2], 1}};
    memcpy(matrix, columns, sizeof columns);
}

static void multiply(const float *restrict a, const float *restrict b, float *restrict product)
{
    for (size_t column = 0; column < 16; column += 4) {
        for (size_t row = 0; row < 4; row++)
            product[column + row] = a[row] * b[column] + a[4 + row] * b[column + 1] +
                                    a[8 + row] * b[column + 2] + a[12 + row] * b[column + 3];
    }
}

static void pose_nodes(const plain *self, const float *times, float *matrices)
{
    for (size_t n = 0; n < self->model->node_count; n++) {
        const bench_node *node = &self->model->nodes[n];
        float local[16];
        if (node->fixed)
            memcpy(local, node->matrix, sizeof local);
        else
            local_matrix(self, n, times, local);
        if (node->parent < 0)
            memcpy(matrices + 16 * n, local, sizeof local);
        else
            multiply(matrices + 16 * (size_t)node->parent, local, matrices + 16 * n);
    }
}

static void frame(void *peer)
{
    const plain *self = peer;
    const bench_model *model = self->model;
    const size_t layers = self->show->layers;
    const reel_ticks step = bench_frame_step(self->show);
    for (size_t instance = 0; instance < self->show->instances; instance++) {
        float times[BENCH_MOST_LAYERS] = {0};
        for (size_t layer = 0; layer < layers; layer++)
            times[layer] = (float)bench_clock_step(&self->clocks[instance * layers + layer], step) /
                           (float)REEL_TICKS_PER_SECOND;
        float *result = self->results + instance * self->result_floats;
        pose_nodes(self, times, result);
        const bench_channel *floats =
            model->clips[instance % model->clip_count].channels + model->node_count * BENCH_PATHS;
        for (size_t c = 0; c < model->float_count; c++)
            sample(&floats[c], 1, times[0], &result[16 * model->node_count + c]);
    }
}

static void *create(const bench_show *show, const bench_model *model)
{
    plain *self = bench_allocate(1, sizeof *self);
    const size_t floats = 16 * model->node_count + model->float_count;
    *self = (plain){show, model, bench_start_clocks(show),
                    bench_allocate(show->instances * floats, sizeof(float)), floats};
    return self;
}

static const float *result(void *peer, size_t instance)
{
    const plain *self = peer;
    return self->results + instance * self->result_floats;
}

static void destroy(void *peer)
{
    plain *self = peer;
    free(self->results);
    free(self->clocks);
    free(self);
}

const bench_peer bench_plain = {"plain", 1e-4, false, create, frame, result, destroy};
