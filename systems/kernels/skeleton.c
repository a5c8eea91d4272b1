#include "systems/kernels/skeleton.h"

#include "lib/support/memory.h"

enum {
    MATRIX_FLOATS = 16
};

/* Roots get one. Each node is climbed from twice at most, so a long chain costs its length. */
static void find_depths(uint32_t count, const uint32_t *parents, uint32_t *depths)
{
    for (uint32_t node = 0; node < count; node++) {
        uint32_t depth = 0;
        uint32_t known = node;
        for (; known != REEL_NO_NODE && depths[known] == 0; known = parents[known])
            depth++;
        depth += known == REEL_NO_NODE ? 0 : depths[known];
        for (uint32_t at = node; at != known; at = parents[at])
            depths[at] = depth--;
    }
}

/* A counting sort. `starts` is zeroed, and has room for every depth. */
static void link_by_depth(uint32_t count, const uint32_t *parents, const uint32_t *depths,
                          uint32_t *starts, reel_link *links)
{
    for (uint32_t node = 0; node < count; node++)
        starts[depths[node]]++;
    for (uint32_t depth = 0; depth < count; depth++)
        starts[depth + 1] += starts[depth];
    for (uint32_t node = 0; node < count; node++)
        links[starts[depths[node] - 1]++] = (reel_link){node, parents[node], REEL_NO_NODE};
}

static void copy_fixed_locals(reel_skeleton_plan *plan, uint32_t count, const float *const *locals)
{
    float *copies = (float *)(plan->links + count);
    uint32_t copied = 0;
    for (reel_link *link = plan->links; locals && link < plan->links + count; link++) {
        if (locals[link->node]) {
            memcpy(copies + (size_t)copied * MATRIX_FLOATS, locals[link->node],
                   MATRIX_FLOATS * sizeof(float));
            link->fixed = copied++;
        }
    }
    plan->fixed_locals = copies;
}

bool reel_skeleton_build(const reel_allocator *allocator, reel_skeleton *skeleton,
                         uint32_t node_count, const uint32_t *parents,
                         const float *const *fixed_locals)
{
    *skeleton = (reel_skeleton){0};
    if (node_count == 0)
        return true;

    size_t size = sizeof(reel_skeleton_plan) + node_count * sizeof(reel_link);
    for (uint32_t node = 0; fixed_locals && node < node_count; node++)
        size += fixed_locals[node] ? MATRIX_FLOATS * sizeof(float) : 0;
    const size_t scratch_count = 2 * (size_t)node_count + 1;
    uint32_t *scratch = reel_allocate_zeroed(allocator, scratch_count, sizeof *scratch);
    reel_skeleton_plan *plan = scratch ? reel_allocate(allocator, size, REEL_CACHE_LINE) : NULL;
    if (plan) {
        plan->size = size;
        find_depths(node_count, parents, scratch);
        link_by_depth(node_count, parents, scratch, scratch + node_count, plan->links);
        copy_fixed_locals(plan, node_count, fixed_locals);
        *skeleton = (reel_skeleton){.node_count = node_count,
                                    .step_count = 2 * ((node_count - 1) / REEL_LANES + 1),
                                    .plan = plan};
    }
    reel_release(allocator, scratch, scratch_count * sizeof *scratch);
    return plan != NULL;
}

void reel_skeleton_release(const reel_allocator *allocator, reel_skeleton *skeleton)
{
    if (skeleton->plan)
        reel_release(allocator, (void *)skeleton->plan, skeleton->plan->size);
    *skeleton = (reel_skeleton){0};
}
