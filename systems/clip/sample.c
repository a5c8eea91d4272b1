/* The sampling kernel: groups' packs, batch by batch, into blocks of samples. */
#include "systems/clip/interpolate.h"

static void sample_still(const task *tasks, size_t count)
{
    for (const task *at = tasks; at < tasks + count; at++) {
        for (size_t i = 0; i < (size_t)at->pack->kind * REEL_LANES; i += VECTOR_LANES)
            store(at->samples + at->step->offset + i, load(at->pack->rows + i));
    }
}

/* Loads a key and the next, for a vector of a table's lanes from `first` on. */
REEL_INLINE void load_keys(size_t rows, const reel_pack *pack, size_t key, size_t first,
                           vector from[4], vector to[4])
{
    if (pack->narrow) {
        const size_t width = pack->narrow->width;
        const float *keys = pack->narrow->rows + key * rows * width;
        FOR_EACH (c, rows) {
            from[c] = load_from(keys + c * width, pack->narrow->places + first);
            to[c] = load_from(keys + (rows + c) * width, pack->narrow->places + first);
        }
    } else if (pack->single_curve) {
        FOR_EACH (c, rows) {
            from[c] = splat(pack->single_curve[key * rows + c]);
            to[c] = splat(pack->single_curve[(key + 1) * rows + c]);
        }
    } else {
        load_rows(pack->rows + key * rows * REEL_LANES + first, rows, from);
        load_rows(pack->rows + (key + 1) * rows * REEL_LANES + first, rows, to);
    }
}

/* The tables of a large rig do not stay in the cache. Two keys take `rows` cache lines. */
REEL_INLINE void fetch_ahead(size_t rows, const reel_group_step *step, const reel_group_step *last,
                             size_t key)
{
    enum {
        STEPS_AHEAD = 4
    };
    if (last - step < STEPS_AHEAD || !step[STEPS_AHEAD].table)
        return;
    FOR_EACH (line, rows)
        __builtin_prefetch(step[STEPS_AHEAD].table + (key * rows + 2 * line) * REEL_LANES);
}

REEL_INLINE void sample_tables(size_t rows, const task *tasks, size_t count)
{
    position found[MOST_TASKS];
    size_t keys[MOST_TASKS];
    for (size_t t = 0; t < count; t++)
        keys[t] = locate_shared(&tasks[t].pack->index, tasks[t].time, &found[t]);
    for (size_t t = 0; t < count; t++) {
        const vector progress = found[t].progress;
        float *samples = tasks[t].samples;
        const size_t key = keys[t];
        const reel_group_step *last = tasks[t].step + tasks[t].step->batch_length - 1;
        FOR_EACH_STEP (step, &tasks[t]) {
            fetch_ahead(rows, step, last, key);
            FOR_EACH (part, ROW_PARTS) {
                vector from[4];
                vector to[4];
                vector value[4];
                if (__builtin_expect(step->table != NULL, true)) {
                    const float *pair = step->table + key * rows * REEL_LANES + part * VECTOR_LANES;
                    load_rows(pair, rows, from);
                    load_rows(pair + rows * REEL_LANES, rows, to);
                    interpolate(rows, from, to, progress, value);
                } else {
                    load_keys(rows, step->pack, key, part * VECTOR_LANES, from, to);
                    interpolate(rows, from, to, progress, value);
                    hold_still_lanes(rows, step->pack, part * VECTOR_LANES, value);
                }
                store_rows(samples + step->offset + part * VECTOR_LANES, rows, value);
            }
        }
    }
    if (rows == REEL_BLOCK_ROTATION)
        normalise_tasks(tasks, count);
}

/* A lane that holds has no rise, so its progress need only be finite and not negative. */
REEL_INLINE void sample_lines(const reel_pack *pack, reel_ticks time, float *row)
{
    const reel_ticks clamped = reel_time_index_clamp(&pack->index, time);
    const reel_pack_lines *at = &pack->lines[reel_time_index_find(&pack->index, clamped)];
    FOR_EACH (part, ROW_PARTS) {
        const size_t first = part * VECTOR_LANES;
        uint_vector starts;
        memcpy(&starts, at->starts + first, sizeof starts);
        const int_vector elapsed = (int_vector)((uint32_t)clamped - starts) & INT32_MAX;
        const vector progress =
            __builtin_convertvector(elapsed, vector) / load(at->lengths + first);
        store(row + first, load(at->values + first) + load(at->rises + first) * progress);
    }
}

static __attribute__((noinline)) void run_tasks(const task *tasks, size_t count)
{
    switch ((reel_pack_method)tasks->pack->method) {
    case REEL_PACK_STILL:
        sample_still(tasks, count);
        break;
    case REEL_PACK_TABLE:
        WITH_ROWS(sample_tables, tasks, count);
        break;
    case REEL_PACK_LINES:
        for (const task *at = tasks; at < tasks + count; at++)
            sample_lines(at->pack, at->time, at->samples + at->step->offset);
        break;
    case REEL_PACK_SHARED:
    case REEL_PACK_MERGED:
    case REEL_PACK_SEARCHED:
        REEL_KERNEL(sample_curves)(tasks, count);
        break;
    case REEL_PACK_SEGMENTS:
        REEL_KERNEL(sample_segments)(tasks, count);
        break;
    }
}

static void sample_unpacked(const reel_group_data *data, reel_ticks time, float *samples)
{
    for (uint32_t i = 0; i < data->unpacked_count; i++) {
        const reel_unpacked_channel *unpacked = &data->unpacked[i];
        const reel_group_channel *channel = &data->group.channels[unpacked->channel];
        const reel_block_kind kind =
            channel->euler != REEL_EULER_NONE ? REEL_BLOCK_VECTOR : channel->kind;
        if (time < unpacked->from || time > unpacked->to)
            reel_lane_sample(channel->curve, kind, channel->first_component,
                             channel->component_count, time, samples + unpacked->offset);
    }
}

static void convert_angles(const reel_group_data *data, float *samples)
{
    for (uint32_t e = 0; e < data->euler_count; e++) {
        const reel_euler_block *block = &data->eulers[e];
        for (size_t part = 0; part < ROW_PARTS; part++) {
            float *rotations = samples + block->rotations + part * VECTOR_LANES;
            vector degrees[4];
            vector rotation[4];
            load_rows(samples + block->angles + part * VECTOR_LANES, 3, degrees);
            load_rows(rotations, 4, rotation);
            take_euler_lanes(&block->lanes, part * VECTOR_LANES, degrees, rotation);
            store_rows(rotations, 4, rotation);
        }
    }
}

static void take_off_first_keys(const reel_group_data *data, float *samples)
{
    for (uint32_t m = 0; m < data->group.move_count; m++) {
        const reel_move *move = &data->group.moves[m];
        const float *first = data->first_keys + move->source;
        float *block = samples + move->source;
        if (move->kind == REEL_BLOCK_ROTATION) {
            FOR_EACH (part, ROW_PARTS) {
                vector inverse[4];
                vector value[4];
                vector turn[4];
                load_rows(first + part * VECTOR_LANES, 4, inverse);
                load_rows(block + part * VECTOR_LANES, 4, value);
                reel_quat_multiply(inverse, value, turn);
                normalise_quickly(turn);
                store_rows_where(mask_of_bits((unsigned)move->mask >> part * VECTOR_LANES),
                                 block + part * VECTOR_LANES, 4, turn);
            }
        } else if (move->kind != REEL_BLOCK_STEPPED) {
            for (size_t at = 0; at < (size_t)move->kind * REEL_LANES; at += VECTOR_LANES)
                store(block + at, load(block + at) - load(first + at));
        }
    }
}

static void finish(const reel_sample_job *job)
{
    const reel_group_data *data = reel_group_data_of(job->group);
    sample_unpacked(data, job->time, job->samples);
    convert_angles(data, job->samples);
    if (data->first_keys)
        take_off_first_keys(data, job->samples);
}

/* The steps that a job has left. */
typedef struct job_cursor {
    const reel_group_step *step, *end;
    reel_ticks time;
    float *samples;
} job_cursor;

/* Takes each job's first batch, then each one's second, and so on. Jobs of one group then meet at
 * the same pack while it is in the cache. */
static void sample_steps(job_cursor *cursors, size_t cursor_count)
{
    task tasks[MOST_TASKS];
    task *next = tasks;
    while (cursor_count > 0) {
        for (job_cursor *at = cursors; at < cursors + cursor_count;) {
            const reel_group_step *step = at->step;
            if (next > tasks &&
                (next == tasks + MOST_TASKS || step->method != tasks->step->method ||
                 step->kind != tasks->step->kind)) {
                run_tasks(tasks, (size_t)(next - tasks));
                next = tasks;
            }
            *next++ = (task){step, step->pack, at->time, at->samples};
            at->step += step->batch_length;
            if (at->step == at->end)
                *at = cursors[--cursor_count];
            else
                at++;
        }
    }
    if (next > tasks)
        run_tasks(tasks, (size_t)(next - tasks));
}

void REEL_KERNEL(sample)(const reel_sample_job *jobs, size_t count)
{
    job_cursor cursors[REEL_SAMPLE_JOBS];
    size_t cursor_count = 0;
    bool needs_finishing = false;
    for (const reel_sample_job *job = jobs; job < jobs + count; job++) {
        const reel_group_data *data = reel_group_data_of(job->group);
        needs_finishing |= data->needs_finishing;
        /* A widget is one row of lines, and a task would cost more than its sampling. */
        if (data->step_count == 1 && data->steps->method == REEL_PACK_LINES)
            sample_lines(data->steps->pack, job->time, job->samples);
        else if (data->step_count > 0)
            cursors[cursor_count++] =
                (job_cursor){data->steps, data->steps + data->step_count, job->time, job->samples};
        if (cursor_count == REEL_SAMPLE_JOBS) {
            sample_steps(cursors, cursor_count);
            cursor_count = 0;
        }
    }
    if (cursor_count > 0)
        sample_steps(cursors, cursor_count);
    for (size_t j = 0; needs_finishing && j < count; j++)
        finish(&jobs[j]);
}
