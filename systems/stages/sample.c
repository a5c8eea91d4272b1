/* The sample system: reads each section's keys at its instance's time. The samples go to scratch,
 * which the blend system reads while it is still in cache, so no instance stores any. */
#include "systems/scene/section.h"
#include "systems/stages/finder.h"
#include "systems/stages/systems.h"

static void run_sample(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_part *parts = reel_view_read(view, 0);
    reel_samples *samples = reel_view_write(view, 1);
    size_t floats = 0;
    for (uint32_t row = 0; row < view->count; row++)
        floats += parts[row].entry->group->sample_floats;
    float *values = reel_context_scratch(context, floats * sizeof(float));
    if (!values) /* a host's system has taken what was set aside */
        return;

    reel_finder instances = REEL_FINDER(scene, instance);
    reel_sample_job jobs[REEL_SAMPLE_JOBS];
    size_t job_count = 0;
    const uint32_t slice = (uint32_t)context->slice;
    for (uint32_t row = 0, count = view->count; row < count; row++) {
        const reel_entry *entry = parts[row].entry;
        const reel_instance *instance = reel_finder_get(&instances, parts[row].holder);
        const float weight = reel_entry_weight(entry, instance->time, instance->weight);
        reel_fetch_ahead(&parts[row]);
        reel_fetch_ahead(&samples[row]);
        samples[row] = (reel_samples){values, slice, weight};
        if (weight > 0) {
            jobs[job_count++] =
                (reel_sample_job){entry->group, reel_entry_time(entry, instance->time), values};
            values += entry->group->sample_floats;
        }
        if (job_count == REEL_SAMPLE_JOBS || row + 1 == count) {
            scene->sample(jobs, job_count);
            job_count = 0;
        }
    }
}

const reel_builtin_system reel_sample_system = {
    .name = REEL_SYSTEM_SAMPLE,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_sample,
    .queries = {{READS(part), WRITES(samples), MAY_READ(instance)}},
};
